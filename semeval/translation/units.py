"""Regroups a term's tokens into the units that the lexicon translates."""

from collections.abc import Sequence
from dataclasses import dataclass

from semeval.languages.profiles import LanguageProfile
from semeval.languages.segmentation import segment_text
from semeval.translation.lexicon import Lexicon
from semeval.translation.settings import TranslationSettings


@dataclass(frozen=True)
class UnitFinder:
    """A unit is a word, or a phrase that `lexicon` has as one entry."""

    profile: LanguageProfile
    lexicon: Lexicon
    settings: TranslationSettings

    def find_units(self, tokens: Sequence[str]) -> Sequence[str]:
        """Return `tokens` with unspaced text segmented, and with the words of a known phrase joined by spaces."""
        if self.profile.needs_segmentation:
            return [word for token in tokens for word in self._segment_token(token)]
        if len(tokens) < 3:  # a phrase of two tokens has been looked up as a whole term
            return tokens
        units, start = [], 0
        while start < len(tokens):
            stop = min(len(tokens), start + self.settings.max_phrase_length, start + len(tokens) - 1)
            while stop > start + 1 and not self.lexicon.has_phrase(" ".join(tokens[start:stop])):
                stop -= 1
            units.append(" ".join(tokens[start:stop]))
            start = stop
        return units

    def _segment_token(self, token: str) -> list[str]:
        """A known or inflected word stays whole."""
        get_weight = self.lexicon.get_weight
        stems = (token[: -len(old)] + new for old, new in self.profile.suffix_rules if token.endswith(old))
        if get_weight(token) or any(map(get_weight, stems)):
            return [token]
        return segment_text(token, self.lexicon.select_weight_function(token), self.settings.segmentation)
