"""A cache of finished training stages, from which an interrupted or repeated run resumes."""

import dataclasses
import hashlib
import json
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np

from smt.common.store import Model
from smt.errors import InputError
from smt.io.paths import AnyPath


class Cache:
    """A directory of stored models, each keyed by its name, its `key`, its kind and its format version."""

    def __init__(self, directory: AnyPath) -> None:
        self.directory = Path(directory)

    def find[Stage: Model](self, model_class: type[Stage], name: str, key: Any) -> Stage | None:
        """Return the model stored for `name` and `key`; None if it is missing or damaged."""
        try:
            return model_class.load(self._get_path(model_class, name, key))
        except InputError:
            return None

    def get_or_build[Stage: Model](
        self, model_class: type[Stage], name: str, key: Any, build: Callable[[], Stage]
    ) -> Stage:
        """Return the model stored for `name` and `key`, storing the result of `build` first if there is none.

        `key` holds every input and setting that the model depends on (see `compute_digest`). While one process
        builds, others wait for it.
        """
        if (model := self.find(model_class, name, key)) is not None:
            return model

        from filelock import FileLock

        path = self._get_path(model_class, name, key)
        self.directory.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{path}.lock"):
            if (model := self.find(model_class, name, key)) is not None:
                return model
            shutil.rmtree(path, ignore_errors=True)
            build().save(path)
        return model_class.load(path)

    def _get_path(self, model_class: type[Model], name: str, key: Any) -> Path:
        return self.directory / f"{name}-{compute_digest([model_class.KIND, model_class.VERSION, key])}"


def compute_digest(key: Any) -> str:
    """Return 16 hexadecimal digits that identify `key`, which consists of JSON values and dataclasses of them."""
    return hashlib.sha256(json.dumps(key, sort_keys=True, default=dataclasses.asdict).encode()).hexdigest()[:16]


def hash_contents(inputs: Iterable[AnyPath | np.ndarray]) -> str:
    """Return a digest of the content of the files and arrays in `inputs`. Timestamps and file names do not count."""
    digests = []
    for source in inputs:
        if isinstance(source, np.ndarray):
            digests.append(hashlib.sha256(np.ascontiguousarray(source).data).hexdigest())
        else:
            with Path(source).open("rb") as stream:
                digests.append(hashlib.file_digest(stream, "sha256").hexdigest())
    return compute_digest(digests)
