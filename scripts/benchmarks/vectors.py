"""Reading, writing, querying and mapping word vectors, against gensim where it has the same feature."""

import sys
from pathlib import Path

import numpy as np

from embeddings import Vectors
from scripts.benchmarks.embeddings import ONE_BLAS_THREAD
from scripts.measurement import format_table, measure_command
from smt.errors import require_library
from smt.io.tables import write_table

TITLE = "Vector files, search and mapping"
METHOD = """CPU seconds of the whole process on one thread, with compiled code cached. The vectors are random, with 300
dimensions. Lexicon induction compares all pairs of words, so its time is quadratic."""

WORD_COUNTS = (3_000, 30_000)
SEED_SIZE = 100


def list_jobs(questions: Path, pairs: Path) -> dict[str, tuple[list[object], str | None]]:
    """Return each job's arguments for ``python -m embeddings``, and the equivalent call on gensim's `KeyedVectors`."""
    return {
        "Read text, write binary": (
            ["convert", "in.vec", "-o", "out.bin"],
            "save_word2vec_format('out.bin', binary=True)",
        ),
        "Read binary, write text": (["convert", "in.bin", "-o", "out.vec"], "save_word2vec_format('out.vec')"),
        "Neighbours of a word": (["neighbours", "in.bin", "king"], "most_similar('king')"),
        "MEN": (["similarity", "in.bin", pairs], f"evaluate_word_pairs({str(pairs)!r})"),
        "19,544 analogies": (["analogies", "in.bin", questions], f"evaluate_word_analogies({str(questions)!r})"),
        "Neighbours by CSLS": (["neighbours", "in.bin", "king", "--csls"], None),
        "Self-learning from 100 pairs": (["map", "in.bin", "in.bin", "seed.tsv", "-o", "a.bin", "b.bin"], None),
        "Induce the lexicon": (["induction", "in.bin", "in.bin", "-o", "lexicon.tsv"], None),
    }


def write_inputs(benchmark_words: list[str], word_count: int, work_directory: Path) -> None:
    """Write random vectors for `benchmark_words` and filler words, in random order, and a seed dictionary."""
    rng = np.random.default_rng(0)
    words = [*benchmark_words, *(f"word{row}" for row in range(len(benchmark_words), word_count))]
    vectors = Vectors.from_words(rng.permutation(words).tolist(), rng.normal(0, 0.2, (word_count, 300)))
    for name in ("in.vec", "in.bin"):
        vectors.write(work_directory / name)
    write_table(work_directory / "seed.tsv", [(word, word) for word in benchmark_words[:SEED_SIZE]])
    Vectors.read(work_directory / "in.vec", limit=1)  # fills the cache of compiled code


def measure_job(arguments: list[object], gensim_call: str | None, work_directory: Path) -> list[str]:
    """Return the job's CPU seconds, gensim's, and their ratio."""
    seconds = measure_command(
        [sys.executable, "-m", "embeddings", *arguments], env=ONE_BLAS_THREAD, cwd=work_directory
    ).cpu
    if gensim_call is None:
        return [f"{seconds:.2f}", "", ""]
    load_call = f"load_word2vec_format({arguments[1]!r}, binary={arguments[1] == 'in.bin'})"
    program = f"from gensim.models import KeyedVectors; KeyedVectors.{load_call}.{gensim_call}"
    gensim_seconds = measure_command([sys.executable, "-c", program], env=ONE_BLAS_THREAD, cwd=work_directory).cpu
    return [f"{seconds:.2f}", f"{gensim_seconds:.2f}", f"{gensim_seconds / seconds:.1f}"]


def run_benchmark(data_directory: Path, work_directory: Path) -> str:
    """Return the Markdown of this section of docs/speed.md."""
    require_library("gensim", "This benchmark")
    paths = data_directory / "analogy/questions-words.txt", data_directory / "wordsim/english/EN-MEN-TR-3k.txt"
    words = sorted({word for path in paths for word in path.read_text("utf-8").lower().split() if word.isalpha()})
    rows = []
    for word_count in WORD_COUNTS:
        write_inputs(words, word_count, work_directory)
        for name, (arguments, gensim_call) in list_jobs(*paths).items():
            rows.append([name, f"{word_count:,}", *measure_job(arguments, gensim_call, work_directory)])
    return f"{METHOD}\n\n{format_table(['Job', 'Words', 'pivotsim', 'gensim', 'Times as fast'], rows)}"
