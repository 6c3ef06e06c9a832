"""What makes a set-up legal, and the search for room."""

import cmath
import math
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from geometry import TOLERANCE, Pose
from sim.engine.decisions import as_list, as_pose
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
from sim.games.wh40k.terms import Arrival, Entrance

PLACES, TRIES = 24, 96
# A try costs about the cube of a unit's size, so one that is larger than any real unit gets fewer.
_LARGEST_REAL_UNIT, _FEWEST_TRIES = 40, 4


class Perch(NamedTuple):
    """A model that is set up on an upper floor."""

    model: str
    pose: Pose
    floor: int


Places: TypeAlias = tuple[Pose | Perch | None, ...]
"""One for each living model of a unit, in order; None for a model that is left out."""


def spot_of(place: Pose | Perch) -> tuple[Pose, int]:
    return (place.pose, place.floor) if isinstance(place, Perch) else (place, 0)


class Usher:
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
                pose, floor = spot_of(place)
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
        tries = PLACES if self.arrival.entrance is Entrance.DISEMBARK else TRIES
        if (size := len(self.models) / _LARGEST_REAL_UNIT) > 1:
            tries = max(round(tries / size**2), _FEWEST_TRIES)
        return next(filter(None, (self.near(*aim) for aim in self.aims(tries))), None)
