"""Minefields, and the gaps that some models leave ("Fortification: Minefields", "Razor Wire")."""

from itertools import pairwise

import shapely

from geometry.batches import with_scratch
from geometry.kernels.layout import Layout
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking
from sim.engine.paths import Path
from sim.games.epic2 import damage, sight
from sim.games.epic2.dice import roll_to_hit
from sim.games.epic2.forces import Unit
from sim.games.epic2.kernels import moving
from sim.games.epic2.saves import Attack
from sim.games.epic2.state import State
from sim.games.epic2.terms import Fate
from terrain import Feature

TO_HIT = 4
ATTACK = Attack(None, "mines", -2, cause=Fate.BLASTED)
_GAP = 2.2
"""The least width of a gap, which is room for one stand."""
_PART = "/"


def on_path(state: State, unit: Unit, path: Path) -> list[tuple[float, Feature]]:
    """The mark at which a path first enters each minefield. One that has been cut is still one.

    A model that turns on the spot in one, or gets out of a transport there, is attacked too.
    """
    entered: dict[str, tuple[float, Feature]] = {}
    own, gait = state.board.layout, ((0.0, 0), (0.0, 0), True, state.ground.corner)
    for piece, shape in () if unit.troop.flies else state.ground.minefields:
        where = Layout(shape.packed, shape.grid, own.outlines, own.figures), unit.figure, gait
        whole = piece.id.partition(_PART)[0]
        if sight.gap(state, unit, piece) == 0:
            entered[whole] = 0.0, piece
        for n, (start, end) in enumerate(pairwise(path)):
            if length := abs(end.at - start.at):
                strikes, free, *_ = with_scratch(
                    moving.run, *where, start.at, start.heading, end.at
                )
                mark = n + free / length
                if strikes and (whole not in entered or mark < entered[whole][0]):
                    entered[whole] = mark, piece
    return sorted(entered.values(), key=lambda entry: entry[0])


def attack(state: State, clerk: Clerk, unit: Unit, field: Feature) -> Asking[None]:
    """Mines go off inside a Titan's shields. Their owner picks the location, from the front."""
    rolls = roll_to_hit(clerk, TO_HIT)
    text = f"{unit} enters {field.id}, and {'sets off a mine' if rolls.hits else 'is lucky'}."
    told = {"needs": TO_HIT, "dice": rolls.dice, "hits": rolls.hits, "text": text}
    state.tell(clerk, "mined", model=unit.id, minefield=field.id, **told)
    if rolls.hits:
        work = state.forces.works.get(field.id.partition(_PART)[0])
        owner = work.side if work else state.forces.enemy(state.side_of(unit))
        yield from damage.aimed_hit(state, clerk, ATTACK, unit, owner, past_shields=True)


def clear_path(state: State, clerk: Clerk, unit: Unit, path: Path) -> None:
    points = list(dict.fromkeys(pose[:2] for pose in path))
    if len(points) < 2:
        return
    width = max(_GAP, (unit.troop.figures.width or 2 * unit.troop.radius) + 0.2)
    lane = shapely.LineString(points).buffer(width / 2, quad_segs=2, cap_style="square")
    for piece in [*state.ground.wire, *(each for each, _ in state.ground.minefields)]:
        if (piece.outline & lane).area > 1e-6:
            parts = [each for each in shapely.get_parts(piece.outline - lane) if each.area > 0.01]
            whole = piece.id.partition(_PART)[0]
            count = sum(name.partition(_PART)[0] == whole for name in state.ground.pieces)
            names = [piece.id, *(f"{whole}{_PART}{count + n}" for n in range(1, len(parts)))]
            left = [
                Feature(n, piece.kind, p, piece.height) for n, p in zip(names, parts, strict=False)
            ]
            left = left or [Feature(piece.id, "cleared", piece.outline, 0)]
            state.tell_ground(
                clerk, *left, by=unit.id, text=f"{unit} clears a path through {whole}."
            )
