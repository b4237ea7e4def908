"""Tables 1 to 4 of He et al., "HCCL at SemEval-2017 Task 2", with the recipe `paper`.

The trained stages stay in the cache, so a second call takes seconds.
"""

import zlib
from collections.abc import Mapping, Sequence
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

import semeval
from embeddings.vectors import l2_normalise
from scripts.measurement import DataDirectory, format_table
from semeval.evaluation.language_pairs import CROSS_LINGUAL, MONOLINGUAL
from semeval.evaluation.metrics import compute_global_scores
from semeval.evaluation.published import HCCL_OOVS, SCORES
from semeval.recipes import PAPER

TABLE_1 = {
    "WS-353-SIM": (0.814, 0.800),
    "MEN-TR-3k": (0.769, 0.756),
    "MTurk-287": (0.650, 0.684),
    "RW-STANFORD": (0.444, 0.416),
    "SIMLEX-999": (0.436, 0.435),
}
"""The published Spearman and Pearson correlations."""
PUBLISHED_RANDOM_SCORES = dict(
    zip(CROSS_LINGUAL, (0.083, 0.022, 0.040, 0.074, 0.031, 0.035, 0.056, 0.039, 0.034, 0.014), strict=True)
)


class Table(StrEnum):
    TABLE_1 = "table1"
    TABLE_2 = "table2"
    TABLE_3 = "table3"
    TABLE_4 = "table4"
    RANDOM = "random"


class RandomEmbeddings:
    """Table 4's baseline: the cosine of summed Gaussian word vectors. One spelling has one vector in all languages."""

    def scores(self, pairs: Sequence[tuple[str, str]], languages: tuple[str, str]) -> list[float]:
        return [float(self._embed_term(first) @ self._embed_term(second)) for first, second in pairs]

    def _embed_term(self, term: str) -> np.ndarray:
        generators = (np.random.default_rng(zlib.crc32(word.encode())) for word in term.lower().split())
        return l2_normalise(np.sum([generator.normal(size=PAPER.vectors.dimensions) for generator in generators], 0))


class Reproduction:
    """The tables for the benchmark data in `data_directory`, with a system that is trained on `corpora`."""

    def __init__(self, data_directory: Path, corpora: Path, split: str) -> None:
        self._data_directory, self._corpora, self._split = data_directory, corpora, split

    def format_table_1(self) -> str:
        rows = []
        for name, (spearman, pearson) in TABLE_1.items():
            dataset = semeval.read_input(self._data_directory / f"wordsim/english/EN-{name}.txt", "en")
            result = semeval.evaluate(self._system, [dataset]).sets["en"]
            figures = result.score.spearman, spearman, result.score.pearson, pearson
            rows.append([name, *(f"{figure:.3f}" for figure in figures), f"{result.coverage:.0%}"])
        return format_table(["Table 1", "Spearman", "published", "Pearson", "published", "Pairs covered"], rows)

    def format_table_2(self) -> str:
        return _format_scores("Table 2", MONOLINGUAL, {"Here": self._score_sets(self._system, MONOLINGUAL), **SCORES})

    def format_table_3(self) -> str:
        def format_counts(before: int, after: int, final: int) -> list[object]:
            return [before, f"{after} ({(after - before) / max(before, 1):+.0%})", final]

        results = self._evaluate(self._system, CROSS_LINGUAL).sets
        rows = [[name, *format_counts(*results[name].oovs), *format_counts(*HCCL_OOVS[name])] for name in CROSS_LINGUAL]
        return format_table(["Table 3", "OOVs", "transliterated", "final", "HCCL's", "transliterated", "final"], rows)

    def format_table_4(self) -> str:
        return _format_scores(
            "Table 4", CROSS_LINGUAL, {"Here": self._score_sets(self._system, CROSS_LINGUAL), **SCORES}
        )

    def format_random_column(self) -> str:
        scores = {"Here": self._score_sets(RandomEmbeddings(), CROSS_LINGUAL), "Published": PUBLISHED_RANDOM_SCORES}
        return _format_scores("Table 4, random embeddings", CROSS_LINGUAL, scores)

    @cached_property
    def _system(self) -> semeval.System:
        return semeval.load(corpora=self._corpora, recipe=PAPER)

    def _evaluate(self, model: semeval.SimilarityModel, names: Sequence[str]) -> semeval.Evaluation:
        pairs = semeval.parse_language_pairs(",".join(names))
        return semeval.evaluate(model, semeval.read_task(self._data_directory / "SemEval17-Task2", pairs, self._split))

    def _score_sets(self, model: semeval.SimilarityModel, names: Sequence[str]) -> dict[str, float]:
        return {name: result.score.official for name, result in self._evaluate(model, names).sets.items()}


def _format_scores(title: str, names: Sequence[str], systems: Mapping[str, Mapping[str, float]]) -> str:
    rows = []
    for system, all_scores in systems.items():
        if all_scores.keys() >= set(names):
            scores = {name: all_scores[name] for name in names}
            rows.append(
                [system, *(f"{score:.3f}" for score in [*scores.values(), *compute_global_scores(scores).values()])]
            )
    return format_table([title, *names, "Global"], rows)


def main(
    data: DataDirectory,
    tables: Annotated[list[Table] | None, typer.Argument(help="Default: all.")] = None,
    corpora: Annotated[Path | None, typer.Option(help="Train on this directory, not on the one in --data.")] = None,
    split: Annotated[str, typer.Option(help="test, as published, or trial.")] = "test",
) -> None:
    reproduction = Reproduction(data, corpora or data / "corpora", split)
    formatters = {
        Table.TABLE_1: reproduction.format_table_1,
        Table.TABLE_2: reproduction.format_table_2,
        Table.TABLE_3: reproduction.format_table_3,
        Table.TABLE_4: reproduction.format_table_4,
        Table.RANDOM: reproduction.format_random_column,
    }
    for table in tables or Table:
        print(formatters[table](), flush=True)


if __name__ == "__main__":
    typer.run(main)
