"""The commands that work on whole systems: train, tune, translate, and exchange with Moses."""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from smt.commands.options import Order, Output
from smt.common import cli
from smt.common.cli import Encoding, Memory, Scheduler, Seed, Threads
from smt.errors import InputError
from smt.io.paths import check_output_paths, resolve_language_pair
from smt.io.streams import open_output, read_blocks

if TYPE_CHECKING:
    from smt.system import Translator

app = cli.make_app()

ModelPath = Annotated[Path, Argument(metavar="MODEL", help="A directory made by `train`, or a moses.ini.")]
Source = Annotated[Path, Argument(metavar="SRC", help="Source text, one sentence per line.")]
Target = Annotated[Path, Argument(metavar="TGT", help="Its translation, line for line.")]
OutputDirectory = Annotated[Path, Option("--output", "-o", metavar="DIRECTORY", help="The directory to write.")]
Rounds = Annotated[int | None, Option(min=0, help="The maximum rounds of tuning.  [default: 6]")]
CheckLanguages = Annotated[bool, Option(help="Reject development or language-model text that seems to be swapped.")]


@app.command()
def train(
    source: Source,
    target: Target,
    output: OutputDirectory,
    dev: Annotated[
        tuple[Path, Path] | None, Option(metavar="SRC TGT", help="Tune on these.  [default: a held-out 1%]")
    ] = None,
    lm_text: Annotated[Path | None, Option(help="Text for the language model.  [default: TGT]")] = None,
    tokenized: Annotated[bool, Option("--tokenized", help="Read and write tokens unchanged.")] = False,
    langs: Annotated[str | None, Option(metavar="fr-en", help="The languages.  [default: from file names]")] = None,
    order: Order = 5,
    plain: Annotated[bool, Option("--plain", help="No class models: faster, and exactly a Moses system.")] = False,
    rounds: Rounds = None,
    check_languages: CheckLanguages = True,
    seed: Seed = 0,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
    memory: Memory = None,
    scheduler: Scheduler = None,
) -> None:
    """Train and tune a translation system. Run it again to resume after an interruption."""
    from smt import system
    from smt.common.cache import Cache
    from smt.common.store import UNFINISHED
    from smt.corpus.coded import Bitext, Corpus

    system.Translator.check_destination(output)
    languages = None if tokenized else resolve_language_pair(langs, source, target)
    tokenisers, executor = system.build_tokenisers(languages), cli.make_executor(threads, memory, scheduler)
    dev_bitext = Bitext.read(*dev, tokenisers, encoding=encoding) if dev else None
    bitext = Bitext.read(source, target, tokenisers, encoding=encoding, executor=executor)
    lm_corpus = Corpus.read(lm_text, tokenisers[1], encoding=encoding, executor=executor) if lm_text else None
    settings = system.TrainSettings(order=order, class_models=not plain)
    settings = replace(settings, tune=replace(settings.tune, **cli.select_given_options(rounds=rounds, seed=seed)))
    cache = Cache(output / UNFINISHED)
    system.train(bitext, dev_bitext, lm_corpus, languages, settings, cache, executor, check_languages).save(output)
    shutil.rmtree(output / UNFINISHED, ignore_errors=True)


@app.command()
def translate(
    model: ModelPath,
    text: Annotated[Path, Argument(metavar="[TEXT]", help="One sentence per line.  [default: stdin]")] = Path("-"),
    output: Output = None,
    nbest: Annotated[
        int | None, Option(min=1, metavar="N", help="Write Moses' n-best lists of tokens, with feature values.")
    ] = None,
    stack_size: Annotated[int | None, Option(min=1, help="Partial translations kept in a stack.")] = None,
    pop_limit: Annotated[int | None, Option(min=1, help="Extensions scored for a stack; 4 x --stack-size.")] = None,
    distortion_limit: Annotated[int | None, Option(min=0, help="The longest jump; 0 is monotone.")] = None,
    table_limit: Annotated[int | None, Option(min=1, help="Translations tried for a phrase.")] = None,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
    scheduler: Scheduler = None,
) -> None:
    """Translate text, line for line. Search settings that are not given are the model's."""
    from smt.decode.decoder import MAX_BEAM_SIZE
    from smt.system import generate_nbest_entries
    from smt.system.moses_ini import list_model_files

    check_output_paths([output], [model, text])
    if ini := _find_moses_ini(model):
        check_output_paths([output], list_model_files(ini, encoding))
    translator, executor = _load_translator(model, encoding), cli.make_executor(threads, scheduler=scheduler)
    pop_limit = pop_limit or (stack_size and min(4 * stack_size, MAX_BEAM_SIZE))
    overrides = cli.select_given_options(
        stack_size=stack_size, pop_limit=pop_limit, distortion_limit=distortion_limit, table_limit=table_limit
    )
    translator = replace(translator, settings=replace(translator.settings, **overrides))
    with open_output(output) as stream:
        line_count = 0
        for lines in read_blocks(text, encoding):
            if nbest:
                entries = generate_nbest_entries(translator, lines, nbest, line_count, executor)
                stream.writelines(entry.format_line() for entry in entries)
            else:
                stream.writelines(f"{line}\n" for line in translator.translate(lines, executor=executor))
            stream.flush()
            line_count += len(lines)


@app.command()
def tune(
    model: ModelPath,
    source: Source,
    target: Target,
    output: OutputDirectory,
    rounds: Rounds = None,
    check_languages: CheckLanguages = True,
    seed: Seed = 0,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
    scheduler: Scheduler = None,
) -> None:
    """Tune a system's weights for BLEU on a development set."""
    from smt import system
    from smt.corpus.coded import Bitext
    from smt.tune import TuneSettings

    _check_output_directory(output, model)
    translator = _load_translator(model, encoding)
    dev = Bitext.read(source, target, translator.tokenisers, encoding=encoding)
    settings = TuneSettings(**cli.select_given_options(rounds=rounds, seed=seed))
    executor = cli.make_executor(threads, scheduler=scheduler)
    system.tune_translator(translator, dev, settings, executor, check_languages).save(output)


@app.command()
def import_moses(
    ini: Annotated[Path, Argument(metavar="MOSES.INI")], output: OutputDirectory, encoding: Encoding = "utf-8"
) -> None:
    """Store a Moses system as a memory-mapped model."""
    from smt.system import read_moses

    _check_output_directory(output, ini)
    read_moses(_find_moses_ini(ini) or ini, encoding).save(output)


@app.command()
def export_moses(model: ModelPath, output: OutputDirectory, encoding: Encoding = "utf-8") -> None:
    """Write a system as moses.ini, Moses' tables and an ARPA file."""
    from smt.system import write_moses

    write_moses(_load_translator(model, encoding), output)


def _load_translator(model: Path, encoding: str) -> Translator:
    from smt import system

    return system.read_moses(ini, encoding) if (ini := _find_moses_ini(model)) else system.Translator.load(model)


def _find_moses_ini(model: Path) -> Path | None:
    """Return `model` if it is a file, or its moses.ini if it is a directory without a stored model."""
    from smt.common.store import MANIFEST
    from smt.system.moses_ini import INI_NAME

    if (model / MANIFEST).is_file():
        return None
    return next(filter(Path.is_file, [model, model / INI_NAME]), None)


def _check_output_directory(output: Path, model: Path) -> None:
    from smt.system import Translator

    if output.resolve() == model.resolve():
        raise InputError(f"{output} is an input, and would be overwritten. Choose another output directory.")
    Translator.check_destination(output)
