"""Runs a function over shards, on threads or on a Dask cluster, and yields the results in order.

Shards are split independently of the executor and results are merged in order, so a model never depends on the
thread count or the cluster.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any

from smt.errors import InputError

DEFAULT_MEMORY = 2**30


class Executor:
    """Runs work on `threads` local threads (default: all usable cores), or on the Dask cluster at `scheduler`.

    `memory` is the number of bytes of counts that a task may hold before they spill to disk. Several threads may
    share one executor.
    """

    def __init__(self, threads: int | None = None, memory: int = DEFAULT_MEMORY, scheduler: str | None = None) -> None:
        self.threads = threads or os.process_cpu_count() or 1
        self.memory = memory
        self.scheduler = scheduler

    def map[Shard, Result](
        self, function: Callable[..., Result], shards: Iterable[Shard], *shared: Any
    ) -> Iterator[Result]:
        """Yield `function(shard, *shared)` for each of `shards`, in order. Two shards per thread are in flight."""
        if self.scheduler:
            yield from self._map_on_cluster(function, shards, shared)
        elif self.threads == 1 or (isinstance(shards, Sized) and len(shards) < 2):
            yield from (function(shard, *shared) for shard in shards)
        else:
            with ThreadPoolExecutor(self.threads) as pool:
                futures = (pool.submit(function, shard, *shared) for shard in shards)
                yield from _iter_results(futures, 2 * self.threads)

    @property
    def local(self) -> Executor:
        """This executor without its cluster, for work that shares memory."""
        return Executor(self.threads, self.memory)

    def _map_on_cluster[Shard, Result](
        self, function: Callable[..., Result], shards: Iterable[Shard], shared: Any
    ) -> Iterator[Result]:
        # As a task's result, unlike scattered data, the shared arguments are recomputed if their worker dies.
        submit = self._client.submit
        shared_future = submit(_OpaquePayload(shared).copy, pure=False)
        futures = (
            submit(_apply_to_payload, function, _OpaquePayload(shard), shared_future, pure=False) for shard in shards
        )
        yield from _iter_results(futures, 2 * max(1, sum(self._client.nthreads().values())))

    @cached_property
    def _client(self) -> Any:
        try:
            import dask
            from distributed import Client
        except ImportError:
            raise InputError("`scheduler` needs Dask: install pivotsim with the extra [cluster].") from None
        dask.config.set({"distributed.admin.large-graph-warning-threshold": "100 GB"})  # models are large by design
        try:
            return Client(self.scheduler, set_as_default=False, timeout=10)
        except (OSError, ValueError) as error:
            raise InputError(f"No Dask scheduler at {self.scheduler}: start one with `dask scheduler`.") from error


class _OpaquePayload:
    """Hides `content` from Dask, which would otherwise search every list and tuple in it for tasks."""

    def __init__(self, content: Any) -> None:
        self.content = content

    def copy(self) -> _OpaquePayload:
        return _OpaquePayload(self.content)


def _apply_to_payload[Result](function: Callable[..., Result], shard: _OpaquePayload, shared: _OpaquePayload) -> Result:
    return function(shard.content, *shared.content)


def _iter_results(futures: Iterable[Any], max_pending: int) -> Iterator[Any]:
    pending: deque[Any] = deque()
    for future in futures:
        pending.append(future)
        if len(pending) > max_pending:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


SERIAL = Executor(threads=1)
