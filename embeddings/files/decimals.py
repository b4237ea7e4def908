"""Compiled conversion of float32 rows to and from decimal text, which dominates the time for a text vector file."""

import math

import numpy as np

from smt.common.arrays import Bytes, Float32s, Int64s
from smt.common.jit import jit_entry, jit_internal
from smt.plaintext.decimals import MINUS, SPACE, ZERO, get_power_of_ten, parse_number, write_decimal

_NEWLINE = ord("\n")
_MAX_NUMBER_LENGTH = len(" -0.0000123456789")


def parse_rows(lines: list[str], dimension: int) -> Float32s:
    """Return shape (len(lines), dimension). A line that is not `dimension` space-separated numbers has a NaN."""
    matrix = np.empty((len(lines), dimension), np.float32)
    _parse_rows(np.frombuffer("\n".join([*lines, ""]).encode(errors="replace"), np.uint8), matrix)
    return matrix


def format_rows(matrix: Float32s) -> list[memoryview]:
    """Return each finite row of `matrix` as the text after its key, with enough digits to be read back exactly."""
    text = np.empty(len(matrix) * (matrix.shape[1] * _MAX_NUMBER_LENGTH + 1), np.uint8)
    ends = np.empty(len(matrix), np.int64)
    _format_rows(np.array(matrix, np.float32, order="C"), text, ends)
    offsets = [0, *ends.tolist()]
    return [text.data[offsets[row] : offsets[row + 1]] for row in range(len(matrix))]


@jit_internal
def _skip_spaces(text: Bytes, position: int) -> int:
    while text[position] == SPACE:
        position += 1
    return position


@jit_entry
def _parse_rows(text: Bytes, matrix: Float32s) -> None:
    position = 0
    for row in range(matrix.shape[0]):
        for column in range(matrix.shape[1]):
            matrix[row, column], position = parse_number(text, _skip_spaces(text, position))
        position = _skip_spaces(text, position)
        while text[position] != _NEWLINE:
            matrix[row, 0] = math.nan
            position += 1
        position += 1


@jit_internal
def _find_significant_digits(magnitude: np.float32) -> tuple[int, int]:
    """Return the 7 to 9 digits, as an integer, and the decimal places that reproduce a positive `magnitude`."""
    exponent = math.floor(math.log10(np.float64(magnitude)))
    digits = decimal_places = 0
    for digit_count in range(7, 10):
        decimal_places = digit_count - 1 - exponent
        digits = int(magnitude * get_power_of_ten(decimal_places) + 0.5)
        if np.float32(digits * get_power_of_ten(-decimal_places)) == magnitude:
            break
    return digits, decimal_places


@jit_internal
def _format_number(value: np.float32, text: Bytes, position: int) -> int:
    if value == 0:
        text[position] = ZERO
        return position + 1
    text[position] = MINUS  # overwritten if `value` is positive, which is cheaper than an unpredictable branch
    digits, decimal_places = _find_significant_digits(abs(value))
    return write_decimal(digits, decimal_places, text, position + int(value < 0))


@jit_entry
def _format_rows(matrix: Float32s, text: Bytes, ends: Int64s) -> None:
    position = 0
    for row in range(matrix.shape[0]):
        for column in range(matrix.shape[1]):
            text[position] = SPACE
            position = _format_number(matrix[row, column], text, position + 1)
        text[position] = _NEWLINE
        position += 1
        ends[row] = position
