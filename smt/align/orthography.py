"""Orthographic features of words: hashes of the word and of its stem, and its set of character bigrams.

They depend only on the characters, so an out-of-vocabulary word still has a stem and cognates.
"""

import unicodedata
from collections.abc import Iterable
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from smt.common.arrays import Bools, Bytes, Float32s, Int64s, UInt32s
from smt.common.jit import jit_entry, jit_internal
from smt.common.vocabulary import Vocabulary
from smt.corpus.normalise import normalise_and_lowercase

HASH_MULTIPLIER = -0x61C8864680B583EB
"""2**64 divided by the golden ratio, as a signed integer (Fibonacci hashing)."""

WORD_END = ord("\n")

AFFIX_TYPE_COUNT, AFFIX_CLASS_COUNT = 3, 256
"""The first character, the last one and the last two are each hashed to a class. Class 0 means unknown."""

_COMBINING_ACCENTS = (0x300, 0x36F)
_SEPARATOR = "\ufdd0"
"""A Unicode noncharacter, which normalisation keeps."""

_normalised_texts: WeakKeyDictionary[Vocabulary, bytes] = WeakKeyDictionary()


def normalise_to_lines(texts: Iterable[str]) -> str:
    """Return each of `texts` normalised, lower-cased, in NFD and followed by a line feed.

    One call of the normaliser on the joined texts is several times as fast as one call for each.
    """
    joined = _SEPARATOR.join([*(text.replace(_SEPARATOR, "") for text in texts), ""])
    lines = unicodedata.normalize("NFD", normalise_and_lowercase(joined)).replace(_SEPARATOR, "\n")
    return lines.replace(" \n", "\n").replace("\n ", "\n")


def encode_characters(vocabulary: Vocabulary) -> UInt32s:
    """Return the code points of `normalise_to_lines(vocabulary)`, in which `WORD_END` follows each word."""
    if vocabulary not in _normalised_texts:  # normalising is slow, and both training and aligning need the result
        _normalised_texts[vocabulary] = normalise_to_lines(vocabulary).encode()
    return np.frombuffer(bytearray(_normalised_texts[vocabulary].decode(), "utf-32-le"), np.uint32)


def find_word_spans(characters: UInt32s) -> tuple[Int64s, Int64s]:
    """Return the start index and the length of each word in the result of `encode_characters`."""
    ends = np.flatnonzero(characters == WORD_END)
    lengths = np.diff(ends, prepend=-1) - 1
    return ends - lengths, lengths


class WordShapes(NamedTuple):
    """Each array has a column per word of a vocabulary, and a last column for NULL."""

    lengths: Float32s
    is_punctuation: Bools
    affix_classes: Bytes
    """One row per affix type."""

    @classmethod
    def compute(cls, vocabulary: Vocabulary) -> WordShapes:
        """Return the shapes of the normalised words of `vocabulary`."""
        characters = np.append(encode_characters(vocabulary), np.uint32(WORD_END))
        starts, lengths = find_word_spans(characters)
        first, last = characters[starts], characters[starts + np.maximum(lengths - 1, 0)]
        last_two = characters[np.maximum(starts + lengths - 2, 0)] * (lengths > 1) * 31 + last
        is_word = np.strings.isalnum(np.stack([first, last]).view("U1")).any(axis=0)
        affix_classes = np.stack([first, last, last_two]) % (AFFIX_CLASS_COUNT - 1) + 1
        return cls(np.maximum(lengths, 1).astype(np.float32), ~is_word, affix_classes.astype(np.uint8))


class OrthographicFeatures(NamedTuple):
    """Each array has one value per word of a vocabulary."""

    word_hashes: Int64s
    stem_hashes: Int64s
    bigram_sets: Int64s
    """Character bigrams, hashed to 64 bits."""

    @classmethod
    def compute(cls, vocabulary: Vocabulary, stem_length: int) -> OrthographicFeatures:
        """Return the features of `vocabulary`. A stem is a word's first `stem_length` characters."""
        features = cls(*np.zeros((3, len(vocabulary)), np.int64))
        _hash_characters(encode_characters(vocabulary), stem_length, features)
        return features


@jit_entry
def _hash_characters(characters: UInt32s, stem_length: int, out: OrthographicFeatures) -> None:
    """Accents enter the word hash, but not the stem hash or the bigrams."""
    word_id, length, previous = 0, 0, WORD_END
    for index in range(len(characters)):
        character = np.int64(characters[index])
        out.word_hashes[word_id] = _mix_bits(out.word_hashes[word_id] + character)
        if _COMBINING_ACCENTS[0] <= character <= _COMBINING_ACCENTS[1]:
            continue
        out.bigram_sets[word_id] |= 1 << (_mix_bits(_mix_bits(previous) + character) & 63)
        if length < stem_length:
            out.stem_hashes[word_id] = _mix_bits(out.stem_hashes[word_id] + character)
        previous, length = int(character), length + 1
        if character == WORD_END:
            word_id, length = word_id + 1, 0


@jit_internal
def _mix_bits(value: int | np.int64) -> np.int64:
    product = np.int64(value) * HASH_MULTIPLIER
    return product ^ (product >> 32 & 0xFFFFFFFF)


def tabulate_cognate_prior(weight: float, min_similarity: float) -> Float32s:
    """Return the prior score of a word pair, indexed by its shared bigram count and the sum of its bigram counts.

    The score rises from 1 at a similarity of `min_similarity` towards `1 + weight`. The similarity is Dice's
    coefficient, smoothed so that one chance match between short words has little effect.
    """
    shared_counts, total_counts = np.ogrid[:65, :129]
    similarities = (2 * shared_counts / (total_counts + 2) - min_similarity) / (1 - min_similarity)
    return (1 + weight * similarities.clip(0, 1) ** 2).astype(np.float32)


@jit_internal
def count_bits(bits: int) -> int:
    """Return the population count. LLVM compiles this loop to one instruction."""
    count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count
