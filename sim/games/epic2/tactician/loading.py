"""Choosing the rounds for a Gargant's guns."""

import math
from collections.abc import Sequence

from sim.engine.decisions import Decision
from sim.games.epic2 import dice
from sim.games.epic2.forces import Unit
from sim.games.epic2.tactician import odds
from sim.games.epic2.tactician.outlook import Outlook
from sim.games.epic2.tactician.valuation import SHIELD, death_chance
from sim.games.epic2.troops import Gun


def best_round(outlook: Outlook, decision: Decision) -> str:
    """What to load: whichever would do most to an enemy that will be in range."""
    state = outlook.state
    gargant = state.forces.units[str(decision.subject)]
    at = state.poses[gargant.id].at

    def worth(gun: Gun) -> float:
        near = [foe for foe in outlook.foes if abs(foe.at - at) < gun.reach + 10]
        return max((_round_against(outlook, gun, foe.afoot) for foe in near), default=0.0)

    guns = [gun for gun in gargant.troop.guns if gun.mode in decision.facts["options"]]
    return str(max(guns, key=worth).mode)


def _round_against(outlook: Outlook, gun: Gun, foes: Sequence[Unit]) -> float:
    fire, troop, prize = gun.fire, foes[0].troop, outlook.worth(foes[0])
    hit = dice.hit_chance(dice.barrage_score(fire.points) if fire.points else fire.to_hit or 5)
    if not troop.giant:
        width = outlook.state.forces.data.templates[fire.template].width
        caught = {"barrage": width / 2, "ball": 2, "chainshot": 0}.get(fire.effect, 1)
        return hit * min(caught, len(foes)) * death_chance(troop, fire.save) * prize
    shields = outlook.state.conditions[foes[0].id].shields
    if fire.effect == "chainshot":
        return (
            hit
            * prize
            * odds.wound(troop, "legs", fire.damage)
            * (not troop.gargant)
            / math.pow(1 + shields, 1.5)
        )
    if fire.effect == "ball":
        return hit * prize * (SHIELD * shields + odds.wound(troop, "legs") / 2)
    return hit * prize * (SHIELD + odds.best_aim(troop, "front", fire.save)) / 2
