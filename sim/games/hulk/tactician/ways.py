"""How far it is round the board, and where each Marine is bound."""

import heapq
from functools import lru_cache

from sim.games.hulk.board import Board, spread
from sim.games.hulk.squares import AHEAD, Square, beside, line, offset
from sim.games.hulk.state import Piece, State

FAR = 999


@lru_cache(maxsize=256)
def steps_to(
    board: Board, goals: tuple[Square, ...], barred: frozenset[Square]
) -> dict[Square, int]:
    """From each square to the nearest goal."""
    return spread(goals, lambda at: (s for s in board.steps[at] if s not in barred))


@lru_cache(maxsize=64)
def marching(board: Board, goals: frozenset[Square]) -> dict[tuple[Square, int], int]:
    """The action points that a Marine needs to walk forward to a goal, by square and facing."""
    queue = sorted((0, square, facing) for square in goals for facing in AHEAD)
    costs: dict[tuple[Square, int], int] = {}
    while queue:
        cost, square, facing = heapq.heappop(queue)
        if (square, facing) not in costs:
            costs[square, facing] = cost
            for turn in (90, 270):
                heapq.heappush(queue, (cost + 1, square, (facing + turn) % 360))
            for last in board.steps[square]:
                if offset(last, facing, square)[0] == 1:
                    heapq.heappush(queue, (cost + 1, last, facing))
    return costs


@lru_cache(maxsize=65536)
def open_line(board: Board, start: Square, end: Square) -> bool:
    """Whether no wall is in the way, whatever doors and pieces may be."""
    (x, y), steps = start, line(end[0] - start[0], end[1] - start[1])
    return all((x + dx, y + dy) in board.floor for step in steps for dx, dy in step)


def to_go(view: State, marine: Piece) -> int:
    return goal_of(view, marine).get((marine.square, marine.facing), FAR)


def goal_of(view: State, marine: Piece) -> dict[tuple[Square, int], int]:
    """In a purge each entry is given to the nearest Marine who has none."""
    board = view.board
    if view.data.victory == "burn":
        room = board.objective.difference(board.door_at)
        if not marine.can_burn:  # well in, to leave the doorway clear
            room = frozenset(s for s in room if board.door_at.keys().isdisjoint(beside(s))) or room
        return marching(board, room)
    pairs = sorted(
        (board.walk(entry).get(each.square, FAR), each.id, entry)
        for each in view.marines
        for entry in board.entries.values()
    )
    posts: dict[str, Square] = {}
    for _, name, entry in pairs:
        if name not in posts and entry not in posts.values():
            posts[name] = entry
    nearest = next(entry for _, name, entry in pairs if name == marine.id)
    return marching(board, frozenset([posts.get(marine.id, nearest)]))
