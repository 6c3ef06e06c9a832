"""Placing bursts ("Burst Circle Templates") and flames, which are a house rule for 1989 tanks."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from geometry import TOLERANCE, Pose
from geometry.batches import with_scratch
from geometry.kernels.figures import list_under
from geometry.kernels.layout import Scratch
from geometry.poses import bearing, turn_between
from sim.engine.decisions import Decision, Kind, as_point, ready
from sim.engine.errors import IllegalAnswerError
from sim.engine.rulings import Point, Verdict, rounded, xy
from sim.games.epic1.armoury import Gun, Template
from sim.games.epic1.field import Field
from sim.games.epic1.forces import Unit
from sim.games.epic1.kernels.shots import ROOM
from sim.games.epic1.rulings import rule
from sim.games.epic1.terms import Status
from sim.games.epic1.titans.clinches import with_melees


class Placing(NamedTuple):
    """A template on the table, and the models that it attacks."""

    pose: Pose
    range: float
    under: list[Unit]


def place(field: Field, firer: Unit, gun: Gun, template: Template, aim: Point) -> Placing:
    """Lay a burst on a point or a flame towards it, or say why that cannot be done."""
    if template.flame:
        return _place_flame(field, firer, gun, aim)
    if not field.table.holds(complex(*aim)):
        raise IllegalAnswerError("Targeting", "the point of aim is off the table")
    ruling = rule(field, firer, gun, aim)
    if ruling.verdict is Verdict.OUT_OF_ARC:
        raise IllegalAnswerError(
            "Fire Arc", _outside_arc(field, firer, gun, complex(*aim) - field.poses[firer.id].at)
        )
    if ruling.verdict is Verdict.OUT_OF_RANGE:
        limit = ruling.bands[-1]
        raise IllegalAnswerError(
            "Range", f"the aim is {ruling.range:.2f} cm off, limit {limit:g} cm"
        )
    if ruling.verdict is Verdict.BLOCKED:
        raise IllegalAnswerError(
            "Line of Sight", f"the aim is behind {', '.join(ruling.in_the_way)}"
        )
    return Placing(Pose(*aim), ruling.range, _harmed(field, firer, gun, Pose(*aim)))


def _place_flame(field: Field, firer: Unit, gun: Gun, aim: Point) -> Placing:
    """A flame starts at the weapon's centre, and attacks what the weapon could also shoot at."""
    nozzle = gun.mount.at(field.poses[firer.id])
    towards = complex(*aim) - nozzle
    if fault := _outside_arc(field, firer, gun, towards):
        raise IllegalAnswerError("Fire Arc", fault)
    lying = Pose(nozzle.real, nozzle.imag, bearing(towards) % 360)
    twin = field.forces.armoury.twin
    in_sight = [
        unit
        for unit in _harmed(field, firer, gun, lying)
        if unit is not firer
        and rule(field, firer, twin(firer.card, gun, unit.card) or gun, unit).can_fire
    ]
    return Placing(lying, 0.0, in_sight)


def _outside_arc(field: Field, firer: Unit, gun: Gun, direction: complex) -> str:
    _, _, middle, width = gun.mount.arc(field.poses[firer.id])
    beyond = abs(turn_between(middle, bearing(direction))) - width / 2
    return f"the aim is {beyond:.2f}° outside the arc" if beyond > TOLERANCE / 100 else ""


def under(field: Field, template: Template, pose: Pose) -> list[Unit]:
    """The models that a template touches, but for those that a stasis field keeps from harm."""

    def figures(scratch: Scratch) -> list[int]:
        count = list_under(scratch, field.board.layout, template.outline, pose.at, pose.heading)
        return [int(figure) for figure in scratch.found[:count]]

    forces = field.forces
    units = [forces.unit_at(figure) for figure in with_scratch(figures) if figure in forces.figures]
    return [u for u in units if u.id in field.poses and not field.has(u, Status.FROZEN)]


def _harmed(field: Field, firer: Unit, gun: Gun, pose: Pose) -> list[Unit]:
    assert gun.template is not None
    twin = field.forces.armoury.twin
    caught = under(field, gun.template, pose)
    caught = caught if gun.template.flame else with_melees(field, caught)
    return [unit for unit in caught if twin(firer.card, gun, unit.card)]


def likely_aims(
    field: Field, firer: Unit, gun: Gun, template: Template, marks: Sequence[Unit]
) -> list[Point]:
    """Points from which a template may catch some models: on each, round it, and between pairs."""
    pose, spread = field.poses[firer.id], template.radius or template.length / 8
    reach = gun.fire.ranges[-1] + spread + firer.card.reach
    near = [u for u in marks if abs(field.poses[u.id].at - pose.at) <= reach + u.card.reach]
    centres = [field.poses[unit.id].at for unit in near]
    points = centres + [
        (a + b) / 2 for a, b in itertools.combinations(centres, 2) if abs(a - b) < 4 * spread
    ]
    rooms = [field.poses[unit.id] for unit in near if unit.id in field.inside]
    points += [
        room.turned(turn).ahead(ROOM * 0.6).at for room in rooms for turn in (0, 90, 180, 270)
    ]
    for centre in centres:
        back = Pose(0, 0, bearing(pose.at - centre)).heading * spread
        points += [centre + back * turn for turn in (1, 1j, -1j)]
    return [xy(point) for point in points]


def enemies_caught(
    field: Field, firer: Unit, gun: Gun, template: Template, marks: Sequence[Unit]
) -> bool:
    """Whether some likely aim catches one of the marked models."""
    for aim in likely_aims(field, firer, gun, template, marks):
        try:
            if any(unit in marks for unit in place(field, firer, gun, template, aim).under):
                return True
        except IllegalAnswerError:
            continue
    return False


def aiming(
    field: Field, firer: Unit, gun: Gun, template: Template, marks: Sequence[Unit]
) -> Decision:
    """Where to aim. The template must catch one of `marks`; None holds fire."""

    def check(answer: Any) -> Point | None:
        if answer is None:
            return None
        aim = as_point(answer)
        if not any(unit in marks for unit in place(field, firer, gun, template, aim).under):
            names = ", ".join(unit.id for unit in marks)
            raise IllegalAnswerError("Targeting", f"the {template.name} catches none of {names}")
        return aim

    def proposals() -> list[Callable[[], Any]]:
        return ready([*likely_aims(field, firer, gun, template, marks), None])

    return Decision(
        Kind.POINT, firer.side, "aim", firer.id, check, proposals, {"gun": gun, "marks": marks}
    )


def drawn(template: Template, pose: Pose) -> dict[str, Any]:
    """A placed template as a record holds it: about its own origin, like a model."""
    outline = rounded([xy(corner) for corner in template.corners])
    return {"template": template.name, "outline": outline, "radius": template.radius, "pose": pose}
