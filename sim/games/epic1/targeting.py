"""What a model may fire at ("Targeting", "Targeting Infantry Stands", "Damaging Buildings")."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from geometry import TOLERANCE
from geometry.batches import with_scratch
from sim.games.epic1 import odds, templates
from sim.games.epic1.advanced.markers import in_stasis
from sim.games.epic1.armoury import Gun
from sim.games.epic1.field import Field
from sim.games.epic1.forces import Unit
from sim.games.epic1.infantry.engagements import engaged_with
from sim.games.epic1.kernels.volleys import list_marks
from sim.games.epic1.rulings import (
    cover_of,
    posture_of,
    rule,
    stance_of,
    why_no_shot,
    why_silent,
)
from sim.games.epic1.state import State
from sim.games.epic1.terms import Marker, MarkerKind, Order
from sim.games.epic1.titans import clinches
from terrain import Feature


class Shot(NamedTuple):
    """A mount, its mode if it has several, and its target: None for a template, aimed later."""

    mount: str
    mode: str | None
    target: str | None


class _Mark(NamedTuple):
    """An enemy in a gun's arc, range and sight."""

    unit: Unit
    range: float
    chance: float


def guns_of(state: State, firer: Unit, basic: bool = False) -> list[Gun]:
    """The guns that a model's orders let it use, or only the `basic` ones."""
    if why_silent(state, firer):
        return []
    stance, options = stance_of(state.order_of(firer)), state.forces.options
    return [
        gun
        for gun in state.forces.armoury.guns[firer.card.id]
        if not odds.why_not(gun.mount, gun.fire, stance, options)
        and (gun.mount.weight == "basic" or not basic)
        and (not firer.card.titan or in_action(state, firer, gun))
    ]


def in_action(field: Field, titan: Unit, gun: Gun) -> bool:
    """Missiles are launched apart from the guns."""
    fresh = not gun.mount.missile and (titan.id, gun.mount.id) not in field.used
    setting = gun.fire.plasma
    fresh &= setting is None or field.plasma.get(titan.id, setting) == setting
    return fresh and field.titans[titan.id].works(gun.mount.location)


def fair_game(field: Field, firer: Unit) -> tuple[list[Unit], bool]:
    """The enemies that a model may attack, and whether that is because it is in close combat."""
    if firer.card.titan:
        return clinches.fair_game(field, firer)
    if engagers := engaged_with(field, firer):
        return engagers if field.order_of(firer) is Order.FIRST_FIRE else [], True
    # A stand at a Titan's feet can only try to scale it.
    above = (
        clinches.opponents(field, firer) if firer.card.infantry and not field.point_blank else ()
    )
    return [enemy for enemy in field.enemies_of(firer) if enemy not in above], False


def _in_sight(
    field: Field, firer: Unit, guns: Sequence[Gun], enemies: Sequence[Unit], snap: bool
) -> dict[int, list[_Mark]]:
    """What each gun has a shot at, by the gun's index."""
    seen: dict[int, list[_Mark]] = {gun.index: [] for gun in guns}
    if not (guns and enemies):
        return seen
    arms, rows = field.forces.armoury.arms, np.empty((len(guns) * len(enemies), 4))
    pairs = np.array(list(seen), np.int64), np.array([each.figure for each in enemies], np.int64)
    count = with_scratch(list_marks, field.board.layout, arms, firer.figure, *pairs, rows)
    stance = stance_of(field.order_of(firer), snap)
    shorts = {g.index: g.fire.ranges[0] for g in guns}
    for index, n, distance, covered in rows[:count].tolist():
        gun, enemy = int(index), enemies[int(n)]
        band = int(distance > shorts[gun] + TOLERANCE)
        cover, posture = cover_of(field, enemy, bool(covered)), posture_of(field.order_of(enemy))
        chance = arms.odds.item(gun, stance, enemy.card.index, band, cover, posture)
        seen[gun].append(_Mark(enemy, distance, chance))
    return seen


def _permitted(
    state: State, firer: Unit, gun: Gun, enemies: Sequence[Unit], marks: Sequence[_Mark]
) -> list[Unit]:
    """Those that a gun may be aimed at: only the closest stand, and none that must be spared."""
    if gun.at_infantry:
        closest = min((mark.range for mark in marks), default=0.0)
        return [mark.unit for mark in marks if mark.range <= closest + TOLERANCE]
    priority, spared = state.scenario.rules_for(firer.side).priority, None
    if priority and firer.card.id == priority.firer:
        preferred = any(mark.unit.card.id == priority.prefer for mark in marks)
        spared = priority.spare if preferred else None
    return [enemy for enemy in enemies if not enemy.card.infantry and enemy.card.id != spared]


def why_not_at(field: Field, firer: Unit, gun: Gun, target: Unit) -> str:
    """What close combat or a closer stand has against a shot at an enemy in range and sight."""
    enemies, engaged = fair_game(field, firer)
    if engaged and target not in enemies:
        return (
            f"{firer.id} may fire only at those who engage it"
            if enemies
            else f"{firer.id} is in close combat, and needs first fire orders"
        )
    if not gun.at_infantry or gun.template:
        return ""
    marks = _in_sight(field, firer, [gun], enemies, False)[gun.index]
    ranges = {mark.unit: mark.range for mark in marks}
    closest = min(ranges, key=ranges.__getitem__, default=target)
    if target in ranges and (lead := ranges[target] - ranges[closest]) > TOLERANCE:
        return f"{closest.id} is {lead:.2f} cm closer than {target.id}"
    return ""


def legal_shots(
    state: State, firer: Unit, only: Unit | None = None, basic: bool = False
) -> dict[Shot, float]:
    """Each shot that a model may take, with its chance of a kill. Snap fire has `only` one target.

    A template's chance is that of its best single target in plain sight, and a building's is that
    of a critical hit. Empty buildings are left out, unless an option asks for them.
    """
    guns = guns_of(state, firer, basic)
    if not guns:
        return {}
    enemies, engaged = fair_game(state, firer)
    # Other enemies bear on snap fire only where the closest stand or an escort must come first.
    if (
        only
        and only in enemies
        and not (only.card.infantry or state.scenario.rules_for(firer.side).priority)
    ):
        enemies = [only]
    seen = _in_sight(state, firer, guns, enemies, snap=only is not None)
    shots: dict[Shot, float] = {}
    for gun in (gun for gun in guns if seen[gun.index] or gun.template):
        mount, mode = gun.mount.id, gun.fire.mode
        chances = {mark.unit: mark.chance for mark in seen[gun.index]}
        marks = _permitted(state, firer, gun, enemies, seen[gun.index])
        marks = [unit for unit in marks if only in (None, unit)]
        if gun.template is None:
            shots |= {
                Shot(mount, mode, unit.id): chances[unit] for unit in marks if unit in chances
            }
        elif templates.enemies_caught(state, firer, gun, gun.template, marks):
            shot, best = Shot(mount, mode, None), max(chances.get(unit, 0.0) for unit in marks)
            shots[shot] = max(shots.get(shot, 0.0), best)
    if only is None and not engaged and state.forces.has_infantry:
        shots |= _shots_at(state, firer, guns, _listed_places(state, firer))
    return shots


def template_marks(state: State, firer: Unit, gun: Gun, only: Unit | None) -> list[Unit]:
    """The enemies of which a template must catch one."""
    twins = [
        each
        for each in guns_of(state, firer)
        if each.mount is gun.mount and each.fire.mode == gun.fire.mode and each.template
    ]
    enemies = fair_game(state, firer)[0]
    seen = _in_sight(state, firer, twins, enemies, snap=False)
    marks = [unit for g in twins for unit in _permitted(state, firer, g, enemies, seen[g.index])]
    return [unit for unit in marks if only in (None, unit)]


def _listed_places(state: State, firer: Unit) -> list[Feature | Marker]:
    enemy, town = state.forces.enemy(firer.side), state.town
    counters = state.markers_of(MarkerKind.COUNTER, enemy)
    held = [*state.held_by(enemy), *(each.building for each in counters if each.building)]
    names = town.buildings if state.forces.options.fire_at_empty_buildings else dict.fromkeys(held)
    return [*(town.features[name] for name in names), *counters]


def _shots_at(
    state: State, firer: Unit, guns: Sequence[Gun], places: Iterable[Feature | Marker]
) -> dict[Shot, float]:
    shots = {}
    for place in places:
        # A stand's weapons all see alike, so one blocked line settles it.
        for gun in () if out_of_bounds(state, firer, place) else guns:
            if not why_no_shot(state, firer, gun, place):
                ruling = rule(state, firer, gun, place)
                if ruling.can_fire:
                    shots[Shot(gun.mount.id, gun.fire.mode, place.id)] = ruling.kill or 0.0
                elif firer.card.infantry and ruling.line is None:
                    break
    return shots


def out_of_bounds(state: State, firer: Unit, place: Feature | Marker) -> str:
    building = place.building if isinstance(place, Marker) else place.id
    if building and building == state.inside.get(firer.id):
        return f"{firer.id} is inside {building}"
    return f"{building} is in stasis" if building and in_stasis(state, building) else ""
