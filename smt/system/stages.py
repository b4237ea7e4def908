"""Runs the stages of training with a checkpoint after each, and overlaps those that are independent."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple, Self

from smt.common.cache import Cache, hash_contents
from smt.common.store import Model
from smt.corpus.coded import Bitext, Corpus
from smt.corpus.links import Links
from smt.executor import Executor


class StageResult[Result: Model](NamedTuple):
    """A stage's model, and its memory-mapped checkpoint, which may still be being written."""

    model: Result
    checkpoint: Future[Result]


class StageRunner:
    """A stage is `build(*arguments, executor=executor)`. Its cache key is derived from all of its `arguments`.

    With one thread, everything runs at once in the calling thread. With more, one background thread runs the submitted
    stages and another writes checkpoints, which fills the serial phases of the calling thread's stages. Leaving the
    context waits for both, so that an interruption loses no finished stage.
    """

    def __init__(self, cache: Cache | None, executor: Executor) -> None:
        self._cache, self._executor = cache, executor
        self._stage_pool, self._checkpoint_pool = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._background_executor = executor
        if executor.threads > 1 and not executor.scheduler:
            self._background_executor = Executor(executor.threads // 2, executor.memory // 2)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, exception_type: type[BaseException] | None, *_: object) -> None:
        self._stage_pool.shutdown(cancel_futures=exception_type is not None)
        self._checkpoint_pool.shutdown()

    def run_stage[Result: Model](
        self, model_class: type[Result], name: str, build: Callable[..., Result], *arguments: Any
    ) -> StageResult[Result]:
        """Load or build a stage in the calling thread, without waiting for its checkpoint."""
        if self._cache is None:
            model = build(*arguments, executor=self._executor)
            return StageResult(model, _make_finished_future(model))
        key = list(map(_compute_key, arguments))
        if (cached := self._cache.find(model_class, name, key)) is not None:
            return StageResult(cached, _make_finished_future(cached))
        model = build(*arguments, executor=self._executor)
        checkpoint = self._submit(
            self._checkpoint_pool, self._cache.get_or_build, model_class, name, key, lambda: model
        )
        return StageResult(checkpoint.result() if checkpoint.done() else model, checkpoint)

    def submit_stage[Result: Model](
        self, model_class: type[Result], name: str, build: Callable[..., Result], *arguments: Any
    ) -> Future[Result]:
        """Load or build and checkpoint a stage in the background, with half of the threads and memory."""

        def build_model() -> Result:
            return build(*arguments, executor=self._background_executor)

        def load_or_build_model() -> Result:
            if self._cache is None:
                return build_model()
            return self._cache.get_or_build(model_class, name, list(map(_compute_key, arguments)), build_model)

        return self._submit(self._stage_pool, load_or_build_model)

    def _submit[Result](self, pool: ThreadPoolExecutor, task: Callable[..., Result], *arguments: Any) -> Future[Result]:
        return pool.submit(task, *arguments) if self._executor.threads > 1 else _make_finished_future(task(*arguments))


def _make_finished_future[Result](result: Result) -> Future[Result]:
    future = Future[Result]()
    future.set_result(result)
    return future


def _compute_key(argument: Any) -> Any:
    """Return a digest of the content of a corpus or its links; any other `argument` is a setting, and its own key."""
    match argument:
        case Bitext():
            return [_compute_key(argument.source), _compute_key(argument.target)]
        case Corpus():
            return hash_contents([argument.tokens, argument.offsets, argument.vocabulary.packed])
        case Links():
            return hash_contents([argument.source, argument.target, argument.offsets])
    return argument
