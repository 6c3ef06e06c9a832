"""A new campaign from a file of two Orders ("Creating the Order")."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from sim.engine.dice import checked_seed
from sim.engine.errors import IllegalAnswerError
from sim.games import lexicon
from sim.games.epic1.campaign import battles, quartermaster, workshop
from sim.games.epic1.campaign.forge import Forge
from sim.games.epic1.campaign.roster import Heraldry, Order, Report, Roster
from sim.games.epic1.points import prefix_of
from sim.games.epic1.schema import RulesSchema
from terrain import FileError, TableError
from terrain.files import read_toml
from terrain.maps.options import MapKeys
from terrain.schema import TableFile
from terrain.spelling import respelt
from terrain.validation import Name, Schema, validated

POINTS, LEAST_TITANS = 10_000, 8
EXAMPLE = Path(__file__).parents[1] / "data" / "orders.toml"


class OrderSchema(Heraldry):
    titans: Annotated[list[Name], Field(max_length=200)]
    missiles: Annotated[list[Name], Field(max_length=200)] = Field(default_factory=list)


class OrdersFile(Schema):
    """The keys after `orders` are those of a scenario, and are checked as such."""

    version: Literal[1]
    game: Literal["epic1"]
    title: Name | None = None
    orders: Annotated[dict[Name, OrderSchema], Field(min_length=2, max_length=2)]
    turn_limit: int = 30
    options: dict[str, Any] = Field(default_factory=dict)
    table: dict[str, Any] = Field(default_factory=lambda: {"layout": "scatter"})
    templates: dict[str, Any] = Field(default_factory=dict)
    weapons: dict[str, Any] = Field(default_factory=dict)
    titans: dict[str, Any] = Field(default_factory=dict)
    hulls: dict[str, Any] = Field(default_factory=dict)


class _AsWritten(RulesSchema):
    orders: dict[Name, OrderSchema]
    turn_limit: int


def found(path: Path, seed: int) -> Forge:
    data = respelt(read_toml(path), _AsWritten, lexicon("epic1"), path)
    given = validated(OrdersFile, data, path)
    rules = given.model_dump(exclude={"version", "game", "title", "orders"})
    first, second = (
        Order(
            id=name,
            prefix=prefix_of(name, given.orders),
            armoury=POINTS,
            establishment=each.titans,
            **each.model_dump(exclude={"titans", "missiles"}),
        )
        for name, each in given.orders.items()
    )
    roster = Roster(
        title=given.title,
        seed=checked_seed(seed),
        rules=rules | {"table": _spelt_out(given.table, path)},
        orders=(first, second),
        reports=[Report(number=0, text="The Orders are founded.")],
    )
    forge = Forge(roster, path)
    for order in roster.orders:
        try:
            _equip(forge, order, given.orders[order.id])
        except IllegalAnswerError as error:
            raise FileError(f"{path}: orders.{order.id}: {error.fault}") from None
    battles.scenario_for(forge, POINTS)  # a fault in the table or the options shows now
    return forge


def _spelt_out(table: dict[str, Any], path: Path) -> dict[str, Any]:
    """A roster stands alone, with no map file beside it."""
    checked = validated(TableFile, {"table": table}, path).table
    if checked.map is None:
        return table
    try:
        fixed = checked.fixed(path.parent).to_json()
    except TableError as error:
        raise FileError(f"{path}: table: {error}") from None
    dropped = {"map", *MapKeys.model_fields}
    return {key: value for key, value in table.items() if key not in dropped} | fixed


def _equip(forge: Forge, order: Order, given: OrderSchema) -> None:
    bought, faults = [*given.titans, *given.missiles], []
    if (cost := sum(workshop.price_of(forge, name) for name in bought)) > POINTS:
        faults.append(f"costs {cost} points, limit {POINTS}")
    if len(given.titans) < LEAST_TITANS:
        faults.append(f"has {len(given.titans)} Titans, least {LEAST_TITANS}")
    faults += [f"lists {n} under 'titans'" for n in given.titans if forge.is_missile(n)]
    faults += [f"lists {n} under 'missiles'" for n in given.missiles if not forge.is_missile(n)]
    if faults:
        raise IllegalAnswerError("Buying Titans", ", and ".join(faults))
    for name in bought:
        workshop.buy(forge, order, name)
    if not order.by_hand:
        quartermaster.use_spares(forge, order)
    workshop.crew_up(forge, order)
