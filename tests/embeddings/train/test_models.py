"""Whole models on synthetic text: each sentence has one topic, and languages differ only in their word prefix."""

from dataclasses import replace

import numpy as np
import pytest

from embeddings import train
from embeddings.train import (
    CbowSettings,
    FrozenTransgramSettings,
    JointSettings,
    RnnSettings,
    Settings,
    SkipgramSettings,
)
from embeddings.vectors import Vectors
from smt.corpus.coded import Bitext, Corpus
from smt.corpus.links import Links
from smt.errors import InputError
from smt.executor import Executor

TOPIC_COUNT, WORD_COUNT = 8, 80
SMALL_MODEL = {"dimensions": 24, "sample": 0}
MONOLINGUAL_MODELS = {
    "skipgram": (train.skipgram, SkipgramSettings(**SMALL_MODEL)),
    "positional": (train.skipgram, SkipgramSettings(**SMALL_MODEL, positional=True)),
    "hierarchical cbow": (train.cbow, CbowSettings(**SMALL_MODEL)),
    "sampled cbow": (train.cbow, CbowSettings(**SMALL_MODEL, hierarchical=False)),
    "rnn": (train.rnn, RnnSettings(dimensions=24)),
}


def draw_sentences(seed, sentence_count=3000):
    """Return sentences of six word ids that share a topic, which is the id modulo `TOPIC_COUNT`."""
    rng = np.random.default_rng(seed)
    return rng.integers(TOPIC_COUNT, size=(sentence_count, 1)) + TOPIC_COUNT * rng.integers(
        WORD_COUNT // TOPIC_COUNT, size=(sentence_count, 6)
    )


def make_corpus(language, sentences):
    return Corpus.of([f"{language}{word_id}" for word_id in sentence] for sentence in sentences)


def make_bitext(language, seed):
    """The pivot's side is in reverse order."""
    sentences = draw_sentences(seed)
    return Bitext(make_corpus(language, sentences), make_corpus("en", sentences[:, ::-1]))


def get_vectors_by_id(vectors, language):
    return vectors.normalised_matrix[
        [vectors.vocabulary.index[f"{language}{word_id}"] for word_id in range(WORD_COUNT)]
    ]


def find_nearest_rows(first, second):
    return (first @ second.T).argmax(axis=1)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("model", MONOLINGUAL_MODELS)
def test_nearest_neighbour_has_the_same_topic(model, threads):
    trainer, settings = MONOLINGUAL_MODELS[model]
    rows = get_vectors_by_id(trainer(make_corpus("en", draw_sentences(0)), settings, Executor(threads)), "en")
    neighbours = (rows @ rows.T - 2 * np.eye(WORD_COUNT)).argmax(axis=1)
    assert (neighbours % TOPIC_COUNT == np.arange(WORD_COUNT) % TOPIC_COUNT).all()


@pytest.mark.parametrize("model", MONOLINGUAL_MODELS)
def test_seed_is_reproducible_on_one_thread(model):
    trainer, settings = MONOLINGUAL_MODELS[model]
    corpus = make_corpus("en", draw_sentences(0, 300))
    first, repeated, other = (trainer(corpus, replace(settings, seed=seed)).matrix for seed in (1, 1, 2))
    assert (first == repeated).all()
    assert (first != other).any()


def test_only_positional_contexts_distinguish_left_from_right():
    corpus = Corpus.of([["before", "x"], ["ahead", "x"], ["x", "after"], ["y", "z"]] * 1000)

    def compute_cosines(positional):
        vectors = train.skipgram(corpus, SkipgramSettings(**SMALL_MODEL, window=1, positional=positional))
        before, *others = vectors.normalised_matrix[vectors.find_rows(["before", "ahead", "after"])]
        return np.array(others) @ before

    assert (compute_cosines(positional=False) > 0.95).all()
    ahead, after = compute_cosines(positional=True)
    assert ahead > 0.95 > 0.8 > after


@pytest.mark.parametrize("add_contexts", [True, False])
def test_transgram_aligns_two_languages_through_the_pivot(add_contexts):
    bitexts, text = (
        {"de": make_bitext("de", 1), "fa": make_bitext("fa", 2)},
        {"de": make_corpus("de", draw_sentences(3))},
    )
    spaces = train.transgram(bitexts, text, "en", Settings(**SMALL_MODEL), add_contexts=add_contexts)
    german, persian = get_vectors_by_id(spaces["de"], "de"), get_vectors_by_id(spaces["fa"], "fa")
    assert set(spaces) == {"en", "de", "fa"}
    assert (find_nearest_rows(german, persian) % TOPIC_COUNT == np.arange(WORD_COUNT) % TOPIC_COUNT).all()


def test_transgram_learns_single_words_from_a_dictionary():
    sentences = [*draw_sentences(1, 500), *np.arange(WORD_COUNT).repeat(20).reshape(-1, 1)]
    bitext = Bitext(make_corpus("de", sentences), make_corpus("en", sentences))
    spaces = train.transgram({"de": bitext}, {}, "en", Settings(dimensions=64, sample=0))
    assert (
        find_nearest_rows(get_vectors_by_id(spaces["de"], "de"), get_vectors_by_id(spaces["en"], "en"))
        == np.arange(WORD_COUNT)
    ).all()


def test_transgram_aligns_words_that_occur_only_in_monolingual_text():
    text = Corpus.of(
        [word.replace("de7", "new7") for word in sentence] for sentence in make_corpus("de", draw_sentences(3))
    )
    spaces = train.transgram({"de": make_bitext("de", 1)}, {"de": text}, "en", Settings(**SMALL_MODEL))
    assert (
        find_nearest_rows(spaces["de"].embed_terms(["new7"]), get_vectors_by_id(spaces["en"], "en")) % TOPIC_COUNT == 7
    )


@pytest.mark.parametrize("hierarchical", [True, False])
def test_joint_word2vec_finds_the_linked_word(hierarchical):
    links = Links.of([[(i, 5 - i) for i in range(6) if (row + i) % 7] for row in range(3000)])
    german, english = train.joint(make_bitext("de", 1), links, JointSettings(**SMALL_MODEL, hierarchical=hierarchical))
    nearest_rows = find_nearest_rows(get_vectors_by_id(german, "de"), get_vectors_by_id(english, "en"))
    assert (nearest_rows % TOPIC_COUNT == np.arange(WORD_COUNT) % TOPIC_COUNT).all()
    assert (nearest_rows == np.arange(WORD_COUNT)).mean() > 0.8


def test_joint_word2vec_has_vectors_only_for_linked_target_words():
    bitext = Bitext.of([(["im", "haus"], ["in", "the", "house", "there"]), ([], ["oh"])] * 50)
    _, english = train.joint(bitext, Links.of([[(0, 0), (0, 1), (1, 2)], []] * 50), JointSettings(**SMALL_MODEL))
    assert set(english.vocabulary) == {"in", "the", "house"}
    assert np.linalg.norm(english.matrix, axis=1).min() > 0.3


@pytest.fixture
def pivot():
    return Vectors.from_words(
        [f"en{word_id}" for word_id in range(WORD_COUNT)], np.random.default_rng(0).normal(size=(WORD_COUNT, 100))
    )


def test_frozen_transgram_finds_translations(pivot):
    german = train.transgram_against(make_bitext("de", 1), pivot)
    assert (find_nearest_rows(get_vectors_by_id(german, "de"), pivot.normalised_matrix) == np.arange(WORD_COUNT)).all()


def test_frozen_transgram_learns_from_one_entry(pivot):
    entries = [(["selten"], ["en5", "unknown"]), (["nie"], ["unknown"]), (["lang"], ["en1"] * 251), ([], ["en2"])]
    text = make_bitext("de", 1)
    german = train.transgram_against(Bitext.of([*zip(text.source, text.target, strict=True), *entries]), pivot)
    assert german.normalised_matrix[german.find_row("selten")] @ pivot.normalised_matrix[5] > 0.99
    assert "nie" not in german.vocabulary
    assert "lang" not in german.vocabulary


def test_frozen_transgram_is_independent_of_thread_count(pivot):
    one, three = (
        train.transgram_against(make_bitext("de", 1), pivot, FrozenTransgramSettings(), Executor(n)) for n in (1, 3)
    )
    assert (one.matrix == three.matrix).all()


def test_pivot_in_another_language_is_rejected(pivot):
    with pytest.raises(InputError, match="No word of the parallel text has a pivot vector"):
        train.transgram_against(make_bitext("de", 1).swap_sides(), pivot)


def test_shared_negatives_do_not_diverge_at_a_high_learning_rate():
    vectors = train.skipgram(make_corpus("en", draw_sentences(0)), SkipgramSettings(**SMALL_MODEL, rate=0.2))
    assert np.linalg.norm(vectors.matrix, axis=1).max() < 10


def test_divergence_is_reported():
    with pytest.raises(InputError, match="Lower `rate`"):
        train.cbow(
            make_corpus("en", draw_sentences(0)), CbowSettings(**SMALL_MODEL, rate=1, hierarchical=False, negative=200)
        )
