"""Saving throws of stands, vehicles and buildings."""

from typing import NamedTuple

import shapely

from sim.engine.clerk import Clerk
from sim.engine.odds import at_least
from sim.games.epic2 import auras, casualties
from sim.games.epic2.field import Field
from sim.games.epic2.forces import Unit
from sim.games.epic2.state import State
from sim.games.epic2.terms import Fate
from sim.games.epic2.titans.grids import aspect_of
from terrain import Feature

_FLANKS = {"front": 0, "left": 1, "right": 1, "rear": 2}


class Attack(NamedTuple):
    by: Unit | None
    weapon: str
    save: int = 0
    origin: complex | None = None
    """Where it comes from. With none it counts as from the front."""
    damage: int = 0
    cause: Fate = Fate.SHOT
    flanks: bool = True
    """Whether side and rear armour is weaker against it."""


def save_needed(field: Field, unit: Unit, attack: Attack) -> int | None:
    """The best that a stand or vehicle has: its armour, its shelter, or a fixed save."""
    flank = 0
    if attack.flanks and not (unit.troop.infantry or unit.can("all-round-armour")):
        flank = _FLANKS[aspect_of(field.poses[unit.id], attack.origin)]
    return unit.troop.best_save(attack.save, shelter_of(field, unit), flank)


def shelter_of(field: Field, unit: Unit) -> int | None:
    """A bunker shelters the stands in it, and a stronghold those that are wholly inside."""
    saves = []
    for piece in field.lies[unit.id].pieces:
        kind = field.ground.kinds[piece.kind]
        if kind.shelter and (kind.holds or _is_inside(field, unit, piece)):
            saves.append(kind.shelter)
    return min(saves, default=None)


def _is_inside(field: Field, unit: Unit, piece: Feature) -> bool:
    base = field.poses[unit.id].place(unit.troop.outline)
    return bool(shapely.covers(piece.outline.buffer(1e-4 - unit.troop.radius), base))


def death_chance(field: Field, unit: Unit, needs: int | None) -> float:
    """That one hit destroys a stand or vehicle whose save needs so much."""
    if auras.is_immune(field, unit):
        return 0.0
    tended = at_least(auras.MEDIC) if auras.near_ulrik(field, unit) else 0.0
    return (1 - (0.0 if needs is None else at_least(needs))) * (1 - tended)


def fails(state: State, clerk: Clerk, unit: Unit, attack: Attack) -> bool:
    return not casualties.roll_save(state, clerk, unit, save_needed(state, unit, attack))


def stands(field: Field, name: str) -> bool:
    """Whether a name is that of a building that has not fallen."""
    piece = field.ground.pieces.get(name)
    return piece is not None and field.ground.kinds[piece.kind].save is not None


def batter(state: State, clerk: Clerk, piece: Feature, modifier: int, by: Unit | None) -> None:
    """A building saves on two dice, or falls."""
    if (save := state.ground.kinds[state.ground.pieces[piece.id].kind].save) is None:
        return
    dice, needs = clerk.rolls(2), save - modifier
    saved = sum(dice) >= needs
    text = f"{piece.id} {'stands' if saved else 'fails its save'} ({sum(dice)}, needing {needs})."
    state.tell(clerk, "battered", building=piece.id, needs=needs, dice=dice, saved=saved, text=text)
    if not saved:
        collapse(state, clerk, piece, by)


def collapse(state: State, clerk: Clerk, piece: Feature, by: Unit | None) -> None:
    """Those inside die unless they pass a save of their own. A turret falls with its roof."""
    if not stands(state, piece.id):
        return
    units = [state.forces.units[model] for model in state.poses]
    inside = [u for u in units if any(each.id == piece.id for each in state.lies[u.id].pieces)]
    height = min(piece.height, state.forces.data.options.rubble_height)
    rubble = Feature(piece.id, "rubble", piece.outline, height)
    state.tell_ground(clerk, rubble, by=by and by.id, text=f"{piece.id} collapses into rubble.")
    for unit in sorted(units, key=lambda unit: unit.figure):
        turret = unit.can("emplaced") and unit.post == piece.id
        if turret or (unit in inside and not casualties.basic_save(state, clerk, unit)):
            casualties.destroy(state, clerk, unit, Fate.BURIED, by)
