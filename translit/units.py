"""Transliterations as sequences of units, the tokens of the joint model.

A unit is a string of two characters, one from the source and one from the target. Either may be `GAP`.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from smt.common.arrays import Int32s
from smt.common.vocabulary import UNKNOWN_ID, Vocabulary
from smt.corpus.coded import Bitext, Corpus
from smt.executor import SERIAL, Executor
from translit.constants import Pair
from translit.mining.lattice import Alignments, compute_viterbi_alignments
from translit.mining.mixture import fit_mixture
from translit.settings import MiningSettings

GAP = "\N{SYMBOL FOR NULL}"


class AlignedPairs(NamedTuple):
    """Word pairs as characters, their Viterbi alignments, and those alignments as unit tokens."""

    characters: Bitext
    alignments: Alignments
    units: Corpus


def align_pairs(pairs: Sequence[Pair], settings: MiningSettings, executor: Executor = SERIAL) -> AlignedPairs:
    """Estimate unit probabilities from the normalised transliterations `pairs` by EM, and align each pair."""
    characters = Bitext.of(pairs)
    mixture = fit_mixture(characters, 0.0, settings, executor)
    alignments = compute_viterbi_alignments(characters.source.slice(), characters.target.slice(), mixture.units)
    source, target = [*characters.source.vocabulary, GAP], [*characters.target.vocabulary, GAP]
    cells = (alignments.source % len(source)).astype(np.int64) * len(target) + alignments.target % len(target)
    distinct_cells, tokens = np.unique_inverse(cells)
    units = Vocabulary(source[cell // len(target)] + target[cell % len(target)] for cell in distinct_cells.tolist())
    return AlignedPairs(characters, alignments, Corpus(units, tokens.astype(np.int32), alignments.offsets))


def join_target_characters(units: Iterable[str]) -> str:
    """Return the target word of `units`. A token of one character was copied by the decoder, and is kept."""
    return "".join([unit[-1] for unit in units]).replace(GAP, "")


def build_unit_table(units: Vocabulary, source: Sequence[str], target: Sequence[str]) -> Int32s:
    """Return the id in `units` of each pair of a `source` and a `target` character, or UNKNOWN_ID.

    The shape is (len(source) + 1, len(target) + 1); the last row and column are for `GAP`.
    """
    rows, columns = Vocabulary([*source, GAP]), Vocabulary([*target, GAP])
    cells = np.stack([rows.encode(unit[0] for unit in units), columns.encode(unit[1] for unit in units)])
    unit_ids = np.flatnonzero((cells != UNKNOWN_ID).all(axis=0))
    table = np.full((len(rows), len(columns)), UNKNOWN_ID, np.int32)
    table[*cells[:, unit_ids]] = unit_ids
    return table
