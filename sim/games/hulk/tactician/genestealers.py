"""The brood gathers out of the line of fire, and rushes when it is close or many."""

import random
from collections.abc import Iterator
from typing import Any

from sim.engine.decisions import Decision
from sim.games.hulk import sight
from sim.games.hulk.actions import Action, moving, turning
from sim.games.hulk.squares import Square, beside, corners, facing_towards, offset, square_at
from sim.games.hulk.state import Piece, State
from sim.games.hulk.tactician.ways import FAR, Temper, to_contact

# A lone Genestealer will run past so many shots, and one more for each two that are at its back.
_SHOTS_DARED = 2
_PACK = 4


def ideas(decision: Decision, view: State, temper: Temper, rng: random.Random) -> Iterator[Any]:
    """Answers, the best first. The first legal one is given."""
    hunt, options = Hunt(view, temper), decision.facts.get("options", ())
    match decision.topic:
        case "blip":
            yield max(options)
        case "entry":
            yield min(options, key=lambda e: hunt.steps(view.board.entries[e]) + 14 * rng.random())
        case "place":
            yield min(options, key=lambda point: hunt.steps(square_at(*point)))
        case "facing":
            square = square_at(*options[0][:2])
            towards = hunt.prey_beside(square) or next(iter(hunt.route(square)), square)
            yield options[0]._replace(facing=facing_towards(square, towards))
        case "face":
            yield True
        case "activate" if any(options):
            own = (view.pieces[name] for name in options if name)
            yield min(own, key=lambda piece: hunt.steps(hunt.place(piece)) + bool(piece.entry)).id
        case "action":
            yield from hunt.actions(view.pieces[str(decision.subject)])


class Hunt:
    def __init__(self, view: State, temper: Temper) -> None:
        self.view, self.temper, self.marines = view, temper, view.marines
        squares = tuple(marine.square for marine in self.marines)
        self._steps = to_contact(view.board, squares, frozenset(squares))

    def steps(self, square: Square) -> int:
        return self._steps.get(square, FAR)

    def place(self, piece: Piece) -> Square:
        return self.view.board.entries[piece.entry] if piece.entry else piece.square

    def prey_beside(self, square: Square) -> Square | None:
        """A flamer first, and then a Marine whose back is turned."""
        near = [marine for marine in self.marines if marine.square in beside(square)]
        near.sort(key=lambda marine: (not marine.can_burn, marine.front == square))
        return near[0].square if near else None

    def route(self, square: Square) -> list[Square]:
        """Downhill to a Marine's side, round whatever is in the way if there is a choice."""
        view, found = self.view, list[Square]()
        while 0 < (left := self.steps(square)) < FAR and len(found) < 12:
            ways = [
                (
                    to in view.at or to in view.burning,
                    any(map(view.filling, corners(square, to))),
                    to,
                )
                for to in view.board.steps[square]
                if self.steps(to) < left
            ]
            found.append(square := min(ways)[-1])
        return found

    def guns_on(self, square: Square, without: Piece) -> int:
        """How many Marines on overwatch would fire at a piece there."""
        view = self.view
        if not without.entry:
            view = view.copy()
            view.lift(without.id)
        return sum(
            sight.can_hit(view, marine, square, marine.weapon.overwatch_range)
            for marine in self.marines
            if marine.weapon and marine.stance == "overwatch" and not marine.jammed
        )

    def actions(self, piece: Piece) -> Iterator[Action | None]:
        view, here = self.view, self.place(piece)
        route = [here] * bool(piece.entry) + self.route(here)
        if piece.is_blip:
            yield from self._as_blip(piece, route)
            return
        if not piece.entry and (prey := self.prey_beside(here)):
            yield turning(piece, facing_towards(here, prey))
            yield Action("assault", piece.id)
            return
        if not route or self._waits(piece, route):
            return
        to = route[0]
        door = next((s for s in (to, *corners(here, to)) if s in view.closed), None)
        ahead = 1 if piece.entry else offset(here, piece.facing, door or to)[0]
        # A free turn is still an action, and so draws fire.
        free = piece.just_moved and not self.guns_on(here, piece)
        if ahead < 0 or (ahead == 0 and (door or free)):
            yield turning(piece, facing_towards(here, door or to))
        yield Action("door", piece.id, view.board.door_at[door]) if door else moving(piece, to)

    def _as_blip(self, blip: Piece, route: list[Square]) -> Iterator[Action | None]:
        view = self.view
        if len(route) < blip.card.action_points or any(sight.watchers(view, route[0])):
            yield Action("convert", blip.id)
        if route and route[0] in view.closed:
            # It would be seen, and could do no more this turn.
            opened = view.copy()
            opened.closed -= {route[0]}
            if any(sight.watchers(opened, blip.square)):
                yield Action("convert", blip.id)
            else:
                yield Action("door", blip.id, view.board.door_at[route[0]])
        elif route:
            yield moving(blip, route[0])

    def _waits(self, piece: Piece, route: list[Square]) -> bool:
        """Whether to stay hidden rather than take the next step."""
        view, here = self.view, self.place(piece)
        if not self.temper.careful or (not piece.entry and any(sight.watchers(view, here))):
            return False
        opened = Hunt(view.copy(), self.temper)
        opened.view.closed = view.closed.difference(route)
        shown = here if route[0] in view.closed else route[0]
        if not any(sight.watchers(opened.view, shown)):
            return False
        if not self.temper.advances:
            return True
        walk = view.board.walk(here)
        pack = sum(
            view.hidden.get(other.id, 1)
            for other in view.brood
            if other.id != piece.id and walk.get(self.place(other), FAR) <= _PACK
        )
        if len(route) + sum(square in view.closed for square in route) >= piece.ap:
            return pack < 2 * _PACK or piece.acted
        return sum(opened.guns_on(square, piece) for square in route) > _SHOTS_DARED + pack // 2
