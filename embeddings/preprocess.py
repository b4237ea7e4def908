"""The text preprocessing of section 3.1 of HCCL, and word2phrase's joining of frequent bigrams."""

import logging
import re
from collections.abc import Sequence

import numpy as np

from smt.common.arrays import Bools, compute_offsets
from smt.common.progress import track
from smt.corpus.coded import Bitext, Corpus, spool_integers
from smt.corpus.normalise import normalise_and_lowercase
from smt.corpus.tokenise import Tokeniser
from smt.errors import require_library
from smt.io.paths import AnyPath, get_display_name
from smt.io.streams import read_blocks

logger = logging.getLogger(__name__)

_MARKUP = re.compile(r"</?[A-Za-z][^<>]{0,200}>|&#?\w{2,8};")
_NUMBER = re.compile(r"\W*\d[\W\d]*")
_MAX_BIGRAM_COUNT = 20_000_000


def read_raw_text(paths: Sequence[AnyPath], language: str | None, encoding: str = "utf-8") -> Corpus:
    """Read the raw text of `paths` without HTML markup, tokenised, normalised and lower-cased for `language`."""
    blocks = (
        [_MARKUP.sub(" ", line) if "<" in line or "&" in line else line for line in lines]
        for path in paths
        for lines in track(read_blocks(path, encoding), f"Reading {get_display_name(path)}")
    )
    tokeniser = Tokeniser(language)
    return Corpus.from_lines(blocks, tokeniser).map_tokens(tokeniser.lowercase)


def clean_monolingual(corpus: Corpus, language: str) -> Corpus:
    """Return the lower-cased `corpus` without the stop words of `language`, numbers, markup and empty lines."""
    is_non_word = np.array([_NUMBER.fullmatch(word) or _MARKUP.fullmatch(word) for word in corpus.vocabulary], np.bool_)
    filtered = _remove_tokens(corpus, is_non_word | _find_stop_words(corpus, language))
    return Corpus(filtered.vocabulary, filtered.tokens, np.unique(filtered.offsets))


def clean_parallel(bitext: Bitext, source_language: str, target_language: str) -> Bitext:
    """Return the lower-cased `bitext` without each language's stop words. Every pair keeps its row."""
    sides = (bitext.source, source_language), (bitext.target, target_language)
    return Bitext(*(_remove_tokens(corpus, _find_stop_words(corpus, language)) for corpus, language in sides))


def join_phrases(corpus: Corpus, threshold: float = 400, min_count: int = 5) -> Corpus:
    """Return `corpus` with each bigram that scores above `threshold` joined into one token, such as ``new_york``.

    The score is word2phrase's, which subtracts `min_count` from the bigram's count. Needs gensim.
    """
    require_library("gensim", "Joining phrases")
    from gensim.models.phrases import Phrases

    sentences = track(corpus, "Finding phrases")
    phrases = Phrases(sentences, min_count, threshold, _MAX_BIGRAM_COUNT, delimiter=" ", scoring=_score_bigram).freeze()
    joined = Corpus.of(phrases[sentence] for sentence in track(corpus, "Joining phrases"))
    return joined.map_tokens(lambda word: word.replace(" ", "_"))


def _find_stop_words(corpus: Corpus, language: str, max_rank: int = 100) -> Bools:
    """Return a mask of the token ids that are on the stop list of `language` and among the `max_rank` most frequent.

    The lists also have content words, such as "computer" and "problem", which would otherwise get no vector.
    """
    import stopwordsiso

    stop_list = {normalise_and_lowercase(word, language) for word in stopwordsiso.stopwords(language)}
    if not stop_list:
        logger.warning("There is no list of stop words for %r, so none is removed.", language)
    frequent_ids = np.argsort(-corpus.count_tokens(), kind="stable")[:max_rank]
    is_stop_word = np.zeros(len(corpus.vocabulary), np.bool_)
    is_stop_word[frequent_ids] = [word in stop_list for word in corpus.vocabulary.decode(frequent_ids)]
    return is_stop_word


def _score_bigram(
    worda_count: int, wordb_count: int, bigram_count: int, len_vocab: int, min_count: int, corpus_word_count: int
) -> float:
    """word2phrase scales by the token count, and gensim's default by `len_vocab`. gensim fixes the parameter names."""
    return (bigram_count - min_count) / worda_count / wordb_count * corpus_word_count


def _remove_tokens(corpus: Corpus, is_removed: Bools) -> Corpus:
    """Return the same sentences without the token ids in the mask `is_removed`."""
    shards = corpus.split_shards()
    lengths = [np.diff(compute_offsets(~is_removed[tokens])[offsets]) for tokens, offsets in shards]
    kept_tokens = spool_integers(tokens[~is_removed[tokens]] for tokens, _ in shards)
    return Corpus(corpus.vocabulary, kept_tokens, compute_offsets(np.concatenate([np.empty(0, np.int64), *lengths])))
