"""What scripts/run and scripts/test set up, with stubs in place of the interpreter and of scripts/compile."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parent.parent / "scripts"
# `python -c` asks whether a library is installed, and none is.
PYTHON_STUB = '#!/bin/sh\n[ "$1" = -c ] && exit 1\necho "python $2"\n'


def write_executable(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)


@pytest.fixture
def project(tmp_path):
    (tmp_path / "pyproject.toml").touch()
    for environment in (".venv", ".venv-test"):
        write_executable(tmp_path / environment / "bin" / "python", PYTHON_STUB)
        (tmp_path / environment / "installed.toml").touch()
    (tmp_path / "scripts").mkdir()
    for name in ("environment", "run", "test", "compile"):
        shutil.copy(SCRIPTS / name, tmp_path / "scripts")
    return tmp_path


@pytest.mark.parametrize(
    ("command", "libraries"),
    [
        ("run --pair en", []),
        ("run --recipe paper --pair en", ["gensim"]),
        ("run --pair en --recipe=paper", ["gensim"]),
        ("test", ["gensim", "kenlm"]),
    ],
)
def test_libraries_are_compiled_when_needed(project, command, libraries):
    write_executable(project / "scripts" / "compile", '#!/bin/sh\necho "$@"\n')
    process = subprocess.run(f"scripts/{command}".split(), cwd=project, capture_output=True, text=True, check=True)
    assert process.stderr.split() == libraries


def test_tests_run_without_a_compiler(project):
    environment = {**os.environ, "CXX": "missing-compiler"}
    process = subprocess.run(["scripts/test"], cwd=project, env=environment, capture_output=True, text=True, check=True)
    assert process.stdout == "python pytest\n"
    assert "needs a C++ compiler" in process.stderr
