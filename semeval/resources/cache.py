"""Locates, lists and clears the cache directory: trained stages under `stages/`, and downloads under `fetched/`."""

import functools
import logging
import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import platformdirs

from smt.io.paths import AnyPath

TASK_ZIP = "semeval2017-task2.zip"

_STAGE_PATTERN = "stages/*-" + "[0-9a-f]" * 16

logger = logging.getLogger(__name__)


class CacheEntry(NamedTuple):
    """A trained stage or a downloaded file."""

    path: Path
    byte_count: int


def get_cache_directory() -> Path:
    """Return the directory of trained stages and downloads: `PIVOTSIM_CACHE`, or the user's cache directory.

    If that cannot be created, as in a container without a home, it is a temporary directory of this process.
    """
    if configured := os.environ.get("PIVOTSIM_CACHE"):
        return Path(configured)
    directory = platformdirs.user_cache_path("pivotsim")
    ancestor = next(path for path in (directory, *directory.parents) if path.exists())
    if ancestor == directory or (ancestor.is_dir() and os.access(ancestor, os.W_OK)):
        return directory
    return Path(_create_temporary_cache().name)


@functools.cache
def _create_temporary_cache() -> TemporaryDirectory[str]:
    logger.warning("The cache directory is not writable, so each run trains again. Set PIVOTSIM_CACHE to keep it.")
    return TemporaryDirectory(prefix="pivotsim-")


def get_download_directory(cache: AnyPath | None = None) -> Path:
    """Return the default destination of downloads, which has the layout of a corpora directory."""
    return Path(cache or get_cache_directory()) / "fetched"


def list_cache(cache: AnyPath | None = None) -> list[CacheEntry]:
    """Return the stages and the downloads in `cache`. Other files in that directory are not listed."""
    return _list_stages(cache) + _list_files(get_download_directory(cache))


def clear_cache(cache: AnyPath | None = None, *, downloads: bool = False) -> list[CacheEntry]:
    """Delete the trained stages and, if `downloads` is set, the downloads. Return the deleted entries."""
    stages, files = _list_stages(cache), _list_files(get_download_directory(cache)) if downloads else []
    for stage in stages:
        shutil.rmtree(stage.path)
    for file in files:
        file.path.unlink()
    return stages + files


def _list_stages(cache: AnyPath | None) -> list[CacheEntry]:
    directories = filter(Path.is_dir, sorted(Path(cache or get_cache_directory()).glob(_STAGE_PATTERN)))
    return [CacheEntry(path, sum(file.byte_count for file in _list_files(path))) for path in directories]


def _list_files(directory: Path) -> list[CacheEntry]:
    return [CacheEntry(path, path.stat().st_size) for path in sorted(directory.rglob("*")) if path.is_file()]
