"""The similarity score as a function of the number of CCA dimensions (Faruqui and Dyer, Figure 4)."""

from embeddings.evaluate.similarity import Benchmark, word_similarity
from embeddings.mapping.cca import fit_cca
from embeddings.mapping.coverage import Dictionary, find_covered_pairs
from embeddings.vectors import Vectors

_PERCENTAGES = range(10, 101, 10)


def compute_cca_curve(
    source: Vectors, target: Vectors, dictionary: Dictionary, benchmark: Benchmark, check_languages: bool = True
) -> dict[int, float]:
    """Map the number of dimensions in the top 10%, 20%, ... to Spearman's rho of the projected `source` on `benchmark`.

    `check_languages` is as in `find_covered_pairs`.
    """
    source, target = source.normalise_rows(), target.normalise_rows()
    source_rows, target_rows = find_covered_pairs(source, target, dictionary, check_languages)
    cca = fit_cca(source.matrix[source_rows], target.matrix[target_rows])
    projected = cca.source.project_vectors(source)
    dimensions = sorted({len(cca.select_top(percentage).correlations) for percentage in _PERCENTAGES})
    return {count: word_similarity(projected.truncate_dimensions(count), benchmark).spearman for count in dimensions}
