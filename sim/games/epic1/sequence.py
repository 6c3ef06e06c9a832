"""The sequence of play ("The Sequence of Play", "The First Player", "End Phase")."""

from collections.abc import Callable
from functools import partial

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking
from sim.engine.stages import Stage, act_next, begin_next, single
from sim.games.epic1 import deployment, over_the_top, scenery, victory
from sim.games.epic1.advanced import calls, fields, heroics, hidden, mines, regrouping, support
from sim.games.epic1.infantry import buildings, close_combat, morale
from sim.games.epic1.missions import briefing, reserves, spies
from sim.games.epic1.movement import move_next
from sim.games.epic1.orders import order_next, reveal
from sim.games.epic1.shooting import due_to_fire, fire_next
from sim.games.epic1.state import State
from sim.games.epic1.terms import MarkerKind, Order, Status
from sim.games.epic1.titans import clinches, control, crews, melee, repairs, turns, underfoot

BEFORE_COMBAT = "revealing before combat"


def _new_turn(state: State, clerk: Clerk) -> list[str]:
    state.turn += 1
    text = f"Turn {state.turn}. First Player: {state.scenario.name_of(state.first_player)}."
    clerk.write("turn", state.turn, first_player=state.first_player, text=text)
    state.forget_turn(clerk)
    clinches.note_clinches(state)
    spies.begin_turn(state)
    state.holder = victory.in_objective(state)
    return morale.due(state)


def _begin_movement(state: State, clerk: Clerk) -> None:
    state.at_turn_start = state.board.copy()


def _end_movement(state: State, clerk: Clerk) -> None:
    reveal(state, clerk, state.orders)
    calls.review(state, clerk)


def _fields(wanted: Callable[[State], object], *kinds: MarkerKind) -> Stage[State]:
    return single(
        "fields", partial(fields.roll_for, kinds), lambda state: state.markers and wanted(state)
    )


_CONTROL = single("control", control.roll_for_control, lambda state: state.titans)


def _infantry(wanted: Callable[[State, str], object], state: State, clerk: Clerk) -> list[str]:
    return [
        name for side in state.players for name in state.infantry_of(side) if wanted(state, name)
    ]


def _victors(state: State, clerk: Clerk) -> list[str]:
    sides = {stand.side for stand in close_combat.victors(state)}
    return [side for side in state.players if side in sides]


def _begin_end_phase(state: State, clerk: Clerk) -> None:
    state.tell_status(clerk, Status.BROKEN_IN, state.having(Status.ASSAULTING))
    buildings.roll_for_unstable(state, clerk)


def _clear_up(state: State, clerk: Clerk) -> None:
    mines.clear_blasts(state, clerk)
    calls.review(state, clerk)


def _titan_movers(order: Order, state: State, clerk: Clerk) -> list[str]:
    """A segment of the movement phase begins with its orders, and then with its Titans."""
    by_segment = state.forces.options.reveal_orders == "by-segment"
    reveal(
        state, clerk, [n for n, given in state.orders.items() if given is order or not by_segment]
    )
    return turns.movers(order, state, clerk)


def _movers(order: Order, slot: int, state: State, clerk: Clerk) -> list[str]:
    return [
        name
        for name in state.detachments_of(state.players[slot])
        if state.orders[name] is order and not state.survivors(name)[0].card.titan
    ]


def _moves(order: Order) -> list[Stage[State]]:
    titans = Stage(f"Titans' {order.words} moves", partial(_titan_movers, order), turns.move_next)
    slots = () if order is Order.FIRST_FIRE else (0, 1)
    return [
        titans,
        *(Stage(f"{order.words} moves", partial(_movers, order, n), move_next) for n in slots),
    ]


def _shots(*orders: Order) -> list[Stage[State]]:
    """A segment of the combat phase. Off-table fire comes just before its side's first fire."""
    name = f"{orders[0].words} shots"
    stages = [Stage(f"Titans' {name}", partial(turns.firers, orders[0]), turns.fire_next)]
    for slot in (0, 1):
        if Order.FIRST_FIRE in orders:
            stages.append(Stage("support", partial(support.due, slot), support.fire_next))
        stages.append(Stage(name, partial(_firers, orders, slot), fire_next))
    return stages


def _firers(orders: tuple[Order, ...], slot: int, state: State, clerk: Clerk) -> list[str]:
    state.firing = None
    return due_to_fire(state, state.players[slot], orders)


def _reinforcing(state: State, clerk: Clerk) -> list[str]:
    return [side for side in state.players if state.reserves_of(side) and not state.missions]


def _end_turn(state: State, clerk: Clerk) -> None:
    spies.end_turn(state, clerk)
    victory.check(state, clerk, end_of_turn=True)
    state.first_player = state.next_first_player or state.forces.enemy(state.first_player)
    state.next_first_player = None


_END_OF_MOVEMENT = Stage("end of movement", _end_movement)

SET_UP: list[Stage[State]] = [
    Stage(
        "scenery",
        lambda state, _: [piece.id for piece in state.scenario.to_place],
        scenery.place_next,
    ),
    Stage("over the top", lambda state, _: over_the_top.due(state), over_the_top.roll_next),
    single("objectives", briefing.draw_objectives, lambda state: state.scenario.data.objectives),
    Stage("forces", lambda state, _: list(state.missions), briefing.enlist),
    Stage("edges", lambda *_: ["roll-off"], scenery.choose_edges),
    Stage("set-up", lambda state, _: deployment.due_to_set_up(state, 0), deployment.set_up),
    Stage("set-up", lambda state, _: deployment.due_to_set_up(state, 1), deployment.set_up),
]
TURN = [
    Stage("morale", _new_turn, morale.steady_next),
    Stage(
        "orders",
        lambda state, _: [name for side in state.players for name in state.detachments_of(side)],
        order_next,
    ),
    Stage(
        "revealing before moves", lambda state, _: hidden.sides_hidden(state), hidden.reveal_at_will
    ),
    Stage("movement", _begin_movement),
    _CONTROL,
    *_moves(Order.FALL_BACK),
    *_moves(Order.CHARGE),
    *_moves(Order.ADVANCE),
    *_moves(Order.FIRST_FIRE),
    _END_OF_MOVEMENT,
    single("repairs", repairs.repair_all, repairs.hurt),
    Stage("ignition", lambda state, _: repairs.may_switch_off(state), repairs.switch_off_next),
    _fields(lambda _: True, MarkerKind.BLIND, MarkerKind.STASIS),
    _fields(lambda state: state.only_titans, MarkerKind.VORTEX),
    _CONTROL,
    Stage(BEFORE_COMBAT, lambda state, _: hidden.sides_hidden(state), hidden.reveal_at_will),
    Stage("hiding", lambda state, _: buildings.sides_indoors(state), buildings.declare_hiding),
    *_shots(Order.FIRST_FIRE),
    *_shots(Order.ADVANCE, Order.NONE),
    *_shots(Order.CHARGE),
    single("Titans' close combat", melee.fight_all, melee.fighters),
    Stage("at Titans' feet", lambda state, _: underfoot.at_its_feet(state), underfoot.attack_next),
    Stage("heroics", partial(_infantry, heroics.engaged_commanders), heroics.lead_charge),
    single("close combat", close_combat.fight_all, close_combat.melees),
    Stage("occupying", _victors, close_combat.occupy),
    Stage("end phase", _begin_end_phase),
    _fields(lambda state: not state.only_titans, MarkerKind.VORTEX),
    Stage("clearing up", _clear_up),
    Stage("regrouping", partial(_infantry, regrouping.pairs_of_dead), heroics.rally),
    Stage("calls", lambda state, _: calls.due(state), calls.call_next),
    Stage("reinforcements", _reinforcing, deployment.reinforce),
    Stage("reserves", lambda state, _: reserves.due(state), reserves.bring_on),
    Stage("leaders", lambda state, _: crews.leaders(state), crews.lead_next),
    Stage("end", _end_turn),
]
STAGES = SET_UP + TURN


_MOVED = STAGES.index(_END_OF_MOVEMENT)


def activate(state: State, clerk: Clerk, until: int | None = None) -> Asking[None]:
    """Let one side, detachment or model act; or else go on to the next stage in which one does."""
    losses = len(state.fates)
    if state.pending:
        yield from act_next(STAGES, state, clerk)
    else:
        while not (state.pending or state.result or len(state.fates) > losses):
            begin_next(STAGES, len(SET_UP), state, clerk)
            if state.stage == until:
                break
    if state.explosions:
        yield from fields.open_due(state, clerk)
    if state.holder and victory.in_objective(state) != state.holder:
        state.holder = None
    if len(state.fates) > losses:
        victory.check(state, clerk)


def play_movement(state: State, clerk: Clerk) -> Asking[None]:
    """Play on to the end of the movement phase. This and `skip_combat` are for looking ahead."""
    while state.stage != _MOVED and not state.result:
        yield from activate(state, clerk, until=_MOVED)


def skip_combat(state: State) -> None:
    state.stage, state.pending = len(STAGES) - 2, []
