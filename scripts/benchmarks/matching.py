"""The speed of matching beside LaBSE, and of translation, neighbour queries and export."""

import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from scripts.bundle.teachers import LABSE
from scripts.measurement import ResourceUsage, format_table, measure_command
from scripts.retrieval.translation import read_term_pairs, read_translations

TITLE = "Matching and translating terms"
SMALL_TERM_COUNT = 300
QUERY_COUNT = 200

_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_PEER_PROGRAM = """
import sys
from sentence_transformers import SentenceTransformer
model = SentenceTransformer(sys.argv[1], device="cpu")
left, right = (open(path, encoding="utf-8").read().splitlines() for path in sys.argv[2:])
first, second = (model.encode(terms, batch_size=128, normalize_embeddings=True) for terms in (left, right))
for term, row in zip(left, (first @ second.T).argmax(axis=1)):
    print(term, right[row], sep="\\t")
"""
_QUERY_PROGRAM = """
import sys, time, semeval
system, terms = semeval.load(), ["en:" + word for word in sys.stdin.read().splitlines()]
for query in (system.translate, system.neighbours):
    query("en:dog", "de")
    start = time.process_time()
    for term in terms:
        query(term, "de")
    print(f"{1000 * (time.process_time() - start) / len(terms):.0f}")
"""


def run_benchmark(data_directory: Path, work_directory: Path) -> str:
    pairs = read_term_pairs(data_directory / "matching" / "titles.de-en.tsv")
    lists = {}
    for count in (SMALL_TERM_COUNT, len(pairs)):
        sides = zip(("left", "right"), zip(*pairs[:count], strict=True), strict=True)
        lists[count] = [_write_lines(work_directory / f"{side}{count}.txt", terms) for side, terms in sides]
    commands = {}
    for count, paths in lists.items():
        commands[f"`match`, {count:,} by {count:,} titles, with the review page"] = [
            "match",
            *paths,
            "--pair",
            "de-en",
            "-o",
            work_directory / "matches.tsv",
        ]
        commands[f"`translate`, {count:,} titles"] = ["translate", "--input", paths[0], "--pair", "de-en"]
    commands["`export`, German vectors"] = ["export", "--languages", "de", "-o", work_directory / "de.vec"]
    commands["`export --dictionary`, German"] = [
        "export",
        "--languages",
        "de",
        "--dictionary",
        "-o",
        work_directory / "de.tsv",
    ]
    _run_command(next(iter(commands.values())))  # fills the caches
    usages = {
        name: _run_command(arguments) for name, arguments in sorted(commands.items(), key=lambda item: item[1][0])
    }
    if find_spec("sentence_transformers"):
        peer = measure_command([sys.executable, "-c", _PEER_PROGRAM, LABSE, *lists[len(pairs)]], env=_ONE_THREAD)
        usages[f"LaBSE, nearest of {len(pairs):,} for {len(pairs):,} titles"] = peer
    words = _write_lines(
        work_directory / "words.txt", list(read_translations(data_directory, "en", "es"))[:QUERY_COUNT]
    )
    translation, neighbours = measure_command([sys.executable, "-c", _QUERY_PROGRAM], words, _ONE_THREAD).stdout.split()
    rows = [[name, f"{usage.cpu:.1f}", f"{usage.peak:.1f}"] for name, usage in usages.items()]
    return (
        "German and English Wikipedia titles. Whole processes on one thread, with the languages in the cache.\n\n"
        f"{format_table(['Task', 'CPU seconds', 'Peak GB'], rows)}\n"
        f"From Python, once the index is built, a translation into German takes {translation} ms, and a query for ten "
        f"neighbours {neighbours} ms."
    )


def _run_command(arguments: list[object]) -> ResourceUsage:
    return measure_command([sys.executable, "-m", "semeval", *arguments, "--threads", 1], env=_ONE_THREAD)


def _write_lines(path: Path, lines: Sequence[str]) -> Path:
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return path
