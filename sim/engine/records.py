"""A battle as JSON Lines: a header, then one event a line."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from sim.engine.clerk import Event
from sim.engine.errors import UnknownNameError
from terrain.errors import FileError
from terrain.files import read_text, write_text
from terrain.notebook import Drawable
from terrain.parsing import check_version

FORMAT = "hulldown-record"
VERSION = 1


def slays(event: Event) -> bool:
    """Whether a squad's attack takes a model's last wound. Its `volley` is then still to come."""
    fatal = event["event"] == "hurt" and event.get("wounds") == 0
    return fatal and event.get("cause") in ("shot", "slain")


def in_order_told(events: Iterable[Event]) -> Iterator[Event]:
    """A volley is summed up when it is over, but is told before what comes of its casualties."""
    held: list[Event] = []
    for event in events:
        if event["event"] == "volley":
            yield from (event, *held)
            held = []
        elif held or slays(event):
            held.append(event)
        else:
            yield event
    yield from held


@dataclass(frozen=True, repr=False)
class Record(Drawable):
    """A header and events, as they read back from a file."""

    header: dict[str, Any]
    events: list[Event]

    def __repr__(self) -> str:
        return f"<Record of {self.header['scenario']}: {self.turns} turns>"

    @classmethod
    def of(cls, header: dict[str, Any], events: Iterable[Event]) -> "Record":
        return cls(*json.loads(json.dumps([header, list(events)])))

    @classmethod
    def read(cls, path: str | PathLike[str]) -> "Record":
        """Read and check a record, or raise `FileError` naming the line at fault."""
        from sim.engine.record_schema import check_record

        path = Path(path)
        entries = {}
        # Not splitlines(), which also breaks at characters that may stand inside a JSON string.
        for number, line in enumerate(read_text(path).split("\n"), 1):
            if line.strip():
                try:
                    entries[number] = json.loads(line)
                except (ValueError, RecursionError):
                    what = "is cut short or damaged" if entries else "is not a record's header"
                    raise FileError(f"{path}: line {number} {what}") from None
        header = next(iter(entries.values()), None)
        if not isinstance(header, dict) or header.get("format") != FORMAT:
            raise FileError(f"{path}: is not a Hulldown record")
        check_version(header.get("version"), VERSION, path)
        for entry in entries.values():  # an unknown event is passed over, so "Moved" would be
            if isinstance(entry, dict) and isinstance(entry.get("event"), str):
                entry["event"] = entry["event"].strip().lower()
        check_record(entries, path)
        return cls(header, list(entries.values())[1:])

    def write(self, path: str | PathLike[str]) -> None:
        """Write it as JSON Lines. An old file stays as it is until the new one is whole."""
        write_text(Path(path), str(self))

    def __str__(self) -> str:
        lines = (
            json.dumps(entry, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
            for entry in (self.header, *self.events)
        )
        return "\n".join(lines) + "\n"

    @property
    def turns(self) -> int:
        """The last turn that was begun; 0 is the set-up."""
        return int(self.events[-1]["turn"]) if self.events else 0

    def seen_by(self, side: str) -> "Record":
        """One side's copy, without the other's secrets or the seed that would reveal the dice."""
        from terrain.validation import unknown  # pydantic is slow to import

        sides = dict.fromkeys(model["side"] for model in self.header["models"])
        sides |= dict.fromkeys(each["id"] for each in self.header.get("sides", ()))
        if side not in sides:
            raise UnknownNameError(unknown("side", str(side), sides))
        if (own := self.header.get("seen_by", side)) != side:
            raise UnknownNameError(f"this is {own}'s copy, which lacks what only {side} saw")
        return self.shown_to(side)

    def shown_to(self, viewer: str) -> "Record":
        """As `seen_by`, for anyone. One who is no side gets no secrets at all."""
        header = {key: value for key, value in self.header.items() if key != "seed"}
        events = [event for event in self.events if viewer in event.get("seen_by", [viewer])]
        return Record(header | {"seen_by": viewer}, events)

    def story(self) -> Iterator[Event]:
        """The events that a spectator would be told."""
        told = in_order_told(self.events)
        return (event for event in told if "text" in event and "seen_by" not in event)


def as_record(given: Record | str | PathLike[str]) -> Record:
    if isinstance(given, str | PathLike):
        return Record.read(given)
    if not isinstance(given, Record):
        raise TypeError(f"give a record, such as battle.record, or its file, not {given!r:.60}")
    return given
