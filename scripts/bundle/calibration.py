"""Weights for inferred entries: the probability, fitted on terms that dictionaries list, that an entry is right."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from math import log
from typing import NamedTuple

import numpy as np
from anyascii import anyascii
from rapidfuzz.fuzz import ratio
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from .entries import Entries

logger = logging.getLogger(__name__)

MAX_TRANSLATION_COUNT = 3
MIN_RELATIVE_WEIGHT = 0.4
"""Of a term's further translations, as a share of its best one's weight."""
MIN_WEIGHT_OF_NEW_TERM, MIN_WEIGHT_OF_LISTED_TERM = 0.1, 0.5
COMPLETE_ENTRY_QUANTILE = 0.8
MAX_SOURCE_COUNT = 2
"""A term that more files list gets no inferred entry."""

WeightedEntry = tuple[str, str, str]
"""Term, English term, and weight as it is written."""


class Candidate(NamedTuple):
    """A translation that some method proposes, with that method's evidence."""

    term: str
    english: str
    features: tuple[float, ...]


def weight_candidates(candidates: Sequence[Candidate], entries: Entries) -> list[WeightedEntry]:
    """Return the best `candidates`, sorted, with weights from a logistic regression on those whose term is listed.

    No method sees a term's own dictionary entries, so for it they are held out. A right translation is often missing
    from a short entry, so the number of accepted translations is a covariate, which is fixed for the prediction.
    """
    accepted = {term: entries.list_accepted_translations(term) for term in {term for term, *_ in candidates}}
    features = np.array(
        [(*evidence, *_describe_pair(term, english, entries)) for term, english, evidence in candidates]
    )
    is_labelled = np.array([bool(accepted[term]) for term, *_ in candidates])
    labels = np.array([english.lower() in accepted[term] for term, english, _ in candidates])
    features = np.column_stack([features, np.log1p([len(accepted[term]) for term, *_ in candidates])])
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(features[is_labelled], labels[is_labelled])
    features[:, -1] = np.quantile(features[is_labelled, -1], COMPLETE_ENTRY_QUANTILE)
    ranked: dict[str, list[tuple[float, str]]] = defaultdict(list)
    probabilities = model.predict_proba(features)[:, 1]
    for index in np.argsort(-probabilities, kind="stable"):
        ranked[candidates[index].term].append((probabilities[index], candidates[index].english))
    is_right = [ranked[term][0][1].lower() in accepted[term] for term in ranked if accepted[term]]
    logger.info("Top-1 accuracy on %d listed terms of %d: %.2f", len(is_right), len(ranked), np.mean(is_right))
    return [
        (term, english, f"{max(probability, 0.1):.1f}".removesuffix(".0"))
        for term in sorted(ranked)
        for probability, english in select_translations(ranked[term], entries.source_counts[entries.make_key(term)])
    ]


def _describe_pair(term: str, english: str, entries: Entries) -> tuple[float, ...]:
    """The features that all methods share: cognates, and how usual the English term is."""
    similarity = ratio(anyascii(term).lower(), english.lower()) / 100
    log_rank = log(100 + entries.vocabulary.ranks.get(english.lower(), 50_000))
    return similarity, max(similarity - 0.5, 0), log_rank, english.lower() in entries.vocabulary.lemmas


def select_translations(ranked: list[tuple[float, str]], source_count: int) -> list[tuple[float, str]]:
    if source_count:
        return [
            best for best in ranked[:1] if best[0] >= MIN_WEIGHT_OF_LISTED_TERM and source_count <= MAX_SOURCE_COUNT
        ]
    min_weight = max(MIN_WEIGHT_OF_NEW_TERM, MIN_RELATIVE_WEIGHT * ranked[0][0])
    return [translation for translation in ranked[:MAX_TRANSLATION_COUNT] if translation[0] >= min_weight]
