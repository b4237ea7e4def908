"""The target words that a search may return, indexed by a character trie."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from smt.common.arrays import Float32s, Int32s, Int64s, compute_offsets
from smt.common.store import Model, rename_keys
from smt.common.vocabulary import Vocabulary
from smt.corpus.coded import Corpus
from smt.corpus.normalise import normalise_and_lowercase
from translit.constants import MAX_WORD_LENGTH

ROOT = 0
NO_WORD = -1

_ZIPF_OFFSET = 1000  # Part of the file format: stored tries and calibration weights depend on it.


class CharacterTrie(NamedTuple):
    """One node for each prefix, in breadth-first order."""

    characters: Int32s  # the last character of the prefix
    child_offsets: Int32s  # the children of a node are child_offsets[node] to child_offsets[node + 1]
    word_ranks: Int32s  # the rank of the word that ends here, or NO_WORD
    log_priors: Float32s  # the log prior of the most frequent word with this prefix


@dataclass(frozen=True, eq=False)
class Lexicon(Model):
    """Words in descending order of frequency. They are matched in normalised lower case, and returned as given."""

    KIND = "lexicon"
    VERSION = 2

    words: Vocabulary
    characters: Vocabulary
    trie: CharacterTrie

    @classmethod
    def of(cls, words: Iterable[str], language: str | None = None) -> Self:
        """Index `words`, the most frequent first. Of those with the same normal form in `language`, keep the first."""
        surface_forms: dict[str, str] = {}
        for word in words:
            if 0 < len(key := normalise_and_lowercase(word, language)) <= MAX_WORD_LENGTH:
                surface_forms.setdefault(key, word)
        keys = _encode_characters(surface_forms)
        return cls(Vocabulary(surface_forms.values()), keys.vocabulary, _build_trie(keys))

    @classmethod
    def migrate_fields(cls, fields: dict[str, Any], version: int) -> dict[str, Any]:
        trie = rename_keys(
            fields["trie"], letters="characters", children="child_offsets", words="word_ranks", priors="log_priors"
        )
        return rename_keys(fields, letters="characters") | {"trie": trie}

    def get_prefixes(self, nodes: Int64s) -> Corpus:
        """Return the characters on the path from the root to each of the trie's `nodes`."""
        ancestors = [nodes.astype(np.int32)]
        while ancestors[-1].any():
            ancestors.append(self._parents[ancestors[-1]])
        paths = np.column_stack(ancestors[::-1])
        is_edge = paths != ROOT
        return Corpus(self.characters, self.trie.characters[paths[is_edge]], compute_offsets(is_edge.sum(axis=1)))

    @cached_property
    def _parents(self) -> Int32s:
        """The parent of each node. The root is its own parent."""
        child_counts = np.diff(self.trie.child_offsets)
        return np.insert(np.repeat(np.arange(len(child_counts), dtype=np.int32), child_counts), 0, ROOT)


def compute_log_prior(ranks: Int32s | Int64s) -> Float32s:
    """Return the log frequency of each rank by the Zipf-Mandelbrot law, relative to rank 0."""
    return np.asarray(-np.log1p(ranks / _ZIPF_OFFSET), np.float32)


def _encode_characters(words: Collection[str]) -> Corpus:
    """Return `words` as sequences of character ids, several times as fast as `Corpus.of`."""
    code_points = np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), "<u4")
    is_used = np.bincount(code_points) > 0
    tokens = (np.cumsum(is_used, dtype=np.int32) - 1)[code_points]
    return Corpus(Vocabulary(map(chr, np.flatnonzero(is_used))), tokens, compute_offsets(list(map(len, words))))


def _build_trie(keys: Corpus) -> CharacterTrie:
    """Build the trie level by level. The nodes of a level are the distinct pairs of a parent and a character."""
    alphabet_size = len(keys.vocabulary)
    nodes = np.full(len(keys), ROOT, np.int64)
    ranks = np.arange(len(keys))
    edges, min_ranks, node_count = [np.array([-1])], [np.array([0])], 1
    for depth in range(keys.lengths.max(initial=0)):
        ranks = ranks[keys.lengths[ranks] > depth]
        level = np.unique_all(nodes[ranks] * alphabet_size + keys.tokens[keys.offsets[ranks] + depth])
        nodes[ranks] = node_count + level.inverse_indices
        node_count += len(level.values)
        edges.append(level.values)
        min_ranks.append(ranks[level.indices])
    parents, characters = np.divmod(np.concatenate(edges), max(alphabet_size, 1))
    word_ranks = np.full(node_count, NO_WORD, np.int32)
    word_ranks[nodes] = np.arange(len(keys))
    child_offsets = np.searchsorted(parents, np.arange(node_count + 1)).astype(np.int32)
    log_priors = compute_log_prior(np.concatenate(min_ranks))
    return CharacterTrie(characters.astype(np.int32), child_offsets, word_ranks, log_priors)
