"""`python -m semeval.score`: the official scorer, and a paired test of two submissions."""

from dataclasses import asdict
from itertools import cycle
from pathlib import Path
from typing import Annotated

import typer

from semeval.options import JsonOutput
from smt.common.cli import Encoding, Header, Seed, make_app, run_app
from smt.errors import InputError

app = make_app()


@app.command(no_args_is_help=True)
def main(
    gold: Annotated[Path, typer.Argument(metavar="GOLD", help="Gold scores: one a line, or pairs with scores.")],
    output: Annotated[Path, typer.Argument(metavar="OUTPUT", help="A system's scores for the same pairs.")],
    baseline: Annotated[
        Path | None, typer.Argument(metavar="[BASELINE]", help="Another system's, to compare by a paired bootstrap.")
    ] = None,
    columns: Annotated[
        list[str] | None,
        typer.Option(metavar="LIST", help="The score column, by number or name, as in 3. Once, or once for each file."),
    ] = None,
    header: Header = None,
    json: JsonOutput = False,
    seed: Seed = 0,
    encoding: Encoding = "utf-8",
) -> None:
    """Print the official score: the harmonic mean of Pearson's and Spearman's correlations, in percent."""
    from semeval.evaluation.metrics import compute_score_interval, official_score, paired_bootstrap
    from semeval.report.formatting import format_json

    paths = [gold, output, baseline] if baseline else [gold, output]
    gold_scores, output_scores, *other_scores = _read_score_files(paths, columns or [], header, encoding)
    score = official_score(gold_scores, output_scores)
    if other_scores:
        baseline_score = official_score(gold_scores, other_scores[0])
        test = paired_bootstrap(gold_scores, output_scores, other_scores[0], seed)
        record = {"output": asdict(score), "baseline": asdict(baseline_score), **asdict(test)}
        print(
            format_json(record, None) if json else f"{score}  {output}\n{baseline_score}  {baseline}\n{test}\n", end=""
        )
    elif json:
        interval = compute_score_interval(gold_scores, output_scores, seed)
        print(format_json({**asdict(score), "interval": interval}, None), end="")
    else:
        print(score)


def _read_score_files(paths: list[Path], columns: list[str], header: bool | None, encoding: str) -> list[list[float]]:
    """Return the scores of each file. Raise InputError unless all have the rows of the first, in the same order."""
    from semeval.evaluation.metrics import warn_if_constant
    from semeval.evaluation.score_files import validate_rows
    from smt.corpus.pairs import read_scores
    from smt.io.encodings import select_encoding

    if len(columns) not in (0, 1, len(paths)):
        raise InputError(f"Give --columns once, or once for each of the {len(paths)} files; got {len(columns)}.")
    selections: list[str | None] = [*columns] or [None]
    files = [
        read_scores(path, select_encoding(path, encoding), columns=selection, header=header)
        for path, selection in zip(paths, cycle(selections))
    ]
    for file in files:
        validate_rows(file, files[0].pairs, files[0].name)
        warn_if_constant(file.scores, file.name)
    return [file.scores for file in files]


if __name__ == "__main__":
    run_app(app)
