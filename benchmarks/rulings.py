"""A shot's whole ruling in Space Marine: arc, range, sight and cover, for each las-cannon.

Land Raiders fire at Rhinos. Every building is taller than both, and every other vehicle gives
cover.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import shapely

from benchmarks.races import Effort, Peer, Race, beyond_doubt
from benchmarks.scenes import Array, Scene, SceneError, corners_of, placed, polygons_of
from benchmarks.shapely_sight import ShapelySight
from geometry import TOLERANCE, Pose, Sight
from sim import files
from sim.games.epic1.field import Field
from sim.games.epic1.kernels.verdicts import BLOCKED, EXPOSED, IN_COVER, OUT_OF_ARC, OUT_OF_RANGE
from sim.games.epic1.rulings import verdicts
from sim.games.epic1.scenario import Scenario
from terrain import Feature, Table

A_SIDE = 60
_WORTH_MEASURING = (10.0, 66.0)


class Shots(NamedTuple):
    """A row for each. An arc is the half plane that lies `outward` of the firer's centre."""

    muzzles: Array
    muzzle_corners: Array
    centres: Array
    outward: Array
    reaches: Array
    hulls: Array
    hull_corners: Array
    models: Array
    """The firer's and the target's numbers."""


def _field(scene: Scene, most: int) -> Field:
    """Two forces, mixed up over 180 by 120 cm of the scene."""
    rng = np.random.default_rng(7)
    spots = scene.spread(rng, 2 * most, 180, 120)
    count = len(spots) // 2
    if not count:
        raise SceneError(f"{scene.name} has too little open ground for two tanks")
    sides = {
        card: {"set_up": {"within": 12}, "detachments": [{"models": {card: count}}]}
        for card in ("land-raider", "rhino")
    }
    data = {"version": 1, "game": "epic1", "table": {"width": 180, "depth": 120}, "sides": sides}
    scenario = files.game_of(data, Path()).load(data, "benchmark", Path())
    assert isinstance(scenario, Scenario)
    features = [Feature(str(n), "building", each, 6) for n, each in enumerate(scene.buildings)]
    table = Table(scene.width, scene.depth, features)
    field = Field(scenario.forces, table, scenario.forces.board(table))
    for model, at in zip(field.forces.ids, spots[: 2 * count], strict=True):
        field.place(model, Pose(at.real, at.imag, rng.uniform(0, 360)))
    return field


def _in_arc(shots: Shots) -> tuple[Array, Array]:
    """How far inside its arc each hull reaches, and the part there as five corners."""
    here, there = shots.hull_corners, np.roll(shots.hull_corners, -1, axis=1)
    depth = ((here - shots.centres[:, None]) / shots.outward[:, None]).real
    onward = np.roll(depth, -1, axis=1)
    with np.errstate(all="ignore"):
        crossings = here + (there - here) * depth / (depth - onward)
    corners = np.stack([here, crossings], axis=2).reshape(-1, 8)
    kept = np.stack([depth >= 0, depth * onward < 0], axis=2).reshape(-1, 8)
    slots = np.minimum(np.arange(5), kept.sum(axis=1)[:, None] - 1)
    order = np.take_along_axis(np.argsort(~kept, axis=1, kind="stable"), slots, axis=1)
    return depth, np.take_along_axis(corners, order, axis=1)


def _rule(shots: Shots, buildings: ShapelySight, everything: ShapelySight) -> tuple[Array, Array]:
    found, ranges = np.full(len(shots.hulls), OUT_OF_ARC), np.full(len(shots.hulls), np.inf)
    depth, parts = _in_arc(shots)
    left = np.flatnonzero(depth.max(axis=1) >= 0)
    drawn, cut = shots.hulls[left], depth[left].min(axis=1) < 0
    drawn[cut] = polygons_of(parts[left[cut]])
    found[left], ranges[left] = OUT_OF_RANGE, shapely.distance(shots.muzzles[left], drawn)

    left = np.flatnonzero(ranges <= shots.reaches + TOLERANCE)
    sights = buildings.sight(shots.muzzle_corners[left], parts[left])
    found[left] = np.where(sights == Sight.BLOCKED, BLOCKED, IN_COVER)

    left = left[sights == Sight.CLEAR]
    sights = everything.sight(
        shots.muzzle_corners[left], shots.hull_corners[left], shots.models[left]
    )
    found[left[sights == Sight.CLEAR]] = EXPOSED
    return found, ranges


def ruling_race(scene: Scene, effort: Effort) -> Race:
    field = _field(scene, max(effort.of(A_SIDE), A_SIDE // 3))
    units = list(field.forces.units.values())
    count = len(units) // 2
    at, headings = np.array([(pose.at, pose.heading) for pose in field.poses.values()]).T
    guns = [gun for gun in field.forces.armoury.guns["land-raider"] if not gun.at_infantry]
    gun, firer, target = np.indices((len(guns), count, count)).reshape(3, -1)
    target += count
    apart = abs(at[firer] - at[target])
    chosen = np.flatnonzero((apart >= _WORTH_MEASURING[0]) & (apart <= _WORTH_MEASURING[1]))
    if not len(chosen):
        raise SceneError(f"{scene.name} has too little open ground for tanks 10 cm apart")
    chosen = chosen[np.argsort(firer[chosen], kind="stable")]
    gun, firer, target = gun[chosen], firer[chosen], target[chosen]
    rows = np.column_stack([np.array([each.index for each in guns])[gun], firer, target])

    vehicles = np.concatenate(
        [placed(units[n].card.outline, at[n:][:count], headings[n:][:count]) for n in (0, count)]
    )
    mounts = np.array([each.mount.corners for each in guns])
    muzzles = at[firer, None] + headings[firer, None] * mounts[gun]
    shots = Shots(
        polygons_of(muzzles),
        muzzles,
        at[firer],
        headings[firer] * np.exp(1j * np.radians([each.mount.bearing for each in guns]))[gun],
        np.array([each.fire.ranges[-1] for each in guns])[gun],
        vehicles[target],
        corners_of(vehicles[target]).reshape(-1, 5)[:, :4],
        np.column_stack([firer, target]),
    )

    def walls(buildings: Array, models: Array) -> tuple[ShapelySight, ShapelySight]:
        return ShapelySight(buildings), ShapelySight(np.concatenate([models, buildings]))

    def again(some: Array, swell: float) -> Array:
        swollen = walls(scene.swollen(swell), shapely.buffer(vehicles, swell, join_style="mitre"))
        return _rule(Shots(*(column[some] for column in shots)), *swollen)[0]

    def faults(ours: tuple[Array, Array], theirs: tuple[Array, Array]) -> Array:
        far_off = np.flatnonzero(~np.isclose(ours[1], theirs[1], rtol=0, atol=TOLERANCE))
        return np.union1d(far_off, beyond_doubt(ours[0], theirs[0], again))

    ready = walls(scene.buildings, vehicles)
    peer = Peer("shapely", {"short cuts, then wedges": lambda: _rule(shots, *ready)}, faults)
    return Race("A shot's ruling", len(rows), lambda: verdicts(field, rows), [peer])
