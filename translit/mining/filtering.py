"""Preprocessing for mining: simplified word forms, and the removal of rare and wrong-script characters.

Such characters match each other so much better than noise does that EM would converge on their pairs alone.
"""

import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np
import regex

from smt.common.arrays import Bools, Float64s, Int64s, compute_offsets
from smt.common.vocabulary import Vocabulary
from smt.corpus.coded import Bitext, Corpus
from smt.corpus.normalise import normalise_and_lowercase
from translit.constants import Pair
from translit.settings import MiningSettings

_PUNCTUATION_OR_ACCENT = regex.compile(r"[^\p{L}\p{M}\p{N}\n]|\P{ccc=0}")
_REPEATED_CHARACTER = regex.compile(r"(\w)\1+")
_DIGIT = regex.compile(r"\p{N}")


def simplify_words(words: Iterable[str], language: str | None) -> list[str]:
    """Return `words` without case, accents, punctuation and repeated characters. A word with a digit becomes ""."""
    lines = [*(normalise_and_lowercase(word, language) for word in words), ""]
    text = _PUNCTUATION_OR_ACCENT.sub("", unicodedata.normalize("NFD", "\n".join(lines)))
    forms = _REPEATED_CHARACTER.sub(r"\1", text).split("\n")[:-1]
    return [form if form.isalpha() or not _DIGIT.search(form) else "" for form in forms]


def remove_rare_characters(pairs: Sequence[Pair], is_counted: Bools, settings: MiningSettings) -> tuple[Bitext, Int64s]:
    """Return `pairs` as characters without the rare ones, and how many were removed from each pair.

    Frequencies are counted in the pairs with `is_counted`. If the two sides are in different scripts, a character also
    counts as rare on the side where it is less frequent.
    """
    characters = Bitext.of(pairs)
    source, target = characters.source, characters.target
    source_counts, target_counts = (
        side.select(is_counted).count_tokens().astype(np.float64) for side in (source, target)
    )
    target_ids = source.vocabulary.map_ids_to(target.vocabulary)
    source_ids = np.flatnonzero(target_ids >= 0)
    target_ids = target_ids[source_ids]
    source_frequencies = source_counts[source_ids] / max(source_counts.sum(), 1)
    target_frequencies = target_counts[target_ids] / max(target_counts.sum(), 1)
    if np.minimum(source_frequencies, target_frequencies).sum() < settings.min_script_overlap:
        source_counts[source_ids[source_frequencies < target_frequencies]] = 0
        target_counts[target_ids[source_frequencies >= target_frequencies]] = 0
    kept = Bitext(_keep_frequent(source, source_counts, settings), _keep_frequent(target, target_counts, settings))
    return kept, source.lengths - kept.source.lengths + target.lengths - kept.target.lengths


def _keep_frequent(words: Corpus, counts: Float64s, settings: MiningSettings) -> Corpus:
    typical_count = np.square(counts).sum() / max(counts.sum(), 1)  # that of the character of a random token
    is_frequent = (counts >= settings.min_character_count) & (counts > settings.min_character_ratio * typical_count)
    is_kept = is_frequent[words.tokens]
    vocabulary = Vocabulary(words.vocabulary.decode(np.flatnonzero(is_frequent)))
    tokens = (np.cumsum(is_frequent, dtype=np.int32) - 1)[words.tokens[is_kept]]
    return Corpus(vocabulary, tokens, compute_offsets(is_kept)[words.offsets])
