"""Line of sight and firing arc."""

from collections.abc import Iterator

from sim.engine.rulings import Verdict
from sim.games.hulk.squares import Square, distance, line, offset
from sim.games.hulk.state import Field, Piece


def obstacle(field: Field, start: Square, end: Square, shot: bool = False) -> list[Square]:
    """The first square that blocks the line between two centres, or the pair that pinch it."""
    (x, y), floor, closed = start, field.board.floor, field.closed
    transparent = () if shot else field.board.transparent
    for step in line(end[0] - x, end[1] - y):
        filled = []
        for dx, dy in step:
            square = x + dx, y + dy
            if square in closed or (square not in floor and square not in transparent):
                return [square]
            if square in field.at or square in field.burning:
                filled.append(square)
        if len(filled) == len(step):
            return filled
    return []


def in_view(piece: Piece, square: Square) -> bool:
    """Within the 180° that it looks over, which take in the row beside it."""
    return square != piece.square and (
        piece.is_blip or offset(piece.square, piece.facing, square)[0] >= 0
    )


def in_arc(start: Square, facing: int, end: Square) -> bool:
    ahead, aside = offset(start, facing, end)
    return ahead >= max(abs(aside), 1)


def sees(field: Field, piece: Piece, square: Square) -> bool:
    return in_view(piece, square) and not obstacle(field, piece.square, square)


def watchers(field: Field, square: Square) -> Iterator[Piece]:
    return (marine for marine in field.marines if sees(field, marine, square))


def verdict(field: Field, piece: Piece, square: Square, reach: int | None) -> Verdict:
    """On a shot at a square, with a weapon of some range or of none."""
    if not in_arc(piece.square, piece.facing, square):
        return Verdict.OUT_OF_ARC
    if reach is not None and distance(piece.square, square) > reach:
        return Verdict.OUT_OF_RANGE
    return Verdict.BLOCKED if obstacle(field, piece.square, square, True) else Verdict.EXPOSED


def can_hit(field: Field, piece: Piece, square: Square, reach: int | None) -> bool:
    return verdict(field, piece, square, reach) is Verdict.EXPOSED


def name_of(field: Field, square: Square) -> str:
    """Of whatever blocks a line at a square."""
    if square in field.closed:
        return field.board.door_at[square]
    return field.at.get(square) or f"{field.filling(square)} at {square}".removeprefix("a ")
