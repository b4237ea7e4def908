"""The limits, defaults and types that the commands share with the library. Importing them does not load NumPy."""

from enum import StrEnum

type Pair = tuple[str, str]
"""A source word and a target word."""
type Languages = tuple[str | None, str | None]
"""The primary subtags of the source and target languages, which select their normalisers. None is unknown."""

MAX_CANDIDATES = 1000
MAX_WORD_LENGTH = 40
"""In characters. Longer words are not aligned, because the product of their probabilities could underflow."""
DEFAULT_THRESHOLD = 0.5
"""The probability at which a pair counts as a transliteration."""


class Integration(StrEnum):
    """The three methods of Durrani et al. (2014) for using transliterations of OOV words in translation."""

    REPLACE = "replace"
    """After decoding, each OOV word is replaced by its best transliteration."""
    CHOOSE = "choose"
    """After decoding, the word language model selects among the transliterations."""
    DECODE = "decode"
    """The transliterations are a second phrase table, so they also affect the order and choice of other words."""
    NONE = "none"
    """OOV words are copied."""
