"""What characters may do once a battle ("Ragnar Blackmane", "Warlord Ghazghkull")."""

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, one_of, some_of
from sim.games.epic2 import auras, morale, sight
from sim.games.epic2.figures import Ability
from sim.games.epic2.state import State
from sim.games.epic2.terms import Order, Status

HOWL_REACH = 35.0


def ready(ability: Ability, state: State, clerk: Clerk) -> list[str]:
    return [unit.id for unit in state.able(ability) if (unit.id, ability) not in state.spent]


def howl_next(state: State, clerk: Clerk) -> Asking[None]:
    """Space Wolves near him charge at three times their rate. Long Fangs may hold back,
    and so may command units, which never have to be given orders.
    """
    ragnar = state.forces.units[state.pending.pop(0)]
    if not (yield from one_of(ragnar.side, "howl", ragnar.id, (None, "howl"), "Ragnar Blackmane")):
        return
    state.spent |= {(ragnar.id, "howl")}
    body = state.body(ragnar)
    assert body is not None
    near = {
        body,
        *sight.near(state, sight.stance(state, body), HOWL_REACH, state.kinds_of(ragnar.side)),
    }
    wolves = [u for u in state.forces.roll_call if auras.is_wolf(u) and state.body(u) in near]
    packs = list(dict.fromkeys(unit.detachment for unit in wolves))
    fangs = {unit.detachment for unit in wolves if unit.can("restraint")}
    steady = [name for name in packs if name in fangs or state.forces.detachments[name].command]
    eager = yield from some_of(ragnar.side, "join-charge", ragnar.id, steady, "Ragnar Blackmane")
    packs = [name for name in packs if name in eager or name not in steady]
    answer = f"{', '.join(packs) or 'nobody'} {'charge' if len(packs) > 1 else 'charges'}"
    text = f"{ragnar} howls, and {answer}."
    state.tell(clerk, "howled", model=ragnar.id, detachments=packs, text=text)
    for name in packs:
        state.tell_order(clerk, name, Order.CHARGE)
    members = [unit for name in packs for unit in state.survivors(name)]
    state.drop_status(clerk, Status.DUG_IN, members)
    state.add_status(clerk, Status.HOWLING, filter(auras.is_wolf, members))


def waaagh_next(state: State, clerk: Clerk) -> Asking[None]:
    """All Orks rally, and for the rest of the turn fight better and shoot worse."""
    warlord = state.forces.units[state.pending.pop(0)]
    if not (yield from one_of(warlord.side, "waaagh", warlord.id, (None, "waaagh"), "Waaagh")):
        return
    state.spent |= {(warlord.id, "waaagh")}
    state.add_status(clerk, Status.WAAAGH, [warlord], f"{warlord} calls the Waaagh!")
    for name in list(state.shaken):
        given = state.forces.detachments[name]
        if given.army == "orks" and given.side == warlord.side:
            state.drop_status(clerk, Status.FALLING_BACK, state.survivors(name), f"{name} rallies.")
            morale.rally(state, clerk, name)
            if state.orders.get(name) is Order.FALL_BACK:
                state.tell_order(clerk, name, Order.NONE)
