"""Stack search (Koehn et al. 2003) for one sentence, with each stack filled best first as in cube pruning.

Stack k holds partial translations (nodes) of k source words. An *edge* joins a node to a span that may come next, and
enumerates the span's options in order. The edges into a stack are queued by a score that is exact except for the
language models; only the first `pop_limit` extensions are scored in full, and the best of those enter the stack.
Recombined nodes are kept in a linked list, which makes the stacks a lattice for n-best search.
"""

from typing import NamedTuple

import numpy as np

from smt.common.arrays import Float64s, Int32s
from smt.common.intrinsics import int64
from smt.common.jit import jit_internal
from smt.decode.containers import (
    EMPTY,
    HASH_SLOT,
    HEAP_ENTRY,
    Records,
    clear_table,
    find_or_insert_slot,
    heapify,
    pop_heap,
    sift_down,
)
from smt.decode.coverage import classify_orientation, compute_future_costs, cover_span, sum_future_costs
from smt.decode.options import LanguageModels, Options, score_phrase
from smt.phrases.entries import DISCONTINUOUS, MONOTONE, NEXT_PHRASE, extend_hash

NODE = np.dtype(
    [
        ("score", "f8"),
        ("future_cost", "f8"),  # the estimated score of the rest of the translation
        ("mask", "i8"),  # with `gap`, the coverage
        ("gap", "i4"),
        ("start", "i4"),  # of the last phrase's source span
        ("end", "i4"),
        ("orientation", "i4"),
        ("option", "i4"),
        ("states", "i4", 3),  # of the language models
        ("log_probabilities", "f4", 3),  # of the last phrase under each language model
        ("parent", "i4"),
        ("next_recombined", "i4"),  # the next best node with the same recombination key
    ],
    align=True,
)
ROOT = 0


class SearchParameters(NamedTuple):
    """The scalars that are the same for every sentence."""

    stack_size: int
    pop_limit: int
    distortion_limit: int
    distortion_weight: float
    has_reordering: bool


class Lattice(NamedTuple):
    """The workspace of the search, allocated once per batch."""

    nodes: Records
    stacks: Int32s  # (words + 1, stack size) node indices
    stack_sizes: Int32s  # (words + 1,)
    future_costs: Float64s  # see `compute_future_costs`
    edges: Records  # of NODE: `option` is the next one to try, and `score` excludes that option's
    edge_queue: Records
    extensions: Records  # of NODE: scored in full, before recombination and pruning
    extension_queue: Records
    recombination_table: Records


def allocate_lattice(parameters: SearchParameters, max_length: int, max_phrase_length: int) -> Lattice:
    """Return a workspace for sentences of up to `max_length` words."""
    edge_count = parameters.stack_size * max_phrase_length * min(max_length, parameters.distortion_limit + 1)
    return Lattice(
        np.empty(max_length * parameters.pop_limit + 1, NODE),
        np.empty((max_length + 1, parameters.stack_size), np.int32),
        np.empty(max_length + 1, np.int32),
        np.empty((max_length + 1, parameters.distortion_limit + 1)),
        np.empty(edge_count, NODE),
        np.empty(edge_count, HEAP_ENTRY),
        np.empty(parameters.pop_limit, NODE),
        np.empty(parameters.pop_limit, HEAP_ENTRY),
        np.empty(4 * parameters.pop_limit, HASH_SLOT),
    )


@jit_internal
def _queue_edges(parameters: SearchParameters, options: Options, spans: Int32s, lattice: Lattice, stack: int) -> int:
    """Queue every edge that covers `stack` words with one more phrase, and return the number of edges."""
    limit, count = parameters.distortion_limit, int64(0)
    for length in range(1, min(spans.shape[1], stack) + 1):
        for index in range(lattice.stack_sizes[stack - length]):
            parent = lattice.stacks[stack - length, index]
            node = lattice.nodes[parent]
            # A phrase that leaves the gap open must end within the limit of it, or the gap could not be reached.
            for start in range(node.gap, min(node.gap + max(limit - length, 0), len(spans) - length) + 1):
                overlap = (node.mask >> (start - node.gap)) & ((1 << length) - 1)
                if overlap or spans[start, length - 1] < 0 or abs(start - node.end) > limit:
                    continue
                edge = lattice.edges[count]
                edge.parent, edge.option, edge.start, edge.end = parent, spans[start, length - 1], start, start + length
                edge.gap, edge.mask = cover_span(node.gap, node.mask, start, start + length)
                edge.orientation = classify_orientation(node.start, node.end, start, start + length)
                edge.score = node.score - parameters.distortion_weight * abs(start - node.end)
                if parent != ROOT:
                    edge.score += options.reordering[node.option, NEXT_PHRASE + edge.orientation]
                # The jump back to the gap is certain, so it is part of the future cost (Moore and Quirk 2007).
                edge.future_cost = sum_future_costs(lattice.future_costs, edge.gap, edge.mask)
                edge.future_cost -= parameters.distortion_weight * abs(edge.end - edge.gap) * (edge.gap < len(spans))
                lattice.edge_queue[count].priority = _estimate_edge_score(options, edge)
                lattice.edge_queue[count].item = count
                count += 1
    heapify(lattice.edge_queue, count)
    return count


@jit_internal
def _estimate_reordering_score(options: Options, node: Records) -> float:
    """Return the likely reordering score of the last phrase of `node` with respect to the next phrase."""
    return options.reordering[node.option, NEXT_PHRASE + (MONOTONE if node.end == node.gap else DISCONTINUOUS)]


@jit_internal
def _estimate_edge_score(options: Options, edge: Records) -> float:
    """Return the estimated score of a complete translation that takes the next option of `edge`."""
    reordering = options.reordering[edge.option, edge.orientation] + _estimate_reordering_score(options, edge)
    return edge.score + edge.future_cost + options.records[edge.option].estimate + reordering


@jit_internal
def _score_extensions(
    pop_limit: int, options: Options, language_models: LanguageModels, lattice: Lattice, edge_count: int, is_final: bool
) -> int:
    """Score in full and queue the `pop_limit` extensions with the best estimates. Return their number."""
    queue, count = lattice.edge_queue, int64(0)
    while edge_count and count < pop_limit:
        edge = lattice.edges[queue[0].item]
        lattice.extensions[count] = edge
        node, option = lattice.extensions[count], options.records[edge.option]
        node.score += option.score + options.reordering[node.option, node.orientation]
        node.next_recombined = EMPTY
        for model in range(len(language_models.weights)):
            lm, state = language_models.tries[model], int64(lattice.nodes[node.parent].states[model])
            log_probability, state = score_phrase(lm, state, options.lm_tokens[model], option, is_final)
            node.log_probabilities[model], node.states[model] = log_probability, state
            node.score += language_models.weights[model] * node.log_probabilities[model]
        heuristic = 0.0 if is_final else node.future_cost + _estimate_reordering_score(options, node)
        lattice.extension_queue[count].priority = node.score + heuristic
        lattice.extension_queue[count].item = count
        count += 1
        if option.is_last:
            edge_count = pop_heap(queue, edge_count)
        else:
            edge.option += 1
            sift_down(queue, edge_count, int64(0), _estimate_edge_score(options, edge), queue[0].item)
    heapify(lattice.extension_queue, count)
    return count


@jit_internal
def _compute_recombination_key(options: Options, node: Records, has_reordering: bool) -> np.uint64:
    """Return a hash of all the state of `node` that the score of the rest of a translation depends on."""
    key = extend_hash(np.uint64(0), node.mask)
    key = extend_hash(extend_hash(key, int64(node.gap)), int64(node.end))
    for model in range(len(options.lm_tokens)):
        key = extend_hash(key, int64(node.states[model]))
    if has_reordering:
        key = extend_hash(key, int64(max(node.start, node.gap)))  # the start matters only while a swap is possible
        for column in range(NEXT_PHRASE, 2 * NEXT_PHRASE):
            key = extend_hash(key, int64(options.reordering[node.option, column] * 1e12))
    return key


@jit_internal
def _recombine_extensions(
    parameters: SearchParameters,
    options: Options,
    lattice: Lattice,
    extension_count: int,
    stack: int,
    is_final: bool,
    node_count: int,
) -> int:
    """Move extensions into the lattice, best first, until `stack` is full. Return the new `node_count`."""
    mask, size = clear_table(lattice.recombination_table, extension_count), 0
    while extension_count and (is_final or size < parameters.stack_size):
        lattice.nodes[node_count] = lattice.extensions[lattice.extension_queue[0].item]
        extension_count = pop_heap(lattice.extension_queue, extension_count)
        node = lattice.nodes[node_count]
        key = np.uint64(0) if is_final else _compute_recombination_key(options, node, parameters.has_reordering)
        slot = lattice.recombination_table[find_or_insert_slot(lattice.recombination_table, mask, key)]
        if slot.item == EMPTY:
            lattice.stacks[stack, size] = node_count
            size += 1
        else:
            lattice.nodes[slot.item].next_recombined = node_count
        slot.item = node_count
        node_count += 1
    lattice.stack_sizes[stack] = size
    return node_count


@jit_internal
def fill_stacks(
    parameters: SearchParameters, options: Options, spans: Int32s, language_models: LanguageModels, lattice: Lattice
) -> int:
    """Search the sentence whose rows of `options.spans` are `spans`. Return the final node of its best translation."""
    compute_future_costs(spans, options.records, lattice.future_costs)
    root = lattice.nodes[ROOT]
    root.score, root.gap, root.mask, root.start, root.end = 0.0, 0, 0, EMPTY, 0
    for model in range(len(language_models.weights)):
        root.states[model] = language_models.start_state
    lattice.stacks[0, 0], lattice.stack_sizes[0] = ROOT, 1
    node_count = int64(1)
    for stack in range(1, len(spans) + 1):
        is_final = stack == len(spans)
        edge_count = _queue_edges(parameters, options, spans, lattice, stack)
        count = _score_extensions(parameters.pop_limit, options, language_models, lattice, edge_count, is_final)
        node_count = _recombine_extensions(parameters, options, lattice, count, stack, is_final, node_count)
    return lattice.stacks[len(spans), 0]
