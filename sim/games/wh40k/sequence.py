"""The battle round."""

from collections.abc import Callable
from functools import partial

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking
from sim.games.wh40k import (
    battle_shock,
    charges,
    deployment,
    fights,
    movement,
    objectives,
    reserves,
    shooting,
    victory,
)
from sim.games.wh40k.effects import lasting, offers
from sim.games.wh40k.effects.occasions import Occasion
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import Phase

Step = Callable[[State, Clerk], Asking[bool | None]]
"""One that returns True is played again."""


def activate(state: State, clerk: Clerk) -> Asking[None]:
    state.hushed.clear()
    if not (yield from _STEPS[state.step](state, clerk)):
        state.step = state.step + 1 if state.step + 1 < len(_STEPS) else _TURN
        state.done.clear()
        state.chooser = state.forces.enemy(state.active) if state.turn else state.chooser
    if state.result is None and state.turn:
        victory.check_survivors(state, clerk)


def _first_turn(state: State, clerk: Clerk) -> Asking[None]:
    deployment.settle_first_turn(state, clerk)
    yield from ()


def _begin_turn(state: State, clerk: Clerk) -> Asking[None]:
    if state.active == state.first:
        lasting.expire(state, "round")
        state.turn += 1
        clerk.write("turn", state.turn, first_player=state.first, text=f"Turn {state.turn}.")
        if state.turn == 1:
            yield from offers.announce(state, clerk, Occasion("battle-start"))


def _begin(state: State, clerk: Clerk, phase: Phase) -> Asking[None]:
    state.phase, side = phase, state.active
    told = {"text": f"It is the turn of {state.side_name(side)}."} if phase is Phase.COMMAND else {}
    clerk.write("phase", state.turn, side=side, phase=str(phase), **told)
    if phase is Phase.COMMAND:
        lasting.expire(state, "command", side)
        battle_shock.recover(state, clerk, side)
        state.command_points = {each: had + 1 for each, had in state.command_points.items()}
        clerk.write("command-points", state.turn, points=dict(state.command_points))
    yield from offers.announce(state, clerk, Occasion("phase-start"))


def _command(state: State, clerk: Clerk) -> Asking[None]:
    yield from offers.announce(state, clerk, Occasion("commanding"))
    for unit in state.fielded(state.active):
        if state.on_table(unit) and state.strength(unit) < 0.5:
            yield from battle_shock.take_test(state, clerk, unit, battle_shock.STEP)


def _end(state: State, clerk: Clerk) -> Asking[None]:
    objectives.update(state, clerk)
    written = len(clerk.events)
    yield from offers.announce(state, clerk, Occasion("phase-end"))
    if len(clerk.events) > written:
        objectives.update(state, clerk)
    if state.phase is Phase.COMMAND:
        objectives.score(state, clerk)
    lasting.expire(state, "phase")
    state.struck.clear()


def _end_turn(state: State, clerk: Clerk) -> Asking[None]:
    assert state.scenario
    yield from movement.close_ranks(state, clerk)
    objectives.update(state, clerk, turn_ends=True)
    yield from offers.announce(state, clerk, Occasion("turn-end"))
    for span in ("phase", "turn"):
        lasting.expire(state, span)
    state.deeds.clear()
    state.active = state.forces.enemy(state.active)
    if state.active == state.first and state.turn >= state.scenario.data.turn_limit:
        yield from reserves.write_off(state, clerk)
        victory.count_points(state, clerk)


def _phase(phase: Phase, *steps: Step) -> list[Step]:
    return [partial(_begin, phase=phase), *steps, _end]


_STEPS: list[Step] = [
    deployment.lay_out,
    deployment.declare_formations,
    deployment.deploy_next,
    _first_turn,
    deployment.scout_next,
    _begin_turn,
    *_phase(Phase.COMMAND, _command),
    *_phase(Phase.MOVEMENT, movement.next_unit, reserves.next_unit),
    *_phase(Phase.SHOOTING, shooting.next_unit),
    *_phase(Phase.CHARGE, charges.next_unit),
    *_phase(
        Phase.FIGHT, partial(fights.next_unit, first=True), partial(fights.next_unit, first=False)
    ),
    _end_turn,
]
_TURN = _STEPS.index(_begin_turn)
