"""The entries of the files already built, from which further entries are inferred and by which they are judged."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from semeval import bundle
from smt.corpus.normalise import normalise_and_lowercase

from .selection import EnglishVocabulary

INFERRED_LEXICONS = ("triangulated", "aligned", "induced")
SYNSET_LEMMA_WEIGHTS = (1.0, 0.5)
"""Of a synset's first English lemmas, as translations of its foreign terms."""


@dataclass
class Entries:
    """One language's lexicons and senses, merged. Keys are those of `make_key`."""

    language: str
    vocabulary: EnglishVocabulary
    simplified_characters: dict[int, str]
    weights: dict[str, dict[str, float]] = field(default_factory=lambda: defaultdict(dict))
    """For each key, the sum over files of each English translation's weight."""
    spellings: dict[str, str] = field(default_factory=dict)
    """For each key, a spelling in the files: in lower case if there is one, except in German."""
    source_counts: Counter[str] = field(default_factory=Counter)
    """For each key, the number of files that list it."""
    synsets: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    @classmethod
    def create(cls, directory: Path, language: str, vocabulary: EnglishVocabulary) -> Self:
        """Return an instance without entries, for the bundle at `directory`."""
        rows = bundle.read_table(directory / bundle.SIMPLIFIED_CHARACTERS_FILE) if language in ("zh", "yue") else []
        return cls(language, vocabulary, {ord(traditional): simplified for traditional, simplified in rows})

    def make_key(self, term: str) -> str:
        if self.simplified_characters:
            return term.translate(self.simplified_characters)
        return normalise_and_lowercase(term, self.language)

    def add_files(self, paths: Iterable[Path]) -> None:
        for path in paths:
            self._add_file(path)

    def _add_file(self, path: Path) -> None:
        """Merge a lexicon or a file of senses. Each of a term's unweighted translations counts less than the last."""
        previous_term, key, position = None, "", 0
        for term, english, weight in self._read_rows(path):
            if term != previous_term:
                previous_term, key, position = term, self.make_key(term), 0
                self.source_counts[key] += 1
                if key not in self.spellings or (term.islower() and self.language != "de"):
                    self.spellings[key] = term
            translations = self.weights[key]
            translations[english] = translations.get(english, 0) + (weight or 2 / (2 + position))
            position += 1

    def get_distribution(self, term: str, count: int) -> dict[str, float]:
        """Return p(English | `term`) for its `count` best translations; empty for an unknown term."""
        best = Counter(self.weights.get(self.make_key(term), {})).most_common(count)
        total = sum(weight for _, weight in best)
        return {english: weight / total for english, weight in best}

    def list_accepted_translations(self, term: str) -> set[str]:
        """Return, in lower case, the translations of `term`, all lemmas of its synsets, and their close synonyms."""
        key = self.make_key(term)
        accepted = {english.lower() for english in self.weights.get(key, ())}
        synsets = [self.vocabulary.synsets[synset] for synset in self.synsets.get(key, ())]
        synsets += [synset for english in accepted for synset in self.vocabulary.first_senses.get(english, ())]
        return accepted | {lemma.name.lower() for synset in synsets for lemma in synset.lemmas}

    def _read_rows(self, path: Path) -> Iterator[tuple[str, str, float | None]]:
        for term, value, *weight in bundle.read_table(path):
            if path.parent.name == "senses":
                self.synsets[self.make_key(term)].append(value)
                lemmas = self.vocabulary.synsets[value].lemmas
                for (name, sense_number, _), lemma_weight in zip(lemmas, SYNSET_LEMMA_WEIGHTS, strict=False):
                    yield term, name, lemma_weight / sense_number**0.5
            else:
                yield term, value, float(weight[0]) if weight else None


def list_files(directory: Path, language: str) -> list[Path]:
    """Return the lexicons and senses of `language`, except `omw`, which repeats the senses. `yue` has those of `zh`."""
    patterns = (f"senses/*.{language}.tsv.xz", f"lexicons/*.{language}-en.tsv.xz")
    paths = [path for pattern in patterns for path in sorted(directory.glob(pattern)) if get_source_name(path) != "omw"]
    return paths + (list_files(directory, "zh") if language == "yue" else [])


def get_source_name(path: Path) -> str:
    return path.name.partition(".")[0]


def load_entries(directory: Path, language: str, vocabulary: EnglishVocabulary) -> Entries:
    """Merge the files of `language` in the bundle at `directory`, except the inferred lexicons."""
    entries = Entries.create(directory, language, vocabulary)
    entries.add_files(
        path for path in list_files(directory, language) if get_source_name(path) not in INFERRED_LEXICONS
    )
    return entries
