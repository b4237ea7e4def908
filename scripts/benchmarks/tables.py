"""Phrase tables beside NLTK's phrase extraction, and language models beside KenLM."""

import shutil
import sys
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

from scripts.benchmarks._smt import EXAMPLES, format_usage_table, run_smt, unpack_hansards, write_lines
from scripts.measurement import ResourceUsage, measure_command
from smt.io.streams import read_lines

TITLE = "Phrase tables and language models"
PEER_PAIR_COUNT = 10_000

NLTK_EXTRACTION = """
import sys
from collections import Counter
from nltk.translate.phrase_based import phrase_extraction

counts = Counter()
for source, target, links in zip(*(open(path, encoding="utf-8") for path in sys.argv[1:])):
    alignment = [tuple(map(int, link.split("-"))) for link in links.split()]
    counts.update(pair[2:] for pair in phrase_extraction(source, target, alignment, 7))
"""


def run_benchmark(data_directory: Path, work_directory: Path) -> str:
    """Time `smt phrases`, `lookup`, `lm` and `perplexity` on the Hansards."""
    source, target, lm_text = unpack_hansards(data_directory, work_directory, "train.fr", "train.en", "lm.en")
    links = work_directory / "train.links"
    run_smt("align", source, target, "-o", links, "--method", "grow-diag-final-and")
    usages = measure_phrase_tables([source, target, links], work_directory)
    usages |= measure_language_models(lm_text, data_directory / "hansards/dev.en", work_directory)
    return (
        "One thread, on the 100,447 Hansards pairs with grow-diag-final-and links, and on the 2.4M tokens of `lm.en`. "
        "NLTK only extracts and counts phrase pairs; `smt phrases` also scores and stores them. Moses is not timed, "
        "and `lmplz` only if it is on the `PATH`.\n\n" + format_usage_table(usages)
    )


def measure_phrase_tables(paths: list[Path], work_directory: Path) -> dict[str, ResourceUsage]:
    """Return the resource usage of each job on the source, target and links at `paths`."""
    sample = [
        write_lines(work_directory / f"sample{path.suffix}", islice(read_lines(path), PEER_PAIR_COUNT))
        for path in paths
    ]
    stored, text = work_directory / "table", work_directory / "phrase-table"
    run_smt("phrases", *sample, "--phrase-table", text)  # fills the cache of compiled code
    run_smt("lookup", text, "la chambre")
    moses_outputs = "--phrase-table", text, "--reordering-table", f"{text}.reordering", "--lex", f"{text}.lex"
    return {
        f"`smt phrases`, {PEER_PAIR_COUNT:,} pairs": run_smt("phrases", *sample, "--threads", 1, "-o", stored),
        "NLTK's `phrase_extraction`, the same pairs": measure_command([sys.executable, "-c", NLTK_EXTRACTION, *sample]),
        "`smt phrases`, all pairs": run_smt("phrases", *paths, "--threads", 1, "-o", stored),
        "The same with lexical tables, as Moses' text": run_smt("phrases", *paths, "--threads", 1, *moses_outputs),
        "`smt lookup` in the stored table": run_smt("lookup", stored, "la chambre"),
        "`smt lookup` in Moses' text": run_smt("lookup", text, "la chambre"),
    }


def measure_language_models(text: Path, dev_text: Path, work_directory: Path) -> dict[str, ResourceUsage]:
    """Return the resource usage of training a 5-gram model on `text`, and of its perplexity on `dev_text`."""
    arpa, stored = work_directory / "lm.arpa", work_directory / "lm"
    run_smt("lm", EXAMPLES / "toy.en", "-o", arpa, "--save", stored)  # fills the cache of compiled code
    run_smt("perplexity", stored, dev_text)
    usages = {}
    if lmplz := shutil.which("lmplz"):
        command = [lmplz, "-o", 5, "-S", "1G", "-T", work_directory, "--text", text, "--arpa", arpa]
        usages["`lmplz`, 5-grams to ARPA"] = measure_command(command)
    usages["`smt lm`, 5-grams to ARPA"] = run_smt("lm", text, "--threads", 1, "-o", arpa)
    usages["`smt lm --save`"] = run_smt("lm", text, "--threads", 1, "--save", stored)
    usages["`smt perplexity` of 500 sentences, stored model"] = run_smt("perplexity", stored, dev_text)
    if find_spec("kenlm"):
        usages["The same from the ARPA file, which kenlm loads"] = run_smt("perplexity", arpa, dev_text)
    return usages
