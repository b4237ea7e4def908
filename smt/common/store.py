"""Model directories: ``model.json`` with the kind, format version and settings, and a subdirectory of ``.npy`` arrays.

New arrays are written under a new name, and ``model.json`` is replaced last, atomically. So after an interrupted save
the directory holds the old model or none, never a mixture. Loading memory-maps the arrays and runs no stored code.
"""

import dataclasses
import json
import mmap
import secrets
import shutil
from enum import Enum
from pathlib import Path
from types import NoneType
from typing import Any, ClassVar, Self, Union, get_args, get_origin, get_type_hints

import numpy as np

from smt.common.spool import save_array
from smt.common.vocabulary import Vocabulary
from smt.errors import InputError
from smt.io.paths import AnyPath, check_parent_directories, is_standard_stream
from smt.io.streams import open_output

MANIFEST = "model.json"
UNFINISHED = "unfinished"
"""The subdirectory in which a training run may cache its finished stages until the model is complete."""

_ARRAY_DIRECTORY_PATTERN = "arrays-" + "[0-9a-f]" * 8
_MODEL_ENTRY_PATTERNS = (_ARRAY_DIRECTORY_PATTERN, UNFINISHED, ".lock", f".{MANIFEST}.*")


class Model:
    """Base of the frozen dataclasses that can be stored.

    Field names are the keys of the file format. To rename a field or change its meaning, here or in a nested record,
    raise ``VERSION`` and extend ``migrate_fields``.
    """

    KIND: ClassVar[str]
    VERSION: ClassVar[int] = 1

    @classmethod
    def migrate_fields(cls, fields: dict[str, Any], version: int) -> dict[str, Any]:
        """Return the `fields` of format `version` in format `version + 1`.

        `fields` holds JSON values, with arrays and packed vocabularies already memory-mapped. A nested record is a
        dictionary. A nested model is a dictionary of `kind`, `version` and `fields`, and migrates itself afterwards.
        Any value may be replaced by the finished object.
        """
        raise InputError(f"Format version {version} of {cls.KIND} has no migration. Train the model again.")

    def save(self, directory: AnyPath) -> None:
        """Write the model to `directory`, replacing a model of the same kind if there is one."""
        from filelock import FileLock

        directory = Path(directory)
        self.check_destination(directory)
        directory.mkdir(parents=True, exist_ok=True)
        with FileLock(directory / ".lock"):
            array_directory = directory / f"arrays-{secrets.token_hex(4)}"
            try:
                array_directory.mkdir()
                manifest = json.dumps(
                    {**_encode_value(self, array_directory, ""), "arrays": array_directory.name}, indent=1
                )
            except BaseException:
                shutil.rmtree(array_directory, ignore_errors=True)
                raise
            with open_output(directory / MANIFEST) as stream:
                stream.write(manifest)
            for stale_directory in set(directory.glob(_ARRAY_DIRECTORY_PATTERN)) - {array_directory}:
                shutil.rmtree(stale_directory, ignore_errors=True)

    @classmethod
    def load(cls, directory: AnyPath) -> Self:
        """Open the model in `directory`. Its arrays are memory-mapped, so the time does not depend on their size."""
        directory = Path(directory)
        if not (directory / MANIFEST).is_file():
            state = "holds no finished model" if directory.exists() else "does not exist"
            raise InputError(f"{directory} {state}: give the directory of a stored {cls.KIND}, or train one.")
        try:
            manifest = json.loads((directory / MANIFEST).read_bytes())
            return _decode_value(_map_arrays(manifest, directory / manifest["arrays"]), cls, directory)
        except InputError:
            raise
        except (ValueError, KeyError, TypeError, EOFError, FileNotFoundError) as error:
            raise InputError(
                f"{directory} is damaged or truncated ({error}): copy or train the model again."
            ) from error

    @classmethod
    def check_destination(cls, directory: AnyPath) -> None:
        """Raise `InputError` unless `directory` is new, empty or a model of this kind. Call it before training."""
        directory = Path(directory)
        if is_standard_stream(directory):
            raise InputError("A model is a directory, and cannot be written to standard output. Give a path.")
        check_parent_directories(directory)
        if not directory.exists() or (directory.is_dir() and _read_kind(directory) == cls.KIND):
            return
        if not directory.is_dir() or not all(
            any(map(entry.match, _MODEL_ENTRY_PATTERNS)) for entry in directory.iterdir()
        ):
            raise InputError(
                f"{directory} holds something other than a stored {cls.KIND}. Choose a new or empty directory."
            )


def _read_kind(directory: Path) -> str | None:
    try:
        return json.loads((directory / MANIFEST).read_bytes())["kind"]
    except OSError, ValueError, KeyError, TypeError:
        return None


def _get_field_names(record: Any) -> list[str]:
    """Return the field names of a dataclass or named tuple, given as a class or an instance; otherwise none."""
    if dataclasses.is_dataclass(record):
        return [field.name for field in dataclasses.fields(record) if field.init]
    return list(getattr(record, "_fields", ()))


def _encode_value(value: Any, array_directory: Path, name: str) -> Any:
    """Return `value` as JSON, writing each array to a file in `array_directory` that is named by its field path."""
    if isinstance(value, Vocabulary):
        value = value.packed
    if isinstance(value, np.ndarray):
        path = array_directory / f"{name[1:]}.npy"
        if not _link_cached_array(value, path):
            with open_output(path, binary=True) as stream:
                save_array(stream, value)
        return {"file": path.name, "bytes": path.stat().st_size}
    if names := _get_field_names(value):
        fields = {field: _encode_value(getattr(value, field), array_directory, f"{name}.{field}") for field in names}
        return {"kind": value.KIND, "version": value.VERSION, "fields": fields} if isinstance(value, Model) else fields
    if isinstance(value, dict):
        return {key: _encode_value(item, array_directory, f"{name}.{i}") for i, (key, item) in enumerate(value.items())}
    if isinstance(value, list | tuple):
        return [_encode_value(item, array_directory, f"{name}.{i}") for i, item in enumerate(value)]
    if isinstance(value, Enum):
        return value.value
    return value.item() if isinstance(value, np.generic) else value


def _link_cached_array(array: np.ndarray, path: Path) -> bool:
    """Hard-link `path` to the file that `array` maps, if that is a whole array of the model's `UNFINISHED` stages."""
    mapping = array.base
    if not isinstance(mapping, np.memmap) or mapping.__array_interface__ != array.__array_interface__:
        return False
    source = Path(mapping.filename or "").resolve()
    if not isinstance(mapping.base, mmap.mmap) or not source.is_relative_to(path.resolve().parents[1] / UNFINISHED):
        return False
    try:
        path.hardlink_to(source)
    except OSError:  # the file system has no hard links
        return False
    return True


def _decode_value(data: Any, hint: Any, directory: Path) -> Any:
    """The inverse of ``_encode_value``. The annotation `hint` says what to build, so a file cannot name a class."""
    origin, arguments = get_origin(hint) or hint, get_args(hint)
    if data is None:
        return None
    if origin is Union:
        return _decode_value(data, next(option for option in arguments if option is not NoneType), directory)
    if hasattr(origin, "__value__"):  # a type alias
        return _decode_value(data, origin.__value__, directory)
    if origin is Vocabulary and isinstance(data, np.ndarray):
        return Vocabulary.unpack(data)
    if _get_field_names(origin):
        if isinstance(data, origin):
            return data
        hints = get_type_hints(origin)
        fields = _read_current_fields(data, origin, directory) if issubclass(origin, Model) else data
        return origin(**{name: _decode_value(item, hints[name], directory) for name, item in fields.items()})
    if origin is dict:
        return {key: _decode_value(item, arguments[1], directory) for key, item in data.items()}
    if origin is tuple and ... not in arguments:
        return tuple(_decode_value(item, argument, directory) for item, argument in zip(data, arguments, strict=True))
    if origin in (list, tuple):
        return origin(_decode_value(item, arguments[0], directory) for item in data)
    return origin(data) if isinstance(origin, type) and issubclass(origin, Enum) else data


def _read_current_fields(data: dict[str, Any], model_class: type[Model], directory: Path) -> dict[str, Any]:
    """Return the fields of a stored model, migrated to `model_class.VERSION`."""
    if data["kind"] != model_class.KIND:
        raise InputError(
            f"{directory} holds a model of the kind {data['kind']!r}, but {model_class.KIND!r} is needed here."
        )
    if data["version"] > model_class.VERSION:
        raise InputError(
            f"{directory} holds format version {data['version']} of {model_class.KIND}, and this pivotsim reads up to "
            f"version {model_class.VERSION}: it is newer, so upgrade pivotsim."
        )
    fields = data["fields"]
    for version in range(data["version"], model_class.VERSION):
        fields = model_class.migrate_fields(fields, version)
    return fields


def rename_keys(fields: dict[str, Any], **new_names: str) -> dict[str, Any]:
    """Return `fields` with the keys in `new_names` replaced: ``rename_keys(fields, firsts="entry_offsets")``."""
    return {new_names.get(name, name): value for name, value in fields.items()}


def _map_arrays(data: Any, array_directory: Path) -> Any:
    """Return the JSON value `data` with each reference to an array file replaced by the memory-mapped array."""
    if isinstance(data, list):
        return [_map_arrays(item, array_directory) for item in data]
    if not isinstance(data, dict):
        return data
    if data.keys() == {"file", "bytes"} and isinstance(data["bytes"], int):
        return _map_array(array_directory / Path(data["file"]).name, data["bytes"])
    return {key: _map_arrays(item, array_directory) for key, item in data.items()}


def _map_array(path: Path, size: int) -> np.ndarray:
    if path.stat().st_size != size:
        raise ValueError(f"{path.name} has {path.stat().st_size} bytes, not {size}")
    # Copy-on-write, because Numba would compile each kernel a second time for read-only arrays.
    return np.asarray(np.load(path, mmap_mode="c"))
