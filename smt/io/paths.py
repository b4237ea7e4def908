"""File names and the validation of output paths."""

import os
import re
from collections.abc import Iterable
from itertools import permutations
from pathlib import Path

from smt.errors import InputError

AnyPath = str | os.PathLike[str]

COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz")


def is_standard_stream(path: AnyPath | None) -> bool:
    """Return whether `path` is None or ``-``, which stand for standard input or output."""
    return path is None or os.fspath(path) == "-"


def get_display_name(path: AnyPath) -> str:
    """Return the name of the input `path` for messages."""
    return "standard input" if is_standard_stream(path) else os.fspath(path)


def strip_compression_suffix(path: AnyPath) -> str:
    """Return the last component of `path` without ``.gz``, ``.bz2`` or ``.xz``."""
    path = Path(path)
    return path.stem if path.suffix.lower() in COMPRESSION_SUFFIXES else path.name


def infer_language(path: AnyPath) -> str | None:
    """Return the two-letter language code that ends a name such as ``train.fr.xz``, or None."""
    code = Path(strip_compression_suffix(path)).suffix[1:].lower()
    return code if re.fullmatch("[a-z]{2}", code) else None


def resolve_language_pair(langs: str | None, source: AnyPath, target: AnyPath) -> tuple[str, str]:
    """Return the languages of `source` and `target`: those in `langs`, such as ``fr-en``, or else their suffixes."""
    first, second = infer_language(source), infer_language(target)
    if langs and (pair := re.fullmatch("([a-z]{2,3})[-_]([a-z]{2,3})", langs.lower())):
        if first != second and (second, first) == pair.groups():
            raise InputError(f"`langs={langs}` is the reverse of the names {source} and {target}: swap one of the two.")
        return pair[1], pair[2]
    if first and second and not langs:
        return first, second
    raise InputError(f"Cannot tell the languages of {source} and {target}. Name them as in `langs=fr-en`.")


def check_output_paths(outputs: Iterable[AnyPath | None], inputs: Iterable[AnyPath | None]) -> None:
    """Raise `InputError` if one of `outputs` is a directory, one of `inputs`, or a file in an input directory."""
    sources = [Path(path) for path in inputs if path and Path(path).exists()]
    for output in (Path(path) for path in outputs if path and not is_standard_stream(path)):
        check_parent_directories(output)
        if output.is_dir():
            raise InputError(f"{output} is a directory: name a file to write.")
        if output.is_file() and any(
            output.samefile(source) or output.resolve().is_relative_to(source.resolve()) for source in sources
        ):
            raise InputError(f"{output} is an input, and would be overwritten: choose another name for the output.")


def check_parent_directories(output: Path) -> None:
    """Raise `InputError` if the directory of `output` cannot be created, because a parent is a file."""
    for parent in output.parents:
        if parent.is_file():
            raise InputError(f"{output} cannot be written, since {parent} is a file: choose another name.")


def check_paths_disjoint(outputs: Iterable[Path | None]) -> None:
    """Raise `InputError` if two of `outputs` are the same path, or one is inside another."""
    for inner, outer in permutations(filter(None, outputs), 2):
        if inner.resolve().is_relative_to(outer.resolve()):
            raise InputError(f"The outputs {inner} and {outer} overlap: give each a name of its own.")
