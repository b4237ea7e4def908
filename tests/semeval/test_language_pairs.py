import pytest

from semeval.evaluation.language_pairs import OFFICIAL, format_set_name, get_official_order, parse_language_pairs
from smt.errors import InputError


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("de-fa", ["de-fa"]),
        ("fa-de", ["de-fa"]),
        ("DE-FA", ["de-fa"]),
        ("de_fa", ["de-fa"]),
        ("fa", ["fa"]),
        ("fa-fa", ["fa"]),
        ("de-en, fa,fa", ["en-de", "fa"]),
        ("fr-fa", ["fr-fa"]),
        ("pt-BR-en,zh-Hant", ["pt-en", "zh"]),
        ("German-Persian deu", ["de-fa", "de"]),
        ("ALL", list(OFFICIAL)),
    ],
)
def test_set_names_are_parsed(text, names):
    assert [format_set_name(get_official_order(languages)) for languages in parse_language_pairs(text)] == names


@pytest.mark.parametrize("text", ["gibberish", "de-fa-en", "de-", "", "../x"])
def test_an_invalid_name_lists_the_official_sets(text):
    with pytest.raises(InputError, match=r"de-fa.*`corpora`"):
        parse_language_pairs(text)
