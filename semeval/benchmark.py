"""`python -m semeval.benchmark`: compare other models with this system on the same sets."""

import logging
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from semeval.dataset_options import DatasetOptions, VariadicOptionCommand, add_dataset_options
from semeval.evaluation.constants import Metric, TableFormat
from semeval.options import SystemOptions, add_system_options
from smt.common.cli import make_app, run_app
from smt.errors import InputError

SYSTEM_NAME = "pivotsim"

app = make_app()
logger = logging.getLogger("semeval.benchmark")


@app.command(cls=VariadicOptionCommand, no_args_is_help=True)
@add_system_options
@add_dataset_options
def main(
    data: DatasetOptions,
    options: SystemOptions,
    against: Annotated[
        list[str],
        typer.Option(
            metavar="MODEL...",
            help="vectors:FILE, sentence-transformers:NAME, python:MODULE:FUNCTION or outputs:DIRECTORY. "
            "A prefix LABEL= names the model in the table.",
        ),
    ],
    table_format: Annotated[TableFormat, typer.Option("--format", help="The table's format.")] = TableFormat.TSV,
    metric: Annotated[Metric, typer.Option(help="The metric of the intervals and tests.")] = Metric.OFFICIAL,
    centre: Annotated[
        bool, typer.Option("--centre", help="Subtract each language's mean from the other models' embeddings.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", metavar="DIR", help="Also write the report and a run's files here.")
    ] = None,
) -> None:
    """Score other models beside this system, with coverage, 95% intervals and paired significance tests.

    \b
    python -m semeval.benchmark --task task.zip --pair en --against vectors:mine.vec --format latex
    python -m semeval.benchmark --input a.de.tsv b.fr.tsv --against sentence-transformers:LaBSE --metric spearman
    """
    from semeval.evaluation.adapters import load_model
    from semeval.evaluation.comparison import compare_models
    from semeval.report.benchmark_table import format_benchmark
    from semeval.report.outputs import REPORT_FILE, validate_output_directory, write_outputs

    if out == Path("-"):
        raise InputError("--out must name a directory, got -. The table is printed in any case.")
    sys.path.append(str(Path.cwd()))  # `python -m` imports from there; the console script would not.
    system = options.load_system()
    datasets = data.read_datasets(system, options)
    gold_scale = data.parse_gold_scale(datasets)
    specifications = _label_specifications(against, centre)
    if out:
        model_paths = [path for specification in specifications.values() for path in _list_input_paths(specification)]
        validate_output_directory(out, datasets, [*data.input_paths, *options.input_paths, *model_paths])
    models = {
        label: load_model(specification, centre=centre, encoding=options.encoding)
        for label, specification in specifications.items()
    }

    system_name = f"{SYSTEM_NAME} (blended vectors)" if system.signature.get("blended_vectors") else SYSTEM_NAME
    benchmark = compare_models({system_name: system, **models}, datasets, metric, options.seed)
    print(format_benchmark(benchmark, table_format), end="")
    if out:
        write_outputs(benchmark, out, gold_scale)
        logger.info("Wrote the report; open %s", out / REPORT_FILE)


def _label_specifications(arguments: list[str], centre: bool) -> dict[str, str]:
    """Return each model's specification by its label: the given one, or else the last component of its path."""
    specifications: dict[str, str] = {}
    for argument in arguments:
        if match := re.fullmatch("([^:=]+)=(.*)", argument):
            label, specification = match.groups()
        else:
            model_type, _, target = (specification := argument).partition(":")
            label = Path(target).name or target
            if label in (*specifications, SYSTEM_NAME):
                label = specification
            if centre and model_type in ("vectors", "sentence-transformers"):
                label += " (centred)"
        if label in (*specifications, SYSTEM_NAME):
            raise InputError(f"Two models are called {label!r}. Name one differently, as in mine={specification}.")
        specifications[label] = specification
    return specifications


def _list_input_paths(specification: str) -> list[Path]:
    """Return the files that the model reads, and that the outputs must therefore not replace."""
    model_type, _, target = specification.partition(":")
    return list(Path(target).expanduser().rglob("*output.txt")) if model_type == "outputs" else [Path(target)]


if __name__ == "__main__":
    run_app(app)
