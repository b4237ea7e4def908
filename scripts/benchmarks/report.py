"""The cost of the evaluation commands apart from the system: reading tables, the bootstrap, and writing the reports."""

import random
import time
from pathlib import Path
from urllib.parse import unquote, urlsplit

from scripts.measurement import format_table
from semeval.evaluation.adapters import FunctionModel
from semeval.evaluation.comparison import compare_models
from semeval.evaluation.datasets import Dataset, read_input
from semeval.evaluation.results import Evaluation, SetResult
from semeval.explanation import Comparison, TermTranslation, TranslationMethod
from semeval.report.benchmark_table import format_benchmark
from semeval.report.outputs import write_outputs
from semeval.resources.dictionaries.conversion import DictionaryConverter
from semeval.resources.dictionaries.manifest import read_manifest

TITLE = "Reports, benchmarks and dictionary conversion"
PAIR_COUNTS = (1000, 10_000, 100_000)
TRANSLATIONS = tuple((f"translation{rank}", 0.5**rank) for rank in range(1, 11))
CONTRIBUTIONS = tuple((f"feature {index}", 0.2) for index in range(10))


def measure_report(pair_count: int, work_directory: Path) -> float:
    """Return the CPU seconds to read, evaluate and report `pair_count` pairs of distinct terms."""
    generator = random.Random(0)
    path = work_directory / "pairs.de-fa.csv"
    path.write_text("".join(f"Hund{i},سگ{i},{generator.uniform(0, 4):.2f}\n" for i in range(pair_count)), "utf-8")
    term = TermTranslation("", "", TranslationMethod.DICTIONARY, TRANSLATIONS, 1.0)
    names, points = zip(*CONTRIBUTIONS, strict=True)
    comparisons = [Comparison(generator.uniform(0, 4), term, term, names, points) for _ in range(pair_count)]
    start = time.process_time()
    result = SetResult.from_comparisons(read_input(path), comparisons, neutral_score=2.0)
    write_outputs(Evaluation({"de-fa": result}, {}), work_directory / "out")
    return time.process_time() - start


def measure_comparison(pair_count: int) -> float:
    """Return the CPU seconds for the intervals and paired tests of three models on `pair_count` pairs."""
    generator = random.Random(0)
    model = FunctionModel(lambda pairs, languages: [generator.random() for _ in pairs])
    dataset = Dataset(("en", "en"), [("a", "b")] * pair_count, [generator.random() for _ in range(pair_count)])
    start = time.process_time()
    format_benchmark(compare_models(dict.fromkeys("abc", model), [dataset]))
    return time.process_time() - start


def measure_conversion(language: str, mirror_directory: Path) -> tuple[int, float]:
    """Return the entry count of the converted dictionaries of `language`, and the CPU seconds to convert them."""
    files = [
        (file.format, mirror_directory / unquote(urlsplit(file.remote.url).path[1:]))
        for file in read_manifest()[language]
    ]
    start = time.process_time()
    lexicons = DictionaryConverter(language).convert_files(files)
    return sum(map(len, lexicons.values())), time.process_time() - start


def run_benchmark(data_directory: Path, work_directory: Path) -> str:
    rows = [
        ("Read, evaluate and write all files", *(f"{measure_report(n, work_directory):.2f}" for n in PAIR_COUNTS)),
        ("Intervals and paired tests of three models", *(f"{measure_comparison(n):.2f}" for n in PAIR_COUNTS)),
    ]
    entry_count, seconds = measure_conversion("fa", data_directory / "mirror")
    return (
        "CPU seconds within one process, with synthetic scores and explanations in place of a system's.\n\n"
        + format_table(("Step", *(f"{n:,} pairs" for n in PAIR_COUNTS)), rows)
        + f"\n`semeval.fetch dictionaries fa` converts its files into {entry_count:,} entries in {seconds:.1f} s.\n"
    )
