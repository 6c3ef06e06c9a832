"""The sequence of play."""

from functools import partial

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking
from sim.engine.stages import Stage, act_next, begin_next, single
from sim.games.epic2 import (
    barrages,
    characters,
    close_combat,
    daemon_engines,
    deployment,
    morale,
    movement,
    orders,
    psychic,
    shooting,
    victory,
)
from sim.games.epic2.assault import fortifications, hidden
from sim.games.epic2.state import State
from sim.games.epic2.terms import Order, Status
from sim.games.epic2.titans import melee, missiles, mobs, repairs


def _new_turn(state: State, clerk: Clerk) -> None:
    state.turn += 1
    state.tell(clerk, "turn", text=f"Turn {state.turn}.")
    state.last_orders, state.orders, state.orders_shown = state.orders, {}, False
    state.bound, state.travelled, state.charged_up = {}, {}, {}
    state.fired, state.fought = frozenset(), ()
    state.tell_status(clerk, Status.IMMOBILISED, state.having(Status.HELD))
    state.tell_status(clerk, Status.HALTED, state.having(Status.DRAINED))
    for status in (Status.HELD, Status.DRAINED, Status.HOWLING, Status.WAAAGH, Status.STORMING):
        state.tell_status(clerk, status, ())


def _revealing(before_combat: bool) -> list[Stage[State]]:
    name = "reveal before combat" if before_combat else "reveal"
    choose = partial(hidden.choose_to_reveal, before_combat)
    return [
        single(name, choose, lambda state: state.hidden),
        Stage("emerge", hidden.emerging, hidden.emerge_next),
    ]


def _waaagh(before: str) -> Stage[State]:
    return Stage(
        f"Waaagh! before {before}", partial(characters.ready, "waaagh"), characters.waaagh_next
    )


def _segment(segment: Order) -> Stage[State]:
    return Stage(
        f"{segment.words} segment",
        partial(shooting.due, segment),
        partial(shooting.fire_next, segment),
    )


SET_UP: list[Stage[State]] = [
    single("edges", deployment.choose_edges),
    Stage("fortifications", fortifications.due, fortifications.fortify_next),
    Stage("objectives", deployment.objectives_due, deployment.place_objective),
    Stage("counters", hidden.due, hidden.place_counter),
    Stage("hiding", hidden.due, hidden.conceal_next),
    Stage("set-up", deployment.due, deployment.set_up_next),
    Stage("bosses", mobs.appoint_bosses),
    Stage("power fields", repairs.power_up),
]
ORDERS_PHASE: list[Stage[State]] = [
    Stage("new turn", _new_turn),
    Stage("harpoons", mobs.roll_for_harpoons),
    _waaagh("orders"),
    *_revealing(False),
    Stage("signals", mobs.bind_gargants),
    Stage("orders", orders.due, orders.order_next),
    Stage("loading", orders.to_load, orders.load_next),
    single("initiative", orders.initiative),
]
MOVEMENT_PHASE: list[Stage[State]] = [
    Stage("howl", partial(characters.ready, "howl"), characters.howl_next),
    Stage("first moves", partial(movement.due, 0), movement.move_next),
    Stage("second moves", partial(movement.due, 1), movement.move_next),
]
COMBAT_PHASE: list[Stage[State]] = [
    Stage("winds", psychic.calm_winds),
    *_revealing(True),
    _waaagh("first fire"),
    Stage(
        "pop-up",
        lambda state, _: [s for s in state.players if shooting.may_pop_up(state, s)],
        shooting.pop_up_next,
    ),
    _segment(Order.FIRST_FIRE),
    Stage("skimmers drop", lambda state, clerk: state.tell_status(clerk, Status.POPPED_UP, ())),
    Stage("bombs", barrages.burst_bombs),
    Stage("Corvus", melee.boarders, melee.storm_next),
    _waaagh("close combat"),
    Stage("opening blows", melee.openers, melee.open_next),
    Stage("Yarrick", close_combat.daunt_orks),
    Stage("close combat", close_combat.due, close_combat.fight_next),
    Stage("demolition", melee.demolishers, melee.demolish_next),
    _segment(Order.ADVANCE),
]
END_PHASE: list[Stage[State]] = [
    Stage("fires", repairs.fight_fires),
    Stage("repairs", repairs.repair_all),
    Stage("vortices", missiles.roll_for_vortices),
    _waaagh("morale"),
    Stage("morale", morale.end_phase),
    Stage("bosses", mobs.appoint_bosses),
    Stage("objectives held", victory.claim_objectives),
    Stage("victory", victory.check),
]
STAGES = [*SET_UP, *ORDERS_PHASE, *MOVEMENT_PHASE, *COMBAT_PHASE, *END_PHASE]


def stage_of(state: State) -> str:
    return STAGES[state.stage].name


def activate(state: State, clerk: Clerk) -> Asking[None]:
    """Let one side, detachment or model act; or else begin the next stage."""
    if state.pending:
        yield from act_next(STAGES, state, clerk)
    else:
        begin_next(STAGES, len(SET_UP), state, clerk)
    if "drifts" in state.forces.gifted and not state.result:
        daemon_engines.show_wardings(state, clerk)
