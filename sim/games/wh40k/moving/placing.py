"""Setting a unit up: at deployment, from reserves, or out of a transport."""

import cmath
import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeAlias

from geometry import TOLERANCE, Pose
from sim.engine.clerk import Clerk
from sim.engine.decisions import Decision, Kind, as_list, as_pose, once
from sim.engine.errors import IllegalAnswerError
from sim.engine.spread import spread
from sim.games.wh40k.forces import Model
from sim.games.wh40k.kernels.bodies import Site
from sim.games.wh40k.kernels.settling import FAULTY, Wish, settle
from sim.games.wh40k.kernels.walking import margins
from sim.games.wh40k.moving import faults, sites
from sim.games.wh40k.moving.faults import amount, need_of
from sim.games.wh40k.moving.pens import Pen, pens_of
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import Arrival, Entrance, inches

_PLACES, _TRIES = 24, 96


class Perch(NamedTuple):
    """A model that is set up on an upper floor."""

    model: str
    pose: Pose
    floor: int


Places: TypeAlias = tuple[Pose | Perch | None, ...]
"""One for each living model of a unit, in order; None for a model that is left out."""


def _spot(place: Pose | Perch) -> tuple[Pose, int]:
    return (place.pose, place.floor) if isinstance(place, Perch) else (place, 0)


class _Usher:
    """Judges and finds places for one arrival, for as long as the state stays as it is."""

    def __init__(self, state: State, arrival: Arrival) -> None:
        self.state, self.arrival, self.models = state, arrival, state.models_of(arrival.unit)
        self.pens = pens_of(state, arrival) if self.models else []
        self.rule = self.pens[0].rule if self.pens else "Strategic Reserves"

    @cached_property
    def _site(self) -> Site:
        state, arrival = self.state, self.arrival
        site = sites.site_of(state, self.models, sites.foes_of(state, self.models[0].side))
        site.starts["role"] = 0
        if arrival.entrance is not Entrance.DISEMBARK:
            return site
        return site._replace(
            quarry=sites.bodies_of(site, [state.forces.models[str(arrival.transport)]])
        )

    def _empty(self, pen: Pen) -> Site:
        site = sites.afresh(self._site)
        site.movers["berth"] = pen.berth
        return site

    def read(self, answer: Any) -> Places:
        entries, count = as_list(answer, f"the set-up of {self.arrival.unit}"), len(self.models)
        if len(entries) != count:
            fault = f"{self.arrival.unit} needs {count} poses, not {len(entries)}"
            raise IllegalAnswerError(self.rule, fault)
        return tuple(map(self._read_one, self.models, entries))

    def _read_one(self, model: Model, entry: Any) -> Pose | Perch | None:
        """[x, y, facing], [x, y, facing, floor], [pose, floor] or [model, pose, floor]."""
        if entry is None:
            if self.arrival.partial:
                return None
            raise IllegalAnswerError(self.rule, f"{model.id} may not be left out")
        parts = as_list(entry, f"the pose of {model.id}")
        parts = parts[1:] if len(parts) == 3 and parts[0] == model.id else parts
        given, floor = (
            parts
            if len(parts) == 2 and isinstance(parts[0], list | tuple)
            else (parts[:3], parts[3])
            if len(parts) == 4
            else (parts, 0)
        )
        pose, floor = as_pose(given), faults.as_floor(floor)
        return Perch(model.id, pose, floor) if floor else pose

    def try_out(self, places: Places) -> tuple[Pen, Site]:
        """The pen that holds the unit. If none does, the refusal is for the nearest."""
        refusals = []
        for n, pen in enumerate(self.pens):
            site, first, outside = self._empty(pen), None, (TOLERANCE, "")
            for i, (model, place) in enumerate(zip(self.models, places, strict=True)):
                if place is None:
                    continue
                pose, floor = _spot(place)
                if (snag := sites.put(site, i, pose, floor)).fault:
                    first = first or faults.refusal(
                        self.state, model, snag, pen.rule, floor, pen.berth
                    )
                inside, far = margins(site, i, pen.low, pen.high)
                outside = max(outside, (-inside, model.id))
                if far > self.arrival.reach + TOLERANCE:
                    told = faults.over(far, self.arrival.reach)
                    fault = f"part of {model.id} is {told}, from {self.arrival.transport}"
                    first = first or IllegalAnswerError(pen.rule, fault)
            if outside[1] and not first:
                fault = f"{outside[1]} is {amount(outside[0])} outside {pen.name}"
                first = IllegalAnswerError(pen.rule, fault)
            if not first:
                faults.check_coherency(site, self.models)
                return pen, site
            refusals.append((outside[0], n, first))
        if not refusals:
            raise IllegalAnswerError(self.rule, f"{self.arrival.unit} has no way on to the table")
        raise min(refusals)[2]

    def _lodge(self, site: Site, i: int, pen: Pen, aim: complex, floor: int) -> Pose | Perch | None:
        """Put one more model down in coherency, as near to a point as there is room."""
        model, placed = self.models[i], site.movers["placed"]
        need = need_of(int(placed.sum()) + 1 if floor < 0 else len(self.models))
        top_floor = int(site.ends["floor"][placed].max(initial=max(floor, 0)))
        margin = complex(1, 1) * model.profile.reach
        low, high = pen.low + margin, pen.high - margin
        aim = complex(
            min(max(aim.real, low.real), high.real), min(max(aim.imag, low.imag), high.imag)
        )
        wish = Wish(
            aim,
            0.0,
            max(floor, 0),
            top_floor,
            need,
            walks=False,
            low=pen.low,
            high=pen.high,
            tether=float(self.arrival.reach),
        )
        for facing in (pen.facing, (pen.facing + 90) % 360)[: 1 if model.profile.radius else 2]:
            site.starts["heading"][i] = Pose(0, 0, facing).heading
            if settle(site, i, 0, wish) < FAULTY:
                at, floor = complex(site.ends["at"][i]), int(site.ends["floor"][i])
                pose = Pose(at.real, at.imag, facing)
                return Perch(model.id, pose, floor) if floor else pose
            placed[i] = False
        return None

    def one_more(self, places: Places, pen: Pen, site: Site) -> tuple[int, Pose | Perch] | None:
        """A model that has been left out though there is room for it, and where."""
        middle = complex(site.ends["at"][site.movers["placed"]].mean())
        for i, place in enumerate(places):
            if place is None and (found := self._lodge(site, i, pen, middle, -1)):
                return i, found
        return None

    def near(self, pen: Pen, point: complex, floor: int = 0) -> Places | None:
        site, found = self._empty(pen), list[Pose | Perch | None]([None] * len(self.models))
        # The largest bases go first, since they are the hardest to fit.
        for i in sorted(range(len(found)), key=lambda i: -self.models[i].profile.reach):
            found[i] = self._lodge(site, i, pen, point, floor)
            if found[i] is None and not self.arrival.partial:
                return None
        while any(found) and None in found:
            if not (more := self.one_more(tuple(found), *self.try_out(tuple(found)))):
                break
            found[more[0]] = more[1]
        return tuple(found) if any(found) else None

    def aims(self, count: int) -> Iterator[tuple[Pen, complex]]:
        for n in range(count if self.pens else 0):
            pen = self.pens[n % len(self.pens)]
            across, up = spread(n // len(self.pens))
            if self.arrival.entrance is Entrance.DISEMBARK:
                transport = self.state.forces.models[str(self.arrival.transport)]
                out = cmath.rect(transport.profile.reach + self.arrival.reach, math.tau * across)
                yield pen, self.state.poses[transport.id].at + out
            else:
                size = pen.high - pen.low
                yield pen, pen.low + complex(size.real * across, size.imag * up)

    @cached_property
    def anywhere(self) -> Places | None:
        """The first set-up that the whole search comes on."""
        tries = _PLACES if self.arrival.entrance is Entrance.DISEMBARK else _TRIES
        return next(filter(None, (self.near(*aim) for aim in self.aims(tries))), None)


def _where(place: Pose | Perch) -> str:
    pose, floor = _spot(place)
    return f"({inches(pose.x)}, {inches(pose.y)})" + f" on floor {floor}" * (floor > 0)


def setting_up(state: State, arrival: Arrival) -> Decision:
    """Asks for `Places`. None leaves the unit in reserve, or says that there is no room for it."""
    usher = _Usher(state, arrival)

    def check(answer: Any) -> Places | None:
        if answer is None or not any(places := usher.read(answer)):
            if arrival.entrance is not Entrance.RESERVES and (room := usher.anywhere):
                where = _where(next(filter(None, room)))
                raise IllegalAnswerError(usher.rule, f"there is room for {arrival.unit} at {where}")
            return None
        pen, site = usher.try_out(places)
        if more := usher.one_more(places, pen, site):
            fault = f"there is room for {usher.models[more[0]].id} at {_where(more[1])}"
            raise IllegalAnswerError(pen.rule, fault)
        return places

    def offer(pen: Pen, point: complex, floor: int = 0) -> Places:
        if not (places := usher.near(pen, point, floor)):
            raise IllegalAnswerError(pen.rule, "no room was found there")
        return places

    def proposals() -> list[Callable[[], Places | None]]:
        makers: list[Callable[[], Places | None]] = [lambda: usher.anywhere]
        if arrival.entrance is Entrance.DISEMBARK:
            return [*makers, *(partial(offer, *aim) for aim in usher.aims(_PLACES // 3))]
        makers += [partial(offer, *aim) for aim in usher.aims(_PLACES)]
        climbs = all(model.profile.keywords & sites.CLIMBERS for model in usher.models)
        for at, _, floors in sites.landmarks(state.ground)[:_TRIES]:
            for pen in (pen for pen in usher.pens if not _outside(pen, at)):
                makers += [
                    partial(offer, pen, at, n) for n in range(min(floors, 3) if climbs else 1)
                ]
        return [*makers, lambda: None] if arrival.entrance is Entrance.RESERVES else makers

    facts: dict[str, Any] = {"models": [model.id for model in usher.models], "arrival": arrival}
    side = state.side_of(arrival.unit)
    if arrival.entrance is Entrance.DEPLOY and not arrival.anywhere:
        facts["zone"] = state.zone(side)
    return Decision(Kind.POSE, side, "set-up", arrival.unit, check, once(proposals), facts)


def _outside(pen: Pen, point: complex) -> float:
    below, above = pen.low - point, point - pen.high
    return math.hypot(max(below.real, above.real, 0), max(below.imag, above.imag, 0))


def set_up(state: State, clerk: Clerk, arrival: Arrival, answer: Places | None) -> list[Model]:
    """Put a unit down as a checked answer says, and give the models that it leaves out."""
    models = state.models_of(arrival.unit)
    if answer is None:
        return models
    site, more = (
        sites.site_of(state, models),
        {"out_of": arrival.transport} if arrival.transport else {},
    )
    for i, (model, place) in enumerate(zip(models, answer, strict=True)):
        if place is not None:
            pose, floor = _spot(place)
            sites.put(site, i, pose, floor)
            state.place(model, pose, height := float(site.ends["height"][i]))
            told = [*pose, height] if height else [*pose]
            clerk.write("placed", state.turn, model=model.id, pose=told, **more)
    return [model for model, place in zip(models, answer, strict=True) if place is None]


def has_room(state: State, arrival: Arrival) -> bool:
    """For the whole unit; or for any of it, if the arrival is `partial`."""
    return _Usher(state, arrival).anywhere is not None


def poses_near(state: State, arrival: Arrival, point: complex, floor: int = 0) -> Places | None:
    """A legal set-up that is gathered as near to a point as can be, on a `floor` where it can."""
    usher = _Usher(state, arrival)
    pens = sorted(usher.pens, key=lambda pen: _outside(pen, point))
    return next(filter(None, (usher.near(pen, complex(point), floor) for pen in pens)), None)


def check_standing(state: State, model: Model, pose: Pose, floor: int = 0) -> float:
    """The height at which a model would stand, if the edge, terrain and other bases allow."""
    site = sites.site_of(state, [model])
    if (snag := sites.put(site, 0, pose, floor)).fault:
        raise faults.refusal(state, model, snag, "Setting Up", floor)
    return float(site.ends["height"][0])


def nearest_spot(
    state: State, model: Model, near: Pose, mates: Sequence[Model], *, unengaged: bool
) -> tuple[Pose, float] | None:
    """The legal pose nearest to another, in coherency with any `mates`, and its height."""
    unit = [model, *(mate for mate in mates if mate is not model and mate.id in state.poses)]
    site = sites.site_of(state, unit, sites.foes_of(state, model.side) if unengaged else ())
    site.starts["heading"][0], site.movers["placed"][1:] = near.heading, True
    top_floor = int(site.starts["floor"][1:].max(initial=0))
    wish = Wish(
        near.at, 0.0, 0, top_floor, need_of(len(unit)), walks=False, high=site.corner, exact=True
    )
    # If it cannot make the whole unit coherent, it is enough that it has neighbours itself.
    for mends in (True, False):
        if settle(site, 0, 0, wish._replace(mends=mends)) < FAULTY:
            at = complex(site.ends["at"][0])
            return Pose(at.real, at.imag, near.facing), float(site.ends["height"][0])
    return None


def wholly_within(state: State, models: Sequence[Model], other: Model, reach: float) -> bool:
    """Whether every part of some models' bases is within a distance of another's."""
    if not models:
        return True
    site = sites.site_of(state, models)
    site = site._replace(quarry=sites.bodies_of(site, [other]))
    return all(margins(site, i, 0j, 0j)[1] <= reach + TOLERANCE for i in range(len(models)))
