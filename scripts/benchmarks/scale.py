"""The speed-up of `smt train` from a second thread."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from scripts.benchmarks._smt import compile_training_kernels, format_usage_table, run_smt, unpack_hansards
from scripts.measurement import ResourceUsage
from smt.common.cache import hash_contents
from smt.system import Translator

TITLE = "Training on two threads"


def run_benchmark(data_directory: Path, work_directory: Path) -> str:
    """Train on the Hansards with one thread, with two, and as two concurrent processes."""
    compile_training_kernels(work_directory)
    paths = unpack_hansards(data_directory, work_directory, "train.fr", "train.en")
    options = "--tokenized", "--dev", data_directory / "hansards/dev.fr", data_directory / "hansards/dev.en"

    def train_model(name: str, threads: int = 1) -> ResourceUsage:
        return run_smt("train", *paths, *options, "--threads", threads, "-o", work_directory / name)

    serial, parallel = train_model("serial"), train_model("parallel", threads=2)
    if describe_model(work_directory / "serial") != describe_model(work_directory / "parallel"):
        raise SystemExit("The models of one thread and of two threads differ.")
    with ThreadPoolExecutor() as pool:
        concurrent = max(pool.map(train_model, ["first", "second"]), key=lambda usage: usage.wall)
    usages = {"One thread": serial, "Two threads": parallel, "One thread, beside a second such process": concurrent}
    return (
        "`smt train --dev` on the 100,447 Hansards pairs. The models of one and of two threads are identical.\n\n"
        f"{format_usage_table(usages)}\n"
        f"Two threads are {serial.wall / parallel.wall:.2f} times as fast as one. Two independent processes, the upper "
        f"bound on this machine, have {2 * serial.wall / concurrent.wall:.2f} times the throughput of one."
    )


def describe_model(directory: Path) -> tuple[object, str]:
    """Return the weights of the translator in `directory`, and a digest of its arrays."""
    return Translator.load(directory).weights, hash_contents(sorted(directory.glob("arrays-*/*.npy")))
