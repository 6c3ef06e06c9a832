"""Battle-shock."""

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking
from sim.games.wh40k import rolls
from sim.games.wh40k.effects import lasting, offers
from sim.games.wh40k.effects.modifiers import changed
from sim.games.wh40k.effects.occasions import Occasion
from sim.games.wh40k.state import State

STEP = "command"
"""The cause of a test that is taken in the Battle-shock step."""


def leadership(state: State, unit: str) -> int:
    """The best in a unit."""
    stats = lasting.stats(state, unit, "leadership")
    return min(changed(m.profile.figures.leadership, changes, -1) for m, changes in stats)


def take_test(state: State, clerk: Clerk, unit: str, cause: str, modifier: int = 0) -> Asking[None]:
    before = Occasion("testing", unit, cause=cause)
    yield from offers.announce(state, clerk, before)
    if before.passed:
        return
    dice, name = clerk.rolls(2), state.name_of(unit)
    needs = leadership(state, unit) - lasting.modifier(state, unit, "battle-shock", modifier)
    passed = sum(dice) >= needs
    verdict = "passes" if passed else "fails"
    text = f"{name} {verdict} a Battle-shock test: {rolls.shown(dice)}, needing {needs}."
    fields = {"detachment": unit, "cause": cause, "dice": dice, "needs": needs, "passed": passed}
    clerk.write("tested", state.turn, **fields, text=text)
    if not passed:
        after, was = Occasion("failed", unit, cause=cause), unit in state.shocked
        shock(state, clerk, unit)
        yield from offers.announce(state, clerk, after)
        if after.passed and not was:
            state.shocked.discard(unit)
            _tell(state, clerk)


def shock(state: State, clerk: Clerk, unit: str) -> None:
    state.shocked.add(unit)
    _tell(state, clerk)


def recover(state: State, clerk: Clerk, side: str) -> None:
    """At the start of a side's Command phase."""
    if own := {unit for unit in state.shocked if state.side_of(unit) == side}:
        state.shocked -= own
        _tell(state, clerk)


def _tell(state: State, clerk: Clerk) -> None:
    models = [model.id for unit in sorted(state.shocked) for model in state.models_of(unit)]
    clerk.write("status", state.turn, status="battle-shocked", models=models)
