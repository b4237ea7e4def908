"""Checkpoints, from which an interrupted training run resumes."""

import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import ClassVar

import numpy as np

from embeddings.train.settings import DEFAULT_CHECKPOINT_INTERVAL, SgdSettings
from smt.common.cache import compute_digest, hash_contents
from smt.common.store import MANIFEST, Model
from smt.corpus.coded import Corpus
from smt.errors import InputError
from smt.io.paths import AnyPath

logger = logging.getLogger(__name__)

_MAX_SAVE_TIME_FRACTION = 0.02


@dataclass(frozen=True, eq=False)
class TrainingRun:
    """The model called `name`, all that determines its result, and the `state` arrays that training updates."""

    name: str
    settings: SgdSettings
    inputs: Sequence[Corpus | np.ndarray]
    state: Sequence[np.ndarray]

    @cached_property
    def digest(self) -> str:
        """A digest of the name, the inputs and the settings other than `epochs`."""
        arrays: list[np.ndarray] = []
        for data in self.inputs:
            arrays += [data.vocabulary.packed, data.tokens, data.offsets] if isinstance(data, Corpus) else [data]
        return compute_digest([self.name, replace(self.settings, epochs=1), hash_contents(arrays)])


@dataclass(frozen=True, eq=False)
class Checkpoint(Model):
    """The `state` of the run with `digest` after `job_count` jobs, out of those of `epochs` epochs."""

    KIND: ClassVar[str] = "training checkpoint"

    digest: str
    epochs: int
    job_count: int
    state: tuple[np.ndarray, ...]


class Checkpointer:
    """Saves a training run to `directory` every `interval` seconds, and resumes the run that it finds there.

    The default interval is 10 seconds, or longer if saving would take over 2% of the time. The final state is saved
    too, so that a later run with more `epochs` continues from it. A checkpoint of another run is an error.

    A `temporary` checkpoint serves only to finish the same run: the final state is not saved, and a checkpoint of
    another run, or of another number of `epochs`, is overwritten.
    """

    def __init__(self, directory: AnyPath, interval: float | None = None, temporary: bool = False) -> None:
        Checkpoint.check_destination(directory)
        self.directory, self.interval, self.temporary = Path(directory), interval, temporary
        self._next_save_time = 0.0

    def restore_state(self, run: TrainingRun, total_job_count: int) -> int:
        """Copy the checkpoint of `run`, if there is one, into `run.state`. Return the number of finished jobs."""
        self._schedule_save(last_save_duration=0)
        if not (self.directory / MANIFEST).exists():
            return 0
        checkpoint = Checkpoint.load(self.directory)
        if self.temporary and (checkpoint.digest, checkpoint.epochs) != (run.digest, run.settings.epochs):
            logger.warning("%s is a checkpoint for other text or settings; training starts again.", self.directory)
            return 0
        if checkpoint.digest != run.digest:
            raise InputError(
                f"{self.directory} is a checkpoint for other text or settings. "
                "Use the same ones, or another directory as `checkpoint`."
            )
        if checkpoint.job_count > total_job_count:
            raise InputError(
                f"{self.directory} is already past {run.settings.epochs} epochs. "
                f"Give `epochs={checkpoint.epochs}` or more, or another directory as `checkpoint`."
            )
        for array, saved_array in zip(run.state, checkpoint.state, strict=True):
            array[...] = saved_array
        logger.info("Resuming from %s, at %d%%.", self.directory, 100 * checkpoint.job_count // total_job_count)
        return checkpoint.job_count

    def is_due(self) -> bool:
        """Return whether the interval since the last checkpoint has passed."""
        return time.monotonic() >= self._next_save_time

    def save_state(self, run: TrainingRun, job_count: int) -> None:
        """Replace the checkpoint atomically by `run.state` after `job_count` jobs. No job may be running."""
        start_time = time.monotonic()
        Checkpoint(run.digest, run.settings.epochs, job_count, tuple(run.state)).save(self.directory)
        self._schedule_save(time.monotonic() - start_time)

    def _schedule_save(self, last_save_duration: float) -> None:
        default_interval = max(DEFAULT_CHECKPOINT_INTERVAL, last_save_duration / _MAX_SAVE_TIME_FRACTION)
        self._next_save_time = time.monotonic() + (default_interval if self.interval is None else self.interval)
