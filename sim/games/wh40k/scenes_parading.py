"""Standing the units of rosters in a scene, so that they can be measured."""

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from string import ascii_uppercase
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from sim.engine.words import letters
from sim.games.wh40k.catalogue import checked, with_built_ins
from sim.games.wh40k.forces import Model
from sim.games.wh40k.muster import muster
from sim.games.wh40k.rosters.army import read_army
from sim.games.wh40k.rosters.fielding import Wishes, fielded
from sim.games.wh40k.rosters.words import slug, unused
from sim.games.wh40k.scenes_loading import staged
from sim.games.wh40k.schema import ScenarioSchema
from sim.games.wh40k.terms import INCH
from terrain import FileError
from terrain.validation import validated

_SPACING, _CLEAR = 0.2 * INCH, 1.1 * INCH
"""Between the models of a unit; and from all else, which keeps it out of Engagement Range."""
_MOST_STEPS = 120
_FULL_TABLE = {"width": "60in", "depth": "44in"}

Unit = list[tuple[dict[str, Any], float]]
"""Each model's keys but for its place, and the radius of a circle that holds it."""


def paraded(data: Mapping[str, Any], rosters: Sequence[Path], source: Path) -> dict[str, Any]:
    """Each army stands in the open, as near as it can to where the side that it replaces stood."""
    state = staged(data, source)[1]
    sides, cast, table = state.forces.sides, state.forces.models, state.ground.table
    if len(rosters) > len(sides):
        raise FileError(f"{source}: has {len(sides)} sides, too few for {len(rosters)} armies")
    entries = zip(data["models"], state.poses, strict=True)
    kept = {
        id: e | {"side": cast[id].side}
        for e, id in entries
        if cast[id].side in sides[len(rosters) :]
    }
    taken = {*kept, *(cast[id].squad for id in kept), *(piece.id for piece in table.features)}
    names = [*sides[len(rosters) :], *(id.partition("/")[0] for id in data.get("profiles", ()))]
    scene, armies = dict(data), []
    for path in rosters:
        names.append(side := unused(slug(path.stem), names))
        armies.append(list(_units(scene, side, path, taken)))
        taken |= {keys["id"] for unit in armies[-1] for keys, _ in unit}
    homes = [[pose.at for id, pose in state.poses.items() if cast[id].side == s] for s in sides]
    size = complex(table.width, table.depth)
    first = complex(np.mean(homes[0]))
    anchors = first, complex(np.mean(homes[1])) if homes[1] else size - first
    things: list[BaseGeometry] = [piece.outline for piece in table.features]
    things += [_disc(state.poses[id].at, cast[id].profile.reach) for id in kept]
    models = _stood(armies, anchors, things, size)
    full = complex(60, 44) * INCH
    grows = size.real <= full.real and size.imag <= full.imag
    # A map or a layout would move with the table's size.
    if models is None and grows and not {"map", "layout"} & scene.get("table", {}).keys():
        scene["table"] = scene.get("table", {}) | _FULL_TABLE
        models = _stood(armies, anchors, things, size := full)
    if (models := models or _stood(armies, anchors, things, size, spills=True)) is None:
        raise FileError(f"{source}: has too little open ground for the armies: use a larger table")
    return scene | {"models": [*models, *kept.values()]}


def _units(scene: dict[str, Any], side: str, path: Path, taken: set[str]) -> Iterator[Unit]:
    """A roster's units, each with its Leader. The `scene` gains their figures."""
    army = read_army(path)
    alone = {"version": 1, "game": "wh40k", "sides": {side: {}}}
    given = fielded(alone, side, army, Wishes(roster=path.name), str(path))
    data = validated(ScenarioSchema, with_built_ins(given, path), path)
    squads = muster(data, data.sides).squads
    # A scene has no detachments or enhancements, and must not drop them in silence.
    idle = {
        *army.unsupported,
        *filter(None, [army.detachment and checked().detachments[army.detachment].name]),
    }
    for squad in squads.values():
        sheet, gift = given["datasheets"][squad.entry.datasheet], squad.entry.enhancement
        gifts = [checked().enhancements[gift].name or gift] if gift else []
        sheet["unsupported"] = sorted({*sheet["unsupported"], *idle, *gifts})
    for section in given.keys() - alone.keys():
        scene[section] = scene.get(section, {}) | given[section]
    used = {name[0].upper() for name in taken if name[1:2].isdigit()}
    letter = next(
        (a for a in (side[0].upper(), *ascii_uppercase) if a.isalpha() and a not in used), "U"
    )
    ids = {name: f"{letter}{n}" for n, name in enumerate(squads, 1)}

    def keys(model: Model, unit: str) -> dict[str, Any]:
        squad = squads[model.squad]
        id = ids[squad.id] + letters(squad.models.index(model)) * (len(squad.models) > 1)
        sheet = squad.entry.datasheet
        return {"id": id, "card": model.profile.id, "datasheet": sheet, "unit": unit, "side": side}

    for name in (name for name, squad in squads.items() if not squad.entry.leads):
        party = [m for s in squads.values() if name in (s.id, s.entry.leads) for m in s.models]
        yield [(keys(model, ids[name]), model.profile.reach) for model in party]


def _disc(at: complex, radius: float) -> BaseGeometry:
    return shapely.Point(at.real, at.imag).buffer(radius)


def _stood(
    armies: list[list[Unit]],
    anchors: Sequence[complex],
    things: list[BaseGeometry],
    size: complex,
    spills: bool = False,
) -> list[dict[str, Any]] | None:
    """Each unit in a square block, on its own half unless it `spills`. None if one has no room."""
    step = max(INCH, size.real / _MOST_STEPS, size.imag / _MOST_STEPS)
    grid = (np.arange(0, size.real, step)[:, None] + 1j * np.arange(0, size.imag, step)).ravel()
    things, models = list(things), []
    for army, home, away in zip(armies, anchors, anchors[::-1], strict=False):
        abroad = abs(grid - home) > abs(grid - away)
        spots = grid[np.lexsort((abs(grid - home), abroad))][: None if spills else (~abroad).sum()]
        facing = 90 * round(np.angle(away - home, deg=True) / 90) % 360
        for unit in army:
            across = math.ceil(math.sqrt(len(unit)))
            pitch = 2 * max(reach for _, reach in unit) + _SPACING
            half = complex(across, math.ceil(len(unit) / across)) * pitch / 2
            low, high = spots - half, spots + half
            blocks = shapely.box(low.real, low.imag, high.real, high.imag)
            free = (
                (low.real >= 0)
                & (low.imag >= 0)
                & (high.real <= size.real)
                & (high.imag <= size.imag)
            )
            free[shapely.STRtree(things).query(blocks, "dwithin", _CLEAR)[0]] = False
            if not free.any():
                return None
            things.append(blocks[free.argmax()])
            for n, (keys, _) in enumerate(unit):
                at = low[free.argmax()] + complex(n % across + 0.5, n // across + 0.5) * pitch
                place = [f"{round(each / INCH, 2):g}in" for each in (at.real, at.imag)]
                models.append(keys | {"at": place, "facing": facing})
    return models
