"""Missiles on a Titan's carapace ("Support Missiles", "Missile Types", "RELAY")."""

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from geometry import TOLERANCE, Pose
from geometry.poses import bearing
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, Decision, Kind, as_list, as_point, option_among, ready
from sim.engine.errors import IllegalAnswerError
from sim.engine.rulings import Point, Ruling, Verdict, xy
from sim.games.epic1 import odds, templates, victory
from sim.games.epic1.advanced import fields, warheads
from sim.games.epic1.armoury import Gun
from sim.games.epic1.damage import roll_to_hit
from sim.games.epic1.forces import Unit
from sim.games.epic1.rulings import rule, sees, stance_of, why_silent
from sim.games.epic1.state import State
from sim.games.epic1.terms import Status
from sim.games.epic1.titans import clinches, crews, harm
from sim.games.epic1.titans.chassis import Part
from sim.games.epic1.titans.crews import Throw
from sim.games.epic1.titans.experience import Skill

RULE = "Support Missiles"
RELAY_RANGE = 36.0
WARHEADS = 6

_AT_MODELS_ONLY = ("haywire", "warp")
_STRIKES = {"plasma": "burst", "stasis": "field", "vortex": "field"}
_IGNORES_COVER = ("stasis", "warp")


class Launch(NamedTuple):
    """A model or a point, and the Titan with RELAY that guides the missile, if one does."""

    target: str | Point
    guide: str | None = None


def loaded(state: State, titan: Unit) -> list[Gun]:
    guns = state.forces.armoury.guns[titan.card.id]
    return [g for g in guns if g.mount.missile and state.titans[titan.id].works(g.mount.location)]


def _guides(state: State, titan: Unit) -> list[Unit]:
    """The Titans with RELAY that a chain of links reaches."""
    chain = [titan]
    for last in chain:
        chain += [
            other
            for other in clinches.titans_of(state, titan.side)
            if other not in chain
            and "relay" in other.card.devices
            and not state.has(other, Status.FROZEN)
            and state.board.gap(last.figure, state.poses[last.id], other.figure)
            <= RELAY_RANGE + TOLERANCE
            and sees(state, other, last)
        ]
    return chain[1:]


def _ruled(
    state: State, titan: Unit, gun: Gun, launch: Launch, snap: bool
) -> tuple[Ruling, dict[str, int]]:
    """The ruling on a launch and its modifiers, as if the guide were firing from its head."""
    firer = state.forces.units[launch.guide] if launch.guide else titan
    if launch.guide:
        head = next(
            g for g in state.forces.armoury.guns[firer.card.id] if g.mount.location == Part.HEAD
        )
        gun = head._replace(fire=gun.fire, at_infantry=False, template=None)
    target = state.forces.units[launch.target] if isinstance(launch.target, str) else launch.target
    ruling = rule(state, firer, gun, target, snap=snap, regardless=True)
    if ruling.verdict not in (Verdict.IN_COVER, Verdict.EXPOSED):
        raise IllegalAnswerError(RULE, f"the target is {ruling.verdict}, at {ruling.range:.2f} cm")
    stance = stance_of(state.order_of(firer), snap)
    own = {
        "first fire": int(stance is odds.Stance.FIRST_FIRE),
        "charge": -int(stance is odds.Stance.CHARGE),
        "accuracy": int(firer.skilled(Skill.ACCURACY)),
    }
    own = {cause: n for cause, n in own.items() if n}
    return ruling, ruling.modifiers if ruling.can_fire else own


def _is_for(gun: Gun, unit: Unit) -> bool:
    return not unit.card.infantry and bool(unit.card.titan or gun.mount.missile != "warp")


def _check_point(state: State, gun: Gun, point: Point, marks: list[Unit]) -> None:
    """A missile that strikes is aimed at any Titan or vehicle that it would catch."""
    if not state.table.holds(complex(*point)):
        raise IllegalAnswerError(RULE, "the point of aim is off the table")
    if template := _STRIKES.get(str(gun.mount.missile)):
        for unit in templates.under(state, state.forces.armoury.templates[template], Pose(*point)):
            if unit in marks:
                raise IllegalAnswerError(RULE, f"that would catch {unit.id}: aim at it instead")


def _launching(state: State, titan: Unit, gun: Gun, only: Unit | None) -> Decision:
    effect, (enemies, engaged) = gun.mount.missile, clinches.fair_game(state, titan)
    marks = [unit for unit in enemies if only in (None, unit) and _is_for(gun, unit)]
    guides = [None, *(guide.id for guide in _guides(state, titan))]
    at_points = not (only or engaged or effect in _AT_MODELS_ONLY)

    def check(answer: Any) -> Launch | None:
        if answer is None:
            return None
        if len(parts := as_list(answer, "a launch")) != 2:
            raise IllegalAnswerError(
                "Form of answer", "a launch is [target or point, guide or null]"
            )
        guide = option_among(parts[1], guides, "RELAY")
        if isinstance(parts[0], str) or not at_points:
            launch = Launch(option_among(parts[0], [unit.id for unit in marks], RULE), guide)
        else:
            _check_point(state, gun, point := as_point(parts[0]), marks)
            launch = Launch(point, guide)
        targets = Counter(by for by, _ in state.designated | {(guide, launch.target)})
        if guide and targets[guide] > state.forces.units[guide].card.devices.count("relay"):
            raise IllegalAnswerError("RELAY", f"{guide} has no unit left for another target")
        _ruled(state, titan, gun, launch, only is not None)
        return launch

    def proposals() -> list[Callable[[], Any]]:
        points = [
            xy(state.poses[unit.id].at) for unit in enemies if at_points and unit.card.infantry
        ]
        aims: list[str | Point] = [*(unit.id for unit in marks), *points]
        return ready([*(Launch(aim, guide) for aim in aims for guide in guides), None])

    return Decision(Kind.POINT, titan.side, "missile", titan.id, check, proposals, {"gun": gun})


def can_snap(state: State, titan: Unit, mover: Unit) -> bool:
    guns = loaded(state, titan) if titan.card.titan else []
    return any(_launching(state, titan, gun, mover).menu != [None] for gun in guns)


def declare(state: State, titan: Unit, only: Unit | None) -> Asking[list[tuple[Gun, Launch]]]:
    """Offer each missile in turn, before any die is rolled."""
    declared = []
    for gun in () if why_silent(state, titan) else loaded(state, titan):
        decision = _launching(state, titan, gun, only)
        if decision.menu == [None] and (only or gun.mount.missile in _AT_MODELS_ONLY):
            continue
        if launch := (yield decision):
            state.designated |= {(launch.guide, launch.target)}
            declared.append((gun, launch))
    return declared


def can_launch(state: State, titan: Unit, gun: Gun, launch: Launch) -> bool:
    named = [each for each in (titan.id, *launch) if isinstance(each, str)]
    if not all(model in state.poses for model in named) or gun not in loaded(state, titan):
        return False
    if isinstance(launch.target, str) and not _is_for(gun, state.forces.units[launch.target]):
        return False
    try:
        _ruled(state, titan, gun, launch, False)
    except IllegalAnswerError:
        return False
    return not why_silent(state, titan)


def launch_all(
    state: State, clerk: Clerk, titan: Unit, declared: list[tuple[Gun, Launch]], snap: bool
) -> Asking[None]:
    """After the guns. A missile whose shot has gone in the meantime stays on its mount."""
    for gun, launch in declared:
        if not state.result and can_launch(state, titan, gun, launch):
            yield from _fly(state, clerk, titan, gun, launch, snap)
            victory.check(state, clerk)


def _fly(
    state: State, clerk: Clerk, titan: Unit, gun: Gun, launch: Launch, snap: bool
) -> Asking[None]:
    effect, start = str(gun.mount.missile), state.poses[titan.id].at
    ruling, added = _ruled(state, titan, gun, launch, snap)
    added = {
        cause: n for cause, n in added.items() if cause != "cover" or effect not in _IGNORES_COVER
    }
    needs = gun.fire.to_hit[ruling.band or 0] - sum(added.values())
    state.used |= {(titan.id, gun.mount.id)}
    target = state.forces.units[launch.target] if isinstance(launch.target, str) else None
    aim = (
        state.poses[launch.target].at if isinstance(launch.target, str) else complex(*launch.target)
    )
    impact = Pose(aim.real, aim.imag, bearing(start - aim) % 360)
    rolls = yield from roll_to_hit(state, clerk, titan, ruling.target, needs)
    strays = ""
    if not rolls.hits and effect not in _AT_MODELS_ONLY:
        impact, dice = fields.deviated(state, clerk, impact)
        strays = f" It deviates {sum(dice[1:])} cm along arrow {dice[0]}."
    where = target.id if target else f"({aim.real:.1f}, {aim.imag:.1f})"
    guided = f", guided by {launch.guide}" if launch.guide else ""
    told = f"{titan.id} launches its {gun.mount.name} at {where}{guided}"
    text = f"{told}: needs {needs}+, {rolls}.{strays}"
    facts: dict[str, Any] = {"weapon": gun.mount.weapon, "mount": gun.mount.id, "snap": snap}
    facts |= {"target": target.id if target else None, "guide": launch.guide}
    course = {"aim": xy(aim), "impact": xy(impact.at), "needs": needs, "modifiers": added}
    clerk.write(
        "launched", state.turn, model=titan.id, **facts, **course, **rolls._asdict(), text=text
    )
    condition = state.titans[titan.id]
    spent = condition._replace(spent=condition.spent | {Part(gun.mount.location)})
    harm.set_condition(state, clerk, titan, spent, "")

    if effect == "plasma":
        yield from _saturate(state, clerk, titan, gun, impact)
    elif effect not in _AT_MODELS_ONLY:
        yield from warheads.deliver(state, clerk, titan, gun.mount.weapon, effect, impact, start)
    elif rolls.hits and target:
        yield from _home_in(state, clerk, titan, effect, target)


def _saturate(state: State, clerk: Clerk, titan: Unit, gun: Gun, impact: Pose) -> Asking[None]:
    """Six bursts, each of which is one hit on all that it touches."""
    burst = state.forces.armoury.templates["burst"]
    for pose in [impact, *(fields.deviated(state, clerk, impact)[0] for _ in range(WARHEADS - 1))]:
        under = templates.under(state, burst, pose)
        warheads.show_template(state, clerk, titan, gun.mount.weapon, burst, pose, under)
        for unit in under:
            if unit.id in state.poses:
                yield from harm.strike(
                    state, clerk, unit, titan, harm.PLASMA_CRITICAL, harm.PLASMA_SAVE
                )


def _home_in(state: State, clerk: Clerk, titan: Unit, effect: str, target: Unit) -> Asking[None]:
    if target.card.titan and (effect == "warp" or not harm.is_shielded(state, target)):
        target = harm.stray(state, clerk, target, state.poses[titan.id].at, titan)
    if effect == "warp":
        die = yield from crews.roll(state, clerk, Throw("damage", 2, titan, target))
        for _ in range(2 if die == 6 else 1):
            yield from harm.real_damage(
                state, clerk, target, die > 1, titan, aimed=True, dice=[die]
            )
    else:
        yield from harm.pulse(state, clerk, target, titan)
