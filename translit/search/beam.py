"""Beam search for the words of a lexicon that are most probable for a source word under the joint model.

A hypothesis is a node of the lexicon's trie and a state of the joint model, packed into one integer with the node in
the upper 32 bits. Its priority is its log probability plus the highest log prior below its node. Hypotheses that have
consumed the same source characters share a priority queue; an insertion consumes none, and returns to its own queue.
"""

from typing import NamedTuple

import numpy as np

from smt.common.arrays import Float64s, Int32s, Int64s
from smt.common.intrinsics import int64
from smt.common.jit import jit_entry, jit_internal
from smt.corpus.coded import Corpus, Sentences
from smt.decode.containers import HEAP_ENTRY, Records, pop_heap, push_heap
from smt.lm import LanguageModel
from smt.lm.trie import END, UNIGRAM_OFFSET, UNKNOWN, Trie, score
from translit.lexicon import NO_WORD, CharacterTrie, Lexicon
from translit.mining.lattice import EPSILON
from translit.settings import SearchSettings
from translit.units import build_unit_table


class Matches(NamedTuple):
    """For each match: the row of the source word, the trie node of the target word, and log p(f, e)."""

    rows: Int64s
    nodes: Int64s
    log_probabilities: Float64s


class _SearchSpace(NamedTuple):
    joint_lm: Trie
    start_state: int
    lexicon: CharacterTrie
    units: Int32s  # indexed by source and target character
    unit_bounds: Float64s  # likewise: the assumed upper bound on the unit's log probability in any context
    beam_size: int
    beam_width: float


def find_matches(
    words: Corpus, min_priorities: Float64s, joint_lm: LanguageModel, lexicon: Lexicon, settings: SearchSettings
) -> Matches:
    """Return the matches of `words` (sequences of characters) in `lexicon`, sorted by row and then by rank.

    `min_priorities` has one pruning threshold for each prefix of each word, from the empty prefix to the whole word.
    The probabilities of all the derivations that are found for one match are summed.
    """
    units = build_unit_table(joint_lm.vocabulary, words.vocabulary.words, lexicon.characters.words)
    unigram_scores = joint_lm.arrays.probabilities[units + UNIGRAM_OFFSET].astype(np.float64)
    max_gain = np.inf if settings.max_context_gain is None else settings.max_context_gain
    bounds = np.where(units == UNKNOWN, -np.inf, np.minimum(unigram_scores + max_gain, 0))
    beam_size, beam_width = int(settings.beam_size), float(settings.beam_width)
    space = _SearchSpace(joint_lm.arrays, joint_lm.start, lexicon.trie, units, bounds, beam_size, beam_width)
    queues = np.empty((2, 2 * beam_size * (len(lexicon.characters) + 1)), HEAP_ENTRY)
    capacity = beam_size * len(words)
    output = Matches(np.empty(capacity, np.int64), np.empty(capacity, np.int64), np.empty(capacity))
    count = _search_words(words.slice(), min_priorities, space, queues[0], queues[1], output)
    keys = output.rows[:count] << 32 | lexicon.trie.word_ranks[output.nodes[:count]]
    order = np.argsort(keys, kind="stable")
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    log_probabilities = np.logaddexp.reduceat(output.log_probabilities[order], starts)
    return Matches(output.rows[order[starts]], output.nodes[order[starts]], log_probabilities)


@jit_internal
def _expand_hypothesis(
    space: _SearchSpace, hypothesis: int, log_probability: float, source: int, queue: Records, size: int, floor: float
) -> int:
    """Push each extension by a unit with the `source` character, unless it is below `floor` or outside the beam.

    Return the new size of `queue`.
    """
    node, lexicon = hypothesis >> 32, space.lexicon
    stop = lexicon.child_offsets[node + 1]
    for child in range(lexicon.child_offsets[node], stop + 1):  # the last iteration is the deletion
        target = lexicon.characters[child] if child < stop else EPSILON
        next_node = child if child < stop else node
        priority = log_probability + lexicon.log_priors[next_node]
        if size and queue[0].priority - space.beam_width > floor:
            floor = queue[0].priority - space.beam_width
        if priority + space.unit_bounds[source, target] > floor:
            unit_score, state = score(space.joint_lm, hypothesis & 0xFFFFFFFF, int64(space.units[source, target]))
            if priority + unit_score >= floor:
                size = push_heap(queue, size, priority + unit_score, next_node << 32 | state)
    return size


@jit_entry(_nrt=False)
def _search_words(
    words: Sentences,
    min_priorities: Float64s,
    space: _SearchSpace,
    queue: Records,
    next_queue: Records,
    output: Matches,
) -> int:
    """Write the complete derivations of each word to `output`, and return their number."""
    count = 0
    for row in range(len(words.offsets) - 1):
        end = words.offsets[row + 1]
        next_queue[0].priority, next_queue[0].item, next_size = 0.0, space.start_state, int64(1)
        for position in range(words.offsets[row], end + 1):
            queue, next_queue, size, next_size = next_queue, queue, next_size, int64(0)
            floor = queue[0].priority - space.beam_width
            if floor < min_priorities[position + row]:
                floor = min_priorities[position + row]
            for _ in range(space.beam_size):
                if size == 0 or queue[0].priority < floor:
                    break
                hypothesis = queue[0].item
                node = hypothesis >> 32
                total = queue[0].priority - space.lexicon.log_priors[node]
                size = _expand_hypothesis(space, hypothesis, total, int64(EPSILON), queue, pop_heap(queue, size), floor)
                if position < end:
                    source, next_floor = int64(words.tokens[position]), min_priorities[position + row + 1]
                    next_size = _expand_hypothesis(space, hypothesis, total, source, next_queue, next_size, next_floor)
                elif space.lexicon.word_ranks[node] != NO_WORD:
                    end_score = score(space.joint_lm, hypothesis & 0xFFFFFFFF, int64(END))[0]
                    output.rows[count], output.nodes[count] = row, node
                    output.log_probabilities[count] = total + end_score
                    count += 1
    return count
