"""Command-line options that the commands share, and the system that they describe."""

import inspect
import logging
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from smt.common.cli import Seed, Threads, make_executor, select_given_options
from smt.errors import InputError

if TYPE_CHECKING:
    from semeval.system import System

MAX_RESULT_COUNT = 1000
"""The upper limit of `--count`: neighbours, translations or matches for one term."""

Command = Callable[..., None]

CacheDirectory = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="The directory of trained stages and downloads.  [default: the user's cache]"),
]
JsonOutput = Annotated[bool, typer.Option("--json", help="Print JSON.")]

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class SystemOptions:
    """The options that select or train a system. `add_system_options` gives them to a command."""

    corpora: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Additional training data: parallel/, lexicons/, mono/.")
    ] = None
    recipe: Annotated[
        str | None,
        typer.Option(metavar="best|paper", help="With the bundled resources, or HCCL as published.  [default: best]"),
    ] = None
    vectors: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Vectors of the pivot language; `best` blends them with the bundled ones."),
    ] = None
    without: Annotated[
        list[str] | None, typer.Option(metavar="STEPS", help="Steps to disable, as in decoder,translit,transgram.")
    ] = None
    pivot: Annotated[
        str | None, typer.Option(metavar="LANGUAGE", help="The language to compare terms in.  [default: en]")
    ] = None
    encoder: Annotated[
        str | None, typer.Option(metavar="NAME", help="A sentence-transformers model to use as further evidence.")
    ] = None
    model: Annotated[
        Path | None, typer.Option(metavar="SYSTEM", help="Load a system that --save stored; train nothing.")
    ] = None
    cache: CacheDirectory = None
    threads: Threads = None
    seed: Seed = 0
    encoding: Annotated[
        str, typer.Option(help="Encoding of the input files, and of the corpus files that are not UTF-8.")
    ] = "utf-8"

    @property
    def input_paths(self) -> list[Path]:
        """The files and directories that the system reads, which no output may replace."""
        return [path for path in (self.corpora, self.vectors, self.model, self.cache) if path]

    def load_system(self) -> System:
        """Return the system stored under `model`, or else one that trains each language when it is first used."""
        from semeval.system import System, load

        without = ",".join(self.without) if self.without else None
        training = select_given_options(
            corpora=self.corpora, recipe=self.recipe, vectors=self.vectors, without=without, pivot=self.pivot
        )
        runtime = select_given_options(executor=make_executor(self.threads), encoder=self.encoder)
        if self.model is None:
            system = load(**training, **runtime, cache=self.cache, seed=self.seed, encoding=self.encoding)
        elif training:
            raise InputError(f"--model is already trained, so --{min(training)} has no effect. Remove one of the two.")
        else:
            system = System.load(self.model, **runtime)
        if self.vectors and system.signature["blended_vectors"]:
            logger.warning(
                "The vectors of %s are blended with the bundled vectors and WordNet, so the scores are not theirs. "
                "To score them alone: python -m semeval.benchmark --against vectors:%s",
                self.vectors,
                self.vectors,
            )
        return system


def add_option_group(group_class: type) -> Callable[[Command], Command]:
    """Return a decorator for a Typer command whose first parameter is an instance of the dataclass `group_class`.

    The decorated command has the remaining parameters, followed by one option for each field of `group_class`.
    """
    group_parameters = inspect.signature(group_class).parameters

    def decorate_command(command: Command) -> Command:
        group_parameter, *command_parameters = inspect.signature(command).parameters.values()

        @wraps(command)
        def run_command(**arguments: Any) -> None:
            group = group_class(**{name: arguments.pop(name) for name in group_parameters})
            command(**{group_parameter.name: group}, **arguments)

        parameters = [*command_parameters, *group_parameters.values()]
        run_command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        return run_command

    return decorate_command


add_system_options = add_option_group(SystemOptions)


def validate_term_argument(argument: str) -> None:
    """Raise InputError if `argument`, such as `de:Hund`, has an empty term or bytes that could not be decoded."""
    if re.fullmatch(r"[^:]+:\s*", argument):
        raise InputError(f"{argument!r} has no term after its language. Write the two together, as in de:Hund.")
    if re.search("[\ud800-\udfff]", argument):  # Python decodes invalid bytes of sys.argv to surrogates.
        raise InputError(f"{argument!a} is not UTF-8. Set the terminal to UTF-8, or use --input with --encoding.")
