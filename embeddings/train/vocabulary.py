"""The words that get a vector, with their counts and their rows in the embedding matrices."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from embeddings.train.sampling import SubsampledCorpus
from embeddings.vectors import Vectors
from smt.common.arrays import Float32s, Int32s, Int64s
from smt.common.vocabulary import Vocabulary
from smt.corpus.coded import Corpus
from smt.errors import InputError


@dataclass(frozen=True, eq=False)
class TrainingVocabulary:
    """One language's `words` and their `counts`. Word i has the row `first_row + i` of the embedding matrices."""

    words: Vocabulary
    counts: Int64s
    first_row: int = 0

    @classmethod
    def from_corpora(cls, corpora: Sequence[Corpus], min_count: int, first_row: int = 0) -> TrainingVocabulary:
        """Select the words that occur at least `min_count` times in all `corpora` together, most frequent first."""
        counts: Counter[str] = Counter()
        for corpus in corpora:
            counts.update(dict(zip(corpus.vocabulary.words, corpus.count_tokens().tolist(), strict=True)))
        words = [word for word, count in counts.items() if count >= min_count]
        words.sort(key=counts.__getitem__, reverse=True)
        if len(words) < 2:
            raise InputError(f"Fewer than two words occur {min_count} times. Give more text, or lower `min_count`.")
        return cls(Vocabulary(words), np.array([counts[word] for word in words], np.int64), first_row)

    def __len__(self) -> int:
        return len(self.counts)

    @property
    def end_row(self) -> int:
        return self.first_row + len(self)

    def compute_keep_probabilities(self, threshold: float) -> Float32s:
        """Return the probability that word2vec's subsampling with `threshold` keeps an occurrence of each word."""
        if threshold == 0:
            return np.ones(len(self), np.float32)
        ratios = threshold * self.counts.sum() / self.counts
        return np.minimum(np.sqrt(ratios) + ratios, 1).astype(np.float32)

    def map_ids_to_rows(self, corpus: Corpus) -> Int32s:
        """Return the embedding row of each token id of `corpus`, or -1."""
        ids = corpus.vocabulary.map_ids_to(self.words)
        return np.where(ids >= 0, ids + self.first_row, ids)

    def subsample_corpus(self, corpus: Corpus, threshold: float) -> SubsampledCorpus:
        """Return a view of `corpus` that drops unknown words, and subsamples frequent ones with `threshold`."""
        rows = self.map_ids_to_rows(corpus)
        probabilities = self.compute_keep_probabilities(threshold)[np.maximum(rows - self.first_row, 0)]
        return SubsampledCorpus(corpus, rows, np.where(rows >= 0, probabilities, 0))

    def extract_vectors(self, matrix: Float32s, dimensions: int) -> Vectors:
        """Return these words with their rows of the trained `matrix`, without its padding."""
        rows = np.ascontiguousarray(matrix[self.first_row : self.end_row, :dimensions])
        if not np.isfinite([rows.min(), rows.max()]).all():
            raise InputError("Training diverged to NaN or infinity. Lower `rate`.")
        return Vectors(self.words, rows)
