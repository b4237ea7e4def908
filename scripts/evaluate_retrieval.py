"""Measure the accuracy and calibration of matching and translation, and fit the rankers' coefficients.

    python -m scripts.evaluate_retrieval --data DIR                     the installed coefficients
    python -m scripts.evaluate_retrieval --data DIR --cross-validate    held-out figures
    python -m scripts.evaluate_retrieval --data DIR --fit --teachers CACHE

`--teachers` adds LaBSE, through the embedding cache of scripts/bundle/teachers.py. Refit after a change to the bundle,
the scorer or the features.
"""

import json
from pathlib import Path
from typing import Annotated

import typer

import semeval
from scripts.bundle.teachers import LABSE, Teacher
from scripts.measurement import DataDirectory
from scripts.retrieval import matching, translation
from semeval.retrieval.ranker import COEFFICIENTS_PATH, Ranker, load_rankers
from semeval.scoring.sentence_encoder import SentenceEncoder


def main(
    data: DataDirectory,
    tasks: Annotated[list[str] | None, typer.Argument(help="matching or translation. Default: both.")] = None,
    fit: Annotated[bool, typer.Option(help="Fit on all the data, and write the coefficients.")] = False,
    cross_validate: Annotated[bool, typer.Option(help="Score each list with rankers fitted without it.")] = False,
    teachers: Annotated[Path | None, typer.Option(help="The cache of LaBSE's embeddings.")] = None,
) -> None:
    """Print the accuracy and the calibration of the rankers, after refitting them if `fit` is set."""
    system, rankers = semeval.load(), dict(load_rankers())
    if "translation" in (tasks or ["translation"]):
        word_lists = translation.extract_word_lists(system, data)
        rankers |= translation.fit_rankers(word_lists) if fit else {}
        print(translation.report_accuracy(word_lists, None if cross_validate else rankers))
    if "matching" in (tasks or ["matching"]):
        problems = matching.extract_problems(system, data)
        if teachers:
            encoder = SentenceEncoder(LABSE, Teacher(LABSE, teachers).encode_texts)
            problems += matching.extract_problems(semeval.load(encoder=encoder), data)
        rankers |= matching.fit_rankers(problems) if fit else {}
        print(matching.report_accuracy(problems, None if cross_validate else rankers))
    if fit:
        write_rankers(rankers)


def write_rankers(rankers: dict[str, Ranker]) -> None:
    """Write one line for each field of each ranker, with 5 significant digits."""

    def format_ranker(ranker: Ranker) -> str:
        arrays = (json.loads(json.dumps(array.tolist()), parse_float=_round_number) for array in ranker[1:])
        return ",\n".join(json.dumps(field, separators=(",", ":")) for field in (ranker.feature_names, *arrays))

    entries = (f'"{name}": [\n{format_ranker(ranker)}\n]' for name, ranker in sorted(rankers.items()))
    COEFFICIENTS_PATH.write_text("{\n" + ",\n".join(entries) + "\n}\n", "utf-8")


def _round_number(text: str) -> float:
    return float(f"{float(text):.5g}")


if __name__ == "__main__":
    typer.run(main)
