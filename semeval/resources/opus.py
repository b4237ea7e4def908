"""The names and archives of OPUS bitexts."""

import re
import zipfile
from contextlib import ExitStack
from pathlib import Path
from typing import IO, NamedTuple

from semeval.languages import resolve_language
from semeval.resources.remote import RemoteFile
from smt.errors import InputError
from smt.io.streams import open_output

KNOWN_CORPORA = {
    "Europarl": ("v8", "none stated"),
    "MIZAN": ("v1", "CC BY 4.0"),
    "TEP": ("v1", "for research"),
    "WikiMatrix": ("v1", "CC BY-SA"),
    "LinguaTools-WikiTitles": ("v2014", "CC BY-SA"),
}
"""The default version and the licence, by name."""

_PATH_SEGMENT = re.compile(r"\w[\w.-]*", re.ASCII)
_LANGUAGE_CODE = r"([A-Za-z]{2,3})(?:_([A-Za-z]{2,4}|\d{3}))?"
_BLOCK_BYTES = 2**20


class OpusBitext(NamedTuple):
    """The archive of one corpus for one language pair."""

    remote: RemoteFile
    file_names: dict[str, str]
    """For each side's member of the archive, its file name under `parallel/`."""


def locate_bitext(corpus: str, pair: str, version: str | None = None) -> OpusBitext:
    """Return the address and file names of `corpus` for a `pair` such as `fa-en` or `pt_BR-en`."""
    corpus = next((name for name in KNOWN_CORPORA if name.lower() == corpus.lower()), corpus)
    default_version, licence = KNOWN_CORPORA.get(corpus, (None, "see the corpus's page on OPUS"))
    if not (version := version or default_version):
        raise InputError(f"Give `version` for {corpus}, or choose one of {', '.join(KNOWN_CORPORA)}.")
    for segment in (corpus, version):
        if not _PATH_SEGMENT.fullmatch(segment):
            raise InputError(f"{segment!r} is not the name or version of a corpus, such as Europarl or v8.")
    codes = sorted(_parse_opus_codes(pair))
    languages = {code: resolve_language(code) for code in codes}
    if len(set(languages.values())) < 2:
        raise InputError(f"A bitext has two languages, but {pair!r} names one. Give them as in fa-en.")
    name = "-".join([corpus, *(code for code in codes if "_" in code)]).lower()
    local_pair = "-".join(sorted(languages.values(), key=lambda language: (language == "en", language)))
    opus_pair = "-".join(codes)
    return OpusBitext(
        RemoteFile(f"https://object.pouta.csc.fi/OPUS-{corpus}/{version}/moses/{opus_pair}.txt.zip", licence),
        {f"{corpus}.{opus_pair}.{code}": f"{name}.{local_pair}.{language}" for code, language in languages.items()},
    )


def _parse_opus_codes(pair: str) -> list[str]:
    """Return OPUS's spelling of the two codes. A region keeps its case, since OPUS has both pt_BR and pt_br."""
    if pair.count("-") > 1:  # BCP 47 tags, as in pt-BR-en
        pair = re.sub(r"-(?=[A-Z]{2}\b|[A-Z][a-z]{3}\b)", "_", pair)
    codes = pair.split("-" if "-" in pair else "_")
    matches = [match for code in codes if (match := re.fullmatch(_LANGUAGE_CODE, code))]
    if len(codes) != 2 or len(matches) != 2:
        raise InputError(
            f"A bitext has two languages, which {pair!r} does not name. Give codes as in fa-en or pt_BR-en."
        )
    return ["_".join(filter(None, (match[1].lower(), match[2]))) for match in matches]


def extract_bitext(archive_path: Path, targets: dict[str, Path], url: str) -> None:
    """Copy the members of the zip at `archive_path` to `targets`: both or, if their line counts differ, neither."""
    with zipfile.ZipFile(archive_path) as archive, ExitStack() as stack:
        if missing := targets.keys() - archive.namelist():
            raise InputError(f"{url} does not contain {min(missing)}. Check the corpus's name and version.")
        first_count, second_count = (
            _copy_lines(stack.enter_context(archive.open(member)), stack.enter_context(open_output(path, binary=True)))
            for member, path in targets.items()
        )
        if first_count != second_count or not first_count:
            raise InputError(f"The sides of {url} have {first_count} and {second_count} lines. Try another version.")


def _copy_lines(source: IO[bytes], target: IO[bytes]) -> int:
    """Copy `source` to `target`, and return its line count."""
    line_count, last_byte = 0, b"\n"
    while block := source.read(_BLOCK_BYTES):
        target.write(block)
        line_count, last_byte = line_count + block.count(b"\n"), block[-1:]
    return line_count + (last_byte != b"\n")
