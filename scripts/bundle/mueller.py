"""Mueller's English-Russian dictionary, in dictd's format."""

import re
from collections.abc import Iterator
from pathlib import Path

from .freedict import read_entries
from .tables import Pair
from .terms import strip_annotations

_SENSE_NUMBER = re.compile(r"(?<!\S)\d+[.)] ")
_LABEL = re.compile(r"_\S+")


def read_mueller(package: Path) -> Iterator[Pair]:
    """Yield (English, Russian) pairs. A sense lists its translations, and then examples, which start in English."""
    for headword, *body in read_entries(package):
        for sense in _SENSE_NUMBER.split(strip_annotations(" ".join(body))):
            translations = re.split("[A-Za-z]", _LABEL.sub("", sense))[0]
            yield from ((headword, term.strip()) for term in re.split("[,;]", translations) if term.strip())
