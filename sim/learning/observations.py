"""One side's view as arrays of fixed shapes, and the space that they lie in."""

import math
from collections import Counter
from typing import Any

import numpy as np
from gymnasium import spaces

from geometry import Pose
from sim.engine.decisions import Decision
from sim.learning.columns import COLUMNS, MANY, Floats, Sheet
from sim.learning.ground import ACROSS, ROWS, TALL, holder_of
from sim.learning.knowledge import Knowledge
from sim.learning.menus import Menu
from sim.learning.options import describe

_LONGEST_TABLE = 1000.0
_TURNS = 100  # for a game that states no limit


def observation_space(models: int, size: int) -> spaces.Dict:
    def box(part: str, *shape: int, low: int = -1) -> spaces.Box:
        return spaces.Box(low, 1, (*shape, len(COLUMNS[part])), np.float32)

    view: dict[str, spaces.Space[Any]] = {
        "battle": box("battle"),
        "models": box("models", models),
        "terrain": box("terrain", ROWS, ACROSS, low=0),
        "options": box("options", size),
        "links": spaces.Box(-1, models - 1, (size, 2), np.int32),
    }
    mask = spaces.Box(0, 1, (size,), np.int8)
    return spaces.Dict({"observation": spaces.Dict(view), "action_mask": mask})


def observation(
    known: Knowledge, decision: Decision | None, menu: Menu, size: int
) -> dict[str, Any]:
    """A side that is not deciding is given no decision, and an empty menu."""
    options, links = describe(decision, menu, known, size)
    view = {
        "battle": _battle(known, decision, menu),
        "models": _models(known, decision),
        "terrain": known.ground.grid(known.moment.markers.values(), known.side),
        "options": options,
        "links": links,
    }
    mask = (np.arange(size) < len(menu.answers)).astype(np.int8)
    return {"observation": view, "action_mask": mask}


def _battle(known: Knowledge, decision: Decision | None, menu: Menu) -> Floats:
    sheet, table, unit = Sheet("battle", 1), known.ground.table, known.ground.diagonal
    turn = known.moment.turn
    sheet.write(0, width=table.width / unit, depth=table.depth / unit)
    sheet.write(0, diagonal=unit / _LONGEST_TABLE)
    sheet.write(0, turn=turn / (known.turn_limit or _TURNS), setting_up=turn == 0)
    if known.home:
        inward = Pose(0, 0, known.home.inward).heading
        sheet.write(0, home_x=-round(inward.real), home_y=-round(inward.imag))
    for name, side in (("first_player", known.first_player), ("attacker", known.attacker)):
        sheet.write(0, **{name: 0 if side is None else 1 if side == known.side else -1})
    for name, own in (("own", True), ("enemies", False)):
        listed = [model for model in known.models if known.owns(model) is own]
        standing = sum(model in known.moment.poses for model in listed)
        lost = sum(known.gone.get(model, False) for model in listed)
        whole = max(len(listed), 1)
        sheet.write(0, **{f"{name}_on_table": standing / whole, f"{name}_lost": lost / whole})
    for side, share in known.points.items():
        sheet.write(0, **{"own_points" if side == known.side else "enemy_points": share})
    for side, left in known.moment.command_points.items():
        whose = "own" if side == known.side else "enemy"
        sheet.write(0, **{f"{whose}_command_points": left / MANY})
    if known.moment.phase:
        active, phase = known.moment.phase
        sheet.write(0, active=1 if active == known.side else -1)
        sheet.spell(0, "phase", [phase])
    for holder, count in Counter(holder_of(each, known.side) for each in known.objectives).items():
        sheet.write(0, **{f"{holder}_objectives": count / MANY})
    sheet.spell(0, "mission", [known.mission] if known.mission else [])
    if decision:
        facts = decision.facts
        sheet.write(0, deciding=1, secret=decision.secret, thinned=menu.thinned)
        for name in ("die", "needs", "action_points"):
            sheet.write(0, **{name: (facts.get(name) or 0) / MANY})
        sheet.tick(0, "kind", decision.kind)
        sheet.tick(0, "order", facts.get("order"))
        sheet.spell(0, "topic", [decision.topic])
    return sheet.finished().reshape(-1)


def _models(known: Knowledge, decision: Decision | None) -> Floats:
    sheet = Sheet("models", len(known.models))
    subjects = known.members(decision.subject) if decision else []
    for model in known.met:
        row = known.rows[model]
        sheet.write(row, own=known.owns(model), enemy=not known.owns(model))
        _write_card(sheet, row, known, model)
        if model in known.gone:
            sheet.write(row, destroyed=known.gone[model], departed=not known.gone[model])
        else:
            sheet.write(row, subject=model in subjects)
            _write_place(sheet, row, known, model)
            _write_state(sheet, row, known, model)
    poses = known.moment.poses
    levels = known.ground.elevations(np.array([pose.at for pose in poses.values()], complex))
    for model, level in zip(poses, levels.tolist(), strict=True):
        sheet.write(known.rows[model], elevation=known.moment.heights.get(model, level) / TALL)
    return sheet.finished()


def _write_card(sheet: Sheet, row: int, known: Knowledge, model: str) -> None:
    entry, unit = known.models[model], known.ground.diagonal
    size = max(math.hypot(*corner) for corner in entry["outline"]) + entry["radius"]
    sheet.write(row, size=size / unit, height=entry["height"] / TALL)
    sheet.write(row, reach=known.reach(model) / unit, weapons=len(entry.get("mounts", ())) / MANY)
    sheet.tick(row, "kind", entry.get("kind"))
    sheet.spell(row, "type", [entry["type"]])


def _write_place(sheet: Sheet, row: int, known: Knowledge, model: str) -> None:
    moment, unit, pose = known.moment, known.ground.diagonal, known.pose(model)
    sheet.write(row, on_table=model in moment.poses, aboard=model in moment.aboard)
    sheet.write(row, hidden=model in known.hidden, indoors=model in moment.inside)
    if pose:
        heading = pose.heading
        sheet.write(row, x=pose.x / unit, y=pose.y / unit, cos=heading.real, sin=heading.imag)
    elif model not in moment.aboard and model not in known.hidden:
        sheet.write(row, waiting=1)


def _write_state(sheet: Sheet, row: int, known: Knowledge, model: str) -> None:
    moment, entry = known.moment, known.models[model]
    condition = moment.conditions.get(model, entry)
    lost = 1 - moment.wounds[model] / entry["wounds"] if model in moment.wounds else 0
    sheet.write(
        row,
        shields=condition.get("shields", 0) / MANY,
        damaged=lost or len(condition.get("damaged", ())) / MANY,
        crippled=len(condition.get("destroyed", ())) / MANY,
        commander=model in moment.statuses["commander"],
        moved=model in known.moved,
        fired=model in known.fired,
        high=model in moment.statuses.get("high", ()),
        broken=entry["detachment"] in known.broken,
        fires=condition.get("fires", 0) / MANY,
    )
    sheet.tick(row, "order", moment.orders.get(entry["detachment"]))
    words = [
        name for name, have in moment.statuses.items() if model in have and name != "commander"
    ]
    sheet.spell(row, "status", [*words, known.carries[model]] if model in known.carries else words)
