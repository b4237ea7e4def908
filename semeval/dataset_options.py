"""The command-line options that select sets of pairs, shared by `run` and `benchmark`."""

import logging
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from semeval.options import SystemOptions, add_option_group
from smt.common.cli import Columns, Header
from smt.errors import InputError
from smt.io.paths import strip_compression_suffix

if TYPE_CHECKING:
    from semeval.evaluation.datasets import Dataset
    from semeval.report.gold_scale import Scale
    from semeval.system import System

logger = logging.getLogger(__name__)


class VariadicOptionCommand(TyperCommand):
    """A command without arguments whose repeatable options also take several values: `--input a b`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Rewrite `--input a b` as `--input a --input b`, and parse the result."""
        repeatable_flags = {flag for parameter in self.params if parameter.multiple for flag in parameter.opts}
        expanded_args: list[str] = []
        flag = ""
        for argument in args:
            if argument.startswith("-") and argument != "-":
                flag = argument.partition("=")[0]
            elif flag in repeatable_flags and expanded_args[-1] != flag:
                expanded_args.append(flag)
            expanded_args.append(argument)
        return super().parse_args(ctx, expanded_args)


@dataclass(frozen=True)
class DatasetOptions:
    """The options that select sets of pairs. `add_dataset_options` gives them to a command."""

    pair: Annotated[
        list[str] | None,
        typer.Option(metavar="SETS", help="de-fa, one language, a comma-separated list, or all.  [default: all]"),
    ] = None
    task: Annotated[Path | None, typer.Option(metavar="PATH", help="The official zip or its directory.")] = None
    split: Annotated[str | None, typer.Option(metavar="test|trial", help="Its split.  [default: test]")] = None
    input_files: Annotated[
        list[Path] | None, typer.Option("--input", metavar="FILE...", help="Your own pairs, one set a file.")
    ] = None
    gold: Annotated[
        list[Path] | None, typer.Option(metavar="FILE...", help="Scores for each --input that has no score column.")
    ] = None
    gold_scale: Annotated[
        str | None, typer.Option(metavar="LOW,HIGH", help="The range of possible gold scores, for the report's errors.")
    ] = None
    columns: Columns = None
    header: Header = None

    def __post_init__(self) -> None:
        if self.split not in (None, "test", "trial"):
            raise InputError(f"There is no split {self.split!r}. Give --split test or --split trial.")
        if self.input_files and (self.task or self.split):
            raise InputError("--input selects your own pairs, and --task and --split the official ones. Give one kind.")
        if not self.input_files and (self.gold or self.columns or self.header is not None):
            raise InputError("--gold, --columns and --header describe your own pairs. Give those with --input.")
        if self.gold and len(self.gold) != len(self.input_files or ()):
            raise InputError(f"Give one --gold file for each --input file, got {len(self.gold)}.")

    @property
    def input_paths(self) -> list[Path | None]:
        """The files that the sets are read from, which no output may replace."""
        return [self.task, *(self.input_files or ()), *(self.gold or ())]

    def parse_gold_scale(self, datasets: dict[str, Dataset]) -> Scale | None:
        """Return `gold_scale` as numbers. Raise InputError unless it contains the gold of all `datasets`."""
        from semeval.report.gold_scale import select_gold_scale

        if self.gold_scale is None:
            return None
        try:
            low, high = map(float, self.gold_scale.split(","))
        except ValueError:
            raise InputError(f"--gold-scale must be two numbers, as in 0,10; got {self.gold_scale!r}.") from None
        for dataset in datasets.values():
            select_gold_scale(dataset, (low, high))
        return low, high

    def read_datasets(self, system: System, options: SystemOptions) -> dict[str, Dataset]:
        """Return the selected sets by name. `system` supplies the evidence for the order of a table's columns."""
        from semeval.evaluation.datasets import read_input

        if not self.input_files:
            return {dataset.name: dataset for dataset in self._read_standard_sets(options)}
        file_count = len(self.input_files)
        pairs: list[str | None] = list(",".join(self.pair).split(",")) if self.pair else [None]
        if len(pairs) not in (1, file_count):
            raise InputError(f"--pair names {len(pairs)} sets. Name one, or one for each of the {file_count} inputs.")
        table_options: dict[str, Any] = {"columns": self.columns, "header": self.header}
        datasets = [
            read_input(path, pair, gold, options.encoding, **table_options, coverage=system.compute_coverage)
            for path, pair, gold in zip(self.input_files, cycle(pairs), cycle(self.gold or [None]))
        ]
        return _name_input_sets(datasets, self.input_files)

    def _read_standard_sets(self, options: SystemOptions) -> list[Dataset]:
        """Return the official sets if they were given or fetched, and otherwise those of the bundled sample."""
        from semeval.evaluation.datasets import read_sample, read_task
        from semeval.resources.cache import TASK_ZIP, get_download_directory

        sets = ",".join(self.pair or ["all"])
        fetched_path = get_download_directory(options.cache) / TASK_ZIP
        if self.task or fetched_path.exists():
            return read_task(self.task or fetched_path, sets, self.split or "test", options.encoding)
        if self.split:
            raise InputError(
                f"--split {self.split} needs the official data. Give --task, or run `python -m semeval.fetch task`."
            )
        datasets = read_sample(sets)
        logger.warning(
            "This is the bundled sample (WordSim-353, model-translated), not the official SemEval set.\n"
            "For that, run `python -m semeval.fetch task` once, or give its zip or directory with --task."
        )
        return datasets


add_dataset_options = add_option_group(DatasetOptions)


def _name_input_sets(datasets: list[Dataset], paths: list[Path]) -> dict[str, Dataset]:
    """Name the sets by the first of these that is unique: their languages, their file names, their positions."""
    names = [dataset.name for dataset in datasets]
    if len(set(names)) < len(names):
        names = [Path(strip_compression_suffix(path)).stem for path in paths]
    if len(set(names)) < len(names):
        names = [f"{index}.{name}" for index, name in enumerate(names, start=1)]
    return dict(zip(names, datasets, strict=True))
