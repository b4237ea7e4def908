import signal
import subprocess
import sys
import time
from dataclasses import replace
from itertools import count

import numpy as np
import pytest

from embeddings import Vectors, train
from embeddings.train.checkpoint import Checkpoint, Checkpointer
from smt.corpus.coded import Bitext, Corpus
from smt.corpus.links import Links
from smt.errors import InputError
from smt.executor import SERIAL, Executor

SENTENCES = np.random.default_rng(0).integers(30, size=(200, 6)).astype(str).tolist()
CORPUS = Corpus.of(SENTENCES)
BITEXT = Bitext(CORPUS, CORPUS)
PIVOT = Vectors.from_words(CORPUS.vocabulary, np.random.default_rng(0).normal(size=(30, 8)))
SETTINGS = train.SkipgramSettings(dimensions=8, sample=0, epochs=2)
TRAINERS = {
    "skipgram": lambda **options: train.skipgram(CORPUS, SETTINGS, **options),
    "cbow": lambda **options: train.cbow(CORPUS, train.CbowSettings(dimensions=8, sample=0), **options),
    "rnn": lambda **options: train.rnn(CORPUS, train.RnnSettings(dimensions=8), **options),
    "transgram": lambda **options: train.transgram({"de": BITEXT}, {}, "en", SETTINGS, **options)["de"],
    "transgram_against": lambda **options: train.transgram_against(BITEXT, PIVOT, **options),
    "joint": lambda **options: train.joint(BITEXT, Links.of([[(0, 0), (1, 2)]] * 200), **options)[1],
}


class InterruptingCheckpointer(Checkpointer):
    """Saves one checkpoint after `job_count` jobs have started, and then raises `KeyboardInterrupt`."""

    def __init__(self, directory, job_count):
        super().__init__(directory)
        self.remaining_job_counts = count(job_count - 1, -1)

    def is_due(self):
        return next(self.remaining_job_counts) <= 0

    def save_state(self, run, job_count):
        super().save_state(run, job_count)
        raise KeyboardInterrupt


def interrupt_training(run_trainer, directory, executor=SERIAL):
    with pytest.raises(KeyboardInterrupt):
        run_trainer(executor=executor, checkpointer=InterruptingCheckpointer(directory, job_count=20))


@pytest.mark.parametrize("name", TRAINERS)
def test_resumed_training_equals_uninterrupted_training(name, tmp_path, caplog):
    caplog.set_level("INFO", "embeddings")
    interrupt_training(TRAINERS[name], tmp_path)
    assert Checkpoint.load(tmp_path).job_count == 20
    actual, expected = TRAINERS[name](checkpointer=Checkpointer(tmp_path)), TRAINERS[name]()
    assert "Resuming" in caplog.text
    assert actual.vocabulary.words == expected.vocabulary.words
    assert np.array_equal(actual.matrix, expected.matrix)


def test_checkpoint_waits_for_running_jobs(tmp_path):
    interrupt_training(TRAINERS["skipgram"], tmp_path, Executor(3))
    assert Checkpoint.load(tmp_path).job_count == 20


def test_finished_run_continues_with_more_epochs_but_not_fewer(tmp_path):
    first = train.skipgram(CORPUS, SETTINGS, checkpointer=Checkpointer(tmp_path))
    job_count = Checkpoint.load(tmp_path).job_count
    assert np.array_equal(Checkpoint.load(tmp_path).state[0][:, :8], first.matrix)
    second = train.skipgram(CORPUS, replace(SETTINGS, epochs=4), checkpointer=Checkpointer(tmp_path))
    assert Checkpoint.load(tmp_path).job_count == 2 * job_count
    assert not np.array_equal(second.matrix, first.matrix)
    assert not np.array_equal(second.matrix, train.skipgram(CORPUS, replace(SETTINGS, epochs=4)).matrix)
    with pytest.raises(InputError, match="already past 2 epochs"):
        train.skipgram(CORPUS, SETTINGS, checkpointer=Checkpointer(tmp_path))


@pytest.mark.parametrize(
    ("corpus", "settings"), [(Corpus.of(SENTENCES[::-1]), SETTINGS), (CORPUS, replace(SETTINGS, window=2))]
)
def test_checkpoint_of_another_run_is_never_resumed(corpus, settings, tmp_path):
    interrupt_training(TRAINERS["skipgram"], tmp_path)
    with pytest.raises(InputError, match="other text or settings"):
        train.skipgram(corpus, settings, checkpointer=Checkpointer(tmp_path))
    actual = train.skipgram(corpus, settings, checkpointer=Checkpointer(tmp_path, temporary=True))
    assert np.array_equal(actual.matrix, train.skipgram(corpus, settings).matrix)


def test_killed_command_resumes_to_the_same_vectors(cli, examples, tmp_path):
    output, directory, epoch_count = tmp_path / "out.bin", tmp_path / "out.bin.checkpoint", 100
    arguments = ["skipgram", examples / "toy.en", *f"--dim 8 --sample 0 --epochs {epoch_count} --threads 1".split()]
    assert cli("embeddings", *arguments, "-o", tmp_path / "expected.bin").exit_code == 0

    # A checkpoint after every job makes the run last for seconds, and the kill likely to interrupt a save.
    command = [sys.executable, "-m", "embeddings", *arguments, "-o", output, "--checkpoint-interval", "0"]
    with subprocess.Popen(command, cwd=examples.parent) as process:
        while process.poll() is None and not (directory / "model.json").exists():
            time.sleep(0.005)
        time.sleep(0.05)
        process.kill()
    assert process.returncode == -signal.SIGKILL and not output.exists()
    assert Checkpoint.load(directory).job_count > 0

    result = cli("embeddings", *arguments, "-o", output)
    assert result.exit_code == 0 and "Resuming" in result.stderr and "100%" not in result.stderr
    assert output.read_bytes() == (tmp_path / "expected.bin").read_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["expected.bin", "out.bin"]
