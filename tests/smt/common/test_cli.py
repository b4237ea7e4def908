import logging
import re
import sys
from typing import Annotated

import pytest
import typer

from smt.common import terminal
from smt.common.cli import Columns, Header, make_app, run_app
from smt.common.progress import track, track_task, use_reporter
from smt.errors import InputError

MESSAGE = "Set `header=False`, `header=True`, `columns=1,2`, `max_length`, `sets` or `pair=de`; not `other`."


def test_parameters_are_shown_as_the_options_of_the_running_command(monkeypatch, capsys):
    app = make_app()

    @app.command()
    def read(
        columns: Columns = None,
        header: Header = None,
        max_length: int = 1,
        sets: Annotated[str, typer.Option("-p", "--pair")] = "",
    ):
        logging.getLogger("smt").warning("Raise `max_length`.")
        raise InputError(MESSAGE)

    @app.command()
    def write(other: int = 0): ...

    monkeypatch.setattr(sys, "argv", ["tool", "read"])
    with pytest.raises(SystemExit, match="1"):
        run_app(app)
    assert capsys.readouterr().err.splitlines() == [
        "Raise --max-length.",
        "Error: Set --no-header, --header, --columns 1,2, --max-length, --pair or --pair de; not `other`.",
    ]


def run_stages(display, monkeypatch):
    """Report 30 stages of 4 steps, which take a second each on a simulated clock."""
    clock = [terminal.monotonic() + 0.5]
    monkeypatch.setattr(terminal, "monotonic", lambda: clock[0])
    with use_reporter(display):
        for stage in range(30):
            with track_task(f"Stage {stage}"):
                for _ in track(range(4), "Aligning"):
                    clock[0] += 1


def test_log_has_few_lines_for_many_stages(monkeypatch, capsys):
    run_stages(terminal.LogDisplay(), monkeypatch)
    first_line, second_line = capsys.readouterr().err.splitlines()
    assert first_line == "[0:10] Stage 2: Aligning (50%)"
    assert second_line.startswith("[1:0")


def test_terminal_shows_one_line_and_erases_it(monkeypatch, capsys):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    run_stages(terminal.TerminalDisplay(), monkeypatch)
    output = capsys.readouterr().err
    assert "Stage 29" in output
    assert output.count("\n") == len(re.findall("\x1b\\[1A\x1b\\[2K", output))  # cursor up, and erase the line
