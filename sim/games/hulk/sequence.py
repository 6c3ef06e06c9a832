"""The turn. An activation is one action, or one thing that comes of an action."""

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, choice_of, one_of
from sim.engine.words import counted
from sim.games.hulk import actions, blips, shooting, sight, victory
from sim.games.hulk.casualties import mark
from sim.games.hulk.schema import GENESTEALERS, MARINES
from sim.games.hulk.squares import facing_of, pose_on, square_at
from sim.games.hulk.state import Phase, State, new_piece


def activate(state: State, clerk: Clerk) -> Asking[None]:
    """A secret is drawn in an activation that asks nothing, so no guess has to replay it."""
    if blip := blips.first_seen(state):
        yield from blips.convert(state, clerk, blip, seen=True)
    elif state.stirred:
        _watch(state, clerk)
    elif state.witnesses:
        yield from _react(state, clerk)
    elif state.active in state.pieces:
        yield from _act(state, clerk)
    elif state.phase in (Phase.MARINES, Phase.GENESTEALERS):
        yield from _choose(state)
    elif state.phase is Phase.SET_UP:
        yield from _set_up(state, clerk)
    elif state.phase is Phase.ARRIVE and state.hand:
        yield from blips.arrive(state, clerk)
    else:
        _go_on(state, clerk)
    if state.turn and not state.result:
        victory.settle(state, clerk)


def _set_up(state: State, clerk: Clerk) -> Asking[None]:
    side, number = state.data.sides.marines, len(state.pieces)
    name = f"M{number + 1}"
    free = [pose_on(*start) for start in state.board.starts.items() if start[0] not in state.at]
    x, y, facing = (
        side.at[number]
        if side.at
        else (yield from one_of(MARINES, "set-up", name, free, "Setting Up"))
    )
    piece = new_piece(state.data, name, side.squad[number], square_at(x, y), facing_of(facing))
    state.put(piece)
    text = f"{name} ({piece.card.name}) starts at {piece.square}."
    clerk.write("placed", 0, model=name, pose=piece.pose, text=text)
    if piece.ammunition is not None:
        shooting.show_ammunition(state, clerk, piece)
    if len(state.pieces) == len(side.squad):
        state.phase = Phase.DRAW


def _go_on(state: State, clerk: Clerk) -> None:
    match state.phase:
        case Phase.NEW_TURN:
            _begin_turn(state, clerk)
            state.phase = Phase.COMMAND
        case Phase.COMMAND:
            state.command_points = die = clerk.roll()
            text = f"Turn {state.turn}: {counted(die, 'command point')}."
            clerk.write("command-points", state.turn, dice=[die], text=text, seen_by=[MARINES])
            state.phase = Phase.MARINES
        case Phase.DRAW:
            blips.draw(state, clerk)
            state.phase = Phase.ARRIVE
        case Phase.ARRIVE:
            state.phase = Phase.GENESTEALERS if state.turn else Phase.NEW_TURN
        case _:
            victory.end_turn(state, clerk)
            state.phase = Phase.NEW_TURN


def _begin_turn(state: State, clerk: Clerk) -> None:
    """The last turn is tidied away only now, so that its picture has its flames and overwatch."""
    state.turn += 1
    clerk.write("turn", state.turn, first_player=MARINES, text=f"Turn {state.turn}.")
    for name in state.fires:
        clerk.write("marker-removed", state.turn, marker=name)
    state.burning, state.fires, state.finished = frozenset(), (), frozenset()
    state.command_points = state.spent = 0
    for piece in list(state.pieces.values()):
        if piece.stance:
            mark(state, clerk, piece.id, stance=None)
        state.change(piece.id, ap=piece.card.action_points, acted=False, missed=("", 0))


def _choose(state: State) -> Asking[None]:
    """A side is asked even when none can act, which hides whether command points remain."""
    marines = state.phase is Phase.MARINES
    own = state.marines if marines else state.brood
    able = [
        piece.id
        for piece in own
        if piece.id not in state.finished or (marines and state.command_points >= piece.card.turn)
    ]
    state.active, side = None, MARINES if marines else GENESTEALERS
    state.active = yield choice_of(side, "activate", None, [*able, None], "Acting")
    if state.active in state.finished:
        state.change(state.active, acted=False)
    if state.active is None:
        for piece in own:
            state.change(piece.id, ap=0)
        state.phase = Phase.DRAW if marines else Phase.END


def _act(state: State, clerk: Clerk) -> Asking[None]:
    name = str(state.active)
    piece, action = state.pieces[name], None
    if piece.is_marine or piece.ap or (piece.just_moved and piece.card.free_turn):
        optional = piece.acted or name not in state.finished
        action = yield actions.question(state, "action", [name], optional=optional)
    if action is None:
        state.change(name, ap=0, just_moved=False)
        state.active, state.finished = None, state.finished | {name}
        return
    yield from actions.perform(state, clerk, action)
    if not piece.is_marine and action.verb != "convert":
        spot = piece.square if action.verb == "assault" else None
        state.stirred = name, state.board.doors[action.target] if action.verb == "door" else spot


def _watch(state: State, clerk: Clerk) -> None:
    """A Marine sees an action if he sees the piece when it is done, or the door that it worked.

    An attack is seen even if the attacker dies of it.
    """
    assert state.stirred is not None
    (name, spot), state.stirred = state.stirred, None
    enemy = state.pieces.get(name)
    squares = [each for each in (enemy.square if enemy else None, spot) if each]
    state.witnesses = tuple(
        m.id for m in state.marines if any(sight.sees(state, m, each) for each in squares)
    )
    if enemy:
        shooting.overwatch(state, clerk, enemy)


def _react(state: State, clerk: Clerk) -> Asking[None]:
    """One action, after overwatch. To decline is secret, for it would show that points remain."""
    witnesses = [name for name in state.witnesses if name in state.pieces]
    action = None
    if witnesses and state.command_points:
        action = yield actions.question(state, "react", witnesses, secret=True)
    state.witnesses = ()
    if action:
        yield from actions.perform(state, clerk, action)
    if action and action.verb == "move":
        while blip := blips.first_seen(state):
            yield from blips.convert(state, clerk, blip, seen=True)
        shot = actions.question(state, "move-and-shoot", [action.model], only="shoot")
        if shot.menu != [None] and (free := (yield shot)):
            yield from actions.perform(state, clerk, free)
        if action.model in state.pieces:
            state.change(action.model, just_moved=False)
