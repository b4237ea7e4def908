"""The speed of `translit`: training and n-best generation beside Phonetisaurus, mining, and lexicon search."""

import importlib
import shutil
import sys
from pathlib import Path

from scripts.measurement import format_table, measure_command
from smt.corpus.pairs import read_dictionary

TITLE = "Transliteration"
TRAINING_PAIR_COUNT = 15_000
WORD_COUNT = 2_000
SEARCH_WORD_COUNT = 10_000

_TRANSLIT = [sys.executable, "-m", "translit"]
_SEARCH_PROGRAM = """
import sys, translit
model, lexicon = translit.SearchModel.read(sys.argv[1]), translit.Lexicon.load(sys.argv[2])
settings = translit.FAST_SEARCH if sys.argv[3] == "fast" else translit.SearchSettings()
model.search(sys.stdin.read().split(), lexicon, settings=settings)
"""


def run_benchmark(data_directory: Path, work_directory: Path) -> str:
    names_directory = data_directory / "transliteration"
    pairs = read_dictionary(names_directory / "names.train.ar-en.tsv")
    words = list(dict.fromkeys(source for source, _ in read_dictionary(names_directory / "names.dev.ar-en.tsv")))
    training_pairs = pairs[:TRAINING_PAIR_COUNT]
    words_path = _write_lines(work_directory / "words.txt", words[:WORD_COUNT])
    training, generation = _time_translit(training_pairs, words_path, work_directory)
    peer_training, peer_generation = _time_phonetisaurus(training_pairs, words_path, work_directory)
    mining = _time_command([*_TRANSLIT, "mine", names_directory / "mining.ar-en.tsv", "--threads", 1])
    search, fast_search = _time_search(pairs, work_directory)
    rows = [
        [f"Train on {TRAINING_PAIR_COUNT:,} pairs (translit also tunes)", training, peer_training],
        [f"10-best lists of {WORD_COUNT:,} words", generation, peer_generation],
        ["Mine 20,000 pairs", mining, ""],
        [f"Search the bundle's English lexicon for {SEARCH_WORD_COUNT:,} words", search, ""],
        ["The same with `FAST_SEARCH`", fast_search, ""],
    ]
    method = "Arabic names. CPU seconds of whole processes on one thread, with compiled code in the cache."
    return f"{method}\n\n{format_table(['Task', 'translit', 'Phonetisaurus'], rows)}"


def _time_translit(pairs: list[tuple[str, str]], words_path: Path, work_directory: Path) -> tuple[str, str]:
    pairs_path = _write_lines(work_directory / "pairs.tsv", list(map("\t".join, pairs)))
    model = work_directory / "model"
    training = _time_command([*_TRANSLIT, "train", pairs_path, "-o", model, "--threads", 1])
    return training, _time_command([*_TRANSLIT, "apply", model, words_path, "--nbest", 10, "--threads", 1])


def _time_phonetisaurus(pairs: list[tuple[str, str]], words_path: Path, work_directory: Path) -> tuple[str, str]:
    if not (program := shutil.which("phonetisaurus", path=Path(sys.executable).parent)):
        return "not installed", "not installed"
    lexicon_path = _write_lines(work_directory / "lexicon.txt", [f"{f} {' '.join(e)}" for f, e in pairs])
    model = work_directory / "model.fst"
    training = measure_command([program, "train", "--model", model, "--casing", "ignore", lexicon_path])
    # The `predict` wrapper does not wait for this binary, whose CPU time would then not be counted.
    command = ["phonetisaurus-g2pfst", f"--model={model}", f"--wordlist={words_path}", "--nbest=10"]
    generation = measure_command(command, env=importlib.import_module("phonetisaurus").guess_environment())
    return f"{training.cpu:.1f}", f"{generation.cpu:.1f}"


def _time_search(pairs: list[tuple[str, str]], work_directory: Path) -> list[str]:
    """Return the times of a compact model with the default and the fast settings, on names it was not trained on."""
    from scripts.bundle.transliterators import build_english_lexicon, train_transliterator
    from semeval.bundle import DIRECTORY

    model_path, lexicon_path = work_directory / "model.npz", work_directory / "lexicon"
    lexicon = build_english_lexicon(DIRECTORY)
    lexicon.save(lexicon_path)
    train_transliterator(pairs[:TRAINING_PAIR_COUNT], "ar", lexicon).write(model_path)
    words_path = _write_lines(work_directory / "queries.txt", [source for source, _ in pairs[-SEARCH_WORD_COUNT:]])
    command = [sys.executable, "-c", _SEARCH_PROGRAM, model_path, lexicon_path]
    return [f"{measure_command([*command, mode], stdin=words_path).cpu:.1f}" for mode in ("default", "fast")]


def _time_command(command: list[object]) -> str:
    """Return the CPU seconds of the second run of `command`. The first fills the cache of compiled code."""
    measure_command(command)
    return f"{measure_command(command).cpu:.1f}"


def _write_lines(path: Path, lines: list[str]) -> Path:
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return path
