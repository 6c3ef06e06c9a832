"""All that the page knows of a tool: what to draw, what can be dragged, and what can be pressed.

The page keeps a tool's `draft` without reading it, and sends it back with each gesture.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

import shapely
from pydantic import BaseModel, Field
from shapely.geometry.base import BaseGeometry

from geometry import Pose
from sim.engine.errors import IllegalAnswerError
from sim.engine.rulings import Point, xy

KNOB_GAP = 2.0

Number = Annotated[float, Field(ge=-1e5, le=1e5, allow_inf_nan=False)]
Spot = tuple[Number, Number]
Stance = tuple[Number, Number, Number]
Control = dict[str, Any]


class Gesture(BaseModel):
    """A drag is always sent with the draft that it began on, so nothing adds up or drifts."""

    do: Literal["look", "tap", "drag", "press"] = "look"
    on: list[str] = Field(default=[], max_length=4)
    """The name of the handle or control. A tap on bare table has none."""
    start: Spot = (0, 0)
    at: Spot = (0, 0)
    value: str = ""
    """What was typed or chosen in a field."""
    done: bool = True
    """False while a drag goes on."""

    @property
    def point(self) -> complex:
        return complex(*self.at)

    @property
    def shift(self) -> complex:
        return self.point - complex(*self.start)


def outline_of(shape: BaseGeometry) -> str:
    """As an SVG path.

    >>> outline_of(shapely.LineString([(0, 0), (1.5, 2)])), outline_of(shapely.box(0, 0, 1, 1))
    ('M0 0 1.5 2', 'M1 0 1 1 0 1 0 0 1 0Z')
    """
    if hasattr(shape, "geoms"):
        return "".join(map(outline_of, shape.geoms))
    closed = isinstance(shape, shapely.Polygon)
    lines = shapely.get_rings(shape) if closed else [shape] * (not shape.is_empty)
    numbers = (shapely.get_coordinates(line).round(3).ravel().tolist() for line in lines)
    return "".join(f"M{' '.join(f'{n:g}' for n in each)}{'Z' * closed}" for each in numbers)


def middle_of(points: Iterable[complex]) -> complex:
    some = list(points)
    return sum(some) / len(some)


@dataclass
class Sketch:
    """A `style` is a class of the page's style sheet, and never a user's word."""

    draft: Any = None
    marks: list[dict[str, Any]] = field(default_factory=list)
    ghosts: list[dict[str, Any]] = field(default_factory=list)
    handles: list[dict[str, Any]] = field(default_factory=list)
    tags: list[dict[str, Any]] = field(default_factory=list)
    controls: list[Control] = field(default_factory=list)
    hint: str = ""
    notice: dict[str, str] | None = None
    """A rule that refuses the answer, or that cut it short."""
    submit: dict[str, Any] | None = None
    """The `words` of the button that gives the `answer`, and whether it is `legal`."""
    focus: Sequence[float] | None = None
    """The bounds of what matters."""

    def mark(self, style: str, shape: BaseGeometry | None) -> None:
        if shape is not None and (path := outline_of(shape)):
            self.marks.append({"style": style, "d": path})

    def line(self, style: str, points: Iterable[complex]) -> None:
        if len(corners := [xy(point) for point in points]) > 1:
            self.mark(style, shapely.LineString(corners))

    def tag(self, style: str, at: complex, text: str, reach: float = 0.2) -> None:
        """Words near a place, which keep out of its `reach` and off all else."""
        self.tags.append({"style": style, "at": xy(at), "text": text, "reach": reach})

    def ghost(self, model: str, pose: Pose, reach: float) -> None:
        self.ghosts.append({"model": model, "pose": pose, "reach": reach})

    def grip(self, on: Sequence[str], shape: BaseGeometry, title: str, drags: bool = True) -> None:
        """A handle that is the thing itself."""
        self.handles.append({"on": on, "d": outline_of(shape), "title": title, "drags": drags})

    def knob(self, on: Sequence[str], style: str, at: complex, title: str) -> None:
        """A handle of one size on the screen: "move", "turn", "stop" or "aim"."""
        self.handles.append({"on": on, "style": style, "at": xy(at), "title": title, "drags": True})

    def lever(self, poses: Mapping[str, Pose], reach: Callable[[str], float], turn: str) -> None:
        """A knob ahead of some models with the title `turn`, if any, and one behind to move all."""
        middle = middle_of(pose.at for pose in poses.values())
        heading = next(iter(poses.values())).heading
        depth = max(abs(((p.at - middle) / heading).real) + reach(n) for n, p in poses.items())
        arm = heading * (depth + KNOB_GAP)
        self.line("lever", [middle - arm * (len(poses) > 1), middle + arm * bool(turn)])
        if turn:
            self.knob(["turn"], "turn", middle + arm, turn)
        if len(poses) > 1:
            self.knob(["all"], "move", middle - arm, "Move them all")

    def tell(self, style: str, refusal: IllegalAnswerError) -> None:
        self.notice = {"style": style, "rule": refusal.rule, "fault": refusal.fault}

    def look_at(self, points: Iterable[Point], margin: float) -> None:
        if some := list(points):
            left, bottom, right, top = shapely.multipoints(some).bounds
            self.focus = left - margin, bottom - margin, right + margin, top + margin


def button(words: str, *on: str, detail: str = "", lit: bool | None = None) -> Control:
    """One that is `lit`, or not, is a switch."""
    return {"type": "button", "words": words, "on": on, "detail": detail, "lit": lit}


def answering(words: str, answer: Any, detail: str = "") -> Control:
    """A button that gives an answer at once."""
    return {"type": "button", "words": words, "answer": answer, "detail": detail}


def entry(words: str, value: str, *on: str, choices: Sequence[str] | None = None) -> Control:
    return {"type": "field", "words": words, "on": on, "value": value, "choices": choices}


def meter(words: str, share: float, detail: str, *on: str, lit: bool = False) -> Control:
    return {**button(words, *on, detail=detail, lit=lit), "type": "meter", "share": min(share, 1)}


def facts(words: str, rows: Iterable[Sequence[str]], verdict: str = "", style: str = "") -> Control:
    return {"type": "facts", "words": words, "rows": list(rows), "verdict": verdict, "style": style}


def group(words: str, controls: Iterable[Control], style: str = "chips") -> Control:
    """Its style says how they are set out, such as "chips", "list" or "fields"."""
    return {"type": "group", "words": words, "controls": list(controls), "style": style}
