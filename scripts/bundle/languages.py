"""The bundle's languages, and which packages hold data for each."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Language:
    """The sources of one language. A dictionary is named by its languages' ISO 639-3 codes, such as `eng-ces`."""

    code: str
    """ISO 639-3, as FreeDict writes it."""
    script: str = "Latin"
    """A key of `terms.TERM_PATTERNS`."""
    wordnets: Mapping[str, str] = field(default_factory=dict)
    """The name of each wordnet, and its file among NLTK's corpora."""
    freedict: tuple[str, ...] = ()
    """FreeDict's hand-written dictionaries into or from English."""
    wikdict: tuple[str, ...] = ()
    """FreeDict's dictionaries into or from English that WikDict extracted from Wiktionary."""
    bridges: tuple[str, ...] = ()
    """The tags of third languages with which FreeDict pairs this one."""
    apertium: Mapping[str, str] = field(default_factory=dict)
    """The tag of another language, and the transducer into it as `PACKAGE/DIRECTION`."""
    relatives: tuple[str, ...] = ()
    """The tags of languages in which a word with the same spelling mostly has the same meaning."""
    locales: Mapping[str, str] = field(default_factory=dict)
    """The language's code in those sources that use neither its tag nor `code`."""
    align_messages: bool = False
    """Whether the dictionaries are small enough that word-aligned software messages add to them."""


def _omw(directory: str, code: str | None = None) -> str:
    return f"omw-1.4/{directory}/wn-data-{code or directory}.tab"


_WIKDICT_BRIDGES = ("de", "fr", "it", "pl", "sv", "nl", "fi", "el")
CORE_LANGUAGES = ("de", "es", "it", "fa")
"""The languages of SemEval-2017 Task 2, which also have parallel text. `core_languages` lists their main sources."""
LANGUAGES = {
    "de": Language("deu", bridges=("fr", "es", "pl", "sv", "fi", "ru")),
    "es": Language("spa", apertium={"en": "eng-spa/spa-eng", "it": "spa-ita/spa-ita"}, relatives=("pt", "ca")),
    "it": Language(
        "ita",
        wordnets={"multiwordnet": _omw("ita"), "italwordnet": _omw("iwn", "ita")},
        apertium={"es": "spa-ita/ita-spa"},
    ),
    "fa": Language("fas", "Arabic", {"persian-wordnet": "omw/fas/wn-data-fas.tab"}),
    "ar": Language("ara", "Arabic", {"arabic-wordnet": _omw("arb")}, ("eng-ara",), locales={"omw": "arb"}),
    "bg": Language(
        "bul", "Cyrillic", {"btb-wordnet": _omw("bul")}, (), ("eng-bul",), _WIKDICT_BRIDGES, relatives=("ru",)
    ),
    "ca": Language(
        "cat", wordnets={"mcr": _omw("mcr", "cat")}, apertium={"en": "eng-cat/cat-eng"}, relatives=("es", "fr", "pt")
    ),
    "cs": Language("ces", freedict=("ces-eng", "eng-ces"), relatives=("sk",)),
    "cy": Language("cym", freedict=("cym-eng",), align_messages=True),
    "da": Language(
        "dan",
        wordnets={"dannet": _omw("dan")},
        freedict=("dan-eng",),
        apertium={"sv": "swe-dan/dan-swe", "nb": "dan-nor/dan-nob"},
        relatives=("nb", "sv", "de"),
        align_messages=True,
    ),
    "el": Language(
        "ell", "Greek", {"greek-wordnet": _omw("ell")}, ("eng-ell",), ("ell-eng",), ("de", "fr", "pl", "fi")
    ),
    "et": Language("est", relatives=("fi", "de"), align_messages=True),
    "fi": Language("fin", wordnets={"finnwordnet": _omw("fin")}, wikdict=("fin-eng", "eng-fin")),
    "fr": Language(
        "fra",
        wordnets={"wolf": _omw("fra")},
        freedict=("fra-eng", "eng-fra"),
        bridges=("de", "es", "it", "pl", "sv", "fi"),
    ),
    "he": Language("heb", "Hebrew", {"hebrew-wordnet": _omw("heb")}, align_messages=True),
    "hi": Language("hin", "Devanagari", freedict=("eng-hin",), align_messages=True),
    "hr": Language(
        "hrv",
        wordnets={"croatian-wordnet": _omw("hrv")},
        freedict=("eng-hrv",),
        relatives=("sl",),
        locales={"wiktionary": "hbs", "wordfreq": "sh", "simplemma": "hbs"},
    ),
    "hu": Language("hun", freedict=("hun-eng",)),
    "id": Language("ind", wordnets={"wordnet-bahasa": _omw("msa", "ind")}, wikdict=("eng-ind",), bridges=("de", "pl")),
    "is": Language(
        "isl",
        wordnets={"icewordnet": _omw("isl")},
        freedict=("isl-eng",),
        apertium={"en": "isl-eng/isl-eng", "sv": "isl-swe/isl-swe"},
        align_messages=True,
    ),
    "ja": Language("jpn", "Japanese", {"japanese-wordnet": _omw("jpn")}),
    "ko": Language("kor", "Hangul", align_messages=True),
    "nb": Language(
        "nor",
        wordnets={"norwegian-wordnet": _omw("nor", "nob")},
        wikdict=("eng-nor",),
        bridges=("sv", "pl", "fi", "it", "el"),
        apertium={"sv": "swe-nor/nor-swe", "da": "dan-nor/nor-dan"},
        relatives=("da", "sv", "de"),
        locales={"omw": "nob", "cldr": "no", "concepticon": "no"},
        align_messages=True,
    ),
    "nl": Language(
        "nld",
        wordnets={"open-dutch-wordnet": _omw("nld")},
        freedict=("nld-eng",),
        bridges=("de", "es", "fr", "pl", "fi"),
    ),
    "pl": Language("pol", wordnets={"plwordnet": _omw("pol")}, wikdict=("pol-eng",), bridges=("de", "fr", "it", "es")),
    "pt": Language(
        "por",
        wordnets={"openwordnet-pt": _omw("por")},
        freedict=("por-eng", "eng-por"),
        bridges=("de", "fr", "pl", "sv", "fi", "nl"),
        relatives=("es",),
        locales={"gettext": "pt_BR", "mediawiki": "pt-br"},
    ),
    "ro": Language(
        "ron", wordnets={"romanian-wordnet": _omw("ron")}, apertium={"es": "es-ro/ro-es"}, relatives=("it", "fr", "es")
    ),
    "ru": Language("rus", "Cyrillic", bridges=("de", "fr", "it", "pl", "sv", "nl", "el"), relatives=("bg",)),
    "sk": Language(
        "slk",
        wordnets={"slovak-wordnet": _omw("slk")},
        freedict=("slk-eng",),
        relatives=("cs", "sl"),
        align_messages=True,
    ),
    "sl": Language(
        "slv",
        wordnets={"slownet": _omw("slv")},
        freedict=("slv-eng",),
        apertium={"hr": "hbs-slv/slv-hbs"},
        relatives=("hr",),
    ),
    "sv": Language(
        "swe",
        wordnets={"saldo": _omw("swe")},
        freedict=("swe-eng", "eng-swe"),
        bridges=("de", "fr", "it", "pl", "es", "fi", "nl", "el"),
        relatives=("de",),
    ),
    "sw": Language(
        "swh", freedict=("swh-eng", "eng-swh"), bridges=("pl",), locales={"omw": "swa"}, align_messages=True
    ),
    "th": Language("tha", "Thai", {"thai-wordnet": _omw("tha")}),
    "tr": Language("tur", freedict=("tur-eng", "eng-tur"), bridges=("de", "fr", "it", "pl", "sv")),
    "uk": Language(
        "ukr", "Cyrillic", apertium={"ru": "rus-ukr/ukr-rus"}, relatives=("ru", "bg", "pl"), align_messages=True
    ),
    "ur": Language("urd", "Arabic", apertium={"hi": "urd-hin/urd-hin"}, relatives=("fa", "ar"), align_messages=True),
    "vi": Language("vie"),
    "yue": Language("yue", "Han", locales={"gettext": "zh_HK"}),
    "zh": Language(
        "zho",
        "Han",
        {"chinese-open-wordnet": _omw("cow", "cmn")},
        locales={"omw": "cmn", "gettext": "zh_CN", "mediawiki": "zh-hans", "map-features": "zh-CN"},
    ),
}
TEACHER_TERM_COUNTS = {
    "et": 13_000, "he": 12_000, "fa": 8000, "ko": 5000, "sw": 4000, "vi": 4000, "cy": 3500, "uk": 3500, "ur": 3000,
    "ar": 2500, "hi": 2500, "ru": 2500, "is": 2000, "yue": 2000, "th": 1500, "da": 0, "sk": 0, "tr": 0,
}  # fmt: skip
"""The languages that have an `induced` lexicon, and how many of their frequent terms LaBSE encodes in full."""


def get_locale(language: str, source: str) -> str:
    """Return the code under which `source` lists the language with the tag `language`."""
    return LANGUAGES[language].locales.get(source, language)
