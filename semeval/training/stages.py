"""A graph of training stages. A stage's cache key is derived from its arguments, so nothing can be left out of it."""

import dataclasses
import inspect
import logging
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from smt.common.cache import Cache, compute_digest, hash_contents
from smt.common.progress import track_task
from smt.common.store import Model
from smt.executor import Executor

logger = logging.getLogger(__name__)


class Stage[Result]:
    """The call `function(*arguments)`, whose result is cached under `name` if its return type is a `Model`.

    An argument is a JSON value, a settings record, an input `Path`, another stage, or a list, tuple or dictionary of
    these. A `function` with a parameter `executor` is also given one, which changes no result.
    """

    def __init__(self, name: str, function: Callable[..., Result], *arguments: Any) -> None:
        self.name, self.function, self.arguments = name, function, arguments


class StageRunner:
    """Runs stages through `stage_cache`."""

    def __init__(self, stage_cache: Cache, executor: Executor) -> None:
        self._cache, self._executor = stage_cache, executor
        self._hash_file = cache(lambda path: hash_contents([path]))
        self._models: dict[str, Any] = {}
        self._last_uncached_result: dict[str, Any] = {}

    def compute_key(self, value: Any) -> str:
        """Return a digest of the version of pivotsim and of `value`: all settings and file contents that it reaches."""
        return compute_digest([_get_version(), self._serialise_value(value)])

    def run_stage[Result](self, stage: Stage[Result]) -> Result:
        """Return the result of `stage`, running only those stages that the cache lacks."""
        key, model_class = self.compute_key(stage), inspect.get_annotations(stage.function)["return"]
        if not (isinstance(model_class, type) and issubclass(model_class, Model)):
            if key not in self._last_uncached_result:  # consecutive stages often share a large corpus
                self._last_uncached_result = {key: self._call_function(stage)}
            return self._last_uncached_result[key]
        if key not in self._models:
            self._models[key] = self._cache.get_or_build(model_class, stage.name, key, lambda: self._train_model(stage))
        return self._models[key]

    def release_memory(self) -> None:
        """Drop the last result that is not stored in the cache."""
        self._last_uncached_result = {}

    def _train_model(self, stage: Stage[Any]) -> Any:
        logger.debug("Training %s.", stage.name)
        with track_task(f"Training {stage.name}"):
            return self._call_function(stage)

    def _call_function[Result](self, stage: Stage[Result]) -> Result:
        takes_executor = "executor" in inspect.signature(stage.function).parameters
        return stage.function(
            *self._resolve_stages(stage.arguments), **({"executor": self._executor} if takes_executor else {})
        )

    def _resolve_stages(self, value: Any) -> Any:
        """Return `value` with each stage in it replaced by its result."""
        if isinstance(value, Stage):
            return self.run_stage(value)
        if isinstance(value, dict):
            return {name: self._resolve_stages(item) for name, item in value.items()}
        return list(map(self._resolve_stages, value)) if type(value) in (list, tuple) else value

    def _serialise_value(self, value: Any) -> Any:
        """Return `value` as JSON."""
        if isinstance(value, Stage):
            return [value.function.__qualname__, self._serialise_value(value.arguments)]
        if isinstance(value, Path):
            return [value.name, self._hash_file(value)]
        if dataclasses.is_dataclass(value):
            value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        if isinstance(value, dict):
            return {name: self._serialise_value(item) for name, item in value.items()}
        return list(map(self._serialise_value, value)) if isinstance(value, list | tuple) else value


@cache
def _get_version() -> str:
    return version("pivotsim")
