"""Declaring all of a detachment's fire: the choice, its checks and its menu."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from geometry.poses import turn_between
from sim.engine.decisions import Decision, Kind, as_list, as_point, option_among, ready
from sim.engine.errors import IllegalAnswerError
from sim.games.epic2 import barrages, sight, templates
from sim.games.epic2.figures import AT_POINT
from sim.games.epic2.forces import Unit
from sim.games.epic2.kernels import kinds
from sim.games.epic2.rulings import Gunnery, why_unreached
from sim.games.epic2.sight import Thing
from sim.games.epic2.state import Field
from sim.games.epic2.terms import Order, Shot
from sim.games.epic2.troops import Gun
from terrain import Feature

Volley = tuple[Shot, ...]

_SPLITS = ("hits", "traktor")
_MOST_TARGETS, _MOST_SINGLES = 16, 40


def guns_due(gunnery: Gunnery, detachment: str, segment: Order) -> list[tuple[Unit, Gun]]:
    return [
        (unit, gun)
        for unit in gunnery.field.members(detachment)
        for gun in unit.troop.guns
        if gunnery.segment_of(unit, gun) is segment and not gunnery.why_silent(unit, gun)
    ]


def thing_of(field: Field, target: str | tuple[float, float]) -> Thing:
    if not isinstance(target, str):
        return complex(*target)
    return field.forces.units[target] if target in field.poses else field.ground.pieces[target]


def point_of(field: Field, thing: Thing) -> complex:
    """A template that is aimed at a model or a building is centred on it."""
    if isinstance(thing, Feature):
        return complex(*thing.outline.point_on_surface().coords[0])
    return field.poses[thing.id].at if isinstance(thing, Unit) else thing


def options(gunnery: Gunnery, due: Sequence[tuple[Unit, Gun]]) -> dict[Shot, float | None]:
    """Each legal shot at a model or building, and its chance of a kill where that is simple."""
    found: dict[Shot, float | None] = {}
    for unit, gun in due:
        shot = partial(Shot, unit.id, gun.mount, gun.mode)
        if gun.fire.effect in (*AT_POINT, "flame"):
            found |= {shot(each): None for each in _template_targets(gunnery, unit, gun)}
            continue
        for target in gunnery.targets(unit, gun):
            needs = gunnery.needs(unit, gun, target)
            found[shot(target.id)] = gunnery.kill_chance(unit, gun, target, needs)
        for piece in (
            gunnery.field.ground.of_kind(having="save") if gun.fire.effect == "warp" else ()
        ):
            if not gunnery.is_pinned(unit) and gunnery.rule(unit, gun, piece).can_fire:
                found[shot(piece.id)] = None
    return found


def _template_targets(gunnery: Gunnery, unit: Unit, gun: Gun) -> Iterator[str | None]:
    field, foes = gunnery.field, gunnery.field.enemy_kinds(unit)
    if "fixed" in gun.rules:
        flame, level = barrages.flame_of(field, unit, gun, None), barrages.level_of(field, unit)
        if templates.models_under(field, flame, level=foes & level) or (
            level == kinds.ANY_LOW and templates.buildings_under(field, flame)
        ):
            yield None
        return
    blind = "indirect" in gun.rules and field.order_of(unit) is Order.FIRST_FIRE
    near = gunnery.in_view(unit, gun)
    if blind or barrages.scouts_of(field, unit):
        near = sight.near(field, sight.stance(field, unit), gun.reach, foes & kinds.ANY_LOW)
    for foe in near:
        with suppress(IllegalAnswerError):
            _check_template(gunnery, unit, gun, foe)
            yield foe.id


def _check_template(gunnery: Gunnery, unit: Unit, gun: Gun, thing: Thing) -> None:
    field = gunnery.field
    if isinstance(thing, Unit) and (why := gunnery.why_spared(unit, gun, thing)):
        raise IllegalAnswerError("Shooting", why)
    if not isinstance(thing, Unit) and gunnery.is_pinned(unit):
        raise IllegalAnswerError(
            "Shooting", f"{unit} is pinned, and can fire only at those that it fights"
        )
    if gunnery.further(thing):
        raise IllegalAnswerError("Shooting", f"the {gun} cannot reach {thing} at high level")
    point = point_of(field, thing)
    if gun.fire.effect != "flame":
        barrages.sighting(gunnery, unit, gun, point)
        return
    *_, facing, width = gunnery.arc(unit, gun)
    if (
        over := abs(turn_between(facing, barrages.flame_of(field, unit, gun, point).pose.facing))
        - width / 2
    ) > 1e-6:
        raise IllegalAnswerError(
            "Shooting", f"the {gun} of {unit} points {over:.1f}° outside its arc"
        )


def firing(
    gunnery: Gunnery, detachment: str, segment: Order, legal: Mapping[Shot, float | None]
) -> Decision:
    """Shots are rolled in the order given. One whose target is already gone is wasted."""
    field = gunnery.field

    def check(answer: Any) -> Volley:
        volley = tuple(
            _read(gunnery, detachment, segment, each, legal) for each in as_list(answer, "the fire")
        )
        _check_together(gunnery, volley)
        return volley

    def proposals() -> list[Any]:
        targets = list(dict.fromkeys(shot.target for shot in legal))[:_MOST_TARGETS]
        ways = [partial(concentrated, field, legal, target, n) for n, target in enumerate(targets)]
        singles = [(shot,) for shot in legal] if len(legal) <= _MOST_SINGLES else []
        return [*ready([(), *singles]), *ways, partial(spread, field, legal)]

    facts = {"options": legal, "segment": str(segment)}
    return Decision(
        Kind.SOME_OF, field.owner(detachment), "fire", detachment, check, proposals, facts
    )


def _read(
    gunnery: Gunnery,
    detachment: str,
    segment: Order,
    given: Any,
    legal: Mapping[Shot, float | None],
) -> Shot:
    field, parts = gunnery.field, as_list(given, "a shot")
    if (
        type(given) is Shot
        and given.dice is None
        and all(isinstance(p, str | None) for p in given)
        and given in legal
    ):
        return given
    if not 4 <= len(parts) <= 5:
        raise IllegalAnswerError("Form of answer", "a shot is [model, mount, mode, target, dice]")
    name, mount, mode, target, count = (*parts, None)[:5]
    unit = field.forces.units[
        option_among(name, [u.id for u in field.members(detachment)], "Shooting")
    ]
    mount = option_among(
        mount, list(dict.fromkeys(gun.mount for gun in unit.troop.guns)), "Shooting"
    )
    gun = unit.troop.gun(
        mount, option_among(mode, [g.mode for g in unit.troop.guns if g.mount == mount], "Shooting")
    )
    if why := gunnery.why_silent(unit, gun):
        raise IllegalAnswerError("Shooting", f"{unit} {why}")
    if (own := gunnery.segment_of(unit, gun)) is not segment:
        raise IllegalAnswerError(
            "Orders", f"{unit} fires its {gun} in the {own and own.words} segment"
        )
    if count is not None:
        count = option_among(
            count,
            range(1, gunnery.dice_of(unit, gun) + 1) if gun.fire.effect in _SPLITS else (),
            "Shooting",
        )
    return Shot(unit.id, mount, gun.mode, _target(gunnery, unit, gun, target), count)


def _target(gunnery: Gunnery, unit: Unit, gun: Gun, given: Any) -> str | tuple[float, float] | None:
    field, template = gunnery.field, gun.fire.effect in (*AT_POINT, "flame")
    if "fixed" in gun.rules:
        return option_among(given, [None], "Shooting")
    target: str | tuple[float, float]
    if template and not isinstance(given, str):
        target = as_point(given)
    else:
        names = [each.id for each in field.units_of(field.forces.enemy(field.side_of(unit)))]
        if template or gun.fire.effect == "warp":
            names += [piece.id for piece in field.ground.of_kind(having="save")]
        target = option_among(given, names, "Shooting")
    thing = thing_of(field, target)
    if template:
        _check_template(gunnery, unit, gun, thing)
    elif why := why_unreached(gunnery.rule(unit, gun, thing), gunnery.further(thing)):
        raise IllegalAnswerError("Shooting", f"for the {gun} of {unit}, {target} {why}")
    elif isinstance(thing, Unit) and (why := gunnery.why_not_at(unit, gun, thing)):
        raise IllegalAnswerError("Shooting", why)
    elif not isinstance(thing, Unit) and gunnery.is_pinned(unit):
        raise IllegalAnswerError(
            "Shooting", f"{unit} is pinned, and can fire only at those that it fights"
        )
    return target


def _check_together(gunnery: Gunnery, volley: Volley) -> None:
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
            raise IllegalAnswerError("Shooting", f"{unit} can use its {shot.mount} in only one way")
        if used[key] > most:
            raise IllegalAnswerError(
                "Shooting", f"{unit} rolls {used[key]} dice for its {gun}, limit {most}"
            )
        if "fires-alone" in gun.rules and any(
            s.model == shot.model and s.mount != shot.mount for s in volley
        ):
            raise IllegalAnswerError(
                "Shooting", f"{unit} has only the power to fire its {gun} by itself"
            )
        if gun.fire.points and shot.target is not None:
            aim = point_of(field, thing_of(field, shot.target))
            if aims.setdefault((shot.mount, shot.mode), aim) != aim:
                raise IllegalAnswerError(
                    "Barrages", f"all of {unit.detachment} fire under one template"
                )


def _fits(field: Field, shot: Shot, volley: Sequence[Shot]) -> bool:
    """Whether a whole shot can be added to some others."""
    troop = field.forces.units[shot.model].troop
    gun = troop.gun(shot.mount, shot.mode)
    for other in volley:
        if other.model == shot.model:
            alone = "fires-alone" in gun.rules | troop.gun(other.mount, other.mode).rules
            if other.mount == shot.mount or alone:
                return False
        elif gun.fire.points and other[1:3] == shot[1:3] and other.target != shot.target:
            return False
    return True


def gathered(field: Field, shots: Sequence[Shot]) -> Volley:
    """As many of some legal shots as can be fired together, preferring the earlier."""
    volley: list[Shot] = []
    taken = set()
    for shot in shots:
        if shot[:2] not in taken and _fits(field, shot, volley):
            volley.append(shot)
            taken.add(shot[:2])
    return tuple(volley)


def concentrated(
    field: Field, legal: Mapping[Shot, float | None], target: object, turn: int = 0
) -> Volley:
    """All at one target where they can, and the rest at others. `turn` varies the modes."""
    shots = list(legal)[:: -1 if turn % 2 else 1]
    return gathered(field, sorted(shots, key=lambda shot: shot.target != target))


def spread(field: Field, legal: Mapping[Shot, float | None]) -> Volley:
    """Each weapon in turn at the target that it is likeliest to be the one to kill."""
    alive: dict[object, float] = {}
    weapons: dict[tuple[str, str], list[Shot]] = {}
    for shot in legal:
        weapons.setdefault(shot[:2], []).append(shot)
    volley: list[Shot] = []
    for shots in weapons.values():
        ranked = sorted(
            shots, key=lambda shot: -(legal[shot] or 0.01) * alive.get(shot.target, 1.0)
        )
        if best := next((shot for shot in ranked if _fits(field, shot, volley)), None):
            volley.append(best)
            alive[best.target] = alive.get(best.target, 1.0) * (1 - (legal[best] or 0.0))
    return tuple(volley)
