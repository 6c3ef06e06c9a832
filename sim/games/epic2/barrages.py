"""Weapons that are aimed at a point: where they may be laid, and what their templates do."""

from collections.abc import Sequence
from typing import NamedTuple

from geometry import TOLERANCE
from geometry.poses import bearing
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking
from sim.engine.errors import IllegalAnswerError
from sim.engine.rulings import xy
from sim.games.epic2 import damage, dice, modifiers, salvoes, saves, sight, templates
from sim.games.epic2.field import Field
from sim.games.epic2.forces import Unit
from sim.games.epic2.kernels import kinds
from sim.games.epic2.rulings import Gunnery, attack_of, why_unreached
from sim.games.epic2.saves import Attack
from sim.games.epic2.sight import Thing
from sim.games.epic2.state import State
from sim.games.epic2.templates import Template
from sim.games.epic2.terms import Fate, MarkerKind, Order, Status
from sim.games.epic2.troops import Gun
from terrain import Feature


class Sighted(NamedTuple):
    """How a weapon is laid on a point."""

    indirect: bool = False
    observer: str | None = None
    """Who sees for it. A Titan's own Land Speeder does so without making the fire indirect."""


def sighting(gunnery: Gunnery, firer: Unit, gun: Gun, point: complex) -> Sighted:
    """The point, or an enemy or building under the template, must be seen. If not, it raises."""
    field = gunnery.field
    source, spot = sight.stance(field, firer), sight.mark_of(field, point)
    in_range = sight.nearest(field, source, spot)[0] <= gun.reach + TOLERANCE
    if not field.ground.table.holds(point):
        raise IllegalAnswerError("Barrages", f"({point.real:g}, {point.imag:g}) is off the table")
    if in_range and sight.in_arc(field, source, spot, gunnery.wedge(firer, gun)):
        if gunnery.line(firer, gun, point):
            return Sighted()
        template = templates.laid(field, gun.fire.template, point)
        foes = templates.models_under(
            field, template, level=field.enemy_kinds(firer) & kinds.ANY_LOW
        )
        marks: list[Thing] = [*foes, *templates.buildings_under(field, template)]
        if any(gunnery.line(firer, gun, mark) for mark in marks):
            return Sighted()
        if found := _observed(field, firer, gun, [point, *marks]):
            return found
    why = why_unreached(gunnery.rule(firer, gun, point))
    raise IllegalAnswerError("Barrages", f"for the {gun} of {firer}, that point {why}")


def _observed(field: Field, firer: Unit, gun: Gun, marks: Sequence[Thing]) -> Sighted | None:
    for scout in scouts_of(field, firer) if gun.fire.points else ():
        if any(sight.sees(field, scout, mark) for mark in marks):
            return Sighted(False, scout.id)
    if "indirect" in gun.rules and field.order_of(firer) is Order.FIRST_FIRE:
        for mark in marks:
            if friend := sight.observer(field, field.side_of(firer), sight.mark_of(field, mark)):
                return Sighted(True, friend)
    return None


def scouts_of(field: Field, firer: Unit) -> list[Unit]:
    """The Land Speeders of a Titan's landing pads ("Carapace Landing Pad")."""
    if not (firer.troop.giant and modifiers.has_working(field, firer, "landing-pad")):
        return []
    side = field.side_of(firer)
    return [u for u in field.able("skimmer", side) if u.post == firer.id and u.id in field.poses]


def land(
    state: State, clerk: Clerk, battery: Sequence[Unit], gun: Gun, aim: complex, how: Sighted
) -> complex:
    """Where a shot comes down. Only indirect fire scatters, and some weapons always."""
    before = len(clerk.rolled)
    impact = dice.scattered(clerk, aim) if how.indirect or "scatters" in gun.rules else aim
    who = str(battery[0]) if len(battery) == 1 else f"Battery {battery[0].detachment}"
    deed = f"fires its {gun}{' indirectly' * how.indirect}"
    if gun.fire.effect == "wind-blast":
        deed = "raises a wind blast"
    text = f"{who} {deed} at {_spot(state, aim)}"
    state.tell(
        clerk,
        "aimed",
        model=battery[0].id,
        battery=[each.id for each in battery],
        weapon=gun.weapon,
        mount=gun.mount,
        mode=gun.mode,
        aim=xy(aim),
        impact=xy(impact),
        indirect=how.indirect,
        observer=how.observer,
        dice=clerk.rolled[before:],
        text=text + (f", and it scatters {abs(impact - aim):.0f} cm." if impact != aim else "."),
    )
    return impact


def _spot(field: Field, point: complex) -> str:
    """A point in words: the model that stands on it, if one does."""
    there = (model for model, pose in field.poses.items() if pose.at == point)
    return next(
        (str(field.forces.units[m]) for m in there), f"({point.real:.0f}, {point.imag:.0f})"
    )


def roll_under(
    state: State,
    clerk: Clerk,
    firer: Unit,
    gun: Gun,
    target: Unit | Feature,
    score: int,
    causes: dict[str, int],
) -> bool:
    """One roll to hit something that is under a template."""
    needs = dice.modified(score, causes)
    rolls = dice.roll_to_hit(clerk, needs)
    name = target if isinstance(target, Unit) else target.id
    thrown = f"{rolls}, needing {needs}" if rolls.dice else f"needing {needs}"
    state.tell(
        clerk,
        "struck",
        model=firer.id,
        weapon=gun.weapon,
        target=target.id,
        modifiers=causes,
        needs=needs,
        **rolls._asdict(),
        text=f"It {'hits' if rolls.hits else 'misses'} {name} ({thrown}).",
    )
    return bool(rolls.hits)


def rake(
    state: State,
    clerk: Clerk,
    declared: Gunnery,
    firer: Unit,
    gun: Gun,
    template: Template,
    attack: Attack,
    *,
    points: int | None = None,
    observed: str | None = None,
    text: str = "",
) -> None:
    """Attack every model under a template, friend or foe, and then every building.

    What is under it, and its cover, are as they were when the fire was `declared`.
    """
    field, fire = declared.field, gun.fire
    level = level_of(field, firer) if fire.effect == "flame" else kinds.ANY_LOW
    models = templates.models_under(field, template, touching=fire.effect == "bombs", level=level)
    under: list[Unit | Feature] = [
        unit for unit in models if unit.id in state.poses and (unit is not firer or fire.points)
    ]
    harms = fire.save if fire.points and fire.buildings is None else fire.buildings
    if harms is not None and level == kinds.ANY_LOW:
        under += templates.buildings_under(state, template)
    if not under and fire.effect in ("barrage", "flame"):
        text = f"{text} Nothing is under the template.".strip()
    templates.tell(state, clerk, firer, gun.weapon, template, under, text)
    for target in under:
        if not (target.id in state.poses or saves.stands(state, target.id)):
            continue
        causes = declared.modifiers(firer, gun, target, target.id == observed)
        if roll_under(
            state, clerk, firer, gun, target, declared.score(gun, target, points), causes
        ):
            if isinstance(target, Feature):
                saves.batter(state, clerk, target, harms or 0, firer)
            else:
                damage.hit(state, clerk, attack, target)


def barrage(
    state: State,
    clerk: Clerk,
    declared: Gunnery,
    battery: Sequence[Unit],
    gun: Gun,
    aim: complex,
    how: Sighted,
    observed: str | None,
) -> Asking[None]:
    """A battery adds its points under one template. A missile launcher adds D6 more templates."""
    firer, spots = battery[0], [land(state, clerk, battery, gun, aim, how)]
    attack, points = attack_of(state, firer, gun), (gun.fire.points or 0) * len(battery)
    if how.indirect:
        attack = attack._replace(origin=None)
    if gun.fire.effect == "salvo":
        spots += yield from salvoes.further_spots(state, clerk, firer, gun, spots[0])
    for spot in spots:
        template = templates.laid(state, gun.fire.template, spot)
        rake(state, clerk, declared, firer, gun, template, attack, points=points, observed=observed)


def flame_of(field: Field, firer: Unit, gun: Gun, aim: complex | None) -> Template:
    """A fixed flame lies straight ahead of its nozzle. Any other starts at the edge of the base."""
    pose = field.poses[firer.id]
    if aim is None:
        return templates.laid(
            field, gun.fire.template, pose.at + gun.nozzle * pose.heading, pose.facing
        )
    facing = bearing(aim - pose.at)
    start = pose._replace(facing=facing).ahead(firer.troop.radius or firer.troop.reach)
    return templates.laid(field, gun.fire.template, start.at, facing)


def level_of(field: Field, unit: Unit) -> int:
    return kinds.ANY_HIGH if field.has(unit, Status.HIGH) else kinds.ANY_LOW


def flame(
    state: State,
    clerk: Clerk,
    declared: Gunnery,
    firer: Unit,
    gun: Gun,
    aim: complex | None,
    observed: str | None,
) -> None:
    template, attack = flame_of(state, firer, gun, aim), attack_of(state, firer, gun)
    text = f"{firer} fires its {gun}."
    rake(state, clerk, declared, firer, gun, template, attack, observed=observed, text=text)


def burst_bombs(state: State, clerk: Clerk) -> None:
    """All burst together. Those of a Fire Lord that has been shot down never fell ("Fire Lord")."""
    if not (bombs := state.markers_of(MarkerKind.BOMB)):
        return
    before, told = Gunnery(state.copy()), set()
    for bomb in bombs:
        bomber = state.forces.units[str(bomb.model)]
        state.remove_marker(clerk, bomb)
        if bomber.id in before.field.poses:
            gun = bomber.troop.gun(str(bomb.mount), None)
            template = templates.laid(state, gun.fire.template, bomb.pose.at)
            attack = Attack(bomber, gun.weapon, gun.fire.save, cause=Fate.BLASTED)
            text = "" if bomber in told else f"The {gun} of {bomber} burst."
            told.add(bomber)
            rake(state, clerk, before, bomber, gun, template, attack, text=text)
