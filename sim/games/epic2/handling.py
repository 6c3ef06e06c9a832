"""The tools with which a person moves and aims this game's models."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import shapely

from geometry import Pose
from geometry.poses import bearing
from sim.engine.decisions import Decision
from sim.engine.paths import Path, checked_path
from sim.engine.prompts import (
    Aim,
    Gait,
    Laid,
    Moving,
    Pointing,
    Shooting,
    plain_prompt,
)
from sim.engine.rulings import Point, xy
from sim.games.epic2 import barrages, moves, templates, volleys
from sim.games.epic2.forces import Unit
from sim.games.epic2.rulings import Gunnery
from sim.games.epic2.state import State
from sim.games.epic2.terms import Move, Order, Shot
from sim.games.epic2.troops import Gun


def _body(state: State, unit: Unit) -> shapely.Polygon:
    return state.poses[unit.id].place(unit.troop.outline).buffer(unit.troop.radius)


def moving(decision: Decision, view: State) -> Moving:
    units, plain = view.forces.units, plain_prompt(decision).tool
    assert isinstance(plain, Moving)

    def after(state: State, given: Sequence[Any]) -> State:
        unit, trial = units[given[0]], state.copy()
        start, walks = state.poses.get(unit.id), unit.troop.infantry
        move = Move(unit.id, checked_path(unit.id, start, given[1], "Movement", walks), *given[2:])
        if move[1:] != ((start,), None, None):
            moves.apply(trial, unit, move, moves.share_used(trial, unit, move))
        return trial

    def start(state: State, model: str, aim: complex) -> Pose | None:
        if model not in state.aboard:
            return None
        hull = _body(state, units[state.aboard[model]])
        x, y = shapely.shortest_line(hull, shapely.Point(xy(aim))).coords[0]
        return Pose(x, y, state.poses[state.aboard[model]].facing)

    def entering(state: State, model: str, path: Path, aim: complex) -> Sequence[Any] | None:
        seats = moves.seats_for(state, units[model]) if model in state.poses else []
        there = (each for each in seats if shapely.contains_xy(_body(state, each), *xy(aim)))
        return next(((model, path, vehicle.id, None) for vehicle in there), None)

    levels = {f"Fly {level}": (None, level) for level in moves.LEVELS}
    gaits: dict[str, Gait] = {
        model: gait._replace(
            reverses=not (units[model].troop.gargant or units[model].troop.flies),
            endings=levels if units[model].troop.flies else {},
        )
        for model, gait in plain.gaits.items()
    }
    return Moving(gaits, view, after, start, entering)


def _laid(view: State, template: templates.Template, **how: Any) -> Laid:
    outline = shapely.multipoints([xy(point) for point in template.points.tolist()]).convex_hull
    under = templates.models_under(view, template, **how)
    return Laid(outline, template.radius, [unit.id for unit in under])


def shooting(decision: Decision, view: State) -> Shooting:
    def aim(given: Any) -> Aim:
        shot = Shot(*given)
        troop = view.forces.units[shot.model].troop
        name = troop.gun(shot.mount, shot.mode).name if shot.mode is None else None
        twins = {gun.mount for gun in troop.guns if gun.name == name}
        weapon = name if name and len(twins) == 1 else shot.mount.replace("-", " ")
        chance = decision.facts["options"].get(shot)
        return Aim(shot.model, weapon, shot.mode, shot.target, chance, shot.dice)

    def pointing(unit: Unit, gun: Gun) -> Pointing:
        def laid(point: Point) -> Laid:
            if gun.fire.effect != "flame":
                return _laid(view, templates.laid(view, gun.fire.template, complex(*point)))
            flame = barrages.flame_of(view, unit, gun, complex(*point))
            return _laid(view, flame, level=barrages.level_of(view, unit))

        shot = partial(Shot, unit.id, gun.mount, gun.mode)
        return Pointing(answer=lambda points: shot(points[0]), template=laid)

    segment = Order(decision.facts["segment"])
    at_points = {
        aim((unit.id, gun.mount, gun.mode, None)): pointing(unit, gun)
        for unit, gun in volleys.guns_due(Gunnery(view), str(decision.subject), segment)
        if gun.lays_template and "fixed" not in gun.rules
    }
    return Shooting(
        list(decision.facts["options"]),
        aim,
        turned_on=lambda shot, target: shot._replace(target=target),
        templates=at_points,
        with_dice=lambda shot, dice: shot._replace(dice=dice),
    )


def _discs(decision: Decision, view: State, touching: bool = False) -> Pointing:
    def laid(point: Point) -> Laid:
        disc = templates.disc("", complex(*point), decision.facts["radius"])
        return _laid(view, disc, touching=touching)

    return Pointing(template=laid)


def dropping(decision: Decision, view: State) -> Pointing:
    area = shapely.Point(decision.facts["from"]).buffer(decision.facts["within"])
    return replace(_discs(decision, view), area=area)


def bombing(decision: Decision, view: State) -> Pointing:
    """A point falls to the nearest on the line of flight."""
    flight = shapely.LineString(decision.facts["line"])

    def answer(points: list[Point]) -> Any:
        return shapely.shortest_line(flight, shapely.Point(points[0])).coords[0]

    return replace(_discs(decision, view, touching=True), answer=answer, area=flight)


def chaining(decision: Decision, view: State) -> Pointing:
    """Each template slides to touch the nearest of those before it."""
    first, radius = complex(*decision.facts["first"]), decision.facts["radius"]

    def answer(points: list[Point]) -> list[Point]:
        laid = [first]
        for point in (complex(*each) for each in points):
            near = min(laid, key=lambda each: abs(each - point))
            laid.append(Pose(*xy(near), bearing(point - near)).ahead(2 * radius).at)
        return list(map(xy, laid[1:]))

    area, count = shapely.Point(xy(first)).buffer(radius), decision.facts["count"]
    return replace(_discs(decision, view), most=count, answer=answer, points=list, area=area)
