"""Word translation probabilities from link counts, and the lexical weights of Koehn et al. (2003)."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from smt.common.arrays import Float32s, Int64s, UInt32s, UInt64s
from smt.common.counting import Counts, ExternalCounter, pack_leading_columns, reduce_by_key
from smt.common.progress import track
from smt.common.store import Model
from smt.common.vocabulary import Vocabulary
from smt.corpus.coded import Bitext
from smt.corpus.escapes import escape, unescape
from smt.corpus.links import Links
from smt.errors import InputError
from smt.executor import SERIAL, Executor
from smt.io.encodings import select_encoding
from smt.io.paths import AnyPath
from smt.io.streams import open_output
from smt.phrases.aligned import AlignedText, AlignedTokens, Shard, build_link_index
from smt.plaintext.fields import TokenEncoder, read_fields

NULL = -1
LINE_BATCH_SIZE = 1 << 16
_ESCAPED_NULL = "&#78;ULL"  # the ordinary word "NULL" in a file


class WordPairs(NamedTuple):
    """Linked word pairs. Word ids are shifted up by one here, so that NULL is 0."""

    keys: UInt64s  # source << 32 | target, ascending
    forward: Float32s  # w(e|f)
    backward: Float32s  # w(f|e)


@dataclass(frozen=True, eq=False)
class LexicalTable(Model):
    """w(e|f) and w(f|e) by relative frequency. A word without a link is paired with NULL."""

    KIND = "lexical table"

    source_vocabulary: Vocabulary
    target_vocabulary: Vocabulary
    pairs: WordPairs

    @classmethod
    def train(
        cls,
        bitext: Bitext,
        links: Links,
        executor: Executor = SERIAL,
        weights: ArrayLike | None = None,
        whole_length: int = 0,
    ) -> Self:
        """Estimate the table from `links`. `weights` and `whole_length` are as for `PhraseTable.train`."""
        pairs = estimate_word_pairs(AlignedText(bitext, links, weights, whole_length), executor)
        return cls(bitext.source.vocabulary, bitext.target.vocabulary, pairs)

    def probabilities(self, source: str | None, target: str | None) -> tuple[float, float]:
        """Return w(target | source) and w(source | target), which are 0 for an unseen pair. None stands for NULL."""
        key = 0
        for word, vocabulary in (source, self.source_vocabulary), (target, self.target_vocabulary):
            if word is not None and word not in vocabulary:
                return 0.0, 0.0
            key = key << 32 | (0 if word is None else vocabulary.get_id(word) + 1)
        rows = slice(*self.pairs.keys.searchsorted(np.array([key, key + 1], np.uint64)))
        return float(self.pairs.forward[rows].sum()), float(self.pairs.backward[rows].sum())

    def write_moses(self, prefix: AnyPath) -> None:
        """Write `prefix`.f2e, with rows `e f w(e|f)`, and `prefix`.e2f, with rows `f e w(f|e)`."""
        sources, targets = _escape_vocabulary(self.source_vocabulary), _escape_vocabulary(self.target_vocabulary)
        with open_output(f"{prefix}.f2e") as f2e, open_output(f"{prefix}.e2f") as e2f:
            for start in range(0, len(self.pairs.keys), LINE_BATCH_SIZE):
                keys, forward, backward = (column[start : start + LINE_BATCH_SIZE].tolist() for column in self.pairs)
                words = [(sources[key >> 32], targets[key & 0xFFFFFFFF]) for key in keys]
                f2e.write("".join([f"{e} {f} {p:.7f}\n" for (f, e), p in zip(words, forward, strict=True)]))
                e2f.write("".join([f"{f} {e} {p:.7f}\n" for (f, e), p in zip(words, backward, strict=True)]))

    @classmethod
    def read_moses(cls, prefix: AnyPath, encoding: str = "utf-8") -> Self:
        """Read `prefix`.f2e and `prefix`.e2f. `encoding` applies to a file that is not UTF-8."""
        source_encoder, target_encoder = TokenEncoder(), TokenEncoder()
        f2e_target, f2e_source, forward = _read_columns(f"{prefix}.f2e", encoding, target_encoder, source_encoder)
        e2f_source, e2f_target, backward = _read_columns(f"{prefix}.e2f", encoding, source_encoder, target_encoder)
        source_vocabulary, source_ids = _unescape_vocabulary(source_encoder)
        target_vocabulary, target_ids = _unescape_vocabulary(target_encoder)
        all_keys = source_ids[np.append(f2e_source, e2f_source)] << 32 | target_ids[np.append(f2e_target, e2f_target)]
        keys, rows = np.unique(all_keys.astype(np.uint64), return_inverse=True)
        pairs = WordPairs(keys, np.zeros(len(keys), np.float32), np.zeros(len(keys), np.float32))
        pairs.forward[rows[: len(forward)]], pairs.backward[rows[len(forward) :]] = forward, backward
        return cls(source_vocabulary, target_vocabulary, pairs)


def estimate_word_pairs(text: AlignedText, executor: Executor) -> WordPairs:
    """Return the relative frequencies of the linked word pairs of `text`, links to NULL included."""
    counter = ExternalCounter(executor.memory // 4)
    for run in executor.map(_count_word_pairs, track(text, "Counting word pairs")):
        counter.add(run)
    if not len(counter):
        raise InputError("No sentence pair has a link, so no phrase can be extracted. Align the text first.")
    rows, counts = map(np.concatenate, zip(*executor.map(reduce_by_key, counter.iter_blocks(), 2), strict=True))
    forward, backward = ((counts / np.bincount(words, counts)[words]).astype(np.float32) for words in rows.T)
    return WordPairs(pack_leading_columns(rows), forward, backward)


def build_aligned_tokens(
    shard: Shard, source_links: Int64s, target_links: Int64s, pairs: WordPairs
) -> tuple[AlignedTokens, AlignedTokens]:
    """Return the source and the target tokens of `shard`, given the positions from `shard.resolve_links`.

    A phrase pair contains all links of its words. So lex(e|f) is a product with one factor per target token, the mean
    of w(e|f) over the token's links or else w(e|NULL), and that factor is the same in every phrase pair.
    """
    source_positions, target_positions = _add_null_links(shard, source_links, target_links)
    keys = pack_leading_columns(_get_linked_words(shard, source_positions, target_positions))
    order = np.argsort(keys)  # binary search is several times faster for sorted queries
    pair_rows = np.empty_like(order)
    pair_rows[order] = pairs.keys[:-1].searchsorted(keys[order])

    def compute_weights(token_count: int, positions: Int64s, probabilities: Float32s) -> Float32s:
        sums = np.bincount(positions + 1, probabilities[pair_rows], token_count + 1)[1:]
        return np.log(sums / np.bincount(positions + 1, minlength=token_count + 1)[1:]).astype(np.float32)

    source, target = shard.source.tokens, shard.target.tokens
    source_weights = compute_weights(len(source), source_positions, pairs.backward)
    target_weights = compute_weights(len(target), target_positions, pairs.forward)
    return (
        AlignedTokens(source, *build_link_index(source_links, target_links, len(source)), source_weights),
        AlignedTokens(target, *build_link_index(target_links, source_links, len(target)), target_weights),
    )


def _count_word_pairs(shard: Shard) -> Counts:
    source, target, sentence_weights = shard.resolve_links()
    source, target = _add_null_links(shard, source, target)
    source_weights, target_weights = (
        np.append(np.repeat(sentence_weights, np.diff(side.offsets)), np.float32(0))
        for side in (shard.source, shard.target)
    )
    weights = np.maximum(source_weights[source], target_weights[target])
    return reduce_by_key(Counts(_get_linked_words(shard, source, target)[weights > 0], weights[weights > 0]), 2)


def _add_null_links(shard: Shard, source: Int64s, target: Int64s) -> tuple[Int64s, Int64s]:
    unlinked_source = np.flatnonzero(np.bincount(source, minlength=len(shard.source.tokens)) == 0)
    unlinked_target = np.flatnonzero(np.bincount(target, minlength=len(shard.target.tokens)) == 0)
    return (
        np.concatenate([source, unlinked_source, np.full_like(unlinked_target, NULL)]),
        np.concatenate([target, np.full_like(unlinked_source, NULL), unlinked_target]),
    )


def _get_linked_words(shard: Shard, source: Int64s, target: Int64s) -> UInt32s:
    """Return the shifted source and target word id of each link, shape (links, 2)."""
    columns = [np.append(shard.source.tokens, NULL)[source], np.append(shard.target.tokens, NULL)[target]]
    return (np.stack(columns, axis=1) + 1).astype(np.uint32)


def _escape_vocabulary(vocabulary: Vocabulary) -> list[str]:
    return ["NULL", *(_ESCAPED_NULL if word == "NULL" else escape(word) for word in vocabulary)]


def _unescape_vocabulary(encoder: TokenEncoder) -> tuple[Vocabulary, Int64s]:
    """Return the vocabulary of a file's tokens, and the shifted id in it of each of `encoder.words`."""
    words = {token: "NULL" if token == _ESCAPED_NULL else unescape(token) for token in encoder.words if token != "NULL"}
    vocabulary = Vocabulary(dict.fromkeys(words.values()))
    ids = [vocabulary.get_id(words[token]) + 1 if token in words else 0 for token in encoder.words]
    return vocabulary, np.array(ids, np.int64)


def _read_columns(path: str, encoding: str, first: TokenEncoder, second: TokenEncoder) -> list[np.ndarray]:
    """Return the first token ids, the second token ids and the probabilities of a lexical table's rows."""
    blocks = []
    for fields in read_fields(path, select_encoding(path, encoding)):
        sizes = np.diff(fields.offsets)
        fields.reject_lines((sizes != 0) & (sizes != 3), "expected two words and a probability. Fix the line.")
        starts = fields.offsets[:-1][sizes > 0]
        blocks.append(
            (
                first.encode_fields(fields, starts),
                second.encode_fields(fields, starts + 1),
                fields.parse_numbers(starts + 2),
            )
        )
    if not blocks:
        raise InputError(f"{path} is empty: expected a lexical table.")
    return list(map(np.concatenate, zip(*blocks, strict=True)))
