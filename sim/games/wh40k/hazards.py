"""Hazardous tests."""

from collections.abc import Sequence

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking
from sim.engine.words import counted
from sim.games.wh40k import attacks, rolls, wounds
from sim.games.wh40k.aims import Aim
from sim.games.wh40k.effects import offers
from sim.games.wh40k.effects.occasions import Occasion
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import Fate

MORTAL_WOUNDS = 3


def take_test(
    state: State, clerk: Clerk, unit: str, aims: Sequence[Aim], waits: bool
) -> Asking[None]:
    """One for each Hazardous weapon that was used, though its bearer may since have died."""
    used = {(aim.passenger or aim.model, aim.weapon.id): aim.model for aim in aims}
    users = list(used.values())
    if not (users and state.models_of(unit)):
        return
    dice = yield from rolls.each(state, clerk, users[0], "hazardous", len(users), 2)
    failed = dice.count(1)
    text = f"{state.name_of(unit)} fails {counted(failed, 'Hazardous test')}."
    told = {"text": text} if failed else {}
    clerk.write("hazard", state.turn, detachment=unit, dice=dice, failed=failed, **told)
    armed = [
        model.id
        for model in state.models_of(unit)
        if model in users or any("hazardous" in weapon.traits for weapon in model.profile.weapons)
    ]
    state.owed += [(unit, tuple(armed))] * failed
    if not waits:
        yield from pay(state, clerk, unit)


def pay(state: State, clerk: Clerk, only: str | None = None) -> Asking[None]:
    """Each failed test falls on a model with such a weapon: a hurt one, or else not a Character."""
    for debt in [each for each in state.owed if only in (None, each[0])]:
        if debt not in state.owed:
            continue
        state.owed.remove(debt)
        unit, armed = debt
        models = [model for model in state.models_of(unit) if model.id in armed]
        hurt = [model for model in models if model.id in state.lost]
        troopers = [model for model in models if "character" not in model.profile.keywords]
        if options := [model.id for model in hurt or troopers or models]:
            side, harm = state.side_of(unit), f"Hazardous: {MORTAL_WOUNDS} mortal wounds"
            name = yield from wounds.victim(side, "casualty", unit, options, "Hazardous", harm)
            victim = state.forces.models[name]
            yield from offers.announce(state, clerk, Occasion("mortal-wound", unit, model=victim))
            pain = attacks.mortal_pain(state, victim)
            yield from wounds.hurt(state, clerk, victim, MORTAL_WOUNDS, pain, Fate.HAZARDOUS, None)
