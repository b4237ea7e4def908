"""Cuts a term into normalised tokens."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from semeval.languages.keys import is_capitalised, strip_qualifiers
from semeval.languages.literals import Literals, find_literals
from semeval.languages.profiles import LanguageProfile
from smt.corpus.tokenise import Tokeniser


class TokenisedTerm(NamedTuple):
    """A term's normalised text and tokens, with its qualifier and its codes separated."""

    term: str
    """As the user wrote it."""
    text: str
    """Normalised, and without its qualifier."""
    is_capitalised: bool
    tokens: Sequence[str]
    qualifier_tokens: Sequence[str] = ()
    codes: Sequence[str] = ()


class TermTokeniser:
    """The tokeniser of one language. `is_known` says whether a token is a word of it.

    Without `keep_literals`, qualifiers and symbols are dropped.
    """

    def __init__(self, profile: LanguageProfile, is_known: Callable[[str], object], keep_literals: bool) -> None:
        self._profile, self._is_known, self._keep_literals = profile, is_known, keep_literals
        self._tokeniser = Tokeniser(profile.code, profile.tokeniser_version)
        self._prefixes = {prefix for prefix, _ in profile.prefix_rules}
        self._suffixes = {suffix for suffix, lemma_suffix in profile.suffix_rules if not lemma_suffix}

    def tokenise_term(self, term: str) -> TokenisedTerm:
        """Return the tokens of `term`. A known Persian word is one token, even if it is typed with a space."""
        head, qualifier, codes = find_literals(term) if self._keep_literals else Literals(strip_qualifiers(term))
        text = self._profile.normalise_term(head)
        qualifier_tokens = self._split_text(self._profile.normalise_term(qualifier)) if qualifier else ()
        return TokenisedTerm(term, text, is_capitalised(head), self._split_text(text), qualifier_tokens, codes)

    def _split_text(self, text: str) -> list[str]:
        if text.isalpha():
            return [text]
        tokens = text.split() if text.replace(" ", "").isalpha() else self._split_at_punctuation(text)
        return self._join_word_parts(tokens) if self._profile.has_spaces_inside_words else tokens

    def _split_at_punctuation(self, text: str) -> list[str]:
        """An unknown token such as `c#` or `viii.` loses its final symbols, which the term's codes keep."""
        tokens = list(filter(is_word, self._tokeniser.tokenise(text)))
        if not self._keep_literals:
            return tokens
        return [token if token[-1].isalnum() or self._is_known(token) else token.rstrip(".+#") for token in tokens]

    def _join_word_parts(self, parts: list[str]) -> list[str]:
        """Join adjacent Arabic-script `parts` that form a known word, or of which one is an affix."""
        tokens: list[str] = []
        for part in parts:
            if tokens and "\u0600" <= part[0] <= "\u06ff":
                is_affix = part in self._suffixes or tokens[-1] in self._prefixes
                if is_affix or self._is_known(tokens[-1] + part):
                    part = tokens.pop() + part
            tokens.append(part)
        return tokens


def is_word(token: str) -> bool:
    """Whether `token` has a letter or a digit."""
    return token.isalnum() or any(map(str.isalnum, token))
