"""Run benchmarks and rewrite their sections of docs/speed.md.

Each module of this package has a `TITLE`, and a function `run_benchmark(data_directory, work_directory)` that returns
the Markdown of its section: the method in a sentence or two, and the tables.
"""

import importlib
import pkgutil
import re
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from scripts.measurement import DataDirectory

SECTIONS = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]) if module.name[0] != "_"]
SPEED_PAGE = Path(__file__).parents[2] / "docs" / "speed.md"


def replace_section(page: str, title: str, body: str) -> str:
    """Return the Markdown `page` with `body` under the heading `title`, which is appended if the page lacks it."""
    section = f"## {title}\n\n{body.strip()}\n\n"
    page, count = re.subn(rf"(?ms)^## {re.escape(title)}\n.*?(?=^## |\Z)", lambda _: section, page)
    return (page if count else f"{page}\n{section}").strip() + "\n"


def main(
    data: DataDirectory,
    sections: Annotated[list[str] | None, typer.Argument(help=f"Any of {', '.join(SECTIONS)}. Default: all.")] = None,
    page: Annotated[Path, typer.Option(help="The Markdown file to update.")] = SPEED_PAGE,
) -> None:
    page.touch()
    for name in sections or SECTIONS:
        module = importlib.import_module(f"scripts.benchmarks.{name}")
        with tempfile.TemporaryDirectory() as work_directory:
            body = module.run_benchmark(data.resolve(), Path(work_directory))
        print(body)
        page.write_text(replace_section(page.read_text("utf-8"), module.TITLE, body), "utf-8")


if __name__ == "__main__":
    typer.run(main)
