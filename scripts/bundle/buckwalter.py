"""The stem lexicon of Buckwalter's Arabic morphological analyser, version 1.0."""

import re
from collections.abc import Iterator
from pathlib import Path

from .tables import Pair

_TO_ARABIC = str.maketrans(
    "'|>&<}AbptvjHxd*rzs$SDTZEgfqklmnhwYy{", "ءآأؤإئابةتثجحخدذرزسشصضطظعغفقكلمنهوىيا", "aiuo~`FNK"
)


def read_stems(path: Path) -> Iterator[Pair]:
    """Yield each lemma with the glosses of its first stem, and each other noun stem, such as a plural, with its own.

    A line `;; kitAb_1` names a lemma. A stem's line holds its bare and vocalised spellings, category and glosses.
    """
    lemma = None
    for line in path.read_text("latin-1").splitlines():
        if line.startswith(";; "):
            lemma = re.split("[-_]", line[3:])[0]
        elif line.count("\t") == 3 and not line.startswith(";"):
            _, stem, category, glosses = line.split("\t")
            term = lemma or (stem if category in ("N", "Ndip") else "")
            for gloss in glosses.partition("<pos>")[0].split(";") if term else ():
                yield term.translate(_TO_ARABIC), gloss.partition("/")[0].strip().removeprefix("be ")
            lemma = None
