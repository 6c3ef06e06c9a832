"""What is added to a roll to hit, by cause."""

from collections.abc import Sequence

from geometry import TOLERANCE
from sim.games.epic2 import auras, daemon_engines
from sim.games.epic2.field import Field
from sim.games.epic2.forces import Unit
from sim.games.epic2.terms import Marker, Order, Status
from sim.games.epic2.troops import Gun
from sim.games.epic2.weapons import Rule
from terrain import Feature


def working(field: Field, unit: Unit, mount: str) -> bool:
    condition = field.conditions.get(unit.id)
    return not condition or not (mount in condition.damaged or mount in condition.destroyed)


def has_working(field: Field, unit: Unit, rule: Rule) -> bool:
    return any(working(field, unit, mount) for mount in unit.troop.fitted(rule))


def of_firer(field: Field, firer: Unit, observed: bool) -> dict[str, int]:
    """An observation turret helps only against the one target that is `observed`."""
    causes = {
        "falling back": -(field.order_of(firer) is Order.FALL_BACK),
        "Waaagh!": -auras.in_waaagh(field, firer),
    }
    if firer.troop.giant:
        causes["fire control"] = has_working(field, firer, "fire-control")
        causes["observation turret"] = observed and has_working(field, firer, "observes")
        causes["smoke"] = -field.conditions[firer.id].smoking
    return {cause: int(amount) for cause, amount in causes.items() if amount}


def of_target(
    field: Field, gun: Gun, origin: complex | None, target: Unit, wardings: Sequence[Marker]
) -> dict[str, int]:
    """`origin` is the firer's centre, or none for bombs. `wardings` are those of its enemy."""
    causes, troop, at = {}, target.troop, field.poses[target.id].at
    if "ignores-cover" not in gun.rules and (piece := cover_of(field, origin, target)):
        causes[piece.kind] = field.ground.kinds[piece.kind].cover
    if field.has(target, Status.DUG_IN):
        causes["dug in"] = -1
    if troop.flies and target.can("nimble"):
        causes["speed"] = -1
    if troop.hull and troop.hull.nimble and field.order_of(target) is Order.CHARGE:
        causes["dodging"] = -1
    if origin is None or target.can("drifts"):
        return causes
    if any(daemon_engines.crosses(each, origin, at) for each in wardings):
        causes["warding"] = -1
    return causes


def cover_of(field: Field, origin: complex | None, target: Unit) -> Feature | None:
    """The piece that gives a model most cover. An entrenchment covers only across its front."""
    best, most, ground = None, 0, field.ground
    for piece in () if field.has(target, Status.POPPED_UP) else field.lies[target.id].pieces:
        kind = ground.kinds[piece.kind]
        if kind.cover < most and (not kind.from_front or _is_behind(field, origin, target, piece)):
            best, most = piece, kind.cover
    return best


def _is_behind(field: Field, origin: complex | None, target: Unit, trench: Feature) -> bool:
    if origin is None or target.troop.giant or target.troop.airborne:
        return False
    for start, end in field.ground.parapets[trench.id]:
        # With the front laid from 0 to 1, the inside is above it.
        a, b = ((point - start) / (end - start) for point in (origin, field.poses[target.id].at))
        if a.imag < 0 <= b.imag:
            along = a.real + (b.real - a.real) * a.imag / (a.imag - b.imag)
            if -TOLERANCE <= along <= 1 + TOLERANCE:
                return True
    return False
