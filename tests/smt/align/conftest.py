import random

import pytest

from smt.align import Aligner
from smt.corpus.coded import Bitext


@pytest.fixture(scope="module")
def toy(examples):
    return Bitext.read(examples / "toy.de", examples / "toy.en")


@pytest.fixture(scope="module")
def aligner(toy):
    return Aligner.train(toy)


@pytest.fixture(scope="module")
def make_planted_text():
    """A factory of word-for-word translations between two unrelated scripts, with their true links."""

    def make_text(pair_count, min_length, max_length, word_count=300, seed=0):
        rng, text, gold_links = random.Random(seed), [], []
        for _ in range(pair_count):
            source = rng.sample(range(word_count), rng.randint(min_length, max_length))
            order = list(range(len(source)))
            for index in range(0, len(order) - 1, 3):
                if source[index] % 3 == 0:
                    order[index], order[index + 1] = order[index + 1], order[index]
            text.append(([chr(0x4E00 + word) for word in source], [chr(0xAC00 + source[i]) for i in order]))
            gold_links.append(sorted((i, j) for j, i in enumerate(order)))
        return text, gold_links

    return make_text
