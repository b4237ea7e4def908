"""Two class-based language models, which generalise where a small corpus has too few n-grams of words.

One is over the classes of the target words (Wuebker et al. 2013). The other is bilingual: it pairs each target class
with the class of the linked source word, and so also scores word order (Stewart et al. 2014).
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from smt.common.arrays import Int16s
from smt.common.store import Model, rename_keys
from smt.common.vocabulary import Vocabulary
from smt.corpus.coded import Bitext, Corpus
from smt.corpus.links import Links
from smt.decode.word_classes import induce_word_classes
from smt.errors import InputError
from smt.executor import SERIAL, Executor
from smt.lm import LanguageModel
from smt.phrases.aligned import AlignedText, Shard

MAX_CLASS_COUNT = 180  # so that a pair of classes fits in 16 bits


@dataclass(frozen=True)
class ClassModelSettings:
    """The settings of word clustering and of the two language models."""

    class_count: int = 128
    iteration_count: int = 5
    """Passes of the exchange algorithm over the vocabulary."""
    context_word_count: int = 2000
    """Clustering distinguishes only this many frequent words as contexts."""
    target_order: int = 7
    bilingual_order: int = 5
    max_token_count: int = 3_000_000
    """A larger bitext is sampled down to about this many target tokens."""

    def __post_init__(self) -> None:
        if not 1 <= self.class_count <= MAX_CLASS_COUNT:
            raise InputError(f"`class_count` must be in [1, {MAX_CLASS_COUNT}], got {self.class_count}.")


@dataclass(frozen=True, eq=False)
class ClassModels(Model):
    """The two language models, and their tokens for the target phrases of one phrase table."""

    KIND = "class models"
    VERSION = 2

    language_models: tuple[LanguageModel, LanguageModel]
    token_ids: Int16s
    """(2, len(table.arrays.target_words) + 1): each position's token in each model. The last is for unknown words."""

    @classmethod
    def migrate_fields(cls, fields: dict[str, Any], version: int) -> dict[str, Any]:
        return rename_keys(fields, lms="language_models", labels="token_ids")

    @classmethod
    def train(
        cls,
        bitext: Bitext,
        links: Links,
        settings: ClassModelSettings = ClassModelSettings(),
        whole_length: int = 0,
        executor: Executor = SERIAL,
    ) -> Self:
        """Train the models for a phrase table of the same `bitext`, `links` and `whole_length`. No side is empty."""
        target = bitext.target
        sample_rows = np.arange(0, len(bitext), len(target.tokens) // settings.max_token_count + 1)
        sample = bitext.select(sample_rows)
        clustering = settings.class_count, settings.context_word_count, settings.iteration_count
        source_classes, target_classes = (
            classes.astype(np.int16)
            for classes in executor.local.map(induce_word_classes, [sample.source, sample.target], *clustering)
        )

        token_ids = np.tile(np.append(target_classes[target.tokens], np.int16(0)), (2, 1))
        shards = AlignedText(bitext, links, whole_length=whole_length)
        linked_classes = np.concatenate(list(executor.local.map(_find_linked_classes, shards, source_classes)))
        token_ids[1, :-1] += settings.class_count * (linked_classes + 1)
        counts = target.count_tokens()
        is_rarest = (counts == counts[counts > 0].min())[target.tokens]
        token_ids[:, -1] = [np.bincount(ids[:-1][is_rarest]).argmax() for ids in token_ids]

        def train_model(ids: Int16s, order: int) -> LanguageModel:
            corpus = Corpus(Vocabulary(map(str, range(ids.max() + 1))), ids[:-1].astype(np.int32), target.offsets)
            return LanguageModel.train(corpus.select(sample_rows), order, executor)

        models = train_model(token_ids[0], settings.target_order), train_model(token_ids[1], settings.bilingual_order)
        return cls(models, token_ids)


def _find_linked_classes(shard: Shard, source_classes: Int16s) -> Int16s:
    """Return the class of the first source word that is linked to each target token, or -1 if there is none."""
    source_positions, target_positions, _ = shard.resolve_links()
    first_links = np.full(len(shard.target.tokens), len(shard.source.tokens))
    np.minimum.at(first_links, target_positions, source_positions)
    return np.append(source_classes[shard.source.tokens], np.int16(-1))[first_links]
