"""Data sets of pairs to score: the task's, the bundled sample, and the user's."""

import csv
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from statistics import fmean

from semeval.evaluation.language_pairs import (
    MONOLINGUAL,
    LanguagePair,
    format_set_name,
    get_official_order,
    parse_language_pairs,
)
from semeval.languages import resolve_language
from semeval.resources.task_archive import open_task_files
from semeval.scoring.scores import MAX_SCORE
from smt.corpus.column_order import Coverage
from smt.corpus.pairs import PairFile, iter_pair_batches, read_pairs, read_scores
from smt.errors import InputError
from smt.io.columns import ColumnSelection, parse_selection
from smt.io.paths import get_display_name, strip_compression_suffix

SAMPLE_PATH = Path(__file__).parent.parent / "data" / "sample" / "wordsim353.tsv"

_MIN_SPEAKER_COUNT = 20_000_000
_ENGLISH_WORDS = frozenset({"ab", "am", "an", "as", "be", "in", "my", "no", "or", "so", "to"})  # and language codes


class Origin(StrEnum):
    """Where pairs come from. Only scores on `test` can be compared with the published ones."""

    TEST = "test"
    TRIAL = "trial"
    SAMPLE = "sample"
    INPUT = "input"

    @property
    def description(self) -> str:
        """The data in a few words, for a heading."""
        return {
            Origin.TEST: "SemEval-2017 Task 2, test data",
            Origin.TRIAL: "SemEval-2017 Task 2, trial data",
            Origin.SAMPLE: "Bundled sample: WordSim-353, model-translated",
            Origin.INPUT: "Your own pairs",
        }[self]


@dataclass(frozen=True)
class Dataset:
    """One set of pairs, with its gold scores if it has any."""

    languages: LanguagePair
    pairs: list[tuple[str, str]]
    gold: list[float] | None = None
    origin: Origin = Origin.INPUT

    def __post_init__(self) -> None:
        if self.gold is not None and (len(self.gold) != len(self.pairs) or not all(map(math.isfinite, self.gold))):
            raise InputError(f"The gold scores must be {len(self.pairs)} finite numbers, one for each pair.")
        object.__setattr__(self, "gold", None if self.gold is None else list(map(float, self.gold)))  # from any array

    @property
    def name(self) -> str:
        """The set's name in files and tables, such as `de-fa`."""
        return format_set_name(self.languages)


def read_task(
    path: str | Path, sets: str | Sequence[LanguagePair], split: str = "test", encoding: str = "utf-8"
) -> list[Dataset]:
    """Read `sets` of one `split` from the official zip, or from a directory that holds its files at any depth."""
    with open_task_files(Path(path), split) as files:
        return [
            _read_official_set(files, languages, Origin(split), path, encoding) for languages in _deduplicate_sets(sets)
        ]


def read_sample(sets: str | Sequence[LanguagePair]) -> list[Dataset]:
    """Read `sets` from the bundled sample. Its scores, 0 to 10 in WordSim-353, are rescaled to the task's range."""
    sets = _deduplicate_sets(sets)
    with SAMPLE_PATH.open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))
    if missing := [language for languages in sets for language in languages if language not in MONOLINGUAL]:
        raise _make_missing_set_error("The sample", missing[0], MONOLINGUAL)
    gold = [round(float(row["score"]) * MAX_SCORE / 10, 3) for row in rows]
    return [
        Dataset((first, second), [(row[f"{first}1"], row[f"{second}2"]) for row in rows], gold, Origin.SAMPLE)
        for first, second in sets
    ]


def compute_lemma_coverage(terms: Sequence[str], language: str) -> list[float]:
    """Return, for each of `terms`, the fraction of its words that the lemmatiser of `language` knows."""
    from simplemma import is_known

    try:
        return [fmean(is_known(word, language) for word in term.split()) for term in terms]
    except ValueError:  # simplemma lacks this language
        return [0.0] * len(terms)


def read_input(
    path: str | Path,
    pair: str | None = None,
    gold: str | Path | None = None,
    encoding: str = "utf-8",
    *,
    columns: ColumnSelection | None = None,
    header: bool | None = None,
    coverage: Coverage = compute_lemma_coverage,
) -> Dataset:
    """Read the user's pairs from the table `path`, with its scores or those of the file `gold`.

    Without `pair`, the languages come from a name like ``nouns.fr-fa.csv``, or from the header. `columns` and `header`
    are those of `read_pairs`; with `gold`, a third column is that of its scores. `coverage`, such as
    `System.compute_coverage`, is the evidence for which column is in which language.
    """
    name, selection = get_display_name(path), parse_selection(columns)
    languages = _resolve_languages(name, pair)
    pair_columns = selection[:2] if gold is not None and selection else columns
    file = read_pairs(path, encoding, columns=pair_columns, header=header, languages=languages, coverage=coverage)
    scores = file.scores if gold is None else _read_gold(gold, file, path, encoding, selection[2:] or None)
    return Dataset(_get_languages(file, name), file.pairs, scores)


def iter_input(
    path: str | Path,
    pair: str | None = None,
    encoding: str = "utf-8",
    *,
    columns: ColumnSelection | None = None,
    header: bool | None = None,
    coverage: Coverage = compute_lemma_coverage,
) -> Iterator[Dataset]:
    """Yield the result of `read_input` in batches: a file as one, standard input as its lines arrive."""
    name = get_display_name(path)
    languages = _resolve_languages(name, pair)
    files = iter_pair_batches(path, encoding, columns=columns, header=header, languages=languages, coverage=coverage)
    return (Dataset(_get_languages(file, name), file.pairs, file.scores) for file in files)


def _deduplicate_sets(sets: str | Sequence[LanguagePair]) -> list[LanguagePair]:
    return list(dict.fromkeys(map(get_official_order, parse_language_pairs(sets) if isinstance(sets, str) else sets)))


def _read_official_set(
    files: dict[str, Path], languages: LanguagePair, split: Origin, task: str | Path, encoding: str
) -> Dataset:
    name = format_set_name(languages)
    if not (data := files.get(f"{name}.{split}.data.txt")):
        available = [file.partition(".")[0] for file in files if file.endswith(".data.txt")]
        raise _make_missing_set_error(str(task), name, available)
    file = read_pairs(data, encoding, columns=(1, 2), languages=languages)
    gold = files.get(f"{name}.{split}.gold.txt")
    return Dataset(languages, file.pairs, _read_gold(gold, file, data, encoding) if gold else None, split)


def _make_missing_set_error(source: str, name: str, available: Sequence[str]) -> InputError:
    return InputError(
        f"{source} has no pairs for {name}; it has {', '.join(available)}. For another language, give your own pairs "
        "as `input` and a dictionary or parallel text in `corpora` (see docs/adding-a-language.md)."
    )


def _read_gold(
    path: str | Path, file: PairFile, pairs_path: str | Path, encoding: str, columns: ColumnSelection | None = None
) -> list[float]:
    gold = read_scores(path, encoding, columns=columns)
    if len(gold.scores) != len(file.pairs):
        raise InputError(
            f"{gold.name} has {len(gold.scores)} scores, but {get_display_name(pairs_path)} has {len(file.pairs)} "
            "pairs. Give one score for each pair. If the pairs have a header row, set `header=True`."
        )
    gold.check_order(file.pairs, get_display_name(pairs_path))
    return gold.scores


def _resolve_languages(name: str, pair: str | None) -> LanguagePair | None:
    """Return the languages that `pair` names, or else those in the file `name`; None if it has none."""
    if pair is None:
        return _infer_languages(name)
    if len(sets := parse_language_pairs(pair)) != 1:
        raise InputError(f"{name} holds one set, but `pair` names {len(sets)}. Name its languages, as in `pair=de-fa`.")
    return sets[0]


def _infer_languages(name: str) -> LanguagePair | None:
    """Return the languages in a file name such as ``nouns.fr-fa.csv``, ``de.pairs.txt`` or ``dev.yue.tsv``."""
    stem = Path(strip_compression_suffix(name).lower()).stem
    pairs = [part.split("-") for part in re.split("[._ ]", stem) if part.count("-") == 1]
    for codes in (*pairs, *([part] for part in stem.split("."))):
        if all(map(_is_language_code, codes)):
            return resolve_language(codes[0]), resolve_language(codes[-1])
    return None


def _is_language_code(part: str) -> bool:
    """Return whether a `part` of a file name means a language. ``my`` and ``new`` are codes too, but do not."""
    from langcodes import Language, tag_is_valid

    if not re.fullmatch("[a-z]{2,3}", part) or part in _ENGLISH_WORDS or not tag_is_valid(part):
        return False
    return len(part) == 2 or Language.get(part).speaking_population() >= _MIN_SPEAKER_COUNT


def _get_languages(file: PairFile, name: str) -> LanguagePair:
    first, second = file.languages
    if first is None or second is None:
        raise InputError(f"Cannot tell the languages of {name} from its name or header. Give them, as in `pair=de-fa`.")
    return resolve_language(first), resolve_language(second)
