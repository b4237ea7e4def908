import gzip
import importlib
from pathlib import Path

import numpy as np
import pytest

from semeval.bundle import Lemma, Synset

pytest.importorskip("wordfreq")


@pytest.fixture
def builder(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    return lambda name: importlib.import_module(f"scripts.bundle.{name}")


@pytest.fixture
def vocabulary(builder):
    words = ["the", "see", "dog", "old", "house", "hound", "paris"]
    synset = Synset("1-n", (Lemma("dog", 1, 9), Lemma("hound", 2, 0)), (), "")
    lemmas = {name.lower(): name for name in ("see", "dog", "house", "hound", "Paris")}
    ranks = {word: 1000 * rank for rank, word in enumerate(words)}
    return builder("selection").EnglishVocabulary(ranks, lemmas, {synset.id: synset})


def test_ding_entries_lose_their_markup_plurals_and_examples(builder, tmp_path):
    path = tmp_path / "de-en"
    lines = [
        "# A comment",
        "Hund {m} [zool.]; Köter {m} (a; b) | Hunde {pl} | Wachhund {m} | Er bellt."
        " :: dog /D/ | dogs | watchdog | He barks.",
        "jdn./etw. sehen {vt} :: to see sb./sth.",
    ]
    path.write_text("\n".join(lines))
    ding = builder("ding")
    expected = [("Hund", "dog"), ("Köter", "dog"), ("Wachhund", "watchdog"), ("sehen", "see")]
    assert list(ding.read_terms(path)) == expected
    assert list(ding.read_examples(path)) == [("Er bellt.", "He barks.")]


def test_cedict_skips_references_and_lists_common_words_before_names(builder, tmp_path):
    path = tmp_path / "cedict.gz"
    lines = ["馬 马 [Ma3] /surname Ma/Malaysia/", "馬 马 [ma3] /horse/CL:匹[pi3]/knight (in chess); cavalry/"]
    path.write_bytes(gzip.compress("\n".join(lines).encode()))
    glosses = [(term, gloss.strip()) for term, gloss in builder("cjk").read_cedict(path)]
    assert glosses == [("马", "horse"), ("马", "knight"), ("马", "cavalry"), ("马", "Malaysia")]


def test_buckwalter_gives_lemmas_and_broken_plurals_in_arabic_script(builder, tmp_path):
    path = tmp_path / "dictStems"
    lines = [";; katab-u_1", "ktb\tkatab\tPV\twrite", "ktb\tkotub\tIV\twrite", ";; qalam_1", "qlm\tqalam\tNdu\tpen"]
    path.write_text("\n".join([*lines, ">qlAm\t>aqolAm\tN\tpens"]))
    assert list(builder("buckwalter").read_stems(path)) == [("كتب", "write"), ("قلم", "pen"), ("أقلام", "pens")]


def test_transducer_paths_end_at_their_tags_and_avoid_cycles(builder):
    arcs = ["0 1 ö e", "1 2 l l", "2 3 <n> e", "3 4 ε <n>", "0 5 x x", "5 5 x x", "5 4 <num> <num>", "4"]
    text = "\n".join(arcs).replace(" ", "\t")
    assert list(builder("apertium").list_lemma_pairs(text)) == [("öl", "ele")]


@pytest.mark.parametrize(("pointed", "expected"), [("שֻׁלְחָן", "שולחן"), ("סִפּוּר", "סיפור"), ("כֶּלֶב", "כלב")])
def test_pointed_hebrew_gets_its_usual_unpointed_spelling(builder, pointed, expected):
    assert builder("spelling").spell_unpointed_hebrew(pointed) == expected


def test_selection_drops_markup_definitions_and_foreign_scripts(builder, vocabulary):
    pairs = [
        ("соба́ка (f)", "Dog"),
        ("собака", "the old hound"),
        ("видеть", "to see sth."),
        ("Париж", "Paris"),
        ("dom", "house"),
        ("изба", "izba"),
    ]
    entries = builder("selection").select_entries(pairs, "ru", vocabulary, restore_case=True)
    assert entries == [("Париж", "Paris"), ("видеть", "see"), ("собака", "dog")]


def test_triangulation_prefers_what_two_routes_confirm(builder):
    german = [("castillo", "Schloss"), ("nuez", "Nuss")], [("Schloss", "lock"), ("Schloss", "castle"), ("Nuss", "nut")]
    french = [("castillo", "château")], [("château", "castle"), ("château", "winery")]
    assert list(builder("triangulation").select_confirmed([german, french])) == [
        ("castillo", "castle"),
        ("nuez", "nut"),
    ]


def test_cognates_ignore_accents_and_short_words(builder):
    assert builder("bridges").find_cognates(["dĺžka", "pes", "mesto"], ["délka", "pes", "město"]) == [
        ("mesto", "město")
    ]


def test_weights_estimate_the_probability_that_an_entry_is_right(builder, vocabulary):
    calibration = builder("calibration")
    entries = builder("entries").Entries("fr", vocabulary, {})
    candidates = [calibration.Candidate("fort", "dog", (1,)), calibration.Candidate("vague", "dog", (0,))]
    for index in range(400):
        is_confident, term = index % 2, str(index)
        entries.weights[term] = {"dog" if index // 2 % 10 < (8 if is_confident else 3) else "house": 1}
        entries.source_counts[term] = 3
        candidates.append(calibration.Candidate(term, "dog", (is_confident,)))
    vocabulary.synsets.clear()  # so that every term accepts one translation
    assert calibration.weight_candidates(candidates, entries) == [("fort", "dog", "0.8"), ("vague", "dog", "0.3")]


def test_neighbours_equal_brute_force_csls(builder):
    induction, random = builder("induction"), np.random.default_rng(0)
    queries, targets = (induction.centre_rows(random.normal(size=(size, 8)).astype(np.float32)) for size in (600, 50))
    rows, cosines, _ = induction.find_neighbours(queries, targets, 4)
    all_cosines = queries @ targets.T
    hubness = np.sort(all_cosines, axis=0)[-induction.HUBNESS_NEIGHBOUR_COUNT :].mean(axis=0)
    assert np.array_equal(rows, np.argsort(hubness - 2 * all_cosines)[:, :4])
    assert np.allclose(cosines, np.take_along_axis(all_cosines, rows, axis=1), atol=1e-5)


def test_gale_church_finds_a_split_sentence(builder):
    boundaries = builder("europarl").align_by_length(np.array([50, 200, 30, 120]), np.array([52, 95, 104, 29, 125]))
    assert boundaries == [(0, 0), (1, 1), (2, 3), (3, 4), (4, 5)]
