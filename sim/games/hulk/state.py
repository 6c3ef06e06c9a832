"""How a mission stands, as plain data."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple, Self

from geometry import Pose
from sim.engine.copies import Copyable
from sim.engine.protocols import Result
from sim.games.hulk.board import Board
from sim.games.hulk.schema import (
    GENESTEALERS,
    MARINES,
    Card,
    RulesSchema,
    ScenarioSchema,
    Weapon,
)
from sim.games.hulk.squares import Square, ahead_of, pose_on


class Phase(StrEnum):
    SET_UP = "set-up"
    NEW_TURN = "new-turn"
    COMMAND = "command"
    MARINES = "marines"
    DRAW = "draw"
    ARRIVE = "arrive"
    GENESTEALERS = "genestealers"
    END = "end"


class Piece(NamedTuple):
    id: str
    card: Card
    weapon: Weapon | None
    square: Square
    """One that waits at an entry is shown on the hull beside it."""
    facing: int = 0
    entry: str | None = None
    """Where it waits, off the board."""
    ap: int = 0
    acted: bool = False
    just_moved: bool = False
    stance: str | None = None
    """It may be on "overwatch" or "guard"."""
    jammed: bool = False
    ammunition: int | None = None
    reloads: int = 0
    shots: int = 0
    missed: tuple[str, int] = ("", 0)
    """The target of its sustained fire, and how many shots in a row have missed it."""

    @property
    def is_marine(self) -> bool:
        return self.card.kind == "marine"

    @property
    def is_blip(self) -> bool:
        return self.card.kind == "blip"

    @property
    def side(self) -> str:
        return MARINES if self.is_marine else GENESTEALERS

    @property
    def pose(self) -> Pose:
        return pose_on(self.square, self.facing)

    @property
    def front(self) -> Square:
        return ahead_of(self.square, self.facing)

    @property
    def reach(self) -> int | None:
        """The range of its weapon, if that has a limit."""
        return self.weapon.range if self.weapon else None

    @property
    def can_burn(self) -> bool:
        return bool(self.weapon and self.weapon.flames and (self.ammunition != 0 or self.reloads))


def new_piece(data: RulesSchema, name: str, card: str, square: Square, facing: int = 0) -> Piece:
    weapon = data.weapons.get(data.cards[card].weapon)
    piece = Piece(name, data.cards[card], weapon, square, facing)
    return piece._replace(ammunition=weapon.ammunition, reloads=weapon.reloads) if weapon else piece


@dataclass
class Field(Copyable):
    """The board and what is on it: all that a ruling needs."""

    board: Board
    closed: frozenset[Square]
    broken: frozenset[Square] = frozenset()
    burning: frozenset[Square] = frozenset()
    pieces: dict[str, Piece] = field(default_factory=dict)
    at: dict[Square, str] = field(default_factory=dict)
    """The pieces that are on the board."""

    def put(self, piece: Piece) -> None:
        if (was := self.pieces.get(piece.id)) and not was.entry:
            del self.at[was.square]
        self.pieces[piece.id] = piece
        if not piece.entry:
            self.at[piece.square] = piece.id

    def change(self, name: str, **changes: Any) -> Piece:
        self.put(piece := self.pieces[name]._replace(**changes))
        return piece

    def lift(self, name: str) -> None:
        if not (piece := self.pieces.pop(name)).entry:
            del self.at[piece.square]

    def piece_on(self, square: Square) -> Piece | None:
        return self.pieces[self.at[square]] if square in self.at else None

    @property
    def marines(self) -> list[Piece]:
        return [piece for piece in self.pieces.values() if piece.card.kind == "marine"]

    @property
    def brood(self) -> list[Piece]:
        """Genestealers and blips, waiting or not."""
        return [piece for piece in self.pieces.values() if piece.card.kind != "marine"]

    def solid(self, square: Square) -> bool:
        return square in self.closed or square not in self.board.floor

    def filling(self, square: Square) -> str | None:
        """What keeps a piece out of a square, in words."""
        if square not in self.board.floor:
            return "a transparent wall" if square in self.board.transparent else "a wall"
        if square in self.closed:
            return "a closed door"
        return "flames" if square in self.burning else self.at.get(square)


@dataclass(kw_only=True)
class State(Field):
    data: ScenarioSchema
    turn: int = 0
    phase: Phase = Phase.SET_UP
    result: Result | None = None
    active: str | None = None
    finished: frozenset[str] = frozenset()
    stirred: tuple[str, Square | None] | None = None
    """An enemy that has just acted, and any door that it worked or square that it fought from."""
    witnesses: tuple[str, ...] = ()
    """The Marines who saw that action, and may yet react to it."""
    fires: tuple[str, ...] = ()
    blips_met: int = 0
    genestealers_met: int = 0
    kills: int = 0
    spent: int = 0
    """Command points, this turn."""

    # Secrets. A view has 0 for a number that its side may not know.
    command_points: int = 0
    hidden: dict[str, int] = field(default_factory=dict)
    """How many Genestealers each blip hides."""
    hand: tuple[int, ...] = ()
    """The counters that have been drawn, and are yet to be put down."""
    stack: tuple[int, ...] = ()
    """Those to come, which neither side knows."""

    def view(self, side: str) -> Self:
        view = self.copy()
        view.stack = ()
        if side == MARINES:
            view.hidden, view.hand = dict.fromkeys(self.hidden, 0), (0,) * len(self.hand)
        else:
            view.command_points, view.witnesses = 0, ()
        return view
