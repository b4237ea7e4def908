"""The formats of numbers and JSON that all outputs share."""

import json
import math

CONFIDENCE_DECIMALS = 3


def format_correlation(value: float | None) -> str:
    """Return `.754` for 0.754, as papers print it, and "" for None."""
    return "" if value is None else f"{value:z.3f}".replace("0.", ".")


def format_percentage(fraction: float | None) -> str:
    """Return `fraction` in percent with one decimal. Only 0 gives 0.0%, and only 1 gives 100.0%."""
    if fraction is None:
        return ""
    return f"{min(max(fraction, 0.001), 0.999) if 0 < fraction < 1 else fraction:.1%}"


def round_or_none(value: float, decimals: int) -> float | None:
    """Return `value` rounded, and None for NaN, which becomes null in JSON and an empty cell in TSV."""
    return None if math.isnan(value) else round(value, decimals)


def format_json(value: object, indent: int | None = 2) -> str:
    """Return `value` as strict JSON with a final newline; on one line if `indent` is None."""
    return json.dumps(value, indent=indent, ensure_ascii=False, allow_nan=False) + "\n"
