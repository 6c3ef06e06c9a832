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
from sim.web.tools.pointing import show_template
from sim.web.tools.tool import Draft, Tool


class Volley(Draft):
    shots: dict[str, tuple[int, Spot | None]] = {}
    """By weapon: its place among the aims, and the point that it is given, if it needs one."""
    aiming: str | None = None
    """The weapon whose point a tap on the table moves."""
    queried: str | None = None
    shares: dict[int, int] = {}
    """For weapons that split their dice: how many go to each place among the aims."""
    splitting: bool = False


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
            if weapon not in done and self.decision.allows(
                self._answer(draft.model_copy(update={"shots": shots}))
            ):
                draft.shots = shots
                done.add(weapon)

    def drafted(self, answer: Any) -> Volley:
        draft, places = Volley(), {aim[:4]: n for n, aim in enumerate(self._aims)}
        for aim in map(self.given.aim, answer):
            point = aim.target if isinstance(aim.target, tuple) else None
            if (number := places.get((*aim[:3], None if point else aim.target))) is not None:
                if aim.dice:
                    draft.shares[number], draft.splitting = aim.dice, True
                else:
                    draft.shots.setdefault(_weapon(aim), (number, point))
        return draft

    def tell(self, answer: Any) -> str:
        by_target: dict[str, list[Aim]] = {}
        for aim in map(self.given.aim, answer):
            by_target.setdefault(self._target(aim), []).append(aim)

        def what(aims: list[Aim]) -> str:
            if len(aims) > 2:
                return counted(len(aims), "weapon")
            return " and ".join(f"{_weapon(a)}{f' on {a.mode}' * bool(a.mode)}" for a in aims)

        return "; ".join(f"{what(aims)} at {target}" for target, aims in by_target.items())

    def change(self, draft: Volley, gesture: Gesture) -> None:
        aims = self._aims
        draft.shots = {w: shot for w, shot in draft.shots.items() if 0 <= shot[0] < len(aims)}
        draft.shares = {
            n: d for n, d in draft.shares.items() if n in range(len(self.given.options))
        }
        draft.queried = None
        match gesture.do, gesture.on:
            case _, ["why-not", name]:
                draft.queried = name
            case _, ["target", name]:
                at_it = [n for n, aim in enumerate(aims) if aim.target == name]
                for number in at_it:
                    self._stand_down(draft, _weapon(aims[number]))
                self._add(draft, at_it)
            case "press", ["split"]:
                draft.splitting = not draft.splitting
            case "press", ["aim", n] if draft.splitting and n.isdecimal() and self._splits(int(n)):
                self._add_a_die(draft, int(n))
            case "press", ["aim", n] if n.isdecimal() and int(n) < len(aims):
                weapon = draft.aiming = _weapon(aims[int(n)])
                was_chosen = draft.shots.get(weapon, (None,))[0] == int(n)
                self._stand_down(draft, weapon)
                if not was_chosen:
                    draft.shots[weapon] = int(n), None
            case "tap", [] if draft.aiming in draft.shots:
                number, _ = draft.shots[draft.aiming]
                draft.shots[draft.aiming] = number, gesture.at
            case "drag", ["point", weapon] if weapon in draft.shots:
                number, point = draft.shots[weapon]
                draft.shots[weapon] = number, xy(complex(*point or (0, 0)) + gesture.shift)

    def _stand_down(self, draft: Volley, weapon: str) -> None:
        draft.shots.pop(weapon, None)
        draft.shares = {n: d for n, d in draft.shares.items() if _weapon(self._aims[n]) != weapon}

    def _splits(self, number: int) -> bool:
        with_dice, options = self.given.with_dice, self.given.options
        if not with_dice or self._takes_a_point(number):
            return False
        return self.decision.allows([with_dice(options[number], 2)])

    def _add_a_die(self, draft: Volley, number: int) -> None:
        """When the weapon has none left to give, the target loses those that it had."""
        draft.shots.pop(_weapon(self._aims[number]), None)
        draft.shares[number] = draft.shares.get(number, 0) + 1
        if not self.decision.allows(self._answer(Volley(shares=draft.shares))):
            del draft.shares[number]

    def _answer(self, draft: Volley) -> list[Any]:
        shots = []
        for number, point in draft.shots.values():
            if not self._takes_a_point(number):
                shots.append(self.given.options[number])
            elif point:
                shots.append(self.given.templates[self._aims[number]].answer([point]))
        if with_dice := self.given.with_dice:
            shots += [with_dice(self.given.options[n], dice) for n, dice in draft.shares.items()]
        return shots

    def draw(self, draft: Volley, sketch: Sketch) -> list[Any]:
        standing, aims = self.standing, self._aims
        shots = [*draft.shots.values(), *((number, None) for number in draft.shares)]
        chosen = [aims[number] for number, _ in shots]
        targets = list(dict.fromkeys(a.target for a in aims if isinstance(a.target, str)))
        firers = list(dict.fromkeys(aim.firer for aim in aims))
        for firer in firers:
            self.light(sketch, firer)
        self._show_others(sketch, draft, targets)
        for name in targets:
            if (shape := standing.shape_of(name)) is not None:
                sketch.mark("caught" if any(a.target == name for a in chosen) else "option", shape)
                sketch.grip(["target", name], shape, f"Fire at {name}", drags=False)
        for number, point in shots:
            self._show_shot(sketch, _weapon(aims[number]), number, point)
        lasts = {_weapon(aim): n for n, aim in enumerate(aims[: len(self.given.options)])}
        if any(map(self._splits, lasts.values())):
            sketch.controls.append(group("", [button("Split dice", "split", lit=draft.splitting)]))
            sketch.hint = "Each press gives a target one more die." * draft.splitting or sketch.hint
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
        chosen = {number for number, _ in draft.shots.values()} | draft.shares.keys()
        for number, aim in sorted(enumerate(self._aims), key=lambda each: -(each[1].chance or 0)):
            target = "A point" if self._takes_a_point(number) else aim.target or "Template"
            name = f"{target}, {words(aim.mode)}" if aim.mode else str(target)
            detail = f"{aim.chance:.0%}" if aim.chance else ""
            if dice := draft.shares.get(number):
                detail = f"{dice} {'die' if dice == 1 else 'dice'}"
            control = button(name, "aim", str(number), detail=detail, lit=number in chosen)
            rows.setdefault(_weapon(aim), []).append(control)
        titles = {_weapon(a): _weapon(a) if many else a.weapon for a in self._aims}
        return [group(title, rows[weapon]) for weapon, title in titles.items()]

    def _target(self, aim: Aim) -> str:
        at = aim.target
        return self.standing.told(at) if isinstance(at, tuple) else at or "a template"
