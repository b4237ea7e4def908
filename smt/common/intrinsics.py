"""Compiler intrinsics that kernels share: integer widening and cache prefetching."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

int64 = cast(Callable[[Any], int], np.int64)
"""Widens an integer. Numba would compile the callee again for each narrow type or literal that it is given."""

PREFETCH_DISTANCE = 16
"""The number of loop iterations that hide the latency of a cache miss."""


def emit_prefetch(builder: Any, address: Any, level: int) -> None:
    """Emit, with the LLVM `builder`, an instruction that prefetches `address` into the CPU cache of `level` (1-3)."""
    read_access, locality, data_cache = map(cgutils.int32_t, (0, 4 - level, 1))
    operands = [builder.bitcast(address, cgutils.voidptr_t), read_access, locality, data_cache]
    function_type = ir.FunctionType(ir.VoidType(), [operand.type for operand in operands])
    builder.call(cgutils.get_or_insert_function(builder.module, function_type, "llvm.prefetch.p0"), operands)


def _define_prefetch(_: Any, array: Any, index: Any) -> Any:
    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        emit_prefetch(builder, builder.gep(data, [context.cast(builder, arguments[1], index, types.intp)]), level=1)
        return context.get_dummy_value()

    return types.void(array, index), generate_code


prefetch = cast(Callable[[Any, Any], None], intrinsic(_define_prefetch))
"""`prefetch(array, index)` starts loading `array.flat[index]`, so that a loop's cache misses overlap.

`array` is C-contiguous. An `index` out of range has no effect.
"""
