"""The vectors of the HCCL paper, which are trained from the corpora alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from embeddings import preprocess, train
from embeddings.train.settings import SkipgramSettings
from embeddings.vectors import Vectors
from semeval.encoding.table import EmbeddingTable
from smt.common.store import Model
from smt.corpus.coded import Bitext, Corpus
from smt.executor import Executor


@dataclass(frozen=True, eq=False)
class JointVectors(Model):
    """Trans-gram vectors in one space, by language."""

    KIND = "joint vectors"

    languages: dict[str, Vectors]


def train_monolingual_embeddings(
    text: Corpus, language: str, settings: SkipgramSettings, executor: Executor
) -> EmbeddingTable:
    """Train skip-gram with phrasing and positional contexts, as in the paper's first subtask."""
    phrased = preprocess.join_phrases(preprocess.clean_monolingual(text, language))
    vectors = train.skipgram(phrased, replace(settings, positional=True), executor)
    return EmbeddingTable.from_vectors(vectors, use_frequency_weights=False)


def train_joint_vectors(
    bitexts: Mapping[str, Bitext],
    texts: Mapping[str, Corpus],
    pivot_code: str,
    settings: SkipgramSettings,
    executor: Executor,
) -> JointVectors:
    """Train trans-gram for all languages at once, as in the paper's second subtask."""
    parallel = {code: preprocess.clean_parallel(bitext, code, pivot_code) for code, bitext in bitexts.items()}
    monolingual = {code: preprocess.clean_monolingual(text, code) for code, text in texts.items()}
    return JointVectors(train.transgram(parallel, monolingual, pivot_code, settings, executor))


def select_pivot_table(joint: JointVectors, pivot_code: str) -> EmbeddingTable:
    """Return the pivot language's part of `joint`."""
    return EmbeddingTable.from_vectors(joint.languages[pivot_code], use_frequency_weights=False)


def get_source_text(bitext: Bitext) -> Corpus:
    """Return the side of `bitext` that is not in the pivot language."""
    return bitext.source


def concatenate_target_texts(bitexts: Sequence[Bitext]) -> Corpus:
    """Return the pivot language's sides of all `bitexts` as one corpus."""
    return Corpus.of(chain.from_iterable(bitext.target for bitext in bitexts))
