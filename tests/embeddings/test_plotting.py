import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from scipy.spatial.distance import pdist, squareform

from embeddings import Vectors, plotting
from smt.errors import InputError

WORDS = {"en": ["dog", "house", "$5 or $6^"], "fa": ["سگ", "خانه", "پول"], "he": ["כלב", "בית", "כסף"]}
SPACES = {language: Vectors.from_words(words, np.eye(3)) for language, words in WORDS.items()}


def render_columns(text):
    """Return the total darkness of each pixel column of `text`, from its left edge to its right."""
    figure = Figure(figsize=(3, 1))
    figure.text(0.1, 0.4, text, size=30)
    (canvas := FigureCanvasAgg(figure)).draw()
    return np.trim_zeros((255 - np.asarray(canvas.buffer_rgba())[..., 0]).sum(axis=0))


def test_hebrew_is_rendered_right_to_left():
    wide_letter, word = render_columns("ש"), render_columns("שי")
    width = len(wide_letter)
    assert np.corrcoef(word[-width:], wide_letter)[0, 1] > np.corrcoef(word[:width], wide_letter)[0, 1] + 0.2


def test_persian_letters_are_joined():
    assert render_columns("سگ").all() and not render_columns("س\u200cگ").all()


def test_tsne_preserves_clusters():
    rng = np.random.default_rng(0)
    matrix = np.float32(np.repeat(rng.normal(size=(4, 30)), 5, axis=0) + 0.3 * rng.normal(size=(20, 30)))
    nearest = squareform(pdist(plotting.compute_tsne(matrix))).argsort(axis=1)[:, :5]
    assert (nearest // 5 == np.arange(20)[:, None] // 5).all()


def test_labels_of_coinciding_words_are_visible_and_do_not_overlap():
    figure = plotting.plot_word_map(SPACES, WORDS)
    figure.draw_without_rendering()
    labels = figure.axes[0].texts
    assert [label.get_text() for label in labels] == [word for words in WORDS.values() for word in words]
    boxes = [label.get_window_extent() for label in labels]
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())


@pytest.mark.parametrize(("words", "message"), [(["dog", "house"], "3 to 500"), (["dog", "cow"], "No vector for cow")])
def test_invalid_word_lists_are_rejected(words, message):
    with pytest.raises(InputError, match=message):
        plotting.plot_word_map(SPACES, {"en": words})
