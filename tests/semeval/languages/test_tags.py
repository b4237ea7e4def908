import pytest

from semeval.languages import resolve_language, split_language_tags
from smt.errors import InputError


@pytest.mark.parametrize(
    ("name", "expected"),
    [("de", "de"), ("DEU", "de"), ("German", "de"), ("pt-BR", "pt"), ("zh_Hant", "zh"), ("cmn", "zh"), ("no", "nb")],
)
def test_tags_and_names_resolve_to_primary_subtags(name, expected):
    assert resolve_language(name) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("de-fa", ["de", "fa"]),
        ("DE_FA", ["de", "fa"]),
        ("en-DE", ["en", "de"]),
        ("pt-BR-en", ["pt", "en"]),
        ("pt_br", ["pt"]),
        ("fr-CA", ["fr"]),
        ("fr-ca", ["fr", "ca"]),
        ("de-jp", ["de", "jp"]),
        ("es-419", ["es"]),
        ("zh-Hant,yue", ["zh", "yue"]),
        ("German-Thai", ["de", "th"]),
    ],
)
def test_regions_and_scripts_are_not_taken_for_languages(text, expected):
    assert split_language_tags(text) == expected


def test_unknown_name_is_rejected():
    with pytest.raises(InputError, match="Blorbish"):
        resolve_language("Blorbish")
