"""Interrupting an enemy's move ("Snap Fire")."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from geometry.batches import with_scratch
from sim.engine.decisions import Decision, Kind, as_list, as_numbers, option_among, ready
from sim.engine.errors import IllegalAnswerError
from sim.engine.paths import Path, pose_along
from sim.games.epic1.forces import Unit
from sim.games.epic1.kernels.watching import list_chances
from sim.games.epic1.odds import Stance
from sim.games.epic1.rulings import posture_of, why_silent
from sim.games.epic1.state import State
from sim.games.epic1.targeting import legal_shots
from sim.games.epic1.terms import Order, Status
from sim.games.epic1.titans import missiles

RULE = "Snap Fire"


class Snap(NamedTuple):
    """Who fires, and where: 0 is the start of the path, 1.5 halfway along its second step."""

    model: str
    mark: float


def watchers_of(state: State, mover: Unit) -> list[Unit]:
    return [
        unit
        for unit in state.enemies_of(mover)
        if state.order_of(unit) is Order.FIRST_FIRE
        and unit.id not in state.snapped
        and (state.forces.options.titans_snap_fire or not unit.card.titan)
        and not (
            state.has(unit, Status.REVEALED)
            or state.has(unit, Status.BERSERK)
            or why_silent(state, unit)
        )
    ]


def chances(state: State, mover: Unit, path: Path, watchers: list[Unit]) -> dict[Snap, float]:
    """The chance of a kill at each pose of a path, and wherever it appears, changes or is lost."""
    arguments = (
        state.board.layout,
        state.forces.armoury.arms,
        np.array([unit.figure for unit in watchers], np.int64),
        int(Stance.SNAP_FIRE),
        mover.figure,
        int(posture_of(state.order_of(mover))),
        np.array([pose.at for pose in path]),
        np.array([pose.heading for pose in path]),
    )
    rows = np.empty((64, 3))
    while (count := with_scratch(list_chances, *arguments, rows)) > len(rows):
        rows = np.empty((count, 3))
    ids = state.forces.ids
    found = sorted(rows[:count].tolist(), key=lambda row: row[1])
    return {Snap(ids[int(figure)], mark): chance for figure, mark, chance in found}


def _passing(state: State, mover: Unit, path: Path, watcher: Unit) -> dict[Snap, float]:
    """The chance where a stand passes nearest, which may be the only place that it is closest."""
    at, passes = state.poses[watcher.id].at, []
    for step, (start, end) in enumerate(pairwise(path)):
        if end.at != start.at and 0 < (share := ((at - start.at) / (end.at - start.at)).real) < 1:
            passes.append(step + share)
    if not passes:
        return {}
    mark = min(passes, key=lambda each: abs(pose_along(path, each).at - at))
    there = chances(state, mover, (pose_along(path, mark),), [watcher])
    return {Snap(watcher.id, mark): chance for chance in there.values()}


def _has_shot(state: State, watcher: Unit, mover: Unit) -> bool:
    return bool(legal_shots(state, watcher, mover)) or missiles.can_snap(state, watcher, mover)


def offer(state: State, mover: Unit, path: Path, watchers: list[Unit]) -> Decision | None:
    """The choice of whether, where and with whom to interrupt; None when nobody has a shot."""
    if not watchers:
        return None
    units = state.forces.units

    def check(answer: Any) -> Snap | None:
        if answer is None:
            return None
        parts = as_list(answer, "snap fire")
        (mark,) = as_numbers(parts[1:], 1, "the mark of [model, mark]")
        model = option_among(parts[0], [unit.id for unit in watchers], RULE)
        if not 0 <= mark <= len(path) - 1:
            raise IllegalAnswerError(RULE, f"mark {mark:g} is off a path of 0 to {len(path) - 1}")
        pose = pose_along(path, mark)
        moved = state.copy()
        moved.place(mover.id, pose)
        if not (state.table.holds(pose.at) and _has_shot(moved, units[model], mover)):
            raise IllegalAnswerError(RULE, f"{model} has no shot at {mover.id} at mark {mark:g}")
        return Snap(model, mark)

    def proposals() -> list[Callable[[], Any]]:
        return ready([*options, None])

    options = chances(state, mover, path, watchers)
    if mover.card.infantry:
        for model in dict.fromkeys(snap.model for snap in options):
            options |= _passing(state, mover, path, units[model])
    facts = {"options": options, "path": path}
    # Secret, because holding fire would give away first fire orders that are still face down.
    decision = Decision(
        Kind.POINT, watchers[0].side, "snap-fire", mover.id, check, proposals, facts, secret=True
    )
    return decision if any(map(decision.allows, options)) else None
