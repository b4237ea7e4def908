"""Moses' escapes, which are used inside Moses-format files and nowhere else."""

import re

_ESCAPES = {
    "&": "&amp;",
    "|": "&#124;",
    "<": "&lt;",
    ">": "&gt;",
    "'": "&apos;",
    '"': "&quot;",
    "[": "&#91;",
    "]": "&#93;",
}
_CHARACTERS = {escaped: character for character, escaped in _ESCAPES.items()}
_SPECIAL = re.compile("|".join(map(re.escape, _ESCAPES)))
_ESCAPED = re.compile("|".join(_CHARACTERS))


def escape(text: str) -> str:
    """Return `text` with the characters that Moses reserves replaced by XML entities."""
    return _SPECIAL.sub(lambda match: _ESCAPES[match[0]], text)


def unescape(text: str) -> str:
    """Return `text` with the entities that `escape` writes replaced by their characters."""
    return _ESCAPED.sub(lambda match: _CHARACTERS[match[0]], text)
