"""From a trained model to the links of one shard."""

import numpy as np

from smt.align.classifier import LinkClassifier
from smt.align.inference import EncodedVocabularies, Parameters, Shard, compute_lexical_scores, compute_posteriors
from smt.align.link_features import compute_link_features
from smt.align.matrices import AlignmentMatrices, extract_links, keep_row_maxima
from smt.align.statistics import LinkStatistics
from smt.align.symmetrisation import symmetrise
from smt.corpus.links import LinkPosteriors, Links


def classify_candidates(
    shard: Shard,
    vocabularies: EncodedVocabularies,
    parameters: Parameters,
    threshold: float,
    statistics: LinkStatistics,
    classifier: LinkClassifier,
) -> LinkPosteriors:
    """Return the links whose probability under `classifier` exceeds `threshold`."""
    features = compute_link_features(shard, vocabularies, parameters, statistics)
    return LinkPosteriors(features.candidates, classifier.predict_probabilities(features)).select_above(threshold)


def decode_posteriors(
    shard: Shard, vocabularies: EncodedVocabularies, parameters: Parameters, threshold: float
) -> LinkPosteriors:
    """Return the links whose posteriors in the two directions have a geometric mean above `threshold`."""
    forward, reverse = _compute_directions(shard, vocabularies, parameters)
    forward.cells[:] *= reverse.transpose().cells
    links, products = extract_links(forward, threshold**2)
    return LinkPosteriors(links, np.sqrt(products))


def decode_and_symmetrise(shard: Shard, vocabularies: EncodedVocabularies, parameters: Parameters) -> Links:
    """Link each word to its most probable partner in either direction, and combine both by the settings' method."""
    directions = _compute_directions(shard, vocabularies, parameters)
    for matrices in directions:
        keep_row_maxima(matrices)
    forward, reverse = (extract_links(matrices, 0.5)[0] for matrices in directions)
    return symmetrise(forward, reverse.swap_sides(), parameters.settings.method)


def _compute_directions(
    shard: Shard, vocabularies: EncodedVocabularies, parameters: Parameters
) -> tuple[AlignmentMatrices, AlignmentMatrices]:
    forward, reverse, *_ = compute_lexical_scores(shard, vocabularies, parameters)
    compute_posteriors(forward, reverse, parameters)
    return forward, reverse
