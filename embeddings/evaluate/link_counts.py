"""Word-link counts, from which the benchmarks of Wolf et al. are derived."""

from smt.corpus.coded import Bitext
from smt.corpus.link_dictionary import dictionary
from smt.corpus.links import Links


def count_word_links(bitext: Bitext, links: Links) -> dict[str, dict[str, int]]:
    """Return, for each source word, the link count of each target word that it is linked to, highest first."""
    counts: dict[str, dict[str, int]] = {}
    for pair in dictionary(bitext, links):
        counts.setdefault(pair.source, {})[pair.target] = pair.links
    return counts
