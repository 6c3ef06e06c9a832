"""Each decision as it is put to a person."""

from typing import Any

from shapely.geometry.base import BaseGeometry

from sim.engine.decisions import Decision
from sim.engine.prompts import Prompt
from sim.engine.words import counted, listed
from sim.games.hulk import actions, assault, rulings, shooting
from sim.games.hulk.actions import Action
from sim.games.hulk.schema import MARINES
from sim.games.hulk.squares import COMPASS, ahead_of, offset, shape_of, square_at
from sim.games.hulk.state import State

_PLAIN = {
    "overwatch": "Go on overwatch",
    "guard": "Go on guard",
    "unjam": "Clear the jam",
    "reload": "Reload",
    "full-auto": "Fire on full auto",
    "self-destruct": "Blow up the flamer",
    "convert": "Turn into Genestealers",
}
_ROWS, _FILES = ("", "forward", "back"), ("", "left", "right")


def prompt(decision: Decision, view: State) -> Prompt:
    name, facts = decision.subject, decision.facts
    command = counted(view.command_points, "command point")
    match decision.topic:
        case "set-up":
            card = view.data.cards[view.data.sides.marines.squad[len(view.pieces)]]
            return _on_squares(f"Where does {name} ({card.name}) start?")
        case "place":
            return _on_squares(f"Where does {name} appear?")
        case "facing":
            at = square_at(*facts["options"][0][:2])
            return Prompt(
                f"Which way does {name} face, at {at}?",
                words=lambda pose: COMPASS[int(pose[2])].capitalize(),
                shape=lambda pose: shape_of([ahead_of(at, int(pose[2]))]),
            )
        case "blip":
            question = f"You have drawn {listed(view.hand)}. Which is {name}?"
            return Prompt(question, words=lambda count: counted(count, "Genestealer"))
        case "entry":
            return Prompt(f"Where does {name} arrive?")
        case "activate":
            question = "Who acts next?" + f" You have {command}." * (decision.side == MARINES)
            return Prompt(question, nothing="End the phase", words=lambda n: _piece(view, n))
        case "face":
            return Prompt(f"Does {name} turn to face the attacker?")
        case "parry" | "guard":
            what = "parry the best die" if decision.topic == "parry" else "roll again"
            dice = f"{listed(facts['dice'])} against {listed(facts['against'])}"
            return Prompt(f"It is {dice}. Does {name} {what}?")
        case "react":
            question, nothing = f"React to that, with {command}?", "Do not react"
        case "move-and-shoot":
            question, nothing = f"Does {name} fire after that move?", "Hold fire"
        case _:
            piece = view.pieces[str(name)]
            points = counted(piece.ap, "action point") + f" and {command}" * piece.is_marine
            question, nothing = f"{name} has {points}", "Finish"
            nothing += f", and lose {counted(piece.ap, 'action point')}" * bool(piece.ap)
    return Prompt(
        question,
        nothing=nothing,
        words=lambda action: action and _told(view, action, named=name is None),
        shape=lambda action: _shape(view, action) if action and name else None,
    )


def _on_squares(question: str) -> Prompt:
    return Prompt(
        question,
        words=lambda place: f"Square {square_at(*place[:2])}",
        shape=lambda place: shape_of([square_at(*place[:2])]),
    )


def _piece(view: State, name: Any) -> str | None:
    if not (piece := view.pieces.get(name)):
        return None
    notes = [f"hides {view.hidden[name]}"] if piece.is_blip else []
    notes += [f"at {piece.entry}"] if piece.entry else []
    notes += [f"{piece.ammunition} shots"] if piece.ammunition is not None else []
    notes += ["must spend command points"] if name in view.finished else []
    return f"{name}: {', '.join(notes)}" if notes else str(name)


def _told(view: State, action: Action, named: bool) -> str:
    piece, target = view.pieces[action.model], str(action.target)
    match action.verb:
        case "move" if piece.entry or piece.is_blip:
            words = f"Move to {action.square}"
        case "move":
            ahead, left = offset(piece.square, piece.facing, action.square)
            words = f"Step {' and '.join(filter(None, (_ROWS[ahead], _FILES[left])))}"
        case "turn":
            words = f"Turn to the {COMPASS[action.facing]}"
        case "door":
            square = view.board.doors[target]
            words = f"{'Open' if square in view.closed else 'Close'} the door at {square}"
        case "shoot":
            square = shooting.square_of(view, target)
            mode = rulings.ON_THE_MOVE if piece.just_moved else None
            ruling = rulings.rule_on(view, piece, target, square, mode)
            what = f"the door at {square}" if square in view.closed else target
            words = f"Fire at {what}: {ruling.needs}+, {ruling.kill:.0%}"
        case "flame":
            caught = [view.at[s] for s in rulings.blaze(view, action.square) if s in view.at]
            words = f"Flame the section at {action.square}" + f", over {', '.join(caught)}" * bool(
                caught
            )
        case "assault" if enemy := view.piece_on(piece.front):
            wins, _, loses = map(float, assault.odds(piece, enemy))
            words = f"Attack {enemy.id}: wins {wins:.0%}, loses {loses:.0%}"
        case "assault":
            words = "Cut through the door" if piece.card.cuts else "Attack the door"
        case verb:
            words = _PLAIN[verb]
    cost = actions.cost_of(view, action)
    command = max(cost - piece.ap, 0)
    shares = ((cost - command, "point"), (command, "command point"))
    price = " and ".join(counted(*share) for share in shares if share[0])
    return f"{piece.id}: " * named + f"{words} ({price or 'free'})"


def _shape(view: State, action: Action) -> BaseGeometry | None:
    """A tap on a square steps there, fires at the enemy there, or opens the door."""
    piece, target = view.pieces[action.model], str(action.target)
    if action.verb == "move":
        return shape_of([action.square])
    if action.verb == "door" and view.board.doors[target] in view.closed:
        return shape_of([view.board.doors[target]])
    if action.verb == "shoot" and target in view.pieces:
        return shape_of([view.pieces[target].square])
    if action.verb == "assault" and not piece.is_marine and piece.front in view.at:
        return shape_of([piece.front])
    return None
