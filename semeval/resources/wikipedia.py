"""Converts a Wikipedia dump into plain text, a paragraph a line. Case and punctuation are kept."""

from collections.abc import Iterator
from typing import IO

import regex

_LINK_BODY = r"(?<body>(?:[^\[\]]++|\[(?&body)\])*+)"
_NAMESPACE = r"[\p{L}\p{M}\u200c _-]{1,30}"
_NON_PROSE_MARKUP = regex.compile(
    # Categories, files and interlanguage links. Namespace names differ by language, so their syntax identifies them:
    # a line of their own, or no space after the colon (unlike in a title) unless it is a labelled interwiki link.
    rf"(?m)^[ \t]*\[\[{_NAMESPACE}:(?&body)\]\][ \t]*$"
    rf"|\[\[(?![a-z-]+:[^\[\]|]*\|[^\[\]|]*\]\]){_NAMESPACE}:(?=\S){_LINK_BODY}\]\]"
    r"|__[\p{Lu}\p{Lo}][\p{Lu}\p{Lo}\p{M}\u200c_]*__"  # behaviour switches, such as __TOC__
    r"|(?s:<gallery.*?</gallery>)"
)
_EMPHASIS = regex.compile("'{2,}")
_HEADING_OR_TABLE_MARKS = ("=", "|", "!", "{")


def extract_articles(dump: IO[bytes]) -> Iterator[str]:
    """Yield the paragraphs of each article of the XML `dump` as one string. Requires gensim."""
    from gensim.corpora.wikicorpus import extract_pages, filter_wiki

    for _, markup, _ in extract_pages(dump, filter_namespaces=("0",)):
        if markup and not markup.lstrip().startswith("#"):  # A redirect starts with # in every language.
            plain_text = _EMPHASIS.sub("", filter_wiki(_NON_PROSE_MARKUP.sub("", markup)))
            lines = (line.strip(" *#:;") for line in plain_text.split("\n"))
            if text := "".join(f"{line}\n" for line in lines if line and not line.startswith(_HEADING_OR_TABLE_MARKS)):
                yield text
