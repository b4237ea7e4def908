"""HTTP transfers, with retries and resumption. No other module of the project opens a connection."""

import hashlib
import io
import logging
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http import HTTPStatus
from importlib.metadata import version
from pathlib import Path
from typing import IO, Any, NamedTuple
from urllib.parse import unquote, urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry
from urllib3.exceptions import HTTPError

from smt.common.cache import compute_digest
from smt.common.progress import Advance, track_task
from smt.errors import InputError
from smt.io.streams import is_html

DEFAULT_CONTACT = "maintainers@users.noreply.pivotsim.example"
PARTIAL_DIRECTORY = ".partial"
TIMEOUT_SECONDS = 60
MAX_RETRIES = 5
BACKOFF_FACTOR = 1.0
"""Retry n waits `BACKOFF_FACTOR * 2 ** (n - 1)` seconds, unless the server sends Retry-After."""
MAX_RETRY_AFTER_SECONDS = 300
TRANSIENT_STATUSES = (429, 500, 502, 503, 504)
_BUFFER_BYTES = 2**18

logger = logging.getLogger(__name__)


class RemoteFile(NamedTuple):
    """A published file, its licence, and its SHA-256 digest if that is known."""

    url: str
    licence: str
    sha256: str | None = None


@dataclass(frozen=True)
class HttpClient:
    """Downloads `RemoteFile`s, from their own URLs or from `mirror`."""

    mirror: str | None = None
    """The base URL of a server that has every file under the same path."""
    contact: str = DEFAULT_CONTACT
    """A URL or e-mail address for the User-Agent header, which Wikimedia's policy requires."""

    def __post_init__(self) -> None:
        if self.mirror is not None and not re.match("(?i)https?://", self.mirror):
            raise InputError(f"`mirror` must start with http:// or https://, got {self.mirror!r}.")
        if not re.fullmatch(r"(?a)(https?://|[!-~]+@)[!-~]+", self.contact):
            raise InputError(f"`contact` must be an e-mail address or a URL, in ASCII, got {self.contact!r}.")

    def resolve_url(self, remote: RemoteFile) -> str:
        """Return the URL that is requested for `remote`."""
        return self.mirror.rstrip("/") + urlsplit(remote.url).path if self.mirror else remote.url

    @contextmanager
    def open_stream(self, remote: RemoteFile) -> Iterator[IO[bytes]]:
        """Yield the bytes of `remote` as they arrive. A transfer that cannot be completed raises InputError."""
        self._log_sources([remote])
        with self._open_transfer(remote) as transfer:
            yield io.BufferedReader(transfer, _BUFFER_BYTES)

    @contextmanager
    def download(self, remotes: Sequence[RemoteFile], directory: Path) -> Iterator[list[Path]]:
        """Yield the paths of the complete files, under `directory/.partial`, for the caller to validate and convert.

        The files are deleted when the block ends or rejects them with InputError. After a failed transfer or an
        interrupt they stay, and the next call resumes at their ends if the server still has the same versions.
        """
        self._log_sources(remotes)
        paths = [self._download_file(remote, directory / PARTIAL_DIRECTORY) for remote in remotes]
        with _delete_on_rejection(paths):
            yield paths
        _delete_partial_files(paths)

    def _log_sources(self, remotes: Sequence[RemoteFile]) -> None:
        for licence in dict.fromkeys(remote.licence for remote in remotes):
            first_url, *other_urls = (self.resolve_url(remote) for remote in remotes if remote.licence == licence)
            suffix = f" and {len(other_urls)} more" if other_urls else ""
            logger.info("Fetching %s%s\nLicence: %s", first_url, suffix, licence)

    def _download_file(self, remote: RemoteFile, directory: Path) -> Path:
        with self._open_transfer(remote) as transfer:
            path = _prepare_partial_file(directory, transfer)
            transfer.skip_to(path.stat().st_size)
            with path.open("ab") as stream:
                shutil.copyfileobj(transfer, stream, _BUFFER_BYTES)
        with _delete_on_rejection([path]):
            _validate_content(path, transfer.url, remote.sha256)
        return path

    @contextmanager
    def _open_transfer(self, remote: RemoteFile) -> Iterator[_ResumableTransfer]:
        url = self.resolve_url(remote)
        retry = Retry(
            total=MAX_RETRIES,
            connect=1,
            status_forcelist=TRANSIENT_STATUSES,
            backoff_factor=BACKOFF_FACTOR,
            retry_after_max=MAX_RETRY_AFTER_SECONDS,
            raise_on_status=False,
        )
        with requests.Session() as session:
            user_agent = f"pivotsim/{version('pivotsim')} ({self.contact}) {requests.utils.default_user_agent()}"
            session.headers.update({"User-Agent": user_agent, "Accept-Encoding": "identity"})
            for scheme in ("http://", "https://"):
                session.mount(scheme, HTTPAdapter(max_retries=retry))
            response = _send_request(session, url, offset=0)
            with (
                track_task(f"Downloading {unquote(url.rpartition('/')[2])}", response.raw.length_remaining) as advance,
                _ResumableTransfer(session, url, response, advance) as transfer,
            ):
                yield transfer


class _ResumableTransfer(io.RawIOBase):
    """The body of a response. When the connection breaks, it requests the remaining byte range."""

    def __init__(self, session: requests.Session, url: str, response: requests.Response, advance: Advance) -> None:
        self.url, self.file_version = url, _get_file_version(response)
        self._session, self._response, self._advance = session, response, advance
        self._offset, self._length = 0, response.raw.length_remaining

    @property
    def is_resumable(self) -> bool:
        """False if the server did not state the file's length."""
        return self._length is not None

    def readable(self) -> bool:
        return True

    def close(self) -> None:
        self._response.close()
        super().close()

    def skip_to(self, offset: int) -> None:
        """Continue at byte `offset`, up to which an earlier run has stored the file."""
        if offset:
            logger.info("Resuming after %s bytes.", f"{offset:,}")
            self._offset = offset
            self._advance(offset)
            self._response.close()

    def readinto(self, buffer: Any) -> int:
        if self._offset == self._length:
            return 0
        for _ in range(MAX_RETRIES + 1):
            try:
                if self._response.raw.closed and self.is_resumable:
                    self._reconnect()
                data = self._response.raw.read1(len(buffer))
            except HTTPError as error:
                last_error = error
                self._response.close()
                if not self.is_resumable:
                    break
            else:
                buffer[: len(data)] = data
                self._offset += len(data)
                self._advance(len(data))
                return len(data)
        raise InputError(
            f"The download of {self.url} failed after {self._offset:,} bytes. Run the command again to resume it."
        ) from last_error

    def _reconnect(self) -> None:
        self._response = _send_request(self._session, self.url, self._offset)
        if _get_file_version(self._response) != self.file_version:
            raise InputError(f"{self.url} changed on the server during the download. Run the command again.")
        if self._response.status_code != HTTPStatus.PARTIAL_CONTENT:  # The server ignores ranges, and starts at 0.
            for start in range(0, self._offset, _BUFFER_BYTES):
                self._response.raw.read(min(_BUFFER_BYTES, self._offset - start))


def _send_request(session: requests.Session, url: str, offset: int) -> requests.Response:
    """GET `url` from byte `offset` on, retrying transient failures. Return the response with its body unread."""
    headers = {"Range": f"bytes={offset}-"} if offset else {}
    try:
        response = session.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS)
    except requests.RequestException as error:
        cause = getattr(error.args[0], "reason", error) if error.args else error
        raise InputError(f"Cannot fetch {url}: {cause}. Check the network and the proxy settings.") from error
    if response.ok:
        return response
    response.close()
    if response.status_code in TRANSIENT_STATUSES:
        remedy = f"The server is overloaded or limits requests, also after {MAX_RETRIES} retries. Try again later."
    elif response.status_code == HTTPStatus.NOT_FOUND:
        remedy = "Check the name, the language codes and the version."
    else:
        remedy = "Try again later, or use a mirror."
    raise InputError(f"Cannot fetch {url}: HTTP {response.status_code} {response.reason}. {remedy}")


def _get_file_version(response: requests.Response) -> list[str | None]:
    """Return the headers that identify the file's content, equal for a whole and a partial response."""
    length = response.headers.get("Content-Range", "").rpartition("/")[2] or response.headers.get("Content-Length")
    return [length, response.headers.get("ETag"), response.headers.get("Last-Modified")]


def _prepare_partial_file(directory: Path, transfer: _ResumableTransfer) -> Path:
    """Return the file to append `transfer` to, and delete what earlier runs stored of other versions of its URL."""
    directory.mkdir(parents=True, exist_ok=True)
    url_digest = compute_digest(transfer.url)
    path = directory / f"{url_digest}-{compute_digest(transfer.file_version)}"
    for earlier_path in directory.glob(f"{url_digest}-*"):
        if earlier_path != path or not transfer.is_resumable:
            earlier_path.unlink()
    path.touch()
    return path


@contextmanager
def _delete_on_rejection(paths: list[Path]) -> Iterator[None]:
    try:
        yield
    except InputError:
        _delete_partial_files(paths)
        raise


def _delete_partial_files(paths: list[Path]) -> None:
    for path in paths:
        path.unlink(missing_ok=True)
        with suppress(OSError):  # The directory still holds another download.
            path.parent.rmdir()


def _validate_content(path: Path, url: str, expected_sha256: str | None) -> None:
    with path.open("rb") as stream:
        if is_html(stream.peek()):
            raise InputError(f"{url} returned an HTML page, not data. Check the names given, or try again later.")
        if expected_sha256 and (sha256 := hashlib.file_digest(stream, "sha256").hexdigest()) != expected_sha256:
            raise InputError(f"{url} has SHA-256 {sha256}, expected {expected_sha256}. It was deleted; try again.")
