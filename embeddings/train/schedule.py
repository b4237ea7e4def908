"""The training loop: epochs, learning-rate decay, threads and checkpoints."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from embeddings.train.checkpoint import Checkpointer, TrainingRun
from smt.common.arrays import Int64s, compute_row_bounds
from smt.common.progress import track_task
from smt.executor import Executor

TrainingJob = Callable[[float, np.random.Generator], None]
"""Trains on one batch of sentences, given the learning-rate factor and a random generator."""

_MAX_TOKENS_PER_JOB = 32_768
_MIN_JOB_COUNT = 16


def split_into_jobs(
    train_batch: Callable[[range, float, np.random.Generator], None], offsets: Int64s
) -> list[TrainingJob]:
    """Bind `train_batch` to each of consecutive ranges of the sentences with `offsets`.

    The ranges are short enough for languages to alternate often, and for the learning rate to decay smoothly.
    """
    token_count = min(_MAX_TOKENS_PER_JOB, int(offsets[-1]) // _MIN_JOB_COUNT + 1)
    return [partial(train_batch, range(start, stop)) for start, stop in compute_row_bounds(offsets, token_count)]


def run_epochs(
    run: TrainingRun, jobs: Sequence[TrainingJob], executor: Executor, checkpointer: Checkpointer | None = None
) -> None:
    """Run each of `jobs` once per epoch, in shuffled order, with a learning-rate factor that decays from 1 to 0.

    Threads update `run.state` without locks (Hogwild), so results are deterministic only if `executor.threads == 1`.
    They are then also the same whether or not the run resumed from a checkpoint.
    """
    seed = run.settings.seed
    rng = np.random.default_rng(seed)
    order = np.concatenate([rng.permutation(len(jobs)) for _ in range(run.settings.epochs)])

    def run_job(step: int) -> None:
        jobs[order[step]](1 - step / len(order), np.random.default_rng([seed, step]))

    def iter_steps_to_checkpoint(first_step: int) -> Iterator[int]:
        for step in range(first_step, len(order)):
            yield step
            if checkpointer and checkpointer.is_due():
                return

    finished_count = checkpointer.restore_state(run, len(order)) if checkpointer else 0
    with track_task(run.name, len(order)) as advance:
        advance(finished_count)
        while finished_count < len(order):
            for _ in executor.local.map(run_job, iter_steps_to_checkpoint(finished_count)):
                finished_count += 1
                advance()
            if checkpointer and (finished_count < len(order) or not checkpointer.temporary):
                checkpointer.save_state(run, finished_count)
