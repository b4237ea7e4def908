"""FreeDict's dictionaries, as Debian ships them for the dictd server."""

import gzip
import re
import string
from collections.abc import Container, Iterator
from functools import cache, reduce
from pathlib import Path

from .sources import Sources
from .tables import Pair
from .terms import strip_annotations

_DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
_SENSE_NUMBER = re.compile(r"^\d+\. | \d+\.$")


def read_both_directions(sources: Sources, source: str, target: str, available: Container[str]) -> list[Pair]:
    """Return (source term, target term) pairs from those of the two dictionaries whose names are in `available`."""
    forward, backward = (
        read_dictionary(sources.unpack_debian(f"dict-freedict-{name}")) if name in available else []
        for name in (f"{source}-{target}", f"{target}-{source}")
    )
    return forward + [(term, headword) for headword, term in backward]


@cache
def read_dictionary(package: Path) -> list[Pair]:
    """Return each headword with its translations.

    An entry is a line with the headword and its /pronunciation/, then either one line of translations or several
    numbered ones. Any other lines define the headword in its own language.
    """
    pairs = []
    for head, *body in read_entries(package):
        lines = [line for line in body if re.match(r"\d+\. ", line)] if body[0].startswith("1. ") else body[:1]
        headword = strip_annotations(head.partition(" /")[0])
        for line in lines:
            terms = re.split("[,;]", strip_annotations(_SENSE_NUMBER.sub("", line)))
            pairs += [(headword, term.strip()) for term in terms if term.strip()]
    return pairs


def read_entries(package: Path) -> Iterator[list[str]]:
    """Yield the lines of each entry. The index gives each entry's start and length in bytes, in base 64."""
    text = gzip.decompress(next(package.glob("usr/share/dictd/*.dz")).read_bytes())
    index = (line.split("\t") for line in next(package.glob("usr/share/dictd/*.index")).read_text().splitlines())
    spans = {
        (_decode_base64_integer(start), _decode_base64_integer(length))
        for key, start, length in index
        if not key.startswith("00")
    }
    for start, length in sorted(spans):
        lines = [line for line in text[start : start + length].decode().splitlines() if line]
        if len(lines) > 1:
            yield lines


def _decode_base64_integer(digits: str) -> int:
    return reduce(lambda value, digit: 64 * value + _DIGITS.index(digit), digits, 0)
