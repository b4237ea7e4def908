"""Arguments and options that several commands take."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from smt.errors import InputError
from smt.executor import SERIAL, Executor
from smt.io.paths import get_display_name

if TYPE_CHECKING:
    from smt.corpus.coded import Bitext
    from smt.corpus.links import Links

Output = Annotated[Path | None, Option("-o", "--output", help="Write to this file.  [default: standard output]")]
Order = Annotated[int, Option(min=1, max=16, help="The length of the language model's longest n-grams.")]
AlignedFiles = Annotated[
    list[Path],
    Argument(metavar="SRC [TGT] LINKS", help="Tokenised text, as two files or `source ||| target`, and its links."),
]


def read_aligned_files(files: list[Path], encoding: str, executor: Executor = SERIAL) -> tuple[Bitext, Links]:
    """Return the bitext and its validated links from the `files` of an `AlignedFiles` argument."""
    from smt.corpus.links import read_aligned

    if len(files) not in (2, 3):
        raise InputError(f"Expected SRC TGT LINKS, or a 'source ||| target' file and LINKS; got {len(files)} file(s).")
    bitext, links = read_aligned(files[0], files[1] if len(files) == 3 else None, files[-1], encoding, executor)
    if not len(bitext):
        raise InputError(f"{get_display_name(files[0])} is empty: expected text with one sentence per line.")
    return bitext, links
