"""Word alignment beside eflomal (`pip install eflomal`). The AER, which docs/alignment.md cites, goes to stderr."""

import re
import shutil
import statistics
import sys
import time
from collections.abc import Iterable
from pathlib import Path

from scripts import alignment_data
from scripts.alignment_data import SentencePair
from scripts.benchmarks._smt import format_usage_table, run_smt, write_lines
from scripts.measurement import ResourceUsage, format_table, measure_command
from smt.align import Aligner, Gold, symmetrise
from smt.align.settings import SYMMETRISATION_METHODS
from smt.corpus.coded import Bitext
from smt.corpus.links import Links

TITLE = "Word alignment"
PAIR_COUNTS = (2000, 20_000)
SINGLE_CALL_COUNT = 300


def run_benchmark(data_directory: Path, work_directory: Path) -> str:
    """Align the Hansards with both aligners, and time each feature on two sizes."""
    if not (eflomal := shutil.which("eflomal-align")):
        raise SystemExit("This benchmark needs eflomal-align on the PATH: pip install eflomal")
    text, gold_set = alignment_data.read_hansards(data_directory)
    held_out = gold_set.slice_pairs(alignment_data.HANSARDS_DEVELOPMENT_COUNT, len(gold_set.pairs)).gold
    lexicon = alignment_data.list_lexicons(data_directory, "fr")[0]
    measure_features(text[:100], lexicon, work_directory)  # fills the cache of compiled code
    columns = [measure_features(text[:pair_count], lexicon, work_directory) for pair_count in PAIR_COUNTS]
    feature_rows = [(name, *(f"{column[name].cpu:.1f}" for column in columns)) for name in columns[0]]
    call_seconds = measure_single_call(work_directory / "model", text[-SINGLE_CALL_COUNT:])

    files, output, usages = write_bitext(text + gold_set.pairs, work_directory / "hansards"), work_directory / "out", {}
    for name, options in {"`smt align`": (), "`smt align --method posterior`": ("--method", "posterior")}.items():
        usages[name] = run_smt("align", *files, *options, "--threads", 1, "-o", output)
        report_aer(name, held_out, [Links.read(output)])
    usages["eflomal"] = measure_eflomal(eflomal, files, held_out)
    return (
        "Both directions of the 100,447 Hansards pairs, with default settings on one thread. "
        f"`smt align` is {usages['eflomal'].cpu / usages['`smt align`'].cpu:.1f} times as fast as eflomal.\n\n"
        f"{format_usage_table(usages)}\n"
        "CPU seconds of other commands, by the number of pairs. The dictionary has 113,000 entries.\n\n"
        f"{format_table(['Command', *(f'{count:,}' for count in PAIR_COUNTS)], feature_rows)}\n"
        f"From Python, one new pair through a loaded model takes {call_seconds * 1e3:.1f} ms."
    )


def write_bitext(pairs: list[SentencePair], prefix: Path, raw: bool = False) -> list[Path]:
    """Write `prefix`.en and `prefix`.fr. In `raw` text, no space precedes punctuation."""
    paths = []
    for language, sentences in zip(("en", "fr"), zip(*pairs, strict=True), strict=True):
        lines = (re.sub(r" ([.,;:?!])", r"\1", line) if raw else line for line in map(" ".join, sentences))
        paths.append(write_lines(prefix.with_suffix(f".{language}"), lines))
    return paths


def measure_features(pairs: list[SentencePair], lexicon: Path, directory: Path) -> dict[str, ResourceUsage]:
    """Return the resource usage of each feature's command on `pairs`."""
    files, raw_files = write_bitext(pairs, directory / "text"), write_bitext(pairs, directory / "raw", raw=True)
    links, model, output = directory / "links", directory / "model", directory / "out"
    rows = (" ".join("B-X" if len(word) > 8 else "O" for word in source) for source, _ in pairs)
    tags = write_lines(directory / "tags", rows)

    def run_align(*arguments: object) -> ResourceUsage:
        return run_smt("align", *arguments, "--threads", 1)

    return {
        "`align --save`": run_align(*files, "--save", model, "-o", links),
        "`align --model --posteriors`": run_align(*files, "--model", model, "--posteriors", output),
        "`align --model --save`": run_align(*files, "--model", model, "--save", directory / "continued"),
        "`align --dictionary`": run_align(*files, "--dictionary", lexicon),
        "`align --raw --offsets`": run_align(*raw_files, "--raw", "--offsets"),
        "`tokenize`": run_smt("tokenize", raw_files[0]),
        "`project`": run_smt("project", links, *files, tags),
    }


def measure_single_call(model_directory: Path, pairs: list[SentencePair]) -> float:
    """Return the median CPU seconds of aligning one of `pairs`."""
    aligner, durations = Aligner.load(model_directory), []
    for pair in pairs:
        start_time = time.process_time()
        aligner.align(Bitext.of([pair]))
        durations.append(time.process_time() - start_time)
    return statistics.median(durations)


def measure_eflomal(program: str, files: list[Path], gold: Gold) -> ResourceUsage:
    forward, reverse = files[0].with_suffix(".forward"), files[0].with_suffix(".reverse")
    command = [program, "-s", files[0], "-t", files[1], "-f", forward, "-r", reverse]
    usage = measure_command(command, env={"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"})
    directions = Links.read(forward), Links.read(reverse)
    report_aer("eflomal", gold, (symmetrise(*directions, method) for method in SYMMETRISATION_METHODS))
    return usage


def report_aer(name: str, gold: Gold, candidates: Iterable[Links]) -> None:
    """Print the best score of `candidates` on `gold`, whose pairs end the text."""
    scores = min(gold.score(links.slice(len(links) - len(gold), len(links))) for links in candidates)
    print(f"{name}, held-out Hansards pairs: {scores}", file=sys.stderr)
