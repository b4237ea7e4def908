"""Annotation projection (Yarowsky et al. 2001): token tags and labelled spans, carried across word links."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from smt.corpus.coded import Bitext
from smt.corpus.links import Links
from smt.errors import InputError

logger = logging.getLogger(__name__)

MISSING_TAG, OUTSIDE_TAG = "_", "O"
DEFAULT_MAX_GAP = 2

_SPAN_TAG = re.compile(r"O|[BI]|[BIESLU]-.+")
_BIO, _BIOES, _BILOU = "BIIB", "BIES", "BILU"
"""The prefixes of a span's first, inner and last token, and that of a span of one token."""

type Link = tuple[int, int]


class Span(NamedTuple):
    """The tokens from `start` up to, but excluding, `stop`."""

    start: int
    stop: int
    label: str


def project_annotations(
    bitext: Bitext, links: Links, tags: Sequence[Sequence[str]], max_gap: int = DEFAULT_MAX_GAP
) -> list[list[str]]:
    """Return a tag for each target token of `bitext`, given `tags` for each source token.

    Tags in the BIO, BIOES or BILOU scheme are projected with `project_spans`, and any others with `project_tags`.
    """
    links.check_bounds(bitext)
    if (lengths := [len(row) for row in tags]) != bitext.source.lengths.tolist():
        raise InputError(
            f"`tags` needs one tag per source token: got {sum(lengths):,} in {len(lengths):,} sentences, for "
            f"{len(bitext.source.tokens):,} tokens in {len(bitext):,}."
        )
    sentences = zip(tags, links, bitext.target.lengths.tolist(), strict=True)
    tag_set = {tag for row in tags for tag in row}
    if not all(map(_SPAN_TAG.fullmatch, tag_set)):
        return [project_tags(*sentence) for sentence in sentences]
    prefixes = {tag[0] for tag in tag_set}
    scheme = _BIOES if prefixes & {"E", "S"} else _BILOU if prefixes & {"L", "U"} else _BIO
    result, source_count, target_count = [], 0, 0
    for source_tags, sentence_links, target_length in sentences:
        source_spans = _decode_spans(source_tags)
        target_spans = project_spans(source_spans, sentence_links, max_gap)
        source_count, target_count = source_count + len(source_spans), target_count + len(target_spans)
        result.append(_encode_spans(target_spans, target_length, scheme))
    logger.info("Projected %d of %d spans.", target_count, source_count)
    return result


def project_tags(tags: Sequence[str], links: Iterable[Link], target_length: int) -> list[str]:
    """Return each target token's most frequent linked tag (the leftmost on a tie), or `MISSING_TAG` if it has none."""
    tag_counts: list[Counter[str]] = [Counter() for _ in range(target_length)]
    for i, j in sorted(links):
        tag_counts[j][tags[i]] += 1
    return [max(counts, key=counts.__getitem__, default=MISSING_TAG) for counts in tag_counts]


def project_spans(spans: Iterable[Span], links: Sequence[Link], max_gap: int = DEFAULT_MAX_GAP) -> list[Span]:
    """Return disjoint target spans for the source `spans` of one sentence pair, sorted by position.

    A span's linked target tokens form runs, which may contain up to `max_gap` consecutive unlinked tokens but no token
    that is linked only elsewhere. The run with the most links is chosen. A token belongs to the first span that claims
    it, and a span without any token is dropped.
    """
    linked, assigned, result = {j for _, j in links}, set[int](), []
    for start, stop, label in spans:
        runs: list[list[int]] = []
        for position in sorted(j for i, j in links if start <= i < stop and j not in assigned):
            gap = range(runs[-1][-1] + 1, position) if runs else None
            if gap is None or len(gap) > max_gap or not linked.isdisjoint(gap):
                runs.append([])
            runs[-1].append(position)
        if run := max(runs, key=len, default=None):
            result.append(Span(run[0], run[-1] + 1, label))
            assigned.update(range(run[0], run[-1] + 1))
    return sorted(result)


def _decode_spans(tags: Sequence[str]) -> list[Span]:
    """As in conlleval, an inner tag that continues no span starts one, so IOB1 is read too."""
    spans: list[Span] = []
    is_open = False
    for position, tag in enumerate(tags):
        prefix, label = tag[0], tag[2:]
        if is_open and prefix in "IEL" and label == spans[-1].label:
            spans[-1] = spans[-1]._replace(stop=position + 1)
        elif tag != OUTSIDE_TAG:
            spans.append(Span(position, position + 1, label))
        is_open = prefix in "BI"
    return spans


def _encode_spans(spans: Iterable[Span], length: int, scheme: str) -> list[str]:
    tags, (first, inner, last, single) = [OUTSIDE_TAG] * length, tuple(scheme)
    for start, stop, label in spans:
        prefixes = single if stop - start == 1 else first + inner * (stop - start - 2) + last
        tags[start:stop] = [f"{prefix}-{label}" if label else prefix for prefix in prefixes]
    return tags
