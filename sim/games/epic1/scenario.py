"""A scenario: the rules bound to a table, two forces and their aims."""

from dataclasses import dataclass
from typing import Any

from sim.engine.bills import Bill
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking
from sim.engine.scenarios import TableScenario
from sim.games.epic1 import points, sequence, victory
from sim.games.epic1.catalogue import built_in, idle_entries
from sim.games.epic1.figures import TitanSchema
from sim.games.epic1.forces import Forces
from sim.games.epic1.kernels.formations import CHAIN
from sim.games.epic1.schema import ScenarioSchema, SideSchema
from sim.games.epic1.state import State
from sim.games.epic1.terms import Status
from sim.games.epic1.titans import design
from sim.games.epic1.town import misspelt_kinds
from terrain import Feature, Table


@dataclass(frozen=True, eq=False, repr=False)
class Scenario(TableScenario[Table]):
    data: ScenarioSchema
    forces: Forces

    @property
    def to_place(self) -> list[Feature]:
        """The pieces that the players put down."""
        return self.loose if self.data.table.layout == "players" else []

    def rules_for(self, side: str) -> SideSchema:
        return self.data.sides[side]

    def ground_of(self, table: Table) -> Table:
        return table

    def start(self, seed: int) -> State:
        table = self.ground_for(seed)
        reserves = list(self.forces.detachments)
        state = State(
            self.forces, table, self.forces.board(table), scenario=self, reserves=reserves
        )
        state.set_status(
            Status.COMMANDER, [u.id for u in self.forces.units.values() if u.commander]
        )
        return state

    def activate(self, state: State, clerk: Clerk) -> Asking[None]:
        return sequence.activate(state, clerk)

    def concede(self, state: State, clerk: Clerk, side: str) -> None:
        victory.concede(state, clerk, side)

    def header(self, state: State) -> dict[str, Any]:
        table = state.table.to_json()
        # The record must stand alone, so its table is spelt out, with no map file or layout.
        spelt_out = table
        if self.to_place:
            pieces = [piece.to_json() for piece in self.to_place]
            spelt_out = self.fixed.to_json() | {"layout": "players", "pieces": pieces}
        return {
            "sides": self.named_sides,
            "chain": CHAIN,
            "table": table,
            "models": [unit.to_json() for unit in self.forces.units.values()],
            # Empty keys are kept, or a built-in card of the same name would fill them on replay.
            "setup": self.data.model_dump(mode="json") | {"table": spelt_out},
        }

    def warnings(self) -> list[str]:
        notes, forces = list(self.fixed.notes), self.forces
        notes += misspelt_kinds([*self.fixed.features, *self.loose])
        notes += idle_entries(self.data)
        for side in self.sides:
            notes += points.irregularities(self.data, side)
            own, enemies = (
                {unit.card for unit in forces.units.values() if (unit.side == side) is mine}
                for mine in (True, False)
            )
            guns = [gun for card in own for gun in forces.armoury.guns[card.id]]
            fights = any(card.infantry for card in own)
            if not (
                fights or all(c.infantry for c in enemies) or any(not g.at_infantry for g in guns)
            ):
                notes.append(f"{self.name_of(side)} has no weapon that can harm a vehicle")
            rules = self.rules_for(side)
            if rules.support and not any(
                unit.commander
                and (forces.detachments[unit.detachment].reserve or not rules.support_with_reserves)
                for unit in forces.units.values()
                if unit.side == side
            ):
                notes.append(f"{self.name_of(side)} has no commander who can call up its support")
            if over := points.overspent(self.data, side):
                risk = f"loses a detachment on {points.loses_on(over)}+"
                notes.append(f"{self.name_of(side)} is {over} points over, and {risk}")
        return notes

    def bills(self) -> dict[str, Bill]:
        return {side: points.bill(self.data, side) for side in self.sides}

    def designs(self) -> dict[str, tuple[int, str]]:
        data, cards, found = self.data, built_in()["titans"], {}
        for name, given in data.titans.items():
            if name not in cards or given != TitanSchema(**cards[name]):
                card = design.make_titan(name, 0, given, data)
                missiles = design.missile_cost(design.fittings(given, data.weapons))
                told = f"{card.name}, speed {card.advance:g}/{card.charge:g}"
                found[name] = card.rating, told + f", and {missiles} for missiles" * bool(missiles)
        return found
