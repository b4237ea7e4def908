"""The phrase table's public interface: training, look-up and Moses' files."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from smt.common.arrays import concatenate_ranges
from smt.common.store import Model, rename_keys
from smt.common.vocabulary import Vocabulary
from smt.corpus.coded import Bitext
from smt.corpus.links import Links
from smt.errors import InputError
from smt.executor import SERIAL, Executor
from smt.io.paths import AnyPath
from smt.phrases.aligned import AlignedText
from smt.phrases.entries import Entries, find_phrase
from smt.phrases.moses_reader import read_moses
from smt.phrases.moses_writer import write_moses
from smt.phrases.pair_list import PhrasePairList, build_entries, compute_log_scores
from smt.phrases.scoring import compute_run_lengths
from smt.phrases.settings import MAX_PHRASE_LENGTH, PhraseSettings
from smt.phrases.training import train_entries


class Translation(NamedTuple):
    """One entry of a table, with probabilities rather than logarithms, as in Moses' files."""

    source: tuple[str, ...]
    target: tuple[str, ...]
    scores: tuple[float, ...]  # p(f|e), lex(f|e), p(e|f), lex(e|f)
    counts: tuple[float, ...] = (0, 0, 0)  # c(e), c(f), c(f, e)
    reordering: tuple[float, ...] | None = None  # monotone, swap, discontinuous: to the previous phrase, to the next
    links: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True, eq=False)
class PhraseTable(Model):
    """Phrase pairs with their scores. Compiled code looks them up with `smt.phrases.entries.find`."""

    KIND = "phrase table"
    VERSION = 2

    source_vocabulary: Vocabulary
    target_vocabulary: Vocabulary
    arrays: Entries
    max_length: int
    """The number of tokens in the longest source phrase."""

    @classmethod
    def migrate_fields(cls, fields: dict[str, Any], version: int) -> dict[str, Any]:
        return fields | {"arrays": rename_keys(fields["arrays"], firsts="entry_offsets")}

    @classmethod
    def train(
        cls,
        bitext: Bitext,
        links: Links,
        settings: PhraseSettings = PhraseSettings(),
        executor: Executor = SERIAL,
        weights: ArrayLike | None = None,
    ) -> Self:
        """Extract and score the phrase pairs of `bitext` that are consistent with `links`.

        `weights` has one non-negative value per sentence pair (default 1); a pair of weight 2 counts as two copies.
        """
        entries = train_entries(AlignedText(bitext, links, weights, settings.whole_length), settings, executor)
        return cls._from_arrays(bitext.source.vocabulary, bitext.target.vocabulary, entries)

    @classmethod
    def from_entries(cls, translations: Iterable[Translation]) -> Self:
        """Build a table of `translations`. All need equally many scores, and all or none have reordering scores."""
        entries = list(translations)
        phrases = Bitext.of((entry.source, entry.target) for entry in entries)
        links = Links.of(entry.links for entry in entries)
        links.check_bounds(phrases)
        for entry in entries:
            if not 0 < len(entry.source) <= MAX_PHRASE_LENGTH >= len(entry.target):
                raise InputError(
                    f"An entry has {len(entry.source)} source and {len(entry.target)} target tokens. The source needs "
                    f"at least 1, and the limit of each is {MAX_PHRASE_LENGTH}."
                )
        if len(shapes := {(len(entry.scores), len(entry.reordering or ())) for entry in entries}) > 1:
            raise InputError(f"All entries need the same number of scores and of reordering scores, got {shapes}.")
        pairs = PhrasePairList(
            phrases.source.slice(),
            phrases.target.slice(),
            links,
            compute_log_scores(np.array([entry.scores for entry in entries]) if entries else np.empty((0, 4))),
            np.array([entry.counts for entry in entries], np.float32).reshape(-1, 3),
            compute_log_scores(np.array([entry.reordering or () for entry in entries]).reshape(-1, 6)),
        )
        return cls._from_arrays(phrases.source.vocabulary, phrases.target.vocabulary, build_entries(pairs))

    @classmethod
    def read_moses(cls, phrase_path: AnyPath, reordering_path: AnyPath | None = None, encoding: str = "utf-8") -> Self:
        """Read a Moses phrase table and, optionally, its reordering table. `encoding` applies to a non-UTF-8 file."""
        return cls._from_arrays(*read_moses(phrase_path, reordering_path, encoding))

    @classmethod
    def _from_arrays(cls, source: Vocabulary, target: Vocabulary, entries: Entries) -> Self:
        return cls(source, target, entries, int(entries.source_lengths.max(initial=0)))

    def write_moses(
        self, phrase_path: AnyPath | None, reordering_path: AnyPath | None = None, executor: Executor = SERIAL
    ) -> None:
        """Write the table in Moses' format to `phrase_path` (None is standard output) and `reordering_path`."""
        if reordering_path and not self.has_reordering:
            raise InputError(f"Cannot write {reordering_path}: the table was trained without a reordering model.")
        vocabularies = [self.source_vocabulary, self.target_vocabulary]
        write_moses(phrase_path, vocabularies, self.arrays, is_reordering=False, executor=executor)
        if reordering_path:
            write_moses(reordering_path, vocabularies, self.arrays, is_reordering=True, executor=executor)

    @property
    def has_reordering(self) -> bool:
        """Whether the entries have reordering scores."""
        return len(self.arrays.reordering) > 0

    def __len__(self) -> int:
        return len(self.arrays.scores)

    def __iter__(self) -> Iterator[Translation]:
        return map(self._get_translation, range(len(self)))

    def translations(self, tokens: Sequence[str], limit: int | None = None) -> list[Translation]:
        """Return up to `limit` entries of the source phrase `tokens`, in descending order of p(e|f)."""
        entries = range(*find_phrase(self.arrays, self.source_vocabulary.encode(tokens)))
        return list(map(self._get_translation, entries[:limit]))

    def get_word_pairs(self, limit: int = 1) -> list[tuple[str, str]]:
        """Return each source word with its `limit` best one-word translations, frequent source words first."""
        arrays = self.arrays
        entries = np.flatnonzero((arrays.source_lengths == 1) & (arrays.target_lengths == 1))
        ranks = concatenate_ranges(0, compute_run_lengths(arrays.source_words[arrays.source_starts[entries]]))
        entries = entries[ranks < limit]
        entries = entries[np.argsort(-arrays.counts[entries, 1], kind="stable")]
        sources = self.source_vocabulary.decode(arrays.source_words[arrays.source_starts[entries]])
        targets = self.target_vocabulary.decode(arrays.target_words[arrays.target_starts[entries]])
        return list(zip(sources, targets, strict=True))

    def _get_translation(self, entry: int) -> Translation:
        arrays = self.arrays
        source_start, target_start = arrays.source_starts.item(entry), arrays.target_starts.item(entry)
        source_end = source_start + arrays.source_lengths.item(entry)
        target_end = target_start + arrays.target_lengths.item(entry)
        link_starts = arrays.link_starts[target_start : target_end + 1].tolist()
        return Translation(
            tuple(self.source_vocabulary.decode(arrays.source_words[source_start:source_end])),
            tuple(self.target_vocabulary.decode(arrays.target_words[target_start:target_end])),
            tuple(np.exp(arrays.scores[entry], dtype=np.float64).tolist()),
            tuple(arrays.counts[entry].tolist()),
            tuple(np.exp(arrays.reordering[entry], dtype=np.float64).tolist()) if self.has_reordering else None,
            tuple(
                (arrays.link_sources.item(link) - source_start, target_index)
                for target_index in range(target_end - target_start)
                for link in range(*link_starts[target_index : target_index + 2])
            ),
        )
