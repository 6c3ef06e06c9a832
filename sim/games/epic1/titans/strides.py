"""How far a Titan may walk and turn ("The Movement Phase", "Speed", "Legs", "Jump Packs")."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from geometry import TOLERANCE, Board, Pose
from geometry.batches import with_scratch
from geometry.kernels.layout import Floats
from geometry.poses import bearing
from sim.engine.errors import IllegalAnswerError
from sim.engine.paths import Path, drive, legs_of, length_of, steps_of
from sim.games.epic1.candidates import Candidates, Move
from sim.games.epic1.forces import Unit
from sim.games.epic1.kernels.kinds import BARRIER, TITAN
from sim.games.epic1.kernels.manoeuvres import AGAINST_IT, LEGS, fill_moves
from sim.games.epic1.limits import check_end
from sim.games.epic1.placing import check_standing, overlapping, under_its_feet
from sim.games.epic1.state import State
from sim.games.epic1.terms import MarkerKind, Order
from sim.games.epic1.titans import clinches
from sim.games.epic1.titans.chassis import Agility, Part

TURN = 45.0
RULE = "The Movement Phase"

# A round base needs no room to pivot, so it stops only just clear of contact.
_JUST_CLEAR = 0.1


class Limits(NamedTuple):
    """A distance and a number of turns. `backward` turns are allowed if it may reverse at all."""

    distance: float
    turns: int
    backward: int | None = None
    turns_last: bool = False


def limits_of(state: State, titan: Unit, order: Order) -> Limits:
    card, lame = titan.card, Part.LEGS in state.titans[titan.id].damaged
    agility = card.titan.agility if card.titan else Agility.USUAL
    if order is Order.FIRST_FIRE or clinches.fresh_opponents(state, titan):
        return Limits(0.0, 1)
    limited = agility is Agility.LIMITED
    if order is Order.CHARGE:
        return Limits(card.charge, 2 if agility is Agility.HIGH else 1, turns_last=limited)
    return Limits(card.advance, 1 if lame else 2 if limited else 4, backward=int(not limited))


def board_for(state: State, titan: Unit) -> Board:
    """A copy of the board without any vortex that has fallen on a Titan, which may walk out."""
    board = state.board.copy()
    for vortex in state.markers_of(MarkerKind.VORTEX):
        if board.gap(titan.figure, state.poses[titan.id], vortex.figure) <= 0:
            board.remove(vortex.figure)
    return board


def solid_to(state: State, titan: Unit, order: Order) -> tuple[float, int]:
    """It steps over small models, and terrain below its knee."""
    if order is Order.CHARGE and "jump-pack" in titan.card.devices:
        return math.inf, BARRIER
    return state.forces.armoury.hull.knee - TOLERANCE, BARRIER | TITAN


def check_stride(state: State, titan: Unit, order: Order, path: Path) -> None:
    steps, limits = steps_of(path), limits_of(state, titan, order)
    runs = [step.amount for step in steps if not step.pivot]
    if (distance := length_of(steps)) > limits.distance + TOLERANCE:
        held = order is not Order.FIRST_FIRE and not limits.distance
        why = ": it has just been engaged" if held else ""
        fault = f"{titan.id} moves {distance:.2f} cm, limit {limits.distance:g} cm{why}"
        raise IllegalAnswerError(RULE, fault)
    most = limits.turns if runs or not clinches.opponents(state, titan) else 1
    if any(run < 0 for run in runs):
        if limits.backward is None or any(run > 0 for run in runs):
            fault = f"{titan.id} may reverse only on advance orders, and then for its whole move"
            raise IllegalAnswerError("Move Direction", fault)
        most = min(most, limits.backward)
    swings = [
        abs(sum(step.amount for step in swing))
        for (pivot, _), swing in groupby(steps, lambda step: (step.pivot, step.amount > 0))
        if pivot
    ]
    if (turns := sum(max(math.ceil((swing - TOLERANCE) / TURN), 1) for swing in swings)) > most:
        fault = f"{titan.id} turns {sum(swings):.6g}° in {turns} turns, limit {most} of {TURN:g}°"
        raise IllegalAnswerError(RULE, fault)
    if limits.turns_last and swings and not (steps[-1].pivot and sum(s.pivot for s in steps) == 1):
        raise IllegalAnswerError("Speed", f"{titan.id} may turn only at the end of a charge")
    if runs:
        _check_way(state, titan, order, path)
    elif not under_its_feet(state, titan, path[0]) and (
        trodden := under_its_feet(state, titan, path[-1])
    ):
        raise overlapping(state, titan, state.forces.legs[titan.id], path[-1], trodden, "Obstacles")


def _check_way(state: State, titan: Unit, order: Order, path: Path) -> None:
    above, kinds = solid_to(state, titan, order)
    legs = legs_of(steps := steps_of(path))
    board = board_for(state, titan)
    if contact := board.first_contact(titan.figure, path[0], legs, above=above, kinds=kinds):
        struck = state.name_of(contact.obstacle, contact.model)
        where = f"{abs(contact.free):.2f} cm into a run of {abs(legs[contact.leg]):.2f}"
        raise IllegalAnswerError("Obstacles", f"{titan.id} strikes {struck} {where}")
    stops = [pose for pose, step in zip(path[1:], steps, strict=True) if not step.pivot]
    for pose in stops[:-1] if kinds & TITAN else ():
        if foes := clinches.opponents(state, titan, pose):
            fault = f"{titan.id} must stop when it touches {foes[0].id}"
            raise IllegalAnswerError("Entering Close Combat", fault)
    check_end(state, titan, path)
    if state.table.holds(path[-1].at):
        check_standing(state, titan, path[-1], "Obstacles")


def usual_wishes(
    state: State, titan: Unit, order: Order, towards: Sequence[complex] = ()
) -> Floats:
    """A spread of moves within a Titan's limits, some towards points, and some to contact."""
    limits, pose = limits_of(state, titan, order), state.poses[titan.id]
    most, reach = TURN * limits.turns * (not limits.turns_last), limits.distance
    in_place = TURN if clinches.opponents(state, titan) else TURN * limits.turns
    rows: list[tuple[float, ...]] = [
        (turn, 0.0, 0.0, 0.0, 0.0)
        for turn in (0, 20, -20, 45, -45, 90, -90, 180)
        if abs(turn) <= in_place
    ]
    if reach:
        turns = [turn for turn in (0, 22, -22, 45, -45, 90, -90, 135, -135) if abs(turn) <= most]
        rows += [(turn, reach * share, 0.0, 0.0, 0.0) for turn in turns for share in (0.5, 1)]
        rows += [(0.0, reach, 0.0, 0.0, way * TURN) for way in (1, -1)]
        rows += [(0.0, reach / 2, way * TURN, reach, 0.0) for way in (1, -1) if most]
        rows += [
            (0.0, -reach * share, 0.0, 0.0, 0.0)
            for share in (0.5, 1)
            if limits.backward is not None
        ]
    wishes = [(*row, _JUST_CLEAR) for row in rows]
    foes = [
        state.poses[foe.id].at for foe in clinches.titans_of(state, state.forces.enemy(titan.side))
    ]
    aims = [(point, _JUST_CLEAR) for point in towards]
    aims += [(at, AGAINST_IT) for at in [*foes, pose.ahead(1).at] if abs(at - pose.at) < 2 * reach]
    wishes += [
        (max(-most, min(pose.bearing_to(at), most)), reach, 0, 0, 0, short) for at, short in aims
    ]
    return np.array([wishes], np.float64)


class Strides(Candidates):
    """One Titan's wishes, tried out on the table."""

    def __init__(
        self, state: State, titan: Unit, order: Order, wishes: Floats, may_leave: bool = False
    ) -> None:
        super().__init__(state, [titan], wishes.shape[1], LEGS)
        pose, table = state.poses[titan.id], state.table
        with_scratch(
            fill_moves,
            board_for(state, titan).layout,
            self.figures,
            solid_to(state, titan, order),
            np.array([pose.facing], np.float64),
            np.array([limits_of(state, titan, order).distance], np.float64),
            0,
            complex(table.width, table.depth),
            np.array([may_leave], np.int64),
            wishes,
            self.legs,
            self.ends,
        )
        self._order = order

    def choose(self, leads: int = 1, give: float = 0.0) -> float:
        """A Titan's limits are slow to check, so only a move that would be chosen is."""
        while True:
            score, wish = super().choose(), int(self._chosen[0, 1])
            try:
                if wish >= 0:
                    check_stride(self.state, self.movers[0], self._order, self.move(0, wish).path)
            except IllegalAnswerError:
                self.ends["barred"][0, wish] = 1
            else:
                return score

    def move(self, mover: int, wish: int) -> Move:
        model = self.movers[mover].id
        return Move(model, drive(self.state.poses[model], *self.legs[mover, wish].tolist()))

    def pose(self, wish: int) -> Pose:
        at, heading = self.ends["at"][0, wish], self.ends["heading"][0, wish]
        return Pose(float(at.real), float(at.imag), bearing(heading) % 360)


def spread(
    state: State, movers: Sequence[Unit], order: Order, towards: Sequence[complex] = ()
) -> Strides:
    return Strides(state, movers[0], order, usual_wishes(state, movers[0], order, towards))
