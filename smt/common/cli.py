"""What all commands share: common options, progress on stderr, and error messages without a traceback."""

import atexit
import gc
import io
import logging
import os
import re
import sys
from typing import Annotated, Any

import typer

from smt.common import progress, terminal
from smt.errors import InputError
from smt.executor import DEFAULT_MEMORY, Executor

PACKAGES = ("smt", "translit", "embeddings", "semeval")

_PARAMETER_REFERENCE = re.compile(r"`(\w+)(?:=([^`]+))?`")

Threads = Annotated[int | None, typer.Option(min=1, help="Threads to use.  [default: all cores]")]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Seed of all random choices.")]
Encoding = Annotated[str, typer.Option(help="Encoding of the text that is read.")]
Columns = Annotated[
    str | None,
    typer.Option(metavar="LIST", help="The table's columns, by number or name: terms, then score, as in 2,3,5."),
]
Header = Annotated[
    bool | None,
    typer.Option("--header/--no-header", help="Whether the table has a header row.  [default: detected]"),
]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")]
Memory = Annotated[
    float | None,
    typer.Option(min=0.001, max=100_000, metavar="GB", help="Counts beyond this size spill to disk.  [default: 1]"),
]


def make_executor(threads: int | None = None, memory: float | None = None, scheduler: str | None = None) -> Executor:
    """Return the executor that ``--threads``, ``--memory`` and ``--scheduler`` describe."""
    return Executor(threads, int(memory * 2**30) if memory else DEFAULT_MEMORY, scheduler)


def select_given_options(**options: Any) -> dict[str, Any]:
    """Return the `options` that are not None, to override the fields of a settings record."""
    return {name: value for name, value in options.items() if value is not None}


def make_app(help: str | None = None) -> typer.Typer:
    """Return a Typer application with plain-text help, which loads much faster than Rich's."""
    return typer.Typer(
        help=help,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        no_args_is_help=True,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )


def run_app(app: typer.Typer) -> None:
    """Run `app` on the process's arguments, and exit. A user's error gives one message and exit code 1."""
    # Idle BLAS threads spin, and compete with the executor's. This has effect because NumPy is not yet imported.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    # Commands create many objects and few cycles, so the garbage collector runs seldom, and not on exit.
    gc.set_threshold(200_000, 20, 20)
    atexit.register(_skip_final_collection)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    for package in PACKAGES:
        logger = logging.getLogger(package)
        logger.setLevel(logging.INFO)
        logger.handlers = [_StderrHandler(app)]
    try:
        with progress.use_reporter(terminal.TerminalDisplay() if sys.stderr.isatty() else terminal.LogDisplay()):
            app()
    except InputError as error:
        _exit_with_error(_format_parameters(str(error), app))
    except OSError as error:
        _exit_with_error(f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}.")
    except MemoryError:
        _exit_with_error("Out of memory: use less data, smaller settings or a lower --memory.")


def _skip_final_collection() -> None:
    if "torch" not in sys.modules:  # which would report its uncollected objects as leaks
        gc.freeze()


def _format_parameters(message: str, app: typer.Typer) -> str:
    """Return `message` with each parameter in backticks replaced by the running command's option, if it has one."""

    def format_option(match: re.Match[str]) -> str:
        name, value = match.groups()
        if (option := _get_options(app).get(name)) is None:
            return match[0]
        if value == "False" and option.secondary_opts:
            return option.secondary_opts[0]
        flag = max(option.opts, key=len)
        return flag if value in (None, "True") else f"{flag} {value.strip('\'"')}"

    return _PARAMETER_REFERENCE.sub(format_option, message)


def _get_options(app: typer.Typer) -> dict[str, Any]:
    """Return the options of the running subcommand, by parameter name and by flag name with underscores."""
    command: Any = typer.main.get_command(app)
    for argument in sys.argv[1:]:
        command = getattr(command, "commands", {}).get(argument, command)
    return {
        name.lstrip("-").replace("-", "_"): option
        for option in command.params
        if option.param_type_name == "option"
        for name in (option.name, *option.opts)
    }


class _StderrHandler(logging.Handler):
    """Looks `sys.stderr` up for each record, since the progress display replaces it while it runs."""

    def __init__(self, app: typer.Typer) -> None:
        super().__init__()
        self._app = app

    def emit(self, record: logging.LogRecord) -> None:
        print(_format_parameters(record.getMessage(), self._app), file=sys.stderr)


def _exit_with_error(message: str) -> None:
    print(f"Error: {message}", file=sys.stderr)
    sys.exit(1)
