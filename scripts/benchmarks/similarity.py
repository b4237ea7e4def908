"""The cost of `semeval`, beside that of release 0.1.0: the first run, later runs, long files and calls from Python."""

import csv
import random
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from scripts.measurement import ResourceUsage, format_table, measure_command
from smt.corpus.pairs import read_dictionary

TITLE = "Word similarity"
ROOT = Path(__file__).parents[2]
BASELINE_COMMIT = "750649a"
PAIR_COUNT = 100_000
LEXICONS = {
    "dictionary words": (["wiktionary", "muse"], ["wiktionary", "muse"]),
    "titles and jargon": (["wiktionary", "muse", "wikipedia-titles"], ["muse", "vahidn-technical"]),
}
"""The German and the Persian word lists that the pairs are drawn from."""
QUERY_PROGRAM = """
import statistics, time, semeval
system = semeval.load()
translate = getattr(system, "translate", system.neighbours)
words = "dog house river music doctor bread winter engine garden money teacher bridge forest window island".split()
calls = {
    "`similarity` of a new pair": lambda word: system.similarity(f"en:{word}", "de:Fußgänger"),
    "`neighbours`": lambda word: system.neighbours(f"en:{word}", "de"),
    "`translate`, beside 0.1.0's `neighbours`": lambda word: translate(f"en:{word}", "fa"),
}
for name, call in calls.items():
    times = []
    for word in words:
        started = time.process_time()
        call(word)
        times.append(time.process_time() - started)
    print(name, 1000 * statistics.median(times[1:]), sep="\\t")
"""


class Installation:
    """A source tree of pivotsim, with its own empty caches under `directory`."""

    def __init__(self, source_directory: Path, directory: Path) -> None:
        self.directory = directory
        directory.mkdir()
        self._environment = {
            "PYTHONPATH": str(source_directory),
            "PIVOTSIM_CACHE": str(directory / "cache"),
            "NUMBA_CACHE_DIR": str(directory / "compiled"),
        }

    def run_python(self, *arguments: object) -> ResourceUsage:
        return measure_command([sys.executable, *arguments], env=self._environment, cwd=self.directory)

    def measure_size(self, name: str) -> float:
        """Return the size of the subdirectory `name`, in MB."""
        return sum(path.stat().st_size for path in (self.directory / name).rglob("*") if path.is_file()) / 1e6


def write_random_pairs(data_directory: Path, lexicons: Sequence[Sequence[str]], path: Path) -> None:
    """Write `PAIR_COUNT` pairs of German and Persian terms from word lists that are not in the bundle."""
    columns = []
    for code, names in zip(("de", "fa"), lexicons, strict=True):
        paths = (data_directory / f"corpora/lexicons/{name}.{code}-en.tsv.xz" for name in names)
        terms = [term for path in paths for term, _ in read_dictionary(path)]
        columns.append(random.Random(code).choices(terms, k=PAIR_COUNT))
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([("de", "fa"), *zip(*columns, strict=True)])


def measure_installation(installation: Installation, pair_files: dict[str, Path]) -> dict[str, float]:
    """Return each figure of the table for one installation."""
    first_run = installation.run_python("-m", "semeval.run", "--pair", "de-fa")
    figures = {
        "First `semeval.run --pair de-fa`, compiling and training, CPU s": first_run.cpu,
        "The same, wall s": first_run.wall,
        "The same, peak GB": first_run.peak,
        "The cache after it, MB": installation.measure_size("cache"),
        "The same run again, CPU s": installation.run_python("-m", "semeval.run", "--pair", "de-fa").cpu,
    }
    installation.run_python("-m", "semeval.run", "--pair", "de-fa", "--save", "system")
    figures["A saved de-fa system, MB"] = installation.measure_size("system")
    one_pair = installation.run_python("-m", "semeval.similarity", "de:Hund", "fa:سگ")
    figures["`semeval.similarity`, one pair, CPU s"] = one_pair.cpu
    for name, path in pair_files.items():
        usage = installation.run_python("-m", "semeval.run", "--input", path, "--out", path.stem)
        figures[f"`semeval.run --input`, {PAIR_COUNT:,} pairs of {name}, CPU s"] = usage.cpu
    for line in installation.run_python("-c", QUERY_PROGRAM).stdout.splitlines():
        name, milliseconds = line.split("\t")
        figures[f"From Python, once loaded: {name}, ms"] = float(milliseconds)
    return figures


def run_benchmark(data_directory: Path, work_directory: Path) -> str:
    baseline_source = work_directory / "baseline-source"
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, baseline_source], check=True)
    subprocess.run(["git", "-C", baseline_source, "checkout", "--quiet", BASELINE_COMMIT], check=True)
    pair_files = {name: work_directory / f"pairs-{index}.csv" for index, name in enumerate(LEXICONS)}
    for name, path in pair_files.items():
        write_random_pairs(data_directory, LEXICONS[name], path)
    current = Installation(ROOT, work_directory / "current")
    figures = measure_installation(current, pair_files)
    baseline = measure_installation(Installation(baseline_source, work_directory / "baseline"), pair_files)
    rows = [
        [name, f"{value:.1f}", f"{baseline[name]:.1f}", f"{baseline[name] / value:.1f}"]
        for name, value in figures.items()
    ]
    first_uses = (
        f"{code} {current.run_python('-m', 'semeval.similarity', f'{code}:{term}', 'en:dog').cpu:.1f}"
        for code, term in {"fr": "chiens", "ru": "собаками", "zh": "小狗", "fi": "koirille"}.items()
    )
    return (
        "Both versions start with empty caches. The long files hold random pairs from word lists that are not in the "
        "bundle, and their runs include writing the report.\n\n"
        f"{format_table(['German and Persian', 'Now', 'Release 0.1.0', 'Ratio'], rows)}\n"
        f"The first use of another language then takes, in CPU seconds: {', '.join(first_uses)}."
    )
