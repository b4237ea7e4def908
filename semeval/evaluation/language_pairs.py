"""The task's fifteen sets, and the names of language pairs."""

from semeval.languages.tags import TASK_LANGUAGES, split_language_tags
from smt.errors import InputError

LanguagePair = tuple[str, str]
"""The languages of a set's first and second terms; the same language twice in a monolingual set."""

MONOLINGUAL = TASK_LANGUAGES
CROSS_LINGUAL = ("en-de", "en-es", "en-it", "en-fa", "de-es", "de-it", "de-fa", "es-it", "es-fa", "it-fa")
OFFICIAL = MONOLINGUAL + CROSS_LINGUAL


def parse_language_pairs(text: str) -> list[LanguagePair]:
    """Return the distinct pairs in `de-fa`, `DE_FA`, `pt-BR-en`, `German`, a list of those with commas, or `all`."""
    given_names = text.replace(",", " ").split() or [text]
    names = [name for given in given_names for name in (OFFICIAL if given.lower() == "all" else [given])]
    return list(dict.fromkeys(map(parse_language_pair, names)))


def parse_language_pair(name: str) -> LanguagePair:
    """Return the primary subtags of one language, or of two joined by a hyphen."""
    try:
        languages = split_language_tags(name)
    except InputError:
        languages = []
    if len(languages) not in (1, 2):
        raise InputError(
            f"`pair` must be a language or two joined by a hyphen, got {name[:50]!r}. The task has "
            f"{', '.join(OFFICIAL)}, or all. `python -m semeval.fetch languages` lists the bundled languages; "
            "any other needs its own data in `corpora`."
        )
    return languages[0], languages[-1]


def format_set_name(languages: LanguagePair) -> str:
    """Return `de-fa`, or `de` for a monolingual set."""
    return "-".join(dict.fromkeys(languages))


def get_official_order(languages: LanguagePair) -> LanguagePair:
    """Return `languages` in the task's order, or unchanged if the task lacks this pair."""
    swapped = (languages[1], languages[0])
    return swapped if format_set_name(swapped) in OFFICIAL else languages
