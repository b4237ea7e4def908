"""SIMD vectors of float32, as Numba intrinsics.

The compiler's own vectorisation of a loop over one short row adds alias checks, a prologue and a remainder, which cost
as much as the loop. These intrinsics emit portable LLVM vector instructions, which LLVM splits over the registers of
AVX-512, AVX2 or NEON. A `width` must be a compile-time constant. There is no bounds checking: matrices must be
C-contiguous float32, with a row length that is a multiple of `VECTOR_WIDTH`.
"""

from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, register_model

from smt.common.intrinsics import emit_prefetch

VECTOR_WIDTH = 64
HALF_WIDTH = VECTOR_WIDTH // 2
QUARTER_WIDTH = VECTOR_WIDTH // 4
"""The narrower widths are for loops that keep several vectors in registers."""

_FLOAT, _INDEX = ir.FloatType(), ir.IntType(32)
_FLOATS_PER_CACHE_LINE = 16


class _VectorType(types.Type):
    """The Numba type of an LLVM vector of `width` floats."""

    def __init__(self, width: int) -> None:
        super().__init__(f"float32x{width}")
        self.width = width


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector_type: _VectorType) -> None:
        super().__init__(manager, vector_type, ir.VectorType(_FLOAT, vector_type.width))


IntrinsicDefinition = tuple[Any, Callable[..., Any]]
"""What an intrinsic returns for the types of its arguments: a signature, and a function that emits the code."""
intrinsic: Callable[[Callable[..., IntrinsicDefinition]], Callable[..., Any]] = extending.intrinsic(prefer_literal=True)


def _emit_address(context: Any, builder: Any, signature: Any, arguments: Sequence[Any], pointee: Any) -> Any:
    """Return the address of `matrix[row, column]`, the first three `arguments`, as a pointer to `pointee`."""
    array_type = signature.args[0]
    matrix = context.make_array(array_type)(context, builder, arguments[0])
    address = cgutils.get_item_pointer(context, builder, array_type, matrix, arguments[1:3])
    return builder.bitcast(address, pointee.as_pointer())


def _emit_call(builder: Any, name: str, result_type: Any, arguments: Sequence[Any], **flags: Any) -> Any:
    function_type = ir.FunctionType(result_type, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, function_type, name), arguments, **flags)


@intrinsic
def load_vector(_: Any, matrix: Any, row: Any, column: Any, width: Any) -> IntrinsicDefinition:
    """Return `matrix[row, column : column + width]`."""

    def emit_code(context: Any, builder: Any, signature: Any, arguments: Sequence[Any]) -> Any:
        vector_type = context.get_value_type(signature.return_type)
        return builder.load(_emit_address(context, builder, signature, arguments, vector_type), align=4)

    return _VectorType(width.literal_value)(matrix, types.intp, types.intp, width), emit_code


@intrinsic
def store_vector(_: Any, matrix: Any, row: Any, column: Any, vector: Any) -> IntrinsicDefinition:
    """Write `vector` to `matrix[row, column:]`."""

    def emit_code(context: Any, builder: Any, signature: Any, arguments: Sequence[Any]) -> None:
        builder.store(arguments[3], _emit_address(context, builder, signature, arguments, arguments[3].type), align=4)

    return types.void(matrix, types.intp, types.intp, vector), emit_code


@intrinsic
def prefetch_vector(_: Any, matrix: Any, row: Any, column: Any, width: Any) -> IntrinsicDefinition:
    """Start loading `matrix[row, column : column + width]` into the L2 cache."""

    def emit_code(context: Any, builder: Any, signature: Any, arguments: Sequence[Any]) -> None:
        start = _emit_address(context, builder, signature, arguments, _FLOAT)
        for offset in range(0, width.literal_value, _FLOATS_PER_CACHE_LINE):
            emit_prefetch(builder, builder.gep(start, [_INDEX(offset)]), level=2)

    return types.void(matrix, types.intp, types.intp, width), emit_code


@intrinsic
def broadcast_scalar(_: Any, scalar: Any, width: Any) -> IntrinsicDefinition:
    """Return a vector with `scalar` in each of its `width` lanes."""

    def emit_code(context: Any, builder: Any, signature: Any, arguments: Sequence[Any]) -> Any:
        vector = builder.insert_element(context.get_value_type(signature.return_type)(None), arguments[0], _INDEX(0))
        return builder.shuffle_vector(vector, vector, ir.VectorType(_INDEX, width.literal_value)(None))

    return _VectorType(width.literal_value)(types.float32, width), emit_code


@intrinsic
def multiply_add(_: Any, first: Any, second: Any, addend: Any) -> IntrinsicDefinition:
    """Return `first * second + addend`, lane by lane."""

    def emit_code(context: Any, builder: Any, signature: Any, arguments: Sequence[Any]) -> Any:
        return _emit_call(builder, f"llvm.fmuladd.v{first.width}f32", arguments[0].type, arguments)

    return first(first, first, first), emit_code


@intrinsic
def sum_lanes(_: Any, vector: Any) -> IntrinsicDefinition:
    """Return the sum of the lanes of `vector`, added in any order."""

    def emit_code(context: Any, builder: Any, signature: Any, arguments: Sequence[Any]) -> Any:
        name = f"llvm.vector.reduce.fadd.v{vector.width}f32"
        return _emit_call(builder, name, _FLOAT, [_FLOAT(-0.0), arguments[0]], fastmath=("reassoc",))

    return types.float32(vector), emit_code
