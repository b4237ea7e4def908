"""The n best distinct translations in a lattice, by A* search from its end to its start.

A node's score is that of the best path to it, so the heuristic is exact, and paths are completed in descending order.
Of the partial paths that reach one node with the same target suffix, only the first can give a new translation. The
others are pruned there, so the many segmentations of one output cost almost nothing.
"""

from typing import NamedTuple

import numpy as np

from smt.common.arrays import Float64s, Int32s, Int64s
from smt.common.intrinsics import int64
from smt.common.jit import jit_internal
from smt.decode.containers import (
    EMPTY,
    HASH_SLOT,
    HEAP_ENTRY,
    Records,
    clear_table,
    find_or_insert_slot,
    pop_heap,
    push_heap,
)
from smt.decode.features import DISTORTION, LANGUAGE_MODEL, REORDERING, TRANSLATION
from smt.decode.options import Options
from smt.decode.search import ROOT
from smt.phrases.entries import NEXT_PHRASE, extend_hash

STEP = np.dtype(
    [
        ("suffix_hash", "u8"),  # of the target words after this node's
        ("node", "i4"),
        ("next", "i4"),  # the step of the next phrase in the translation
    ]
)
MAX_STEPS_PER_WORD = 32
"""The step budget per source word and requested translation. A list that needs more steps is returned shorter."""


class Frontier(NamedTuple):
    """The workspace of the A* search."""

    steps: Records
    queue: Records
    visited: Records


class NbestBuffers(NamedTuple):
    """The translations of a batch of sentences, concatenated."""

    counts: Int64s  # (sentences,)
    features: Float64s  # (translations, features)
    scores: Float64s
    phrase_offsets: Int64s  # the phrases of translation i are phrase_offsets[i] to phrase_offsets[i + 1]
    options: Int32s  # (phrases,)
    source_starts: Int32s  # (phrases,)


def allocate_frontier(max_length: int, nbest: int) -> Frontier:
    """Return a workspace for `nbest` translations of a sentence of up to `max_length` words."""
    steps = MAX_STEPS_PER_WORD * nbest * max_length
    return Frontier(np.empty(2 * steps + 1, STEP), np.empty(steps + 1, HEAP_ENTRY), np.empty(4 * steps, HASH_SLOT))


def allocate_buffers(lengths: Int64s, nbest: int, feature_count: int) -> NbestBuffers:
    """Return buffers for `nbest` translations of sentences with these `lengths`."""
    translation_count, phrase_count = nbest * len(lengths), nbest * int(lengths.sum())
    return NbestBuffers(
        np.zeros(len(lengths), np.int64),
        np.zeros((translation_count, feature_count)),
        np.empty(translation_count),
        np.zeros(translation_count + 1, np.int64),
        np.empty(phrase_count, np.int32),
        np.empty(phrase_count, np.int32),
    )


@jit_internal
def _write_path(options: Options, nodes: Records, steps: Records, step: int, output: NbestBuffers, row: int) -> None:
    """Write the phrases and the feature values of the path that begins at `step` to `row` of `output`."""
    phrase, previous_option = output.phrase_offsets[row], EMPTY
    while step != EMPTY:
        node = nodes[steps[step].node]
        for feature in range(output.features.shape[1]):
            if not REORDERING <= feature < TRANSLATION or feature == REORDERING + node.orientation:
                output.features[row, feature] += options.features[node.option, feature]
        if node.parent != ROOT:
            feature = REORDERING + NEXT_PHRASE + node.orientation
            output.features[row, feature] += options.features[previous_option, feature]
        for model in range(len(options.lm_tokens)):
            output.features[row, LANGUAGE_MODEL + model] += node.log_probabilities[model]
        output.features[row, DISTORTION] -= abs(node.start - nodes[node.parent].end)
        output.options[phrase], output.source_starts[phrase] = node.option, node.start
        previous_option, phrase, step = node.option, phrase + 1, steps[step].next
    output.phrase_offsets[row + 1] = phrase


@jit_internal
def find_best_paths(
    options: Options,
    nodes: Records,
    final_node: int,
    word_count: int,
    nbest: int,
    frontier: Frontier,
    output: NbestBuffers,
    row: int,
) -> int:
    """Write up to `nbest` translations to `output` from `row` on, and return the next free row.

    They end in `final_node` or in a node that is recombined with it. The sentence has `word_count` words.
    """
    steps, queue, stop = frontier.steps, frontier.queue, row + nbest
    remaining_steps = MAX_STEPS_PER_WORD * nbest * word_count
    mask = clear_table(frontier.visited, remaining_steps)
    steps[0].node, steps[0].next, steps[0].suffix_hash = final_node, EMPTY, 0
    step_count, queue_size = int64(1), push_heap(queue, int64(0), nodes[final_node].score, int64(0))
    while queue_size and row < stop:
        path_score, step = queue[0].priority, queue[0].item
        queue_size = pop_heap(queue, queue_size)
        while True:
            if not remaining_steps:
                return row
            remaining_steps -= 1
            node = nodes[steps[step].node]
            if node.next_recombined != EMPTY:
                steps[step_count] = steps[step]
                steps[step_count].node = node.next_recombined
                alternative_score = path_score - node.score + nodes[node.next_recombined].score
                queue_size = push_heap(queue, queue_size, alternative_score, step_count)
                step_count += 1
            option, suffix_hash = options.records[node.option], steps[step].suffix_hash
            for position in range(option.start + option.length - 1, option.start - 1, -1):
                suffix_hash = extend_hash(suffix_hash, int64(options.tokens[position]))
            key = extend_hash(suffix_hash, -2 - int64(node.parent))
            slot = frontier.visited[find_or_insert_slot(frontier.visited, mask, key)]
            if slot.item != EMPTY:
                break
            slot.item = step
            if node.parent == ROOT:
                _write_path(options, nodes, steps, step, output, row)
                output.scores[row] = path_score
                row += 1
                break
            parent_step = steps[step_count]
            parent_step.node, parent_step.next, parent_step.suffix_hash = node.parent, step, suffix_hash
            step, step_count = step_count, step_count + 1
    return row
