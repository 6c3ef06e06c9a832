"""Reading and writing users' files, with errors that name the file and the cause."""

import codecs
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from terrain.errors import FileError
from terrain.limits import LARGEST_FILE, MB
from terrain.parsing import parse_toml

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: Path, fallback: str | None = None) -> str:
    """A file's text: UTF-8, or whatever its byte-order mark says, with Unix line ends.

    Text that is neither is an error, unless there is a `fallback` encoding to read it in.
    """
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size  # a pipe has none
            data = file.read(LARGEST_FILE + 1) if size <= LARGEST_FILE else b""
    except (OSError, ValueError) as error:  # a name may hold a null
        raise FileError(f"{path}: cannot be read: {getattr(error, 'strerror', error)}") from None
    if max(size, len(data)) > LARGEST_FILE:
        raise FileError(f"{path}: is over the limit of {LARGEST_FILE // MB} MB")
    return decoded(data, path, fallback)


def decoded(data: bytes, path: Path, fallback: str | None = None) -> str:
    """As `read_text`, for bytes that came from a file."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8")
    if encoding == "utf-8" and 0 in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        if fallback is None or 0 in data:
            line = data.count(b"\n", 0, error.start) + 1
            raise FileError(f"{path}: line {line} is not UTF-8 text: save it as UTF-8") from None
        text = data.decode(fallback, "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(read_text(path), path)


def named_file(name: str, folder: Path) -> Path:
    """A file that another in `folder` names. It may not be a device or a pipe, which could hang."""
    path = folder / os.path.expanduser(name.replace("\\", "/"))
    if os.path.exists(path) and not os.path.isfile(path):
        raise FileError(f"{path}: cannot be read: it is not an ordinary file")
    return path


def check_writable(path: Path) -> None:
    """Refuse an output that cannot be written, before any work is spent on it."""
    try:
        if path.is_dir():
            raise FileError(f"{path}: is a folder: name a file")
        if path.exists() and not os.access(path, os.W_OK):
            raise FileError(f"{path}: cannot be written: permission denied")
        if path.exists() and not path.is_file():
            return
        real = Path(os.path.realpath(path))
        if not (folder := real.parent if path.is_symlink() else path.parent).is_dir():
            raise FileError(f"{path}: cannot be written: there is no folder {folder}")
        if real.is_symlink():
            raise FileError(f"{path}: cannot be written: its links go round in a circle")
        with _draft_of(real) as draft:  # only trying tells of a read-only disk or a bad name
            draft.touch()
    except OSError as error:
        raise FileError(f"{path}: cannot be written: {str(error.strerror).lower()}") from None


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".hulldown-") as folder:
        yield Path(folder) / path.name


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write to, which takes the place of `path` only once it is whole."""
    check_writable(path)
    try:
        if path.exists() and not path.is_file():  # a device or pipe must not be replaced
            yield path
            return
        real = path.resolve()
        with _draft_of(real.with_name(path.name)) as draft:
            yield draft
            with draft.open("r+b") as file:  # it must be on the disk before the old one goes
                os.fsync(file.fileno())
            if real.exists():
                shutil.copymode(real, draft)
            draft.replace(real)
    except OSError as error:
        raise FileError(f"{path}: cannot be written: {error.strerror}") from None


def write_text(path: Path, text: str) -> None:
    """A title may come from a file's name. Any byte of that which is not text becomes "?"."""
    with replacing(path) as draft:
        draft.write_bytes(text.encode(errors="replace"))
