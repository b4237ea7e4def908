"""The options with which the commands for word links read untokenised text."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from smt.commands.options import read_aligned_files
from smt.errors import InputError
from smt.io.paths import get_display_name, infer_language, resolve_language_pair

if TYPE_CHECKING:
    from smt.corpus.coded import Bitext
    from smt.corpus.links import Links
    from smt.corpus.tokenise import Tokeniser

Raw = Annotated[bool, Option("--raw", help="The text is untokenised. Positions count the tokens of `smt tokenize`.")]
Languages = Annotated[
    str | None, Option("--langs", metavar="de-en", help="The languages, for --raw.  [default: from file names]")
]


def select_languages(raw: bool, langs: str | None, source: Path, target: Path | None) -> tuple[str, str] | None:
    """Return the languages that `langs` or else both file names give; None if neither does or the text is not `raw`."""
    if langs and not raw:
        raise InputError("--langs selects the tokenisers of --raw: add --raw, or omit --langs.")
    if langs or (raw and target and infer_language(source) and infer_language(target)):
        return resolve_language_pair(langs, source, target or source)
    return None


def make_tokenisers(languages: tuple[str, str] | None) -> tuple[Tokeniser, Tokeniser]:
    """Return a tokeniser for each of `languages`, or the default one for both sides."""
    from smt.corpus.tokenise import Tokeniser

    source, target = languages or (None, None)
    return Tokeniser(source), Tokeniser(target)


def read_linked_text(files: list[Path], raw: bool, langs: str | None, encoding: str) -> tuple[Bitext, Links]:
    """Read `files`, which are SRC [TGT] LINKS, and tokenise the text if it is `raw`."""
    from smt.align.raw_text import RawBitext
    from smt.corpus.links import Links

    source, target = files[0], files[1] if len(files) == 3 else None
    languages = select_languages(raw, langs, source, target)
    if not raw or len(files) not in (2, 3):
        return read_aligned_files(files, encoding)
    bitext = RawBitext.read(source, target, make_tokenisers(languages), encoding).tokenise_lines()
    links = Links.read(files[-1], encoding)
    links.check_bounds(bitext, get_display_name(files[-1]))
    return bitext, links
