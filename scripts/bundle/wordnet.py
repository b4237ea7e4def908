"""Princeton WordNet as one table."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from .tables import Pair

PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
SENSE_KEY_TYPES = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
RELATIONS = {
    "@": "hypernym", "~": "hyponym", "@i": "instance_hypernym", "~i": "instance_hyponym",
    "#m": "member_holonym", "#s": "substance_holonym", "#p": "part_holonym",
    "%m": "member_meronym", "%s": "substance_meronym", "%p": "part_meronym",
    ";c": "topic", "-c": "topic_member", ";r": "region", "-r": "region_member", ";u": "usage", "-u": "usage_member",
    "!": "antonym", "=": "attribute", "+": "derivation", "*": "entailment", ">": "cause", "^": "also_see",
    "$": "verb_group", "&": "similar", "<": "participle", "\\": "pertainym",
}  # fmt: skip


def make_synset_rows(directory: Path) -> Iterator[tuple[str, ...]]:
    """Yield the rows of wordnet.tsv, from the database files that wndb(5) describes."""
    statistics = _read_sense_statistics(directory)
    lines = {
        f"{line[:8]}-{letter}": line
        for letter, name in PARTS_OF_SPEECH.items()
        for line in (directory / f"data.{name}").read_text().splitlines()
        if not line.startswith(" ")
    }
    positions = {synset: position for position, synset in enumerate(lines)}
    for synset, line in lines.items():
        head, _, text = line.partition(" | ")
        _, _, _, lemma_count, *fields = head.split()
        end = 2 * int(lemma_count, 16)
        names = [re.sub(r"\((a|p|ip)\)$", "", name) for name in fields[:end:2]]
        lemmas = "|".join(f"{name.replace('_', ' ')}:{statistics[name.lower(), synset]}" for name in names)
        relations = _format_relations(fields[end + 1 :][: 4 * int(fields[end])], positions)
        yield synset, lemmas, relations, text.partition('; "')[0].strip()


def _read_sense_statistics(directory: Path) -> dict[Pair, str]:
    """Return `sense_number:semcor_count` for each lemma and synset."""
    statistics = {}
    for line in (directory / "index.sense").read_text().splitlines():
        key, offset, sense_number, semcor_count = line.split()
        lemma, _, sense = key.partition("%")
        statistics[lemma, f"{offset}-{SENSE_KEY_TYPES[sense[0]]}"] = f"{sense_number}:{semcor_count}"
    return statistics


def _format_relations(pointers: list[str], positions: dict[str, int]) -> str:
    """Pointers come as symbol, offset, part of speech and lemma numbers; those between lemmas count for the synset."""
    targets = defaultdict(set)
    for symbol, offset, letter in zip(pointers[::4], pointers[1::4], pointers[2::4], strict=True):
        targets[RELATIONS[symbol]].add(positions[f"{offset}-{letter.replace('s', 'a')}"])
    return " ".join(f"{kind}:{','.join(map(str, sorted(rows)))}" for kind, rows in targets.items())
