"""Where battles are kept: one JSON file each, replaced whole after every step."""

import os
import re
import secrets
import sys
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, ValidationError

from sim.web.errors import MissingError
from terrain import FileError
from terrain.files import read_text, write_text
from terrain.parsing import check_version

VERSION = 1
_ID = re.compile(r"[0-9a-f]{16}")

Die = Annotated[int, Field(ge=1, le=6, strict=True)]


class Entry(BaseModel):
    """One answer, or a side's giving up, and the dice that were typed in after it."""

    by: Literal["start", "person", "commander", "concession"]
    answer: Any = None
    dice: list[Die] = []


class Saved(BaseModel):
    format: Literal["hulldown-battle"] = "hulldown-battle"
    version: int = VERSION
    name: str
    title: str
    setup: dict[str, Any]
    """The whole scenario, as a record holds it."""
    rules_revision: int
    seed: int
    seats: dict[str, str | None]
    """Each side's commander, or None for a person."""
    typed_dice: bool = False
    open_play: bool = False
    """Both sides are people, and keep no secrets from each other."""
    log: list[Entry] = Field(default=[Entry(by="start")], min_length=1)
    handed_over: dict[str, int | None] = {}
    """The last turn that the tactician plays for a person; None is all of them."""
    spared: dict[str, dict[str, int | None]] = {}
    """By side: the routine matters that it is not asked about, each until the end of a turn."""
    status: str = ""
    finished: bool = False


class _Stamp(BaseModel):
    format: Literal["hulldown-battle"]
    version: int


def usual_folder() -> Path:
    if sys.platform == "win32":
        usual = os.environ.get("APPDATA") or "~/AppData/Roaming"
    elif sys.platform == "darwin":
        usual = "~/Library/Application Support"
    else:
        usual = os.environ.get("XDG_DATA_HOME") or "~/.local/share"
    return Path(usual).expanduser() / "hulldown" / "battles"


class Shelf:
    def __init__(self, folder: Path) -> None:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise FileError(f"{folder}: cannot hold battles: {error.strerror}") from None
        self._folder = folder

    def new_id(self) -> str:
        return secrets.token_hex(8)

    def ids(self) -> list[str]:
        """The latest to be played comes first."""
        paths = [path for path in self._folder.glob("*.json") if _ID.fullmatch(path.stem)]
        return [path.stem for path in sorted(paths, key=os.path.getmtime, reverse=True)]

    def write(self, battle: str, saved: Saved) -> None:
        write_text(self._folder / f"{battle}.json", saved.model_dump_json())

    def read(self, battle: str) -> Saved:
        path = self._path(battle)
        text = read_text(path)
        try:
            check_version(_Stamp.model_validate_json(text).version, VERSION, path)
            return Saved.model_validate_json(text)
        except ValidationError:  # its message would quote the file, secrets and all
            raise FileError(f"{path}: is damaged, or is not a battle") from None

    def remove(self, battle: str) -> None:
        self._path(battle).unlink()

    def _path(self, battle: str) -> Path:
        path = self._folder / f"{battle}.json"
        if not (_ID.fullmatch(battle) and path.is_file()):
            raise MissingError("there is no such battle")
        return path
