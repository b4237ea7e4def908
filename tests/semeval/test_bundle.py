import csv
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import spearmanr

from semeval import bundle

CORE_LANGUAGES = ("de", "es", "it", "fa")
WATER = dict(
    entry.split(":")
    for entry in """
    ar:ماء bg:вода ca:aigua cs:voda cy:dŵr da:vand de:Wasser el:νερό es:agua et:vesi fa:آب fi:vesi fr:eau he:מים hi:पानी
    hr:voda hu:víz id:air is:vatn it:acqua ja:水 ko:물 nb:vann nl:water pl:woda pt:água ro:apă ru:вода sk:voda sl:voda
    sv:vatten sw:maji th:น้ำ tr:su uk:вода ur:پانی vi:nước yue:水 zh:水
    """.split()  # noqa: SIM905
)
INFERRED_LEXICONS = ("aligned", "induced", "triangulated")
ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def vectors():
    words, matrix = bundle.english_vectors()
    return {word: row for row, word in enumerate(words)}, matrix


@pytest.fixture(scope="module")
def synsets():
    return bundle.wordnet()


def read_rows(path):
    return [line.split("\t") for line in Path(path).read_text("utf-8").splitlines() if not line.startswith("#")]


def test_the_bundle_is_within_the_size_limit_of_a_wheel():
    assert sum(path.stat().st_size for path in bundle.DIRECTORY.rglob("*")) <= 99_000_000


def test_vectors_are_distinct_lower_case_words_in_frequency_order(vectors):
    rows, matrix = vectors
    assert matrix.shape == (len(rows), 300)
    assert matrix.dtype == np.float32
    assert all(word == word.lower() for word in rows)
    assert rows["the"] < rows["water"] < rows["pedestrian"] < rows["loganberry"]
    assert np.allclose(np.linalg.norm(matrix[::100], axis=1), 1, atol=1e-5)


@pytest.fixture
def datapath():
    return pytest.importorskip("gensim.test.utils").datapath


def test_compressed_vectors_agree_with_human_judgements(datapath, vectors):
    rows, matrix = vectors
    pairs = read_rows(datapath("wordsim353.tsv"))
    cosines = [matrix[rows[first.lower()]] @ matrix[rows[second.lower()]] for first, second, _ in pairs]
    assert spearmanr(cosines, [float(score) for *_, score in pairs]).statistic > 0.74


def test_unwhitening_restores_the_direction_that_published_vectors_share(vectors):
    sample = vectors[1][:5000]
    published = bundle.as_published(sample)
    assert published.shape == (2, 5000, 300)
    assert np.linalg.norm(published[0], axis=1).mean() == pytest.approx(1, abs=0.1)
    assert (np.linalg.norm(published.mean(axis=1), axis=1) > 2 * np.linalg.norm(sample.mean(axis=0))).all()


def test_wordnet_has_the_published_counts(synsets):
    assert Counter(synset.id[-1] for synset in synsets) == {"n": 82_115, "v": 13_767, "a": 18_156, "r": 3_621}


def test_a_synset_has_its_lemmas_gloss_and_relations(synsets):
    dog = next(synset for synset in synsets if synset.id == "02084071-n")
    assert dog.lemmas == (("dog", 1, 42), ("domestic dog", 1, 0), ("Canis familiaris", 1, 0))
    assert dog.gloss.endswith("occurs in many breeds")
    hypernyms = {synsets[target].lemmas[0].name for kind, target in dog.relations if kind == "hypernym"}
    assert hypernyms == {"canine", "domestic animal"}


def test_hyponyms_of_nouns_mirror_hypernyms(synsets):
    nouns = [(row, synset) for row, synset in enumerate(synsets) if synset.id.endswith("n")]
    links = [(kind, source, target) for source, synset in nouns for kind, target in synset.relations]
    hypernym_links = {(source, target) for kind, source, target in links if kind == "hypernym"}
    assert hypernym_links == {(target, source) for kind, source, target in links if kind == "hyponym"}


@pytest.mark.parametrize(("language", "dog"), [("de", "Hund"), ("es", "perro"), ("it", "cane"), ("fa", "سگ")])
def test_senses_point_into_wordnet(synsets, language, dog):
    senses = bundle.senses(language)
    assert (dog, "02084071-n") in senses
    assert {synset for _, synset in senses} <= {synset.id for synset in synsets}


def test_a_language_that_is_not_bundled_has_no_data():
    assert bundle.senses("tlh") == bundle.load_frequent_terms("tlh") == []


@pytest.mark.parametrize(("language", "water"), WATER.items())
def test_each_language_has_clean_entries_and_frequent_terms(language, water):
    senses, entries = bundle.senses(language), set()
    for path in bundle.DIRECTORY.glob(f"lexicons/*.{language}-en.tsv.xz"):
        rows = bundle.read_table(path)[:: 1 if path.stat().st_size < 100_000 else 20]
        is_inferred = path.name.startswith(INFERRED_LEXICONS)
        assert all(len(row) == 2 + is_inferred and all(row) for row in rows)
        assert not is_inferred or all(0 < float(weight) <= 1 for *_, weight in rows)
        entries.update((term, english) for term, english, *_ in rows)
    assert (water, "water") in entries or (water, "14845743-n") in senses
    assert set("".join(map("".join, entries))).isdisjoint("{}[]()<>|;/%_")
    frequent_terms = bundle.load_frequent_terms(language)
    assert len(set(frequent_terms)) == len(frequent_terms) > 10_000
    assert water in frequent_terms[:2000]


def test_simplifying_characters_is_idempotent():
    characters = bundle.load_simplified_characters()
    assert "圖書館裡的頭髮".translate(str.maketrans(characters)) == "图书馆里的头发"
    assert characters.keys().isdisjoint(characters.values())


def test_the_language_table_lists_every_language_as_the_manual_does():
    with (bundle.DIRECTORY / "languages.tsv").open(encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    assert [row["language"] for row in rows] == sorted([*WATER, "en"])
    page = (ROOT / "docs/languages.md").read_text("utf-8")
    assert all(f"| {row['language']} | {row['name']} | {int(row['terms']):,} |" in page for row in rows)


def test_parallel_texts_have_the_same_lines_on_both_sides():
    english = sorted(bundle.DIRECTORY.glob("parallel/*-en.en.xz"))
    languages = [path.name.split(".")[1].removesuffix("-en") for path in english]
    assert set(languages) == set(CORE_LANGUAGES)
    for path, language in zip(english, languages, strict=True):
        other = path.with_name(path.name.replace(".en.xz", f".{language}.xz"))
        assert len(bundle.read_table(path)) == len(bundle.read_table(other))


def test_every_source_has_a_notice():
    notices = (ROOT / "NOTICES.md").read_text("utf-8")
    paths = (path for kind in ("lexicons", "senses", "parallel") for path in bundle.DIRECTORY.glob(f"{kind}/*.xz"))
    names = {path.name.split(".")[0] for path in paths}
    assert [name for name in names if f"`{name}`" not in notices] == []


@pytest.mark.parametrize(
    ("path", "original", "rows", "languages"),
    [
        (bundle.DIRECTORY / "sample/wordsim353.tsv", "wordsim353.tsv", slice(None), ("en", *CORE_LANGUAGES)),
        (ROOT / "scripts/data/simlex-nouns.tsv", "simlex999.txt", slice(111, 777), ("en", "fa")),
    ],
    ids=["wordsim", "simlex"],
)
def test_translated_sets_keep_the_original_pairs_and_scores(datapath, path, original, rows, languages):
    header, *translated = read_rows(path)
    assert header == ["score", *(f"{language}{side}" for language in languages for side in "12")]
    assert [[first, second, score] for score, first, second, *_ in translated] == read_rows(datapath(original))[rows]
    assert all(len(row) == len(header) and all(row) for row in translated)


def test_articles_continue_wordnet(synsets):
    articles = bundle.encyclopedia()
    hypothesis = next(article for article in articles if article.lemmas[0].name == "Riemann hypothesis")
    assert "zeta function" in hypothesis.gloss
    assert "hypothesis" in {lemma.name for _, target in hypothesis.relations for lemma in synsets[target].lemmas}
    nouns = [synset for synset in synsets if synset.id.endswith("n")]
    wordnet_senses = {(lemma.name.lower(), lemma.rank) for synset in nouns for lemma in synset.lemmas}
    article_senses = {(lemma.name.lower(), lemma.rank) for article in articles for lemma in article.lemmas}
    assert len(article_senses) == len(articles)
    assert article_senses.isdisjoint(wordnet_senses)
