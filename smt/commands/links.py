"""Commands on existing word links: symmetrisation, evaluation, dictionary extraction and plots."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from smt.align.settings import SYMMETRISATION_METHODS, Method
from smt.commands.options import AlignedFiles, Output
from smt.commands.raw_input import Languages, Raw, read_linked_text
from smt.common import cli
from smt.errors import InputError
from smt.io.figures import get_figure_format, save_figure
from smt.io.paths import check_output_paths, get_display_name
from smt.io.streams import open_output

app = cli.make_app()

OneBased = Annotated[bool, Option("--one-based", help="The gold counts positions from 1.")]
Last = Annotated[bool, Option("--last", help="The gold is that of the last pairs of a longer text.")]


@app.command("symmetrise")
def symmetrise_links(
    forward: Annotated[Path, Argument(help="Links in which each target word has at most one partner.")],
    reverse: Annotated[Path, Argument(help="Links of the other direction, also with the source position first.")],
    output: Output = None,
    method: Annotated[Method, Option(metavar="NAME", help=f"{', '.join(SYMMETRISATION_METHODS)}.")] = (
        Method.GROW_DIAG_FINAL_AND
    ),
    swap: Annotated[bool, Option("--swap", help="REVERSE has the target position first.")] = False,
    check_sides: Annotated[bool, Option(help="Reject files that agree better with the other choice of --swap.")] = True,
    encoding: cli.Encoding = "utf-8",
) -> None:
    """Combine the links of two directions, from any aligner."""
    from smt.align.symmetrisation import is_transposed, symmetrise
    from smt.corpus.links import Links

    check_output_paths([output], [forward, reverse])
    forward_links, reverse_links = Links.read(forward, encoding), Links.read(reverse, encoding)
    if swap:
        reverse_links = reverse_links.swap_sides()
    if check_sides and is_transposed(forward_links, reverse_links):
        side, remedy = ("source", "Omit") if swap else ("target", "Add")
        raise InputError(
            f"{get_display_name(reverse)} has the {side} position first: read that way, it agrees far better with "
            f"{get_display_name(forward)}. {remedy} --swap, or pass --no-check-sides."
        )
    with open_output(output) as stream:
        symmetrise(forward_links, reverse_links, method).write(stream)


@app.command("aer")
def print_error_rate(
    gold: Annotated[Path, Argument(help="Sure links as i-j and possible ones as ipj, or the NAACL 2003 format.")],
    links: Annotated[Path, Argument(help="The links to score; - is stdin.")],
    one_based: OneBased = False,
    last: Last = False,
    encoding: cli.Encoding = "utf-8",
) -> None:
    """Print the alignment error rate, precision and recall, in percent."""
    from smt.align import Gold
    from smt.corpus.links import Links

    reference, predicted = Gold.read(gold, one_based, encoding), Links.read(links, encoding)
    if last:
        predicted = predicted.slice(max(0, len(predicted) - len(reference)), len(predicted))
    print(reference.score(predicted))


@app.command("dictionary")
def extract_dictionary(
    files: AlignedFiles,
    output: Output = None,
    min_count: Annotated[int, Option(min=1, help="Drop pairs that are linked less often.")] = 1,
    min_probability: Annotated[float, Option(min=0, max=1, help="Drop pairs with a lower p(target|source).")] = 0,
    best: Annotated[int | None, Option(min=1, help="Keep this many translations of each word.")] = None,
    scores: Annotated[bool, Option(help="Add p(target|source), p(source|target) and the count.")] = True,
    raw: Raw = False,
    langs: Languages = None,
    encoding: cli.Encoding = "utf-8",
) -> None:
    """List the linked word pairs, frequent source words first."""
    from smt.align import dictionary
    from smt.io.tables import write_table

    check_output_paths([output], files)
    pairs = list(dictionary(*read_linked_text(files, raw, langs, encoding), min_count, min_probability, best))
    if not pairs:
        raise InputError("No linked words are left: check the links, or lower --min-count or --min-probability.")
    rows = ((pair.source, pair.target, f"{pair.forward:.4g}", f"{pair.reverse:.4g}", str(pair.links)) for pair in pairs)
    write_table(output, rows if scores else (row[:2] for row in rows))


@app.command("grid")
def plot_grid(
    files: AlignedFiles,
    output: Annotated[Path, Option("-o", "--output", help="The plot: a .png, .svg or .pdf file.")],
    line: Annotated[int, Option(min=1, help="The pair to plot, counted from 1.")] = 1,
    gold: Annotated[Path | None, Option(help="Draw these links as frames.")] = None,
    one_based: OneBased = False,
    last: Last = False,
    raw: Raw = False,
    langs: Languages = None,
    encoding: cli.Encoding = "utf-8",
) -> None:
    """Plot the links of one sentence pair."""
    from smt.align import Gold, draw_grid

    get_figure_format(output)
    check_output_paths([output], [*files, gold])
    bitext, links = read_linked_text(files, raw, langs, encoding)
    link_sets = [links]
    if gold:
        reference = Gold.read(gold, one_based, encoding)
        if last:
            rows = range(len(bitext))[-len(reference) :]
            bitext, link_sets = bitext.select(rows), [links.select(rows)]
        reference.possible.check_bounds(bitext, get_display_name(gold))
        link_sets += [reference.sure, reference.possible]
    if line > len(bitext):
        raise InputError(f"--line must be in [1, {len(bitext)}], got {line}.")
    tokens = bitext.source.get_sentence(line - 1), bitext.target.get_sentence(line - 1)
    save_figure(draw_grid(*tokens, *(each.sentence(line - 1) for each in link_sets)), output)
