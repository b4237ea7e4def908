"""The intermediate state of one term's translation."""

from collections.abc import Sequence
from dataclasses import dataclass

from semeval.languages.tokenisation import TokenisedTerm
from semeval.translation.candidates import Candidate, WeightedTranslations
from semeval.translation.oov import ResolvedToken


@dataclass(slots=True)
class TermAnalysis:
    """The candidates that have been found for one term."""

    term: TokenisedTerm
    term_candidate: Candidate
    """For the term as a whole."""
    tokens: Sequence[ResolvedToken] = ()
    """Empty if `term_candidate` is confident enough."""
    qualifier_tokens: Sequence[ResolvedToken] = ()
    decoded: WeightedTranslations = ()
    """The decoder's n-best list."""

    def get_decoder_tokens(self) -> Sequence[str]:
        """Return the tokens, each in its known form. A token without a candidate is left out."""
        if not self.tokens:
            return self.term.tokens
        units = (
            unit
            for token, candidate in self.tokens
            for unit in ([token] if candidate.translations else candidate.tokens)
        )
        return [word for unit in units for word in unit.split()]
