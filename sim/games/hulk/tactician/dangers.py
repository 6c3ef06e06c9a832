"""Who could reach a Marine this turn, and his chance of dying by it."""

from collections.abc import Collection
from typing import NamedTuple

from sim.games.hulk import sight
from sim.games.hulk.squares import Square, ahead_of, beside
from sim.games.hulk.state import Piece, State
from sim.games.hulk.tactician.ways import FAR, open_line

RUSH = 6
# The chances of living through a shot, and of killing a Marine from in front and from elsewhere.
MISS, HEAD_ON, FLANKED = 0.72, 0.75, 0.92
_IN_A_BLIP, _PAST_A_BROTHER = 2.0, 0.3


class Rush(NamedTuple):
    strength: float
    """How many Genestealers it is likely to be."""
    path: list[Square]
    """From the Marine's side back to where it starts."""


def rushes_on(view: State, square: Square, absent: Collection[str]) -> list[Rush]:
    """With some Marines off the board. One that must cut its way past a Marine counts for less."""
    walk, entries = view.board.walk(square), view.board.entries
    places = ((e, entries[e.entry] if e.entry else e.square) for e in view.brood)
    near = [(enemy, at) for enemy, at in places if walk.get(at, FAR) <= RUSH + enemy.is_blip]
    if not near:
        return []
    brothers = {marine.square for marine in view.marines if marine.id not in absent}
    paths = _paths(view, square, {square}) | _paths(view, square, brothers | {square})
    found = []
    for enemy, at in near:
        if path := paths.get(at):
            fights = len(brothers.intersection(path))
            delay = bool(enemy.entry) + len(view.closed.intersection(path)) + fights
            # Those in a blip may be put down a square nearer.
            if len(path) + delay <= RUSH + enemy.is_blip:
                strength = (_IN_A_BLIP if enemy.is_blip else 1) * _PAST_A_BROTHER**fights
                found.append(Rush(strength, path))
    return found


def _paths(view: State, square: Square, barred: set[Square]) -> dict[Square, list[Square]]:
    near = [s for s in beside(square) if s in view.board.floor and s not in barred]
    paths = {each: [each] for each in near}
    for at in near:
        if len(paths[at]) <= RUSH and at not in view.burning:
            for to in view.board.steps[at]:
                if to not in paths and to not in barred:
                    paths[to] = [*paths[at], to]
                    near.append(to)
    return paths


def covered(view: State, square: Square, facing: int, path: list[Square]) -> list[Square]:
    """The squares of a path that a Marine could fire at."""
    return [s for s in path if sight.in_arc(square, facing, s) and open_line(view.board, square, s)]


def risk(view: State, rushes: list[Rush], square: Square, facing: int, watching: bool) -> float:
    lives = 1.0
    for strength, path in rushes:
        shots = len(covered(view, square, facing, path[:-1])) if watching else 0
        deadly = HEAD_ON if path[0] == ahead_of(square, facing) else FLANKED
        lives *= (1 - deadly * MISS**shots) ** strength
    return 1 - lives


def screened(
    view: State, rushes: list[Rush], square: Square, facing: int, watching: bool
) -> list[Rush]:
    """What is left of the rushes on another, once past a Marine who stands and fires there."""
    left = []
    for strength, path in rushes:
        beyond = path[path.index(square) + 1 :] if square in path else path
        shots = len(covered(view, square, facing, beyond[:-1])) if watching else 0
        left.append(Rush(strength * MISS**shots * (_PAST_A_BROTHER if square in path else 1), path))
    return left


def unburnt(
    view: State, rushes: list[Rush], flamer: Piece, square: Square, facing: int
) -> list[Rush]:
    """What is left of them once a flamer there has set the best section alight."""
    floor = view.board.floor
    spared = {floor[square], *(floor[m.square] for m in view.marines if m.id != flamer.id)}
    aims = (
        aim
        for _, path in rushes
        for aim in covered(view, square, facing, path)
        if view.closed.isdisjoint(path[: path.index(aim) + 1])
    )
    outcomes = [
        [rush for rush in rushes if all(floor[each] != section for each in rush.path)]
        for section in sorted({floor[aim] for aim in aims} - spared)
    ]
    return min(outcomes, key=lambda left: sum(rush.strength for rush in left), default=rushes)
