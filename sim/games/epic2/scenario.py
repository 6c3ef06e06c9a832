"""A scenario: the rules bound to a table and two armies."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sim.engine.bills import Bill
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking
from sim.engine.scenarios import TableScenario
from sim.games.epic2 import armies, sequence, victory
from sim.games.epic2.catalogue import idle_entries, is_built_in
from sim.games.epic2.forces import Forces
from sim.games.epic2.ground import Ground
from sim.games.epic2.schema import ScenarioSchema
from sim.games.epic2.state import State
from sim.games.epic2.terms import CHAIN
from sim.games.epic2.titans.condition import Condition
from terrain import Table


@dataclass(frozen=True, eq=False, repr=False)
class Scenario(TableScenario[Ground]):
    data: ScenarioSchema
    forces: Forces

    @cached_property
    def to_win(self) -> int:
        size = self.data.points or max(bill.total for bill in self.bills().values())
        return self.data.to_win or victory.points_to_win(size)

    def ground_of(self, table: Table) -> Ground:
        return Ground(table, self.data.grounds)

    def start(self, seed: int) -> State:
        ground = self.ground_for(seed)
        board = self.forces.empty_board.among(ground.walls)
        whole = {unit.id: Condition(0) for unit in self.forces.giants}
        return State(self.forces, ground, board, conditions=whole, scenario=self, bare=ground)

    def activate(self, state: State, clerk: Clerk) -> Asking[None]:
        return sequence.activate(state, clerk)

    def concede(self, state: State, clerk: Clerk, side: str) -> None:
        victory.concede(state, clerk, side)

    def header(self, state: State) -> dict[str, Any]:
        cards = self.forces.cards.values()
        return {
            "sides": self.named_sides,
            "chain": CHAIN,
            "table": state.ground.table.to_json(),
            "models": [unit.to_json() for unit in self.forces.roll_call],
            "cards": [
                {"id": card.id, "name": card.name, "side": card.side, "company": card.company}
                | card.figures.model_dump(
                    include={"break_point", "victory_points", "bounties", "mob"}
                )
                | {"models": [unit.id for unit in card.members]}
                for card in cards
            ],
            # The record must stand alone, so its table is spelt out, with no map file or layout.
            "setup": self._setup | {"table": state.bare.table.to_json()},
        }

    @cached_property
    def _setup(self) -> dict[str, Any]:
        """The scenario with only the figures that it uses, each of them whole."""
        data, given = self.data, self.data.model_dump(mode="json")
        entries = [entry for side in data.sides.values() for entry in side.cards]
        troops = {unit.troop.id: unit.troop for unit in self.forces.roll_call}
        armed = [unit.troop.figures for unit in self.forces.roll_call]
        used = {
            "cards": {entry.card for entry in entries},
            "troops": troops.keys(),
            "hulls": {troop.figures.hull for troop in troops.values()},
            "weapons": {w for each in armed for w in (*each.weapons, *each.mounts.values())},
        }
        for section, names in used.items():
            # What the file added or changed stays too, since other entries may rely on it.
            given[section] = {
                name: entry
                for name, entry in given[section].items()
                if name in names or not is_built_in(data, section, name)
            }
        return given

    def warnings(self) -> list[str]:
        notes = [*self.fixed.notes, *idle_entries(self.data)]
        for side in self.sides:
            own = [each for each in self.forces.detachments.values() if each.side == side]
            for army, name in (("orks", "Orks"), ("guard", "Guard")):
                kin = [each for each in own if each.army == army]
                if kin and not any(each.command or each.members[0].troop.gargant for each in kin):
                    notes.append(
                        f"{self.name_of(side)} has no command unit to give its {name} orders"
                    )
        return notes

    def bills(self) -> dict[str, Bill]:
        return {side: armies.bill(self.data, side) for side in self.sides}
