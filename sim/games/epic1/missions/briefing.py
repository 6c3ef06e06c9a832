"""Before a random scenario ("Base Force Level", "Objectives", "Setting Up the Titans")."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, Decision, Kind, as_list, one_of, option_among, ready
from sim.engine.errors import IllegalAnswerError
from sim.games.epic1 import deployment, over_the_top, points, scenery
from sim.games.epic1.missions import spies
from sim.games.epic1.missions.objectives import OBJECTIVES, Aim, Mission, Role, points_for
from sim.games.epic1.schema import ObjectivesSchema
from sim.games.epic1.state import State

RULE = "Random Scenarios"


def _given(state: State) -> ObjectivesSchema:
    assert state.scenario.data.objectives is not None
    return state.scenario.data.objectives


def draw_objectives(state: State, clerk: Clerk) -> Asking[None]:
    """The winner of a roll-off picks its role, and each side draws from its own cup."""
    given, forces = _given(state), state.forces
    if (attacker := given.attacker) is None:
        winner = scenery.roll_off(state, clerk)
        role = yield from one_of(winner, "role", None, list(Role), RULE)
        attacker = winner if role is Role.ATTACKER else forces.enemy(winner)
    state.first_player = attacker
    name, base = state.scenario.name_of(attacker), given.base_force_level
    text = f"{name} attacks, at a base force level of {base}."
    clerk.write("roles", state.turn, attacker=attacker, base_force_level=base, text=text)
    for side, role in zip(state.players, Role, strict=True):
        cup = given.cup(role)
        if not state.town.buildings:  # the spy would have nowhere to hide
            cup = [each for each in cup if Aim.SPY_HOME not in OBJECTIVES[role][each].major] or cup
        objective = OBJECTIVES[role][counter := cup[_draw(clerk, len(cup))]]
        mission = Mission(role, counter, points_for(base, objective.force_level))
        state.missions = {**state.missions, side: mission}
        by = state.scenario.name_of(side)
        text = f"Drawn by {by}: {objective.name}, for {mission.points} points."
        facts = {"side": side, "objective": counter, "points": mission.points}
        clerk.write("objective", state.turn, **facts, seen_by=[side], text=text)


def _draw(clerk: Clerk, count: int) -> int:
    """One of up to 36 counters, by two dice. A throw that would favour some is made again."""
    while count > 1:
        first, second = clerk.rolls(2)
        if (number := 6 * (first - 1) + second - 1) < 36 - 36 % count:
            return number % count
    return 0


def _picked_with(state: State) -> dict[str, list[str]]:
    """Each detachment that can be picked, with itself and any that ride in it."""
    units, picked = state.forces.units, dict[str, list[str]]()
    for each in state.forces.detachments.values():
        lead = units[each.seats[0]].detachment if deployment.rides(state, each) else each.id
        picked.setdefault(lead, []).append(each.id)
    return picked


def _with_passengers(state: State, names: Sequence[str]) -> list[str]:
    picked = _picked_with(state)
    everyone = {each for name in names for each in picked[name]}
    return [name for name in state.forces.detachments if name in everyone]


def _cost(state: State, side: str) -> Callable[[Sequence[str]], int]:
    """What some of a side's detachments come to, with their passengers and missiles."""
    data, budget = state.scenario.data, state.missions[side].points
    listed = {name: given for name, _, given in points.named(data, side)}
    prices = {name: points.price(data, given) for name, given in listed.items()}
    missiles = {name: points.missile_cost(data, given) for name, given in listed.items()}
    bonus = budget // 10 * _given(state).missile_bonus
    picked = _picked_with(state)

    def cost(names: Sequence[str]) -> int:
        everyone = [each for name in names for each in picked.get(name, ())]
        on_missiles = sum(missiles[name] for name in everyone)
        return sum(prices[name] for name in everyone) + max(on_missiles - bonus, 0)

    return cost


def _picking(state: State, side: str, topic: str, budget: int, leeway: int = 0) -> Decision:
    """Some detachments within a budget. A side that can afford none may have its cheapest."""
    cost, options = _cost(state, side), [each.id for each in deployment.waiting(state, side)]
    prices = {name: cost([name]) for name in options}
    most = max(budget + leeway, min(prices.values()))

    def check(answer: Any) -> tuple[str, ...]:
        named = {option_among(each, options, RULE) for each in as_list(answer, "a force")}
        chosen = tuple(name for name in options if name in named)
        if not chosen:
            raise IllegalAnswerError(RULE, "name at least one detachment")
        if (total := cost(chosen)) > most:
            raise IllegalAnswerError(RULE, f"that costs {total} points, limit {most}")
        return chosen

    dearest = sorted(options, key=lambda name: -prices[name])

    def filled(first: int) -> list[str]:
        chosen: list[str] = []
        for name in dearest[first:] + dearest[:first]:
            chosen += [name] * (cost([*chosen, name]) <= budget)
        return chosen

    def proposals() -> list[Callable[[], Any]]:
        """The one that leaves least unspent comes first."""
        others = (partial(filled, n) for n in range(len(options)))
        return [partial(_fullest, prices, budget), *others, *ready([dearest[-1:]])]

    facts = {"options": options, "prices": prices, "points": budget}
    return Decision(Kind.SOME_OF, side, topic, None, check, proposals, facts, secret=True)


def _fullest(prices: Mapping[str, int], budget: int) -> tuple[str, ...]:
    """
    >>> _fullest({"a": 900, "b": 630, "c": 360}, 1000)
    ('b', 'c')
    """
    # Bit n of `sums` is set if some of the detachments so far cost n points.
    sums, within, gains = 1, (2 << budget) - 1, []
    for name, price in prices.items():
        if price <= budget and (gain := sums << price & within & ~sums):
            sums |= gain
            gains.append((name, gain))
    left, chosen = sums.bit_length() - 1, []
    for name, gain in reversed(gains):
        if gain >> left & 1:
            left -= prices[name]
            chosen.append(name)
    return tuple(reversed(chosen))


def enlist(state: State, clerk: Clerk) -> Asking[None]:
    """One side picks its force, the part of it that starts on the table, and who has any cargo."""
    side = state.pending.pop(0)
    mission, leeway = state.missions[side], max(points.OVER_THE_TOP)
    picking = _picking(state, side, "enlist", mission.points, leeway)
    force = _with_passengers(state, (yield picking))
    left_out = set(state.reserves_of(side)).difference(force)
    state.reserves = [name for name in state.reserves if name not in left_out]
    cost = _cost(state, side)(force)
    text = f"Fielded by {state.scenario.name_of(side)}: {', '.join(force)}, for {cost} points."
    facts = {"side": side, "detachments": force, "cost": cost}
    clerk.write("enlisted", state.turn, **facts, seen_by=[side], text=text)
    if (over := cost - max(mission.points, min(picking.facts["prices"].values()))) > 0:
        yield from over_the_top.roll(state, clerk, side, over)

    mission = mission._replace(force=tuple(force := state.reserves_of(side)))
    state.missions = {**state.missions, side: mission}
    if (reserves := mission.objective.reserves) and len(force) > 1:
        first = yield _picking(state, side, "vanguard", round(mission.points * reserves.share))
        starts = _with_passengers(state, first)
        mission = mission._replace(held_back=tuple(name for name in force if name not in starts))
    able = [name for name in force if spies.may_carry(state, name)]
    if mission.wants(Aim.CARGO_THROUGH) and able:
        carrier = yield from one_of(side, "cargo", None, able, "Convoy", secret=True)
        mission = mission._replace(
            carrier=carrier, bearers=state.forces.detachments[carrier].members
        )
    state.missions = {**state.missions, side: mission}
