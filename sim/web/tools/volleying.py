"""Choosing a squad's targets, for all its like weapons at once or for each model."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Annotated, Any

from pydantic import Field

from sim.engine import prompts
from sim.engine.prompts import Aim
from sim.web.sketches import Control, Gesture, Sketch, button, facts, group, middle_of
from sim.web.tools.tool import Draft, Tool

# Centimetres of table to show round the squad and its targets.
_ROUND_ABOUT = 8.0


class Attacks(Draft):
    chosen: dict[int, Annotated[int, Field(ge=1, le=1000)] | None] = {}
    """Places among the options, each with its dice if it has only some of them."""
    by_model: bool = False
    queried: str | None = None


class Volleying(Tool[Attacks, prompts.Volleying]):
    blank = Attacks
    hint = "Tap an enemy to turn every weapon on it, or choose weapon by weapon."

    @property
    def verb(self) -> str:  # type: ignore[override]
        return self.given.verb

    @cached_property
    def _aims(self) -> list[Aim]:
        return list(map(self.given.aim, self.given.options))

    @cached_property
    def _places(self) -> dict[Any, int]:
        return {option: number for number, option in enumerate(self.given.options)}

    def _best_first(self, numbers: Iterable[int]) -> list[int]:
        return sorted(numbers, key=lambda number: -(self._aims[number].chance or 0))

    def _fitted(self, wanted: Iterable[int]) -> dict[int, int | None]:
        taken = self.given.fitted([self.given.options[number] for number in dict.fromkeys(wanted)])
        return dict.fromkeys(self._places[option] for option in taken)

    def _at(self, target: object) -> list[int]:
        return self._best_first(n for n, aim in enumerate(self._aims) if aim.target == target)

    def first(self) -> Attacks:
        """All that can bear on the target that would suffer most, and the rest on their best."""

        def harm(target: object) -> float:
            return sum(self._aims[number].chance or 0 for number in self._fitted(self._at(target)))

        best = max(dict.fromkeys(aim.target for aim in self._aims), key=harm)
        rest = self._best_first(range(len(self._aims)))
        return Attacks(chosen=self._fitted([*self._at(best), *rest]))

    def drafted(self, answer: Any) -> Attacks:
        whole = [self._places[self.given.with_dice(shot, None)] for shot in answer]
        dice = [self.given.aim(shot).dice for shot in answer]
        return Attacks(chosen=dict(zip(whole, dice, strict=True)))

    def tell(self, answer: Any) -> str:
        arms: dict[str, Counter[str]] = {}
        for aim in map(self.given.aim, answer):
            arms.setdefault(str(aim.target), Counter())[_weapon(aim)] += 1
        return "; ".join(
            f"{', '.join(map(_so_many, own.items()))} at {self.standing.name_of(target)}"
            for target, own in arms.items()
        )

    def _rows(self, by_model: bool) -> list[tuple[str, dict[str, list[int]]]]:
        """A title for each kind of weapon, and the places of its options at each target."""
        rows: dict[str, dict[str, list[int]]] = {}
        for number, aim in enumerate(self._aims):
            title = f"{aim.firer} {_weapon(aim)}" if by_model else _weapon(aim)
            rows.setdefault(title, {}).setdefault(str(aim.target), []).append(number)
        return list(rows.items())

    def change(self, draft: Attacks, gesture: Gesture) -> None:
        draft.chosen = {n: dice for n, dice in draft.chosen.items() if 0 <= n < len(self._aims)}
        draft.queried, rows = None, dict(enumerate(self._rows(draft.by_model)))
        match gesture.on:
            case ["why-not", unit]:
                draft.queried = unit
            case ["target", unit]:
                draft.chosen = self._fitted([*self._at(unit), *draft.chosen])
            case ["by-model"]:
                draft.by_model = not draft.by_model
            case ["aim", row, unit] if row.isdecimal() and int(row) in rows:
                wanted = rows[int(row)][1].get(unit, [])
                others = [number for number in draft.chosen if number not in wanted]
                taken = self._fitted([*wanted, *others])
                draft.chosen = (
                    self._fitted(others) if taken.keys() == draft.chosen.keys() else taken
                )

    def draw(self, draft: Attacks, sketch: Sketch) -> list[Any]:
        given, standing, subject = self.given, self.standing, self.decision.subject
        answer = [given.with_dice(given.options[n], dice) for n, dice in draft.chosen.items()]
        targets = list(dict.fromkeys(str(aim.target) for aim in self._aims))
        self.light(sketch, subject)
        for unit, members in standing.detachments.items():
            shape = standing.shape_of(unit)
            if shape is None or standing.models[members[0]]["side"] == self.decision.side:
                continue
            on = ["target" if unit in targets else "why-not", unit]
            sketch.grip(on, shape, standing.name_of(unit), drags=False)
            if firers := [
                self._aims[n].firer for n in draft.chosen if self._aims[n].target == unit
            ]:
                start = middle_of(standing.pose_of(firer).at for firer in firers)
                sketch.line("shot", [start, complex(*shape.centroid.coords[0])])
            if unit in targets:
                sketch.mark("caught" if firers else "option", shape)
            elif unit == draft.queried and (why := given.why_not(unit)):
                sketch.notice = {"style": "refused", "rule": "No target", "fault": why}
                sketch.mark("blocker", shape)
        sketch.look_at(standing.places_of([subject, *targets]), _ROUND_ABOUT)
        sketch.controls += self._odds(answer) + self._choices(draft)
        return answer

    def _odds(self, answer: Sequence[Any]) -> list[Control]:
        volleys: dict[str, list[Any]] = {}
        for shot in answer:
            volleys.setdefault(str(self.given.aim(shot).target), []).append(shot)
        return [
            facts(self.standing.name_of(unit), self.given.odds(own, len(volleys) == 1))
            for unit, own in volleys.items()
        ]

    def _choices(self, draft: Attacks) -> list[Control]:
        controls, focused = [], len({self._aims[n].target for n in draft.chosen}) < 2
        for row, (title, targets) in enumerate(self._rows(draft.by_model)):
            buttons = []
            for unit, own in targets.items():
                taken = sum(number in draft.chosen for number in own)
                gist = self.given.gist([self.given.options[number] for number in own], focused)
                share = f"{taken} of {len(own)}" if 0 < taken < len(own) else f"{len(own)} able"
                detail = gist if draft.by_model else f"{share} · {gist}"
                name = self.standing.name_of(unit)
                buttons.append(button(name, "aim", str(row), unit, detail=detail, lit=taken > 0))
            controls.append(group(title, buttons, "list"))
        many = len({aim.firer for aim in self._aims}) > 1
        return [
            *controls,
            group("", [button("Model by model", "by-model", lit=draft.by_model)] * many),
        ]


def _weapon(aim: Aim) -> str:
    return f"{aim.weapon} ({aim.mode})" if aim.mode else aim.weapon


def _so_many(tally: tuple[str, int]) -> str:
    return f"{tally[1]} \u00d7 {tally[0]}"
