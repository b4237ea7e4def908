"""Commands that evaluate and query vectors. Each prints a tab-separated table."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from embeddings.commands.inputs import read_utf8_vectors
from embeddings.commands.options import CheckLanguages, Csls, Language, Limit, SourceVectors, TargetVectors, VectorFile
from embeddings.commands.output import print_distances, print_table, round_scores
from smt.common.cli import Columns, Encoding, Header, make_app
from smt.errors import InputError
from smt.io.paths import check_output_paths, is_standard_stream
from smt.io.tables import write_table

app = make_app()

WordColumns = Annotated[str | None, typer.Option(metavar="LIST", help="The columns of words, by number or name.")]


@app.command("similarity")
def run_similarity_benchmarks(
    vectors: VectorFile,
    benchmarks: Annotated[list[Path], typer.Argument(metavar="PAIRS...", help="Two terms and a rating on each line.")],
    second: Annotated[Path | None, typer.Option(help="Vectors for the second term, in the same space.")] = None,
    limit: Limit = None,
    language: Language = None,
    columns: Columns = None,
    header: Header = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Correlate cosines with human ratings of word pairs."""
    from embeddings.evaluate.similarity import read_benchmark, word_similarity

    rated_pairs = {path: read_benchmark(path, encoding, columns=columns, header=header) for path in benchmarks}
    first_vectors = read_utf8_vectors(vectors, limit, language)
    second_vectors = replace(read_utf8_vectors(second, limit, language), language=None) if second else None
    rows: list[list[str | float]] = []
    for path, benchmark in rated_pairs.items():
        result = word_similarity(first_vectors, benchmark, second_vectors)
        result.check_coverage(str(path))
        rows.append([str(path), result.spearman, *result.interval, result.pearson, result.covered, result.total])
    print_table(["benchmark", "spearman", "low", "high", "pearson", "covered", "total"], rows)


@app.command("analogies")
def run_analogy_benchmark(
    vectors: VectorFile,
    questions: Annotated[Path, typer.Argument(help="Four words a line, in sections that begin ': name'.")],
    limit: Limit = None,
    language: Language = None,
    columns: WordColumns = None,
    header: Header = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Score analogies, by section and as SEM-REL and SYN-REL."""
    from embeddings.evaluate.analogy import evaluate_analogies, read_questions

    sections = read_questions(questions, encoding, columns=columns, header=header)
    results = evaluate_analogies(read_utf8_vectors(vectors, limit, language), sections)
    if not any(result.covered for result in results.values()):
        raise InputError(f"No question of {questions} has four words with vectors. Check their language, and --limit.")
    rows = [(name, result.accuracy, *result) for name, result in results.items()]
    print_table(["section", "accuracy", "right", "covered", "total"], rows)


@app.command("neighbours")
def list_neighbours(
    vectors: VectorFile,
    terms: Annotated[list[str], typer.Argument(metavar="TERM...")],
    among: Annotated[Path | None, typer.Option(help="Search these vectors, which are in the same space.")] = None,
    count: Annotated[int, typer.Option(min=1, help="Neighbours for each term.")] = 10,
    csls: Csls = False,
    limit: Limit = None,
    language: Language = None,
    encoding: Encoding = "utf-8",
) -> None:
    """List the words nearest to each term."""
    from embeddings.evaluate.nearest_words import neighbours
    from embeddings.vectors import Vectors

    queries = Vectors.read(vectors, limit, language, encoding)
    candidates = Vectors.read(among, limit, language, encoding) if among else None
    rows = [(term, *neighbour) for term in terms for neighbour in neighbours(queries, term, count, candidates, csls)]
    print_table(["term", "neighbour", "csls" if csls else "cosine"], rows)


@app.command("induction")
def run_lexicon_induction(
    source: SourceVectors,
    target: TargetVectors,
    dictionary: Annotated[
        Path | None, typer.Argument(metavar="DICTIONARY", help="Gold translations, to print the precision.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The lexicon to write.  [default: stdout, if there is no DICTIONARY]"),
    ] = None,
    count: Annotated[int, typer.Option(min=1, help="Translations for each word of the lexicon.")] = 1,
    csls: Csls = False,
    limit: Limit = None,
    columns: Columns = None,
    header: Header = None,
    check_languages: CheckLanguages = True,
    encoding: Encoding = "utf-8",
) -> None:
    """Translate words by nearest neighbour: write the lexicon, or score it on a dictionary."""
    from embeddings.evaluate.induction import evaluate_induction, induce_lexicon
    from smt.corpus.pairs import read_dictionary

    check_output_paths([output], [source, target, dictionary])
    if dictionary and output and is_standard_stream(output):
        raise InputError("The precision on DICTIONARY goes to standard output. Give -o a file name for the lexicon.")
    entries = read_dictionary(dictionary, encoding, columns=columns, header=header) if dictionary else None
    source_vectors, target_vectors = read_utf8_vectors(source, limit), read_utf8_vectors(target, limit)
    if entries:
        result = evaluate_induction(source_vectors, target_vectors, entries, csls, check_languages)
        print_table(["top 1", "top 5", "top 10", "covered", "total"], [result])
    if output or not entries:
        write_table(output, map(round_scores, induce_lexicon(source_vectors, target_vectors, count, csls)))


@app.command("synonyms")
def run_synonym_benchmark(
    vectors: VectorFile,
    sets: Annotated[Path, typer.Argument(help="A set of synonyms on each line.")],
    limit: Limit = None,
    language: Language = None,
    columns: WordColumns = None,
    header: Header = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Run the synonym benchmark of Wolf et al."""
    from embeddings.evaluate.distances import compute_synonym_distances
    from embeddings.evaluate.synonyms import read_synonym_sets

    synonym_sets = read_synonym_sets(sets, encoding, columns=columns, header=header)
    distances = compute_synonym_distances(read_utf8_vectors(vectors, limit, language), synonym_sets)
    if not len(distances):
        raise InputError(f"No line of {sets} has two words with vectors in {vectors}. Both must be in one language.")
    print_distances({"synonym": distances})
