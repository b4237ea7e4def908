"""The rows of the English table, and WordNet as arrays over them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import simplemma

from scripts.bundle.wordnet import PARTS_OF_SPEECH
from semeval.bundle import Synset
from semeval.encoding.precomputed import SenseInventory, SparseCodes
from semeval.languages.keys import capitalise_key, is_capitalised, normalise_term
from semeval.sparse import build_csr_from_rows
from smt.common.arrays import Bools
from smt.common.vocabulary import Vocabulary

NEGATING_PREFIXES = ("un", "non", "non ", "anti", "anti ")
AMBIGUOUS_PREFIXES = ("in", "im", "il", "ir", "dis")
"""These negate only a word with `NEGATABLE_SUFFIX`: `inaudible`, but not `inform`."""
NEGATABLE_SUFFIX = re.compile("(?:ble|bly|bility|ate|ately|ent|ently|ence|ency|ive|al|ous)$")
MIN_STEM_LENGTH = 4
STOP_WORD_COUNT = 30
"""So many of the most frequent words are left out of glosses."""


def list_terms(words: Sequence[str], synsets: Sequence[Synset], phrases: Iterable[str]) -> tuple[Vocabulary, Bools]:
    """Return the keys of `words`, of the lemmas of `synsets` and `phrases`; and which of `words` gave a new key.

    A lemma that occurs in both letter cases gets a second key: `Turkey` beside `turkey`.
    """
    word_rows: dict[str, int] = {}
    for row, word in enumerate(words):
        word_rows.setdefault(normalise_term(word), row)
    cases = defaultdict(set)
    for synset in synsets:
        for lemma in synset.lemmas:
            cases[normalise_term(lemma.name)].add(is_capitalised(lemma.name))
    capitalised = [capitalise_key(key) for key, seen in cases.items() if len(seen) == 2]
    terms = Vocabulary(dict.fromkeys([*word_rows, *cases, *capitalised, *phrases]))
    return terms, np.isin(np.arange(len(words)), list(word_rows.values()))


def build_inventory(
    terms: Vocabulary, synsets: Sequence[Synset], antonyms: Iterable[tuple[str, str]]
) -> SenseInventory:
    """Return the inventory of `synsets` over `terms`. Its antonyms are `antonyms` and words with a negating affix."""
    links = [list(_list_links(synset, terms)) for synset in synsets]
    rows, sense_numbers, semcor_counts, has_other_case = np.array([link for one in links for link in one], np.int32).T
    relations = [(kind, target - index) for index, one in enumerate(synsets) for kind, target in one.relations]
    names, types = np.unique(np.array([kind for kind, _ in relations], str), return_inverse=True)
    linked = set(rows.tolist())
    lemma_rows = (
        (row, terms.get_id(simplemma.lemmatize(terms[row], "en"))) for row in range(len(terms)) if row not in linked
    )
    antonym_rows = {tuple(sorted(terms.encode(pair).tolist())) for pair in (*antonyms, *_list_negations(terms))}
    return SenseInventory(
        parts_of_speech=np.array([synset.id[-1] for synset in synsets]),
        link_counts=np.array(list(map(len, links)), np.uint8),
        link_rows=rows,
        link_sense_numbers=sense_numbers.astype(np.uint8),
        link_semcor_counts=semcor_counts,
        link_has_other_case=has_other_case.astype(bool),
        relation_names=names,
        relation_counts=np.array([len(synset.relations) for synset in synsets], np.int32),
        relation_types=types.astype(np.uint8),
        relation_offsets=np.array([offset for _, offset in relations], np.int32),
        inflections=np.array([pair for pair in lemma_rows if pair[1] in linked], np.int32).reshape(-1, 2).T.copy(),
        antonyms=np.array(sorted(pair for pair in antonym_rows if 0 <= pair[0] < pair[1]), np.int32)
        .reshape(-1, 2)
        .T.copy(),
        gloss_words=_index_gloss_words(synsets, terms),
    )


def read_antonyms(wordnet_directory: Path) -> Iterator[tuple[str, str]]:
    """Yield the keys of the lemmas that an antonym pointer joins, from the database files that wndb(5) describes."""
    for name in PARTS_OF_SPEECH.values():
        lines = {line[:8]: line for line in (wordnet_directory / f"data.{name}").read_text().splitlines()}
        for line in lines.values():
            for offset, source, target in re.findall(r" ! (\d{8}) \w (\w\w)(\w\w)", line):
                yield _get_lemma_key(line, source), _get_lemma_key(lines[offset], target)


def _index_gloss_words(synsets: Sequence[Synset], terms: Vocabulary) -> SparseCodes:
    rows = (set(terms.encode(re.findall("[a-z0-9]+", synset.gloss.lower())).tolist()) for synset in synsets)
    entries = ([(row, 1) for row in words if row >= STOP_WORD_COUNT] for words in rows)
    return SparseCodes.from_matrix(build_csr_from_rows(entries, len(terms)))


def _get_lemma_key(line: str, lemma_number: str) -> str:
    """`lemma_number` is hexadecimal, and counts from 1."""
    return normalise_term(line.split()[2 + 2 * int(lemma_number, 16)].partition("(")[0])


def _list_links(synset: Synset, terms: Vocabulary) -> Iterator[tuple[int, int, int, bool]]:
    for name, sense_number, semcor_count in synset.lemmas:
        key = normalise_term(name)
        for variant in dict.fromkeys([key, capitalise_key(key)]):
            if variant in terms:
                yield terms.get_id(variant), sense_number, semcor_count, is_capitalised(name) != variant[:1].isupper()


def _list_negations(terms: Vocabulary) -> Iterator[tuple[str, str]]:
    for term in terms:
        if len(term) >= MIN_STEM_LENGTH and term.isalpha():
            prefixes = NEGATING_PREFIXES + (AMBIGUOUS_PREFIXES if NEGATABLE_SUFFIX.search(term) else ())
            negations = [*(prefix + term for prefix in prefixes), term + "less", term.replace("ful", "less")]
            yield from ((term, negation) for negation in negations if negation != term and negation in terms)
