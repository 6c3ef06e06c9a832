"""This game's decisions as a person is asked them, and the tools that answer them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from sim.engine.decisions import Decision
from sim.engine.prompts import Laid, Pointing, Prompt, Tool, plain_prompt
from sim.engine.rulings import xy
from sim.games.wh40k import charges, movement, objectives
from sim.games.wh40k.prompts import attacking, spending, stakes, walking
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import OBJECTIVE_RADIUS, OBJECTIVE_RANGE, Gait, Phase, inches

# Each topic's question, in which {0} is the subject, and the words for declining.
_ASKED = {
    "objective": ("Put down an objective", ""),
    "edge": ("Which table edge is yours?", ""),
    "lead": ("Which unit does {0} lead?", "None"),
    "embark": ("Does {0} embark?", "Stay on foot"),
    "reserves": ("Which units start in reserve?", "None"),
    "deploy": ("Which unit do you deploy?", ""),
    "set-up": ("Set up {0}", "Not now"),
    "scout": ("Which unit scouts ahead?", ""),
    "mover": ("Which unit moves next?", "The rest remain stationary"),
    "gait": ("How does {0} move?", ""),
    "move": ("Move {0}", "Stay put"),
    "reinforce": ("Which unit arrives from reserve?", "No more"),
    "unload": ("Who gets out of {0}?", "Nobody"),
    "shooter": ("Which unit shoots next?", "End the Shooting phase"),
    "fire": ("Choose targets for {0}", "Hold fire"),
    "charger": ("Which unit declares a charge?", "End the Charge phase"),
    "charge": ("Which units does {0} charge?", "No charge"),
    "fighter": ("Which unit fights next?", ""),
    "strike": ("Choose the attacks of {0}", ""),
    "precision": ("Do you pick out a Character of {0}?", "No"),
    "allocate": ("Which model of {0} takes the attack?", ""),
    "casualty": ("Which model of {0} suffers?", ""),
    "straggler": ("{0} is out of coherency. Which model is lost?", ""),
    "claim": ("Which objective does {0} claim?", ""),
    "lend": ("Which ability does {0} lend?", ""),
    "marker": ("Put down a marker", ""),
}
_MOVES = {
    Gait.ADVANCE: ("Advance with {0}", "Stay put"),
    Gait.FALL_BACK: ("Fall Back with {0}", "Stay in the fight"),
    Gait.SCOUT: ("Scout with {0}", "Stay put"),
    Gait.CHARGE: ("Charge with {0}", "The charge fails"),
    Gait.PILE_IN: ("Pile in with {0}", "Stay put"),
    Gait.CONSOLIDATE: ("Consolidate with {0}", "Stay put"),
}
_GAITS = {
    Gait.STATIONARY: ("Remain Stationary", "Heavy weapons gain +1 to hit"),
    Gait.NORMAL: ("Normal move", "{0}"),
    Gait.ADVANCE: ("Advance", "{0} + D6; as a rule, only Assault weapons and no charge"),
    Gait.FALL_BACK: ("Fall Back", "{0}; as a rule, no shooting and no charge"),
}
_LOSSES = ("allocate", "casualty", "straggler")


def prompt(decision: Decision, view: State) -> Prompt:
    about = _standing(view, decision.side)
    if "offers" in decision.facts:
        asked = spending.prompt(decision, view)
        return replace(asked, about=_lines(asked.about, about))
    plain, topic, unit = plain_prompt(decision), decision.topic, decision.subject
    if topic not in _ASKED:
        return plain
    question, nothing = _ASKED[topic]
    if topic == "move":
        question, nothing = _MOVES.get(decision.facts["errand"].gait, _ASKED[topic])

    def words(option: Any) -> str | None:
        if topic == "gait":
            return _GAITS[option][0]
        if topic in (*_LOSSES, "precision"):
            return option and f"{view.forces.models[option].profile.name} {option}"
        return (
            view.name_of(option)
            if isinstance(option, str) and option in view.forces.squads
            else None
        )

    return Prompt(
        question.format(unit and view.name_of(unit)),
        _TOOLS[topic](decision, view) if topic in _TOOLS else plain.tool,
        nothing or plain.nothing,
        words,
        about=_lines(stakes.of_harm(view, decision.facts.get("harm", "")), about),
        detail=lambda option: option and _detail(decision, view, option),
        routine=["who takes each wound"] * (topic in _LOSSES),
    )


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))


def _standing(state: State, side: str) -> str:
    if state.phase is Phase.SET_UP:
        return ""
    whose, enemy = "Your" if side == state.active else "Their", state.forces.enemy(side)
    score = f"{state.victory_points[side]} VP to {state.victory_points[enemy]}"
    return f"{whose} {state.phase.capitalize()} phase · {state.command_points[side]} CP · {score}"


def _detail(decision: Decision, state: State, option: str) -> str | None:
    unit = str(decision.subject)
    match decision.topic:
        case "gait":
            reach = min(movement.reach_of(state, unit).values())
            return _GAITS[Gait(option)][1].format(inches(reach))
        case "charge":
            return stakes.of_charge(state, unit, option)
        case "charger":
            nearest = min(charges.targets_of(state, option), key=partial(state.distance, option))
            return stakes.of_charge(state, option, nearest)
        case "allocate" | "casualty" | "straggler" | "precision":
            model = state.forces.models[option]
            return stakes.of_victim(state, model, decision.facts.get("harm"))
    if option not in state.forces.squads:
        return None
    count = len(state.models_of(option))
    notes = [f"{count} models"] * (count > 1) + ["Battle-shocked"] * (option in state.shocked)
    notes += [f"aboard {state.aboard[option]}"] if option in state.aboard else []
    return " · ".join(notes + ["engaged"] * bool(state.on_table(option) and state.engaged(option)))


def _marking(decision: Decision, view: State) -> Pointing:
    last, reach = decision.facts["from"], decision.facts["reach"]
    return Pointing(area=shapely.Point(xy(last)).buffer(reach) if reach else None)


def _objective(decision: Decision, view: State) -> Pointing:
    area: BaseGeometry = view.ground.table.outline.buffer(-objectives.FROM_EDGE - OBJECTIVE_RADIUS)
    for other in view.objectives.values():
        area -= shapely.Point(xy(other)).buffer(objectives.APART + 2 * OBJECTIVE_RADIUS)
    reach = OBJECTIVE_RADIUS + OBJECTIVE_RANGE
    return Pointing(template=lambda point: Laid(shapely.Point(point), reach), area=area)


_TOOLS: dict[str, Callable[[Decision, State], Tool]] = {
    "objective": _objective,
    "set-up": walking.posing,
    "move": walking.marching,
    "fire": attacking.volleying,
    "strike": attacking.volleying,
    "marker": _marking,
}
