"""The `aligned` lexicon: the lemmas that word alignment links in parallel text."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from math import log
from pathlib import Path

import regex
import simplemma

from semeval import bundle
from smt.align import AlignSettings, Method, align
from smt.corpus.coded import Bitext
from smt.corpus.link_dictionary import dictionary

from . import messages
from .calibration import Candidate, WeightedEntry, weight_candidates
from .core_languages import is_sentence_pair
from .entries import Entries
from .frequencies import get_lemmatiser
from .languages import CORE_LANGUAGES, LANGUAGES
from .lexicons import read_software_messages
from .sources import Sources
from .tables import Pair
from .terms import is_term

ALIGN_SETTINGS = AlignSettings(method=Method.POSTERIOR, threshold=0.5)
CANDIDATE_COUNT = 3
MAX_LENGTH_EXCESS = 5
"""A term with so many more letters than its English word is mostly a compound, linked to one of its parts."""
WITHOUT_LIBREOFFICE = ("sw", "ur")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}\u200c]*")


def read_sentence_pairs(sources: Sources, directory: Path, language: str) -> Iterator[Pair]:
    """Yield the parallel text of `language` in the bundle at `directory`, or else its software messages."""
    if language in CORE_LANGUAGES:
        for path in sorted(directory.glob(f"parallel/*.{language}-en.en.xz")):
            paths = path.with_name(path.name.replace(".en.xz", f".{language}.xz")), path
            lines, english_lines = ([line for (line,) in bundle.read_table(side)] for side in paths)
            yield from zip(lines, english_lines, strict=True)
    elif LANGUAGES[language].align_messages:
        packages = [] if language in WITHOUT_LIBREOFFICE else [f"libreoffice-l10n-{language}"]
        pairs = [
            *read_software_messages(sources, language),
            *messages.read_gettext_packages(sources, packages, language),
        ]
        yield from (pair for pair in dict.fromkeys(pairs) if is_sentence_pair(*pair, language))


def align_lexicon(sentence_pairs: list[Pair], entries: Entries) -> list[WeightedEntry]:
    """Return weighted entries for the lemmas in `sentence_pairs`, calibrated on those that `entries` lists."""
    if not sentence_pairs:
        return []
    lemmatise, lemmatise_english = (
        cache(get_lemmatiser(entries.language)),
        cache(partial(simplemma.lemmatize, lang="en")),
    )
    bitext = Bitext.of(
        (_list_lemmas(text, lemmatise), _list_lemmas(english, lemmatise_english)) for text, english in sentence_pairs
    )
    candidates = [
        Candidate(
            entries.spellings.get(entries.make_key(term), term),
            entries.vocabulary.lemmas.get(english.lower(), english),
            (forward, log(forward), reverse, log(reverse), log(link_count), link_count == 1),
        )
        for term, english, forward, reverse, link_count in dictionary(
            bitext, align(bitext, ALIGN_SETTINGS), best=CANDIDATE_COUNT
        )
        if _is_plausible(term, english, entries)
    ]
    single_links = {(term, english) for term, english, features in candidates if features[-1]}
    weighted = weight_candidates(candidates, entries)
    return [row for row in weighted if row[:2] not in single_links or entries.make_key(row[0]) not in entries.weights]


def _is_plausible(term: str, english: str, entries: Entries) -> bool:
    is_compound = len(term) > len(english) + MAX_LENGTH_EXCESS
    is_valid = is_term(term, entries.language) and entries.vocabulary.can_encode(english)
    return is_valid and not is_compound and term.lower() != english.lower()


def _list_lemmas(text: str, lemmatise: Callable[[str], str]) -> list[str]:
    return [lemmatise(word) for word in _WORD.findall(text.lower())]
