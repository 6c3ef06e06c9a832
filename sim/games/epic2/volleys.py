"""Declaring all of a detachment's fire: the choice and its menu."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from sim.engine.decisions import Decision, Kind, as_list, ready
from sim.engine.errors import IllegalAnswerError
from sim.games.epic2 import barrages, declarations, sight, templates
from sim.games.epic2.declarations import Volley
from sim.games.epic2.field import Field
from sim.games.epic2.forces import Unit
from sim.games.epic2.kernels import kinds
from sim.games.epic2.rulings import Gunnery
from sim.games.epic2.terms import Order, Shot
from sim.games.epic2.troops import Gun

_MOST_TARGETS, _MOST_SINGLES = 16, 40


def guns_due(gunnery: Gunnery, detachment: str, segment: Order) -> list[tuple[Unit, Gun]]:
    return [
        (unit, gun)
        for unit in gunnery.field.members(detachment)
        for gun in unit.troop.guns
        if gunnery.segment_of(unit, gun) is segment and not gunnery.why_silent(unit, gun)
    ]


def options(gunnery: Gunnery, due: Sequence[tuple[Unit, Gun]]) -> dict[Shot, float | None]:
    """Each legal shot at a model, and its chance of a kill where that is simple.

    A template may also be laid on a building or a point, which are not listed.
    """
    found: dict[Shot, float | None] = {}
    for unit, gun in due:
        shot = partial(Shot, unit.id, gun.mount, gun.mode)
        if gun.lays_template:
            found |= {shot(each): None for each in _template_targets(gunnery, unit, gun)}
            continue
        for target in gunnery.targets(unit, gun):
            needs = gunnery.needs(unit, gun, target)
            found[shot(target.id)] = gunnery.kill_chance(unit, gun, target, needs)
        if gun.fire.effect == "warp" and not gunnery.is_pinned(unit):
            buildings = gunnery.field.ground.of_kind(having="save")
            found |= {shot(b.id): None for b in buildings if gunnery.rule(unit, gun, b).can_fire}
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
            declarations.check_template(gunnery, unit, gun, foe)
            yield foe.id


def firing(
    gunnery: Gunnery, detachment: str, segment: Order, legal: Mapping[Shot, float | None]
) -> Decision:
    """Shots are rolled in the order given. One whose target is already gone is wasted."""
    field = gunnery.field

    def check(answer: Any) -> Volley:
        volley = tuple(
            each
            if _is_listed(each, legal)
            else declarations.read(gunnery, detachment, segment, each)
            for each in as_list(answer, "the fire")
        )
        declarations.check_together(gunnery, volley)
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


def _is_listed(given: Any, legal: Mapping[Shot, float | None]) -> bool:
    plain = type(given) is Shot and all(isinstance(part, str | None) for part in given)
    return plain and given in legal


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
