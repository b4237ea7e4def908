"""Sentence pairs from NLTK's sample of Europarl, whose files are not aligned."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_ndtr

from .tables import Pair

DIRECTORY_NAMES = {"de": "german", "es": "spanish", "it": "italian"}
BEAD_PRIORS = {(1, 1): 0.89, (1, 2): 0.045, (2, 1): 0.045, (2, 2): 0.011, (1, 3): 0.002, (3, 1): 0.002, (1, 0): 0.005}
VARIANCE = 6.8  # of a translation's length, per character
BAND_WIDTH = 400  # sentences on either side of the diagonal


def align_sentences(directory: Path, language: str) -> Iterator[Pair]:
    """Yield each one-to-one bead that lies between two others: most errors are next to other kinds of bead."""
    for english_path in sorted((directory / "english").iterdir()):
        path = directory / DIRECTORY_NAMES[language] / f"{english_path.stem}.{language}"
        if not path.exists():
            continue
        source, english = (file.read_text().strip().splitlines() for file in (path, english_path))
        if abs(len(source) - len(english)) > len(english) / 8:  # a sitting that is cut short on one side
            continue
        boundaries = align_by_length(*(np.array([len(line) for line in lines]) for lines in (source, english)))
        is_one_to_one = [
            (row - previous_row, column - previous_column) == (1, 1)
            for (previous_row, previous_column), (row, column) in pairwise(boundaries)
        ]
        for position, (row, column) in enumerate(boundaries[1:-2]):
            if all(is_one_to_one[position : position + 3]):
                yield source[row], english[column]


def align_by_length(source: NDArray[np.int64], target: NDArray[np.int64]) -> list[tuple[int, int]]:
    """Return the bead boundaries of the best alignment of two texts' sentence lengths (Gale and Church 1993)."""
    source_ends = np.append(0, source.cumsum()) * target.sum() / source.sum()
    target_ends = np.append(0, target.cumsum())
    cost = np.full((len(source) + 1, len(target) + 1), np.inf)
    choice = np.zeros(cost.shape, np.int8)
    cost[0, 0] = 0
    for row in range(1, len(source) + 1):
        diagonal = row * len(target) // len(source)
        for bead, ((source_count, target_count), prior) in enumerate(BEAD_PRIORS.items()):
            if source_count <= row:
                columns = np.arange(
                    max(target_count, diagonal - BAND_WIDTH), min(len(target), diagonal + BAND_WIDTH) + 1
                )
                lengths = (
                    source_ends[row] - source_ends[row - source_count],
                    target_ends[columns] - target_ends[columns - target_count],
                )
                total = cost[row - source_count, columns - target_count] + compute_length_cost(*lengths) - np.log(prior)
                better = total < cost[row, columns]
                cost[row, columns[better]], choice[row, columns[better]] = total[better], bead
    boundaries = [(len(source), len(target))]
    while boundaries[-1] != (0, 0):
        source_count, target_count = list(BEAD_PRIORS)[choice[boundaries[-1]]]
        boundaries.append((boundaries[-1][0] - source_count, boundaries[-1][1] - target_count))
    return boundaries[::-1]


def compute_length_cost(source: float, targets: NDArray[np.int64]) -> NDArray[np.float64]:
    """Return the negative log probability that a translation differs this much in length, or more."""
    deviations = np.abs(source - targets) / np.sqrt(VARIANCE * (source + targets + 1) / 2)
    return np.asarray(-np.log(2) - log_ndtr(-deviations))
