"""One tool for each way of answering a decision. None of them knows any game."""

from typing import Any

from sim.engine import prompts
from sim.engine.decisions import Decision, Kind
from sim.engine.prompts import Prompt
from sim.web.standing import Standing
from sim.web.tools.choosing import Choosing, Ticking
from sim.web.tools.interrupting import Interrupting
from sim.web.tools.marching import Marching
from sim.web.tools.moving import Moving
from sim.web.tools.pointing import Pointing
from sim.web.tools.posing import Posing
from sim.web.tools.shooting import Shooting
from sim.web.tools.tool import Tool
from sim.web.tools.volleying import Volleying

_TOOLS: dict[type, type[Tool[Any, Any]]] = {
    prompts.Moving: Moving,
    prompts.Marching: Marching,
    prompts.Volleying: Volleying,
    prompts.Pointing: Pointing,
    prompts.Posing: Posing,
    prompts.Shooting: Shooting,
    prompts.Interrupting: Interrupting,
}


def tool_for(decision: Decision, prompt: Prompt, standing: Standing) -> Tool[Any, Any]:
    ticks = decision.kind is Kind.SOME_OF and "options" in decision.facts
    kind = _TOOLS.get(type(prompt.tool), Ticking if ticks else Choosing)
    return kind(decision, prompt, standing)
