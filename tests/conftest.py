import importlib
import io
import os
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from smt.common.cli import run_app

ROOT = Path(__file__).parent.parent

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


class CommandResult(NamedTuple):
    exit_code: int
    stdout: str
    stderr: str


@pytest.fixture(scope="session", autouse=True)
def _isolate_cache(tmp_path_factory):
    """Test processes share one new cache, so the bundle is trained once, unless PIVOTSIM_TEST_CACHE names one."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    os.environ["PIVOTSIM_CACHE"] = os.environ.get("PIVOTSIM_TEST_CACHE") or str(shared / "cache")


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run ``python -m MODULE ARGUMENTS`` in this process, where compiled code is already loaded."""

    def run_command(module, *arguments, stdin=""):
        app = importlib.import_module(module if "." in module else f"{module}.__main__").app
        data = stdin if isinstance(stdin, bytes) else stdin.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data), "utf-8"))
        monkeypatch.setattr(sys, "argv", [module, *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as exit_info:
            run_app(app)
        return CommandResult(exit_info.value.code or 0, *capsys.readouterr())

    return run_command


@pytest.fixture(scope="module")
def examples():
    return ROOT / "examples"


@pytest.fixture(scope="module")
def shared_data():
    """The directory of third-party benchmark data, which PIVOTSIM_TEST_DATA may name. Without it, the test skips."""
    directory = Path(os.environ.get("PIVOTSIM_TEST_DATA") or ROOT.parent / "shared" / "data")
    if not directory.is_dir():
        pytest.skip("the benchmark data is not available")
    return directory


@pytest.fixture(scope="session")
def gensim():
    """Not part of a plain installation: `scripts/compile gensim` adds it."""
    return pytest.importorskip("gensim")
