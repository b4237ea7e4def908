"""The mapping between tokens and their integer ids."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import repeat
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from smt.common.arrays import Bytes, Int32s

UNKNOWN_ID = -1


class Vocabulary:
    """Distinct words, with ids from 0. No word is special: models keep NULL, ``<s>`` and ``<unk>`` outside the range.

    A stored vocabulary is unpacked, and its index built, only when first needed.
    """

    def __init__(self, words: Iterable[str] = ()) -> None:
        self.words = list(words)

    @classmethod
    def unpack(cls, packed: Bytes) -> Self:
        """Return the vocabulary whose `packed` form is given."""
        vocabulary = cls.__new__(cls)
        vocabulary.packed = packed
        return vocabulary

    @cached_property
    def words(self) -> list[str]:
        """The words, in order of id."""
        return str(self.packed.data, "utf-8").split("\n")[:-1]

    @cached_property
    def packed(self) -> Bytes:
        """The words in UTF-8, each followed by a line feed."""
        return np.frombuffer(bytearray("\n".join([*self.words, ""]), "utf-8"), np.uint8)

    @cached_property
    def index(self) -> dict[str, int]:
        """The id of each word."""
        return dict(zip(self.words, range(len(self.words)), strict=True))

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: object) -> bool:
        return word in self.index

    def __getitem__(self, word_id: int) -> str:
        return self.words[word_id]

    def get_id(self, word: str) -> int:
        """Return the id of `word`, or `UNKNOWN_ID`."""
        return self.index.get(word, UNKNOWN_ID)

    def encode(self, words: Iterable[str]) -> Int32s:
        """Return the id of each of `words`, or `UNKNOWN_ID`."""
        return np.fromiter(map(self.index.get, words, repeat(UNKNOWN_ID)), np.int32)

    def decode(self, ids: ArrayLike) -> list[str]:
        """Return the word of each of `ids`."""
        return list(map(self.words.__getitem__, np.asarray(ids).tolist()))

    def map_ids_to(self, other: Vocabulary) -> Int32s:
        """Return the id in `other` of each word, or `UNKNOWN_ID`, shape `(len(self),)`."""
        return np.arange(len(self), dtype=np.int32) if other is self else other.encode(self.words)
