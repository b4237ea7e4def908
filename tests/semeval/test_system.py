import unicodedata

import numpy as np
import pandas as pd
import pytest

import semeval
from semeval import System, TranslationMethod
from smt.errors import InputError

DE_FA = ("de", "fa")
VARIED_PAIRS = [
    ("Hund", "سگ"),
    ("Fahrradreifenhändler", "دوچرخه"),
    ("Apfelbäumen", "ساختمان"),
    ("grüner Apfelbaum", "درخت بزرگ"),
    ("Bluetooth-Headset", "مارادونا"),
    ("Smartphones", "بیولوژیست"),
    ("Wozniak", "رادیو"),
]


@pytest.mark.parametrize(
    ("term", "synonym", "related", "unrelated"),
    [
        ("en:couch", "en:sofa", "en:table", "en:volcano"),
        ("de:Hund", "fa:سگ", "fa:گربه", "fa:کتاب"),
        ("fa:باران", "en:rain", "en:cloud", "en:keyboard"),
        ("de:Arzt", "de:Mediziner", "de:Krankenhaus", "de:Banane"),
    ],
)
def test_scores_fall_from_synonyms_to_unrelated_terms(system, term, synonym, related, unrelated):
    scores = [system.similarity(term, other) for other in (synonym, related, unrelated)]
    assert 4 >= scores[0] > scores[1] > scores[2] >= 0
    assert scores[0] > 3 > 1.5 > scores[2]


def test_sample_scores_correlate_with_gold(system):
    assert semeval.evaluate(system, semeval.read_sample([DE_FA])).sets["de-fa"].score.official > 0.55


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("de:Fußgänger", "DE:fußgänger"),
        ("de:Fußgänger", "deu:FUSSGÄNGER"),
        ("de:Hund", "de:HUND"),
        ("de:Tür", unicodedata.normalize("NFD", "de: Tür\u200b")),
        ("en:ice cream", "en:Ice_Cream"),
        ("fa:کتاب", "fa:كِتـاب"),
        ("fa:پیاده\u200cرو", "fa:پياده رو"),
        ("fa:پیاده\u200cرو", "fa:پیادهرو"),
        ("fa:کتاب\u200cها", "fa:کتاب ها"),
    ],
)
def test_variant_spellings_give_the_same_score(system, clean, typed):
    assert system.similarity(typed, "en:street") == pytest.approx(system.similarity(clean, "en:street"), abs=1e-5)


def test_case_distinguishes_words(system):
    assert system.similarity("en:Turkey", "en:Greece") > system.similarity("en:turkey", "en:Greece")
    assert system.similarity("de:Arm", "en:elbow") > system.similarity("de:arm", "en:elbow")


@pytest.mark.parametrize(
    ("term", "method", "translation"),
    [
        ("en:dog", TranslationMethod.DIRECT, "dog"),
        ("de:Hund", TranslationMethod.DICTIONARY, "dog"),
        ("de:Apfelbäumen", TranslationMethod.LEMMA, "apple"),
        ("de:Fahrradreifenhändler", TranslationMethod.COMPOUND, "dealer"),
        ("fa:مارادونا", TranslationMethod.TRANSLIT, "maradona"),
        ("de:Wozniak", TranslationMethod.SPELLING, "wozniak"),
    ],
)
def test_explanation_names_the_translation_method(system, term, method, translation):
    result = system.explain(term, "en:thing").first
    assert result.route is method
    assert any(translation in phrase.lower() for phrase, _ in result.translations)
    assert sum(weight for _, weight in result.translations) == pytest.approx(1)
    assert result.oov_before == (method in (TranslationMethod.TRANSLIT, TranslationMethod.SPELLING))


def test_scores_are_independent_of_batch_and_order(system):
    expected = system.scores(VARIED_PAIRS, DE_FA)
    assert [system.similarity(f"de:{de}", f"fa:{fa}") for de, fa in VARIED_PAIRS] == pytest.approx(expected, abs=1e-4)
    assert system.scores([pair[::-1] for pair in VARIED_PAIRS], ("fa", "de")) == pytest.approx(expected, abs=1e-4)


def test_arrays_and_data_frames_are_accepted(system):
    expected, frame = system.scores(VARIED_PAIRS, DE_FA), pd.DataFrame(VARIED_PAIRS, columns=["de", "fa"])
    assert system.scores(frame, DE_FA) == system.scores(np.array(VARIED_PAIRS), DE_FA) == expected
    assert np.array_equal(system.vectors(frame["de"], "de"), system.vectors(list(frame["de"]), "de"))


@pytest.mark.parametrize("step", ["lemmas", "compounds", "translit", "spelling", "paraphrases", "calibration"])
def test_dropping_a_step_changes_scores(system, step):
    assert semeval.load(without=[step]).scores(VARIED_PAIRS, DE_FA) != system.scores(VARIED_PAIRS, DE_FA)


def test_vectors_share_one_space(system):
    (dog, uncovered), (english,) = system.vectors(["Hund", "???"], "de"), system.vectors(["dog"], "en")
    assert dog @ english > 0.8
    assert not np.any(uncovered)


def test_saved_system_is_self_contained_and_keeps_its_languages(system, tmp_path):
    system.save(tmp_path / "system", DE_FA)
    with pytest.raises(InputError, match="languages fa, which saving would remove"):
        system.save(tmp_path / "system", ["de"])
    saved = System.load((tmp_path / "system").rename(tmp_path / "moved"))
    assert saved.compare(VARIED_PAIRS, DE_FA) == system.compare(VARIED_PAIRS, DE_FA)
    assert (saved.languages, saved.signature) == (("en", "de", "fa"), system.signature)


@pytest.mark.parametrize(
    ("first", "message"),
    [("xx:word", r"there is for en, ar, .*lexicons/NAME\.xx-en"), ("Hund", "de:Hund"), ("de:" + "a" * 10_000, "1,000")],
    ids=["unknown language", "no language", "too long"],
)
def test_invalid_terms_are_rejected(system, first, message):
    with pytest.raises(InputError, match=message):
        system.similarity(first, "en:dog")


def test_added_language_changes_no_other_scores(system, tmp_path):
    (tmp_path / "lexicons").mkdir()
    (tmp_path / "lexicons" / "mine.en-eo.csv").write_text("dog,hundo\nbicycle,hundo\ncat,kato\nbook,libro\n")
    extended = semeval.load(corpora=tmp_path)
    assert extended.similarity("eo:kato", "en:kitten") > 2.5 > extended.similarity("eo:libro", "en:kitten")
    for pairs, languages in (VARIED_PAIRS, DE_FA), ([("dog", "bicycle")], ["en"]):
        assert extended.scores(pairs, languages) == system.scores(pairs, languages)


def test_parallel_text_adds_a_decoder_and_transgram_vectors(toy_corpora):
    for path in list((toy_corpora / "parallel").iterdir()):
        path.rename(path.with_name(path.name.replace("de", "eo")))
    pairs = [("der kleine hund", "dog"), ("könig", "letter")]
    system = semeval.load(corpora=toy_corpora)
    assert system.explain("eo:der kleine hund", "en:dog").first.route is TranslationMethod.DECODER
    for step in ("decoder", "transgram"):
        assert semeval.load(corpora=toy_corpora, without=step).scores(pairs, "eo-en") != system.scores(pairs, "eo-en")


def test_unequal_bitext_is_rejected_before_any_training(tmp_path):
    (tmp_path / "parallel").mkdir()
    (tmp_path / "parallel" / "mine.eo-en.eo").write_text("hundo\nkato\n")
    (tmp_path / "parallel" / "mine.eo-en.en").write_text("dog\n")
    with pytest.raises(InputError, match=r"has 2 lines but .* has 1"):
        semeval.load(corpora=tmp_path, cache=tmp_path / "cache").similarity("de:Hund", "eo:kato")
    assert not list(tmp_path.rglob("model.json"))


@pytest.mark.parametrize("pairs", [("ab", "cd"), [("Hund", "سگ", 4.0)]])
def test_malformed_pairs_are_rejected(system, pairs):
    with pytest.raises(InputError, match="is no pair"):
        system.scores(pairs, "de-fa")


def test_string_is_not_iterated_as_characters(system):
    assert system.check_languages("DE_fa") == ["de", "fa"]
    with pytest.raises(InputError, match="a list of terms"):
        system.vectors("Hund", "de")


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("similarity", (np.nan, "en:dog"), "must be text"),
        ("translate", (None, "de"), "must be text"),
        ("scores", ([None], "de-en"), "is no pair"),
        ("neighbours", ("en:dog", "de", 2.5), "`count` must be"),
        ("neighbours", ("en:dog", "de", None), "`count` must be"),
    ],
)
def test_arguments_of_the_wrong_type_are_rejected(system, method, arguments, message):
    with pytest.raises(InputError, match=message):
        getattr(system, method)(*arguments)
