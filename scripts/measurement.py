"""What the scripts share: the `--data` option, the resource usage of a process, and Markdown tables."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

DataDirectory = Annotated[Path, typer.Option(exists=True, help="The benchmark data; see docs/results.md.")]

_LAUNCHER_PATH = Path(__file__).resolve().with_name("measure_child.py")


class ResourceUsage(NamedTuple):
    """The time, the memory and the output of one command."""

    cpu: float
    """Seconds, user and system, with those of child processes."""
    wall: float
    peak: float
    """The largest resident size, in GB."""
    stdout: str


def measure_command(
    command: Sequence[object], stdin: Path | None = None, env: Mapping[str, str] = {}, cwd: Path | None = None
) -> ResourceUsage:
    """Run `command`, with the file `stdin` and the further variables `env`. Exit with its stderr if it fails."""
    arguments = list(map(str, command))
    with Path(stdin or os.devnull).open("rb") as stdin_file, tempfile.TemporaryDirectory() as directory:
        usage_path, stdout_path = Path(directory, "usage.json"), Path(directory, "stdout")
        with stdout_path.open("wb") as stdout_file:
            process = subprocess.run(
                [sys.executable, "-I", "-S", _LAUNCHER_PATH, usage_path, *arguments],
                stdin=stdin_file,
                stdout=stdout_file,
                stderr=subprocess.PIPE,
                env={**os.environ, **env},
                cwd=cwd,
            )
        if process.returncode:
            raise SystemExit(f"{' '.join(arguments)} failed:\n{process.stderr.decode(errors='replace')[-3000:]}")
        cpu, wall, peak = json.loads(usage_path.read_bytes())
        return ResourceUsage(cpu, wall, peak, stdout_path.read_bytes().decode(errors="replace"))


def format_table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    """Return a Markdown table."""
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines) + "\n"
