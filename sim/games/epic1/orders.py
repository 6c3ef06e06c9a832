"""The order phase ("Order Phase", "Revealing Orders")."""

from collections.abc import Iterable

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, one_of
from sim.engine.rulings import rounded
from sim.games.epic1.forces import Unit
from sim.games.epic1.formation import link_to_keep
from sim.games.epic1.infantry.engagements import engaged_with
from sim.games.epic1.state import State
from sim.games.epic1.terms import Order, Status
from sim.games.epic1.titans.chassis import Part


def order_next(state: State, clerk: Clerk) -> Asking[None]:
    """One detachment's order, face down."""
    detachment = state.pending.pop(0)
    side = state.forces.detachments[detachment].side
    choices = orders_open(state, clerk, detachment)
    order = yield from one_of(side, "order", detachment, choices, "Order Phase", secret=True)
    give(state, clerk, detachment, order)


def give(state: State, clerk: Clerk, detachment: str, order: Order) -> None:
    state.orders[detachment] = order
    side, text = state.forces.detachments[detachment].side, f"{detachment} is given {order.words}."
    clerk.write(
        "ordered", state.turn, detachment=detachment, order=str(order), seen_by=[side], text=text
    )


def orders_open(state: State, clerk: Clerk, detachment: str) -> list[Order]:
    """Failed morale outranks a broken chain."""
    units = state.survivors(detachment)
    opening = state.scenario.rules_for(units[0].side).first_orders
    if detachment in state.shaken:
        return list(state.shaken[detachment])
    if units[0].card.titan:
        return _titans_orders(state, units[0], opening if state.turn == 1 else None)
    if state.turn == 1 and opening and Order(opening) is not Order.DAMAGE_CONTROL:
        return [Order(opening)]
    if (link := link_to_keep(state, detachment, on_foot=True)).broken:
        text = f"The chain of {detachment} is broken, so it must advance: {link}."
        clerk.write(
            "chain-broken", state.turn, detachment=detachment, gap=rounded(link.gap), text=text
        )
        return [Order.ADVANCE]
    engaged = units[0].card.infantry and any(engaged_with(state, unit) for unit in units)
    barred = (Order.DAMAGE_CONTROL, Order.FIRST_FIRE) if engaged else (Order.DAMAGE_CONTROL,)
    return [order for order in Order if order not in barred]


def _titans_orders(state: State, titan: Unit, opening: str | None) -> list[Order]:
    damaged = state.titans[titan.id].damaged
    if Part.REACTOR in damaged:
        return [Order.NONE]
    if state.has(titan, Status.FROZEN):
        return [state.last_orders.get(titan.detachment, Order.NONE)]
    barred = (Order.FALL_BACK, Order.CHARGE) if Part.LEGS in damaged else (Order.FALL_BACK,)
    choices = [order for order in Order if order not in barred]
    return [Order(opening)] if opening in choices else choices


def reveal(state: State, clerk: Clerk, detachments: Iterable[str]) -> None:
    """Turn orders face up, unless they already are."""
    shown = {name: state.orders[name] for name in detachments if name not in state.revealed}
    if shown:
        state.revealed = state.revealed.union(shown)
        text = (
            "Orders: " + ", ".join(f"{name} {order.words}" for name, order in shown.items()) + "."
        )
        clerk.write("revealed", state.turn, orders={n: str(o) for n, o in shown.items()}, text=text)
