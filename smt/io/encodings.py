"""The encoding of a model or corpus file that is read beside text in another encoding."""

import codecs
from pathlib import Path

from smt.io.paths import AnyPath
from smt.io.streams import open_bytes

_BLOCK_BYTES = 2**20


def select_encoding(path: AnyPath, encoding: str) -> str:
    """Return "utf-8" if the file at `path` is UTF-8 text, and otherwise `encoding`, which the user named.

    The file is read only if `encoding` is not UTF-8 itself, and a pipe never. NUL indicates UTF-16 or UTF-32.
    """
    if encoding == "utf-8" or not Path(path).is_file():
        return encoding
    decoder = codecs.getincrementaldecoder("utf-8")()
    with open_bytes(path) as stream:
        try:
            while block := stream.read(_BLOCK_BYTES):
                if "\0" in decoder.decode(block):
                    return encoding
            decoder.decode(b"", final=True)
        except UnicodeDecodeError:
            return encoding
    return "utf-8"
