"""Commands that derive vectors from other vectors."""

from pathlib import Path
from typing import Annotated

import typer

from embeddings.commands import options
from embeddings.commands.inputs import read_utf8_vectors
from embeddings.mapping.settings import DEFAULT_CCA_PERCENTAGE, Method, SelfLearningSettings
from smt.common.cli import Columns, Encoding, Header, make_app
from smt.errors import InputError
from smt.io.paths import check_output_paths, check_paths_disjoint

app = make_app()


@app.command("convert")
def convert_vectors(
    vectors: options.VectorFile,
    output: options.VectorOutput,
    limit: options.Limit = None,
    language: options.Language = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Rewrite vectors as word2vec text or binary, or extract one language from them."""
    from embeddings.vectors import Vectors

    check_output_paths([output], [vectors])
    Vectors.read(vectors, limit, language, encoding).write(output)


@app.command("map")
def map_vectors(
    source: options.SourceVectors,
    target: options.TargetVectors,
    output: options.VectorOutputPair,
    dictionary: Annotated[
        Path | None,
        typer.Argument(
            metavar="DICTIONARY", help="A word and its translation on each line.  [default: identical words]"
        ),
    ] = None,
    method: Annotated[Method, typer.Option(help="CCA projects both; the others only the source.")] = Method.CCA,
    keep: Annotated[
        float, typer.Option(metavar="PERCENT", help="The percentage of CCA's dimensions to keep.")
    ] = DEFAULT_CCA_PERCENTAGE,
    self_learning: Annotated[
        bool | None,
        typer.Option(
            "--self-learning/--no-self-learning",
            help="Expand the dictionary iteratively, as vecmap does.  "
            f"[default: for identical words, or up to {SelfLearningSettings.max_default_seed_size:,} pairs]",
        ),
    ] = None,
    limit: options.Limit = None,
    columns: Columns = None,
    header: Header = None,
    check_languages: options.CheckLanguages = True,
    encoding: Encoding = "utf-8",
) -> None:
    """Map two languages' vectors into one space."""
    from embeddings.mapping.spaces import map_spaces
    from smt.corpus.pairs import read_dictionary

    check_output_paths(output, [source, target, dictionary])
    check_paths_disjoint(output)
    if keep != DEFAULT_CCA_PERCENTAGE and method is not Method.CCA:
        raise InputError(f"--keep has no effect on --method {method}. Omit one of them.")
    entries = read_dictionary(dictionary, encoding, columns=columns, header=header) if dictionary else None
    spaces = map_spaces(
        read_utf8_vectors(source, limit),
        read_utf8_vectors(target, limit),
        entries,
        method,
        keep,
        self_learning=self_learning,
        check_languages=check_languages,
    )
    for vectors, path in zip(spaces, output, strict=True):
        vectors.write(path)
