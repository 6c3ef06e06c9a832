"""Which events make one step of a film, and when each of them is shown."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import accumulate, pairwise
from typing import NamedTuple

from geometry import Pose
from geometry.poses import turn_between
from sim.engine.clerk import Event
from sim.engine.moments import Moment
from sim.render.films.format import Frame, Line, Sprite
from sim.render.tableau import Tableau


class Act(Enum):
    SET_UP = auto()
    NEW_TURN = auto()
    MOVE = auto()
    FIRE = auto()
    FIGHT = auto()
    NEWS = auto()
    END = auto()


_ACTS = {
    **dict.fromkeys(("marched", "moved", "placed", "embarked"), Act.MOVE),
    **dict.fromkeys(("aimed", "fired", "bombarded", "template", "launched", "supported"), Act.FIRE),
    **dict.fromkeys(
        ("assault", "blow", "fought", "scaled", "rammed", "overran", "stomped"), Act.FIGHT
    ),
    "ended": Act.END,
}
_PART_OF_A_MOVE = ("rammed", "overran", "stomped")
_SUBJECTS = ("model", "target", "vehicle", "out_of", "by", "marker", "building", "under", "models")

# Milliseconds, in a battle that is small enough to be in no hurry.
_SHOT, _LOSS, _LINE, _REST = 600, 500, 350, 200
_SHORTEST = {Act.SET_UP: 1500, Act.NEW_TURN: 900, Act.END: 1500}
_SETTING_OFF, _EACH_CM, _LONGEST_MOVE = 300, 50, 1300
_DEGREES_FOR_A_CM = 18.0
_UNHURRIED_MODELS, _MOST_HURRY, _SIDES_MOVE_AS_ONE = 16, 16.0, 4.0
_UNHURRIED_SQUADS = 8
_CASUALTY, _VOLLEY = 150, 1100


class Pace(NamedTuple):
    """The more models there are, the less time each event gets."""

    hurry: float
    by_squad: bool = False

    @classmethod
    def of(cls, models: int, squads: int = 0) -> "Pace":
        """Squads act as one, so it is they that count."""
        if squads:
            return cls(min(max(squads / _UNHURRIED_SQUADS, 1.0), _SIDES_MOVE_AS_ONE - 1), True)
        return cls(min(max(models / _UNHURRIED_MODELS, 1.0), _MOST_HURRY))

    @property
    def by_side(self) -> bool:
        """Whether all the detachments of a side move together."""
        return self.hurry >= _SIDES_MOVE_AS_ONE

    def beat(self, usual: int) -> int:
        return round(usual / self.hurry)

    def drive(self, path: Sequence[Pose], start: int) -> list[Frame]:
        """Frames along a path. Its facings run on past 360, so that each pivot is the short way."""
        pivots = [turn_between(a.facing, b.facing) for a, b in pairwise(path)]
        runs = [math.dist(a[:2], b[:2]) for a, b in pairwise(path)]
        legs = (run + abs(turn) / _DEGREES_FOR_A_CM for run, turn in zip(runs, pivots, strict=True))
        efforts = list(accumulate(legs, initial=0.0))
        lasts = min(_SETTING_OFF + _EACH_CM * efforts[-1], _LONGEST_MOVE) / self.hurry**0.15
        facings = accumulate(pivots, initial=path[0].facing)
        return [
            Frame(start + round(lasts * effort / (efforts[-1] or 1)), pose.x, pose.y, facing)
            for pose, facing, effort in zip(path, facings, efforts, strict=True)
        ]


def act_of(event: Event, during: Act | None, later: Iterable[Event]) -> Act:
    """What an event is part of. Snap fire, and what is driven over, are part of the move."""
    act = _ACTS.get(event["event"], Act.NEWS)
    if (
        not event["turn"]
        and event["event"] not in ("marched", "moved")
        and act in (Act.MOVE, Act.NEWS)
    ):
        return Act.SET_UP
    if during is Act.MOVE and event["event"] == "template":
        # Only what follows a template says whether it is snap fire.
        after = next((e for e in later if e["event"] not in ("template", "decided")), {})
        return Act.NEWS if after.get("snap") or after.get("event") == "moved" else act
    interrupts = event.get("snap") or event["event"] in _PART_OF_A_MOVE
    return Act.NEWS if during is Act.MOVE and interrupts else act


def subjects_of(event: Event, before: Moment) -> set[str]:
    """The models, markers and buildings that an event is about, and their transports."""
    named = set(_names([event.get(key) for key in _SUBJECTS]))
    if event["event"] == "status":  # it lists all who have it, and not who gained or lost it
        named ^= before.statuses.get(event["status"], set())
    return named | {before.aboard[name] for name in named if name in before.aboard}


def _names(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _names(each)


@dataclass
class Take:
    """A step that is still being filmed.

    Moves all begin together, and other events follow one another. Whatever happens to any one
    model keeps the order of the record, so snap fire finds its target where the record has it.
    """

    act: Act
    turn: int
    start: int
    actor: str | None = None
    side: str | None = None
    phase: str = ""
    lines: list[Line] = field(default_factory=list)
    passing: list[Sprite] = field(default_factory=list)
    """What will fade once the step is over."""
    _busy: dict[str, int] = field(default_factory=dict)
    _queue: int = 0

    def concerns(self, subjects: set[str]) -> bool:
        return not subjects.isdisjoint(self._busy)

    def _free(self, subjects: Iterable[str]) -> int:
        """The first time that none of them has anything else to do."""
        return max((self._busy.get(name, 0) for name in subjects), default=0) or self.start + 1

    def hold(self, subjects: Iterable[str], until: int) -> None:
        self._busy |= {name: max(until, self._busy.get(name, 0)) for name in subjects}

    def schedule(
        self, event: Event, news: Tableau, subjects: set[str], pace: Pace, *, told: bool
    ) -> tuple[int, int]:
        """When an event is shown, and for how long it keeps the next one waiting."""
        at = self._free(subjects)
        if _ACTS.get(event["event"]) is Act.MOVE or (event["event"] == "status" and not told):
            self.hold(subjects, at)
            return at, 0
        usual = _LOSS if news.losses else _LINE * told
        if pace.by_squad:  # a volley has one line, which tells of all its casualties
            usual = _VOLLEY if told else _CASUALTY * bool(news.losses)
        if news.shots or news.templates or news.calls or news.incidents:
            usual = max(usual * pace.by_squad, _SHOT)
        lasts = 0 if self.act is Act.SET_UP else pace.beat(usual)
        at = max(at, self._queue)
        self._queue = at + lasts
        self.hold(subjects, self._queue)
        return at, lasts

    @property
    def latest(self) -> int:
        return max(self._queue, self._free(self._busy))

    def end(self, pace: Pace) -> int:
        return max(self.latest + pace.beat(_REST), self.start + _SHORTEST.get(self.act, 0))
