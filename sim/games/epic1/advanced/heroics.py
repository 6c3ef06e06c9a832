"""Commanders who lead by example ("Heroic Actions")."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import Literal, TypeAlias

from geometry import TOLERANCE
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, one_of
from sim.engine.words import listed
from sim.games.epic1.advanced import calls, regrouping
from sim.games.epic1.forces import Unit
from sim.games.epic1.infantry.engagements import engaged_with
from sim.games.epic1.state import State
from sim.games.epic1.terms import Status

RULE = "Heroic Actions"
SUCCEEDS, DISASTER = 8, 3
EARSHOT = 6.0

Outcome: TypeAlias = Literal["success", "failure", "disaster"]


class Action(StrEnum):
    ON_THE_DOUBLE = "on-the-double"
    TAKEOUT = "takeout"
    UP_AND_AT_EM = "up-and-at-em"
    FIRE = "fire-fire-fire"
    CHARGE = "charge"
    RALLY = "rally-to-me"


_CRIES = {
    Action.ON_THE_DOUBLE: "On the Double!",
    Action.TAKEOUT: "Takeout!",
    Action.UP_AND_AT_EM: "Up and At 'Em!",
    Action.FIRE: "Fire! Fire! Fire!",
    Action.CHARGE: "Charge!",
    Action.RALLY: "Rally to Me!",
}


def _fresh(state: State, detachment: str) -> list[Unit]:
    """The commanders who may still try a heroic action this turn."""
    return calls.unoccupied_commanders(state, detachment) if state.forces.options.heroics else []


def _offer(
    state: State, clerk: Clerk, stands: Sequence[Unit], actions: Sequence[Action]
) -> Asking[tuple[Unit, Outcome] | None]:
    """Let one of some commanders try one of some actions that has not already succeeded."""
    choices = [
        (stand.id, action)
        for stand in stands
        for action in actions
        if action is Action.TAKEOUT or (stand.detachment, action) not in state.feats
    ]
    if not choices:
        return None
    side, detachment = stands[0].side, stands[0].detachment
    chosen = yield from one_of(side, "heroics", detachment, [None, *choices], RULE)
    if chosen is None:
        return None
    stand, action = state.forces.units[chosen[0]], chosen[1]
    calls.lose(state, clerk, stand, "its commander has other things to do")
    dice = clerk.rolls(2)
    score = sum(dice) + stand.card.elite
    result: Outcome = (
        "success" if score >= SUCCEEDS else "failure" if score > DISASTER else "disaster"
    )
    news = f"{result}, and is killed" if result == "disaster" else result
    text = f"The commander of {stand.id} tries {_CRIES[action]} Rolls {listed(dice)}: {news}."
    fields = {"action": str(action), "dice": dice, "result": result}
    clerk.write("heroics", state.turn, model=stand.id, **fields, text=text)
    state.add_status(clerk, Status.HEROIC, stand.id)
    if result == "success":
        state.feats |= {(detachment, action)}
    elif result == "disaster":
        state.drop_status(clerk, Status.COMMANDER, stand.id)
    return stand, result


def _in_earshot(state: State, commander: Unit) -> list[Unit]:
    pose = state.poses[commander.id]
    return [
        stand
        for stand in state.members(commander.detachment)
        if state.board.gap(commander.figure, pose, stand.figure) <= EARSHOT + TOLERANCE
    ]


def lead_advance(state: State, clerk: Clerk, detachment: str) -> Asking[None]:
    """On the Double! and Up and At 'Em!, as an advancing detachment is picked to move."""
    actions = (Action.ON_THE_DOUBLE, Action.UP_AND_AT_EM)
    while (yield from _offer(state, clerk, _fresh(state, detachment), actions)):
        pass


def take_out(state: State, clerk: Clerk, stand: Unit) -> Asking[bool]:
    """Whether a vehicle that overruns this stand must make a further saving throw."""
    heroes = [each for each in _fresh(state, stand.detachment) if each is stand]
    tried = yield from _offer(state, clerk, heroes, [Action.TAKEOUT])
    return tried is not None and tried[1] == "success"


def rouse_to_fire(
    state: State, clerk: Clerk, detachment: str, has_shot: Callable[[State, Unit], bool]
) -> Asking[None]:
    """Fire! Fire! Fire!, as a detachment is picked to attack."""

    def heeded() -> list[Unit]:
        fresh = _fresh(state, detachment)
        return [u for u in fresh if any(has_shot(state, each) for each in _in_earshot(state, u))]

    while tried := (yield from _offer(state, clerk, heeded(), [Action.FIRE])):
        if tried[1] == "success":
            state.add_status(clerk, Status.FRENZIED, *(u.id for u in _in_earshot(state, tried[0])))


def engaged_commanders(state: State, detachment: str) -> list[Unit]:
    return [stand for stand in _fresh(state, detachment) if engaged_with(state, stand)]


def lead_charge(state: State, clerk: Clerk) -> Asking[None]:
    """Charge!, for one detachment, before any close assault is rolled."""
    detachment = state.pending.pop(0)
    while tried := (
        yield from _offer(state, clerk, engaged_commanders(state, detachment), [Action.CHARGE])
    ):
        hero, result = tried
        added = {}
        if result == "success":
            added = {stand.id: 1 for stand in state.members(detachment)} | {hero.id: 2}
        elif result == "disaster":
            added = {stand.id: -1 for stand in _in_earshot(state, hero)}
        totals = {model: state.spurred.get(model, 0) + amount for model, amount in added.items()}
        state.spurred = {**state.spurred, **totals}


def rally(state: State, clerk: Clerk) -> Asking[None]:
    """One detachment's chance to regroup a stand: in peace, or else by Rally to Me!"""
    detachment = state.pending.pop(0)
    commanders = state.commanders(detachment)
    if commanders and regrouping.may_regroup(state, detachment):
        yield from regrouping.regroup(state, clerk, commanders)
        return
    while tried := (yield from _offer(state, clerk, _fresh(state, detachment), [Action.RALLY])):
        if tried[1] == "success":
            yield from regrouping.regroup(state, clerk, [tried[0]])
