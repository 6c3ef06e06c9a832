"""A record, read one expected event at a time."""

from tests.audit.hulk.deck import Deck

_ASIDES = ("decided", "status", "condition")


class LostError(Exception):
    """The record has left the path that the rules lay down."""


class Log:
    def __init__(self, header, events, findings):
        self.deck, self.events, self.findings = Deck(header), events, findings
        self.require, self.counts = findings.require, findings.counts
        self.n = self.turn = self.kills = self.command_points = 0
        self.shown, self.answers, self.chosen = {}, {}, []

    def peek(self):
        """The next event that is not an aside. Those are noted on the way."""
        while self.n < len(self.events) and (event := self.events[self.n])["event"] in _ASIDES:
            if event["event"] == "status":
                self.shown[event["status"]] = set(event["models"])
            elif event["event"] == "condition":
                self.shown[event["model"]] = event["ammunition"]
            else:
                self.answers[event["topic"]] = event
                if event["topic"] == "activate" and event["answer"]:
                    self.chosen.append(event["answer"])
            self.n += 1
        return self.events[self.n] if self.n < len(self.events) else {"event": "nothing"}

    def comes(self, kind, **fields):
        event = self.peek()
        return event["event"] == kind and fields.items() <= event.items()

    def expect(self, check, kind, **fields):
        event, due = self.peek(), self.comes(kind, **fields)
        self.findings.line = self.n + 2
        if not self.require(due, check, f"{kind} {fields} is due, not {event['event']}"):
            raise LostError
        self.require(event["turn"] == self.turn, "sequence", f"it is turn {self.turn}")
        self.n += 1
        return event

    def dies(self, piece, cause):
        if piece.blip:
            self.expect("blips", "turned-over", model=piece.id, count=piece.hides)
        self.expect("losses", "removed", model=piece.id, cause=cause, destroyed=True)
        self.kills += 0 if piece.marine else piece.hides
        del self.deck.pieces[piece.id]
        self.counts["losses"] += 1

    def door(self, square, kind):
        feature = self.expect("doors", "terrain")["feature"]
        same = (self.deck.doors[feature["id"]], feature["kind"]) == (square, kind)
        self.require(same, "doors", f"the door at {square} should be a {kind}")
        self.deck.shut = self.deck.shut - {square} | ({square} if kind == "door" else set())
        self.deck.broken |= {square} if kind == "broken-door" else set()

    def compare(self):
        """What a picture would show of the Marines is how they stand."""
        self.peek()
        for marine in self.deck.marines:
            has = {
                s for s in ("overwatch", "guard", "jammed") if marine.id in self.shown.get(s, ())
            }
            due = {marine.stance, marine.jammed and "jammed"} - {None, False}
            due -= {"overwatch"} if marine.jammed else set()
            self.require(has == due, "status", f"{marine.id} is marked {has}, not {due}")
            left = self.shown.get(marine.id, float("inf"))
            self.require(left == marine.ammunition >= 0, "ammunition", f"{marine.id} shows {left}")
