"""Making the forces from a scenario's cards, and naming everything in them."""

from collections import Counter
from collections.abc import Iterable, Mapping

from geometry import Pose
from sim.engine.words import initials, letters
from sim.games.epic2 import armies
from sim.games.epic2.forces import Card, Detachment, Forces, Unit, Work
from sim.games.epic2.schema import EntrySchema, ScenarioSchema
from sim.games.epic2.troops import Troop, make_troop

# What comes free with a Titan's fitting ("Carapace Landing Pad", "Corvus Assault Pod").
_RECON, _BOARDERS, _TURRET = {"recon-speeder": 1}, {"terminators": 4}, "defence-turret"


def muster(data: ScenarioSchema) -> Forces:
    """Imperial's second detachment is I2, of I2a and I2b. A fault raises `ValueError`."""
    roll = _Roll(data)
    for side, initial in initials(data.sides).items():
        company = None
        for number, entry in enumerate(data.sides[side].cards, 1):
            name = f"{initial}-card-{number}"
            company = name if armies.card_of(entry, data).kind == "company" else company
            try:
                roll.add_card(name, side, initial, entry, company)
            except ValueError as error:
                raise ValueError(f"sides.{side}.cards[{number}]: {error}") from None
    return Forces(data, tuple(data.sides), roll.units, roll.detachments, roll.cards, roll.works)


class _Roll:
    def __init__(self, data: ScenarioSchema) -> None:
        self.data = data
        self.units: dict[str, Unit] = {}
        self.detachments: dict[str, Detachment] = {}
        self.cards: dict[str, Card] = {}
        self.works: dict[str, Work] = {}
        self._troops: dict[tuple[str, str | None], Troop] = {}
        self._counts: Counter[str] = Counter()

    def add_card(
        self, name: str, side: str, initial: str, entry: EntrySchema, company: str | None
    ) -> None:
        figures, before = armies.card_of(entry, self.data), len(self.detachments)
        poses = [Pose(x, y, facing % 360) for x, y, facing in entry.at or ()]
        own = [self._add(initial, side, name, models) for models in figures.detachments]
        members = tuple(unit for each in own for unit in each.members)
        if figures.pieces:
            self._add_works(name, side, initial, entry, poses if entry.at is not None else None)
        else:
            self._place(own, entry, poses)
        for titan in members:
            for _ in titan.troop.fitted("landing-pad"):
                self._add(initial, side, name, _RECON, titan.id)
            for _ in titan.troop.fitted("corvus"):
                riders = self._add(initial, side, name, _BOARDERS, titan.id)
                seats = {stand.id: titan.id for stand in riders.members}
                self.detachments[riders.id] = riders._replace(seats=seats)
        detachments, words = tuple(self.detachments)[before:], armies.name_of(entry, self.data)
        self.cards[name] = Card(name, words, side, figures, detachments, members, company)

    def _place(self, own: list[Detachment], entry: EntrySchema, poses: list[Pose]) -> None:
        seated = [
            each._replace(seats=_seats(each.members) if entry.mounted else {}) for each in own
        ]
        if entry.mounted and not any(each.seats for each in seated):
            raise ValueError("'mounted' needs a detachment with both stands and transports")
        counts = [len(each.members) - len(each.seats) for each in seated]
        if entry.at is not None and len(poses) != sum(counts):
            raise ValueError(
                f"'at' needs an [x, y, facing] for each of {sum(counts)} models, not {len(poses)}"
            )
        for each, count in zip(seated, counts, strict=True):
            self.detachments[each.id], poses = each._replace(poses=poses[:count]), poses[count:]

    def _add_works(
        self, card: str, side: str, initial: str, entry: EntrySchema, poses: list[Pose] | None
    ) -> None:
        pieces = self.data.cards[str(entry.card)].pieces
        assert pieces is not None
        pieces = pieces.model_copy(update={"size": entry.size or pieces.size})
        for pose in [None] * pieces.count if poses is None else poses:
            self._counts[pieces.kind] += 1
            name = f"{pieces.kind}-{self._counts[pieces.kind]}"
            self.works[name] = Work(name, side, pieces, pose, card)
            if pieces.turret:
                self._add(initial, side, card, {_TURRET: 1}, name, entry.turret or pieces.turret)

    def _add(
        self,
        initial: str,
        side: str,
        card: str,
        models: Mapping[str, int],
        post: str | None = None,
        weapon: str | None = None,
    ) -> Detachment:
        self._counts[f" {side}"] += 1
        name = f"{initial}{self._counts[f' {side}']}"
        troops = [self._troop(kind, weapon) for kind, count in models.items() for _ in range(count)]
        members = tuple(
            Unit(name + letters(n), len(self.units) + n, troop, side, name, card, post)
            for n, troop in enumerate(troops)
        )
        self.units |= {unit.id: unit for unit in members}
        command = any(unit.can("command") for unit in members)
        self.detachments[name] = Detachment(name, side, card, members, command, troops[0].army)
        return self.detachments[name]

    def _troop(self, name: str, weapon: str | None) -> Troop:
        if (name, weapon) not in self._troops:
            given = self.data.troops[name]
            given = given.model_copy(update={"weapons": [weapon]}) if weapon else given
            self._troops[name, weapon] = make_troop(name, given, self.data)
        return self._troops[name, weapon]


def _seats(members: Iterable[Unit]) -> dict[str, str]:
    stands = [unit.id for unit in members if unit.troop.infantry]
    seats = [unit.id for unit in members for _ in range(unit.troop.figures.carries)]
    return dict(zip(stands, seats, strict=False))
