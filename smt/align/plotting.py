"""A plot of the links of one sentence pair."""

from collections.abc import Iterable, Sequence

from matplotlib.figure import Figure

from smt.errors import InputError

MAX_GRID_LENGTH = 100
_CELL_INCHES = 0.3
_MAX_LABEL_LENGTH = 30

Link = tuple[int, int]


def draw_grid(
    source: Sequence[str],
    target: Sequence[str],
    links: Iterable[Link],
    sure: Iterable[Link] = (),
    possible: Iterable[Link] = (),
) -> Figure:
    """Return a figure with a row per `source` token, a column per `target` token and a square for each of `links`.

    The gold links `sure` and `possible` are drawn as frames.
    """
    if not (0 < len(source) <= MAX_GRID_LENGTH and 0 < len(target) <= MAX_GRID_LENGTH):
        raise InputError(
            f"A grid needs 1 to {MAX_GRID_LENGTH} tokens on each side, got {len(source)} and {len(target)}. "
            "Choose another pair."
        )
    figure = Figure(figsize=(len(target) * _CELL_INCHES, len(source) * _CELL_INCHES))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-0.5, len(target) - 0.5), ylim=(len(source) - 0.5, -0.5))
    axes.xaxis.tick_top()
    for axis, words in ((axes.xaxis, target), (axes.yaxis, source)):
        axis.set_ticks(range(len(words)), [word[:_MAX_LABEL_LENGTH] for word in words], parse_math=False)
        axis.set_ticks([position + 0.5 for position in range(len(words) - 1)], minor=True)
    for text in axes.get_xticklabels():
        text.set(rotation=55, ha="left", va="center", rotation_mode="anchor")
    axes.grid(which="minor", color="0.88")
    axes.tick_params(which="both", length=0, pad=7)
    axes.set_axisbelow(True)

    sure_links = set(sure)
    for label, cells, size, style in (
        ("link", set(links), 13, {"color": "#1f5fa8"}),
        ("gold, sure", sure_links, 18, {"color": "none", "edgecolor": "#d9730d", "linewidth": 1.6}),
        ("gold, possible", {*possible} - sure_links, 18, {"color": "none", "edgecolor": "#d9730d", "linestyle": ":"}),
    ):
        if cells:
            rows, columns = zip(*sorted(cells), strict=True)
            axes.scatter(columns, rows, size**2, marker="s", label=label, **style)
    if len(axes.collections) > 1:
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=3, frameon=False, markerscale=0.6)
    return figure
