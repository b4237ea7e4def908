"""Compiled parsing and formatting of decimal numbers in a byte buffer.

Each function that reads or writes a number at `position` returns the position after it.
"""

import math

import numpy as np

from smt.common.arrays import Bytes
from smt.common.intrinsics import int64
from smt.common.jit import jit_internal

SPACE, PLUS, MINUS, POINT, ZERO, NINE, LETTER_E = b" +-.09e"
LOWER_CASE_BIT = 32
MAX_EXPONENT = 99
POWERS_OF_TEN = np.array([float(f"1e{power}") for power in range(-MAX_EXPONENT, MAX_EXPONENT + 1)])
MAX_DECIMAL_PLACES = 13
FOUR_DIGITS = (np.c_[:10_000] // [1000, 100, 10, 1] % 10 + ZERO).astype(np.uint8).view("<u4").ravel().astype(np.uint64)


@jit_internal
def get_power_of_ten(exponent: int) -> float:
    """Return `10 ** exponent`, with `exponent` clipped to `MAX_EXPONENT` in magnitude."""
    return np.float64(POWERS_OF_TEN[max(-MAX_EXPONENT, min(exponent, MAX_EXPONENT)) + MAX_EXPONENT])


@jit_internal
def _parse_sign(text: Bytes, position: int) -> tuple[int, int]:
    negative = text[position] == MINUS
    return 1 - 2 * negative, position + (negative | (text[position] == PLUS))


@jit_internal
def parse_digits(text: Bytes, position: int, value: int) -> tuple[int, int]:
    """Return `value` with the digits that start at `position` appended."""
    while ZERO <= text[position] <= NINE:
        value = value * 10 + (text[position] - ZERO)
        position += 1
    return value, position


@jit_internal
def parse_number(text: Bytes, position: int) -> tuple[float, int]:
    """Return the number that ends at the next space; NaN if the field is no number, or has more than 18 digits."""
    sign, start = _parse_sign(text, position)
    digits, position = parse_digits(text, start, int64(0))
    count, exponent = position - start, 0
    if text[position] == POINT:
        start = position + 1
        digits, position = parse_digits(text, start, digits)
        count, exponent = count + position - start, start - position
    if text[position] | LOWER_CASE_BIT == LETTER_E:
        exponent_sign, start = _parse_sign(text, position + 1)
        power, position = parse_digits(text, start, int64(0))
        exponent += exponent_sign * power
        if not 0 < position - start <= 2:
            return math.nan, position
    if not 0 < count <= 18 or text[position] > SPACE:
        return math.nan, position
    return sign * (digits * get_power_of_ten(exponent)), position


@jit_internal
def write_eight_bytes(chunk: np.uint64, text: Bytes, position: int) -> None:
    """Write `chunk` in little-endian order. This compiles to one store instruction."""
    for index in range(8):
        text[np.uint64(position) + np.uint64(index)] = chunk >> np.uint64(8 * index)


@jit_internal
def pack_eight_digits(number: int) -> np.uint64:
    """Return `number`, which is below 10^8, as eight ASCII digits for `write_eight_bytes`."""
    high, low = divmod(np.uint32(number), np.uint32(10_000))
    return FOUR_DIGITS[np.uint32(high)] | FOUR_DIGITS[np.uint32(low)] << np.uint64(32)


@jit_internal
def write_digits(digits: int, count: int, text: Bytes, position: int) -> int:
    """Write the last `count` digits of `digits`, with leading zeros."""
    quotient, ten = np.uint64(digits), np.uint64(10)  # unsigned division is faster
    for index in range(count):
        text[np.uint64(position + count - 1 - index)] = np.uint64(ZERO) + quotient % ten
        quotient //= ten
    return position + count


@jit_internal
def write_integer(number: int, text: Bytes, position: int) -> int:
    """Write the non-negative `number`."""
    if number < 10:
        text[position] = ZERO + number
        return position + 1
    count = 2
    while number >= get_power_of_ten(count):
        count += 1
    return write_digits(number, count, text, position)


@jit_internal
def write_decimal(digits: int, decimal_places: int, text: Bytes, position: int) -> int:
    """Write `digits / 10 ** decimal_places` without trailing zeros, with an exponent if it is very large or small."""
    while decimal_places > 0 and digits % 10 == 0:
        digits, decimal_places = digits // 10, decimal_places - 1
    if 0 < decimal_places <= MAX_DECIMAL_PLACES:
        position = write_integer(int(digits / get_power_of_ten(decimal_places)), text, position)
        text[position] = POINT
        return write_digits(digits, decimal_places, text, position + 1)
    position = write_integer(digits, text, position)
    if decimal_places == 0:
        return position
    text[position], text[position + 1] = LETTER_E, MINUS if decimal_places > 0 else PLUS
    return write_integer(abs(decimal_places), text, position + 2)
