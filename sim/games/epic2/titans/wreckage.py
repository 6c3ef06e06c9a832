"""Falling Titans, flying weapons and explosions, and what they land on."""

import shapely

from sim.engine.clerk import Clerk
from sim.engine.words import counted
from sim.games.epic2 import casualties, dice, saves, templates
from sim.games.epic2.forces import Unit
from sim.games.epic2.state import State
from sim.games.epic2.terms import Fate
from terrain import Feature


def topple(
    state: State,
    clerk: Clerk,
    titan: Unit,
    by: Unit | None,
    way: complex | None = None,
    buildings: int | None = None,
) -> None:
    """It lies its own height long and its base wide, some `way` or else a random one."""
    way = dice.direction(clerk) if way is None else way
    troop, feet = titan.troop, state.poses[titan.id].at
    fallen = templates.strip("fallen-titan", feet, way * troop.height, 2 * troop.radius)
    under = [unit for unit in templates.models_under(state, fallen) if not unit.troop.giant]
    struck = [] if buildings is None else templates.buildings_under(state, fallen)
    templates.tell(state, clerk, titan, "falling", fallen, [*under, *struck])
    casualties.remove(state, clerk, titan, Fate.TOPPLED, by)
    for unit in under:
        casualties.destroy(state, clerk, unit, Fate.CRUSHED, by)
    for piece in struck:
        saves.batter(state, clerk, piece, buildings or 0, by)


def blow_off(
    state: State, clerk: Clerk, titan: Unit, by: Unit | None, may_save: bool = False
) -> None:
    """A weapon lands 2D6 cm away, on any stand or vehicle that is under that point."""
    point = templates.disc("debris", dice.displaced(clerk, state.poses[titan.id].at, 2), 0.0)
    under = [u for u in templates.models_under(state, point, touching=True) if not u.troop.giant]
    where = f"on {' and '.join(map(str, under))}" if under else "harmlessly"
    text = f"The wreckage lands {where}."
    templates.tell(state, clerk, titan, "debris", point, under, text)
    for unit in under:
        if not (may_save and casualties.basic_save(state, clerk, unit)):
            casualties.destroy(state, clerk, unit, Fate.CRUSHED, by)


def explode(
    state: State, clerk: Clerk, titan: Unit, by: Unit | None, count: int, fate: Fate, leaves: str
) -> None:
    """All within some dice of centimetres of its base will be hit, once this damage is done."""
    at, reach = state.poses[titan.id].at, sum(clerk.rolls(count))
    blast = templates.disc("explosion", at, titan.troop.radius + reach)
    under = [
        each for each in templates.models_under(state, blast, touching=True) if each is not titan
    ]
    casualties.remove(state, clerk, titan, fate, by)
    caught = counted(len(under), "model") if under else "nobody"
    text = f"The blast reaches {reach} cm, and catches {caught}."
    templates.tell(state, clerk, titan, "explosion", blast, under, text)
    scar = shapely.Point(at.real, at.imag).buffer(titan.troop.radius - 0.01, quad_segs=3)
    state.tell_ground(clerk, Feature(f"{leaves}-{titan.id}", leaves, scar, 0))
    state.blasted += [(unit.id, at, by.id if by else None) for unit in under]
