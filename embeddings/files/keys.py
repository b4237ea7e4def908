"""Selection of a vector file's rows by their keys."""

import codecs
import logging
import re
from dataclasses import dataclass, field

from embeddings.lookup import is_alphabetical
from smt.errors import EncodingError, InputError

logger = logging.getLogger(__name__)

CONCEPTNET_PREFIX = "/c/"
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")
_MIN_TRUNCATED_KEY_BYTES = 48
"""word2vec's C tools truncate keys to 48 or 98 bytes."""


@dataclass
class KeyFilter:
    """Selects the first row of each word in the file `name`, up to `limit` words.

    Of keys like ``/c/en/word``, only those in `language` are selected.
    """

    name: str
    encoding: str
    limit: int | None
    language: str
    words: dict[str, None] = field(default_factory=dict)
    other_languages: set[str] = field(default_factory=set)
    row_count: int = 0
    duplicate_count: int = 0
    truncated_count: int = 0

    @property
    def is_full(self) -> bool:
        return self.limit is not None and len(self.words) >= self.limit

    def select_row(self, key: str, line_number: int | None = None) -> bool:
        """Record the next row, and return whether to keep it. `key` is decoded with ``surrogateescape``."""
        self.row_count += 1
        if not key.isascii() and _UNDECODED_BYTE.search(key):
            if not self._is_truncated(key):
                location = f"row {self.row_count}" if line_number is None else f"line {line_number}"
                raise EncodingError(
                    f"{self.name}, {location}: the word is not {self.encoding.upper()} text. "
                    "Name its encoding with `encoding` (such as cp1252)."
                )
            self.truncated_count += 1
            return False
        if key.startswith(CONCEPTNET_PREFIX) and key.count("/") > 2:
            language, _, key = key.removeprefix(CONCEPTNET_PREFIX).partition("/")
            if language != self.language:
                self.other_languages.add(language)
                return False
        if key in self.words:
            self.duplicate_count += 1
            return False
        self.words[key] = None
        return True

    def report_selection(self) -> list[str]:
        """Log the rows that were skipped, and return the selected words. Raise `InputError` if there are none."""
        words = list(self.words)
        if not words and self.other_languages:
            raise InputError(
                f"{self.name} has no /c/{self.language}/ keys. Choose from {', '.join(sorted(self.other_languages))} "
                "with `language`, or extract one with `python -m embeddings convert`."
            )
        if not words:
            raise InputError(f"{self.name} holds no vectors. Give a file in word2vec's text or binary format.")
        if self.other_languages:
            logger.info("%s holds several languages; reading %s.", self.name, self.language)
        if self.duplicate_count:
            logger.warning("%s: skipped %d rows that repeat an earlier word.", self.name, self.duplicate_count)
        if self.truncated_count:
            message = "%s: skipped %d rows whose word is truncated inside a character."
            logger.warning(message, self.name, self.truncated_count)
        if self.is_full and is_alphabetical(words):
            message = "%s is in alphabetical order, so `limit` drops every word after %r, however frequent."
            logger.warning(message, self.name, words[-1])
        return words

    def _is_truncated(self, key: str) -> bool:
        """Return whether `key` is UTF-8 that ends inside a character.

        Latin-1 ``café`` is that too, so the key must also be long, or have a complete multi-byte character.
        """
        if not codecs.lookup(self.encoding).name.startswith("utf-8"):
            return False
        data = key.encode(errors="surrogateescape")
        try:
            prefix = codecs.getincrementaldecoder("utf-8")().decode(data, final=False)
        except UnicodeDecodeError:
            return False
        return len(data) >= _MIN_TRUNCATED_KEY_BYTES or not prefix.isascii()
