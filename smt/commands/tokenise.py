"""The command that tokenises text."""

import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from smt.commands.options import Output
from smt.common import cli
from smt.errors import InputError
from smt.io.paths import check_output_paths, infer_language
from smt.io.streams import open_output, read_blocks

app = cli.make_app()


@app.command("tokenize")
def tokenise_text(
    text: Annotated[Path, Argument(metavar="[TEXT]", help="A sentence per line.  [default: stdin]")] = Path("-"),
    output: Output = None,
    language: Annotated[
        str | None, Option("--lang", metavar="de", help="The language.  [default: from the file name, or en]")
    ] = None,
    lower: Annotated[bool, Option("--lower", help="Normalise and lower-case the tokens.")] = False,
    encoding: cli.Encoding = "utf-8",
) -> None:
    """Separate the tokens of raw text by spaces, line for line, as `align --raw` does."""
    from smt.corpus.tokenise import Tokeniser

    if language and not re.fullmatch("[a-zA-Z]{2,3}", language):
        raise InputError(f"--lang must be a language code of 2 or 3 letters, such as de, got {language!r}.")
    check_output_paths([output], [text])
    tokeniser = Tokeniser(language.lower() if language else infer_language(text))
    with open_output(output) as stream:
        for lines in read_blocks(text, encoding):
            for tokens in map(tokeniser.split, lines):
                stream.write(" ".join(map(tokeniser.lowercase, tokens) if lower else tokens) + "\n")
            stream.flush()
