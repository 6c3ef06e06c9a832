"""The checks on a detachment's fire, as a player declares it."""

from collections import Counter
from typing import Any

from geometry.poses import turn_between
from sim.engine.decisions import as_list, as_point, option_among
from sim.engine.errors import IllegalAnswerError
from sim.games.epic2 import barrages, templates
from sim.games.epic2.field import Field
from sim.games.epic2.forces import Unit
from sim.games.epic2.kernels import kinds
from sim.games.epic2.rulings import Gunnery, why_unreached
from sim.games.epic2.sight import Thing
from sim.games.epic2.terms import Order, Shot, Status
from sim.games.epic2.troops import Gun
from terrain import Feature

Volley = tuple[Shot, ...]

_RULE = "Shooting"
_SPLITS = ("hits", "traktor")
_DEGREES = 1e-6


def thing_of(field: Field, target: str | tuple[float, float]) -> Thing:
    if not isinstance(target, str):
        return complex(*target)
    return field.forces.units[target] if target in field.poses else field.ground.pieces[target]


def point_of(field: Field, thing: Thing) -> complex:
    """A template that is aimed at a model or a building is centred on it."""
    if isinstance(thing, Feature):
        return complex(*thing.outline.point_on_surface().coords[0])
    return field.poses[thing.id].at if isinstance(thing, Unit) else thing


def read(gunnery: Gunnery, detachment: str, segment: Order, given: Any) -> Shot:
    """One shot in its standard form, if it is legal by itself."""
    field, parts = gunnery.field, as_list(given, "a shot")
    if not 4 <= len(parts) <= 5:
        raise IllegalAnswerError("Form of answer", "a shot is [model, mount, mode, target, dice]")
    name, mount, mode, target, count = (*parts, None)[:5]
    members = [each.id for each in field.members(detachment)]
    unit = field.forces.units[option_among(name, members, _RULE)]
    mount = option_among(mount, list(dict.fromkeys(gun.mount for gun in unit.troop.guns)), _RULE)
    modes = [gun.mode for gun in unit.troop.guns if gun.mount == mount]
    gun = unit.troop.gun(mount, option_among(mode, modes, _RULE))
    if why := gunnery.why_silent(unit, gun):
        raise IllegalAnswerError(_RULE, f"{unit} {why}")
    if (own := gunnery.segment_of(unit, gun)) is not segment:
        fault = f"{unit} fires its {gun} in the {own and own.words} segment"
        raise IllegalAnswerError("Orders", fault)
    if count is not None:
        if gun.fire.effect not in _SPLITS:
            raise IllegalAnswerError(_RULE, f"the {gun} of {unit} has no dice to split")
        count = option_among(count, range(1, gunnery.dice_of(unit, gun) + 1), _RULE)
    return Shot(unit.id, mount, gun.mode, _target(gunnery, unit, gun, target), count)


def _target(gunnery: Gunnery, unit: Unit, gun: Gun, given: Any) -> str | tuple[float, float] | None:
    field, template = gunnery.field, gun.lays_template
    if "fixed" in gun.rules:
        return option_among(given, [None], _RULE)
    target: str | tuple[float, float]
    if template and not isinstance(given, str):
        target = as_point(given)
    else:
        names = [each.id for each in field.units_of(field.forces.enemy(field.side_of(unit)))]
        if template or gun.fire.effect == "warp":
            names += [piece.id for piece in field.ground.of_kind(having="save")]
        target = option_among(given, names, _RULE)
    thing = thing_of(field, target)
    if template:
        check_template(gunnery, unit, gun, thing)
    elif why := why_unreached(gunnery.rule(unit, gun, thing), gunnery.further(thing, unit)):
        raise IllegalAnswerError(_RULE, f"for the {gun} of {unit}, {target} {why}")
    elif not isinstance(thing, Unit):
        _check_free(gunnery, unit)
    elif why := gunnery.why_not_at(unit, gun, thing):
        raise IllegalAnswerError(_RULE, why)
    return target


def _check_free(gunnery: Gunnery, unit: Unit) -> None:
    if gunnery.is_pinned(unit):
        fault = f"{unit} is pinned, and can fire only at those that it fights"
        raise IllegalAnswerError(_RULE, fault)


def check_template(gunnery: Gunnery, unit: Unit, gun: Gun, thing: Thing) -> None:
    """No template but the wind blast may be laid on an enemy that close combat spares."""
    field, point = gunnery.field, point_of(gunnery.field, thing)
    if thing not in gunnery.contacts.get(unit, ()):
        _check_free(gunnery, unit)
    if isinstance(thing, Unit) and field.has(thing, Status.HIGH):
        raise IllegalAnswerError(_RULE, f"the {gun} cannot reach {thing} at high level")
    if gun.fire.effect == "flame":
        template = barrages.flame_of(field, unit, gun, point)
        *_, facing, width = gunnery.arc(unit, gun)
        if (over := abs(turn_between(facing, template.pose.facing)) - width / 2) > _DEGREES:
            fault = f"the {gun} of {unit} points {over:.1f}° outside its arc"
            raise IllegalAnswerError(_RULE, fault)
    else:
        template = templates.laid(field, gun.fire.template, point)
        barrages.sighting(gunnery, unit, gun, point)
    if gunnery.contacts and gun.fire.effect != "wind-blast":
        foes = field.enemy_kinds(unit) & kinds.ANY_LOW
        for foe in templates.models_under(field, template, level=foes):
            if foe in gunnery.contacts and (why := gunnery.why_spared(unit, gun, foe)):
                raise IllegalAnswerError(_RULE, why)


def check_together(gunnery: Gunnery, volley: Volley) -> None:
    field = gunnery.field
    used: Counter[tuple[str, str]] = Counter()
    modes: dict[tuple[str, str], str | None] = {}
    aims: dict[tuple[str, str | None], complex] = {}
    for shot in volley:
        unit, key = field.forces.units[shot.model], (shot.model, shot.mount)
        gun = unit.troop.gun(shot.mount, shot.mode)
        most = gunnery.dice_of(unit, gun)
        used[key] += shot.dice or most
        if modes.setdefault(key, shot.mode) != shot.mode:
            raise IllegalAnswerError(_RULE, f"{unit} can use its {shot.mount} in only one way")
        if used[key] > most:
            raise IllegalAnswerError(
                _RULE, f"{unit} rolls {used[key]} dice for its {gun}, limit {most}"
            )
        if "fires-alone" in gun.rules and any(
            s.model == shot.model and s.mount != shot.mount for s in volley
        ):
            raise IllegalAnswerError(
                _RULE, f"{unit} has only the power to fire its {gun} by itself"
            )
        if gun.fire.points and shot.target is not None:
            aim = point_of(field, thing_of(field, shot.target))
            if aims.setdefault((shot.mount, shot.mode), aim) != aim:
                raise IllegalAnswerError(
                    "Barrages", f"all of {unit.detachment} fire under one template"
                )
