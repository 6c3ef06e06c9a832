"""A battle in words. An event that brings no words of its own is given some."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby, pairwise
from os import PathLike
from typing import Any

from sim.engine.clerk import Event
from sim.engine.errors import NoSuchMomentError
from sim.engine.records import Record, as_record, in_order_told
from sim.engine.words import outcome
from sim.engine.yardsticks import yardstick_of

# Control characters, and those that reorder a line, would let a name rewrite a terminal.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_NUMBER = re.compile(r"\b\d+\b")
_NO_LOSS = ("left-table", "escaped", "struck-off", "converted", "withdrawn")
_GAITS = {
    "scout": "scouts ahead",
    "charge": "charges",
    "pile-in": "piles in",
    "consolidate": "consolidates",
}
_ROLLS = ("fired", "fought", "wound-roll", "save", "hurt", "hazard", "demise")
"""What a squad's volley sums up, or what came to nothing."""


def story(record: Record | str | PathLike[str], turn: int | None = None) -> str:
    """The written log of a battle, or of one turn: what a spectator would have been told."""
    record = as_record(record)
    lines = [title_of(record.header), credits_of(record.header)]
    for number, told in turns_told(record, turn).items():
        lines += ["", turn_name(number), *(f"  {line}" for line in told)]
    return "".join(_UNPRINTABLE.sub(lambda odd: ascii(odd[0])[1:-1], each) + "\n" for each in lines)


def turns_told(record: Record, only: int | None = None) -> dict[int, list[str]]:
    """The lines of the set-up, and of each turn that has any event."""
    check_turn(record, only)
    teller = Teller(record.header)
    turns: dict[int, list[str]] = {0: []}
    for turn, events in groupby(record.events, lambda event: event["turn"]):
        turns.setdefault(turn, []).extend(filter(None, map(teller.tell, in_order_told(events))))
    return turns if only is None else {only: turns.get(only, [])}


def check_turn(record: Record, turn: int | None) -> None:
    if turn is not None and turn not in range(record.turns + 1):
        raise NoSuchMomentError(f"there is no turn {turn}: the record has 0 to {record.turns}")


def known(header: Mapping[str, Any], event: Event) -> bool:
    """Whether a record's owner may know of an event. All may be known from a whole record."""
    owner = header.get("seen_by")
    return owner is None or owner in event.get("seen_by", [owner])


def is_loss(event: Event) -> bool:
    """Whether a model is taken off against its owner's will."""
    return event["event"] == "removed" and (
        event.get("destroyed") or event["cause"] not in _NO_LOSS
    )


def title_of(header: Mapping[str, Any]) -> str:
    return str(header.get("title") or header["scenario"])


def credits_of(header: Mapping[str, Any]) -> str:
    """What was played, and whose copy this is."""
    parts = [header["scenario"]]
    if "seen_by" in header:
        parts.append(f"as {Teller(header).side(header['seen_by'])} saw it")
    elif header.get("real_dice"):
        parts.append("with real dice")
    elif header.get("seed") is not None:
        parts.append(f"seed {header['seed']}")
    return ", ".join(parts)


def turn_name(turn: int) -> str:
    return f"Turn {turn}" if turn else "Set-up"


def words(name: object) -> str:
    return str(name).replace("-", " ").replace("_", " ")


def order_in_words(order: str) -> str:
    return {"none": "no orders", "normal": "normal move"}.get(order) or words(order)


def counted(number: int, noun: str) -> str:
    """
    >>> counted(0, "hit"), counted(1, "hit"), counted(2, "hit")
    ('no hits', '1 hit', '2 hits')
    """
    return f"{number or 'no'} {noun}{'' if number == 1 else 's'}"


def dice_in(value: object) -> Iterator[int]:
    """The dice in a field, however a game has grouped them."""
    if isinstance(value, list | tuple | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from dice_in(each)
    elif type(value) is int:
        yield value


def points_in(event: Event) -> dict[str, float]:
    """The victory points that an event gives, by side."""
    points = event.get("points") if event["event"] in ("points", "ended") else None
    if not isinstance(points, dict):
        points = {event["side"]: points} if isinstance(event.get("side"), str) else {}
    return {side: score for side, score in points.items() if isinstance(score, int | float)}


class Teller:
    """Squads are told of unit by unit, unless `every_roll` is wanted."""

    def __init__(self, header: Mapping[str, Any], *, every_roll: bool = False) -> None:
        self._sides = {side["id"]: side.get("name") for side in header.get("sides", ())}
        self._by_detachment = False
        self._detachments = {m["id"]: m.get("detachment") for m in header.get("models", ())}
        self._sizes = Counter(self._detachments.values())
        self._set_up: set[str] = set()
        self._yardstick, self._every_roll = yardstick_of(header), every_roll
        self._squads = {s["id"]: f"{s['name']} {s['id']}" for s in header.get("squads", ())}
        self._leaders: dict[str, str] = {}
        self._last: object = None

    def side(self, name: str) -> str:
        return self._sides.get(name) or name

    def phase(self, phase: tuple[str, str] | None) -> str:
        """Such as "Orks, Shooting phase"."""
        return f"{self.side(phase[0])}, {words(phase[1]).capitalize()} phase" if phase else ""

    def tell(self, event: Event) -> str:
        """An event's line of the story. A secret has none, and nor has mere bookkeeping."""
        if "seen_by" in event:
            return ""
        self._by_detachment |= event["event"] == "marched"
        if self._by_detachment and event["event"] == "moved" and "text" not in event:
            return ""  # its detachment's move has been told
        if self._squads and (told := self._of_squads(event)) is not None:
            return told
        text: str = event.get("text") or self._made_up(event)
        dice = [str(die) for die in dice_in(event.get("dice"))]
        if not set(dice) <= set(_NUMBER.findall(text)):
            text += f" Dice: {', '.join(dice)}."
        # A turn's number is already the heading over its lines.
        return text.removeprefix(f"Turn {event['turn']}.").strip()

    def _of_squads(self, event: Event) -> str | None:
        """None for an event that is told as in any other game."""
        kind, squad = event["event"], self._detachments.get(event.get("model"))
        if kind == "attached":
            self._leaders[str(event.get("leader"))] = str(event.get("detachment"))
        unit = self._leaders.get(str(squad), str(squad))
        before, self._last = self._last, (kind, unit, event.get("order"))
        name = self._squads.get(unit, unit)
        match event:
            case {"text": _}:
                return None
            case {"event": "moved", "path": [*_, [x, y, *_]]} if before != self._last:
                gait = _GAITS.get(str(event.get("order")))
                return f"{name} {gait or f'moves to about {self._yardstick.place(x, y)}'}."
            case {"event": "placed", "turn": 0, "pose": [x, y, *_]} if before != self._last:
                return f"{name} sets up by {self._yardstick.place(x, y)}."
            case {"event": "moved" | "placed" | "ordered"}:
                return ""
            case {"event": "removed", "cause": "shot" | "slain" | "withdrawn"}:
                return None if self._every_roll else ""
        return "" if kind in _ROLLS and not self._every_roll else None

    def _made_up(self, event: Event) -> str:
        match event:
            case {"event": "placed", "model": model, "out_of": str(transport)}:
                return f"{model} gets out of {transport}."
            case {"event": "placed", "model": model, "pose": [x, y, *_]}:
                return self._placed(model, self._yardstick.place(x, y), event["turn"])
            case {"event": "rolled-off", "side": side}:
                return f"The roll-off goes to {self.side(side)}."
            case {"event": "ordered", "detachment": detachment, "order": order}:
                return f"{detachment} is given {words(order)}."
            case {"event": "moved", "model": model, "path": path}:
                length = sum(math.dist(a[:2], b[:2]) for a, b in pairwise(path))
                told = self._yardstick.told(length, 1)
                return f"{model} moves {told}." if length else f"{model} turns in place."
            case {"model": model, "weapon": weapon, "target": target, "hits": int(hits)}:
                verb = "snap fires" if event.get("snap") else "fires"
                verb = "fights with" if event["event"] == "fought" else verb
                scored = counted(hits, "hit")
                return f"{model} {verb} its {weapon} at {target}{self._roll(event)}: {scored}."
            case {"event": "removed", "model": model, "cause": cause}:
                return f"{model} is removed: {words(cause)}."
            case {"event": "ended", "winner": winner}:
                return f"{outcome(winner and self.side(winner))}."
            case {"event": "points"} if points := points_in(event):
                scores = (f"{self.side(side)} {score:g}" for side, score in points.items())
                return f"Victory points: {', '.join(scores)}."
            case {"event": kind, "dice": dice} if any(dice_in(dice)):
                who = event.get("model") or event.get("detachment") or event.get("side")
                return (
                    f"{words(kind).capitalize()}{f' for {who}' if who else ''}{self._roll(event)}."
                )
        return ""

    def _placed(self, model: str, where: str, turn: int) -> str:
        """A detachment's set-up takes one line."""
        detachment = self._detachments.get(model)
        if turn or not detachment or self._sizes[detachment] == 1:
            return f"{model} is placed at {where}."
        told = detachment in self._set_up
        self._set_up.add(detachment)
        return "" if told else f"{detachment} sets up by {where}."

    def _roll(self, event: Event) -> str:
        far = event.get("range")
        reach = f" ({self._yardstick.told(far, 1)})" if isinstance(far, int | float) else ""
        needs = f", needs {event['needs']}+" if event.get("needs") is not None else ""
        dice = ", ".join(map(str, dice_in(event.get("dice"))))
        return reach + needs + (f", rolls {dice}" if dice else "")
