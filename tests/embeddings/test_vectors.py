import unicodedata

import numpy as np
import pytest

from embeddings import Vectors
from embeddings.lookup import is_alphabetical

WORDS = ["turkey", "Turkey", "café", "New_York", "پیاده\u200cرو", "کتاب", "black", "bird", "blackbird"]
VECTORS = Vectors.from_words(WORDS, np.eye(len(WORDS)))


@pytest.mark.parametrize(
    ("term", "word"),
    [
        ("Turkey", "Turkey"),
        ("TURKEY", "turkey"),
        (unicodedata.normalize("NFD", "Café"), "café"),
        ("new york", "New_York"),
        ("پياده رو", "پیاده\u200cرو"),
        ("پیادهرو", "پیاده\u200cرو"),
        ("كِتـاب\u200f", "کتاب"),
    ],
)
def test_spelling_variants_find_the_same_row(term, word):
    assert VECTORS.find_row(term) == WORDS.index(word)


@pytest.mark.parametrize(
    ("words", "language", "term", "expected"),
    [
        (["t_shirt"], None, "T-shirt", "t_shirt"),
        (["t-shirt"], None, "t shirt", "t-shirt"),
        (["e_mail", "e-mail"], None, "E-Mail", "e-mail"),
        (["##_hours"], None, "24 hours", "##_hours"),
        (["##_hours", "24_hours"], None, "24 Hours", "24_hours"),
        (["48_hours"], None, "24 hours", None),
        (["covid_##"], None, "COVID-19", "covid_##"),
        (["mp#", "mp3"], None, "MP4", None),
        (["st_louis"], None, "St. Louis", "st_louis"),
        (["u.s"], None, "U.S.", "u.s"),
        (["kick_bucket"], None, "to kick the bucket", "kick_bucket"),
        (["vitamin", "c", "5"], None, "vitamin a", None),
        (["c", "5"], None, "C#", None),
        (["c", "5"], None, "-5", None),
        (["strasse"], None, "Straße", "strasse"),
        (["straße"], None, "STRASSE", "straße"),
        (["maße", "masse"], None, "MASSE", "masse"),
        (["istanbul"], None, "İstanbul", "istanbul"),
        (["İstanbul"], None, "istanbul", "İstanbul"),
        (["ırmak"], None, "IRMAK", "ırmak"),
        (["Irmak"], None, "ırmak", "Irmak"),
        (["kir", "kır"], "tr", "KIR", "kır"),
        (["kir"], None, "kır", None),
        (["لڑکی"], "ur", "لڑکے", None),
        (["على"], "ar", "علي", None),
    ],
)
def test_lookup_follows_the_key_conventions_of_the_file(words, language, term, expected):
    row = Vectors.from_words(words, np.eye(len(words)), language).find_row(term)
    assert (words[row] if row >= 0 else None) == expected


def test_frequency_order_with_alphabetical_ties_is_not_alphabetical():
    word_ids = np.random.default_rng(0).permutation(20_000)
    counts = {f"w{word_id:05}": 100_000 // rank for rank, word_id in enumerate(word_ids, 1)}
    assert is_alphabetical(sorted(counts))
    assert not is_alphabetical(sorted(counts, key=lambda word: (-counts[word], word)))


def test_unknown_phrase_is_the_sum_of_its_known_words():
    summed, unknown = VECTORS.embed_terms(["big black bird", "zebra"])
    assert np.flatnonzero(summed).tolist() == [6, 7] and not unknown.any()


def test_stored_vectors_load_and_convert_to_gensim(gensim, tmp_path):
    VECTORS.save(tmp_path / "model")
    keyed = Vectors.load(tmp_path / "model").keyed()
    assert keyed.index_to_key == WORDS and np.array_equal(keyed.vectors, VECTORS.matrix)


def test_zero_row_stays_zero_when_normalised():
    assert np.allclose(Vectors.from_words("ab", [[0, 0], [3, 4]]).normalised_matrix, [[0, 0], [0.6, 0.8]])
