"""The roster and the score, as they change during a battle."""

from collections import Counter
from collections.abc import Iterable

from sim.engine.clerk import Event
from sim.render import schema
from sim.render.films.cast import condition_of
from sim.render.films.format import Row, Score, Tally
from sim.render.films.stage import Stage
from sim.render.roster import made_of, notes_on_squad
from sim.render.telling import order_in_words, points_in

_STATES = {"in play": "present", "aboard": "present", "hidden": "present", "in reserve": "waiting"}
_STATES |= {"withdrawn": "waiting"}


class Tallies:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._points: dict[str, float] = {}
        self._rows: dict[tuple[str, str], Row] = {}
        self._scores: dict[str, Score] = {}
        self._taken: list[Tally] = []

    def note(self, event: Event) -> None:
        self._points |= points_in(event)

    def count(self, at: int) -> None:
        rows, scores = self._changed_rows(), self._changed_scores()
        if rows or scores:
            self._taken.append({"at": at, "rows": rows, "scores": scores})

    def taken(self) -> list[Tally]:
        """Those since this was last asked."""
        taken, self._taken = self._taken, []
        return taken

    def _changed_rows(self) -> list[Row]:
        """One with no models was never fielded after all."""
        detachments: dict[tuple[str, str], list[schema.Model]] = {key: [] for key in self._rows}
        for model in self._models():
            detachments.setdefault((model.side, model.detachment), []).append(model)
        before = self._rows
        self._rows = {key: self._row(*key, members) for key, members in detachments.items()}
        return [row for key, row in self._rows.items() if row != before.get(key)]

    def _changed_scores(self) -> list[Score]:
        before = self._scores
        self._scores = {side: self._score(side) for side in self._stage.painter.sides}
        return [score for side, score in self._scores.items() if score != before.get(side)]

    def _row(self, side: str, detachment: str, members: list[schema.Model]) -> Row:
        stage, fates = self._stage, {model.id: self._fate(model.id) for model in members}
        states = {name: _STATES.get(fate, "lost") for name, fate in fates.items()}
        notes = _counts(fate for fate in fates.values() if fate != "in play")
        if present := [name for name, state in states.items() if state == "present"]:
            order = stage.moment.orders.get(detachment, "")
            notes += condition_of(stage, present[0]) if len(members) == 1 else []
            notes.append(stage.tableau.morale.get(detachment, ""))
            notes += notes_on_squad(stage.tableau, members)
            notes.append(order_in_words(order))
        return {
            "side": side,
            "detachment": detachment,
            "made_of": made_of(stage.tableau.header, members).replace(
                " \u00d7 ", "\u00a0\u00d7\u00a0"
            ),
            "models": [[name, state] for name, state in states.items()],
            "notes": " · ".join(filter(None, notes)),
        }

    def _score(self, side: str) -> Score:
        fates = [self._fate(m.id) for m in self._models() if m.side == side]
        score: Score = {
            "side": side,
            "left": sum(fate in _STATES for fate in fates),
            "of": len(fates),
            "tally": ", ".join(_counts(sorted(fates, key=lambda fate: fate != "in play"))),
            "points": self._points.get(side),
        }
        if (left := self._stage.moment.command_points.get(side)) is not None:
            score["points"], score["command_points"] = score["points"] or 0, left
        return score

    def _models(self) -> list[schema.Model]:
        models = self._stage.tableau.header.models
        return [m for m in models if not (m.spare and self._fate(m.id) == "in reserve")]

    def _fate(self, name: str) -> str:
        moment = self._stage.moment
        if name in moment.poses:
            return "in play"
        return (
            "aboard" if name in moment.aboard else self._stage.tableau.fates.get(name, "in reserve")
        )


def _counts(fates: Iterable[str]) -> list[str]:
    return [f"{number} {fate}" for fate, number in Counter(fates).items()]
