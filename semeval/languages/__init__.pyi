from .profiles import get_lookup_key as get_lookup_key
from .tags import resolve_language as resolve_language
from .tags import split_language_tags as split_language_tags
