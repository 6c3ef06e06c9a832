"""Real dice. A battle that runs short of them is played on with stand-ins, only to see what for."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from sim.engine.battle import Battle
from sim.engine.clerk import Event
from sim.engine.dice import Dice, ScriptedDice, SeededDice

# Low dice, high dice and any dice. What is the same for all three does not depend on the roll.
_STAND_INS: tuple[list[int], ...] = ([1, 2] * 8, [6, 5] * 8, [])
_PURPOSE = ("event", "side", "detachment", "model", "weapon", "rule", "target", "needs")


class Counted:
    """The typed dice and then stand-ins, with a count of all that were rolled."""

    def __init__(self, typed: Sequence[int], stand_ins: Sequence[int] = ()) -> None:
        self._dice: Dice = ScriptedDice([*typed, *stand_ins], then=SeededDice(0))
        self.rolled = 0

    def roll(self) -> int:
        self.rolled += 1
        return self._dice.roll()

    def copy(self) -> Dice:
        return self._dice.copy()


class Shortage(NamedTuple):
    """The roll that a battle is waiting for."""

    events: list[Event]
    """All that has happened before it."""
    purpose: Event
    """What is sure about the event that it is for."""
    typed: list[int]
    """Those of its dice that are already in."""
    more: int
    """How many more it is likely to take."""
    rollers: list[tuple[str, int]]
    """Where both sides roll: who does, in order, and how many dice."""
    seen_by: list[str] | None
    """The only sides that may know its purpose, if that is a secret."""


def shortage(play: Callable[[Dice], Battle], typed: Sequence[int], spent: int) -> Shortage:
    """`play` makes one step, for which `typed` is too few. Earlier steps `spent` so many dice."""
    outlooks, asked = [], None
    for stand_ins in _STAND_INS:
        battle = play(dice := Counted(typed, stand_ins))
        events, written, rolling = battle.events, 0, None
        for number, event in enumerate(events):
            if written + len(event.get("rolls", ())) > spent + len(typed):
                events, rolling = events[:number], event
                break
            written += len(event.get("rolls", ()))
        # A player may be asked about a die before any event tells of it.
        count = len(rolling["rolls"]) if rolling else spent + dice.rolled - written
        asked = asked or (None if rolling else _asked_about(battle))
        outlooks.append((rolling or {}, written + count - spent - len(typed)))
    first = outlooks[0][0]
    sure = [key for key in _PURPOSE if all(e.get(key) == first.get(key) for e, _ in outlooks)]
    secret = [set(event["seen_by"]) for event, _ in outlooks if "seen_by" in event]
    purpose = asked or {key: first[key] for key in sure if first.get(key) is not None}
    done = list(typed[max(written - spent, 0) :])
    contests = (rollers_in(event, battle.scenario.sides) for event, _ in outlooks if not secret)
    rollers = next(filter(None, contests), [])
    seen_by = sorted(set.intersection(*secret)) if secret else None
    return Shortage(events, purpose, done, min(more for _, more in outlooks), rollers, seen_by)


def _asked_about(battle: Battle) -> Event | None:
    decision, prompt = battle.decision, battle.scenario.game.prompt
    if not (decision and prompt) or decision.secret:
        return None
    return dict(prompt(decision, battle.view(decision.side)).rolled)


def rollers_in(event: Event, sides: Sequence[str]) -> list[tuple[str, int]]:
    """Who throws an event's dice, if it is a contest. A re-roll by one of them is not."""
    match event:
        case {"event": "rolled-off"}:
            return [(side, 1) for side in sides]
        case {"models": [one, other], "scores": [_, _]}:
            names = [" and ".join(one), " and ".join(other)]
        case {"model": one, "target": other} if "scores" in event or event["event"] == "grabbed":
            names = [one, other]
        case _:
            return []
    dice = event["dice"]
    counts = [len(dice) // 2] * 2 if isinstance(dice[0], int) else list(map(len, dice))
    return list(zip(names, counts, strict=False)) if sum(counts) == len(event["rolls"]) else []
