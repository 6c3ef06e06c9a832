"""What becomes of a crew ("Crew Casualties", "Ejecting", "Self-Destruct", "Escape Tables")."""

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, one_of
from sim.engine.words import listed
from sim.games.epic1.forces import Unit
from sim.games.epic1.state import State
from sim.games.epic1.terms import CrewFate, Fate
from sim.games.epic1.titans import crews
from sim.games.epic1.titans.crews import Throw

_SAFE, _KILLED, _CAPTURED = (CrewFate(word) for word in ("escaped", "killed", "captured"))
# For each face of a die, the crew's fate or the next table.
_TABLES: dict[str, list[CrewFate | str]] = {
    "trapped": [*["no man's land"] * 5, _KILLED],
    "ejected": [*["hit"] * 2, *[_SAFE] * 4],
    "hit": [_KILLED, *["no man's land"] * 3, *[CrewFate("injured", 2)] * 2],
    "no man's land": [_KILLED, "prisoners", *[CrewFate("injured", 3)] * 4],
    "prisoners": [_KILLED, *[_CAPTURED] * 3, *["no man's land"] * 2],
}
_EJECTS = {Fate.TOPPLED: 2, Fate.MELTED: 5}
_SELF_DESTRUCTS = 2


def abandon(state: State, clerk: Clerk, titan: Unit, fate: Fate) -> Asking[bool]:
    """Follow the crew of a Titan that is lost. Returns whether they blow it up."""
    if not titan.crew:
        return False
    dice: list[int] = []
    ejects = fate is Fate.SWITCHED_OFF
    if fate in _EJECTS:
        dice.append((yield from crews.roll(state, clerk, Throw("ejection", _EJECTS[fate], titan))))
        ejects = dice[0] >= _EJECTS[fate]
    outcome = "ejected" if ejects else "trapped" if fate is Fate.TOPPLED else _KILLED
    while isinstance(outcome, str):
        table = _TABLES[outcome]
        best = table.index(table[-1]) + 1
        throw = Throw("escape", best, *((None, titan) if table[-1] is _KILLED else (titan,)))
        dice.append((yield from crews.roll(state, clerk, throw)))
        outcome = table[dice[-1] - 1]
    state.crew_fates = {**state.crew_fates, titan.id: outcome}
    rolled = f" ({listed(dice)})" if dice else ""
    text = f"The crew of {titan.id} {'ejects' if ejects else 'does not eject'}{rolled}: {outcome}."
    facts = {"ejected": ejects, "dice": dice, "fate": outcome.word, "misses": outcome.misses}
    clerk.write("crew", state.turn, model=titan.id, **facts, text=text)
    if not ejects or fate is Fate.MELTED:
        return False
    if not (
        yield from one_of(titan.side, "self-destruct", titan.id, [False, True], "Self-Destruct")
    ):
        return False
    die = yield from crews.roll(state, clerk, Throw("self-destruct", _SELF_DESTRUCTS, titan))
    explodes = die >= _SELF_DESTRUCTS
    text = f"{titan.id} is rigged to explode, rolls {die}: it {'does' if explodes else 'does not'}."
    clerk.write("rigged", state.turn, model=titan.id, dice=[die], explodes=explodes, text=text)
    return explodes
