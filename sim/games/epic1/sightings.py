"""A ruling's reasons and margins, and the ground that a model sees, for those who ask why."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

import geometry
from geometry import TOLERANCE, Pose, Shapes
from geometry.batches import with_scratch
from geometry.kernels.layout import Scratch
from geometry.poses import bearing
from geometry.sketching import rounded
from sim.engine.measuring import Glimpse
from sim.engine.reasons import Sighting
from sim.engine.rulings import Ruling, Verdict, xy
from sim.engine.sightings import arc_margin, best_glimpses, refused
from sim.games.epic1 import odds
from sim.games.epic1.armoury import Gun, window_outline
from sim.games.epic1.cards import Mount
from sim.games.epic1.contacts import gap_to_terrain
from sim.games.epic1.field import Field
from sim.games.epic1.forces import Unit
from sim.games.epic1.kernels import obstructions, shots
from sim.games.epic1.kernels.kinds import SCREEN, TITAN, VEHICLE, standing
from sim.games.epic1.odds import Cover
from sim.games.epic1.rulings import cover_of, rule, why_no_shot
from sim.games.epic1.targeting import why_not_at
from sim.games.epic1.terms import Status
from sim.games.epic1.titans import chances, clinches, hull_down


def of_every_weapon(field: Field, firer: Unit, target: Unit) -> tuple[Sighting, ...]:
    guns = field.forces.armoury.guns_against(firer.card, target.card)
    return tuple(_sighting(field, firer, gun, target) for gun in guns)


def _sighting(field: Field, firer: Unit, gun: Gun, target: Unit) -> Sighting:
    ruling = rule(field, firer, gun, target)
    blockers, covers = with_scratch(_in_play, field, firer, gun, target)
    eye = _eye(field, firer, gun.mount)
    shown = _figures(field, [target.figure])
    whole = rounded(shown.geometries[0], shown.radii[0])
    seen, hidden = _parts(field, eye, target, blockers)
    if ruling.line is None and (
        seen.is_empty or _shelter(field, firer, target) or target.id in field.inside
    ):
        seen, hidden = shapely.Polygon(), whole
    elif target.id in field.inside:  # it is seen through its walls, or not at all
        seen, hidden = whole, shapely.Polygon()
    covered: BaseGeometry = shapely.Polygon()
    if ruling.cover:
        hard = cover_of(field, target, True) is Cover.HARD
        covered = seen if hard else seen & _parts(field, eye, target, covers)[1]
    in_sight = ruling.verdict in (Verdict.IN_COVER, Verdict.EXPOSED)
    forbidden = why_no_shot(field, firer, gun, target) if in_sight else ""
    if in_sight and not forbidden and firer.side != target.side:
        forbidden = why_not_at(field, firer, gun, target)
    if target.card.titan and ruling.needs is not None:
        ruling = replace(ruling, kill=_kill_chance(field, firer, gun, target, ruling.needs))
    return Sighting(
        name=gun.mount.name + (f", {gun.fire.mode}" if gun.fire.mode else ""),
        ruling=refused(ruling) if forbidden else ruling,
        rule=_reason(field, firer, target, ruling),
        arc_margin=arc_margin(
            ruling, field.poses[target.id], target.card.corners, target.card.radius
        ),
        seen=seen,
        hidden=hidden,
        covered=covered,
        forbidden=forbidden,
        further=target.card.cloak,
    )


def _kill_chance(field: Field, firer: Unit, gun: Gun, titan: Unit, needs: int) -> float | None:
    """It is too slow to work out for every shot of a battle. There is none for a missile."""
    if gun.mount.missile or len(clinches.shield_group(field, titan)) > 1 or not titan.card.titan:
        return None
    hidden = hull_down.hidden_parts(field, titan, xy(gun.mount.at(field.poses[firer.id])))
    volley = odds.hit_chance(needs, field.forces.options), gun.mount.barrels, gun.fire.following
    condition, armed = field.titans[titan.id], titan.card.titan.armed
    return chances.kill_chance(condition, armed, hidden, gun.fire.critical, volley)


def _in_play(
    scratch: Scratch, field: Field, firer: Unit, gun: Gun, target: Unit
) -> tuple[set[int], set[int]]:
    """What the kernels count as blocking and as covering: terrain by index, a model by ~index."""
    layout, arms = field.board.layout, field.forces.armoury.arms
    me, them = standing(layout, firer.figure), standing(layout, target.figure)
    eye, reach = (
        shots.eyes_of(layout, arms, arms.guns[gun.index], me),
        shots.reach_of(layout, arms, them),
    )
    count, _ = obstructions.survey(scratch, layout, eye, me, them[1], reach, math.inf)
    laid = obstructions.lay_blockers(scratch, layout, arms, count, me, them)
    blockers = set(scratch.pieces["owner"][:laid].tolist())
    laid = obstructions.lay_covers(scratch, layout, arms, count, me, them)
    return blockers, set(scratch.pieces["owner"][:laid].tolist())


def _eye(field: Field, unit: Unit, mount: Mount) -> shapely.Polygon:
    """Where a weapon's lines of sight start."""
    pose = field.poses[unit.id]
    indoors = unit.id in field.inside
    return pose.place(window_outline()) if indoors else shapely.Polygon(mount.muzzle(pose))


def eyes(field: Field, unit: Unit) -> list[shapely.Polygon]:
    """Where each of a model's weapons looks from. One that is shut away has no eyes."""
    return [] if _shelter(field, unit) else [_eye(field, unit, mount) for mount in unit.card.mounts]


def _figures(field: Field, figures: Sequence[int]) -> Shapes:
    """The outlines of models and markers, where they stand."""
    outlines, rows = field.forces.armoury.outlines, field.board.layout.figures[list(figures)]
    titans = rows["kind"] & TITAN != 0  # their models are what is seen, not their bases
    rows["shape"][titans] = field.forces.armoury.arms.giants["face"][rows["shape"][titans]]
    poses = [Pose(row["at"].real, row["at"].imag, bearing(row["heading"])) for row in rows]
    shapes = zip(poses, outlines.geometries[rows["shape"]], strict=True)
    return Shapes([pose.place(shape) for pose, shape in shapes], outlines.radii[rows["shape"]])


def _parts(
    field: Field, eye: shapely.Polygon, target: Unit, owners: set[int]
) -> tuple[BaseGeometry, BaseGeometry]:
    return geometry.visible_parts(
        field.table.obstacles,
        eye,
        _figures(field, [target.figure]),
        above=math.inf,
        plus=[owner for owner in owners if owner >= 0],
        models=_figures(field, [~owner for owner in owners if owner < 0]),
    )


def _shelter(field: Field, *units: Unit) -> str:
    """Why one of some models neither sees nor is seen, if that is so."""
    for unit in units:
        if field.has(unit, Status.HIDING):
            return f"Buildings: {unit.id} is hiding"
        if field.has(unit, Status.FROZEN):
            return f"Stasis Missile: {unit.id} is in stasis"
    return ""


def _reason(field: Field, firer: Unit, target: Unit, ruling: Ruling) -> str:
    """The heading of the rule that decided, and how it did."""
    if ruling.verdict is Verdict.OUT_OF_ARC:
        return f"Fire Arc: no part of {target.id} is in the arc"
    if ruling.verdict is Verdict.OUT_OF_RANGE:
        part = "part in the arc" if field.forces.armoury.arms.range_in_arc else "part"
        cloak = target.card.cloak
        more = f", and cameleoline adds {cloak:g} cm" if cloak else ""
        return f"Range: it is measured from the weapon to the target's nearest {part}{more}"
    if ruling.verdict is Verdict.EXPOSED:
        return f"Cover: nothing that counts as cover hides any part of {target.id}"
    if shelter := _shelter(field, firer, target):
        return shelter
    if ruling.cover and cover_of(field, target, True) is Cover.HARD:
        return f"Infantry Hit Modifiers: {target.id} is in hard cover"
    pieces = field.town.features
    taller = max(firer.card.height, target.card.height)
    lower = firer if firer.card.height < target.card.height else target
    reasons = []
    for name in ruling.in_the_way:
        if name not in pieces:
            reasons.append(f"{name} is in the way")
            continue
        if indoors := [u.id for u in (firer, target) if field.inside.get(u.id) == name]:
            reasons.append(f"no line passes through a wall of {name} that {indoors[0]} touches")
            continue
        piece = f"{name} ({pieces[name].height:g} cm high)"
        if ruling.verdict is Verdict.IN_COVER:
            gap = gap_to_terrain(field, target.figure, field.poses[target.id], name)
            touches = gap <= shots.TOUCHING + TOLERANCE
            reasons.append(f"{target.id} is {'hull down' if touches else 'partly'} behind {piece}")
        elif pieces[name].height > taller:
            reasons.append(f"{piece} is taller than both models")
        else:
            reasons.append(f"{piece} is taller than {lower.id}, which touches it")
    return f"{'Cover' if ruling.cover else 'Line of Sight'}: {'; '.join(reasons)}"


def ground_seen(field: Field, viewer: Unit) -> tuple[BaseGeometry, BaseGeometry]:
    """The ground in the arc and sight of some weapon, and the part of it also in range."""
    table, pose, card = field.table, field.poses[viewer.id], viewer.card
    kinds = field.board.layout.figures["kind"]
    screens = np.flatnonzero(kinds & (SCREEN | VEHICLE * field.forces.options.models_block))
    models = _figures(field, [figure for figure in screens.tolist() if figure != viewer.figure])

    def region(source: Shapes, arc: Sequence[float] | None, reach: float) -> BaseGeometry:
        size = table.width, table.depth
        return geometry.visible_region(
            table.obstacles, source, size, arc=arc, reach=reach, above=card.height, models=models
        )

    if _shelter(field, viewer):
        return shapely.Polygon(), shapely.Polygon()
    if not card.mounts:
        return region(_figures(field, [viewer.figure]), None, math.inf), shapely.Polygon()
    seen, in_range = [], []
    for mount in card.mounts:
        muzzle = Shapes(_eye(field, viewer, mount))
        seen.append(region(muzzle, mount.arc(pose), math.inf))
        in_range.append(region(muzzle, mount.arc(pose), mount.reach))
    return shapely.union_all(seen), shapely.union_all(in_range)


def glimpses(field: Field, viewer: Unit) -> tuple[Glimpse, ...]:
    """The best that any weapon makes of each other model, nearest first."""
    others, armoury = (field.forces.units[model] for model in field.poses), field.forces.armoury
    return best_glimpses(
        [rule(field, viewer, gun, other) for gun in armoury.guns_against(viewer.card, other.card)]
        for other in others
        if other is not viewer
    )
