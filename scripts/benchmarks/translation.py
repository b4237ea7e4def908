"""Training and decoding time of whole translation systems. Their BLEU, which docs/smt.md cites, goes to stderr."""

import sys
import time
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import sacrebleu

from scripts.benchmarks._smt import compile_training_kernels, format_usage_table, run_smt, unpack_hansards, write_lines
from scripts.measurement import ResourceUsage
from smt.decode import DecodeSettings
from smt.io.streams import read_lines
from smt.system import Translator

TITLE = "Translation"
TERM_COUNT, SINGLE_CALL_COUNT = 10_000, 1000


def run_benchmark(data_directory: Path, work_directory: Path) -> str:
    """Train and apply a system for tokenised French and one for raw Spanish."""
    compile_training_kernels(work_directory)
    usages = measure_hansards(data_directory, work_directory) | measure_flores(data_directory, work_directory)
    batch_seconds, call_seconds = measure_term_decoding(work_directory / "hansards", work_directory / "train.fr")
    return (
        "One thread. Training includes tuning. Moses is not timed.\n\n"
        f"{format_usage_table(usages)}\n"
        f"From Python, with stack size 10, a 10-best list for 1 to 4 words takes {batch_seconds * 1e3:.2f} ms "
        f"in a batch, and {call_seconds * 1e3:.2f} ms in a call of its own."
    )


def measure_hansards(data_directory: Path, work_directory: Path) -> dict[str, ResourceUsage]:
    """Return the resource usage of training on the Hansards and of translating their test set."""
    directory, model = data_directory / "hansards", work_directory / "hansards"
    source, target, lm_text = unpack_hansards(data_directory, work_directory, "train.fr", "train.en", "lm.en")
    options = "--lm-text", lm_text, "--dev", directory / "dev.fr", directory / "dev.en", "--tokenized"
    training = run_smt("train", source, target, *options, "--threads", 1, "-o", model)
    translation = run_smt("translate", model, directory / "test.fr", "--threads", 1)
    report_bleu("Hansards", translation.stdout, directory / "test.en", tokenize="none")
    return {"`smt train`, 100,447 Hansards pairs with `--lm-text`": training, "Its 1,000 test sentences": translation}


def measure_flores(data_directory: Path, work_directory: Path) -> dict[str, ResourceUsage]:
    """Return the resource usage of training on all es-en corpora and of translating FLORES devtest."""
    directory, model, corpus_paths = data_directory / "translation", work_directory / "es-en", []
    for language in "es", "en":
        parts = sorted(data_directory.glob(f"corpora/parallel/*.es-en.{language}.xz"))
        corpus_paths.append(
            write_lines(work_directory / f"all.{language}", chain.from_iterable(map(read_lines, parts)))
        )
    dev = directory / "flores.dev.es", directory / "flores.dev.en"
    training = run_smt("train", *corpus_paths, "--dev", *dev, "--threads", 1, "-o", model)
    translation = run_smt("translate", model, directory / "flores.devtest.es", "--threads", 1)
    report_bleu("es-en, lower-cased", translation.stdout, directory / "flores.devtest.en", lowercase=True)
    report_bleu("es-en, cased", translation.stdout, directory / "flores.devtest.en")
    return {"`smt train`, 177,000 raw es-en pairs": training, "The 1,012 sentences of FLORES devtest": translation}


def measure_term_decoding(model: Path, text: Path) -> tuple[float, float]:
    """Return the CPU seconds per term, batched and one per call, for terms from the sentence ends of `text`."""
    decoder = replace(Translator.load(model).decoder, settings=DecodeSettings(stack_size=10, pop_limit=40))
    terms = [line.split()[-2 - row % 4 : -1] for row, line in enumerate(islice(read_lines(text), TERM_COUNT))]
    decoder.translate(terms[:1])

    def measure_batches(batches: list[list[list[str]]]) -> float:
        start_time = time.process_time()
        term_count = sum(len(decoder.translate(batch, 10)) for batch in batches)
        return (time.process_time() - start_time) / term_count

    return measure_batches([terms]), measure_batches([[term] for term in terms[:SINGLE_CALL_COUNT]])


def report_bleu(name: str, output: str, reference_path: Path, **options: object) -> None:
    """Print sacreBLEU's score of the lines of `output`, with its `options`."""
    bleu = sacrebleu.corpus_bleu(output.split("\n")[:-1], [list(read_lines(reference_path))], force=True, **options)
    print(f"BLEU, {name}: {bleu.score:.2f}", file=sys.stderr)
