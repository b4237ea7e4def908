"""The review page in a real browser. Skipped where there is no Chromium."""

import csv

import numpy as np
import pytest

from semeval import MatchRanking, TermTranslation, TranslationMethod, write_review_page

MARKUP = '</script><img src=x onerror="document.title=1">'
LEFT = ["Hund", MARKUP, "=1+1", "Donau" * 30]
RIGHT = ["собака", "кошка", "<b>мышь</b>"]
RANKING = MatchRanking(
    [TermTranslation(term, "de", TranslationMethod.DICTIONARY, (("gloss", 1.0),)) for term in LEFT],
    [TermTranslation(term, "ru", TranslationMethod.NONE) for term in RIGHT],
    input_rows=np.array([0, 1, 2, 3, 0]),
    right_rows=np.array([[0, 1], [1, 2], [0, 1], [0, 1]]),
    scores=np.array([[3.9, 2.0], [3.0, 2.5], [2.0, 1.0], [np.nan, np.nan]]),
    probabilities=np.array([[0.99, 0.001], [0.6, 0.3], [0.2, 0.1], [0, 0]]),
)


@pytest.fixture
def page(browser, tmp_path):
    page, errors = browser.new_page(viewport={"width": 390, "height": 800}), []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    write_review_page(tmp_path / "review.html", RANKING)
    page.goto((tmp_path / "review.html").as_uri())
    yield page
    page.close()
    assert errors == []


def get_left_terms(page):
    return page.locator("#rows > li > :first-child .term").all_text_contents()


def download_rows(page):
    with page.expect_download() as download:
        page.locator("#download").press("Enter")
    return list(csv.reader(download.value.path().read_text("utf-8").splitlines(), delimiter="\t"))


def test_doubtful_rows_are_shown_as_text_and_fit_a_phone(page):
    assert get_left_terms(page) == LEFT[1:]
    assert page.locator("#rows img, #rows b").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.select_option("#view", "shared")
    assert get_left_terms(page) == ["Hund", "=1+1"]
    page.fill("#search", "HUND")
    assert get_left_terms(page) == ["Hund"]


def test_decisions_by_keyboard_survive_a_reload_and_reach_the_download(page):
    page.focus("#download")
    for key in ("Tab", "ArrowDown", "Enter", "ArrowDown", "ArrowDown", "Enter", "Tab"):
        page.keyboard.press(key)
    page.keyboard.type("кошка\n")
    page.wait_for_selector("#rows > li:nth-child(3).reviewed")
    page.reload()
    assert "3 reviewed, 0 left to review" in page.text_content("#summary")
    assert download_rows(page) == [
        ["left", "right", "score", "probability", "reviewed"],
        ["Hund", "собака", "3.9", "0.99", "no"],
        [MARKUP, "<b>мышь</b>", "2.5", "0.3", "yes"],
        ["'=1+1", "", "", "", "yes"],
        [LEFT[3], "кошка", "", "", "yes"],
        ["Hund", "собака", "3.9", "0.99", "no"],
    ]
