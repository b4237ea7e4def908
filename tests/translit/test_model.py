import json
import unicodedata

import numpy as np
import pytest

from smt.errors import InputError
from smt.executor import Executor
from translit import Lexicon, Transliterator, TranslitSettings
from translit.generation import RankingWeights


def test_new_names_are_transliterated(model, generator):
    names = generator.make_names(200)
    nbest_lists = model.transliterate([source for source, _ in names], 10)
    assert (
        np.mean([candidates[0].word == target for candidates, (_, target) in zip(nbest_lists, names, strict=True)])
        > 0.9
    )
    for candidates in nbest_lists:
        scores = [candidate.score for candidate in candidates]
        assert len({candidate.word for candidate in candidates}) == len(candidates) <= 10
        assert scores == sorted(scores, reverse=True) and sum(scores) <= 1 + 1e-9


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("ΚΑΛΙΜΑ", "kalima"),
        ("καλίμα", "kalima"),
        (unicodedata.normalize("NFD", "καλίμα"), "kalima"),
        ("καλι\u200bμα", "kalima"),
        ("καλι-μα7", "kali-ma7"),
        ("καλι字μα", "kali字ma"),
        ("<s>|[]", "<s>|[]"),
        ("\u200c", "\u200c"),
    ],
)
def test_variants_and_unknown_characters_do_not_lose_the_word(model, word, expected):
    assert model.transliterate([word])[0][0].word == expected


def test_search_finds_names_and_rejects_other_words(model, lexicon, generator):
    names, others = generator.make_names(200), generator.make_translations(200)
    calibrated = model.calibrated(lexicon)
    nbest_lists = calibrated.search([source for source, _ in names], lexicon)
    assert (
        np.mean(
            [
                bool(candidates) and candidates[0].word == e
                for candidates, (_, e) in zip(nbest_lists, names, strict=True)
            ]
        )
        > 0.9
    )
    assert not any(calibrated.search([source for source, _ in others] + ["", "7", "字", "α" * 999], lexicon))
    absent = [source for source, target in generator.make_names(200) if target not in lexicon.words]
    assert sum(map(bool, calibrated.search(absent, lexicon))) < 20


def test_candidates_keep_the_case_and_accents_of_the_lexicon():
    model = Transliterator.train([("καλι", "kalí"), ("λικα", "líka")])
    assert model.search(["καλι"], Lexicon.of(["Kalí", "kalí"]), threshold=0)[0][0].word == "Kalí"


def test_learning_mines_a_sample_and_calibrates(generator):
    names, unseen = generator.make_names(1500), generator.make_names(100)
    lexicon = Lexicon.of(target for _, target in unseen + names)
    model = Transliterator.learn(names + generator.make_translations(4500), lexicon, TranslitSettings(mined_pairs=3000))
    nbest_lists = model.search([source for source, _ in unseen], lexicon)
    assert (
        sum(
            bool(candidates) and candidates[0].word == e for candidates, (_, e) in zip(nbest_lists, unseen, strict=True)
        )
        > 90
    )
    assert 200 < len(model.held_out) < 400


@pytest.mark.parametrize("pairs", [[], [("α", "b")], [("σκυλος", "dog"), ("γατα", "cat")], [("same", "same")] * 9])
def test_model_without_transliterations_returns_no_candidates(pairs, lexicon, tmp_path):
    Transliterator.learn(pairs, lexicon).save(tmp_path)
    model = Transliterator.load(tmp_path)
    assert model.search(["γατα"], lexicon) == model.transliterate(["γατα"]) == [[]]


def test_tuning_follows_the_development_set(generator):
    """A final κ is mostly k in training, and always ck in the development names."""
    names = [(f + "κ", e + ("k" if k % 4 else "ck")) for k, (f, e) in enumerate(generator.make_names(600))]
    dev = [(f + "κ", e + "ck") for f, e in generator.make_names(400)]

    def compute_accuracy(model):
        nbest_lists = model.transliterate([source for source, _ in dev])
        return np.mean([candidates[0].word == target for candidates, (_, target) in zip(nbest_lists, dev, strict=True)])

    untuned, tuned = Transliterator.train(names), Transliterator.train(names, dev=dev)
    assert untuned.weights == RankingWeights()
    assert compute_accuracy(tuned) > compute_accuracy(untuned) + 0.2


def test_results_are_independent_of_storage_and_thread_count(model, model_directory, lexicon, generator, tmp_path):
    words = [source for source, _ in generator.make_names(600)]
    lexicon.save(tmp_path)
    loaded, executor = Transliterator.load(model_directory), Executor(3)
    assert loaded.transliterate(words, 3, executor) == model.transliterate(words, 3)
    assert loaded.search(words, Lexicon.load(tmp_path), executor=executor) == model.search(words, lexicon)


def test_stored_weights_are_independent_of_key_order(model, lexicon, generator, tmp_path):
    model.save(tmp_path)
    manifest = tmp_path / "model.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()), sort_keys=True))
    loaded, words = Transliterator.load(tmp_path), [source for source, _ in generator.make_names(20)]
    assert loaded.transliterate(words, 3) == model.transliterate(words, 3)
    assert loaded.search(words, lexicon) == model.search(words, lexicon)


def test_urdu_letters_are_not_normalised_as_persian():
    pairs = [("بے", "be"), ("بی", "bi"), ("نے", "ne"), ("نی", "ni"), ("کے", "ke"), ("کی", "ki")]
    model = Transliterator.train(pairs, TranslitSettings(languages=("ur", "en")))
    assert [best.word for (best,) in model.transliterate(["بے", "بی"])] == ["be", "bi"]
    reverse = Transliterator.train([(e, f) for f, e in pairs], TranslitSettings(languages=("en", "ur")))
    assert reverse.transliterate(["be"])[0][0].word == "بے"
    assert reverse.search(["be"], Lexicon.of(["بی", "بے"], "ur"), threshold=0)[0][0].word == "بے"


def test_unseen_hangul_syllable_is_transliterated_through_its_jamo():
    syllables = {"나": "na", "노": "no", "니": "ni", "마": "ma", "모": "mo", "사": "sa", "소": "so", "시": "si"}
    model = Transliterator.train([(f + g, e + h) for f, e in syllables.items() for g, h in syllables.items()])
    assert model.transliterate(["미나"])[0][0].word == "mina"


def test_a_word_gets_the_same_candidates_alone_and_in_a_batch(model, lexicon, generator):
    words = [source for source, _ in generator.make_names(5)]
    for apply in (model.transliterate, lambda batch, nbest: model.search(batch, lexicon, nbest)):
        for word, candidates in zip(words, apply(words, 3), strict=True):
            assert dict(apply([word], 3)[0]) == pytest.approx(dict(candidates))


@pytest.mark.parametrize(
    ("words", "nbest", "message"),
    [
        (["α"], 0, "1 to 1,000"),
        (["α"], 10**6, "1 to 1,000"),
        ("καλι", 1, "list of words"),
        (["α" * 10_000], 1, "1,000"),
    ],
)
def test_errors_state_the_limits(model, lexicon, words, nbest, message):
    with pytest.raises(InputError, match=message):
        model.transliterate(words, nbest)
    with pytest.raises(InputError, match=message):
        model.search(words, lexicon, nbest)
