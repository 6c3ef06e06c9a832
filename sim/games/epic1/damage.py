"""Hits, and what they do ("Firing", "Damage Procedure", "Casualties to Embarked Infantry")."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from geometry import Pose
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking
from sim.engine.words import listed
from sim.games.epic1 import odds
from sim.games.epic1.forces import Unit
from sim.games.epic1.placing import beside_model, put_down_first
from sim.games.epic1.state import State
from sim.games.epic1.terms import Fate, Status
from sim.games.epic1.titans import crews
from sim.games.epic1.titans.crews import Throw

_ENDINGS = {
    Fate.SHOT: "is destroyed",
    Fate.RAMMED: "is wrecked",
    Fate.OVERRUN: "is destroyed in the overrun",
    Fate.ASSAULTED: "falls in close combat",
    Fate.BURIED: "is buried",
    Fate.WITH_TRANSPORT: "is lost with its transport",
    Fate.BLASTED: "is destroyed",
    Fate.STOMPED: "is crushed",
    Fate.TOPPLED: "crashes to the ground",
    Fate.MINDLESS: "grinds to a halt, its crew's minds gone",
    Fate.MELTED: "is vaporised by its reactor",
    Fate.SWITCHED_OFF: "is switched off",
    Fate.ABANDONED: "is abandoned",
    Fate.ROUTED: "routs",
    Fate.DISBANDED: "is disbanded",
    Fate.LEFT: "leaves the table",
    Fate.ESCAPED: "gets through",
    Fate.STRUCK_OFF: "is struck off",
}


class Rolls(NamedTuple):
    """A die for each barrel, the `further` second rolls and following fire, and the hits."""

    dice: list[int]
    further: list[int]
    hits: int

    def __str__(self) -> str:
        rolled = listed(self.dice) + (f", then {listed(self.further)}" if self.further else "")
        outcome = {0: "no hits", 1: "1 hit"}.get(self.hits, f"{self.hits} hits")
        return f"rolls {rolled}: {outcome}"


def roll_to_hit(
    state: State,
    clerk: Clerk,
    by: Unit,
    target: str | None,
    needs: int,
    barrels: int = 1,
    following: int | None = None,
) -> Asking[Rolls]:
    """A die for each barrel; then, barrel by barrel, its second roll and its `following` fire."""
    dice, further, hits = clerk.rolls(barrels), [], 0
    victim = state.forces.units.get(target or "")

    def throw(least: int) -> Throw:
        return Throw("a hit", least, by, victim)

    def again(least: int) -> Asking[bool]:
        further.append((yield from crews.roll(state, clerk, throw(least))))
        return further[-1] >= least

    def confirmed(score: int) -> Asking[bool]:
        second = odds.second_roll(score, state.forces.options)
        return second is None or (yield from again(second))

    for barrel, die in enumerate(dice):
        least = odds.first_roll(needs)
        dice[barrel] = yield from crews.reconsider(state, clerk, throw(least), die)
        struck = dice[barrel] >= least and (yield from confirmed(needs))
        while struck:
            hits += 1
            struck = (
                following is not None
                and (yield from again(odds.first_roll(following)))
                and (yield from confirmed(following))
            )
    return Rolls(dice, further, hits)


def strike_under_burst(
    state: State,
    clerk: Clerk,
    by: Unit,
    weapon: str,
    target: str,
    needs: int,
    added: dict[str, int],
) -> Asking[int]:
    """One die against something under a burst, with no ruling on range or sight."""
    rolls = yield from roll_to_hit(state, clerk, by, target, needs)
    facts = {"weapon": weapon, "target": target, "modifiers": added, "needs": needs}
    text = f"On {target} it needs {needs}+, {rolls}."
    clerk.write("struck", state.turn, model=by.id, **facts, **rolls._asdict(), text=text)
    return rolls.hits


def take_hits(
    state: State,
    clerk: Clerk,
    target: Unit,
    hits: int,
    by: Unit,
    *,
    critical: int | None,
    deflect: int = 1,
    modifier: int = 0,
) -> None:
    """A stand saves against each hit, adding `modifier`. A vehicle first rolls for their damage."""
    if target.card.infantry:
        save(state, clerk, target, Fate.SHOT, by, count=hits, modifier=modifier)
        return
    dice = clerk.rolls(hits)
    fatal = critical is not None and max(dice) >= critical
    superficial = 0 if fatal else sum(die > deflect for die in dice)
    if superficial:
        save(state, clerk, target, Fate.SHOT, by, count=superficial, damage=dice)
        return
    result = "critical" if fatal else "deflected"
    text = f"Damage {listed(dice)}: {result}."
    clerk.write(
        "damaged", state.turn, model=target.id, dice=dice, saves=[], result=result, text=text
    )
    if fatal:
        remove(state, clerk, target, Fate.SHOT, by)


def saved(
    state: State,
    clerk: Clerk,
    unit: Unit,
    count: int = 1,
    modifier: int = 0,
    damage: Sequence[int] = (),
) -> bool:
    """Roll saving throws. One failure fails them all."""
    saves, needs = clerk.rolls(count), unit.card.save - modifier
    result = "saved" if min(saves) >= needs else "failed"
    opening = f"Damage {listed(damage)}: superficial. " if damage else ""
    text = f"{opening}{unit.id} needs {needs}+ to save, rolls {listed(saves)}: {result}."
    fields = {"dice": list(damage), "saves": saves, "needs": needs, "result": result}
    clerk.write("damaged", state.turn, model=unit.id, **fields, text=text)
    return result == "saved"


def save(
    state: State,
    clerk: Clerk,
    target: Unit,
    fate: Fate,
    by: Unit | None,
    *,
    count: int = 1,
    modifier: int = 0,
    damage: Sequence[int] = (),
) -> None:
    if not saved(state, clerk, target, count, modifier, damage):
        remove(state, clerk, target, fate, by, survivable=True)


def remove(
    state: State,
    clerk: Clerk,
    unit: Unit,
    fate: Fate,
    by: Unit | None = None,
    why: str = "",
    *,
    survivable: bool = False,
) -> None:
    """Take a model out of play, and its passengers with it unless the loss is `survivable`."""
    passengers, pose = state.passengers(unit), state.poses.get(unit.id)
    state.lift(unit.id)
    state.fates[unit.id] = fate
    state.statuses = {status: models - {unit.id} for status, models in state.statuses.items()}
    if fate.destroyed:
        state.last_loss = state.turn
    clerk.write(
        "removed",
        state.turn,
        model=unit.id,
        cause=str(fate),
        destroyed=fate.destroyed,
        by=by.id if by else None,
        text=f"{unit} {_ENDINGS[fate]}{why}.",
    )
    for stand in passengers:
        if not fate.destroyed:
            remove(state, clerk, stand, fate)
        elif not (pose and survivable and saved(state, clerk, stand)):
            remove(state, clerk, stand, Fate.WITH_TRANSPORT, by)
        else:
            _scramble_out(state, clerk, stand, unit, pose, by)


def _scramble_out(
    state: State, clerk: Clerk, stand: Unit, wreck: Unit, pose: Pose, by: Unit | None
) -> None:
    """A survivor goes beside the wreck, on the side away from what destroyed it.

    If every side is taken, it goes against a corner, or where the wreck was.
    """
    danger = state.poses.get(by.id, pose).at if by else pose.at
    places = beside_model(wreck.card, pose, stand.card)
    places.sort(key=lambda place: -round(abs(place.at - danger), 6))
    slides = [way * share * stand.card.reach for share in (0.25, 0.5, 1) for way in (1, -1)]
    slid = [p.turned(90).ahead(slide)._replace(facing=p.facing) for slide in slides for p in places]
    if (place := put_down_first(state, stand, [*places, *slid, pose])) is None:
        remove(state, clerk, stand, Fate.WITH_TRANSPORT, by, ": there is no room to get out")
        return
    text = f"{stand} scrambles out of {wreck.id}."
    clerk.write("placed", state.turn, model=stand.id, pose=place, out_of=wreck.id, text=text)
    state.add_status(clerk, Status.STUNNED, stand.id)
