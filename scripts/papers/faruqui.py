"""Tables 1 and 2 and Figures 2 to 4 of Faruqui and Dyer, "Improving Vector Space Word Representations Using
Multilingual Correlation".

Each table has a control that the paper lacks. CCA whitens each side before it correlates them, so the rows marked
"whitened" show its effect without a second language.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from embeddings import Vectors
from embeddings.evaluate import compute_cca_curve, evaluate_analogies, read_benchmark, read_questions, word_similarity
from embeddings.mapping import map_spaces
from embeddings.mapping.cca import fit_whitening
from embeddings.plotting import plot_before_and_after, plot_dimension_curves
from embeddings.train import LsaSettings, RnnSettings, SkipgramSettings, lsa, rnn, skipgram
from scripts.measurement import DataDirectory, format_table
from scripts.papers.corpora import read_english_text, read_parallel_text
from smt.align import AlignSettings, Method, align
from smt.common.cache import Cache
from smt.common.store import Model
from smt.corpus.coded import Bitext, Corpus
from smt.corpus.link_dictionary import dictionary
from smt.corpus.links import Links
from smt.io.figures import save_figure

LANGUAGES = ("de", "fr", "es")
MODELS = ("SVD", "RNN", "SG")
BENCHMARK_FILES = {
    "WS-353": "EN-WS-353-ALL.txt",
    "WS-SIM": "EN-WS-353-SIM.txt",
    "WS-REL": "EN-WS-353-REL.txt",
    "RG-65": "EN-RG-65.txt",
    "MC-30": "EN-MC-30.txt",
    "MTurk-287": "EN-MTurk-287.txt",
}
ANALOGY_GROUPS = ("SEM-REL", "SYN-REL")
TABLE1_DIMENSIONS, TABLE1_CCA_PERCENTAGE = 640, 80
TABLE2_DIMENSIONS, TABLE2_CCA_PERCENTAGE = 80, 60
FIGURE2_WORDS = {
    "synonyms": ["pretty", "cute", "charming", "gorgeous", "marvelous", "magnificent", "splendid", "elegant"],
    "antonyms": ["awful", "foul", "ugly", "beastly", "hideous", "horrid", "grotesque"],
}


class Part(StrEnum):
    TABLE1 = auto()
    TABLE2 = auto()
    FIGURES = auto()


@dataclass(frozen=True, eq=False)
class TokenisedText(Model):
    """English alone, or the English and foreign sides of a bitext."""

    KIND = "text"

    sides: tuple[Corpus, ...]


class Experiment:
    """The vectors, dictionaries and benchmarks. Each stage is built on first use, and cached in `output_directory`."""

    def __init__(self, data_directory: Path, output_directory: Path, max_token_count: float) -> None:
        self.data_directory, self.output_directory = data_directory, output_directory
        self.max_token_count = max_token_count
        self.cache = Cache(output_directory / "stages")
        self.benchmarks = {
            name: read_benchmark(data_directory / "wordsim/english" / file) for name, file in BENCHMARK_FILES.items()
        }
        self.questions = read_questions(data_directory / "analogy/questions-words.txt")
        self.get_dictionary = cache(self._extract_dictionary)

    def load_vectors(self, model: str, language: str, dimensions: int) -> Vectors:
        """English is trained on Wikipedia; other languages, for more epochs, on their side of the bitexts."""
        is_english = language == "en"
        trainer, settings = {
            "SVD": (lsa, LsaSettings(dimensions=TABLE1_DIMENSIONS)),
            "RNN": (rnn, RnnSettings(dimensions=TABLE2_DIMENSIONS, min_count=11, epochs=1 if is_english else 3)),
            "SG": (
                skipgram,
                SkipgramSettings(dimensions=TABLE2_DIMENSIONS, min_count=11, epochs=2 if is_english else 10),
            ),
        }[model]
        corpus = self._load_text(language)[-1]
        key = [len(corpus.tokens), settings]
        vectors = self.cache.get_or_build(Vectors, f"{model}-{language}", key, lambda: trainer(corpus, settings))
        return vectors.truncate_dimensions(dimensions)

    def project_english(self, model: str, language: str, dimensions: int, cca_percentage: float) -> Vectors:
        """Return the English vectors after CCA with those of `language`."""
        english, foreign = (self.load_vectors(model, side, dimensions) for side in ("en", language))
        return map_spaces(english, foreign, self.get_dictionary(language), keep=cca_percentage, self_learning=False)[0]

    def whiten_english(self, model: str, dimensions: int) -> Vectors:
        """Return the English vectors, normalised and whitened."""
        english = self.load_vectors(model, "en", dimensions).normalise_rows()
        return fit_whitening(english.matrix).project_vectors(english)

    def compute_scores(self, vectors: Vectors) -> list[float]:
        """Return Spearman's rho on each similarity benchmark, then the accuracy on each analogy group."""
        analogies = evaluate_analogies(vectors, self.questions)
        correlations = [word_similarity(vectors, benchmark).spearman for benchmark in self.benchmarks.values()]
        return [*correlations, *(analogies[group].accuracy for group in ANALOGY_GROUPS)]

    def format_coverage(self, vectors: Vectors) -> list[str]:
        """Return ``covered/total`` for each score of `compute_scores`."""
        analogies = evaluate_analogies(vectors, self.questions)
        results = [word_similarity(vectors, benchmark) for benchmark in self.benchmarks.values()]
        return [f"{result.covered}/{result.total}" for result in (*results, *map(analogies.get, ANALOGY_GROUPS))]

    def _load_text(self, language: str) -> tuple[Corpus, ...]:
        def read_text() -> TokenisedText:
            if language == "en":
                return TokenisedText((read_english_text(self.data_directory, self.max_token_count),))
            bitext = read_parallel_text(self.data_directory, language)
            return TokenisedText((bitext.source, bitext.target))

        key = [str(self.data_directory.resolve()), language == "en" and self.max_token_count]
        return self.cache.get_or_build(TokenisedText, f"text-{language}", key, read_text).sides

    def _extract_dictionary(self, language: str) -> list[tuple[str, str]]:
        """Pair each English word with the word that it is linked to most often (section 5.1)."""
        bitext = Bitext(*self._load_text(language))
        key = [len(bitext.source.tokens), len(bitext.target.tokens)]
        links = self.cache.get_or_build(
            Links, f"links-{language}", key, lambda: align(bitext, AlignSettings(method=Method.POSTERIOR))
        )
        return [(pair.source, pair.target) for pair in dictionary(bitext, links, best=1)]


def format_percentages(scores: Iterable[float]) -> list[str]:
    return [f"{100 * score:.1f}" for score in scores]


def print_table1(experiment: Experiment) -> None:
    dimensions, cca_dimensions = TABLE1_DIMENSIONS, TABLE1_DIMENSIONS * TABLE1_CCA_PERCENTAGE // 100
    english = experiment.load_vectors("SVD", "en", dimensions)
    scores = {
        language: experiment.compute_scores(
            experiment.project_english("SVD", language, dimensions, TABLE1_CCA_PERCENTAGE)
        )
        for language in LANGUAGES
    }
    whitened = experiment.whiten_english("SVD", dimensions)
    rows = [
        ["En", dimensions, *format_percentages(experiment.compute_scores(english))],
        *([f"{language.title()}-En", cca_dimensions, *format_percentages(row)] for language, row in scores.items()),
        ["Average", cca_dimensions, *format_percentages(np.mean(list(scores.values()), axis=0))],
        ["En, whitened", dimensions, *format_percentages(experiment.compute_scores(whitened))],
        [f"Covered by {len(english):,} words", "", *experiment.format_coverage(english)],
    ]
    print(format_table(["Table 1", "Dim", *BENCHMARK_FILES, *ANALOGY_GROUPS], rows), flush=True)


def print_table2(experiment: Experiment) -> None:
    dimensions, cca_dimensions = TABLE2_DIMENSIONS, TABLE2_DIMENSIONS * TABLE2_CCA_PERCENTAGE // 100
    rows = []
    for model in MODELS:
        projections = (
            experiment.project_english(model, language, dimensions, TABLE2_CCA_PERCENTAGE) for language in LANGUAGES
        )
        multilingual_scores = np.mean(list(map(experiment.compute_scores, projections)), axis=0)
        english, whitened = (
            experiment.load_vectors(model, "en", dimensions),
            experiment.whiten_english(model, dimensions),
        )
        rows += [
            [f"{model}, mono", dimensions, *format_percentages(experiment.compute_scores(english))],
            [f"{model}, multi", cca_dimensions, *format_percentages(multilingual_scores)],
            [f"{model}, whitened", dimensions, *format_percentages(experiment.compute_scores(whitened))],
        ]
    print(format_table(["Table 2", "Dim", *BENCHMARK_FILES, *ANALOGY_GROUPS], rows), flush=True)


def write_figure2(experiment: Experiment) -> None:
    english = experiment.load_vectors("SVD", "en", TABLE1_DIMENSIONS)
    words = {name: [word for word in group if word in english.vocabulary] for name, group in FIGURE2_WORDS.items()}
    projected = experiment.project_english("SVD", "de", TABLE1_DIMENSIONS, TABLE1_CCA_PERCENTAGE)
    save_figure(plot_before_and_after(english, projected, words), experiment.output_directory / "figure2.png")


def write_figure3(experiment: Experiment) -> None:
    curves: dict[str, dict[int, float]] = {"monolingual": {}, "with German": {}}
    for dimensions in range(TABLE2_DIMENSIONS, TABLE1_DIMENSIONS + 1, TABLE2_DIMENSIONS):
        english = experiment.load_vectors("SVD", "en", dimensions)
        projected = experiment.project_english("SVD", "de", dimensions, TABLE1_CCA_PERCENTAGE)
        for curve, vectors in zip(curves.values(), (english, projected), strict=True):
            curve[dimensions] = word_similarity(vectors, experiment.benchmarks["WS-353"]).spearman
    save_figure(plot_dimension_curves(curves, "WS-353"), experiment.output_directory / "figure3.png")
    rows = [[name, *format_percentages(curve.values())] for name, curve in curves.items()]
    print(format_table(["Figure 3: WS-353", *curves["monolingual"]], rows))


def write_figure4(experiment: Experiment, model: str, benchmark_name: str) -> None:
    english, benchmark = experiment.load_vectors(model, "en", TABLE2_DIMENSIONS), experiment.benchmarks[benchmark_name]
    curves = {}
    for language in LANGUAGES:
        foreign = experiment.load_vectors(model, language, TABLE2_DIMENSIONS)
        curves[language] = compute_cca_curve(english, foreign, experiment.get_dictionary(language), benchmark)
    curves["monolingual"] = dict.fromkeys(curves["de"], word_similarity(english, benchmark).spearman)
    figure = plot_dimension_curves(curves, f"{model}, {benchmark_name}")
    save_figure(figure, experiment.output_directory / f"figure4-{model}-{benchmark_name}.png")


def write_figures(experiment: Experiment) -> None:
    write_figure2(experiment)
    write_figure3(experiment)
    for model in MODELS:
        for benchmark_name in ("WS-353", "RG-65"):
            write_figure4(experiment, model, benchmark_name)


def main(
    data: DataDirectory,
    parts: Annotated[list[Part] | None, typer.Argument(help="Default: all.")] = None,
    out: Annotated[Path, typer.Option(help="The directory for figures and cached stages.")] = Path("out/faruqui"),
    millions: Annotated[float, typer.Option(help="The maximum number of English tokens, in millions.")] = 300,
) -> None:
    """Reproduce Tables 1 and 2 and Figures 2 to 4 of Faruqui and Dyer."""
    experiment = Experiment(data, out, millions * 1e6)
    for part in parts or Part:
        {Part.TABLE1: print_table1, Part.TABLE2: print_table2, Part.FIGURES: write_figures}[part](experiment)


if __name__ == "__main__":
    typer.run(main)
