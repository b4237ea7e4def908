"""The development suite, on which the settings of the recipe `best` are chosen. It never reads a test set."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from semeval.evaluation.datasets import Dataset, read_task
from semeval.evaluation.language_pairs import LanguagePair, parse_language_pairs
from semeval.evaluation.metrics import official_score
from semeval.evaluation.results import SimilarityModel
from semeval.languages.tags import TASK_LANGUAGES
from smt.corpus.pairs import read_pairs
from smt.io.streams import read_lines

TASK_GROUPS = ("en", "de, es, it", "fa", "across", "across with fa", "trial")
"""The groups in the style of SemEval-2017 Task 2: nouns, in its five languages."""

_SIMLEX_NOUN_ROWS = slice(111, 777)
_TASK_FILES = {
    **{
        f"english/EN-{name}.txt": ("en", "en")
        for name in ("MEN-TR-3k", "MTurk-771", "MTurk-287", "WS-353-SIM", "SIMLEX-999", "RW-STANFORD")
    },
    "multilingual/simlex-german.txt": ("de", "de"),
    "multilingual/wordsim353-german-sim.txt": ("de", "de"),
    "multilingual/wortpaare350.gold.pos.txt": ("de", "de"),
    "multilingual/simlex-italian.txt": ("it", "it"),
    "multilingual/wordsim353-italian-sim.txt": ("it", "it"),
    "multilingual/wordsim353-spanish.txt": ("es", "es"),
    "crosslingual/cross_en_de_MWS353.txt": ("en", "de"),
    "crosslingual/cross_en_it_MWS353.txt": ("en", "it"),
    "crosslingual/cross_de_it_MWS353.txt": ("de", "it"),
}
_ENGLISH_GROUPS = {"simverb": "verbs", "bio-simlex": "technical", "umnsrs": "technical", "bird": "phrases"}


class DevelopmentSet(NamedTuple):
    """Rated pairs that get one correlation. `parts` has several datasets only where tiny ones are pooled."""

    group: str
    name: str
    parts: tuple[Dataset, ...]

    @property
    def gold_scores(self) -> list[float]:
        """The gold scores of all `parts`, concatenated."""
        return [score for part in self.parts for score in part.gold or ()]

    def predict_scores(self, model: SimilarityModel) -> list[float]:
        """Return the score of `model` for each pair, in the order of `gold_scores`."""
        scores = [score for part in self.parts for score in model.scores(part.pairs, part.languages)]
        return [math.nan if score is None else score for score in scores]


def read_development_sets(
    data_directory: Path, labelled_directory: Path, languages: Collection[str]
) -> list[DevelopmentSet]:
    """Return each development set whose languages are all in `languages`.

    `data_directory` holds wordsim/, multisimlex/ and SemEval17-Task2/; `labelled_directory` holds the two
    model-labelled files, simlex-nouns.tsv and rated-terms.en.tsv.
    """
    wordsim = data_directory / "wordsim"
    trial = read_task(data_directory / "SemEval17-Task2", parse_language_pairs("all"), "trial")
    sets = [
        *(_make_task_set(Path(name).stem, _read_nouns(wordsim / name, pair)) for name, pair in _TASK_FILES.items()),
        *_read_translated_sets(wordsim / "translated", labelled_directory / "simlex-nouns.tsv"),
        DevelopmentSet("trial", "trial", tuple(trial)),
        DevelopmentSet("names", "rated-terms", (_read_dataset(labelled_directory / "rated-terms.en.tsv", "en"),)),
        *_read_additional_sets(wordsim / "more"),
        *_read_multisimlex_sets(data_directory / "multisimlex"),
    ]
    return [rated for rated in sets if all(code in languages for part in rated.parts for code in part.languages)]


def compute_group_means(sets: Sequence[DevelopmentSet], predictions: Sequence[Sequence[float]]) -> dict[str, float]:
    """Return each group's mean official score, then the means of `TASK_GROUPS` and of all groups.

    `predictions[i]` holds the scores for `sets[i]`.
    """
    scores = defaultdict(list)
    for development_set, predicted in zip(sets, predictions, strict=True):
        scores[development_set.group].append(official_score(development_set.gold_scores, predicted).official)
    means = {group: mean(values) for group, values in scores.items()}
    task_means = [value for group, value in means.items() if group in TASK_GROUPS]
    return means | {"task mean": mean(task_means), "mean": mean(means.values())}


def _make_task_set(name: str, dataset: Dataset) -> DevelopmentSet:
    first, second = dataset.languages
    if first == second:
        return DevelopmentSet(first if first in TASK_GROUPS else "de, es, it", name, (dataset,))
    return DevelopmentSet("across with fa" if second == "fa" else "across", name, (dataset,))


def _read_dataset(path: Path, language: str) -> Dataset:
    file = read_pairs(path)
    return Dataset((language, language), file.pairs, file.scores)


def _read_nouns(path: Path, languages: LanguagePair) -> Dataset:
    """Read a file of rated pairs; of a version of SimLex-999, only the nouns."""
    file, rows = read_pairs(path), _SIMLEX_NOUN_ROWS if "simlex" in path.name.lower() else slice(None)
    return Dataset(languages, file.pairs[rows], (file.scores or [])[rows])


def _read_translated_sets(directory: Path, persian_simlex_path: Path) -> Iterator[DevelopmentSet]:
    """Translations of the same pairs give a set for each language and for each pair of languages."""
    wordsim = {code: _read_nouns(directory / f"{code}-ws353.dataset", (code, code)) for code in TASK_LANGUAGES[1:]}
    simlex = {code: _read_nouns(directory / f"{code}-simlex.dataset", (code, code)) for code in TASK_LANGUAGES[:-1]}
    rows = _read_rows(persian_simlex_path)
    simlex["fa"] = Dataset(("fa", "fa"), [(row[3], row[4]) for row in rows], [float(row[0]) for row in rows])
    for name, versions in ("ws353", wordsim), ("simlex", simlex):
        gold = versions["fa"].gold
        for code, version in versions.items():
            if code != "en":
                yield _make_task_set(f"{name}.{code}", replace(version, gold=gold))
        for (first, left), (second, right) in combinations(versions.items(), 2):
            pairs = [
                (left_pair[0], right_pair[1]) for left_pair, right_pair in zip(left.pairs, right.pairs, strict=True)
            ]
            yield _make_task_set(f"{name}.{first}-{second}", Dataset((first, second), pairs, gold))


def _read_additional_sets(directory: Path) -> Iterator[DevelopmentSet]:
    for path in sorted(directory.glob("*.tsv")):
        name, language = path.stem.split(".")
        yield DevelopmentSet(_ENGLISH_GROUPS.get(name, "other languages"), path.stem, (_read_dataset(path, language),))


def _read_multisimlex_sets(directory: Path) -> Iterator[DevelopmentSet]:
    for path in sorted(directory.glob("dev.*.tsv")):
        language, rows = path.stem.removeprefix("dev."), _read_rows(path)
        dataset = Dataset((language, language), [(row[1], row[2]) for row in rows], [float(row[4]) for row in rows])
        group = "Multi-SimLex, en" if language == "en" else "Multi-SimLex, others"
        yield DevelopmentSet(group, f"multisimlex.{language}", (dataset,))


def _read_rows(path: Path) -> list[list[str]]:
    """Return the tab-separated fields of each line after the header."""
    return [line.split("\t") for line in read_lines(path)][1:]
