"""What every step of a campaign works with: the roster, its dice and its prices."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from sim.engine.dice import Dice, stream
from sim.engine.errors import UnknownNameError
from sim.games.epic1.campaign.roster import Crew, Hulk, Order, Roster, Titan
from sim.games.epic1.catalogue import with_built_ins
from sim.games.epic1.figures import TitanSchema
from sim.games.epic1.schema import RulesSchema
from sim.games.epic1.titans import design
from terrain import FileError
from terrain.spelling import spelt_as
from terrain.validation import refuse, unknown, validated

Listed = TypeVar("Listed", bound=Order | Titan | Crew | Hulk)


class Forge:
    """Unless `dice` are given, each throw follows from the roster, so a stop changes nothing."""

    def __init__(
        self, roster: Roster, source: Path = Path("the roster"), dice: Dice | None = None
    ) -> None:
        self.roster, self.source, self._dice = roster, source, dice
        given = {key: value for key, value in self.scenario.items() if key != "turn_limit"}
        self.rules = validated(RulesSchema, with_built_ins(given, source), source)
        if self.rules.table.map is not None:
            raise FileError(f"{source}: rules.table.map: a roster stands alone, and opens no map")
        refuse(design.design_faults(self.rules), source)

    @property
    def scenario(self) -> dict[str, Any]:
        """The part of a scenario file that is the same for every battle."""
        return {"version": 1, "game": self.roster.game, **self.roster.rules}

    def roll(self) -> int:
        self.roster.throws += 1
        if self._dice:
            return self._dice.roll()
        return int(6 * stream(self.roster.seed, f"throw {self.roster.throws}").random()) + 1

    def tell(self, order: Order, text: str) -> None:
        self.roster.reports[-1].downtime.append(f"{order}: {text}")

    def fittings(self, titan: TitanSchema) -> list[design.Fitting]:
        return design.fittings(titan, self.rules.weapons)

    def rating(self, titan: TitanSchema) -> int:
        return design.rating(titan, self.fittings(titan))

    def variant(self, titan: TitanSchema) -> tuple[str, tuple[float, float]]:
        """Its name and speeds."""
        card = design.make_titan("", 0, titan, self.rules)
        return card.name, (card.advance, card.charge)

    def is_missile(self, part: str) -> bool:
        return part in self.rules.weapons and self.rules.weapons[part].missile is not None

    def order(self, name: str) -> Order:
        return named("Order", name, self.roster.orders)

    def titan(self, name: str) -> tuple[Order, Titan]:
        return self._owned("Titan", name, lambda order: order.titans)

    def crew(self, name: str) -> tuple[Order, Crew]:
        return self._owned("crew", name, lambda order: order.crews)

    def hulk(self, name: str) -> tuple[Order, Hulk]:
        return self._owned("hulk", name, lambda order: order.hulks)

    def _owned(
        self, what: str, name: str, listed: Callable[[Order], list[Listed]]
    ) -> tuple[Order, Listed]:
        orders = self.roster.orders
        found = named(what, name, [each for order in orders for each in listed(order)])
        return next(order for order in orders if found in listed(order)), found


def named(what: str, name: str, among: Iterable[Listed]) -> Listed:
    known = {each.id: each for each in among}
    if (found := known.get(spelt_as(name, known))) is None:
        raise UnknownNameError(unknown(what, name, known))
    return found
