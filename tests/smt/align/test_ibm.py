import random

import numpy as np
import pytest
from nltk.translate import AlignedSent, IBMModel1, IBMModel2

from smt.align import Aligner, AlignModel, AlignSettings, Method
from smt.align.counts import look_up_counts
from smt.align.orthography import OrthographicFeatures
from smt.align.translation_table import NULL_ID
from smt.common.vocabulary import Vocabulary
from smt.corpus.coded import Bitext


@pytest.fixture(scope="module")
def pairs():
    """No word twice in a sentence, which nltk normalises wrongly."""
    rng = random.Random(1)
    sources = [rng.sample("abcdefghij", rng.randint(1, 5)) for _ in range(60)]
    noise = [rng.sample("uvwxyz", rng.randint(0, 2)) for _ in sources]
    targets = [[word + "'" for word in source] + extra for source, extra in zip(sources, noise, strict=True)]
    return [(source, rng.sample(target, len(target))) for source, target in zip(sources, targets, strict=True)]


def get_probability(aligner, source, target, reverse):
    """t(target | source), or the reverse; None is NULL."""
    (level,) = aligner.levels
    e, f = (
        int(vocabulary.encode_hashes(OrthographicFeatures.compute(Vocabulary([word]), 0).word_hashes)[0])
        if word
        else NULL_ID
        for vocabulary, word in ((level.source, source), (level.target, target))
    )
    count = look_up_counts(level.table.counts, np.array([e << 32 | f]))[int(reverse), 0]
    return count / (level.table.target_totals[f] if reverse else level.table.source_totals[e])


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize(
    ("oracle", "settings"),
    [
        (IBMModel1, AlignSettings.make_textbook(AlignModel.IBM1, 3, 0)),
        (
            IBMModel2,
            AlignSettings.make_textbook(AlignModel.IBM2, 6, 3),
        ),  # nltk starts with twice as many IBM1 iterations
    ],
)
def test_tables_and_links_match_nltk(pairs, oracle, settings, reverse):
    sentences = [AlignedSent(*(pair if reverse else pair[::-1])) for pair in pairs]
    reference = oracle(sentences, 3)
    bitext = Bitext.of(pairs)
    aligner = Aligner.train(bitext, settings)
    for sentence in sentences:
        for word in sentence.words:
            for given in [None, *sentence.mots]:
                actual = get_probability(aligner, *((word, given) if reverse else (given, word)), reverse)
                assert actual == pytest.approx(reference.translation_table[word][given], rel=1e-3, abs=1e-6)
    links = aligner.linking(Method.REVERSE if reverse else Method.FORWARD).align(bitext)
    expected = [
        {link if reverse else link[::-1] for link in each.alignment if link[1] is not None} for each in sentences
    ]
    assert list(map(set, links)) == expected


def test_ibm2_aligns_unseen_lengths(pairs):
    aligner = Aligner.train(Bitext.of(pairs), AlignSettings(AlignModel.IBM2, method=Method.POSTERIOR))
    links = aligner.align(Bitext.of([("abcdefgh", [word + "'" for word in "bacdefhg"])]))
    assert links.sentence(0) == [(0, 1), (1, 0), (2, 2), (3, 3), (4, 4), (5, 5), (6, 7), (7, 6)]
