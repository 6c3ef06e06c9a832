"""Vehicles that drive at stands in the open ("Vehicle Overruns")."""

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking
from sim.engine.paths import Path
from sim.games.epic1 import contacts
from sim.games.epic1.advanced import calls, heroics
from sim.games.epic1.damage import save
from sim.games.epic1.field import Field
from sim.games.epic1.forces import Unit
from sim.games.epic1.kernels.kinds import STAND
from sim.games.epic1.odds import Cover
from sim.games.epic1.rulings import cover_of
from sim.games.epic1.state import State
from sim.games.epic1.terms import Fate, Status


def caf_of(field: Field, unit: Unit) -> int:
    """A model's close assault factor, with its commander's."""
    return unit.card.caf + field.has(unit, Status.COMMANDER)


def along(state: State, vehicle: Unit, path: Path) -> list[tuple[float, Unit]]:
    """The enemy stands that a path strikes or ends against, each with the mark of first contact."""
    found = contacts.all_struck(state, vehicle, path, STAND)
    before = contacts.enemies_touched(state, vehicle, path[0])
    for enemy in contacts.enemies_touched(state, vehicle, path[-1]):
        if enemy.card.infantry and enemy not in before:
            found.setdefault(enemy, len(path) - 1.0)
    return [(mark, u) for u, mark in found.items() if cover_of(state, u, False) is not Cover.HARD]


def overrun(state: State, clerk: Clerk, vehicle: Unit, stand: Unit) -> Asking[None]:
    """Each rolls 2D6, the vehicle first. The lower must save, and on a tie both must."""
    if stand.id not in state.poses or state.has(stand, Status.FROZEN):
        return
    calls.lose(state, clerk, stand, "it is overrun")
    taken_out = yield from heroics.take_out(state, clerk, stand)
    dice = clerk.rolls(4)
    scores = [sum(dice[:2]) + vehicle.card.overrun, sum(dice[2:]) + caf_of(state, stand)]
    text = f"{vehicle} overruns {stand}: {scores[0]} against {scores[1]}."
    fields = {"model": vehicle.id, "target": stand.id, "dice": dice, "scores": scores}
    clerk.write("overran", state.turn, **fields, text=text)
    if scores[1] <= scores[0]:
        save(state, clerk, stand, Fate.OVERRUN, vehicle)
    if count := (scores[0] <= scores[1]) + taken_out:
        save(state, clerk, vehicle, Fate.OVERRUN, stand, count=count)
