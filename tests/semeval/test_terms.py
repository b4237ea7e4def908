"""Every part of a term counts, in every bundled language."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("C#", "C++"),
        ("bank (river)", "bank (finance)"),
        ("(un)happy", "happy"),
        ("iron(III) oxide", "iron(II) oxide"),
        ("A+", "A-"),
        ("-5", "5"),
        ("1.5 mg", "15 mg"),
        ("vitamin C", "vitamin D"),
        ("Boeing 747", "Boeing 737"),
        ("Xqzvbn virus", "Plmkqw virus"),
        ("1,2-dichloropropane", "1,3-dichloropropane"),
        ("α-tocopherol", "γ-tocopherol"),
        ("TNF-α", "TNF-β"),
        ("L-alanine", "D-alanine"),
        ("vitamin A deficiency", "vitamin D deficiency"),
        ("5 mg", "5 g"),
        ("5 mW", "5 MW"),
        ("20 °C", "20 °F"),
        ("1,000 kg", "1.000 kg"),
        ("10²", "102"),
        ("2020-01-02", "2020-02-01"),
        ("2020-01-02", "2020-01-03"),
        ("Python 3.1", "Python 3.10"),
        ("run (n.)", "run (v.)"),
        ("aluminium sulfate", "aluminium"),
        ("iPhone 14", "iPhone 14 Pro"),
    ],
)
def test_different_terms_are_not_synonyms(system, first, second):
    assert system.similarity(f"en:{first}", f"en:{second}") < 3.7


@pytest.mark.parametrize(
    ("term", "correct", "incorrect"),
    [
        ("de:Aluminiumsulfat", "aluminium sulfate", "aluminium"),
        ("de:Schraube M8x20", "screw M8x20", "screw M10x40"),
        ("de:Abscisinsäure", "abscisic acid", "heneicosylic acid"),
        ("de:Bosch GSR18V", "Bosch GSR18V", "Bosch GWS750"),
        ("de:Bank (Fluss)", "bank (river)", "bank (finance)"),
        ("de:Kapitel IV", "chapter 4", "chapter 6"),
        ("de:Zinkchlorid", "zinc chloride", "zinc"),
        ("de:5 Prozent", "5%", "50%"),
        ("de:Alpha-Teilchen", "α particle", "β particle"),
        ("de:19. Jahrhundert", "19th century", "20th century"),
        ("de:1.000 Meter", "1,000 metres", "100 metres"),
        ("fr:XIXe siècle", "19th century", "20th century"),
        ("ru:витамин С", "vitamin C", "vitamin D"),
        ("ru:5 кг", "5 kg", "5 km"),
        ("fa:کوه\u200cهای", "mountains", "white"),
        ("fa:فیل\u200cهای", "elephants", "files"),
        ("fa:رفتم", "went", "lost"),
    ],
)
def test_correct_translation_scores_higher(system, term, correct, incorrect):
    assert system.similarity(term, f"en:{correct}") >= system.similarity(term, f"en:{incorrect}") + 0.3


@pytest.mark.parametrize(
    ("language", "first", "second"),
    [
        ("de", "Basmatireis", "Basmatireis"),
        ("de", "Fußgänger", "FUSSGÄNGER"),
        ("de", "Größe", "GRÖSSE"),
        ("de", "Spaß", "SPASS"),
        ("de", "Süßigkeiten", "Süssigkeiten"),
        ("fa", "آفت\u200cکش", "آفت کش"),
        ("fa", "پی\u200cدی\u200cاف", "پی دی اف"),
        ("en", "H2O", "H₂O"),
        ("en", "X-ray", "x-ray"),
        ("en", "e-mail", "email"),
        ("en", "U.S.", "US"),
        ("en", "COVID-19", "COVID19"),
        ("en", "vitamin B12", "vitamin B 12"),
        ("en", "5 mg", "5mg"),
        ("en", "5 ml", "5 mL"),
        ("en", "½ inch", "1/2 inch"),
        ("en", "Coca-Cola®", "Coca-Cola"),
        ("en", "α-tocopherol", "alpha-tocopherol"),
        ("tr", "İzmir", "izmir"),
        ("zh", "圖書館", "图书馆"),
    ],
)
def test_spellings_of_one_term_score_four(system, language, first, second):
    assert system.scores([(first, second)], [language]) == [4]


@given(st.text(min_size=1, max_size=20).filter(str.strip), st.sampled_from(["en", "de", "fa", "zh"]))
def test_any_term_scores_four_with_itself(system, term, language):
    assert system.scores([(term, term)], [language]) == [4]


@given(st.text(max_size=20), st.text("ابپسکگی\u200c 1()", max_size=12))
def test_any_pair_gets_nan_or_a_score_that_its_contributions_sum_to(system, first, second):
    (result,) = system.compare([(first, second)], ("de", "fa"))
    assert math.isnan(result.score) or 0 <= result.score <= 4
    assert sum(points for _, points in result.contributions) == pytest.approx(result.score if result.covered else 0)


@pytest.mark.parametrize("term", ["", "???", "日本語の単語", "qxzqjx vvwq", "xqzvk"])
def test_uncovered_term_has_no_score(system, term):
    result = system.explain(f"en:{term}", "en:dog")
    assert math.isnan(result.score)
    assert (result.covered, result.confidence) == (False, 0)


def test_unknown_name_is_compared_by_spelling_across_scripts(system):
    assert system.similarity("de:Xqzvbn", "en:Xqzvbn") == 4
    assert (
        system.similarity("zh:Xqzvbn病毒", "en:Xqzvbn virus")
        > system.similarity("zh:Xqzvbn病毒", "en:Plmkqw virus") + 0.5
    )


@pytest.mark.parametrize(
    ("term", "translation"),
    [
        ("fa:کوه\u200cهای", "mountain"),
        ("tr:evlerimizde", "house"),
        ("ru:собаками", "dog"),
        ("ar:والمدارس", "school"),
        ("he:ובבתים", "house"),
        ("fi:taloissa", "house"),
        ("zh-Hant:急性支氣管炎", "acute bronchitis"),
        ("French:chien", "dog"),
    ],
)
def test_inflected_and_unsegmented_terms_are_translated(system, term, translation):
    assert system.similarity(term, f"en:{translation}") > 3.3
