"""A command's one progress display on stderr: a status line on a terminal, and an occasional line in a log."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from time import monotonic
from typing import Any

from smt.common.progress import Advance

FIRST_LOG_SECONDS = 10.0
LOG_BACKOFF_FACTOR = 6
MAX_LOG_INTERVAL_SECONDS = 600.0


@dataclass(eq=False)
class _Task:
    name: str
    total: float | None
    completed: float = 0


class _Display:
    """A `ProgressReporter` that summarises all running tasks, nested or concurrent, in one status."""

    def __init__(self) -> None:
        self._tasks: list[_Task] = []
        self._lock = threading.RLock()
        self._start_time = monotonic()

    @contextmanager
    def __call__(self, name: str, total: float | None) -> Iterator[Advance]:
        task = _Task(name, total)

        def advance(amount: float = 1) -> None:
            task.completed += amount
            self._update()

        with self._lock:
            self._tasks.append(task)
            self._update()
        try:
            yield advance
        finally:
            with self._lock:
                self._tasks.remove(task)
                self._update()

    def _update(self) -> None:
        raise NotImplementedError

    def _format_status(self) -> str:
        """Return the elapsed time, the outermost and innermost tasks, and the progress of the latter."""
        tasks = self._tasks[:1] + self._tasks[1:][-1:]
        minutes, seconds = divmod(int(monotonic() - self._start_time), 60)
        percentage = "".join(f" ({task.completed / task.total:.0%})" for task in tasks[-1:] if task.total)
        return f"[{minutes}:{seconds:02}] {': '.join(task.name for task in tasks)}{percentage}"


class LogDisplay(_Display):
    """Prints the status at growing intervals: after ten seconds, a minute, six minutes, and then every ten."""

    def __init__(self) -> None:
        super().__init__()
        self._next_log_seconds = FIRST_LOG_SECONDS

    def _update(self) -> None:
        if self._tasks and (seconds := monotonic() - self._start_time) >= self._next_log_seconds:
            self._next_log_seconds = min(seconds * LOG_BACKOFF_FACTOR, seconds + MAX_LOG_INTERVAL_SECONDS)
            print(self._format_status(), file=sys.stderr)


class TerminalDisplay(_Display):
    """Redraws one line while any task runs, and erases it when none does."""

    def _update(self) -> None:
        if bool(self._tasks) != self._live.is_started:
            with self._lock:
                if self._tasks:
                    self._live.start(refresh=True)
                else:
                    self._live.stop()

    @cached_property
    def _live(self) -> Any:
        from rich.console import Console
        from rich.live import Live
        from rich.text import Text

        return Live(
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            get_renderable=lambda: Text(self._format_status(), no_wrap=True, overflow="ellipsis"),
        )
