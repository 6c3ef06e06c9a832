"""Titans and small models ("Stomp Attacks", "Ramming Titans", "Infantry Close Assaults")."""

from collections.abc import Callable
from typing import Any

from geometry import TOLERANCE
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, Decision, Kind, as_list, one_of, option_among, ready
from sim.engine.errors import IllegalAnswerError
from sim.engine.paths import Path, length_of, steps_of
from sim.games.epic1 import contacts, shooting, victory
from sim.games.epic1.armoury import Gun
from sim.games.epic1.damage import remove, roll_to_hit
from sim.games.epic1.forces import Unit
from sim.games.epic1.infantry.engagements import engaged_with
from sim.games.epic1.rulings import rule
from sim.games.epic1.state import State
from sim.games.epic1.terms import Fate, Order, Status
from sim.games.epic1.titans import clinches, crews, harm, strides
from sim.games.epic1.titans.chassis import Part
from sim.games.epic1.titans.crews import Throw

STOMP_COST, STOMP_HITS = 2.0, 4
SCALES, CRIPPLES = 6, 5
GRENADES = "grenades"

_STOMP_MODIFIERS = {Order.FIRST_FIRE: 1, Order.CHARGE: -1, Order.FALL_BACK: -1}


def ask_stomps(
    state: State, titan: Unit, order: Order, path: Path
) -> Asking[list[tuple[float, Unit]]]:
    """Which of the small enemies that its base meets a Titan stomps on, and where on its path."""
    spare = strides.limits_of(state, titan, order).distance - length_of(steps_of(path))
    most = int((spare + TOLERANCE) // STOMP_COST)
    met = _met(state, titan, path) if most else {}
    if not met:
        return []

    def check(answer: object) -> tuple[str, ...]:
        named = {
            option_among(each, list(met), "Stomp Attacks") for each in as_list(answer, "stomps")
        }
        if len(named) > most:
            fault = f"the stomps cost {STOMP_COST * len(named):g} cm, and {spare:.2f} cm is left"
            raise IllegalAnswerError("Stomp Attacks", fault)
        return tuple(model for model in met if model in named)

    def proposals() -> list[Callable[[], Any]]:
        return ready([list(met)[:most], *([model] for model in met), []])

    facts = {"options": list(met), "most": most}
    side = state.forces.enemy(titan.side) if state.has(titan, Status.BERSERK) else titan.side
    chosen = yield Decision(Kind.SOME_OF, side, "stomp", titan.id, check, proposals, facts)
    return [(met[model], state.forces.units[model]) for model in chosen]


def _met(state: State, titan: Unit, path: Path) -> dict[str, float]:
    enemies = state.forces.bit(state.forces.enemy(titan.side))
    found = contacts.all_struck(state, titan, path, enemies)
    for enemy in contacts.enemies_touched(state, titan, path[-1]):
        found.setdefault(enemy, len(path) - 1.0)
    safe = state.inside.keys() | state.having(Status.FROZEN)
    return {
        unit.id: mark for unit, mark in found.items() if not unit.card.titan and unit.id not in safe
    }


def stomp(state: State, clerk: Clerk, titan: Unit, target: Unit) -> Asking[None]:
    """A target on first fire may shoot first, from inside the shields. There is no saving throw."""
    order = state.order_of(target)
    if target.id in state.poses and order is Order.FIRST_FIRE and target.id not in state.snapped:
        state.point_blank = True
        if (yield from shooting.volley(state, clerk, target, only=titan)):
            state.snapped |= {target.id}
        state.point_blank = False
    if (
        state.result
        or not {titan.id, target.id} <= state.poses.keys()
        or state.order_of(titan) is Order.NONE
    ):
        return
    added = _STOMP_MODIFIERS.get(order or Order.NONE, 0) + target.card.armour
    needs = STOMP_HITS - added + titan.card.lightweight
    rolls = yield from roll_to_hit(state, clerk, titan, target.id, needs)
    text = f"{titan} stomps on {target}: needs {needs}+, {rolls}."
    facts = {"model": titan.id, "target": target.id, "needs": needs}
    clerk.write("stomped", state.turn, **facts, **rolls._asdict(), text=text)
    if rolls.hits:
        remove(state, clerk, target, Fate.STOMPED, titan)


def ram(state: State, clerk: Clerk, vehicle: Unit, titan: Unit) -> Asking[None]:
    """The vehicle rolls first, and is destroyed whatever it rolls."""
    throws = Throw("a ram", None, low=titan), Throw("a ram", None, titan)
    dice = [(yield from crews.roll(state, clerk, throws[0]))]
    dice += [(yield from crews.roll(state, clerk, throws[1]))]
    powerless = Part.REACTOR in state.titans[titan.id].damaged
    scores = [
        dice[0] + powerless - (state.order_of(titan) is Order.CHARGE),
        dice[1] + vehicle.card.armour - titan.card.lightweight,
    ]
    text = f"{vehicle} rams a leg of {titan}: {scores[0]} against {scores[1]}."
    clerk.write(
        "rammed", state.turn, model=vehicle.id, target=titan.id, dice=dice, scores=scores, text=text
    )
    remove(state, clerk, vehicle, Fate.RAMMED, titan)
    if (lead := scores[0] - scores[1]) > 0:
        yield from harm.real_damage(state, clerk, titan, lead >= 3, vehicle, part=Part.LEGS)


def at_its_feet(state: State) -> list[str]:
    """The small models that touch an enemy Titan's base, and can still attack this turn."""
    if not state.titans:
        return []
    busy = {model for model, _ in state.used} | state.having(Status.FROZEN)
    return [
        unit.id
        for side in state.players
        for unit in state.units_of(side)
        if not (unit.card.titan or unit.id in busy or unit.id in state.inside)
        and clinches.opponents(state, unit)
    ]


def attack_next(state: State, clerk: Clerk) -> Asking[None]:
    """One vehicle fires from inside a Titan's shields, or one stand tries to scale it."""
    unit = state.forces.units[state.pending.pop(0)]
    if (
        unit.id not in state.poses
        or engaged_with(state, unit)
        or not (foes := clinches.opponents(state, unit))
    ):
        return
    state.point_blank = True
    if not unit.card.infantry:
        yield from shooting.volley(state, clerk, unit, only=foes[0], snap=False)
    elif state.order_of(unit) is not Order.FALL_BACK and not state.has(unit, Status.STUNNED):
        yield from _scale(state, clerk, unit, foes[0])
    state.point_blank = False
    victory.check(state, clerk)


def cannot_move(state: State, titan: Unit) -> bool:
    rooted = state.order_of(titan) not in (Order.ADVANCE, Order.CHARGE)
    return rooted or titan.id in state.rooted or bool(clinches.fresh_opponents(state, titan))


def _scale(state: State, clerk: Clerk, stand: Unit, titan: Unit) -> Asking[None]:
    guns = state.forces.armoury.guns[stand.card.id]
    heavy = {
        " ".join(filter(None, (g.mount.id, g.fire.mode))): g
        for g in guns
        if g.mount.weight == "heavy" and not g.at_infantry
    }
    choice = yield from one_of(
        stand.side, "scale", stand.id, [None, GRENADES, *heavy], "Infantry Close Assaults"
    )
    if choice is None:
        return
    needs = SCALES - 2 * cannot_move(state, titan)
    die = yield from crews.roll(state, clerk, Throw("a climb", needs, low=titan))
    survives = die >= needs
    text = f"{stand} tries to scale {titan.id}: needs {needs}+, rolls {die}."
    facts = {"model": stand.id, "target": titan.id, "needs": needs, "dice": [die]}
    clerk.write("scaled", state.turn, **facts, survives=survives, text=text)
    if not survives:
        remove(state, clerk, stand, Fate.ASSAULTED, titan)
    elif choice == GRENADES:
        least = CRIPPLES - stand.card.elite
        die = yield from crews.roll(state, clerk, Throw("damage", least, low=titan))
        yield from harm.real_damage(
            state, clerk, titan, die >= least, stand, part=Part.LEGS, dice=[die]
        )
    else:
        yield from _fire_from_its_legs(state, clerk, stand, heavy[choice], titan)


def _fire_from_its_legs(
    state: State, clerk: Clerk, stand: Unit, gun: Gun, titan: Unit
) -> Asking[None]:
    """The weapon fires whatever the stand's orders, which still bear on the score."""
    ruling = rule(state, stand, gun, titan, regardless=True)
    if ruling.can_fire:
        yield from shooting.attack(state, clerk, stand, gun, ruling, snap=False)
        yield from harm.resolve(state, clerk)
