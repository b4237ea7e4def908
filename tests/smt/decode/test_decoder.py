"""The decoder against an exhaustive search written from the definitions of Moses' features."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest

from smt.corpus.coded import Corpus
from smt.decode import Decoder, DecodeSettings, Weights, features
from smt.errors import InputError
from smt.executor import Executor
from smt.lm import LanguageModel
from smt.phrases import PhraseTable, Translation

UNPRUNED = DecodeSettings(stack_size=20_000, pop_limit=100_000)


def make_random_entries(rng, sources, targets, reordering):
    pairs = {(source, tuple(rng.choices(targets, k=rng.randint(1, 2)))) for source in sources for _ in range(2)}

    def sample_probabilities(count):
        return tuple(rng.choice([0.1, 0.3, 0.6, rng.uniform(0.05, 1)]) for _ in range(count))

    return [
        Translation(*pair, sample_probabilities(4), reordering=sample_probabilities(6) if reordering else None)
        for pair in sorted(pairs)
    ]


def make_random_decoder(rng, reordering=True, settings=UNPRUNED):
    sources = [("a",), ("b",), ("c",), *(tuple(rng.choices("abcd", k=rng.randint(2, 3))) for _ in range(8))]
    entries = make_random_entries(rng, sources, "wxyz", reordering)
    lm = LanguageModel.train(Corpus.of(rng.choices("wxy", k=rng.randint(1, 6)) for _ in range(30)), 3)
    weights = Weights(extra=(0,) * 4)
    weights = weights.with_vector(np.array([rng.uniform(-0.3, 1) for _ in weights.to_vector()]))
    return Decoder(PhraseTable.from_entries(entries), lm, weights, settings), entries


def enumerate_span_orders(length, limit, uncovered=None, end=0):
    uncovered = frozenset(range(length)) if uncovered is None else uncovered
    if not uncovered:
        yield []
    for start in uncovered:
        for stop in range(start + 1, length + 1):
            span = set(range(start, stop))
            if (
                span <= uncovered
                and abs(start - end) <= limit
                and (start == min(uncovered) or stop - min(uncovered) <= limit)
            ):
                yield from (
                    [(start, stop), *remainder]
                    for remainder in enumerate_span_orders(length, limit, uncovered - span, stop)
                )


def enumerate_derivations(sentence, spans, entries, extra):
    if not spans:
        yield []
        return
    source = tuple(sentence[slice(*spans[0])])
    options = [("table", entry) for entry in entries if entry.source == source]
    if not options and len(source) == 1:
        options = [
            ("copy", Translation(source, source, (1,) * 4)),
            *(("extra", e) for e in extra if e.source == source),
        ]
    for remainder in enumerate_derivations(sentence, spans[1:], entries, extra):
        yield from ([(*spans[0], *option), *remainder] for option in options)


def compute_features(derivation, lm):
    values = np.zeros(features.TRANSLATION + 8)
    tokens = tuple(word for *_, entry in derivation for word in entry.target)
    values[features.LANGUAGE_MODEL] = lm.log_probability(tokens)
    values[features.LM_UNKNOWN] = sum(word not in lm.vocabulary for word in tokens)
    values[features.WORD_PENALTY], values[features.PHRASE_PENALTY] = -len(tokens), len(derivation)
    previous_start, previous_end, previous = None, 0, None
    for start, end, origin, entry in derivation:
        values[features.DISTORTION] -= abs(start - previous_end)
        values[features.UNKNOWN] -= 100 * (origin != "table")
        values[features.EXTRA_PHRASES] += origin == "extra"
        first = features.TRANSLATION + 4 * (origin == "extra")
        values[first : first + 4] += np.log(entry.scores)
        orientation = 0 if start == previous_end else 1 if end == previous_start else 2
        for phrase, index in (entry, orientation), (previous, 3 + orientation):
            if phrase and phrase.reordering:
                values[features.REORDERING + index] += math.log(phrase.reordering[index])
        previous_start, previous_end, previous = start, end, entry
    return tokens, values


@pytest.mark.parametrize("seed", range(40))
def test_unpruned_search_matches_exhaustive_search(seed):
    rng = random.Random(seed)
    decoder, entries = make_random_decoder(
        rng, seed % 4 > 0, replace(UNPRUNED, distortion_limit=rng.choice([0, 2, 3, 6]))
    )
    extra = make_random_entries(rng, [("d",)], "xd", False) if seed % 2 else []
    sentence = rng.choices("abcd", k=rng.randint(1, 4 if decoder.settings.distortion_limit > 2 else 6))
    best = {}
    for spans in enumerate_span_orders(len(sentence), decoder.settings.distortion_limit):
        for derivation in enumerate_derivations(sentence, spans, entries, extra):
            tokens, values = compute_features(derivation, decoder.lm)
            best.setdefault(tokens, []).append(values)
    scores = {tokens: max(np.array(values) @ decoder.weights.to_vector()) for tokens, values in best.items()}

    (hypotheses,) = decoder.translate([sentence], 30, PhraseTable.from_entries(extra) if extra else None)

    assert [hypothesis.score for hypothesis in hypotheses] == pytest.approx(
        sorted(scores.values(), reverse=True)[:30], abs=1e-3
    )
    assert len({hypothesis.tokens for hypothesis in hypotheses}) == len(hypotheses)
    for hypothesis in hypotheses:
        assert hypothesis.score == pytest.approx(scores[hypothesis.tokens], abs=1e-3)
        assert hypothesis.score == pytest.approx(hypothesis.features @ decoder.weights.to_vector())
        assert any(np.allclose(hypothesis.features, values, atol=1e-3) for values in best[hypothesis.tokens])


def test_results_are_independent_of_threads_batch_and_nbest_size():
    rng = random.Random(0)
    decoder, _ = make_random_decoder(rng, settings=DecodeSettings(5, 20))
    sentences = [rng.choices("abcde", k=rng.randint(0, 30)) for _ in range(400)]

    def summarise_lists(lists):
        return [
            [(hypothesis.tokens, hypothesis.score, hypothesis.unknown) for hypothesis in hypotheses]
            for hypotheses in lists
        ]

    expected = summarise_lists(decoder.translate(sentences, 3))
    assert summarise_lists(decoder.translate(sentences, 3, executor=Executor(3))) == expected
    assert summarise_lists(decoder.translate([sentence], 3)[0] for sentence in sentences[:50]) == expected[:50]
    assert summarise_lists(decoder.translate(sentences)) == [hypotheses[:1] for hypotheses in expected]


@pytest.mark.parametrize("limit", [0, 1, 6, 60])
def test_minimal_beam_covers_each_word_once(limit):
    decoder, _ = make_random_decoder(random.Random(1), settings=DecodeSettings(1, 1, limit))
    decoder = replace(decoder, weights=replace(decoder.weights, distortion=-1))
    sentence = [f"u{index}" if index % 3 else "a" for index in range(300)]
    ((best,),) = decoder.translate([sentence])
    assert sorted(source for source, _ in best.unknown) == [index for index in range(300) if index % 3]
    assert all(best.tokens[target] == sentence[source] for source, target in best.unknown)


def test_second_table_applies_only_to_unknown_words():
    table = PhraseTable.from_entries([Translation(("a",), ("w", "x"), (0.01,) * 4)])
    extra = PhraseTable.from_entries([Translation((word,), ("y",), (1,) * 4) for word in "ab"])
    lm = LanguageModel.train(Corpus.of(["wxy"]), 2)
    decoder = Decoder(table, lm, Weights(extra=(0.2,) * 4, lm_unknown=-5), DecodeSettings(distortion_limit=0))
    assert decoder.unknown_words(["abc", "cb"]) == ["b", "c"]
    (hypotheses,) = decoder.translate(["abc"], 5, extra)
    assert ["".join(hypothesis.tokens) for hypothesis in hypotheses] == ["wxyc", "wxbc"]
    assert hypotheses[0].unknown == ((1, 2), (2, 3))


def test_table_limit_includes_language_model_score():
    entries = [Translation(("a",), ("rare",), (0.5,) * 4), Translation(("a",), ("common",), (0.4,) * 4)]
    lm = LanguageModel.train(Corpus.of([word, "common"] for word in "abcdefgh"), 2)
    decoder = Decoder(PhraseTable.from_entries(entries), lm, settings=DecodeSettings(table_limit=1))
    assert [hypothesis.tokens for hypothesis in decoder.translate(["a"], 5)[0]] == [("common",)]


def test_empty_input_and_empty_table():
    decoder, _ = make_random_decoder(random.Random(2), settings=DecodeSettings())
    assert decoder.translate([]) == []
    assert [[hypothesis.tokens for hypothesis in hypotheses] for hypotheses in decoder.translate([[], []], 5)] == [
        [()],
        [()],
    ]
    assert replace(decoder, table=PhraseTable.from_entries([])).translate([["a"]])[0][0].tokens == ("a",)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda decoder: decoder.translate(["a" * 1001]), "limit is 1,000"),
        (lambda decoder: decoder.translate(["a"], 0), r"`nbest` must be in \[1, 10000\], got 0"),
        (lambda decoder: replace(decoder, weights=Weights()).translate(["a"], 1, decoder.table), "weights.extra"),
        (lambda decoder: replace(decoder, weights=Weights(words=math.nan)).translate(["a"]), "finite"),
        (lambda decoder: replace(decoder, weights=Weights(reordering=(1,))).translate(["a"]), "weights.reordering"),
        (lambda _: DecodeSettings(distortion_limit=61), r"\[0, 60\], got 61"),
        (lambda _: DecodeSettings(stack_size=0), "`stack_size` must be in"),
        (lambda _: DecodeSettings(pop_limit=10**12), "`pop_limit` must be in"),
    ],
)
def test_invalid_arguments_are_rejected(call, message):
    with pytest.raises(InputError, match=message):
        call(make_random_decoder(random.Random(3))[0])
