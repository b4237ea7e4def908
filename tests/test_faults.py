"""Training survives a kill and a full disk. `python -m scripts.benchmarks faults` does the same at random moments."""

import resource
import signal
import subprocess
import sys

import pytest

from smt import InputError, Translator
from smt.common.cache import hash_contents
from smt.common.store import Model

# Kills the process just before the second manifest is published: one stage is finished, and one is half written.
KILLED_COMMAND = """
import os, signal, sys
from smt.__main__ import app
from smt.common.cli import run_app

manifests = []

def kill_at_second_manifest(event, arguments):
    if event == "os.rename" and str(arguments[1]).endswith("model.json"):
        manifests.append(arguments[1])
        if len(manifests) == 2:
            os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(kill_at_second_manifest)
run_app(app)
"""


@pytest.fixture
def arguments(examples):
    return ["train", examples / "toy.de", examples / "toy.en", "--threads", "1", "-o"]


@pytest.fixture
def train_model(arguments, cli):
    """Train into a directory, and return what identifies the model."""

    def train(directory):
        assert cli("smt", *arguments, directory).exit_code == 0
        return hash_contents(sorted(directory.rglob("*.npy"))), Translator.load(directory).weights

    return train


def test_killed_run_resumes_from_its_finished_stage(arguments, train_model, tmp_path, monkeypatch):
    expected, directory = train_model(tmp_path / "uninterrupted"), tmp_path / "model"
    process = subprocess.run([sys.executable, "-c", KILLED_COMMAND, *arguments, directory], check=False)
    assert process.returncode == -signal.SIGKILL
    with pytest.raises(InputError, match="no finished model"):
        Translator.load(directory)
    (finished_stage,) = (manifest.parent for manifest in directory.glob("unfinished/*/model.json"))

    saved_directories, save = [], Model.save
    monkeypatch.setattr(Model, "save", lambda model, path: saved_directories.append(path) or save(model, path))
    assert train_model(directory) == expected
    assert saved_directories
    assert finished_stage not in saved_directories


def test_full_disk_names_the_path_and_the_cause_and_leaves_no_model(arguments, train_model, tmp_path):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    expected, directory = train_model(tmp_path / "uninterrupted"), tmp_path / "model"
    command = [sys.executable, "-m", "smt", *arguments, directory]
    process = subprocess.run(command, capture_output=True, text=True, preexec_fn=limit_file_size, check=False)
    message = process.stderr.splitlines()[-1]
    assert process.returncode == 1
    assert message.startswith(f"Error: {directory}")
    assert message.endswith("File too large.")
    with pytest.raises(InputError, match="no finished model"):
        Translator.load(directory)
    assert train_model(directory) == expected
