"""Wardings between Silver Towers, and a Fire Lord's bombs ("Daemon Engines of Tzeentch")."""

from itertools import combinations, pairwise
from typing import Any

from geometry import TOLERANCE, Pose
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, Decision, Kind, as_point, ready
from sim.engine.errors import IllegalAnswerError
from sim.engine.rulings import Point, xy
from sim.games.epic2 import dice, placing, sight, templates
from sim.games.epic2.field import Field
from sim.games.epic2.forces import Unit
from sim.games.epic2.state import State
from sim.games.epic2.terms import Marker, MarkerKind, Move, Order, Status
from sim.games.epic2.troops import Gun

WARDING_LENGTH, WARDING_WIDTH = 10.0, 2.0
BOMBS = 3

_TYPED = 0.05
"""How far off the line of flight a point may be given."""


def wardings(field: Field) -> list[Marker]:
    """One lies midway between each two towers of a detachment that are near enough."""
    towers = [each for each in field.forces.gifted.get("drifts", ()) if each.id in field.poses]
    found = []
    for one, other in combinations(towers, 2):
        if one.detachment == other.detachment and sight.within(
            field, one, other, placing.WARDED_CHAIN
        ):
            a, b = field.poses[one.id].at, field.poses[other.id].at
            along = (b - a) * min(WARDING_LENGTH / abs(b - a), 1)
            wall = templates.strip("warding", (a + b - along) / 2, along, WARDING_WIDTH)
            name = f"warding-{one.id}-{other.id}"
            found.append(Marker(name, MarkerKind.WARDING, one.side, wall.pose, 0.0, wall.corners))
    return found


def crosses(warding: Marker, a: complex, b: complex) -> bool:
    """Whether a segment passes through a warding."""
    corners = [warding.pose.at + corner * warding.pose.heading for corner in warding.corners]
    enters, leaves = 0.0, 1.0
    for start, end in pairwise([*corners, corners[0]]):
        at_a, at_b = (((point - start) / (end - start)).imag for point in (a, b))
        if at_a < 0:
            enters = max(enters, at_a / (at_a - at_b) if at_b > 0 else 2.0)
        elif at_b < 0:
            leaves = min(leaves, at_a / (at_a - at_b))
    return enters <= leaves


def show_wardings(state: State, clerk: Clerk) -> None:
    now = {each.id: each for each in wardings(state)}
    for old in state.markers_of(MarkerKind.WARDING):
        if old.id not in now:
            state.remove_marker(clerk, old)
    for each in now.values():
        if state.markers.get(each.id) != each:
            state.tell_marker(clerk, each)


def drop_bombs(state: State, clerk: Clerk, move: Move) -> Asking[None]:
    """Three templates in a row beneath its flight. From high level they scatter together."""
    bomber = state.forces.units[move.model]
    if state.order_of(bomber) is Order.CHARGE or state.poses.get(bomber.id) != move.path[-1]:
        return
    for gun in (each for each in bomber.troop.guns if each.fire.effect == "bombs"):
        width = state.forces.data.templates[gun.fire.template].width
        start, end = move.path[0].at, move.path[-1].at
        if abs(end - start) < (BOMBS - 1) * width:
            continue
        if (middle := (yield _bombing(bomber, gun, start, end, width))) is None:
            continue
        aim = complex(*middle)
        impact = dice.displaced(clerk, aim, 1) if state.has(bomber, Status.HIGH) else aim
        drift = f", and they drift {abs(impact - aim):.0f} cm" * (impact != aim)
        text = f"{bomber} drops its {gun} at ({aim.real:.0f}, {aim.imag:.0f}){drift}."
        told = {"aim": middle, "impact": xy(impact), "text": text}
        state.tell(clerk, "bombed", model=bomber.id, weapon=gun.weapon, **told)
        for n in range(BOMBS):
            at = impact + (end - start) / abs(end - start) * width * (n - BOMBS // 2)
            name, pose = f"bomb-{bomber.id}-{gun.mount}-{n + 1}", Pose(at.real, at.imag)
            bomb = Marker(
                name,
                MarkerKind.BOMB,
                bomber.side,
                pose,
                width / 2,
                model=bomber.id,
                mount=gun.mount,
            )
            state.tell_marker(clerk, bomb)


def _bombing(bomber: Unit, gun: Gun, start: complex, end: complex, width: float) -> Decision:
    """The answer is where the middle template goes, or nothing."""
    length, heading = abs(end - start), (end - start) / abs(end - start)

    def check(answer: Any) -> Point | None:
        if answer is None:
            return None
        point = as_point(answer)
        spot = (complex(*point) - start) / heading
        if abs(spot.imag) > _TYPED:
            raise IllegalAnswerError(
                "Fire Lord", f"that is {abs(spot.imag):.2f} cm off its line of flight"
            )
        if (over := max(width - spot.real, spot.real + width - length)) > TOLERANCE:
            raise IllegalAnswerError(
                "Fire Lord", f"a template lies {over:.2f} cm beyond its flight"
            )
        return point if abs(spot.imag) < 1e-9 else xy(start + heading * spot.real)

    def proposals() -> list[Any]:
        steps = range(int((length - 2 * width) / 2) + 1)
        return ready([None, *(xy(start + heading * (width + 2 * n)) for n in steps)])

    facts = {"line": (xy(start), xy(end)), "radius": width / 2, "mount": gun.mount}
    return Decision(Kind.POINT, bomber.side, "bombs", bomber.id, check, proposals, facts)
