"""A scenario: the rules bound to a table and two armies."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sim.engine.bills import Bill
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking
from sim.engine.scenarios import TableScenario
from sim.games.wh40k import armies, sequence, victory
from sim.games.wh40k.catalogue import RULES, SECTIONS, built_in, checked, modes_of
from sim.games.wh40k.forces import Forces
from sim.games.wh40k.ground import Ground
from sim.games.wh40k.misspellings import misspellings
from sim.games.wh40k.schema import ScenarioSchema
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import COHERENCY
from terrain import Table
from terrain.validation import Schema


def _spelt_out(entry: Schema, beneath: dict[str, Any]) -> dict[str, Any]:
    """An entry without its defaults, but for those that overrule the built-in one `beneath`."""
    overruling = entry.model_dump(mode="json", include=set(beneath))
    return overruling | entry.model_dump(mode="json", exclude_defaults=True)


@dataclass(frozen=True, eq=False, repr=False)
class Scenario(TableScenario[Ground]):
    data: ScenarioSchema
    forces: Forces

    def ground_of(self, table: Table) -> Ground:
        return Ground(table, self.data.grounds)

    def start(self, seed: int) -> State:
        ground = self.ground_for(seed)
        state = State(
            self.forces, ground, self.forces.empty_board.among(ground.table.obstacles), self
        )
        state.command_points = {side: army.command_points for side, army in self.data.sides.items()}
        state.victory_points = dict.fromkeys(self.sides, 0)
        return state

    def activate(self, state: State, clerk: Clerk) -> Asking[None]:
        return sequence.activate(state, clerk)

    def concede(self, state: State, clerk: Clerk, side: str) -> None:
        victory.concede(state, clerk, side)

    def header(self, state: State) -> dict[str, Any]:
        table, squads = state.ground.table.to_json(), self.forces.squads.values()
        return {
            "sides": self.named_sides,
            "chain": COHERENCY,
            "unit": "in",
            "table": table,
            "floors": state.ground.storeys(),
            "models": [model.to_json() for model in self.forces.roll_call],
            "squads": [
                {"id": s.id, "name": s.name, "side": s.side, "points": s.points} for s in squads
            ],
            # The record must stand alone, so its table is spelt out, with no map file or layout.
            "setup": self._setup | {"table": table},
        }

    @cached_property
    def _setup(self) -> dict[str, Any]:
        """The scenario with only the figures and rules that it uses, each of them whole."""
        data, forces = self.data, self.forces
        squads, profiles = forces.squads.values(), {model.profile for model in forces.roll_call}
        detachments = {name for name in forces.detachments.values() if name}
        groups = {*detachments, *data.options.stratagems}
        used: dict[str, set[Any]] = {
            "weapons": {weapon.type for profile in profiles for weapon in profile.weapons},
            "profiles": {profile.id for profile in profiles},
            "datasheets": {squad.entry.datasheet for squad in squads},
            "grounds": set(data.grounds),
            "abilities": {name for squad in squads for name in squad.sheet.abilities},
            "stratagems": {name for name in data.stratagems if name.partition("/")[0] in groups}
            | {name for each in detachments for name in data.detachments[each].stratagems},
            "enhancements": {squad.entry.enhancement for squad in squads} - {None},
            "detachments": detachments,
        }
        rules = [getattr(data, section)[name] for section in RULES for name in used[section]]
        used["modes"] = {mode for rule in rules for mode in modes_of(rule)}
        given = data.model_dump(mode="json", exclude={*SECTIONS, "table"})
        for section in SECTIONS:
            # What the file added or changed stays too, since other entries may rely on it.
            given[section] = {
                name: _spelt_out(entry, built_in()[section].get(name, {}))
                for name, entry in getattr(data, section).items()
                if name in used[section] or entry != getattr(checked(), section).get(name)
            }
        return given

    def warnings(self) -> list[str]:
        notes = [*self.fixed.notes, *armies.warnings(self.data), *misspellings(self.data)]
        for side, army in self.data.sides.items():
            sheets = [squad.sheet for squad in self.forces.squads.values() if squad.side == side]
            idle = sorted({*army.unsupported, *(name for s in sheets for name in s.unsupported)})
            if idle:
                notes.append(
                    f"{self.name_of(side)} has rules that do nothing here: {', '.join(idle)}"
                )
        return notes

    def bills(self) -> dict[str, Bill]:
        return {side: armies.bill(self.data, self.forces, side) for side in self.sides}
