"""The errors that a user's files, parameters or installation can cause."""

from importlib.util import find_spec


class InputError(ValueError):
    """An error that the user can fix. The message names the file, the line, the cause and the remedy.

    It names a parameter in backticks, as `max_length` or `header=False`. A command that has this parameter shows its
    option instead: ``--max-length``, ``--no-header``.
    """


class EncodingError(InputError):
    """A file is not text in the encoding in which it was read."""


def require_library(library: str, purpose: str) -> None:
    """Raise `InputError` if the optional `library`, which the feature named by `purpose` needs, is not installed."""
    if not find_spec(library):
        raise InputError(
            f"{purpose} needs {library}, which is not installed. Install it from conda-forge, or build it with "
            f"`scripts/compile {library}` in pivotsim's source directory."
        )
