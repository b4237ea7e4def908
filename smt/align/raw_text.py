"""Untokenised parallel text: its tokens as typed, and its links as character offsets."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from smt.corpus.coded import Bitext, Corpus, check_parallel, split_pairs
from smt.corpus.links import Links
from smt.corpus.tokenise import Tokeniser
from smt.io.paths import AnyPath, get_display_name
from smt.io.streams import read_lines

type CharacterSpan = tuple[int, int]
"""`line[start:end]`, in code points."""


class RawBitext(NamedTuple):
    """The lines of both sides, and a tokeniser for each."""

    source_lines: list[str]
    target_lines: list[str]
    tokenisers: tuple[Tokeniser, Tokeniser]

    @classmethod
    def read(
        cls, source: AnyPath, target: AnyPath | None, tokenisers: tuple[Tokeniser, Tokeniser], encoding: str = "utf-8"
    ) -> RawBitext:
        """Read two line-aligned files, or one of ``source ||| target`` lines if `target` is None."""
        if target is None:
            return cls.from_blocks(split_pairs(source, encoding), tokenisers)
        source_lines, target_lines = list(read_lines(source, encoding)), list(read_lines(target, encoding))
        check_parallel(get_display_name(source), len(source_lines), get_display_name(target), len(target_lines))
        return cls(source_lines, target_lines, tokenisers)

    @classmethod
    def from_blocks(
        cls, blocks: Iterable[tuple[list[str], list[str]]], tokenisers: tuple[Tokeniser, Tokeniser]
    ) -> RawBitext:
        """Return the text of blocks from `split_pairs`, without the white space around each side."""
        text = cls([], [], tokenisers)
        for sources, targets in blocks:
            text.source_lines.extend(map(str.strip, sources))
            text.target_lines.extend(map(str.strip, targets))
        return text

    def tokenise_lines(self) -> Bitext:
        """Return the tokens of both sides, spelled as in the lines."""
        source, target = self.tokenisers
        return Bitext(Corpus.of(map(source.split, self.source_lines)), Corpus.of(map(target.split, self.target_lines)))

    def iter_link_spans(self, links: Links) -> Iterator[list[tuple[CharacterSpan, CharacterSpan]]]:
        """For each pair, yield the source and target character spans of its `links`, which index `tokenise_lines()`."""
        source, target = self.tokenisers
        for source_line, target_line, sentence in zip(self.source_lines, self.target_lines, links, strict=True):
            source_spans, target_spans = source.find_spans(source_line), target.find_spans(target_line)
            yield [(source_spans[i], target_spans[j]) for i, j in sentence]
