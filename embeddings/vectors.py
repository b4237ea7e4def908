"""Word vectors: the result of every trainer, and the input of every mapping and benchmark."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from embeddings.lookup import list_lookup_keys, make_conceptnet_key, make_lookup_key
from smt.common.arrays import Float32s, Int64s
from smt.common.store import Model
from smt.common.vocabulary import UNKNOWN_ID, Vocabulary
from smt.errors import InputError, require_library
from smt.io.paths import AnyPath

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


def l2_normalise(matrix: Float32s) -> Float32s:
    """Return `matrix` with each row scaled to unit length, so that dot products are cosines. Zero rows stay zero."""
    norms = np.sqrt(np.einsum("...d,...d->...", matrix, matrix))[..., None]
    norms[norms == 0] = 1
    return matrix / norms


@dataclass(frozen=True, eq=False)
class Vectors(Model):
    """One row of `matrix` for each word of `vocabulary`. Trainers sort words by frequency; files may use any order."""

    KIND: ClassVar[str] = "vectors"
    VERSION: ClassVar[int] = 2

    vocabulary: Vocabulary
    matrix: Float32s
    language: str | None = None
    """The language whose casing and letter variants `find_row` applies."""

    @classmethod
    def migrate_fields(cls, fields: dict[str, Any], version: int) -> dict[str, Any]:
        """Version 1 has no `language`."""
        return fields | {"language": None}

    @classmethod
    def from_words(cls, words: Iterable[str], matrix: ArrayLike, language: str | None = None) -> Vectors:
        """Build vectors from distinct `words` and a `matrix` of shape (len(words), dimension)."""
        vectors = cls(Vocabulary(words), np.ascontiguousarray(matrix, np.float32), language)
        if vectors.matrix.ndim != 2 or len(vectors.matrix) != len(vectors):
            raise ValueError(f"matrix must have shape ({len(vectors)}, dimension), got {vectors.matrix.shape}.")
        return vectors

    @classmethod
    def read(
        cls, path: AnyPath, limit: int | None = None, language: str | None = None, encoding: str = "utf-8"
    ) -> Vectors:
        """Read the first `limit` words (default: all) of a word2vec, GloVe, fastText or Numberbatch file.

        The format, text or binary, is detected by content. Of keys like ``/c/en/two_words``, those in `language`
        (default: English) are kept, without the prefix.
        """
        from embeddings.files.reading import read_vectors

        language = language and language.lower()
        return cls.from_words(*read_vectors(Path(path), encoding, limit, language or "en"), language)

    def write(self, path: AnyPath | None) -> None:
        """Write word2vec's binary format if `path` has the suffix ``.bin``, else its text format. None is stdout."""
        from embeddings.files.writing import write_vectors

        write_vectors(None if path is None else Path(path), self.vocabulary.words, self.matrix)

    def keyed(self) -> KeyedVectors:
        """Return the same vectors as gensim's `KeyedVectors`."""
        require_library("gensim", "Vectors.keyed")
        from gensim.models import KeyedVectors

        keyed_vectors = KeyedVectors(self.dimension)
        keyed_vectors.add_vectors(list(self.vocabulary.words), self.matrix)
        return keyed_vectors

    def __len__(self) -> int:
        return len(self.vocabulary)

    @property
    def dimension(self) -> int:
        return int(self.matrix.shape[1])

    @cached_property
    def normalised_matrix(self) -> Float32s:
        """`matrix` with rows of unit length."""
        return l2_normalise(self.matrix)

    def normalise_rows(self) -> Vectors:
        """Return the same words with vectors of unit length."""
        return replace(self, matrix=l2_normalise(self.matrix))

    def truncate_dimensions(self, dimensions: int) -> Vectors:
        """Return the same words with the first `dimensions` columns. LSA and CCA order theirs by importance."""
        return replace(self, matrix=self.matrix[:, :dimensions])

    def find_row(self, term: str) -> int:
        """Return the row of `term` as written, else the first row that has one of its lookup keys, else -1."""
        if (row := self.vocabulary.get_id(term)) != UNKNOWN_ID:
            return row
        keys = list_lookup_keys(term, self.language)
        keys += [make_conceptnet_key(key) for key in keys]
        return next((self._rows_by_key[key] for key in keys if key in self._rows_by_key), UNKNOWN_ID)

    def find_rows(self, terms: Iterable[str]) -> Int64s:
        """Return `find_row` of each term."""
        return np.fromiter(map(self.find_row, terms), np.int64)

    def embed_terms(self, terms: Sequence[str]) -> Float32s:
        """Return shape (len(terms), dimension): each term's row, else the sum over its known words, else zeros."""
        embeddings = np.zeros((len(terms), self.dimension), np.float32)
        for embedding, term in zip(embeddings, terms, strict=True):
            term_row = self.find_row(term)
            for row in [term_row] if term_row != UNKNOWN_ID else map(self.find_row, term.replace("_", " ").split()):
                if row != UNKNOWN_ID:
                    embedding += self.matrix[row]
        return embeddings

    @cached_property
    def _rows_by_key(self) -> dict[str, int]:
        """A word's strictest key takes precedence over other words' relaxed keys, and an earlier row over a later."""
        strict_rows, relaxed_rows = {}, {}
        for row, word in reversed(list(enumerate(self.vocabulary))):
            strict_rows[key := make_lookup_key(word, self.language)] = row
            if "I" in word or not (key.isascii() and key.isalnum()):
                relaxed_rows.update(dict.fromkeys(list_lookup_keys(word, self.language)[1:], row))
        return relaxed_rows | strict_rows


def check_same_dimension(first: Vectors, second: Vectors) -> None:
    """Raise `InputError` if `first` and `second` differ in dimension, and so cannot be in one space."""
    if first.dimension != second.dimension:
        raise InputError(
            f"Vectors of {first.dimension} and {second.dimension} dimensions cannot be compared. "
            "Map them into one space first, with `python -m embeddings map`."
        )
