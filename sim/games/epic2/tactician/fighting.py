"""The smaller choices of combat: hit grids, blows, the initiative, the howl and the Waaagh!"""

from collections.abc import Sequence

from sim.engine.decisions import Decision
from sim.games.epic2 import auras, sight
from sim.games.epic2.assault import mines
from sim.games.epic2.characters import HOWL_REACH
from sim.games.epic2.sequence import stage_of
from sim.games.epic2.tactician import odds, ordering, storming
from sim.games.epic2.tactician.outlook import Group, Outlook
from sim.games.epic2.tactician.scoring import Scorer
from sim.games.epic2.terms import Order, Shot
from sim.games.epic2.titans.grids import Square
from sim.games.epic2.titans.melee import WRECKER_SAVE

_BLOWS = ("topple", "burn", "grab", "strike")
_LATE = 3
_MOB = 3
"""So many Orks that are fighting, or running, are worth the Waaagh!"""


def best_aim(outlook: Outlook, decision: Decision, volley: Sequence[Shot]) -> Square:
    """The weapon is the last of its own `volley` to have fired; or else a wrecker or a mine."""
    state, squares, stage = outlook.state, decision.facts["options"], stage_of(outlook.state)
    troop = state.forces.units[str(decision.subject)].troop
    shots = [s for s in volley if s.target == decision.subject and s[:2] in state.fired]
    save: int | None
    save, rolls = (WRECKER_SAVE, 2) if stage == "opening blows" else (mines.ATTACK.save, 1)
    damage = 0
    if shots and stage.endswith("segment"):
        fire = state.forces.units[shots[-1].model].troop.gun(*shots[-1][1:3]).fire
        save = None if fire.effect in ("warp", "trident") else fire.save
        damage, rolls = 6 if fire.effect == "trident" else fire.damage, 1 + (fire.effect == "warp")
    worths = odds.aims(troop, odds.aspect_showing(troop, squares), save, damage, rolls)
    best: Square = max(squares, key=lambda square: worths.get(square, 0.0))
    return best


def best_strike(outlook: Outlook, decision: Decision) -> Square:
    titan = outlook.state.forces.units[str(decision.subject)]
    lost = outlook.state.conditions[titan.id].destroyed
    best: Square = max(
        decision.facts["options"],
        key=lambda square: odds.wound(titan.troop, square.part) / (1 + (square.part in lost)),
    )
    return best


def best_blow(outlook: Outlook, decision: Decision) -> str:
    return str(min(decision.facts["options"], key=_BLOWS.index))


def next_attacker(outlook: Outlook, decision: Decision) -> str:
    """The cheapest goes first, since each that follows has another die."""
    units = outlook.state.forces.units
    return str(min(decision.facts["options"], key=lambda name: outlook.worth(units[name])))


def best_wreck(outlook: Outlook, decision: Decision) -> str:
    units = outlook.state.forces.units
    return str(max(decision.facts["options"], key=lambda name: outlook.worth(units[name])))


def best_building(outlook: Outlook, decision: Decision) -> str | None:
    """One with the enemy in it. Terminators will also storm an empty one, to hold it."""
    pieces = outlook.state.ground.pieces
    held = {n: storming.garrison(outlook, pieces[n]) for n in decision.facts["options"] if n}
    best: str = max(held, key=held.__getitem__)
    return best if held[best] > 0 or decision.topic == "storm" else None


def _gain(outlook: Outlook, group: Group, rate: float) -> float:
    charges = Scorer(outlook, group, None).charges(ordering.charge_reach(group, rate))
    return charges[0][0] if charges else 0.0


def first_mover(outlook: Outlook, decision: Decision) -> str:
    """Moving second sees where the enemy has gone. Moving first pins it, and shoots first."""
    orders, groups = outlook.state.orders, outlook.own.values()
    pinning = sum(
        max(_gain(outlook, g, 2), 0) for g in groups if orders.get(g.name) is Order.CHARGE
    )
    standing = sum(g.worth for g in groups if orders.get(g.name) is Order.FIRST_FIRE)
    eager = pinning > 1 or standing > 0.7 * sum(group.worth for group in groups)
    return outlook.side if eager else outlook.enemy


def howls(outlook: Outlook, decision: Decision) -> str | None:
    """When most packs that hear it would reach a fight that they should win; or, late, to run."""
    ragnar = outlook.own[outlook.state.forces.units[str(decision.subject)].detachment]
    packs = [
        group
        for group in outlook.own.values()
        if auras.is_wolf(group.lead)
        and not (group.lead.can("restraint") or group.lead.can("command"))
        if abs(group.at - ragnar.at) < HOWL_REACH + group.spread
    ]
    late, orders = outlook.state.turn >= _LATE, outlook.state.orders
    keen = [
        _gain(outlook, group, 3) > 0.03 * group.worth
        or (late and not group.riding and orders[group.name] is not Order.FIRST_FIRE)
        for group in packs
    ]
    return "howl" if keen and 2 * sum(keen) >= len(keen) else None


def joiners(outlook: Outlook, decision: Decision) -> list[str]:
    return [name for name in decision.facts["options"] if _gain(outlook, outlook.own[name], 3) > 1]


def calls_waaagh(outlook: Outlook, decision: Decision) -> str | None:
    """To rally a mob, or just before a big fight, when first fire is past and loses nothing."""
    state, stage = outlook.state, stage_of(outlook.state)
    orks = [u for u in state.units_of(outlook.side) if u.troop.army == "orks"]
    if stage.endswith("close combat"):
        return "waaagh" if sum(unit in outlook.contacts for unit in orks) >= _MOB else None
    running = sum(unit.detachment in state.shaken for unit in orks)
    return "waaagh" if running >= _MOB and stage.endswith("orders") else None


def risers(outlook: Outlook, decision: Decision) -> list[str]:
    """Skimmers pop up when there is an enemy in range that they cannot see."""
    state, found = outlook.state, []
    for name in decision.facts["options"]:
        group = outlook.own[name]
        source, wanted = sight.stance(state, group.lead), state.enemy_kinds(group.lead)
        near = sight.near(state, source, group.reach, wanted)
        found += [name] * any(not sight.sees(state, group.lead, foe) for foe in near)
    return found
