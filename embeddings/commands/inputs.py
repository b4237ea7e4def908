"""Reading vectors in the commands that also read text or tables."""

from pathlib import Path
from typing import TYPE_CHECKING

from smt.errors import EncodingError

if TYPE_CHECKING:
    from embeddings.vectors import Vectors


def read_utf8_vectors(path: Path, limit: int | None = None, language: str | None = None) -> Vectors:
    """Read `path` as UTF-8. The command's ``--encoding`` is that of its text, and would corrupt published vectors."""
    from embeddings.vectors import Vectors

    try:
        return Vectors.read(path, limit, language)
    except EncodingError as error:
        raise EncodingError(
            f"{path} is not UTF-8, as this command needs of vectors. Rewrite it with `python -m embeddings convert`."
        ) from error
