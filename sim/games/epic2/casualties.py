"""Taking a model off the table, and what becomes of its passengers."""

from collections.abc import Sequence

from sim.engine.clerk import Clerk
from sim.games.epic2 import auras, placing
from sim.games.epic2.forces import Unit
from sim.games.epic2.state import State
from sim.games.epic2.terms import Fate

SCRAMBLE = 6.0
"""How far from its wrecked transport a survivor may be put."""

_WORDS = {
    Fate.SHOT: "is destroyed",
    Fate.ASSAULTED: "falls in close combat",
    Fate.ROUTED: "flees the field",
    Fate.WITH_TRANSPORT: "is lost with its transport",
    Fate.BURIED: "is buried in the rubble",
    Fate.BLASTED: "is blown apart",
    Fate.CRUSHED: "is crushed",
    Fate.DROPPED: "falls to its doom",
    Fate.TOPPLED: "crashes to the ground",
    Fate.MELTDOWN: "is vaporised as its reactor melts down",
    Fate.BURNT_OUT: "is torn apart by explosions",
}


def destroy(state: State, clerk: Clerk, unit: Unit, fate: Fate, by: Unit | None) -> bool:
    """Whether it is gone. The Waaagh! keeps Ghazghkull, and Ulrik may keep a Space Wolf."""
    if unit.id in state.fates:
        return True
    if fate is not Fate.ROUTED and _is_spared(state, clerk, unit):
        return False
    remove(state, clerk, unit, fate, by)
    return True


def _is_spared(state: State, clerk: Clerk, unit: Unit) -> bool:
    if auras.is_immune(state, unit):
        state.tell(clerk, "unharmed", model=unit.id, text=f"The Waaagh! keeps {unit} from harm.")
        return True
    if not auras.near_ulrik(state, unit):
        return False
    die = clerk.roll()
    saved = die >= auras.MEDIC
    text = f"The Wolf Priest {'saves' if saved else 'cannot save'} {unit} ({die})."
    state.tell(
        clerk, "tended", model=unit.id, needs=auras.MEDIC, dice=[die], saved=saved, text=text
    )
    return saved


def remove(state: State, clerk: Clerk, unit: Unit, fate: Fate, by: Unit | None) -> None:
    pose, riders = state.poses.get(unit.id), state.passengers(unit)
    told = {"destroyed": True, "by": by and by.id, "cause": str(fate)}
    state.tell(clerk, "removed", model=unit.id, **told, text=f"{unit} {_WORDS[fate]}.")
    lucky = [
        each for each in riders if not unit.troop.giant and _gets_out(state, clerk, each, fate)
    ]
    state.lift(unit)
    state.fates[unit.id] = fate
    for status in state.statuses:
        state.statuses[status] -= {unit.id}
    for rider in riders:
        room = None
        if pose and rider in lucky:
            room = placing.room_among(
                state, rider, pose.at + placing.spiral(SCRAMBLE, 0.5), pose.facing
            )
        if room:
            state.tell_placed(clerk, rider, room, out_of=unit.id, text=f"{rider} scrambles clear.")
        else:
            remove(state, clerk, rider, Fate.WITH_TRANSPORT, by)


def leave_out(state: State, clerk: Clerk, piece: str, units: Sequence[Unit], text: str) -> None:
    """Models that never reach the table count as lost."""
    state.fates |= {unit.id: Fate.ROUTED for unit in units}
    state.tell(clerk, "left-out", piece=piece, models=[unit.id for unit in units], text=text)


def _gets_out(state: State, clerk: Clerk, rider: Unit, fate: Fate) -> bool:
    """Those of a transport that merely flees are put down beside it."""
    return fate is Fate.ROUTED or basic_save(state, clerk, rider) or _is_spared(state, clerk, rider)


def basic_save(state: State, clerk: Clerk, unit: Unit) -> bool:
    """Whether a model passes its own save, if it has one, with no modifier."""
    return roll_save(state, clerk, unit, unit.troop.basic_save)


def roll_save(state: State, clerk: Clerk, unit: Unit, needs: int | None) -> bool:
    """A 1 does not always fail, so no die is rolled for a save that cannot fail, or pass."""
    if needs is None or needs > 6:
        return False
    dice = clerk.rolls(needs > 1)
    saved = not dice or dice[0] >= needs
    thrown = f" ({dice[0]}, needing {needs})" if dice else ""
    text = f"{unit} {'saves' if saved else 'fails its save'}{thrown}."
    state.tell(clerk, "save", model=unit.id, needs=needs, dice=dice, saved=saved, text=text)
    return saved
