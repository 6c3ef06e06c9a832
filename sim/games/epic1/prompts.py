"""This game's decisions as a person is asked them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from sim.engine.decisions import Decision
from sim.engine.prompts import Prompt, Tool, plain_prompt
from sim.games.epic1 import handling
from sim.games.epic1.state import State

# Each topic's question, in which {0} is the subject, and the words for declining.
_ASKED = {
    "piece": ("Which piece do you put down?", ""),
    "scenery": ("Put down {0}", ""),
    "edge": ("Which table edge is yours?", ""),
    "role": ("Do you attack or defend?", ""),
    "enlist": ("Pick a force of up to {points} points", ""),
    "vanguard": ("Pick up to {points} points to set up at once", ""),
    "cargo": ("Which detachment carries the cargo?", ""),
    "strike-off": ("You went over the top. Which detachment do you lose?", ""),
    "nominate": ("Choose the point that the enemy sets up round", ""),
    "set-up": ("Set up {0}", ""),
    "counter": ("Put down a hidden set-up counter", ""),
    "conceal": ("Which counter hides {0}?", ""),
    "reinforcement": ("Which detachment comes on?", "None this turn"),
    "flank": ("By which flank does {0} come on?", "Not yet"),
    "order": ("Give {0} its orders", ""),
    "reveal": ("Which hidden detachments show themselves?", "Stay hidden"),
    "come-out": ("Put {0} round its counter", ""),
    "hide": ("Which stands hide in their buildings?", "Nobody hides"),
    "mover": ("Who moves next?", ""),
    "move": ("Move {0}, on {order} orders", "Stay put"),
    "steer": ("{0} has run wild: you move it", "Stay put"),
    "disembark": ("Who gets out of {0}?", "Stay aboard"),
    "drive-on": ("Does {0} drive on?", ""),
    "stomp": ("Which models does {0} stomp on?", "None"),
    "snap-fire": ("Snap fire at {0}?", "Hold fire"),
    "firer": ("Who fires next?", ""),
    "fire": ("Choose targets for {0}", "Hold fire"),
    "aim": ("Aim the {gun.mount.name} of {0}", "Hold fire"),
    "missile": ("Launch the {gun.mount.name} of {0}?", "Keep it"),
    "spray": ("Where does each barrel of {0} fall?", ""),
    "wild-fire": ("{0} has run wild: what does it fire at?", ""),
    "hit-order": ("Name the hits of {0} in the order that they land", ""),
    "overload": ("Against how many hits does {0} overload a shield?", ""),
    "casualty": ("Which stand of {0} is lost?", ""),
    "pair-off": ("Who fights whom?", ""),
    "primary": ("Who is the primary attacker?", ""),
    "occupy": ("Which stands go into the building?", "Nobody"),
    "melee": ("Choose the attacks of {0}", "No attack"),
    "free-attack": ("{0} has a free attack", "No attack"),
    "scale": ("With what does {0} attack the Titan?", "No attack"),
    "heroics": ("Does a commander of {0} try something heroic?", "No heroics"),
    "regroup": ("Which stand of {0} regroups?", "None"),
    "disband": ("Which stands of {0} disband?", "None"),
    "call": ("Does a commander of {0} call for support?", "No call"),
    "support": ("Which support does {0} get?", ""),
    "strike": ("Where does {0} call down its {support}?", "Call it off"),
    "maintain": ("Does {0} keep the barrage going?", ""),
    "clouds": ("Put down up to {count} clouds", "None"),
    "mines": ("Put down {count} mines, the live ones first", "None"),
    "switch-off": ("Does {0} switch off its reactor?", ""),
    "self-destruct": ("Does {0} self-destruct?", ""),
    "reroll": ("The crew of {0} rolled {die} for {what}", ""),
    "marksmanship": ("Which hit location does {0} take?", ""),
    "first-player": ("Who does {0} make next First Player?", "Nobody"),
}
_TOOLS: dict[str, Callable[[Decision, State], Tool]] = {
    "move": handling.moving,
    "steer": handling.moving,
    "disembark": handling.disembarking,
    "come-out": handling.coming_out,
    "counter": handling.counter,
    "nominate": handling.nominating,
    "snap-fire": handling.snapping,
    "fire": handling.shooting,
    "melee": handling.shooting,
    "free-attack": handling.shooting,
    "aim": handling.aiming,
    "missile": handling.launching,
    "clouds": handling.scattering,
    "mines": handling.scattering,
}


def prompt(decision: Decision, view: State) -> Prompt:
    plain, facts = plain_prompt(decision), dict(decision.facts)
    if decision.topic not in _ASKED:
        return plain
    question, nothing = _ASKED[decision.topic]
    facts |= {
        key: str(facts[key]).replace("-", " ") for key in ("order", "support") if key in facts
    }
    tool = _TOOLS.get(decision.topic)
    return replace(
        plain,
        question=question.format(decision.subject, **facts),
        nothing=nothing or plain.nothing,
        tool=tool(decision, view) if tool else plain.tool,
        words=lambda option: _words(decision, view, option),
    )


def _words(decision: Decision, view: State, option: Any) -> str | None:
    match decision.topic, option:
        case "order", "none":
            return "No orders"
        case "pair-off", (str(one), str(other)):
            return f"{one} against {other}"
        case "missile", (target, guide):
            at = target if isinstance(target, str) else "({:.1f}, {:.1f})".format(*target)
            return f"At {at}" + (f", guided by {guide}" if guide else "")
        case "enlist" | "vanguard", str(name):
            return f"{name} ({decision.facts['prices'][name]} points)"
        case "first-player", str(side):
            return view.scenario.name_of(side)
    return None
