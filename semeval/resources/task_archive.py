"""Finds the files of SemEval-2017 Task 2 in the official zip, or in a directory."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from smt.errors import InputError

MAX_TASK_FILE_BYTES = 50_000_000

_TASK_FILE = re.compile(r"[a-z-]+\.(?:test|trial)\.(?:data|gold)\.txt")


@contextmanager
def open_task_files(path: Path, split: str) -> Iterator[dict[str, Path]]:
    """Yield the data and gold files of `split` in `path`, by name. Those of a zip exist until the context ends."""
    if not path.exists():
        raise InputError(f"{path} does not exist. `python -m semeval.fetch task` downloads the official data.")
    with TemporaryDirectory() as temporary_directory:
        directory = path if path.is_dir() else _extract_split(path, split, Path(temporary_directory))
        files = {
            file.name: file for file in sorted(directory.rglob(f"*.{split}.*.txt")) if _TASK_FILE.fullmatch(file.name)
        }
        if not files:
            raise InputError(
                f"{path} holds no file named like de-fa.{split}.data.txt. Give the official zip or its directory, "
                "or choose the other `split`."
            )
        yield files


def _extract_split(path: Path, split: str, directory: Path) -> Path:
    try:
        with zipfile.ZipFile(path) as archive:
            for member in archive.infolist():
                name = Path(member.filename).name
                if _TASK_FILE.fullmatch(name) and f".{split}." in name:
                    if member.file_size > MAX_TASK_FILE_BYTES:
                        raise InputError(f"{path}: {name} is above the limit of {MAX_TASK_FILE_BYTES:,} bytes.")
                    (directory / name).write_bytes(archive.read(member))
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(
            f"{path} is not a complete zip file ({error}). Download it again; or give a file of pairs as `input`."
        ) from error
    return directory
