"""Have each kernel optimised once, as a whole.

Left to itself, Numba optimises every function together with all that it calls, makes machine code of it, and does both
again for each caller. Here callers get a function as it is, and only what Python calls becomes machine code.
"""

from typing import Any

from llvmlite.binding import Linkage, set_option
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

CALLED_BY_PYTHON = "_ZN7cpython"  # how the name of a kernel's wrapper begins

# Our loops are short. Unrolled, they would spend longer on choosing a version than on running it.
set_option("ravine", "-unroll-runtime=false")


class _Library(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        self._shared_module = self._final_module.clone()
        for function in self._shared_module.functions:
            if not function.is_declaration:
                function.linkage = Linkage.linkonce_odr
        for function in self._final_module.functions:
            if not function.is_declaration and not function.name.startswith(CALLED_BY_PYTHON):
                function.linkage = Linkage.internal  # so it is dropped, unless the wrapper needs it
        super()._optimize_final_module()


class OptimiseOnce(Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, _: Any, *more: Any) -> None:
        library = _Library(target.codegen(), "kernel")
        library.enable_object_caching()
        super().__init__(typing, target, library, *more)
