"""Stores a tiny model of each class, for the test that released formats still open.

    python -m scripts.store_models tests/stored/VERSION.tar.xz

Run it for a release that changes a format, and keep the archives of earlier releases.
"""

import shutil
import sys
import tarfile
import tempfile
from dataclasses import replace
from pathlib import Path

import semeval
from embeddings.train import SkipgramSettings, skipgram
from semeval.recipes import PAPER, TERM_TRANSLATOR
from semeval.steps import Step
from smt import Aligner, Bitext, LanguageModel, PhraseTable, system
from smt.corpus.pairs import read_dictionary
from smt.phrases import LexicalTable
from translit import Lexicon, Transliterator

EXAMPLES = Path(__file__).parent.parent / "examples"


def store_models(output_directory: Path, corpora_directory: Path) -> None:
    """Train each model on the toy examples, and save it under `output_directory`."""
    bitext = Bitext.read(EXAMPLES / "toy.de", EXAMPLES / "toy.en").select(range(100))
    cased = Bitext(bitext.source, bitext.target.map_tokens(lambda word: "King" if word == "king" else word))
    names = read_dictionary(EXAMPLES / "toy.ru-en.tsv")
    aligner = Aligner.train(bitext)
    links = aligner.align(bitext)
    vector_settings = SkipgramSettings(dimensions=8, min_count=1, sample=0)
    models = {
        "aligner": aligner,
        "links": links,
        "lexical-table": LexicalTable.train(bitext, links),
        "phrase-table": PhraseTable.train(bitext, links),
        "language-model": LanguageModel.train(bitext.target, 3),
        "translator": system.train(cased, cased.select(range(30)), languages=("de", "en")),
        "transliterator": Transliterator.train(names),
        "lexicon": Lexicon.of(name for _, name in names),
        "vectors": skipgram(bitext.target, vector_settings),
    }
    for name, model in models.items():
        model.save(output_directory / name)

    copies = {
        "toy.de": "parallel/toy.de-en.de",
        "toy.en": "parallel/toy.de-en.en",
        "toy.ru-en.tsv": "lexicons/toy.ru-en.tsv",
    }
    for source, copy in copies.items():
        (corpora_directory / copy).parent.mkdir(exist_ok=True)
        shutil.copy(EXAMPLES / source, corpora_directory / copy)
    recipe = replace(PAPER, steps=tuple(Step), translator=TERM_TRANSLATOR, vectors=vector_settings)
    semeval.load(corpora=corpora_directory, recipe=recipe, cache=corpora_directory / "cache").save(
        output_directory / "system"
    )


def main() -> None:
    """Write the archive that the first argument names, which must not exist."""

    def remove_metadata(member: tarfile.TarInfo) -> tarfile.TarInfo:
        return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)

    with tempfile.TemporaryDirectory() as output_directory, tempfile.TemporaryDirectory() as corpora_directory:
        store_models(Path(output_directory), Path(corpora_directory))
        with tarfile.open(sys.argv[1], "x:xz") as archive:
            archive.add(output_directory, ".", filter=remove_metadata)


if __name__ == "__main__":
    main()
