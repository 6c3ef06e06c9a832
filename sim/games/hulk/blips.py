"""Blips: drawing them, bringing them to the entries, and turning them into Genestealers."""

import random
from itertools import accumulate

from geometry import Pose
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, choice_of, one_of
from sim.engine.words import counted
from sim.games.hulk import movement, sight
from sim.games.hulk.casualties import turn_over
from sim.games.hulk.schema import GENESTEALERS, MARINES, ScenarioSchema
from sim.games.hulk.squares import AHEAD, Square, ahead_of, around, centre, pose_on, square_at
from sim.games.hulk.state import Field, Piece, State, new_piece

MOST_WAITING, NEAR = 3, 6


def drawn(data: ScenarioSchema, rng: random.Random, count: int) -> tuple[int, ...]:
    """Counters from the bag, each put back before the next."""
    ones, twos, whole = accumulate(data.sides.genestealers.counters)
    lots = (whole * rng.random() for _ in range(count))
    return tuple(1 + (lot >= ones) + (lot >= twos) for lot in lots)


def is_covered(field: Field, entry: str) -> bool:
    """Whether a Marine is within six squares' walk of it."""
    walk = field.board.walk(field.board.entries[entry])
    return any(walk.get(marine.square, NEAR + 1) <= NEAR for marine in field.marines)


def _room(state: State) -> dict[str, int]:
    """A Genestealer that waits takes the room of a blip."""
    waiting = [piece.entry for piece in state.brood]
    return {entry: max(MOST_WAITING - waiting.count(entry), 0) for entry in state.board.entries}


def draw(state: State, clerk: Clerk) -> None:
    brood = state.data.sides.genestealers
    count = min(brood.blips_a_turn if state.turn else brood.blips, sum(_room(state).values()))
    state.hand, state.stack = state.stack[:count], state.stack[count:]
    if count:
        clerk.write("drawn", state.turn, counters=state.hand, seen_by=[GENESTEALERS])


def arrive(state: State, clerk: Clerk) -> Asking[None]:
    """Put one counter of the hand down at an entry."""
    name, hand = f"B{state.blips_met + 1}", list(state.hand)
    count = hand[0]
    if hand[1:]:  # even when all are alike, or the lack of a question would tell
        count = yield choice_of(GENESTEALERS, "blip", name, sorted({*hand}), "Blips", secret=True)
    entries = [entry for entry, room in _room(state).items() if room]
    entry = yield from one_of(GENESTEALERS, "entry", name, entries, "Entries")
    hand.remove(count)
    state.hand, state.hidden = tuple(hand), state.hidden | {name: count}
    state.blips_met += 1
    blip = new_piece(state.data, name, "blip", _berth(state, entry))
    held = bool(state.turn) and is_covered(state, entry)
    state.put(blip._replace(entry=entry, ap=0 if held else blip.card.action_points))
    state.finished |= {name} if held else set()
    text = f"{name} arrives at {entry}{', and must wait for a turn' * held}."
    clerk.write("placed", state.turn, model=name, pose=blip.pose, entry=entry, text=text)
    text, secret = f"{name} hides {counted(count, 'Genestealer')}.", [GENESTEALERS]
    clerk.write("face-down", state.turn, model=name, value=count, text=text, seen_by=secret)


def _inward(field: Field, entry: str) -> int:
    square = field.board.entries[entry]
    return next((way for way in AHEAD if ahead_of(square, way) in field.board.floor), 0)


def _berth(field: Field, entry: str) -> Square:
    """Where to show a piece that waits: on the hull, just behind its entry."""
    x, y = ahead_of(field.board.entries[entry], (_inward(field, entry) + 180) % 360)
    taken = {piece.square for piece in field.brood}
    return min(field.board.walls, key=lambda s: (s in taken, (s[0] - x) ** 2 + (s[1] - y) ** 2))


def first_seen(field: Field) -> Piece | None:
    marines = field.marines
    for blip in field.pieces.values():
        if blip.is_blip and not blip.entry:
            for marine in marines:
                if sight.sees(field, marine, blip.square):
                    return blip
    return None


def convert(state: State, clerk: Clerk, blip: Piece, seen: bool) -> Asking[None]:
    """The Marine player places those of a blip that is `seen`. Their owner always faces them."""
    count = turn_over(state, clerk, blip.id)
    state.lift(blip.id)
    text = f"{blip.id} converts{' on being seen' * seen}."
    fate = {"destroyed": False, "by": None, "cause": "converted"}
    clerk.write("removed", state.turn, model=blip.id, **fate, text=text)
    for number in range(count):
        name, square = f"G{state.genestealers_met + 1}", blip.square
        if number and blip.entry:
            square = _berth(state, blip.entry)
        elif number:
            if not (spots := [centre(each) for each in _free_round(state, blip.square, seen)]):
                text = f"There is no room for {counted(count - number, 'Genestealer')}."
                clerk.write("no-room", state.turn, model=blip.id, lost=count - number, text=text)
                return
            placer = MARINES if seen else GENESTEALERS
            square = square_at(*(yield from one_of(placer, "place", name, spots, "Blips")))
        ways = [_inward(state, blip.entry)] if blip.entry else list(AHEAD)
        poses = [pose_on(square, way) for way in ways]
        pose: Pose = yield from one_of(GENESTEALERS, "facing", name, poses, "Facing")
        piece = new_piece(state.data, name, "genestealer", square, int(pose.facing))
        spent = blip.acted
        state.put(piece._replace(entry=blip.entry, ap=0 if spent else piece.card.action_points))
        state.finished |= {name} if spent else set()
        state.genestealers_met += 1
        if state.stirred and state.stirred[0] == blip.id:
            state.stirred = name, state.stirred[1]
        text = f"{name} appears at {blip.entry or square}."
        where = {"pose": pose, "entry": blip.entry, "blip": blip.id}
        clerk.write("placed", state.turn, model=name, **where, text=text)


def _free_round(field: Field, middle: Square, seen: bool) -> list[Square]:
    return [
        square
        for square in around(middle)
        if not field.filling(square) and movement.adjoins(field, middle, square)
        if seen or not any(sight.watchers(field, square))
    ]
