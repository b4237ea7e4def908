"""Arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

VectorFile = Annotated[Path, typer.Argument(metavar="VECTORS", help="Word vectors, text or binary.")]
SourceVectors = Annotated[Path, typer.Argument(metavar="SRC.vec", help="The first language's vectors.")]
TargetVectors = Annotated[Path, typer.Argument(metavar="TGT.vec", help="The second language's vectors.")]
SourceText = Annotated[Path, typer.Argument(metavar="SRC", help="Tokenised sentences, one a line.")]
TargetText = Annotated[Path, typer.Argument(metavar="TGT", help="Their tokenised translations.")]
LinkFile = Annotated[Path, typer.Argument(metavar="LINKS", help="Their word links, as `smt align` writes them.")]

VectorOutput = Annotated[Path, typer.Option("--output", "-o", help="Vectors to write; binary if named .bin.")]
VectorOutputPair = Annotated[
    tuple[Path, Path], typer.Option("--output", "-o", metavar="SRC_OUT TGT_OUT", help="Each language's vectors.")
]
TextOutput = Annotated[Path | None, typer.Option("--output", "-o", help="File to write.  [default: stdout]")]
Limit = Annotated[int | None, typer.Option(min=1, help="Read only the first words of each vector file.")]
Language = Annotated[
    str | None,
    typer.Option(help="The vectors' language, for look-up and to select keys like /c/de/word.  [default: /c/en/ keys]"),
]
Csls = Annotated[bool, typer.Option("--csls", help="Rank by CSLS, which penalises hubs, and not by cosine.")]
CheckLanguages = Annotated[bool, typer.Option(help="Reject inputs whose coverage suggests swapped languages.")]
