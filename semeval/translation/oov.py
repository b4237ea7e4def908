"""The OOV policy: candidate sources are tried in order, and the most confident candidate wins."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from semeval.translation.candidates import NO_CANDIDATE, Candidate, CandidateSource


class BackoffStep(NamedTuple):
    """A candidate source, and the condition on which it is tried."""

    source: CandidateSource
    max_confidence: float
    """The source is asked only for tokens whose best candidate so far has a lower confidence."""


class ResolvedToken(NamedTuple):
    """A token with its best candidate, which may be `NO_CANDIDATE`."""

    token: str
    candidate: Candidate


@dataclass(frozen=True)
class OovResolver:
    """Tries `steps` in their order on each token."""

    steps: Sequence[BackoffStep]
    min_confidence: float
    """A candidate with a lower confidence is rejected."""
    split_remainder: Callable[[str], Sequence[str]] | None = None
    """Splits a token that stays below `max_split_confidence` into a known and an unknown part, if it can."""
    max_split_confidence: float = 0.0

    def resolve_tokens(self, tokens: Iterable[str]) -> dict[str, list[ResolvedToken]]:
        """Return, for each distinct token, its best candidate, or else those of its known part and its remainder."""
        best = self._find_best_candidates(tokens)
        splits = {
            token: parts
            for token, candidate in best.items()
            if candidate.confidence < self.max_split_confidence
            and self.split_remainder
            and (parts := self.split_remainder(token))
        }
        candidates = self._find_best_candidates(part for parts in splits.values() for part in parts if part not in best)
        candidates |= best
        return {token: [ResolvedToken(part, candidates[part]) for part in splits.get(token, [token])] for token in best}

    def _find_best_candidates(self, tokens: Iterable[str]) -> dict[str, Candidate]:
        best = dict.fromkeys(tokens, NO_CANDIDATE)
        for source, max_confidence in self.steps:
            if unresolved := [token for token, candidate in best.items() if candidate.confidence < max_confidence]:
                for token, candidate in zip(unresolved, source.find_candidates(unresolved), strict=True):
                    if candidate.confidence > self.min_confidence and candidate.confidence > best[token].confidence:
                        best[token] = candidate
        return best
