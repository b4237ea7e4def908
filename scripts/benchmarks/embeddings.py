"""Training word vectors, against gensim's corpus_file mode."""

import re
import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from embeddings import Vectors
from embeddings.evaluate import read_benchmark, word_similarity
from scripts.measurement import ResourceUsage, format_table, measure_command
from smt.errors import require_library
from smt.io.streams import read_lines

TITLE = "Training word vectors"
METHOD = """
CPU seconds of the whole process on one thread, with compiled code cached, against gensim in `corpus_file` mode.
Both train on English Wikipedia with 300 dimensions, window 5, 3 epochs, subsampling threshold 0.0001 and the same
learning rate, and write the binary format. The hierarchical softmax does gensim's arithmetic. Negative sampling does
less, because it [shares its samples](embeddings.md#how-it-differs-from-word2vec). MEN is Spearman's correlation."""

ONE_BLAS_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
EPOCH_COUNT = 3
SMALL_TOKEN_COUNT = 100_000
SCALING_TOKEN_COUNT = 1_000_000
GENSIM_PROGRAM = """
from gensim.models import Word2Vec
model = Word2Vec(
    corpus_file={text!r}, vector_size=300, window=5, min_count=5, sample=1e-4, epochs={epochs}, workers=1, {arguments}
)
model.wv.save_word2vec_format({output!r}, binary=True)
"""


class BenchmarkModel(NamedTuple):
    name: str
    command: str
    gensim_arguments: str
    token_count: int
    """The size of the larger text, which gensim's time limits."""


SKIPGRAM = BenchmarkModel("Skip-gram, 15 negatives", "skipgram", "sg=1, negative=15, alpha=0.025", 500_000)
MODELS = [
    SKIPGRAM,
    BenchmarkModel("CBOW, 15 negatives", "cbow --sampled", "negative=15, alpha=0.05", 1_000_000),
    BenchmarkModel("CBOW, hierarchical", "cbow", "hs=1, negative=0, alpha=0.05", 5_000_000),
]


def write_text(data_directory: Path, work_directory: Path, token_count: int) -> Path:
    """Write the first `token_count` words of the English Wikipedia text in lower case, and return the path."""
    path = work_directory / f"{token_count}.en"
    if not path.exists():
        path.write_text("".join(iter_wikipedia_lines(data_directory, token_count)), encoding="utf-8")
    return path


def iter_wikipedia_lines(data_directory: Path, token_count: int) -> Iterator[str]:
    for line in chain.from_iterable(map(read_lines, sorted(data_directory.glob("corpora/mono/wikipedia-*.en*")))):
        if words := re.findall(r"[^\W\d_]+", line.lower()):
            yield " ".join(words) + "\n"
        if (token_count := token_count - len(words)) <= 0:
            return
    raise SystemExit(f"{data_directory}/corpora/mono has too little English Wikipedia text. Check --data.")


def run_pivotsim(
    model: BenchmarkModel, texts: list[Path], output: Path, epochs: int = EPOCH_COUNT, threads: int = 1
) -> ResourceUsage:
    """Train on `texts`, which are copies of one file, with the vocabulary of a single copy."""
    arguments = f"{model.command} --min-count {5 * len(texts)} --epochs {epochs} --threads {threads}".split()
    return measure_command([sys.executable, "-m", "embeddings", *arguments, *texts, "-o", output], env=ONE_BLAS_THREAD)


def run_gensim(model: BenchmarkModel, text: Path, output: Path) -> ResourceUsage:
    program = GENSIM_PROGRAM.format(
        text=str(text), output=str(output), epochs=EPOCH_COUNT, arguments=model.gensim_arguments
    )
    return measure_command([sys.executable, "-c", program], env=ONE_BLAS_THREAD)


def compare_with_gensim(
    model: BenchmarkModel, token_count: int, data_directory: Path, work_directory: Path
) -> list[str]:
    """Return the table row of `model` on `token_count` tokens."""
    text = write_text(data_directory, work_directory, token_count)
    outputs = work_directory / "pivotsim.bin", work_directory / "gensim.bin"
    seconds, gensim_seconds = run_pivotsim(model, [text], outputs[0]).cpu, run_gensim(model, text, outputs[1]).cpu
    men = read_benchmark(data_directory / "wordsim/english/EN-MEN-TR-3k.txt")
    scores = [f"{word_similarity(Vectors.read(output), men).spearman:.3f}" for output in outputs]
    times = f"{seconds:.1f}", f"{gensim_seconds:.1f}", f"{gensim_seconds / seconds:.1f}"
    return [model.name, f"{token_count:,}", *times, *(scores if token_count > SMALL_TOKEN_COUNT else ["", ""])]


def measure_scaling(data_directory: Path, work_directory: Path) -> str:
    """Return a table of skip-gram's time and memory, for one epoch over copies of one text."""
    text, rows = write_text(data_directory, work_directory, SCALING_TOKEN_COUNT), []
    for copy_count, threads in (1, 1), (8, 1), (8, 2):
        usage = run_pivotsim(SKIPGRAM, [text] * copy_count, work_directory / "pivotsim.bin", 1, threads)
        token_count = copy_count * SCALING_TOKEN_COUNT
        rows.append([f"{token_count:,}", threads, f"{usage.cpu:.1f}", f"{usage.wall:.1f}", f"{usage.peak:.2f}"])
    return format_table(["Skip-gram, tokens of one vocabulary", "Threads", "CPU s", "Wall s", "Peak GB"], rows)


def run_benchmark(data_directory: Path, work_directory: Path) -> str:
    """Return the Markdown of this section of docs/speed.md."""
    require_library("gensim", "This benchmark")
    small_text = write_text(data_directory, work_directory, SMALL_TOKEN_COUNT)
    for model in MODELS:  # fills the cache of compiled code
        run_pivotsim(model, [small_text], work_directory / "pivotsim.bin", epochs=1)
    # First, because a child's peak memory is at least that of this process, which loads vectors below.
    scaling_table = measure_scaling(data_directory, work_directory)
    rows = [
        compare_with_gensim(model, token_count, data_directory, work_directory)
        for model in MODELS
        for token_count in (SMALL_TOKEN_COUNT, model.token_count)
    ]
    header = ["Model", "Tokens", "pivotsim", "gensim", "Times as fast", "MEN", "gensim's MEN"]
    return f"{METHOD}\n\n{format_table(header, rows)}\n{scaling_table}"
