"""Commands for phrase tables: extraction from word links, and look-up."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from smt.commands.options import AlignedFiles, read_aligned_files
from smt.common import cli
from smt.errors import InputError
from smt.io.paths import check_output_paths, check_paths_disjoint
from smt.phrases.settings import MAX_PHRASE_LENGTH, PhraseSettings, Smoothing

app = cli.make_app()


@app.command("phrases")
def extract_phrases(
    files: AlignedFiles,
    output: Annotated[Path | None, Option("-o", "--output", help="Store the table in this directory.")] = None,
    phrase_table: Annotated[Path | None, Option(help="Write Moses' phrase table to this file.")] = None,
    reordering_table: Annotated[Path | None, Option(help="Write Moses' reordering table too.")] = None,
    lex: Annotated[Path | None, Option(metavar="PREFIX", help="Write PREFIX.f2e and PREFIX.e2f.")] = None,
    max_length: Annotated[int, Option(min=1, max=MAX_PHRASE_LENGTH, help="The maximum tokens in a phrase.")] = 7,
    smoothing: Annotated[Smoothing, Option(help="How rare pairs are discounted.")] = Smoothing.NONE,
    reordering: Annotated[bool, Option(help="Train the msd-bidirectional-fe reordering model.")] = True,
    limit: Annotated[int | None, Option(min=1, help="Keep this many translations of each phrase.")] = None,
    min_count: Annotated[float, Option(min=0, help="Drop pairs seen less often.")] = 0,
    min_probability: Annotated[float, Option(min=0, max=1, help="Drop pairs with a lower p(e|f).")] = 0,
    whole_length: Annotated[
        int, Option(min=0, help="Take pairs up to this length whole, regardless of their links.")
    ] = 0,
    encoding: cli.Encoding = "utf-8",
    threads: cli.Threads = None,
    memory: cli.Memory = None,
    scheduler: cli.Scheduler = None,
    seed: cli.Seed = 0,
) -> None:
    """Extract and score phrase pairs from any aligner's links."""
    from smt.phrases import LexicalTable, PhraseTable

    if not (output or phrase_table or lex):
        raise InputError("No output is specified. Give -o DIRECTORY, --phrase-table FILE or --lex PREFIX.")
    if reordering_table and not (phrase_table and reordering):
        raise InputError("--reordering-table requires --phrase-table, and excludes --no-reordering.")
    text_paths = [phrase_table, reordering_table, *(lex and Path(f"{lex}.{suffix}") for suffix in ("f2e", "e2f"))]
    check_output_paths(text_paths, files)
    check_paths_disjoint([output, *text_paths])
    if output:
        PhraseTable.check_destination(output)
    settings = PhraseSettings(max_length, smoothing, reordering, limit, min_count, min_probability, whole_length)

    executor = cli.make_executor(threads, memory, scheduler)
    bitext, links = read_aligned_files(files, encoding, executor)
    if output or phrase_table:
        table = PhraseTable.train(bitext, links, settings, executor)
        if not len(table):
            raise InputError("No phrase pair is left: lower --min-count or --min-probability, or raise --max-length.")
        if output:
            table.save(output)
        if phrase_table:
            table.write_moses(phrase_table, reordering_table, executor)
    if lex:
        LexicalTable.train(bitext, links, executor, whole_length=whole_length).write_moses(lex)


@app.command("lookup")
def look_up_phrase(
    table: Annotated[Path, Argument(help="A directory from `phrases -o`, or a phrase table in Moses' format.")],
    phrase: Annotated[list[str], Argument(help="The tokens of a source phrase.")],
    limit: Annotated[int, Option(min=1, help="Show this many translations.")] = 10,
    encoding: cli.Encoding = "utf-8",
) -> None:
    """Show the translations of a phrase.

    Columns: the translation, p(f|e), lex(f|e), p(e|f), lex(e|f), and the pair's count.
    """
    from smt.corpus.tokenise import split_tokenised
    from smt.phrases import PhraseTable

    phrase_table = PhraseTable.load(table) if table.is_dir() else PhraseTable.read_moses(table, encoding=encoding)
    translations = phrase_table.translations(split_tokenised(" ".join(phrase)), limit)
    if not translations:
        raise InputError(f"{table} lacks {' '.join(phrase)!r}: give the tokens as the training text has them.")
    for entry in translations:
        print(" ".join(entry.target), *(f"{score:.4g}" for score in entry.scores), f"{entry.counts[2]:.7g}", sep="\t")
