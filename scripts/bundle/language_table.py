"""Measure the bundle's languages, and write the results to languages.tsv and docs/languages.md."""

import csv
import re
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from langcodes import Language
from scipy.stats import spearmanr

import semeval
from scripts.measurement import DataDirectory
from semeval import bundle
from smt.corpus.pairs import read_scores

from .entries import INFERRED_LEXICONS, Entries, get_source_name, list_files
from .languages import LANGUAGES
from .selection import EnglishVocabulary

TABLE_PATH = bundle.DIRECTORY / "languages.tsv"
PAGE_PATH = Path(__file__).parents[2] / "docs/languages.md"
HEADINGS = {
    "language": "Tag",
    "name": "Language",
    "terms": "Terms",
    "entries": "Entries",
    "dictionary_coverage": "Coverage by dictionaries",
    "coverage": "Coverage",
    "held_out_accuracy": "Held-out accuracy",
    "rated_pairs": "Rated pairs",
    "spearman": "Spearman",
}
FREQUENT_TERM_COUNT = 10_000
HELD_OUT_TERM_COUNT = 2000
MULTI_SIMLEX_LANGUAGES = ("ar", "cy", "en", "es", "et", "fi", "fr", "he", "pl", "ru", "sw", "yue", "zh")
RATED_PAIRS = {
    **{tag: ("Multi-SimLex", f"multisimlex/dev.{tag}.tsv", "2,3,5") for tag in MULTI_SIMLEX_LANGUAGES},
    **{tag: ("SimLex-999", f"wordsim/more/simlex.{tag}.tsv", "1,2,3") for tag in ("hr", "ro", "th")},
    **{tag: ("WS-353", f"wordsim/more/ws353.{tag}.tsv", "1,2,3") for tag in ("cs", "hi", "ko")},
    "de": ("SimLex-999", "wordsim/multilingual/simlex-german.txt", "1,2,3"),
    "it": ("SimLex-999", "wordsim/multilingual/simlex-italian.txt", "1,2,3"),
    "fa": ("WS-353", "wordsim/translated/fa-ws353.dataset", "2,3,4"),
    "sv": ("SuperSim", "wordsim/more/supersim.sv.tsv", "1,2,3"),
}
"""For each language, a development set's name, its path in the benchmark data, and its columns."""

Table = dict[str, dict[str, str]]
"""Each language's row, by tag."""

app = typer.Typer(help=__doc__, add_completion=False)


@app.command("lexicons")
def measure_lexicons() -> None:
    """Update the sizes, coverage and held-out accuracy of all languages."""
    table, vocabulary = _read_table(), EnglishVocabulary.load(bundle.DIRECTORY)
    english_term_count = len(vocabulary.ranks.keys() | vocabulary.lemmas.keys())
    rows = {tag: _measure_language(tag, vocabulary) for tag in LANGUAGES} | {"en": {"terms": str(english_term_count)}}
    names = {tag: {"language": tag, "name": Language.get(tag).display_name()} for tag in rows}
    _write_table({tag: table.get(tag, {}) | names[tag] | rows[tag] for tag in sorted(rows)})


@app.command("rated-pairs")
def measure_rated_pairs(
    data: DataDirectory,
    language: Annotated[list[str] | None, typer.Option(help="A language to measure; by default, all.")] = None,
) -> None:
    """Update Spearman's correlation of the default system on each language's development set."""
    table, system = _read_table(), semeval.load()
    for tag in language or RATED_PAIRS:
        name, path, columns = RATED_PAIRS[tag]
        rated = read_scores(data / path, columns=columns, header=True)
        scores = np.array(system.scores([(first, second) for first, second in rated.pairs], (tag, tag)))
        correlation = spearmanr(np.nan_to_num(scores, nan=np.nanmedian(scores)), rated.scores).statistic
        table[tag] |= {"rated_pairs": name, "spearman": f"{correlation:.3f}"}
        _write_table(table)


def _measure_language(language: str, vocabulary: EnglishVocabulary) -> dict[str, str]:
    """Wiktionary's senses, which every language has, are merged last, so that they can first serve as the reference."""
    paths = list_files(bundle.DIRECTORY, language)
    held_out_paths = [path for path in paths if get_source_name(path) == "wiktionary"]
    inferred_paths = [path for path in paths if get_source_name(path) in INFERRED_LEXICONS]
    entries, reference = (Entries.create(bundle.DIRECTORY, language, vocabulary) for _ in range(2))
    entries.add_files(path for path in paths if path not in held_out_paths + inferred_paths)
    listed_keys = set(entries.weights)
    entries.add_files(inferred_paths)
    reference.add_files(held_out_paths[:1])
    held_out_terms = list(reference.spellings.values())[:: 1 + len(reference.spellings) // HELD_OUT_TERM_COUNT]
    is_right = [
        any(
            english.lower() in reference.list_accepted_translations(term)
            for english in entries.get_distribution(term, 1)
        )
        for term in held_out_terms
    ]
    reference.add_files(held_out_paths[1:])
    listed_keys.update(reference.weights)
    entries.add_files(held_out_paths)
    frequent_keys = [entries.make_key(term) for term in bundle.load_frequent_terms(language)[:FREQUENT_TERM_COUNT]]
    return {
        "terms": str(len(entries.weights)),
        "entries": str(sum(map(len, entries.weights.values()))),
        "dictionary_coverage": _format_share([key in listed_keys for key in frequent_keys]),
        "coverage": _format_share([key in entries.weights for key in frequent_keys]),
        "held_out_accuracy": _format_share(is_right),
    }


def _format_share(flags: list[bool]) -> str:
    return f"{sum(flags) / len(flags):.2f}"


def _read_table() -> Table:
    lines = TABLE_PATH.read_text("utf-8").splitlines() if TABLE_PATH.exists() else []
    return {row["language"]: row for row in csv.DictReader(lines, delimiter="\t")}


def _write_table(table: Table) -> None:
    rows = [[row.get(column, "") for column in HEADINGS] for row in table.values()]
    TABLE_PATH.write_text("".join("\t".join(row) + "\n" for row in [list(HEADINGS), *rows]), "utf-8")
    cells = [[f"{int(cell):,}" if cell.isdigit() else cell.removeprefix("0") for cell in row] for row in rows]
    markdown = "".join(f"| {' | '.join(row)} |\n" for row in [list(HEADINGS.values()), ["---"] * len(HEADINGS), *cells])
    PAGE_PATH.write_text(re.sub(r"(?m)^\| Tag \|.*\n(\|.*\n)*", markdown, PAGE_PATH.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    app()
