"""`python -m semeval.translate`: the ranked translations of a term, or of each term of a list."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from semeval.options import MAX_RESULT_COUNT, JsonOutput, SystemOptions, add_system_options, validate_term_argument
from smt.common.cli import Columns, Header, make_app, run_app
from smt.errors import InputError

if TYPE_CHECKING:
    from semeval.report.rows import Row
    from semeval.retrieval.translation import Translation

app = make_app()


@app.command(no_args_is_help=True)
@add_system_options
def main(
    options: SystemOptions,
    terms: Annotated[list[str] | None, typer.Argument(metavar="[TERM]", help="With its language: en:dog.")] = None,
    to: Annotated[str | None, typer.Option(metavar="LANGUAGE", help="The language to translate TERM into.")] = None,
    input_file: Annotated[
        Path | None,
        typer.Option("--input", metavar="FILE", help="Translate a list; - answers each line of standard input."),
    ] = None,
    pair: Annotated[str | None, typer.Option(metavar="FROM-TO", help="The languages of --input, as in en-de.")] = None,
    count: Annotated[int, typer.Option(min=1, max=MAX_RESULT_COUNT, help="The most translations of a term.")] = 5,
    columns: Columns = None,
    header: Header = None,
    json: JsonOutput = False,
) -> None:
    """Print term, translation and probability as TSV, best first. A term without a translation gets empty cells.

    \b
    python -m semeval.translate en:dog --to de
    python -m semeval.translate --input terms.txt --pair en-de --count 1
    """
    from semeval.arguments import split_tagged_term
    from semeval.evaluation.language_pairs import parse_language_pair
    from semeval.report.rows import print_row_batches
    from smt.corpus.pairs import iter_term_batches

    if options.encoder:
        raise InputError("--encoder adds evidence to scores and matches, and has no effect on translation. Remove it.")
    if input_file and pair and not (terms or to):
        languages = parse_language_pair(pair)
        batches = iter_term_batches(input_file, options.encoding, columns=columns, header=header, language=languages[0])
    elif terms and len(terms) == 1 and to and not (input_file or pair or columns or header is not None):
        validate_term_argument(terms[0])
        language, term = split_tagged_term(terms[0])
        languages, batches = (language, to), iter([[term]])
    else:
        raise InputError(
            "Give one term and --to, as in en:dog --to de; or --input FILE and --pair, as in --pair en-de. "
            'Put a term of several words in quotes: "en:ice cream".'
        )
    system = options.load_system()
    system.translate_terms([], languages)  # checks the languages before any input is awaited
    rows = (_list_rows(batch, system.translate_terms(batch, languages, count)) for batch in batches)
    print_row_batches(("term", "translation", "probability"), rows, as_json=json)


def _list_rows(terms: Sequence[str], results: Sequence[Sequence[Translation]]) -> Iterator[Row]:
    from semeval.report.formatting import CONFIDENCE_DECIMALS

    for term, translations in zip(terms, results, strict=True):
        if not translations:
            yield term, None, None
        # Rounding down keeps the sum of a term's probabilities within 1.
        for text, probability in translations:
            yield term, text, int(probability * 10**CONFIDENCE_DECIMALS) / 10**CONFIDENCE_DECIMALS


if __name__ == "__main__":
    run_app(app)
