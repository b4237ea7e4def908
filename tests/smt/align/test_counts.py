from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from smt.align.counts import PairCounter, allocate_entries, build_hash_table, filter_entries, look_up_counts


def make_entries(keys, *counts):
    entries = allocate_entries(keys.shape, len(counts))
    entries["key"], entries["counts"] = keys, counts
    return entries


@given(st.lists(st.lists(st.tuples(st.integers(1, 40), st.integers(0, 40)), max_size=300), max_size=5))
def test_growing_counter_matches_collections_counter(shards):
    counter, expected = PairCounter(2, max_entries=2**20), Counter()
    for shard in shards:
        keys = np.array([source << 32 | target for source, target in shard], np.int64)
        counter.add_entries(make_entries(keys, 1, 0.5))
        expected.update(keys.tolist())
    query_keys = [*expected, 99 << 32]
    for table in (counter.table, build_hash_table(filter_entries(counter.table, 0))):
        counts = look_up_counts(table, np.array(query_keys))
        assert counts.tolist() == [[expected[key] for key in query_keys], [expected[key] / 2 for key in query_keys]]


def test_full_counter_stays_bounded_and_keeps_frequent_pairs():
    rng, counter, frequent = np.random.default_rng(0), PairCounter(1, max_entries=1024), np.arange(1, 101)
    for _ in range(100):
        keys = np.concatenate([frequent, frequent, rng.integers(1000, 2**50, 500)])
        counter.add_entries(make_entries(keys, 1))
    assert len(counter.table) == 2048
    assert (look_up_counts(counter.table, frequent) == 200).all()
