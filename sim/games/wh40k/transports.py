"""Embarking, disembarking, and getting out of a wreck."""

from geometry import TOLERANCE
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, one_of
from sim.engine.words import counted
from sim.games.wh40k import armies, battle_shock, wounds
from sim.games.wh40k.effects import lasting, offers
from sim.games.wh40k.effects.occasions import Occasion
from sim.games.wh40k.forces import Model
from sim.games.wh40k.moving import placing
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import INCH, Arrival, Deed, Entrance, Fate

REACH, EMERGENCY_REACH = 3 * INCH, 6 * INCH


def passengers(state: State, transport: str) -> list[str]:
    return [unit for unit, ride in state.aboard.items() if ride == transport]


def why_no_room(state: State, transport: str, unit: str) -> str | None:
    riders = [m for each in (*passengers(state, transport), unit) for m in state.models_of(each)]
    return armies.why_no_room(state.forces.squads[transport], riders)


def has_room(state: State, transport: str, unit: str) -> bool:
    return transport != unit and not why_no_room(state, transport, unit)


def embark(state: State, clerk: Clerk, unit: str, transport: str) -> None:
    state.aboard[unit], vehicle = transport, state.models_of(transport)[0]
    told = {"text": f"{state.name_of(unit)} embarks in {state.name_of(transport)}."}
    for model in state.models_of(unit):
        state.lift(model)
        clerk.write("embarked", state.turn, model=model.id, vehicle=vehicle.id, **told)
        told = {}


def offer_to_embark(state: State, clerk: Clerk, unit: str) -> Asking[None]:
    """After a move that ends with every model close to a transport."""
    if state.did(unit, Deed.DISEMBARKED):
        return
    side = state.side_of(unit)
    rides = [r for r in state.fielded(side) if has_room(state, r, unit) and _beside(state, r, unit)]
    if rides and (ride := (yield from one_of(side, "embark", unit, [None, *rides], "Embark"))):
        embark(state, clerk, unit, ride)


def _beside(state: State, transport: str, unit: str) -> bool:
    hull = state.models_of(transport)
    return all(state.survey.between([m], hull) <= REACH + TOLERANCE for m in state.models_of(unit))


def may_disembark(state: State, unit: str) -> bool:
    ride = state.aboard.get(unit)
    if ride is None or not state.on_table(ride) or state.did(ride, Deed.FELL_BACK):
        return False
    hasty = state.did(ride, Deed.ADVANCED)
    if hasty and not lasting.permits(state, ride, "unload after advancing"):
        return False
    return placing.has_room(state, _from(state.models_of(ride)[0], unit))


def _from(vehicle: Model, unit: str, emergency: bool = False) -> Arrival:
    reach = EMERGENCY_REACH if emergency else REACH
    return Arrival(unit, Entrance.DISEMBARK, transport=vehicle.id, reach=reach, partial=emergency)


def disembark(state: State, clerk: Clerk, unit: str) -> Asking[bool]:
    """Returns whether the unit may still move."""
    ride = state.aboard[unit]
    arrival = _from(state.models_of(ride)[0], unit)
    if (answer := (yield placing.setting_up(state, arrival))) is None:
        return False
    del state.aboard[unit]
    text = f"{state.name_of(unit)} disembarks from {state.name_of(ride)}."
    clerk.write("disembarked", state.turn, detachment=unit, vehicle=ride, text=text)
    placing.set_up(state, clerk, arrival, answer)
    late = state.did(ride, Deed.MOVED, Deed.ADVANCED, Deed.ARRIVED)
    state.deeds.add((unit, Deed.DISEMBARKED))
    if late:
        state.deeds.add((unit, Deed.WINDED))
    yield from offers.announce(state, clerk, Occasion("arrived", unit))
    return not late and state.on_table(unit)


def spill(state: State, clerk: Clerk, wreck: Model) -> Asking[None]:
    """Passengers get out before the wreck is removed. In reserve, they share its fate."""
    for unit in passengers(state, wreck.squad):
        del state.aboard[unit]
        if wreck.id in state.poses:
            yield from _bail_out(state, clerk, unit, wreck)
        else:
            for model in state.models_of(unit):
                yield from wounds.destroy(state, clerk, model, state.fates[wreck.id])


def _bail_out(state: State, clerk: Clerk, unit: str, wreck: Model) -> Asking[None]:
    """With no room close by it is an emergency: they go further, and more are hurt."""
    emergency = not placing.has_room(state, _from(wreck, unit))
    arrival = _from(wreck, unit, emergency)
    for model in placing.set_up(state, clerk, arrival, (yield placing.setting_up(state, arrival))):
        yield from wounds.destroy(state, clerk, model, Fate.NO_ROOM)
    if not (dice := clerk.rolls(len(state.models_of(unit)))):
        return
    hurt = sum(die <= (3 if emergency else 1) for die in dice)
    text = f"{state.name_of(unit)} bails out, and takes {counted(hurt, 'mortal wound')}."
    fields = {"detachment": unit, "emergency": emergency, "dice": dice, "amount": hurt}
    clerk.write("bailed-out", state.turn, **fields, text=text)
    state.deeds |= {(unit, Deed.DISEMBARKED), (unit, Deed.WINDED)}
    battle_shock.shock(state, clerk, unit)
    yield from wounds.mortal_wounds(state, clerk, unit, hurt)
