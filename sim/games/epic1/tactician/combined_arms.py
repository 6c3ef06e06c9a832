"""Titans' missiles, and what Titans and small models do to each other at close quarters."""

from typing import Any

from sim.engine.decisions import Decision
from sim.games.epic1.tactician.outlook import Outlook
from sim.games.epic1.tactician.princeps import FAR_FROM_FRIENDS
from sim.games.epic1.titans import clinches, underfoot


def best_stomps(outlook: Outlook, decision: Decision) -> list[str]:
    """The dearest enemies. Those under an enemy Titan that runs wild are friends."""
    met = (outlook.state.forces.units[model] for model in decision.facts["options"])
    units = [unit for unit in met if unit.side != outlook.side]
    return [unit.id for unit in sorted(units, key=outlook.worth)[-decision.facts["most"] :]]


def best_spray(outlook: Outlook, decision: Decision) -> Any:
    """The widest."""
    return decision.menu[0]


def best_launch(outlook: Outlook, decision: Decision) -> Any:
    """At the dearest target that the missile can harm, and that has no friend beside it."""
    state, effect = outlook.state, decision.facts["gun"].mount.missile
    friends = [state.poses[unit.id].at for unit in state.units_of(outlook.side)]

    def value(launch: Any) -> float:
        if launch is None or not isinstance(launch.target, str):
            return 1.0 if launch is None else 0.0
        target, at = state.forces.units[launch.target], state.poses[launch.target].at
        shielded = target.card.titan is not None and state.titans[target.id].shields > 0
        crowded = (
            effect not in ("warp", "haywire")
            and min(abs(at - each) for each in friends) < FAR_FROM_FRIENDS
        )
        return 0.0 if crowded or (effect == "haywire" and shielded) else outlook.worth(target)

    return max(decision.menu, key=value)


def best_scaling(outlook: Outlook, decision: Decision) -> Any:
    """Only a Titan that stands still is worth the climb, with the last and heaviest option."""
    state, stand = outlook.state, outlook.state.forces.units[str(decision.subject)]
    rooted = underfoot.cannot_move(state, clinches.opponents(state, stand)[0])
    return decision.facts["options"][-1] if rooted else None
