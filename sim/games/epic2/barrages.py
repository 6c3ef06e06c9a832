"""Weapons that are aimed at a point: where they may be laid, and what their templates do."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from geometry import TOLERANCE, Pose
from geometry.poses import bearing
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, Decision, Kind, as_list, as_point, ready
from sim.engine.errors import IllegalAnswerError
from sim.engine.rulings import Point, xy
from sim.games.epic2 import damage, dice, modifiers, saves, sight, templates
from sim.games.epic2.forces import Unit
from sim.games.epic2.kernels import kinds
from sim.games.epic2.rulings import Gunnery, attack_of, why_unreached
from sim.games.epic2.saves import Attack
from sim.games.epic2.sight import Thing
from sim.games.epic2.state import Field, State
from sim.games.epic2.templates import Template
from sim.games.epic2.terms import Fate, MarkerKind, Order, Status
from sim.games.epic2.troops import Gun
from terrain import Feature

_TYPED = 0.05
"""By how much two templates that are meant to touch may miss, or overlap."""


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
    who = str(battery[0]) if len(battery) == 1 else f"{battery[0].detachment}"
    text = (
        f"{who} fires its {gun}{' indirectly' * how.indirect} at ({aim.real:.0f}, {aim.imag:.0f})"
    )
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
    needs = max(score - sum(causes.values()), 1)
    rolls = dice.roll_to_hit(clerk, needs)
    name = target if isinstance(target, Unit) else target.id
    told = {"text": f"It hits {name} ({rolls.dice[0]}, needing {needs})."} if rolls.hits else {}
    state.tell(
        clerk,
        "struck",
        model=firer.id,
        weapon=gun.weapon,
        target=target.id,
        modifiers=causes,
        needs=needs,
        **rolls._asdict(),
        **told,
    )
    return bool(rolls.hits)


def rake(
    state: State,
    clerk: Clerk,
    firer: Unit,
    gun: Gun,
    template: Template,
    attack: Attack,
    *,
    points: int | None = None,
    observed: str | None = None,
    touching: bool = False,
    level: int = kinds.ANY_LOW,
    text: str = "",
) -> None:
    """Attack every model under a template, friend or foe, and then every building."""
    gunnery = Gunnery(state)
    models = templates.models_under(state, template, touching=touching, level=level)
    models = [unit for unit in models if unit is not firer or gun.fire.points]
    harms = (
        gun.fire.buildings if gun.fire.buildings is not None else gun.fire.points and gun.fire.save
    )
    buildings = (
        templates.buildings_under(state, template)
        if harms is not None and level & kinds.ANY_LOW
        else []
    )
    under: list[Unit | Feature] = [*models, *buildings]
    causes = [gunnery.modifiers(firer, gun, each, each.id == observed) for each in under]
    templates.tell(state, clerk, firer, gun.weapon, template, under, text)
    for target, own in zip(under, causes, strict=True):
        score = gunnery.score(gun, target, points)
        if isinstance(target, Feature):
            if roll_under(state, clerk, firer, gun, target, score, own):
                saves.batter(state, clerk, target, harms or 0, firer)
        elif target.id in state.poses and roll_under(state, clerk, firer, gun, target, score, own):
            damage.hit(state, clerk, attack, target)


def barrage(
    state: State,
    clerk: Clerk,
    battery: Sequence[Unit],
    gun: Gun,
    aim: complex,
    how: Sighted,
    observed: str | None,
) -> Asking[None]:
    """A battery adds its points under one template. A missile launcher adds D6 more templates."""
    firer, impact = battery[0], land(state, clerk, battery, gun, aim, how)
    attack = attack_of(state, firer, gun)
    attack = attack._replace(origin=None) if how.indirect else attack
    spots = [impact]
    if gun.fire.effect == "salvo":
        count = clerk.roll()
        state.tell(
            clerk, "salvo", model=firer.id, dice=[count], text=f"{count} more missiles follow."
        )
        width = state.forces.data.templates[gun.fire.template].width
        spots += [complex(*each) for each in (yield _chaining(state, firer, impact, count, width))]
    points = (gun.fire.points or 0) * len(battery)
    for spot in spots:
        if firer.id in state.poses:
            template = templates.laid(state, gun.fire.template, spot)
            rake(state, clerk, firer, gun, template, attack, points=points, observed=observed)


def _chaining(state: State, firer: Unit, first: complex, count: int, width: float) -> Decision:
    """Each further template touches the first or one before it, and overlaps none."""
    rule = "Barrage Missile Launcher"

    def check(answer: Any) -> tuple[Point, ...]:
        points, laid = tuple(map(as_point, as_list(answer, "the templates"))), [first]
        if len(points) > count:
            raise IllegalAnswerError(rule, f"that is {len(points)} templates, limit {count}")
        for number, point in enumerate(points, 1):
            gap = min(abs(complex(*point) - each) for each in laid) - width
            if abs(gap) > _TYPED:
                fault = (
                    f"is {gap:.2f} cm short of touching"
                    if gap > 0
                    else f"overlaps by {-gap:.2f} cm"
                )
                raise IllegalAnswerError(rule, f"template {number} {fault}")
            laid.append(complex(*point))
        return points

    def proposals() -> list[Any]:
        ways = [Pose(0, 0, 30 * n).heading * width for n in range(12)]
        lines = [[first + way * n for n in range(1, count + 1)] for way in ways]
        rings = [[first + ways[(start + 2 * n) % 12] for n in range(count)] for start in range(12)]
        return ready(tuple(map(xy, each)) for each in (*rings, *lines))

    facts = {"first": xy(first), "count": count, "radius": width / 2}
    return Decision(
        Kind.POINT, state.side_of(firer), "templates", firer.id, check, proposals, facts
    )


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


def flame(state: State, clerk: Clerk, firer: Unit, gun: Gun, aim: complex | None) -> None:
    template, attack = flame_of(state, firer, gun, aim), attack_of(state, firer, gun)
    text = f"{firer} fires its {gun}."
    rake(state, clerk, firer, gun, template, attack, level=level_of(state, firer), text=text)


def burst_bombs(state: State, clerk: Clerk) -> None:
    """The bombs of a Fire Lord that has been shot down never fell ("Fire Lord")."""
    for bomb in state.markers_of(MarkerKind.BOMB):
        bomber = state.forces.units[str(bomb.model)]
        state.remove_marker(clerk, bomb)
        if bomber.id in state.poses:
            gun = bomber.troop.gun(str(bomb.mount), None)
            template = templates.laid(state, gun.fire.template, bomb.pose.at)
            attack = Attack(bomber, gun.weapon, gun.fire.save, cause=Fate.BLASTED)
            text = f"A firestorm bomb of {bomber} bursts."
            rake(state, clerk, bomber, gun, template, attack, touching=True, text=text)
