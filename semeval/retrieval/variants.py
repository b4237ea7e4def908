"""Detects results that only repeat a better one: word lists hold terms with articles, and misspellings."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from semeval.retrieval.settings import IndexSettings
from smt.common.arrays import Bools


def find_variants(terms: Sequence[str], is_frequent: Bools, settings: IndexSettings) -> Bools:
    """Mark those of the ranked `terms` that repeat an earlier one in another letter case, and the rare variants.

    A rare variant is a frequent one of `terms` with an article, or is one edit away from an earlier frequent one.
    """
    texts = [term.lower() for term in terms]
    frequent_texts, earlier_frequent_texts, earlier_texts = set(compress(texts, is_frequent)), [], set()
    is_variant = np.zeros(len(texts), bool)
    for position, text in enumerate(texts):
        if text in earlier_texts:
            is_variant[position] = True
        elif is_frequent[position]:
            earlier_frequent_texts.append(text)
        else:
            article, _, rest = text.partition(" ")
            is_variant[position] = (len(article) <= settings.max_article_length and rest in frequent_texts) or (
                len(text) >= settings.min_misspelling_length
                and process.extractOne(text, earlier_frequent_texts, scorer=OSA.distance, score_cutoff=1) is not None
            )
        earlier_texts.add(text)
    return is_variant
