"""A mission: a board, a squad, a brood and what the Marines must do."""

from dataclasses import dataclass
from typing import Any

from sim.engine.bills import Bill
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking
from sim.engine.dice import stream
from sim.engine.protocols import Game
from sim.engine.words import counted
from sim.games.hulk import blips, sequence, victory
from sim.games.hulk.board import Board, spread
from sim.games.hulk.schema import GENESTEALERS, MARINES, SIDES, RulesSchema, ScenarioSchema
from sim.games.hulk.squares import SIDE, square_at
from sim.games.hulk.state import State, new_piece

# Each comes to a point, to show which way it faces. A radius rounds it off.
_FIGURES = {
    "marine": ([[1.0, 0], [0.3, 0.85], [-0.75, 0.85], [-0.75, -0.85], [0.3, -0.85]], 0.2),
    "genestealer": (
        [[1.05, 0], [-0.1, 0.75], [-0.85, 0.8], [-0.65, 0], [-0.85, -0.8], [-0.1, -0.75]],
        0.2,
    ),
    "blip": ([[0, 0]], 1.1),
}
_HEIGHT, _MOST_IN_A_BLIP = 3.5, 3


def model_entry(
    data: RulesSchema, board: Board, name: str, card: str, group: str
) -> dict[str, Any]:
    """A piece as a record's header lists it."""
    piece = new_piece(data, name, card, (0, 0))
    outline, radius = _FIGURES[piece.card.kind]
    entry = {"id": name, "type": card, "name": piece.card.name, "side": piece.side}
    shape = {"outline": outline, "radius": radius, "height": _HEIGHT}
    mounts = []
    if weapon := piece.weapon:
        reach = weapon.range * SIDE if weapon.range else max(board.table.width, board.table.depth)
        arc = {"outline": [[0, 0]], "bearing": 0, "width": 90, "range": reach}
        mounts.append({"id": piece.card.weapon, "weapon": piece.card.weapon, **arc})
    more = {"detachment": group, "kind": "infantry", "mounts": mounts}
    return {**entry, **shape, **more, **({"face_down": True} if piece.is_blip else {})}


@dataclass(eq=False)
class Scenario:
    name: str
    game: Game
    data: ScenarioSchema
    board: Board
    sides: tuple[str, ...] = SIDES

    @property
    def title(self) -> str:
        return self.data.title or self.name

    @property
    def cast(self) -> dict[str, tuple[str, str]]:
        """The card and group of every piece that could take part, whatever the blips hide."""
        squad, count = self.data.sides.marines.squad, self.data.most_blips
        return {
            **{f"M{n}": (card, f"M{n}") for n, card in enumerate(squad, 1)},
            **{f"B{n + 1}": ("blip", "Blips") for n in range(count)},
            **{f"G{n + 1}": ("genestealer", "Brood") for n in range(_MOST_IN_A_BLIP * count)},
        }

    def start(self, seed: int) -> State:
        stack = blips.drawn(self.data, stream(seed, "blips"), self.data.most_blips)
        return State(self.board, frozenset(self.board.door_at), data=self.data, stack=stack)

    def activate(self, state: State, clerk: Clerk) -> Asking[None]:
        return sequence.activate(state, clerk)

    def concede(self, state: State, clerk: Clerk, side: str) -> None:
        victory.award(
            state, clerk, GENESTEALERS if side == MARINES else MARINES, "the enemy concedes"
        )

    def header(self, state: State | None = None) -> dict[str, Any]:
        data, board = self.data, self.board
        setup = data.model_dump(mode="json", exclude_none=True)
        models = [model_entry(data, board, name, *kind) for name, kind in self.cast.items()]
        return {
            "sides": [{"id": side, "name": getattr(data.sides, side).name} for side in SIDES],
            "square": SIDE,
            "table": board.table.to_json(),
            "models": [m | {"spare": True} if m["side"] == GENESTEALERS else m for m in models],
            "setup": setup | {"table": data.table.model_dump(mode="json", exclude_unset=True)},
        }

    def warnings(self) -> list[str]:
        board, found = self.board, []
        at = self.data.sides.marines.at
        starts = [square_at(x, y) for x, y, _ in at] if at else list(board.starts)
        reached = spread(starts, board.steps.__getitem__)
        if cut_off := [square for square in board.floor if square not in reached]:
            parts = [name for name, square in board.entries.items() if square not in reached]
            parts += ["the objective"] * (not board.objective <= reached.keys())
            among = f", with {' and '.join(parts)}" * bool(parts)
            found.append(
                f"map: no Marine can walk to {counted(len(cut_off), 'square')}{among}: floor must"
                f" join side to side. Look near {board.typed_at(cut_off[0])}"
            )
        if board.objective and self.data.victory != "burn":
            found.append("the map has an objective, *, which only a burn mission uses")
        elif not board.objective.isdisjoint(starts):
            found.append(
                "map: a Marine starts in the objective, which is the whole section round the *:"
                " give that room a letter of its own, or a door"
            )
        if self.data.sides.genestealers.blips > blips.MOST_WAITING * len(board.entries):
            found.append(f"some blips are left out: {blips.MOST_WAITING} may wait at an entry")
        return found

    def bills(self) -> dict[str, Bill]:
        return {}

    def designs(self) -> dict[str, tuple[int, str]]:
        return {}
