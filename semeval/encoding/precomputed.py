"""Reads semeval/data/english/, which holds what is slow to compute and the same for every user.

A row is an index into the result of `load_terms`: terms come first, and senses last. docs/scorer.md describes the
files, and scripts/bundle/english builds them.
"""

import gzip
import io
import lzma
from pathlib import Path
from typing import Any, NamedTuple, get_type_hints

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from semeval import bundle
from semeval.sparse import build_csr_from_coo
from smt.common.arrays import Bools, Bytes, Float32s, Int32s, compute_offsets

DIRECTORY = bundle.DIRECTORY / "english"


class SparseCodes(NamedTuple):
    """A CSR matrix with values in (0, 1] and at most 255 entries in a row, in a form that compresses well."""

    counts: Bytes
    column_gaps: Int32s
    """Each column minus the one before it in its row."""
    levels: Bytes
    """A value is 2 ** (-level / 2)."""

    @classmethod
    def from_matrix(cls, matrix: csr_array) -> SparseCodes:
        """Encode `matrix`. Each value is rounded to a power of the square root of 2."""
        matrix = matrix.sorted_indices()
        counts, gaps = np.diff(matrix.indptr), np.diff(matrix.indices, prepend=0).astype(np.int32)
        starts = matrix.indptr[:-1][counts > 0]
        gaps[starts] = matrix.indices[starts]
        return cls(counts.astype(np.uint8), gaps, np.rint(-2 * np.log2(matrix.data)).astype(np.uint8))

    def to_matrix(self, column_count: int) -> csr_array:
        """Return the decoded matrix, shape (len(counts), `column_count`)."""
        indptr, sums = compute_offsets(self.counts), compute_offsets(self.column_gaps)
        columns = sums[1:] - np.repeat(sums[indptr[:-1]], self.counts)
        arrays = np.exp2(self.levels / np.float32(-2)), columns.astype(np.int32), indptr.astype(np.int32)
        return csr_array(arrays, shape=(len(self.counts), column_count))


class SenseInventory(NamedTuple):
    """WordNet and the encyclopedia as arrays. A link joins a term to one of its synsets."""

    parts_of_speech: NDArray[np.str_]
    """Of each synset: n, v, a or r."""
    link_counts: Bytes
    """Of each synset. The other link arrays are in this order."""
    link_rows: Int32s
    link_sense_numbers: Bytes
    link_semcor_counts: Int32s
    link_has_other_case: Bools
    """Whether WordNet writes the lemma in another letter case than the term."""
    relation_names: NDArray[np.str_]
    relation_counts: Int32s
    """Of each synset. The two arrays below are in this order."""
    relation_types: Bytes
    """Indices into `relation_names`."""
    relation_offsets: Int32s
    """The index of the target synset minus that of the source."""
    inflections: Int32s
    """Shape (2, count): the rows of inflected words that WordNet lacks, and the rows of their lemmas."""
    antonyms: Int32s
    """Shape (2, count): the rows of pairs of opposite terms."""
    gloss_words: SparseCodes
    """The words of each synset's gloss, shape (synsets, terms)."""

    @property
    def synset_count(self) -> int:
        return len(self.parts_of_speech)

    def build_relation_matrix(self, *names: str) -> csr_array:
        """Return the adjacency matrix of the relations `names`, shape (synsets, synsets)."""
        selected = np.isin(self.relation_names, names)[self.relation_types]
        sources = np.repeat(np.arange(self.synset_count), self.relation_counts)[selected]
        return build_csr_from_coo(sources, sources + self.relation_offsets[selected], 1, (self.synset_count,) * 2)

    def get_lemma_rows(self, term_count: int) -> Int32s:
        """Return for each term the row of its lemma, which is its own row unless it is in `inflections`."""
        rows = np.arange(term_count, dtype=np.int32)
        rows[self.inflections[0]] = self.inflections[1]
        return rows


class TermCodes(NamedTuple):
    """The distilled term vectors, coded as their differences from a prediction."""

    is_word_kept: Bools
    """Of each word of `bundle.english_vectors()`. The kept words are the first terms; the rest duplicate a key."""
    projection: Float32s
    """Predicts a word's distilled vector from its static one."""
    steps: Float32s
    """The quantisation step of each term's residual; 0 if it has none."""
    residuals: NDArray[np.int8]
    """A row for each nonzero step."""


class GlossCodes(NamedTuple):
    """The sentence embeddings of the synsets' glosses."""

    levels: NDArray[np.int8]
    """The quantised embedding of each synset's gloss. Only the direction of a row is meaningful."""


class ParaphraseCodes(NamedTuple):
    """The precomputed expansions of each term."""

    phrases: Bytes
    """A packed `Vocabulary` of the terms that have paraphrases but no row."""
    paraphrases: SparseCodes
    """p(column | row), with a row for each term and sense, and then for each of `phrases`."""
    neighbours: SparseCodes
    """For a term without senses, a distribution over its nearest terms with senses. Same shape as `paraphrases`."""


TERMS_FILE, SCORER_FILE = "terms.txt.xz", "scorer.json"
RECORD_FILES: dict[type, str] = {
    SenseInventory: "senses.npz.xz",
    TermCodes: "term-vectors.npz.gz",
    GlossCodes: "gloss-vectors.npz.gz",
    ParaphraseCodes: "paraphrases.npz.xz",
}


def load_terms(directory: Path) -> list[str]:
    """Return the keys of all rows: words by frequency, then other terms, then one sense key for each synset."""
    return lzma.decompress((directory / TERMS_FILE).read_bytes()).decode().split("\n")[:-1]


def load_record[Record](record_class: type[Record], directory: Path) -> Record:
    """Read the file of one of `RECORD_FILES`: a compressed .npz archive with an array for each nested field."""
    path = directory / RECORD_FILES[record_class]
    decompress = gzip.decompress if path.suffix == ".gz" else lzma.decompress
    arrays = np.load(io.BytesIO(decompress(path.read_bytes())))

    def build_record(hint: Any, name: str) -> Any:
        if name in arrays:
            return arrays[name]
        return hint(
            *(build_record(inner, f"{name}.{field}".lstrip(".")) for field, inner in get_type_hints(hint).items())
        )

    return build_record(record_class, "")
