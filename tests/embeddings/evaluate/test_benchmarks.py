import numpy as np
import pytest
from scipy import stats

from embeddings import Vectors, search
from embeddings.evaluate import (
    Benchmark,
    Summary,
    analogy,
    compute_homograph_errors,
    compute_synonym_distances,
    compute_translation_distances,
    count_word_links,
    derive_synonym_sets,
    evaluate_analogies,
    evaluate_induction,
    induce_lexicon,
    neighbours,
    read_benchmark,
    read_questions,
    word_similarity,
)
from smt.corpus.coded import Bitext, Corpus
from smt.corpus.links import Links
from smt.errors import InputError

WORDS = [f"w{index}" for index in range(80)]
VECTORS = Vectors.from_words(WORDS, np.random.default_rng(0).normal(size=(80, 8)))


@pytest.fixture
def keyed_vectors(gensim):
    return VECTORS.keyed()


def test_similarity_matches_gensim_and_counts_covered_pairs(keyed_vectors):
    pairs = list(zip(WORDS[:40], WORDS[40:], strict=True))
    cosines = np.array([keyed_vectors.similarity(*pair) for pair in pairs])
    ratings = np.round(cosines + np.random.default_rng(1).normal(0, 0.3, 40), 1)
    result = word_similarity(VECTORS, Benchmark([("w1", "unknown"), *pairs], [9, *ratings]))
    assert result.spearman == pytest.approx(stats.spearmanr(ratings, cosines).statistic)
    assert result.pearson == pytest.approx(stats.pearsonr(ratings, cosines).statistic, abs=1e-6)
    assert result.interval.low < result.spearman < result.interval.high
    assert (result.covered, result.total) == (40, 41)


def test_uncovered_benchmark_gives_zeros():
    assert word_similarity(VECTORS, Benchmark([("x", "y")], [1])) == (0, 0, (0, 0), 0, 1)


def test_every_shared_similarity_set_loads(shared_data):
    for path in (shared_data / "wordsim").glob("*/*"):
        pairs, ratings = read_benchmark(path)
        assert len(pairs) == len(ratings) >= 30


def test_neighbours_match_gensim(keyed_vectors):
    actual, expected = neighbours(VECTORS, "W3", 5), keyed_vectors.most_similar("w3", topn=5)
    assert list(dict(actual)) == list(dict(expected)) and dict(actual) == pytest.approx(dict(expected))
    assert neighbours(VECTORS, "w3", 1, among=VECTORS) == [("w3", pytest.approx(1))]
    assert len(neighbours(VECTORS, "w3", 1000)) == 79


@pytest.mark.parametrize("batch_size", [500, 1 << 24])
def test_analogies_match_gensim(keyed_vectors, monkeypatch, batch_size):
    monkeypatch.setattr(analogy, "COSINE_BATCH_SIZE", batch_size)
    rng = np.random.default_rng(2)
    triples = [rng.choice(WORDS, 3, replace=False).tolist() for _ in range(100)]
    correct = [[a, b, c, keyed_vectors.most_similar([b, c], [a], topn=1)[0][0]] for a, b, c in triples]
    incorrect = [[a, b, c, a] for a, b, c in triples[:10]]
    sections = {"one": correct[:60], "two": [["w1", "w2", "w3", "unknown"]], "gram1": correct[60:] + incorrect}
    scores = evaluate_analogies(VECTORS, sections)
    assert scores["SEM-REL"] == (60, 60, 61) and scores["SYN-REL"] == (40, 50, 50)
    assert scores["SYN-REL"].accuracy == 0.8 and scores["two"].accuracy == 0


def test_questions_are_read_by_section(tmp_path):
    (path := tmp_path / "q.txt").write_bytes(b"\xef\xbb\xbf: family\r\n a b  c d\r\n\r\n:gram1\re\tf\tg\th")
    assert read_questions(path) == {"family": [list("abcd")], "gram1": [list("efgh")]}
    path.write_text(": family\na b c\n")
    with pytest.raises(InputError, match=r"q\.txt, line 2: 3 words"):
        read_questions(path)


@pytest.mark.parametrize("line", ["a b c 1,000", 'a,b,c,"1,000"', "a; b; c; 1,000;;", '"a"\tb\tc\t1,000'])
def test_spreadsheet_questions_equal_the_clean_ones(tmp_path, line):
    (path := tmp_path / "q.csv").write_text(f": family;;;\n;;;\n{line}\n")
    assert read_questions(path) == {"family": [["a", "b", "c", "1,000"]]}


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("word1,word2,word3,word4\nw,x,y,z", {}),
        ("A,B,C,D\nw,x,y,z", {"header": True}),
        ("7\tw\tx\ty\tz", {"columns": "2,3,4,5"}),
        ("id;D;A;B;C\n;z;w;x;y", {"columns": "A,B,C,D"}),
    ],
)
def test_question_columns_and_header(tmp_path, content, options):
    (path := tmp_path / "q.csv").write_text(content)
    assert read_questions(path, **options) == {"questions": [list("wxyz")]}


@pytest.mark.parametrize("csls", [False, True])
def test_induction_matches_brute_force(monkeypatch, csls):
    monkeypatch.setattr(search, "COSINE_BATCH_SIZE", 500)
    target = Vectors.from_words(WORDS, VECTORS.matrix + np.random.default_rng(3).normal(size=(80, 8)))
    scores = VECTORS.normalised_matrix @ target.normalised_matrix.T
    if csls:
        scores = 2 * scores - np.sort(scores, axis=0)[-10:].mean(axis=0)
    ranked = np.argsort(-scores)
    expected = [np.mean([bool({row, 79} & set(ranked[row, :k])) for row in range(50)]) for k in (1, 5, 10)]
    dictionary = [(word, gold) for word in WORDS[:50] for gold in (word, "w79")] + [("x", "w1"), ("w60", "x")]
    assert evaluate_induction(VECTORS, target, dictionary, csls) == pytest.approx((*expected, 50, 52))


def compute_reference_csls(source, target):
    cosines = source.normalised_matrix @ target.normalised_matrix.T
    if source is target:
        np.fill_diagonal(cosines, -np.inf)
    source_hubness, target_hubness = (np.sort(matrix)[:, -10:].mean(axis=1) for matrix in (cosines, cosines.T))
    return 2 * cosines - source_hubness[:, None] - target_hubness


@pytest.mark.parametrize("is_monolingual", [False, True])
def test_csls_neighbours_match_brute_force(is_monolingual):
    words, matrices = list(map(str, range(400))), np.random.default_rng(4).normal(0.5, size=(2, 400, 8))
    source, target = (Vectors.from_words(words, matrix) for matrix in matrices)
    all_scores = compute_reference_csls(source, source if is_monolingual else target)
    for word, scores in zip(words[:30], all_scores, strict=False):
        expected = [(words[row], pytest.approx(scores[row], abs=1e-5)) for row in np.argsort(-scores)[:5]]
        assert neighbours(source, word, 5, None if is_monolingual else target, csls=True) == expected


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize("csls", [False, True])
def test_induced_lexicon_matches_brute_force(monkeypatch, csls, count):
    monkeypatch.setattr(search, "COSINE_BATCH_SIZE", 500)
    target = Vectors.from_words([word.upper() for word in WORDS[:60]], np.random.default_rng(3).normal(size=(60, 8)))
    all_scores = (
        compute_reference_csls(VECTORS, target) if csls else VECTORS.normalised_matrix @ target.normalised_matrix.T
    )
    expected = [
        (word, target.vocabulary[row], pytest.approx(scores[row], abs=1e-5))
        for word, scores in zip(WORDS, all_scores, strict=True)
        for row in np.argsort(-scores)[:count]
    ]
    assert list(induce_lexicon(VECTORS, target, count, csls)) == expected


def test_link_counts_are_sorted_by_frequency():
    pairs = [("bank", "bank"), ("bank", "ufer"), ("bank", "ufer"), ("dog", "hund"), ("a", "ein")]
    bitext = Bitext.of(([source], [target]) for source, target in pairs)
    counts = count_word_links(bitext, Links.of([[(0, 0)]] * 4 + [[]]))
    assert counts == {"bank": {"ufer": 2, "bank": 1}, "dog": {"hund": 1}}
    assert list(counts["bank"]) == ["ufer", "bank"]


def test_wolf_distances_on_basis_vectors():
    source = Vectors.from_words(["unambiguous", "mixed", "opposed"], [[2, 0, 0], [1, 1, 1], [3, -4, 0]])
    target = Vectors.from_words("xyz", 5 * np.eye(3))
    linked_words = {"unambiguous": ["y"], "mixed": ["x", "y", "rare"], "opposed": ["x", "y"], "rare": ["x"]}
    assert compute_translation_distances(source, target, linked_words) == pytest.approx([2**0.5])
    assert compute_homograph_errors(source, target, linked_words) == pytest.approx([3**-0.5, 0], abs=1e-6)
    assert compute_homograph_errors(source, target, linked_words, non_negative=True) == pytest.approx([3**-0.5, 0.8])
    assert compute_synonym_distances(target, [["x", "y", "rare"], ["y", "x"], ["z", "y"]]) == pytest.approx(
        [2**0.5] * 2
    )


def test_summary_has_the_standard_error():
    assert Summary.from_values(np.array([1.0, 2, 6])) == pytest.approx((3, stats.sem([1, 2, 6]), 3))


def test_synonyms_are_different_senses_with_the_same_translation():
    tagged = [("yare", "1", "fear")] * 2 + [("yira", "1", "fear")] + [("pahad", "2", "fear")] * 2
    tagged += [("stray", "3", "fear")] + [("bayit", "4", "house")] * 2 + [("ha", "-", "house")] * 2
    bitext = Bitext.of(([word], [translation]) for word, _, translation in tagged)
    links, senses = Links.of([[(0, 0)]] * len(tagged)), [[sense] for _, sense, _ in tagged]
    assert derive_synonym_sets(bitext, links, Corpus.of(senses)) == {"fear": ["pahad", "yare"]}
    assert derive_synonym_sets(bitext, links, Corpus.of(senses), stop_words={"fear"}) == {}
    with pytest.raises(InputError, match="Line 3 "):
        derive_synonym_sets(bitext, links, Corpus.of([*senses[:2], [], *senses[3:]]))
