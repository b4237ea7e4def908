"""Term translation with a tiny dictionary and a tiny pivot vocabulary."""

import numpy as np
import pytest

from embeddings.vectors import Vectors
from semeval import TranslationMethod
from semeval.assembly import build_term_pipeline
from semeval.encoding.pivot import PivotModel
from semeval.encoding.table import EmbeddingTable
from semeval.languages.profiles import get_profile
from semeval.recipes import BEST
from semeval.training.merging import WordList, merge_word_lists
from semeval.translation.candidates import NO_CANDIDATE, Candidate
from semeval.translation.compounds import split_compound
from semeval.translation.model import LanguageComponents
from semeval.translation.oov import BackoffStep, OovResolver
from semeval.translation.settings import CompoundSettings
from smt.executor import SERIAL

ENTRIES = {
    "Hund": "dog",
    "Hütte": "hut",
    "Säure": "acid",
    "Eis": "ice",
    "Schläger": "bat",
    "Salat": "salad",
    "Kartoffel": "potato",
    "rote Bete": "beetroot",
    "Fluss": "river",
    "Ufer": "bank",
    "Elektrolyse": "electrolysis",
    "Wunderbaum": "ricinus bat",
}
ENGLISH = [*(word for word in ENTRIES.values() if " " not in word), "potato salad", "laptop", "5"]


def translate(term, without=()):
    profile = get_profile("de")
    dictionary = merge_word_lists([WordList(list(ENTRIES), list(ENTRIES.values()))], profile, BEST.dictionary)
    pivot = PivotModel(EmbeddingTable.from_vectors(Vectors.from_words(ENGLISH, np.eye(len(ENGLISH))), False))
    pipeline = build_term_pipeline(BEST.without(without), LanguageComponents(profile, dictionary), pivot, False, SERIAL)
    return pipeline.translator.translate_terms([term])[0]


@pytest.mark.parametrize(
    ("term", "method", "expected"),
    [
        ("Hund", TranslationMethod.DICTIONARY, {"dog"}),
        ("Laptop", TranslationMethod.SPELLING, {"laptop"}),
        ("Flüssen", TranslationMethod.LEMMA, {"river"}),
        ("elektrolytic", TranslationMethod.LEMMA, {"electrolysis"}),
        ("Kartoffelsalat", TranslationMethod.COMPOUND, {"potato", "salad", "potato salad"}),
        ("Salat rote Bete", TranslationMethod.DICTIONARY, {"salad", "beetroot"}),
        ("qqqq", TranslationMethod.NONE, set()),
    ],
)
def test_each_source_finds_its_translations(term, method, expected):
    result = translate(term)
    assert (result.route, {phrase for phrase, _ in result.translations}) == (method, expected)
    assert sum(weight for _, weight in result.translations) == pytest.approx(1 if expected else 0)


@pytest.mark.parametrize(("term", "step"), [("Laptop", "spelling"), ("Flüssen", "lemmas"), ("Salathütte", "compounds")])
def test_dropped_step_is_not_used(term, step):
    assert translate(term).translations
    assert not translate(term, without=[step]).translations


@pytest.mark.parametrize(
    ("term", "untranslated"),
    [
        ("Xqzvbn Hund", ("xqzvbn",)),
        ("Xqzvbnsäure", ("xqzvbn",)),
        ("Hund M8x20", ("m8x20",)),
        ("Hund 5", ("5",)),
        ("Ufer (Fluss)", ("fluss",)),
        ("Wunderbaum", ("ricinus",)),
    ],
)
def test_every_part_is_accounted_for(term, untranslated):
    result = translate(term)
    assert result.untranslated == untranslated
    assert 0 < result.untranslated_weight < 1
    assert term == "Wunderbaum" or result.confidence < translate("Hund").confidence


def test_parts_keep_their_order_and_translations():
    parts = translate("Kartoffelsalat").parts
    assert [(part.text, part.translations[0][0]) for part in parts] == [("kartoffel", "potato"), ("salat", "salad")]
    assert sum(part.weight for part in parts) == pytest.approx(1)


@pytest.mark.parametrize(
    ("word", "parts"),
    [("arbeitszimmer", ("arbeit", "zimmer")), ("zimmerpflanzen", ("zimmer", "pflanze")), ("xzimmer", None), ("", None)],
)
def test_compounds_are_split_into_known_words(word, parts):
    known = {"arbeit", "zimmer", "immer", "pflanze", "ar", "beit"}
    split = split_compound(word, known.__contains__, CompoundSettings())
    assert (split and split.parts) == parts


class FixedSource:
    def __init__(self, method, **confidences):
        self.method, self.confidences, self.requests = method, confidences, []

    def find_candidates(self, terms):
        self.requests += terms
        return [Candidate(self.method, self.confidences.get(term, 0.0)) for term in terms]


def test_resolver_asks_later_sources_only_for_doubtful_tokens():
    first = FixedSource(TranslationMethod.DICTIONARY, a=0.9, b=0.3, c=0.3)
    second = FixedSource(TranslationMethod.TRANSLIT, a=1.0, b=0.5, c=0.2, d=0.05)
    resolved = OovResolver([BackoffStep(first, 0.8), BackoffStep(second, 0.8)], 0.1).resolve_tokens("abcd")
    assert second.requests == ["b", "c", "d"]
    methods = [tokens[0].candidate.method for tokens in resolved.values()]
    assert methods == [first.method, second.method, first.method, NO_CANDIDATE.method]
