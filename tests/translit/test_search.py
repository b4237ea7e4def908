import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.corpus.coded import Corpus
from smt.errors import InputError
from smt.lm import LanguageModel
from translit import FAST_SEARCH, Lexicon, SearchSettings
from translit.lexicon import NO_WORD, ROOT, compute_log_prior
from translit.search.beam import find_matches
from translit.search.calibration import compute_probabilities, fit_weights
from translit.search.features import ConfidenceWeights, SearchLanguageModels, extract_features
from translit.units import GAP


def walk_trie(lexicon, node=ROOT, prefix=""):
    trie = lexicon.trie
    yield node, prefix, trie.word_ranks[node], trie.log_priors[node]
    for child in range(trie.child_offsets[node], trie.child_offsets[node + 1]):
        yield from walk_trie(lexicon, child, prefix + lexicon.characters[trie.characters[child]])


@given(st.lists(st.text("abAé", max_size=4)))
def test_trie_holds_each_word_once_and_the_maximum_prior_below_each_node(words):
    lexicon = Lexicon.of(words)
    keys = list(dict.fromkeys(word.lower() for word in words if word))
    nodes = list(walk_trie(lexicon))
    assert {prefix: rank for _, prefix, rank, _ in nodes if rank != NO_WORD} == {key: k for k, key in enumerate(keys)}
    assert lexicon.words.words == [next(word for word in words if word.lower() == key) for key in keys]
    for _, prefix, _, log_prior in nodes[1:]:
        assert log_prior == compute_log_prior(np.array(min(k for k, key in enumerate(keys) if key.startswith(prefix))))
    prefixes = lexicon.get_prefixes(np.array([node for node, *_ in nodes]))
    assert list(map("".join, prefixes)) == [prefix for _, prefix, *_ in nodes]


def enumerate_derivations(f, e):
    if not f and not e:
        yield []
    for i, j in (1, 1), (1, 0), (0, 1):
        if len(f) >= i and len(e) >= j:
            yield from ([(f[:i] or GAP) + (e[:j] or GAP), *rest] for rest in enumerate_derivations(f[i:], e[j:]))


def train_random_model(tokens, order=3):
    return LanguageModel.train(Corpus.of(np.random.default_rng(0).choice(tokens, (60, 4)).tolist()), order)


def test_unpruned_search_sums_all_derivations():
    units = ["xa", "xb", "ya", "x" + GAP, GAP + "b"]
    joint_lm, lexicon = train_random_model(units), Lexicon.of(["ab", "a", "bab", "c", "ba"])
    words = ["xy", "z", "x", "yx"]
    expected = {}
    for row, word in enumerate(words):
        for rank, target in enumerate(lexicon.words):
            derivations = [d for d in enumerate_derivations(word, target) if set(d) <= set(units)]
            if derivations:
                expected[row, rank] = np.logaddexp.reduce(list(map(joint_lm.log_probability, derivations)))
    rows, nodes, scores = find_matches(Corpus.of(words), np.full(10, -np.inf), joint_lm, lexicon, SearchSettings())
    keys = zip(rows, lexicon.trie.word_ranks[nodes], strict=True)
    assert dict(zip(keys, scores, strict=True)) == pytest.approx(expected, abs=1e-3)


def test_features_match_their_definitions():
    characters = train_random_model(["a", "b"])
    models = SearchLanguageModels(train_random_model(["aa", "ab", "bb", "ba", GAP + "b"]), characters, characters)
    words, lexicon = ["ab", "", "b", "ba"], Lexicon.of(["ba", "b", "abb", "ab"])
    rows, ranks, features = extract_features(words, models, lexicon, SearchSettings())
    assert set(rows) == {0, 2, 3}
    for row, rank, values in zip(rows, ranks, features, strict=True):
        source, target, actual = words[row], lexicon.words[rank], ConfidenceWeights(*values)
        assert actual.source == pytest.approx(characters.log_probability(source))
        assert actual.target == pytest.approx(characters.log_probability(target))
        assert (actual.source_length, actual.target_length) == (len(source), len(target))
        assert actual.identical == (source == target)


def test_fast_search_agrees_with_the_default(model, lexicon, generator):
    words = [source for source, _ in generator.make_names(200) + generator.make_translations(200)]
    model = model.calibrated(lexicon)
    expected, actual = (model.search(words, lexicon, 1, settings=s) for s in (SearchSettings(), FAST_SEARCH))
    assert sum(map(bool, expected)) > 180
    assert sum(dict(first).keys() != dict(second).keys() for first, second in zip(expected, actual, strict=True)) < 8


@pytest.mark.parametrize(("max_cost", "expected"), [(None, [True, True]), (8, [True, False])])
def test_max_cost_ends_the_search_for_an_implausible_match(model, max_cost, expected):
    lexicon, settings = Lexicon.of(["kalima", "boeeteeura"]), SearchSettings(beam_width=100, max_cost=max_cost)
    assert list(map(bool, model.search(["καλιμα", "βοτυρα"], lexicon, threshold=0, settings=settings))) == expected


@pytest.mark.parametrize("fields", [{"beam_size": 0}, {"beam_width": -1}, {"max_cost": np.nan}])
def test_invalid_search_settings_are_rejected(fields):
    with pytest.raises(InputError, match=f"`{next(iter(fields))}` must be at least"):
        SearchSettings(**fields)


def test_calibration_recovers_the_generating_weights():
    rng = np.random.default_rng(0)
    expected, rows = np.array([-1.0, 2.0, -0.5]), np.repeat(np.arange(4000), 3)
    features = np.column_stack([np.ones(len(rows)), rng.normal(size=(len(rows), 2))])
    utilities = np.column_stack([(features @ expected).reshape(-1, 3), np.zeros(4000)]) + rng.gumbel(size=(4000, 4))
    is_correct = (utilities.argmax(axis=1)[:, None] == np.arange(3)).ravel()
    weights = fit_weights(features, rows, is_correct, np.array([5.0, -5.0, 5.0]))
    np.testing.assert_allclose(weights, expected, atol=0.12)
    assert compute_probabilities(features, rows, weights).sum() == pytest.approx(is_correct.sum(), rel=0.01)
