"""What is particular to each language. A model stores its profile, so look-up always matches training."""

from dataclasses import dataclass, replace
from functools import cache, cached_property

from semeval.languages.keys import normalise_term
from smt.corpus.tokenise import TOKENISER_VERSION


@dataclass(frozen=True)
class LanguageProfile:
    """How the terms of the language `code` are normalised, tokenised and lemmatised.

    Each rule field is a space-separated list. A replacement is written `old>new`; a bare affix is removed.
    """

    code: str
    script: str = "Latn"
    """ISO 15924."""
    tokeniser_version: int = TOKENISER_VERSION
    key_replacements: str = ""
    """Differences that never distinguish two words."""
    variant_replacements: str = ""
    """Differences that seldom do: spellings share an entry unless their translations differ."""
    prefixes: str = ""
    suffixes: str = ""
    """Inflections and clitics that the lemmatiser misses."""
    lemmatiser_code: str = ""
    """simplemma's code for the language, if that is not `code`."""
    has_compounds: bool = False
    """Whether compounds are written as one word, so that an unknown word may hold a known one."""
    has_spaces_inside_words: bool = False
    """Whether the parts of an Arabic-script word are separated variously by a non-joiner, a space or nothing."""
    needs_segmentation: bool = False
    """Whether words are written without spaces between them."""
    fallback_code: str = ""
    """A related language whose bundled dictionaries are used too, with a lower weight."""

    def normalise_term(self, term: str) -> str:
        """Return `term` normalised and in lower case, with single spaces between its words."""
        text = normalise_term(term, self.code if self.tokeniser_version > 1 else None)
        return text.translate(self._simplified_characters) if self._simplified_characters else text

    def make_lookup_key(self, text: str) -> str:
        """Return the dictionary key of the normalised `text`, without the spaces that writers disagree about."""
        return _apply_replacements(text, self._key_rules)

    def fold_variants(self, text: str) -> str:
        """Return the normalised `text` in the spelling that all its variants share, such as `gross` for `groß`."""
        return _apply_replacements(text, self._variant_rules)

    @cached_property
    def prefix_rules(self) -> list[tuple[str, str]]:
        """`prefixes` as (old, new) pairs."""
        return _parse_rules(self.prefixes)

    @cached_property
    def suffix_rules(self) -> list[tuple[str, str]]:
        """`suffixes` as (old, new) pairs."""
        return _parse_rules(self.suffixes)

    @cached_property
    def _key_rules(self) -> list[tuple[str, str]]:
        return [(" ", ""), *_parse_rules(self.key_replacements)]

    @cached_property
    def _variant_rules(self) -> list[tuple[str, str]]:
        return _parse_rules(self.variant_replacements)

    @cached_property
    def _simplified_characters(self) -> dict[int, str]:
        if self.script != "Hani":
            return {}
        from semeval import bundle

        return str.maketrans(bundle.load_simplified_characters())


def _parse_rules(rules: str) -> list[tuple[str, str]]:
    return [(old, new) for rule in rules.split() for old, _, new in [rule.partition(">")]]


def _apply_replacements(text: str, rules: list[tuple[str, str]]) -> str:
    for old, new in rules:
        text = text.replace(old, new)
    return text


_PERSIAN_KEY_REPLACEMENTS = "ئ>ی ء آ>ا"
_CHINESE = LanguageProfile("zh", "Hani", key_replacements="· ・ ‧", needs_segmentation=True)
_PROFILES = [
    LanguageProfile(
        "ar",
        "Arab",
        variant_replacements="ى>ي ة>ه آ>ا",
        prefixes="ال وال بال كال فال لل ولل و ف ب ك ل وب ول",
        suffixes="ات ات>ة ون ين ان تان>ة تين>ة ة ية ي ا ه ها هم هن هما نا ك كم "
        "ته>ة تها>ة تهم>ة تي>ة تنا>ة اته>ة اتها>ة وا ت",
    ),
    LanguageProfile("bg", "Cyrl", key_replacements="\u0301", suffixes="ът ят та то те а я"),
    LanguageProfile("ca", prefixes="l' d' s'"),
    LanguageProfile(
        "cy", prefixes="g>c b>p d>t f>b f>m dd>d l>ll r>rh ch>c ph>p th>t ngh>c mh>p nh>t h", suffixes="au iau"
    ),
    LanguageProfile("de", variant_replacements="ß>ss", has_compounds=True),
    LanguageProfile("el", "Grek", key_replacements="ς>σ", variant_replacements="ά>α έ>ε ή>η ί>ι ό>ο ύ>υ ώ>ω ΐ>ϊ ΰ>ϋ"),
    LanguageProfile("en", suffixes="'s s"),
    LanguageProfile(
        "fa",
        "Arab",
        key_replacements=_PERSIAN_KEY_REPLACEMENTS,
        prefixes="می نمی",
        suffixes="ها های هایی هایم هایت هایش هایمان هایتان هایشان ان یان گان>ه ات ی ای یی تر ترین ام اش م ش مان شان "
        "تم>تن تی>تن تیم>تن تید>تن تند>تن ته>تن تهام>تن تهاند>تن ت>تن "
        "دم>دن دی>دن دیم>دن دید>دن دند>دن ده>دن دهام>دن دهاند>دن د>دن",
        has_spaces_inside_words=True,
    ),
    LanguageProfile("fr", key_replacements="œ>oe æ>ae", prefixes="l' d' s'"),
    LanguageProfile(
        "he",
        "Hebr",
        prefixes="ה ו ב ל מ כ ש וה וב ול ומ שה שב של מה כש",
        suffixes="ים ות ות>ה יות>ית יות>י ת>ה ת ה י ית ו ם נו יו יה יהם תו>ה תי>ה "
        "מים>ם נים>ן כים>ך פים>ף צים>ץ מות>ם נות>ן מי>ם ני>ן כי>ך מה>ם נה>ן",
    ),
    LanguageProfile("hi", "Deva", variant_replacements="\u093c ँ>ं", suffixes="ों ों>ा ें े>ा ी>ा ियों>ी ियाँ>ी ओं एँ"),
    LanguageProfile("hr", lemmatiser_code="hbs"),
    LanguageProfile("id", suffixes="nya lah kah ku mu"),
    LanguageProfile("it", prefixes="l' d' un' dell' all' nell' dall' sull'"),
    LanguageProfile(
        "ja",
        "Jpan",
        key_replacements="・",
        suffixes="する した します して な の に "
        "った>る った>う いた>く んだ>む た>る て>る ます>る ります>る きます>く かった>い く>い",
        needs_segmentation=True,
    ),
    LanguageProfile(
        "ko",
        "Kore",
        suffixes="다 이 가 은 는 을 를 의 에 에서 에게 로 으로 와 과 도 들 들이 들은 들을 적 적인 "
        "하다 되다 한>하다 한 하는>하다 했다>하다 는>다 은>다",
        needs_segmentation=True,
    ),
    LanguageProfile("ru", "Cyrl", key_replacements="\u0301", variant_replacements="ё>е"),
    LanguageProfile("sw", prefixes="wa>m mi>m vi>ki vy>ch ma ma>ji ku kw m ki", suffixes="ni"),
    LanguageProfile("th", "Thai", prefixes="การ ความ", needs_segmentation=True),
    LanguageProfile(
        "tr", variant_replacements="ı>i â>a î>i û>u", suffixes="lar ler ı i u ü sı si su sü ğı>k ği>k ğu>k"
    ),
    LanguageProfile("uk", "Cyrl", key_replacements="\u0301"),
    LanguageProfile("ur", "Arab", suffixes="وں وں>ا وں>ہ یں ے>ا ے>ہ یاں>ی یوں>ی ات ی", has_spaces_inside_words=True),
    LanguageProfile("vi", variant_replacements="oà>òa oá>óa oả>ỏa oã>õa oạ>ọa uỳ>ùy uý>úy uỷ>ủy uỵ>ụy oẻ>ỏe oè>òe"),
    _CHINESE,
    replace(_CHINESE, code="yue", fallback_code="zh"),
    *(LanguageProfile(code, has_compounds=True) for code in ("da", "et", "fi", "hu", "is", "nb", "nl", "sv")),
]


@cache
def get_profile(code: str) -> LanguageProfile:
    """Return the profile of the language with the primary subtag `code`. Most languages need no rules."""
    return next((profile for profile in _PROFILES if profile.code == code), LanguageProfile(code))


def get_version_1_profile(code: str) -> LanguageProfile:
    """Return the profile with which models of format version 1 were trained: Persian's rules for every language."""
    return LanguageProfile(
        code, tokeniser_version=1, key_replacements=_PERSIAN_KEY_REPLACEMENTS, has_spaces_inside_words=True
    )


def get_lookup_key(term: str, language: str) -> str:
    """Return a key that is equal for the variant spellings of `term` in `language`."""
    profile = get_profile(language)
    return profile.fold_variants(profile.make_lookup_key(profile.normalise_term(term)))
