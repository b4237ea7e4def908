import pickle
import tarfile
import unicodedata
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from smt.align import Aligner, AlignModel, AlignSettings, Gold, Method, align, inference, symmetrise
from smt.corpus.coded import Bitext
from smt.corpus.links import Links
from smt.errors import InputError
from smt.executor import Executor


def compute_aer(links, gold_links):
    return Gold(Links.of(gold_links), Links.of(gold_links)).score(links).aer


def align_pair(aligner, source, target):
    return aligner.align(Bitext.of([(source.split(), target.split())])).sentence(0)


@pytest.mark.parametrize("model", AlignModel)
@pytest.mark.parametrize("textbook", [False, True])
def test_planted_links_are_recovered(make_planted_text, model, textbook):
    text, gold_links = make_planted_text(1500, 2, 12)
    settings = AlignSettings.make_textbook(model) if textbook else AlignSettings(model)
    assert compute_aer(align(Bitext.of(text), settings), gold_links) < 0.01


@pytest.mark.parametrize(
    ("pair_count", "min_length", "max_length", "word_count"), [(5000, 1, 3, 1000), (60, 200, 250, 1000)]
)
def test_very_short_and_very_long_pairs(make_planted_text, pair_count, min_length, max_length, word_count):
    text, gold_links = make_planted_text(pair_count, min_length, max_length, word_count)
    assert compute_aer(align(Bitext.of(text), AlignSettings(iteration_count=5)), gold_links) < 0.02


def test_character_level_alignment():
    names = ["anna", "boris", "irina", "ivan", "nina", "roman", "marina", "anton", "tamara", "vitas", "saba", "otar"]
    cyrillic = str.maketrans("abimnorstv", "абимнорств")
    links = align(Bitext.of((name, name.translate(cyrillic)) for name in names))
    assert list(links) == [[(i, i) for i in range(len(name))] for name in names]


def test_hmm_disambiguates_repeated_words(make_planted_text):
    text, _ = make_planted_text(500, 2, 12, word_count=30)
    pair = Bitext.of([tuple([chr(script + word) for word in (2, 1, 4, 1, 5)] for script in (0x4E00, 0xAC00))])
    hmm, ibm1 = (
        Aligner.train(Bitext.of(text), AlignSettings(model, tension=0, method="posterior")) for model in ("hmm", "ibm1")
    )
    assert hmm.align(pair).sentence(0) == [(i, i) for i in range(5)] != ibm1.align(pair).sentence(0)


def test_uniform_link_aligns_distant_verb(toy, aligner):
    pair = "das kind hat das schöne buch gemalt .", "the child has painted the beautiful book ."
    assert align_pair(aligner, *pair) == [(0, 0), (1, 1), (2, 2), (3, 4), (4, 5), (5, 6), (6, 3), (7, 7)]
    assert (6, 3) not in align_pair(
        Aligner.train(toy, AlignSettings(uniform_link_probability=0, method="posterior")), *pair
    )


@pytest.mark.parametrize(
    ("pair", "without"),
    [
        (("kindern buchs", "books children"), {"stem_length": 0}),
        (("teleskop universität", "university telescope"), {"cognate_prior_weight": 0}),
    ],
)
def test_unknown_words_are_linked_by_stem_and_cognate_prior(toy, pair, without):
    full, plain = (Aligner.train(toy, AlignSettings("ibm1", method="posterior", **change)) for change in ({}, without))
    assert align_pair(full, *pair) == [(0, 1), (1, 0)] != align_pair(plain, *pair)


def test_links_are_invariant_to_case_and_unicode_form(toy, aligner):
    recased = Bitext(toy.source.map_tokens(lambda word: unicodedata.normalize("NFD", word.title())), toy.target)
    assert list(aligner.align(recased)) == list(align(recased)) == list(aligner.align(toy))


def test_empty_and_overlong_pairs_are_skipped_and_counted(toy, aligner, caplog):
    pairs = list(zip(toy.source, toy.target, strict=True))
    links = align(Bitext.of([([], ["the"]), *pairs, (["das"] * 251, ["dog"]), ([], [])]))
    assert list(links) == [[], *aligner.align(toy), [], []]
    assert "Skipped 3 of 403 pairs" in caplog.text


@pytest.mark.parametrize("pairs", [[], [([], ["a"])]])
def test_unusable_text_is_rejected_for_training_but_can_be_aligned(aligner, pairs):
    with pytest.raises(InputError, match="No usable pair"):
        Aligner.train(Bitext.of(pairs))
    assert list(aligner.align(Bitext.of(pairs))) == [[]] * len(pairs)


@pytest.mark.parametrize("model", AlignModel)
def test_saved_aligner_reproduces_links_in_any_batch(toy, tmp_path, model):
    trained = Aligner.train(toy, AlignSettings(model))
    trained.save(tmp_path / "model")
    loaded, expected = Aligner.load(tmp_path / "model"), list(trained.align(toy))
    assert list(loaded.align(toy)) == expected
    for row in range(0, len(toy), 20):
        assert (
            align_pair(loaded, " ".join(toy.source.get_sentence(row)), " ".join(toy.target.get_sentence(row)))
            == expected[row]
        )


class PicklingExecutor(Executor):
    """Shares no memory with its caller, like a cluster."""

    def map(self, function, shards, *shared):
        for shard in shards:
            function, arguments = pickle.loads(pickle.dumps((function, (shard, *shared))))
            yield pickle.loads(pickle.dumps(function(*arguments)))


@pytest.mark.parametrize("executor", [Executor(3), PicklingExecutor()])
def test_model_is_independent_of_executor(toy, monkeypatch, executor):
    monkeypatch.setattr(inference, "SHARD_CELLS", 3000)
    assert len(inference.split_shards(toy)) > 8
    settings = AlignSettings(max_entries=512)
    serial, other = Aligner.train(toy, settings), Aligner.train(toy, settings, executor)
    for expected, actual in zip(serial.levels, other.levels, strict=True):
        assert len(expected.table.counts) <= 1024
        np.testing.assert_array_equal(expected.table.counts, actual.table.counts)
    np.testing.assert_array_equal(serial.transition_models[1].weights, other.transition_models[1].weights)
    np.testing.assert_array_equal(
        serial.compute_posteriors(toy).probabilities, other.compute_posteriors(toy, executor).probabilities
    )
    assert list(serial.align(toy)) == list(other.align(toy, executor))


def test_methods_are_symmetrisations_of_the_two_directions(toy, aligner):
    forward, reverse = (aligner.linking(method).align(toy) for method in (Method.FORWARD, Method.REVERSE))
    assert all(len({j for _, j in links}) == len(links) for links in forward)
    assert all(len({i for i, _ in links}) == len(links) for links in reverse)
    assert list(aligner.linking(Method.GROW_DIAG_FINAL_AND).align(toy)) == list(symmetrise(forward, reverse))


def test_a_lower_threshold_only_adds_links(toy, aligner):
    few, many = (aligner.linking(threshold=threshold).align(toy) for threshold in (0.9, 0.01))
    assert len(few.source) < len(many.source)
    assert all(set(some) <= set(more) for some, more in zip(few, many, strict=True))


def test_swapping_the_sides_swaps_the_links(toy, aligner):
    assert [sorted(links) for links in align(toy.swap_sides()).swap_sides()] == list(aligner.align(toy))


@pytest.mark.parametrize(
    "change",
    [{"model": "ibm4"}, {"threshold": 1}, {"iteration_count": -1}, {"smoothing": np.nan}, {"max_length": 1001}],
)
def test_invalid_settings_are_rejected_by_name(change):
    with pytest.raises(InputError, match=next(iter(change))):
        replace(AlignSettings(), **change)


def test_aer_on_20000_hansards_pairs(shared_data):
    directory = shared_data / "hansards"
    text, gold = (
        Bitext.read(directory / "train.en.xz", directory / "train.fr.xz"),
        Gold.read(directory / "gold.en-fr.txt", True),
    )
    links = align(text.select(range(len(text) - 20000, len(text))))
    assert gold.score(links.slice(len(links) - len(gold), len(links))).aer < 0.06


@pytest.mark.parametrize("method", [Method.CLASSIFIER, Method.POSTERIOR])
def test_posteriors_above_threshold_are_the_links(toy, aligner, method):
    bitext, model = Bitext.of([([], ["the"]), *zip(toy.source, toy.target, strict=True)]), aligner.linking(method)
    posteriors = model.compute_posteriors(bitext)
    assert 0.01 < posteriors.probabilities.min() < 0.5 < posteriors.probabilities.max() < 1.001
    rows = map(posteriors.get_sentence, range(len(bitext)))
    assert [[link for link in row if row[link] > 0.5] for row in rows] == list(model.align(bitext))


def test_posteriors_are_independent_of_batch(toy, aligner):
    posteriors = aligner.compute_posteriors(toy)
    for row in range(0, len(toy), 40):
        pair = Bitext.of([(toy.source.get_sentence(row), toy.target.get_sentence(row))])
        assert aligner.compute_posteriors(pair).get_sentence(0) == posteriors.get_sentence(row)


@pytest.mark.parametrize(("compound", "words"), [("kreditkarte", "credit card"), ("bahnhof", "train station")])
def test_compound_is_linked_to_both_of_its_translations(toy, compound, words):
    pairs = list(zip(toy.source, toy.target, strict=True))
    compound_pairs = [
        (" ".join(source).replace("buch", compound).split(), " ".join(target).replace("book", words).split())
        for source, target in pairs
        if "buch" in source
    ][:15]
    links = list(align(Bitext.of(compound_pairs + pairs)))
    translations = [
        " ".join(target[j] for i, j in row if source[i] == compound)
        for (source, target), row in zip(compound_pairs, links, strict=False)
    ]
    assert translations.count(words) >= 12


@pytest.mark.parametrize("model", AlignModel)
def test_continued_training_learns_new_words_and_keeps_old_ones(make_planted_text, tmp_path, model):
    old_text, old_gold_links = make_planted_text(600, 2, 12, word_count=100)
    text, gold_links = make_planted_text(600, 2, 12, word_count=100, seed=1)
    new_text = [tuple([chr(ord(word) + 500) for word in side] for side in pair) for pair in text]
    Aligner.train(Bitext.of(old_text), AlignSettings(model)).save(tmp_path / "old")
    old = Aligner.load(tmp_path / "old")
    continued = old.continue_training(Bitext.of(new_text))
    assert compute_aer(old.align(Bitext.of(new_text)), gold_links) > 0.1
    assert compute_aer(continued.align(Bitext.of(new_text + old_text)), gold_links + old_gold_links) < 0.01
    joint = Aligner.train(Bitext.of(old_text + new_text), AlignSettings(model))
    for name in ("hashes", "inverse_frequencies"):
        np.testing.assert_array_equal(
            getattr(continued.levels[-1].source, name), getattr(joint.levels[-1].source, name)
        )
    np.testing.assert_array_equal(continued.statistics.target.token_counts, joint.statistics.target.token_counts)


def test_version_1_aligner_takes_the_classifier_and_further_training(toy, tmp_path):
    with tarfile.open(Path(__file__).parents[2] / "stored" / "0.1.0.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    old = Aligner.load(tmp_path / "aligner")
    assert old.settings == AlignSettings(method=Method.POSTERIOR)
    old.continue_training(toy).save(tmp_path / "new")
    for model in (old, Aligner.load(tmp_path / "new")):
        links = align_pair(model.linking(Method.CLASSIFIER), "der mann sieht das buch", "the man sees the book")
        assert links == [(i, i) for i in range(5)]
