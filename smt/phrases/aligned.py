"""A word-aligned bitext in shards, with its links in the layout that extraction and scoring read."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from smt.common.arrays import Float32s, Int32s, Int64s, compute_offsets, concatenate_ranges
from smt.corpus.coded import Bitext, Sentences
from smt.corpus.links import Links
from smt.errors import InputError

SHARD_TOKENS = 1 << 16  # about 130,000 phrase pairs, which are sorted within the CPU cache
MAX_TOKEN_COUNT = np.iinfo(np.int32).max


class AlignedTokens(NamedTuple):
    """The tokens of one side of a bitext, with their links and lexical weights."""

    words: Int32s
    link_starts: Int32s  # token i is linked to links[link_starts[i] : link_starts[i + 1]]
    links: Int32s  # token positions on the other side, ascending for each token
    lexical_weights: Float32s  # ln of the token's factor in the lexical weight of any phrase pair that contains it


class Shard(NamedTuple):
    """Consecutive sentence pairs of an `AlignedText`."""

    source: Sentences
    target: Sentences
    links: Links
    weights: Float32s
    whole_length: int

    def resolve_links(self) -> tuple[Int64s, Int64s, Float32s]:
        """Return the source and target token positions of the distinct links, and each sentence pair's weight.

        An unlinked pair with no side longer than `whole_length` is a dictionary entry, and gets all possible links.
        Any other unlinked pair gets weight 0.
        """
        source_lengths, target_lengths = np.diff(self.source.offsets), np.diff(self.target.offsets)
        is_unlinked = np.diff(self.links.offsets) == 0
        is_dictionary_entry = is_unlinked & (np.maximum(source_lengths, target_lengths) <= self.whole_length)
        added_counts = source_lengths * target_lengths * is_dictionary_entry
        added_rows = np.repeat(np.arange(len(added_counts)), added_counts)
        added_source, added_target = np.divmod(concatenate_ranges(0, added_counts), target_lengths[added_rows])

        rows = np.append(self.links.get_pair_indices(), added_rows)
        source = self.source.offsets[rows] + np.append(self.links.source, added_source)
        target = self.target.offsets[rows] + np.append(self.links.target, added_target)
        keys = np.sort(source << 32 | target)
        keys = keys[np.diff(keys, prepend=-1) != 0]
        return keys >> 32, keys & 0xFFFFFFFF, self.weights * (~is_unlinked | (added_counts > 0))


class AlignedText:
    """A bitext with validated links and one weight per sentence pair (default 1). Iteration yields its shards."""

    def __init__(self, bitext: Bitext, links: Links, weights: ArrayLike | None = None, whole_length: int = 0) -> None:
        links.check_bounds(bitext)
        self.bitext, self._links, self._whole_length = bitext, links, whole_length
        self._weights = np.ones(len(bitext), np.float32) if weights is None else np.array(weights, np.float32)
        if self._weights.shape != (len(bitext),) or not np.all((self._weights >= 0) & (self._weights < np.inf)):
            raise InputError(
                f"`weights` must have one finite, non-negative value for each of the {len(bitext):,} sentence pairs, "
                f"got {self._weights}."
            )
        token_count = max(len(bitext.source.tokens), len(bitext.target.tokens), len(links.source))
        if token_count > MAX_TOKEN_COUNT:
            raise InputError(
                f"The bitext has {token_count:,} tokens or links on one side, and the limit of a phrase table is "
                f"{MAX_TOKEN_COUNT:,}. Use less text."
            )
        self._bounds = bitext.compute_shard_bounds(SHARD_TOKENS)

    def __len__(self) -> int:
        return len(self._bounds)

    def __iter__(self) -> Iterator[Shard]:
        for start, stop in self._bounds:
            source, target = self.bitext.source.slice(start, stop), self.bitext.target.slice(start, stop)
            yield Shard(source, target, self._links.slice(start, stop), self._weights[start:stop], self._whole_length)


def build_link_index(positions: Int64s, linked_positions: Int64s, token_count: int) -> tuple[Int32s, Int32s]:
    """Return `AlignedTokens.link_starts` and `.links` for the links `positions[i]` to `linked_positions[i]`."""
    starts = compute_offsets(np.bincount(positions, minlength=token_count))
    return starts.astype(np.int32), (np.sort(positions << 32 | linked_positions) & 0xFFFFFFFF).astype(np.int32)
