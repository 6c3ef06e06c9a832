"""The movement phase: one side moves all its detachments, and then the other."""

from geometry import Pose
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, one_of
from sim.engine.errors import IllegalAnswerError
from sim.engine.paths import Path, length_of, part_of, steps_of
from sim.games.epic2 import daemon_engines, gaits, moves, placing, plans, sight
from sim.games.epic2.assault import mines
from sim.games.epic2.forces import Unit
from sim.games.epic2.state import State
from sim.games.epic2.terms import ALTITUDE, Move, Plan, Status
from sim.games.epic2.titans import repairs


def due(slot: int, state: State, clerk: Clerk) -> list[str]:
    contacts = sight.contacts(state)
    return [
        name
        for name in state.detachments_of(state.players[slot])
        if any(not gaits.why_still(state, unit, contacts) for unit in state.survivors(name))
    ]


def move_next(state: State, clerk: Clerk) -> Asking[None]:
    side = state.owner(state.pending[0])
    name = yield from one_of(side, "mover", None, list(state.pending), "Movement")
    state.pending.remove(name)
    if not (movers := plans.movers_of(state, name)):
        return
    plan: Plan = yield plans.moving(state, name, movers)
    if plan and repairs.obeys(state, clerk, movers[0], "move"):
        yield from carry_out(state, clerk, name, plan)
        for move in plan:
            yield from daemon_engines.drop_bombs(state, clerk, move)


def carry_out(state: State, clerk: Clerk, detachment: str, plan: Plan) -> Asking[None]:
    if state.has(state.forces.units[plan[0].model], Status.DUG_IN):
        state.drop_status(clerk, Status.DUG_IN, state.forces.detachments[detachment].members)
    gone = max(length_of(steps_of(move.path)) for move in plan)
    text = (
        f"{detachment} moves {gone:.0f} cm." if gone >= 0.5 else f"{detachment} shifts its ground."
    )
    state.tell(clerk, "marched", detachment=detachment, text=text)
    for move in plan:
        unit = state.forces.units[move.model]
        vehicles = filter(None, (move.into, state.aboard.get(unit.id)))
        if not state.body(unit) or not all(each in state.poses for each in vehicles):
            continue
        try:  # mines may have changed the table since the plan was made
            if unit.id in state.poses and state.poses[unit.id] != move.path[0]:
                continue
            share = moves.share_used(state, unit, move)
        except IllegalAnswerError:
            continue
        yield from _make(state, clerk, unit, move, share)


def _make(state: State, clerk: Clerk, unit: Unit, move: Move, share: float) -> Asking[None]:
    if unit.id in state.aboard:
        state.tell_placed(clerk, unit, move.path[0], out_of=state.aboard[unit.id])
    if move.level:
        change = state.add_status if move.level == "high" else state.drop_status
        change(clerk, Status.HIGH, [unit], f"{unit} flies at {move.level} level.")
    done = 0.0
    for mark, field in mines.on_path(state, unit, move.path):
        _go(state, clerk, unit, part_of(move.path, done, mark))
        done, before = mark, gaits.limits(state, unit)
        yield from mines.attack(state, clerk, unit, field)
        if unit.id not in state.poses:
            return
        if gaits.why_still(state, unit, {}) or gaits.limits(state, unit) != before:
            _stagger(state, clerk, unit)
            return
    _go(state, clerk, unit, part_of(move.path, done, len(move.path) - 1))
    moves.apply(state, unit, move, share)
    if move.into:
        text = f"{unit} boards {state.forces.units[move.into]}."
        state.tell(clerk, "embarked", model=unit.id, vehicle=move.into, text=text)
    elif unit.can("clears-paths"):
        mines.clear_path(state, clerk, unit, move.path)


def _go(state: State, clerk: Clerk, unit: Unit, path: Path) -> None:
    if path[0] != path[-1] or len(path) > 2:
        state.place(unit, path[-1])
        told = [(*pose, ALTITUDE) for pose in path] if state.has(unit, Status.HIGH) else path
        state.tell(clerk, "moved", model=unit.id, order=str(state.order_of(unit)), path=told)


def _stagger(state: State, clerk: Clerk, titan: Unit) -> None:
    """A Titan that a mine lames goes no further, but cannot stop on top of a friend."""
    pose: Pose = state.poses[titan.id]
    spots = pose.at + placing.spiral(30, 0.5)
    try:
        placing.check_standing(state, titan, pose, "")
    except IllegalAnswerError:
        if room := placing.room_among(state, titan, spots, pose.facing):
            state.tell_placed(clerk, titan, room, short=True)
