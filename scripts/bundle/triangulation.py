"""Translations found through bridge languages, for terms that direct dictionaries lack.

A word of a bridge language has senses that the term lacks, but unrelated languages seldom share the wrong ones. So a
translation that several routes reach is more probably right.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from .tables import Pair

MAX_TRANSLATION_COUNT = 3
MIN_UNCONFIRMED_PROBABILITY = 1 / 3

Distributions = Mapping[str, Mapping[str, float]]
"""p(English term | term), by term."""


class Evidence(NamedTuple):
    """What the routes say of one term's English translations."""

    votes: Counter[str]
    """How many routes reach each translation."""
    mass: dict[str, float]
    """The sum over routes of p(translation | term)."""


def triangulate(routes: Iterable[tuple[Iterable[Pair], Distributions]]) -> dict[str, Evidence]:
    """Return the evidence for each term. A route is a dictionary into a bridge language and one out of it."""
    evidence: dict[str, Evidence] = defaultdict(lambda: Evidence(Counter(), defaultdict(float)))
    for pairs, distributions in routes:
        for term, bridge_terms in group_pairs(pairs).items():
            reached = [distributions[bridge_term] for bridge_term in bridge_terms if bridge_term in distributions]
            if reached:
                votes, mass = evidence[term]
                votes.update({english for distribution in reached for english in distribution})
                for distribution in reached:
                    for english, probability in distribution.items():
                        mass[english] += probability / len(reached)
    return evidence


def select_confirmed(routes: Iterable[tuple[Iterable[Pair], Iterable[Pair]]]) -> Iterator[Pair]:
    """Yield the translations that several routes reach or, failing those, that one reaches with little ambiguity."""
    uniform_routes = (
        (first, {term: dict.fromkeys(group, 1 / len(group)) for term, group in group_pairs(second).items()})
        for first, second in routes
    )
    for term, (votes, mass) in triangulate(uniform_routes).items():
        confirmed = [english for english in mass if votes[english] > 1]
        candidates = confirmed or [english for english in mass if mass[english] >= MIN_UNCONFIRMED_PROBABILITY]
        best = sorted(candidates, key=mass.__getitem__, reverse=True)[:MAX_TRANSLATION_COUNT]
        yield from ((term, english) for english in best if 2 * mass[english] >= mass[best[0]])


def group_pairs(pairs: Iterable[Pair]) -> dict[str, list[str]]:
    """Return each term's distinct translations, in the order of `pairs`."""
    groups = defaultdict(list)
    for term, translation in dict.fromkeys(pairs):
        groups[term].append(translation)
    return groups
