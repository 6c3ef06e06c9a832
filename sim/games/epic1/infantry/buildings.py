"""Hiding in buildings, and knocking them down ("Buildings", "Damaging Buildings")."""

from dataclasses import replace

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, some_of
from sim.engine.words import counted, listed
from sim.games.epic1.advanced import hidden, markers
from sim.games.epic1.damage import remove
from sim.games.epic1.field import without
from sim.games.epic1.infantry.engagements import assaulters
from sim.games.epic1.state import State
from sim.games.epic1.terms import Fate, Status
from sim.games.epic1.town import RUBBLE

UNSTABLE = 3
"""The critical hits that a building takes before it may fall."""
COLLAPSES = 6


def sides_indoors(state: State) -> list[str]:
    return [side for side in state.players if state.held_by(side)]


def declare_hiding(state: State, clerk: Clerk) -> Asking[None]:
    side = state.pending.pop(0)
    units = [unit for unit in state.units_of(side) if unit.id in state.inside]
    stands = [unit.id for unit in units if not state.has(unit, Status.FROZEN)]
    if hiders := (yield from some_of(side, "hide", None, stands, "Buildings")):
        text = f"Hiding: {', '.join(hiders)}."
        state.tell_status(clerk, Status.HIDING, state.having(Status.HIDING).union(hiders), text)


def take_hits(state: State, clerk: Clerk, building: str, hits: int, critical: int | None) -> None:
    """Only critical damage counts."""
    if not hits:
        return
    dice = clerk.rolls(hits)
    total = state.damage.get(building, 0) + sum(die >= (critical or 7) for die in dice)
    news = f"{building} has taken {counted(total, 'critical hit')}"
    if total == state.damage.get(building, 0):
        news = "no harm done"
    elif total >= UNSTABLE and building != state.scenario.data.objective:
        news += ", and is unstable"
    state.damage = {**state.damage, building: total}
    text = f"Damage {listed(dice)}: {news}."
    clerk.write(
        "building-hit", state.turn, building=building, dice=dice, criticals=total, text=text
    )


def roll_for_unstable(state: State, clerk: Clerk) -> None:
    """The end phase's roll for each unstable building."""
    for building, criticals in state.damage.items():
        sound = criticals < UNSTABLE or building == state.scenario.data.objective
        if sound or markers.in_stasis(state, building):
            continue
        die, needs = clerk.roll(), COLLAPSES - (criticals - UNSTABLE)
        falls = die >= needs
        news = "it falls" if falls else "it stands"
        text = f"{building} falls on {max(needs, 1)}+, rolls {die}: {news}."
        clerk.write("teetered", state.turn, building=building, dice=[die], falls=falls, text=text)
        if falls:
            collapse(state, clerk, building)


def collapse(state: State, clerk: Clerk, building: str) -> None:
    """All inside are lost, and so are those who have broken in to fight them."""
    broken_in = [unit for unit in assaulters(state, building) if state.has(unit, Status.BROKEN_IN)]
    for stand in [*state.occupants(building), *broken_in]:
        remove(state, clerk, stand, Fate.BURIED, why=f" under {building}")
    for counter in [each for each in state.markers.values() if each.building == building]:
        hidden.destroy(state, clerk, counter, Fate.BURIED, f" under {building}")
    standing = state.town.features[building]
    height = min(state.forces.options.rubble_height, standing.height)
    rubble = replace(standing, kind=RUBBLE, height=height)
    state.set_table(state.table.with_feature(rubble))
    state.damage = without(state.damage, building)
    clerk.write("terrain", state.turn, feature=rubble.to_json(), text=f"{building} is rubble.")
