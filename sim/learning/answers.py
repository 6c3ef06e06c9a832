"""What an answer says, whatever its game: who ends up where, at what, and in what words."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from geometry import Pose
from sim.engine.decisions import Decision, Kind
from sim.engine.paths import pose_along
from sim.learning.knowledge import Knowledge
from sim.learning.menus import passes

# Fields that hold a word even when a model or a piece happens to have it as its id.
_WORDS = ("mount", "mode", "level", "part")


class Place(NamedTuple):
    """Where a model ends up, and how far it goes. A piece of scenery has no model."""

    model: str | None
    pose: Pose
    distance: float = 0.0


class Target(NamedTuple):
    at: complex
    kind: str | None = None
    model: str | None = None


@dataclass
class Meaning:
    models: list[str] = field(default_factory=list)
    """The side's own models that it is about."""
    places: list[Place] = field(default_factory=list)
    targets: list[Target] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    number: float = 0.0
    along: float = 0.0
    """How much of the move in question has been made when it happens."""
    embarking: int = 0


def meaning_of(answer: Any, decision: Decision, known: Knowledge) -> Meaning:
    return _Reader(decision, known).read(answer)


def _is_point(value: Any) -> bool:
    return len(value) == 2 and all(isinstance(each, float) for each in value)


class _Reader:
    def __init__(self, decision: Decision, known: Knowledge) -> None:
        self.decision, self.known, self.meaning = decision, known, Meaning()
        self.listed: list[str] = list(decision.facts.get("models", ()))
        self.mark: float | None = None

    def read(self, answer: Any) -> Meaning:
        meaning, known = self.meaning, self.known
        self._take(answer, None)
        subjects = known.members(self.decision.subject)
        own = [model for model in subjects if known.owns(model)]
        if self.decision.kind is Kind.PATH:  # those that it leaves out stay where they are
            meaning.models += self.listed
        meaning.models = list(dict.fromkeys(meaning.models or own))
        placed = {place.model for place in meaning.places}
        for model in meaning.models:
            if model not in placed and (pose := known.pose(model)):
                meaning.places.append(Place(model, pose))

        path, there = self.decision.facts.get("path"), None
        if path and self.mark is not None:
            meaning.along, there = self.mark / max(len(path) - 1, 1), pose_along(path, self.mark)
        if not (own or meaning.targets or passes(answer)):
            for enemy in subjects:
                self._aim_at(enemy, there)
        meaning.targets = list(dict.fromkeys(meaning.targets))
        return meaning

    def _take(self, value: Any, model: str | None) -> None:
        """Any part of an answer. Its poses are those of `model`."""
        if isinstance(value, Pose):
            self._put(model, (value,))
        elif isinstance(value, str):
            self._name(value)
        elif isinstance(value, int | float):
            self.meaning.number = float(value)
        elif hasattr(value, "_asdict"):
            self._fields(value._asdict())
        elif isinstance(value, tuple) and _is_point(value):
            self.meaning.targets.append(Target(complex(*value)))
        elif isinstance(value, tuple):
            one_each = self.decision.kind is Kind.POSE and len(value) == len(self.listed)
            for n, part in enumerate(value):
                self._take(part, self.listed[n] if one_each else model)

    def _fields(self, fields: dict[str, Any]) -> None:
        model = fields.get("model")
        for name, value in fields.items():
            if value is None:
                continue
            if name == "path":
                self._put(model, value)
            elif name == "mark":
                self.mark = value
            elif name == "into":
                self.meaning.embarking += value in self.known.models
            elif name in _WORDS:
                self.meaning.words.append(value)
            elif name == "guide":
                self.meaning.words.append(name)
            else:
                self._take(value, model)

    def _put(self, model: str | None, path: tuple[Pose, ...]) -> None:
        start = self.known.pose(model) if model else None
        steps = pairwise([start, *path] if start else path)
        distance = sum(abs(end.at - begin.at) for begin, end in steps)
        self.meaning.places.append(Place(model, path[-1], distance))
        self.meaning.models += [model] if model else []

    def _name(self, name: str) -> None:
        known, targets = self.known, self.meaning.targets
        if name in known.models or name in known.detachments:
            for model in known.members(name):
                if known.owns(model):
                    self.meaning.models.append(model)
                else:
                    self._aim_at(model)
        elif marker := known.moment.markers.get(name):
            targets.append(Target(complex(*marker["pose"][:2]), "marker"))
        elif piece := known.ground.pieces.get(name):
            centre = piece.outline.centroid
            targets.append(Target(complex(centre.x, centre.y), "terrain"))
        else:
            self.meaning.words.append(name)

    def _aim_at(self, enemy: str, pose: Pose | None = None) -> None:
        if pose := pose or self.known.pose(enemy):
            self.meaning.targets.append(
                Target(pose.at, self.known.models[enemy].get("kind"), enemy)
            )
