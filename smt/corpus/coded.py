"""Corpora as arrays of token ids. A large one is kept in a temporary file, so only its vocabulary takes memory."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import batched, chain, count
from os import PathLike
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from smt.common.arrays import Bools, Int32s, Int64s, compute_offsets, compute_row_bounds, take_rows
from smt.common.progress import track
from smt.common.spool import Spool
from smt.common.vocabulary import Vocabulary
from smt.corpus.normalise import normalise_and_lowercase
from smt.corpus.tokenise import Tokeniser
from smt.errors import InputError
from smt.executor import SERIAL, Executor
from smt.io.paths import AnyPath, get_display_name
from smt.io.streams import read_blocks

SHARD_TOKENS = 2**18
_MAX_TOKENS_IN_MEMORY = 2**23

Block = tuple[list[str], list[int]]
"""The concatenated tokens of some sentences, and the length of each sentence."""

logger = logging.getLogger(__name__)


class Sentences(NamedTuple):
    """A corpus as kernels take it: sentence ``i`` is ``tokens[offsets[i] : offsets[i + 1]]``."""

    tokens: Int32s
    offsets: Int64s


@dataclass(frozen=True, eq=False)
class Corpus:
    """Sentences over one vocabulary. Empty lines are kept, so that row ``i`` is line ``i``."""

    vocabulary: Vocabulary
    tokens: Int32s
    offsets: Int64s

    @classmethod
    def of(cls, sentences: Iterable[Sequence[str]], vocabulary: Vocabulary | None = None) -> Self:
        """Encode lists of tokens; a string is a list of characters. Tokens that `vocabulary` lacks get the id -1."""
        corpus = cls.from_blocks(map(_flatten_sentences, batched(sentences, 500, strict=False)))
        if vocabulary is None:
            return corpus
        return cls(vocabulary, corpus.vocabulary.map_ids_to(vocabulary)[corpus.tokens], corpus.offsets)

    @classmethod
    def from_blocks(cls, blocks: Iterable[Block]) -> Self:
        """Encode `blocks`, assigning ids in order of first occurrence."""
        ids: dict[str, int] = defaultdict(count().__next__)
        encoded = ((np.fromiter(map(ids.__getitem__, words), np.int32, len(words)), sizes) for words, sizes in blocks)
        return cls._from_encoded(encoded, ids)

    @classmethod
    def _from_encoded(cls, blocks: Iterable[tuple[Int32s, ArrayLike]], words: Iterable[str]) -> Self:
        """Concatenate blocks of token ids and sentence lengths. `words` is read after `blocks` is exhausted."""
        lengths = [np.empty(0, np.int32)]

        def iter_token_ids() -> Iterator[Int32s]:
            for token_ids, sizes in blocks:
                lengths.append(np.array(sizes, np.int32))
                yield token_ids

        tokens = spool_integers(iter_token_ids())
        return cls(Vocabulary(words), tokens, compute_offsets(np.concatenate(lengths)))

    @classmethod
    def read(
        cls,
        paths: AnyPath | Sequence[AnyPath],
        tokeniser: Tokeniser | None = None,
        lower: bool = False,
        encoding: str = "utf-8",
        executor: Executor = SERIAL,
    ) -> Self:
        """Read a sentence from each line of `paths`, normalised and lower-cased if `lower` is set.

        Without a `tokeniser`, the text is taken as tokenised, and is split at ASCII white space only.
        """
        files = [paths] if isinstance(paths, str | PathLike) else paths
        blocks = chain.from_iterable(read_blocks(path, encoding) for path in files)
        corpus = cls.from_lines(
            track(blocks, f"Reading {', '.join(map(get_display_name, files))}"), tokeniser, executor
        )
        return _lowercase_corpus(corpus, tokeniser) if lower else corpus

    @classmethod
    def from_lines(
        cls, blocks: Iterable[list[str]], tokeniser: Tokeniser | None = None, executor: Executor = SERIAL
    ) -> Self:
        """Encode blocks of lines. A `tokeniser` holds the GIL, so it runs in parallel only on a cluster."""
        if tokeniser:
            return cls.from_blocks((executor if executor.scheduler else SERIAL).map(_tokenise_block, blocks, tokeniser))
        from smt.plaintext.fields import TokenEncoder  # deferred: Numba is slow to import
        from smt.plaintext.words import encode_lines

        encoder = TokenEncoder()
        return cls._from_encoded(encode_lines(blocks, encoder, executor), encoder.words)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __iter__(self) -> Iterator[list[str]]:
        return map(self.get_sentence, range(len(self)))

    @cached_property
    def lengths(self) -> Int64s:
        """The token count of each sentence."""
        return np.diff(self.offsets)

    def get_sentence(self, row: int) -> list[str]:
        """Return the tokens of sentence `row`."""
        return self.vocabulary.decode(self.tokens[self.offsets[row] : self.offsets[row + 1]])

    def count_tokens(self) -> Int64s:
        """Return the frequency of each token id, shape `(len(vocabulary),)`."""
        counts = np.zeros(len(self.vocabulary), np.int64)
        for shard in self.split_shards(2**22):
            counts += np.bincount(shard.tokens, minlength=len(counts))
        return counts

    def map_tokens(self, transform: Callable[[str], str]) -> Self:
        """Return the corpus with `transform` applied to each token. Tokens that become equal share an id."""
        ids: dict[str, int] = defaultdict(count().__next__)
        new_ids = np.array([ids[transform(word)] for word in self.vocabulary], np.int32)
        return type(self)(
            Vocabulary(ids), spool_integers(new_ids[shard.tokens] for shard in self.split_shards()), self.offsets
        )

    def select(self, rows: ArrayLike) -> Self:
        """Return the sentences `rows` (indices or a mask), over the same vocabulary."""
        indices = np.arange(len(self))[np.asarray(rows)] if np.size(rows) else np.empty(0, np.int64)
        offsets = compute_offsets(self.lengths[indices])
        parts = (
            take_rows(self.offsets, indices[start:stop])[0] for start, stop in compute_row_bounds(offsets, SHARD_TOKENS)
        )
        return type(self)(self.vocabulary, spool_integers(self.tokens[part] for part in parts), offsets)

    def slice(self, start: int = 0, stop: int | None = None) -> Sentences:
        """Return a view of the sentences `start` to `stop`."""
        offsets = self.offsets[start : None if stop is None else stop + 1]
        return Sentences(self.tokens[offsets[0] : offsets[-1]], offsets - offsets[0])

    def split_shards(self, tokens: int = SHARD_TOKENS) -> list[Sentences]:
        """Return consecutive views of about `tokens` tokens each."""
        return [self.slice(start, stop) for start, stop in compute_row_bounds(self.offsets, tokens)]


@dataclass(frozen=True, eq=False)
class Bitext:
    """Two corpora whose rows translate each other."""

    source: Corpus
    target: Corpus

    def __post_init__(self) -> None:
        check_parallel("The source", len(self.source), "the target", len(self.target))

    @classmethod
    def of(cls, pairs: Iterable[tuple[Sequence[str], Sequence[str]]]) -> Self:
        """Encode `pairs` of source and target token lists."""
        pair_list = list(pairs)
        return cls(Corpus.of(source for source, _ in pair_list), Corpus.of(target for _, target in pair_list))

    @classmethod
    def read(
        cls,
        source: AnyPath,
        target: AnyPath | None = None,
        tokenisers: tuple[Tokeniser | None, Tokeniser | None] = (None, None),
        lower: bool = False,
        encoding: str = "utf-8",
        executor: Executor = SERIAL,
    ) -> Self:
        """Read the files `source` and `target`, or one file of ``source ||| target`` lines. See `Corpus.read`."""
        if target is None:
            blocks = list(split_pairs(source, encoding))
            sides = [Corpus.from_lines((block[i] for block in blocks), tokenisers[i], executor) for i in (0, 1)]
            return cls(*(map(_lowercase_corpus, sides, tokenisers, strict=True) if lower else sides))
        left, right = (
            Corpus.read(path, tokeniser, lower, encoding, executor)
            for path, tokeniser in zip((source, target), tokenisers, strict=True)
        )
        check_parallel(get_display_name(source), len(left), get_display_name(target), len(right))
        return cls(left, right)

    def __len__(self) -> int:
        return len(self.source)

    def get_length_mask(self, max_length: int) -> Bools:
        """Return a mask of the pairs that have from 1 to `max_length` tokens on each side."""
        source, target = self.source.lengths, self.target.lengths
        return (np.minimum(source, target) > 0) & (np.maximum(source, target) <= max_length)

    def select_usable(self, max_length: int, name: str = "pairs") -> Self:
        """Return the pairs that have from 1 to `max_length` tokens on each side, and log how many are skipped.

        Raise `InputError` if none is left. `name` is what the messages call the pairs, such as ``tuning pairs``.
        """
        mask = self.get_length_mask(max_length)
        if not mask.any():
            raise InputError(
                f"No usable pair among the {len(self):,} {name}: each side needs from 1 to {max_length} tokens. "
                "Give text with one sentence on each line."
            )
        if mask.all():
            return self
        message = "Skipped %d of %d %s, which have an empty side or more than %d tokens."
        logger.warning(message, np.count_nonzero(~mask), len(self), name, max_length)
        return self.select(mask)

    def select(self, rows: ArrayLike) -> Self:
        """Return the pairs `rows` (indices or a mask)."""
        return type(self)(self.source.select(rows), self.target.select(rows))

    def swap_sides(self) -> Self:
        """Return the bitext with source and target exchanged."""
        return type(self)(self.target, self.source)

    def compute_shard_bounds(self, tokens: int = SHARD_TOKENS) -> list[tuple[int, int]]:
        """Return the row range of each shard, which holds about `tokens` tokens on its two sides together."""
        return compute_row_bounds(self.source.offsets + self.target.offsets, tokens)

    def split_shards(self, tokens: int = SHARD_TOKENS) -> list[tuple[Sentences, Sentences]]:
        """Return the source and target views of each range in `compute_shard_bounds(tokens)`."""
        return [(self.source.slice(*rows), self.target.slice(*rows)) for rows in self.compute_shard_bounds(tokens)]


def split_pairs(path: AnyPath, encoding: str = "utf-8") -> Iterator[tuple[list[str], list[str]]]:
    """Yield, for each block of ``source ||| target`` lines in `path`, its source sides and its target sides."""
    line_numbers = count(1)
    for lines in read_blocks(path, encoding):
        sources, targets = [], []
        for line, line_number in zip(lines, line_numbers, strict=False):
            sides = f" {line} ".replace("\t", " ").split(" ||| ") if line.strip() else ["", ""]
            if len(sides) != 2:
                raise InputError(
                    f"{get_display_name(path)}, line {line_number}: expected one ' ||| ' between source and target, "
                    f"found {len(sides) - 1}. Fix the line, or give the two sides as two files."
                )
            sources.append(sides[0])
            targets.append(sides[1])
        yield sources, targets


class _IntegerBatch(NamedTuple):
    values: Int32s


def spool_integers(parts: Iterable[Int32s]) -> Int32s:
    """Return the concatenation of `parts`: in memory if it is small, otherwise mapped from a temporary file."""
    spool = Spool[_IntegerBatch](4 * _MAX_TOKENS_IN_MEMORY)
    for part in chain([np.empty(0, np.int32)], parts):
        spool.append(_IntegerBatch(part))
    return spool.concatenate().values


def _lowercase_corpus[AnyCorpus: Corpus](corpus: AnyCorpus, tokeniser: Tokeniser | None) -> AnyCorpus:
    return corpus.map_tokens(tokeniser.lowercase if tokeniser else _lowercase_token)


def _lowercase_token(token: str) -> str:
    """Normalise `token` without splitting it: a space that normalisation leaves inside becomes a no-break space."""
    return normalise_and_lowercase(token).replace(" ", "\xa0") or token


def _flatten_sentences(sentences: Iterable[Sequence[str]]) -> Block:
    words: list[str] = []
    lengths = []
    for sentence in sentences:
        words += sentence
        lengths.append(len(sentence))
    return words, lengths


def _tokenise_block(lines: list[str], tokeniser: Tokeniser) -> Block:
    return _flatten_sentences(map(tokeniser.tokenise, lines))


def check_parallel(source: str, source_lines: int, target: str, target_lines: int) -> None:
    """Raise `InputError` unless the sides named `source` and `target` have equal line counts."""
    if source_lines != target_lines:
        raise InputError(
            f"{source} has {source_lines:,} lines but {target} has {target_lines:,}: "
            "the two sides must match line for line."
        )
