"""What one screen may be shown of a battle. Everything that the page is told of it passes here."""

import secrets
from typing import Any

from sim.engine.clerk import Event
from sim.engine.records import Record
from sim.render.films import Film
from sim.render.films.format import Reel
from sim.render.films.portraits import portraits
from sim.render.telling import Teller, turn_name, words
from sim.web.errors import RequestError, StaleError
from sim.web.sittings import Sitting, plain
from sim.web.sketches import Gesture, Sketch
from sim.web.standing import Standing
from sim.web.tools import tool_for
from sim.web.tools.tool import Tool

# Those who may look, besides a side. No side's id can be either.
NOBODY, EVERYBODY = "\0nobody", "\0everybody"
_RECENT = 4
_CONTESTS = {
    "rolled-off": "Roll-off",
    "rammed": "Ram",
    "overran": "Overrun",
    "willed": "Battle of wills",
    "hauled": "Tug of war",
    "grabbed": "Grab",
}
# What a player calls the roll behind an event, where the event's own name does not say.
_ROLLS = {
    "damaged": "damage",
    "wounded": "damage",
    "wound-roll": "wound roll",
    "save": "save roll",
    "hurt": "damage or Feel No Pain",
    "rerolled": "re-roll",
    "tested": "Battle-shock test",
    "hazard": "Hazardous test",
    "escape": "Desperate Escape test",
    "advanced": "advance roll",
    "charge": "charge roll",
    "demise": "Deadly Demise",
}


class _Copy:
    """The film of one viewer's copy of the record, and the reels that it has grown by."""

    def __init__(self, header: dict[str, Any]) -> None:
        self.film, self.name = Film(Record(header, [])), secrets.token_hex(4)
        self.reels: list[Reel] = []
        self.read, self.end = 0, 0

    def catch_up(self, events: list[Event], viewer: str) -> None:
        fresh = [e for e in events[self.read :] if _may_know(viewer, e)]
        self.read = max(self.read, len(events))
        if fresh and (reel := self.film.extend(plain(fresh))) and any(reel.values()):
            self.reels.append(reel)
            self.end = reel["steps"][-1]["end"] if reel["steps"] else self.end


def _called(purpose: Event) -> str:
    """
    >>> _called({"event": "save", "weapon": "mine/bolt-rifle~2"}), _called({})
    ('bolt rifle, save roll', 'the next roll')
    >>> _called({"event": "harmed", "rule": "core/grenade"})
    'grenade'
    """
    event, source = purpose.get("event", ""), purpose.get("weapon") or purpose.get("rule") or ""
    roll = _ROLLS.get(event) or words(event) * (not source or event.endswith(" roll"))
    name = words(source.rpartition("/")[2].partition("~")[0])
    return ", ".join(filter(None, (name, roll))) or "the next roll"


def _may_know(viewer: str, event: Event) -> bool:
    return viewer == EVERYBODY or viewer in event.get("seen_by", [viewer])


class Screen:
    def __init__(self, sitting: Sitting) -> None:
        self.sitting, self._portraits = sitting, portraits(sitting.header)
        self._holder: str | None = None
        """Of two people, the one who has said that only they are looking."""
        self._copies: dict[str, _Copy] = {}
        self._shown = len(sitting.events)
        self.moved_on()

    def moved_on(self, undone: bool = False) -> None:
        """After any change to the battle."""
        # Not a count, which would tell how many secret decisions the enemy has made.
        self.ticket = secrets.token_hex(8)
        self._tool: Tool[Any, Any] | None = None
        decision = self.sitting.decision
        if not (decision and decision.side == self._holder):
            self._holder = None
        if undone:
            self._copies, self._shown = {}, len(self.sitting.events)

    def check(self, ticket: str, asked: bool = True) -> None:
        """Refuse a request from a page that is behind, or that has not been `asked` anything."""
        if ticket != self.ticket:
            raise StaleError("the battle has moved on")
        if asked and not self._asking:
            raise RequestError("nobody at the screen has a decision to make")

    def take(self) -> None:
        """The side that must decide has the screen to itself."""
        self._holder = self.sitting.decision.side if self.sitting.decision else None

    def cover(self) -> None:
        """Whoever had the screen must take it again."""
        if self._holder:
            self._holder = None
            self.moved_on()

    @property
    def viewer(self) -> str:
        sitting = self.sitting
        if sitting.saved.open_play:
            return EVERYBODY
        return sitting.people[0] if len(sitting.people) == 1 else self._holder or NOBODY

    @property
    def _asking(self) -> bool:
        decision = self.sitting.decision
        return decision is not None and self.viewer in (decision.side, EVERYBODY)

    def _known(self) -> list[Event]:
        return [event for event in self.sitting.events if _may_know(self.viewer, event)]

    def record(self) -> Record:
        record = self.sitting.record(self.viewer)
        if record.header.get("seen_by") == NOBODY:
            record.header["seen_by"] = "a spectator"
        return record

    def to_json(self, has: str) -> dict[str, Any]:
        """`has` names the film that the page has, so that it can be sent only what is new."""
        sitting, decision = self.sitting, self.sitting.decision
        state: dict[str, Any] = {
            "ticket": self.ticket,
            "turn": turn_name(sitting.turn),
            "turn_name": "turn" if sitting.turn else "set-up",
            "undo": sitting.last_step(),
            "whole_record": bool(sitting.result) or sitting.saved.open_play,
            "secrets": [e["text"] for e in self._known() if "seen_by" in e and "text" in e],
            **self._film(has),
        }
        if sitting.result:
            return state | {"result": sitting.result.text}
        if decision is None:
            return state | {"dice": self._dice()}
        state["side"] = {"id": decision.side, "name": sitting.name_of(decision.side)}
        if not self._asking:
            return state | {"hand_over": True}
        prompt, standing, spared = (
            self.tool.prompt,
            self.tool.standing,
            sitting.spared(decision.side),
        )
        about = prompt.about or standing.about(decision.subject)
        asked = {"words": prompt.question, "about": about, "secret": decision.secret}
        asked["routine"] = [matter for matter in prompt.routine if matter not in spared]
        state["spared"] = spared
        return state | {"question": asked, "sketch": vars(self.sketch(None, Gesture()))}

    def _film(self, has: str) -> dict[str, Any]:
        viewer, events = self.viewer, self.sitting.events
        if viewer not in self._copies:
            self._copies[viewer] = _Copy(self.sitting.header)
        copy = self._copies[viewer]
        copy.catch_up(events[: self._shown], viewer)
        seen, self._shown = copy.end, len(events)
        copy.catch_up(events, viewer)
        name, _, count = has.partition(" ")
        told = {"has": f"{copy.name} {len(copy.reels)}", "seen": seen}
        if name == copy.name and count.isdecimal():
            return told | {"reels": copy.reels[int(count) :]}
        return told | {"film": copy.film.to_json(), "portraits": self._portraits}

    @property
    def tool(self) -> Tool[Any, Any]:
        if self._tool is None:
            sitting, decision = self.sitting, self.sitting.decision
            assert decision is not None
            standing = Standing(Record(sitting.header, self._known()))
            self._tool = tool_for(decision, sitting.prompt(), standing)
        return self._tool

    def sketch(self, draft: Any, gesture: Gesture) -> Sketch:
        sketch, standing = self.tool.sketch(draft, gesture, self.sitting.advice), self.tool.standing
        # Orders lie beside their detachments, but would be in the way of anything to drag. Where
        # sides take whole turns there are no counters.
        still = not any(handle.get("drags") for handle in sketch.handles)
        for name, order in (
            standing.moment.orders.items() if still and not standing.moment.phase else ()
        ):
            if members := [m for m in standing.detachments[name] if m in standing.poses]:
                leader, said = members[0], "no orders" if order == "none" else words(order)
                sketch.tag("order", standing.poses[leader].at, said, standing.reach(leader))
        return sketch

    def _dice(self) -> dict[str, Any]:
        shortage, teller = self.sitting.shortage, Teller(self.sitting.header)
        assert shortage is not None
        said = [told for event in self._known()[-4 * _RECENT :] if (told := teller.tell(event))]
        known = shortage.seen_by is None or self.viewer in (EVERYBODY, *shortage.seen_by)
        given = shortage.purpose if known else {}
        purpose = {key: words(value) for key, value in given.items()}
        # The side of a roll-off is its winner, which is not known yet.
        side = None if shortage.rollers else given.get("side")
        who = purpose.get("model") or purpose.get("detachment") or (side and teller.side(side))
        what = _called(given)
        heading = f"{who}: {what}" if who else what.capitalize()
        heading += f" at {purpose['target']}" if "target" in purpose else ""
        needs = f"Needs {purpose['needs']}+" if purpose.get("needs", "").isdecimal() else ""
        if shortage.rollers:
            sides = self.sitting.scenario.sides
            named = [(teller.side(n) if n in sides else n, dice) for n, dice in shortage.rollers]
            heading = _CONTESTS.get(shortage.purpose.get("event", ""), "Close combat")
            shares = (f"{n} {'die' if n == 1 else 'dice'} for {name}" for name, n in named)
            needs = f"First {', then '.join(shares)}"
        counts = {"typed": shortage.typed, "more": shortage.more}
        return {"words": heading, "needs": needs, "so_far": said[-_RECENT:], **counts}
