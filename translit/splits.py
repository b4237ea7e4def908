"""The division of word pairs into training and held-out data. All the pairs of one source word stay together."""

import logging
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import NamedTuple
from zlib import crc32

import numpy as np

from smt.executor import SERIAL, Executor
from translit.characters import normalise_pairs
from translit.constants import Pair
from translit.mining.miner import mine
from translit.settings import TranslitSettings

logger = logging.getLogger(__name__)


class DataSplit(NamedTuple):
    """The normalised data for each step of training. Held-out source words map to their references."""

    pairs: Sequence[Pair]
    """The transliterations to train on."""
    source_words: list[str]
    """The distinct source words to train on, transliterated or not."""
    tuning: dict[str, list[str]]
    """Held-out transliterated words."""
    calibration: dict[str, list[str]]
    """Held-out words, transliterated or not, in the proportions of the data."""


def mine_and_split(pairs: Sequence[Pair], settings: TranslitSettings, executor: Executor = SERIAL) -> DataSplit:
    """Mine a sample of about `settings.mined_pairs` of the unlabelled `pairs`, and split the result."""
    sample, _ = sample_pairs(pairs, settings.mined_pairs / max(len(pairs), 1), settings.seed + 1)
    sample = normalise_pairs(sample, settings.languages)
    result = mine(sample, settings.noise_share, executor, languages=settings.languages, settings=settings.mining)
    mined = dict.fromkeys((f, e) for f, e in result.transliterations() if f != e)  # identical sides teach only copying
    logger.info("Found %d transliterations in %d pairs (λ = %.3f).", len(mined), len(sample), result.noise_share)
    return split_data(list(mined), [pair for pair in sample if pair not in mined], None, settings)


def split_data(
    pairs: Sequence[Pair], noise: Sequence[Pair], dev: Sequence[Pair] | None, settings: TranslitSettings
) -> DataSplit:
    """Hold out source words from the normalised transliterations `pairs` and non-transliterations `noise`.

    If `dev` is given, it is used in place of held-out transliterations.
    """
    word_count = len({source for source, _ in (*pairs, *noise)})
    fraction = 0.0
    if word_count >= max(settings.min_words_to_split, 1):
        fraction = min(settings.held_out_words / word_count, settings.max_held_out_fraction)
    held_out_noise, noise = sample_pairs(noise, fraction, settings.seed)
    if dev is None:
        dev, pairs = sample_pairs(pairs, fraction, settings.seed)
    references = list(group_by_source(dev).items())
    tuning = random.Random(settings.seed).sample(references, min(len(references), settings.max_tuning_words))
    held_out = [(source, target) for source, targets in tuning[: settings.held_out_words] for target in targets]
    source_words = list(dict.fromkeys(source for source, _ in (*pairs, *noise)))
    return DataSplit(pairs, source_words, dict(tuning), group_by_source(held_out_noise + held_out))


def sample_pairs(pairs: Sequence[Pair], fraction: float, seed: int) -> tuple[list[Pair], list[Pair]]:
    """Return about `fraction` of `pairs`, selected by a seeded hash of the source word, and the remainder."""
    hashes = np.array([crc32(source.encode()) for source, _ in pairs], np.uint64)
    multiplier = np.random.default_rng(seed).integers(2**63, dtype=np.uint64) | np.uint64(1)
    is_selected = hashes * multiplier / 2**64 < fraction
    return list(compress(pairs, is_selected.tolist())), list(compress(pairs, (~is_selected).tolist()))


def group_by_source(pairs: Iterable[Pair]) -> dict[str, list[str]]:
    """Return the target words of each source word, in the order of `pairs`."""
    groups = defaultdict(list)
    for source, target in pairs:
        groups[source].append(target)
    return dict(groups)
