"""What a piece may do, what that costs, and doing it."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from geometry import Pose
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, Decision, Kind, as_list, as_point, as_pose, once, ready
from sim.engine.errors import IllegalAnswerError
from sim.engine.rulings import Point
from sim.engine.words import counted
from sim.games.hulk import assault, blips, movement, rulings, shooting
from sim.games.hulk.casualties import mark
from sim.games.hulk.squares import AHEAD, Square, around, centre, facing_of, pose_on, square_at
from sim.games.hulk.state import Piece, State

COSTS = {"door": 1, "assault": 1, "overwatch": 2, "guard": 2, "unjam": 1, "reload": 4}
COSTS |= {"self-destruct": 1, "convert": 0}
_DRILLS = ("overwatch", "guard", "unjam", "reload", "full-auto")
VERBS = ("move", "turn", "door", "shoot", "flame", "assault", *_DRILLS, "convert", "self-destruct")


class Action(NamedTuple):
    verb: str
    model: str
    target: Pose | Point | str | None = None
    """The pose after a move or a turn, the id of a door or an enemy, or a flamer's point of aim."""

    @property
    def square(self) -> Square:
        assert isinstance(self.target, tuple)
        return square_at(self.target[0], self.target[1])

    @property
    def facing(self) -> int:
        assert isinstance(self.target, Pose)
        return facing_of(self.target.facing)


def moving(piece: Piece, to: Square) -> Action:
    return Action("move", piece.id, pose_on(to, piece.facing))


def turning(piece: Piece, facing: int) -> Action:
    return Action("turn", piece.id, pose_on(piece.square, facing))


def _read(answer: Any, actors: Sequence[str]) -> Action:
    """Any point of a square stands for its centre."""
    parts = as_list(answer, "an action")
    if len(parts) not in (2, 3) or parts[0] not in VERBS:
        form = f"[verb, model, target], with a verb among {', '.join(VERBS)}"
        raise IllegalAnswerError("Form of answer", f"{answer!r:.60} is not {form}")
    verb, model, target = parts[0], parts[1], parts[2] if parts[2:] else None
    if model not in actors:
        raise IllegalAnswerError("Acting", f"only {' or '.join(actors)} may act, not {model!r:.60}")
    if verb in ("move", "turn"):
        x, y, facing = as_pose(target)
        return Action(verb, model, pose_on(square_at(x, y), facing_of(facing)))
    if verb == "flame":
        return Action(verb, model, centre(square_at(*as_point(target))))
    if not isinstance(target, str if verb in ("door", "shoot") else type(None)):
        raise IllegalAnswerError("Form of answer", f"{target!r:.60} is no target for {verb}")
    return Action(verb, model, target)


def _require(holds: object, rule: str, fault: str) -> None:
    if not holds:
        raise IllegalAnswerError(rule, fault)


def cost_of(state: State, action: Action) -> int:
    """In action points. It raises if the action is illegal, whatever the points in hand."""
    piece, verb, target = state.pieces[action.model], action.verb, str(action.target)
    name = piece.id
    if verb == "move":
        _require(action.facing == piece.facing, "Facing", f"{name} keeps its facing as it moves")
        return movement.step_cost(state, piece, action.square)
    if verb == "convert":
        _require(piece.is_blip and not piece.acted, "Blips", "only a blip yet to act may convert")
        return 0
    _require(not piece.entry, "Entries", f"{name} is off the board")
    if verb == "turn":
        _require(action.square == piece.square, "Facing", f"{name} must turn on its own square")
        return movement.turn_cost(piece, action.facing)
    if verb == "door":
        _require(target in state.board.doors, "Doors", f"there is no door {target!r:.60}")
        movement.check_door(state, piece, target)
    elif verb == "assault":
        other = state.piece_on(piece.front)
        _require(not piece.is_blip, "Blips", "a blip cannot fight")
        there = piece.front in state.closed or (other and other.side != piece.side)
        _require(there, "Close Assault", f"no enemy or closed door is directly ahead of {name}")
    elif verb == "guard":
        _require(state.data.options.guard, "Guard", "that option is not in play")
        _require(piece.is_marine and piece.stance != verb, "Guard", f"{name} cannot go on guard")
    else:
        return _cost_of_firing(state, piece, action)
    return COSTS[verb]


def _cost_of_firing(state: State, piece: Piece, action: Action) -> int:
    weapon, verb, name, rule = piece.weapon, action.verb, piece.id, "Ranged Combat"
    if weapon is None:
        raise IllegalAnswerError(rule, f"{name} carries no gun")
    if verb == "unjam":
        _require(piece.jammed, rule, f"{name}'s {weapon.name} is not jammed")
        return COSTS[verb]
    if verb == "reload":
        _require(piece.reloads, rule, f"{name} has no reload")
        _require(piece.ammunition != weapon.ammunition, rule, f"{name} is fully loaded")
        return COSTS[verb]
    _require(not piece.jammed, rule, f"{name}'s {weapon.name} is jammed")
    _require(piece.ammunition != 0, rule, f"{name}'s {weapon.name} is empty")
    suits = weapon.flames == (verb in ("flame", "self-destruct"))
    _require(suits, rule, f"{verb} is not for the {weapon.name}")
    if verb == "flame":
        rulings.check_aim(state, piece, action.square)
        return weapon.cost
    if verb == "shoot":
        target = str(action.target)
        enemy, door = state.pieces.get(target), state.board.doors.get(target)
        there = door in state.closed or (enemy and not enemy.is_marine and not enemy.entry)
        _require(there, rule, f"{target!r:.60} is not a closed door or an enemy on the board")
        rulings.check_aim(state, piece, shooting.square_of(state, target))
        return 0 if piece.just_moved else weapon.cost
    if verb == "full-auto":
        if not (burst := weapon.full_auto):
            raise IllegalAnswerError(rule, f"the {weapon.name} has no full auto")
        enough = piece.ammunition is None or piece.ammunition >= burst.ammunition
        _require(enough, rule, f"it takes {burst.ammunition} shots of {piece.ammunition}")
        _require(shooting.in_the_sweep(state, piece), rule, f"nothing is in {name}'s arc and sight")
        return burst.cost
    if verb == "overwatch":
        _require(weapon.overwatch_range, "Overwatch", f"the {weapon.name} cannot be used for it")
        _require(piece.stance != verb, "Overwatch", f"{name} is on it already")
    return COSTS[verb]


def points_of(state: State, piece: Piece) -> int:
    """All that it could spend."""
    return piece.ap + state.command_points * piece.is_marine


def candidates(state: State, piece: Piece) -> Iterator[Action]:
    """All the actions that might be legal, attacks first, but for blowing itself up."""
    name, board, weapon = piece.id, state.board, piece.weapon
    near = [board.entries[piece.entry]] if piece.entry else around(piece.square)
    if weapon and weapon.flames:
        yield from (Action("flame", name, centre(square)) for square in rulings.aims(state, piece))
    elif weapon:
        yield from (Action("shoot", name, each) for each, _ in shooting.in_the_sweep(state, piece))
    yield Action("assault", name)
    yield from (moving(piece, square) for square in near if square in board.floor)
    yield from (Action("door", name, board.door_at[s]) for s in near if s in board.door_at)
    if piece.is_blip:
        yield Action("convert", name)
        return
    yield from (turning(piece, way) for way in AHEAD if way != piece.facing)
    yield from (Action(verb, name) for verb in _DRILLS if piece.is_marine)


def question(
    state: State,
    topic: str,
    actors: Sequence[str],
    *,
    optional: bool = True,
    only: str | None = None,
    secret: bool = False,
) -> Decision:
    """For an action by one of some pieces. None declines, if it is `optional`."""
    pieces = [state.pieces[name] for name in actors]

    def check(answer: Any) -> Action | None:
        if answer is None:
            _require(optional, "Command Points", "a Marine who is called back must act")
            return None
        action = _read(answer, actors)
        _require(only in (None, action.verb), "Reactions", f"the only action left is to {only}")
        cost, points = cost_of(state, action), points_of(state, state.pieces[action.model])
        if cost > points:
            fault = f"that costs {counted(cost, 'point')}, and {action.model} has {points}"
            raise IllegalAnswerError("Action Points", fault)
        return action

    rash = [Action("self-destruct", piece.id) for piece in pieces if piece.can_burn]

    def proposals() -> list[Callable[[], Any]]:
        return ready([None, *(a for piece in pieces for a in candidates(state, piece)), *rash])

    side, subject = pieces[0].side, None if actors[1:] else actors[0]
    facts = {"actors": actors, "action_points": pieces[0].ap}
    return Decision(
        Kind.ONE_OF, side, topic, subject, check, once(proposals), facts, secret, len(rash)
    )


def perform(state: State, clerk: Clerk, action: Action) -> Asking[None]:
    """Action points are spent first, and then command points."""
    piece, verb, target = state.pieces[action.model], action.verb, str(action.target)
    name, cost = piece.id, cost_of(state, action)
    if verb == "convert":
        yield from blips.convert(state, clerk, piece, seen=False)
        return
    extra = max(cost - piece.ap, 0)
    state.command_points, state.spent = state.command_points - extra, state.spent + extra
    told = {"text": f"{name} spends {counted(extra, 'command point')}."} if extra else {}
    clerk.write("acted", state.turn, model=name, action=verb, ap=cost - extra, cp=extra, **told)
    # `piece` keeps what it was before, which a shot needs to know.
    state.change(name, ap=piece.ap - cost + extra, acted=True, just_moved=False, missed=("", 0))
    if piece.stance and (verb != "unjam" or piece.stance == "guard"):
        mark(state, clerk, name, stance=None)
    match verb:
        case "move":
            movement.step(state, clerk, piece, action.square)
        case "turn":
            movement.turn(state, clerk, piece, action.facing)
        case "door":
            movement.work_door(state, clerk, piece, target)
        case "assault" if piece.front in state.closed:
            assault.batter(state, clerk, piece)
        case "assault":
            enemy = state.pieces[state.at[piece.front]]
            yield from assault.fight(state, clerk, state.pieces[name], enemy)
        case "shoot":
            shooting.shoot(state, clerk, piece, target)
        case "full-auto":
            yield from shooting.full_auto(state, clerk, piece)
        case "flame":
            shooting.flame(state, clerk, piece, action.square)
        case "self-destruct":
            shooting.self_destruct(state, clerk, piece)
        case "reload":
            shooting.reload(state, clerk, piece)
        case "unjam":
            mark(state, clerk, name, f"{name} clears the jam.", jammed=False)
        case _:
            mark(state, clerk, name, f"{name} goes on {verb}.", stance=verb)
