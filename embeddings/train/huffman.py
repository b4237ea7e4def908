"""A word's code in the output layer: a sequence of output rows, each with a binary label."""

from typing import NamedTuple

import numpy as np

from embeddings.train.output_layer import Targets, append_target
from embeddings.train.row_algebra import jit_inline
from smt.common.arrays import Float32s, Int32s, Int64s


class OutputCodes(NamedTuple):
    """Word w has the labels `labels[w, : lengths[w]]`, each 1 or -1, on the output rows `rows[w, : lengths[w]]`."""

    rows: Int32s
    labels: Float32s
    lengths: Int64s


def build_identity_codes(word_count: int) -> OutputCodes:
    """Return the codes of negative sampling: one positive label, on the word's own row."""
    rows = np.arange(word_count, dtype=np.int32).reshape(word_count, 1)
    return OutputCodes(rows, np.ones((word_count, 1), np.float32), np.ones(word_count, np.int64))


def build_huffman_codes(counts: Int64s) -> OutputCodes:
    """Return the codes of the hierarchical softmax: each word's path in the Huffman tree of `counts`, leaf first."""
    word_count = len(counts)
    parents, code_bits = _build_huffman_tree(counts)
    root = len(parents) - 1
    nodes: Int32s = np.arange(word_count, dtype=np.int32)
    rows_by_step, labels_by_step = [], []
    while (nodes != root).any():
        rows_by_step.append(parents[nodes] - word_count)
        labels_by_step.append(code_bits[nodes])
        nodes = parents[nodes]
    labels = np.stack(labels_by_step, axis=1)
    return OutputCodes(np.stack(rows_by_step, axis=1), labels, np.count_nonzero(labels, axis=1))


def _build_huffman_tree(counts: Int64s) -> tuple[Int32s, Float32s]:
    """Return each node's parent, and its code bit as 1 or -1. Leaves come first, and the root is its own parent.

    Inner nodes are created in ascending order of count, so two sorted queues replace the heap.
    """
    leaf_count = len(counts)
    node_counts, sorted_leaves = counts.tolist(), np.argsort(counts, kind="stable").tolist()
    children: list[int] = []
    leaf_index, inner_node = 0, leaf_count
    for _ in range(leaf_count - 1):
        for _ in range(2):
            if leaf_index < leaf_count and (
                inner_node == len(node_counts) or node_counts[sorted_leaves[leaf_index]] <= node_counts[inner_node]
            ):
                children.append(sorted_leaves[leaf_index])
                leaf_index += 1
            else:
                children.append(inner_node)
                inner_node += 1
        node_counts.append(node_counts[children[-2]] + node_counts[children[-1]])
    node_count = len(node_counts)
    parents, code_bits = np.full(node_count, node_count - 1, np.int32), np.zeros(node_count, np.float32)
    parents[children] = np.arange(leaf_count, node_count).repeat(2)
    code_bits[children] = np.tile([1, -1], leaf_count - 1)
    return parents, code_bits


@jit_inline
def append_code(targets: Targets, count: int, codes: OutputCodes, word: int) -> int:
    """Append the code of `word` after the first `count` targets, and return the new count."""
    for bit in range(codes.lengths[word]):
        count = append_target(targets, count, codes.rows[word, bit], codes.labels[word, bit])
    return count
