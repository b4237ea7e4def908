import numpy as np
import pytest

from smt.corpus.coded import Corpus, Sentences
from smt.errors import InputError
from smt.lm import LanguageModel
from translit import CompressionSettings, Lexicon, SearchModel, TranslitSettings
from translit.search import compression


@pytest.fixture
def words(generator):
    return Corpus.of(target for _, target in generator.make_names(500))


def test_packing_changes_scores_only_by_rounding(words):
    model = LanguageModel.train(words, 4)
    unpacked = compression.unpack_model(compression.pack_model(model))
    np.testing.assert_allclose(unpacked.score_words(words.slice()), model.score_words(words.slice()), atol=0.101)


@pytest.mark.parametrize("max_ngrams", [0, 50, 1000, 10**6])
def test_pruned_model_is_normalised_and_within_its_size(words, max_ngrams, monkeypatch):
    monkeypatch.setattr(compression, "_QUANTISATION_STEP", 0.1)
    model = compression.prune_model(LanguageModel.train(words, 4), max_ngrams)
    size = len(model.vocabulary)
    assert len(model.arrays.words) <= max_ngrams + size + 4
    for history in words.tokens[:40].reshape(10, 4).tolist():
        sentences = [Sentences(np.array([*history, word], np.int32), np.array([0, 5])) for word in range(size)]
        scores = [model.score_words(sentence)[4] for sentence in sentences]
        scores.append(model.score_words(Sentences(np.array(history, np.int32), np.array([0, 4])))[4])
        assert np.exp(scores).sum() == pytest.approx(1, abs=0.08)


def test_likelihood_grows_with_the_number_of_ngrams(words):
    model = LanguageModel.train(words, 4)
    likelihoods = [compression.prune_model(model, size).score_sentences(words).sum() for size in (0, 100, 1000, 10**6)]
    assert likelihoods == sorted(set(likelihoods))


def test_compact_model_finds_names_and_is_stored_exactly(generator, tmp_path):
    names, unseen = generator.make_names(1500), generator.make_names(100)
    lexicon, settings = Lexicon.of(target for _, target in unseen + names), TranslitSettings(languages=("el", None))
    pairs = names + generator.make_translations(1500)
    model = SearchModel.learn(pairs, lexicon, settings, compression=CompressionSettings(1500, 500, 500))
    words = [source for source, _ in unseen]
    expected = model.search(words, lexicon)
    assert sum(dict(candidates[:1]).keys() == {e} for candidates, (_, e) in zip(expected, unseen, strict=True)) > 90
    model.write(tmp_path / "model.npz")
    model.save(tmp_path / "directory")
    assert (tmp_path / "model.npz").stat().st_size < 12_000
    for loaded in SearchModel.read(tmp_path / "model.npz"), SearchModel.load(tmp_path / "directory"):
        assert loaded.languages == ("el", None)
        assert loaded.search(words, lexicon) == expected


def test_untrained_model_is_stored_and_returns_no_candidates(lexicon, tmp_path):
    SearchModel.learn([("γατα", "cat")], lexicon).write(tmp_path / "model.npz")
    assert SearchModel.read(tmp_path / "model.npz").search(["γατα"], lexicon) == [[]]


@pytest.mark.parametrize("size", [0, 3, 2000])
def test_truncated_file_is_rejected(model, tmp_path, size):
    model.search_model.write(path := tmp_path / "model.npz")
    path.write_bytes(path.read_bytes()[:size])
    with pytest.raises(InputError, match="not a readable"):
        SearchModel.read(path)
