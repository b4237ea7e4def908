"""Fit the aligner's link classifier, and print its cross-validated error rates.

The labels are the development pairs of the Hansards and XL-WA's Spanish and Italian development sets. Each set is
aligned under several conditions, so that one classifier serves any corpus size, with or without a dictionary. Synthetic
variants add what the three languages lack: compounds, another script, and heads on the other side.
"""

import json
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import typer
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from scripts import alignment_data
from scripts.alignment_data import GoldSet, SentencePair
from scripts.measurement import DataDirectory, format_table
from smt.align import AlignSettings, Gold
from smt.align.classifier import BUNDLED_CLASSIFIER_PATH, LinkClassifier
from smt.align.decoding import decode_posteriors
from smt.align.dictionary_prior import DictionaryPrior
from smt.align.inference import encode_vocabularies
from smt.align.link_features import LinkFeatures, compute_link_features
from smt.align.symmetrisation import compute_link_keys
from smt.align.training import run_em
from smt.common.arrays import Bools, Int64s, split_batches
from smt.corpus.coded import Bitext
from smt.corpus.links import Links
from smt.corpus.pairs import read_dictionary
from smt.executor import SERIAL

SETTINGS = AlignSettings()
HIDDEN_UNIT_COUNT = 16
EPOCH_COUNT = 12
LEARNING_RATE = 0.004
L2_PENALTY = 0.3
POSSIBLE_LINK_WEIGHT = 0.05
"""Predicting a possible link lowers AER by about this fraction of what predicting a sure link does."""
FOLD_COUNT = 3
FUNCTION_WORD_COUNT = 80
CYRILLIC = str.maketrans("abcdefghijklmnopqrstuvwxyz", "абцдефгхижклмнопщрстувшчыз")


class Condition(NamedTuple):
    """A way to train the aligner for one gold set."""

    language: str
    name: str
    gold_set: GoldSet
    other_pairs: Sequence[SentencePair] = ()
    weight: float = 1.0
    dictionary: DictionaryPrior | None = None
    is_unseen: bool = False
    """Whether the gold pairs are left out of the training text."""
    batch_size: int | None = None
    """Train a separate aligner for each batch of this many gold pairs."""


class Examples(NamedTuple):
    """The candidate links of a condition's gold pairs."""

    language: str
    name: str
    weight: float
    gold: Gold
    features: LinkFeatures
    posterior_aer: float


def list_conditions(data_directory: Path) -> Iterator[Condition]:
    """Yield each combination of gold set, training text and dictionary that the classifier is fitted on."""
    text, gold_set = alignment_data.read_hansards(data_directory)
    development_count = alignment_data.HANSARDS_DEVELOPMENT_COUNT
    development, text = gold_set.slice_pairs(0, development_count), text + gold_set.pairs[development_count:]
    yield Condition("fr", "100,000 pairs", development, text, 6)
    yield Condition("fr", "30,000 pairs, unseen", development, text[-30_000:], 2, is_unseen=True)
    yield from add_variants(Condition("fr", "10,000 pairs", development, text[-10_000:], 3))
    yield Condition("fr", "300 pairs", development, text[-300:])
    yield Condition("fr", "300 pairs, dictionary", development, text[-300:], 1, read_lexicons(data_directory, "fr"))
    for language in ("es", "it"):
        gold_set, prior = alignment_data.read_xlwa(data_directory, language), read_lexicons(data_directory, language)
        text = alignment_data.sample_parallel_text(data_directory, language, 10_000)
        yield Condition(language, "alone", gold_set)
        yield Condition(language, "dictionary", gold_set, dictionary=prior)
        yield from add_variants(Condition(language, "10,000 pairs", gold_set, text))
        yield Condition(language, "20 pairs, dictionary, unseen", gold_set, text[:20], 0.3, prior, is_unseen=True)
        for size in (1, 6):
            yield Condition(language, f"{size} at a time", gold_set, weight=0.3, batch_size=size)
            yield Condition(language, f"{size} at a time, dictionary", gold_set, (), 0.3, prior, batch_size=size)


def read_lexicons(data_directory: Path, language: str) -> DictionaryPrior:
    """Return the prior from all the lexicons of `language`, with English as the source."""
    entries = chain.from_iterable(map(read_dictionary, alignment_data.list_lexicons(data_directory, language)))
    return DictionaryPrior.build([(english, term) for term, english in entries], SETTINGS.dictionary)


type Transform = Callable[[list[str]], tuple[list[str], Sequence[int]]]
"""Maps a sentence to a new one, and gives the new position of each old token."""


def add_variants(condition: Condition) -> Iterator[Condition]:
    """Yield `condition`, and variants that simulate compounding, and another word order and script."""
    yield condition
    english = [source for source, _ in condition.other_pairs]
    yield transform_condition(condition, "compounds", make_compounder(english), keep_tokens)._replace(weight=2.0)
    yield transform_condition(condition, "mirrored, Cyrillic", mirror_tokens, mirror_and_transliterate)


def transform_condition(condition: Condition, name: str, source: Transform, target: Transform) -> Condition:
    """Return `condition` with `source` and `target` applied to its sentences, and its gold links remapped."""
    results = [(source(first), target(second)) for first, second in condition.gold_set.pairs]
    sure, possible = (
        Links.of(
            {(first[1][i], second[1][j]) for i, j in row} for (first, second), row in zip(results, links, strict=True)
        )
        for links in condition.gold_set.link_sets
    )
    return condition._replace(
        name=f"{condition.name}, {name}",
        gold_set=GoldSet([(first[0], second[0]) for first, second in results], Gold(sure, possible)),
        other_pairs=[(source(first)[0], target(second)[0]) for first, second in condition.other_pairs],
        weight=1.0,
    )


def keep_tokens(tokens: list[str]) -> tuple[list[str], Sequence[int]]:
    return tokens, range(len(tokens))


def mirror_tokens(tokens: list[str]) -> tuple[list[str], Sequence[int]]:
    return tokens[::-1], range(len(tokens))[::-1]


def mirror_and_transliterate(tokens: list[str]) -> tuple[list[str], Sequence[int]]:
    return mirror_tokens([token.translate(CYRILLIC) for token in tokens])


def make_compounder(sentences: list[list[str]]) -> Transform:
    """Return a transform that joins two adjacent content words, if that bigram occurs in `sentences`."""
    function_words = {word for word, _ in Counter(chain.from_iterable(sentences)).most_common(FUNCTION_WORD_COUNT)}
    bigrams = set(chain.from_iterable(map(pairwise, sentences)))
    bigrams = {bigram for bigram in bigrams if function_words.isdisjoint(bigram) and "".join(bigram).isalpha()}

    def join_compounds(tokens: list[str]) -> tuple[list[str], Sequence[int]]:
        words, starts_word = [], []
        for token in tokens:
            starts_word.append(not words or (words[-1], token) not in bigrams)
            words.append(token if starts_word[-1] else words.pop() + token)
        return words, [count - 1 for count in accumulate(map(int, starts_word))]

    return join_compounds


def collect_examples(condition: Condition) -> Examples:
    """Train the aligners of `condition`, and return the features of its candidate links."""
    pairs, gold = condition.gold_set
    batches = split_batches(pairs, condition.batch_size or len(pairs))
    features, links = zip(*(align_batch(condition, batch) for batch in batches), strict=True)
    candidates, *groups = zip(*features, strict=True)
    source, target, symmetric = (list(map(np.concatenate, zip(*group, strict=True))) for group in groups)
    joined = LinkFeatures(Links.concatenate(candidates), source, target, symmetric)
    return Examples(
        condition.language, condition.name, condition.weight, gold, joined, gold.score(Links.concatenate(links)).aer
    )


def align_batch(condition: Condition, pairs: Sequence[SentencePair]) -> tuple[LinkFeatures, Links]:
    """Train an aligner, and return the features of `pairs` and their links under the method `posterior`."""
    text = Bitext.of(chain(condition.other_pairs, () if condition.is_unseen else pairs))
    parameters, statistics = run_em(text.select_usable(SETTINGS.max_length), SETTINGS, condition.dictionary, SERIAL)
    bitext = Bitext.of(pairs)
    shard, vocabularies = (bitext.source.slice(), bitext.target.slice()), encode_vocabularies(bitext, parameters)
    links = decode_posteriors(shard, vocabularies, parameters, SETTINGS.threshold).links
    return compute_link_features(shard, vocabularies, parameters, statistics), links


def fit_classifier(datasets: list[Examples], masks: list[Bools]) -> LinkClassifier:
    """Fit on the candidates of `datasets` that `masks` select, each with both orders of the sides."""
    matrices, labels, weights = [], [], []
    for examples, mask in zip(datasets, masks, strict=True):
        candidates, source, target, symmetric = examples.features
        is_sure, is_possible = (
            np.isin(compute_link_keys(candidates), compute_link_keys(links))[mask]
            for links in (examples.gold.sure, examples.gold.possible)
        )
        for features in ([*source, *target, *symmetric], [*target, *source, *symmetric]):
            matrices.append(np.array(features, np.float32).T[mask])
            labels.append(is_possible)
            weights.append(examples.weight * np.where(is_possible & ~is_sure, POSSIBLE_LINK_WEIGHT, 1))
    scaler = StandardScaler().fit(matrix := np.concatenate(matrices))
    network = MLPClassifier(
        [HIDDEN_UNIT_COUNT],
        alpha=L2_PENALTY,
        batch_size=1024,
        learning_rate_init=LEARNING_RATE,
        max_iter=EPOCH_COUNT,
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit(scaler.transform(matrix), np.concatenate(labels), np.concatenate(weights))
    hidden_weights = (network.coefs_[0].T / scaler.scale_).astype(np.float32, order="C")
    hidden_biases = (network.intercepts_[0] - hidden_weights @ scaler.mean_).astype(np.float32)
    return LinkClassifier(hidden_weights, hidden_biases, network.coefs_[1][:, 0], float(network.intercepts_[1][0]))


def cross_validate(datasets: list[Examples], folds: list[Int64s]) -> list[float]:
    """Return each dataset's AER when every candidate is classified by a model fitted without its fold."""
    decisions = [np.zeros(len(indices), bool) for indices in folds]
    for fold in np.unique(np.concatenate(folds)):
        classifier = fit_classifier(datasets, [indices != fold for indices in folds])
        for examples, decision, indices in zip(datasets, decisions, folds, strict=True):
            decision |= (indices == fold) & (classifier.predict_probabilities(examples.features) > SETTINGS.threshold)
    return [
        examples.gold.score(examples.features.candidates.filter_links(decision)).aer
        for examples, decision in zip(datasets, decisions, strict=True)
    ]


def format_cross_validation(datasets: list[Examples]) -> str:
    """Return a table of AER: by posteriors alone, and with sentences or a language held out."""
    languages = sorted({examples.language for examples in datasets})
    rows = [examples.features.candidates.get_pair_indices() for examples in datasets]
    by_sentence = cross_validate(datasets, [indices % FOLD_COUNT for indices in rows])
    language_folds = [
        np.full_like(indices, languages.index(examples.language))
        for examples, indices in zip(datasets, rows, strict=True)
    ]
    table = [
        [examples.language, examples.name, *(f"{100 * aer:.1f}" for aer in (examples.posterior_aer, *rates))]
        for examples, *rates in zip(datasets, by_sentence, cross_validate(datasets, language_folds), strict=True)
    ]
    return format_table(["Language", "Condition", "Posterior", "Unseen sentences", "Unseen language"], table)


def write_classifier(classifier: LinkClassifier, path: Path) -> None:
    """Write the weights of `classifier` to `path` as JSON, with 5 decimals."""
    fields = {name: np.round(np.float64(value), 5).tolist() for name, value in classifier._asdict().items()}
    path.write_text(json.dumps(fields).replace("], ", "],\n") + "\n")


def main(
    data: DataDirectory,
    output: Annotated[Path, typer.Option(help="The file of weights to write.")] = BUNDLED_CLASSIFIER_PATH,
) -> None:
    """Print the cross-validated AER, then fit the classifier on all conditions and write it to `output`."""
    datasets = list(map(collect_examples, list_conditions(data)))
    print(format_cross_validation(datasets))
    masks = [np.ones(len(examples.features.candidates.source), bool) for examples in datasets]
    write_classifier(fit_classifier(datasets, masks), output)


if __name__ == "__main__":
    typer.run(main)
