"""Hit location grids ("Hit Location", and each data card's templates)."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

from geometry import TOLERANCE, Pose
from sim.games.epic2.titans.condition import words

Aspect: TypeAlias = Literal["front", "left", "right", "rear"]


class Square(NamedTuple):
    """Counted from 1, from the top left as the shooter sees it."""

    row: int
    column: int
    part: str

    def __str__(self) -> str:
        return words(self.part)


class Grid(NamedTuple):
    saves: Mapping[Square, int]
    rows: int
    columns: int

    def at(self, row: int, column: int) -> Square | None:
        return next((each for each in self.saves if each[:2] == (row, column)), None)

    @property
    def centre(self) -> Square:
        """Where templates aim: the square that is nearest the middle."""
        middle = complex(self.rows + 1, self.columns + 1) / 2
        return min(self.saves, key=lambda each: abs(complex(each.row, each.column) - middle))

    def mirrored(self) -> "Grid":
        """The left side, from the right."""
        saves = {
            Square(row, self.columns + 1 - column, _other_side(part)): save
            for (row, column, part), save in self.saves.items()
        }
        return self._replace(saves=dict(sorted(saves.items())))


def _other_side(part: str) -> str:
    side, _, rest = part.partition("-")
    return {"left": f"right-{rest}", "right": f"left-{rest}"}.get(side, part)


def read_grid(rows: Sequence[str]) -> Grid:
    """
    >>> read_grid(["head:2 .", ". legs:3"]).saves
    {Square(row=1, column=1, part='head'): 2, Square(row=2, column=2, part='legs'): 3}
    """
    saves = {}
    for row, text in enumerate(rows, 1):
        if len(text.split()) != len(rows[0].split()):
            raise ValueError(f"row {row} is not as long as the first")
        for column, cell in enumerate(text.split(), 1):
            part, _, save = cell.partition(":")
            if save in list("123456"):
                saves[Square(row, column, part)] = int(save)
            elif cell != ".":
                raise ValueError(f"{cell!r} is neither a part and its save, as 'head:2', nor '.'")
    if not saves:
        raise ValueError("has no square")
    return Grid(saves, len(rows), len(rows[0].split()))


def aspect_of(target: Pose, origin: complex | None) -> Aspect:
    """The quarter that an attack comes from. On a diagonal the target gets the better of it.

    >>> [aspect_of(Pose(0, 0, 90), at) for at in (5j, 5 + 5j, 5, -5, -5 - 5j, -5j, None)]
    ['front', 'front', 'right', 'left', 'left', 'rear', 'front']
    """
    if origin is None:
        return "front"
    spoke = (origin - target.at) * target.heading.conjugate()
    if spoke.real >= abs(spoke.imag) - TOLERANCE:
        return "front"
    if -spoke.real > abs(spoke.imag) + TOLERANCE:
        return "rear"
    return "left" if spoke.imag > 0 else "right"
