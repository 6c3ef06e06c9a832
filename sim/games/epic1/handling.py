"""The tools with which a person moves, places and aims this game's models."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import shapely

from geometry import Pose
from geometry.poses import bearing
from sim.engine.decisions import Decision
from sim.engine.errors import IllegalAnswerError
from sim.engine.paths import Path, pose_along
from sim.engine.prompts import Aim, Gait, Interrupting, Laid, Moving, Pointing, Posing, Shooting
from sim.engine.rulings import Point, xy
from sim.games.epic1 import limits, placing, plans, templates
from sim.games.epic1.advanced.warheads import SCATTER
from sim.games.epic1.forces import Unit
from sim.games.epic1.infantry import walking
from sim.games.epic1.kernels.manoeuvres import EDGE_BACK, LEAST_RETREAT
from sim.games.epic1.state import State
from sim.games.epic1.targeting import Shot
from sim.games.epic1.terms import Order
from sim.games.epic1.titans import strides

# How many places along each step of its path a transport is offered to unload at.
_HALTS = 8


def moving(decision: Decision, view: State) -> Moving:
    order, units = decision.facts["order"], view.forces.units

    def start(state: State, model: str, aim: complex) -> Pose | None:
        if model not in state.inside:
            return None
        doors = placing.doors_of(state, state.inside[model], units[model].card)
        for door in sorted(doors, key=lambda door: abs(door.at - aim)):
            with suppress(IllegalAnswerError):
                plans.after(view, state, order, (model, [door, door.ahead(1e-3)]))
                return door
        return None

    def entering(state: State, model: str, path: Path, aim: complex) -> Sequence[Any] | None:
        stand = units[model]
        if not stand.card.infantry:
            return None
        room, building = placing.room_at(state, stand, Pose(aim.real, aim.imag))
        if building:
            return model, [room], building
        for vehicle in state.units_of(stand.side):
            hull = state.poses[vehicle.id].place(vehicle.card.outline)
            if vehicle.card.carries and hull.dwithin(shapely.Point(xy(aim)), vehicle.card.radius):
                return model, path, vehicle.id
        return None

    gaits = {model: _gait(view, units[model], order) for model in decision.facts["models"]}
    return Moving(gaits, view, lambda s, move: plans.after(view, s, order, move), start, entering)


def _gait(state: State, unit: Unit, order: Order) -> Gait:
    if unit.card.titan:
        most, turns, backward, last = strides.limits_of(state, unit, order)
        reverses = backward is not None
        return Gait(most, 0, strides.TURN * turns, False, turns, reverses, turns_last=last)
    retreats = order is Order.FALL_BACK
    if unit.card.infantry:
        return Gait(walking.allowance(state, unit, order), LEAST_RETREAT * retreats, walks=True)
    return Gait(
        limits.allowance(unit.card, order),
        LEAST_RETREAT * retreats,
        limits.WIDEST_TURN * limits.TURNS[order],
        turns=limits.TURNS[order],
        reverses=retreats,
        first_pivot_free=retreats,
        edges_back=EDGE_BACK,
    )


def disembarking(decision: Decision, view: State) -> Posing:
    """Each stand gets out at whichever place beside the vehicle's path is nearest."""
    path, units = decision.facts["path"], view.forces.units
    vehicle = units[str(decision.subject)]
    marks = [n / _HALTS for n in range(_HALTS * (len(path) - 1), -1, -1)]
    places = {
        card: [
            (mark, place)
            for mark in marks
            for place in placing.beside_model(vehicle.card, pose_along(path, mark), card)
        ]
        for card in {units[stand].card for stand in decision.facts["models"]}
    }

    def answer(poses: Mapping[str, Pose]) -> list[Any]:
        return [
            (stand, *min(places[units[stand].card], key=lambda each: abs(each[1].at - pose.at)))
            for stand, pose in poses.items()
        ]

    route = shapely.LineString([pose[:2] for pose in (*path, path[-1])])
    return Posing(
        decision.facts["models"],
        answer,
        lambda drops: {stand: pose for stand, _, pose in drops},
        area=route.buffer(vehicle.card.reach),
        optional=True,
    )


def coming_out(decision: Decision, view: State) -> Posing:
    return Posing.of_all(decision.facts["models"], optional=True)


def counter(decision: Decision, view: State) -> Posing:
    card = view.forces.units[decision.facts["models"][0]].card
    disc = shapely.Point(0, 0).buffer(card.reach)
    return Posing.of_one("counter", piece=disc, area=decision.facts["zone"].outline)


def nominating(decision: Decision, view: State) -> Pointing:
    return Pointing(template=lambda point: Laid(shapely.Point(point), decision.facts["radius"]))


def snapping(decision: Decision, view: State) -> Interrupting:
    return Interrupting(decision.facts["path"], decision.facts["options"])


def shooting(decision: Decision, view: State) -> Shooting:
    firer, options = view.forces.units[str(decision.subject)], decision.facts["options"]
    names = [mount.name for mount in firer.card.mounts]
    weapons = {
        mount.id: mount.name if names.count(mount.name) == 1 else f"{mount.name} ({mount.id})"
        for mount in firer.card.mounts
    }

    def aim(given: Any) -> Aim:
        shot = Shot(*given)
        chance = options.get(shot) if isinstance(options, dict) else None
        weapon = weapons.get(shot.mount, shot.mount.replace("-", " "))
        return Aim(firer.id, weapon, shot.mode, shot.target, chance)

    if decision.topic != "fire":
        return Shooting(list(options), aim)
    return Shooting(list(options), aim, lambda shot, target: shot._replace(target=target))


def aiming(decision: Decision, view: State) -> Pointing:
    firer, gun = view.forces.units[str(decision.subject)], decision.facts["gun"]
    template, pose = gun.template, view.poses[firer.id]
    corners = [xy(corner) for corner in template.corners]
    outline = shapely.Polygon(corners) if template.flame else shapely.Point(0, 0)
    nozzle = gun.mount.at(pose)

    def laid(aim: Point) -> Laid:
        lying = Pose(*xy(nozzle), bearing(complex(*aim) - nozzle)) if template.flame else Pose(*aim)
        try:
            under = templates.place(view, firer, gun, template, aim).under
        except IllegalAnswerError:
            under = []
        return Laid(lying.place(outline), template.radius, [unit.id for unit in under])

    return Pointing(template=laid)


def launching(decision: Decision, view: State) -> Pointing:
    """A point on an enemy aims at that model, if it can. The first guide that serves is used."""
    guides = [None, *(unit.id for unit in view.units_of(decision.side) if unit.card.titan)]

    def answer(points: list[Point]) -> Any:
        at = complex(*points[0])
        enemies = view.units_of(view.forces.enemy(decision.side))
        targets = [u.id for u in enemies if abs(view.poses[u.id].at - at) <= u.card.reach]
        tries = [(target, guide) for target in (*targets, points[0]) for guide in guides]
        return next(filter(decision.allows, tries), tries[0])

    def points(launch: Any) -> list[Point]:
        return [xy(view.poses[launch[0]].at) if isinstance(launch[0], str) else launch[0]]

    return Pointing(1, answer, points)


def scattering(decision: Decision, view: State) -> Pointing:
    area = shapely.Point(decision.facts["impact"]).buffer(SCATTER)
    return Pointing(decision.facts["count"], list, list, area=area)
