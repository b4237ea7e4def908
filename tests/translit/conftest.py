"""A synthetic language in Greek letters, which writes some English digraphs as one letter and omits every e."""

import random

import pytest

from translit import Lexicon, Transliterator

GRAPHEMES = {"th": "θ", "ps": "ψ", "e": "", **dict(zip("abdgiklmnoprstu", "αβδγικλμνοπρστυ", strict=True))}
CONSONANTS = ["th", "ps", *"bdgklmnprst"]


class PairGenerator:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def make_name(self):
        syllables = range(self.random.randint(3, 4))
        phonemes = [phoneme for _ in syllables for phoneme in map(self.random.choice, (CONSONANTS, "aaeiiouu"))]
        return "".join(GRAPHEMES[phoneme] for phoneme in phonemes), "".join(phonemes)

    def make_names(self, count):
        return [self.make_name() for _ in range(count)]

    def make_translations(self, count):
        """Return pairs of unrelated words. The source words have suffixes that no name has."""
        suffixes = ["ος", "ης", "ων"]
        return [(self.make_name()[0] + self.random.choice(suffixes), self.make_name()[1]) for _ in range(count)]


@pytest.fixture
def generator():
    return PairGenerator(1)


@pytest.fixture(scope="session")
def model():
    generator = PairGenerator(2)
    return Transliterator.train(generator.make_names(1500), noise=generator.make_translations(1500))


@pytest.fixture(scope="session")
def model_directory(model, tmp_path_factory):
    model.save(directory := tmp_path_factory.mktemp("transliterator"))
    return directory


@pytest.fixture(scope="session")
def lexicon(model):
    """The references of the model's held-out words and of the `generator` fixture's first names, among other words."""
    words = [word for references in model.held_out.values() for word in references]
    words += [english for _, english in PairGenerator(1).make_names(200) + PairGenerator(3).make_names(5000)]
    random.Random(0).shuffle(words)
    return Lexicon.of(words)
