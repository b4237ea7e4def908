"""The training text of the papers' scripts: lower-cased tokens from the benchmark data's corpora."""

from pathlib import Path

import numpy as np

from smt.corpus.coded import Bitext, Corpus
from smt.corpus.tokenise import Tokeniser


def read_tokenised(paths: list[Path], language: str) -> Corpus:
    """Read the raw text of `paths`, tokenised and lower-cased for `language`."""
    return Corpus.read(paths, Tokeniser(language), lower=True)


def read_parallel_text(data_directory: Path, language: str) -> Bitext:
    """Read all bitexts of `language`, with English as the source."""
    english, foreign = (_find_files(data_directory, f"parallel/*.{language}-en.{side}*") for side in ("en", language))
    return Bitext(read_tokenised(english, "en"), read_tokenised(foreign, language))


def read_english_text(data_directory: Path, max_token_count: float) -> Corpus:
    """Read the first lines of the monolingual English text, up to `max_token_count` tokens."""
    corpus = read_tokenised(_find_files(data_directory, "mono/*.en*"), "en")
    return corpus.select(np.flatnonzero(corpus.offsets[1:] <= max_token_count))


def _find_files(data_directory: Path, pattern: str) -> list[Path]:
    if not (paths := sorted((data_directory / "corpora").glob(pattern))):
        raise SystemExit(f"No file matches {data_directory / 'corpora' / pattern}. Check --data.")
    return paths
