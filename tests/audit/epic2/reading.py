"""A record, read in the order that the book calls for its events."""

from tests.audit.epic2.models import SLACK
from tests.audit.epic2.table import Table
from tests.audit.shapes import heading

_NAMES = ("model", "target", "detachment", "building", "card")
_END = {"event": "the end of the record"}


class LostError(Exception):
    """The record has left the course that the book sets, so nothing after can be checked."""


class Log:
    """Each check has a name, which is given to `require`, `expect`, `same`, `stray` or `stop`.

    Events that only show the state of things are put in `shown`, for `compare`.
    """

    def __init__(self, header, events, findings):
        self.table, self.events, self.n = Table(header), events, 0
        self.findings, self.counts, self.require = findings, findings.counts, findings.require
        self.shown, self.answers = {}, {}

    def peek(self):
        while self.n < len(self.events) and self._files(self.events[self.n]):
            self.n += 1
        return self.events[self.n] if self.n < len(self.events) else _END

    def _files(self, event):
        match event["event"]:
            case "decided" if event["topic"] not in ("move", "fire"):
                self.answers[event["topic"]] = event["answer"]
            case "condition":
                self.shown["condition", event["model"]] = event
            case "status":
                chosen = event["status"] in ("popped-up", "waaagh") and event["models"]
                if chosen or event["status"] == "high":
                    return False
                self.shown["status", event["status"]] = event["models"]
            case "marker" | "marker-removed" if event["marker"].startswith("warding"):
                self.shown["warding", event["marker"]] = event.get("pose")
            case _:
                return False
        return True

    def answer(self, topic):
        """A choice that has just been made."""
        self.peek()
        return self.answers.pop(topic, None)

    def comes(self, *kinds, **fields):
        event = self.peek()
        return event["event"] in kinds and all(event.get(k) == v for k, v in fields.items())

    def maybe(self, *kinds, **fields):
        """The next event, if it is of a kind and has some fields."""
        if not self.comes(*kinds, **fields):
            return None
        event, self.findings.line = self.events[self.n], self.n + 2
        self.n += 1
        turn = self.table.turn + (event["event"] == "turn")
        self.require(event["turn"] == turn, "sequence", f"this is turn {turn}")
        shown, rolls = (
            flat([event.get("dice", []), event.get("further", [])]),
            event.get("rolls", []),
        )
        if shown and not (event["event"] in ("assault", "clashed") and len(rolls) < len(shown)):
            rolled = any(rolls[n : n + len(shown)] == shown for n in range(len(rolls)))
            self.require(rolled, "dice", f"{shown} were not rolled")
        return event

    def expect(self, check, kind, **due):
        """The next event, which must be of this kind and say these things."""
        names = {key: getattr(due[key], "id", due[key]) for key in _NAMES if key in due}
        event = self.maybe(kind, **names)
        if event is None:
            self.stray(check, " ".join([repr(kind), *names.values(), "is due"]))
        self.same(check, event, **{key: due[key] for key in due if key not in names})
        return event

    def same(self, check, event, **due):
        for key, value in due.items():
            if not alike(event[key], value):
                fault = f"{event['event']} has {key} {event[key]!r}, and it should be {value!r}"
                self.require(False, check, fault)

    def stray(self, check, what):
        event = self.peek()
        self.findings.line = self.n + 2
        found = " ".join([repr(event["event"]), *(str(event[k]) for k in _NAMES if k in event)])
        self.stop(check, f"{what}, not {found}")

    def stop(self, check, what):
        self.require(False, check, what)
        raise LostError

    def in_turn(self, things, key):
        """All of some things, in the order in which the record comes to them."""
        waiting = list(things)
        while waiting:
            name = self.peek().get(key)
            thing = next((each for each in waiting if str(each) == name), waiting[0])
            waiting.remove(thing)
            yield thing

    def dice(self, event, count):
        """The sum of an event's dice, of which there must be so many."""
        dice = event["dice"]
        fair = len(dice) == count and all(1 <= die <= 6 for die in dice)
        self.require(fair, "dice", f"{event['event']} takes {count} dice, not {dice}")
        return sum(dice)

    def hits(self, event, needs, count=1):
        """A 1 misses. A 7, 8 or 9 is a 6 and then a 4, 5 or 6."""
        self.dice(event, count * (needs <= 9))
        dice, further = event["dice"], event.get("further", [])
        self.dice({"event": "a second roll", "dice": further}, dice.count(6) * (needs > 6))
        scores = dice if needs <= 6 else [die + 3 for die in further]
        hits = sum(score >= max(needs, 2) for score in scores)
        self.same("hits", event, hits=hits)
        return event["hits"]

    def coming_rolls(self):
        """The dice that the next event rests on, where it does not list them."""
        return self.peek().get("rolls", [])

    def compare(self):
        """Every Titan's condition is what its hits and repairs have made it."""
        self.peek()
        for model, condition in self.table.conditions.items():
            shown = self.shown["condition", model.id]
            for key, value in vars(condition).items() if model not in self.table.lost else ():
                if shown[key] != (sorted(value) if isinstance(value, set | list) else value):
                    self.stop("condition", f"{model} has {key} {shown[key]}, not {value}")


def flat(dice):
    return [die for each in dice for die in (flat(each) if isinstance(each, list) else [each])]


def alike(told, due):
    if isinstance(due, complex):
        return abs(complex(*told[:2]) - due) <= SLACK
    return abs(told - due) <= SLACK if isinstance(due, float) else told == due


def direction(dice):
    """Two dice give one of 36 bearings."""
    return heading(60 * (dice[0] - 1) + 10 * (dice[1] - 1))


def displaced(log, at, dice, count):
    log.dice({"event": "scatter", "dice": dice}, 2 + count)
    return at + direction(dice) * sum(dice[2:])


def scattered(log, at, dice):
    """Two faces of the scatter die are hits."""
    return at if dice in ([5], [6]) else displaced(log, at, dice[1:], 2)
