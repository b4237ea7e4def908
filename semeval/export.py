"""`python -m semeval.export`: the multilingual vectors in word2vec format, or a dictionary as TSV."""

from pathlib import Path
from typing import Annotated

import typer

from semeval.options import SystemOptions, add_system_options
from smt.common.cli import make_app, run_app
from smt.errors import InputError
from smt.io.paths import check_output_paths

app = make_app()


@app.command(no_args_is_help=True)
@add_system_options
def main(
    options: SystemOptions,
    languages: Annotated[str, typer.Option(metavar="LIST", help="As in de,fa. For --dictionary: from, to.")],
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="FILE", help="Vectors are binary if it ends in .bin.")
    ],
    count: Annotated[
        int | None, typer.Option(min=1, help="The most frequent terms of each language.  [default: all usual terms]")
    ] = None,
    dictionary: Annotated[
        bool, typer.Option("--dictionary", help="Write term, translation and probability, not vectors.")
    ] = False,
) -> None:
    """Write the vectors of each language's usual terms, under keys such as de:Hund, or a bilingual dictionary.

    \b
    python -m semeval.export --languages de,fa -o vectors.vec
    python -m semeval.export --languages de,en --dictionary -o de-en.tsv
    """
    if options.encoder or (dictionary and count):
        raise InputError(f"--{'encoder' if options.encoder else 'count'} has no effect on this export. Remove it.")
    check_output_paths([output], options.input_paths)
    system = options.load_system()
    codes = [code for name in languages.replace(",", " ").split() for code in system.check_languages(name)]
    if dictionary:
        system.export_dictionary(output, [*codes, system.languages[0]] if len(codes) == 1 else codes)
    else:
        system.export(output, codes, count)


if __name__ == "__main__":
    run_app(app)
