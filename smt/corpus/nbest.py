"""Moses' n-best lists: ``sentence ||| text ||| Name0= value value Other0= value ||| total``."""

import string
from collections.abc import Iterator
from typing import NamedTuple, Self

from smt.corpus.escapes import escape, unescape
from smt.errors import InputError
from smt.io.paths import AnyPath, get_display_name
from smt.io.streams import read_lines


class NbestEntry(NamedTuple):
    """One line of an n-best list."""

    sentence: int
    """The 0-based index of the input line."""
    text: str
    features: dict[str, list[float]]
    score: float
    extra_fields: tuple[str, ...] = ()
    """Any further fields, such as word links, unparsed."""

    @classmethod
    def parse(cls, line: str) -> Self:
        """Return the entry for `line`, or raise ValueError if it is malformed."""
        sentence, text, values, score, *extra_fields = (field.strip(string.whitespace) for field in line.split("|||"))
        features: dict[str, list[float]] = {}
        current_values: list[float] = []
        for item in values.split():
            if item.endswith("="):
                current_values = features.setdefault(item[:-1], [])
            elif features:
                current_values.append(float(item))
            else:
                raise ValueError(f"the value {item} has no feature name")
        return cls(int(sentence), unescape(text), features, float(score), tuple(extra_fields))

    def format_line(self) -> str:
        """Return the entry as Moses writes it, with a final line feed."""
        features = " ".join(f"{name}= {' '.join(map('{:g}'.format, values))}" for name, values in self.features.items())
        fields = str(self.sentence), f"{escape(self.text)} ", features, f"{self.score:g}", *self.extra_fields
        return " ||| ".join(fields) + "\n"


def read_nbest(path: AnyPath, encoding: str = "utf-8") -> Iterator[NbestEntry]:
    """Yield the entries of the file at `path`, whose sentence indices must not decrease."""
    previous_sentence = 0
    for line_number, line in enumerate(read_lines(path, encoding), 1):
        if not line.strip():
            continue
        try:
            entry = NbestEntry.parse(line)
        except ValueError:
            raise InputError(
                f"{get_display_name(path)}, line {line_number}: not a line of an n-best list. "
                "Expected 'sentence index ||| text ||| Name0= values ||| total'."
            ) from None
        if entry.sentence < previous_sentence:
            raise InputError(
                f"{get_display_name(path)}, line {line_number}: sentence {entry.sentence} comes after "
                f"{previous_sentence}. Sort the list by sentence index, as 'sort -s -n' does."
            )
        previous_sentence = entry.sentence
        yield entry
