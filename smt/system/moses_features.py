"""The decoder's features under the names that Moses gives them in ``moses.ini`` and in n-best lists."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from smt.common.arrays import split_batches
from smt.corpus.nbest import NbestEntry
from smt.decode import features
from smt.executor import SERIAL, Executor
from smt.system.translator import Translator

_ENTRY_BATCH_SIZE = 100_000


class _FeatureFunction(NamedTuple):
    """A supported feature function of Moses."""

    name: str  # of its weights
    columns: list[int]  # in a feature vector
    fixed_options: Mapping[str, str] = {}  # only these values are supported
    free_options: tuple[str, ...] = ()


_FACTORS = {"input-factor": "0", "output-factor": "0"}
TABLE, REORDERING, LM = "PhraseDictionaryMemory", "LexicalReordering", "KENLM"
FEATURE_FUNCTIONS = {
    REORDERING: _FeatureFunction(
        "LexicalReordering0",
        [*range(features.REORDERING, features.TRANSLATION)],
        {"num-features": "6", "type": "wbe-msd-bidirectional-fe-allff", **_FACTORS},
        ("path",),
    ),
    "Distortion": _FeatureFunction("Distortion0", [features.DISTORTION]),
    LM: _FeatureFunction(
        "LM0", [features.LANGUAGE_MODEL], {"factor": "0"}, ("path", "order", "lazyken", "load", "oov-feature")
    ),
    "WordPenalty": _FeatureFunction("WordPenalty0", [features.WORD_PENALTY]),
    "PhrasePenalty": _FeatureFunction("PhrasePenalty0", [features.PHRASE_PENALTY]),
    TABLE: _FeatureFunction(
        "TranslationModel0",
        [*range(features.TRANSLATION, features.TRANSLATION + 4)],
        {"num-features": "4", **_FACTORS},
        ("path", "table-limit"),
    ),
    "UnknownWordPenalty": _FeatureFunction("UnknownWordPenalty0", [features.UNKNOWN]),
}


def get_feature_columns(translator: Translator) -> dict[str, list[int]]:
    """Return the feature functions that `translator` uses, each with its columns in a feature vector."""
    columns = {function: description.columns for function, description in FEATURE_FUNCTIONS.items()}
    if not translator.table.has_reordering:
        del columns[REORDERING]
    if translator.weights.lm_unknown:
        columns[LM] = [features.LANGUAGE_MODEL, features.LM_UNKNOWN]
    return columns


def generate_nbest_entries(
    translator: Translator, lines: Sequence[str], nbest: int, first_index: int = 0, executor: Executor = SERIAL
) -> Iterator[NbestEntry]:
    """Yield up to `nbest` entries with Moses' feature names for each of `lines`, numbered from `first_index`."""
    named_columns = {
        FEATURE_FUNCTIONS[function].name: columns
        for function, columns in get_feature_columns(translator).items()
        if features.UNKNOWN not in columns
    }
    if translator.classes:
        named_columns |= {"ClassLM0": [features.CLASS_MODEL], "BilingualClassLM0": [features.BILINGUAL_MODEL]}
    batches = split_batches(translator.prepare(lines), max(1, _ENTRY_BATCH_SIZE // max(nbest, 1)))
    lists = chain.from_iterable(translator.decoder.translate(batch, nbest, executor=executor) for batch in batches)
    for index, hypotheses in enumerate(lists, first_index):
        for hypothesis in hypotheses:
            vector = hypothesis.features.tolist()
            values = {name: [vector[column] for column in columns] for name, columns in named_columns.items()}
            yield NbestEntry(index, " ".join(hypothesis.tokens), values, hypothesis.score)
