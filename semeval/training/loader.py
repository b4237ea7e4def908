"""Reads a language's files into encoded corpora."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from embeddings import preprocess
from semeval.languages.keys import SENSE_MARK, replace_hyphens
from semeval.languages.profiles import get_profile
from semeval.resources.corpora import InputFile, ParallelFiles
from semeval.sparse import get_row_indices
from semeval.translation.dictionary import Dictionary
from smt.common.arrays import split_batches
from smt.common.progress import track
from smt.common.store import Model
from smt.corpus.coded import Bitext, Corpus, check_parallel
from smt.corpus.escapes import unescape
from smt.corpus.tokenise import Tokeniser
from smt.io.streams import read_blocks


@dataclass(frozen=True, eq=False)
class LineCounts(Model):
    """The length of each bitext. It is cached, so that unchanged files are not read again."""

    KIND = "line counts"

    counts: list[int]


def check_line_counts(parallel: Iterable[ParallelFiles]) -> LineCounts:
    """Return the length of each bitext. Raise InputError if the two sides of one differ."""
    counts = []
    for source, target in parallel:
        source_count, target_count = (sum(map(len, read_blocks(*file))) for file in (source, target))
        check_parallel(str(source.path), source_count, str(target.path), target_count)
        counts.append(source_count)
    return LineCounts(counts)


def read_bitext(parallel: Sequence[ParallelFiles], dictionary: Dictionary, pivot_code: str, max_length: int) -> Bitext:
    """Return the sentence pairs of `parallel` and the entries of `dictionary`, with 1 to `max_length` tokens a side."""
    languages, sides = (dictionary.profile.code, pivot_code), []
    for side, (language, entries) in enumerate(zip(languages, list_entries(dictionary), strict=True)):
        blocks = chain(_read_blocks(files[side] for files in parallel), split_batches(entries, 20_000))
        sides.append(_encode_lines(blocks, language))
    return Bitext(*sides).select_usable(max_length, f"{'-'.join(languages)} pairs")


def read_monolingual(files: Sequence[InputFile], language: str) -> Corpus:
    """Return the tokenised text of `files`, which share an encoding."""
    return preprocess.read_raw_text([file.path for file in files], language, files[0].encoding)


def _read_blocks(files: Iterable[InputFile]) -> Iterator[list[str]]:
    return chain.from_iterable(read_blocks(*file) for file in files)


def list_entries(dictionary: Dictionary) -> tuple[list[str], list[str]]:
    """Return the terms and the translations of the entries that are not senses, as parallel lists."""
    entries = dictionary.entries.to_matrix()
    is_text = np.array([SENSE_MARK not in key for key in dictionary.translations], bool)[entries.indices]
    terms = dictionary.surface_forms.decode(get_row_indices(entries)[is_text])
    return terms, dictionary.translations.decode(entries.indices[is_text])


def _encode_lines(blocks: Iterable[Sequence[str]], language: str) -> Corpus:
    """Tokenise as terms are tokenised: in lower case, and cut at hyphens."""
    lines = (replace_hyphens(unescape("\n".join(block))).split("\n") for block in blocks)
    corpus = Corpus.from_lines(track(lines, f"Tokenising {language}"), Tokeniser(language))
    profile = get_profile(language)
    return corpus.map_tokens(lambda token: profile.normalise_term(token) or token)
