"""What the benchmarks of phrase-based translation share."""

import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from scripts.measurement import ResourceUsage, format_table, measure_command
from smt.io.streams import open_output, read_lines

EXAMPLES = Path(__file__).parents[2] / "examples"


def run_smt(*arguments: object) -> ResourceUsage:
    """Run `python -m smt` with `arguments` and one BLAS thread."""
    return measure_command([sys.executable, "-m", "smt", *arguments], env={"OPENBLAS_NUM_THREADS": "1"})


def write_lines(path: Path, lines: Iterable[str]) -> Path:
    """Write `lines` to `path`, and return `path`."""
    with open_output(path) as stream:
        stream.writelines(f"{line}\n" for line in lines)
    return path


def unpack_hansards(data_directory: Path, work_directory: Path, *names: str) -> list[Path]:
    """Return uncompressed copies of the Hansards files `names`."""
    return [write_lines(work_directory / name, read_lines(data_directory / f"hansards/{name}.xz")) for name in names]


def compile_training_kernels(work_directory: Path) -> None:
    """Fill the cache of compiled code for `smt train` and `smt translate`."""
    paths = EXAMPLES / "toy.de", EXAMPLES / "toy.en"
    run_smt("train", *paths, "--dev", *paths, "--rounds", 1, "--tokenized", "-o", work_directory / "toy")
    run_smt("translate", work_directory / "toy", paths[0])


def format_usage_table(usages: Mapping[str, ResourceUsage]) -> str:
    """Return a Markdown table with one row for each named run."""
    rows = [(name, f"{usage.cpu:.1f}", f"{usage.wall:.1f}", f"{usage.peak:.2f}") for name, usage in usages.items()]
    return format_table(["Run", "CPU s", "Wall s", "Peak GB"], rows)
