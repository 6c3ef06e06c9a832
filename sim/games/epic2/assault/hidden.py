"""Counters that stand for a defender's detachments ("Hidden Set Up", "Dug-in Counters")."""

from functools import partial
from typing import Any

from geometry import TOLERANCE, Pose
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, Decision, Kind, Numbered, as_point, one_of, some_of
from sim.engine.errors import IllegalAnswerError
from sim.engine.rulings import Point
from sim.engine.spread import spread
from sim.engine.words import counted
from sim.games.epic2 import casualties, deployment, placing, sight
from sim.games.epic2.forces import COUNTER, COUNTER_RADIUS, Unit
from sim.games.epic2.state import State
from sim.games.epic2.terms import Marker, MarkerKind, Order

SPOTTING = 25.0

_RULE = "Hidden Set Up"
_PLACES, _TYPED, _STRIDE = 60, 0.05, 20.0


def due(state: State, clerk: Clerk) -> list[str]:
    return deployment.hiders(state)


def place_counter(state: State, clerk: Clerk) -> Asking[None]:
    """All the counters go down before any is given its detachment."""
    side = state.forces.detachments[state.pending.pop(0)].side
    zone, others = deployment.zone_of(state, side), state.markers_of(MarkerKind.COUNTER)

    def check(answer: Any) -> Point:
        point = as_point(answer)
        at = complex(*point)
        if not state.ground.table.holds(at) or zone.excess(at) > TOLERANCE:
            raise IllegalAnswerError(
                _RULE, f"({at.real:g}, {at.imag:g}) is not on the table {zone}"
            )
        for other in others:
            if abs(at - other.pose.at) < 2 * COUNTER_RADIUS - TOLERANCE:
                raise IllegalAnswerError(_RULE, f"that is on top of {other.id}")
        return point

    def spot(n: int) -> Point:
        at = zone.spot(*spread(n))
        return round(at.real, 1), round(at.imag, 1)

    count = _PLACES + len(others)
    point = yield Decision(
        Kind.POINT,
        side,
        "counter",
        None,
        check,
        lambda: Numbered((), spot, count, ()),
        {"zone": zone},
    )
    state.tell_marker(
        clerk,
        Marker(
            f"counter-{len(others) + 1}", MarkerKind.COUNTER, side, Pose(*point), COUNTER_RADIUS
        ),
    )


def conceal_next(state: State, clerk: Clerk) -> Asking[None]:
    name = state.pending.pop(0)
    side = state.forces.detachments[name].side
    free = [each.id for each in state.markers_of(MarkerKind.COUNTER) if not each.holds]
    counter = yield from one_of(side, "conceal", name, free, _RULE, secret=True)
    state.markers[counter] = state.markers[counter]._replace(holds=name)
    state.hidden += (name,)
    state.tell(clerk, "hid", detachment=name, marker=counter, seen_by=[side])
    if not state.pending:
        count = len(state.hidden)
        text = f"Hidden by {state.scenario.name_of(side)}: {counted(count, 'detachment')}."
        state.tell(clerk, "concealed", side=side, detachments=state.hidden, text=text)


def choose_to_reveal(before_combat: bool, state: State, clerk: Clerk) -> Asking[None]:
    """Those that an enemy has come near are shown before combat, like it or not."""
    counters = state.markers_of(MarkerKind.COUNTER)
    side = counters[0].side
    enemies = state.kinds_of(state.forces.enemy(side))
    spotted = [
        c
        for c in counters
        if before_combat
        and sight.near(state, sight.spot(state, c.pose.at, COUNTER), SPOTTING, enemies)
    ]
    free = [name for name in state.hidden if name not in [each.holds for each in spotted]]
    chosen = yield from some_of(side, "reveal", None, free, _RULE, secret=True)
    shown = [each for each in counters if each in spotted or each.holds in chosen]
    for counter in shown:
        why = "is spotted" if counter in spotted else "breaks cover"
        state.remove_marker(
            clerk, counter, detachment=counter.holds, text=f"{counter.holds} {why} at {counter.id}."
        )
        state.hidden = tuple(name for name in state.hidden if name != counter.holds)
        state.emerging[str(counter.holds)] = counter.pose.at


def emerging(state: State, clerk: Clerk) -> list[str]:
    return list(state.emerging)


def emerge_next(state: State, clerk: Clerk) -> Asking[None]:
    """One model stands on the counter, or as near to it as any can. They may start in contact."""
    name = state.pending.pop(0)
    at, side = state.emerging.pop(name), state.forces.detachments[name].side
    units, facing = deployment.afoot(state, name), state.edges[side].inward
    if (close := _nearest_room(state, units, at, facing)) is None:
        members = state.forces.detachments[name].members
        casualties.leave_out(state, clerk, name, members, f"There is no room for {name}.")
        return
    least = min(abs(pose.at - at) for pose in close)

    def check(answer: Any) -> tuple[Pose, ...]:
        poses = deployment.checked_poses(state, name, answer, _RULE)
        if (off := min(abs(pose.at - at) for pose in poses)) > least + _TYPED:
            fault = f"the nearest of {name} is {off:.2f} cm from its counter, limit {least:.2f} cm"
            raise IllegalAnswerError(_RULE, fault)
        return poses

    def proposals() -> list[Any]:
        ways = [(facing + turn) % 360 for turn in (0, 45, -45, 90, -90)]
        return [
            lambda: close,
            *(partial(placing.huddle, state, units, at, way, spacing=3.0) for way in ways),
        ]

    facts = {"models": [unit.id for unit in units], "counter": (at.real, at.imag)}
    poses = yield Decision(Kind.POSE, side, "emerge", name, check, proposals, facts)
    deployment.put_down(state, clerk, name, poses)
    if state.orders_shown:
        order = Order.DRIFT if units[0].can("drifts") else Order.FIRST_FIRE
        command = state.forces.detachments[name].command
        state.tell_order(clerk, name, Order.COMMAND if command else order)


def _nearest_room(
    state: State, units: list[Unit], at: complex, facing: float
) -> tuple[Pose, ...] | None:
    """Poses about a counter or, if it is deep in ground that bars them, ever further from it."""
    centres = at + placing.spiral(abs(state.ground.corner), _STRIDE)
    on_table = filter(state.ground.table.holds, map(complex, centres))
    return next(filter(None, (placing.huddle(state, units, c, facing) for c in on_table)), None)
