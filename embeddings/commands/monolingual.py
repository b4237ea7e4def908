"""Commands that preprocess the text of one language, and train vectors on it."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from embeddings import train
from embeddings.commands.options import TextOutput, VectorOutput
from embeddings.commands.training import (
    CbowNegative,
    CheckpointDirectory,
    CheckpointInterval,
    add_settings_options,
    apply_negative_option,
    use_checkpoints,
)
from embeddings.train.settings import CbowSettings, LsaSettings, RnnSettings, SkipgramSettings
from smt.common.cli import Encoding, Threads, make_app, make_executor
from smt.errors import InputError, require_library
from smt.io.paths import check_output_paths, get_display_name, infer_language
from smt.io.streams import open_output

if TYPE_CHECKING:
    from smt.corpus.coded import Corpus

app = make_app()

Texts = Annotated[list[Path], typer.Argument(metavar="TEXT...", help="Tokenised text, a sentence or paragraph a line.")]


@app.command("preprocess")
def preprocess_text(
    texts: Annotated[list[Path], typer.Argument(metavar="TEXT...", help="Raw text.")],
    output: TextOutput = None,
    lang: Annotated[str | None, typer.Option(help="Language of the text.  [default: from the file's name]")] = None,
    phrases: Annotated[
        float | None,
        typer.Option(min=0.001, metavar="THRESHOLD", help="Join bigrams as word2phrase does; HCCL uses 400."),
    ] = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Tokenise, lower-case, and remove stop words, numbers, HTML markup and empty lines."""
    from embeddings.preprocess import clean_monolingual, join_phrases, read_raw_text

    check_output_paths([output], texts)
    languages = {lang.lower()} if lang else set(map(infer_language, texts))
    if (language := languages.pop()) is None or languages:
        raise InputError("The file names do not give one language (as wiki.en does). Name it with --lang.")
    if not re.fullmatch("[a-z]{2,3}", language):
        raise InputError(f"{lang!r} is not a language code. Give --lang one such as en, de or fa.")
    if phrases:
        require_library("gensim", "--phrases")  # before the text is read, which may take minutes
    corpus = clean_monolingual(read_raw_text(texts, language, encoding), language)
    if phrases:
        corpus = join_phrases(corpus, phrases)
    with open_output(output) as stream:
        stream.writelines(" ".join(sentence) + "\n" for sentence in corpus)


@app.command("skipgram")
@add_settings_options
def train_skipgram(
    texts: Texts,
    output: VectorOutput,
    settings: SkipgramSettings,
    checkpoint: CheckpointDirectory = None,
    checkpoint_interval: CheckpointInterval = None,
    threads: Threads = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Train skip-gram with negative sampling."""
    check_output_paths([output], texts)
    with use_checkpoints(output, checkpoint, checkpoint_interval) as checkpointer:
        train.skipgram(_read_corpus(texts, encoding), settings, make_executor(threads), checkpointer).write(output)


@app.command("cbow")
@add_settings_options
def train_cbow(
    texts: Texts,
    output: VectorOutput,
    settings: CbowSettings,
    negative: CbowNegative = None,
    checkpoint: CheckpointDirectory = None,
    checkpoint_interval: CheckpointInterval = None,
    threads: Threads = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Train the continuous bag-of-words model."""
    settings = apply_negative_option(settings, negative)
    check_output_paths([output], texts)
    with use_checkpoints(output, checkpoint, checkpoint_interval) as checkpointer:
        train.cbow(_read_corpus(texts, encoding), settings, make_executor(threads), checkpointer).write(output)


@app.command("rnn")
@add_settings_options
def train_rnn(
    texts: Texts,
    output: VectorOutput,
    settings: RnnSettings,
    checkpoint: CheckpointDirectory = None,
    checkpoint_interval: CheckpointInterval = None,
    threads: Threads = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Train a recurrent language model, and write its word vectors."""
    check_output_paths([output], texts)
    with use_checkpoints(output, checkpoint, checkpoint_interval) as checkpointer:
        train.rnn(_read_corpus(texts, encoding), settings, make_executor(threads), checkpointer).write(output)


@app.command("lsa")
@add_settings_options
def train_lsa(
    texts: Texts, output: VectorOutput, settings: LsaSettings, threads: Threads = None, encoding: Encoding = "utf-8"
) -> None:
    """Train LSA: co-occurrence counts, PMI and a truncated SVD."""
    check_output_paths([output], texts)
    train.lsa(_read_corpus(texts, encoding), settings, make_executor(threads)).write(output)


def _read_corpus(texts: list[Path], encoding: str) -> Corpus:
    from smt.corpus.coded import Corpus

    corpus = Corpus.read(texts, encoding=encoding)
    if corpus.lengths.max(initial=0) < 2:
        raise InputError(
            f"No line of {', '.join(map(get_display_name, texts))} has two words, so no word has a context. "
            "Give a sentence on each line, with spaces between its tokens."
        )
    return corpus
