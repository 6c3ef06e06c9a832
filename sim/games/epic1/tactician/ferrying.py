"""When infantry ride, and when they get out."""

from collections.abc import Sequence
from typing import Any

from sim.engine.decisions import Decision
from sim.games.epic1.candidates import nearest_enemies
from sim.games.epic1.forces import Unit
from sim.games.epic1.infantry import walks
from sim.games.epic1.tactician import errands
from sim.games.epic1.tactician.objectives import Objective
from sim.games.epic1.tactician.outlook import Outlook
from sim.games.epic1.tactician.scoring import standing_at
from sim.games.epic1.terms import Order

# Stands get out this near the enemy, or at a greater risk than this to their transport.
_NEAR, _TOO_HOT = 32.0, 0.1
# A lift pays only when the objective is further off than this.
_LONG_WALK = 55.0
_SIDES = 4
HAILING = 16.0
"""How near a transport must be to be worth asking for a lift."""


def _carriers(outlook: Outlook, detachment: str) -> list[Unit]:
    state = outlook.state
    seats = (state.aboard.get(stand.id) for stand in state.survivors(detachment))
    return [state.forces.units[model] for model in dict.fromkeys(seats) if model]


def wants_out(outlook: Outlook, detachment: str, onward: complex = 0j) -> bool:
    """Whether a detachment has ridden far enough, were its unmoved transports to go further."""
    state, carriers = outlook.state, _carriers(outlook, detachment)
    if state.members(detachment) or not carriers:
        return True
    if errands.exit_for(outlook, state.survivors(detachment)[0]):
        return False
    poses = [state.poses[vehicle.id] for vehicle in carriers]
    ends = standing_at(state, carriers, [poses])
    began = (state.at_turn_start or state.board).layout.figures["at"]
    for row, vehicle, pose in zip(ends, carriers, poses, strict=True):
        row["at"] += onward * (pose.at == began[vehicle.figure])
    if any(map(outlook.must_escape, carriers)):
        return True
    enemies = [state.poses[each.id].at for each in nearest_enemies(state, carriers[0], 1)]
    near = any(abs(ends["at"] - at).min() < _NEAR for at in enemies)
    return near or bool(outlook.weigh(carriers, Order.ADVANCE, ends)[1].max() > _TOO_HOT)


def riding_order(outlook: Outlook, stands: Sequence[Unit]) -> Order:
    """An order that lets passengers get out. Heavy weapons cannot fire that turn anyway."""
    return Order.CHARGE if stands[0].card.jump_packs or not outlook.enemies else Order.ADVANCE


def best_drops(outlook: Outlook, decision: Decision) -> Any:
    """Everyone out at the end of the move; or at its start, if the way is under fire."""
    state, path = outlook.state, decision.facts["path"]
    stands = [state.forces.units[model] for model in decision.facts["models"]]
    if not wants_out(outlook, stands[0].detachment, path[-1].at - path[0].at):
        return ()
    assert decision.subject is not None
    vehicle = state.forces.units[decision.subject]
    risks = outlook.weigh(
        [vehicle], Order.ADVANCE, standing_at(state, [vehicle], [path[:1], path[-1:]])
    )[1]
    early = risks[0, 1] > max(risks[0, 0], 2 * _TOO_HOT) and not state.members(stands[0].detachment)
    mates = [state.poses[unit.id].at for unit in state.members(stands[0].detachment)]

    def merit(drops: Any) -> tuple[int, float]:
        if not drops:
            return 0, 0.0
        if mates:
            return len(drops), -min(abs(drops[0].pose.at - at) for at in mates)
        return len(drops), -drops[0].mark if early else drops[0].mark

    # Finding room is slow, so it stops once there is enough choice with room for everyone.
    makers, found = decision.proposals(), []
    for make in reversed(makers) if early else makers:
        if decision.allows(drops := tuple(make())):
            found.append(drops)
        if sum(len(each) == len(stands) for each in found) >= (_SIDES if mates else 1):
            break
    return max(found, key=merit)


def lift_for(outlook: Outlook, stands: Sequence[Unit]) -> set[str]:
    """The detachments of transports that some stands, far from the fight, could all board now."""
    state = outlook.state
    # A tank that can fight other tanks has better things to do.
    guns = state.forces.armoury.guns
    own = (unit for unit in state.units_of(outlook.side) if unit.card.carries)
    friends = [unit for unit in own if all(gun.at_infantry for gun in guns[unit.card.id])]
    at = state.poses[stands[0].id].at
    near = [unit for unit in friends if abs(state.poses[unit.id].at - at) < HAILING]
    if sum(unit.card.carries - len(state.passengers(unit)) for unit in near) < len(stands):
        return set()
    if not outlook.enemies or Objective(outlook, stands).from_here[0][0] < _LONG_WALK:
        return set()
    trial = state.copy()
    trial.orders |= {
        unit.detachment: Order.FIRST_FIRE for unit in near if unit.detachment not in state.orders
    }
    plan = walks.embarking(trial, stands, Order.ADVANCE)
    if len(plan) < len(stands):
        return set()
    return {state.forces.units[str(move.into)].detachment for move in plan}
