"""Putting things down: a detachment as it sets up, a building, stands that leave a transport."""

import math
import random
from collections.abc import Mapping
from typing import Annotated, Any

import shapely
from pydantic import Field
from shapely.geometry.base import BaseGeometry

from geometry import Pose
from geometry.poses import bearing
from sim.engine import prompts
from sim.web.sketches import Control, Gesture, Sketch, Stance, button, group, middle_of
from sim.web.tools.tool import Draft, Tool

_ANGLE_STEP = 5.0
# Centimetres: between models in a rank, and from a thing to the knobs that work it.
_ELBOW_ROOM = 0.6
_RANKS = {"Line": 1.0, "Two ranks": 0.5, "Column": 0.0}
MOST_FLOORS = 10
Floor = Annotated[int, Field(ge=0, le=100)]


def floor_switch(floors: int, wanted: int) -> Control:
    names = ["Ground", *(f"Floor {n}" for n in range(1, min(floors, MOST_FLOORS)))]
    buttons = [button(name, "floor", str(n), lit=n == wanted) for n, name in enumerate(names)]
    return group("In a ruin", buttons * (floors > 1))


def show_floors(sketch: Sketch, poses: Mapping[str, Pose], floors: Mapping[str, int]) -> None:
    for floor in sorted(set(floors.values()) - {0}):
        there = [poses[name].at for name in floors if floors[name] == floor]
        sketch.tag("fine", middle_of(there), f"{len(there)} on floor {floor}")


def towards(origin: complex, point: complex) -> float:
    """A facing that could be set out by eye."""
    return round(bearing(point - origin) / _ANGLE_STEP) * _ANGLE_STEP % 360


def carried(poses: Mapping[str, Pose], shift: complex, turn: float = 0.0) -> dict[str, Pose]:
    """Some poses moved as one, and turned about their middle."""
    middle, spin = middle_of(pose.at for pose in poses.values()), Pose(0, 0, turn).heading
    places = {name: middle + shift + (pose.at - middle) * spin for name, pose in poses.items()}
    return {n: Pose(at.real, at.imag, (poses[n].facing + turn) % 360) for n, at in places.items()}


def in_ranks(reaches: Mapping[str, float], middle: Pose, across: int) -> dict[str, Pose]:
    pitch = 2 * max(reaches.values()) + _ELBOW_ROOM
    grid = {name: -pitch * complex(*divmod(n, across)) for n, name in enumerate(reaches)}
    centre = middle_of(grid.values())
    places = {name: middle.at + (at - centre) * middle.heading for name, at in grid.items()}
    return {name: Pose(at.real, at.imag, middle.facing) for name, at in places.items()}


class Poses(Draft):
    poses: dict[str, Stance] = {}
    selected: str | None = None
    floors: dict[str, Floor] = {}


class Posing(Tool[Poses, prompts.Posing]):
    blank = Poses
    hint = "Tap the table to put them there. Drag one, or all by the cross. The ring turns them."
    verb = "Put down"

    def first(self) -> Poses:
        """Somewhere legal, to start from."""
        answers = (each for each in self.decision.samples(random.Random(0)) if each)
        return self._adopted(next(answers, None))

    def drafted(self, answer: Any) -> Poses:
        return Poses(poses=dict(self.given.poses(answer)), floors=self._floors_in(answer))

    def tell(self, answer: Any) -> str:
        poses = list(self.given.poses(answer).values())
        count = f"{len(poses)} of {len(self.given.names)} " * self.given.optional or "Put "
        where = self.standing.told(middle_of(pose.at for pose in poses))
        floor = max(self._floors_in(answer).values(), default=0)
        return f"{count}at {where}, facing {poses[0].facing:.0f}°" + f", floor {floor}" * (
            floor > 0
        )

    def _floors_in(self, answer: Any) -> dict[str, int]:
        return dict(self.given.storeys.of(answer)) if self.given.storeys else {}

    def _answer(self, poses: Mapping[str, Pose], draft: Poses) -> Any:
        answer, storeys = self.given.answer(poses), self.given.storeys
        return storeys.raised(answer, draft.floors) if storeys else answer

    def _gathered(self, poses: dict[str, Pose], draft: Poses, point: complex) -> dict[str, Pose]:
        """They keep their formation if they may, and otherwise the game finds them room."""
        if draft.selected or self.decision.allows(self._answer(poses, draft)):
            return poses
        found = self.given.gathered(point, max(draft.floors.values(), default=0))
        draft.floors = self._floors_in(found) if found else draft.floors
        return dict(self.given.poses(found)) if found else poses

    def change(self, draft: Poses, gesture: Gesture) -> None:
        names = self.given.names
        poses = {name: Pose(*draft.poses[name]) for name in names if name in draft.poses}
        if not poses and gesture.do == "tap":
            poses = {name: Pose(*pose) for name, pose in self.first().poses.items()}
        if not poses:
            return
        held = {name: poses[name] for name in poses if name == draft.selected} or poses
        middle, facing = middle_of(p.at for p in held.values()), next(iter(held.values())).facing
        match gesture.do, gesture.on:
            case "tap", []:
                poses |= carried(held, gesture.point - middle)
                poses = self._gathered(poses, draft, gesture.point)
            case "press", ["floor", floor] if floor in map(str, range(MOST_FLOORS)):
                draft.floors |= dict.fromkeys(held, int(floor))
            case "tap", ["model", name]:
                draft.selected = None if name == draft.selected else name
            case "drag", ["model", name] if name in poses:
                poses |= carried({name: poses[name]}, gesture.shift)
            case "drag", ["all"]:
                poses = carried(poses, gesture.shift)
            case "drag", ["turn"]:
                poses |= carried(held, 0, towards(middle, gesture.point) - facing)
            case "press", ["ranks", ranks] if ranks in _RANKS:
                centre = middle_of(pose.at for pose in poses.values())
                across = max(math.ceil(len(poses) * _RANKS[ranks]), 1)
                reaches = {name: self._reach(name) for name in poses}
                poses = in_ranks(reaches, Pose(centre.real, centre.imag, facing), across)
            case "press", ["with", name] if name in poses:
                del poses[name]
            case "press", ["with", name] if name in names:
                poses[name] = Pose(
                    *self.first().poses.get(name, (middle.real, middle.imag, facing))
                )
        draft.poses = dict(poses)

    def draw(self, draft: Poses, sketch: Sketch) -> Any:
        given = self.given
        sketch.mark("area", given.area)
        poses = {name: Pose(*draft.poses[name]) for name in given.names if name in draft.poses}
        if given.optional:
            ticks = [button(name, "with", name, lit=name in poses) for name in given.names]
            sketch.controls.append(group("On the table", ticks if poses else []))
        if not poses or not (given.optional or len(poses) == len(given.names)):
            return None
        answer = self._answer(poses, draft)
        poses = dict(given.poses(answer))
        draft.poses = dict(poses)
        style = "fine" if self.decision.allows(answer) else "faulty"
        for name, pose in poses.items():
            body = self._body(name, pose)
            if given.piece is None:
                sketch.ghost(name, pose, self._reach(name))
            kind = "piece" if given.piece else "chosen" if name == draft.selected else "halo"
            sketch.mark(f"{kind} {style}", body)
            sketch.grip(["model", name], body, name)
        if given.storeys:
            wanted = [draft.floors.get(name, 0) for name in poses if draft.selected in (None, name)]
            sketch.controls.append(floor_switch(given.storeys.most, max(wanted, default=0)))
            show_floors(sketch, poses, self._floors_in(answer))
        held = {name: poses[name] for name in poses if name == draft.selected} or poses
        sketch.lever(held, self._reach, "Turn")
        if len(poses) > 1:
            detachment = self.standing.unit_of(given.names[0])
            self.standing.show_chain(sketch, detachment, poses)
            sketch.controls.append(group("Form up", [button(n, "ranks", n) for n in _RANKS]))
        else:
            sketch.hint = "Tap the table or drag to place it. The ring turns it."
        return answer

    def _body(self, name: str, pose: Pose) -> BaseGeometry:
        piece = self.given.piece
        return self.standing.body(name, pose) if piece is None else pose.place(piece)

    def _reach(self, name: str) -> float:
        return float(shapely.hausdorff_distance(self._body(name, Pose(0, 0)), shapely.Point(0, 0)))
