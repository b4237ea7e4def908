"""Downloads of the official data, corpora, dictionaries and vectors. Each file is validated and written atomically."""

import bz2
import gzip
import hashlib
import io
import logging
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from xml.etree.ElementTree import ParseError

from semeval.languages import resolve_language
from semeval.resources.cache import TASK_ZIP
from semeval.resources.dictionaries.conversion import FORMS, LEXICON_NAMES, DictionaryConverter
from semeval.resources.dictionaries.manifest import DictionaryFile, read_manifest
from semeval.resources.opus import extract_bitext, locate_bitext
from semeval.resources.remote import HttpClient, RemoteFile
from semeval.resources.task_archive import open_task_files
from semeval.resources.wikipedia import extract_articles
from smt.common.cache import hash_contents
from smt.common.progress import track, track_task
from smt.errors import InputError, require_library
from smt.io.streams import open_output
from smt.io.tables import write_table

TASK = RemoteFile(
    f"http://alt.qcri.org/semeval2017/task2/data/uploads/{TASK_ZIP}",
    "none stated; by Camacho-Collados, Pilehvar, Collier and Navigli (2017)",
)
TASK_SHA1 = "b29860553f98b057303815817dfb60b9fe79cfba"
TASK_DIGESTS = {"trial": "285659c0545df035", "test": "68797c2e6d311432"}
"""The digest of each split's data and gold files. The organisers reissued the zip with another scorer in it."""

VECTORS = {
    "fasttext": RemoteFile("https://dl.fbaipublicfiles.com/fasttext/vectors-crawl/cc.{}.300.vec.gz", "CC BY-SA 3.0"),
    "numberbatch": RemoteFile(
        "https://conceptnet.s3.amazonaws.com/downloads/2019/numberbatch/numberbatch-19.08.txt.gz", "CC BY-SA 4.0"
    ),
}
_WIKIPEDIA_EDITIONS = {"nb": "no", "yue": "zh_yue", "nan": "zh_min_nan", "fil": "tl"}
"""The editions whose code is not the language's BCP 47 subtag. fastText uses the same codes."""

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Downloader:
    """Downloads into `directory`, in the layout of a corpora directory. An existing file is never replaced."""

    directory: Path
    client: HttpClient = HttpClient()

    def fetch_task(self) -> Path:
        """Download the official zip, and return its path."""
        target = self.directory / TASK_ZIP
        if not _report_existing([target]):
            with self.client.download([TASK], self.directory) as (archive_path,):
                _validate_task(archive_path, self.client.resolve_url(TASK))
                archive_path.replace(target)
        return target

    def fetch_bitext(self, corpus: str, pair: str, version: str | None = None) -> list[Path]:
        """Download an OPUS bitext, and return the paths of its sides. An unlisted `corpus` requires `version`."""
        remote, file_names = locate_bitext(corpus, pair, version)
        targets = {member: self.directory / "parallel" / name for member, name in file_names.items()}
        if len(existing := [path for path in targets.values() if path.exists()]) == 1:
            raise InputError(f"{existing[0]} exists without its other side. Move it away, and fetch again.")
        if not _report_existing(targets.values()):
            url = self.client.resolve_url(remote)
            with self.client.download([remote], self.directory) as (archive_path,), _convert_format_errors(url):
                extract_bitext(archive_path, targets, url)
        return list(targets.values())

    def fetch_wikipedia(self, language: str, article_count: int | None = None) -> Path:
        """Download a Wikipedia as plain text, up to `article_count` articles, and return the file's path."""
        language = resolve_language(language)
        wiki = f"{_WIKIPEDIA_EDITIONS.get(language, language)}wiki"
        remote = RemoteFile(
            f"https://dumps.wikimedia.org/{wiki}/latest/{wiki}-latest-pages-articles.xml.bz2", "CC BY-SA"
        )
        target, url = self.directory / "mono" / f"wikipedia.{language}", self.client.resolve_url(remote)
        if _report_existing([target]):
            return target
        require_library("gensim", "Converting a Wikipedia dump")
        with ExitStack() as stack:
            if article_count:
                source = stack.enter_context(self.client.open_stream(remote))
            else:  # Converting a whole dump takes hours, which is too long to keep a connection open.
                (path,) = stack.enter_context(self.client.download([remote], self.directory))
                source = stack.enter_context(path.open("rb"))
            with _convert_format_errors(url), bz2.open(source) as dump, open_output(target) as stream:
                articles = islice(extract_articles(dump), article_count)
                stream.writelines(track(articles, "Converting articles", article_count))
                if not stream.tell():
                    raise InputError(f"{url} contains no articles. Check the language code.")
        return target

    def fetch_vectors(self, name: str, language: str = "en") -> Path:
        """Download pretrained vectors as published, and return the file's path. Numberbatch has all languages."""
        if not (remote := VECTORS.get(name.lower())):
            raise InputError(f"There are no vectors called {name!r}. Choose {' or '.join(VECTORS)}.")
        language = resolve_language(language)
        remote = remote._replace(url=remote.url.format(_WIKIPEDIA_EDITIONS.get(language, language)))
        target = self.directory / "vectors" / remote.url.rpartition("/")[2]
        if not _report_existing([target]):
            with self.client.download([remote], self.directory) as (path,):
                with _convert_format_errors(self.client.resolve_url(remote)), gzip.open(path) as stream:
                    if not stream.seek(0, io.SEEK_END):  # Seeking decompresses the file, and verifies its checksum.
                        raise EOFError("it is empty")
                target.parent.mkdir(exist_ok=True)
                path.replace(target)
        return target

    def fetch_dictionaries(self, languages: Iterable[str]) -> list[Path]:
        """Download and convert the dictionaries between each of `languages` and English. Return the lexicons' paths."""
        manifest, tags = read_manifest(), list(dict.fromkeys(map(resolve_language, languages)))
        if not tags or not manifest.keys() >= set(tags):
            unavailable = ", ".join(tag for tag in tags if tag not in manifest) or "an empty list"
            raise InputError(f"There are no dictionaries for {unavailable}. Choose from {', '.join(sorted(manifest))}.")
        return [path for tag in tags for path in self._fetch_language_dictionaries(tag, manifest[tag])]

    def _fetch_language_dictionaries(self, language: str, files: list[DictionaryFile]) -> list[Path]:
        # Inflected forms are written first, and only if the language has any, so the other files mark completion.
        names = sorted({name for file in files for name in LEXICON_NAMES[file.format]}, key=lambda n: (n != FORMS, n))
        targets = {name: self.directory / "lexicons" / f"{name}.{language}-en.tsv" for name in names}
        if not _report_existing(path for name, path in targets.items() if name != FORMS):
            with self.client.download([file.remote for file in files], self.directory) as paths:
                downloaded_files = [(file.format, path) for file, path in zip(files, paths, strict=True)]
                with (
                    track_task(f"Converting the {language} dictionaries"),
                    _convert_format_errors(f"A {language} dictionary"),
                ):
                    lexicons = DictionaryConverter(language).convert_files(downloaded_files)
                for name, target in targets.items():
                    if lexicons[name] and not target.exists():
                        write_table(target, lexicons[name])
        return [path for path in targets.values() if path.exists()]


def compute_task_digest(task_path: Path, split: str) -> str:
    """Return a digest of one split's data and gold files, independent of how they are packed."""
    with open_task_files(task_path, split) as files:
        return hash_contents(files[name] for name in sorted(files))


def _report_existing(targets: Iterable[Path]) -> bool:
    """Return whether all `targets` exist, and if so log that nothing is downloaded."""
    paths = list(targets)
    if all_exist := all(path.exists() for path in paths):
        logger.info("%s already exists. Delete it to fetch it again.", paths[0])
    return all_exist


def _validate_task(archive_path: Path, url: str) -> None:
    if (sha1 := hashlib.sha1(archive_path.read_bytes()).hexdigest()) == TASK_SHA1:
        return
    try:
        for split, expected_digest in TASK_DIGESTS.items():
            if compute_task_digest(archive_path, split) != expected_digest:
                raise InputError(f"its {split} files differ from the official ones")
    except InputError as error:
        raise InputError(
            f"{url} has SHA-1 {sha1}, expected {TASK_SHA1}, and does not contain the official data. It was deleted. "
            "Try again, or get the zip elsewhere."
        ) from error
    logger.warning("The zip has an unknown SHA-1 (%s), but its data and gold files are the official ones.", sha1)


@contextmanager
def _convert_format_errors(file_name: str) -> Iterator[None]:
    """Raise the errors of decompressors and parsers as InputError. System errors, such as a full disk, pass through."""
    try:
        yield
    except InputError:
        raise
    except (OSError, EOFError, ValueError, zlib.error, zipfile.BadZipFile, ParseError) as error:
        if getattr(error, "errno", None):
            raise
        raise InputError(f"{file_name} is corrupt ({error}), and was deleted. Try again.") from error
