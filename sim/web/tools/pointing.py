"""Choosing points: an objective, a point of aim, a row of templates."""

from collections.abc import Sequence
from typing import Any

from sim.engine import prompts
from sim.engine.rulings import Point, xy
from sim.render.outlines import grown
from sim.web.sketches import Gesture, Sketch, Spot, button, group
from sim.web.standing import Standing
from sim.web.tools.tool import Draft, Tool

# Centimetres of table to show round where the points may go.
_ROUND_ABOUT = 20.0


class Points(Draft):
    points: list[Spot] = []


def show_template(sketch: Sketch, standing: Standing, laid: prompts.Laid) -> None:
    sketch.mark("template", grown(laid.outline, laid.radius))
    for model in laid.under:
        sketch.mark("caught", standing.shape_of(model))


class Pointing(Tool[Points, prompts.Pointing]):
    blank = Points
    hint = "Tap the table to put it down, and drag it to adjust."

    def drafted(self, answer: Any) -> Points:
        return Points(points=list(self.given.points(answer)))

    def tell(self, answer: Any) -> str:
        points = self.given.points(answer)
        own = self.prompt.words(answer) or f"At {', '.join(map(self.standing.told, points))}"
        return own + (f", over {under}" if (under := ", ".join(self._under(points))) else "")

    def _under(self, points: Sequence[Point]) -> list[str]:
        template = self.given.template
        return list(dict.fromkeys(m for p in points if template for m in template(p).under))

    def change(self, draft: Points, gesture: Gesture) -> None:
        match gesture.do, gesture.on:
            case "tap", []:
                draft.points = [*draft.points[: self.given.most - 1], gesture.at]
            case "drag", ["point", n] if n.isdecimal() and int(n) < len(draft.points):
                draft.points[int(n)] = xy(complex(*draft.points[int(n)]) + gesture.shift)
            case "press", ["back"]:
                draft.points = draft.points[:-1]

    def draw(self, draft: Points, sketch: Sketch) -> Any:
        given, standing, subject = self.given, self.standing, self.decision.subject
        sketch.mark("area", given.area)
        self.light(sketch, subject)
        if given.area:
            sketch.look_at([given.area.bounds[:2], given.area.bounds[2:]], _ROUND_ABOUT)
        elif subject in standing.poses:
            standing.show_arcs(sketch, str(subject), standing.poses[str(subject)])
        if not draft.points:
            return None
        answer = given.answer(draft.points[: given.most])
        draft.points = list(given.points(answer))
        for number, point in enumerate(draft.points):
            if given.template:
                show_template(sketch, standing, given.template(point))
            sketch.knob(["point", str(number)], "aim", complex(*point), f"Point {number + 1}")
        sketch.hint = self.tell(answer)
        if given.most > 1:
            sketch.hint = f"{len(draft.points)} of {given.most}. {sketch.hint}"
            sketch.controls.append(group("", [button("Take back the last", "back")]))
        return answer
