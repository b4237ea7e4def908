"""`python -m semeval.fetch`: download data, list the bundled languages, and list or clear the cache."""

import logging
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from semeval.options import CacheDirectory, add_option_group
from smt.common.cli import make_app, run_app, select_given_options

if TYPE_CHECKING:
    from semeval.resources.cache import CacheEntry
    from semeval.resources.downloads import Downloader

LANGUAGE_TABLE_PATH = Path(__file__).parent / "data" / "languages.tsv"

app = make_app("Download the official data, dictionaries, corpora and vectors; list the languages; manage the cache.")
logger = logging.getLogger("semeval.fetch")


@dataclass(frozen=True)
class DownloadOptions:
    """The options that all download commands share."""

    corpora: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The destination.  [default: fetched/ in the cache]")
    ] = None
    cache: CacheDirectory = None
    mirror: Annotated[
        str | None, typer.Option(metavar="URL", help="A server that has the files under the same paths.")
    ] = None
    contact: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS",
            envvar="PIVOTSIM_CONTACT",
            help="Your e-mail address or URL, for the User-Agent header.  [default: the package's URL]",
        ),
    ] = None

    def make_downloader(self) -> Downloader:
        """Return a downloader into `corpora`, or else into the cache."""
        from semeval.resources.cache import get_download_directory
        from semeval.resources.downloads import Downloader
        from semeval.resources.remote import HttpClient

        client = HttpClient(**select_given_options(mirror=self.mirror, contact=self.contact))
        return Downloader(self.corpora or get_download_directory(self.cache), client)


add_download_options = add_option_group(DownloadOptions)


@app.command("task")
@add_download_options
def fetch_task(options: DownloadOptions) -> None:
    """The official trial and test data of SemEval-2017 Task 2."""
    path = options.make_downloader().fetch_task()
    _print_paths([path], "--task", path)


@app.command("dictionaries")
@add_download_options
def fetch_dictionaries(
    options: DownloadOptions,
    languages: Annotated[list[str], typer.Argument(metavar="LANGUAGES", help="Comma-separated, as in fa,ru.")],
) -> None:
    """Wiktionary's and Wikipedia's dictionaries, into lexicons/."""
    downloader = options.make_downloader()
    names = [name.strip() for argument in languages for name in argument.split(",") if name.strip()]
    _print_paths(downloader.fetch_dictionaries(names), "--corpora", downloader.directory)


@app.command("opus")
@add_download_options
def fetch_bitext(
    options: DownloadOptions,
    corpus: Annotated[str, typer.Argument(help="Europarl, MIZAN, TEP, WikiMatrix, LinguaTools-WikiTitles, ...")],
    pair: Annotated[str, typer.Argument(help="Its two language codes on OPUS, as in fa-en or pt_BR-en.")],
    version: Annotated[str | None, typer.Option(help="Its version on OPUS; required for other corpora.")] = None,
) -> None:
    """A bitext from OPUS, into parallel/."""
    downloader = options.make_downloader()
    _print_paths(downloader.fetch_bitext(corpus, pair, version), "--corpora", downloader.directory)


@app.command("wikipedia")
@add_download_options
def fetch_wikipedia(
    options: DownloadOptions,
    language: Annotated[str, typer.Argument(help="A language tag, such as fa.")],
    articles: Annotated[int | None, typer.Option(min=1, help="Stop after this many articles.")] = None,
) -> None:
    """A Wikipedia as plain text, into mono/."""
    downloader = options.make_downloader()
    path = downloader.fetch_wikipedia(language, articles)
    _print_paths([path], "--recipe", "paper", "--corpora", downloader.directory)


@app.command("vectors")
@add_download_options
def fetch_vectors(
    options: DownloadOptions,
    name: Annotated[str, typer.Argument(help="fasttext or numberbatch.")],
    language: Annotated[str, typer.Option(help="The language of the fastText vectors.")] = "en",
) -> None:
    """Pretrained word vectors, into vectors/."""
    path = options.make_downloader().fetch_vectors(name, language)
    _print_paths([path], "--vectors", path)


@app.command("languages")
def print_languages() -> None:
    """List the bundled languages as TSV, with lexicon sizes and measured quality."""
    print(LANGUAGE_TABLE_PATH.read_text("utf-8"), end="")


@app.command("list")
def print_cache(cache: CacheDirectory = None) -> None:
    """List the trained stages and the downloads in the cache."""
    from semeval.resources.cache import get_download_directory, list_cache

    entries, directory = list_cache(cache), get_download_directory(cache).parent
    for entry in entries:
        print(f"{_format_total_size([entry]):>12}  {entry.path.relative_to(directory)}")
    print(f"{_format_total_size(entries):>12}  in total, in {directory}")


@app.command("clear")
def delete_cache_entries(
    downloads: Annotated[bool, typer.Option("--downloads", help="Delete the downloads as well.")] = False,
    cache: CacheDirectory = None,
) -> None:
    """Delete the trained stages, which the next run rebuilds."""
    from semeval.resources.cache import clear_cache

    print(f"Freed {_format_total_size(clear_cache(cache, downloads=downloads))}.")


def _print_paths(paths: list[Path], *run_arguments: str | Path) -> None:
    print(*paths, sep="\n")
    logger.info("To use it: python -m semeval.run %s", shlex.join(map(str, run_arguments)))


def _format_total_size(entries: list[CacheEntry]) -> str:
    return f"{sum(entry.byte_count for entry in entries) / 1e6:,.1f} MB"


if __name__ == "__main__":
    run_app(app)
