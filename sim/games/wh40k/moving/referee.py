"""What makes a unit's move legal."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from geometry import TOLERANCE, Pose
from geometry.kernels.layout import Records
from sim.engine.decisions import as_list
from sim.engine.errors import IllegalAnswerError
from sim.engine.paths import checked_path
from sim.games.wh40k.kernels import bodies as b
from sim.games.wh40k.kernels import company, settling, walking
from sim.games.wh40k.kernels.bodies import Site
from sim.games.wh40k.kernels.settling import Wish
from sim.games.wh40k.moving import faults, sites
from sim.games.wh40k.moving.faults import amount, over
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import CONTACT, VERTICAL, Errand, Gait, Move, Plan, inches

RULES = {
    Gait.STATIONARY: "Remain Stationary",
    Gait.NORMAL: "Normal Moves",
    Gait.ADVANCE: "Advance Moves",
    Gait.FALL_BACK: "Fall Back Moves",
    Gait.SCOUT: "Scouts",
    Gait.CHARGE: "Charging with a Unit",
    Gait.PILE_IN: "Pile In",
    Gait.CONSOLIDATE: "Consolidate",
}
IN_MELEE = (Gait.PILE_IN, Gait.CONSOLIDATE)
CLOSING = (Gait.CHARGE, *IN_MELEE)


class Referee:
    """Judges plans for one errand, for as long as the state stays as it is."""

    def __init__(self, state: State, errand: Errand) -> None:
        self.state, self.errand, self.rule = state, errand, RULES[errand.gait]
        self.models = sites.standing(state, [errand.unit])
        self.index = {model.id: i for i, model in enumerate(self.models)}
        self.side, self.need = state.side_of(errand.unit), faults.need_of(len(self.models))
        self.targets = tuple(dict.fromkeys(errand.targets)) if errand.gait is Gait.CHARGE else ()
        self.wanted = (1 << max(len(self.targets), 1)) - 1

    @cached_property
    def site(self) -> Site:
        """The unit before it moves, with the enemy as its quarry if it closes on them."""
        state, gait = self.state, self.errand.gait
        foes = sites.foes_of(state, self.side)
        hunted = foes if gait in IN_MELEE else sites.standing(state, self.targets)
        spared = set(hunted)
        site = sites.site_of(state, self.models, (foe for foe in foes if foe not in spared))
        movers = site.movers
        movers["most"] = [self.errand.reach.get(model.id, 0.0) for model in self.models]
        if gait is Gait.FALL_BACK:
            movers["solid"] &= ~b.FOE
        else:
            movers["shy"] = b.SHUNNED * ~movers["flies"]
        if gait is Gait.SCOUT:
            movers["berth"] = sites.KEEP_AWAY
        if not hunted:
            return site
        apart = sites.distances(site, site.starts, sites.bodies_of(site, hunted))
        if gait is Gait.CHARGE:
            quarry = sites.bodies_of(site, hunted)
            quarry["group"] = groups = [self.targets.index(state.unit_of(m)) for m in hunted]
            for group in dict.fromkeys(groups):
                unit = quarry["group"] == group
                apart[:, unit] = apart[:, unit].min(1, keepdims=True)
            return site._replace(quarry=quarry, bounds=apart)
        nearest = apart.min(1, keepdims=True)
        movers["most"][nearest[:, 0] <= CONTACT] = 0.0
        far = (
            (movers["most"] + site.starts["reach"])[:, None]
            + company.OVER_BARRICADE
            + VERTICAL * bool(state.feet)
        )
        matter = np.flatnonzero((apart <= np.maximum(far, nearest + TOLERANCE)).any(0))
        bounds = np.where(apart <= nearest + TOLERANCE, apart, -np.inf).take(matter, 1)
        quarry = sites.bodies_of(site, [hunted[q] for q in matter])
        return site._replace(quarry=quarry, bounds=bounds)

    @cached_property
    def to_objective(self) -> Site | None:
        """The same, for a consolidation towards the closest objective."""
        site, markers = sites.afresh(self.site), sites.markers_of(self.state)
        if self.errand.gait is not Gait.CONSOLIDATE or not len(markers):
            return None
        apart = sites.distances(site, site.starts, markers)
        closest = int(apart.min(0).argmin())
        if self.errand.free_reach is not None:
            site.movers["most"] = site.movers["most"].clip(max=self.errand.free_reach)
        which = slice(closest, closest + 1)
        return site._replace(quarry=markers[which], bounds=apart[:, which].copy())

    def top_floor(self, site: Site) -> int:
        """The highest floor that is worth climbing to, to close on the quarry."""
        highest = max(site.quarry["height"].max(initial=0.0), site.starts["height"].max())
        bodies = site.bodies
        return int(bodies["floor"][bodies["height"] <= highest].max()) if highest else 0

    def read(self, answer: Any) -> Plan:
        """An answer in the standard form, without the models that go nowhere."""
        moves: dict[str, Move] = {}
        for entry in as_list(answer, "a plan"):
            if len(parts := as_list(entry, "a move")) not in (2, 3):
                fault = f"{entry!r:.60} is not [model, path] or [model, path, floor]"
                raise IllegalAnswerError("Form of answer", fault)
            name, floor = parts[0], faults.as_floor(parts[2]) if len(parts) == 3 else 0
            if not isinstance(name, str) or name not in self.index:
                fault = f"{name!r:.60} is not among the models: {', '.join(self.index)}"
                raise IllegalAnswerError(self.rule, fault)
            if name in moves:
                raise IllegalAnswerError(self.rule, f"{name} moves twice")
            path = checked_path(name, self.state.poses[name], parts[1], self.rule, walks=True)
            moves[name] = Move(name, path, floor)
        return tuple(move for move in moves.values() if not self._stays(move))

    def _stays(self, move: Move) -> bool:
        return (
            len(move.path) == 1 and move.floor == self.site.starts["floor"][self.index[move.model]]
        )

    def try_out(self, plan: Plan) -> Site:
        """The unit after a plan. Refuses it for any fault but that a better move was possible."""
        site, costs = self._walked(plan)
        faults.check_coherency(site, self.models)
        if self.errand.gait in CLOSING:
            site = self._check_closing(plan, site, costs)
        self._check_errand(site)
        return site

    def _walked(self, plan: Plan) -> tuple[Site, list[float]]:
        site, first, costs = sites.afresh(self.site), None, []
        berth, pinned = float(site.movers["berth"][0]), site.movers["most"] == 0
        for turn, (name, path, floor) in enumerate(plan):
            i, most = self.index[name], self.errand.reach.get(name, 0.0)
            cost, way, spot, _ = sites.follow(site, i, turn, path, floor)
            if cost > most + TOLERANCE:
                raise IllegalAnswerError(self.rule, f"{name} moves {over(cost, most)}")
            if not first and pinned[i]:
                why = "is in base contact, and " if most else ""
                first = IllegalAnswerError(self.rule, f"{name} {why}may not move")
            if not first and (way.fault or spot.fault):
                snag = spot if spot.fault else way
                first = faults.refusal(self.state, self.models[i], snag, self.rule, floor, berth)
            costs.append(cost)
        if first:
            raise first
        for i in np.flatnonzero(~site.movers["placed"]).tolist():
            if self.errand.gait not in IN_MELEE:
                model, floor = self.models[i], int(site.starts["floor"][i])
                snag = sites.put(site, i, self.state.poses[model.id], floor)
                if snag.fault == b.TOO_NEAR:
                    raise faults.refusal(self.state, model, snag, self.rule, floor, berth)
            site.movers["placed"][i], site.movers["turn"][i] = True, len(plan)
        return site, costs

    def _check_closing(self, plan: Plan, site: Site, costs: Sequence[float]) -> Site:
        unit, engaged, goal = self.errand.unit, 0, "the closest enemy model"
        for i in range(len(self.models)):
            engaged |= company.note_ranges(site, i)
        if self.targets:
            goal = "a target"
        elif not engaged and (other := self.to_objective):
            most = self.errand.free_reach
            for move, cost in zip(plan, costs, strict=True):
                if most is not None and cost > most + TOLERANCE:
                    fault = f"{move.model} moves {over(cost, most)} unless the unit ends engaged"
                    raise IllegalAnswerError(self.rule, fault)
            site = site._replace(quarry=other.quarry, bounds=other.bounds)
            goal = list(self.state.objectives)[site.quarry["owner"][0]]
        for group in range(self.wanted.bit_length()):
            if not engaged >> group & 1 and (short := company.shortfall_of(site, group)):
                whom = self.targets[group] if self.targets else "any enemy"
                what = f"Engagement Range of {whom}" if hunts(site) else f"the range of {goal}"
                by = f"{amount(short + TOLERANCE)} " if short < np.inf else ""
                raise IllegalAnswerError(self.rule, f"{unit} ends {by}outside {what}")
        losses = (sites.distances(site, site.ends, site.quarry) - site.bounds).min(1)
        for move in plan:
            if (lost := losses[self.index[move.model]]) >= -TOLERANCE:
                fault = f"{move.model} must end closer to {goal}, not {amount(lost)} further"
                raise IllegalAnswerError(self.rule, fault)
        return site

    def _check_errand(self, site: Site) -> None:
        state, errand = self.state, self.errand
        if errand.closer_to:
            units = [sites.bodies_of(site, sites.standing(state, [u])) for u in errand.closer_to]
            losses = [
                _least(site, site.ends, u) - _least(site, site.starts, u) for u in units if len(u)
            ]
            if (lost := min(losses, default=0.0)) >= -TOLERANCE:
                whom = " or ".join(errand.closer_to)
                fault = f"{errand.unit} must end closer to {whom}, not {amount(lost)} further"
                raise IllegalAnswerError(self.rule, fault)
        if errand.haven:
            box, places = faults.box_of(state.zone(self.side)), range(len(self.models))
            outside = -min(walking.margins(site, i, *box)[0] for i in places)
            short = company.shortfall_of(site._replace(quarry=sites.markers_of(state)), 0)
            if outside > TOLERANCE and short:
                fault = f"{errand.unit} ends {amount(outside)} outside its deployment zone"
                more = (
                    f", and {amount(short)} out of range of an objective" if short < np.inf else ""
                )
                raise IllegalAnswerError(self.rule, fault + more)

    def planned(self, site: Site, i: int, facing: float | None = None) -> Move | None:
        """The move that a search has found for a model, which may begin with a pivot."""
        name, steps = self.models[i].id, site.movers["steps"][i]
        path = [self.state.poses[name]]
        if facing is not None:
            path.append(path[0]._replace(facing=facing))
        for at in site.paths[i, 1:steps].tolist():
            if abs(at - path[-1].at) > 1e-8:
                path.append(Pose(at.real, at.imag, path[-1].facing % 360))
        move = Move(name, tuple(path), int(site.ends["floor"][i]))
        return None if self._stays(move) else move

    def witness(self, plan: Plan, site: Site) -> tuple[Move, Plan, Site] | None:
        """A move into base contact that a model could have made, the rest doing just as they do.

        With it come the plan so amended, and the unit after that. `site` is the unit after `plan`.
        """
        if self.errand.gait not in CLOSING or not hunts(site):
            return None
        turns = {move.model: turn for turn, move in enumerate(plan)}
        wish = Wish(
            top_floor=self.top_floor(site), need=self.need, wanted=self.wanted, must_touch=True
        )
        apart = sites.distances(site, site.ends, site.quarry).min(1)
        able = (
            sites.distances(site, site.starts, site.quarry).min(1) <= site.movers["most"] + CONTACT
        )
        for i in np.flatnonzero(able & (apart > CONTACT)).tolist():
            name = self.models[i].id
            if name not in turns and not self.targets:
                continue
            turn = turns.get(name, len(plan))
            if settling.settle(site, i, turn, wish) < np.inf:
                if move := self.planned(site, i):
                    better = (*plan[:turn], move, *plan[turn + 1 :])
                    try:
                        return move, better, self.try_out(better)
                    except IllegalAnswerError:
                        pass
                site = self.try_out(plan)
        return None

    def check_contact(self, plan: Plan, site: Site) -> None:
        if found := self.witness(plan, site):
            name, path, floor = found[0]
            where = f"({inches(path[-1].x)}, {inches(path[-1].y)})" + f" on floor {floor}" * (
                floor > 0
            )
            fault = f"{name} must move into base contact, as it could at {where}"
            raise IllegalAnswerError(self.rule, fault)


def hunts(site: Site) -> bool:
    """Whether the quarry is the enemy, rather than an objective."""
    return not (len(site.quarry) and site.quarry["role"][0] & b.MARKER)


def _least(site: Site, these: Records, those: Records) -> float:
    return float(sites.distances(site, these, those).min())
