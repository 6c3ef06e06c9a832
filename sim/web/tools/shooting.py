"""Choosing a target for each weapon."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from sim.engine import prompts
from sim.engine.errors import IllegalAnswerError
from sim.engine.prompts import Aim
from sim.engine.rulings import xy
from sim.render.telling import counted, words
from sim.web.sketches import Control, Gesture, Sketch, Spot, button, group
from sim.web.standing import told
from sim.web.tools.pointing import show_template
from sim.web.tools.tool import Draft, Tool


class Volley(Draft):
    shots: dict[str, tuple[int, Spot | None]] = {}
    """By weapon: its place among the aims, and the point that it is given, if it needs one."""
    aiming: str | None = None
    """The weapon whose point a tap on the table moves."""
    queried: str | None = None


def _weapon(aim: Aim) -> str:
    return f"{aim.firer} {aim.weapon}"


class Shooting(Tool[Volley, prompts.Shooting]):
    blank, verb = Volley, "Fire"
    hint = "Tap an enemy to turn every weapon on it, or choose weapon by weapon."

    @cached_property
    def _aims(self) -> list[Aim]:
        """Those of the options, and then those that take a point."""
        return [*map(self.given.aim, self.given.options), *self.given.templates]

    def _takes_a_point(self, number: int) -> bool:
        return number >= len(self.given.options)

    def first(self) -> Volley:
        """Each weapon's best shot, so far as they may be taken together."""
        draft = Volley()
        self._add(draft, [n for n, aim in enumerate(self._aims) if aim.chance is not None])
        return draft

    def _add(self, draft: Volley, numbers: Sequence[int]) -> None:
        done = set()
        for number in sorted(numbers, key=lambda n: -(self._aims[n].chance or 0)):
            weapon = _weapon(self._aims[number])
            shots = draft.shots | {weapon: (number, None)}
            if weapon not in done and self.decision.allows(self._answer(Volley(shots=shots))):
                draft.shots = shots
                done.add(weapon)

    def drafted(self, answer: Any) -> Volley:
        draft, places = Volley(), {aim[:4]: n for n, aim in enumerate(self._aims)}
        for aim in map(self.given.aim, answer):
            point = aim.target if isinstance(aim.target, tuple) else None
            if (number := places.get((*aim[:3], None if point else aim.target))) is not None:
                draft.shots.setdefault(_weapon(aim), (number, point))
        return draft

    def tell(self, answer: Any) -> str:
        by_target: dict[str, list[Aim]] = {}
        for aim in map(self.given.aim, answer):
            by_target.setdefault(_target(aim), []).append(aim)

        def what(aims: list[Aim]) -> str:
            if len(aims) > 2:
                return counted(len(aims), "weapon")
            return " and ".join(f"{_weapon(a)}{f' on {a.mode}' * bool(a.mode)}" for a in aims)

        return "; ".join(f"{what(aims)} at {target}" for target, aims in by_target.items())

    def change(self, draft: Volley, gesture: Gesture) -> None:
        aims = self._aims
        draft.shots = {w: shot for w, shot in draft.shots.items() if 0 <= shot[0] < len(aims)}
        draft.queried = None
        match gesture.do, gesture.on:
            case _, ["why-not", name]:
                draft.queried = name
            case _, ["target", name]:
                at_it = [n for n, aim in enumerate(aims) if aim.target == name]
                for number in at_it:
                    draft.shots.pop(_weapon(aims[number]), None)
                self._add(draft, at_it)
            case "press", ["aim", n] if n.isdecimal() and int(n) < len(aims):
                weapon = draft.aiming = _weapon(aims[int(n)])
                if draft.shots.pop(weapon, (None,))[0] != int(n):
                    draft.shots[weapon] = int(n), None
            case "tap", [] if draft.aiming in draft.shots:
                number, _ = draft.shots[draft.aiming]
                draft.shots[draft.aiming] = number, gesture.at
            case "drag", ["point", weapon] if weapon in draft.shots:
                number, point = draft.shots[weapon]
                draft.shots[weapon] = number, xy(complex(*point or (0, 0)) + gesture.shift)

    def _answer(self, draft: Volley) -> list[Any]:
        shots = []
        for number, point in draft.shots.values():
            if not self._takes_a_point(number):
                shots.append(self.given.options[number])
            elif point:
                shots.append(self.given.templates[self._aims[number]].answer([point]))
        return shots

    def draw(self, draft: Volley, sketch: Sketch) -> list[Any]:
        standing, aims = self.standing, self._aims
        chosen = [aims[number] for number, _ in draft.shots.values()]
        targets = list(dict.fromkeys(a.target for a in aims if isinstance(a.target, str)))
        firers = list(dict.fromkeys(aim.firer for aim in aims))
        for firer in firers:
            self.light(sketch, firer)
        self._show_others(sketch, draft, targets)
        for name in targets:
            if (shape := standing.shape_of(name)) is not None:
                sketch.mark("caught" if any(a.target == name for a in chosen) else "option", shape)
                sketch.grip(["target", name], shape, f"Fire at {name}", drags=False)
        for weapon, (number, point) in draft.shots.items():
            self._show_shot(sketch, weapon, number, point)
        sketch.look_at(standing.places_of([*firers, *targets]), 8)
        sketch.controls += self._controls(draft, many=len(firers) > 1)
        return self._answer(draft)

    def _show_others(self, sketch: Sketch, draft: Volley, targets: Sequence[str]) -> None:
        """An enemy that is no target can be tapped, to learn why not."""
        standing, options, turned_on = self.standing, self.given.options, self.given.turned_on
        aiming = any(self._takes_a_point(number) for number, _ in draft.shots.values())
        if not (turned_on and options) or aiming:
            return
        for name in standing.poses:
            if standing.models[name]["side"] != self.decision.side and name not in targets:
                sketch.grip(["why-not", name], standing.body(name), name, drags=False)
        if draft.queried:
            try:
                self.decision.checked([turned_on(options[0], draft.queried)])
            except IllegalAnswerError as refusal:
                sketch.tell("refused", refusal)
                self.light(sketch, draft.queried, "blocker")

    def _show_shot(self, sketch: Sketch, weapon: str, number: int, point: Spot | None) -> None:
        aim, standing = self._aims[number], self.standing
        if self._takes_a_point(number) and point:
            sketch.knob(["point", weapon], "aim", complex(*point), weapon)
        elif self._takes_a_point(number):
            sketch.hint = f"Tap the table to aim the {aim.weapon} of {aim.firer}."
            return
        elif (shape := standing.shape_of(aim.target)) is not None:
            point = shape.centroid.x, shape.centroid.y
        else:
            return
        sketch.line("shot", [standing.pose_of(aim.firer).at, complex(*point)])
        pointing = self.given.templates.get(aim._replace(target=None, chance=None))
        if pointing and pointing.template:
            show_template(sketch, standing, pointing.template(point))

    def _controls(self, draft: Volley, many: bool) -> list[Control]:
        rows: dict[str, list[Control]] = {}
        chosen = {number for number, _ in draft.shots.values()}
        for number, aim in sorted(enumerate(self._aims), key=lambda each: -(each[1].chance or 0)):
            target = "A point" if self._takes_a_point(number) else aim.target or "Template"
            name = f"{target}, {words(aim.mode)}" if aim.mode else str(target)
            detail = f"{aim.chance:.0%}" if aim.chance else ""
            control = button(name, "aim", str(number), detail=detail, lit=number in chosen)
            rows.setdefault(_weapon(aim), []).append(control)
        titles = {_weapon(a): _weapon(a) if many else a.weapon for a in self._aims}
        return [group(title, rows[weapon]) for weapon, title in titles.items()]


def _target(aim: Aim) -> str:
    return told(aim.target) if isinstance(aim.target, tuple) else aim.target or "a template"
