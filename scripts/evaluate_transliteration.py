"""Print the accuracy tables of docs/translit.md.

python -m scripts.evaluate_transliteration --data DIR [mining] [names] [search] [bleu]
"""

import random
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

import translit
from scripts.bundle.transliterators import build_english_lexicon, train_transliterator
from scripts.measurement import DataDirectory, format_table, measure_command
from semeval.bundle import DIRECTORY
from smt.corpus.normalise import normalise_and_lowercase
from smt.corpus.pairs import read_dictionary, read_pairs
from smt.io.streams import read_lines
from translit.characters import normalise_pairs
from translit.splits import group_by_source

HELD_OUT_COUNT = 1000
"""Of Persian names, and of ordinary words."""


class Evaluation(StrEnum):
    """One table of docs/translit.md."""

    MINING = "mining"
    NAMES = "names"
    SEARCH = "search"
    BLEU = "bleu"


def evaluate_mining(data_directory: Path) -> str:
    """Return precision, recall and F1 against the labels in the third column."""
    rows = []
    for language in ("ar", "he"):
        table = read_pairs(data_directory / f"transliteration/mining.{language}-en.tsv", columns="1,2,3", header=False)
        is_mined = translit.mine(table.pairs, languages=(language, "en")).probabilities > 0.5
        correct, mined, expected = (is_mined * table.scores).sum(), is_mined.sum(), sum(table.scores)
        scores = correct / mined, correct / expected, 2 * correct / (mined + expected)
        rows.append([language, *(f"{score:.3f}" for score in scores)])
    return format_table(["Mining", "Precision", "Recall", "F1"], rows)


def evaluate_names(data_directory: Path) -> str:
    """Return top-1 and top-10 accuracy on the distinct Arabic test names. Any listed reference is correct."""
    paths = (data_directory / f"transliteration/names.{split}.ar-en.tsv" for split in ("train", "dev", "test"))
    train, dev, test = map(read_dictionary, paths)
    model = translit.Transliterator.train(train, translit.TranslitSettings(languages=("ar", "en")), dev=dev)
    references = group_by_source(test)
    results = list(zip(model.transliterate(list(references), 10), references.values(), strict=True))
    counts = [sum(any(c.word in expected for c in actual[:k]) for actual, expected in results) for k in (1, 10)]
    return format_table(["Top 1", "Top 10"], [[f"{count / len(references):.3f}" for count in counts]])


def evaluate_search(data_directory: Path) -> str:
    """Return precision and recall for held-out Persian words in the bundle's English lexicon."""
    lexicon = build_english_lexicon(DIRECTORY)
    paths = sorted(data_directory.glob("corpora/lexicons/*.fa-en.tsv*"))
    entries = normalise_pairs((f, e) for path in paths for f, e in read_dictionary(path) if " " not in f + e)
    pairs = [(f, e) for f, e in entries if f.isalpha() and not f.isascii()]
    references = group_by_source(pairs)
    names, ordinary_words = _sample_names_and_ordinary_words(references, lexicon.words, data_directory)
    words = dict.fromkeys(names + ordinary_words)
    training_pairs = [pair for pair in pairs if pair[0] not in words]
    full_model = translit.SearchModel.learn(training_pairs, lexicon)
    compact_model = train_transliterator(training_pairs, "fa", lexicon)
    rows = []
    for label, model, settings, threshold in (
        ("Default", full_model, translit.SearchSettings(), 0.5),
        ("Default", full_model, translit.SearchSettings(), 0.9),
        ("`FAST_SEARCH`", full_model, translit.FAST_SEARCH, 0.5),
        ("Compact model, `FAST_SEARCH`", compact_model, translit.FAST_SEARCH, 0.5),
    ):
        nbest_lists = model.search(list(words), lexicon, 1, threshold, settings=settings)
        answers = {word: candidates[0] for word, candidates in zip(words, nbest_lists, strict=True) if candidates}
        correct = {word for word, answer in answers.items() if answer.word in references[word]}
        confidence = sum(answer.score for answer in answers.values()) / len(answers)
        precision, recall = len(correct) / len(answers), len(correct.intersection(names)) / len(names)
        rows.append([label, threshold, len(answers), f"{confidence:.2f}", f"{precision:.0%}", f"{recall:.0%}"])
    return format_table(["", "Threshold", "Answers", "Mean probability", "Precision", "Recall of names"], rows)


def evaluate_bleu(data_directory: Path) -> str:
    """Return BLEU and chrF of fa-en on FLORES devtest, with models trained on `corpora/parallel` alone."""
    import sacrebleu

    flores = data_directory / "translation"
    references, rows = [list(read_lines(flores / "flores.devtest.en"))], []
    with tempfile.TemporaryDirectory() as name:
        system, model = _train_translation_models(data_directory, Path(name))
        for method in translit.Integration:
            command = _make_command("translit", "translate", system, model, "--integration", method)
            output = measure_command(command, stdin=flores / "flores.devtest.fa").stdout.split("\n")[:-1]
            metrics = sacrebleu.BLEU(lowercase=True), sacrebleu.CHRF(lowercase=True)
            rows.append([method, *(f"{metric.corpus_score(output, references).score:.2f}" for metric in metrics)])
    return format_table(["Integration", "BLEU", "chrF"], rows)


def _sample_names_and_ordinary_words(
    references: Mapping[str, Sequence[str]], vocabulary: Container[str], data_directory: Path
) -> tuple[list[str], list[str]]:
    """Classify source words by how often Wikipedia capitalises their references in mid-sentence: 90%, or under 50%."""
    text = "\n".join(read_lines(data_directory / "corpora/mono/wikipedia-0.en.xz"))
    token_counts = Counter(re.findall(r"(?<=[a-z,] )\w+", text))
    names, ordinary_words = [], []
    for word, targets in references.items():
        counts = [(token_counts[e.capitalize()], token_counts[e]) for e in targets if e in vocabulary]
        fractions = [upper / (upper + lower) for upper, lower in counts if upper + lower >= 2]
        if fractions and min(fractions) >= 0.9:
            names.append(word)
        elif fractions and max(fractions) < 0.5:
            ordinary_words.append(word)
    for words in names, ordinary_words:
        random.Random(0).shuffle(words)
    return names[:HELD_OUT_COUNT], ordinary_words[:HELD_OUT_COUNT]


def _train_translation_models(data_directory: Path, directory: Path) -> tuple[Path, Path]:
    """Train a fa-en translator and a transliterator in `directory`, and return their paths."""
    from smt.corpus.tokenise import Tokeniser

    for language in ("fa", "en"):
        paths = sorted(data_directory.glob(f"corpora/parallel/*.fa-en.{language}*"))
        lines = [line for path in paths for line in read_lines(path)]
        tokenised = (normalise_and_lowercase(" ".join(tokens)) for tokens in map(Tokeniser(language).tokenise, lines))
        (directory / f"train.{language}").write_text("".join(f"{line}\n" for line in lines), "utf-8")
        (directory / f"tokens.{language}").write_text("".join(f"{line}\n" for line in tokenised), "utf-8")
    dev = [data_directory / f"translation/flores.dev.{language}" for language in ("fa", "en")]
    system, mined, model = directory / "system", directory / "mined.tsv", directory / "model"
    for arguments in (
        ["smt", "train", directory / "train.fa", directory / "train.en", "--dev", *dev, "-o", system],
        ["translit", "mine", directory / "tokens.fa", directory / "tokens.en", "-o", mined],
        ["translit", "train", mined, "-o", model],
    ):
        measure_command(_make_command(*arguments))
    return system, model


def _make_command(package: object, *arguments: object) -> list[object]:
    return [sys.executable, "-m", package, *arguments]


def main(data: DataDirectory, evaluations: Annotated[list[Evaluation] | None, typer.Argument()] = None) -> None:
    """Print the table of each of `evaluations`, or of all."""
    functions = {
        Evaluation.MINING: evaluate_mining,
        Evaluation.NAMES: evaluate_names,
        Evaluation.SEARCH: evaluate_search,
        Evaluation.BLEU: evaluate_bleu,
    }
    for evaluation in evaluations or Evaluation:
        print(functions[evaluation](data), flush=True)


if __name__ == "__main__":
    typer.run(main)
