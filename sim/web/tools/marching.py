"""Moving a squad in a game that finds the way: all at one tap, or model by model."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any

import shapely
from pydantic import Field

from geometry import Pose
from sim.engine import prompts
from sim.engine.paths import MOST_STEPS
from sim.engine.prompts import Step
from sim.render.telling import counted
from sim.web.sketches import (
    KNOB_GAP,
    Control,
    Gesture,
    Sketch,
    Spot,
    Stance,
    button,
    group,
    meter,
    middle_of,
)
from sim.web.tools.moving import journey
from sim.web.tools.posing import MOST_FLOORS, Floor, floor_switch, show_floors, towards
from sim.web.tools.tool import Draft, Tool

# Centimetres: from the squad to a knob that works it, and the table to show beyond its reach.
_ROUND_ABOUT = 8.0

_Path = Annotated[list[Stance], Field(min_length=1, max_length=MOST_STEPS + 2)]


class March(Draft):
    steps: dict[str, tuple[_Path, Floor]] = {}
    """In the order that they move."""
    selected: str | None = None
    floor: Floor = 0
    goal: Spot | None = None
    """Where they were all last sent."""


def _kept(steps: Iterable[Sequence[Any]]) -> dict[str, tuple[list[Stance], int]]:
    return {model: (list(path), floor) for model, path, floor in steps}


class Marching(Tool[March, prompts.Marching]):
    blank, verb = March, "Move"
    hint = "Tap where the unit should go. Then drag any model, or all in formation by the cross."

    def first(self) -> March:
        return self.drafted(self.given.first() or ())

    def drafted(self, answer: Any) -> March:
        return March(steps=_kept(answer), floor=max((step[2] for step in answer), default=0))

    def tell(self, answer: Any) -> str:
        start, end = (middle_of(step[1][n].at for step in answer) for n in (0, -1))
        floor = max(step[2] for step in answer)
        way = journey(self.standing, start, end) + f", floor {floor}" * (floor > 0)
        return f"{counted(len(answer), 'model')} {way}"

    def _steps(self, draft: March) -> list[Step]:
        return [
            Step(model, tuple(Pose(*pose) for pose in path), floor)
            for model, (path, floor) in draft.steps.items()
            if model in self.given.reach
        ]

    def _ends(self, draft: March) -> dict[str, Pose]:
        starts = {model: self.standing.poses[model] for model in self.given.reach}
        return starts | {step.model: step.path[-1] for step in self._steps(draft)}

    def change(self, draft: March, gesture: Gesture) -> None:
        ends = self._ends(draft)
        one = draft.selected if draft.selected in ends else None
        match gesture.do, gesture.on:
            case "tap", [] if one:
                self._send(draft, one, gesture.point)
            case "tap", []:
                self._send_all(draft, gesture.point)
            case (("tap" | "press"), ["model", model]) if len(ends) > 1:
                draft.selected = None if model == one else model
            case "drag", ["model", model] if model in ends:
                self._send(draft, model, ends[model].at + gesture.shift)
            case "drag", ["all"]:
                self._carry(draft, {model: end.at + gesture.shift for model, end in ends.items()})
            case "drag", ["turn", model] if model in ends:
                self._pivot(draft, model, towards(ends[model].at, gesture.point))
            case "press", ["floor", floor] if floor in map(str, range(MOST_FLOORS)):
                draft.floor = int(floor)
                if one:
                    self._send(draft, one, ends[one].at)
                elif draft.goal:
                    self._send_all(draft, complex(*draft.goal))
            case "press", ["clear"]:
                draft.steps, draft.selected, draft.goal = {}, None, None

    def _send(self, draft: March, model: str, point: complex) -> None:
        draft.steps = _kept(self.given.alone(self._steps(draft), model, point, draft.floor))

    def _send_all(self, draft: March, point: complex) -> None:
        draft.goal = point.real, point.imag
        draft.steps = _kept(self.given.together(point, draft.floor) or ())

    def _carry(self, draft: March, places: Mapping[str, complex]) -> None:
        """Each makes for its own place, those in front first. If that fails they gather instead."""
        starts, middle = self.standing.poses, middle_of(places.values())
        way = middle - middle_of(starts[model].at for model in places)
        share = min(max(self.given.reach.values()) / (abs(way) or 1), 1)
        draft.steps, draft.goal = {}, (middle.real, middle.imag)
        for model in sorted(places, key=lambda m: -(starts[m].at * way.conjugate()).real):
            self._send(draft, model, places[model] - way * (1 - share))
        if not self.decision.allows(self._steps(draft)):
            self._send_all(draft, middle)

    def _pivot(self, draft: March, model: str, facing: float) -> None:
        path, floor = draft.steps.get(model, ([self.standing.poses[model]], 0))
        path = path[:-1] if path[1:] and path[-1][:2] == path[-2][:2] else path
        draft.steps[model] = [*path, (*path[-1][:2], facing)], floor

    def draw(self, draft: March, sketch: Sketch) -> list[Step]:
        given, standing = self.given, self.standing
        steps, ends = self._steps(draft), self._ends(draft)
        style = "fine" if not steps or self.decision.allows(steps) else "faulty"
        held = [model for model in ends if model == draft.selected] or list(ends)
        discs = [standing.body(model).buffer(given.reach[model]) for model in held]
        sketch.mark("reach", shapely.union_all(discs) & standing.table)
        sketch.mark("shunned", given.shunned)
        for model, path, _ in steps:
            sketch.mark("vacated", standing.body(model))
            sketch.line(f"path {style}", (pose.at for pose in path))
            sketch.ghost(model, path[-1], standing.reach(model))
        for model, end in ends.items():
            body = standing.body(model, end)
            sketch.mark(f"{'chosen' if model == draft.selected else 'halo'} {style}", body)
            sketch.grip(["model", model], body, model)
        standing.show_chain(sketch, standing.unit_of(held[0]), ends)
        show_floors(sketch, ends, {step.model: step.floor for step in steps})
        self._knobs(sketch, {model: ends[model] for model in held})
        sketch.look_at(standing.places_of(ends), max(given.reach.values()) + _ROUND_ABOUT)
        if draft.selected in ends:
            sketch.hint = f"Tap where {draft.selected} should go. Tap it again for the whole unit."
        elif len(ends) == 1:
            sketch.hint = "Tap where it should go, or drag it."
        sketch.controls += self._controls(draft, given.spent(steps))
        return steps

    def _knobs(self, sketch: Sketch, ends: Mapping[str, Pose]) -> None:
        standing = self.standing
        (model, end), *others = ends.items()
        if others:
            foot = min(pose.y - standing.reach(name) for name, pose in ends.items()) - KNOB_GAP
            across = middle_of(pose.at for pose in ends.values()).real
            sketch.knob(["all"], "move", complex(across, foot), "Move them all in formation")
        elif not standing.models[model]["radius"]:  # a round base faces no way
            tip = end.ahead(standing.reach(model) + KNOB_GAP).at
            sketch.line("lever", [end.at, tip])
            sketch.knob(["turn", model], "turn", tip, "Pivot at the end")

    def _controls(self, draft: March, spent: Mapping[str, float]) -> list[Control]:
        tape, meters = self.standing.yardstick, []
        for model, most in self.given.reach.items():
            gone = spent.get(model, 0.0)
            detail, lit = f"{tape.figure(gone, 1)} of {tape.told(most)}", model == draft.selected
            meters.append(meter(model, gone / (most or 1), detail, "model", model, lit=lit))
        return [
            floor_switch(self.given.floors, draft.floor),
            group("", meters, "list two" if len(meters) > 3 else "list"),
            group("", [button("Start again", "clear")] * bool(draft.steps)),
        ]
