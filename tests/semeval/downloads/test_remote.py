import hashlib
import random
import re
import time

import pytest

from semeval.resources.remote import MAX_RETRIES, HttpClient, RemoteFile
from smt.errors import InputError

CONTENT = random.Random(0).randbytes(600_000)
REMOTE = RemoteFile("https://example.invalid/data.bin", "CC0", hashlib.sha256(CONTENT).hexdigest())


@pytest.fixture
def download(server, tmp_path):
    server.files["/data.bin"] = CONTENT

    def download_content(remote=REMOTE, **options):
        with HttpClient(server.url, **options).download([remote], tmp_path) as (path,):
            return path.read_bytes()

    return download_content


def get_ranges(server):
    return [headers["Range"] for headers in server.requests]


def test_user_agent_has_version_and_contact(download, server):
    download()
    download(contact="me@example.org")
    default, custom = (headers["User-Agent"] for headers in server.requests)
    assert re.fullmatch(r"pivotsim/\d\S+ \(\S+@\S+\) python-requests/\S+", default)
    assert "(me@example.org)" in custom


def test_transient_statuses_are_retried_after_the_requested_delay(download, server, monkeypatch):
    monkeypatch.setattr(time, "sleep", (delays := []).append)
    server.faults = [{"status": 429, "retry_after": "7"}, {"status": 503}]
    assert download() == CONTENT
    assert delays == [7]


@pytest.mark.parametrize(
    ("status", "request_count", "remedy"), [(503, MAX_RETRIES + 1, "Try again later"), (404, 1, "Check the name")]
)
def test_a_persistent_error_names_its_status(download, server, status, request_count, remedy):
    server.faults = [{"status": status}] * 20
    with pytest.raises(InputError, match=f"HTTP {status}.*{remedy}"):
        download()
    assert len(server.requests) == request_count


@pytest.mark.parametrize("supports_ranges", [True, False])
def test_a_broken_connection_is_resumed(download, server, tmp_path, supports_ranges):
    server.supports_ranges, server.faults = supports_ranges, [{"byte_count": 300_000}, {"byte_count": 100_000}]
    assert download() == CONTENT
    assert get_ranges(server) == [None, "bytes=300000-", f"bytes={400_000 if supports_ranges else 300_000}-"]
    assert not any(tmp_path.iterdir())


def test_a_stream_is_resumed(download, server):
    server.faults = [{"byte_count": 1000}]
    with HttpClient(server.url).open_stream(REMOTE) as stream:
        assert stream.read() == CONTENT


@pytest.mark.parametrize(("etag", "expected_ranges"), [('"1"', [None, "bytes=1000-"]), ('"2"', [None])])
def test_the_next_run_resumes_only_the_same_version(download, server, tmp_path, etag, expected_ranges):
    server.faults = [{"byte_count": 1000}, *[{"byte_count": 0}] * MAX_RETRIES * 2]
    with pytest.raises(InputError, match="failed after 1,000 bytes"):
        download()
    server.etag, server.faults, server.requests = etag, [], []
    assert download() == CONTENT
    assert get_ranges(server) == expected_ranges
    assert not any(tmp_path.iterdir())


def test_two_versions_are_never_spliced(download, server):
    server.faults = [{"byte_count": 1000}, {"etag": '"2"'}]
    with pytest.raises(InputError, match="changed on the server"):
        download()


def test_a_wrong_digest_deletes_the_file(download, tmp_path):
    with pytest.raises(InputError, match=f"SHA-256 {REMOTE.sha256}, expected 00"):
        download(REMOTE._replace(sha256="00"))
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("options", [{"mirror": ""}, {"mirror": "127.0.0.1:8000"}, {"contact": "a@b\nX: y"}])
def test_invalid_client_options(options):
    with pytest.raises(InputError, match=f"`{next(iter(options))}` must"):
        HttpClient(**options)
