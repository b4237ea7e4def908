"""The sources that ship with the package, so that it works offline.

`DIRECTORY` is laid out like a `--corpora` directory (`lexicons/`, `parallel/`). It also holds English vectors, WordNet,
each language's senses and frequent terms, and sample word pairs. docs/bundle.md describes the files.
"""

import gzip
import lzma
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

DIRECTORY = Path(__file__).parent / "data"
SIMPLIFIED_CHARACTERS_FILE = "simplified-characters.tsv.xz"


class Lemma(NamedTuple):
    """One of a synset's terms, with its statistics in this sense."""

    name: str  # as WordNet capitalises it, with spaces between words
    rank: int  # the sense number: 1 for the most frequent sense in this part of speech
    tags: int  # the SemCor count


class Relation(NamedTuple):
    """A link to another synset. WordNet lists both directions: hypernym here, hyponym there."""

    kind: str
    target: int  # an index into `wordnet()`


class Synset(NamedTuple):
    """A concept, with the terms that name it."""

    id: str  # offset and part of speech (n, v, a or r), such as 02084071-n
    lemmas: tuple[Lemma, ...]
    relations: tuple[Relation, ...]
    gloss: str  # the definition, without its examples


def english_vectors() -> tuple[list[str], NDArray[np.float32]]:
    """Return lower-case words, most frequent first, and their partly whitened unit vectors, shape (words, 300)."""
    words = [word for (word,) in read_table(DIRECTORY / "english-words.txt.xz")]
    levels = np.frombuffer(gzip.decompress((DIRECTORY / "english-vectors.int8.gz").read_bytes()), np.int8)
    matrix = levels.reshape(len(words), -1).astype(np.float32)
    matrix /= np.sqrt(np.einsum("ij,ij->i", matrix, matrix))[:, None]  # which undoes each row's quantisation step
    return words, matrix


def as_published(matrix: NDArray[np.float32]) -> NDArray[np.float32]:
    """Undo the centring, whitening and merging of rows of `english_vectors`, as nearly as a linear map can.

    The result has the shape (2, words, 300): each of the two published sets, scaled to unit length.
    """
    maps = np.load(DIRECTORY / "english-unwhitening.npy").astype(np.float32)  # the last row of each is its offset
    return matrix @ maps[:, :-1] + maps[:, -1:]


def wordnet() -> tuple[Synset, ...]:
    """Return the synsets of Princeton WordNet 3.0."""
    return read_synsets(DIRECTORY / "wordnet.tsv.xz")


def encyclopedia() -> tuple[Synset, ...]:
    """Return Wikipedia's vital articles, as noun synsets to append to WordNet's. Their relations point into WordNet."""
    return read_synsets(DIRECTORY / "encyclopedia.tsv.xz")


def senses(language: str) -> list[tuple[str, str]]:
    """Return the (term, synset id) pairs of `language`, once for each wordnet that lists them; empty if it has none."""
    paths = sorted((DIRECTORY / "senses").glob(f"*.{language}.tsv.xz"))
    return [(term, synset) for path in paths for term, synset in read_table(path)]


def load_frequent_terms(language: str) -> list[str]:
    """Return the usual terms of `language`, mostly lemmas, most frequent first; empty if the bundle has no list."""
    path = DIRECTORY / "frequencies" / f"{language}.txt.xz"
    return [term for (term,) in read_table(path)] if path.exists() else []


def load_simplified_characters() -> dict[str, str]:
    """Return the simplified form of each traditional Chinese character. No value is also a key."""
    return dict(read_table(DIRECTORY / SIMPLIFIED_CHARACTERS_FILE))


def read_synsets(path: Path) -> tuple[Synset, ...]:
    """Return the synsets of a file in the format of wordnet.tsv.xz."""
    rows = read_table(path)
    return tuple(
        Synset(key, parse_lemmas(lemmas), _parse_relations(relations), gloss) for key, lemmas, relations, gloss in rows
    )


def read_table(path: Path) -> list[list[str]]:
    """Return the tab-separated fields of each line of the xz file at `path`."""
    return [line.split("\t") for line in lzma.decompress(path.read_bytes()).decode().splitlines()]


def parse_lemmas(field: str) -> tuple[Lemma, ...]:
    """Parse `dog:1:42|domestic dog:1:0`."""
    lemmas = (lemma.split(":") for lemma in field.split("|"))
    return tuple([Lemma(name, int(rank), int(tags)) for name, rank, tags in lemmas])


def _parse_relations(field: str) -> tuple[Relation, ...]:
    """Parse `hypernym:10811,6724 part_meronym:11200`."""
    groups = (group.split(":") for group in field.split())
    return tuple([Relation(kind, int(target)) for kind, targets in groups for target in targets.split(",")])
