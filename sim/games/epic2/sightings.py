"""A ruling's reasons and margins, for those who ask why."""

from dataclasses import replace

import shapely
from shapely.geometry.base import BaseGeometry

from geometry.poses import turn_between
from geometry.sketching import rounded
from sim.engine.errors import IllegalAnswerError
from sim.engine.measuring import Glimpse
from sim.engine.reasons import Sighting
from sim.engine.rulings import Ruling, Verdict, xy
from sim.engine.sightings import arc_margin, best_glimpses, refused
from sim.games.epic2 import (
    barrages,
    declarations,
    modifiers,
    outlooks,
    sight,
    sightings_words,
    templates,
)
from sim.games.epic2.barrages import Sighted
from sim.games.epic2.field import Field
from sim.games.epic2.forces import Unit
from sim.games.epic2.rulings import Gunnery, attack_of
from sim.games.epic2.troops import UNLIMITED, Gun
from sim.games.epic2.weapons import AT_POINT

ANY_ROUND = "*"
"""What a gun is loaded with when a scene does not say, so that each round is ruled on."""


def of_every_weapon(field: Field, firer: Unit, target: Unit) -> tuple[Sighting, ...]:
    return tuple(
        _sighting(_loaded(field, firer, gun), firer, gun, target) for gun in firer.troop.guns
    )


def glimpses(field: Field, viewer: Unit) -> tuple[Glimpse, ...]:
    gunnery = Gunnery(field)
    others = [unit for unit in field.forces.roll_call if unit.id in field.poses]
    return best_glimpses(
        [_ruled(gunnery, viewer, gun, other)[0] for gun in viewer.troop.guns]
        for other in others
        if other is not viewer
    )


def _loaded(field: Field, firer: Unit, gun: Gun) -> Gunnery:
    if field.rounds.get((firer.id, gun.mount)) == ANY_ROUND:
        field = field.copy()
        field.rounds[firer.id, gun.mount] = str(gun.mode)
    return Gunnery(field)


def _ruled(gunnery: Gunnery, firer: Unit, gun: Gun, target: Unit) -> tuple[Ruling, Sighted | None]:
    """The ruling, and how a weapon that is aimed at a point is laid, if it can be."""
    ruling, lies = gunnery.rule(firer, gun, target), gunnery.field.lies
    # The hill that one of them stands on is seldom to blame.
    underfoot = {piece.id for unit in (firer, target) for piece in lies[unit.id].pieces}
    between = tuple(name for name in ruling.in_the_way if name not in underfoot)
    ruling = replace(ruling, in_the_way=between or ruling.in_the_way)
    if gun.fire.effect == "flame":
        return _flamed(gunnery, firer, gun, target, ruling), None
    if gun.fire.effect not in AT_POINT:
        return ruling, None
    centre = gunnery.field.poses[target.id].at
    spot = gunnery.rule(firer, gun, centre)
    ruling = replace(ruling, range=spot.range, nearest=spot.nearest, band=spot.band)
    try:
        how = barrages.sighting(gunnery, firer, gun, centre)
    except IllegalAnswerError:
        return refused(replace(ruling, verdict=spot.verdict)), None
    if how.observer:
        ruling = replace(ruling, verdict=Verdict.BLOCKED)
    ruling = _hitting(gunnery, firer, gun, target, ruling, keep_verdict=bool(how.observer))
    scatters = how.indirect or "scatters" in gun.rules
    return replace(ruling, kill=None) if scatters else ruling, how


def _flamed(gunnery: Gunnery, firer: Unit, gun: Gun, target: Unit, ruling: Ruling) -> Ruling:
    """A flame needs no line of sight: it burns what is under it."""
    field, fixed = gunnery.field, "fixed" in gun.rules
    flame = barrages.flame_of(field, firer, gun, None if fixed else field.poses[target.id].at)
    ruling = replace(ruling, line=ruling.nearest, in_the_way=())
    if abs(turn_between(ruling.arc[2], flame.pose.facing)) > ruling.arc[3] / 2 + 1e-6:
        return refused(replace(ruling, verdict=Verdict.OUT_OF_ARC))
    if target in templates.models_under(field, flame, level=barrages.level_of(field, firer)):
        return _hitting(gunnery, firer, gun, target, replace(ruling, band=0))
    aside = fixed and ruling.range < gun.reach - target.troop.reach
    level = barrages.level_of(field, firer) == barrages.level_of(field, target)
    verdict = Verdict.OUT_OF_ARC if aside and level else Verdict.OUT_OF_RANGE
    return refused(replace(ruling, verdict=verdict))


def _hitting(
    gunnery: Gunnery,
    firer: Unit,
    gun: Gun,
    target: Unit,
    ruling: Ruling,
    keep_verdict: bool = False,
) -> Ruling:
    """The roll for a model that is under a template."""
    field, needs = gunnery.field, gunnery.needs(firer, gun, target)
    piece = modifiers.cover_of(field, field.poses[firer.id].at, target)
    verdict = Verdict.IN_COVER if piece else Verdict.EXPOSED
    return replace(
        ruling,
        verdict=ruling.verdict if keep_verdict else verdict,
        in_the_way=ruling.in_the_way if keep_verdict else (piece.id,) if piece else (),
        modifiers=gunnery.modifiers(firer, gun, target) if needs else {},
        needs=needs,
        kill=gunnery.kill_chance(firer, gun, target, needs, 1),
    )


def _why_forbidden(gunnery: Gunnery, firer: Unit, gun: Gun, target: Unit, ruling: Ruling) -> str:
    if why := gunnery.why_silent(firer, gun):
        return f"{firer} {why}"
    if not ruling.can_fire or "fixed" in gun.rules:
        return ""
    if not gun.lays_template:
        return gunnery.why_not_at(firer, gun, target)
    try:
        declarations.check_template(gunnery, firer, gun, target)
    except IllegalAnswerError as error:
        return error.fault
    return ""


def _sighting(gunnery: Gunnery, firer: Unit, gun: Gun, target: Unit) -> Sighting:
    field, effect, pose = gunnery.field, gun.fire.effect, gunnery.field.poses[target.id]
    ruling, how = _ruled(gunnery, firer, gun, target)
    ends, arc = gunnery.ends(firer, gun, target), ruling.arc
    in_arc = sight.in_arc(field, *ends, gunnery.wedge(firer, gun))
    if not in_arc and (line := sight.line(field, *ends)):  # as if it could point at the target
        ruling = replace(ruling, line=(xy(line[0]), xy(line[1])), in_the_way=())
    profile, (seen, hidden) = outlooks.side_view(
        gunnery, firer, gun, target, arc if in_arc else None, ruling.line
    )
    if ruling.line is None and ruling.verdict is not Verdict.IN_COVER and profile.over:
        ruling = replace(ruling, in_the_way=profile.over)
    if forbidden := _why_forbidden(gunnery, firer, gun, target, ruling):
        ruling = refused(ruling)
    attack = attack_of(field, firer, gun)
    attack = attack._replace(origin=None) if how and how.indirect else attack
    words = sightings_words.Words(gunnery, firer, gun, target, ruling, how)
    remarks = {"sight": words.sight(), "height": str(profile)}
    if gun.reach >= UNLIMITED or effect in ("flame", "bombs"):
        remarks["range"] = words.range()
    if "fixed" in gun.rules or effect == "bombs":
        remarks["arc"] = "straight ahead only" if effect == "flame" else "beneath its flight"
    blind = effect in ("flame", "bombs") or "needs-no-sight" in gun.rules
    if blind:
        remarks |= {"sight": "it needs none", "height": ""}
    elif effect == "chainshot":
        remarks["height"] = "it flies at ankle height, so the lowest wall stops it"
    if ruling.can_fire:
        remarks |= {"to hit": words.to_hit(), "save": words.save(attack)}
    by_centre = gun.lays_template
    outline = ([0j], 0.0) if by_centre else (target.troop.corners, target.troop.radius)
    place = gun.mount.replace("-", " ")
    return Sighting(
        name=f"{gun} ({place})".replace(") (", ", ") if firer.troop.giant else _numbered(gun),
        ruling=ruling,
        rule=words.rule(profile),
        arc_margin=arc_margin(ruling, pose, *outline),
        seen=seen,
        hidden=hidden,
        covered=seen if ruling.verdict is Verdict.IN_COVER else shapely.Polygon(),
        forbidden=forbidden,
        further=0.0 if by_centre else gunnery.further(target, firer),
        profile=None if blind else profile,
        template=_template(field, firer, gun, pose.at),
        save=words.save_needed(attack) if ruling.can_fire else None,
        remarks=remarks,
    )


def _template(field: Field, firer: Unit, gun: Gun, aim: complex) -> BaseGeometry | None:
    if gun.fire.effect == "flame":
        laid = barrages.flame_of(field, firer, gun, None if "fixed" in gun.rules else aim)
    elif gun.fire.effect in AT_POINT:
        laid = templates.laid(field, gun.fire.template, aim)
    else:
        return None
    return rounded(shapely.MultiPoint(list(map(xy, laid.points))).convex_hull, laid.radius)


def _numbered(gun: Gun) -> str:
    """The second of two bolters is "bolter 2"."""
    return gun.name + gun.mount.removeprefix(gun.weapon).replace("-", " ")
