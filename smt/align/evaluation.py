"""Gold alignments and the alignment error rate (Och and Ney 2003)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from smt.align.symmetrisation import compute_link_keys
from smt.corpus.links import Links
from smt.errors import InputError
from smt.io.paths import AnyPath, get_display_name
from smt.io.streams import read_lines

MAX_NAACL_SENTENCE_COUNT = 1_000_000

_PHARAOH_LINK = re.compile(r"(\d{1,9})([-p?])(\d{1,9})", re.ASCII)
_NAACL_LINE = re.compile(r"\s*(\d{1,9})\s+(\d{1,9})\s+(\d{1,9})(?:\s+([SP]))?(?:\s+[01]?\.?\d+)?\s*", re.ASCII | re.I)
_MIN_PAIRS_TO_INFER_BASE = 10
"""Among this many 0-based pairs, some link has a position 0."""


class AlignmentScores(NamedTuple):
    """Fractions in [0, 1]."""

    aer: float
    precision: float
    recall: float

    def __str__(self) -> str:
        return f"AER {100 * self.aer:.2f}  precision {100 * self.precision:.2f}  recall {100 * self.recall:.2f}"


class _GoldLink(NamedTuple):
    source: int
    target: int
    is_sure: bool


@dataclass(frozen=True, eq=False)
class Gold:
    """Human alignments of a bitext, with Och and Ney's sure and possible links."""

    sure: Links
    possible: Links
    """A superset of `sure`."""

    @classmethod
    def read(cls, path: AnyPath, one_based: bool = False, encoding: str = "utf-8") -> Self:
        """Read gold links in either of two formats.

        Pharaoh: a line per pair with `i-j` for sure links and `ipj` or `i?j` for possible ones, optionally after two
        columns of sentences, as in XL-WA. Positions are 0-based unless `one_based`.
        NAACL 2003: a line per link, `sentence source target [S|P] [confidence]`. It is always 1-based.
        """
        name, lines = get_display_name(path), list(read_lines(path, encoding, bare_cr=True))
        while lines and not lines[-1].strip():  # as pairs, they would shift gold that is matched from the end
            lines.pop()
        is_naacl = bool(_NAACL_LINE.fullmatch(next(filter(str.strip, lines), "")))
        sentences = _parse_naacl(lines, name) if is_naacl else list(_parse_pharaoh(lines, one_based, name))
        sure = Links.of([(i, j) for i, j, is_sure in links if is_sure] for links in sentences)
        possible = Links.of([(i, j) for i, j, _ in links] for links in sentences)
        if not len(sure.source):
            raise InputError(f"{name} has no sure links. Give a file with links such as '0-0 1p2'.")
        lacks_position_0 = possible.source.all() and possible.target.all()
        has_enough_pairs = np.count_nonzero(np.diff(sure.offsets)) >= _MIN_PAIRS_TO_INFER_BASE
        if lacks_position_0 and has_enough_pairs and not (one_based or is_naacl):
            raise InputError(f"{name} has no position 0, so it is 1-based. Pass `one_based=True`.")
        return cls(sure, possible)

    def __len__(self) -> int:
        return len(self.sure)

    def score(self, links: Links) -> AlignmentScores:
        """Return AER = 1 - (|A ∩ S| + |A ∩ P|) / (|A| + |S|), precision against P and recall against S."""
        if len(links) != len(self):
            raise InputError(
                f"There are {len(links):,} lines of links but {len(self):,} of gold; they must match line for line. "
                "If the gold pairs end a longer text, select its `last` pairs."
            )
        predicted, sure, possible = (np.unique(compute_link_keys(each)) for each in (links, self.sure, self.possible))
        sure_count, possible_count = (int(np.isin(predicted, gold).sum()) for gold in (sure, possible))
        aer = 1 - (sure_count + possible_count) / max(1, len(predicted) + len(sure))
        return AlignmentScores(aer, possible_count / max(1, len(predicted)), sure_count / max(1, len(sure)))


def _parse_pharaoh(lines: list[str], one_based: bool, name: str) -> Iterator[list[_GoldLink]]:
    for line_number, line in enumerate(lines, 1):
        columns = line.split("\t")
        has_sentences = len(columns) >= 3 and not all(map(_PHARAOH_LINK.fullmatch, " ".join(columns[:2]).split()))
        fields = " ".join(columns[2:] if has_sentences else columns).split()
        yield [_parse_pharaoh_link(field, one_based, f"{name}, line {line_number}") for field in fields]


def _parse_pharaoh_link(field: str, one_based: bool, location: str) -> _GoldLink:
    if not (match := _PHARAOH_LINK.fullmatch(field)):
        raise InputError(
            f"{location}: {field[:20]!r} is not a link. Write 1-2 for a sure link, 1p2 for a possible one."
        )
    link = _GoldLink(int(match[1]) - one_based, int(match[3]) - one_based, match[2] == "-")
    if min(link.source, link.target) < 0:
        raise InputError(f"{location}: {field} has a position 0, so the gold is not 1-based. Omit `one_based`.")
    return link


def _parse_naacl(lines: list[str], name: str) -> list[list[_GoldLink]]:
    """Return the links of every sentence from the lowest number to the highest, without links to NULL (position 0)."""
    sentences: dict[int, list[_GoldLink]] = {}
    for line_number, line in enumerate(lines, 1):
        if match := _NAACL_LINE.fullmatch(line):
            sentence_number, source, target = map(int, match.groups()[:3])
            links = sentences.setdefault(sentence_number, [])
            if source and target:
                links.append(_GoldLink(source - 1, target - 1, match[4] not in ("P", "p")))
        elif line.strip():
            raise InputError(
                f"{name}, line {line_number}: {line[:40]!r} is not a NAACL link. Write 'sentence source target S|P'."
            )
    sentence_numbers = range(min(sentences), max(sentences) + 1)
    if len(sentence_numbers) > MAX_NAACL_SENTENCE_COUNT:
        raise InputError(
            f"{name} spans {len(sentence_numbers):,} sentence numbers; the limit is {MAX_NAACL_SENTENCE_COUNT:,}. "
            "Number the sentences consecutively."
        )
    return [sentences.get(sentence_number, []) for sentence_number in sentence_numbers]
