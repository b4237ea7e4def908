"""Every toolkit command on a small input and a ten times larger one, to find a stage that is out of proportion."""

import shlex
import sys
from itertools import cycle, islice
from pathlib import Path

from scripts.measurement import format_table, measure_command
from smt.corpus.tokenise import split_tokenised
from smt.io.streams import read_lines

TITLE = "Every toolkit command"
PAIR_COUNTS = (2000, 20_000)
VECTOR_OPTIONS = "--dim 100 --epochs 1"
COMMANDS = f"""
smt --help
smt tokenize t.fr -o tokens.fr
smt align t.fr t.en -o links --save aligner
smt align t.fr t.en --model aligner --method forward -o forward
smt symmetrise links forward -o both
smt aer links forward
smt dictionary t.fr t.en links -o dictionary.tsv
smt grid t.fr t.en links --line 1 -o grid.png
smt project links t.fr t.en tags.fr -o tags.en
smt phrases t.fr t.en links -o table
smt lookup table le
smt lm t.en -o lm.arpa
smt perplexity lm.arpa t.en
smt train t.fr t.en -o model --rounds 0
smt translate model test.fr -o test.out
smt translate model test.fr --nbest 10 -o nbest
smt rescore lm.arpa nbest --weight 0.5 --best
smt export-moses model -o moses
smt import-moses moses/moses.ini -o imported
translit mine names.tsv -o mined.tsv
translit train mined.tsv -o names
translit apply names words.txt --nbest 10
embeddings preprocess t.en -o clean.en
embeddings preprocess t.en --phrases 400 -o phrased.en
embeddings skipgram t.en -o en.vec {VECTOR_OPTIONS}
embeddings cbow t.fr -o fr.vec {VECTOR_OPTIONS}
embeddings rnn t.en -o rnn.vec --epochs 1
embeddings lsa t.en -o lsa.vec --dim 100
embeddings transgram t.fr t.en -o both.vec {VECTOR_OPTIONS}
embeddings transgram-against t.fr t.en en.vec -o frozen.vec
embeddings joint t.fr t.en links -o joint.fr.vec joint.en.vec {VECTOR_OPTIONS}
embeddings convert en.vec -o en.bin
embeddings dictionary t.fr t.en links -o fr-en.tsv
embeddings map fr.vec en.vec fr-en.tsv -o fr.cca.vec en.cca.vec
embeddings induction fr.cca.vec en.cca.vec fr-en.tsv
embeddings similarity en.vec {{data}}/wordsim/english/EN-MEN-TR-3k.txt
embeddings analogies en.vec {{data}}/analogy/questions-words.txt
embeddings neighbours en.vec government
""".strip().splitlines()


def write_inputs(data_directory: Path, directory: Path, pair_count: int) -> None:
    """Write the files that `COMMANDS` read, in proportion to `pair_count`."""

    def write_head(name: str, source: str, line_count: int, columns: slice = slice(None)) -> None:
        lines = islice(cycle(read_lines(data_directory / source)), line_count)
        (directory / name).write_text("".join("\t".join(line.split("\t")[columns]) + "\n" for line in lines), "utf-8")

    write_head("t.fr", "hansards/train.fr.xz", pair_count)
    write_head("t.en", "hansards/train.en.xz", pair_count)
    write_head("test.fr", "hansards/test.fr", pair_count // 100)
    write_head("names.tsv", "transliteration/names.train.ar-en.tsv", pair_count // 4)
    write_head("words.txt", "transliteration/names.dev.ar-en.tsv", pair_count // 20, slice(1))
    write_span_tags(directory / "t.fr", directory / "tags.fr")


def write_span_tags(text_path: Path, output_path: Path) -> None:
    """Write a line of synthetic BIO tags for each sentence of `text_path`, with a two-token span every six tokens."""
    tags = ("B-X", "I-X", "O", "O", "O", "O")
    lines = (" ".join(islice(cycle(tags), len(split_tokenised(line)))) for line in read_lines(text_path))
    output_path.write_text("".join(f"{line}\n" for line in lines), "utf-8")


def measure_commands(data_directory: Path, directory: Path, pair_count: int) -> list[str]:
    """Return the CPU seconds of each of `COMMANDS`, run in the new `directory`."""
    directory.mkdir()
    write_inputs(data_directory, directory, pair_count)
    commands = (shlex.split(command.format(data=shlex.quote(str(data_directory)))) for command in COMMANDS)
    return [f"{measure_command([sys.executable, '-m', *command], cwd=directory).cpu:.1f}" for command in commands]


def run_benchmark(data_directory: Path, work_directory: Path) -> str:
    """Return the section's Markdown."""
    measure_commands(data_directory, work_directory / "warm-up", PAIR_COUNTS[0])  # fills the cache of compiled code
    columns = [measure_commands(data_directory, work_directory / str(count), count) for count in PAIR_COUNTS]
    names = [f"`{command.replace('{data}/', '')}`" for command in COMMANDS]
    header = ["CPU seconds", *(f"{count:,} pairs" for count in PAIR_COUNTS)]
    return (
        "Whole processes, on sentence pairs of the Hansards, with a name pair for every four of them. Each command "
        f"reads what earlier ones wrote.\n\n{format_table(header, zip(names, *columns, strict=True))}"
    )
