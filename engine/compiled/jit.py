"""Numba's settings, in one place. With NUMBA_DISABLE_JIT=1 the decorators do nothing and the kernels run as NumPy."""

import hashlib
import os
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs

from engine.compiled.instructions import LanesType
from engine.compiled.linking import OptimiseOnce

ENGINE = Path(__file__).resolve().parent.parent
SHARED = ("compiled", "function", "learners", "network", "optimizers", "randomness.py")  # Any kernel may call these.


@cache
def cache_folder(*own: str) -> Path:
    """For the shared kernels, or for those of one more package.

    Numba notices edits only in a kernel's own file, so every state of the kernels' sources gets its own folder.
    """
    paths = (path for path in sorted(ENGINE.rglob("*.py")) if path.relative_to(ENGINE).parts[0] in (*SHARED, *own))
    sources = (path.read_bytes() for path in paths)
    # The members of an IntEnum are compiled in as constants.
    kernels = b"".join(source for source in sources if re.search(rb"engine\.compiled|from numba|IntEnum", source))
    digest = hashlib.sha256(kernels + f"{ENGINE}{numba.__version__}".encode()).hexdigest()[:16]
    return Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("ravine")) / f"kernels-{digest}"


# Dividing by zero gives infinity, as in NumPy. No fastmath: it would remove the NaNs that reveal divergence.
_COMMON = {"error_model": "numpy", "no_cfunc_wrapper": True, "pipeline_class": OptimiseOnce}
_INNER = {**_COMMON, "no_cpython_wrapper": True}


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and may not allocate. Other kernels inline it."""
    package = function.__module__.removeprefix("engine.").partition(".")[0]
    folder = cache_folder() if package in SHARED else cache_folder(package)
    usual_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        return numba.njit(function, cache=True, nogil=True, forceinline=True, _nrt=False, **_COMMON)
    finally:
        numba.config.CACHE_DIR = usual_folder


def inner[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that only kernels call. Without reference counting (`_nrt`), slicing an array is free."""
    return numba.njit(function, forceinline=True, _nrt=False, **_INNER)


def allocating[Function: Callable[..., Any]](function: Function) -> Function:
    """Like `inner`, for a function that calls something which may allocate, such as `np.dot`."""
    return numba.njit(function, _nrt=True, **_INNER)


def anywhere[Function: Callable[..., Any]](function: Function) -> Function:
    """Like `inner`, for a function that Python calls too, uncompiled."""
    return numba.extending.register_jitable(forceinline=True, _nrt=False, pipeline_class=OptimiseOnce)(function)


def _overload(function: Callable[..., Any], body: Callable[..., Any], abreast: bool) -> None:
    def choose(*kinds: Any) -> Callable[..., Any] | None:
        return body if any(isinstance(getattr(kind, "dtype", None), LanesType) for kind in kinds) == abreast else None

    numba.extending.overload(function, {"forceinline": True, "_nrt": False, **_INNER}, strict=False)(choose)


def for_one_run[Function: Callable[..., Any]](function: Function) -> Function:
    """Like `inner`, for a function that needs another body when each weight is lanes, with a run in each."""
    _overload(function, function, abreast=False)
    return function


def for_runs_abreast(function: Callable[..., Any]) -> Callable[[Callable[..., Any]], None]:
    """Give a function that other body."""
    return lambda body: _overload(function, body, abreast=True)


def separate[Function: Callable[..., Any]](function: Function) -> Function:
    """Like `inner`, for a large function with several callers. Copying it into each would slow the compiler."""
    return numba.njit(function, forceinline=False, _nrt=False, **_INNER)


def pasted[Function: Callable[..., Any]](function: Function) -> Function:
    """Like `inner`, for a function that hands a large named tuple on. Its body is pasted into its caller's."""
    return numba.njit(function, inline="always", _nrt=False, **_INNER)
