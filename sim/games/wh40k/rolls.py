"""Rolling dice that rules may then re-roll or change. Re-rolls come before modifiers."""

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking
from sim.games.wh40k.aims import Blow
from sim.games.wh40k.effects import offers
from sim.games.wh40k.effects.occasions import Occasion, Roll
from sim.games.wh40k.effects.schema import Effect
from sim.games.wh40k.forces import Model
from sim.games.wh40k.state import State
from sim.games.wh40k.throws import Throw


def plain(clerk: Clerk, throw: Throw) -> int:
    """A roll that nothing can change."""
    return throw.score(clerk.rolls(throw.dice))


def each(
    state: State,
    clerk: Clerk,
    model: Model,
    kind: str,
    count: int,
    needs: int,
    reroll: str | None = None,
    blow: Blow | None = None,
) -> Asking[list[int]]:
    """Dice that each need an unmodified score. A free `reroll` is taken for every failure."""
    roll = Roll(kind, clerk.rolls(count), needs, blow=blow)
    for n, die in enumerate(roll.dice):
        if (reroll == "any" and die < needs) or (reroll == "ones" and die == 1):
            roll.dice[n] = clerk.roll()
            roll.rerolled.add(n)
    if count:
        yield from _offer(state, clerk, model, roll)
    return roll.dice


def total(
    state: State,
    clerk: Clerk,
    model: Model,
    kind: str,
    throw: Throw,
    blow: Blow | None = None,
    targets: tuple[str, ...] = (),
) -> Asking[list[int]]:
    """Dice that are added up, and so are re-rolled together."""
    roll = Roll(kind, clerk.rolls(throw.dice), blow=blow, targets=targets)
    if roll.dice:
        yield from _offer(state, clerk, model, roll)
    return roll.dice


def _offer(state: State, clerk: Clerk, model: Model, roll: Roll) -> Asking[None]:
    occasion = Occasion("rolled", state.unit_of(model), model=model, roll=roll)
    return offers.announce(state, clerk, occasion)


def change(state: State, clerk: Clerk, occasion: Occasion, effect: Effect) -> None:
    """Re-roll what most needs it, or turn it to a face."""
    roll = occasion.roll
    assert roll
    if not (places := roll.changed_by(effect)):
        return
    before = [roll.dice[n] for n in places]
    for n in places:
        roll.dice[n] = effect.fix or clerk.roll()
    roll.rerolled.update(places)
    after = [roll.dice[n] for n in places]
    text = f"The {roll.kind.replace('-', ' ')} roll of {shown(before)} becomes {shown(after)}."
    fields = {"detachment": occasion.unit, "what": roll.kind, "before": before, "dice": after}
    clerk.write("rerolled", state.turn, **fields, text=text)


def shown(dice: list[int]) -> str:
    return "+".join(map(str, dice))
