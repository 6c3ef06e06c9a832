"""Plain choices: one of a list, or some of it."""

from collections.abc import Sequence
from typing import Any

from sim.web.sketches import Gesture, Sketch, answering, button, group, outline_of
from sim.web.tools.tool import Draft, Tool

# Centimetres of table to show round what is being chosen for.
_ROUND_ABOUT = 30.0


class Choice(Draft):
    advised: int | None = None


class Choosing(Tool[Choice, None]):
    """Each answer on the menu is a button, and one that is on the table can be tapped."""

    blank, has_menu = Choice, False

    def drafted(self, answer: Any) -> Choice:
        menu = self._listed
        answer = None if answer in self.prompt.unlisted else answer
        return Choice(advised=menu.index(answer) if answer in menu else None)

    @property
    def _listed(self) -> list[Any]:
        return [each for each in self.decision.menu if each not in self.prompt.unlisted]

    def _adopted(self, answer: Any) -> Choice:
        """Declining is a button like any other."""
        return self.drafted(answer)

    def change(self, draft: Choice, gesture: Gesture) -> None:
        pass

    def draw(self, draft: Choice, sketch: Sketch) -> None:
        standing, menu, subject = self.standing, self._listed, self.decision.subject
        buttons = [answering(self.said(each), each, self.detail(each)) for each in menu]
        places = standing.places_of([subject])
        for number, (option, control) in enumerate(zip(menu, buttons, strict=True)):
            control["advised"] = number == draft.advised
            if (shape := self.prompt.shape(option) or standing.shape_of(option)) is not None:
                places += [shape.bounds[:2], shape.bounds[2:]]
                sketch.hint = "Choose here, or tap one on the table."
                sketch.mark("option", shape)
                sketch.handles.append(
                    {"d": outline_of(shape), "title": control["words"], "answer": option}
                )
        self.light(sketch, subject)
        sketch.look_at(places, _ROUND_ABOUT)
        sketch.controls.append(group("", buttons, "list"))

    def _judge(self, answer: Any, sketch: Sketch) -> None:
        pass


class Ticks(Draft):
    ticked: list[int] = []
    """Places among the options, in the order that they were ticked."""


class Ticking(Tool[Ticks, None]):
    blank = Ticks
    hint = "Tick any that you want."

    @property
    def _options(self) -> Sequence[Any]:
        return list(self.decision.facts["options"])

    def drafted(self, answer: Any) -> Ticks:
        ticked: list[int] = []
        for each in answer:
            alike = [n for n, option in enumerate(self._options) if option == each]
            ticked += [n for n in alike if n not in ticked][:1] or alike[:1]
        return Ticks(ticked=ticked)

    def change(self, draft: Ticks, gesture: Gesture) -> None:
        match gesture.on:
            case ["tick", number] if number.isdecimal():
                rest = [n for n in draft.ticked if n != int(number)]
                draft.ticked = rest if rest != draft.ticked else [*rest, int(number)]

    def draw(self, draft: Ticks, sketch: Sketch) -> list[Any]:
        standing, options, ticks = self.standing, self._options, []
        for number, option in enumerate(options):
            words, lit = self.said(option), number in draft.ticked
            ticks.append(button(words, "tick", str(number), detail=self.detail(option), lit=lit))
            for name in option if isinstance(option, tuple) else [option]:
                self.light(sketch, name, "chosen" if lit else "option")
            if (shape := standing.shape_of(option)) is not None:
                sketch.grip(["tick", str(number)], shape, words, drags=False)
        self.light(sketch, self.decision.subject)
        sketch.look_at(standing.places_of([self.decision.subject, *options]), _ROUND_ABOUT)
        sketch.controls.append(group("", ticks, "list"))
        return [options[n] for n in draft.ticked if 0 <= n < len(options)]
