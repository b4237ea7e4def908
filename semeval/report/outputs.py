"""The files of a run: the submission, the tables of pairs and terms, scores.json and report.html."""

import io
import json
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from semeval.evaluation.comparison import Benchmark
from semeval.evaluation.results import SCORE_DECIMALS, Evaluation, SetResult
from semeval.explanation import TranslationMethod
from semeval.report.benchmark_table import format_benchmark
from semeval.report.formatting import CONFIDENCE_DECIMALS, format_json
from semeval.report.page import render_page
from semeval.report.rows import PAIR_COLUMNS, Row, format_rows, list_pair_rows
from smt.errors import InputError
from smt.io.paths import AnyPath, check_output_paths
from smt.io.streams import open_output

SCORES_FILE, SUBMISSION_FILE, REPORT_FILE = "scores.json", "submission.zip", "report.html"
BENCHMARK_FILE = "benchmark.tsv"
SAMPLE_DIRECTORY = "sample"

_SET_FILE_SUFFIXES = ("output.txt", "pairs.tsv", "oov.tsv")
_OOV_HEADER = (
    *("language", "term", "route", "translation", "confidence"),
    *("oov_before", "oov_after", "oov_final", "untranslated"),
)


def validate_output_directory(
    directory: AnyPath, set_names: Iterable[str], inputs: Sequence[AnyPath | None] = ()
) -> None:
    """Raise InputError if a run of `set_names` would replace one of `inputs` or a file that no run wrote.

    A directory without earlier results must hold nothing but `inputs`.
    """
    directory = Path(directory)
    input_paths = [Path(path).resolve() for path in inputs if path]
    earlier_names = _read_earlier_file_names(directory)
    names = [SCORES_FILE, SUBMISSION_FILE, REPORT_FILE, BENCHMARK_FILE, *earlier_names]
    names += [f"{set_name}.{suffix}" for set_name in set_names for suffix in _SET_FILE_SUFFIXES]
    check_output_paths([directory / name for name in names], [path for path in input_paths if path.is_file()])
    if not earlier_names:
        allowed_paths = [(directory / SAMPLE_DIRECTORY).resolve(), *input_paths]
        for entry in directory.glob("[!.]*"):
            if not any(path.is_relative_to(entry.resolve()) for path in allowed_paths):
                names.append(entry.name)
    _reject_unlisted_files(directory, names, earlier_names)


def write_outputs(
    evaluation: Evaluation | Benchmark, directory: AnyPath, gold_scale: tuple[float, float] | None = None
) -> None:
    """Write the files of `evaluation` into `directory`, in place of all files that an earlier run wrote there.

    For a `Benchmark` these are the files of its reference model, with the comparison in benchmark.tsv and the report.
    `gold_scale` is the lowest and highest possible gold score, from which the report computes errors.
    """
    directory = Path(directory)
    contents = _render_files(evaluation, gold_scale)
    earlier_names = _read_earlier_file_names(directory)
    _reject_unlisted_files(directory, contents, earlier_names)
    # scores.json lists the files, so it is replaced after the old ones are gone and before the new ones appear.
    for name in earlier_names - {SCORES_FILE}:
        (directory / name).unlink(missing_ok=True)
    for name, content in contents.items():
        with open_output(directory / name, binary=True) as stream:
            stream.write(content)


def _render_files(source: Evaluation | Benchmark, gold_scale: tuple[float, float] | None) -> dict[str, bytes]:
    """Return the content of each file by name, scores.json first."""
    if isinstance(source, Benchmark):
        evaluation, benchmark = source.evaluations[source.reference_name], source
    else:
        evaluation, benchmark = source, None
    outputs = {f"{name}.output.txt": _format_submission(result) for name, result in evaluation.sets.items()}
    texts = {REPORT_FILE: render_page(evaluation, benchmark, gold_scale), **outputs}
    for name, result in evaluation.sets.items():
        texts[f"{name}.pairs.tsv"] = format_rows([PAIR_COLUMNS, *list_pair_rows(result)])
        if result.comparisons:
            texts[f"{name}.oov.tsv"] = format_rows([_OOV_HEADER, *_list_oov_rows(result)])
    if benchmark:
        texts[BENCHMARK_FILE] = format_benchmark(benchmark)
    summary = {**evaluation.build_summary(), "files": sorted([SCORES_FILE, SUBMISSION_FILE, *texts])}
    texts = {SCORES_FILE: format_json(summary), **texts}
    return {name: text.encode() for name, text in texts.items()} | {SUBMISSION_FILE: _build_zip(outputs)}


def _format_submission(result: SetResult) -> str:
    """Return one number a line. Only a system's scores are rounded, since another model's scale is unknown."""
    return "".join(f"{score:.{SCORE_DECIMALS}f}\n" if result.comparisons else f"{score}\n" for score in result.output)


def _list_oov_rows(result: SetResult) -> Iterator[Row]:
    """Yield a row for each term. The three flags sum to the set's row of the HCCL paper's Table 3."""
    for (language, term), translation in result.terms.items():
        if translation:
            best = translation.translations[0][0] if translation.translations else ""
            flags = translation.oov_before, translation.oov_after, translation.route is TranslationMethod.NONE
            confidence = round(translation.confidence, CONFIDENCE_DECIMALS)
            yield (
                language,
                term,
                translation.route,
                best,
                confidence,
                *map(int, flags),
                " ".join(translation.untranslated),
            )


def _build_zip(texts: dict[str, str]) -> bytes:
    """Return a flat zip without timestamps, so that equal scores give equal bytes."""
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, text in texts.items():
            member = zipfile.ZipInfo(name)
            member.compress_type, member.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
            archive.writestr(member, text)
    return stream.getvalue()


def _read_earlier_file_names(directory: Path) -> set[str]:
    """Return the files directly in `directory` that its scores.json lists."""
    try:
        summary = json.loads((directory / SCORES_FILE).read_bytes())
        listed_names = set(summary["files"]) if "signature" in summary else set()
    except OSError, ValueError, KeyError, TypeError:
        return set()
    return listed_names & {path.name for path in directory.iterdir()}


def _reject_unlisted_files(directory: Path, names: Iterable[str], earlier_names: set[str]) -> None:
    if any(path.exists() and not path.is_dir() for path in (directory, *directory.parents)):
        raise InputError(f"The output directory {directory} is a file, or inside one. Give a new or empty directory.")
    for name in names:
        if name not in earlier_names and (directory / name).exists():
            raise InputError(
                f"The output directory {directory} holds {name}, which no run wrote. Give a new or empty directory."
            )
