"""Measure lexicon induction after mapping with the whole dictionary, a small seed, or identical words."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import typer

from embeddings import Vectors
from embeddings.evaluate import evaluate_induction
from embeddings.mapping import Method, map_spaces
from embeddings.train import SkipgramSettings, skipgram
from scripts.measurement import DataDirectory, format_table
from smt.corpus.coded import Corpus
from smt.corpus.pairs import read_dictionary
from smt.io.streams import read_lines

SETTINGS = SkipgramSettings(dimensions=100, epochs=15, rate=0.05)
MAX_WORD_RANK = 6000
TEST_WORD_COUNT = 800


def train_vectors(path: Path) -> Vectors:
    """Return skip-gram vectors of the lower-case words of the text in `path`."""
    return skipgram(Corpus.of(re.findall(r"[^\W\d_]+", line.lower()) for line in read_lines(path)), SETTINGS)


def main(data: DataDirectory) -> None:
    """Print the top-1 precision of French-English induction, for vectors trained separately on the Hansards."""
    french, english = (train_vectors(data / f"hansards/train.{language}.xz") for language in ("fr", "en"))
    translations: dict[str, list[str]] = {}
    for word, translation in read_dictionary(data / "corpora/lexicons/muse.fr-en.tsv.xz"):
        if word in french.vocabulary and translation in english.vocabulary:
            translations.setdefault(word, []).append(translation)

    def list_pairs(words: Iterable[str]) -> list[tuple[str, str]]:
        return [(word, translation) for word in words for translation in translations[word]]

    frequent_words = [word for word in french.vocabulary.words[:MAX_WORD_RANK] if word in translations]
    shuffled = np.random.default_rng(1).permutation(frequent_words).tolist()
    test_words, training_words = shuffled[:TEST_WORD_COUNT], shuffled[TEST_WORD_COUNT:]
    identical_words = set(french.vocabulary).intersection(english.vocabulary).difference(test_words)
    dictionaries = {
        "Whole dictionary": list_pairs(translations.keys() - test_words),
        "100 random words": list_pairs(training_words[:100]),
        "25 random words": list_pairs(training_words[:25]),
        "Identical words": [(word, word) for word in identical_words],
    }
    rows = []
    for name, dictionary in dictionaries.items():
        mappings = (
            map_spaces(french, english, dictionary, method, self_learning=self_learning)
            for self_learning in (False, True)
            for method in (Method.CCA, Method.PROCRUSTES)
        )
        results = (evaluate_induction(*spaces, list_pairs(test_words)) for spaces in mappings)
        rows.append([name, *(f"{result.precision_at_1:.1%}" for result in results)])
    print(format_table(["Seed", "CCA", "Procrustes", "Self-learning, CCA", "Self-learning, Procrustes"], rows))


if __name__ == "__main__":
    typer.run(main)
