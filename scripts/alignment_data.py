"""The gold alignments, parallel text and lexicons that the aligner is fitted and measured on. English is the source."""

from pathlib import Path
from typing import NamedTuple

import regex

from smt.align import Gold
from smt.corpus.links import Links
from smt.io.streams import read_lines

HANSARDS_DEVELOPMENT_COUNT = 150
"""The first gold pairs of the Hansards are for development. The others are held out."""
LEXICON_NAMES = ("muse", "omw", "wiktionary")

_TOKEN = regex.compile(r"\w+'?|\S")

type SentencePair = tuple[list[str], list[str]]


class GoldSet(NamedTuple):
    """Tokenised sentence pairs with their gold links."""

    pairs: list[SentencePair]
    gold: Gold

    def slice_pairs(self, start: int, stop: int) -> GoldSet:
        """Return the pairs from index `start` up to `stop`, with their links."""
        return GoldSet(self.pairs[start:stop], Gold(*(links.slice(start, stop) for links in self.link_sets)))

    @property
    def link_sets(self) -> tuple[Links, Links]:
        """The sure links and the possible links."""
        return self.gold.sure, self.gold.possible


def read_hansards(data_directory: Path) -> tuple[list[SentencePair], GoldSet]:
    """Return the pairs without gold links, and the gold set that follows them."""
    directory = data_directory / "hansards"
    english, french = (map(str.split, read_lines(directory / f"train.{side}.xz")) for side in ("en", "fr"))
    pairs, gold = list(zip(english, french, strict=True)), Gold.read(directory / "gold.en-fr.txt", one_based=True)
    return pairs[: -len(gold)], GoldSet(pairs[-len(gold) :], gold)


def read_xlwa(data_directory: Path, language: str) -> GoldSet:
    """Return the XL-WA gold set of English and `language`, in lower case."""
    path = data_directory / "alignment" / f"xlwa.en-{language}.tsv"
    rows = (line.lower().split("\t") for line in read_lines(path))
    return GoldSet([(english.split(), other.split()) for english, other, _ in rows], Gold.read(path))


def sample_parallel_text(data_directory: Path, language: str, pair_count: int) -> list[SentencePair]:
    """Return an evenly spaced sample of the parallel text of `language`, split at spaces and punctuation."""
    lines: list[tuple[str, str]] = []
    for english in sorted(data_directory.glob(f"corpora/parallel/*.{language}-en.en.xz")):
        other = english.with_name(english.name.replace(".en.xz", f".{language}.xz"))
        lines += zip(read_lines(english), read_lines(other), strict=True)
    sample = lines[:: max(1, len(lines) // pair_count)][:pair_count]
    return [(_TOKEN.findall(english.lower()), _TOKEN.findall(other.lower())) for english, other in sample]


def list_lexicons(data_directory: Path, language: str) -> list[Path]:
    """Return the files of `LEXICON_NAMES` that `language` has. English is in their second column."""
    paths = (data_directory / "corpora" / "lexicons" / f"{name}.{language}-en.tsv.xz" for name in LEXICON_NAMES)
    return [path for path in paths if path.exists()]
