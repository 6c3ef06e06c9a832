"""What coming to grips is worth, and the choices within a close combat."""

from collections.abc import Sequence

from sim.engine.decisions import Decision
from sim.engine.odds import contest
from sim.games.epic1 import odds, rams
from sim.games.epic1.forces import Unit
from sim.games.epic1.infantry.close_combat import SECONDARY, factors
from sim.games.epic1.infantry.overruns import caf_of
from sim.games.epic1.state import State
from sim.games.epic1.tactician.outlook import Outlook
from sim.games.epic1.terms import Order

# An engaged enemy does little shooting, which is worth this share of it.
_SILENCED = 0.15
# The share of a Titan that a ram on its legs can be expected to take.
_LEG_DAMAGE = 0.02


def chances(mine: Unit, enemy: Unit, edge: int) -> tuple[float, float]:
    """The chances that a contest of 2D6 destroys the enemy, and that it destroys the model."""
    wins, ties, loses = contest(edge)
    kills = (wins + ties) * odds.failure_chance(enemy.card.save)
    return kills, (loses + ties) * odds.failure_chance(mine.card.save)


def edge(state: State, mine: Unit, order: Order, enemy: Unit) -> int:
    """How much more a model adds to its dice in a close assault than its enemy does."""
    own, theirs = factors(state, [mine], enemy, order), factors(state, [enemy], mine)
    return sum(own.values()) - sum(theirs.values())


def _exchange(outlook: Outlook, mine: Unit, enemy: Unit, lead: int) -> float:
    """The worth that a contest should destroy, less what it should cost."""
    kills, dies = chances(mine, enemy, lead)
    return kills * outlook.worth(enemy) - outlook.caution * dies * outlook.worth(mine)


def assault(outlook: Outlook, mine: Unit, order: Order, enemy: Unit, friends: float = 1.0) -> float:
    """A close assault, by one of so many `friends` for each enemy."""
    if enemy.card.titan:
        return 0.0
    lead = edge(outlook.state, mine, order, enemy) + round(SECONDARY * (friends - 1))
    return (_exchange(outlook, mine, enemy, lead) + _SILENCED * outlook.worth(enemy)) / friends


def impact(outlook: Outlook, vehicle: Unit, target: Unit) -> float:
    """A ram; or an overrun, and the close assault that may follow it."""
    if target.card.titan:
        return _LEG_DAMAGE * outlook.worth(target) - outlook.worth(vehicle)
    if target.card.infantry:
        lead = vehicle.card.overrun - caf_of(outlook.state, target)
        later = assault(outlook, vehicle, Order.CHARGE, target)
        return _exchange(outlook, vehicle, target, lead) + later / 2
    wrecks, wrecked = rams.odds(vehicle.card, target.card)
    return wrecks * outlook.worth(target) - outlook.caution * wrecked * outlook.worth(vehicle)


def odds_against(stands: Sequence[Unit], enemies: Sequence[Unit]) -> float:
    """How many stands there would be for each enemy, within reason."""
    return min(max(len(stands) / max(len(enemies), 1), 1.0), 2.0)


def best_primary(outlook: Outlook, decision: Decision) -> str:
    """The best fighter, and of those the one that can best be spared."""
    state = outlook.state
    units = [state.forces.units[model] for model in decision.facts["options"]]
    return max(units, key=lambda unit: (caf_of(state, unit), -outlook.worth(unit))).id
