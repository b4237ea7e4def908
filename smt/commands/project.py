"""The command that projects annotations across word links."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from smt.commands.options import Output
from smt.commands.raw_input import Languages, Raw, read_linked_text
from smt.common import cli
from smt.errors import InputError
from smt.io.paths import check_output_paths
from smt.io.streams import open_output

app = cli.make_app()


@app.command("project")
def project_annotation_file(
    files: Annotated[
        list[Path],
        Argument(
            metavar="LINKS SRC [TGT] ANNOTATIONS",
            help="The links, their text, and the source's tags: CoNLL, CoNLL-U, or a line of tags per sentence.",
        ),
    ],
    output: Output = None,
    column: Annotated[int | None, Option(min=1, help="The tags' column.  [default: last; UPOS in CoNLL-U]")] = None,
    max_gap: Annotated[int, Option(min=0, help="Consecutive unlinked tokens that a span may contain.")] = 2,
    raw: Raw = False,
    langs: Languages = None,
    encoding: cli.Encoding = "utf-8",
) -> None:
    """Annotate the target text with the source's tags or BIO spans, in the format of ANNOTATIONS."""
    from smt.align.annotations import read_annotations
    from smt.align.projection import project_annotations

    if len(files) not in (3, 4):
        raise InputError("Give LINKS SRC TGT ANNOTATIONS, or LINKS, a file of `source ||| target` and ANNOTATIONS.")
    check_output_paths([output], files)
    links_path, *text_paths, annotations_path = files
    bitext, links = read_linked_text([*text_paths, links_path], raw, langs, encoding)
    annotations = read_annotations(annotations_path, bitext.source, column, encoding)
    projected = annotations._replace(tags=project_annotations(bitext, links, annotations.tags, max_gap))
    with open_output(output) as stream:
        projected.write(bitext.target, stream)
