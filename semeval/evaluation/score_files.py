"""Files of precomputed scores, which must line up with a set's pairs."""

from collections.abc import Sequence

from smt.corpus.pairs import ScoreFile
from smt.errors import InputError


def validate_rows(file: ScoreFile, pairs: Sequence[tuple[str, ...]], source_name: str) -> None:
    """Raise InputError unless `file` has one score for each of `pairs`, from `source_name`, in the same order."""
    if len(file.scores) != len(pairs):
        raise InputError(
            f"{file.name} has {len(file.scores)} numbers, but {source_name} has {len(pairs)}. Every pair needs one."
        )
    file.check_order(pairs, source_name)
