"""Training examples. In every model but the recurrent one, an example is a word and a span of context words."""

from typing import NamedTuple

import numpy as np

from embeddings.train.sampling import SentenceBatch
from smt.common.arrays import Int32s, Int64s


class Windows(NamedTuple):
    """Example i pairs `words[i]` with `text[starts[i] : stops[i]]`, excluding the position `centres[i]`.

    `text` and `words` hold embedding rows.
    """

    text: Int32s
    words: Int32s
    centres: Int64s
    starts: Int64s
    stops: Int64s

    @property
    def max_length(self) -> int:
        return int((self.stops - self.starts).max(initial=0))


def build_context_windows(batch: SentenceBatch, max_window_size: int, rng: np.random.Generator) -> Windows:
    """Pair each word with its neighbours in the sentence, up to a distance drawn from 1 to `max_window_size`."""
    centres = np.arange(len(batch.rows))
    window_sizes = rng.integers(1, max_window_size + 1, len(centres))
    sentence_starts, sentence_stops = batch.expand_sentence_bounds(batch.offsets)
    starts = np.maximum(sentence_starts, centres - window_sizes)
    stops = np.minimum(sentence_stops, centres + window_sizes + 1)
    return Windows(batch.rows, batch.rows, centres, starts, stops)


def build_crosslingual_windows(batch: SentenceBatch, translations: SentenceBatch) -> Windows:
    """Pair each word of `batch` with the whole corresponding sentence of `translations`."""
    starts, stops = batch.expand_sentence_bounds(translations.offsets)
    return Windows(translations.rows, batch.rows, np.full(len(batch.rows), -1), starts, stops)


def build_joint_windows(windows: Windows, aligned_rows: Int32s) -> Windows:
    """Return the four predictions of Wolf et al. for each of `windows`, given each word's aligned row, or -1.

    They predict, in order: the word from its context; its translation from the context's translations; its
    translation from its context; and the word from the context's translations. A missing translation is not predicted.
    """
    words = np.stack([windows.words, aligned_rows, aligned_rows, windows.words], axis=1)
    text_offsets = np.array([0, 1, 0, 1]) * len(windows.text)
    mask = words >= 0
    positions = ((array[:, None] + text_offsets)[mask] for array in (windows.centres, windows.starts, windows.stops))
    return Windows(np.concatenate([windows.text, aligned_rows]), words[mask], *positions)
