"""Rulings on shots ("Targeting"). The kernels measure; this names what they find."""

from typing import TypeAlias

import numpy as np

from geometry import TOLERANCE
from geometry.batches import over_batch, with_scratch
from geometry.kernels.layout import Floats, Indices, Layout
from sim.engine.rulings import Point, Ruling, Verdict, xy
from sim.games.epic1 import odds
from sim.games.epic1.armoury import Gun
from sim.games.epic1.field import Field
from sim.games.epic1.forces import Unit
from sim.games.epic1.kernels import kinds
from sim.games.epic1.kernels.proofs import prove
from sim.games.epic1.kernels.verdicts import fill_verdicts
from sim.games.epic1.odds import Cover, Posture, Stance
from sim.games.epic1.terms import Marker, Order, Status
from sim.games.epic1.titans import clinches
from sim.games.epic1.titans.experience import Skill
from terrain import Feature

Target: TypeAlias = Unit | Point | Feature | Marker

HIDDEN_TROOPS = 9
"""The score to hit a hidden set-up counter ("Firing on Hidden Troops")."""

_SILENCED = {
    Status.DISEMBARKED: "it has just disembarked",
    Status.STUNNED: "it has just lost its transport",
    Status.FROZEN: "it is in stasis",
    Status.HIDING: "it is hiding",
    Status.STALLED: "it is out of control",
}
_POSTURES: dict[Order | None, Posture] = {
    Order.FALL_BACK: Posture.FLEEING,
    Order.FIRST_FIRE: Posture.PRONE,
    Order.DAMAGE_CONTROL: Posture.IDLE,
    Order.NONE: Posture.IDLE,
}


def stance_of(order: Order | None, snap: bool = False) -> Stance:
    if order is Order.FIRST_FIRE:
        return Stance.SNAP_FIRE if snap else Stance.FIRST_FIRE
    return Stance.CHARGE if order is Order.CHARGE else Stance.ADVANCE


def posture_of(order: Order | None) -> Posture:
    return _POSTURES.get(order, Posture.UPRIGHT)


def cover_of(field: Field, target: Unit, in_cover: bool) -> Cover:
    if field.board.kind(target.figure) & kinds.HARD_COVER:
        return Cover.HARD
    return Cover.SOFT if in_cover else Cover.NONE


def verdicts(field: Field, shots: Indices) -> tuple[Indices, Floats]:
    """For rows of gun index and firer's and target's figures: each `Verdict`'s place and range."""
    found, ranges = np.empty(len(shots), np.int64), np.empty(len(shots))
    arms = field.forces.armoury.arms
    over_batch(len(shots), 800, fill_verdicts, field.board.layout, arms, shots, found, ranges)
    return found, ranges


def rule(
    field: Field,
    firer: Unit,
    gun: Gun,
    target: Target,
    *,
    snap: bool = False,
    regardless: bool = False,
) -> Ruling:
    """The whole ruling on one gun's shot at a model, building, counter or point on the ground.

    A shot that is taken `regardless` of the firer's orders still has their modifiers.
    """
    return _rule(field, firer, gun, target, snap, None, regardless)


def rule_under_template(
    field: Field, firer: Unit, gun: Gun, target: Unit, distance: float, *, snap: bool
) -> Ruling:
    """The ruling on a model under a template that has been placed at a distance.

    Its arc and range are the template's. A model that the weapon cannot see counts as in cover.
    """
    return _rule(field, firer, gun, target, snap, distance)


def sees(field: Field, viewer: Unit, target: Target) -> bool:
    """Whether any of a model's weapons has a line of sight, whatever its arc and range."""
    guns = {gun.mount.id: gun for gun in field.forces.armoury.guns[viewer.card.id]}
    return any(_rule(field, viewer, gun, target, False, 0.0).line for gun in guns.values())


def why_silent(field: Field, firer: Unit) -> str:
    """What stops a model from firing at all, if anything."""
    if (order := field.order_of(firer)) is Order.FALL_BACK:
        return "a model that falls back may not attack"
    if firer.card.titan and order in (Order.DAMAGE_CONTROL, Order.NONE):
        return f"a Titan with {order.words} may not fire"
    if not any(field.statuses.values()):
        return ""
    return next((why for status, why in _SILENCED.items() if field.has(firer, status)), "")


def why_no_shot(field: Field, firer: Unit, gun: Gun, target: Unit | Feature | Marker) -> str:
    """What forbids a shot wherever the target stands; nothing if it is allowed."""
    if isinstance(target, Marker):
        if not (gun.at_infantry and gun.template and not gun.template.flame):
            return "only a burst can hit a hidden set-up counter"
    elif isinstance(target, Feature):
        if gun.at_infantry or gun.fire.critical is None:
            return "it cannot harm a building"
    elif gun.at_infantry != target.card.infantry:
        return f"it cannot harm {'a vehicle' if gun.at_infantry else 'infantry'}"
    if firer.card.titan and not field.titans[firer.id].works(gun.mount.location):
        return "it is out of action"
    stance = stance_of(field.order_of(firer))
    fault = odds.why_not(gun.mount, gun.fire, stance, field.forces.options)
    return why_silent(field, firer) or (fault and f"it {fault}")


def _staged(field: Field, target: Target) -> tuple[Layout, int]:
    """A layout with a figure that stands for the target, and that figure."""
    if isinstance(target, Unit | Marker):
        return field.board.layout, target.figure
    layout, aim = field.board.copy().layout, field.forces.aim
    figure = layout.figures[aim]
    if not isinstance(target, Feature):
        figure["at"] = complex(*target)
        return layout, aim
    outlines, figure["at"] = field.forces.armoury.outlines_with(target.outline)
    circle = outlines.shapes[-1]
    figure["shape"], figure["height"] = len(outlines.shapes) - 1, target.height
    figure["reach"] = abs(circle["centre"]) + circle["reach"]
    figure["kind"] = kinds.BUILDING | kinds.HOME * (field.town.index[target.id] + 1)
    return layout._replace(outlines=outlines), aim


def _score(
    field: Field,
    firer: Unit,
    gun: Gun,
    target: Unit | Feature | Marker,
    band: int,
    cover: bool,
    snap: bool,
) -> tuple[dict[str, int], int | None, float | None]:
    """The modifiers, the score needed and the chance of a kill, for a target in range and sight."""
    fire, options = gun.fire, field.forces.options
    if isinstance(target, Marker):
        return {}, HIDDEN_TROOPS, 0.0
    card, shelter, posture = None, Cover(cover), Posture.UPRIGHT
    if isinstance(target, Unit):
        card, shelter = target.card, cover_of(field, target, cover)
        posture = posture_of(field.order_of(target))
    stance = stance_of(field.order_of(firer), snap)
    added = odds.modifiers(gun.mount, fire, stance, options, card, shelter, posture)
    if firer.skilled(Skill.ACCURACY):
        added["accuracy"] = 1
    if isinstance(target, Unit) and target.card.titan:
        added = _in_the_press(field, firer, target, added)
        return added, fire.to_hit[band] - sum(added.values()), None
    needs = fire.to_hit[band] - sum(added.values())
    kill = odds.kill_chance(fire, gun.mount.barrels, needs, card, options, added.get("elite", 0))
    return added, needs, kill


def _in_the_press(field: Field, firer: Unit, titan: Unit, added: dict[str, int]) -> dict[str, int]:
    """The modifiers against a Titan that may be in close combat."""
    melee = clinches.melee_of(field, titan)
    if len(melee) > 1 and (firer is titan or firer not in melee):
        added.pop("target stands idle", None)
    return added | ({"own burst": -1} if len(melee) > 1 and firer is titan else {})


def _rule(
    field: Field,
    firer: Unit,
    gun: Gun,
    target: Target,
    snap: bool,
    placed_at: float | None,
    regardless: bool = False,
) -> Ruling:
    fire, pose = gun.fire, field.poses[firer.id]
    layout, aimed_at = _staged(field, target)
    marks = np.empty(5, np.complex128)
    culprits = np.empty(len(layout.terrain.shapes) + len(layout.figures), np.int64)
    in_arc, distance, seen, cover, count = with_scratch(
        prove,
        layout,
        field.forces.armoury.arms,
        gun.index,
        firer.figure,
        aimed_at,
        placed_at is not None,
        marks,
        culprits,
    )
    near, far, start, end, hidden = map(xy, marks.tolist())
    card = target.card if isinstance(target, Unit) and not field.point_blank else None
    if placed_at is not None:
        distance, cover = placed_at, cover or not seen
    seeming = distance + (card.cloak if card else 0.0)
    band = next((n for n, limit in enumerate(fire.ranges) if seeming <= limit + TOLERANCE), None)
    if placed_at is not None and band is None and not (card and card.titan):
        # A burst that is in range for one kind of target attacks the other kind at long range.
        band = len(fire.ranges) - 1

    if not in_arc:
        verdict = Verdict.OUT_OF_ARC
    elif band is None:
        verdict = Verdict.OUT_OF_RANGE
    elif not seen and placed_at is None:
        verdict = Verdict.BLOCKED
    else:
        verdict = Verdict.IN_COVER if cover else Verdict.EXPOSED

    added: dict[str, int] = {}
    needs: int | None = None
    kill: float | None = 0.0
    in_sight = verdict in (Verdict.IN_COVER, Verdict.EXPOSED)
    if (
        band is not None
        and in_sight
        and isinstance(target, Unit | Feature | Marker)
        and (regardless or not why_no_shot(field, firer, gun, target))
    ):
        added, needs, kill = _score(field, firer, gun, target, band, cover, snap)
    name = target.id if isinstance(target, Unit | Feature | Marker) else ""
    in_the_way = [
        field.name_of(owner if owner >= 0 else None, ~owner)
        for owner in sorted(culprits[:count].tolist())
    ]
    if cover and not in_the_way and name in field.inside:
        in_the_way = [field.inside[name]]
    return Ruling(
        model=firer.id,
        target=name,
        weapon=gun.mount.weapon,
        mount=gun.mount.id,
        mode=fire.mode,
        verdict=verdict,
        muzzle=gun.mount.muzzle(pose),
        arc=gun.mount.arc(pose),
        range=float(distance),
        nearest=(near, far),
        bands=tuple(fire.ranges),
        band=band,
        line=(start, end) if seen else None,
        hidden=hidden if cover else None,
        in_the_way=tuple(in_the_way),
        modifiers=added,
        needs=needs,
        kill=kill,
    )
