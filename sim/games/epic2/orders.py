"""The orders phase: the chain of command, secret orders, loading, and the initiative."""

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, one_of
from sim.games.epic2 import sight
from sim.games.epic2.forces import Unit
from sim.games.epic2.state import State
from sim.games.epic2.terms import Order, Status

ORK_REACH, GUARD_REACH, COMMISSAR_REACH = 10.0, 25.0, 6.0

_USUAL = (Order.FIRST_FIRE, Order.ADVANCE, Order.CHARGE)


def orders_open(state: State, detachment: str) -> tuple[Order, ...]:
    given, lead = state.forces.detachments[detachment], state.survivors(detachment)[0]
    if detachment in state.shaken:
        return (Order.FALL_BACK,)
    if detachment in state.bound:
        return (state.bound[detachment],)
    if given.command or lead.can("drifts"):
        return (Order.COMMAND if given.command else Order.DRIFT,)
    if lead.can("emplaced"):
        return (Order.FIRST_FIRE,)
    if lead.troop.flies:
        return Order.ADVANCE, Order.CHARGE
    if all(each.troop.giant and each.id == lead.post for each in state.bodies(detachment)):
        return (Order.NONE,)  # it is in a Corvus
    if lead.troop.giant or is_in_command(state, detachment):
        return _USUAL
    return (Order.FIRST_FIRE if state.has(lead, Status.DUG_IN) else Order.NONE,)


def is_in_command(state: State, detachment: str) -> bool:
    given = state.forces.detachments[detachment]
    if given.army not in ("orks", "guard"):
        return True
    leaders = [
        *state.able("command", given.side),
        *(g for g in state.forces.giants if g.troop.gargant),
    ]
    return any(
        detachment in sight.detachments_near(state, leader, reach)
        for leader in leaders
        if leader.troop.army == given.army and state.side_of(leader) == given.side
        if not state.has(leader, Status.IMMOBILISED)
        and (reach := _reach(state, leader, detachment))
    )


def _reach(state: State, leader: Unit, detachment: str) -> float:
    if leader.troop.army == "orks":
        return ORK_REACH
    cards = state.forces.cards
    company = cards[state.forces.detachments[detachment].card].company
    if leader.can("commissar"):
        return COMMISSAR_REACH
    return GUARD_REACH * (company is None or cards[leader.card].company == company)


def due(state: State, clerk: Clerk) -> list[str]:
    return [name for side in state.forces.sides for name in state.detachments_of(side)]


def order_next(state: State, clerk: Clerk) -> Asking[None]:
    name = state.pending[0]
    side, choices = state.owner(name), orders_open(state, name)
    order = yield from one_of(side, "order", name, choices, "Orders", secret=True)
    state.tell_order(clerk, state.pending.pop(0), order, seen_by=[side])


def to_load(state: State, clerk: Clerk) -> list[str]:
    return [
        unit.id
        for unit in state.forces.roll_call
        if unit.id in state.poses and _empty_guns(state, unit)
    ]


def _empty_guns(state: State, unit: Unit) -> list[str]:
    """A Magnum is loaded each turn. A Gutbuster takes a whole turn over it."""
    lost = state.conditions[unit.id].destroyed if unit.troop.giant else ()
    ready = [
        mount
        for mount in unit.troop.fitted("reloads")
        if (unit.id, mount) not in state.rounds
        and state.reloading.get((unit.id, mount), -1) < state.turn - 1
    ]
    return [mount for mount in (*unit.troop.fitted("loads-each-turn"), *ready) if mount not in lost]


def load_next(state: State, clerk: Clerk) -> Asking[None]:
    unit = state.forces.units[state.pending.pop(0)]
    for mount in _empty_guns(state, unit):
        guns = [g for g in unit.troop.guns if g.mount == mount and "side-arm" not in g.rules]
        modes = [str(gun.mode) for gun in guns]
        mode = yield from one_of(state.side_of(unit), "load", unit.id, modes, "Gargant Weapons")
        state.rounds[unit.id, mount] = mode
        text = f"{unit} loads its {unit.troop.gun(mount, mode)}."
        state.tell(clerk, "loaded", model=unit.id, mount=mount, mode=mode, text=text)


def initiative(state: State, clerk: Clerk) -> Asking[None]:
    """The winner chooses who moves first, and then all orders are shown. Ragnar adds 1."""
    sides, leaders = state.forces.sides, state.forces.gifted.get("initiative", ())
    one, other = (int(any(u.side == s and u.id not in state.fates for u in leaders)) for s in sides)
    won, rolled = clerk.roll_off((one, other))
    scores = f"{rolled[won] + (one, other)[won]} to {rolled[1 - won] + (other, one)[won]}"
    text = f"The initiative goes to {state.scenario.name_of(sides[won])}, {scores}."
    state.tell(clerk, "rolled-off", side=sides[won], dice=rolled, modifiers=[one, other], text=text)
    state.first_player = yield from one_of(sides[won], "initiative", None, sides, "Initiative")
    text = f"First to move: {state.scenario.name_of(state.first_player)}."
    state.tell(clerk, "initiative", first_player=state.first_player, text=text)
    _reveal(state, clerk)


def _reveal(state: State, clerk: Clerk) -> None:
    state.orders_shown = True
    groups: dict[Order, list[str]] = {}
    for name, order in state.orders.items():
        groups.setdefault(order, []).append(name)
    told = [f"{order.words}: {', '.join(groups[order])}" for order in Order if order in groups]
    orders = {name: str(order) for name, order in state.orders.items()}
    state.tell(
        clerk, "revealed", orders=orders, text=f"Orders. {'; '.join(told).replace('no:', 'none:')}."
    )
    moving = [*groups.get(Order.ADVANCE, ()), *groups.get(Order.CHARGE, ())]
    state.drop_status(clerk, Status.DUG_IN, [u for name in moving for u in state.survivors(name)])
