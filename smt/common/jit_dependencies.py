"""The cache key of a kernel: a digest of the functions, intrinsics, constants and types that are compiled into it."""

import hashlib
import sys
from collections.abc import Iterable, Iterator
from enum import Enum, EnumType
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, cast

import numpy as np
from numba import types
from numba.core.dispatcher import Dispatcher
from numba.core.extending import _Intrinsic

_LIBRARIES = frozenset({"numba", "llvmlite", "numpy", *sys.stdlib_module_names})


def hash_dependencies(kernel: Dispatcher, argument_types: tuple[types.Type, ...]) -> str:
    """Return a digest that changes with anything that `kernel` refers to, directly or through other functions.

    Functions and intrinsics count by their source files, constants by their values, named tuples by their fields.
    """
    return hashlib.sha256("\n".join(_describe_value((kernel, *argument_types), set())).encode()).hexdigest()


def _describe_value(value: Any, visited: set[FunctionType]) -> Iterator[str]:
    """Yield strings that identify `value` in any process. Objects that compiled code cannot embed yield nothing."""
    match value:
        case Dispatcher():
            yield from _describe_value((value.py_func, *sorted(value.targetoptions.items())), visited)
        case _Intrinsic():
            yield from _describe_value(value._defn, visited)
        case FunctionType() if value not in visited and not _is_library(value.__module__):
            visited.add(value)
            yield _hash_file(value.__code__.co_filename)
            yield from _describe_value(tuple(_find_references(value)), visited)
        case np.ndarray():
            yield f"{value.dtype} {value.shape} {hashlib.sha256(value.tobytes()).hexdigest()}"
        case tuple():
            for item in (*getattr(value, "_fields", ()), *value):
                yield from _describe_value(item, visited)
        case set() | frozenset():
            yield repr(sorted(map(repr, value)))
        case types.BaseTuple():
            yield from _describe_value((*getattr(value, "fields", ()), *cast("Iterable[types.Type]", value)), visited)
        case EnumType():
            yield repr(list(value))
        case type():
            yield f"{value.__qualname__} {getattr(value, '_fields', '')}"
        case None | int() | float() | complex() | str() | bytes() | Enum() | np.generic() | np.dtype():
            yield repr(value)


def _find_references(function: FunctionType) -> Iterator[Any]:
    """Yield the globals, module attributes, closure variables and default arguments that `function` uses."""
    names = list(dict.fromkeys(_find_names(function.__code__)))
    namespaces = [function.__globals__]
    for namespace in namespaces:  # grows by the modules that it refers to
        for value in (namespace[name] for name in names if name in namespace):
            if not isinstance(value, ModuleType):
                yield value
            elif not _is_library(value.__name__) and all(vars(value) is not known for known in namespaces):
                namespaces.append(vars(value))
    yield from (cell.cell_contents for cell in function.__closure__ or ())
    yield function.__defaults__


def _find_names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _find_names(constant)


def _is_library(module_name: str) -> bool:
    return module_name.partition(".")[0] in _LIBRARIES


@cache
def _hash_file(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()
