"""The `pivotsim` console script, and `python -m semeval`: dispatches to the command modules, importing only one."""

import importlib
import sys
from typing import Annotated

import typer

from smt.common.cli import make_app, run_app

COMMANDS = {
    "run": "Score sets of pairs, and write the submission and the report.",
    "score": "Compute the official score of an output file.",
    "similarity": "Score and explain a pair of terms, or list a term's neighbours.",
    "translate": "Translate a term, or a list of terms.",
    "match": "Match the terms of one list with those of another.",
    "benchmark": "Compare other models with this system on the same sets.",
    "export": "Write multilingual vectors in word2vec format.",
    "fetch": "Download data, list the languages, and manage the cache.",
}


def _print_version(is_requested: bool) -> None:
    if is_requested:
        from importlib.metadata import version

        print(f"pivotsim {version('pivotsim')}")
        raise typer.Exit


def _parse_global_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version and exit.")
    ] = False,
) -> None:
    """Word similarity, term translation and list matching, within and across languages."""


def build_app(command_name: str | None) -> typer.Typer:
    """Return an application with the command of the module `semeval.<command_name>`; for None, one that lists all."""
    app = make_app()
    app.callback()(_parse_global_options)
    if command_name is None:
        for name, summary in COMMANDS.items():
            app.command(name, short_help=summary)(lambda: None)
        return app
    command_app = importlib.import_module(f"semeval.{command_name}").app
    if len(command_app.registered_commands) > 1:
        app.add_typer(command_app, name=command_name)
    else:
        (command,) = command_app.registered_commands
        app.command(command_name, cls=command.cls, no_args_is_help=command.no_args_is_help)(command.callback)
    return app


def main() -> None:
    """Run the command that `sys.argv` names, and exit."""
    run_app(build_app(next((argument for argument in sys.argv[1:] if argument in COMMANDS), None)))


if __name__ == "__main__":
    main()
