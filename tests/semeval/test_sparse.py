import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from semeval.sparse import keep_top_k, multiply_sparse_dense


@given(st.integers(0, 1000), st.integers(1, 4))
def test_sparse_operations_match_dense_ones(seed, count):
    random = np.random.default_rng(seed)
    dense = (random.random((5, 6)) * (random.random((5, 6)) < 0.6)).astype(np.float32)
    vectors = (random.normal(size=(6, 3)) * [1e-6, 1, 1e3]).astype(np.float16)
    expected = dense * (dense >= np.sort(dense)[:, [-count]])
    assert keep_top_k(csr_array(dense), count).toarray().tolist() == expected.tolist()
    product = multiply_sparse_dense(csr_array(dense), vectors)
    assert product == pytest.approx(dense @ vectors.astype(float), rel=1e-3, abs=1e-10)
