from collections import Counter

import numpy as np
import pytest

from smt.common import counting, spool
from smt.common.counting import Counts, ExternalCounter, argsort_rows, reduce_by_key
from smt.common.spool import Spool, save_array


def make_random_counts(seed, size, max_value, width=3):
    generator = np.random.default_rng(seed)
    values = np.append(generator.integers(0, max_value, 11, endpoint=True), max_value)
    rows = generator.choice(values, (size, width)).astype(np.uint32)
    return Counts(rows, generator.integers(1, 5, size).astype(np.float32))


@pytest.mark.parametrize("max_value", [0, 3, 70_000, 2**32 - 1])
@pytest.mark.parametrize("size", [0, 1, 1000])
def test_argsort_rows_matches_lexsort(size, max_value):
    rows = make_random_counts(0, size, max_value, width=6).rows
    assert argsort_rows(rows, 5).tolist() == np.lexsort(rows.T[4::-1]).tolist()


def test_columns_after_the_key_come_from_its_first_occurrence():
    rows, totals = reduce_by_key(
        Counts(np.array([[2, 1, 9], [1, 1, 8], [2, 1, 7]], np.uint32), np.ones(3, np.float32)), 2
    )
    assert rows.tolist() == [[1, 1, 8], [2, 1, 9]]
    assert totals.tolist() == [1, 2]


@pytest.mark.parametrize("memory", [0, 20_000, 2**30])
@pytest.mark.parametrize("max_value", [1, 2**32 - 2])
def test_merged_blocks_equal_a_counter_whether_or_not_they_spill(monkeypatch, memory, max_value):
    monkeypatch.setattr(counting, "BLOCK_ROWS", 8)
    monkeypatch.setattr(counting, "FENCE_ROWS", 4)
    counter, expected = ExternalCounter(memory), Counter()
    for seed, size in enumerate([900, 0, 1, 2000, 70]):
        counts = make_random_counts(seed % 2, size, max_value)
        counter.add(reduce_by_key(counts, 3))
        for row, total in zip(counts.rows.tolist(), counts.totals.tolist(), strict=True):
            expected[tuple(row)] += total
    blocks = [reduce_by_key(block, 3) for block in counter.iter_blocks()]
    merged = [
        (tuple(row), total) for block in blocks for row, total in zip(block.rows.tolist(), block.totals, strict=True)
    ]
    assert merged == sorted(expected.items())
    prefixes = [{tuple(row) for row in block.rows[:, :2].tolist()} for block in blocks]
    assert sum(map(len, prefixes)) == len(set().union(*prefixes))
    assert len(blocks) > 1 or max_value == 1


@pytest.mark.parametrize(("memory", "spilled"), [(0, True), (200, True), (2**20, False)])
def test_spool_round_trip(memory, spilled):
    batches = [make_random_counts(size, size, 99) for size in (10, 0, 30)]
    batch_spool = Spool(memory)
    for batch in batches:
        batch_spool.append(batch)
        assert batch_spool.read([(0, 1)]).totals[0] == batches[0].totals[0]
    assert batch_spool.spilled == spilled
    assert [batch.rows.tolist() for batch in batch_spool.iter_batches()] == [batch.rows.tolist() for batch in batches]
    assert np.array_equal(batch_spool.concatenate().rows, np.concatenate([batch.rows for batch in batches]))


@pytest.mark.parametrize("memory", [0, 2**20])
def test_save_array_round_trips_in_memory_and_mapped_arrays(tmp_path, monkeypatch, memory):
    monkeypatch.setattr(spool, "CHUNK_BYTES", 5000)
    batch_spool, batch = Spool(memory), make_random_counts(0, 3000, 99)
    batch_spool.append(batch)
    rows = batch_spool.concatenate().rows
    with (tmp_path / "rows.npy").open("wb") as stream:
        save_array(stream, rows)
    assert np.array_equal(np.load(tmp_path / "rows.npy"), batch.rows)
    assert np.array_equal(rows, batch.rows)
