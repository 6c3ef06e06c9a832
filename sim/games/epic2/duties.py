"""What a detachment's move must do as a whole: charge fairly, fall back, or keep flying."""

import math
from collections.abc import Iterator, Sequence

from geometry import TOLERANCE
from geometry.batches import with_scratch
from sim.engine.errors import IllegalAnswerError
from sim.engine.paths import length_of, steps_of
from sim.games.epic2 import gaits, sight
from sim.games.epic2.forces import Unit
from sim.games.epic2.kernels import moving
from sim.games.epic2.state import State
from sim.games.epic2.terms import Move, Order, Plan, Status


def nearest_enemy(state: State, unit: Unit) -> tuple[float, Unit | None]:
    gaps = sight.near(state, sight.stance(state, unit), math.inf, state.enemy_kinds(unit))
    foe = min(gaps, key=gaps.__getitem__, default=None)
    return (gaps[foe] if foe else math.inf), foe


def must_move(state: State, movers: Sequence[Unit]) -> bool:
    return any(gaits.limits(state, unit).least for unit in movers if unit.id in state.poses)


def shortfalls(
    before: State, after: State, movers: Sequence[Unit], plan: Plan
) -> Iterator[IllegalAnswerError]:
    """Where a plan does less than it must. That is excused when the rules find no better."""
    moves = {move.model: move for move in plan}
    for unit in movers:
        least = gaits.limits(before, unit).least
        if not least or unit.id not in before.poses or unit.id not in after.poses:
            continue
        gone = length_of(steps_of(moves[unit.id].path)) if unit.id in moves else 0.0
        order, (was, foe) = before.order_of(unit), nearest_enemy(before, unit)
        rule = "Fall Back" if order is Order.FALL_BACK else "Great Gargant Datacard"
        rule = "Daemon Engines" if unit.troop.flies else rule
        if unit.troop.gargant and unit in sight.contacts(after):
            continue
        if gone < least - TOLERANCE:
            yield IllegalAnswerError(
                rule, f"{unit} moves {gone:.2f} cm, and must move {least:g} cm"
            )
        elif foe and order is Order.FALL_BACK and (now := nearest_enemy(after, unit)[0]) <= was:
            fault = f"ends {now:.2f} cm from the enemy, no further than it began ({was:.2f} cm)"
            yield IllegalAnswerError(rule, f"{unit} {fault}")
        elif foe and unit.troop.gargant:
            now = min(sight.gap(after, unit, each) for each in after.members(foe.detachment))
            if was - now < gone / 2 - TOLERANCE:
                fault = f"closes on {foe.detachment} by {was - now:.2f} cm, under half of its move"
                yield IllegalAnswerError(rule, f"{unit} {fault}")


def check_retreat(before: State, after: State, plan: Plan) -> None:
    """Even a detachment that cannot get away may not fall back towards the enemy."""
    for unit in (before.forces.units[move.model] for move in plan):
        fleeing = before.order_of(unit) is Order.FALL_BACK and not unit.troop.flies
        if fleeing and (was := before.body(unit)) and (now := after.body(unit)):
            closer = nearest_enemy(before, was)[0] - nearest_enemy(after, now)[0]
            if closer > TOLERANCE:
                raise IllegalAnswerError(
                    "Fall Back", f"{unit} ends {closer:.2f} cm nearer the enemy"
                )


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
