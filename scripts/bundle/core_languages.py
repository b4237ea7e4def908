"""The lexicons and parallel texts of German, Spanish, Italian and Persian, whose sources are included in full."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from . import catalogues, ding, europarl, freedict, messages, persian, triangulation
from .languages import LANGUAGES
from .selection import EnglishVocabulary
from .senses import Synsets, get_wiktionary_path, list_senses, read_omw, translate_senses
from .sources import CITIES, CONCEPTICON, EMOJI, MAP_FEATURES, Sources
from .tables import Pair
from .terms import clean_pairs, is_term

FREEDICT = """
    eng-ita ita-eng eng-spa spa-eng ara-eng eng-ara
    deu-ita ita-deu deu-spa spa-deu ita-spa fra-ita fra-spa fra-eng eng-fra
    pol-ita ita-pol pol-spa pol-eng fin-ita ita-fin fin-eng eng-fin ell-ita ita-ell ell-spa ell-eng
    nld-ita nld-spa nld-eng swe-ita ita-swe swe-spa swe-eng ita-por por-spa por-eng eng-por
    ita-bul eng-bul ita-jpn eng-jpn ita-ind eng-ind
""".split()  # noqa: SIM905
BRIDGE_LANGUAGES = ("deu", "spa", "fra", "pol", "fin", "ell", "nld", "swe", "por", "bul", "jpn", "ind")
BRIDGE_WORDNETS = ("fra", "pol", "fin", "nld", "por", "jpn", "arb")
GAZETTEERS = ("iso-codes", "kgeography-data", "libgweather-4-common")
PROGRAMS = ("freeciv-data", "kalzium-data", "kstars-data", "gnucash-common")
PERSIAN_PROGRAMS = ("libreoffice-l10n-fa", "gimp-data", "inkscape", "vlc-l10n", "tuxpaint-data", "wordpress-l10n")
MAX_TOKEN_COUNT = 300_000
"""Of a language's parallel texts, which bounds the time that training on them takes."""
MAX_SENTENCE_LENGTH = 40


def list_lexicons(
    sources: Sources, language: str, vocabulary: EnglishVocabulary
) -> dict[str, Callable[[], Iterable[Pair]]]:
    """Return a function for each lexicon of `language`. The names of those through a third language start `via-`."""
    synsets, code = vocabulary.synsets, LANGUAGES[language].code
    lemmas = {lemma.name.lower() for synset in synsets.values() for lemma in synset.lemmas}
    readers: dict[str, Callable[[], Iterable[Pair]]] = {
        "omw": lambda: translate_senses(
            chain.from_iterable(read() for read in list_senses(sources, language, vocabulary).values()), synsets
        ),
        "cldr": lambda: catalogues.read_cldr_names(sources.unpack_debian("unicode-cldr-core"), language),
        "emoji": lambda: catalogues.read_emoji(sources.unpack_npm(EMOJI), language),
        "map-features": lambda: catalogues.read_map_features(sources.unpack_npm(MAP_FEATURES), language),
        "concepticon": lambda: catalogues.read_concepts(sources.unpack_pypi(CONCEPTICON), language),
        "places": lambda: (
            pair for pair in messages.read_gettext_packages(sources, GAZETTEERS, language) if pair[0] != pair[1]
        ),
        "software": lambda: (
            pair for pair in _read_software(sources, language) if " " not in pair[1] or pair[1].lower() in lemmas
        ),
    }
    if language == "de":
        readers["ding"] = lambda: ding.read_terms(_get_ding_path(sources))
    elif language == "fa":
        readers["geonames"] = lambda: persian.read_city_names(sources.unpack_pypi(CITIES))
        readers["tuxpaint"] = lambda: persian.read_stamp_names(sources.unpack_debian("tuxpaint-stamps-default"))
        readers["stellarium"] = lambda: map(
            messages.strip_markup, messages.read_qt(sources.unpack_debian("stellarium-data"), language)
        )
        readers["via-arabic"] = partial(_find_loanwords, sources, synsets)
    else:
        readers["freedict"] = partial(_read_freedict, sources, code, "eng")
        readers["via-freedict"] = lambda: triangulation.select_confirmed(_list_routes(sources, code, synsets))
    return {name: partial(lambda read: clean_pairs(read(), language), read) for name, read in readers.items()}


def collect_parallel_texts(sources: Sources, language: str) -> dict[str, list[Pair]]:
    """Return named parallel texts, the most useful first, with at most `MAX_TOKEN_COUNT` tokens in `language`."""
    texts: dict[str, Iterable[Pair]] = {}
    if language == "de":
        texts["ding"] = ding.read_examples(_get_ding_path(sources))
    if language in europarl.DIRECTORY_NAMES:
        texts["europarl-sample"] = europarl.align_sentences(sources.unpack_nltk("europarl_raw"), language)
    texts["software"] = (pair for pair in _read_software(sources, language) if " " in pair[1])
    if language == "fa":
        texts["debian-handbook"] = messages.read_handbook(sources.unpack_debian("debian-handbook"), "fa-IR")
    selected: dict[str, list[Pair]] = {}
    token_count = 0
    for name, pairs in texts.items():
        for pair in dict.fromkeys(pair for pair in pairs if is_sentence_pair(*pair, language)):
            token_count += len(pair[0].split())
            if token_count > MAX_TOKEN_COUNT:
                return selected
            selected.setdefault(name, []).append(pair)
    return selected


def is_sentence_pair(text: str, english: str, language: str) -> bool:
    """Return whether `text` is translated, not too long, and of a length like that of `english`."""
    shorter, longer = sorted(len(side.split()) for side in (text, english))
    is_translated = text != english and is_term(text.split(" ")[0], language)
    return is_translated and longer <= min(MAX_SENTENCE_LENGTH, 3 * shorter)


def _list_routes(sources: Sources, code: str, synsets: Synsets) -> Iterator[tuple[list[Pair], Iterable[Pair]]]:
    for bridge in BRIDGE_LANGUAGES:
        if first := _read_freedict(sources, code, bridge):
            second = (
                ding.read_terms(_get_ding_path(sources)) if bridge == "deu" else _read_freedict(sources, bridge, "eng")
            )
            yield first, chain(second, *_translate_wordnets(sources, bridge, synsets))


def _find_loanwords(sources: Sources, synsets: Synsets) -> Iterator[Pair]:
    """Only nouns and adjectives: a borrowed word that is spelt like an Arabic verb seldom means the same."""
    nominal = {key: synset for key, synset in synsets.items() if key.endswith(("n", "a"))}
    semcor_counts: Counter[str] = Counter()
    for synset in nominal.values():
        semcor_counts.update({name.lower(): count for name, _, count in synset.lemmas})
    dictionaries = [
        _read_freedict(sources, "ara", "eng"),
        *_translate_wordnets(sources, "arb", nominal),
        *_translate_wordnets(sources, "urd", nominal),
    ]
    return persian.find_loanwords(dictionaries, semcor_counts)


def _read_freedict(sources: Sources, source: str, target: str) -> list[Pair]:
    return freedict.read_both_directions(sources, source, target, FREEDICT)


def _translate_wordnets(sources: Sources, code: str, synsets: Synsets) -> list[Iterator[Pair]]:
    paths = [get_wiktionary_path(code), f"omw-1.4/{code}/wn-data-{code}.tab"][: 1 + (code in BRIDGE_WORDNETS)]
    return [translate_senses(read_omw(sources.unpack_nltk(path)), synsets) for path in paths]


def _read_software(sources: Sources, language: str) -> Iterator[Pair]:
    yield from messages.read_gettext_packages(sources, PROGRAMS, language)
    yield from map(messages.strip_markup, messages.read_mediawiki(sources.unpack_debian("mediawiki"), language))
    if language == "fa":
        yield from messages.read_gettext_packages(sources, PERSIAN_PROGRAMS, language)
        packs = (messages.read_firefox(sources.unpack_debian(f"firefox-esr-l10n-{code}")) for code in ("fa", "en-gb"))
        yield from map(messages.strip_markup, catalogues.join_by_key(*packs))


def _get_ding_path(sources: Sources) -> Path:
    return sources.unpack_debian("trans-de-en") / "usr/share/trans/de-en"
