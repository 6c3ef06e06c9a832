"""Pictures as files. The same picture always gives the same bytes."""

import io
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from terrain.errors import FileError
from terrain.files import check_writable, replacing
from terrain.limits import MOST_DPI

if TYPE_CHECKING:
    from matplotlib.figure import Figure

UNDATED: dict[str, dict[str, None]] = {
    "png": {"Software": None},
    "svg": {"Date": None, "Creator": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
}
FORMATS = tuple(UNDATED)

_SETTINGS = {
    "svg.hashsalt": "hulldown",
    "pdf.fonttype": 42,
    "hatch.linewidth": 0.6,
    "path.snap": False,
    "text.hinting": "no_hinting",  # so that words are the same width at any resolution
    "text.parse_math": False,
}
_DRAWING = threading.RLock()


@contextmanager
def house_style() -> Iterator[None]:
    """Set the user's own matplotlib settings aside. They are global, hence the lock."""
    import matplotlib.style

    with _DRAWING, matplotlib.style.context(["default", _SETTINGS]):
        yield


def check_format(path: str | PathLike[str], formats: Sequence[str] = FORMATS) -> str:
    """The format that a file's name asks for, or `FileError` if it cannot be written."""
    path = Path(path)
    kind = path.suffix.lower().removeprefix(".")
    if kind not in formats and not path.is_dir():
        fault = f"cannot draw a {path.suffix!r} file" if kind else "has no ending to give a format"
        *others, last = (f".{each}" for each in formats)
        raise FileError(f"{path}: {fault}: end the name in {', '.join(others)} or {last}")
    check_writable(path)
    return kind


def save(figure: "Figure", path: str | PathLike[str], *, dpi: float | None = None) -> None:
    """Write a PNG, SVG or PDF. An old file stays as it is until the new one is whole."""
    if not hasattr(figure, "savefig"):
        raise TypeError(f"give a picture, such as sim.snapshot's, not {figure!r:.60}")
    if dpi is not None and not 1 <= dpi <= MOST_DPI:
        raise FileError(f"{path}: the dpi must be from 1 to {MOST_DPI}, not {dpi}")
    data = _encoded(figure, check_format(path), dpi)
    with replacing(Path(path)) as draft:
        draft.write_bytes(data)


def png(figure: "Figure") -> bytes:
    return _encoded(figure, "png")


def _encoded(figure: "Figure", kind: str, dpi: float | None = None) -> bytes:
    file = io.BytesIO()
    with house_style():
        figure.savefig(file, format=kind, dpi=dpi, metadata=UNDATED[kind])
    return file.getvalue()
