"""Taking pieces off, and marking those that stay."""

from typing import Any

from sim.engine.clerk import Clerk
from sim.engine.words import counted
from sim.games.hulk.state import Field, State

_DEATHS = {
    "shot": "is shot dead",
    "burnt": "burns",
    "assaulted": "is cut down",
    "blasted": "is killed by the blast",
}


def turn_over(state: State, clerk: Clerk, blip: str) -> int:
    """Show everyone what a blip hides."""
    count = state.hidden[blip]
    state.hidden = {name: n for name, n in state.hidden.items() if name != blip}
    text = f"{blip} is turned over: {counted(count, 'Genestealer')}."
    clerk.write("turned-over", state.turn, model=blip, count=count, text=text)
    return count


def kill(state: State, clerk: Clerk, name: str, by: str, cause: str) -> None:
    piece = state.pieces[name]
    if not piece.is_marine:
        state.kills += turn_over(state, clerk, name) if piece.is_blip else 1
    state.lift(name)
    text = f"{name} {_DEATHS[cause]}."
    clerk.write("removed", state.turn, model=name, destroyed=True, by=by, cause=cause, text=text)


def statuses(field: Field) -> dict[str, list[str]]:
    """A jam suspends overwatch."""
    marines = field.marines
    return {
        "jammed": [m.id for m in marines if m.jammed],
        "overwatch": [m.id for m in marines if m.stance == "overwatch" and not m.jammed],
        "guard": [m.id for m in marines if m.stance == "guard"],
    }


def mark(state: State, clerk: Clerk, name: str, text: str = "", **changes: Any) -> None:
    """Change a Marine's stance or jam, and write down each status that differs for it."""
    before = statuses(state)
    state.change(name, **changes)
    changed = [each for each in statuses(state).items() if each[1] != before[each[0]]]
    for status, models in changed:
        told = {"text": text} if text and status == changed[-1][0] else {}
        clerk.write("status", state.turn, status=status, models=models, **told)
