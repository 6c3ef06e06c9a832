"""Mines ("Mine Dispenser Missile")."""

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking
from sim.engine.paths import Path
from sim.games.epic1 import contacts
from sim.games.epic1.advanced import fields, hidden, markers
from sim.games.epic1.damage import remove
from sim.games.epic1.forces import Unit
from sim.games.epic1.state import State
from sim.games.epic1.terms import Fate, Marker, MarkerKind, Status
from sim.games.epic1.titans import crews, harm
from sim.games.epic1.titans.crews import Throw

TRIPS = 3.0
"""How near a moving model comes to a mine counter before it is turned over."""
CRITICAL = 2


def armed(state: State, mine: Marker) -> bool:
    """It is armed when the movement phase of the turn after it was laid is over."""
    return state.turn >= mine.laid + 2


def first_disturbed(state: State, unit: Unit, path: Path, marker: Marker) -> float | None:
    """The mark at which a move sets off a mine, or runs into one that is going off."""
    if marker.kind is MarkerKind.BLAST and not unit.card.titan:
        return contacts.first_within(state, unit, path, marker.pose.at, markers.BLAST)
    if marker.kind is MarkerKind.MINE and armed(state, marker):
        return contacts.first_within(state, unit, path, marker.pose.at, TRIPS)
    return None


def set_off(state: State, clerk: Clerk, mine: Marker, mover: Unit) -> Asking[None]:
    if mine.kind is MarkerKind.BLAST:
        remove(state, clerk, mover, Fate.BLASTED, why=f" by {mine.id}")
        return
    what = {None: "a dummy", "mine": "live"}.get(mine.holds, f"a {mine.holds} mine")
    markers.lift(state, clerk, mine, f"{mover.id} disturbs {mine.id}: it is {what}.")
    if mine.holds == "mine" and mover.card.titan:
        yield from _tread_on_mine(state, clerk, mover)
    if mine.holds == "mine":
        if state.only_titans:
            return
        why = f" by {markers.lay(state, clerk, MarkerKind.BLAST, mine.side, mine.pose).id}"
        for unit in contacts.units_within(state, mine.pose.at, markers.BLAST):
            if not (unit.card.titan or state.has(unit, Status.FROZEN)):
                remove(state, clerk, unit, Fate.BLASTED, why=why)
        for counter in hidden.counters_within(state, mine.pose.at, markers.BLAST):
            hidden.destroy(state, clerk, counter, Fate.BLASTED, why)
    elif mine.holds:
        yield from fields.open_field(state, clerk, MarkerKind(mine.holds), mine.side, mine.pose)


def _tread_on_mine(state: State, clerk: Clerk, titan: Unit) -> Asking[None]:
    """A mine goes off inside the shields."""
    die = yield from crews.roll(state, clerk, Throw("damage", CRITICAL, low=titan))
    yield from harm.real_damage(state, clerk, titan, die >= CRITICAL, None, dice=[die])


def clear_blasts(state: State, clerk: Clerk) -> None:
    for blast in state.markers_of(MarkerKind.BLAST):
        markers.lift(state, clerk, blast, f"{blast.id} dies away.")
