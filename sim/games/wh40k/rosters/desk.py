"""What the commands ask of rosters."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sim.engine.bills import Bill
from sim.engine.rosters import Review, RosterDesk
from sim.games.wh40k import armies
from sim.games.wh40k.catalogue import checked, with_built_ins
from sim.games.wh40k.rosters.army import read_army
from sim.games.wh40k.rosters.fielding import Wishes, expanded, fielded, labels
from sim.games.wh40k.rosters.sizes import told
from sim.games.wh40k.rosters.words import slug, unused
from sim.games.wh40k.scenes_parading import paraded
from sim.games.wh40k.schema import ScenarioSchema
from terrain import FileError
from terrain.validation import validated


def review(path: Path) -> Review:
    army = read_army(path)
    alone = {"version": 1, "game": "wh40k", "sides": {"army": {}}}
    given = fielded(alone, "army", army, Wishes(roster=path.name), str(path))
    data = validated(ScenarioSchema, with_built_ins(given, path), path)
    items: list[tuple[str, int]] = []
    bases: dict[str, str] = {}
    for label, unit in zip(labels(army), army.units, strict=True):
        size, gift = len(unit.rules.figures), checked().enhancements.get(unit.enhancement or "")
        more = f" ({size})" * (size > 1) + (f" with {gift.name}" if gift else "")
        items.append((label + more, unit.points))
        bases |= {kind.names[0]: told(kind.profile) for kind in unit.kinds}
    idle = sorted({*army.unsupported, *(name for unit in army.units for name in unit.unsupported)})
    notes = [*army.notes, *(f"the army {fault}" for fault in armies.faults_in_army(data, "army"))]
    notes.append("rosters hold no base sizes, so they are assumed: a scenario's 'bases' sets them")
    detachment = army.detachment and checked().detachments[army.detachment].name
    models = sum(len(unit.rules.figures) for unit in army.units)
    return Review(Bill(army.name, items), army.points, models, detachment, bases, idle, notes)


def enlisted(data: Mapping[str, Any], rosters: Sequence[Path], source: Path) -> dict[str, Any]:
    """A side that gives way keeps its edge. The newcomer is known by its file's name."""
    sides = data.get("sides")
    if not (isinstance(sides, dict) and all(isinstance(side, dict) for side in sides.values())):
        raise FileError(f"{source}: has no [sides] whose places the rosters could take")
    if len(rosters) > len(sides):
        raise FileError(f"{source}: has {len(sides)} sides, too few for {len(rosters)} armies")
    staying = dict(list(sides.items())[len(rosters) :])
    coming: dict[str, Any] = {}
    changed = {key: value for key, value in data.items() if key != "about"}
    for (old, side), path in zip(sides.items(), rosters, strict=False):
        name = unused(slug(path.stem), coming | staying)
        kept = {key: side[key] for key in ("edge", "command_points") if key in side}
        coming[name] = kept | {"roster": path.as_posix()}
        if data.get("first_player") == old:
            changed["first_player"] = name
    return changed | {"sides": coming | staying}


DESK = RosterDesk(review, enlisted, expanded, paraded, example="40k/crusade")
