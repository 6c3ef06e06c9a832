"""Firing at a model as it moves: who, and where along its path."""

from itertools import pairwise
from typing import Any

from sim.engine import prompts
from sim.engine.paths import length_of, part_of, pose_along, steps_of
from sim.web.sketches import Gesture, Number, Sketch, button, group
from sim.web.tools.tool import Draft, Tool


class Interruption(Draft):
    model: str | None = None
    mark: Number = 0


class Interrupting(Tool[Interruption, prompts.Interrupting]):
    blank, verb = Interruption, "Fire"
    hint = "Choose who fires. Drag the target along its path to choose where."

    def first(self) -> Interruption:
        best = self._best()
        return self.drafted(next(iter(best.items()))) if best else Interruption()

    def drafted(self, answer: Any) -> Interruption:
        return Interruption(model=answer[0], mark=answer[1])

    def tell(self, answer: Any) -> str:
        chance = self.given.chances.get(tuple(answer))
        odds = "" if chance is None else f": {chance:.0%} to kill"
        return f"{answer[0]}, {self._when(answer[1])}{odds}"

    def _when(self, mark: float) -> str:
        gone = length_of(steps_of(part_of(self.given.path, 0, mark)))
        return f"after {self.standing.yardstick.told(gone, 1)}" if gone else "at its start"

    def _best(self) -> dict[str, float]:
        """The mark of each model's best chance, the best of all first."""
        chances, best = self.given.chances, dict[str, float]()
        for model, mark in sorted(chances, key=lambda snap: -chances[snap]):
            if model not in best and self.decision.allows((model, mark)):
                best[model] = mark
        return best

    def change(self, draft: Interruption, gesture: Gesture) -> None:
        match gesture.do, gesture.on:
            case _, ["firer", model]:
                draft.model, draft.mark = model, self._best().get(model, 0)
            case ("drag", ["target"]) | ("tap", []):
                path, marks = self.given.path, [0.0]
                for step, (start, end) in enumerate(pairwise(path)):
                    if end.at != start.at:
                        share = ((gesture.point - start.at) / (end.at - start.at)).real
                        marks.append(step + min(max(share, 0), 1))
                draft.mark = min(marks, key=lambda m: abs(pose_along(path, m).at - gesture.point))

    def draw(self, draft: Interruption, sketch: Sketch) -> Any:
        standing, path, mover = self.standing, self.given.path, str(self.decision.subject)
        best, buttons = self._best(), []
        sketch.line("path enemy", (pose.at for pose in path))
        for model, mark in best.items():
            detail = f"{self.given.chances[model, mark]:.0%} {self._when(mark)}"
            buttons.append(button(model, "firer", model, detail=detail, lit=model == draft.model))
            self.light(sketch, model, "subject" if model == draft.model else "option")
            sketch.grip(["firer", model], standing.body(model), model, drags=False)
        sketch.controls.append(group("Best chance of a kill", buttons, "list"))
        sketch.look_at([*standing.places_of(best), *(pose[:2] for pose in path)], 6)
        if draft.model not in best:
            return None
        mark = min(max(draft.mark, 0), len(path) - 1)
        pose, answer = pose_along(path, mark), (draft.model, mark)
        style = "shot" if self.decision.allows(answer) else "shot faulty"
        sketch.line(style, [standing.pose_of(draft.model).at, pose.at])
        sketch.ghost(mover, pose, standing.reach(mover))
        sketch.mark("caught", standing.body(mover, pose))
        sketch.grip(["target"], standing.body(mover, pose), mover)
        sketch.tag("fine", pose.at, self._when(mark), standing.reach(mover))
        return answer
