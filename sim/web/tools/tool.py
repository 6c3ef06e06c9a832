"""What all tools share: a draft that gestures change, and the decision's menu in words."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from itertools import islice
from typing import Any, Generic, TypeVar, cast

from pydantic import BaseModel

from sim.engine.decisions import Decision
from sim.engine.errors import IllegalAnswerError
from sim.engine.prompts import Prompt
from sim.render.telling import words
from sim.web.sketches import Gesture, Sketch, answering, button, group
from sim.web.standing import Standing

_MOST_ON_THE_MENU = 60


class Draft(BaseModel):
    menu_open: bool = False


Own = TypeVar("Own", bound=Draft)
Given = TypeVar("Given")


class Tool(ABC, Generic[Own, Given]):
    """`given` is the game's own part of it."""

    blank: type[Own]
    hint = ""
    verb = "Confirm"
    has_menu = True

    def __init__(self, decision: Decision, prompt: Prompt, standing: Standing) -> None:
        self.decision, self.prompt, self.standing = decision, prompt, standing
        self.given = cast(Given, prompt.tool)

    def first(self) -> Own:
        return self.blank()

    @abstractmethod
    def drafted(self, answer: Any) -> Own:
        """The draft of a legal answer, which is not `nothing`."""

    @abstractmethod
    def change(self, draft: Own, gesture: Gesture) -> None: ...

    @abstractmethod
    def draw(self, draft: Own, sketch: Sketch) -> Any:
        """Draw a draft, which may be put right meanwhile. Returns its answer, or None."""

    def tell(self, answer: Any) -> str:
        """A legal answer in words."""
        return self.said(answer)

    def sketch(self, kept: Any, gesture: Gesture, advice: Callable[[], Any]) -> Sketch:
        draft = self.first() if kept is None else self.blank.model_validate(kept)
        sketch, menu_open = Sketch(hint=self.hint), draft.menu_open
        match gesture.on:
            case ["menu"]:
                menu_open = not menu_open
            case ["menu", number] if number in self.menu:
                draft = self._adopted(self.menu[number])
            case ["advice"]:
                answer = advice()
                draft = self._adopted(answer)
                sketch.notice = {"style": "advice", "rule": "Tactician", "fault": self.say(answer)}
            case _:
                self.change(draft, gesture)
        self._judge(self.draw(draft, sketch), sketch)
        if self.has_menu:
            listed = self.menu.items() if menu_open else ()
            ready = [button(self.say(answer), "menu", number) for number, answer in listed]
            opener = button("Ready-made answers", "menu", lit=menu_open)
            sketch.controls += [group("", [opener], "fold"), group("", ready, "list")]
        draft.menu_open = menu_open
        sketch.draft = draft.model_dump()
        return sketch

    @cached_property
    def menu(self) -> dict[str, Any]:
        """All of a short one, and a fair sample of a long one."""
        decision = self.decision
        if len(decision.proposals()) <= 2 * _MOST_ON_THE_MENU:
            answers = decision.menu
        else:
            answers = list(islice(decision.samples(random.Random(0)), _MOST_ON_THE_MENU))
        distinct = {self.say(answer): answer for answer in answers}
        return {str(number): answer for number, answer in enumerate(distinct.values())}

    @cached_property
    def declining(self) -> list[Any]:
        """The legal answer that does nothing, if there is one."""
        return [each for each in (None, ()) if self.decision.allows(each)][:1]

    def say(self, answer: Any) -> str:
        return self.prompt.nothing if answer in (None, ()) else self.tell(answer)

    def said(self, value: Any) -> str:
        """Any plain value in words."""
        if own := self.prompt.words(value):
            return own
        match value:
            case None | []:
                return self.prompt.nothing
            case bool():
                return "Yes" if value else "No"
            case str() if value in self.standing.models or value in self.standing.detachments:
                return self.standing.name_of(value)
            case str() if self.standing.shape_of(value) is None:
                return words(value)[:1].upper() + words(value)[1:]
            case [float(x), float(y), *_]:
                return self.standing.told((x, y))
            case [*parts]:
                return ", ".join(self.said(part) for part in parts if part is not None)
        return str(value)

    def detail(self, option: Any) -> str:
        own = self.prompt.detail(option)
        return self.standing.about(option) if own is None else own

    def _adopted(self, answer: Any) -> Own:
        return self.blank() if answer in (None, ()) else self.drafted(answer)

    def _judge(self, answer: Any, sketch: Sketch) -> None:
        empty = answer is None or answer in ([], ())
        if empty and self.declining:
            sketch.submit = {"words": self.prompt.nothing, "answer": self.declining[0]}
            sketch.submit |= {"legal": True, "empty": True}
            return
        legal = answer is not None
        try:
            if legal:
                self.decision.checked(answer)
        except IllegalAnswerError as refusal:
            legal = False
            sketch.tell("refused", refusal)
        sketch.submit = {"words": self.verb, "answer": answer, "legal": legal}
        if self.declining:
            sketch.submit["instead"] = answering(self.prompt.nothing, self.declining[0])

    def light(self, sketch: Sketch, name: object, style: str = "subject") -> None:
        sketch.mark(style, self.standing.shape_of(name))
