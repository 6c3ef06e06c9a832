"""What touches what, and where along a path that first happens."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import pairwise

from geometry import TOLERANCE, Board, Contact, Pose
from geometry.batches import with_scratch
from geometry.kernels.driving import step_along, terrain_gap
from geometry.kernels.layout import Scratch
from sim.engine.paths import Path, pose_along, steps_of
from sim.games.epic1.field import Field
from sim.games.epic1.forces import Unit
from sim.games.epic1.kernels import contacts as kernels
from sim.games.epic1.kernels.kinds import Standing
from sim.games.epic1.kernels.shots import TOUCHING

_CLOSE_ENOUGH = 1e-6
# A model that slides along a wall, all but touching it, is tried at intervals of this length.
_LEAST_CREEP = 0.02


def touch(gap: float) -> bool:
    return gap <= TOUCHING + TOLERANCE


def _listed(kernel: Callable[..., int], *arguments: object) -> list[int]:
    def found(scratch: Scratch) -> list[int]:
        figures: list[int] = scratch.found[: kernel(scratch, *arguments)].tolist()
        return figures

    return with_scratch(found)


def enemies_touched(field: Field, unit: Unit, pose: Pose) -> list[Unit]:
    forces, there = field.forces, Standing(unit.figure, pose.at, pose.heading, 0)
    enemies = forces.bit(forces.enemy(unit.side))
    return list(
        map(forces.unit_at, _listed(kernels.list_touching, field.board.layout, there, enemies))
    )


def walls_touched(field: Field, unit: Unit, pose: Pose) -> list[str]:
    """The pieces of terrain, taller than a model, that it would touch at a pose."""
    there = Standing(unit.figure, pose.at, pose.heading, 0)
    found = _listed(kernels.list_walls_touched, field.board.layout, there)
    return [field.table.features[index].id for index in sorted(found)]


def enemy_buildings_touched(field: Field, unit: Unit, pose: Pose) -> list[str]:
    held = field.held_by(field.forces.enemy(unit.side))
    return [name for name in walls_touched(field, unit, pose) if name in held] if held else []


def gap_to_terrain(field: Field, figure: int, pose: Pose, feature: str) -> float:
    layout, index = field.board.layout, field.town.index[feature]
    return with_scratch(terrain_gap, 0, layout, figure, pose.at, pose.heading, index)


def gap_to_point(field: Field, unit: Unit, pose: Pose, point: complex) -> float:
    board, aim = field.board.copy(), field.forces.aim
    board.place(aim, Pose(point.real, point.imag))
    return board.gap(unit.figure, pose, aim)


def units_within(field: Field, point: complex, distance: float) -> list[Unit]:
    """The models on the table with some part within a distance of a point."""
    units = (field.forces.units[model] for model in field.poses)
    return [
        unit
        for unit in units
        if abs(field.poses[unit.id].at - point) <= distance + unit.card.reach + TOLERANCE
        and gap_to_point(field, unit, field.poses[unit.id], point) <= distance + TOLERANCE
    ]


def first_strike(
    board: Board, unit: Unit, path: Path, above: float, kinds: int
) -> tuple[float, Contact] | None:
    """The mark at which a model first strikes terrain above a height or a figure of some kinds."""
    for n, (step, (start, end)) in enumerate(zip(steps_of(path), pairwise(path), strict=True)):
        run = end.at - start.at
        amount, along = (step.amount, 1 + 0j) if step.pivot else (abs(run), run / (abs(run) or 1))
        arguments = (
            unit.figure,
            (above, kinds),
            start.at,
            start.heading,
            along,
            amount,
            step.pivot,
        )
        strikes, free, struck = with_scratch(step_along, board.layout, *arguments)
        if strikes and amount:
            what = (struck, None) if struck >= 0 else (None, ~struck)
            return n + free / amount, Contact(n, free, *what)
    return None


def all_struck(field: Field, unit: Unit, path: Path, kinds: int) -> dict[Unit, float]:
    """The models of some kinds that a path goes through, each with the mark of first contact."""
    board, found = field.board.copy(), dict[Unit, float]()
    while strike := first_strike(board, unit, path, math.inf, kinds):
        board.remove(figure := strike[1].model or 0)
        found.setdefault(field.forces.unit_at(figure), strike[0])
    return found


def first_within(
    field: Field, unit: Unit, path: Path, point: complex, limit: float
) -> float | None:
    """The mark at which a model first comes within a distance of a point."""
    if abs(path[0].at - point) > limit + unit.card.reach + sum(
        abs(b.at - a.at) for a, b in pairwise(path)
    ):
        return None
    board, aim = field.board.copy(), field.forces.aim
    board.place(aim, Pose(point.real, point.imag))
    speeds, mark = _speeds(unit, path), 0.0
    while (spare := board.gap(unit.figure, pose_along(path, mark), aim) - limit) > _CLOSE_ENOUGH:
        whole = math.floor(mark)
        if whole == len(speeds):
            return None
        mark = min(mark + spare / max(speeds[whole], _CLOSE_ENOUGH), whole + 1)
    return mark


def first_touch(field: Field, unit: Unit, path: Path, feature: str) -> float | None:
    """The mark at which a model first touches a piece of terrain: a step's end, if that does."""

    def gap(mark: float) -> float:
        return gap_to_terrain(field, unit.figure, pose_along(path, mark), feature)

    if touch(gap(0)):
        return 0.0
    for start, speed in enumerate(_speeds(unit, path)):
        if touch(gap(start + 1)):
            return start + 1.0
        mark = float(start)
        while mark < start + 1:
            if touch(apart := gap(mark)):
                return mark
            mark += max(apart - TOUCHING, _LEAST_CREEP) / max(speed, _CLOSE_ENOUGH)
    return None


def _speeds(unit: Unit, path: Path) -> list[float]:
    """The furthest that any part of a model goes in each step, so that no gap closes faster."""
    return [
        unit.card.reach * math.radians(abs(step.amount)) if step.pivot else abs(b.at - a.at)
        for step, (a, b) in zip(steps_of(path), pairwise(path), strict=True)
    ]
