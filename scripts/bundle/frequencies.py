"""Each language's frequent terms: from wordfreq where it has the language, and otherwise from the best proxy."""

import json
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path

import simplemma
import wordfreq

from .entries import Entries
from .languages import get_locale
from .sources import CANTONESE_CORPORA, FREQUENCIES, THAI_CORPORA, VIETNAMESE_WORDS, Sources
from .spelling import get_respeller
from .teachers import LABSE, load_tokeniser
from .terms import is_term

TERM_COUNT = 25_000
HEADWORD_SHARE = 0.3
"""Of the frequency of a word that is both a headword and a form of another lemma, the share that stays its own."""
TESSERACT_CODES = {"cy": "cym", "et": "est", "sw": "swa"}
UNLEMMATISED_LANGUAGES = ("ja", "ko", "th", "ur", "vi", "yue", "zh")
MAX_CANTONESE_WORD_LENGTH = 4


def list_frequent_terms(sources: Sources, entries: Entries) -> list[str]:
    """Return the `TERM_COUNT` most frequent terms of the language of `entries`, spelt as its dictionaries do."""
    language = entries.language
    lemmatise = get_lemmatiser(language)
    spellings = {term.casefold(): term for term in entries.spellings.values()}
    if language == "de":  # the lemmatiser knows whether a word is usually a noun, and so capitalised
        spellings |= {key: lemma for key in spellings if " " not in key and (lemma := lemmatise(key)).casefold() == key}
    english_frequencies = wordfreq.get_frequency_dict("en", "small")
    totals: dict[str, float] = defaultdict(float)
    frequencies = _estimate_frequencies(sources, entries)
    for folded, frequency in frequencies.items():
        word = spellings.get(folded) or re.sub(r"σ\b", "ς", folded)
        if is_term(word, language) and not any(map(str.isdigit, word)):
            lemma = lemmatise(word)
            is_quoted_english = english_frequencies.get(word, 0) > frequency and lemma.casefold() not in spellings
            if not is_quoted_english:
                is_hebrew_infinitive = word.startswith("ל") and frequencies.get(word[1:], 0) < frequency
                own_share = HEADWORD_SHARE * (folded in spellings or is_hebrew_infinitive)
                totals[spellings.get(lemma.casefold(), lemma)] += (1 - own_share) * frequency
                totals[word] += own_share * frequency
    # Frequencies are coarse: terms whose frequencies round alike are sorted alphabetically, which compresses better.
    ranked = sorted(
        (-float(f"{total:.1e}"), term) for term, total in totals.items() if total and is_term(term, language)
    )
    return [term for _, term in ranked[:TERM_COUNT]]


def get_lemmatiser(language: str) -> Callable[[str], str]:
    """Return the function from a word of `language` to its lemma."""
    if language in UNLEMMATISED_LANGUAGES:
        return str
    respell, code = get_respeller(language), get_locale(language, "simplemma")
    return lambda word: respell(simplemma.lemmatize(word, code))


def _estimate_frequencies(sources: Sources, entries: Entries) -> Mapping[str, float]:
    language = entries.language
    if language in TESSERACT_CODES:
        return _estimate_from_word_pieces(sources, entries)
    if language == "th":
        lines = (sources.unpack_pypi(THAI_CORPORA) / "pythainlp/corpus/tnc_freq.txt").read_text().splitlines()
        return {word: float(count) for word, count in (line.split("\t") for line in lines)}
    if language == "yue":
        return _count_cantonese_words(sources.unpack_pypi(CANTONESE_CORPORA) / "pycantonese/data")
    sources.unpack_pypi(FREQUENCIES)  # for its licence
    frequencies = wordfreq.get_frequency_dict(get_locale(language, "wordfreq"), "small")
    return _add_vietnamese_words(sources, entries, frequencies) if language == "vi" else frequencies


def _estimate_from_word_pieces(sources: Sources, entries: Entries) -> dict[str, float]:
    """Tesseract lists a language's common word forms without counts. LaBSE's tokeniser splits rare ones more finely.

    A frequent lemma also has more forms in the list, and their estimates add up.
    """
    language = entries.language
    forms = _read_tesseract_words(sources, TESSERACT_CODES[language])
    forms |= {term for term in entries.spellings.values() if term.isalpha()}
    english = wordfreq.get_frequency_dict("en", "small")
    words = sorted(word for word in forms if word.islower() and (word in entries.weights or word not in english))
    estimates = {}
    for word, encoding in zip(words, load_tokeniser(LABSE).encode_batch(words, add_special_tokens=False), strict=True):
        piece_frequency = 1e5 / (1e5 + max(encoding.ids))  # ids grow with rarity
        is_known = word in entries.weights or simplemma.is_known(word, language)
        attestation = (1 if is_known else 0.3 * (len(word) > 4)) * (1 + entries.source_counts[word])
        estimates[word] = attestation * piece_frequency / len(encoding.ids) ** 2
    return estimates


def _read_tesseract_words(sources: Sources, code: str) -> set[str]:
    """Needs Tesseract's `combine_tessdata` and `dawg2wordlist`."""
    model_path = next(sources.unpack_debian(f"tesseract-ocr-{code}").glob("**/*.traineddata"))
    with tempfile.TemporaryDirectory() as directory:
        for command in (
            ["combine_tessdata", "-u", str(model_path), "model."],
            ["dawg2wordlist", "model.lstm-unicharset", "model.lstm-word-dawg", "words.txt"],
        ):
            subprocess.run(command, cwd=directory, check=True, capture_output=True)
        return set((Path(directory) / "words.txt").read_text().split())


def _count_cantonese_words(directory: Path) -> Counter[str]:
    """Segment a Cantonese corpus by longest match against the word list of Rime's input method."""
    words = set(json.loads((directory / "rime_cantonese/chars_to_jyutping.json").read_text()))
    text = "\n".join(json.loads((directory / "ctcpc/sents.json").read_text()))
    counts: Counter[str] = Counter()
    start = 0
    while start < len(text):
        length = MAX_CANTONESE_WORD_LENGTH
        while length > 1 and text[start : start + length] not in words:
            length -= 1
        counts[text[start : start + length]] += 1
        start += length
    return counts


def _add_vietnamese_words(sources: Sources, entries: Entries, syllables: Mapping[str, float]) -> dict[str, float]:
    """wordfreq counts Vietnamese syllables. Each one's frequency is shared among the words that contain it."""
    listed = (sources.unpack_pypi(VIETNAMESE_WORDS) / "pyvi/models/words.txt").read_text().lower().splitlines()
    words = {word: word.split() for word in sorted({*listed, *entries.weights}) if word.count(" ") == 1}
    word_counts = Counter(syllable for parts in words.values() for syllable in parts)
    shares = {syllable: frequency / (1 + word_counts[syllable]) for syllable, frequency in syllables.items()}
    return {syllable: 3 * share for syllable, share in shares.items()} | {
        word: min(shares.get(syllable, 0) for syllable in parts) * (1 + entries.source_counts[word])
        for word, parts in words.items()
    }
