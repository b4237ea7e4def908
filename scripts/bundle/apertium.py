"""The bilingual dictionaries of Apertium, which Debian ships as compiled transducers."""

import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from .tables import Pair

Arc = tuple[int, int, str, str]
"""Source state, target state, input symbol and output symbol."""


def read_transducer(path: Path) -> list[Pair]:
    """Return the pairs of lemmas in the compiled dictionary at `path`. Needs lttoolbox's `lt-print`."""
    text = subprocess.run(["lt-print", path], check=True, capture_output=True, text=True).stdout
    return sorted({pair for section in text.split("\n--\n") for pair in list_lemma_pairs(section)})


def list_lemma_pairs(att_text: str) -> Iterator[Pair]:
    """Yield what each path of a transducer in AT&T format reads and writes before its first tags.

    Paths through cycles are skipped: they are regular expressions for numbers and abbreviations.
    """
    rows = (line.split("\t") for line in att_text.splitlines())
    arcs = [(int(row[0]), int(row[1]), row[2], row[3]) for row in rows if len(row) > 3]
    cyclic_states = _find_cyclic_states(arcs)
    outgoing = defaultdict(list)
    for arc in arcs:
        outgoing[arc[0]].append(arc[1:])
    stack = [(0, "", "")]
    while stack:
        state, term, translation = stack.pop()
        for target, input_symbol, output_symbol in outgoing[state]:
            extended = _append_symbol(term, input_symbol), _append_symbol(translation, output_symbol)
            if extended[0].endswith("<") and extended[1].endswith("<"):
                yield extended[0][:-1], extended[1][:-1]
            elif target not in cyclic_states and not (input_symbol.isdigit() or (extended[0][-2:].isupper() and term)):
                stack.append((target, *extended))


def _append_symbol(text: str, symbol: str) -> str:
    """A final `<` marks a lemma as complete."""
    return text if text.endswith("<") or symbol in ("ε", "#") else text + symbol[0]


def _find_cyclic_states(arcs: list[Arc]) -> set[int]:
    sources, targets = np.array([arc[:2] for arc in arcs]).T
    state_count = max(sources.max(), targets.max()) + 1
    graph = coo_array((np.ones(len(arcs)), (sources, targets)), (state_count, state_count))
    _, components = connected_components(graph, connection="strong")
    return set(sources[components[sources] == components[targets]].tolist())
