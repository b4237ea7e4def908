import math
import unicodedata
from collections import Counter

import numpy as np
import pytest

from smt.corpus.coded import Bitext
from smt.corpus.links import Links
from smt.errors import InputError
from smt.executor import Executor
from translit import MiningSettings, extract_linked_pairs, mine
from translit.mining import mixture
from translit.mining.rescoring import compute_context_gain


def compute_f1(mining, names):
    mined = set(mining.transliterations())
    return 2 * len(mined & set(names)) / (len(mined) + len(set(names)))


def test_names_are_found_among_translations(generator):
    names = generator.make_names(200)
    mining = mine(names + generator.make_translations(1800))
    assert compute_f1(mining, names) > 0.97
    assert mining.noise_share == pytest.approx(0.9, abs=0.01)
    assert 1 < mining.iterations < MiningSettings.max_iterations
    assert {("α", "a"), ("κ", "k"), ("", "e")} <= {unit[:2] for unit in mining.correspondences[:20]}


@pytest.mark.parametrize("size", [0, 1, 30, 300, 3000])
def test_a_list_without_transliterations_yields_none(generator, size):
    alphabets = "αβγδεζηθικλμνξοπρστυ", "abcdefghijklmnopqrst"
    rng = generator.random
    pairs = [tuple("".join(rng.choices(side, k=rng.randint(4, 9))) for side in alphabets) for _ in range(size)]
    assert mine(pairs).transliterations() == []


def test_shared_syllable_structure_is_not_transliteration(generator):
    assert mine(generator.make_translations(3000)).transliterations() == []


def test_cognates_are_found_within_one_script(generator):
    cognates = [(word.replace("k", "c").replace("th", "t") + "o", word) for _, word in generator.make_names(200)]
    others = [(generator.make_name()[1] + "ar", generator.make_name()[1]) for _ in range(1000)]
    assert compute_f1(mine(cognates + others), cognates) > 0.95


def test_em_ignores_a_rare_third_script(generator):
    names = generator.make_names(400)
    third_script = [("жщ" * 4 + "эюя"[k % 3] * k + "ф", "ðþ" * 4 + "æøå"[k % 3] * k + "ß") for k in range(4)]
    assert compute_f1(mine(names + generator.make_translations(3000) + third_script), names) > 0.97


def test_em_ignores_target_script_words_on_the_source_side(generator):
    names = generator.make_names(200)
    inflections = [(word + "s", word) for _, word in generator.make_names(400)]
    assert compute_f1(mine(names + generator.make_translations(3000) + inflections), names) > 0.97


def test_min_gain_overrides_the_rejection_of_a_short_list(generator):
    names = generator.make_names(12)
    assert mine(names, settings=MiningSettings(min_gain=100)).transliterations() == []
    assert len(mine(names, settings=MiningSettings(min_gain=0)).transliterations()) > 6


def test_single_word_in_another_script_gets_zero_in_a_short_list(generator):
    mining = mine([("利柯肚尘", "anna"), *generator.make_names(60), *generator.make_translations(40)])
    assert mining.probabilities[0] == 0 < len(mining.transliterations())


def test_a_fixed_lambda_is_kept_and_sets_how_much_is_mined(generator):
    pairs = generator.make_names(200) + [(generator.make_name()[0], generator.make_name()[1]) for _ in range(1000)]
    lenient, strict = mine(pairs, 0.5), mine(pairs, 0.999)
    assert (lenient.noise_share, strict.noise_share) == (0.5, 0.999)
    assert lenient.probabilities.sum() > strict.probabilities.sum()


@pytest.mark.parametrize("noise_share", [0, 1, -0.5, math.nan])
def test_lambda_outside_the_open_unit_interval_is_rejected(noise_share):
    with pytest.raises(InputError, match="between 0 and 1"):
        mine([("αβγ", "abg")], noise_share)


def test_spelling_variants_are_one_entry_and_unscorable_pairs_get_zero(generator):
    variants = [("καλιμα", "kalima"), ("ΚΑΛΙΜΑ", "Kalima"), ("καλι\u200cμα", unicodedata.normalize("NFD", "kalíma"))]
    unscorable = [
        ("καλιμα2", "kalima2"),
        ("", "kalima"),
        ("...", "!"),
        ("καλιμα" * 50, "kalima" * 50),
        ("两个", "kalima"),
    ]
    probabilities = mine(
        variants + unscorable + generator.make_names(200) + generator.make_translations(400)
    ).probabilities
    assert probabilities[0] == probabilities[1] == probabilities[2] > 0.9
    assert not probabilities[3:8].any()


def test_result_is_independent_of_thread_count(generator):
    pairs = generator.make_names(2000) + generator.make_translations(18000)
    assert len(Bitext.of(pairs).compute_shard_bounds()) > 1
    assert np.array_equal(mine(pairs).probabilities, mine(pairs, executor=Executor(3)).probabilities)


def test_each_em_iteration_raises_the_likelihood(generator):
    pairs = Bitext.of(generator.make_names(50) + generator.make_translations(200))
    likelihoods = [
        mixture.fit_mixture(pairs, None, MiningSettings(max_iterations=k)).log_likelihood for k in range(1, 7)
    ]
    assert (np.diff(likelihoods) > 0).all()


def test_noise_is_the_product_of_character_frequencies():
    pairs = Bitext.of([("aab", "xy"), ("b", "x")])
    noise = mixture.compute_noise_probability(pairs, np.array([0.6, 0.4]), np.array([0.9, 0.1]))
    np.testing.assert_allclose(noise, [0.6 * 0.6 * 0.4 * 0.9 * 0.1, 0.4 * 0.9])


def test_context_gain_leaves_each_event_out():
    events, offsets = np.array([1, 2, 0, 1, 2, 2, 0, 2, 0]), np.array([0, 2, 5, 6])
    previous = np.roll(events, 1)
    unigrams, contexts, bigrams = Counter(events), Counter(previous), Counter(zip(previous, events, strict=True))
    gains = []
    for context, event in zip(previous, events, strict=True):
        unigram = (unigrams[event] - 1 + 2 / 3) / (len(events) - 1 + 2)
        gains.append(math.log((bigrams[context, event] - 1 + 2 * unigram) / (contexts[context] - 1 + 2) / unigram))
    expected = [sum(gains[:3]), sum(gains[3:7]), sum(gains[7:])]
    np.testing.assert_allclose(compute_context_gain(events, [previous], offsets, np.ones(3), 2.0), expected)


def test_only_words_linked_one_to_one_are_candidates():
    bitext = Bitext.of([(["a", "b", "c"], ["x", "y"]), (["a"], ["x"])])
    assert extract_linked_pairs(bitext, Links.of([[(0, 0), (1, 1), (2, 1)], [(0, 0)]])) == [("a", "x")]


@pytest.mark.parametrize("language", ["ar", "he"])
def test_real_names_are_mined_better_than_by_moses(shared_data, language):
    text = (shared_data / f"transliteration/mining.{language}-en.tsv").read_text("utf-8")
    rows = [line.split("\t") for line in text.splitlines()]
    assert compute_f1(mine([(f, e) for f, e, _ in rows]), [(f, e) for f, e, label in rows if label == "1"]) > 0.947
