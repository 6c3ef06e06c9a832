"""Counters that stand for infantry, or for nothing ("Hidden Set-Up")."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import shapely

from geometry import TOLERANCE, Pose
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, Decision, Kind, as_list, as_pose, one_of, some_of
from sim.engine.errors import IllegalAnswerError
from sim.engine.paths import Path
from sim.games.epic1 import contacts, formation, orders, placing
from sim.games.epic1.advanced import markers
from sim.games.epic1.armoury import Gun
from sim.games.epic1.damage import remove, saved, strike_under_burst
from sim.games.epic1.forces import Unit
from sim.games.epic1.kernels.formations import CHAIN
from sim.games.epic1.rulings import HIDDEN_TROOPS
from sim.games.epic1.state import State
from sim.games.epic1.terms import Fate, Marker, MarkerKind, Order, Status

RULE = "Revealing Hidden Troops"
SPOTTED = 12.0
"""How near an enemy comes to a counter in the open before it is turned over."""

# A pose this near the counter's is taken to be it, as typed to two places.
_TYPED = 0.01


def sides_hidden(state: State) -> list[str]:
    owners = {state.forces.detachments[name].side for name in state.concealed}
    return [side for side in state.players if side in owners]


def reveal_at_will(state: State, clerk: Clerk) -> Asking[None]:
    """One side's chance, at the start of a phase. A counter in stasis stays as it is."""
    side = state.pending.pop(0)
    counters = {
        counter.holds: counter
        for counter in state.markers_of(MarkerKind.COUNTER, side)
        if counter.holds and not in_stasis(state, counter)
    }
    for name in (yield from some_of(side, "reveal", None, sorted(counters), RULE, secret=True)):
        yield from flip(state, clerk, counters[name])


def in_stasis(state: State, counter: Marker) -> bool:
    if counter.building:
        return markers.in_stasis(state, counter.building)
    fields = state.markers_of(MarkerKind.STASIS)
    return any(
        state.board.gap(each.figure, each.pose, counter.figure) <= TOLERANCE for each in fields
    )


def counters_within(state: State, point: complex, distance: float) -> list[Marker]:
    """The counters with some part within a distance of a point, but for those in stasis."""
    centre = shapely.Point(point.real, point.imag)
    return [
        counter
        for counter in state.markers_of(MarkerKind.COUNTER)
        if counter.pose.place(markers.outline_of(state, counter)).dwithin(
            centre, distance + TOLERANCE
        )
        and not in_stasis(state, counter)
    ]


def first_disturbed(state: State, unit: Unit, path: Path, counter: Marker) -> float | None:
    """The mark at which a move has a counter turned over."""
    if counter.side == unit.side or in_stasis(state, counter):
        return None
    if counter.building is None:
        return contacts.first_within(state, unit, path, counter.pose.at, SPOTTED)
    return contacts.first_touch(state, unit, path, counter.building)


def _turn_over(state: State, clerk: Clerk, counter: Marker) -> list[Unit]:
    """Take a counter off, and return the stands that it stood for."""
    markers.lift(state, clerk, counter, f"{counter.id} is {counter.holds or 'a dummy'}.")
    if counter.holds is None:
        return []
    state.concealed = tuple(name for name in state.concealed if name != counter.holds)
    return state.forces.members(counter.holds)


def destroy(state: State, clerk: Clerk, counter: Marker, fate: Fate, why: str) -> None:
    for stand in _turn_over(state, clerk, counter):
        remove(state, clerk, stand, fate, why=why)


def catch_under_burst(
    state: State, clerk: Clerk, by: Unit, weapon: str, at: complex, radius: float, modifier: int
) -> Asking[bool]:
    """One roll for each counter under a burst circle. Returns whether there were any."""
    counters = counters_within(state, at, radius)
    for counter in counters:
        if (yield from strike_under_burst(state, clerk, by, weapon, counter.id, HIDDEN_TROOPS, {})):
            yield from take_hit(state, clerk, counter, by, modifier)
    return bool(counters)


def catch_under_shot(state: State, clerk: Clerk, by: Unit, gun: Gun, at: complex) -> Asking[None]:
    """The same, for a burst that was aimed at something else."""
    for twin in state.forces.armoury.guns[by.card.id] if state.markers else ():
        alike = twin.mount is gun.mount and twin.fire.mode == gun.fire.mode
        if alike and twin.at_infantry and twin.template and not twin.template.flame:
            burst = at, twin.template.radius, twin.fire.save
            yield from catch_under_burst(state, clerk, by, gun.mount.weapon, *burst)


def take_hit(state: State, clerk: Clerk, counter: Marker, by: Unit, modifier: int) -> Asking[None]:
    """A hit reveals the detachment, which loses a stand of its own choice unless it saves."""
    yield from flip(state, clerk, counter)
    stands = state.members(counter.holds) if counter.holds else []
    if stands and not saved(state, clerk, stands[0], modifier=modifier):
        names = [stand.id for stand in stands]
        lost = yield from one_of(counter.side, "casualty", counter.holds, names, RULE)
        remove(state, clerk, state.forces.units[lost], Fate.SHOT, by)


def flip(state: State, clerk: Clerk, counter: Marker) -> Asking[None]:
    """Replace a counter with its stands, which have first fire orders but may not snap fire."""
    stands = _turn_over(state, clerk, counter)
    if not stands:
        return
    poses: Sequence[Pose | None] = yield _revealing(state, counter, stands)
    for stand, pose in zip(stands, poses, strict=True):
        if pose is None:
            remove(state, clerk, stand, Fate.DISBANDED)
            continue
        room, building = placing.room_at(state, stand, pose)
        state.place(stand.id, room, building)
        where = f"in {building}" if building else f"at ({pose.x:.1f}, {pose.y:.1f})"
        text = f"{stand} is revealed {where}."
        clerk.write("placed", state.turn, model=stand.id, pose=room, building=building, text=text)
    detachment = stands[0].detachment
    state.add_status(clerk, Status.REVEALED, *(stand.id for stand in state.members(detachment)))
    orders.give(state, clerk, detachment, Order.FIRST_FIRE)
    orders.reveal(state, clerk, [detachment])


def _put_near(trial: State, counter: Marker, stand: Unit, pose: Pose) -> None:
    """Put down a stand other than the one that takes the counter's own place."""
    placing.settle(trial, stand, pose, RULE)
    placing.check_out_of_the_way(trial, stand, RULE)
    pose, building = trial.poses[stand.id], trial.inside.get(stand.id)
    if building and (fault := markers.why_closed(trial, building)):
        raise IllegalAnswerError(RULE, fault)
    if building and counter.building:
        gap = contacts.gap_to_terrain(trial, counter.figure, counter.pose, building)
        if gap > CHAIN + TOLERANCE:
            fault = f"{building} is {gap:.2f} cm from the counter, limit {CHAIN:g} cm"
            raise IllegalAnswerError("Hiding in Buildings", fault)
        return
    for enemy in (each for each in trial.enemies_of(stand) if each.card.infantry):
        if (gap := trial.board.gap(stand.figure, pose, enemy.figure)) < SPOTTED - TOLERANCE:
            fault = f"{stand.id} is {gap:.2f} cm from {enemy.id}, least {SPOTTED:g} cm"
            raise IllegalAnswerError(RULE, fault)


def _revealing(state: State, counter: Marker, stands: Sequence[Unit]) -> Decision:
    """A pose for each stand, one of them the counter's. A stand that is given none is disbanded."""

    def check(answer: Any) -> tuple[Pose | None, ...]:
        poses = [None if each is None else as_pose(each) for each in as_list(answer, "the poses")]
        if len(poses) != len(stands):
            raise IllegalAnswerError(
                RULE, f"{counter.holds} has {len(stands)} stands, not {len(poses)}"
            )
        on_it = [
            n for n, pose in enumerate(poses) if pose and abs(pose.at - counter.pose.at) < _TYPED
        ]
        if not on_it:
            x, y, _ = counter.pose
            raise IllegalAnswerError(RULE, f"one stand must be put at ({x:.2f}, {y:.2f})")
        trial, poses[on_it[0]] = state.copy(), counter.pose
        trial.place(stands[on_it[0]].id, counter.pose, counter.building)
        for stand, pose in zip(stands, poses, strict=True):
            if pose and stand.id not in trial.poses:
                _put_near(trial, counter, stand, pose)
        if (link := formation.weakest_link(trial, trial.members(stands[0].detachment))).broken:
            raise IllegalAnswerError(formation.RULE, str(link))
        return tuple(trial.poses.get(stand.id) for stand in stands)

    def places(stand: Unit, facing: float) -> Iterator[Pose]:
        for building in placing.buildings_near(state, stand.card, counter.pose.at, 2 * CHAIN):
            yield from placing.free_rooms(state, stand.card, building, counter.pose.ahead(2).at)
        pitch = 2 * stand.card.reach + 0.2
        for ring in range(1, 2 + math.isqrt(len(stands)) * 2):
            for n in range(6 * ring):
                spoke = counter.pose._replace(facing=facing + 60 * n / ring).ahead(ring * pitch)
                yield spoke._replace(facing=counter.pose.facing)

    def filled(first: int, facing: float) -> list[Pose | None]:
        trial = state.copy()
        trial.place(stands[first].id, counter.pose, counter.building)
        for stand in (each for each in stands if each is not stands[first]):
            for pose in places(stand, facing):
                with suppress(IllegalAnswerError):
                    _put_near(further := trial.copy(), counter, stand, pose)
                    if not formation.weakest_link(
                        further, further.members(stand.detachment)
                    ).broken:
                        trial = further
                        break
        return [trial.poses.get(stand.id) for stand in stands]

    def proposals() -> list[Callable[[], Any]]:
        return [
            partial(filled, first, facing) for first in (0, len(stands) - 1) for facing in (0, 210)
        ]

    facts = {"models": [stand.id for stand in stands], "counter": counter}
    return Decision(Kind.POSE, counter.side, "come-out", counter.holds, check, proposals, facts)
