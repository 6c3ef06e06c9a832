"""The source of a user's own commander: a study keeps it, and sends it with the work."""

import ast
import site
import sys
import sysconfig
import tokenize
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath

from sim.studies.errors import StudyError
from terrain.files import write_text

_OURS = ("geometry", "terrain", "sim")


def sources_of(commander: str) -> dict[str, str]:
    """The text of an imported commander's module, and of the user's modules that it imports.

    Each is named by its path from the folder that Python finds it in.
    """
    module = commander.partition(":")[0]
    package = module.partition(".")[0]
    if ":" not in commander or package in _OURS:
        return {}
    file = Path(getattr(sys.modules[module], "__file__", None) or "").absolute()
    if module == "__main__" or file.suffix != ".py" or not file.is_file():
        raise StudyError(
            f"{commander!r} cannot be sent to workers: put the class in a .py file of its own"
        )
    root = file.parents[module.count(".") + (file.stem == "__init__")]
    libraries = (*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib"))
    installed = root in map(Path, libraries)
    found: dict[str, str] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        top = name.partition(".")[0]
        if top in _OURS or (installed and top != package):
            continue
        for path in _files_run_by(name):
            if path not in found and (root / path).is_file():
                found[path] = _read(root / path)
                waiting += _imports(found[path], path)
    return dict(sorted(found.items()))


def make_importable(sources: Mapping[str, str], spare: Path) -> None:
    """Use this machine's own copies, which may have data beside them, unless any differs."""
    if any(_installed(path) != text for path, text in sources.items()):
        unpack(sources, spare)
        sys.path.insert(0, str(spare))


def unpack(sources: Mapping[str, str], folder: Path) -> None:
    for path, text in sources.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        write_text(folder / path, text)


def _installed(path: str) -> str | None:
    return next((_read(file) for root in sys.path if (file := Path(root, path)).is_file()), None)


def _read(file: Path) -> str:
    try:
        with tokenize.open(file) as source:
            return source.read()
    except (OSError, SyntaxError, UnicodeError) as error:
        raise StudyError(f"{file}: cannot be read: {error}") from None


def _files_run_by(module: str) -> Iterator[str]:
    parts = [part for part in module.split(".") if part]
    for depth in range(1, len(parts) + 1):
        stem = "/".join(parts[:depth])
        yield from (f"{stem}/__init__.py", f"{stem}.py")


def _imports(source: str, path: str) -> Iterator[str]:
    """Every name that might be a module, even where a function imports it."""
    try:
        tree = ast.parse(source)
    except SyntaxError as error:
        raise StudyError(f"{path}: line {error.lineno}: {error.msg}") from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            above = PurePosixPath(path).parts[: -node.level] if node.level else ()
            base = [*above, *filter(None, [node.module])]
            yield from (".".join([*base, alias.name]) for alias in node.names)
