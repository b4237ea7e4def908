"""Progress of long tasks. Library code reports it; nothing is shown unless a command has installed a reporter."""

from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import AbstractContextManager, contextmanager
from typing import Protocol


class Advance(Protocol):
    """Records that `amount` more steps of a task are complete."""

    def __call__(self, amount: float = 1, /) -> None: ...


ProgressReporter = Callable[[str, float | None], AbstractContextManager[Advance]]
"""Given a task's name and its number of steps, returns the context in which the task runs."""


@contextmanager
def _ignore_task(name: str, total: float | None) -> Iterator[Advance]:
    yield lambda amount=1: None


_reporters: list[ProgressReporter] = [_ignore_task]


@contextmanager
def use_reporter(reporter: ProgressReporter) -> Iterator[None]:
    """Send the tasks that start inside this context, in any thread, to `reporter`."""
    _reporters.append(reporter)
    try:
        yield
    finally:
        _reporters.pop()


def track_task(name: str, total: float | None = None) -> AbstractContextManager[Advance]:
    """Return the context of a task of `total` steps: ``with track_task("Aligning", 10) as advance``."""
    return _reporters[-1](name, total)


def track[Item](items: Iterable[Item], name: str, total: float | None = None) -> Iterator[Item]:
    """Yield `items`, each as one step of the task `name`. `total` defaults to their length, if they have one."""
    with track_task(name, len(items) if total is None and isinstance(items, Sized) else total) as advance:
        for item in items:
            yield item
            advance()
