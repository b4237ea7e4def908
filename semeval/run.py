"""`python -m semeval.run`: score sets of pairs, and write the submission and the reports."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from semeval.dataset_options import DatasetOptions, VariadicOptionCommand, add_dataset_options
from semeval.options import JsonOutput, SystemOptions, add_system_options
from smt.common.cli import make_app, run_app
from smt.common.memory import suspend_garbage_collection
from smt.errors import InputError

app = make_app()
logger = logging.getLogger("semeval.run")


@app.command(cls=VariadicOptionCommand)
@add_system_options
@add_dataset_options
def main(
    data: DatasetOptions,
    options: SystemOptions,
    out: Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="The output directory.")] = Path("out"),
    save: Annotated[Path | None, typer.Option(metavar="SYSTEM", help="Store the trained system here.")] = None,
    json: JsonOutput = False,
) -> None:
    """Score word pairs within or across languages, as in SemEval-2017 Task 2.

    Without --task or --input, this scores the official data if `python -m semeval.fetch task` has downloaded it, and
    otherwise a bundled sample.
    """
    from semeval.evaluation.datasets import Origin
    from semeval.evaluation.results import evaluate
    from semeval.report.formatting import format_json
    from semeval.report.outputs import REPORT_FILE, SAMPLE_DIRECTORY, validate_output_directory, write_outputs
    from semeval.report.terminal import format_score_table

    if Path("-") in (out, save):
        raise InputError("--out and --save must name directories, got -. To print the scores, use --json.")
    system = options.load_system()
    datasets = data.read_datasets(system, options)
    gold_scale = data.parse_gold_scale(datasets)
    if any(dataset.origin is Origin.SAMPLE for dataset in datasets.values()):
        out /= SAMPLE_DIRECTORY
    validate_output_directory(out, datasets, [*data.input_paths, *options.input_paths, save])
    languages = sorted({language for dataset in datasets.values() for language in dataset.languages})
    if save:
        if out.resolve().is_relative_to(save.resolve()):
            raise InputError(f"--save {save} would contain the results in {out}. Give the system its own directory.")
        system.check_destination(save, languages)

    with suspend_garbage_collection():
        evaluation = evaluate(system, datasets, options.seed)
        write_outputs(evaluation, out, gold_scale)
        print(format_json(evaluation.build_summary()) if json else format_score_table(evaluation), end="")
        del evaluation  # or the first collection would traverse it
    logger.info("Wrote the submission and its reports; open %s", out / REPORT_FILE)
    if save:
        system.save(save, languages)
        logger.info("Saved the system; use it with --model %s", save)


if __name__ == "__main__":
    run_app(app)
