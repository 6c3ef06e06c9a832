"""Reserves and Deep Strike."""

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, one_of
from sim.games.wh40k import transports, wounds
from sim.games.wh40k.effects import lasting, offers
from sim.games.wh40k.effects.occasions import Occasion
from sim.games.wh40k.moving import placing
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import Arrival, Deed, Entrance, Fate

FIRST_ROUND = 2


def deep_strikes(state: State, unit: str) -> bool:
    return bool(lasting.all_have(state, unit, "deep strike"))


def _arrival(state: State, unit: str) -> Arrival:
    return Arrival(unit, Entrance.RESERVES, deep_strikes(state, unit), state.reserves[unit])


def may_arrive(state: State, unit: str) -> bool:
    if unit not in state.reserves:
        return False
    early = state.forces.data.options.early_deep_strike and not state.reserves[unit]
    return (early or state.turn >= FIRST_ROUND) and placing.has_room(state, _arrival(state, unit))


def next_unit(state: State, clerk: Clerk) -> Asking[bool]:
    """The Reinforcements step. Returns whether a unit was selected."""
    side = state.active
    units = [u for u in state.units(side) if u not in state.done and may_arrive(state, u)]
    options = [*units, None]
    if not (units and (unit := (yield from one_of(side, "reinforce", None, options, "Reserves")))):
        return False
    state.done.add(unit)
    yield from arrive(state, clerk, unit)
    return True


def arrive(state: State, clerk: Clerk, unit: str) -> Asking[None]:
    if unit not in state.reserves:
        return
    arrival = _arrival(state, unit)
    if (answer := (yield placing.setting_up(state, arrival))) is None:
        return
    del state.reserves[unit]
    clerk.write("arrived", state.turn, detachment=unit, text=f"{state.name_of(unit)} arrives.")
    placing.set_up(state, clerk, arrival, answer)
    state.deeds.add((unit, Deed.ARRIVED))
    yield from offers.announce(state, clerk, Occasion("arrived", unit))
    # Passengers may get out as their transport comes on.
    for rider in transports.passengers(state, unit) if state.side_of(unit) == state.active else ():
        if transports.may_disembark(state, rider):
            options = [None, rider]
            if (yield from one_of(state.active, "unload", unit, options, "Disembark")):
                yield from transports.disembark(state, clerk, rider)


def hold_back(state: State, clerk: Clerk, unit: str, by_edge: bool = True) -> None:
    state.reserves[unit] = by_edge
    text = f"{state.name_of(unit)} is held in reserve."
    clerk.write("reserved", state.turn, detachment=unit, text=text)


def withdraw(state: State, clerk: Clerk, unit: str) -> None:
    hold_back(state, clerk, unit)
    why = {"cause": "withdrawn", "destroyed": False, "by": None}
    for model in state.models_of(unit):
        state.lift(model)
        clerk.write("removed", state.turn, model=model.id, **why)


def write_off(state: State, clerk: Clerk) -> Asking[None]:
    """When the battle ends, those that are still in reserve count as destroyed."""
    for unit in list(state.reserves):
        del state.reserves[unit]
        for model in state.models_of(unit):
            yield from wounds.destroy(state, clerk, model, Fate.NEVER_CAME)
