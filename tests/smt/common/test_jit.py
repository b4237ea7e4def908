import os
import subprocess
import sys
from pathlib import Path

import pytest
from numba.core.caching import _CacheLocator

from smt.common.jit import jit_entry

DEPENDENCIES = """
from typing import NamedTuple

import numpy as np
from numba import types
from numba.extending import intrinsic

from smt.common.jit import jit_internal

SCALAR = 3
TABLE = np.array([3])
ATTRIBUTE = 3


class Pair(NamedTuple):
    first: int
    second: int


@jit_internal
def get_callee_value():
    return 3


@intrinsic
def get_intrinsic_value(_):
    return types.int64(), lambda context, *_: context.get_constant(types.int64, 3)
"""
KERNELS = """
import dependencies
from dependencies import SCALAR, TABLE, Pair, get_callee_value, get_intrinsic_value

from smt.common.jit import jit_entry


@jit_entry
def read_scalar():
    return SCALAR


@jit_entry
def read_table():
    return TABLE[0]


@jit_entry
def read_attribute():
    return dependencies.ATTRIBUTE


@jit_entry
def call_function():
    return get_callee_value()


@jit_entry
def call_intrinsic():
    return get_intrinsic_value()


@jit_entry
def read_field(pair):
    return pair.first


kernels = read_scalar, read_table, read_attribute, call_function, call_intrinsic, read_field
print(*(kernel() for kernel in kernels[:-1]), read_field(Pair(3, 4)))
print(sum(len(kernel.stats.cache_hits) for kernel in kernels))
"""


def run_kernels(directory, dependencies):
    (directory / "dependencies.py").write_text(dependencies)
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[3])}
    command = [sys.executable, "-B", "kernels.py"]
    return subprocess.check_output(command, cwd=directory, env=environment, text=True).splitlines()


def test_cache_is_invalidated_by_constants_callees_intrinsics_and_fields_of_other_modules(tmp_path):
    (tmp_path / "kernels.py").write_text(KERNELS)
    assert run_kernels(tmp_path, DEPENDENCIES) == ["3 3 3 3 3 3", "0"]
    assert run_kernels(tmp_path, DEPENDENCIES) == ["3 3 3 3 3 3", "6"]
    changed = DEPENDENCIES.replace("3", "4").replace("first: int\n    second", "second: int\n    first")
    assert run_kernels(tmp_path, changed) == ["4 4 4 4 4 4", "0"]


@pytest.mark.parametrize("target", [(_CacheLocator, "ensure_cache_path"), (os, "replace")], ids=["read-only", "full"])
def test_kernel_runs_if_the_cache_cannot_be_written(monkeypatch, target):
    def raise_os_error(*_):
        raise OSError

    def add_one(value):
        return value + 1

    monkeypatch.setattr(*target, raise_os_error)
    assert jit_entry(add_one)(1) == 2
