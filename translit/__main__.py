"""``python -m translit``: mine transliterations, train on them, and apply them to words or in translation."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from smt.common import cli
from smt.common.cli import Columns, Encoding, Header, Seed, Threads
from smt.corpus.pairs import iter_term_batches, read_dictionary
from smt.errors import InputError
from smt.io.encodings import select_encoding
from smt.io.paths import check_output_paths, get_display_name, is_standard_stream
from smt.io.streams import open_output, read_blocks
from smt.io.tables import write_rows
from translit.constants import DEFAULT_THRESHOLD, MAX_CANDIDATES, MAX_WORD_LENGTH, Integration, Pair
from translit.files import check_word_pairs, read_mined_pairs, read_vocabulary, resolve_languages
from translit.settings import MiningSettings, TranslitSettings

if TYPE_CHECKING:
    from smt.executor import Executor
    from translit import Candidate, Lexicon, MiningResult, Transliterator

_MIN_LOGGED_PROBABILITY = 0.05
_WORDS_PER_WRITE = 20_000

app = cli.make_app("Transliteration for any two scripts: mined without labels, and used in translation.")
logger = logging.getLogger("translit")

ModelDirectory = Annotated[Path, Argument(metavar="MODEL", help="A directory written by `train`.")]
OutputFile = Annotated[Path | None, Option("--output", "-o", help="The file to write.  [default: stdout]")]
LanguagePair = Annotated[
    str | None, Option(metavar="ur-en", help="The languages, for normalisation.  [default: from the file's name]")
]


@app.command()
def mine(
    pairs: Annotated[Path, Argument(metavar="PAIRS|SRC", help="Word pairs, or the source side of a tokenised corpus.")],
    target: Annotated[Path | None, Argument(metavar="[TGT]", help="The corpus's target side.")] = None,
    output: OutputFile = None,
    links: Annotated[Path | None, Option(help="The corpus's word links.  [default: align it]")] = None,
    noise_share: Annotated[
        float | None, Option("--lambda", help="The prior probability of noise.  [default: estimated]")
    ] = None,
    min_probability: Annotated[float, Option(min=0, max=1, help="Omit pairs below this.")] = 0.0,
    min_gain: Annotated[
        float, Option(help="Give every pair 0 if the likelihood gain over mismatched pairs is below this.")
    ] = MiningSettings.min_gain,
    allow_phrases: Annotated[bool, Option("--allow-phrases", help="Mine PAIRS even if most are long.")] = False,
    langs: LanguagePair = None,
    columns: Columns = None,
    header: Header = None,
    seed: Seed = 0,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
) -> None:
    """Write each pair with its probability of being a transliteration. The result does not depend on --seed."""
    from translit.mining import miner

    check_output_paths([output], [pairs, target, links])
    miner.check_noise_share(noise_share)
    languages, executor = resolve_languages(langs, pairs, target), cli.make_executor(threads)
    if target or links:
        if columns or header is not None:
            raise InputError("--columns and --header apply to a table of word pairs, not to a corpus. Omit them.")
        candidates = _read_linked_pairs(pairs, target, links, encoding, executor)
    else:
        candidates = read_dictionary(pairs, encoding, columns=columns, header=header)
        if not allow_phrases:
            check_word_pairs(candidates, pairs)
    settings = MiningSettings(min_gain=min_gain)
    result = miner.mine(candidates, noise_share, executor, languages=languages, settings=settings)
    _log_mining_result(result)
    rows = zip(candidates, result.probabilities.tolist(), strict=True)
    with open_output(output) as stream:
        write_rows(stream, ((*pair, f"{score:.6f}") for pair, score in rows if score >= min_probability))


@app.command()
def train(
    pairs: Annotated[Path, Argument(metavar="PAIRS", help="Transliterations, or the output of `mine`.")],
    output: Annotated[Path, Option("--output", "-o", metavar="MODEL", help="The directory to write.")],
    dev: Annotated[Path | None, Option(help="Transliterations to tune on.  [default: held-out pairs]")] = None,
    langs: LanguagePair = None,
    columns: Columns = None,
    header: Header = None,
    seed: Seed = 0,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
) -> None:
    """Train and tune a transliterator. Pairs with a probability of at most 0.5 are only negative examples."""
    from translit import Transliterator

    Transliterator.check_destination(output)
    languages = resolve_languages(langs, pairs)
    mined = read_mined_pairs(pairs, encoding, columns, header)
    dev_pairs = read_mined_pairs(dev, encoding, columns, header).transliterations if dev else None
    settings = TranslitSettings(
        seed=seed, languages=mined.languages if any(mined.languages) and not langs else languages
    )
    executor = cli.make_executor(threads)
    model = Transliterator.train(mined.transliterations, settings, executor, dev=dev_pairs, noise=mined.noise)
    if model.generation_models is None:
        name = get_display_name(pairs)
        raise InputError(f"{name} has no usable pair. Give words of at most {MAX_WORD_LENGTH} characters.")
    model.save(output)


@app.command()
def apply(
    model: ModelDirectory,
    words: Annotated[Path, Argument(metavar="[WORDS]", help="A word a line, or a table.  [default: stdin]")] = Path(
        "-"
    ),
    output: OutputFile = None,
    nbest: Annotated[int, Option(min=1, max=MAX_CANDIDATES, metavar="K", help="Candidates for each word.")] = 1,
    vocabulary: Annotated[Path | None, Option(help="The only possible candidates, the most frequent first.")] = None,
    threshold: Annotated[
        float | None,
        Option(min=0, max=1, help=f"With --vocabulary, the best candidate's minimum.  [default: {DEFAULT_THRESHOLD}]"),
    ] = None,
    columns: Columns = None,
    header: Header = None,
    vocabulary_column: Annotated[str | None, Option(metavar="COLUMN", help="--columns for --vocabulary.")] = None,
    vocabulary_header: Annotated[bool | None, Option(help="--header for --vocabulary.")] = None,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
) -> None:
    """Write word, candidate and probability, best first. A word without candidates gets one row with an empty cell."""
    from translit import Transliterator

    if not vocabulary and (threshold, vocabulary_column, vocabulary_header) != (None, None, None):
        raise InputError("--threshold, --vocabulary-column and --vocabulary-header require --vocabulary.")
    if vocabulary and is_standard_stream(vocabulary) and is_standard_stream(words):
        raise InputError("WORDS and --vocabulary cannot both be standard input. Name a file for one of them.")
    check_output_paths([output], [model, words, vocabulary])
    transliterator, executor = Transliterator.load(model), cli.make_executor(threads)
    get_candidates = partial(transliterator.transliterate, nbest=nbest, executor=executor)
    if vocabulary:
        entries = read_vocabulary(vocabulary, encoding, vocabulary_column, vocabulary_header)
        lexicon = _build_lexicon(entries, vocabulary, transliterator)
        threshold = DEFAULT_THRESHOLD if threshold is None else threshold
        search = transliterator.calibrated(lexicon).search
        get_candidates = partial(search, lexicon=lexicon, nbest=nbest, threshold=threshold, executor=executor)
    batches = iter_term_batches(words, select_encoding(words, encoding), columns=columns, header=header)
    if not _write_candidates(batches, get_candidates, transliterator, output):
        logger.warning("No word is in the source script of %s. Was it trained in the opposite direction?", model)


@app.command()
def translate(
    system: Annotated[Path, Argument(metavar="SYSTEM", help="A directory written by `smt train`.")],
    model: ModelDirectory,
    text: Annotated[Path, Argument(metavar="[TEXT]", help="A sentence a line.  [default: stdin]")] = Path("-"),
    output: OutputFile = None,
    integration: Annotated[Integration, Option(help="How OOV words are transliterated.")] = Integration.DECODE,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
) -> None:
    """Translate text line by line, and transliterate the words that the phrase table lacks."""
    import translit
    from smt.system import Translator

    check_output_paths([output], [system, model, text])
    translator, transliterator = Translator.load(system), translit.Transliterator.load(model)
    executor = cli.make_executor(threads)
    with open_output(output) as stream:
        for lines in read_blocks(text, encoding):
            translations = translit.translate(translator, transliterator, lines, integration, executor)
            stream.writelines(f"{line}\n" for line in translations)
            stream.flush()


def _read_linked_pairs(
    source: Path, target: Path | None, links: Path | None, encoding: str, executor: Executor
) -> list[Pair]:
    from smt.align import align
    from smt.corpus.coded import Bitext
    from smt.corpus.links import read_aligned
    from translit import extract_linked_pairs

    if links:
        return extract_linked_pairs(*read_aligned(source, target, links, encoding))
    bitext = Bitext.read(source, target, encoding=encoding)
    return extract_linked_pairs(bitext, align(bitext, executor=executor))


def _log_mining_result(result: MiningResult) -> None:
    """Log the statistics of EM, and the most probable target characters of each source character."""
    summary = "%d transliterations in %d pairs. λ = %.4f, log likelihood %.1f after %d iterations of EM."
    count = len(result.transliterations())
    logger.info(summary, count, len(result.pairs), result.noise_share, result.log_likelihood, result.iterations)
    targets: dict[str, dict[str, float]] = defaultdict(dict)
    for source, target, probability in result.correspondences:
        targets[source or "∅"][target or "∅"] = probability
    for source, joint in sorted(targets.items()):
        total = sum(joint.values())
        cells = (f"{target} {p / total:.2f}" for target, p in joint.items() if p / total >= _MIN_LOGGED_PROBABILITY)
        logger.info("%s\t%s", source, "  ".join(cells))


def _build_lexicon(entries: Iterable[str], path: Path, transliterator: Transliterator) -> Lexicon:
    from translit import Lexicon

    lexicon = Lexicon.of(entries, transliterator.search_model.languages[1])
    if not any(map(transliterator.can_write, lexicon.words)):
        raise InputError(
            f"{get_display_name(path)} has no words in the model's target script. "
            "Give one a line, or select their column with --vocabulary-column."
        )
    return lexicon


def _write_candidates(
    batches: Iterable[list[str]],
    get_candidates: Callable[[list[str]], list[list[Candidate]]],
    transliterator: Transliterator,
    output: Path | None,
) -> bool:
    """Write the candidates of each word of `batches`, and return whether any word is in the source script."""
    from smt.common.arrays import split_batches

    has_source_word = False
    with open_output(output) as stream:
        for words in (list(part) for batch in batches for part in split_batches(batch, _WORDS_PER_WRITE)):
            for word, candidates in zip(words, get_candidates(words), strict=True):
                write_rows(
                    stream, [(word, target, f"{score:.6g}") for target, score in candidates] or [(word, "", "0")]
                )
            stream.flush()
            has_source_word = has_source_word or any(map(transliterator.can_read, words))
    return has_source_word


if __name__ == "__main__":
    cli.run_app(app)
