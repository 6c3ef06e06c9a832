"""What the end of a move is worth, in battle rating."""

import math
from collections.abc import Sequence

import numpy as np

from geometry import Pose
from geometry.batches import in_place
from geometry.kernels.layout import Floats, Records
from sim.games.epic1.advanced import markers, mines
from sim.games.epic1.forces import Unit
from sim.games.epic1.infantry.buildings import COLLAPSES, UNSTABLE
from sim.games.epic1.kernels import kinds
from sim.games.epic1.kernels.appraising import Temper, appraise
from sim.games.epic1.kernels.manoeuvres import END
from sim.games.epic1.placing import room_at
from sim.games.epic1.state import State
from sim.games.epic1.tactician import errands
from sim.games.epic1.tactician.objectives import Objective
from sim.games.epic1.tactician.outlook import Outlook
from sim.games.epic1.terms import MarkerKind, Order

# For a vehicle, a stand and a Titan: what next turn's first fire counts for beside this turn's, the
# centimetres of road that it costs to face the wrong way, and how many ends are scored exactly.
_ON_TRACKS, _ON_FOOT, _STRIDING = (0.7, 6.0, 1), (1.0, 0.0, 1), (1.2, 15.0, 3)
# As shares of a stand's worth: walls about it, and a room in the building that wins the battle.
SHELTER, PRIZE = 0.1, 1.5
# The chance that a vortex drifts onto a model that is within a usual drift of it.
_DRIFT_RISK, _USUAL_DRIFT = 0.08, 12.0


def standing_at(state: State, units: Sequence[Unit], choices: Sequence[Sequence[Pose]]) -> Records:
    """The ends of moves that go nowhere. Each choice has a pose for each of the models."""
    rows = [
        [
            (pose.at, pose.heading, 0.0, 0.0, _kind_at(state, unit, pose), -1, -1, 0, 0)
            for pose in (poses[m] for poses in choices)
        ]
        for m, unit in enumerate(units)
    ]
    return np.array(rows, END)


def _kind_at(state: State, unit: Unit, pose: Pose) -> int:
    if pose == state.poses.get(unit.id):
        return state.board.kind(unit.figure)
    return state.forces.kind(unit) | state.room_bits(room_at(state, unit, pose)[1])


def score(
    outlook: Outlook,
    objective: Objective,
    movers: Sequence[Unit],
    order: Order,
    ends: Records,
    exact: int = 0,
) -> Floats:
    """Add to the score that each end has so far. So many of each mover's best are `exact`."""
    state = outlook.state
    layout, figures, worths, foes = outlook.front(movers)
    if state.markers or movers[0].card.infantry or objective.hideout:
        ends["score"] += worths[:, :1] * _ground(outlook, objective, movers, ends)
    temper = _temper(outlook, objective, movers[0])
    in_place(
        [ends],
        appraise,
        layout,
        state.forces.armoury.arms,
        objective.roads,
        temper,
        outlook.orders(order, outlook.side),
        foes,
        figures,
        worths,
        exact or _habits(movers[0])[2],
        ends,
        np.empty((3, ends.shape[1])),
    )
    return ends["score"]


def worth_of_places(outlook: Outlook, objective: Objective, units: Sequence[Unit]) -> float:
    """What it is worth, fire apart, for some models to be where they are."""
    state = outlook.state
    poses = [state.poses[unit.id] for unit in units]
    temper, total = _temper(outlook, objective, units[0]), 0.0
    gains = [0.0] * len(units)
    if state.markers or units[0].card.infantry or objective.hideout:
        ends = standing_at(state, units, [poses])
        gains = _ground(outlook, objective, units, ends)[:, 0].tolist()
    for unit, pose, gain, road, steer in zip(
        units, poses, gains, *objective.from_here, strict=True
    ):
        road += temper.about_turn * (1 - math.cos(math.radians(pose.bearing_to(steer)))) / 2
        at_home = (
            unit.id in state.inside and state.town.index[state.inside[unit.id]] == temper.prize
        )
        total += outlook.worth(unit) * (gain - temper.pull * road * (not at_home))
    return total


def _habits(unit: Unit) -> tuple[float, float, int]:
    return _ON_FOOT if unit.card.infantry else _STRIDING if unit.card.titan else _ON_TRACKS


def _temper(outlook: Outlook, objective: Objective, unit: Unit) -> Temper:
    foresight, about_turn, _ = _habits(unit)
    return Temper(outlook.caution, foresight, objective.pull, about_turn, _prize(outlook.state))


def _ground(
    outlook: Outlook, objective: Objective, movers: Sequence[Unit], ends: Records
) -> Floats:
    """What each place is worth in itself, as a share of a model's worth."""
    gains = -_hazards(outlook, movers, ends) if outlook.state.markers else np.zeros(ends.shape)
    if movers[0].card.infantry:
        return gains + _comforts(outlook, ends)
    if objective.hideout:
        return gains + PRIZE * errands.beside(outlook, objective.hideout, movers[0], ends["at"])
    return gains


def _homes(ends: Records) -> np.ndarray:
    return np.asarray(ends["kind"] // kinds.HOME - 1)


def _prize(state: State) -> int:
    """The index of the building that wins the battle, or else one that nothing has."""
    objective = state.scenario.data.objective
    return state.town.index[objective] if objective else -2


def _comforts(outlook: Outlook, ends: Records) -> Floats:
    """What a stand gains by being indoors, less the risk that the roof comes down."""
    state, homes = outlook.state, _homes(ends)
    gains = np.where(homes == _prize(state), PRIZE, (homes >= 0) * SHELTER * outlook.caution)
    for building, criticals in state.damage.items():
        if building != state.scenario.data.objective:
            # One more hit is likely before the next roll.
            falls = min(max(criticals + 2 - UNSTABLE, 0) / COLLAPSES, 1.0)
            gains -= falls * (homes == state.town.index[building])
    return gains


def _hazards(outlook: Outlook, movers: Sequence[Unit], ends: Records) -> Floats:
    """The chance of dying to a mine or a vortex, with each move taken as a straight line."""
    state, dangers = outlook.state, np.zeros(ends.shape)
    starts = np.array([[state.poses[unit.id].at] for unit in movers])
    runs, reach = ends["at"] - starts, max(unit.card.reach for unit in movers)
    for marker in state.markers.values():
        to = marker.pose.at - starts
        along = ((to * runs.conj()).real / np.maximum(abs(runs) ** 2, 1e-9)).clip(0, 1)
        passes = np.where(ends["run"] > 0, abs(to - along * runs) - reach, np.inf)
        if marker.kind is MarkerKind.VORTEX:
            dangers += _DRIFT_RISK * (abs(ends["at"] - marker.pose.at) < _USUAL_DRIFT)
        elif marker.kind is MarkerKind.BLAST:
            dangers += passes < markers.BLAST
        elif marker.kind is MarkerKind.MINE and mines.armed(state, marker):
            live = bool(marker.holds) if marker.side == outlook.side else 0.5
            dangers += live * outlook.caution * (passes < mines.TRIPS)
    return dangers
