"""Every text file is read and written here, so each command takes the same inputs and gives the same messages."""

import bz2
import codecs
import errno
import gzip
import io
import lzma
import os
import re
import secrets
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any

from smt.errors import EncodingError, InputError
from smt.io.paths import AnyPath, get_display_name, is_standard_stream

MAX_LINE_LENGTH = 1_000_000
"""In characters."""

_BLOCK_BYTES = 2**19
_OPENERS: dict[str, Callable[..., Any]] = {
    ".gz": partial(gzip.open, compresslevel=3),
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
_HTML_START = re.compile(
    r"\s*+(?:<\?xml[^>]*+>\s*+|<!--(?:[^-]|-(?!->))*+-->\s*+)*+"
    r"(?:<!doctype html|<html[^>]*+>\s*+<(?:head|body|title|meta|!--))",
    re.IGNORECASE,
)


@contextmanager
def open_bytes(path: AnyPath) -> Iterator[IO[bytes]]:
    """Open `path` for binary reading, decompressed according to its suffix. ``-`` is standard input."""
    if is_standard_stream(path):
        yield sys.stdin.buffer
        return
    try:
        with _OPENERS.get(Path(path).suffix.lower(), open)(path, "rb") as stream:
            yield stream
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        if getattr(error, "errno", None):
            raise InputError(f"{path}: {os.strerror(error.args[0])}. Check the path.") from error
        raise InputError(
            f"{path} is truncated, or not compressed as its suffix says ({error}). Get it again."
        ) from error


def is_html(start: str | bytes) -> bool:
    """Return whether a file that begins with `start` is an HTML page, such as a server's error page."""
    text = start if isinstance(start, str) else start.decode("utf-8-sig", "replace")
    return bool(_HTML_START.match(text))


def read_lines(path: AnyPath, encoding: str = "utf-8", *, bare_cr: bool = False) -> Iterator[str]:
    """Yield the lines of a text file, without line ends. Only LF or CRLF ends a line, unless `bare_cr` is set."""
    return chain.from_iterable(read_blocks(path, encoding, bare_cr=bare_cr))


def read_blocks(
    path: AnyPath, encoding: str = "utf-8", *, bare_cr: bool = False, errors: str = "strict"
) -> Iterator[list[str]]:
    """Yield the lines of `read_lines` in blocks. A block of standard input holds the lines that have arrived.

    `errors` is the codec's error handler. With the default, undecodable bytes raise `EncodingError`.
    """
    decoder = _make_decoder(encoding, bare_cr, errors)
    line_count, partial_line = 0, ""
    with open_bytes(path) as stream:
        read = stream.read1 if is_standard_stream(path) else stream.read  # type: ignore[attr-defined]
        while True:
            data = read(_BLOCK_BYTES)
            try:
                text = partial_line + decoder.decode(data, final=not data)
            except UnicodeError as error:
                raise _make_encoding_error(path, encoding, line_count, error) from None
            if not line_count:
                _check_is_text(path, text := text.removeprefix("\ufeff"))
            *lines, partial_line = text.replace("\r\n", "\n").split("\n")
            if len(lines[0] if lines else partial_line) > MAX_LINE_LENGTH:  # no other line is longer than a block
                raise InputError(
                    f"{get_display_name(path)}, line {line_count + 1}: over the limit of {MAX_LINE_LENGTH:,} "
                    "characters a line. Put each sentence or paragraph on a line of its own."
                )
            if partial_line and not data:
                lines.append(partial_line)
            if lines:
                yield lines
            if not data:
                return
            line_count += len(lines)


def _make_decoder(encoding: str, bare_cr: bool, errors: str) -> io.IncrementalNewlineDecoder:
    try:
        "".encode(encoding)
    except LookupError:
        raise InputError(f"Unknown encoding {encoding!r}: give one such as utf-8, utf-16, cp1252 or cp1256.") from None
    return io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(errors), translate=bare_cr)


def _make_encoding_error(path: AnyPath, encoding: str, line_count: int, error: UnicodeError) -> EncodingError:
    if isinstance(error, UnicodeDecodeError):
        line_count += error.object.count(b"\n", 0, error.start)
    return EncodingError(
        f"{get_display_name(path)}, line {line_count + 1}: not {encoding.upper()} text. "
        "Save it as UTF-8, or name its encoding with `encoding` (such as cp1252, cp1256 or utf-16)."
    )


def _check_is_text(path: AnyPath, start: str) -> None:
    if is_html(start):
        raise InputError(
            f"{get_display_name(path)} is an HTML page, not data: the download probably failed. Get it again."
        )
    if "\0" in start[:16]:
        raise EncodingError(
            f"{get_display_name(path)}, line 1: not text in this encoding. Save it as UTF-8 text, "
            "or name its encoding with `encoding` (such as utf-16-le)."
        )


@contextmanager
def open_output(path: AnyPath | None, *, binary: bool = False) -> Iterator[IO[Any]]:
    """Open a UTF-8 or `binary` stream whose content replaces `path` atomically when the context ends.

    It is compressed according to the suffix. None and ``-`` are standard output. A failed write names `path`.
    """
    if path is None or is_standard_stream(path):
        sys.stdout.flush()
        yield sys.stdout.buffer if binary else sys.stdout
        sys.stdout.flush()
        return
    with ExitStack() as stack:
        stack.enter_context(name_path_in_errors(path))
        stream = stack.enter_context(_open_atomic(Path(path)))
        if open_compressed := _OPENERS.get(Path(path).suffix.lower()):
            stream = stack.enter_context(open_compressed(stream, "wb"))
        if binary:
            yield stream
        else:
            yield (text := io.TextIOWrapper(stream, "utf-8", newline="\n"))
            text.detach()


@contextmanager
def name_path_in_errors(path: AnyPath) -> Iterator[None]:
    """Add `path` to an `OSError` that has no file name, such as that of a write to a full disk."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) and error.filename is None:
            error.filename = os.fspath(path)
        raise


@contextmanager
def _open_atomic(path: Path) -> Iterator[IO[bytes]]:
    if path.exists() and not path.is_file():  # a device or a pipe, which cannot be replaced
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_name(f".{path.name}.{secrets.token_hex(4)}.part")
    try:
        with temporary_path.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)
