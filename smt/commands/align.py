"""The command that trains or applies a word aligner."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Argument, Option

from smt.align.settings import THRESHOLD_METHODS, AlignModel, AlignSettings, Method
from smt.commands.options import Output
from smt.commands.raw_input import Languages, Raw, make_tokenisers, select_languages
from smt.common import cli
from smt.errors import InputError
from smt.executor import Executor
from smt.io.paths import check_output_paths, check_paths_disjoint, get_display_name, is_standard_stream
from smt.io.streams import open_output

if TYPE_CHECKING:
    from smt.align import Aligner
    from smt.align.dictionary_prior import DictionaryEntry
    from smt.align.raw_text import RawBitext
    from smt.corpus.coded import Bitext
    from smt.corpus.tokenise import Tokeniser

app = cli.make_app()

_CHECKED_STREAM_LINES = 20
"""A stream is validated only at its start, so that one unusual line cannot end a long run."""


class _Block(NamedTuple):
    bitext: Bitext
    raw_text: RawBitext | None = None


@app.command("align")
def align_text(
    source: Annotated[Path, Argument(metavar="SRC", help="Tokenised text, or `source ||| target` lines; - is stdin.")],
    target: Annotated[Path | None, Argument(metavar="[TGT]", help="Its translation, line for line.")] = None,
    output: Output = None,
    raw: Raw = False,
    langs: Languages = None,
    offsets: Annotated[bool, Option("--offsets", help="With --raw: write links as start:end-start:end.")] = False,
    tokenized: Annotated[bool, Option("--tokenized", help="Accept words with attached punctuation.")] = False,
    dictionary: Annotated[
        list[Path] | None, Option(metavar="FILE", help="A lexical prior: term, translation[, probability]. Repeatable.")
    ] = None,
    columns: cli.Columns = None,
    header: cli.Header = None,
    posteriors: Annotated[Path | None, Option(metavar="FILE", help="Also write link probabilities, as i-j:p.")] = None,
    save: Annotated[Path | None, Option(metavar="MODEL", help="Store the trained model in this directory.")] = None,
    model: Annotated[
        Path | None, Option("--model", metavar="MODEL", help="Apply this model; with --save, continue training it.")
    ] = None,
    check_sides: Annotated[bool, Option(help="Reject text whose sides are the reverse of the model's.")] = True,
    method: Annotated[
        Method | None, Option(metavar="NAME", help=f"{', '.join(Method)}.  [default: classifier]")
    ] = None,
    threshold: Annotated[float | None, Option(help="The probability that a link must exceed.  [default: 0.5]")] = None,
    kind: Annotated[AlignModel | None, Option(help="The distortion model.  [default: hmm]")] = None,
    ibm1_rounds: Annotated[int | None, Option(min=0, help="EM iterations of IBM1.  [default: 3]")] = None,
    rounds: Annotated[int | None, Option(min=0, help="EM iterations of --kind after those.  [default: 2]")] = None,
    stem_length: Annotated[int | None, Option(min=0, help="Characters in a stem; 0 for none.  [default: 4]")] = None,
    max_length: Annotated[int | None, Option(min=1, help="Skip pairs with a longer side.  [default: 250]")] = None,
    textbook: Annotated[bool, Option("--textbook", help="Train as published: no agreement, stems or priors.")] = False,
    encoding: cli.Encoding = "utf-8",
    threads: cli.Threads = None,
    scheduler: cli.Scheduler = None,
    seed: cli.Seed = 0,
) -> None:
    """Link the words of a bitext, in the Pharaoh format. Nothing is random, so --seed has no effect."""
    from smt.align import Aligner

    training_options = cli.select_given_options(
        model=kind, ibm1_iteration_count=ibm1_rounds, iteration_count=rounds, stem_length=stem_length
    )
    for is_conflict, message in (
        (model and (textbook or training_options), "--model has its own settings: omit it or the training options."),
        (model and dictionary and not save, "--dictionary is used in training: add --save, or omit --model."),
        (model and save and save.resolve().is_relative_to(model.resolve()), "--save must not overwrite --model."),
        (threshold is not None and method not in (None, *THRESHOLD_METHODS), f"--threshold has no effect on {method}."),
        (raw and tokenized, "--raw and --tokenized contradict each other: omit one."),
        (offsets and not raw, "--offsets refers to untokenised lines: add --raw."),
        (
            not dictionary and (columns or header is not None),
            "--columns and --header describe a --dictionary: add one.",
        ),
        (posteriors and is_standard_stream(posteriors) and not output, "--posteriors - needs -o for the links."),
    ):
        if is_conflict:
            raise InputError(message)
    check_paths_disjoint([output, posteriors, save])
    check_output_paths([output, posteriors], [source, target, model, *(dictionary or [])])
    if save:
        Aligner.check_destination(save)
    executor, aligner = cli.make_executor(threads, scheduler=scheduler), Aligner.load(model) if model else None
    settings = aligner.settings if aligner else AlignSettings.make_textbook() if textbook else AlignSettings()
    settings = _override_settings(settings, method, threshold, max_length=max_length, **training_options)
    aligner = aligner and replace(aligner, settings=settings)
    languages = (aligner.languages if aligner and not langs else None) or select_languages(raw, langs, source, target)

    with open_output(output) as stream, open_output(posteriors) if posteriors else nullcontext() as posterior_stream:
        is_training, tokenisers = not model or bool(save), make_tokenisers(languages) if raw else None
        blocks = _read_blocks(source, target, tokenisers, not is_training, encoding, executor)
        names = get_display_name(source), get_display_name(target or source)
        blocks = _validate_blocks(blocks, None if raw or tokenized else names, aligner if check_sides else None)
        if is_training:
            (block,) = blocks
            entries = _read_dictionaries(dictionary, block.bitext, encoding, columns, header) if dictionary else None
            if aligner:
                aligner = aligner.continue_training(block.bitext, executor, dictionary=entries)
            else:
                aligner = Aligner.train(block.bitext, settings, executor, dictionary=entries)
            if save:
                replace(aligner, languages=languages).save(save)
            blocks = iter([block])
        assert aligner is not None
        for bitext, raw_text in blocks:
            if not is_training:
                aligner.report_skipped_pairs(bitext)
            _write_links(aligner, _Block(bitext, raw_text if offsets else None), stream, posterior_stream, executor)


def _override_settings(
    settings: AlignSettings, method: Method | None, threshold: float | None, **options: Any
) -> AlignSettings:
    """Return `settings` with the given options. A threshold turns a method that has none into `posterior`."""
    if threshold is not None and (method or settings.method) not in THRESHOLD_METHODS:
        method = Method.POSTERIOR
    return replace(settings, **cli.select_given_options(method=method, threshold=threshold, **options))


def _read_blocks(
    source: Path,
    target: Path | None,
    tokenisers: tuple[Tokeniser, Tokeniser] | None,
    may_stream: bool,
    encoding: str,
    executor: Executor,
) -> Iterator[_Block]:
    """Yield the whole text as one block or, if it `may_stream` from standard input, its lines as they arrive."""
    from smt.align.raw_text import RawBitext
    from smt.corpus.coded import Bitext, Corpus, split_pairs
    from smt.corpus.tokenise import split_tokenised

    if may_stream and is_standard_stream(source) and target is None:
        for sides in split_pairs(source, encoding):
            if tokenisers:
                text = RawBitext.from_blocks([sides], tokenisers)
                yield _Block(text.tokenise_lines(), text)
            else:
                yield _Block(Bitext(*(Corpus.of(map(split_tokenised, lines)) for lines in sides)))
    elif tokenisers:
        text = RawBitext.read(source, target, tokenisers, encoding)
        yield _Block(text.tokenise_lines(), text)
    else:
        yield _Block(Bitext.read(source, target, encoding=encoding, executor=executor))


def _validate_blocks(
    blocks: Iterable[_Block], names: tuple[str, str] | None, aligner: Aligner | None
) -> Iterator[_Block]:
    """Yield `blocks`, after checking that the files `names` are tokenised and that the sides fit `aligner`."""
    from smt.align.validation import check_tokenised

    line_count = 0
    for block in blocks:
        if line_count < _CHECKED_STREAM_LINES:
            if names:
                check_tokenised(block.bitext.source, names[0])
                check_tokenised(block.bitext.target, names[1])
            if aligner:
                aligner.check_sides(block.bitext)
        line_count += len(block.bitext)
        yield block


def _read_dictionaries(
    paths: list[Path], bitext: Bitext, encoding: str, columns: str | None, header: bool | None
) -> Sequence[DictionaryEntry]:
    """Return the entries of all `paths`, source first. Explicit `columns` also fix the order of the languages."""
    from smt.align.validation import orient_dictionary
    from smt.corpus.pairs import read_weighted_dictionary

    def read_entries(path: Path) -> Sequence[DictionaryEntry]:
        entries = read_weighted_dictionary(path, encoding, columns=columns, header=header)
        return entries if columns else orient_dictionary(entries, bitext, get_display_name(path))

    return list(chain.from_iterable(map(read_entries, paths)))


def _write_links(
    aligner: Aligner, block: _Block, stream: IO[str], posterior_stream: IO[str] | None, executor: Executor
) -> None:
    """Write the links of `block`, as character offsets if it has raw text, and optionally its posteriors."""
    from smt.align.aligner import DEFAULT_MIN_POSTERIOR

    links, settings = None, aligner.settings
    if posterior_stream:
        min_posterior = min(DEFAULT_MIN_POSTERIOR, settings.threshold)
        posteriors = aligner.compute_posteriors(block.bitext, executor, min_posterior=min_posterior)
        posteriors.write(posterior_stream)
        posterior_stream.flush()
        if settings.method == Method.CLASSIFIER:
            links = posteriors.select_above(settings.threshold).links
    if links is None:
        links = aligner.align(block.bitext, executor)
    if block.raw_text:
        for spans in block.raw_text.iter_link_spans(links):
            stream.write(" ".join("{}:{}-{}:{}".format(*source, *target) for source, target in spans) + "\n")
    else:
        links.write(stream)
    stream.flush()
