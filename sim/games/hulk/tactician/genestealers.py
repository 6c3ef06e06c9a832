"""The brood lurks out of sight, until it can reach a Marine with a good chance of a kill."""

import random
from collections.abc import Iterator
from typing import Any

from sim.engine.decisions import Decision
from sim.games.hulk import shooting, sight
from sim.games.hulk.actions import Action, moving, turning
from sim.games.hulk.squares import Square, beside, corners, facing_towards, offset, square_at
from sim.games.hulk.state import Piece, State
from sim.games.hulk.tactician.dangers import FLANKED, HEAD_ON, MISS
from sim.games.hulk.tactician.temper import Temper
from sim.games.hulk.tactician.ways import FAR, steps_to

# The least chance of a kill that it leaves cover for, and a flamer's worth in a burn mission.
_DARED, _FLAMER = 0.4, 3


def ideas(decision: Decision, view: State, temper: Temper, rng: random.Random) -> Iterator[Any]:
    """Answers, the best first. The first legal one is given."""
    hunt, options = Hunt(view, temper), decision.facts.get("options", ())
    match decision.topic:
        case "blip":
            # Any fixed order would tell the Marines which is which.
            yield view.hand[int(len(view.hand) * rng.random())]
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
        self._barred = frozenset(marine.square for marine in self.marines)
        self._posts = [
            (square, marine)
            for marine in self.marines
            for square in beside(marine.square)
            if square in view.board.floor and square not in self._barred
        ]
        self._steps = steps_to(view.board, tuple(post for post, _ in self._posts), self._barred)

    def steps(self, square: Square) -> int:
        return self._steps.get(square, FAR)

    def place(self, piece: Piece) -> Square:
        return self.view.board.entries[piece.entry] if piece.entry else piece.square

    def prey_beside(self, square: Square) -> Square | None:
        """A flamer first, and then a Marine whose back is turned."""
        near = [marine for marine in self.marines if marine.square in beside(square)]
        near.sort(key=lambda marine: (not marine.can_burn, marine.front == square))
        return near[0].square if near else None

    def route(self, square: Square, post: Square | None = None) -> list[Square]:
        """Downhill to a Marine's side, round whatever is in the way if there is a choice."""
        view, found = self.view, list[Square]()
        steps = steps_to(view.board, (post,), self._barred) if post else self._steps
        while 0 < (left := steps.get(square, FAR)) < FAR and len(found) < 12:
            ways = [
                (
                    to in view.at or to in view.burning,
                    any(map(view.filling, corners(square, to))),
                    to,
                )
                for to in view.board.steps[square]
                if steps.get(to, FAR) < left
            ]
            found.append(square := min(ways)[-1])
        return found

    def pounce(self, piece: Piece) -> list[Square]:
        """The way to the best attack that it can still make this turn, if any is worth the risk."""
        view, here, burn = self.view, self.place(piece), self.view.data.victory == "burn"
        walk, found = view.board.walk(here), [(_DARED, list[Square]())]
        for post, marine in self._posts:
            if walk.get(post, FAR) >= piece.ap:
                continue
            route = [here] * bool(piece.entry) + self.route(here, post)
            cost = len(route) + len(view.closed.intersection(route)) + 1
            barred = any(square in view.at or square in view.burning for square in route)
            if route[-1:] == [post] and cost <= piece.ap and not barred:
                opened = self._opened(route)
                shots = sum(opened.guns_on(square, piece) for square in route)
                worth = HEAD_ON if post == marine.front else FLANKED
                worth *= _FLAMER if burn and marine.can_burn else 1
                found.append((worth * MISS**shots - 0.01 * cost, route))
        return max(found)[1]

    def _opened(self, route: list[Square]) -> "Hunt":
        """With the doors on a route open."""
        opened = Hunt(self.view.copy(), self.temper)
        opened.view.closed = self.view.closed.difference(route)
        return opened

    def guns_on(self, square: Square, without: Piece) -> int:
        """How many Marines on overwatch would fire at a piece there."""
        view = self.view
        if not without.entry:
            view = view.copy()
            view.lift(without.id)
        return len(shooting.on_watch_over(view, square))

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
        if self.temper.cunning and (attack := self.pounce(piece)):
            route = attack
        elif not route or self._waits(piece, route):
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
        shown = here if route[0] in view.closed else route[0]
        return any(sight.watchers(self._opened(route).view, shown))
