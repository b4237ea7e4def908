import numpy as np
import pytest
from scipy.sparse import csr_array, random_array

from embeddings.vectors import Vectors, l2_normalise
from semeval.encoding.blending import blend_vectors
from semeval.encoding.paraphrases import Paraphrases
from semeval.encoding.precomputed import SparseCodes
from semeval.encoding.settings import ParaphraseSettings
from semeval.encoding.subwords import SubwordSource
from semeval.encoding.table import EmbeddingTable, quantise_rows
from semeval.languages.profiles import get_profile
from semeval.sparse import multiply_sparse_dense
from semeval.training.merging import WordList, merge_word_lists
from semeval.translation.settings import DictionarySettings
from smt.common.vocabulary import Vocabulary
from smt.errors import InputError


def build_table(*words):
    return EmbeddingTable.from_vectors(Vectors.from_words(words, np.eye(len(words))), use_frequency_weights=True)


def test_phrases_are_segmented_into_longest_known_terms():
    table = build_table("the", "cream", "ice", "ice-cream", "van")
    (van, _), (ice_cream, rare_weight), (the, frequent_weight) = table.segment_phrase("the ice cream van")
    assert table.terms.decode([the, ice_cream, van]) == ["the", "ice cream", "van"]
    assert rare_weight > frequent_weight
    assert sum(weight for _, weight in table.segment_phrase("unknown van")) < 0.5


def test_paraphrases_match_dense_round_trip():
    table, settings = build_table("car", "auto", "wagon"), ParaphraseSettings()
    pairs = [("Auto", "car"), ("Auto", "auto"), ("Wagen", "car"), ("Wagen", "wagon")]
    dictionary = merge_word_lists([WordList(*zip(*pairs, strict=True))], get_profile("de"), DictionarySettings())
    weights = np.zeros((2, 3))
    for row, term in enumerate(("Auto", "Wagen")):
        for translation, weight in dictionary.look_up(term):
            weights[row, table.find_row(translation)] = weight
    backward = weights / (weights.sum(axis=0) + settings.smoothing)
    forward = weights / weights.sum(axis=1, keepdims=True)
    actual = Paraphrases.from_dictionaries([dictionary], table, settings).entries.to_matrix().toarray()
    assert actual == pytest.approx(backward.T @ forward)


def test_precomputed_paraphrases_follow_their_terms_into_another_table():
    entries = csr_array(np.array([[0, 0.5, 0.25], [1, 0, 0], [0, 1, 0], [0.5, 0, 0]], np.float32))
    table = build_table("new", "auto", "car")
    terms = Vocabulary(["car", "auto", "dropped"])
    actual = Paraphrases.from_precomputed(Vocabulary(["motor car"]), entries, terms, table).entries.to_matrix()
    assert actual.toarray().tolist() == [[0, 0, 0], [0, 0, 1], [0, 0.5, 0], [0, 0, 0.5]]


def test_quantised_cosines_match_exact_ones():
    random = np.random.default_rng(0)
    vectors = l2_normalise(random.normal(size=(50, 400)).astype(np.float32))
    table = EmbeddingTable.without_senses(Vocabulary(map(str, range(50))), quantise_rows(vectors), True)
    first, second = random.integers(50, size=(2, 70, 3))
    expected = np.einsum("nid,njd->nij", vectors[first], vectors[second])
    assert table.compute_cosines(first, second) == pytest.approx(expected, abs=0.01)
    weights = csr_array(random.random((4, 50), np.float32))
    assert multiply_sparse_dense(weights, table.matrix) == pytest.approx(weights @ table.matrix.astype(float), abs=0.01)


def test_sparse_codes_keep_the_columns_and_approximate_the_values():
    expected = random_array((60, 5000), density=0.0005, format="csr", rng=0, dtype=np.float32)
    actual = SparseCodes.from_matrix(expected).to_matrix(5000)
    assert 0 in np.diff(expected.indptr)
    assert actual.toarray() == pytest.approx(expected.toarray(), rel=0.2)


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("cheerinesses", "cheery"),
        ("kidnappable", "kidnap"),
        ("regulatable", "regulate"),
        ("unkidnap", "non kidnap"),
        ("recieve", "receive"),
        ("acommodation", "accommodation"),
        ("accommadation", "accommodation"),
        ("deceive", None),
        ("chery", None),
        ("receive2", None),
    ],
)
def test_unknown_words_back_off_to_stems_and_corrections(word, expected):
    source = SubwordSource(build_table("cheery", "kidnap", "regulate", "receive", "accommodation"))
    (candidate,) = source.find_candidates([word])
    assert [phrase for phrase, _ in candidate.translations] == ([expected] if expected else [])


def test_blending_predicts_missing_vectors():
    random = np.random.default_rng(0)
    words, expected = [f"w{i}" for i in range(400)], random.normal(size=(400, 8))
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    rotated = expected @ np.linalg.qr(random.normal(size=(8, 8)))[0]
    blended = blend_vectors(
        Vectors.from_words(words[:300], expected[:300]), Vectors.from_words(words[100:], rotated[100:]), 0.5
    )
    assert blended.vocabulary.words == words
    assert np.abs(blended.matrix @ blended.matrix.T - expected @ expected.T).mean() < 0.05
    with pytest.raises(InputError, match="shares no word"):
        blend_vectors(
            Vectors.from_words(words[:200], expected[:200]), Vectors.from_words(words[200:], expected[200:]), 0.5
        )
