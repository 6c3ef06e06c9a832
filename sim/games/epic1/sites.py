"""Where a detachment or a counter may set up ("Preparing for Battle")."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from geometry import TOLERANCE, Pose
from geometry.outlines import corners_of
from sim.engine.errors import IllegalAnswerError
from sim.games.epic1 import contacts, placing
from sim.games.epic1.advanced import markers
from sim.games.epic1.forces import Unit
from sim.games.epic1.schema import SetUpSchema
from sim.games.epic1.state import State
from terrain.zones import Band, Circle

RULE = "Setting Up"

_WIDENINGS = (6, 12, 24, 48, 96)
_MOST_BUILDINGS_ON_THE_MENU = 60


@dataclass(frozen=True)
class Site:
    zone: Band | Circle
    rules: SetUpSchema

    def eased(self) -> Iterator[tuple[float, Site]]:
        """For when there is no room: this site out of doors, and then wider by so much."""
        zone, rules = self.zone, self.rules.model_copy(update={"in_buildings": False})
        last = Site(zone, rules)
        if self.rules.in_buildings:
            yield 0, last
        for more in _WIDENINGS:
            gaps = {"from_enemy": rules.from_enemy, "from_buildings": rules.from_buildings}
            nearer = rules.model_copy(update={key: max(n - more, 0) for key, n in gaps.items()})
            if isinstance(zone, Band):
                site = Site(replace(zone, depth=zone.depth + more), nearer)
            else:
                site = Site(replace(zone, radius=zone.radius + more), nearer)
            if nearer == last.rules and site.zone.outline.equals(last.zone.outline):
                return  # it has the whole table already
            yield more, (last := site)

    def why_not_in(self, state: State, unit: Unit, building: str) -> str:
        """What is wrong with a building to set up in, if anything."""
        outline = state.town.features[building].outline
        if fault := markers.why_closed(state, building):
            return fault
        beyond = min(map(self.zone.excess, corners_of(outline)))
        if self.rules.near == "own-half":
            beyond = self.zone.excess(complex(*outline.centroid.coords[0])) + 2 * TOLERANCE
        if beyond > TOLERANCE:
            return f"{building} must be {self.zone}, and is {beyond:.2f} cm out"
        for enemy in state.enemies_of(unit) if (least := self.rules.from_enemy) else ():
            gap = contacts.gap_to_terrain(state, enemy.figure, state.poses[enemy.id], building)
            if gap < least - TOLERANCE:
                return f"{building} is {gap:.2f} cm from {enemy.id}, least {least:g} cm"
        return ""

    def put(self, trial: State, unit: Unit, pose: Pose) -> None:
        """Put a model down, or say why it may not set up there."""
        pose, building = placing.room_at(trial, unit, pose)
        if self.rules.in_buildings:
            fault = (
                self.why_not_in(trial, unit, building)
                if building
                else f"{unit.id} must be in a building"
            )
        else:
            fault = markers.why_closed(trial, building) if building else ""
            fault = fault or self._why_not_at(trial, unit, pose)
        if fault:
            raise IllegalAnswerError(RULE, fault)
        placing.settle(trial, unit, pose, RULE)
        placing.check_out_of_the_way(trial, unit, RULE)

    def _why_not_at(self, trial: State, unit: Unit, pose: Pose) -> str:
        at, heading, rules = pose.at, pose.heading, self.rules
        beyond = max(self.zone.excess(at + corner * heading) for corner in unit.card.corners)
        if (beyond := beyond + unit.card.radius) > TOLERANCE:
            return f"{unit.id} must be {self.zone}, and is {beyond:.2f} cm out"
        for enemy in trial.enemies_of(unit) if rules.from_enemy else ():
            if (
                gap := trial.board.gap(unit.figure, pose, enemy.figure)
            ) < rules.from_enemy - TOLERANCE:
                return f"{unit.id} is {gap:.2f} cm from {enemy.id}, least {rules.from_enemy:g} cm"
        for building in trial.town.buildings if rules.from_buildings else ():
            gap = contacts.gap_to_terrain(trial, unit.figure, pose, building)
            if gap < rules.from_buildings - TOLERANCE:
                return (
                    f"{unit.id} is {gap:.2f} cm from {building}, least {rules.from_buildings:g} cm"
                )
        return ""

    def buildings(self, state: State, unit: Unit) -> list[str]:
        """Some buildings that a stand may set up in."""
        held = state.held_by(state.forces.enemy(unit.side))
        middle = self.zone.spot(0.5, 0.5)
        near = (
            placing.buildings_near(state, unit.card, middle, math.inf) if unit.card.infantry else []
        )
        able = (
            name for name in near if name not in held and not self.why_not_in(state, unit, name)
        )
        return [name for name, _ in zip(able, range(_MOST_BUILDINGS_ON_THE_MENU), strict=False)]
