"""Just-in-time compilation of hot loops. Nothing is compiled at import, and compiled code is cached on disk."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, overload

from numba import njit
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys

from smt.common.jit_dependencies import hash_dependencies


class JitDecorator:
    """A decorator that applies ``numba.njit`` with `options`, and with any further options given where it is used."""

    def __init__(self, **options: Any) -> None:
        self._options = {"error_model": "numpy", "no_cfunc_wrapper": True, **options}

    @overload
    def __call__[Function: Callable[..., Any]](self, function: Function, /) -> Function: ...
    @overload
    def __call__[Function: Callable[..., Any]](self, /, **options: Any) -> Callable[[Function], Function]: ...
    def __call__(self, function: Any = None, /, **options: Any) -> Any:
        if function is None:
            return partial(self, **options)
        options = self._options | options
        is_cached = options.pop("cache", False)
        dispatcher = njit(**options)(function)
        if is_cached:
            with suppress(RuntimeError):  # no cache directory is writable, so each process compiles for itself
                dispatcher._cache = _KernelCache(dispatcher)
        return dispatcher


class _KernelCache(FunctionCache):
    """Numba's cache, with a complete key and faster loading. It uses internals, so pyproject.toml caps the version."""

    def __init__(self, dispatcher: Any) -> None:
        super().__init__(dispatcher.py_func)
        self._dispatcher = dispatcher

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Initialise only the runtime. Numba would load its whole compiler, which costs every command half a second."""
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)

    def save_overload(self, signature: Any, data: Any) -> None:
        """Store compiled code, unless the disk is full: the caller does not depend on the cache."""
        with suppress(OSError):
            super().save_overload(signature, data)

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        """Extend Numba's key, which covers only the kernel's own file, by everything that is compiled into it."""
        return super()._index_key(signature, codegen), hash_dependencies(self._dispatcher, signature)


jit_entry = JitDecorator(cache=True, nogil=True)
"""For functions that Python calls. They release the GIL, so an executor's threads run them in parallel."""

jit_internal = JitDecorator(_nrt=False, no_cpython_wrapper=True)
"""For functions that only compiled code calls; Python must use their ``py_func``.

They count no references, which makes tuples of arrays free to pass, and so they can neither allocate nor return arrays.
"""
