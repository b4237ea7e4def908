"""What the training commands share: an option for each hyperparameter, and checkpoints."""

import inspect
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from embeddings.train.settings import DEFAULT_CHECKPOINT_INTERVAL, CbowSettings
from smt.common.cli import Seed
from smt.errors import InputError
from smt.io.paths import check_paths_disjoint, is_standard_stream

if TYPE_CHECKING:
    from embeddings.train.checkpoint import Checkpointer

CheckpointDirectory = Annotated[
    Path | None,
    typer.Option(
        metavar="DIRECTORY",
        help="Keep the training state here, to resume with more --epochs.  [default: OUTPUT.checkpoint, until done]",
    ),
]
CheckpointInterval = Annotated[
    float | None,
    typer.Option(
        min=0,
        metavar="SECONDS",
        help=f"Time between checkpoints.  [default: {DEFAULT_CHECKPOINT_INTERVAL:g}; more for a large model]",
    ),
]
CbowNegative = Annotated[
    int | None,
    typer.Option(help=f"Negative samples for each word, with --sampled.  [default: {CbowSettings.negative}]"),
]

_OPTIONS_BY_FIELD = {
    "dimensions": Annotated[int, typer.Option("--dim", help="Dimension of the vectors.")],
    "window": Annotated[int, typer.Option(help="Maximum distance of a context word.")],
    "negative": Annotated[int, typer.Option(help="Negative samples for each positive example.")],
    "epochs": Annotated[int, typer.Option(help="Passes over the text.")],
    "min_count": Annotated[int, typer.Option(help="Words that occur less often get no vector.")],
    "sample": Annotated[float, typer.Option(help="Subsampling threshold for frequent words; 0 for none.")],
    "rate": Annotated[float, typer.Option(help="Initial learning rate.")],
    "seed": Seed,
    "positional": Annotated[bool, typer.Option("--positional", help="Distinguish contexts by their position.")],
    "hierarchical": Annotated[
        bool, typer.Option("--hierarchical/--sampled", help="Hierarchical softmax, or negative sampling.")
    ],
    "batch": Annotated[int, typer.Option(help="Predictions for each update.")],
    "unroll": Annotated[int, typer.Option(help="Time steps of backpropagation through time.")],
    "stop_words": Annotated[int, typer.Option(help="Number of most frequent words that are not contexts.")],
}


def add_settings_options(command: Callable[..., None]) -> Callable[..., None]:
    """Replace the `settings` parameter of `command` by an option for each field, with that field's default.

    A field that `command` declares as a parameter of its own is left to it.
    """
    parameters = inspect.signature(command).parameters
    settings_class = parameters["settings"].annotation
    options = [
        inspect.Parameter(field.name, inspect.Parameter.POSITIONAL_OR_KEYWORD, default=field.default, annotation=option)
        for field in fields(settings_class)
        if (option := _OPTIONS_BY_FIELD.get(field.name)) and field.name not in parameters
    ]

    @wraps(command)
    def run_command(**arguments: Any) -> None:
        settings = settings_class(**{option.name: arguments.pop(option.name) for option in options})
        command(settings=settings, **arguments)

    expanded = []
    for name, parameter in parameters.items():
        expanded += options if name == "settings" else [parameter]
    vars(run_command)["__signature__"] = inspect.Signature(expanded)
    run_command.__annotations__ = {parameter.name: parameter.annotation for parameter in expanded}
    return run_command


def apply_negative_option[Settings: CbowSettings](settings: Settings, negative: int | None) -> Settings:
    """Return `settings` with `negative`, if it is given. Raise `InputError` if it would have no effect."""
    if negative is None:
        return settings
    if settings.hierarchical:
        raise InputError("--negative has no effect on the hierarchical softmax. Add --sampled.")
    return replace(settings, negative=negative)


@contextmanager
def use_checkpoints(output: Path, directory: Path | None, interval: float | None) -> Iterator[Checkpointer | None]:
    """Yield a checkpointer for `directory`, or else a temporary one beside `output`, which is removed on success.

    There is no temporary checkpoint if `output` is a stream or a device.
    """
    from embeddings.train.checkpoint import Checkpointer

    if directory is not None:
        check_paths_disjoint([output, directory])
        yield Checkpointer(directory, interval)
    elif is_standard_stream(output) or (output.exists() and not output.is_file()):
        yield None
    else:
        checkpointer = Checkpointer(f"{output.resolve()}.checkpoint", interval, temporary=True)
        yield checkpointer
        shutil.rmtree(checkpointer.directory, ignore_errors=True)
