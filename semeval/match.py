"""`python -m semeval.match`: for each term of one list, its best matches in another."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from semeval.options import MAX_RESULT_COUNT, SystemOptions, add_system_options
from smt.common.cli import Header, make_app, run_app
from smt.errors import InputError
from smt.io.paths import check_output_paths, check_paths_disjoint, is_standard_stream, strip_compression_suffix

if TYPE_CHECKING:
    from semeval.system import System

COVERAGE_SAMPLE_SIZE = 200
MIN_SWAPPED_COVERAGE_GAIN = 0.3
"""The mean dictionary coverage that the reverse order of the languages must gain to cause a warning."""

app = make_app()
logger = logging.getLogger("semeval.match")


@app.command(no_args_is_help=True)
@add_system_options
def main(
    options: SystemOptions,
    left: Annotated[Path, typer.Argument(help="The terms to find matches for: one a line, or a table's column.")],
    right: Annotated[Path, typer.Argument(help="The terms to choose from. It may be the same table.")],
    pair: Annotated[str, typer.Option(metavar="LEFT-RIGHT", help="The languages of the two lists, as in de-en.")],
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="FILE", help="The matches.  [default: standard output]")
    ] = None,
    count: Annotated[int, typer.Option(min=1, max=MAX_RESULT_COUNT, help="Rows for each left term.")] = 1,
    one_to_one: Annotated[bool, typer.Option("--one-to-one", help="Use each right term at most once.")] = False,
    min_probability: Annotated[float, typer.Option(min=0, max=1, help="Leave less probable matches empty.")] = 0.0,
    review: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The review page.  [default: NAME.review.html for -o NAME.tsv]"),
    ] = None,
    columns: Annotated[
        str | None, typer.Option(metavar="LEFT,RIGHT", help="Each table's column, by number or name; or one for both.")
    ] = None,
    header: Header = None,
) -> None:
    """Write left, right, score and probability as TSV, and an HTML page on which to review the doubtful rows.

    \b
    python -m semeval.match german.txt english.txt --pair de-en -o matches.tsv
    python -m semeval.match parts.csv catalogue.csv --columns 2,Name --pair de-ru --one-to-one -o matches.tsv
    """
    from semeval.evaluation.language_pairs import parse_language_pair
    from semeval.report.review import format_match_summary, list_match_rows, write_review_page
    from semeval.retrieval.matching import validate_selection
    from smt.corpus.pairs import read_terms
    from smt.io.tables import write_table

    languages = parse_language_pair(pair)
    validate_selection(count, one_to_one, min_probability)
    review = review or _get_review_path(output)
    check_output_paths([output, review], [left, right, *options.input_paths])
    check_paths_disjoint([output, review])
    left_terms, right_terms = (
        read_terms(path, options.encoding, columns=column, header=header, language=language)
        for path, column, language in zip((left, right), _split_columns(left, right, columns), languages, strict=True)
    )
    system = options.load_system()
    _warn_if_swapped(system, (left_terms, right_terms), languages)
    ranking = system.rank_matches(left_terms, right_terms, languages, count)
    matches = ranking.select_matches(count, one_to_one, min_probability)
    write_table(output, list_match_rows(matches))
    logger.info("%s", format_match_summary(matches[::count]))
    if review:
        write_review_page(review, ranking, one_to_one=one_to_one, min_probability=min_probability)
        logger.info("Review the matches in %s.", review)


def _get_review_path(output: Path | None) -> Path | None:
    """Standard output and devices have no page beside them."""
    if output is None or is_standard_stream(output) or (output.exists() and not output.is_file()):
        return None
    return output.with_name(f"{Path(strip_compression_suffix(output)).stem}.review.html")


def _split_columns(left: Path, right: Path, columns: str | None) -> tuple[str | None, str | None]:
    if is_standard_stream(left) and is_standard_stream(right):
        raise InputError("Standard input can be read only once. Give a file for one of the two lists.")
    if columns is None:
        return None, None
    names = [name.strip() or None for name in columns.split(",")]
    if len(names) > 2:
        raise InputError(f"--columns takes a column for each of the two lists, as in 2,Name, got {columns!r}.")
    return names[0], names[-1]


def _warn_if_swapped(system: System, lists: Sequence[list[str]], languages: Sequence[str]) -> None:
    samples = [terms[:: len(terms) // COVERAGE_SAMPLE_SIZE + 1] for terms in lists]
    given, swapped = (
        sum(system.compute_coverage(terms, code).mean() for terms, code in zip(samples, order, strict=True)) / 2
        for order in (languages, languages[::-1])
    )
    if swapped - given > MIN_SWAPPED_COVERAGE_GAIN:
        message = "The dictionaries know %.0f%% of the words with --pair %s-%s, but %.0f%% with --pair %s-%s."
        logger.warning(message + " Check the order.", 100 * given, *languages, 100 * swapped, *languages[::-1])


if __name__ == "__main__":
    run_app(app)
