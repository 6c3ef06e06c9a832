"""Finding legal moves for a whole unit.

Models are placed one at a time, each as well as can be beside those before it. If that leaves the
unit out of coherency or out of range, they are placed again in turn until it is mended. The referee
has the last word on every plan.
"""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sim.games.wh40k.kernels import bodies as b
from sim.games.wh40k.kernels import company, detours
from sim.games.wh40k.kernels.bodies import Site
from sim.games.wh40k.kernels.settling import Wish
from sim.games.wh40k.moving import sites
from sim.games.wh40k.moving.drafts import Draft
from sim.games.wh40k.moving.referee import CLOSING, Referee, hunts
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import CONTACT, Errand, Gait, Plan


class Style(NamedTuple):
    """One way to go about closing on the enemy."""

    thrift: float = 0.01
    lean: complex | None = None
    """A point that the models would rather be near."""
    skip: int = 0
    """How many of the models that could lead the way to each target are passed over."""
    backwards: bool = False
    """Whether the nearest target is seen to first, rather than the farthest."""
    together: bool = False
    """Whether the unit stays coherent as each model moves."""
    turn: float | None = None
    """Bases that are not round first pivot, to face so many degrees from the enemy."""


PLAIN, WRAPPING = Style(), Style(thrift=-0.01)
_STUBBORN = (
    Style(together=True),
    Style(backwards=True, skip=1),
    Style(backwards=True),
    Style(skip=2),
)
_TURNING = tuple(Style(turn=degrees) for degrees in (0, 90, 30, -30, 60, -60))


class Search:
    """Legal plans for one errand."""

    def __init__(self, referee: Referee) -> None:
        self.referee = referee
        self._round = all(model.profile.radius for model in referee.models)
        self._closed: dict[tuple[Style, bool], tuple[Plan, Site] | None] = {}
        self._hopeless = False

    def towards(self, goal: complex, floor: int = 0, stop_short: float = 0.0) -> Plan | None:
        referee = self.referee
        if not referee.models:
            return None
        if referee.errand.gait in CLOSING:
            return self.closing(Style(lean=goal)) or self.any_closing
        found = [
            self._march(goal, floor, stop_short, turn) for turn in (False, True)[: 2 - self._round]
        ]
        plans = [
            (round(abs(site.ends["at"] - goal).mean(), 1), n, plan)
            for n, (plan, site) in enumerate(filter(None, found))
        ]
        return min(plans)[2] if plans else None

    def _march(
        self, goal: complex, floor: int, short: float, turn: bool
    ) -> tuple[Plan, Site] | None:
        referee = self.referee
        falls_back = referee.errand.gait is Gait.FALL_BACK
        top_floor = max(floor, int(referee.site.starts["floor"].max()))
        for careful in (True, False):
            draft = Draft(referee, referee.site)
            site, solid = draft.site, draft.site.movers["solid"]
            if not draft.free or (turn and not draft.face(goal)):
                return None
            if falls_back and careful:
                solid[~site.movers["flies"]] |= b.FOE
            apart = abs(site.starts["at"] - goal)
            lead = min(draft.free, key=apart.__getitem__)
            stop = goal + (site.starts["at"][lead] - goal) * short / max(apart[lead], 1e-9)
            aim = detours.waypoint(site, lead, complex(stop)) if careful else stop
            wish = Wish(aim, 0.0, floor, top_floor, referee.need)
            wishes = [
                wish._replace(aim=goal, short=short + model.profile.reach)
                if short and aim == stop
                else wish
                for model in referee.models
            ]
            apart, score = abs(site.starts["at"] - aim), math.inf
            # The second try begins at the back, so that nobody is left behind.
            for i in sorted(draft.free, key=apart.__getitem__, reverse=not careful):
                if (score := draft.place(i, wishes[i])) == math.inf and falls_back:
                    solid[i] &= ~b.FOE
                    score = draft.place(i, wishes[i])
                if score == math.inf:
                    break
            if score < math.inf and draft.mended(score, wishes) and (found := draft.finished()):
                return found
        return None

    def closing(self, style: Style) -> Plan | None:
        """A charge, or a pile-in or consolidation that ends engaged."""
        found = self._close(style)
        return found[0] if found else None

    @cached_property
    def any_closing(self) -> Plan | None:
        """The first legal charge, pile-in or consolidation that the whole search comes on."""
        return next((plan for plan, _ in self._closings(enough=1) if plan), None)

    @cached_property
    def engages(self) -> bool:
        """Whether the unit can end its move engaged."""
        return company.shortfall_of(self.referee.site, 0) == 0 or any(
            hunts(site) for _, site in self._closings(enough=1)
        )

    def best_first(self) -> list[Plan]:
        """By how many models end in range, and then in base contact."""

        def merit(found: tuple[Plan, Site]) -> tuple[int, int]:
            site = found[1]
            touching = sites.distances(site, site.ends, site.quarry).min(1) <= CONTACT
            return int(np.count_nonzero(site.movers["engages"])), int(touching.sum())

        ranked = sorted(self._closings(enough=2), key=merit, reverse=True)
        return list(dict.fromkeys(plan for plan, _ in ranked if plan))

    def _closings(self, enough: int) -> Iterator[tuple[Plan, Site]]:
        """The first few styles are always tried, and others only until one has worked."""
        referee, any_found = self.referee, False
        if not referee.models:
            return
        styles = (PLAIN, WRAPPING, *_STUBBORN, *_TURNING * (not self._round))
        for n, style in enumerate(styles):
            if (n < enough or not any_found) and (found := self._close(style)):
                any_found = True
                yield found
        if not any_found and referee.to_objective and company.shortfall_of(referee.site, 0):
            yield from filter(None, (self._close(s, objective=True) for s in (PLAIN, _STUBBORN[0])))

    def _close(self, style: Style, objective: bool = False) -> tuple[Plan, Site] | None:
        if (style, objective) not in self._closed:
            site = self.referee.to_objective if objective else self.referee.site
            vain = self._hopeless and style.turn is None and not objective
            found = self._closed_on(site, style) if site and len(site.quarry) and not vain else None
            self._closed[style, objective] = found
        return self._closed[style, objective]

    def _closed_on(self, site: Site, style: Style) -> tuple[Plan, Site] | None:
        referee, draft = self.referee, Draft(self.referee, site)
        apart = sites.distances(site, site.starts, site.quarry)
        nearest = complex(site.quarry["at"][apart.min(0).argmin()])
        if not draft.free or (style.turn is not None and not draft.face(nearest, style.turn)):
            return None
        wish = Wish(
            aim=nearest if style.lean is None else style.lean,
            top_floor=referee.top_floor(site),
            need=referee.need,
            wanted=referee.wanted,
            leans=0.0 if style.lean is None else 0.05,
            thrift=style.thrift,
        )
        queue, score = sorted(draft.free, key=apart.min(1).__getitem__), math.inf
        if style.together:
            for turn, i in enumerate(queue):
                draft.hold(i, turn)
        elif not self._lead(draft, wish, style):
            return None
        for i in [i for i in queue if i not in draft.order]:
            if (score := draft.place(i, wish)) == math.inf:
                return None
        if score == math.inf:
            score = draft.place(draft.order[-1], wish)
        return draft.finished() if draft.mended(score, [wish] * len(apart)) else None

    def _lead(self, draft: Draft, wish: Wish, style: Style) -> bool:
        """Send one model into range of each target. False if one is out of everybody's reach."""
        site, movers = draft.site, draft.site.movers
        apart = sites.distances(site, site.starts, site.quarry)
        slack = company.OVER_BARRICADE + (site.quarry["height"].max() + site.starts["height"].max())
        groups = range(wish.wanted.bit_length())
        gaps = [apart[:, site.quarry["group"] == g].min(1, initial=np.inf) for g in groups]
        for g in sorted(groups, key=lambda g: gaps[g].min(), reverse=not style.backwards):
            if (movers["engages"][movers["placed"]] >> g & 1).any():
                continue
            able = [
                i
                for i in draft.free
                if gaps[g][i] <= movers["most"][i] + slack + site.quarry["range"][0]
            ]
            idle = sorted((i for i in able if i not in draft.order), key=gaps[g].__getitem__)
            skip = style.skip % max(len(idle), 1)
            for i in idle[skip:] + idle[:skip]:
                placed = draft.place(i, wish._replace(wanted=1 << g)) < math.inf
                if placed and movers["engages"][i] >> g & 1:
                    break
                draft.take_back(i)
            else:
                if len(idle) == len(able):
                    self._hopeless |= not draft.order and style.turn is None and hunts(site)
                    return False
        return True


def plan_towards(
    state: State, errand: Errand, goal: complex, *, floor: int = 0, stop_short: float = 0.0
) -> Plan | None:
    """A legal plan that brings a unit as near to a point as it can; empty if it is there already.

    Models end on a `floor` of a ruin where they can, and try to keep their bases `stop_short` of
    the point. A charge, pile-in or consolidation leans towards it as far as its rules allow.
    """
    return Search(Referee(state, errand)).towards(complex(goal), floor, float(stop_short))


def charge_plans(state: State, errand: Errand) -> list[Plan]:
    """Legal charges, pile-ins or consolidations, best first. A charge that fails has none."""
    return Search(Referee(state, errand)).best_first()
