"""The decorator that every kernel uses, and the cache of compiled code behind it."""

import hashlib
import inspect
import os
import sys
import tempfile
from collections.abc import Callable
from functools import cache, update_wrapper
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba import types
from numba.core import event
from numba.extending import typeof_impl

from geometry.kernels.linking import Linker

Function = TypeVar("Function", bound=Callable[..., Any])

_HERE = Path(__file__).parent


def kernel(function: Function) -> Function:
    """Compile a function on first use. It runs without the GIL and cannot allocate.

    Without numba's runtime no array is reference counted, which would otherwise cost more than
    the geometry in small helpers.
    """
    return function if numba.config.DISABLE_JIT else cast(Function, _Kernel(function, False))


def inlined(function: Function) -> Function:
    """A kernel that is copied into its callers, for the small ones in inner loops.

    A call passes each array as seven words or more, which can cost more than the work.
    """
    return function if numba.config.DISABLE_JIT else cast(Function, _Kernel(function, True))


class _Kernel:
    """One function in two forms: for Python to call, and for other kernels to link with.

    Unpacking Python's arguments is much of the code to compile, and most kernels never need it.
    """

    def __init__(self, function: Callable[..., Any], inline: bool) -> None:
        update_wrapper(self, function)
        self._called = _compiled(function, "called")
        self.linked = _compiled(function, "linked", no_cpython_wrapper=True, forceinline=inline)
        # Numba would compile another copy for each constant that a caller passes.
        template = self.linked.get_call_template
        self.linked.get_call_template = lambda args, kws: template(
            tuple(map(types.unliteral, args)), kws
        )

    def __call__(self, *arguments: Any) -> Any:
        return self._called(*arguments)


typeof_impl.register(_Kernel)(lambda kernel, _: numba.typeof(kernel.linked))


def _compiled(function: Callable[..., Any], form: str, **options: bool) -> Any:
    compiled = numba.njit(
        nogil=True,
        error_model="numpy",
        no_cfunc_wrapper=True,
        _nrt=False,
        pipeline_class=Linker,
        **options,
    )(function)
    folder = cache_folder(Path(inspect.getfile(function)).parent)
    if folder is not None:
        # Numba reads this setting once, as caching is enabled; other users of numba keep theirs.
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder / form)
        try:
            compiled.enable_caching()
        finally:
            numba.config.CACHE_DIR = theirs
    return compiled


@cache
def cache_folder(package: Path) -> Path | None:
    """Where the kernels of one package are cached, or None to run uncached.

    Numba notices an edit only to a kernel's own file, and would serve stale code after an edit to
    a helper. So the folder is named by a hash of every source that these kernels can call.
    """
    root = _cache_root()
    if root is None:
        return None
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for source in sorted(
        {_HERE.parent / "tolerance.py", *_HERE.glob("*.py"), *package.glob("*.py")}
    ):
        digest.update(source.read_bytes())
    folder = root / digest.hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


def _cache_root() -> Path | None:
    chosen = os.environ.get("HULLDOWN_CACHE")
    if chosen:
        return None if chosen == "off" else Path(chosen)
    if sys.platform == "win32":
        usual = os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
    elif sys.platform == "darwin":
        usual = "~/Library/Caches"
    else:
        usual = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    home = Path(os.path.expanduser(usual))
    return home / "hulldown" if home.is_absolute() else None


def on_first_compile(tell: Callable[[], None]) -> None:
    """Call `tell` once, if and when a kernel has to be compiled rather than loaded."""
    waiting = [tell]

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            if waiting:
                waiting.pop()()

        def on_end(self, _: object) -> None:
            pass

    event.register("numba:compile", Listener())
