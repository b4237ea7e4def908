"""A plain phrase-based ``moses.ini`` with its tables. Any other feature or option is rejected by name, not ignored."""

import logging
import math
import secrets
import shutil
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from smt.corpus.tokenise import split_tokenised
from smt.decode import DecodeSettings, Weights, features
from smt.decode.coverage import MAX_DISTORTION_LIMIT
from smt.decode.decoder import MAX_BEAM_SIZE
from smt.errors import InputError
from smt.io.encodings import select_encoding
from smt.io.paths import AnyPath, check_parent_directories
from smt.io.streams import open_output, read_lines
from smt.lm import LanguageModel
from smt.phrases import PhraseTable
from smt.system.moses_features import FEATURE_FUNCTIONS, LM, REORDERING, TABLE, get_feature_columns
from smt.system.translator import Translator

logger = logging.getLogger(__name__)

INI_NAME = "moses.ini"

_FIXED_SECTIONS = {
    "input-factors": ["0"],
    "output-factors": ["0"],
    "inputtype": ["0"],
    "mapping": ["0 T 0", "T 0"],
    "search-algorithm": ["0", "1"],
    "decoding-graph-backoff": ["0"],
    "factor-delimiter": ["|"],
    "xml-input": ["pass-through"],
}
_INTEGER_SECTIONS = "distortion-limit", "stack", "cube-pruning-pop-limit"
_IGNORED_SECTIONS = "threads", "verbose", "v"
_COMMON_OPTIONS = "name", "tuneable", "tuneable-components", "verbosity"
_FUNCTION_ALIASES = {"SRILM": LM}  # another implementation of the same ARPA scores
_FILE_NAMES = {TABLE: "phrase-table.gz", REORDERING: "reordering-table.gz", LM: "lm.arpa.gz"}


@dataclass
class _Configuration:
    """The content of a ``moses.ini``. Its methods raise ValueError, with the reason, for unsupported content."""

    functions: dict[str, dict[str, str]] = field(default_factory=dict)
    weights: dict[str, list[float]] = field(default_factory=dict)
    integers: dict[str, int] = field(default_factory=dict)

    def parse_line(self, section: str, line: str) -> None:
        if section == "feature":
            self._parse_function(*split_tokenised(line))
        elif section == "weight":
            name, _, values = line.partition("=")
            self.weights[name.strip()] = [float(value) for value in values.split()]
        elif section in _INTEGER_SECTIONS:
            self.integers[section] = int(line)
        elif section not in _IGNORED_SECTIONS and " ".join(line.split()) not in _FIXED_SECTIONS[section]:
            raise ValueError(f"{line!r} is not supported under [{section}]")

    def _parse_function(self, class_name: str, *assignments: str) -> None:
        function = _FUNCTION_ALIASES.get(class_name, class_name)
        if function not in FEATURE_FUNCTIONS:
            raise ValueError(f"the feature {function} is not supported, only {', '.join(FEATURE_FUNCTIONS)}")
        if function in self.functions:
            raise ValueError(f"a second {function} is not supported")
        options = {"name": f"{class_name}0"} | dict(assignment.partition("=")[::2] for assignment in assignments)
        description = FEATURE_FUNCTIONS[function]
        fixed_options = {"num-features": str(len(_get_columns(function, options))), **description.fixed_options}
        for key, value in options.items():
            if key in fixed_options:
                is_supported = _normalise_option(key, value) == _normalise_option(key, fixed_options[key])
            else:
                is_supported = key in (*_COMMON_OPTIONS, *description.free_options)
            if not is_supported:
                raise ValueError(f"{class_name} with {key}={value} is not supported")
        if function in _FILE_NAMES and "path" not in options:
            raise ValueError(f"{class_name} has no path=")
        if "table-limit" in options:
            self.integers["table-limit"] = int(options["table-limit"])
        self.functions[function] = options

    def build_weights(self) -> Weights:
        """Return the weights. A feature that the file lacks gets 0."""
        vector, unused = np.zeros_like(Weights().to_vector()), dict(self.weights)
        if missing := {TABLE, LM} - set(self.functions):
            raise ValueError(f"[feature] has no {min(missing)}")
        for function, options in self.functions.items():
            columns = _get_columns(function, options)
            values = unused.pop(options["name"], [1.0] if columns == [features.UNKNOWN] else [])
            if len(values) != len(columns) or not all(map(math.isfinite, values)):
                raise ValueError(f"[weight] must give {len(columns)} finite number(s) for {options['name']}")
            vector[columns] = values
        if unused:
            raise ValueError(f"[weight] has {min(unused)}, which is not among the features")
        return Weights().with_vector(vector)

    def build_settings(self) -> DecodeSettings:
        """Return the search settings, with Moses' defaults for those that the file lacks."""
        distortion_limit, stack_size = self.integers.get("distortion-limit", -1), self.integers.get("stack", 200)
        return DecodeSettings(
            stack_size,
            self.integers.get("cube-pruning-pop-limit", min(10 * stack_size, MAX_BEAM_SIZE)),
            MAX_DISTORTION_LIMIT if distortion_limit < 0 else distortion_limit,
            self.integers.get("table-limit", 20) or MAX_BEAM_SIZE,
        )

    def resolve_paths(self, directory: Path) -> dict[str, Path]:
        """Return the file of each feature function that has one. Relative paths start at `directory`."""
        functions = (function for function in _FILE_NAMES if function in self.functions)
        return {
            function: _add_missing_gz_suffix(directory / self.functions[function]["path"]) for function in functions
        }


def _get_columns(function: str, options: dict[str, str]) -> list[int]:
    has_oov_feature = options.get("oov-feature", "0").lower() not in ("0", "false", "no", "n")
    return FEATURE_FUNCTIONS[function].columns + [features.LM_UNKNOWN] * has_oov_feature


def _normalise_option(key: str, value: str) -> set[str]:
    """A reordering type is a set of parts. In decoding, "wbe" and "phrase" are the default, as is "allff"."""
    return set(value.lower().split("-")) - {"wbe", "phrase", "allff"} if key == "type" else {value}


def read_moses(path: AnyPath, encoding: str = "utf-8") -> Translator:
    """Return the system for tokenised text that the ``moses.ini`` at `path` describes.

    Relative paths start at the file's directory. `encoding` applies to each file that is not UTF-8.
    """
    configuration = _read_configuration(path, encoding)
    if configuration.integers.get("distortion-limit", -1) < 0:
        logger.warning("%s sets no distortion limit; jumps are limited to %d words.", path, MAX_DISTORTION_LIMIT)
    weights, paths = configuration.build_weights(), configuration.resolve_paths(Path(path).parent)
    lm = LanguageModel.read_arpa(paths[LM], escaped=True, encoding=encoding)
    table = PhraseTable.read_moses(paths[TABLE], paths.get(REORDERING), encoding)
    if (score_count := table.arrays.scores.shape[1]) != len(weights.translation):
        raise InputError(
            f"{paths[TABLE]} has {score_count} scores per row, but {path} needs {len(weights.translation)}."
        )
    return Translator(table, lm, weights, configuration.build_settings())


def list_model_files(path: AnyPath, encoding: str = "utf-8") -> list[Path]:
    """Return the paths of the tables and the language model that the ``moses.ini`` at `path` names."""
    return list(_read_configuration(path, encoding).resolve_paths(Path(path).parent).values())


def _read_configuration(path: AnyPath, encoding: str) -> _Configuration:
    configuration, section, location = _Configuration(), "", ""
    lines = list(read_lines(path, select_encoding(path, encoding), bare_cr=True))
    try:
        for line_number, line in enumerate(lines, 1):
            location, line = f", line {line_number}", line.partition("#")[0].strip()
            if line.startswith("["):
                section = line.strip("[]")
                if section not in ("feature", "weight", *_INTEGER_SECTIONS, *_FIXED_SECTIONS, *_IGNORED_SECTIONS):
                    raise ValueError(f"the section [{section}] is not supported")
            elif line and not section:
                raise ValueError("this is not a moses.ini, where every line belongs to a [section]")
            elif line:
                configuration.parse_line(section, line)
        location = ""
        configuration.build_weights()
        configuration.build_settings()
    except InputError as error:  # the setting at fault is the file's, so it must not be shown as a command's option
        raise InputError(f"{path}: {str(error).replace('`', '')}") from None
    except ValueError as error:
        raise InputError(f"{path}{location}: {error}. Only a plain phrase-based configuration can be read.") from None
    return configuration


def _add_missing_gz_suffix(path: Path) -> Path:
    """Moses' training script omits the .gz from the names that it writes to ``moses.ini``."""
    compressed = path.with_name(f"{path.name}.gz")
    return compressed if compressed.exists() and not path.exists() else path


def write_moses(translator: Translator, directory: AnyPath) -> None:
    """Create `directory` atomically, with a ``moses.ini`` for `translator` and the files that it names."""
    directory = Path(directory).resolve()
    check_parent_directories(directory)
    if directory.exists() and (not directory.is_dir() or any(directory.iterdir())):
        raise InputError(f"Output path {directory} exists and is not an empty directory. Use a new or empty directory.")
    if translator.classes:
        logger.warning(
            "Moses' files cannot hold the class models, which are omitted. Tune the other weights again, "
            "or train a plain system, without class models, which is exported exactly."
        )
    temporary = directory.with_name(f".{directory.name}.{secrets.token_hex(4)}.part")
    temporary.mkdir(parents=True)
    try:
        reordering_path = temporary / _FILE_NAMES[REORDERING] if translator.table.has_reordering else None
        translator.table.write_moses(temporary / _FILE_NAMES[TABLE], reordering_path)
        translator.lm.write_arpa(temporary / _FILE_NAMES[LM], escaped=True)
        with open_output(temporary / INI_NAME) as stream:
            stream.write(_format_configuration(translator))
        temporary.replace(directory)
    finally:
        shutil.rmtree(temporary, ignore_errors=True)


def _format_configuration(translator: Translator) -> str:
    settings, vector, columns = translator.settings, translator.weights.to_vector(), get_feature_columns(translator)
    names = {function: FEATURE_FUNCTIONS[function].name for function in columns}
    options = {function: {"name": names[function], **FEATURE_FUNCTIONS[function].fixed_options} for function in columns}
    for function in set(_FILE_NAMES) & set(options):
        options[function]["path"] = _FILE_NAMES[function]
    options[TABLE]["table-limit"] = str(settings.table_limit)
    options[LM]["order"] = str(translator.lm.order)
    if features.LM_UNKNOWN in columns[LM]:
        options[LM]["oov-feature"] = "1"
    sections = {
        "input-factors": ["0"],
        "mapping": ["0 T 0"],
        "distortion-limit": [str(settings.distortion_limit)],
        "stack": [str(settings.stack_size)],
        "cube-pruning-pop-limit": [str(settings.pop_limit)],
        "feature": [" ".join([function, *map("=".join, options[function].items())]) for function in columns],
        "weight": [
            f"{name}= {' '.join(map(str, vector[columns[function]].tolist()))}" for function, name in names.items()
        ],
    }
    return "\n".join("\n".join([f"[{name}]", *lines, ""]) for name, lines in sections.items())
