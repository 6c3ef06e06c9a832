"""Who really gives a Titan or Gargant its orders ("Gargant Big Mobs", "Harpoon Missile")."""

from sim.engine.clerk import Clerk
from sim.games.epic2 import sight
from sim.games.epic2.forces import Card, Unit
from sim.games.epic2.state import State
from sim.games.epic2.terms import Order, Status
from sim.games.epic2.titans.condition import HEAD, Wound

SIGNALS = 20.0
_GUESSES = (Order.FIRST_FIRE, Order.ADVANCE, Order.CHARGE)


def _mobs(state: State) -> list[Card]:
    return [card for card in state.forces.cards.values() if card.figures.mob]


def _boss_of(state: State, mob: Card) -> Unit | None:
    return next((each for each in mob.members if state.has(each, Status.BOSS)), None)


def appoint_bosses(state: State, clerk: Clerk) -> None:
    """The biggest leads. Once it is lost, the mob has a whole turn without one."""
    for mob in _mobs(state):
        left = [each for each in mob.members if each.id not in state.fates]
        if not left or _boss_of(state, mob):
            continue
        if state.bossless.setdefault(mob.id, state.turn) < state.turn or not state.turn:
            del state.bossless[mob.id]
            boss = max(left, key=lambda each: each.troop.height)
            state.add_status(clerk, Status.BOSS, [boss], f"{boss} is the Boss Gargant.")


def roll_for_harpoons(state: State, clerk: Clerk) -> None:
    for titan in state.forces.giants:
        if titan.id not in state.poses:
            continue
        if (was := state.conditions[titan.id]).harpooned:
            holds = (die := clerk.roll()) > 1
            what = "gives the enemy control" if holds else "falls out"
            text = f"The harpoon in {titan} {what} ({die})."
            state.tell(clerk, "harpooned", model=titan.id, dice=[die], holds=holds, text=text)
            if not holds:
                state.tell_condition(clerk, titan, was._replace(harpooned=False))
        # A harpoon of its own side's may also have freed it.
        if state.conditions[titan.id].harpooned:
            state.add_status(clerk, Status.CAPTURED, [titan])
        else:
            state.drop_status(
                clerk, Status.CAPTURED, [titan], f"{titan} answers to its crew again."
            )


def bind_gargants(state: State, clerk: Clerk) -> None:
    """Settle the orders of those that have no Kaptin, no head, or no signal from their Boss."""
    for unit in state.forces.giants:
        if not (unit.troop.gargant and unit.id in state.poses):
            continue
        was = state.conditions[unit.id]
        last = state.last_orders.get(unit.detachment, Order.FIRST_FIRE)
        if Wound.LEADERLESS in was.wounds:
            state.tell_condition(clerk, unit, was._replace(wounds=was.wounds - {Wound.LEADERLESS}))
            _bind(state, clerk, unit, last, [], "has no Kaptin")
            continue
        if HEAD in was.destroyed:
            die = clerk.roll()
            _bind(state, clerk, unit, last if die <= 3 else None, [die], "has no head")
        if unit.detachment not in state.bound and not _has_signal(state, unit):
            die = clerk.roll()
            _bind(
                state, clerk, unit, _GUESSES[(die - 1) // 2], [die], "has no signal from its Boss"
            )


def _has_signal(state: State, unit: Unit) -> bool:
    mob = state.forces.cards[unit.card]
    if not mob.figures.mob or state.has(unit, Status.BOSS) or state.has(unit, Status.CAPTURED):
        return True
    boss = _boss_of(state, mob)
    if boss is None or state.has(boss, Status.IMMOBILISED) or state.has(boss, Status.CAPTURED):
        return False
    return sight.within(state, unit, boss, SIGNALS) and sight.sees(state, unit, boss)


def _bind(
    state: State, clerk: Clerk, unit: Unit, order: Order | None, dice: list[int], why: str
) -> None:
    if order is not None:
        state.bound[unit.detachment] = order
    outcome = f"and is on {order.words} orders" if order else "but takes orders"
    text = f"{unit} {why}, {outcome}{f' ({dice[0]})' if dice else ''}."
    state.tell(clerk, "bound", model=unit.id, order=order and str(order), dice=dice, text=text)
