"""Commands for language models: training, perplexity and n-best rescoring."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from smt.commands.options import Order, Output
from smt.common import cli
from smt.errors import InputError
from smt.io.paths import check_output_paths, check_paths_disjoint
from smt.io.streams import open_output, read_blocks

app = cli.make_app()

AnyModel = Annotated[Path, Argument(help="An ARPA file, a KenLM binary, or a directory from `lm --save`.")]
Escaped = Annotated[bool, Option("--escaped", help="The ARPA file has Moses' escapes, such as &apos; for '.")]


@app.command("lm")
def train_language_model(
    text: Annotated[list[Path], Argument(help="Tokenised text, one sentence per line.")],
    output: Annotated[Path | None, Option("-o", "--output", help="The ARPA file.  [default: standard output]")] = None,
    order: Order = 5,
    save: Annotated[Path | None, Option(help="Store the model in this directory, for memory-mapping.")] = None,
    escaped: Escaped = False,
    encoding: cli.Encoding = "utf-8",
    threads: cli.Threads = None,
    memory: cli.Memory = None,
    scheduler: cli.Scheduler = None,
    seed: cli.Seed = 0,
) -> None:
    """Train a modified Kneser-Ney language model."""
    from smt.corpus.coded import Corpus
    from smt.lm import LanguageModel

    check_output_paths([output], text)
    check_paths_disjoint([output, save])
    if save:
        LanguageModel.check_destination(save)
    executor = cli.make_executor(threads, memory, scheduler)
    corpus = Corpus.read(text, encoding=encoding, executor=executor)
    if not len(corpus.tokens):
        raise InputError(f"{', '.join(map(str, text))}: no words to train on. Expected one sentence per line.")
    model = LanguageModel.train(corpus, order, executor)
    if save:
        model.save(save)
    if output or not save:
        model.write_arpa(output, escaped, executor)


@app.command("perplexity")
def measure_perplexity(
    model: AnyModel,
    text: Annotated[Path, Argument(help="Tokenised text.  [default: standard input]", show_default=False)] = Path("-"),
    escaped: Escaped = False,
    encoding: cli.Encoding = "utf-8",
) -> None:
    """Measure how well a language model predicts a text."""
    from smt.corpus.tokenise import split_tokenised
    from smt.lm import scorers

    batches = (list(map(split_tokenised, lines)) for lines in read_blocks(text, encoding))
    print(scorers.perplexity(scorers.open_scorer(model, escaped, encoding), batches))


@app.command("rescore")
def rescore_nbest(
    model: AnyModel,
    nbest: Annotated[Path, Argument(help="An n-best list in Moses' format.")],
    output: Output = None,
    weight: Annotated[float, Option(help="The weight of the model's natural logarithms in the new totals.")] = 0.5,
    name: Annotated[str, Option(help="The name of the new feature.")] = "LM1",
    best: Annotated[bool, Option("--best", help="Write only the text of each sentence's best translation.")] = False,
    escaped: Escaped = False,
    encoding: cli.Encoding = "utf-8",
) -> None:
    """Rerank n-best lists with another language model."""
    from smt.corpus.nbest import read_nbest
    from smt.lm import scorers

    check_output_paths([output], [model, nbest])
    scorer = scorers.open_scorer(model, escaped, encoding)
    with open_output(output) as stream:
        for entries in scorers.rescore(scorer, read_nbest(nbest, encoding), weight, name):
            stream.writelines([entries[0].text + "\n"] if best else [entry.format_line() for entry in entries])
