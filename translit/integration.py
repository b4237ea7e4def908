"""Translation that transliterates the OOV words of the phrase table (Durrani et al. 2014)."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from smt.decode import Decoder, DecodeSettings, Hypothesis, Weights
from smt.executor import SERIAL, Executor
from smt.phrases import PhraseTable, Translation
from translit.candidates import Candidate
from translit.constants import Integration
from translit.settings import IntegrationSettings

if TYPE_CHECKING:
    from smt.system import Translator
    from translit.model import Transliterator

type CandidatesByWord = Mapping[str, Sequence[tuple[str, float]]]
"""For each source word, target words and their probabilities, best first."""


def translate(
    translator: Translator,
    transliterator: Transliterator,
    lines: Sequence[str],
    method: Integration = Integration.DECODE,
    executor: Executor = SERIAL,
    settings: IntegrationSettings = IntegrationSettings(),
) -> list[str]:
    """Return the translation of each of `lines`, with OOV words transliterated by `method`."""
    sentences, decoder = translator.prepare(lines), translator.decoder
    oov_words = [] if method == Integration.NONE else decoder.unknown_words(sentences)
    nbest = 1 if method == Integration.REPLACE else settings.candidate_count
    candidates = transliterate_oov_words(transliterator, oov_words, nbest, executor)
    nbest_lists = integrate(decoder, sentences, candidates, method, 1, executor, settings)
    return translator.render(lines, [best for (best,) in nbest_lists], executor)


def transliterate_oov_words(
    transliterator: Transliterator,
    words: Iterable[str],
    nbest: int = IntegrationSettings.candidate_count,
    executor: Executor = SERIAL,
) -> dict[str, list[Candidate]]:
    """Return `nbest` candidates for each of `words` that is in the source script and has no digit.

    A word that is also in the target script is its own second candidate, with the score of the first, because most
    names do not change within one script.
    """
    sources = list(filter(transliterator.can_read, words))
    candidates = dict(zip(sources, transliterator.transliterate(sources, nbest, executor), strict=True))
    for word, (best, *others) in candidates.items():
        if best.word != word and transliterator.can_write(word):
            candidates[word] = [best, Candidate(word, best.score), *(other for other in others if other.word != word)]
    return candidates


def integrate(
    decoder: Decoder,
    sentences: Sequence[Sequence[str]],
    candidates: CandidatesByWord,
    method: Integration = Integration.DECODE,
    nbest: int = 1,
    executor: Executor = SERIAL,
    settings: IntegrationSettings = IntegrationSettings(),
) -> list[list[Hypothesis]]:
    """Return the `nbest` translations of each token list in `sentences`, using `candidates` for its OOV words."""
    method = Integration(method)
    if method is Integration.NONE or not any(candidates.values()):
        return decoder.translate(sentences, nbest, executor=executor)
    if method is Integration.REPLACE:
        candidates = {word: targets[:1] for word, targets in candidates.items()}
    table = _build_phrase_table(candidates)
    if method is Integration.DECODE:
        decoder = replace(decoder, weights=_add_table_weights(decoder.weights, settings))
        return decoder.translate(sentences, nbest, table, executor)
    nbest_lists = decoder.translate(sentences, nbest, executor=executor)
    return _replace_oov_words(nbest_lists, decoder, table, nbest, executor, settings)


def _build_phrase_table(candidates: CandidatesByWord) -> PhraseTable:
    """Return `candidates` as one-word phrases, each with its probability as all four scores."""
    return PhraseTable.from_entries(
        Translation((word,), (target.replace(" ", ""),), (probability,) * 4)
        for word, targets in candidates.items()
        for target, probability in targets
    )


def _add_table_weights(weights: Weights, settings: IntegrationSettings) -> Weights:
    scale = abs(weights.language_model) or 1.0
    return replace(
        weights,
        extra=(scale * settings.transliteration_weight / 4,) * 4,
        lm_unknown=weights.lm_unknown - scale * settings.lm_oov_penalty,
        extra_phrases=scale * settings.copy_penalty,
    )


def _replace_oov_words(
    nbest_lists: list[list[Hypothesis]],
    decoder: Decoder,
    table: PhraseTable,
    nbest: int,
    executor: Executor,
    settings: IntegrationSettings,
) -> list[list[Hypothesis]]:
    """Decode the output of `decoder` again, monotonically and with `table` alone, so that other words are copied.

    A hypothesis keeps its features. Each variant's score is lowered by its weighted difference from the best variant.
    """
    weights = Weights(1.0, -settings.lm_oov_penalty, translation=(settings.transliteration_weight / 4,) * 4)
    count = settings.candidate_count
    search = DecodeSettings(max(settings.min_stack_size, nbest), 2 * count, 0, count)
    outputs = list(dict.fromkeys(h.tokens for hypotheses in nbest_lists for h in hypotheses if h.unknown))
    second_pass = Decoder(table, decoder.lm, weights, search).translate(outputs, nbest, executor=executor)
    variants_by_output = dict(zip(outputs, second_pass, strict=True))

    def generate_variants(hypothesis: Hypothesis) -> Iterator[Hypothesis]:
        oov_positions = {position for _, position in hypothesis.unknown}  # a translation may look like an OOV word
        for variant in (variants := variants_by_output.get(hypothesis.tokens, [hypothesis])):
            tokens = tuple(
                (variant if k in oov_positions else hypothesis).tokens[k] for k in range(len(variant.tokens))
            )
            score_difference = abs(decoder.weights.language_model) * (variants[0].score - variant.score)
            yield hypothesis._replace(tokens=tokens, score=hypothesis.score - score_difference)

    return [
        _sort_and_deduplicate(variant for h in hypotheses for variant in generate_variants(h))[:nbest]
        for hypotheses in nbest_lists
    ]


def _sort_and_deduplicate(hypotheses: Iterable[Hypothesis]) -> list[Hypothesis]:
    best: dict[tuple[str, ...], Hypothesis] = {}
    for hypothesis in sorted(hypotheses, key=lambda hypothesis: -hypothesis.score):
        best.setdefault(hypothesis.tokens, hypothesis)
    return list(best.values())
