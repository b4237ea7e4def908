import pytest

from semeval.languages.profiles import get_profile
from semeval.training.merging import WordList, merge_word_lists
from semeval.translation.settings import DictionarySettings


def merge(*lists, weights=1.0):
    word_lists = [WordList(*zip(*pairs, strict=True), weights) for pairs in lists]
    return merge_word_lists(word_lists, get_profile("de"), DictionarySettings())


def get_best_translations(dictionary, *terms):
    return [dictionary.look_up(term)[0][0] for term in terms]


def test_contradicted_list_gets_lower_weight():
    reliable = [(f"wort{i}", f"word{i}") for i in range(10_000)]
    noisy = [(f"wort{i}", f"noise{i}") for i in range(10_000)]
    dictionary = merge([*reliable, ("Bank", "bench")], reliable, [*noisy, ("bank", "shoal")])
    (first, first_weight), (second, second_weight) = dictionary.look_up("BANK")
    assert (first, second) == ("bench", "shoal")
    assert first_weight > 5 * second_weight


def test_case_and_qualifiers_weigh_entries():
    dictionary = merge([("Arm", "arm"), ("arm", "poor"), ("rot (Politik)", "leftist"), ("rot", "red")])
    assert get_best_translations(dictionary, "Arm", "arm", "Rot") == ["arm", "poor", "red"]


def test_entry_weights_scale_translations():
    dictionary = merge([("Hund", "hound"), ("Hund", "dog")], weights=[0.25, 1])
    (_, dog_weight), (_, hound_weight) = dictionary.look_up("Hund")
    assert dog_weight == pytest.approx(4 * hound_weight)


def test_variants_share_an_entry_unless_they_are_different_words():
    pairs = [("Straße", "street"), ("Strasse", "road"), ("Strasse", "street"), ("Spaß", "fun")]
    dictionary = merge([*pairs, ("Maße", "dimensions"), ("Maße", "measures"), ("Masse", "mass"), ("Masse", "crowd")])
    assert dictionary.look_up("Straße") == dictionary.look_up("STRASSE")
    assert get_best_translations(dictionary, "Spass", "Maße", "Masse") == ["fun", "dimensions", "mass"]


def test_surface_form_is_the_spelling_with_most_weight():
    dictionary = merge([("fisch", "fish")], *[[("Fisch", "fish"), ("rot", "red")]] * 2)
    assert dictionary.surface_forms[dictionary.find_row("fisch")] == "Fisch"


def test_number_sign_in_a_translation_is_not_a_sense_mark():
    dictionary = merge([("Cis", "C# major"), ("Bank", "bank#n2")])
    assert get_best_translations(dictionary, "Cis", "Bank") == ["C♯ major", "bank#n2"]
