"""Writes Matplotlib figures, in the format that the file's suffix names."""

from pathlib import Path
from typing import TYPE_CHECKING

from smt.errors import InputError
from smt.io.streams import open_output

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def get_figure_format(path: Path) -> str:
    """Return the image format of `path`. Commands call this before any work, to reject an unknown suffix early."""
    suffix = path.suffix.lower().removeprefix(".")
    if suffix not in ("png", "svg", "pdf"):
        raise InputError(f"{path} has no suffix of an image format: end it in .png, .svg or .pdf.")
    return suffix


def save_figure(figure: Figure, path: Path) -> None:
    """Write `figure` to `path`, including any labels outside its axes."""
    image_format = get_figure_format(path)
    with open_output(path, binary=True) as stream:
        figure.savefig(stream, format=image_format, dpi=120, bbox_inches="tight")
