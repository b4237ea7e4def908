import numpy as np
import pytest
from scipy.sparse import csr_array, eye_array
from scipy.special import expit

import semeval
from embeddings.vectors import Vectors
from semeval import bundle
from semeval.evaluation.antonyms import AntonymCase, list_antonym_cases, measure_antonym_accuracy
from semeval.scoring.features import Feature, PairFeatures
from semeval.scoring.fitted import FittedScorer
from semeval.scoring.fitting import Constraints, CurveShape, FittingSettings, Ratings, fit_scorer

PAIR_COUNT = 2000
KNOTS = (0, 0.25, 0.5, 0.75, 1)
RANDOM = np.random.default_rng(0)
VALUES = {feature: RANDOM.random(PAIR_COUNT) for feature in (Feature.VECTORS, Feature.ANTONYMY, Feature.NOUNS)}
FEATURES = PairFeatures(np.zeros(PAIR_COUNT), VALUES | {Feature.CONFIDENCE: np.ones(PAIR_COUNT)})
NO_CONSTRAINTS = Constraints(csr_array((0, PAIR_COUNT)), np.empty(0), np.empty(0))
SHAPES = {
    Feature.VECTORS: CurveShape(1, KNOTS),
    Feature.ANTONYMY: CurveShape(-1, KNOTS),
    Feature.NOUNS: CurveShape(0, KNOTS, depends_on_part_of_speech=False),
}
LOGITS = 4 * np.maximum(VALUES[Feature.VECTORS], 0.5) - 2 * VALUES[Feature.ANTONYMY] * (1 - VALUES[Feature.NOUNS]) - 2


def fit_targets(targets, scale_ids=0, constraints=NO_CONSTRAINTS):
    ratings = Ratings(targets, np.full(PAIR_COUNT, 10 / PAIR_COUNT), np.broadcast_to(scale_ids, PAIR_COUNT))
    return fit_scorer(VALUES, SHAPES, ratings, constraints, FittingSettings(ridge_penalty=1e-6))


def list_frequent_words(system):
    return system.components.get_pair_pipeline("en", "en").pivot.table.terms.words[:20_000]


def test_fitting_recovers_a_known_model_from_two_scales(tmp_path):
    scale_ids = np.arange(PAIR_COUNT) % 2
    fit_targets(expit(np.where(scale_ids, 0.5 * LOGITS - 1, LOGITS)), scale_ids).write(tmp_path / "scorer.json")
    scores, contributions, names = FittedScorer.read(tmp_path / "scorer.json").predict_scores(FEATURES)
    assert scores == pytest.approx(4 * expit(LOGITS), abs=0.03)
    assert contributions.sum(axis=1) == pytest.approx(scores)
    assert names == ("baseline", *SHAPES, "uncertainty")


def test_curves_stay_monotone_against_the_data():
    vectors, antonymy, _ = (np.diff(curve.points[1:]) for curve in fit_targets(expit(-LOGITS)).curves)
    assert vectors.min() >= 0 >= antonymy.max()


def test_constraints_outweigh_ratings():
    constraints = Constraints(eye_array(PAIR_COUNT, format="csr"), np.full(PAIR_COUNT, 3), np.full(PAIR_COUNT, 0.1))
    assert fit_targets(expit(LOGITS), constraints=constraints).predict_scores(FEATURES).scores.min() > 2.8


def test_uncertainty_moves_only_low_scores_and_only_towards_the_neutral_one():
    scorer = fit_targets(expit(LOGITS))
    certain = scorer.predict_scores(FEATURES).scores
    confidences = np.full(PAIR_COUNT, scorer.full_confidence / 2)
    uncertain = scorer.predict_scores(FEATURES._replace(values=VALUES | {Feature.CONFIDENCE: confidences})).scores
    assert uncertain == pytest.approx(np.maximum(certain, (certain + scorer.neutral_score) / 2))


def test_scores_follow_the_scale_and_are_symmetric_and_explained(system):
    pairs = [("sofa", "sofa"), ("sofa", "couch"), ("sofa", "armchair"), ("sofa", "curtain"), ("sofa", "comet tail")]
    comparisons = system.compare(pairs, "en")
    scores = [comparison.score for comparison in comparisons]
    assert scores == sorted(scores, reverse=True)
    assert (scores[0], scores[1] > 3.6, scores[-1] < 0.5) == (4, True, True)
    assert system.scores([pair[::-1] for pair in pairs], "en") == pytest.approx(scores, abs=1e-4)
    assert [sum(points for _, points in one.contributions) for one in comparisons] == pytest.approx(scores)


def test_exact_translations_score_near_the_maximum(system):
    assert min(system.scores([("Hund", "dog"), ("Wasser", "water"), ("schlafen", "sleep")], ("de", "en"))) > 3.7


def test_phrases_keep_their_words_and_differ_from_their_parts(system):
    paraphrase, part = system.compare([("red car", "red automobile"), ("red car", "car")], "en")
    assert paraphrase.score > max(part.score, 3.3)
    assert dict(system.explain("en:rusty bicycle", "en:bicycle").contributions)["missing part"] < -0.3


def test_synonyms_outscore_antonyms(system):
    synsets, ranks = bundle.wordnet(), list_frequent_words(system)
    senses = [(lemma.name, synset.id) for synset in synsets for lemma in synset.lemmas]
    cases = list_antonym_cases(synsets, senses, {word: rank for rank, word in enumerate(ranks)})
    assert len(cases) > 300
    assert measure_antonym_accuracy(system, cases, "en") > 0.9
    assert measure_antonym_accuracy(system, [AntonymCase("groß", "riesig", "klein")], "de") == 1
    assert dict(system.explain("en:increase", "en:decrease").contributions)["antonymy"] < -0.5


@pytest.mark.parametrize("step", ["paraphrases", "neighbours", "overlap", "calibration"])
def test_each_optional_step_changes_the_scores_and_keeps_their_order(system, step):
    pairs = [("sofa", "couch"), ("Spotify", "music"), ("sofa", "comet")]
    scores = semeval.load(without=step).scores(pairs, "en")
    assert scores == sorted(scores, reverse=True)
    assert scores != pytest.approx(system.scores(pairs, "en"), abs=1e-4)


def test_blended_vectors_add_words_to_a_table_without_senses(system, tmp_path):
    words = sorted({"sofa", "couch", *filter(str.isalpha, list_frequent_words(system)[1000:4000:3])})
    matrix = system.vectors([*words, "sofa"], "en")[:, :100]
    Vectors.from_words([*words, "zzqxv"], matrix).write(tmp_path / "extra.vec")
    blended = semeval.load(vectors=tmp_path / "extra.vec", without="senses,translit", cache=tmp_path)
    related, unrelated = blended.compare([("zzqxv", "couch"), ("zzqxv", "comet")], "en")
    assert related.score > unrelated.score + 1.5
    assert "antonymy" not in dict(related.contributions)
