"""Translation of text: the decoder between a tokeniser and a recaser."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

from smt.common.store import Model
from smt.corpus.tokenise import TOKENISER_VERSION, Tokeniser, split_tokenised
from smt.decode import ClassModels, Decoder, DecodeSettings, Hypothesis, Weights
from smt.decode.decoder import MAX_SENTENCE_LENGTH
from smt.errors import InputError
from smt.executor import SERIAL, Executor
from smt.lm import LanguageModel
from smt.phrases import PhraseTable
from smt.system.recasing import Recaser, capitalise_sentences
from smt.system.tokens import build_tokenisers, make_lookup_key

logger = logging.getLogger(__name__)

CAPITALISED_NOUN_LANGUAGES = "de", "lb"
_VERBATIM_TOKEN = re.compile(r"[@/#+]|^www\.", re.IGNORECASE)  # a URL, an e-mail address, C++ or C#


@dataclass(frozen=True, eq=False)
class Translator(Model):
    """A trained translation system.

    `translate` calls `prepare`, the `decoder` and `render` in turn. Call them yourself to get n-best lists, or to
    change the hypotheses in between. `dataclasses.replace` gives the same system with other weights or settings.
    """

    KIND = "translator"
    VERSION = 2

    table: PhraseTable
    lm: LanguageModel
    weights: Weights = Weights()
    settings: DecodeSettings = DecodeSettings()
    languages: tuple[str, str] | None = None
    """The source and target language of raw text. With None, tokens are read and written unchanged."""
    recaser: Recaser | None = None
    classes: ClassModels | None = None
    tokeniser_version: int = TOKENISER_VERSION
    """The version of the tokenising and normalising rules that the system was trained with."""

    @classmethod
    def migrate_fields(cls, fields: dict[str, Any], version: int) -> dict[str, Any]:
        return fields | {"tokeniser_version": 1}

    @property
    def decoder(self) -> Decoder:
        """The decoder of this system, which takes the tokens that `prepare` returns."""
        return Decoder(self.table, self.lm, self.weights, self.settings, self.classes)

    @cached_property
    def tokenisers(self) -> tuple[Tokeniser, Tokeniser] | tuple[None, None]:
        """The tokenisers of source and target text; None for a system that takes tokenised text."""
        return build_tokenisers(self.languages, self.tokeniser_version)

    @property
    def normaliser_languages(self) -> tuple[str | None, str | None]:
        """The `language` arguments of `make_lookup_key` for source and target tokens."""
        return self.languages if self.languages and self.tokeniser_version > 1 else (None, None)

    def translate(
        self, lines: Sequence[str], extra: PhraseTable | None = None, executor: Executor = SERIAL
    ) -> list[str]:
        """Return the best translation of each of `lines`. The table `extra` has translations of unknown words."""
        lists = self.decoder.translate(self.prepare(lines), extra=extra, executor=executor)
        return self.render(lines, [best for (best,) in lists], executor)

    def prepare(self, lines: Sequence[str]) -> list[list[str]]:
        """Return the tokens of each of `lines` as the phrase table has them; none for a line over the length limit."""
        if isinstance(lines, str):
            raise InputError("`lines` must be a list of lines, not one string: pass [text] or text.splitlines().")
        sentences = list(map(self._split_line, lines))
        for sentence in sentences:
            if len(sentence) > MAX_SENTENCE_LENGTH:
                message = 'The line "%.40s..." has %d tokens, over the limit of %d, and gets an empty line. Split it.'
                logger.warning(message, " ".join(sentence), len(sentence), MAX_SENTENCE_LENGTH)
                sentence.clear()
        if not self.languages:
            return sentences
        language = self.normaliser_languages[0]
        return [[make_lookup_key(token, language) for token in sentence] for sentence in sentences]

    def render(self, lines: Sequence[str], hypotheses: Sequence[Hypothesis], executor: Executor = SERIAL) -> list[str]:
        """Return the recased and detokenised text of `hypotheses`, which has one for each of the source `lines`."""
        sentences = [list(hypothesis.tokens) for hypothesis in hypotheses]
        if (target_tokeniser := self.tokenisers[1]) is None:
            return list(map(" ".join, sentences))
        if self.recaser:
            cased = self.recaser.recase([tokens[:MAX_SENTENCE_LENGTH] for tokens in sentences], executor.local)
            sentences = [prefix + tokens[len(prefix) :] for prefix, tokens in zip(cased, sentences, strict=True)]
        for line, hypothesis, tokens in zip(lines, hypotheses, sentences, strict=True):
            source_tokens = self._split_line(line)
            if self.recaser:
                self._copy_capitals(line, source_tokens, tokens)
            self._copy_untranslated_tokens(source_tokens, hypothesis, tokens)
        return list(map(target_tokeniser.detokenise, sentences))

    def _copy_capitals(self, line: str, source_tokens: list[str], tokens: list[str]) -> None:
        """Give `tokens` the capitals of the names in `source_tokens`, and the case of the first letter of `line`."""
        if self.languages and self.languages[0] not in CAPITALISED_NOUN_LANGUAGES:
            inner_words = (word for previous, word in pairwise(source_tokens) if previous[-1].isalnum())
            names = {word.lower(): word for word in inner_words if word != word.lower() and len(word) > 2}
            tokens[:] = [names.pop(token, token) for token in tokens]
        starts_in_lower_case = next(filter(str.isalpha, line), "a").islower()
        capitalise_sentences(tokens, not starts_in_lower_case, self.normaliser_languages[1])

    def _copy_untranslated_tokens(self, source_tokens: list[str], hypothesis: Hypothesis, tokens: list[str]) -> None:
        """Give copied unknown words, URLs and the like in `tokens` the surface form that `source_tokens` has."""
        source_language, target_language = self.normaliser_languages
        if self.tokeniser_version > 1:
            verbatim = filter(_VERBATIM_TOKEN.search, source_tokens)
            forms = {make_lookup_key(token, target_language): token for token in verbatim}
            tokens[:] = map(forms.get, hypothesis.tokens, tokens, strict=True)
        for source, target in hypothesis.unknown:
            if hypothesis.tokens[target] == make_lookup_key(source_tokens[source], source_language):
                tokens[target] = source_tokens[source]

    def _split_line(self, line: str) -> list[str]:
        if source_tokeniser := self.tokenisers[0]:
            return source_tokeniser.split(line)
        return split_tokenised(line) if self.tokeniser_version > 1 else line.split()
