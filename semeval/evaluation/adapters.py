"""Other people's models as `SimilarityModel`s: vector files, sentence encoders, Python functions and output files."""

import pkgutil
import re
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from embeddings.vectors import Vectors, l2_normalise
from semeval.evaluation.language_pairs import LanguagePair, format_set_name
from semeval.evaluation.results import SimilarityModel
from semeval.evaluation.score_files import validate_rows
from semeval.scoring.sentence_encoder import SentenceEncoder
from smt.common.arrays import Float32s
from smt.corpus.pairs import read_scores
from smt.errors import InputError
from smt.io.encodings import select_encoding
from smt.io.streams import open_bytes

Pairs = list[tuple[str, str]]

LANGUAGE_PLACEHOLDER = "{language}"
SPECIFICATION_FORMS = "vectors:FILE, sentence-transformers:NAME, python:MODULE:FUNCTION or outputs:DIRECTORY"

_TAGGED_KEY = re.compile("[a-z]{2,3}:")


@dataclass(eq=False, kw_only=True)
class CosineModel(ABC):
    """Scores a pair by the cosine of its terms' embeddings."""

    centre: bool = False
    """Whether to subtract, in each language, the mean unit embedding of the set's distinct terms."""

    @abstractmethod
    def embed_terms(self, terms: list[str], language: str) -> Float32s:
        """Return shape (len(terms), dimension), with zeros for an unknown term."""

    def scores(self, pairs: Pairs, languages: LanguagePair) -> list[float]:
        """Return the cosine of each of `pairs`; NaN if a term is unknown."""
        sides = list(zip(languages, zip(*pairs, strict=True), strict=True))
        embeddings = {}
        for language in dict.fromkeys(languages):
            terms = list(dict.fromkeys(term for code, side in sides if code == language for term in side))
            embeddings[language] = dict(zip(terms, self._embed_unit_vectors(terms, language), strict=True))
        first, second = (np.array([embeddings[language][term] for term in side]) for language, side in sides)
        if first.shape != second.shape:
            raise InputError(
                f"The {format_set_name(languages)} vectors have {first.shape[1]} and {second.shape[1]} dimensions."
            )
        return np.where(first.any(axis=1) & second.any(axis=1), np.vecdot(first, second), np.nan).tolist()

    def _embed_unit_vectors(self, terms: list[str], language: str) -> Float32s:
        embeddings = l2_normalise(self.embed_terms(terms, language))
        if self.centre and (is_known := embeddings.any(axis=1)).sum() > 1:
            embeddings[is_known] = l2_normalise(embeddings[is_known] - embeddings[is_known].mean(axis=0))
        return embeddings


@dataclass(eq=False)
class VectorFileModel(CosineModel):
    """Word vectors alone. A term without its own row is the sum of its known words.

    One file serves all languages, unless `path` contains `{language}` or the keys look like `/c/de/hund` or `de:Hund`.
    """

    path: str
    encoding: str = "utf-8"
    _vectors: dict[tuple[Path, str | None], Vectors] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        if LANGUAGE_PLACEHOLDER not in self.path and not Path(self.path).expanduser().is_file():
            raise InputError(f"The vector file {self.path} does not exist. Check the path.")

    def embed_terms(self, terms: list[str], language: str) -> Float32s:
        path = Path(self.path.replace(LANGUAGE_PLACEHOLDER, language)).expanduser()
        with open_bytes(path) as stream:
            has_language_prefixes = re.search(rb"(?m)^/c/[\w-]+/", stream.read(2**16))
        if (key := (path, language if has_language_prefixes else None)) not in self._vectors:
            self._vectors[key] = Vectors.read(path, language=language, encoding=select_encoding(path, self.encoding))
        return _select_language(self._vectors[key], language).embed_terms(terms)


def _select_language(vectors: Vectors, language: str) -> Vectors:
    """Return `vectors` for look-up in `language`; of keys like `de:Hund`, only that language's, without the prefix."""
    words = vectors.vocabulary.words
    if not all(map(_TAGGED_KEY.match, words)):
        return vectors if vectors.language == language else replace(vectors, language=language)
    rows = [row for row, word in enumerate(words) if word.startswith(f"{language}:")]
    return Vectors.from_words((words[row].partition(":")[2] for row in rows), vectors.matrix[rows], language)


@dataclass(eq=False)
class SentenceEncoderModel(CosineModel):
    """A sentence encoder alone, with the same embeddings for a term in any language."""

    encoder: SentenceEncoder

    def embed_terms(self, terms: list[str], language: str) -> Float32s:
        return self.encoder.embed_texts(terms)


@dataclass(frozen=True)
class FunctionModel:
    """A function with the contract of `SimilarityModel.scores`."""

    function: Callable[[Pairs, LanguagePair], Iterable[float | None]]

    def scores(self, pairs: Pairs, languages: LanguagePair) -> list[float | None]:
        """Return the result of `function`. Raise InputError if it raises any exception."""
        try:
            return list(self.function(pairs, languages))
        except Exception as error:
            raise InputError(
                f"The model's function failed with {_describe_exception(error)}. It is called as "
                "function(pairs, languages), and must return one score for each pair."
            ) from error


@dataclass(frozen=True)
class OutputFilesModel:
    """Precomputed scores: for each set, one file named like `de-fa.output.txt` at any depth under `directory`."""

    directory: Path
    encoding: str = "utf-8"
    _pairs_by_path: dict[Path, Pairs] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        if not self.directory.is_dir():
            raise InputError(f"{self.directory} is not a directory. Give one with files named like de-fa.output.txt.")

    def scores(self, pairs: Pairs, languages: LanguagePair) -> list[float]:
        """Return the scores in the file for `languages`, which must have a row for each of `pairs`."""
        path = self._find_file(languages)
        if self._pairs_by_path.setdefault(path, pairs) != pairs:
            raise InputError(f"{path} cannot be the output for two different sets. Benchmark them separately.")
        file = read_scores(path, select_encoding(path, self.encoding))
        validate_rows(file, pairs, f"the set {format_set_name(languages)}")
        return file.scores

    def _find_file(self, languages: LanguagePair) -> Path:
        pattern = f"{format_set_name(languages)}.*output.txt"
        paths = list(self.directory.glob(pattern)) or list(self.directory.rglob(pattern))
        if len(paths) != 1:
            raise InputError(
                f"{self.directory} must contain one file named like {format_set_name(languages)}.output.txt, but has "
                f"{len(paths)}. Give another directory, or select other sets with `pair`."
            )
        return paths[0]


def load_model(specification: str, *, centre: bool = False, encoding: str = "utf-8") -> SimilarityModel:
    """Return the model that `specification` names, in one of `SPECIFICATION_FORMS`.

    `centre` applies to vector files and sentence encoders; see `CosineModel`. `encoding` applies to files that
    are not UTF-8.
    """
    match specification.partition(":"):
        case "vectors", _, path if path:
            return VectorFileModel(path, encoding, centre=centre)
        case "sentence-transformers", _, name if name:
            return SentenceEncoderModel(SentenceEncoder.load(name), centre=centre)
        case "python", _, reference if ":" in reference:
            return _import_model(reference)
        case "outputs", _, directory if directory:
            return OutputFilesModel(Path(directory).expanduser(), encoding)
    raise InputError(f"A model must be {SPECIFICATION_FORMS}, got {specification!r}.")


def _import_model(reference: str) -> SimilarityModel:
    """Import `MODULE:NAME`, a function or an object with a `scores` method."""
    try:
        imported = pkgutil.resolve_name(reference)
    except Exception as error:
        raise InputError(
            f"Cannot import {reference}: {_describe_exception(error)}. For the function score in mine.py, in the "
            "working directory or on PYTHONPATH, give python:mine:score."
        ) from error
    return FunctionModel(getattr(imported, "scores", imported))


def _describe_exception(error: Exception) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    is_in_user_code = frame.filename not in (__file__, pkgutil.__file__) and not frame.filename.startswith("<")
    return f"{type(error).__name__}: {error}" + f" ({frame.filename}, line {frame.lineno})" * is_in_user_code
