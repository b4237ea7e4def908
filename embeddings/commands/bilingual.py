"""Commands that train vectors on parallel text."""

import re
from itertools import chain, zip_longest
from pathlib import Path
from typing import Annotated

import typer

from embeddings import train
from embeddings.commands.inputs import read_utf8_vectors
from embeddings.commands.options import CheckLanguages, LinkFile, SourceText, TargetText, VectorOutput, VectorOutputPair
from embeddings.commands.training import (
    CbowNegative,
    CheckpointDirectory,
    CheckpointInterval,
    add_settings_options,
    apply_negative_option,
    use_checkpoints,
)
from embeddings.train.settings import FrozenTransgramSettings, JointSettings, Settings
from smt.common.cli import Encoding, Threads, make_app, make_executor
from smt.errors import InputError
from smt.io.paths import (
    check_output_paths,
    check_paths_disjoint,
    infer_language,
    is_standard_stream,
    resolve_language_pair,
    strip_compression_suffix,
)

app = make_app()


@app.command("transgram")
@add_settings_options
def train_transgram(
    parallel: Annotated[list[Path], typer.Argument(metavar="SRC TGT...", help="Pairs of tokenised files.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", dir_okay=False, help="With x.vec, writes x.de.vec, x.en.vec and so on.")
    ],
    settings: Settings,
    langs: Annotated[
        list[str] | None, typer.Option(metavar="de-en", help="Once for each pair.  [default: from file names]")
    ] = None,
    mono: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="Monolingual text: wiki.en, or en:wiki.txt. Repeatable.")
    ] = None,
    pivot: Annotated[str, typer.Option(help="The language that every pair of files has.")] = "en",
    add_contexts: Annotated[bool, typer.Option(help="Write the sums of word and context vectors.")] = True,
    checkpoint: CheckpointDirectory = None,
    checkpoint_interval: CheckpointInterval = None,
    threads: Threads = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Train vectors for several languages in one space, from sentence-aligned text."""
    from smt.corpus.coded import Bitext, Corpus

    pivot = pivot.lower()
    pairs, texts = _group_parallel_files(parallel, langs or [], pivot), _group_monolingual_files(mono or [])
    outputs = {language: _insert_language_suffix(output, language) for language in [pivot, *pairs]}
    check_output_paths(outputs.values(), chain(parallel, *texts.values()))
    with use_checkpoints(output, checkpoint, checkpoint_interval) as checkpointer:
        bitexts = {language: Bitext.read(*paths, encoding=encoding) for language, paths in pairs.items()}
        corpora = {language: Corpus.read(paths, encoding=encoding) for language, paths in texts.items()}
        spaces = train.transgram(bitexts, corpora, pivot, settings, make_executor(threads), add_contexts, checkpointer)
        for language, vectors in spaces.items():
            vectors.write(outputs[language])


@app.command("transgram-against")
@add_settings_options
def train_frozen_transgram(
    source: SourceText,
    target: TargetText,
    pivot: Annotated[Path, typer.Argument(metavar="TGT.vec", help="Trained vectors for the words of TGT.")],
    output: VectorOutput,
    settings: FrozenTransgramSettings,
    language: Annotated[
        str | None, typer.Option(help="Of TGT, for vectors with keys like /c/en/word.  [default: from its name, or en]")
    ] = None,
    check_languages: CheckLanguages = True,
    checkpoint: CheckpointDirectory = None,
    checkpoint_interval: CheckpointInterval = None,
    threads: Threads = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Train vectors for the words of SRC in the frozen space of TGT.vec."""
    from embeddings.train.frozen_transgram_trainer import match_pivot_spelling
    from smt.corpus.coded import Bitext

    check_output_paths([output], [source, target, pivot])
    with use_checkpoints(output, checkpoint, checkpoint_interval) as checkpointer:
        bitext = Bitext.read(source, target, encoding=encoding)
        vectors = read_utf8_vectors(pivot, language=language or infer_language(target))
        bitext = match_pivot_spelling(bitext, vectors, check_languages)
        train.transgram_against(bitext, vectors, settings, make_executor(threads), checkpointer).write(output)


@app.command("joint")
@add_settings_options
def train_joint(
    source: SourceText,
    target: TargetText,
    links: LinkFile,
    output: VectorOutputPair,
    settings: JointSettings,
    negative: CbowNegative = None,
    checkpoint: CheckpointDirectory = None,
    checkpoint_interval: CheckpointInterval = None,
    threads: Threads = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Train joint word2vec: CBOW for two languages in one space, from word-aligned text."""
    from smt.corpus.links import read_aligned

    settings = apply_negative_option(settings, negative)
    check_output_paths(output, [source, target, links])
    check_paths_disjoint([*output, checkpoint])
    with use_checkpoints(output[0], checkpoint, checkpoint_interval) as checkpointer:
        bitext, word_links = read_aligned(source, target, links, encoding)
        spaces = train.joint(bitext, word_links, settings, make_executor(threads), checkpointer)
        for vectors, path in zip(spaces, output, strict=True):
            vectors.write(path)


def _group_parallel_files(paths: list[Path], langs: list[str], pivot: str) -> dict[str, tuple[Path, Path]]:
    """Map each language other than `pivot` to its file and the pivot's corresponding file."""
    if len(paths) % 2:
        raise InputError(f"{paths[-1]} is unpaired. Give parallel files in pairs, and other text with --mono.")
    if langs and 2 * len(langs) != len(paths):
        raise InputError(f"Give --langs once for each pair of files, in their order: {len(paths) // 2} times.")
    pairs = {}
    for first, second, language_pair in zip_longest(paths[::2], paths[1::2], langs):
        sides = dict(zip(resolve_language_pair(language_pair, first, second), (first, second), strict=True))
        if len(sides) == 1 or pivot not in sides:
            raise InputError(f"Exactly one of {first} and {second} must be in the pivot, {pivot}. Check --pivot.")
        target, (language, source) = sides.pop(pivot), sides.popitem()
        if language in pairs:
            raise InputError(f"{source} is a second parallel text for {language}. Concatenate the two into one.")
        pairs[language] = source, target
    return pairs


def _group_monolingual_files(arguments: list[str]) -> dict[str, list[Path]]:
    paths: dict[str, list[Path]] = {}
    for argument in arguments:
        match = re.fullmatch("([A-Za-z]{2,3}):(.+)", argument)
        language, path = (match[1].lower(), match[2]) if match else (infer_language(argument), argument)
        if language is None:
            raise InputError(f"Cannot infer the language of {path}. Name it as in --mono en:{path}.")
        paths.setdefault(language, []).append(Path(path))
    return paths


def _insert_language_suffix(output: Path, language: str) -> Path:
    """Turn ``x.vec.gz`` into ``x.de.vec.gz``."""
    if is_standard_stream(output):
        raise InputError("Each language is written to a file of its own. Give -o a name such as both.vec.")
    stem = Path(strip_compression_suffix(output)).stem
    return output.parent / f"{stem}.{language}{output.name.removeprefix(stem)}"
