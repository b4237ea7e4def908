"""Statistical checks for input that would give wrong links without any other sign."""

import logging
from collections.abc import Sequence

import numpy as np
import regex

from smt.align.dictionary_prior import DictionaryEntry
from smt.align.orthography import OrthographicFeatures, normalise_to_lines
from smt.align.translation_table import OOV_ID, BackoffLevel, HashedVocabulary
from smt.common.arrays import Float32s, Int64s
from smt.corpus.coded import Bitext, Corpus
from smt.errors import InputError

logger = logging.getLogger(__name__)

_MIN_EVIDENCE_COUNT = 3
_MIN_EVIDENCE_RATIO = 3
_TYPICAL_FREQUENCY_RATIO = 10
"""A word is typical of a side if its relative frequency there is this many times that on the other side."""

_DICTIONARY_SAMPLE_SIZE = 20_000

_CLAUSE_MARKS = ",;:!?،؛؟।。，！？"
_CLOSERS = "\"')]»”"
_ATTACHED_MARK = regex.compile(rf"[\p{{L}}\p{{M}}]\p{{Pe}}?[{_CLAUSE_MARKS}][\p{{Pe}}\p{{Pf}}\"']*$")
_ATTACHED_STOP = regex.compile(r"^[^.]*[\p{L}\p{M}]{2}[\p{Pe}\p{Pf}\"']*\.[\p{Pe}\p{Pf}\"']*$")
_ESCAPE = regex.compile(r"&\w+;$")
_MIN_ATTACHED_PER_LINE = 0.02
_MIN_ATTACHED_PER_SEPARATE = 0.05


def is_evidence_significant(evidence_count: int, counter_evidence_count: int) -> bool:
    """Return whether `evidence_count` exceeds `counter_evidence_count` by more than a small sample explains."""
    return evidence_count >= _MIN_EVIDENCE_COUNT + _MIN_EVIDENCE_RATIO * counter_evidence_count


def check_sides(bitext: Bitext, word_level: BackoffLevel) -> None:
    """Raise `InputError` if each side of `bitext` consists of words that are typical of the model's other side."""
    source_counts = _count_typical_tokens(bitext.source, word_level.source, word_level.target)
    target_counts = _count_typical_tokens(bitext.target, word_level.target, word_level.source)
    expected_count, swapped_count = np.add(source_counts, target_counts).tolist()
    if is_evidence_significant(swapped_count, expected_count):
        raise InputError(
            f"The two sides are swapped: {swapped_count:,} tokens belong to the model's other language, and "
            f"{expected_count:,} to the expected one. Give the sides in the order of training, or pass "
            "`check_sides=False`."
        )


def _count_typical_tokens(corpus: Corpus, expected: HashedVocabulary, other: HashedVocabulary) -> tuple[int, int]:
    """Return how many tokens of `corpus` are typical of the vocabulary `expected`, and how many of `other`."""
    hashes, counts = OrthographicFeatures.compute(corpus.vocabulary, 0).word_hashes, corpus.count_tokens()
    first, second = _get_frequencies(hashes, expected), _get_frequencies(hashes, other)
    ratio = _TYPICAL_FREQUENCY_RATIO
    return int(counts[first > ratio * second].sum()), int(counts[second > ratio * first].sum())


def _get_frequencies(hashes: Int64s, vocabulary: HashedVocabulary) -> Float32s:
    ids = vocabulary.encode_hashes(hashes)
    return (ids != OOV_ID) / vocabulary.inverse_frequencies.take(ids)


def check_tokenised(corpus: Corpus, name: str) -> None:
    """Raise `InputError` if the words of `corpus`, which was read from `name`, have punctuation attached to them.

    A full stop counts only after two letters at the end of a line, since tokenisers leave it on abbreviations.
    """
    counts, endings = corpus.count_tokens(), tuple(f".{_CLAUSE_MARKS}{_CLOSERS}")
    final_tokens = corpus.tokens[corpus.offsets[1:][corpus.lengths > 0] - 1]
    final_counts = np.bincount(final_tokens, minlength=len(counts))
    attached_counts, separate_count = {}, 0
    for word_id, word in enumerate(corpus.vocabulary):
        if not word.endswith(endings) or _ESCAPE.search(word):
            continue
        if len(word) == 1:
            separate_count += counts[word_id]
        elif _ATTACHED_MARK.search(word):
            attached_counts[word] = counts[word_id]
        elif _ATTACHED_STOP.match(word):
            attached_counts[word] = final_counts[word_id]
    attached_count = sum(attached_counts.values())
    if attached_count > max(_MIN_ATTACHED_PER_LINE * len(final_tokens), _MIN_ATTACHED_PER_SEPARATE * separate_count):
        example = max(attached_counts, key=attached_counts.__getitem__)
        raise InputError(
            f"{name} is not tokenised: {attached_count:,} words end in punctuation, such as {example[:40]!r}. Pass "
            "`raw=True` to tokenise it, or `tokenized=True` to split it only at spaces."
        )


def orient_dictionary(entries: Sequence[DictionaryEntry], bitext: Bitext, name: str) -> Sequence[DictionaryEntry]:
    """Return the `entries` of the dictionary `name` with the source language of `bitext` first.

    The columns are swapped if more of their terms then occur in the text.
    """
    sample = entries[:: 1 + len(entries) // _DICTIONARY_SAMPLE_SIZE]
    columns = (entry[0] for entry in sample), (entry[1] for entry in sample)
    first, second, source, target = (
        set(normalise_to_lines(terms).splitlines())
        for terms in (*columns, bitext.source.vocabulary, bitext.target.vocabulary)
    )
    given_count, swapped_count = len(first & source) + len(second & target), len(first & target) + len(second & source)
    if swapped_count <= given_count:
        if not given_count:
            logger.warning("%s: no term occurs in the text. Check that the dictionary has its two languages.", name)
        return entries
    logger.info("%s: the target language is in the first column, so the columns are swapped.", name)
    return [(entry[1], entry[0]) if len(entry) == 2 else (entry[1], entry[0], entry[2]) for entry in entries]
