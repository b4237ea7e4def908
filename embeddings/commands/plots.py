"""Commands that plot vectors."""

from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from embeddings.commands.inputs import read_utf8_vectors
from embeddings.commands.options import CheckLanguages, Limit, SourceVectors, TargetVectors
from embeddings.commands.output import print_table
from smt.common.cli import Columns, Encoding, Header, Seed, make_app
from smt.errors import InputError
from smt.io.figures import get_figure_format, save_figure
from smt.io.paths import AnyPath, check_output_paths

app = make_app()

FigureOutput = Annotated[Path, typer.Option("--output", "-o", help="The figure to write: .png, .svg or .pdf.")]


@app.command("word-map")
def write_word_map(
    terms: Annotated[list[str], typer.Argument(metavar="LANGUAGE:TERM...", help="Such as en:dog de:Hund.")],
    vectors: Annotated[
        list[str], typer.Option(metavar="LANGUAGE:FILE", help="Once for each language; all in one space.")
    ],
    output: FigureOutput,
    limit: Limit = None,
    seed: Seed = 0,
    encoding: Encoding = "utf-8",
) -> None:
    """Plot words of several languages on one t-SNE map."""
    from embeddings.plotting import plot_word_map
    from embeddings.vectors import Vectors

    words, paths = _group_by_prefix(terms, str.lower), _group_by_prefix(vectors, str.lower)
    _check_figure_path(output, chain(*paths.values()))
    if repeated := [language for language in paths if len(paths[language]) > 1]:
        raise InputError(f"--vectors names {repeated[0]} twice. Give one file for each language.")
    if missing := [language for language in words if language not in paths]:
        raise InputError(f"No vectors for {missing[0]}. Add --vectors {missing[0]}:FILE.")
    spaces = {language: Vectors.read(paths[language][0], limit, language, encoding) for language in words}
    save_figure(plot_word_map(spaces, words, seed), output)


@app.command("tsne")
def write_tsne_comparison(
    before: Annotated[Path, typer.Argument(metavar="BEFORE.vec")],
    after: Annotated[Path, typer.Argument(metavar="AFTER.vec")],
    terms: Annotated[list[str], typer.Argument(metavar="GROUP:TERM...", help="Such as good:pretty bad:ugly.")],
    output: FigureOutput,
    limit: Limit = None,
    seed: Seed = 0,
    encoding: Encoding = "utf-8",
) -> None:
    """Plot the same words before and after a mapping."""
    from embeddings.plotting import plot_before_and_after
    from embeddings.vectors import Vectors

    _check_figure_path(output, [before, after])
    words = _group_by_prefix(terms)
    first, second = (Vectors.read(path, limit, encoding=encoding) for path in (before, after))
    save_figure(plot_before_and_after(first, second, words, seed), output)


@app.command("curve")
def write_cca_curve(
    source: SourceVectors,
    target: TargetVectors,
    dictionary: Annotated[Path, typer.Argument(metavar="DICTIONARY", help="A word and its translation on each line.")],
    benchmark: Annotated[Path, typer.Argument(metavar="PAIRS", help="Rated pairs in the first language.")],
    output: FigureOutput,
    limit: Limit = None,
    columns: Annotated[str | None, typer.Option(metavar="LIST", help="The columns of DICTIONARY, as in 2,3.")] = None,
    header: Header = None,
    pairs_columns: Columns = None,
    pairs_header: Annotated[bool | None, typer.Option(help="Whether PAIRS has a header.  [default: detected]")] = None,
    check_languages: CheckLanguages = True,
    encoding: Encoding = "utf-8",
) -> None:
    """Plot and print the similarity score against the number of CCA dimensions."""
    from embeddings.evaluate.curve import compute_cca_curve
    from embeddings.evaluate.similarity import read_benchmark, word_similarity
    from embeddings.plotting import plot_dimension_curves
    from smt.corpus.pairs import read_dictionary

    _check_figure_path(output, [source, target, dictionary, benchmark])
    entries = read_dictionary(dictionary, encoding, columns=columns, header=header)
    try:
        rated_pairs = read_benchmark(benchmark, encoding, columns=pairs_columns, header=pairs_header)
    except InputError as error:
        raise InputError(f"{error} The layout options for PAIRS are --pairs-columns and --pairs-header.") from error
    source_vectors, target_vectors = read_utf8_vectors(source, limit), read_utf8_vectors(target, limit)
    baseline = word_similarity(source_vectors, rated_pairs)
    baseline.check_coverage(str(benchmark))
    scores = compute_cca_curve(source_vectors, target_vectors, entries, rated_pairs, check_languages)
    baseline_name = f"before, all {source_vectors.dimension} dimensions"
    curves = {"after CCA": scores, baseline_name: dict.fromkeys(scores, baseline.spearman)}
    save_figure(plot_dimension_curves(curves, benchmark.name), output)
    print_table(["dimensions", "spearman"], scores.items())


def _check_figure_path(output: Path, inputs: Iterable[AnyPath]) -> None:
    get_figure_format(output)
    check_output_paths([output], inputs)


def _group_by_prefix(arguments: list[str], normalise_prefix: Callable[[str], str] = str) -> dict[str, list[str]]:
    """Group the values of ``PREFIX:VALUE`` arguments."""
    groups: dict[str, list[str]] = {}
    for argument in arguments:
        prefix, _, value = argument.partition(":")
        if not prefix or not value:
            raise InputError(f"{argument[:80]!r} needs its language or group as a prefix, as in en:{prefix[:80]}.")
        groups.setdefault(normalise_prefix(prefix), []).append(value)
    return groups
