"""Every download in these tests is from a server that they start on loopback."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from semeval.resources import remote


class FileHandler(BaseHTTPRequestHandler):
    """Serves `server.files`. Each item of `server.faults` spoils one response: a status, or the bytes to send."""

    def do_GET(self):
        server = self.server
        server.requests.append(self.headers)
        fault = server.faults.pop(0) if server.faults else {}
        body = server.files.get(self.path)
        offset = int(self.headers.get("Range", "bytes=0-")[6:-1]) if server.supports_ranges else 0
        status = fault.get("status", 404 if body is None else 206 if offset else 200)
        self.send_response(status)
        if status == 206:
            self.send_header("Content-Range", f"bytes {offset}-{len(body) - 1}/{len(body)}")
        if "retry_after" in fault:
            self.send_header("Retry-After", fault["retry_after"])
        content = body[offset:] if status < 300 else b""
        self.send_header("Content-Length", str(len(content)))
        self.send_header("ETag", fault.get("etag", server.etag))
        self.end_headers()
        self.wfile.write(content[: fault.get("byte_count")])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(remote, "BACKOFF_FACTOR", 0)
    with HTTPServer(("127.0.0.1", 0), FileHandler) as server:
        server.files, server.faults, server.requests = {}, [], []
        server.supports_ranges, server.etag, server.url = True, '"1"', f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def download_directory(tmp_path):
    return tmp_path / "cache" / "fetched"


@pytest.fixture
def fetch(cli, server, download_directory):
    options = ("--cache", download_directory.parent, "--mirror", server.url)
    return lambda *arguments: cli("semeval.fetch", *arguments, *options)


@pytest.fixture
def read_files():
    def read_directory(directory):
        paths = filter(lambda path: path.is_file(), directory.rglob("*"))
        return {path.relative_to(directory).as_posix(): path.read_bytes() for path in paths}

    return read_directory
