"""Commands on word-aligned text: dictionary extraction, and the benchmarks of Wolf et al."""

from pathlib import Path
from typing import Annotated

import typer

from embeddings.commands.inputs import read_utf8_vectors
from embeddings.commands.options import (
    CheckLanguages,
    LinkFile,
    SourceText,
    SourceVectors,
    TargetText,
    TargetVectors,
    TextOutput,
)
from embeddings.commands.output import print_distances
from smt.common.cli import Encoding, make_app
from smt.errors import InputError
from smt.io.paths import check_output_paths
from smt.io.tables import write_table

app = make_app()


@app.command("dictionary")
def write_dictionary(
    source: SourceText,
    target: TargetText,
    links: LinkFile,
    output: TextOutput = None,
    min_count: Annotated[int, typer.Option(min=1, help="Minimum number of links for an entry.")] = 1,
    encoding: Encoding = "utf-8",
) -> None:
    """List each source word with the word that it is linked to most often."""
    from smt.corpus.link_dictionary import dictionary
    from smt.corpus.links import read_aligned

    check_output_paths([output], [source, target, links])
    pairs = dictionary(*read_aligned(source, target, links, encoding), min_count, best=1)
    if not (entries := [(pair.source, pair.target) for pair in pairs]):
        raise InputError(f"{links} links no two words {min_count} times or more. Check it, or lower --min-count.")
    write_table(output, entries)


@app.command("bilingual")
def run_translation_benchmarks(
    source_vectors: SourceVectors,
    target_vectors: TargetVectors,
    source: SourceText,
    target: TargetText,
    links: LinkFile,
    check_languages: CheckLanguages = True,
    encoding: Encoding = "utf-8",
) -> None:
    """Run the translation and homograph benchmarks of Wolf et al."""
    from embeddings.evaluate.distances import run_bilingual_benchmarks
    from embeddings.evaluate.link_counts import count_word_links
    from embeddings.mapping.coverage import are_languages_swapped
    from smt.corpus.links import read_aligned

    linked_words = count_word_links(*read_aligned(source, target, links, encoding))
    spaces = read_utf8_vectors(source_vectors), read_utf8_vectors(target_vectors)
    pairs = [(word, translation) for word, translations in linked_words.items() for translation in translations]
    if check_languages and are_languages_swapped(*spaces, pairs):
        raise InputError(
            f"{source_vectors} must be in the language of {source}. "
            "Swap the two vector files, or give --no-check-languages."
        )
    results = {name: values for name, values in run_bilingual_benchmarks(*spaces, linked_words).items() if len(values)}
    if not results:
        raise InputError(f"No two words that {links} links have vectors. Check the languages of the files.")
    print_distances(results)


@app.command("synonym-sets")
def write_synonym_sets(
    source: SourceText,
    target: TargetText,
    links: LinkFile,
    senses: Annotated[Path, typer.Argument(help="SRC with a sense tag, or '-', instead of each token.")],
    output: TextOutput = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Derive synonyms: words of different senses that have the same translation."""
    from embeddings.evaluate.synonyms import derive_synonym_sets
    from smt.corpus.coded import Corpus
    from smt.corpus.links import read_aligned

    check_output_paths([output], [source, target, links, senses])
    sets = derive_synonym_sets(*read_aligned(source, target, links, encoding), Corpus.read(senses, encoding=encoding))
    if not sets:
        raise InputError(f"No two senses of {senses} have the same most frequent translation. Give more text.")
    write_table(output, sets.values())
