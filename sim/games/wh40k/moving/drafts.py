"""A unit's plan in the making, as its models are placed one at a time."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from geometry.poses import bearing
from sim.engine.errors import IllegalAnswerError
from sim.games.wh40k.kernels import company
from sim.games.wh40k.kernels.bodies import Site
from sim.games.wh40k.kernels.settling import FAULTY, Wish, settle
from sim.games.wh40k.moving import sites
from sim.games.wh40k.moving.referee import Referee
from sim.games.wh40k.terms import Plan

_MOST_ROUNDS = 40


class Draft:
    def __init__(self, referee: Referee, site: Site) -> None:
        self.referee, self.site = referee, sites.afresh(site)
        self.order: list[int] = []
        self.facings: dict[int, float] = {}
        movers = self.site.movers
        self.free: list[int] = np.flatnonzero(movers["most"] > 0).tolist()
        for i in np.flatnonzero(movers["most"] <= 0).tolist():
            self.hold(i, -1)

    def hold(self, i: int, turn: int) -> None:
        """Count a model as placed where it starts."""
        movers = self.site.movers
        movers["placed"][i], movers["turn"][i], movers["steps"][i] = True, turn, 1
        company.note_ranges(self.site, i)

    def face(self, point: complex, degrees: float = 0.0) -> bool:
        """Pivot the bases that are not round, where they have room. Says whether any did."""
        site, referee = self.site, self.referee
        for i in (i for i in self.free if not referee.models[i].profile.radius):
            start = referee.state.poses[referee.models[i].id]
            pose = start._replace(facing=round(bearing(point - start.at) + degrees, 6) % 360)
            trial = sites.afresh(site)
            cost, snag, *_ = sites.follow(trial, i, 0, (start, pose), int(site.starts["floor"][i]))
            turns = abs(pose.heading - start.heading) > 1e-3
            if turns and not snag.fault and cost <= site.movers["most"][i]:
                site.starts["heading"][i] = site.ends["heading"][i] = pose.heading
                site.movers["most"][i] -= cost
                self.facings[i] = pose.facing
        return bool(self.facings)

    def place(self, i: int, wish: Wish) -> float:
        if i not in self.order:
            self.order.append(i)
        return settle(self.site, i, self.order.index(i), wish)

    def take_back(self, i: int) -> None:
        self.order.remove(i)
        self.site.ends[i], self.site.movers["placed"][i] = self.site.starts[i], False

    def mended(self, score: float, wishes: Sequence[Wish]) -> bool:
        """Place the models again, the last first, for as long as that helps.

        Once all are placed, the score of the latest tells of the faults of the whole unit.
        """
        for _ in range(_MOST_ROUNDS):
            before = score
            for i in self.order[::-1]:
                if score < FAULTY:
                    return True
                score = min(self.place(i, wishes[i]), score)
            if not score < before - 0.02 * FAULTY:
                break
        return score < FAULTY

    def finished(self) -> tuple[Plan, Site] | None:
        """The plan, with every model in base contact that must be, if the referee allows it."""
        referee = self.referee
        moves = (referee.planned(self.site, i, self.facings.get(i)) for i in self.order)
        plan = tuple(move for move in moves if move)
        with suppress(IllegalAnswerError):
            site = referee.try_out(plan)
            while found := referee.witness(plan, site):
                _, plan, site = found
            return plan, site
        return None
