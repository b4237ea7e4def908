"""Plots of vector spaces. Matplotlib shapes and orders Persian and Hebrew itself, so labels are plain text."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from embeddings.evaluate.nearest_words import embed_known_terms
from embeddings.vectors import Vectors, check_same_dimension, l2_normalise
from smt.common.arrays import Float32s
from smt.errors import InputError

WordGroups = Mapping[str, Sequence[str]]
"""The words of each named group. A group has its own colour and marker."""

MIN_WORD_COUNT, MAX_WORD_COUNT = 3, 500
_MARKERS = "os^Dv<>P"
_LABEL_OFFSETS = [(x, y) for y in (0, 9, -9, 18, -18, 27, -27) for x in (5, -5)]


def plot_word_map(spaces: Mapping[str, Vectors], words: WordGroups, seed: int = 0) -> Figure:
    """Return one t-SNE plot of each language's `words`. `spaces` has each language's vectors, all in one space."""
    for language in words:
        check_same_dimension(spaces[next(iter(words))], spaces[language])
    matrix = np.concatenate([embed_known_terms(spaces[language], terms) for language, terms in words.items()])
    figure = Figure(figsize=(9, 7), layout="constrained")
    figure.add_subplot()
    _draw_layouts(figure, [compute_tsne(matrix, seed)], words)
    return figure


def plot_before_and_after(before: Vectors, after: Vectors, words: WordGroups, seed: int = 0) -> Figure:
    """Return t-SNE plots of `words` in the spaces `before` and `after`, side by side (Faruqui and Dyer, Figure 2)."""
    terms = [term for group in words.values() for term in group]
    figure = Figure(figsize=(12, 5.5), layout="constrained")
    figure.add_subplot(1, 2, 1, title="Before")
    figure.add_subplot(1, 2, 2, title="After")
    _draw_layouts(figure, [compute_tsne(embed_known_terms(vectors, terms), seed) for vectors in (before, after)], words)
    return figure


def plot_dimension_curves(curves: Mapping[str, Mapping[int, float]], title: str) -> Figure:
    """Return a plot of the named `curves` of Spearman's rho by dimension (Faruqui and Dyer, Figures 3 and 4)."""
    figure = Figure(figsize=(7, 4.5), layout="constrained")
    axes = figure.add_subplot(xlabel="Dimensions", ylabel="Spearman's correlation")
    axes.set_title(title, parse_math=False)
    for index, (name, scores) in enumerate(curves.items()):
        axes.plot(list(scores), list(scores.values()), marker=_MARKERS[index % len(_MARKERS)], label=name)
    axes.grid(alpha=0.3)
    axes.legend()
    return figure


def compute_tsne(matrix: Float32s, seed: int = 0) -> Float32s:
    """Return the t-SNE layout of the normalised rows of `matrix`, shape (rows, 2) (van der Maaten and Hinton 2008)."""
    from sklearn.manifold import TSNE

    if not MIN_WORD_COUNT <= len(matrix) <= MAX_WORD_COUNT:
        raise InputError(f"A plot takes {MIN_WORD_COUNT} to {MAX_WORD_COUNT} words, got {len(matrix)}.")
    unit_vectors = l2_normalise(matrix)
    if np.allclose(unit_vectors, unit_vectors[0]):
        raise InputError("All these words have the same vector, so there is nothing to plot. Choose other words.")
    # scikit-learn's defaults suit thousands of points; on a few dozen their large steps scatter the clusters.
    tsne = TSNE(
        perplexity=min(30, max(2, len(matrix) / 4)),
        early_exaggeration=4,
        learning_rate=10,
        method="exact",
        random_state=seed,
    )
    return tsne.fit_transform(unit_vectors)


def _draw_layouts(figure: Figure, layouts: Sequence[Float32s], groups: WordGroups) -> None:
    """Draw one layout of the words in each of the figure's panels."""
    panels = figure.axes
    group_indices = np.repeat(np.arange(len(groups)), [len(words) for words in groups.values()])
    for axes, points in zip(panels, layouts, strict=True):
        for index in range(len(groups)):
            x, y = points[group_indices == index].T
            axes.scatter(x, y, s=22, color=f"C{index}", marker=_MARKERS[index % len(_MARKERS)])
        axes.set(xticks=[], yticks=[])
        axes.margins(0.12)
    if len(groups) > 1:
        names = [name.replace("$", r"\$") for name in groups]
        figure.legend(panels[0].collections, names, loc="outside lower center", ncols=min(len(groups), 8))
    figure.draw_without_rendering()  # fixes the layout, which the labels are measured against
    labels = [(word, f"C{index}") for index, words in enumerate(groups.values()) for word in words]
    for axes, points in zip(panels, layouts, strict=True):
        _draw_labels(axes, points, labels)


def _draw_labels(axes: Axes, points: Float32s, labels: Sequence[tuple[str, str]]) -> None:
    """Draw each (word, colour) of `labels` at the first free offset from its point: translations often overlap."""
    occupied_boxes = [Bbox.from_bounds(x - 3, y - 3, 6, 6) for x, y in axes.transData.transform(points)]
    for point, (word, colour) in zip(points, labels, strict=True):
        label = axes.annotate(
            word, point, (0, 0), textcoords="offset points", va="center", color=colour, parse_math=False
        )
        label.set_in_layout(False)
        for offset in [*_LABEL_OFFSETS, _LABEL_OFFSETS[0]]:
            label.set(position=offset, horizontalalignment="left" if offset[0] > 0 else "right")
            box = label.get_window_extent()
            if axes.bbox.x0 < box.x0 and box.x1 < axes.bbox.x1 and not box.count_overlaps(occupied_boxes):
                break
        occupied_boxes.append(box)
