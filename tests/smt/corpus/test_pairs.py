import csv
import gzip
import io
import random
import sys
from contextlib import suppress
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.corpus.pairs import (
    iter_pair_batches,
    iter_term_batches,
    read_dictionary,
    read_pairs,
    read_scores,
    read_terms,
    read_weighted_dictionary,
)
from smt.errors import InputError

PAIRS = [("Hund", "Katze"), ("Fußgänger", "پیاده\u200cرو"), ("New York", "Stadt"), ("Auto", "Wagen")]
SCORES = [3.5, 2.25, 0.0, 4.0]


def read_numbers(path):
    return read_scores(path).scores


def format_table(row, above="", end="\n", decimal="."):
    rows = (
        row.format(a=a, b=b, s=f"{score:g}".replace(".", decimal), i=i)
        for i, ((a, b), score) in enumerate(zip(PAIRS, SCORES, strict=True), start=1)
    )
    return above + "".join(row + end for row in rows)


@pytest.fixture
def write_file(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "pairs.txt").write_bytes(text.encode(encoding))
        return tmp_path / "pairs.txt"

    return write


SCORED = {
    "clean": format_table("{a}\t{b}\t{s}"),
    "BOM": format_table("{a}\t{b}\t{s}", "\ufeff"),
    "CRLF": format_table("{a}\t{b}\t{s}", end="\r\n"),
    "bare CR": format_table("{a}\t{b}\t{s}", "word 1\tword 2\tscore\r", end="\r"),
    "no final newline": format_table("{a}\t{b}\t{s}").rstrip(),
    "empty rows": format_table("{a},{b},{s}", "\n", end="\n \n,,\n"),
    "unknown header": format_table("{a};{b};{s}", "allemand;autre;note sur 4 (moyenne)\n"),
    "letters as a header": format_table("{a};{b};{s}", "a;b;c\n"),
    "identifiers as a header": format_table("{a};{b};{s}", "my_left;my_right;y_true\n"),
    "title of one word": format_table("{a};{b};{s}", "Studie\n"),
    "title with a year": format_table("{a};{b};{s}", "Studie 2024;;\n"),
    "French for score": format_table("{a};{b};{s}", "allemand;persan;note\n"),
    "header in Persian": format_table("{a},{b},{s}", "واژه,معادل,امتیاز\n"),
    "title": format_table("{a}\t{b}\t{s}", "My word pairs\n\n"),
    "padded title and header": format_table("{a},{b},{s}", "Pairs of 2017,,\nExported,today,\nleft,right,human\n"),
    "comments": format_table(
        "{a}\t{b}\t{s}", "# A collection (http://example.org/a,b)\n# Word 1\tWord 2\tHuman (mean)\n"
    ),
    "Excel's separator line": format_table("{a};{b};{s}", "sep=;\n"),
    "colons and parts of speech": format_table("{a}:{b}:{s}:n:v", "#WORD1:WORD2:GOLDSTANDARD:POS1:POS2\n"),
    "colons and decimal commas": format_table("{a}:{b}:{s}:n:v", decimal=","),
    "part of speech between": format_table("{a}\tNN\t{b}\tNN\t{s}"),
    "ids": format_table("{i};{a};{b};{s};"),
    "shuffled ids": format_table("{i}{i},{a},{b},{s}").replace("11", "55"),
    "labelled ids": format_table("pair{i},{a},{b},{s}"),
    "decimal commas": format_table("{a};{b};{s}", decimal=","),
    "quoted decimal commas": format_table('{a},{b},"{s}"', decimal=","),
    "Persian decimal mark": format_table("{a}\t{b}\t\u200e{s}", decimal="\u066b").replace("3", "۳"),
    "quotes": format_table('"{a}", "{b}" ,"{s}"'),
    "quotes and tabs": format_table('"{a}"\t"{b}"\t{s}'),
    "quotes and spaces": format_table('"{a}"  {b} {s}'),
    "stray spaces": format_table(" {a} \t\u00a0{b}\t {s} "),
    "reversed columns": format_table("{s},{b},{a}", "score,word2,word1\n"),
    "several numbers": format_table("{a}\t{b}\tN\t{s}\t1.5", "word1\tword2\tPOS\tSimLex999\tconc(w1)\n"),
    "a deviation before the score": format_table("{a}\t{b}\t0.5\t{s}", "word1\tword2\tSD(rating)\trating\n"),
    "raters before the score": format_table("{a};{b};1;2;{s}", "de;fa;rating 1;rating 2;score\n"),
    "SimVerb": format_table("{a}\t{b}\tV\t{s}\tSYNONYMS{i}x"),
    "Rare Words": format_table("{a}\t{b}\t{s}\t3\t4\t{i}").replace("\t2\n", "\t2\t7\n"),
    "numbered raters": format_table("{a},{b},{s},3,4", "Word 1,Word 2,Human (mean),1,2\n"),
    "pandas' default header": format_table("{i},{a},{b},{s}", ",0,1,2\n"),
    "a note of several lines": format_table('{a},{b},{s},"one\ntwo, three"', "word1,word2,score,comment\n"),
    "notes": format_table("{a},{b},{s},checked twice", "de,xx,score,comment\n"),
}


@pytest.mark.parametrize("text", SCORED.values(), ids=SCORED)
def test_every_layout_reads_as_the_clean_file(write_file, text):
    actual = read_pairs(write_file(text))
    assert (actual.pairs, actual.scores) == (PAIRS, SCORES)
    assert read_numbers(write_file(text)) == SCORES
    assert read_dictionary(write_file(text)) == PAIRS


UNSCORED = {
    "clean": format_table("{a}\t{b}"),
    "header": format_table("{a},{b}", "Word 1,Word 2\n"),
    "language codes": format_table("{a};{b}", "de;fa\n"),
    "title and language names": format_table("{a}\t{b}", "My list\nGerman\tPersian\n"),
    "French names": format_table("{a};{b}", "Mot français;Mot persan\n"),
    "German names": format_table("{a};{b}", "Französisch;Persisch\n"),
    "source and target": format_table("{a}\t{b}", "source\ttarget\n"),
    "ids": format_table("{i}\t{a}\t{b}"),
    "word and translation": format_table("{a},{b}", "Wort,Übersetzung\n"),
    "regions": format_table("{a},{b}", "de-DE,fa_IR\n"),
    "names with regions": format_table("{a},{b}", "German (DE),Persian (IR)\n"),
    "title of one word": format_table("{a},{b}", "Glossar\n"),
    "Markdown": format_table("| {a} | {b} |", "| de | fa |\n|---|:-:|\n"),
    "names with codes": format_table("{a},{b}", "term_de,term_fa\n"),
    "grammatical gender": format_table("{a}\t{{m}}\t{b}"),
    "provenance": format_table("{a};{b};book {i}", "German;Persian;Source\n"),
    "empty score column": format_table("{a},{b},", "word1,word2,score\n"),
}


@pytest.mark.parametrize("text", UNSCORED.values(), ids=UNSCORED)
def test_layouts_without_scores(write_file, text):
    actual = read_pairs(write_file(text))
    assert (actual.pairs, actual.scores) == (PAIRS, None)
    assert read_dictionary(write_file(text)) == PAIRS


@pytest.mark.parametrize(
    "row",
    [
        "#hash\ttag",
        "NULL\tNaN",
        "<s>\t|||",
        "a\tn",
        "mean\taverage",
        "Englisch\tEnglish",
        "Germany\tThailand",
        "cat\trun",
        "AA\tAA",
        "KG\tLB",
        "UK\tUK",
    ],
)
def test_unusual_first_pair_is_data(write_file, row):
    assert read_pairs(write_file(format_table("{a}\t{b}", row + "\n"))).pairs == [tuple(row.split("\t")), *PAIRS]


@pytest.mark.parametrize(
    "text",
    [
        format_table("{s}"),
        format_table("{s}", "\ufeffMy gold\n\nscore\n", end="\r\n\r\n", decimal=","),
        format_table('"{s}";', decimal=","),
        format_table("{i},{s}", "id,gold\n"),
        format_table("{i}\t{s}"),
    ],
)
def test_score_file_layouts(write_file, text):
    assert read_numbers(write_file(text)) == SCORES


def test_whole_numbers_in_order_are_scores_unless_another_column_is(write_file):
    assert read_numbers(write_file("1\n2\n3\n")) == [1, 2, 3]
    assert read_pairs(write_file("ab\tcd\t1\nef\tgh\t2\n")).scores == [1, 2]
    assert read_numbers(write_file("1,4\n2,0\n3,3\n4,1\n5,2\n6,2\n")) == [4, 0, 3, 1, 2, 2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("word1,word2,score\n", "a header and no data"),
        ("Hund\nKatze\n", "line 1: expected two terms"),
        ("Hund,3.5\nKatze,1\n", "line 1: cannot tell which two columns"),
        (format_table("Tiere\t{a}\t{b}\t{s}"), "line 1: cannot tell which two columns"),
        (format_table("{a},{b},{s}", decimal=","), "line 1: columns 3 and 4 both hold numbers"),
        (format_table("{a},{b},{s}", "word1,word2,score\n", decimal=","), "line 2: .*decimal comma"),
        (format_table("{a}\t{b}\t{s}", "Maus\tRatte\tn/a\n"), "line 1: 'n/a' is not a number"),
        (format_table("{a}\t{b}\t{s}", "Maus\tRatte\tabout 3.5\n"), "line 1: 'about 3.5' is not a number"),
        (format_table("{a};{b};{s}", "Maus;Ratte;03.Mai\n"), "line 1: '03.Mai' is not a number"),
        (format_table("{a}\t{b}\t{s}", "Maus\t\tRatte\t3\n"), "line 1: no term in column 2"),
        (format_table("{a},{b},{s}", "Maus,Ratte,3\nword1,word2,score\n"), "line 2: 'score' is not a number"),
        (format_table("{a};{b};1;{s}", "de;fa;score 1;mean\n"), "line 2: columns 3 and 4 both hold numbers"),
        (format_table("{a},{b}", "Maus,Ratte\nword1,word2\n"), "line 2: .*line 1 above it may be data"),
        (format_table("{a}\t{b}", "Maus\n"), "line 1: no term in column 2"),
        (format_table("{a}\t{b}", "Maus Ratte\n"), "line 1: 'Maus Ratte' may be a title"),
        (format_table("{a},{b},{s}", "Maus,Ratte,x\nword1,word2,score\n"), "line 2: .*line 1 above it may be data"),
        (format_table("{a}\t{b}\t{s}", "Maus Ratte 3,5\n"), "line 1: 'Maus Ratte 3,5' may be a title"),
        (2 * format_table("{a},{b}", "de,fa\n"), "line 6: a copy of the header"),
        ("Hund,dog;hound\nKatze,cat;puss\n", "line 1: both ';' and ',' could be the separator"),
        ("a,b" + ",c" * 3000, "has 3,002 columns; the limit is 2,000"),
        (format_table("{a}\t{b}") + "ice\tcream\tEis\n", "line 5: .*stray tab"),
        (format_table("{a}\t{b}\t{s}", "Maus\tRatte\n"), "line 1: the score is missing"),
        (format_table("{a}\t{b}\t{s}", end="\r") + "Maus\tRatte\tNaN", "line 5: 'NaN' is not a number"),
        (format_table("{a}\t{b}\t{s}", '"two\nlines"\tRatte\t1\n'), "line 1: a line break"),
        (format_table("{a}\t{b}") + "\nMaus\n", "line 6: no term in column 2"),
        (format_table("{a},{b}") + "Washington, D.C.,Stadt\n", "line 5: 3 cells"),
        (format_table("{a}\t{b}") + "x" * 10_000 + "\ty\n", "line 5: .*limit is 1,000"),
    ],
)
def test_errors_name_file_line_and_cause(write_file, text, message):
    with pytest.raises(InputError, match=f"pairs.txt.*{message}"):
        read_pairs(write_file(text))


@pytest.mark.parametrize("first", ["NaN", "inf", "#DIV/0!", "1.2.3"])
def test_invalid_first_score_is_not_a_header(write_file, first):
    with pytest.raises(InputError, match="line 1"):
        read_numbers(write_file(format_table("{s}", first + "\n")))


@pytest.mark.parametrize(
    "row",
    [
        "first,second",
        "word,term",
        "cue,target",
        "Front,Back",
        "original_text,mt_output",
        "T1,T2",
        "source language,target language",
        "Quellbegriff,Zielbegriff",
        "Word pairs, autumn term",
    ],
)
def test_ambiguous_first_row_needs_the_header_parameter(write_file, row):
    path = write_file(format_table("{a},{b}", f"{row}\n"))
    with pytest.raises(InputError, match=r"line 1: .*`header=True`.*`header=False`"):
        read_pairs(path)
    assert read_pairs(path, header=True).pairs == PAIRS
    assert read_pairs(path, header=False).pairs == [tuple(map(str.strip, row.split(","))), *PAIRS]


@pytest.mark.parametrize(
    "above", ["Maus;Ratte;high\n", "Maus;Ratte;x\nEis;Schnee;x\n", "word;dog;x\n", "mean;average;TODO\n"]
)
def test_row_with_a_label_for_its_score_is_not_dropped(write_file, above):
    with pytest.raises(InputError, match=r"line 1: .*may be a header"):
        read_pairs(write_file(format_table("{a};{b};{s}", above)))


def test_capitalised_labels_above_lower_case_terms_are_a_header(write_file):
    rows = "dog;cat;3\ncar;bus;2\n"
    assert read_pairs(write_file(f"Prime;Probe;RT\n{rows}")).scores == [3, 2]
    for first_row in ("Hund;dog;Unclear", "Paris;London;TODO"):
        with pytest.raises(InputError, match="may be a header"):
            read_pairs(write_file(f"{first_row}\n{rows}"))


def test_header_parameter_skips_a_title_that_contains_the_separator(write_file):
    path = write_file(format_table("{a},{b}", "Word pairs, autumn term\nGerman,Persian\n"))
    with pytest.raises(InputError, match="`header=True`"):
        read_pairs(path)
    assert read_pairs(path, header=True).pairs == PAIRS


def test_numbered_pair_below_data_is_data(write_file):
    assert len(read_pairs(write_file("dog,cat\ncar,bus\nT1,T2\nbread,butter\n")).pairs) == 4


@pytest.mark.parametrize(
    ("text", "pair"),
    [
        ("Hund,dog; hound\nKatze,cat; puss\n", ("Hund", "dog; hound")),
        ("Hund;dog, hound\nKatze;cat, puss\n", ("Hund", "dog, hound")),
        ("sep=,\nHund,dog;hound\nKatze,cat;puss\n", ("Hund", "dog;hound")),
        ("1,2-Diol;1,2-diol\n1,3-Diol;1,3-diol\n", ("1,2-Diol", "1,2-diol")),
    ],
)
def test_punctuation_is_distinguished_from_the_separator(write_file, text, pair):
    assert read_pairs(write_file(text)).pairs[0] == pair


@pytest.mark.parametrize("columns", ["4,2,3", "von, nach, WERT 2", [4, "nach", 3]])
def test_columns_are_selected_by_number_or_name(write_file, columns):
    path = write_file(format_table("x{i}y\t{b}\t{s}\t{a}\t7", "Fach\tnach\tWert 2\tvon\tWert 1\n"))
    actual = read_pairs(path, columns=columns)
    assert (actual.pairs, actual.scores) == (PAIRS, SCORES)
    assert read_scores(path, columns=columns).scores == SCORES


@pytest.mark.parametrize("columns", ["1,9", "0,1", "1,1", "1", "1,2,3,4", "de,xx", ""])
def test_invalid_column_selection_is_rejected(write_file, columns):
    with pytest.raises(InputError, match="`columns` must name"):
        read_pairs(write_file(format_table("{a},{b},{s},1", "de,fa,score,count\n")), columns=columns)


def test_multilingual_table_gives_the_columns_of_the_languages(write_file):
    path = write_file("French,English,German\nchien,dog,Hund\n")
    assert read_dictionary(path, languages=("de", "en")) == [("Hund", "dog")]
    with pytest.raises(InputError, match="`columns=1,2`"):
        read_dictionary(path)


@pytest.mark.parametrize(
    "text",
    [
        "chien\tanimal\tdog\npain\tfood\tbread\n",
        "chien\tnom\ta pet dog\nchat\tnom\ta pet cat\n",
        "chien\tm\tdog\nvoir\tsee\nlire\tread\n",
    ],
)
def test_dictionary_with_an_unexplained_middle_column_is_rejected(write_file, text):
    with pytest.raises(InputError, match="cannot tell which two columns"):
        read_dictionary(write_file(text))


def test_dictionary_weights(write_file):
    assert read_weighted_dictionary(write_file("Hund\tdog\t0.5\t0.9\t7\nleer\t\t1\nEis\tice\t1\t1\t2\n")) == [
        ("Hund", "dog", 0.5),
        ("Eis", "ice", 1),
    ]
    with pytest.raises(InputError, match="line 3: 'x' is not a number"):
        read_weighted_dictionary(write_file("Hund\tdog\t0,5\n'Eis\tice\t 1\nBrot\tbread\tx\n"))
    assert read_weighted_dictionary(write_file("Hund\tdog\n")) == [("Hund", "dog", 1)]


def test_row_of_totals_is_not_a_score(write_file):
    with pytest.raises(InputError, match="line 4: 'Total' is not an id"):
        read_scores(write_file("id,score\n1,3.5\n2,4\nTotal,7.5\n"))


def test_ids_do_not_stand_in_for_an_empty_score_column(write_file):
    with pytest.raises(InputError, match="line 2: found no column of scores"):
        read_scores(write_file("id,score\n1,\n2,\n3,\n"), header=True)
    with pytest.raises(InputError):
        read_scores(write_file("id,score\n1,\n2,\n3,\n"))


def test_id_and_score_are_distinguished_from_a_decimal_comma(write_file):
    rows = "1,4\n2,0\n3,2\n5,3\n"
    assert read_numbers(write_file(f"id,score\n{rows}")) == [4, 0, 2, 3]
    assert read_numbers(write_file("2,5\n0,5\n2,0\n")) == [2.5, 0.5, 2]
    for text in (rows, "Gold, final\n2,5\n0,5\n2,0\n"):
        with pytest.raises(InputError, match=r"`columns=1`.*`columns=2`"):
            read_scores(write_file(text))
    assert read_scores(write_file(rows), columns="1").scores == [1.4, 2, 3.2, 5.3]
    assert read_scores(write_file(rows), columns="2").scores == [4, 0, 2, 3]


@pytest.mark.parametrize(
    ("gold", "output"),
    [
        ("dog,cat,1\ncar,bus,2\nsun,sky,3\n", "BUS,CAR,2\nDog,Cat,1\nsunn,sky,3\n"),
        ("1;2\n2;3\n3;0\n", "id;score\n2;3\n1;2\n3;0\n"),
    ],
)
def test_same_rows_in_another_order_are_rejected(write_file, gold, output):
    gold_rows = read_scores(write_file(gold)).pairs
    with pytest.raises(InputError, match="in another order"):
        read_scores(write_file(output)).check_order(gold_rows, "gold")


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("\ufeffHund\r\n\r\n New York \r\n42", ["Hund", "New York", "42"]),
        ("Washington, D.C.\nSmith, John\n", ["Washington, D.C.", "Smith, John"]),
        ("1,2-diol\n1,3-diol\n", ["1,2-diol", "1,3-diol"]),
        ('"a, b";\nc;\n', ["a, b", "c"]),
        ("rank,word\n1,Milan\n2,London\n", ["Milan", "London"]),
        ("Hund\t17\nKatze\t3\n", ["Hund", "Katze"]),
        ("id;Begriff;Kommentar\n1;Hund;ein Tier\n2;;leer\n", ["Hund"]),
        ("word\n", ["word"]),
        ("My term list\n\nHund\nKatze\n", ["Hund", "Katze"]),
        ("To translate:\nHund\nKatze\n", ["Hund", "Katze"]),
        ("source_term\nHund\nKatze\n", ["Hund", "Katze"]),
        ("data table\n\nHund\n\nKatze\n", ["data table", "Hund", "Katze"]),
        ("ice cream\n\nHund\nKatze\n", ["ice cream", "Hund", "Katze"]),
        ("rank,word\n1,a\tb\n2,London\n3,tractor\n", ["a\tb", "London", "tractor"]),
        ("Hund\nKatze\ta note\nMaus\n", ["Hund", "Katze", "Maus"]),
        ("5\n7\n", ["5", "7"]),
        ("Hund\tm\nKatze\tf\n", ["Hund", "Katze"]),
    ],
)
def test_term_list_layouts(write_file, text, terms):
    assert read_terms(write_file(text)) == terms


@pytest.mark.parametrize("text", ["Deutsch;Englisch\nHund;dog\n", "ID;en;de;Kommentar\n1;dog;Hund;ok\n"])
def test_language_selects_the_column_of_terms(write_file, text):
    assert [read_terms(write_file(text), language=language) for language in ("de", "en")] == [["Hund"], ["dog"]]


def test_ambiguous_term_list_needs_a_parameter(write_file):
    path = write_file("person,city\nАнна,Милан\n")
    with pytest.raises(InputError, match="`columns=1`"):
        read_terms(path, header=True)
    assert read_terms(path, columns="city") == ["Милан"]
    with pytest.raises(InputError, match="`header=True`"):
        read_terms(write_file("Term\nHund\n"))
    with pytest.raises(InputError, match="put it in quotes"):
        read_terms(write_file("N,N-dimethylamine\nN,N-diethylamine\n"))


def test_standard_input_is_parsed_as_it_arrives(monkeypatch):
    def set_blocks(*blocks):
        pending = list(blocks)
        buffer = SimpleNamespace(read1=lambda _: pending.pop(0) if pending else b"")
        monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=buffer))
        return pending

    pending = set_blocks(b"word1,word2\n", b"a,b\n", b"\n", b"c,d\n", b"e\n")
    batches = iter_pair_batches("-")
    assert (next(batches).pairs, len(pending)) == ([("a", "b")], 3)
    assert next(batches).pairs == [("c", "d")]
    with pytest.raises(InputError, match="line 5: no term"):
        next(batches)
    set_blocks(b"a\n", b"\n", b"b c\n")
    assert list(iter_term_batches("-")) == [["a"], ["b c"]]


@pytest.mark.parametrize("unit", ["7", "7,", "7.", '"', '""', " ", "a", ',"'])
@pytest.mark.parametrize("template", ["{}x,a,b\n2,c,d\n", "a;b;{}x\nc;d;1\n", '"a" b{}c\n', "{}\n1\n"])
def test_huge_cell_is_read_or_rejected(write_file, unit, template):
    """A quadratic regular expression would take hours on these cells."""
    path = write_file(template.format(unit * (20_000 if "," in unit else 200_000)))
    for read in (lambda: read_pairs(path).pairs, lambda: read_numbers(path), lambda: read_terms(path)):
        try:
            assert len(read()) in (1, 2)
        except InputError as error:
            assert "pairs.txt" in str(error)


WORDS = [
    "dog",
    "Hund",
    "ice cream",
    "first",
    "second",
    "T1",
    "T2",
    "French",
    "word",
    "x",
    "m",
    "a, b",
    "c;d",
    "e:f",
    "7a",
]
HEADERS = [("word1", "word2", "score"), ("German", "English", "similarity"), ("Wort 1", "Wort 2", "Ähnlichkeit")]


def test_rows_out_equal_rows_of_data_in_or_the_file_is_rejected(write_file):
    generator, read_count = random.Random(0), 0
    for _ in range(600):
        width, has_ids = generator.choice([2, 3]), generator.random() < 0.3
        rows = [
            (*generator.choices(WORDS, k=2), generator.choice([1, 2.5, 4]))[:width]
            for _ in range(generator.randint(1, 6))
        ]
        lines = [(index, *row) if has_ids else row for index, row in enumerate(rows, 1)]
        if generator.random() < 0.5:
            lines.insert(0, ("id",) * has_ids + generator.choice(HEADERS)[:width])
        if generator.random() < 0.2:
            lines[:0] = [("My word pairs",), ()]
        stream = io.StringIO()
        csv.writer(stream, delimiter=generator.choice("\t;,")).writerows(lines)
        with suppress(InputError):
            actual = read_pairs(write_file(stream.getvalue()))
            assert actual.pairs == [row[:2] for row in rows], stream.getvalue()
            assert actual.scores == ([row[2] for row in rows] if width == 3 else None), stream.getvalue()
            read_count += 1
    assert read_count > 540


def test_workbook_is_rejected(tmp_path):
    with pytest.raises(InputError, match="Export its sheet as CSV"):
        read_pairs(tmp_path / "pairs.XLSX")


def test_encoding_is_not_guessed(write_file):
    path = write_file("Hund\tdog\nFuß\tfoot\n", "latin-1")
    with pytest.raises(InputError, match=r"line 2.*`encoding`"):
        read_pairs(path)
    assert read_pairs(path, "latin-1").pairs[1] == ("Fuß", "foot")


def test_noisy_dictionary_keeps_its_terms_and_counts_what_it_skips(tmp_path, caplog):
    entries = [('"Zoll', 'inch, 1"'), ("5", "five"), ("#", "hash; pound: sign"), ('sag "ja"', '"yes" or "no"'), *PAIRS]
    text = "".join(f"{a}\t{b}\n" for a, b in entries) + "leer\t\n\n\tempty\n"
    (tmp_path / "lexicon.tsv.gz").write_bytes(gzip.compress(text.encode()))
    assert read_dictionary(tmp_path / "lexicon.tsv.gz") == entries
    assert "skipped 2 rows" in caplog.text


@pytest.mark.parametrize("score", ["", "\t1"])
def test_numbered_terms_are_not_a_header(write_file, score):
    pairs = [(f"word{i}", f"word{i + 1}") for i in range(4)]
    assert read_pairs(write_file("".join(f"{a}\t{b}{score}\n" for a, b in pairs))).pairs == pairs


def test_quotes_keep_a_tab_in_a_term(write_file):
    assert read_pairs(write_file(format_table("{a}\t{b}\t{s}", '"a\tb"\tc\t1\n'))).pairs == [("a\tb", "c"), *PAIRS]


def test_dictionary_whose_header_contradicts_its_name_is_rejected(tmp_path):
    (path := tmp_path / "mine.fr-en.tsv").write_text("English\tFrench\ndog\tchien\n")
    with pytest.raises(InputError, match="Put en-fr in its name"):
        read_dictionary(path)
    assert read_dictionary(path.rename(tmp_path / "mine.en-fr.tsv")) == [("dog", "chien")]


def test_glosses_after_a_dictionary_entry_are_ignored(write_file):
    assert read_dictionary(write_file(format_table("{a}\t{b}\ta common word"))) == PAIRS


TERMS = st.text("xßس ,;:\"'|", max_size=6).map("b{}é".format)


@given(st.lists(st.tuples(TERMS, TERMS, st.floats(-9, 9)), min_size=1, max_size=6), st.sampled_from("\t;,"))
def test_reads_what_the_csv_module_writes(tmp_path_factory, rows, separator):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows([("word1", "word2", "score"), *rows])
    path = tmp_path_factory.mktemp("csv") / "pairs.csv"
    path.write_bytes(stream.getvalue().encode())
    actual = read_pairs(path)
    assert [(*pair, score) for pair, score in zip(actual.pairs, actual.scores, strict=True)] == rows


def test_published_similarity_sets_load_as_they_are(shared_data):
    paths = sorted((shared_data / "wordsim").glob("*/*"))
    assert paths
    for path in paths:
        rows = [
            line.split({".dataset": ";"}.get(path.suffix, ":" if ".pos" in path.name else "\t"))
            for line in path.read_text("utf-8").split("\n")
            if line.strip()
        ]
        rows = [row[1:4] if path.suffix == ".dataset" else row[:3] for row in rows]
        expected = [(a.strip(), b.strip(), float(score)) for a, b, score in rows if score[0].isdigit()]
        actual = read_pairs(path)
        assert [(*pair, score) for pair, score in zip(actual.pairs, actual.scores, strict=True)] == expected, path
