"""This game's decisions as a person is asked them."""

from collections.abc import Callable
from typing import Any

from sim.engine.decisions import Decision, Kind
from sim.engine.prompts import (
    Prompt,
    Tool,
    plain_prompt,
)
from sim.games.epic2 import handling
from sim.games.epic2.state import State
from sim.games.epic2.terms import Order
from sim.games.epic2.titans.grids import Square

# Each topic's question, in which {0} is the subject, and the words for declining.
_ASKED = {
    "edge": ("Which table edge is yours?", ""),
    "objective": ("Put down an objective", ""),
    "fortify": ("Put down {0}", "Do without it"),
    "counter": ("Put down a hidden set-up counter", ""),
    "conceal": ("Which counter hides {0}?", ""),
    "set-up": ("Set up {0}", ""),
    "order": ("Give {0} its orders", ""),
    "load": ("What does {0} load?", "Nothing"),
    "initiative": ("You have the initiative. Who moves first?", ""),
    "howl": ("Does {0} howl?", "Not yet"),
    "join-charge": ("Which packs join the charge?", "None"),
    "waaagh": ("Does {0} call the Waaagh?", "Not yet"),
    "reveal": ("Which hidden detachments show themselves?", "Stay hidden"),
    "emerge": ("Put {0} round its counter", ""),
    "mover": ("Who moves next?", ""),
    "move": ("Move {0}", "Stay put"),
    "bombs": ("Where does {0} drop its bombs?", "Keep them"),
    "pop-up": ("Which skimmers pop up?", "None"),
    "firer": ("Who fires next?", ""),
    "fire": ("Choose targets for {0}", "Hold fire"),
    "templates": ("Lay the further templates of {0}, each touching one before it", "No more"),
    "drop": ("Where does {0} drop its load?", ""),
    "aim": ("Where on {0} do you aim?", ""),
    "strike": ("Where on {0} do you strike?", ""),
    "attacker": ("Who fights {0} next?", ""),
    "re-roll": ("Does {0} roll again?", "Keep the roll"),
    "blow": ("How does {0} strike?", ""),
    "wreck": ("What does the wrecker of {0} swing at?", "Nothing"),
    "demolish": ("Which building does {0} demolish?", "None"),
    "storm": ("Which building does {0} storm?", "None"),
}
_TOOLS: dict[str, Callable[[Decision, State], Tool]] = {
    "move": handling.moving,
    "fire": handling.shooting,
    "drop": handling.dropping,
    "bombs": handling.bombing,
    "templates": handling.chaining,
}


def prompt(decision: Decision, view: State) -> Prompt:
    plain = plain_prompt(decision)
    if decision.topic not in _ASKED:
        return plain
    question, nothing = _ASKED[decision.topic]
    if (
        decision.kind is Kind.PATH
        and (order := Order(decision.facts["order"])) is not Order.COMMAND
    ):
        question += f", on {order.words} orders"
    tool = _TOOLS.get(decision.topic)

    def words(option: Any) -> str | None:
        if isinstance(option, Square):
            return f"{str(option).capitalize()}: row {option.row}, column {option.column}"
        if decision.topic == "initiative":
            return view.scenario.name_of(option)
        return "No orders" if option is Order.NONE else None

    own = tool(decision, view) if tool else plain.tool
    return Prompt(question.format(decision.subject), own, nothing or plain.nothing, words)
