"""Runs the ``sh`` and ``python`` blocks of each page, in order, in a copy of examples/, and checks the links."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def parametrize_pages(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def read_prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))


def list_anchors(page):
    """Return the anchors that GitHub gives to the headings of `page`."""
    headings = re.findall(r"(?m)^#+ (.*)", read_prose(page))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@parametrize_pages([page for page in PAGES if EXAMPLE.search(page.read_text("utf-8"))])
def test_examples_run(page, examples, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(examples, tmp_path / "examples"))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    variables = {}
    for language, code in EXAMPLE.findall(page.read_text("utf-8")):
        if ".keyed()" in code or "gensim" in code:
            pytest.importorskip("gensim")
        if language == "python":
            exec(code, variables)
        else:
            result = subprocess.run(["bash", "-e", "-c", code], capture_output=True, text=True, check=False)
            assert result.returncode == 0, f"{code}\n{result.stderr}"


@parametrize_pages(PAGES)
def test_links_and_anchors_exist(page):
    broken = []
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)(?:#([^)\s]+))?\)", read_prose(page)):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in list_anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert broken == []
