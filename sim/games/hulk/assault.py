"""Close assault."""

from collections import Counter
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, choice_of, one_of
from sim.engine.words import listed
from sim.games.hulk import movement
from sim.games.hulk.casualties import kill, mark
from sim.games.hulk.schema import MARINES
from sim.games.hulk.squares import facing_towards, offset
from sim.games.hulk.state import Piece, State

_BREAKS_A_DOOR = 6


class Hand(NamedTuple):
    dice: int
    bonus: int


def faces(piece: Piece, other: Piece) -> bool:
    return piece.front == other.square


def hand_of(piece: Piece, enemy: Piece) -> Hand:
    card, in_front = piece.card, faces(piece, enemy)
    behind = offset(piece.square, piece.facing, enemy.square)[0] < 0
    dice = (card.dice_in_front if in_front else card.dice_behind if behind else None) or card.dice
    blocked = enemy.card.blocks and faces(enemy, piece)
    return Hand(max(dice - blocked, 1), card.bonus + card.bonus_in_front * in_front)


def odds(attacker: Piece, defender: Piece) -> tuple[Fraction, Fraction, Fraction]:
    """That the attacker wins, ties and loses, before any parry or guard."""
    hands = hand_of(attacker, defender), hand_of(defender, attacker)
    ways: Counter[int] = Counter()
    for bests in product(range(1, 7), repeat=2):
        one, other = (
            n**hand.dice - (n - 1) ** hand.dice for n, hand in zip(bests, hands, strict=True)
        )
        lead = bests[0] + hands[0].bonus - bests[1] - hands[1].bonus
        ways[(lead > 0) - (lead < 0)] += one * other
    wins, ties, loses = (Fraction(ways[sign], ways.total()) for sign in (1, 0, -1))
    return wins, ties, loses


def batter(state: State, clerk: Clerk, piece: Piece) -> None:
    """Attack the door ahead. A chain fist needs no roll."""
    broken = piece.card.cuts
    if not broken:
        dice = clerk.rolls(piece.card.dice_in_front or piece.card.dice)
        broken, door = _BREAKS_A_DOOR in dice, state.board.door_at[piece.front]
        text = f"{piece.id} attacks the door at {piece.front}, needs a 6, rolls {listed(dice)}."
        told = {"target": door, "needs": _BREAKS_A_DOOR, "dice": dice, "hits": int(broken)}
        clerk.write("blow", state.turn, model=piece.id, **told, text=text)
    if broken:
        movement.break_door(state, clerk, piece.id, piece.front)


def fight(state: State, clerk: Clerk, attacker: Piece, defender: Piece) -> Asking[None]:
    if defender.stance == "overwatch":
        mark(state, clerk, defender.id, stance=None)
    pair = attacker, defender
    hands = hand_of(attacker, defender), hand_of(defender, attacker)
    dice = [clerk.rolls(hand.dice) for hand in hands]
    models = [[attacker.id], [defender.id]]

    def scores() -> list[int]:
        return [max(rolled) + hand.bonus for rolled, hand in zip(dice, hands, strict=True)]

    def told() -> str:
        sums = (
            listed(d) + f" (+{h.bonus})" * bool(h.bonus) for d, h in zip(dice, hands, strict=True)
        )
        return f"{attacker.id} attacks {defender.id}: {' against '.join(sums)}"

    own, their = (0, 1) if attacker.is_marine else (1, 0)
    marine = pair[own]
    may = {"parry": marine.card.parries and faces(marine, pair[their])}
    for topic in (t for t, has in (may | {"guard": marine.stance == "guard"}).items() if has):
        if scores()[own] > scores()[their]:
            break
        clerk.write(
            "clashed", state.turn, models=models, dice=[*dice], scores=scores(), text=f"{told()}."
        )
        question = choice_of(MARINES, topic, marine.id, (True, False), "Close Assault")
        facts = {"dice": dice[own], "against": dice[their], "lead": scores()[own] - scores()[their]}
        question.facts = {**question.facts, **facts}
        if not (yield question):
            continue
        if topic == "parry":
            dice[their] = [*sorted(dice[their])[:-1], clerk.roll()]
        else:
            dice[own] = clerk.rolls(hands[own].dice)

    ours, theirs = scores()
    winner = None if ours == theirs else attacker if ours > theirs else defender
    text = f"{told()}: {f'{winner.id} wins' if winner else 'a tie'}."
    clerk.write("assault", state.turn, models=models, dice=dice, scores=scores(), text=text)
    if winner is attacker:
        kill(state, clerk, defender.id, attacker.id, "assaulted")
    elif not faces(defender, attacker):
        if (yield from one_of(defender.side, "face", defender.id, (True, False), "Close Assault")):
            movement.turn(state, clerk, defender, facing_towards(defender.square, attacker.square))
    elif winner:
        kill(state, clerk, attacker.id, defender.id, "assaulted")
