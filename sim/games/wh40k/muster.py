"""Making squads and models from a file's lists of units."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from sim.engine.words import initials, letters, numbered
from sim.games.wh40k.forces import Forces, Model, Profile, Squad, Weapon
from sim.games.wh40k.schema import RulesSchema, SideSchema, UnitSchema


def muster(data: RulesSchema, sides: Mapping[str, SideSchema]) -> Forces:
    """Raises `ValueError` if two squads or models would share an id."""
    squads: list[Squad] = []
    profiles: dict[tuple[str, str], Profile] = {}
    figures = count()
    for side, army in sides.items():
        for name, entry in zip(ids_of(side, sides), army.units, strict=True):
            sheet, price = data.datasheets[entry.datasheet], points_of(entry, data)
            kinds = []
            for kind, number in (entry.models or sheet.models).items():
                if (key := (entry.datasheet, kind)) not in profiles:
                    profiles[key] = profile_of(kind, entry.datasheet, data)
                kinds += [profiles[key]] * number
            wounds = sum(kind.figures.wounds for kind in kinds)
            models = tuple(
                Model(id, next(figures), side, name, kind, price * kind.figures.wounds / wounds)
                for id, kind in zip(_model_ids(name, len(kinds)), kinds, strict=True)
            )
            title = entry.name or sheet.name or entry.datasheet
            squads.append(Squad(name, title, side, price, sheet, entry, models))
    names = [n for squad in squads for n in {squad.id, *(model.id for model in squad.models)}]
    if twice := [name for name, times in Counter(names).items() if times > 1]:
        raise ValueError(f"two units or models have the id {min(twice)!r}: give each its own")
    detachments = {side: army.detachment for side, army in sides.items()}
    return Forces(data, tuple(sides), {squad.id: squad for squad in squads}, detachments)


def profile_of(kind: str, datasheet: str, data: RulesSchema) -> Profile:
    arms = tuple(_weapons(data.profiles[kind].weapons, data))
    return Profile(kind, data.profiles[kind], data.datasheets[datasheet], arms)


def ids_of(side: str, sides: Mapping[str, SideSchema]) -> list[str]:
    """A side's squads are numbered after its initial."""
    letter = initials(sides)[side]
    return [entry.id or f"{letter}{n}" for n, entry in enumerate(sides[side].units, 1)]


def points_of(entry: UnitSchema, data: RulesSchema) -> int:
    """With its enhancement. A unit of another size than its datasheet's costs in proportion."""
    sheet = data.datasheets[entry.datasheet]
    size = sum((entry.models or sheet.models).values()) / sum(sheet.models.values())
    price = round(sheet.points * size) if entry.points is None else entry.points
    return price + (data.enhancements[entry.enhancement].points if entry.enhancement else 0)


def _model_ids(squad: str, size: int) -> list[str]:
    return [squad] if size == 1 else [squad + letters(n) for n in range(size)]


def _weapons(names: Sequence[str], data: RulesSchema) -> Iterator[Weapon]:
    for id, kind in zip(numbered(names), names, strict=True):
        figures = data.weapons[kind]
        for mode, way in ((figures.mode, figures), *figures.modes.items()):
            yield Weapon(id, kind, figures.name or kind, mode, way)
