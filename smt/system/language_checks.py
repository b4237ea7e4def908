"""Heuristic detection of development sets and language-model text in the wrong language, by their OOV rates."""

from smt.common.vocabulary import UNKNOWN_ID, Vocabulary
from smt.corpus.coded import Bitext, Corpus
from smt.errors import InputError


def check_dev_direction(dev: Bitext, source: Vocabulary, target: Vocabulary) -> None:
    """Raise `InputError` if both sides of `dev` fit the `source` and `target` vocabularies far better when swapped."""
    oov_rate = min(_compute_oov_rate(dev.source, source), _compute_oov_rate(dev.target, target))
    swapped_oov_rate = max(_compute_oov_rate(dev.source, target), _compute_oov_rate(dev.target, source))
    if _is_far_higher(oov_rate, swapped_oov_rate):
        raise InputError(
            f"The sides of the development set appear to be swapped: at least {oov_rate:.0%} of each side's tokens are "
            f"unknown, and at most {swapped_oov_rate:.0%} the other way round. Give the source first, or skip this "
            "check with `check_languages=False`."
        )


def check_lm_language(lm_text: Corpus, bitext: Bitext) -> None:
    """Raise `InputError` if `lm_text` is far closer to the source of `bitext` than the target is to either."""
    source, target = bitext.source.vocabulary, bitext.target.vocabulary
    source_oov_rate, target_oov_rate = _compute_oov_rate(lm_text, source), _compute_oov_rate(lm_text, target)
    if _is_far_higher(min(target_oov_rate, _compute_oov_rate(bitext.target, source)), source_oov_rate):
        raise InputError(
            f"`lm_text` appears to be in the source language: the target side lacks {target_oov_rate:.0%} of its "
            f"tokens, and the source side {source_oov_rate:.0%}. Give text in the target language, or skip this check "
            "with `check_languages=False`."
        )


def _compute_oov_rate(corpus: Corpus, vocabulary: Vocabulary) -> float:
    counts = corpus.count_tokens()
    return counts[corpus.vocabulary.map_ids_to(vocabulary) == UNKNOWN_ID].sum() / counts.sum()


def _is_far_higher(oov_rate: float, other_oov_rate: float) -> bool:
    """Return whether the difference is more than another domain or a small sample explains."""
    return oov_rate > 2 * other_oov_rate + 0.1
