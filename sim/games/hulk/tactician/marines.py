"""A Marine weighs each pose that he could reach: the ground gained, against the risk of dying."""

import heapq
from collections.abc import Iterator
from functools import cache
from typing import Any

from sim.engine.decisions import Decision
from sim.games.hulk import actions, blips, movement, rulings, shooting, sight
from sim.games.hulk.actions import COSTS, Action, moving, turning
from sim.games.hulk.squares import (
    Square,
    ahead_of,
    centre,
    corners,
    distance,
    offset,
    square_at,
)
from sim.games.hulk.state import Piece, State
from sim.games.hulk.tactician import dangers
from sim.games.hulk.tactician.temper import Temper
from sim.games.hulk.tactician.ways import FAR, goal_of, marching, to_go

# In action points of progress.
_LIFE, _COMMAND_POINT = 14.0, 0.6
_CLOSE, _OVERWATCH = 3, COSTS["overwatch"]
# In a burn mission: the flamer's worth in lives, his pace, and how far ahead his escort may go.
_FLAMER, _PACE, _LEAD = 3, 3, 7


def ideas(decision: Decision, view: State, temper: Temper) -> Iterator[Any]:
    """Answers, the best first. The first legal one is given."""
    options, facts = decision.facts.get("options", ()), decision.facts
    match decision.topic:
        case "set-up":
            # In the order of the squad from the front, but a flamer behind two guns.
            goal = marching(
                view.board, view.board.objective or frozenset(view.board.entries.values())
            )
            ranked = sorted(options, key=lambda p: goal.get((square_at(*p[:2]), int(p[2])), FAR))
            card = view.data.cards[view.data.sides.marines.squad[len(view.pieces)]]
            flames = card.weapon and view.data.weapons[card.weapon].flames
            yield ranked[min(max(2 - len(view.pieces), 0), len(ranked) - 1) if flames else 0]
        case "place":
            yield max(
                options, key=lambda p: min(distance(square_at(*p), m.square) for m in view.marines)
            )
        case "face":
            yield True
        case "parry":
            yield facts["lead"] < 0 or sorted([0, *facts["against"]])[-2] < max(facts["against"])
        case "guard":
            yield facts["lead"] < 0
        case "activate":
            yield _next_to_act(view)
        case "action":
            yield from Drill(view, view.pieces[str(decision.subject)], temper).actions()
        case _:
            for name in facts["actors"]:
                yield from Drill(view, view.pieces[name], temper).reactions()


def _next_to_act(view: State) -> str | None:
    """From the front backwards. A flamer is called back if he can now burn the objective."""
    for marine in view.marines:
        affords = marine.weapon and marine.weapon.cost <= actions.points_of(view, marine)
        if affords and Drill(view, marine, Temper()).winning_flame():
            return marine.id
    fresh = [marine for marine in view.marines if marine.id not in view.finished]
    return min(fresh, key=lambda marine: to_go(view, marine)).id if fresh else None


class Drill:
    """One Marine's next action."""

    def __init__(self, view: State, marine: Piece, temper: Temper) -> None:
        self.view, self.marine, self.temper = view, marine, temper
        self._rushes = cache(lambda square: dangers.rushes_on(view, square, [marine.id]))

    def targets(self) -> list[Piece]:
        """The enemies that he could fire at, nearest first."""
        view, marine = self.view, self.marine
        reach = marine.reach
        found = [
            e for e in view.brood if not e.entry and sight.can_hit(view, marine, e.square, reach)
        ]
        return sorted(found, key=lambda enemy: distance(marine.square, enemy.square))

    def winning_flame(self) -> Action | None:
        view, marine, room = self.view, self.marine, self.view.board.objective
        if view.data.victory != "burn" or not marine.can_burn or marine.ammunition == 0:
            return None
        if marine.square in room:
            inside = marine.square not in view.board.door_at
            return Action("self-destruct", marine.id) if inside else None
        reach = marine.reach
        aims = (s for s in sorted(room - view.closed) if sight.can_hit(view, marine, s, reach))
        return next((Action("flame", marine.id, centre(aim)) for aim in aims), None)

    def _flames(self) -> Iterator[Action]:
        """At a crowd, or at any enemy that is close enough to rush him. Never at a brother."""
        view, marine = self.view, self.marine
        if not self._has_flames_to_spare:
            return
        if not any(
            distance(marine.square, enemy.square) <= 2 * dangers.RUSH for enemy in view.brood
        ):
            return
        best, rushes = [], self._rushes(marine.square)
        for aim in rulings.aims(view, marine):
            squares = rulings.blaze(view, aim)
            caught = list(filter(None, map(view.piece_on, squares)))
            if not (any(piece.is_marine for piece in caught) or aim in view.burning):
                barred = sum(count for count, path in rushes if not {*path}.isdisjoint(squares))
                best.append((sum(1 + piece.is_blip for piece in caught) + 4 * barred, aim))
        if best and max(best)[0] >= 2:
            yield Action("flame", marine.id, centre(max(best)[1]))

    def reactions(self) -> Iterator[Action | None]:
        marine, targets = self.marine, self.targets()
        if won := self.winning_flame():
            yield won
        if marine.jammed:
            yield Action("unjam", marine.id)
        if targets and distance(marine.square, targets[0].square) <= _CLOSE:
            yield from self._flames()
        spare = self.view.command_points > 1 or marine.just_moved
        if targets and distance(marine.square, targets[0].square) <= 1 + spare:
            adjacent = targets[0].square == marine.front
            if adjacent or marine.stance != "overwatch":
                yield Action("shoot", marine.id, targets[0].id)
        # An assault ends his overwatch, and more may be coming.
        if self.temper.careful and not marine.stance and self._rushes(marine.square):
            yield Action("overwatch", marine.id)

    def actions(self) -> Iterator[Action | None]:
        view, marine, targets = self.view, self.marine, self.targets()
        name, shot = marine.id, Action("shoot", marine.id, targets[0].id) if targets else None
        if won := self.winning_flame():
            yield won
        if marine.jammed:
            yield Action("unjam", name)
        if marine.stance:
            return
        if marine.ammunition == 0 and not (targets and marine.ap < COSTS["reload"]):
            yield Action("reload", name)
        if shot and (marine.just_moved or distance(marine.square, targets[0].square) < _CLOSE):
            swept = [view.pieces.get(each) for each, _ in shooting.in_the_sweep(view, marine)]
            if len(targets) > 1 and not any(piece and piece.is_marine for piece in swept):
                yield Action("full-auto", name)
            if marine.just_moved or marine.ap or view.command_points > _OVERWATCH:
                yield shot
        if step := self._best_step():
            yield step
        yield from self._flames()
        near = (distance(marine.square, enemy.square) <= dangers.RUSH for enemy in view.brood)
        threatened = bool(self._rushes(marine.square)) or (bool(targets) and any(near))
        watches = self.temper.careful and self._can_watch
        if shot and marine.ap > _OVERWATCH * watches:
            yield shot
        if watches and (threatened or marine.ap >= _OVERWATCH):
            yield Action("overwatch", name)
        if marine.ap or threatened:
            yield from [shot] if shot else []
            yield from [Action("guard", name)] * (threatened and self.temper.careful)
        if not marine.weapon and marine.ap and marine.front in view.at:
            yield Action("assault", name)

    @property
    def _can_watch(self) -> bool:
        marine = self.marine
        return bool(marine.weapon and marine.weapon.overwatch_range and marine.ammunition != 0)

    def _best_step(self) -> Action | None:
        """The first action on the way to the best pose."""
        view, marine, goal = self.view, self.marine, goal_of(self.view, self.marine)
        life, near_enough, ward = _LIFE * self.temper.careful, blips.NEAR - 1, None
        # Caution gives way as time runs out.
        turns = view.data.turn_limit - view.turn
        if view.data.victory == "burn":
            flamer = min((m for m in view.marines if m.can_burn), key=lambda m: to_go(view, m))
            life *= min(max(turns - to_go(view, flamer) / _PACE, 0.4) / 3, 1)
            near_enough = max(to_go(view, flamer) - _LEAD, 0)
            ward = None if flamer.id == marine.id else flamer
            life *= _FLAMER if ward is None else 1
        else:
            life *= min(max(turns - 2, 0.4) / 10, 1)
        on_ward = dangers.rushes_on(view, ward.square, [marine.id, ward.id]) if ward else []
        gun, points = marine.weapon, actions.points_of(view, marine)
        burns = gun and gun.flames and self._has_flames_to_spare
        defence = _OVERWATCH if self._can_watch else gun.cost if gun and burns else None

        def loss(cost: int, square: Square, facing: int, defends: bool) -> float:
            rushes, watching = self._rushes(square), defends and not burns
            if defends and burns:
                rushes = dangers.unburnt(view, rushes, marine, square, facing)
            risk = dangers.risk(view, rushes, square, facing, watching)
            if ward and on_ward:
                left = dangers.screened(view, on_ward, square, facing, watching)
                risk += _FLAMER * dangers.risk(view, left, ward.square, ward.facing, False)
            price = _COMMAND_POINT * (1 if view.data.victory == "burn" and not ward else 2)
            return (
                life * risk + price * max(cost - marine.ap, 0) + 0.01 * cost + defends * bool(burns)
            )

        best: tuple[float, Action | None] = (float("inf"), None)
        for cost, square, facing, first in self._poses(points):
            worst = loss(cost, square, facing, False)
            if defence and cost + defence <= points and (on_ward or self._rushes(square)):
                worst = min(worst, loss(cost + defence, square, facing, True))
            worst += max(goal.get((square, facing), FAR), near_enough) * self.temper.advances
            best = (worst, first) if worst < best[0] else best
        return best[1]

    @property
    def _has_flames_to_spare(self) -> bool:
        """The last shot is for the objective."""
        left = self.marine.ammunition
        return self.marine.can_burn and (left is None or left > (self.view.data.victory == "burn"))

    def _poses(self, points: int) -> Iterator[tuple[int, Square, int, Action | None]]:
        """Each that he can afford, with its cost and the first action towards it."""
        view, marine, board = self.view, self.marine, self.view.board
        queue: list[tuple[int, Square, int, int]] = [(0, marine.square, marine.facing, 0)]
        firsts: list[Action | None] = [None]
        reached, brothers = set(), {each.square for each in view.marines} - view.burning
        while queue:
            cost, square, facing, first = heapq.heappop(queue)
            if (square, facing) in reached:
                continue
            reached.add((square, facing))
            yield cost, square, facing, firsts[first]
            onward = [(marine.card.turn, square, (facing + turn) % 360) for turn in (90, 270)]
            for to in board.steps[square] if self.temper.advances else ():
                price = movement.pace(marine, offset(square, facing, to)[0])
                shut = to in view.closed
                cut = [s for s in corners(square, to) if s != marine.square and view.filling(s)]
                free = to == ahead_of(square, facing) if shut else not view.filling(to)
                if price and free and (not cut or (len(cut) == 1 and cut[0] in brothers)):
                    onward.append((price + shut, to, facing))
            for price, to, way in onward:
                if cost + price <= points:
                    if not cost:
                        door = to in view.closed and Action("door", marine.id, board.door_at[to])
                        firsts.append(
                            door or (turning(marine, way) if to == square else moving(marine, to))
                        )
                    heapq.heappush(queue, (cost + price, to, way, first or len(firsts) - 1))
