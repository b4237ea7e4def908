"""Synonym sets from a sense-tagged text and its translation, as Wolf et al. derived theirs from Strong's numbers."""

from collections.abc import Container

import numpy as np

from embeddings.evaluate.link_counts import count_word_links
from embeddings.evaluate.term_rows import read_term_rows
from smt.corpus.coded import Bitext, Corpus
from smt.corpus.links import Links
from smt.errors import InputError
from smt.io.columns import ColumnSelection
from smt.io.paths import AnyPath

UNTAGGED = "-"


def read_synonym_sets(
    path: AnyPath, encoding: str = "utf-8", *, columns: ColumnSelection | None = None, header: bool | None = None
) -> list[list[str]]:
    """Read a set of words from each row. See `read_term_rows`."""
    return [row.cells for row in read_term_rows(path, encoding, columns, header)]


def derive_synonym_sets(
    bitext: Bitext,
    links: Links,
    senses: Corpus,
    stop_words: Container[str] = (),
    min_link_count: int = 2,
    min_link_fraction: float = 0.25,
) -> dict[str, list[str]]:
    """Map each target word to the source words, of at least two senses, whose most frequent translation it is.

    `senses` has a tag, or ``-``, for each source token. A sense is listed under its most frequent word form. Its
    translation needs `min_link_count` and `min_link_fraction` of its links, which filters out most alignment errors.
    Punctuation and `stop_words` do not count as translations.
    """
    word_forms = _find_most_frequent_forms(bitext.source, senses)
    sets: dict[str, set[str]] = {}
    for sense, link_counts in count_word_links(Bitext(senses, bitext.target), links).items():
        counts = {word: count for word, count in link_counts.items() if word[0].isalpha() and word not in stop_words}
        if sense != UNTAGGED and counts:
            translation = next(iter(counts))
            if counts[translation] >= max(min_link_count, min_link_fraction * sum(counts.values())):
                sets.setdefault(translation, set()).add(word_forms[sense])
    return {translation: sorted(words) for translation, words in sorted(sets.items()) if len(words) > 1}


def _find_most_frequent_forms(text: Corpus, senses: Corpus) -> dict[str, str]:
    """Map each tag of `senses` to the word of `text` that has it most often."""
    if not np.array_equal(text.offsets, senses.offsets):
        line_count = min(len(text), len(senses))
        line_number = 1 + np.append(text.lengths[:line_count] != senses.lengths[:line_count], True).argmax()
        raise InputError(
            f"Line {line_number} of the senses does not have one tag for each token. "
            f"Write '{UNTAGGED}' for a token without a sense."
        )
    size = len(text.vocabulary)
    keys, counts = np.unique(senses.tokens.astype(np.int64) * size + text.tokens, return_counts=True)
    keys_by_count = keys[np.argsort(counts, kind="stable")].tolist()
    return {senses.vocabulary[key // size]: text.vocabulary[key % size] for key in keys_by_count}
