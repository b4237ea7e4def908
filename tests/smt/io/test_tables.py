import csv

from smt.corpus.pairs import read_dictionary, read_pairs
from smt.io.tables import write_table


def test_formulas_become_text_and_numbers_stay_numbers(tmp_path):
    write_table(tmp_path / "table.tsv", [("=1+1", " @sum", "-ung", -0.5), ('"=1"', "a\t=1", "سگ", 4)])
    with (tmp_path / "table.tsv").open(encoding="utf-8", newline="") as stream:
        rows = list(csv.reader(stream, delimiter="\t"))
    assert rows == [["'=1+1", "' @sum", "'-ung", "-0.5"], ['"=1"', "a\t=1", "سگ", "4"]]


def test_written_table_round_trips(tmp_path):
    entries = [("-ung", "-ing"), ("=1+1", "@sum"), ("'s", "'-x"), ("l'eau", 'a "b"')]
    write_table(tmp_path / "table.tsv", entries)
    assert read_dictionary(tmp_path / "table.tsv") == read_pairs(tmp_path / "table.tsv").pairs == entries
