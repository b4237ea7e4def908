import math
import random
from collections import Counter, defaultdict
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.common import counting
from smt.corpus.coded import Bitext
from smt.corpus.links import Links
from smt.errors import InputError
from smt.executor import SERIAL, Executor
from smt.phrases import LexicalTable, PhraseSettings, PhraseTable, Smoothing, aligned


def make_random_text(seed, size, max_length=6):
    """Triples of source, target and links. Strings serve as sentences of one-character words."""
    rng, text = random.Random(seed), []
    for _ in range(size):
        source, target = ("".join(rng.choices(words, k=rng.randint(1, max_length))) for words in ("abc", "xyz"))
        links = [(rng.randrange(len(source)), rng.randrange(len(target))) for _ in source]
        text.append((source, target, sorted(set(links[: rng.randint(1, len(links))]))))
    return text


def train_table(text, executor=SERIAL, weights=None, **settings):
    bitext, links = Bitext.of(row[:2] for row in text), Links.of(row[2] for row in text)
    return PhraseTable.train(bitext, links, PhraseSettings(**settings), executor, weights)


def index_by_pair(table):
    return {("".join(entry.source), "".join(entry.target)): entry for entry in table}


def enumerate_occurrences(source, target, links, max_length):
    """By the definition: each span pair that contains a link and shares no row or column with a link outside it."""
    points = {*links, (-1, -1), (len(source), len(target))}

    def classify_orientation(monotone_point, swap_point):
        return {(True, False): 0, (False, True): 1}.get((monotone_point in points, swap_point in points), 2)

    for (a, b), (c, d) in product(combinations(range(len(source) + 1), 2), combinations(range(len(target) + 1), 2)):
        inside = tuple((i - a, j - c) for i, j in links if a <= i < b and c <= j < d)
        if inside and max(b - a, d - c) <= max_length and all((a <= i < b) == (c <= j < d) for i, j in links):
            orientations = (
                classify_orientation((a - 1, c - 1), (b, c - 1)),
                3 + classify_orientation((b, d), (a - 1, d)),
            )
            yield (source[a:b], target[c:d]), inside, orientations


def count_word_pairs(text):
    counts = Counter()
    for source, target, links in text:
        counts.update((source[i], target[j]) for i, j in links)
        counts.update((word, None) for i, word in enumerate(source) if all(i != link[0] for link in links))
        counts.update((None, word) for j, word in enumerate(target) if all(j != link[1] for link in links))
    return counts


def compute_lexical_weight(source, target, variants, counts):
    """lex(target | source) under the most frequent links; Moses breaks ties by the links of each target word."""

    def group_by_target(links):
        return [sorted(i for i, j in links if j == index) for index in range(len(target))]

    def w(f, e):
        return counts[f, e] / sum(count for pair, count in counts.items() if pair[0] == f)

    best = group_by_target(max(variants, key=lambda links: (variants.count(links), group_by_target(links))))
    return math.prod(
        np.mean([w(source[i], e) for i in linked] or [w(None, e)]) for e, linked in zip(target, best, strict=True)
    )


@given(st.integers(0, 10**6), st.integers(1, 12), st.integers(1, 6))
def test_scores_match_reference_implementation(seed, size, max_length):
    text = make_random_text(seed, size)
    variants, orientations = defaultdict(list), defaultdict(Counter)
    for pair, links, sides in (occurrence for row in text for occurrence in enumerate_occurrences(*row, max_length)):
        variants[pair].append(links)
        orientations[pair].update(sides)
    forward = count_word_pairs(text)
    backward = Counter({pair[::-1]: count for pair, count in forward.items()})
    source_counts, target_counts = (Counter(pair[side] for pair in variants for _ in variants[pair]) for side in (0, 1))

    entries = index_by_pair(train_table(text, max_length=max_length))
    assert entries.keys() == variants.keys()
    for (f, e), entry in entries.items():
        link_sets = variants[f, e]
        swapped = [tuple(link[::-1] for link in links) for links in link_sets]
        lexical = compute_lexical_weight(e, f, swapped, backward), compute_lexical_weight(f, e, link_sets, forward)
        scores = len(link_sets) / target_counts[e], lexical[0], len(link_sets) / source_counts[f], lexical[1]
        reordering = [(orientations[f, e][column] + 0.5) / (len(link_sets) + 1.5) for column in range(6)]
        assert entry.counts == (target_counts[e], source_counts[f], len(link_sets))
        np.testing.assert_allclose([*entry.scores, *entry.reordering], [*scores, *reordering], rtol=1e-5)
        assert link_sets.count(tuple(sorted(entry.links))) == max(map(link_sets.count, link_sets))


def test_extraction_matches_nltk():
    from nltk.translate.phrase_based import phrase_extraction

    text = make_random_text(1, 200, max_length=9)
    pairs = (pair for f, e, links in text for pair in phrase_extraction(" ".join(f), " ".join(e), links))
    expected = Counter((f.replace(" ", ""), e.replace(" ", "")) for _, _, f, e in pairs)
    assert {pair: entry.counts[2] for pair, entry in index_by_pair(train_table(text, max_length=9)).items()} == expected


def test_lexical_table_is_relative_frequency():
    text = make_random_text(2, 30)
    table, counts = (
        LexicalTable.train(Bitext.of(r[:2] for r in text), Links.of(r[2] for r in text)),
        count_word_pairs(text),
    )
    for (f, e), count in counts.items():
        totals = (sum(n for pair, n in counts.items() if pair[side] == word) for side, word in enumerate((f, e)))
        assert table.probabilities(f, e) == pytest.approx(tuple(count / total for total in totals))
    assert table.probabilities("a", "unknown") == table.probabilities(None, None) == (0, 0)


def test_smoothing_matches_its_equations():
    text = make_random_text(3, 150)
    unsmoothed = index_by_pair(train_table(text))
    n = Counter(entry.counts[2] for entry in unsmoothed.values())
    targets_of, sources_of = Counter(f for f, _ in unsmoothed), Counter(e for _, e in unsmoothed)
    good_turing, kneser_ney = (
        index_by_pair(train_table(text, smoothing=smoothing)) for smoothing in list(Smoothing)[1:]
    )
    for (f, e), entry in unsmoothed.items():
        count, totals = entry.counts[2], np.array(entry.counts[:2])
        ratios = [(c + 1) / c * (n[c + 1] + 0.1) / (n[c] + 0.1) for c in range(1, int(count) + 1)]
        adjusted = count * min(max(ratios), 1) if count < 10 else count
        assert good_turing[f, e].scores[::2] == pytest.approx(adjusted / totals, rel=1e-5)
        k = min(count, 3)
        discount = k - (k + 1) * n[1] / (n[1] + 2 * n[2]) * n[k + 1] / n[k]
        adjusted = count - discount + discount * targets_of[f] * sources_of[e] / len(unsmoothed)
        assert kneser_ney[f, e].scores[::2] == pytest.approx(adjusted / totals, rel=1e-5)
        assert good_turing[f, e].scores[1::2] == kneser_ney[f, e].scores[1::2] == entry.scores[1::2]


def test_translations_are_sorted_and_pruning_keeps_scores():
    text = make_random_text(4, 100)
    unpruned, limited, frequent = (
        train_table(text),
        train_table(text, limit=3),
        train_table(text, min_count=2, min_probability=0.05),
    )
    for source in {entry.source for entry in unpruned}:
        entries = unpruned.translations(source)
        assert [entry.counts[2] for entry in entries] == sorted((entry.counts[2] for entry in entries), reverse=True)
        assert limited.translations(source) == entries[:3] == unpruned.translations(source, 3)
        assert frequent.translations(source) == [e for e in entries if e.counts[2] >= max(2, e.counts[1] / 20)]
    assert (
        unpruned.translations("q")
        == unpruned.translations("")
        == train_table(text, min_count=1e6).translations("a")
        == []
    )


def test_sentence_weight_equals_repetition():
    text, weights = make_random_text(5, 40), [0, 1, 2, 3] * 10
    repeated = [row for row, weight in zip(text, weights, strict=True) for _ in range(weight)]
    assert index_by_pair(train_table(text, weights=weights)) == index_by_pair(train_table(repeated))


def test_dictionary_entries_are_extracted_regardless_of_links():
    text = [("a", "x", []), ("abc", "xy", [(0, 0)]), ("bbbb", "z", []), ("", "z", []), ("cccc", "z", [(0, 0)])]
    entries = index_by_pair(train_table(text, max_length=1, whole_length=3, reordering=False))
    assert {pair: entry.counts[2] for pair, entry in entries.items()} == {
        ("a", "x"): 2,
        ("abc", "xy"): 1,
        ("c", "z"): 1,
    }
    assert entries["a", "x"].scores == (1, 1, 1, 1)
    assert entries["a", "x"].reordering is None
    assert index_by_pair(train_table(text, whole_length=3))["abc", "xy"].counts[2] == 1


def test_word_pairs_are_sorted_by_source_frequency():
    text = [(f, e, [(0, j) for j in range(len(e))]) for f, e in [("b", "z"), *[("a", "xy")] * 3, *["ay"] * 2, "ax"]]
    assert train_table(text).get_word_pairs() == [("a", "y"), ("b", "z")]
    assert train_table(text).get_word_pairs(limit=2) == [("a", "y"), ("a", "x"), ("b", "z")]


def test_link_order_and_duplicates_are_irrelevant():
    text = make_random_text(6, 30)
    assert list(train_table([(f, e, links[::-1] * 2) for f, e, links in text])) == list(train_table(text))


@pytest.mark.parametrize("executor", [Executor(1), Executor(3), Executor(2, memory=0)])
def test_table_is_independent_of_shards_threads_and_spilling(monkeypatch, executor):
    text = make_random_text(7, 600)
    expected = train_table(text, smoothing=Smoothing.KNESER_NEY)
    monkeypatch.setattr(aligned, "SHARD_TOKENS", 500)
    monkeypatch.setattr(counting, "BLOCK_ROWS", 64)
    monkeypatch.setattr(counting, "FENCE_ROWS", 4)
    assert all(
        map(
            np.array_equal,
            train_table(text, executor, smoothing=Smoothing.KNESER_NEY).arrays,
            expected.arrays,
            strict=True,
        )
    )


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ([], {}, "No sentence pair has a link"),
        ([("a", "x", [])], {}, "No sentence pair has a link"),
        ([("a", "x", [(0, 1)])], {}, "line 1: 0-1 is outside"),
        ([("a", "x", [(0, 0)])], {"weights": [1, 1]}, "one finite, non-negative value"),
        ([("a", "x", [(0, 0)])], {"weights": [math.nan]}, "one finite, non-negative value"),
        ([("a", "x", [(0, 0)])], {"max_length": 256}, r"\[1, 255\], got 256"),
        ([("a", "x", [(0, 0)])], {"smoothing": "add-one"}, "must be one of none"),
    ],
)
def test_invalid_training_input_is_rejected(text, options, message):
    with pytest.raises(InputError, match=message):
        train_table(text, **options)


def test_inconsistent_links_give_empty_table():
    assert len(train_table([("ab", "x", [(0, 0), (1, 0)])], max_length=1)) == 0
