"""BCP 47 language tags and language names. The system identifies a language by its primary subtag."""

import re
from functools import cache

from smt.errors import InputError

TASK_LANGUAGES = ("en", "de", "es", "it", "fa")
_SEPARATORS = re.compile(r"[-_/:–]")
_REPLACEMENTS = {"no": "nb", "iw": "he", "in": "id"}


@cache
def resolve_language(name: str) -> str:
    """Return the primary subtag of a tag or a language name: `pt` for `pt-BR`, `por` and "Portuguese".

    Any code of two or three letters is accepted, since users can add a language. Other unknown names raise InputError.
    """
    code = name.strip().lower()
    if not re.fullmatch("[a-z]{2}|yue", code):  # importing langcodes would slow every command down
        import langcodes

        try:
            is_tag = re.fullmatch(r"[a-z]{2,3}([-_][a-z0-9]+)*", code)
            language = langcodes.get(code).prefer_macrolanguage() if is_tag else langcodes.find(code)
        except LookupError, ValueError:
            raise InputError(f"{name[:50]!r} is neither a language tag, such as de or pt-BR, nor a name.") from None
        code = language.language or code
    return _REPLACEMENTS.get(code, code)


def split_language_tags(text: str) -> list[str]:
    """Return the primary subtags of one or more joined tags: `de-fa`, `DE_FA`, `pt-BR-en`, `zh-Hant,German`."""
    languages = []
    for group in text.split(","):
        tags: list[list[str]] = []
        for subtag in _SEPARATORS.split(group.strip()):
            if tags and _is_script_or_region(tags[-1][0], subtag):
                tags[-1].append(subtag)
            else:
                tags.append([subtag])
        languages += [resolve_language("-".join(tag)) for tag in tags]
    return languages


def _is_script_or_region(language: str, subtag: str) -> bool:
    """Whether `subtag` qualifies `language`, as in `fr-CA`, and does not name a second language, as in `fr-ca`."""
    if subtag.isdigit():
        return True
    if subtag.lower() in TASK_LANGUAGES or len(subtag) not in (2, 4) or len(language) > 3:
        return False
    import langcodes

    if not langcodes.tag_is_valid(f"{language}-{subtag}"):
        return False
    if len(subtag) == 4:
        return subtag.lower() != "thai"  # the name of both a script and a language
    has_region_case = language.islower() and subtag.isupper()
    is_default_region = langcodes.get(language).maximize().territory == subtag.upper()
    return has_region_case or is_default_region
