"""Off-table fire ("Firing Support Counters", "Deviation", "Barrages", "Support Missiles")."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import shapely

from geometry import TOLERANCE, Pose
from geometry.poses import bearing
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, Decision, Kind, as_list, as_point, one_of, ready
from sim.engine.errors import IllegalAnswerError
from sim.engine.rulings import Point, xy
from sim.engine.words import listed
from sim.games.epic1 import odds, placing, templates, victory
from sim.games.epic1.advanced import calls, fields, hidden, markers
from sim.games.epic1.armoury import Template
from sim.games.epic1.figures import SupportSchema
from sim.games.epic1.forces import Unit
from sim.games.epic1.kernels.shots import TOUCHING
from sim.games.epic1.rulings import cover_of, posture_of, sees
from sim.games.epic1.state import State
from sim.games.epic1.terms import MarkerKind
from sim.games.epic1.titans import harm
from sim.games.epic1.town import BUILDING

RULE = "Firing Support Counters"
ON_TARGET = 4
SCATTER = 6.0
"""How far from the point of impact blind markers and mines may be put."""
CLOUDS, MINES = 3, 4

_MISSILES = "Support Missiles"
_DISPENSER = "mine-dispenser"
_LIVE_MINES = {"mines": ["mine", "mine"], "stasis-mine": ["stasis"], "vortex-mine": ["vortex"]}


def due(slot: int, state: State, clerk: Clerk) -> list[str]:
    calls.review(state, clerk)
    return [stand for stand in state.calls if state.forces.units[stand].side == state.players[slot]]


def fire_next(state: State, clerk: Clerk) -> Asking[None]:
    """One support counter, which may also be kept for a later turn."""
    stand = state.forces.units[state.pending.pop(0)]
    if stand.id not in state.poses:
        return
    name = state.calls[stand.id]
    aim: Point | None = yield _aiming(state, stand, name)
    if aim is None:
        return
    counter = state.scenario.data.support[name]
    # The counter of a dispenser does not say what it was loaded with.
    name = _DISPENSER if counter.effect in _LIVE_MINES else name
    impact, deviates = _land(state, clerk, stand, name, complex(*aim))
    affected = True
    if counter.effect == "barrage":
        affected = yield from _barrage(state, clerk, stand, name, counter, impact)
    else:
        yield from deliver(state, clerk, stand, name, counter.effect, impact)
    victory.check(state, clerk)
    may_keep = counter.effect == "barrage" and state.forces.options.maintain_barrages
    choices = [False]
    if may_keep and (affected or not deviates) and stand.id in state.poses and not state.result:
        choices.append(True)
    if (yield from one_of(stand.side, "maintain", stand.id, choices, "Maintaining Barrages")):
        text = f"{stand.id} keeps its {name.replace('-', ' ')} going."
        clerk.write("support-kept", state.turn, model=stand.id, support=name, text=text)
    else:
        calls.take_back(state, stand, name)


def _aiming(state: State, stand: Unit, name: str) -> Decision:
    def check(answer: Any) -> Point | None:
        if answer is None:
            return None
        aim = as_point(answer)
        if not (state.table.holds(complex(*aim)) and sees(state, stand, aim)):
            raise IllegalAnswerError(RULE, f"{stand.id} cannot see ({aim[0]:.2f}, {aim[1]:.2f})")
        return aim

    def proposals() -> list[Callable[[], Any]]:
        """Each enemy and counter, or the foot of the walls that it is behind."""
        enemy, at = state.forces.enemy(stand.side), state.poses[stand.id].at
        marks = [
            (state.poses[unit.id], state.inside.get(unit.id)) for unit in state.units_of(enemy)
        ]
        marks += [
            (each.pose, each.building) for each in state.markers_of(MarkerKind.COUNTER, enemy)
        ]
        points = [pose.at for pose, building in marks if not building]
        for building in dict.fromkeys(building for _, building in marks if building):
            doors = [door.ahead(-0.9).at for door in placing.doors_of(state, building, stand.card)]
            points += sorted(doors, key=lambda door: round(abs(door - at), 6))[:4]
        return ready([*map(xy, points), None])

    facts = {"support": name}
    return Decision(
        Kind.POINT, stand.side, "strike", stand.id, check, proposals, facts, secret=True
    )


def _land(state: State, clerk: Clerk, stand: Unit, name: str, aim: complex) -> tuple[Pose, bool]:
    """Where the fire comes down, facing back towards the stand; and whether it deviated."""
    template = Pose(aim.real, aim.imag, bearing(state.poses[stand.id].at - aim) % 360)
    dice, impact, news = [clerk.roll()], template, "on target"
    if deviates := dice[0] < ON_TARGET:
        impact, rolled = fields.deviated(clerk, template)
        dice += rolled
        news = f"it deviates {sum(rolled[1:])} cm along arrow {rolled[0]}"
    words = (
        f"{stand.id} calls down its {name.replace('-', ' ')} on ({aim.real:.1f}, {aim.imag:.1f})"
    )
    facts = {"support": name, "aim": xy(aim), "impact": xy(impact.at), "dice": dice}
    text = f"{words}, needs {ON_TARGET}+, rolls {listed(dice)}: {news}."
    clerk.write("supported", state.turn, model=stand.id, **facts, text=text)
    return impact, deviates


def show_template(
    state: State,
    clerk: Clerk,
    stand: Unit,
    name: str,
    template: Template,
    pose: Pose,
    under: list[Unit],
) -> None:
    caught = [unit.id for unit in under]
    drawn = templates.drawn(template, pose)
    text = f"It falls at ({pose.x:.1f}, {pose.y:.1f}), on {', '.join(caught) or 'nothing'}."
    clerk.write(
        "template", state.turn, model=stand.id, weapon=name, **drawn, under=caught, text=text
    )


def _barrage(
    state: State, clerk: Clerk, stand: Unit, name: str, barrage: SupportSchema, impact: Pose
) -> Asking[bool]:
    """Three circles, each of which attacks all that is under it. Returns whether any did."""
    middle, burst = (state.forces.armoury.templates[each] for each in ("deviation", "burst"))
    circles = [(middle, impact)] + [
        (burst, fields.along_arrow(impact, arrow, middle.radius + burst.radius))
        for arrow in clerk.rolls(2)
    ]
    affected = False
    for template, pose in circles:
        scores = {False: barrage.vehicles, True: barrage.infantry}
        under = [u for u in templates.under(state, template, pose) if scores[u.card.infantry]]
        show_template(state, clerk, stand, name, template, pose, under)
        for unit in (unit for unit in under if unit.id in state.poses):
            posture, cover = posture_of(state.order_of(unit)), cover_of(state, unit, False)
            added = odds.target_modifiers(unit.card, cover, posture)
            needs = (scores[unit.card.infantry] or 0) - sum(added.values())
            if (yield from hidden.strike(state, clerk, stand, name, unit.id, needs, added)):
                yield from harm.strike(state, clerk, unit, stand, barrage.critical, barrage.save)
        affected |= bool(under)
        if barrage.infantry:
            affected |= yield from hidden.catch_under_burst(
                state, clerk, stand, name, pose.at, template.radius, barrage.save
            )
    return affected


def deliver(
    state: State,
    clerk: Clerk,
    stand: Unit,
    name: str,
    effect: str,
    impact: Pose,
    start: complex | None = None,
) -> Asking[None]:
    """A missile's effect. One that a Titan fired from `start` may scatter along its flight too."""
    side = stand.side
    if effect == "haywire":
        template = state.forces.armoury.templates["deviation"]
        under = [u for u in templates.under(state, template, impact) if not u.card.infantry]
        show_template(state, clerk, stand, name, template, impact, under)
        for vehicle in under:
            if vehicle.id in state.poses:
                yield from harm.pulse(state, clerk, vehicle, stand)
    elif effect in ("stasis", "vortex"):
        yield from fields.open_field(state, clerk, MarkerKind(effect), side, impact, stand)
    elif effect == "blind":
        for point in (yield _scattering(state, stand, "clouds", CLOUDS, impact, start)):
            markers.lay(state, clerk, MarkerKind.BLIND, side, Pose(*point))
    else:
        points = yield _scattering(state, stand, "mines", MINES, impact, start)
        live = dict(zip(points, _LIVE_MINES[effect], strict=False))
        # In order of place, so that their numbers do not tell which are live.
        for point in sorted(points):
            pose = Pose(point[0], point[1], impact.facing)
            markers.lay(state, clerk, MarkerKind.MINE, side, pose, holds=live.get(point))


def _scattering(
    state: State, stand: Unit, topic: str, most: int, impact: Pose, start: complex | None
) -> Decision:
    """Points near the impact, on the table and off its buildings. The first mines are live.

    Clouds may be left out. Mines may not, unless there is no ground to put them on.
    """
    near = shapely.multipoints(
        [xy(impact.at), xy(impact.at if start is None else start)]
    ).convex_hull
    buildings = [
        each
        for each in state.table.features
        if each.kind == BUILDING and each.outline.dwithin(near, SCATTER)
    ]

    def fault(point: Point) -> str:
        on_the_way = near.dwithin(shapely.Point(point), TOUCHING)
        if (distance := abs(complex(*point) - impact.at)) > SCATTER + TOLERANCE and not on_the_way:
            return f"is {distance:.2f} cm from the point of impact, limit {SCATTER:g} cm"
        if on := [each.id for each in buildings if shapely.contains_xy(each.outline, *point)]:
            return f"is on {on[0]}"
        return "" if state.table.holds(complex(*point)) else "is off the table"

    def around(radius: float, turn: float, count: int) -> list[Point]:
        return [xy(impact.turned(turn + 360 * n / count).ahead(radius).at) for n in range(count)]

    ground = [p for radius in (1.5, 3.4, 4.6, 5.8) for p in around(radius, 0, 24) if not fault(p)]
    least = most if topic == "mines" and len(ground) >= most else 0

    def check(answer: Any) -> tuple[Point, ...]:
        points = tuple(as_point(point) for point in as_list(answer, "the points"))
        if not least <= len(points) <= most:
            limit = f"limit {most}" if len(points) > most else f"least {least}"
            raise IllegalAnswerError(_MISSILES, f"{len(points)} points, {limit}")
        for point in points:
            where = f"({point[0]:.2f}, {point[1]:.2f})"
            if why := fault(point):
                raise IllegalAnswerError(_MISSILES, f"{where} {why}")
            if topic == "mines" and points.count(point) > 1:
                raise IllegalAnswerError(_MISSILES, f"two mines are at {where}")
        return points

    def ring(radius: float, turn: float) -> list[Point]:
        """The free ground that is nearest to each of some evenly spaced points."""
        free, points = list(ground), []
        for wanted in around(radius, turn, most)[: len(free)]:
            gaps = [round(math.dist(point, wanted), 6) for point in free]
            points.append(free.pop(gaps.index(min(gaps))))
        return points

    def proposals() -> list[Callable[[], Any]]:
        return [partial(ring, radius, turn) for radius in (3.4, 5.8) for turn in range(0, 360, 45)]

    facts = {"impact": xy(impact.at), "count": most}
    return Decision(
        Kind.POINT, stand.side, topic, stand.id, check, proposals, facts, topic == "mines"
    )
