"""Filtering a phrase table to the entries that a development set can use, as Moses does before tuning.

Every round of tuning then reads a few megabytes, and a cluster receives no more, regardless of the size of the table.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from smt.common.arrays import Int64s, compute_offsets, concatenate_ranges
from smt.common.spool import release_pages
from smt.decode.decoder import Tokens
from smt.decode.options import match_spans
from smt.phrases import PhraseTable

_ENTRY_FIELDS = "source_starts", "source_lengths", "target_starts", "target_lengths", "scores", "counts", "reordering"
_CHUNK_COUNT = 16


def filter_table(table: PhraseTable, sentences: Sequence[Tokens]) -> PhraseTable:
    """Return the entries of `table` whose source phrases occur in `sentences`."""
    entries, offsets = table.arrays, compute_offsets(list(map(len, sentences)))
    starts, counts = match_spans(table, list(chain.from_iterable(sentences)), offsets, table.max_length)
    starts, first_spans = np.unique(starts[counts > 0], return_index=True)
    counts = counts[counts > 0][first_spans]
    rows, keys = (
        concatenate_ranges(starts, counts),
        _take_rows(entries.keys, entries.entry_offsets.searchsorted(starts)),
    )
    columns = {name: _take_rows(column, rows) for name in _ENTRY_FIELDS if len(column := getattr(entries, name))}
    return replace(table, arrays=entries._replace(keys=keys, entry_offsets=compute_offsets(counts), **columns))


def _take_rows(array: NDArray[Any], rows: Int64s) -> NDArray[Any]:
    """Return `array[rows]` for ascending `rows`, without making a memory-mapped `array` resident."""
    chunks = []
    for chunk_rows in np.array_split(rows, _CHUNK_COUNT):
        chunks.append(array[chunk_rows])
        release_pages(array)
    return np.concatenate(chunks)
