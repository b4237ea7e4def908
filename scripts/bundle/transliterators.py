"""Train the compact transliteration search model of each bundled language, from its lexicons and senses.

python -m scripts.bundle.transliterators [LANGUAGE...] [--data DIRECTORY]
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

import regex
import typer

from semeval.bundle import DIRECTORY, read_synsets, read_table
from translit import FAST_SEARCH, CompressionSettings, Lexicon, SearchModel, TranslitSettings
from translit.constants import Pair

LEXICON_SIZE = 200_000
LANGUAGES = (
    *("ar", "bg", "el", "fa", "he", "hi", "ja", "ko", "ru", "th", "uk", "ur"),
    *("ca", "cs", "cy", "es", "et", "fr", "hr", "id", "it", "pt", "ro", "sk", "sl", "sw", "tr"),
)
"""Other alphabets; and Latin-script languages whose cognates fill gaps in their dictionaries."""
LOANWORD_PATTERNS = {"ja": regex.compile(r"[\p{Script_Extensions=Katakana}]+")}
"""For languages that write foreign words in a script of their own. On all words, EM learns what the kanji mean."""


def build_english_lexicon(data_directory: Path) -> Lexicon:
    """Return the alphabetic words among the `LEXICON_SIZE` most frequent English words of the bundle."""
    rows = read_table(data_directory / "english-words.txt.xz")[:LEXICON_SIZE]
    return Lexicon.of(word for word, *_ in rows if word.isalpha())


def read_english_lemmas(data_directory: Path) -> dict[str, list[str]]:
    """Return the English lemmas of each WordNet synset id."""
    synsets = read_synsets(data_directory / "wordnet.tsv.xz")
    return {synset.id: [lemma.name for lemma in synset.lemmas] for synset in synsets}


def read_word_pairs(data_directory: Path, language: str, lemmas: Mapping[str, Sequence[str]]) -> list[Pair]:
    """Return the distinct one-word entries of the lexicons of `language`, and of its senses with their `lemmas`."""
    pairs = []
    for path in sorted(data_directory.glob(f"lexicons/*.{language}-en.tsv.xz")):
        pairs += [(row[0], row[1]) for row in read_table(path)]
    for path in sorted(data_directory.glob(f"senses/*.{language}.tsv.xz")):
        pairs += [(row[0], lemma) for row in read_table(path) for lemma in lemmas.get(row[1], ())]
    if pattern := LOANWORD_PATTERNS.get(language):
        pairs = [pair for pair in pairs if pattern.fullmatch(pair[0])]
    # In lower case, so that sampling keeps all the translations of a word together.
    return list(dict.fromkeys((f.lower(), e) for f, e in pairs if " " not in f and e.isalpha()))


def train_transliterator(pairs: Sequence[Pair], language: str, lexicon: Lexicon) -> SearchModel:
    """Return the compact model mined from the word `pairs` of `language`, calibrated for `FAST_SEARCH` in `lexicon`."""
    settings = TranslitSettings(languages=(language, "en"))
    return SearchModel.learn(pairs, lexicon, settings, compression=CompressionSettings(), search=FAST_SEARCH)


def build_transliterators(data_directory: Path, languages: Sequence[str], output_directory: Path | None = None) -> None:
    """Write `xx.npz` for each of `languages` that has transliterations, by default to `transliterators/`."""
    lexicon, lemmas = build_english_lexicon(data_directory), read_english_lemmas(data_directory)
    for language in languages:
        pairs = read_word_pairs(data_directory, language, lemmas)
        model = train_transliterator(pairs, language, lexicon)
        path = (output_directory or data_directory / "transliterators") / f"{language}.npz"
        if model.language_models is None:
            print(f"{language}: no transliterations in {len(pairs):,} pairs; {path} is not written")
            continue
        model.write(path)
        print(f"{language}: {len(pairs):,} pairs, {path.stat().st_size:,} bytes")


def main(
    languages: Annotated[list[str] | None, typer.Argument(help="Default: all that have a model.")] = None,
    data: Annotated[Path, typer.Option(exists=True, help="The bundle's directory.")] = DIRECTORY,
    output: Annotated[Path | None, typer.Option(help="Default: transliterators/ in the bundle's directory.")] = None,
) -> None:
    build_transliterators(data, languages or LANGUAGES, output)


if __name__ == "__main__":
    typer.run(main)
