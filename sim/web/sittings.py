"""A battle that people are playing. All that it is can be made again from its log."""

import json
import secrets
from collections.abc import Sequence
from typing import Any

from sim import library
from sim.engine.battle import CONCEDE, Battle
from sim.engine.clerk import Event
from sim.engine.decisions import Decision
from sim.engine.dice import Dice, ScriptedDice, stream
from sim.engine.errors import IllegalAnswerError, OutOfDiceError
from sim.engine.prompts import Prompt, plain_prompt
from sim.engine.protocols import Commander, Game, Result, Scenario
from sim.engine.records import Record
from sim.render.telling import Teller, turn_name
from sim.web import throws
from sim.web.errors import RequestError
from sim.web.shelf import Entry, Saved
from sim.web.uploads import scenario_in, set_up
from terrain import FileError
from terrain.validation import unknown

TACTICIAN = "tactician"


def commanders_of(game: Game) -> list[str]:
    """The only names that a request may use, so none can import a class."""
    return [*game.commanders, *["planner"] * bool(game.staff), "random"]


def plain(value: Any) -> Any:
    return json.loads(json.dumps(value))


def begun(
    scenario: Scenario,
    seats: Sequence[str | None],
    seed: int | None,
    typed_dice: bool,
    open_play: bool,
) -> "Sitting":
    if len(seats) != len(scenario.sides):
        raise RequestError(f"name a player for each side: {', '.join(scenario.sides)}")
    # Too many to try, so that the dice so far do not give away the dice to come.
    seed = secrets.randbits(52) if seed is None else seed
    saved = Saved(
        name=scenario.name,
        title=scenario.title,
        setup=set_up(scenario, seed=seed).header["setup"],
        rules_revision=scenario.game.revision,
        seed=seed,
        seats=dict(zip(scenario.sides, seats, strict=True)),
        typed_dice=typed_dice,
        open_play=open_play and not any(seats),
    )
    return Sitting(saved)


class Sitting:
    """It waits for a person's answer, or for dice, or has a result."""

    def __init__(self, saved: Saved) -> None:
        self.saved, self.scenario = saved, scenario_in(saved.setup, saved.name)
        known = commanders_of(self.scenario.game)
        for name in saved.seats.values():
            if name is not None and name not in known:
                raise RequestError(unknown("commander", name, known))
        self.people = [side for side, name in saved.seats.items() if name is None]
        self._commanders: dict[str, Commander] = {
            side: library.commander(name or TACTICIAN, self.scenario, side, saved.seed)
            for side, name in saved.seats.items()
        }
        self.header = set_up(self.scenario, seed=saved.seed).header
        self.shortage: throws.Shortage | None = None
        self._battle: Battle | None = None
        """At the last decision. While dice are short, the log's last entry is still to come."""
        try:
            self._replay()
        except (IllegalAnswerError, OutOfDiceError):  # the refusal could quote a secret
            revised = saved.rules_revision != self.scenario.game.revision
            why = "the rules have been revised since" if revised else "its file has been changed"
            raise FileError(f"{saved.title} cannot be resumed: {why}") from None
        self._play_on()

    @property
    def decision(self) -> Decision | None:
        return None if self.shortage else self.battle.decision

    @property
    def battle(self) -> Battle:
        assert self._battle is not None
        return self._battle

    @property
    def result(self) -> Result | None:
        return None if self.shortage else self.battle.result

    @property
    def events(self) -> list[Event]:
        return self.shortage.events if self.shortage else self.battle.events

    @property
    def turn(self) -> int:
        if self.shortage:
            return int(self.events[-1]["turn"]) if self.events else 0
        return int(self.battle.state.turn)

    def name_of(self, side: str) -> str:
        return Teller(self.header).side(side)

    def record(self, side: str) -> Record:
        """The whole of it once nothing is secret, and until then one side's copy."""
        record = self._battle.record if self._battle else Record(self.header, [])
        if self.result:
            return record
        if self.saved.open_play:
            return Record({k: v for k, v in record.header.items() if k != "seed"}, record.events)
        return record.shown_to(side)

    def answer(self, answer: Any) -> None:
        self._take(Entry(by="person", answer=plain(self._asked().checked(answer))))
        self._play_on()

    def advice(self) -> Any:
        """What the tactician would answer."""
        decision = self._asked()
        answer = self._commanders[decision.side].decide(decision, self.battle.view(decision.side))
        # A commander's mistake, or despair, must not end a person's battle.
        if decision.allows(answer):
            return decision.checked(answer)
        return decision.sample(stream(self.saved.seed, f"fallback {len(self.saved.log)}"))

    def hand_over(self, span: str) -> None:
        """Let the tactician make this "decision", or the rest of the "turn" or the "battle"."""
        if span != "decision":
            self.saved.handed_over[self._asked().side] = self.turn if span == "turn" else None
        self.answer(self.advice())

    def prompt(self) -> Prompt:
        decision, own = self._asked(), self.scenario.game.prompt
        return own(decision, self.battle.view(decision.side)) if own else plain_prompt(decision)

    def spare(self, span: str) -> None:
        """Ask no more questions like this one for the rest of the "turn" or the "battle"."""
        if not (routine := self.prompt().routine):
            raise RequestError("this question is always asked")
        side, last = self._asked().side, None if span == "battle" else self.turn
        spared = self.saved.spared.setdefault(side, {})
        spared |= {matter: last for matter in routine if matter not in self.spared(side)}
        self._play_on()

    def spared(self, side: str) -> list[str]:
        matters = self.saved.spared.get(side, {}).items()
        return [matter for matter, last in matters if last is None or self.turn <= last]

    def ask_again(self, matter: Any) -> None:
        self.saved.spared.get(self._asked().side, {}).pop(str(matter), None)

    def _is_spared(self, side: str) -> bool:
        routine = self.prompt().routine if (spared := self.spared(side)) else ()
        return bool(routine) and set(routine) <= set(spared)

    def concede(self) -> None:
        self._asked()
        self._take(Entry(by="concession"))
        self._play_on()

    def throw(self, dice: Sequence[int]) -> None:
        if not self.shortage:
            raise RequestError("no dice are wanted now")
        last = self.saved.log.pop()
        try:
            self._take(last.model_copy(update={"dice": [*last.dice, *dice]}))
        except RequestError:
            self.saved.log.append(last)
            raise
        self._play_on()

    def last_step(self) -> str | None:
        """What `undo` would take back. An answer stands, unless there are no secrets to learn."""
        for entry in reversed(self.saved.log):
            if entry.dice:
                return "die"
            if entry.by in ("person", "concession"):
                return "answer" if self.saved.open_play else None
        return None

    def undo(self) -> None:
        if not self.last_step():
            raise RequestError("there is nothing that may be taken back")
        log = self.saved.log
        while log[-1].by == "commander" and not log[-1].dice:
            log.pop()
        if log[-1].dice:
            log[-1] = log[-1].model_copy(update={"dice": log[-1].dice[:-1]})
        else:
            log.pop()
            self.saved.handed_over = {}
        self._replay()
        self._play_on()

    def _asked(self) -> Decision:
        if self.decision is None:
            raise RequestError("the battle is over" if self.result else "dice are wanted first")
        return self.decision

    def _play_on(self) -> None:
        saved = self.saved
        while decision := self.decision:
            last = saved.handed_over.get(decision.side, -1)
            asked = decision.side in self.people and last is not None and self.turn > last
            if asked and not self._is_spared(decision.side):
                break
            answer = None if asked and decision.allows(None) else self.advice()
            self._take(Entry(by="commander", answer=plain(answer)))
        saved.finished = self.result is not None
        saved.status = self.result.text if self.result else turn_name(self.turn)

    def _replay(self) -> None:
        """All but the last entry are known to have their dice, so they need no copies."""
        *past, last = self.saved.log
        self._battle, self.shortage, self.saved.log = None, None, past
        typed = [die for entry in past for die in entry.dice]
        dice = ScriptedDice(typed) if self.saved.typed_dice else None
        for entry in past:
            self._battle = self._step(entry, self._battle, dice)
        self._take(last)

    def _take(self, entry: Entry) -> None:
        def tried(dice: Dice) -> Battle:
            return self._step(entry, self._battle and self._battle.copy(dice=dice), dice)

        dice = throws.Counted(entry.dice)
        battle = tried(dice) if self.saved.typed_dice else self._step(entry, self._battle, None)
        if dice.rolled > len(entry.dice):
            spent = sum(len(each.dice) for each in self.saved.log)
            self.shortage = throws.shortage(tried, entry.dice, spent)
        elif spare := len(entry.dice) - dice.rolled:
            raise RequestError(f"that is {spare} more than the dice that are wanted")
        else:
            self._battle, self.shortage = battle, None
        self.saved.log.append(entry)

    def _step(self, entry: Entry, battle: Battle | None, dice: Dice | None) -> Battle:
        if battle is None:
            return Battle(self.scenario, self.saved.seed, dice=dice)
        battle.answer(CONCEDE if entry.by == "concession" else entry.answer)
        return battle
