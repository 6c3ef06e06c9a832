"""A few pieces on a small board, with scripted dice."""

from pathlib import Path

import pytest

from sim.engine.battle import Battle
from sim.engine.dice import ScriptedDice
from sim.engine.errors import IllegalAnswerError
from sim.games.hulk import sight
from sim.games.hulk.game import GAME
from sim.games.hulk.squares import centre, pose_on
from sim.games.hulk.state import Phase, new_piece

EAST, NORTH, WEST, SOUTH = 0, 90, 180, 270
ROOM = "\n".join(["." * 15] * 7)
CORRIDOR = "." * 16


def mission(text, **keys):
    sides = {"marines": {"squad": ["flamer"]}, "genestealers": {"blips": 0, "blips_a_turn": 1}}
    given = {"version": 1, "game": "hulk", "victory": "purge", "map": text, "sides": sides}
    return GAME.load(given | keys, "drill", Path("drill.toml"))


def marine(x, y=1, facing=EAST, card="terminator", **more):
    return "M", card, (x, y), facing, more


def stealer(x, y=1, facing=WEST, **more):
    return "G", "genestealer", (x, y), facing, more


def blip(x, y=1, hides=2, **more):
    return "B", "blip", (x, y), 0, more | {"hides": hides}


class Begun:
    """A scenario whose battles start from a given state."""

    def __init__(self, scenario, state):
        self._scenario, self.start = scenario, lambda seed: state

    def __getattr__(self, name):
        return getattr(self._scenario, name)


class Drill:
    """Pieces are named M1, G1, B1 and so on. A map with no entry gains a far one."""

    def __init__(self, text, *pieces, phase="marines", points=0, flames=(), keys=(), **state):
        scenario = mission(("" if "1" in text else "1 >\n\n") + text, **dict(keys))
        start = scenario.start(0)
        for letter, card, square, facing, more in pieces:
            name = f"{letter}{1 + sum(each[0] == letter for each in start.pieces)}"
            piece, more = new_piece(scenario.data, name, card, square, facing), dict(more)
            start.hidden |= {name: more.pop("hides")} if piece.is_blip else {}
            idle = piece.is_marine and phase != "marines"
            start.put(piece._replace(**{"ap": 0 if idle else piece.card.action_points} | more))
        start.blips_met = len(start.hidden)
        start.genestealers_met = len(start.brood) - start.blips_met
        start.turn, start.phase, start.command_points = 1, Phase(phase), points
        start.burning = frozenset(flames)
        vars(start).update(state)
        self.battle = Battle(Begun(scenario, start), dice=ScriptedDice([]))

    def __getitem__(self, name):
        return self.state.pieces[name]

    @property
    def state(self):
        return self.battle.state

    @property
    def alive(self):
        return " ".join(self.state.pieces)

    @property
    def asked(self):
        return self.battle.decision.side, self.battle.decision.topic

    def events(self, kind):
        return [event for event in self.battle.events if event["event"] == kind]

    def answer(self, answer, dice=()):
        """It must take exactly these dice."""
        self.battle = self.battle.copy(dice=(script := ScriptedDice(dice)))
        self.battle.answer(answer)
        assert script.left == []
        return self

    def _action(self, name, verb, target):
        if self.asked[1] == "action" and self.battle.decision.subject != name:
            self.answer(None)
        if self.asked[1] == "activate":
            self.answer(name)
        if verb == "move" and len(target) == 2:
            target = pose_on(target, self[name].facing)
        elif verb == "turn":
            target = self[name].pose._replace(facing=target)
        return verb, name, centre(target) if verb == "flame" else target

    def do(self, name, verb, target=None, dice=()):
        """Returns the points that it cost."""
        self.answer(self._action(name, verb, target), dice)
        return (
            sum(self.events("acted")[-1][key] for key in ("ap", "cp")) if verb != "convert" else 0
        )

    def refusal(self, name, verb, target=None):
        action = self._action(name, verb, target)
        with pytest.raises(IllegalAnswerError) as refused:
            self.battle.answer(action)
        return str(refused.value)

    def sees(self, name, square):
        return sight.sees(self.state, self[name], square)

    def next_turn(self, die=1):
        """Decline all that can be declined."""
        turn, self.battle = self.state.turn, self.battle.copy(dice=ScriptedDice([die]))
        while (asked := self.battle.decision) and self.state.turn == turn:
            self.battle.answer(None if asked.allows(None) else asked.menu[0])
        return self
