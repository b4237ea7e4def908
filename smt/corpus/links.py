"""Word links between the two sides of a bitext, and the Pharaoh format (``0-0 1-2``) that aligners exchange."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import IO, Self

import numpy as np
from numpy.typing import ArrayLike

from smt.common.arrays import Bools, Float32s, Int32s, Int64s, compute_offsets, compute_row_bounds, take_rows
from smt.common.store import Model
from smt.corpus.coded import SHARD_TOKENS, Bitext, spool_integers
from smt.errors import InputError
from smt.executor import SERIAL, Executor
from smt.io.paths import AnyPath, get_display_name

_PROBABILITY_STEPS = 1000


@dataclass(frozen=True, eq=False)
class Links(Model):
    """Sentence pair `i` links the positions `source[k]` and `target[k]`, for `offsets[i] <= k < offsets[i + 1]`."""

    KIND = "links"

    source: Int32s
    target: Int32s
    offsets: Int64s

    @classmethod
    def of(cls, sentences: Iterable[Iterable[tuple[int, int]]]) -> Self:
        """Return the links that `sentences` lists as (source position, target position) for each pair."""
        rows = [list(sentence) for sentence in sentences]
        source, target = np.array(list(chain.from_iterable(rows)), np.int32).reshape(-1, 2).T.copy()
        return cls(source, target, compute_offsets([len(row) for row in rows]))

    @classmethod
    def concatenate(cls, parts: Iterable[Links]) -> Self:
        """Return the concatenation of `parts`, the links of consecutive shards."""
        shards: Sequence[Links] = [cls.of([]), *parts]
        return cls(
            spool_integers(shard.source for shard in shards),
            spool_integers(shard.target for shard in shards),
            compute_offsets(np.concatenate([np.diff(shard.offsets) for shard in shards])),
        )

    @classmethod
    def read(cls, path: AnyPath, encoding: str = "utf-8") -> Self:
        """Read a file in the Pharaoh format."""
        from smt.plaintext.fields import read_fields  # deferred, because importing Numba is slow

        blocks = read_fields(path, encoding)
        return cls.concatenate(
            cls(*fields.parse_links(np.arange(len(fields.starts))), fields.offsets) for fields in blocks
        )

    def write(self, stream: IO[str]) -> None:
        """Write a line per pair in the Pharaoh format."""
        for bounds in compute_row_bounds(self.offsets, SHARD_TOKENS):
            shard = self.slice(*bounds)
            _write_rows(stream, _format_links(shard), shard.offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __iter__(self) -> Iterator[list[tuple[int, int]]]:
        return map(self.sentence, range(len(self)))

    def sentence(self, row: int) -> list[tuple[int, int]]:
        """Return the (source position, target position) links of the pair `row`."""
        start, stop = self.offsets[row : row + 2]
        return list(zip(self.source[start:stop].tolist(), self.target[start:stop].tolist(), strict=True))

    def slice(self, start: int, stop: int) -> Self:
        """Return the links of the pairs from `start` up to `stop`, as views."""
        offsets = self.offsets[start : stop + 1]
        first, last = offsets[0], offsets[-1]
        return type(self)(self.source[first:last], self.target[first:last], offsets - first)

    def select(self, rows: ArrayLike) -> Self:
        """Return the links of the pairs `rows`, given as indices or as a mask."""
        indices, offsets = take_rows(self.offsets, rows)
        return type(self)(self.source[indices], self.target[indices], offsets)

    def filter_links(self, mask: Bools) -> Self:
        """Return all pairs with only the links that `mask`, which has one value per link, selects."""
        indices = np.flatnonzero(mask)
        return type(self)(self.source.take(indices), self.target.take(indices), indices.searchsorted(self.offsets))

    def swap_sides(self) -> Self:
        """Return the links with source and target positions exchanged."""
        return type(self)(self.target, self.source, self.offsets)

    def get_pair_indices(self) -> Int64s:
        """Return the index of each link's sentence pair."""
        return np.repeat(np.arange(len(self)), np.diff(self.offsets))

    def check_bounds(self, bitext: Bitext, name: str = "The links") -> None:
        """Raise `InputError`, citing `name`, unless each pair of `bitext` has a line and every link is in range."""
        if len(self) != len(bitext):
            raise InputError(f"{name}: {len(self):,} lines for {len(bitext):,} sentence pairs. Align this text.")
        for start, stop in bitext.compute_shard_bounds():
            shard = self.slice(start, stop)
            rows = shard.get_pair_indices() + start
            is_outside = (shard.source >= bitext.source.lengths[rows]) | (shard.target >= bitext.target.lengths[rows])
            if is_outside.any():
                link = int(is_outside.argmax())
                raise InputError(
                    f"{name}, line {rows[link] + 1}: {shard.source[link]}-{shard.target[link]} is outside the sentence "
                    "pair. Links must be 0-based, source first, and made for the same tokens."
                )


@dataclass(frozen=True, eq=False)
class LinkPosteriors:
    """Links with one probability each."""

    links: Links
    probabilities: Float32s

    @classmethod
    def concatenate(cls, parts: Iterable[LinkPosteriors]) -> Self:
        """Return the concatenation of `parts`, the results of consecutive shards."""
        shards = list(parts)
        probabilities = np.concatenate([np.empty(0, np.float32), *(shard.probabilities for shard in shards)])
        return cls(Links.concatenate(shard.links for shard in shards), probabilities)

    def __len__(self) -> int:
        return len(self.links)

    def get_sentence(self, row: int) -> dict[tuple[int, int], float]:
        """Return the probability of each (source position, target position) link of the pair `row`."""
        start, stop = self.links.offsets[row : row + 2]
        return dict(zip(self.links.sentence(row), self.probabilities[start:stop].tolist(), strict=True))

    def select_above(self, threshold: float) -> Self:
        """Return the links whose probability exceeds `threshold`."""
        mask = self.probabilities > threshold
        return type(self)(self.links.filter_links(mask), self.probabilities.compress(mask))

    def write(self, stream: IO[str]) -> None:
        """Write a line per pair, with each link as ``i-j:0.987``."""
        suffixes = [f":{step / _PROBABILITY_STEPS:.3f}" for step in range(_PROBABILITY_STEPS + 1)]
        for start, stop in compute_row_bounds(self.links.offsets, SHARD_TOKENS):
            shard = self.links.slice(start, stop)
            probabilities = self.probabilities[self.links.offsets[start] : self.links.offsets[stop]]
            steps = np.rint(probabilities.clip(max=1) * _PROBABILITY_STEPS).astype(np.int64).tolist()
            fields = map(str.__add__, _format_links(shard), map(suffixes.__getitem__, steps), strict=True)
            _write_rows(stream, list(fields), shard.offsets)


def _format_links(links: Links) -> list[str]:
    """Return ``i-j`` for each link. Each distinct link is formatted once."""
    width = int(links.target.max(initial=0)) + 1
    cells = links.source.astype(np.int64) * width + links.target
    fields = {cell: f"{cell // width}-{cell % width}" for cell in np.unique(cells).tolist()}
    return list(map(fields.__getitem__, cells.tolist()))


def _write_rows(stream: IO[str], fields: list[str], offsets: Int64s) -> None:
    stream.write("".join([" ".join(fields[start:stop]) + "\n" for start, stop in pairwise(offsets.tolist())]))


def read_aligned(
    source: AnyPath, target: AnyPath | None, links: AnyPath, encoding: str = "utf-8", executor: Executor = SERIAL
) -> tuple[Bitext, Links]:
    """Read tokenised text, as `Bitext.read` does, and its `links`, and check them against each other."""
    bitext = Bitext.read(source, target, encoding=encoding, executor=executor)
    result = Links.read(links, encoding)
    result.check_bounds(bitext, get_display_name(links))
    return bitext, result


def count_links(bitext: Bitext, links: Links, one_to_one: bool = False) -> tuple[Int32s, Int32s, Int64s]:
    """Return the source ids, target ids and link counts of the distinct linked word pairs, sorted by ids.

    With `one_to_one`, a link counts only if neither of its tokens has another link.
    """
    keys, counts = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    for bounds in bitext.compute_shard_bounds(16 * SHARD_TOKENS):
        shard, source, target = links.slice(*bounds), bitext.source.slice(*bounds), bitext.target.slice(*bounds)
        rows = shard.get_pair_indices()
        left, right = source.offsets[rows] + shard.source, target.offsets[rows] + shard.target
        if one_to_one:
            is_one_to_one = (np.bincount(left)[left] == 1) & (np.bincount(right)[right] == 1)
            left, right = left[is_one_to_one], right[is_one_to_one]
        distinct = np.unique_counts(source.tokens[left].astype(np.int64) << 32 | target.tokens[right])
        keys.append(distinct.values)
        counts.append(distinct.counts)
    pairs, indices = np.unique(np.concatenate(keys), return_inverse=True)
    totals = np.bincount(indices, np.concatenate(counts)).astype(np.int64)
    return (pairs >> 32).astype(np.int32), (pairs & 0xFFFFFFFF).astype(np.int32), totals
