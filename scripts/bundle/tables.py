"""Writing the bundle's text files."""

import lzma
from collections.abc import Iterable, Sequence
from pathlib import Path

Pair = tuple[str, str]


def write_table(path: Path, rows: Iterable[Sequence[str]]) -> None:
    """Write tab-separated rows, compressed with the settings that suit text best."""
    text = "".join("\t".join(row) + "\n" for row in rows)
    filters = [{"id": lzma.FILTER_LZMA2, "preset": 7, "pb": 0}]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(lzma.compress(text.encode(), filters=filters))
