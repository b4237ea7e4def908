"""Tables 1 to 3 of Wolf et al., "Joint word2vec Networks for Bilingual Semantic Representations".

Each figure has a control that the paper lacks: the same measure after shuffling the vectors among words of similar
frequency. A space in which all words are close together scores well on both.
"""

from collections.abc import Iterator
from dataclasses import asdict
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import stopwordsiso
import typer
from scipy.stats import wilcoxon

from embeddings import Vectors
from embeddings.evaluate import count_word_links
from embeddings.evaluate.distances import Summary, compute_synonym_distances, run_bilingual_benchmarks
from embeddings.evaluate.synonyms import UNTAGGED, derive_synonym_sets
from embeddings.mapping import find_covered_pairs, fit_least_squares
from embeddings.train import CbowSettings, JointSettings, cbow, joint
from scripts.measurement import DataDirectory, format_table
from scripts.papers.corpora import read_parallel_text, read_tokenised
from smt.align import AlignSettings, Method, align
from smt.common.arrays import Float64s
from smt.corpus.coded import Bitext, Corpus
from smt.corpus.links import Links
from smt.corpus.normalise import normalise
from smt.io.streams import read_lines

FREQUENCY_BAND_SIZE = 200
ARCHAIC_STOP_WORDS = {"thou", "thee", "thy", "thine", "ye", "shalt", "hath", "hast", "thereof", "therein"}
BILINGUAL_HEADER = ["Data", "Method", "Table 1: translation", "Table 2: homograph", "Table 2: weights ≥ 0"]


class Part(StrEnum):
    NEWS = auto()
    BIBLE = auto()


class BilingualSpaces(NamedTuple):
    """Source and target vectors in one space, by each of the paper's three methods."""

    mapped_to_source: tuple[Vectors, Vectors]
    mapped_to_target: tuple[Vectors, Vectors]
    joint: tuple[Vectors, Vectors]


def train_spaces(bitext: Bitext, links: Links, settings: JointSettings) -> BilingualSpaces:
    """Train all three methods with `settings`, and restrict them to the words of the joint model."""
    joint_spaces = joint(bitext, links, settings)
    source, target = (
        restrict_vocabulary(cbow(corpus, CbowSettings(**asdict(settings))), joint_vectors)
        for corpus, joint_vectors in zip((bitext.source, bitext.target), joint_spaces, strict=True)
    )
    pairs = [(word, translation) for word, counts in count_word_links(bitext, links).items() for translation in counts]
    source_rows, target_rows = find_covered_pairs(source, target, pairs)
    x, y = source.matrix[source_rows], target.matrix[target_rows]
    return BilingualSpaces(
        mapped_to_source=(source, fit_least_squares(y, x).project_vectors(target)),
        mapped_to_target=(fit_least_squares(x, y).project_vectors(source), target),
        joint=joint_spaces,
    )


def restrict_vocabulary(vectors: Vectors, reference: Vectors) -> Vectors:
    return Vectors(reference.vocabulary, vectors.matrix[reference.vocabulary.map_ids_to(vectors.vocabulary)])


def shuffle_within_frequency_bands(vectors: Vectors) -> Vectors:
    sort_keys = np.arange(len(vectors)) // FREQUENCY_BAND_SIZE + np.random.default_rng(0).random(len(vectors))
    return Vectors(vectors.vocabulary, vectors.matrix[np.argsort(sort_keys)])


def format_result(values: Float64s, control_values: Float64s) -> str:
    summary = Summary.from_values(values)
    return f"{summary.mean:.3f} ± {summary.standard_error:.3f} ({control_values.mean():.3f})"


def format_paired_test(first: Float64s, second: Float64s) -> str:
    return f"{len(first)} words, p ≤ {max(wilcoxon(first, second).pvalue, 1e-100):.0e}"


def iter_bilingual_rows(
    name: str, languages: tuple[str, str], spaces: BilingualSpaces, bitext: Bitext, links: Links
) -> Iterator[list[str]]:
    """Yield the rows of Tables 1 and 2, then Wilcoxon tests of the joint model against the better baseline."""
    linked_words = count_word_links(bitext, links)
    methods = [f"mapped to {languages[0]}", f"mapped to {languages[1]}", "joint"]
    results = [run_bilingual_benchmarks(source, target, linked_words) for source, target in spaces]
    for method, (source, target), result in zip(methods, spaces, results, strict=True):
        control = run_bilingual_benchmarks(source, shuffle_within_frequency_bands(target), linked_words)
        yield [name, method, *map(format_result, result.values(), control.values(), strict=True)]
    *baselines, joint_result = results
    tests = (
        format_paired_test(min((baseline[benchmark] for baseline in baselines), key=np.mean), values)
        for benchmark, values in joint_result.items()
    )
    yield [name, "joint against the better map", *tests]


def run_news_experiment(data_directory: Path, settings: JointSettings) -> None:
    bitext = read_parallel_text(data_directory, "ar")
    links = align(bitext, AlignSettings(method=Method.POSTERIOR))
    rows = iter_bilingual_rows("News", ("English", "Arabic"), train_spaces(bitext, links, settings), bitext, links)
    print(format_table(BILINGUAL_HEADER, rows), flush=True)


def read_hebrew_bible(directory: Path) -> tuple[Corpus, Corpus]:
    """Return the unpointed morphemes of each verse, and their Strong's numbers. Affixes are untagged."""
    verses, senses = [], []
    files = (read_lines(directory / f"bible.he-en.{name}.xz") for name in ("he", "strongs"))
    for text, numbers in zip(*files, strict=True):
        tagged_morphemes = [
            (morpheme, tag.rstrip("+") if tag[0].isdigit() else UNTAGGED)
            for word, tags in zip(normalise(text).split(), numbers.split(), strict=True)
            for morpheme, tag in zip(word.split("/"), tags.split("/") + [UNTAGGED] * len(word), strict=False)
            if morpheme
        ]
        verses.append([morpheme for morpheme, _ in tagged_morphemes])
        senses.append([tag for _, tag in tagged_morphemes])
    return Corpus.of(verses), Corpus.of(senses)


def run_bible_experiment(data_directory: Path, settings: JointSettings) -> None:
    hebrew, senses = read_hebrew_bible(data_directory / "bible")
    bitext = Bitext(hebrew, read_tokenised([data_directory / "bible" / "bible.he-en.en.xz"], "en"))
    links = align(bitext, AlignSettings(method=Method.POSTERIOR))
    swapped = bitext.swap_sides(), links.swap_sides()
    hebrew_english, english_hebrew = train_spaces(bitext, links, settings), train_spaces(*swapped, settings)
    rows = [
        *iter_bilingual_rows("Bible (Hebrew)", ("Hebrew", "English"), hebrew_english, bitext, links),
        *iter_bilingual_rows("Bible (English)", ("English", "Hebrew"), english_hebrew, *swapped),
    ]
    print(format_table(BILINGUAL_HEADER, rows), flush=True)
    sets = derive_synonym_sets(bitext, links, senses, stopwordsiso.stopwords("en") | ARCHAIC_STOP_WORDS)
    print(f"{len(sets)} synonym sets of {sum(map(len, sets.values()))} words.\n")
    print_synonym_table(list(sets.values()), hebrew_english, english_hebrew)


def print_synonym_table(
    sets: list[list[str]], hebrew_english: BilingualSpaces, english_hebrew: BilingualSpaces
) -> None:
    """Print Table 3, on the words of `sets` that every method has."""
    methods = {
        "CBOW": hebrew_english.mapped_to_source[0],
        "joint, English aligned to Hebrew": hebrew_english.joint[0],
        "CBOW mapped to English": hebrew_english.mapped_to_target[0],
        "joint, Hebrew aligned to English": english_hebrew.joint[1],
    }
    common_words = set.intersection(*(set(vectors.vocabulary) for vectors in methods.values()))
    covered_sets = [common_words.intersection(words) for words in sets]
    rows = []
    for method, vectors in methods.items():
        distances = compute_synonym_distances(vectors, covered_sets)
        control_distances = compute_synonym_distances(shuffle_within_frequency_bands(vectors), covered_sets)
        rows.append([method, format_result(distances, control_distances), len(distances)])
    print(format_table(["Method", "Table 3: synonym distance", "Pairs"], rows))


def main(
    data: DataDirectory,
    parts: Annotated[list[Part] | None, typer.Argument(help="Default: both.")] = None,
    epochs: int = JointSettings.epochs,
    sample: float = JointSettings.sample,
    rate: float = JointSettings.rate,
) -> None:
    """Reproduce Tables 1 to 3 of Wolf et al."""
    settings = JointSettings(epochs=epochs, sample=sample, rate=rate)
    for part in parts or Part:
        {Part.NEWS: run_news_experiment, Part.BIBLE: run_bible_experiment}[part](data, settings)


if __name__ == "__main__":
    typer.run(main)
