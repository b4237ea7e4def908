"""Paraphrases by a round trip through dictionaries and wordnets, and neighbours for words without senses."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import count
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.special import softmax

from semeval import bundle
from semeval.encoding.paraphrases import compute_round_trip
from semeval.encoding.precomputed import ParaphraseCodes, SenseInventory, SparseCodes
from semeval.encoding.senses import get_sense_name
from semeval.encoding.settings import ParaphraseSettings
from semeval.encoding.table import EmbeddingTable
from semeval.languages.keys import normalise_term_keeping_case, strip_qualifiers
from semeval.sparse import build_csr_from_coo, filter_entries, get_row_indices, scale_rows
from smt.common.arrays import Float32s
from smt.common.vocabulary import Vocabulary

EXCLUDED_SOURCES = ("aligned", "induced", "triangulated", "via-", "emoji", "omw", "places", "geonames", "enamdict")
"""Inferred entries, keywords, copies of the wordnets, and names."""


@dataclass(frozen=True)
class ExpansionSettings:
    round_trip: ParaphraseSettings = ParaphraseSettings(max_paraphrase_count=48, min_probability=0.002, smoothing=2.0)
    frequent_term_count: int = 25_000
    """Only these keep all of their paraphrases."""
    rare_term_paraphrase_count: int = 7
    sense_paraphrase_count: int = 2
    fanout_exponent: float = 0.5
    """A list that gives a term n translations gives each the weight n to minus this power."""
    sense_weight: float = 0.5
    """Of a wordnet's entries: once for the sense, and once for its first `synset_lemma_count` lemmas."""
    synset_lemma_count: int = 3
    min_phrase_weight: float = 1.2
    """The dictionary weight that a phrase without a row needs for paraphrases of its own."""
    neighbour_count: int = 4
    max_neighbour_rank: int = 70_000
    """Less frequent words get no neighbours."""
    neighbour_candidate_count: int = 30_000
    inverse_temperature: float = 12.0


def build_paraphrase_codes(
    data_directory: Path,
    table: EmbeddingTable,
    synsets: Mapping[str, bundle.Synset],
    neighbours: csr_array,
    settings: ExpansionSettings,
) -> ParaphraseCodes:
    """Return the paraphrases of the rows of `table`, through every language of the bundle in `data_directory`."""
    row_count = len(table.terms)
    phrase_columns: dict[str, int] = defaultdict(count(row_count).__next__)

    @cache
    def find_column(english: str) -> int:
        if (row := table.terms.get_id(english)) < 0:
            row = table.find_row(key := normalise_term_keeping_case(strip_qualifiers(english)).removeprefix("to "))
            return row if row >= 0 else phrase_columns[key.lower()]
        return row

    foreign_rows: dict[tuple[str, str], int] = defaultdict(count().__next__)
    lists = [
        (np.array([(foreign_rows[language, term.lower()], find_column(english)) for term, english in pairs]), weight)
        for language, pairs, weight in _read_word_lists(data_directory, synsets, settings)
    ]
    shape = len(foreign_rows), row_count + len(phrase_columns)
    cells = [np.unique(pairs[:, 0] * shape[1] + pairs[:, 1]) for pairs, _ in lists]
    fanouts = [np.repeat(counts := np.unique_counts(one // shape[1]).counts, counts) for one in cells]
    data = [weight / fanout**settings.fanout_exponent for (_, weight), fanout in zip(lists, fanouts, strict=True)]
    weights = build_csr_from_coo(*np.divmod(np.concatenate(cells), shape[1]), np.concatenate(data), shape)

    reaches_table = weights @ (np.arange(shape[1]) < row_count) > 0
    kept = np.flatnonzero(scale_rows(weights, reaches_table).sum(axis=0)[row_count:] >= settings.min_phrase_weight)
    weights = weights[reaches_table][:, np.concatenate([np.arange(row_count), row_count + kept])]
    paraphrases = _prune_paraphrases(
        compute_round_trip(weights, row_count, settings.round_trip), len(synsets), settings
    )
    neighbours = vstack([neighbours, csr_array((paraphrases.shape[0] - neighbours.shape[0], row_count))], format="csr")
    phrases = Vocabulary(Vocabulary(phrase_columns).decode(kept))
    return ParaphraseCodes(phrases.packed, SparseCodes.from_matrix(paraphrases), SparseCodes.from_matrix(neighbours))


def _prune_paraphrases(paraphrases: csr_array, sense_count: int, settings: ExpansionSettings) -> csr_array:
    """Shorten the rows of rare terms and of senses, whose entries descend, and drop rows that hold only themselves."""
    rows, (row_count, column_count) = get_row_indices(paraphrases), paraphrases.shape
    limits = np.full(row_count, settings.rare_term_paraphrase_count)
    limits[: settings.frequent_term_count] = settings.round_trip.max_paraphrase_count
    limits[column_count - sense_count : column_count] = settings.sense_paraphrase_count
    is_trivial = (np.diff(paraphrases.indptr)[rows] == 1) & (rows == paraphrases.indices)
    return filter_entries(paraphrases, (np.arange(len(rows)) - paraphrases.indptr[rows] < limits[rows]) & ~is_trivial)


def find_neighbours(vectors: Float32s, inventory: SenseInventory, settings: ExpansionSettings) -> csr_array:
    """Return a softmax over the nearest terms with senses for each frequent word without, shape (terms, rows)."""
    lemmas = np.unique(inventory.link_rows)
    rows = np.setdiff1d(np.arange(settings.max_neighbour_rank), np.union1d(lemmas, inventory.inflections[0]))
    candidates, columns, weights = lemmas[: settings.neighbour_candidate_count], [], []
    candidate_vectors = vectors[candidates]
    for batch in np.array_split(rows, 1 + len(rows) // 256):
        cosines = vectors[batch] @ candidate_vectors.T
        nearest = np.argpartition(cosines, -settings.neighbour_count)[:, -settings.neighbour_count :]
        columns.append(candidates[nearest])
        weights.append(softmax(settings.inverse_temperature * np.take_along_axis(cosines, nearest, 1), axis=1))
    shape = len(vectors), len(vectors) + inventory.synset_count
    return build_csr_from_coo(
        rows.repeat(settings.neighbour_count), np.vstack(columns).ravel(), np.vstack(weights).ravel(), shape
    )


def _read_word_lists(
    directory: Path, synsets: Mapping[str, bundle.Synset], settings: ExpansionSettings
) -> Iterator[tuple[str, list[tuple[str, str]], float]]:
    """Yield the language, the (term, English term or sense key) pairs and the weight of each list."""
    for path in sorted(directory.glob("lexicons/*.tsv.xz")):
        if not path.name.startswith(EXCLUDED_SOURCES) and (rows := bundle.read_table(path)):
            yield path.name.split(".")[1].removesuffix("-en"), [(row[0], row[1]) for row in rows], 1.0
    for path in sorted(directory.glob("senses/*.tsv.xz")):
        language = path.name.split(".")[1]
        if senses := [(term, synsets[key]) for term, key in bundle.read_table(path) if key in synsets]:
            yield language, [(term, get_sense_name(synset)) for term, synset in senses], settings.sense_weight
            lemmas = [
                (term, one.name) for term, synset in senses for one in synset.lemmas[: settings.synset_lemma_count]
            ]
            yield language, lemmas, settings.sense_weight
