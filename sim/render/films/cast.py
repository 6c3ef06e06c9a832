"""The sprites of models: how each looks now, and what there is to say of it."""

from collections.abc import Hashable, Iterable, Sequence

import shapely

from geometry import Pose
from sim.engine.clerk import Event
from sim.render.films.format import Frame, Sprite, short, still, track_of
from sim.render.films.stage import BACKING, Stage
from sim.render.inks import DARK, Ink, Layer, faded
from sim.render.statuses import draw_statuses
from sim.render.tableau import Standing
from sim.render.telling import words

_ALOFT = Ink("aloft", Layer.SHADOW, faded(DARK, 0.22), legend="shadow of a flier", key="dot")
_NOT_A_CONDITION = ("event", "turn", "model", "text", "rolls", "dice", "seen_by")


class Cast:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._figures: dict[Hashable, str] = {}

    def renamed_by(self, event: Event) -> set[str]:
        """An Attached unit's name changes when either part of it dies or returns."""
        tableau, cast = self._stage.tableau, self._stage.reader.cast
        if not (tableau.leaders and (event["event"] == "removed" or event.get("returned"))):
            return set()
        unit = tableau.unit_of(cast[event["model"]])
        name, showing = tableau.name_of(unit), self._stage.showing.values()
        labels = {each["model"]: each["label"] for each in showing if "model" in each}
        return {
            m for m in labels if tableau.unit_of(cast[m]) == unit and labels[m]["group"] != name
        }

    def show(self, name: str, at: int, frames: Sequence[Frame] = ()) -> None:
        """Put a model where it now is, by way of some frames; or take it off."""
        standing = self._stage.standing(name)
        self._stage.put(at, f"model/{name}", standing and self._sprite(standing, frames))

    def portrait(self, name: str) -> str:
        """The figure of a model as it is now, whether or not it is on the table."""
        return self._figure(Standing(self._stage.reader.cast[name], Pose(0, 0)), [])

    def _sprite(self, standing: Standing, frames: Sequence[Frame]) -> Sprite:
        stage, model = self._stage, standing.model
        riders = [rider for rider, vehicle in stage.moment.aboard.items() if vehicle == model.id]
        height, yardstick = stage.moment.heights.get(model.id), stage.tableau.header.yardstick
        notes = [f"{model.name or model.type} {model.id}", *condition_of(stage, model.id)]
        if model.wounds > 1:
            notes.append(f"{model.wounds - stage.tableau.lost(model)} of {model.wounds} wounds")
        notes += map(words, self._statuses([model.id]))
        notes += [f"carries {', '.join(riders)}"] * bool(riders)
        notes += [f"{yardstick.told(height)} up"] if height else []
        return {
            "figure": self._figure(standing, riders),
            "layer": int(Layer.VEILS if height else Layer.MODELS),
            "track": track_of(*frames) if frames else still(*standing.pose),
            "reach": short(standing.reach),
            "label": {
                "text": model.id + (f" ↑{yardstick.figure(height)}" if height else ""),
                "colour": stage.painter.liveries[model.side].colour,
                "backing": BACKING,
                "group": stage.tableau.name_of(stage.tableau.unit_of(model)),
            },
            "model": model.id,
            "about": " · ".join(notes),
        }

    def _statuses(self, names: Iterable[str]) -> tuple[str, ...]:
        statuses = self._stage.moment.statuses
        return tuple(sorted(each for each in statuses if not statuses[each].isdisjoint(names)))

    def _figure(self, standing: Standing, riders: list[str]) -> str:
        stage, model = self._stage, standing.model
        aloft = model.id in stage.moment.heights
        look = (
            model.model_dump_json(exclude={"id", "detachment"}),
            *(self._statuses([model.id]), self._statuses(riders), len(riders), aloft),
            stage.tableau.lost(model),
            *condition_of(stage, model.id),
        )
        if look not in self._figures:
            tracing, centred = stage.tracing(), Standing(model, Pose(0, 0))
            if aloft and not stage.tableau.header.squads:
                reach = standing.reach
                tracing.draw(_ALOFT, [shapely.Point(0.6 * reach, -0.6 * reach).buffer(0.9 * reach)])
            stage.painter.draw(tracing, [centred])
            alone = stage.only(
                models={model.id: centred},
                statuses=stage.moment.statuses,
                aboard=dict.fromkeys(riders, model.id),
                conditions=stage.tableau.conditions,
                heights=stage.moment.heights,
                wounds=stage.moment.wounds,
            )
            draw_statuses(tracing, alone)
            self._figures[look] = stage.figure(tracing)
        return self._figures[look]


def condition_of(stage: Stage, name: str) -> list[str]:
    """A model's shields, and whatever else its last `condition` event counted or listed."""
    most, told = stage.reader.cast[name].shields, stage.moment.conditions.get(name, {})
    up = told.get("shields", most)
    notes = [f"shields: {up} of {most}"] if most else [f"shields: {up}"] * bool(up)
    for key, value in told.items():
        if value and key not in (*_NOT_A_CONDITION, "shields"):
            listed = ", ".join(map(words, value if isinstance(value, list | dict) else [value]))
            notes.append(words(key) if value is True else f"{words(key)}: {listed}")
    return notes
