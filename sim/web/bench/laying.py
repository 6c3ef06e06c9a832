"""Lay out: what each gesture does to the file, and the handles and fields for doing it."""

from collections.abc import Callable
from typing import Any, Literal

import shapely
from pydantic import BaseModel

from geometry import Pose
from sim.render.films.format import short
from sim.web.bench import edits
from sim.web.bench.layouts import Layout, found_at
from sim.web.sketches import KNOB_GAP, Control, Gesture, Sketch, button, entry, group
from sim.web.tools.posing import towards

Edit = Callable[[Any], object]
"""A change to a file."""

_NUDGES = {"west": -1, "north": 1j, "south": -1j, "east": 1}
_ARROWS = dict(zip(_NUDGES, "←↑↓→", strict=True))


class Selection(BaseModel):
    kind: Literal["model", "piece"]
    name: str

    def is_in(self, layout: Layout) -> bool:
        return self.name in (layout.pieces if self.kind == "piece" else layout.standing.poses)


def selected_by(gesture: Gesture, layout: Layout, held: Selection | None) -> Selection | None:
    match gesture.on:
        case ["model" | "piece" as kind, name]:
            held = Selection.model_validate({"kind": kind, "name": name})
        case [] if gesture.do == "tap":
            held = None
    return held if held and held.is_in(layout) else None


def wanted_pose(gesture: Gesture, layout: Layout, held: Selection) -> Pose | None:
    """Where a gesture would put what is selected, if it moves it at all."""
    pose = edits.pose_of(layout, held.kind, held.name)
    step, turn = (layout.square, 90) if layout.square else (0.1, 1)
    match gesture.do, gesture.on:
        case "drag", ["model" | "piece", _]:
            steps = gesture.shift / step
            shift = step * complex(round(steps.real), round(steps.imag))
        case "drag", ["turn"]:
            facing = towards(pose.at, gesture.point)
            return pose._replace(facing=turn * round(facing / turn) if layout.square else facing)
        case "press", ["nudge", way] if way in _NUDGES:
            shift = step * _NUDGES[way]
        case "press", ["nudge", "left" | "right" as way]:
            return pose.turned(turn if way == "left" else -turn)
        case _:
            return None
    return Pose(pose.x + shift.real, pose.y + shift.imag, pose.facing)


def edit_for(gesture: Gesture, layout: Layout, held: Selection | None) -> Edit | None:
    """One that adds or renames something returns the selection for it."""
    kit, value = layout.game.kit, edits.typed(gesture.value)
    if held and (to := wanted_pose(gesture, layout, held)):
        return lambda file: edits.move(file, layout, held.kind, held.name, to)
    match gesture.on if gesture.do == "press" else None:
        case ["table", "width" | "depth" as key]:
            return lambda file: edits.table_in(file).update({key: value})
        case ["title"]:
            return lambda file: file.update(title=gesture.value)
        case ["fix-layout"] if "layout" in layout.data.get("table", {}):
            return lambda file: edits.fix_layout(file, layout)
        case ["add-piece", name] if kit and name in kit.pieces:
            return _adding(layout, "piece", kit.pieces[name])
        case ["add-model"] if kit and not layout.scenario:
            model = kit.models(layout.data).get(gesture.value)
            return _adding(layout, "model", model) if model else None
        case ["put-down", model]:
            firsts = {ids[0]: (e, n) for e in layout.entries for n, ids in enumerate(e.models)}
            if model in firsts:
                return lambda file: edits.put_down(file, layout, *firsts[model])
        case ["remove"] if held:
            return lambda file: edits.remove(file, layout, held.kind, held.name)
        case ["copy"] if held and not (layout.scenario and held.kind == "model"):
            return _adding(layout, held.kind, edits.thing_in(layout.data, layout, *_of(held)))
        case ["set", key] if held and key in _keys_of(layout, held):
            return lambda file: _set(file, layout, held, key, gesture.value)
    return None


def _of(held: Selection) -> tuple[str, str]:
    return held.kind, held.name


def _adding(layout: Layout, kind: Literal["model", "piece"], given: Any) -> Edit:
    add = edits.add_piece if kind == "piece" else edits.add_model
    return lambda file: Selection(kind=kind, name=add(file, layout, given))


def _keys_of(layout: Layout, held: Selection) -> dict[str, Any]:
    """What can be typed for a thing, and how its file has each now."""
    if held.kind == "model" and layout.scenario:
        own = layout.entry_of(held.name)
        place = found_at(layout.data, own.keys)["at"][list(own.models[0]).index(held.name)]
        return dict(zip(("x", "y", "facing", "floor"), place, strict=False))
    given = edits.thing_in(layout.data, layout, *_of(held))
    x, y = given.get("at") or (0, 0)
    keys = {"id": held.name, "x": x, "y": y, "facing": given.get("facing", 0)}
    if held.kind == "model":
        others = layout.game.kit.choices if layout.game.kit else {}
        return keys | {key: given.get(key, "") for key in ("side", *others)}
    size = given.get("size", [])
    sizes = zip(("length", "width"), size if isinstance(size, list) else [size], strict=False)
    return keys | {"kind": given.get("kind", "building"), "height": given["height"], **dict(sizes)}


def _set(file: Any, layout: Layout, held: Selection, key: str, text: str) -> Selection:
    now = _keys_of(layout, held) | {key: edits.typed(text)}
    if held.kind == "model" and layout.scenario:
        own = layout.entry_of(held.name)
        found_at(file, own.keys)["at"][list(own.models[0]).index(held.name)] = list(now.values())
        return held
    given = edits.thing_in(file, layout, *_of(held))
    if key in ("x", "y"):
        given["at"] = [now["x"], now["y"]]
    elif key in ("length", "width"):
        given["size"] = [now["length"], now["width"]] if "width" in now else now["length"]
    elif not text.strip():
        given.pop(key, None)
    else:
        given[key] = now[key] if key in ("facing", "height") else text.strip()
    return Selection(kind=held.kind, name=text.strip()) if key == "id" else held


def show_handles(sketch: Sketch, layout: Layout, held: Selection | None) -> None:
    standing = layout.standing
    for kind, names in (("piece", layout.pieces), ("model", standing.poses)):
        for name in names:
            shape = standing.body(name) if kind == "model" else standing.piece(name)
            sketch.grip([kind, name], shape, f"{name} {standing.about(name)}".strip())
            if held and _of(held) == (kind, name):
                pose = edits.pose_of(layout, kind, name)
                reach = shape.hausdorff_distance(shapely.Point(pose[:2]))
                sketch.mark("chosen fine", shape)
                sketch.line("lever", [pose.at, pose.ahead(reach + KNOB_GAP).at])
                sketch.knob(["turn"], "turn", pose.ahead(reach + KNOB_GAP).at, "Turn")


def nudges(layout: Layout, held: Selection) -> Control:
    step, turn = ("a square", "90°") if layout.square else ("1 mm", "1°")
    ways = [button(_ARROWS[way], "nudge", way) | {"title": f"{step} {way}"} for way in _NUDGES]
    turns = [
        button(sign, "nudge", way) | {"title": f"{turn} {way}"}
        for sign, way in (("↺", "left"), ("↻", "right"))
    ]
    return group(f"Nudge {held.name} by {step} or {turn}", [*ways, *turns])


def controls(layout: Layout, held: Selection | None) -> list[Control]:
    kit, standing, table = layout.game.kit, layout.standing, layout.data.get("table", {})
    found = _inspector(layout, held) if held else []
    if kit:
        found.append(group("Add terrain", [button(n, "add-piece", n) for n in kit.pieces]))
    if kit and not layout.scenario:
        names = ["", *kit.models(layout.data)]
        found.append(group("", [entry("Add a model", "", "add-model", choices=names)], "wide"))
    waiting = [
        button(standing.models[ids[0]]["detachment"], "put-down", ids[0], detail=about)
        for each in layout.entries
        for ids in each.models
        if ids[0] not in standing.poses
        for about in [standing.about(standing.models[ids[0]]["detachment"])]
    ]
    found.append(group("Put down, or leave to the players", waiting, "list"))
    if "layout" in table:
        fix = button("Keep only the pieces shown, as fixed terrain", "fix-layout")
        found.append(group(f"The layout is \u201c{table['layout']}\u201d", [fix]))
    sizes = {"width": layout.size.real, "depth": layout.size.imag}
    fields = [entry(k, str(table.get(k, short(n))), "table", k) for k, n in sizes.items()]
    title = entry("title", str(layout.data.get("title", "")), "title")
    return [*found, group("The table", fields, "fields"), group("", [title], "wide")]


def _inspector(layout: Layout, held: Selection) -> list[Control]:
    choices = dict(layout.game.kit.choices) if layout.game.kit else {}
    choices["side"] = [side["id"] for side in layout.record.header["sides"]]
    fields = [
        entry(key, str(value), "set", key, choices=["", *choices[key]] if key in choices else None)
        for key, value in _keys_of(layout, held).items()
    ]
    deployed = layout.scenario and held.kind == "model"
    acts = [button("Take its entry off the table" if deployed else "Remove", "remove")]
    acts += [] if deployed else [button("Copy", "copy")]
    about = layout.standing.about(held.name) if held.kind == "model" else "Terrain"
    return [group(f"{about} {held.name}", fields, "fields"), nudges(layout, held), group("", acts)]
