"""How a battle ends ("Ending the Game", and each scenario's victory conditions)."""

from sim.engine.clerk import Clerk
from sim.engine.endings import declare
from sim.games.epic1.contacts import walls_touched
from sim.games.epic1.missions import verdict
from sim.games.epic1.state import State
from sim.games.epic1.terms import Fate


def points(state: State) -> dict[str, int]:
    """Each side's victory points: the battle ratings of the enemies that are destroyed."""
    if state.missions:
        return verdict.points(state)
    forces = state.forces
    scored = {side: state.scenario.rules_for(side).bonus_points for side in forces.sides}
    for model, fate in state.fates.items():
        unit = forces.units[model]
        counts = (
            forces.options.leavers_score and not state.scenario.rules_for(unit.side).may_withdraw
        )
        lost = fate.destroyed or (counts and fate is not Fate.STRUCK_OFF)
        if fate is Fate.ESCAPED and state.scenario.rules_for(unit.side).breakthrough_scores:
            scored[unit.side] += unit.card.rating
        elif lost and not (unit.card.infantry and state.scenario.data.only_vehicles_count):
            scored[forces.enemy(unit.side)] += unit.card.rating
    return scored


def check(state: State, clerk: Clerk, end_of_turn: bool = False) -> None:
    """End the battle if it is decided. Reinforcements that are still to come count as present."""
    if state.turn == 0 or state.result:
        return
    present = [side for side in state.forces.sides if state.in_play(side)]
    counted = [side for side in present if _has_what_counts(state, side)]
    out_of_turns = end_of_turn and state.turn >= state.scenario.data.turn_limit
    kind = state.scenario.data.victory
    if kind == "objectives":
        decided = len(present) < 2 and not any(verdict.has_errand(state, s) for s in present)
        winner, why = verdict.debrief(state, clerk) if decided or out_of_turns else (None, "")
    elif kind == "escape":
        decided, winner, why = _escape(state)
    elif end_of_turn and _holds(state):
        decided, winner = True, state.holder
        why = f"it has held {state.scenario.data.objective} for a whole turn"
    elif kind == "points":
        # With the field to themselves, those who score by breaking through have yet to do so.
        running = any(state.scenario.rules_for(side).breakthrough_scores for side in present)
        decided = (len(present) < 2 and not running) or not counted
        winner, why = _on_points(state)
    else:
        decided, winner = len(counted) < 2, counted[0] if len(counted) == 1 else None
        last = "the last with a vehicle" if counted != present else "the last on the table"
        why = ("none is left", last, "both sides remain")[len(counted)]
    if decided or out_of_turns:
        _end(state, clerk, winner, why, not decided)


def _has_what_counts(state: State, side: str) -> bool:
    return not state.scenario.data.only_vehicles_count or any(
        unit.side == side and not unit.card.infantry and unit.id not in state.fates
        for unit in state.forces.units.values()
    )


def in_objective(state: State) -> str | None:
    """The side that has a stand in the objective, if there is one."""
    objective = state.scenario.data.objective
    return next((stand.side for stand in state.occupants(objective)), None) if objective else None


def _holds(state: State) -> bool:
    """Whether a side has been in the objective all turn, and no enemy stand touches it now."""
    if state.holder is None or in_objective(state) != state.holder:
        return False
    stands = [u for u in state.units_of(state.forces.enemy(state.holder)) if u.card.infantry]
    objective = state.scenario.data.objective
    return not any(objective in walls_touched(state, u, state.poses[u.id]) for u in stands)


def concede(state: State, clerk: Clerk, side: str) -> None:
    _end(
        state, clerk, state.forces.enemy(side), f"conceded by {state.scenario.name_of(side)}", False
    )


def _on_points(state: State) -> tuple[str | None, str]:
    scored, scenario = points(state), state.scenario
    tally = ", ".join(f"{scenario.name_of(side)} {total} points" for side, total in scored.items())
    for side, total in scored.items():
        if total - scored[state.forces.enemy(side)] >= scenario.rules_for(side).lead_to_win:
            return side, tally
    return None, tally


def _escape(state: State) -> tuple[bool, str | None, str]:
    """The convoy wins by getting through, and its enemy by destroying every model with it."""
    scenario, forces = state.scenario, state.forces
    side, aim = next((s, aim) for s in forces.sides if (aim := scenario.rules_for(s).escape))
    own = [unit for unit in forces.units.values() if unit.side == side]
    own = [unit for unit in own if state.fates.get(unit.id) is not Fate.STRUCK_OFF]
    fates = [state.fates.get(unit.id) for unit in own]
    convoy = [unit for unit in own if aim.is_for(unit.card.id)]
    through = sum(state.fates.get(unit.id) is Fate.ESCAPED for unit in convoy)
    if through >= aim.count:
        return True, side, f"{through} got through"
    if all(fate and fate.destroyed for fate in fates):
        return True, forces.enemy(side), "the convoy is wiped out"
    still_can = through + sum(unit.id not in state.fates for unit in convoy)
    hunters = state.in_play(forces.enemy(side))
    if aim.or_loses and not hunters and still_can >= aim.count:
        return True, side, "nothing is left to stop it"
    if aim.or_loses:
        return still_can < aim.count, forces.enemy(side), f"{through} got through"
    wipe_out_possible = hunters and all(fate is None or fate.destroyed for fate in fates)
    decided = still_can < aim.count and not wipe_out_possible
    return decided, None, f"{through} got through, and the convoy is not wiped out"


def _end(state: State, clerk: Clerk, winner: str | None, why: str, out_of_turns: bool) -> None:
    name = winner and state.scenario.name_of(winner)
    declare(state, clerk, winner, name, why, points(state), out_of_turns)
