"""Objectives, victory points and the end of a battle ("Assault Victory Points")."""

from geometry import TOLERANCE
from sim.engine.clerk import Clerk
from sim.engine.endings import declare
from sim.games.epic2 import sight
from sim.games.epic2.forces import Card
from sim.games.epic2.kernels import kinds
from sim.games.epic2.state import State
from sim.games.epic2.terms import Marker, MarkerKind, Status

OBJECTIVE_POINTS, OBJECTIVE_REACH = 5, 15.0


def points_to_win(army_points: int) -> int:
    """
    >>> [points_to_win(points) for points in (0, 1000, 1001, 3000)]
    [30, 30, 35, 40]
    """
    return 30 + 5 * max((army_points - 1) // 1000, 0)


def holder(state: State, objective: Marker) -> str:
    """The side of the nearest model that can claim it; nobody if that is in doubt or in a fight."""
    near = sight.near(state, sight.spot(state, objective.pose.at), OBJECTIVE_REACH, kinds.ANY_LOW)
    gaps = {unit: gap for unit, gap in near.items() if not state.has(unit, Status.FALLING_BACK)}
    if not gaps:
        return objective.side
    nearest = [unit for unit, gap in gaps.items() if gap <= min(gaps.values()) + TOLERANCE]
    sides = {state.side_of(unit) for unit in nearest}
    return "" if len(sides) > 1 or sight.contacts(state).keys() >= {*nearest} else sides.pop()


def claim_objectives(state: State, clerk: Clerk) -> None:
    for objective in state.markers_of(MarkerKind.OBJECTIVE):
        if (side := holder(state, objective)) != objective.side:
            who = state.scenario.name_of(side) if side else "Nobody"
            state.tell_marker(
                clerk, objective._replace(side=side), text=f"{who} now holds {objective.id}."
            )


def given_up(state: State, card: Card) -> int:
    """The victory points that a card has given the enemy."""
    if card.id in state.broken:
        return card.figures.victory_points
    return sum(state.forces.bounty_for(card, u) for u in card.members if u.id in state.fates)


def points(state: State) -> dict[str, int]:
    """In an assault the defender scores double for cards, and the attacker for objectives."""
    defender, scored = state.scenario.data.defender, {}
    for side in state.forces.sides:
        cards = sum(
            given_up(state, card) for card in state.forces.cards.values() if card.side != side
        )
        held = OBJECTIVE_POINTS * len(state.markers_of(MarkerKind.OBJECTIVE, side))
        scored[side] = cards * (2 if side == defender else 1) + held * (
            1 if defender in (None, side) else 2
        )
    return scored


def check(state: State, clerk: Clerk) -> None:
    scenario, scored = state.scenario, points(state)
    tally = ", ".join(f"{scenario.name_of(side)} {total}" for side, total in scored.items())
    text = f"Victory points: {tally}, of {scenario.to_win}."
    state.tell(clerk, "points", points=scored, to_win=scenario.to_win, text=text)
    leader = max(scored, key=scored.__getitem__) if len(set(scored.values())) > 1 else None
    detachments = state.forces.detachments.values()
    left = {d.side for d in detachments if d.id in state.hidden or state.survivors(d.id)}
    won, gone = leader and scored[leader] >= scenario.to_win, len(left) < 2
    if won or gone or state.turn >= scenario.data.turn_limit:
        why = f"{'' if won or not gone else 'an army is destroyed; '}victory points {tally}"
        name = leader and scenario.name_of(leader)
        declare(state, clerk, leader, name, why, scored, not (won or gone))


def concede(state: State, clerk: Clerk, side: str) -> None:
    winner, names = state.forces.enemy(side), state.scenario.name_of
    declare(state, clerk, winner, names(winner), f"conceded by {names(side)}", points(state))
