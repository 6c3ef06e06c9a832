"""Picking up the spy ("Rescue Mission")."""

from geometry import TOLERANCE
from sim.engine.clerk import Clerk
from sim.games.epic1.contacts import gap_to_terrain
from sim.games.epic1.missions.objectives import Aim, Mission
from sim.games.epic1.state import State


def may_carry(state: State, detachment: str) -> bool:
    """A Titan or a detachment of vehicles."""
    return not state.forces.members(detachment)[0].card.infantry


def hideout(state: State, side: str) -> str | None:
    """The building that is closest to a side's enemy's edge."""
    edge, features = state.edges[side].opposite, state.town.features

    def distance(building: str) -> float:
        west, south, east, north = features[building].outline.bounds
        corners = complex(west, south), complex(east, north)
        return min(edge.distance(state.table, corner) for corner in corners)

    return min(state.town.buildings, key=distance, default=None)


def _callers(state: State, side: str, mission: Mission) -> tuple[str, ...]:
    return tuple(
        unit.id
        for unit in state.units_of(side)
        if mission.hideout
        and not unit.card.infantry
        and gap_to_terrain(state, unit.figure, state.poses[unit.id], mission.hideout)
        <= state.forces.options.spy_reach + TOLERANCE
    )


def _searching(state: State) -> list[tuple[str, Mission]]:
    return [(s, m) for s, m in state.missions.items() if m.wants(Aim.SPY_HOME) and not m.carrier]


def begin_turn(state: State) -> None:
    for side, mission in _searching(state):
        mission = mission._replace(hideout=mission.hideout or hideout(state, side))
        waiting = mission._replace(callers=_callers(state, side, mission))
        state.missions = {**state.missions, side: waiting}


def end_turn(state: State, clerk: Clerk) -> None:
    """A model that was next to the building as the turn began, and still is, takes the spy."""
    for side, mission in _searching(state):
        for model in [m for m in _callers(state, side, mission) if m in mission.callers][:1]:
            carrier = state.forces.units[model].detachment
            bearers = tuple(unit.id for unit in state.members(carrier))
            state.missions = {
                **state.missions,
                side: mission._replace(carrier=carrier, bearers=bearers),
            }
            text = f"{model} picks up the spy at {mission.hideout}."
            facts = {"model": model, "building": mission.hideout}
            clerk.write("spy-aboard", state.turn, **facts, seen_by=[side], text=text)
