"""General Movement and Facing Rules, and doors."""

from sim.engine.clerk import Clerk
from sim.engine.errors import IllegalAnswerError
from sim.games.hulk import sight
from sim.games.hulk.board import door_feature
from sim.games.hulk.squares import (
    COMPASS,
    Square,
    corners,
    distance,
    offset,
    pose_on,
)
from sim.games.hulk.state import Field, Piece, State


def step_cost(field: Field, piece: Piece, to: Square) -> int:
    """In action points. It raises if the step is illegal."""
    if piece.entry:
        if to != (entry := field.board.entries[piece.entry]):
            raise IllegalAnswerError("Entries", f"{piece.id} must come on at {entry}")
    elif (squares := distance(piece.square, to)) != 1:
        raise IllegalAnswerError("Movement", f"{piece.id} moves {squares} squares, not 1")
    if filling := field.filling(to):
        raise IllegalAnswerError("Movement", f"{to} holds {filling}")
    if not piece.entry:
        _check_corners(field, piece, to)
    if piece.is_blip:
        _check_unseen(field, piece, to)
    if piece.is_blip or piece.entry:
        return piece.card.forward
    if (cost := pace(piece, offset(piece.square, piece.facing, to)[0])) is None:
        raise IllegalAnswerError("Strafing", f"{piece.id} cannot step sideways")
    return cost


def pace(piece: Piece, ahead: int) -> int | None:
    """The cost of a step to the row ahead (1), beside (0) or behind (-1)."""
    return (piece.card.sideways, piece.card.forward, piece.card.backward)[ahead]


def _check_corners(field: Field, piece: Piece, to: Square) -> None:
    allies = []
    for square in corners(piece.square, to):
        other = field.piece_on(square)
        if other and other.side == piece.side and square not in field.burning:
            allies.append(other.id)
        elif filling := field.filling(square):
            raise IllegalAnswerError("Cutting Corners", f"{square} holds {filling}")
    if len(allies) == 2:
        fault = f"there is no way between {allies[0]} and {allies[1]}"
        raise IllegalAnswerError("Cutting Corners", fault)


def _check_unseen(field: Field, blip: Piece, to: Square) -> None:
    # Its own body must not hide the square that it steps to.
    without = field.copy()
    without.lift(blip.id)
    for marine in field.marines:
        if distance(marine.square, to) == 1:
            raise IllegalAnswerError("Blips", f"{to} is next to {marine.id}")
        if sight.sees(without, marine, to):
            raise IllegalAnswerError("Blips", f"{marine.id} sees {to}")


def turn_cost(piece: Piece, facing: int) -> int:
    if piece.is_blip:
        raise IllegalAnswerError("Facing", "a blip faces no way")
    if facing == piece.facing:
        raise IllegalAnswerError("Facing", f"{piece.id} already faces {COMPASS[facing]}")
    if (facing - piece.facing) % 180 == 0:
        return piece.card.about_turn
    return 0 if piece.card.free_turn and piece.just_moved else piece.card.turn


def adjoins(field: Field, start: Square, end: Square) -> bool:
    """Next to each other, and not just corner to corner through a wall."""
    between = corners(start, end)
    return distance(start, end) == 1 and not (between and all(map(field.solid, between)))


def check_door(field: Field, piece: Piece, name: str) -> None:
    square = field.board.doors[name]
    in_front = piece.is_blip or offset(piece.square, piece.facing, square)[0] == 1
    if not (in_front and adjoins(field, piece.square, square)):
        where = "next to" if piece.is_blip else "in the three squares in front of"
        raise IllegalAnswerError("Doors", f"{name} is not {where} {piece.id}")
    if square in field.broken:
        raise IllegalAnswerError("Doors", f"{name} is broken")
    if square not in field.closed and (filling := field.filling(square)):
        raise IllegalAnswerError("Doors", f"{name} cannot close on {filling}")


def step(state: State, clerk: Clerk, piece: Piece, to: Square) -> None:
    verb = "comes on at" if piece.entry else "moves to"
    path = [piece.pose, pose_on(to, piece.facing)]
    state.change(piece.id, square=to, entry=None, just_moved=True)
    clerk.write("moved", state.turn, model=piece.id, path=path, text=f"{piece.id} {verb} {to}.")


def turn(state: State, clerk: Clerk, piece: Piece, facing: int) -> None:
    path = [piece.pose, state.change(piece.id, facing=facing, missed=("", 0)).pose]
    text = f"{piece.id} turns to the {COMPASS[facing]}."
    clerk.write("moved", state.turn, model=piece.id, path=path, text=text)


def work_door(state: State, clerk: Clerk, piece: Piece, name: str) -> None:
    square = state.board.doors[name]
    state.closed ^= {square}
    kind, verb = ("door", "closes") if square in state.closed else ("open-door", "opens")
    feature, text = door_feature(name, square, kind), f"{piece.id} {verb} the door at {square}."
    clerk.write("terrain", state.turn, feature=feature.to_json(), by=piece.id, text=text)


def break_door(state: State, clerk: Clerk, by: str, square: Square) -> None:
    state.closed, state.broken = state.closed - {square}, state.broken | {square}
    feature = door_feature(state.board.door_at[square], square, "broken-door")
    text = f"{by} destroys the door at {square}."
    clerk.write("terrain", state.turn, feature=feature.to_json(), by=by, text=text)
