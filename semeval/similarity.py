"""`python -m semeval.similarity`: one pair with its explanation, a table of pairs, or a term's neighbours."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from semeval.options import MAX_RESULT_COUNT, JsonOutput, SystemOptions, add_system_options, validate_term_argument
from smt.common.cli import Columns, Header, make_app, run_app
from smt.errors import InputError

if TYPE_CHECKING:
    from semeval.evaluation.datasets import Dataset
    from semeval.report.rows import Row
    from semeval.system import System

DEFAULT_NEIGHBOUR_COUNT = 10

app = make_app()


@app.command(no_args_is_help=True)
@add_system_options
def main(
    options: SystemOptions,
    terms: Annotated[
        list[str] | None, typer.Argument(metavar="[TERM [TERM]]", help="Each with its language, as in de:Hund.")
    ] = None,
    neighbours: Annotated[
        str | None, typer.Option(metavar="LANGUAGE", help="List one term's nearest neighbours in this language.")
    ] = None,
    count: Annotated[
        int | None,
        typer.Option(min=1, max=MAX_RESULT_COUNT, help=f"How many neighbours.  [default: {DEFAULT_NEIGHBOUR_COUNT}]"),
    ] = None,
    input_file: Annotated[
        Path | None,
        typer.Option("--input", metavar="FILE", help="Score a table of pairs; - answers each line of standard input."),
    ] = None,
    pair: Annotated[str | None, typer.Option(metavar="SET", help="The languages of --input, as in de-fa.")] = None,
    columns: Columns = None,
    header: Header = None,
    json: JsonOutput = False,
) -> None:
    """Print the similarity of two terms, from 0 to 4, with their translations and each feature's contribution.

    \b
    python -m semeval.similarity de:Fußgänger fa:پیاده‌رو
    python -m semeval.similarity de:Hund --neighbours fa
    python -m semeval.similarity --input pairs.csv --pair de-fa
    """
    from semeval.evaluation.datasets import iter_input
    from semeval.evaluation.results import SCORE_DECIMALS
    from semeval.report.explanations import format_comparison, serialise_comparison
    from semeval.report.formatting import format_json
    from semeval.report.rows import PAIR_COLUMNS, print_row_batches

    terms = terms or []
    _validate_terms(terms, expected_count=0 if input_file else 1 if neighbours else 2)
    if (not input_file and (pair or columns or header is not None)) or (count and not neighbours):
        raise InputError("--pair, --columns and --header go with --input, and --count with --neighbours.")
    if input_file and neighbours:
        raise InputError("--neighbours takes one term, not --input. Remove one of the two.")
    system = options.load_system()
    if input_file:
        coverage = system.compute_coverage
        batches = iter_input(input_file, pair, options.encoding, columns=columns, header=header, coverage=coverage)
        print_row_batches(PAIR_COLUMNS, _score_batches(system, batches), as_json=json)
    elif neighbours:
        if not (nearest := system.neighbours(terms[0], neighbours, count or DEFAULT_NEIGHBOUR_COUNT)):
            raise InputError(f"{terms[0]} is not covered, so it has no neighbours. Check its spelling and language.")
        rows = [(term, round(score, SCORE_DECIMALS)) for term, score in nearest]
        print_row_batches(("term", "score"), [rows], as_json=json)
    else:
        comparison = system.explain(*terms)
        print(format_json(serialise_comparison(comparison)) if json else format_comparison(comparison), end="")


def _validate_terms(terms: list[str], expected_count: int) -> None:
    if len(terms) != expected_count:
        raise InputError(
            "Give two terms, as in de:Hund fa:سگ; one term and --neighbours LANGUAGE; or --input FILE alone. "
            'Put a term of several words in quotes: "en:ice cream".'
        )
    for term in terms:
        validate_term_argument(term)


def _score_batches(system: System, batches: Iterable[Dataset]) -> Iterator[Iterable[Row]]:
    from semeval.evaluation.results import SetResult, validate_model, warn_if_uncovered
    from semeval.report.rows import list_pair_rows

    for batch in batches:
        validate_model(system, [batch])
        result = SetResult.from_comparisons(batch, system.compare(batch.pairs, batch.languages), system.neutral_score)
        if len(batch.pairs) > 1:
            warn_if_uncovered(result, batch.name)
        yield list_pair_rows(result)


if __name__ == "__main__":
    run_app(app)
