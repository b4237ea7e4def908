"""Scores Multi-SimLex across languages. An id is the same pair in every language, so each term can come from another.

As in Vulić et al. (2020), the gold score is the mean of the two languages' ratings, and a pair on which they disagree
by more than `MAX_RATING_DIFFERENCE` is left out.
"""

from itertools import combinations
from pathlib import Path
from statistics import mean
from typing import Annotated, NamedTuple

import typer

import semeval
from scripts.measurement import DataDirectory, format_table
from smt.io.streams import read_lines

MAX_RATING_DIFFERENCE = 1.5
EXCLUDED_LANGUAGE = "sw"
"""Many of its test pairs have their terms in the other order, so a crossing would pair a term with itself."""


class RatedPair(NamedTuple):
    first: str
    second: str
    rating: float


def read_rated_pairs(path: Path) -> dict[str, RatedPair]:
    """Return the pairs of one language's file, by id."""
    rows = [line.split("\t") for line in read_lines(path)][1:]
    return {row[0]: RatedPair(row[1], row[2], float(row[4])) for row in rows}


def build_dataset(
    languages: tuple[str, str], left: dict[str, RatedPair], right: dict[str, RatedPair]
) -> semeval.Dataset:
    """Return both crossings of each pair that `left` and `right` rate alike."""
    versions = [(left[key], right[key]) for key in left if key in right]
    versions = [(one, other) for one, other in versions if abs(one.rating - other.rating) <= MAX_RATING_DIFFERENCE]
    pairs = [pair for one, other in versions for pair in ((one.first, other.second), (one.second, other.first))]
    return semeval.Dataset(
        languages, pairs, [(one.rating + other.rating) / 2 for one, other in versions for _ in range(2)]
    )


def main(data: DataDirectory, split: Annotated[str, typer.Option(help="dev or test.")] = "dev") -> None:
    """Print the mean Spearman correlation of each language with the others, and of all pairs of languages."""
    files = {
        path.stem.split(".")[1]: read_rated_pairs(path) for path in sorted(data.glob(f"multisimlex/{split}.*.tsv"))
    }
    del files[EXCLUDED_LANGUAGE]
    datasets = [build_dataset(pair, files[pair[0]], files[pair[1]]) for pair in combinations(files, 2)]
    results = semeval.evaluate(semeval.load(), datasets).sets.values()
    correlations = {result.dataset.languages: result.score.spearman for result in results}
    means = [mean(value for pair, value in correlations.items() if code in pair) for code in files]
    print(format_table([*files, "Mean"], [[f"{value:.3f}" for value in (*means, mean(correlations.values()))]]))


if __name__ == "__main__":
    typer.run(main)
