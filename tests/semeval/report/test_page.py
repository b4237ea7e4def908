"""The report in a real browser. Skipped where there is no Chromium."""

import math
from types import SimpleNamespace

import pytest

from semeval.evaluation.comparison import Benchmark
from semeval.evaluation.datasets import Dataset, Origin
from semeval.evaluation.results import Evaluation, SetResult, evaluate
from semeval.explanation import Comparison, TermTranslation, TranslationMethod
from semeval.report.page import render_page

MARKUP = '</script><script>document.title="changed"</script><img src=x>'
PAVEMENT = TermTranslation(
    "پیاده\u200cرو", "fa", TranslationMethod.DICTIONARY, (("sidewalk", 0.75), ("pavement", 0.25)), 0.9
)
WALKER = TermTranslation(
    "Fußgänger", "de", TranslationMethod.COMPOUND, (("pedestrian", 1.0),), 0.6, untranslated=("x7",)
)
DOG = TermTranslation("Hund", "de", TranslationMethod.DICTIONARY, (("dog", 1.0),), 1.0)
UNKNOWN = TermTranslation(MARKUP, "de", TranslationMethod.NONE, (), 0.0, True, True)
BERLIN = TermTranslation("برلین", "fa", TranslationMethod.TRANSLIT, (("Berlin", 1.0),), 0.8, True, False)
COMPARISONS = [
    Comparison(2.5, WALKER, PAVEMENT, ("antonymy", "cosine"), (-0.25, 2.75)),
    Comparison(0.25, DOG, BERLIN),
    Comparison(math.nan, UNKNOWN, PAVEMENT),
]


def build_result(comparisons, gold=None, languages=("de", "fa"), origin=Origin.INPUT):
    pairs = [(comparison.first.term, comparison.second.term) for comparison in comparisons]
    return SetResult.from_comparisons(Dataset(languages, pairs, gold, origin), comparisons, 2.0)


def build_comparison(first, second, translations=()):
    terms = (TermTranslation(term, "", TranslationMethod.DICTIONARY, translations, 1.0) for term in (first, second))
    return Comparison(2.49, *terms)


@pytest.fixture
def open_report(browser, tmp_path):
    """Opens a report, and asserts afterwards that it raised no error and requested no other file."""
    page, errors, requests = browser.new_page(), [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    page.on("request", lambda request: requests.append(request.url))

    def open_page(*results, evaluation=None, **options):
        evaluation = evaluation or Evaluation({r.dataset.name: r for r in results}, {"version": "<b>1</b>"})
        (tmp_path / "report.html").write_text(render_page(evaluation, **options), "utf-8")
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield open_page
    page.close()
    assert (errors, len(requests)) == ([], 1)


def get_first_terms(page):
    return page.locator(".pair td:nth-child(2) .term").all_text_contents()


def get_numbers(page, pair_number):
    return page.locator(f"#pair-{pair_number} .number").all_text_contents()[1:]


def test_scores_and_terms_are_shown_as_text(open_report):
    page = open_report(build_result(COMPARISONS, [3.0, 0.0, 0.5], origin=Origin.SAMPLE))
    assert {".361", ".598", "66.7%"} <= set(page.locator("#scores td").all_text_contents())
    assert page.locator(".notice").is_visible()
    assert page.locator(".funnel b").all_text_contents() == ["2", "1", "1"]
    assert get_first_terms(page) == ["Fußgänger", "Hund", MARKUP]
    assert (get_numbers(page, 1), get_numbers(page, 3)) == (
        ["3.00", "2.50", "−0.50", "0.54"],
        ["0.50", "–", "–", "0.00"],
    )
    assert page.title() == "pivotsim: de-fa"
    assert page.locator("img, footer b").count() == 0


def test_sorting_filtering_and_the_explanation(open_report):
    page = open_report(build_result(COMPARISONS, [3.0, 0.0, 0.5]))
    page.click("[data-sort=error]")
    assert get_first_terms(page) == ["Fußgänger", "Hund", MARKUP]
    page.click("[data-sort=error]")
    assert get_first_terms(page) == ["Hund", "Fußgänger", MARKUP]
    page.select_option("#route", "translit")
    assert get_first_terms(page) == ["Hund"]
    page.select_option("#route", "")
    for query in ("PEDESTRIAN", "fuss-gänger", "پياده رو fussganger"):
        page.fill("#search", query)
        assert get_first_terms(page) == ["Fußgänger"]
    page.click(".pair")
    assert all(text in page.inner_text(".explanation") for text in ("Split into known words", "pavement", "x7"))
    assert page.inner_text(".contributions").split() == ["cosine", "+2.75", "antonymy", "−0.25"]
    page.locator("circle").nth(1).click()
    assert "Transliterated" in page.inner_text(".explanation")


def test_search_ranks_exact_matches_first_and_normalises_as_the_scorer_does(open_report):
    terms = [("Kohle", "کوه ۱۲"), ("Olive", "زیتون"), ("Erdöl", "نفت"), ("Öl", "روغن")]
    page = open_report(build_result([build_comparison(*pair) for pair in terms]))
    for query, expected in {"Öl": ["Öl", "Erdöl"], "ol": ["Olive", "Erdöl", "Öl"], "كوہ ١٢": ["Kohle"]}.items():
        page.fill("#search", query)
        assert get_first_terms(page) == expected


def test_keyboard(open_report):
    page = open_report(build_result(COMPARISONS))
    page.evaluate("addEventListener('keydown', event => { window.isCancelled = event.defaultPrevented })")
    page.focus("[data-sort=confidence] button")
    for key, expected_id in [("Tab", "pair-1"), ("Tab", "pair-2"), ("ArrowDown", "pair-3"), ("Shift+Tab", "pair-2")]:
        page.keyboard.press(key)
        assert page.evaluate("document.activeElement.id") == expected_id
    page.keyboard.press("Control+c")
    assert page.evaluate("isCancelled") is False
    for key, expected_count in [("Space", 1), ("Enter", 0)]:
        page.keyboard.press(key)
        assert page.locator("#pair-2 + .explanation").count() == expected_count


@pytest.mark.parametrize("gold", [None, [3.0, 0.0, 0.5]])
def test_a_phone_shows_both_terms_the_score_and_a_readable_explanation(open_report, gold):
    page = open_report(build_result(COMPARISONS, gold))
    page.set_viewport_size({"width": 390, "height": 800})
    page.click("#pair-1")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    for element in [*page.locator("#pair-1 .term").all(), page.locator("#pair-1").get_by_text("2.50")]:
        assert 0 < (box := element.bounding_box())["x"] < box["x"] + box["width"] < 390
    assert all(block.bounding_box()["width"] > 300 for block in page.locator(".explanation td > div").all())


def test_gold_keeps_its_values_and_errors_follow_the_stated_scale(open_report):
    page = open_report(build_result([build_comparison("a", "b")] * 2, [5, 9]), gold_scale=(0, 10))
    assert get_numbers(page, 1)[:3] == ["5.00", "2.49", "+0.49"]
    page.fill("#gold-high", "20")
    page.keyboard.press("Enter")
    assert get_numbers(page, 1)[:3] == ["5.00", "2.49", "+1.49"]


def test_paging_and_a_set_without_gold(open_report):
    page = open_report(
        build_result(COMPARISONS * 2000, [4, 0, 2] * 2000), build_result(COMPARISONS[:1], None, ("fr", "fa"))
    )
    assert (page.locator(".pair").count(), page.locator("circle").count()) == (50, 2000)
    page.click("#next")
    assert 0 < page.locator("#pair-51").bounding_box()["y"] < 200
    page.fill("#page", "7")
    page.keyboard.press("Enter")
    assert page.locator("#pair-301").is_visible()
    for button, pair_number in [("#last", 6000), ("#first", 1)]:
        page.click(button)
        assert page.locator(f"#pair-{pair_number}").is_visible()
    page.click("nav >> text=fr-fa")
    assert get_numbers(page, 1) == ["2.50", "0.54"]
    assert page.locator("#scatter").is_hidden()


def test_direction_spelling_and_no_published_scores_without_gold(open_report):
    comparison = build_comparison("New York", "DNA آزمایش", (("New york", 1.0),))
    page = open_report(build_result([comparison], None, ("en", "fa"), Origin.TEST))
    directions = page.locator(".term").evaluate_all("terms => terms.map(term => getComputedStyle(term).direction)")
    assert directions == ["ltr", "rtl"]
    assert page.locator(".gloss").all_text_contents() == ["New York"] * 2
    assert "HCCL" not in page.inner_text("body")


def test_a_benchmark_of_models_without_explanations(open_report):
    dataset = build_result(COMPARISONS, [3.0, 0.0, 0.5]).dataset
    evaluations = {
        name: evaluate(SimpleNamespace(scores=lambda *_, scores=scores: scores), [dataset])
        for name, scores in {"first": [0.9, 0.1, None], "<i>second": [-0.5, 0.2, 0.3]}.items()
    }
    page = open_report(evaluation=evaluations["first"], benchmark=Benchmark(evaluations))
    assert page.locator("#benchmark td:nth-child(2)").all_text_contents() == ["first", "<i>second"]
    page.click("#pair-1")
    assert "<i>second: -0.500" in page.inner_text(".explanation")
