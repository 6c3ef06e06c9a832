"""Turning a scenario's lists into named detachments and models."""

import string
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from geometry import Pose
from sim.games.epic1.advanced.warheads import CLOUDS
from sim.games.epic1.cards import elite_id
from sim.games.epic1.catalogue import equip
from sim.games.epic1.forces import Detachment, Forces, Unit
from sim.games.epic1.points import named
from sim.games.epic1.schema import DetachmentSchema, ScenarioSchema
from terrain import FileError
from terrain.validation import unknown

_MOST_DUMMIES = 6


def muster(data: ScenarioSchema, source: Path) -> Forces:
    """Name every detachment and model: Imperial's second detachment is I2, of I2a and I2b."""
    lists = [each for rules in data.sides.values() for each in rules.detachments]
    elite = [card for each in lists if each.elite for card in each.models]
    cards, armoury = equip(data, [card for each in lists for card in each.models], source, elite)
    units: dict[str, Unit] = {}
    detachments: dict[str, Detachment] = {}
    riders: dict[str, tuple[int, list[str]]] = {}
    for side in data.sides:
        for name, entry, given in named(data, side):
            members = dict(_members(name, given, data))
            if name in detachments or members.keys() & units.keys():
                raise FileError(f"{source}: sides.{side}: the id {name!r} is taken: choose another")
            led = {n * len(members) // given.commanders for n in range(given.commanders)}
            for n, (model, card) in enumerate(members.items()):
                own = cards[elite_id(card) if given.elite else card]
                units[model] = Unit(model, len(units), own, side, name, n in led, given.crew)
            poses = [Pose(x, y, facing % 360) for x, y, facing in given.at or ()]
            detachments[name] = Detachment(
                name, side, tuple(members), given.reserve, poses, given.set_up, given.hidden
            )
            riders |= {name: (entry, given.aboard)} if given.aboard else {}

    taken: Counter[str] = Counter()
    faults = []
    for name, (entry, carriers) in riders.items():
        try:
            detachments[name] = _seated(detachments[name], carriers, detachments, units, taken)
        except ValueError as error:
            key = f"sides.{detachments[name].side}.detachments[{entry}].aboard"
            faults.append(f"{source}: {key}: {error}")
    if faults:
        raise FileError("\n".join(dict.fromkeys(faults)))
    hidden = Counter(each.side for each in detachments.values() if each.hidden)
    effects: list[str] = [
        data.support[name].effect for rules in data.sides.values() for name in rules.support
    ]
    effects += [
        mount.missile for unit in units.values() for mount in unit.card.mounts if mount.missile
    ]
    markers = {
        "counter": sum(count + _MOST_DUMMIES for count in hidden.values()),
        "cloud": CLOUDS * effects.count("blind"),
        "field": sum(effect.startswith(("stasis", "vortex")) for effect in effects),
    }
    return Forces(tuple(data.sides), units, detachments, armoury, data.options, markers)


def _members(name: str, given: DetachmentSchema, data: ScenarioSchema) -> Iterator[tuple[str, str]]:
    cards = [card for card, count in given.models.items() for _ in range(count)]
    letters = [""] if cards[0] in data.titans else list(string.ascii_lowercase)
    for n, card in enumerate(cards):
        yield f"{name}{letters[n]}" if len(cards) <= len(letters) else f"{name}.{n + 1}", card


def _seated(
    load: Detachment,
    carriers: list[str],
    detachments: Mapping[str, Detachment],
    units: Mapping[str, Unit],
    taken: Counter[str],
) -> Detachment:
    """A detachment with its stands in the first free seats of its transports."""
    own = [name for name, each in detachments.items() if each.side == load.side]
    for name in carriers:
        if name not in own:
            raise ValueError(unknown("detachment", name, own))
    if len({detachments[name].reserve for name in carriers}) > 1:
        raise ValueError("its transports must all be in reserve, or none of them")
    vehicles = [
        units[model] for name in dict.fromkeys(carriers) for model in detachments[name].members
    ]
    free = [each.id for each in vehicles for _ in range(each.card.carries - taken[each.id])]
    if len(free) < len(load.members):
        raise ValueError(f"there are {len(free)} free seats for {len(load.members)} stands")
    taken.update(seats := free[: len(load.members)])
    return load._replace(seats=seats, reserve=detachments[carriers[0]].reserve)
