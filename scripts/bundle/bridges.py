"""The routes from each language through bridge languages into English, and the `triangulated` lexicon they give."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from math import log

from anyascii import anyascii

from . import freedict
from .calibration import Candidate, WeightedEntry, weight_candidates
from .entries import Entries
from .languages import LANGUAGES
from .lexicons import read_apertium
from .sources import Sources
from .spelling import get_respeller
from .tables import Pair
from .terms import is_term
from .triangulation import Distributions, triangulate

BRIDGE_TRANSLATION_COUNT = 4
CANDIDATE_COUNT = 4
MIN_COGNATE_LENGTH = 4
MAX_LABELLED_TERM_COUNT = 4000
_COGNATE_SOUNDS = str.maketrans("yjcqwzh", "iikkvsg", "'`")


def triangulate_lexicon(
    sources: Sources, entries: Entries, frequent_terms: Sequence[str], load_bridge: Callable[[str], Entries]
) -> list[WeightedEntry]:
    """Return weighted entries for the terms that `entries` lacks. `load_bridge` returns another language's entries."""
    routes = _list_routes(sources, entries, frequent_terms, load_bridge)
    evidence = triangulate(_attach_distributions(pairs, load_bridge(bridge)) for bridge, pairs in routes)
    is_listed = {term: entries.make_key(term) in entries.weights for term in evidence}
    labelled = [term for term in frequent_terms if is_listed.get(term)]
    labelled = labelled[:: 1 + len(labelled) // MAX_LABELLED_TERM_COUNT]
    candidates = []
    for term in [*labelled, *(term for term in evidence if not is_listed[term])]:
        votes, mass = evidence[term]
        total_mass = sum(mass.values())
        for rank, (english, english_mass) in enumerate(Counter(mass).most_common(CANDIDATE_COUNT)):
            features = log(votes[english]), log(english_mass), english_mass / total_mass, log(total_mass), rank == 0
            candidates.append(Candidate(term, english, features))
    weighted = weight_candidates(candidates, entries) if candidates else []
    return [row for row in weighted if not is_listed[row[0]] and row[0] != row[1]]


def find_cognates(terms: Iterable[str], other_terms: Iterable[str]) -> list[Pair]:
    """Pair the words of two closely related languages that are spelt alike, ignoring accents and double letters."""
    by_skeleton = defaultdict(list)
    for other_term in other_terms:
        by_skeleton[_make_skeleton(other_term)].append(other_term)
    long_terms = (term for term in terms if len(term) >= MIN_COGNATE_LENGTH)
    return [(term, other_term) for term in long_terms for other_term in by_skeleton.get(_make_skeleton(term), ())]


def _make_skeleton(word: str) -> str:
    return re.sub(r"(.)\1", r"\1", anyascii(word).lower().translate(_COGNATE_SOUNDS))


def _list_routes(
    sources: Sources, entries: Entries, frequent_terms: Sequence[str], load_bridge: Callable[[str], Entries]
) -> Iterator[tuple[str, list[Pair]]]:
    language = entries.language
    profile, respell = LANGUAGES[language], get_respeller(language)

    def select_terms(pairs: Iterable[Pair]) -> list[Pair]:
        respelt = ((respell(term), bridge_term) for term, bridge_term in pairs if term.count(" ") < 2)
        return [pair for pair in respelt if is_term(pair[0], language)]

    for bridge in profile.bridges:
        pairs = freedict.read_both_directions(sources, profile.code, LANGUAGES[bridge].code, sources.freedict_names)
        yield bridge, select_terms(pairs)
    for bridge, transducer in profile.apertium.items():
        if bridge != "en":
            yield bridge, select_terms(read_apertium(sources, transducer))
    for relative in profile.relatives:
        words = (term for term in load_bridge(relative).spellings.values() if " " not in term)
        yield (
            relative,
            find_cognates(frequent_terms, (word for word in words if relative == "de" or not word.istitle())),
        )


def _attach_distributions(pairs: list[Pair], bridge: Entries) -> tuple[list[Pair], Distributions]:
    respell = get_respeller(bridge.language)
    terms = {bridge_term for _, bridge_term in pairs}
    distributions = {term: bridge.get_distribution(respell(term), BRIDGE_TRANSLATION_COUNT) for term in terms}
    return pairs, {term: distribution for term, distribution in distributions.items() if distribution}
