"""How kernels become machine code: each is optimised once, with all that it calls.

Left alone, numba optimises every helper and makes machine code of it, and then does both again in
each of its callers. Only the outermost copy ever runs.

These classes replace one private method of numba's. Were it renamed, numba would take its usual,
slower way to the same answers.
"""

import gc
from typing import Any

from llvmlite.binding import Linkage
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _Helper(JITCodeLibrary):  # type: ignore[misc]
    """Kept as it was written, for its callers to link with. It gets no machine code."""

    def _optimize_final_module(self) -> None:
        self._shared_module = self._final_module.clone()
        _relink(self._shared_module, Linkage.linkonce_odr, only=Linkage.external)
        _relink(self._final_module, Linkage.available_externally)


class _Program(JITCodeLibrary):  # type: ignore[misc]
    """A kernel that Python calls, with private copies of its helpers.

    LLVM may change a private function's arguments, and so drops the unused words of each array.
    It must not be merely `internal`: that leaves a symbol, which the loader would give to any other
    numba code that calls a function of the same name, with the arguments that it had before.
    """

    def _optimize_final_module(self) -> None:
        _relink(self._final_module, Linkage.private, only=Linkage.linkonce_odr)
        super()._optimize_final_module()


def _relink(module: Any, linkage: Linkage, only: Linkage | None = None) -> None:
    for function in module.functions:
        if not function.is_declaration and only in (None, function.linkage):
            function.linkage = linkage


class Linker(Compiler):  # type: ignore[misc]
    """Numba's own compiler, writing into one of the two libraries above."""

    def compile_extra(self, function: Any) -> Any:
        kind = _Helper if self.state.flags.no_cpython_wrapper else _Program
        self.state.library = kind(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        # The compiler makes so many objects that the usual hunt for cycles costs it a tenth.
        usual = gc.get_threshold()
        gc.set_threshold(usual[0] and max(usual[0], 50_000), *usual[1:])
        try:
            return super().compile_extra(function)
        finally:
            gc.set_threshold(*usual)
