"""Making a board from a map that is typed as text, and from any terrain that is laid on it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product
from string import ascii_lowercase, ascii_uppercase

import shapely

from sim.games.hulk.board import HEIGHT, Board, patches
from sim.games.hulk.squares import SIDE, Square, beside, centre, outline_of, shape_of
from terrain import Feature, Table, TableError
from terrain.limits import MOST_SQUARES

_HULL, _TRANSPARENT, _DOOR, _OBJECTIVE = "#", "=", "+", "*"
_SECTIONS, _ENTRIES = ascii_uppercase + ".", "123456789"
_ARROWS = {">": 0, "^": 90, "<": 180, "v": 270}
_KNOWN = {*_SECTIONS, *_ENTRIES, *_ARROWS, _HULL, _TRANSPARENT, _DOOR, _OBJECTIVE, " "}
_LEGEND = (
    "A to Z or . for floor, # or a space for hull, + for a door, = for a transparent wall,"
    " 1 to 9 for an entry, > ^ < v for a Marine's start, and * for the objective"
)


def board_of(text: str | None, table: Table) -> Board:
    """With no map, the whole table is floor. Raises `TableError`."""
    if text is None:
        columns, rows = int(table.width // SIDE), int(table.depth // SIDE)
        _check_size(columns, rows)
        signs = dict.fromkeys(product(range(columns), range(rows)), ".")
    else:
        signs = _read(text)
        columns, rows = (max(axis) + 1 for axis in zip(*signs, strict=True))
    laid = [_snapped(piece, signs) for piece in table.features]
    taken = {square for _, squares in laid for square in squares}
    typed = {square: sign for square, sign in signs.items() if square not in taken}
    for piece, squares in laid:
        sign = {"door": _DOOR, "transparent-wall": _TRANSPARENT}.get(piece.kind, _HULL)
        signs |= dict.fromkeys(squares, sign)

    def having(sign: str) -> list[Square]:
        return [square for square in typed if typed[square] == sign]

    floor = _sections(signs)
    burnt = {floor[square] for square in having(_OBJECTIVE)}
    objective = frozenset(square for square in floor if floor[square] in burnt)
    entries = dict(sorted((f"E{sign}", at) for at, sign in typed.items() if sign in _ENTRIES))
    fittings = [
        *_pieces("hull", patches(dict.fromkeys(having(_HULL), 1))),
        *_pieces("transparent-wall", patches(dict.fromkeys(having(_TRANSPARENT), 1))),
        *_pieces("door", ([square] for square in having(_DOOR))),
        *laid,
    ]
    features = [
        *(piece for piece, _ in _pieces("section", patches(floor), 0)),
        *(
            piece
            for piece, _ in _pieces("objective", patches(dict.fromkeys(sorted(objective), 1)), 0)
        ),
        *(Feature(name, "entry", outline_of([at]), 0) for name, at in entries.items()),
        *(piece for piece, _ in fittings),
    ]
    return Board(
        Table(columns * SIDE, rows * SIDE, features, table.notes),
        floor,
        {p.id: at for p, (at, *_) in fittings if p.kind == "door" and at in floor},
        frozenset(square for square in signs if signs[square] == _TRANSPARENT),
        {at: piece.id for piece, squares in fittings for at in squares if at not in floor},
        entries,
        {square: _ARROWS[sign] for square, sign in typed.items() if sign in _ARROWS},
        objective,
    )


def _check_size(columns: int, rows: int) -> None:
    if not (0 < columns <= MOST_SQUARES and 0 < rows <= MOST_SQUARES):
        raise TableError(
            f"a board is 1 to {MOST_SQUARES} squares each way, not {columns} by {rows}"
        )


def _slip(sign: str) -> str:
    if sign.isspace():
        what = "a tab" if sign == "\t" else f"the blank {sign!r}"
        return f"{what}: line the map up with plain spaces, one to a square"
    if sign in ascii_lowercase:
        return f"{sign!r}: floor is in capitals, and a small v is a Marine who faces south"
    return f"{sign!r}: use {_LEGEND}"


def _read(text: str) -> dict[Square, str]:
    """In reading order, with a border of hull: so the last line begins at (1, 1)."""
    lines = [each.rstrip() for each in text.rstrip().lstrip("\r\n").split("\n")]
    for number, row in enumerate(lines, 1):
        for column, sign in enumerate(row, 1):
            if sign not in _KNOWN:
                raise TableError(f"its line {number}, column {column} has {_slip(sign)}")
    for sign, count in Counter(text).items():
        if sign in _ENTRIES and count > 1:
            raise TableError(f"entry {sign} is there {count} times: give each its own digit")
    columns = max(map(len, lines))
    _check_size(columns, len(lines))
    framed = [f" {row:<{columns}} ".replace(" ", _HULL) for row in ("", *lines, "")]
    return {
        (x, len(framed) - 1 - n): sign for n, row in enumerate(framed) for x, sign in enumerate(row)
    }


def _sections(signs: dict[Square, str]) -> dict[Square, int]:
    """A square with no letter takes the nearest, though never from beyond a door.

    Only a capital on both sides carries a section through a door.
    """
    letters = {square: sign for square, sign in signs.items() if sign in _SECTIONS}
    marked = [at for at, sign in signs.items() if sign not in (*_SECTIONS, _HULL, _TRANSPARENT)]
    for doors in (False, True):
        waiting = [square for square in marked if (signs[square] == _DOOR) is doors]
        while found := {
            at: near[0]
            for at in waiting
            if at not in letters and (near := [letters[s] for s in beside(at) if s in letters])
        }:
            letters |= found
        letters |= {square: "" for square in waiting if square not in letters}
        for number, patch in enumerate(list(patches(letters))):
            if letters[patch[0]] in ("", "."):
                letters |= dict.fromkeys(patch, f"{doors} {number}")
    return {square: n for n, patch in enumerate(patches(letters), 1) for square in patch}


def _snapped(piece: Feature, signs: dict[Square, str]) -> tuple[Feature, list[Square]]:
    """A piece of terrain fills each square whose centre it covers."""
    covered = shapely.intersects_xy(piece.outline, [centre(square) for square in signs])
    squares = [square for square, under in zip(signs, covered, strict=True) if under]
    if not squares:
        raise TableError(f"{piece.id} covers the centre of no square: they are {SIDE:g} cm across")
    if piece.kind == "door" and squares[1:]:
        raise TableError(f"{piece.id} covers {len(squares)} squares, and a door fills one")
    shape = shape_of(squares)
    return replace(piece, outline=shape) if isinstance(shape, shapely.Polygon) else piece, squares


def _pieces(
    kind: str, groups: Iterable[list[Square]], height: float = HEIGHT
) -> Iterator[tuple[Feature, list[Square]]]:
    for number, squares in enumerate(groups, 1):
        yield Feature(f"{kind}-{number}", kind, outline_of(squares), height), squares
