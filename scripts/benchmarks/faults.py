"""Kills training at random moments and fails its writes, and checks what the next run makes of the remains."""

import json
import random
import resource
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from scripts.measurement import format_table, measure_command
from smt import InputError, Translator
from smt.common.cache import hash_contents
from smt.common.store import MANIFEST, Model
from smt.io.streams import read_lines
from translit import Transliterator

TITLE = "Recovery from faults"
KILL_COUNT = 10
FULL_DISK_COUNT = 2
LINE_COUNTS = {"hansards/train.fr.xz": 2000, "hansards/train.en.xz": 2000, "transliteration/names.train.ar-en.tsv": 500}


class FaultCounts(NamedTuple):
    """The results of one command's trials. A kill counts only if the process was still running."""

    kill_count: int
    full_disk_count: int
    corrupt_model_count: int
    recovery_count: int


def hash_model(directory: Path) -> tuple[object, str]:
    """Return the settings of the model in `directory`, and a digest of its arrays."""
    manifest = json.loads((directory / MANIFEST).read_text())
    return manifest["fields"], hash_contents(sorted((directory / manifest["arrays"]).iterdir()))


def run_and_kill(command: list[str], timeout: float, kill_signal: signal.Signals) -> bool:
    """Send `kill_signal` to `command` after `timeout` seconds. Return whether that ended it."""
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        with suppress(subprocess.TimeoutExpired):
            process.wait(timeout)
        process.send_signal(kill_signal)
    return process.returncode != 0


def run_with_file_size_limit(command: list[str], max_bytes: int) -> None:
    """Run `command` so that writes beyond `max_bytes` fail. Exit unless it reports that without a traceback."""

    def limit_file_size() -> None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (max_bytes, max_bytes))

    process = subprocess.run(command, capture_output=True, text=True, preexec_fn=limit_file_size, check=False)
    if process.returncode != 1 or "Traceback" in process.stderr:
        raise SystemExit(f"{' '.join(command)} mishandled a failed write:\n{process.stderr}")


def inject_faults(model_class: type[Model], command: list[str], directory: Path) -> FaultCounts:
    """Interrupt `command`, which trains a `model_class` into `directory`, and run it again after each fault."""
    measure_command(command)  # fills the cache of compiled code
    shutil.rmtree(directory)
    seconds, expected = measure_command(command).wall, hash_model(directory)
    max_file_bytes = max(path.stat().st_size for path in directory.rglob("*.npy"))
    generator = random.Random(0)
    kill_count = corrupt_model_count = recovery_count = 0
    for trial in range(KILL_COUNT + FULL_DISK_COUNT):
        shutil.rmtree(directory)
        if trial < KILL_COUNT:
            kill_signal = signal.SIGKILL if trial % 5 else signal.SIGINT
            kill_count += run_and_kill(command, generator.uniform(0.1, 0.9) * seconds, kill_signal)
        else:
            run_with_file_size_limit(command, int(max_file_bytes * generator.random() ** 2))
        with suppress(InputError):
            model_class.load(directory)
            corrupt_model_count += hash_model(directory) != expected
        measure_command(command)
        recovery_count += hash_model(directory) == expected
    return FaultCounts(kill_count, FULL_DISK_COUNT, corrupt_model_count, recovery_count)


def run_benchmark(data_directory: Path, work_directory: Path) -> str:
    """Return the section's Markdown."""
    french, english, names = paths = [work_directory / Path(source).stem for source in LINE_COUNTS]
    for path, (source, line_count) in zip(paths, LINE_COUNTS.items(), strict=True):
        path.write_text("\n".join(islice(read_lines(data_directory / source), line_count)), "utf-8")
    rows = []
    for model_class, package, inputs in (Translator, "smt", [french, english]), (Transliterator, "translit", [names]):
        command = [sys.executable, "-m", package, "train", *map(str, inputs), "-o", str(work_directory / package)]
        rows.append([f"`{package} train`", *inject_faults(model_class, command, work_directory / package)])
    header = ["Command", "Kills", "Full disks", "Corrupt models that loaded", "Next runs with the same model"]
    return (
        f"Each command runs {KILL_COUNT} times with a SIGKILL or SIGINT at a random moment, and {FULL_DISK_COUNT} "
        "times with a file size limit that simulates a full disk. After each trial it runs again, and the result is "
        f"compared with that of an uninterrupted run.\n\n{format_table(header, rows)}"
    )
