"""A record, read one expected event at a time, with its dice as one stream."""

from itertools import accumulate

from tests.audit.wh40k.table import Table

_ASIDES = ("decided", "status", "volley", "wiped-out", "straggled", "zone")
# The decisions that no other event tells of.
_TOPICS = (
    *("mover", "gait", "reinforce", "shooter", "fire", "charger", "fighter", "strike"),
    *("allocate", "precision", "casualty"),
)


class OverError(Exception):
    """The battle has ended, or the record has left the path that the rules lay down."""


def throw(text):
    """A characteristic such as 2D6+D3+1 as its dice, the sides of each, and what is added."""
    terms = [term.partition("d") for term in str(text).lower().split("+")]
    sides = [int(kind) for count, d, kind in terms if d for _ in range(int(count or 1))]
    return len(sides), sorted(sides, reverse=True), sum(int(n or 0) for n, d, _ in terms if not d)


def score(text, dice):
    _, sides, plus = throw(text)
    return plus + sum(-(-die * kind // 6) for die, kind in zip(dice, sides, strict=False))


class Log:
    def __init__(self, header, events, findings):
        self.table, self.events, self.findings = Table(header), events, findings
        self.require, self.counts = findings.require, findings.counts
        self.dice = [die for event in events for die in event.get("rolls", ())]
        self.rolled_by = list(accumulate(len(event.get("rolls", ())) for event in events))
        self.n = self.drawn = 0
        self.answers, self.shown_shocked, self.rebate = {}, set(), None
        self.judged, self.known = set(), {}

    def peek(self):
        """The next event that is not an aside. Those are noted on the way."""
        while self.n < len(self.events):
            match event := self.events[self.n]:
                case {"event": "conceded"}:
                    raise OverError
                case {"event": "decided", "topic": topic} if topic not in _TOPICS:
                    self.answers["offer" if topic in ("stratagem", "re-roll") else topic] = event
                case {"event": "status", "models": models}:
                    self.shown_shocked = set(models)
                case {"event": "used", "rule": "rites-of-battle"}:
                    self.rebate = event
                case {"event": kind} if kind == "decided" or kind not in _ASIDES:
                    return event
            self.n += 1
        return {"event": "nothing"}

    def comes(self, kind, /, **fields):
        event = self.peek()
        return event["event"] == kind and fields.items() <= event.items()

    def comes_now(self, kind, /, **fields):
        """With no more dice rolled before it."""
        return self.comes(kind, **fields) and self.rolled_by[self.n] == self.drawn

    def coming(self, kind):
        return next(e for e in self.events[self.n : self.n + 20] if e["event"] == kind)

    def insist(self, holds, check, what):
        """A fault after which the record cannot be followed."""
        if not self.require(holds, check, what):
            raise OverError

    def expect(self, check, kind, /, **fields):
        event = self.peek()
        self.findings.line = self.n + 2
        found = " ".join(filter(None, map(event.get, ("event", "topic", "rule", "model"))))
        self.insist(self.comes(kind, **fields), check, f"{kind} {fields} is due, not {found}")
        more = self.rolled_by[self.n] - self.drawn
        self.insist(not more, "dice", f"{more:+} dice are rolled by the time of this {kind}")
        self.require(event["turn"] == self.table.turn, "sequence", f"it is round {self.table.turn}")
        self.n += 1
        return event

    def says(self, event, check, **fields):
        for key, due in fields.items():
            found = event.get(key)
            self.require(found == due, check, f"{event['event']} has {key} {found}, not {due}")

    def answer(self, topic, side, **fields):
        """What a side answered; or None if it was not asked."""
        if self.comes_now("decided", topic=topic, **fields):
            return self.expect("sequence", "decided", side=side)["answer"]
        return None

    def one_of(self, check, topic, side, options):
        """A player is asked unless there is no choice."""
        if len(options) == 1 and not self.comes_now("decided", topic=topic):
            return options[0]
        chosen = self.expect(check, "decided", topic=topic, side=side)["answer"]
        self.insist(chosen in options, check, f"{chosen} is not among {options}")
        return chosen

    def draw(self, count):
        dice = self.dice[self.drawn : self.drawn + count]
        self.insist(len(dice) == count and {*dice} <= {*range(1, 7)}, "dice", f"{count} are due")
        self.drawn += count
        return dice

    def throw(self, text):
        return score(text, self.draw(throw(text)[0]))
