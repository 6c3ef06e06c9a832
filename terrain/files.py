"""Reading and writing users' files, with errors that name the file and the cause."""

import codecs
import os
import re
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from terrain.errors import FileError

LARGEST_FILE = 256 * 2**20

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
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise FileError(f"{path}: cannot be read: {error.strerror}") from None
    if len(data) > LARGEST_FILE:
        raise FileError(f"{path}: is over the limit of {LARGEST_FILE // 2**20} MB")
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
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except ValueError as error:  # a number of thousands of digits is no TOMLDecodeError
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1] if place else ""
        # The repr shows up what is hard to see, such as a no-break space.
        shown = f": {line:.80}" if line.isprintable() else f": {line!r:.80}"
        raise FileError(f"{path}: is not valid TOML: {error}{shown if line else ''}") from None
    except RecursionError:
        raise FileError(f"{path}: is nested too deeply") from None


def check_writable(path: Path) -> None:
    """Refuse an output that cannot be written, before any work is spent on it."""
    if path.is_dir():
        raise FileError(f"{path}: is a folder: name a file")
    if not path.parent.is_dir():
        raise FileError(f"{path}: cannot be written: there is no folder {path.parent}")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise FileError(f"{path}: cannot be written: permission denied")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write to, which takes the place of `path` only once it is whole."""
    check_writable(path)
    try:
        if path.exists() and not path.is_file():  # a device or pipe must not be replaced
            yield path
            return
        real = path.resolve()
        with tempfile.TemporaryDirectory(dir=real.parent, prefix=".hulldown-") as folder:
            draft = Path(folder) / path.name
            yield draft
            draft.replace(real)
    except OSError as error:
        raise FileError(f"{path}: cannot be written: {error.strerror}") from None


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        file.write(text)
        if draft != path:  # it must be on the disk before it takes the old file's place
            file.flush()
            os.fsync(file.fileno())
