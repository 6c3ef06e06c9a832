"""A row of features for each answer on a menu."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.engine.decisions import Decision, Kind
from sim.learning.answers import Meaning, meaning_of
from sim.learning.columns import MANY, Floats, Sheet
from sim.learning.knowledge import Knowledge
from sim.learning.menus import Menu, chances, kill_chance, passes
from sim.learning.surveys import Measures, Survey


def describe(
    decision: Decision | None, menu: Menu, known: Knowledge, size: int
) -> tuple[Floats, NDArray[np.int32]]:
    """The features of each answer, and the rows in `models` of its first model and target."""
    sheet, links = Sheet("options", size), np.full((size, 2), -1, np.int32)
    if decision is None:
        return sheet.finished(), links

    meanings = [meaning_of(answer, decision, known) for answer in menu.answers]
    for row, (answer, meaning) in enumerate(zip(menu.answers, meanings, strict=True)):
        sheet.write(row, passes=passes(answer), rash=answer in menu.rash)
        _write_facts(sheet, row, decision, answer)
        _write_meaning(sheet, row, meaning, known.ground.diagonal)
        target = next((each.model for each in meaning.targets if each.model), "")
        links[row] = [known.rows.get(name, -1) for name in (next(iter(meaning.models), ""), target)]

    survey = Survey(known)
    if places := [place for meaning in meanings for place in meaning.places]:
        counts = [len(meaning.places) for meaning in meanings]
        sheet.fill(**_means(survey.of_places(places), counts, size))
    if targets := [target.at for meaning in meanings for target in meaning.targets]:
        counts = [len(meaning.targets) for meaning in meanings]
        sheet.fill(**_means(survey.of_targets(np.array(targets)), counts, size))
    return sheet.finished(), links


def _write_facts(sheet: Sheet, row: int, decision: Decision, answer: Any) -> None:
    """What the rules have worked out."""
    survives: dict[Any, float] = {}
    for part, chance in chances(decision, answer):
        target = getattr(part, "target", None)
        survives[target] = survives.get(target, 1.0) * (1 - chance)
    kills = math.fsum(1 - chance for chance in survives.values())
    sheet.write(row, kill=kill_chance(decision, answer), kills=kills / MANY)

    parts = answer if type(answer) is tuple and decision.kind is not Kind.ONE_OF else [answer]
    if decision.kind is Kind.POINT and all(isinstance(part, float) for part in parts):
        parts = [answer]
    sheet.write(row, count=0 if passes(answer) else len(parts) / MANY)
    if (prices := decision.facts.get("prices")) and (budget := decision.facts.get("points")):
        # Halved, because a force may go over its budget.
        sheet.write(row, price=sum(prices.get(part, 0) for part in parts) / budget / 2)


def _write_meaning(sheet: Sheet, row: int, meaning: Meaning, unit: float) -> None:
    places, targets = meaning.places, meaning.targets
    sheet.write(row, number=meaning.number / MANY, along=meaning.along)
    sheet.write(row, placed=bool(places), aimed=bool(targets))
    if places:
        spread = _spread([place.pose.at for place in places])
        sheet.write(row, embarks=meaning.embarking / len(places), spread=spread / unit)
    if targets:
        sheet.write(row, target_spread=_spread([target.at for target in targets]) / unit)
    if places and targets:
        ranges = [abs(target.at - place.pose.at) for place in places for target in targets]
        sheet.write(row, range=sum(ranges) / len(ranges) / unit)
    for target in targets:
        sheet.tick(row, "at", target.kind)
    for word in meaning.words:
        sheet.tick(row, "order", word)
        sheet.tick(row, "level", word)
    # The first counts twice, to tell apart answers that put the same words in another order.
    sheet.spell(row, "word", meaning.words[:1] + meaning.words)


def _spread(points: Sequence[complex]) -> float:
    middle = sum(points) / len(points)
    return sum(abs(point - middle) for point in points) / len(points)


def _means(measures: Measures, counts: Sequence[int], size: int) -> Measures:
    """Each answer's mean of its own run of values, or 0 if it has none."""
    rows = np.repeat(np.arange(len(counts)), counts)
    shares = 1 / np.repeat(counts, counts)
    return {name: np.bincount(rows, values * shares, size) for name, values in measures.items()}
