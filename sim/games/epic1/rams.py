"""Ramming ("Rams")."""

import itertools
from functools import lru_cache

from sim.engine.clerk import Clerk
from sim.engine.errors import IllegalAnswerError
from sim.engine.paths import Path
from sim.games.epic1.cards import Card
from sim.games.epic1.damage import remove, save
from sim.games.epic1.forces import Unit
from sim.games.epic1.kernels.kinds import VEHICLE
from sim.games.epic1.kernels.manoeuvres import AGAINST_IT
from sim.games.epic1.limits import struck_enemy
from sim.games.epic1.manoeuvres import Moves, wishes_towards
from sim.games.epic1.state import State
from sim.games.epic1.terms import Fate, Order

UNSCATHED = 3
"""The lead by which the winner of a ram escapes all damage."""


def check_priority(state: State, rammer: Unit, path: Path) -> None:
    """A ram is an attack: refuse one on a spared model while a preferred one could be rammed."""
    priority = state.scenario.rules_for(rammer.side).priority
    if not (priority and rammer.card.id == priority.firer):
        return
    target = struck_enemy(state, rammer, path, VEHICLE)
    if not (target and target.card.id == priority.spare):
        return
    preferred = [enemy for enemy in state.enemies_of(rammer) if enemy.card.id == priority.prefer]
    points = [state.poses[enemy.id].at for enemy in preferred]
    wishes = wishes_towards(state, [rammer], Order.CHARGE, points, AGAINST_IT)
    reached = Moves(state, [rammer], Order.CHARGE, wishes).ends["touching"]
    for enemy in preferred:
        if enemy.figure in reached:
            fault = f"{rammer.id} may not ram {target.id} when it could ram {enemy.id}"
            raise IllegalAnswerError("Special Rules", fault)


def ram(state: State, clerk: Clerk, rammer: Unit, target: Unit) -> None:
    """Each player rolls, the rammer first, and adds the other vehicle's armour rating."""
    dice = clerk.rolls(2)
    scores = [dice[0] + target.card.armour, dice[1] + rammer.card.armour]
    text = f"{rammer} rams {target}: {scores[0]} against {scores[1]}."
    clerk.write(
        "rammed", state.turn, model=rammer.id, target=target.id, dice=dice, scores=scores, text=text
    )
    lead = scores[0] - scores[1]
    winner, loser = (rammer, target) if lead >= 0 else (target, rammer)
    if lead:
        remove(state, clerk, loser, Fate.RAMMED, winner)
    if abs(lead) < UNSCATHED:
        save(state, clerk, winner, Fate.RAMMED, loser)
    if not lead:
        save(state, clerk, loser, Fate.RAMMED, winner)


@lru_cache(maxsize=256)
def odds(rammer: Card, target: Card) -> tuple[float, float]:
    """The chances that a ram wrecks its target, and that it wrecks the rammer."""
    leads = [
        mine + target.armour - theirs - rammer.armour
        for mine, theirs in itertools.product(range(1, 7), repeat=2)
    ]

    def wrecked(card: Card, lead: int) -> float:
        return 1.0 if lead < 0 else (card.save - 1) / 6 if lead < UNSCATHED else 0.0

    return (
        sum(wrecked(target, -lead) for lead in leads) / len(leads),
        sum(wrecked(rammer, lead) for lead in leads) / len(leads),
    )
