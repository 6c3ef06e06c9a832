"""What a detachment's move must do as a whole: charge fairly, fall back, or keep flying."""

import math
from collections.abc import Iterator, Sequence

from geometry import TOLERANCE
from geometry.batches import with_scratch
from sim.engine.errors import IllegalAnswerError
from sim.engine.paths import length_of, steps_of
from sim.games.epic2 import gaits, sight
from sim.games.epic2.forces import Unit
from sim.games.epic2.kernels import kinds, moving
from sim.games.epic2.state import State
from sim.games.epic2.terms import CONTACT, Move, Order, Plan, Status


def nearest_enemy(state: State, unit: Unit) -> tuple[float, Unit | None]:
    """A Gargant takes no notice of fliers at high level, which it could never reach."""
    wanted = state.enemy_kinds(unit) & (kinds.ANY_LOW if unit.troop.gargant else kinds.ANY_MODEL)
    gaps = sight.near(state, sight.stance(state, unit), math.inf, wanted)
    foe = min(gaps, key=gaps.__getitem__, default=None)
    return (gaps[foe] if foe else math.inf), foe


def shortfalls(
    before: State, after: State, movers: Sequence[Unit], plan: Plan
) -> Iterator[IllegalAnswerError]:
    """One for each model that does less than it must."""
    paths = {move.model: move.path for move in plan}
    for unit in movers:
        if gaits.limits(before, unit).least and unit.id in before.poses and unit.id in after.poses:
            length = length_of(steps_of(paths.get(unit.id, ())))
            if fault := _shortfall(before, after, unit, length):
                yield IllegalAnswerError(_rule_for(before, unit), f"{unit} {fault}")


def _rule_for(state: State, unit: Unit) -> str:
    if state.order_of(unit) is Order.FALL_BACK:
        return "Fall Back"
    return "Daemon Engines" if unit.troop.flies else "Great Gargant Datacard"


def _shortfall(before: State, after: State, unit: Unit, length: float) -> str:
    limits, (was, foe) = gaits.limits(before, unit), nearest_enemy(before, unit)
    flees = before.order_of(unit) is Order.FALL_BACK
    now = _gap_to(after, unit, foe.detachment) if foe and unit.troop.gargant else math.inf
    if now <= CONTACT + TOLERANCE:
        return ""
    # Slow going counts at what it costs, and a retreat only by how far it gets.
    share = after.travelled.get(unit.id, 0.0) - before.travelled.get(unit.id, 0.0)
    gone = max(length, share * limits.most)
    if flees and length:
        gone *= abs(after.poses[unit.id].at - before.poses[unit.id].at) / length
    if gone < limits.least - TOLERANCE:
        return f"moves {gone:.2f} cm, and must move {limits.least:g} cm"
    if foe and flees and (now := nearest_enemy(after, unit)[0]) <= was:
        return f"ends {now:.2f} cm from the enemy, no further than it began ({was:.2f} cm)"
    if foe and unit.troop.gargant and was - now < length / 2 - TOLERANCE:
        return f"closes on {foe.detachment} by {was - now:.2f} cm, under half of its move"
    return ""


def _gap_to(state: State, unit: Unit, detachment: str) -> float:
    return min(sight.gap(state, unit, each) for each in state.members(detachment))


def check_direction(before: State, after: State, plan: Plan) -> None:
    """Even one that cannot do all that it must may not fall back forwards, or charge away."""
    for unit in (before.forces.units[move.model] for move in plan):
        order, fault = before.order_of(unit), ""
        if order is Order.FALL_BACK and not unit.troop.flies:
            was, now = (nearest_enemy(s, s.body(unit) or unit)[0] for s in (before, after))
            if now < was - TOLERANCE:
                fault = f"ends {was - now:.2f} cm nearer the enemy"
        elif order is Order.CHARGE and unit.troop.gargant:
            was, foe = nearest_enemy(before, unit)
            if foe and (now := _gap_to(after, unit, foe.detachment)) > was + TOLERANCE:
                fault = f"ends {now - was:.2f} cm further from {foe.detachment}, the nearest enemy"
        if fault:
            raise IllegalAnswerError(_rule_for(before, unit), f"{unit} {fault}")


def check_level(state: State, detachment: str) -> None:
    if len({state.has(unit, Status.HIGH) for unit in state.members(detachment)}) > 1:
        raise IllegalAnswerError("Daemon Engines", f"all of {detachment} must fly at one level")


def contact_spot(
    state: State, unit: Unit, move: Move, foe: Unit, budget: float, wary: bool = False
) -> complex | None:
    """Where one straight run from the end of a move would bring a model against an enemy."""
    going = state.ground.going(gaits.mover_of(state, unit, crosses_wire=False, wary=wary))
    gait, start = gaits.gait_of(state, unit, state.has(foe, Status.HIGH)), move.path[-1]
    where = gaits.layout_for(state, going), unit.figure, gait, start.at, start.heading
    found, spot = with_scratch(moving.contact_spot, *where, foe.figure, float(budget))
    return spot if found else None


def budget_of(state: State, unit: Unit) -> float:
    """How far it can still run, once it is out of any transport."""
    left = gaits.limits(state, unit).most * (1 - state.travelled.get(unit.id, 0.0))
    return left - gaits.BOARDING * (unit.id in state.aboard)


def check_doubling(before: State, after: State, seconds: Sequence[tuple[Move, Unit]]) -> None:
    """A model may join a fight only if it cannot run straight at a free one of that detachment."""
    engaged = sight.contacts(after) if seconds else {}
    for move, foe in seconds:
        unit = after.forces.units[move.model]
        start, budget = Move(unit.id, move.path[:1]), budget_of(before, unit) - 0.05
        for free in after.members(foe.detachment):
            if free not in engaged and contact_spot(after, unit, start, free, budget, True):
                fault = f"{unit} doubles up on {foe} while it could reach {free}"
                raise IllegalAnswerError("Charges", fault)
