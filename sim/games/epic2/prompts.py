"""This game's decisions as a person is asked them, and the tools that answer them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import shapely

from geometry import Pose
from geometry.poses import bearing
from sim.engine.decisions import Decision, Kind
from sim.engine.paths import Path, checked_path
from sim.engine.prompts import (
    Aim,
    Gait,
    Laid,
    Moving,
    Pointing,
    Prompt,
    Shooting,
    Tool,
    plain_prompt,
)
from sim.engine.rulings import Point, xy
from sim.games.epic2 import barrages, moves, templates, volleys
from sim.games.epic2.figures import AT_POINT
from sim.games.epic2.forces import Unit
from sim.games.epic2.rulings import Gunnery
from sim.games.epic2.state import State
from sim.games.epic2.terms import Move, Order, Shot
from sim.games.epic2.titans.grids import Square
from sim.games.epic2.troops import Gun

# Each topic's question, in which {0} is the subject, and the words for declining.
_ASKED = {
    "edge": ("Which table edge is yours?", ""),
    "objective": ("Put down an objective", ""),
    "fortify": ("Put down {0}", "Do without it"),
    "counter": ("Put down a hidden set-up counter", ""),
    "conceal": ("Which counter hides {0}?", ""),
    "set-up": ("Set up {0}", ""),
    "order": ("Give {0} its orders", ""),
    "load": ("What does {0} load?", "Nothing"),
    "initiative": ("You have the initiative. Who moves first?", ""),
    "howl": ("Does {0} howl?", "Not yet"),
    "join-charge": ("Which packs join the charge?", "None"),
    "waaagh": ("Does {0} call the Waaagh?", "Not yet"),
    "reveal": ("Which hidden detachments show themselves?", "Stay hidden"),
    "emerge": ("Put {0} round its counter", ""),
    "mover": ("Who moves next?", ""),
    "move": ("Move {0}", "Stay put"),
    "bombs": ("Where does {0} drop its bombs?", "Keep them"),
    "pop-up": ("Which skimmers pop up?", "None"),
    "firer": ("Who fires next?", ""),
    "fire": ("Choose targets for {0}", "Hold fire"),
    "templates": ("Lay the further templates of {0}, each touching one before it", "No more"),
    "drop": ("Where does {0} drop its load?", ""),
    "aim": ("Where on {0} do you aim?", ""),
    "strike": ("Where on {0} do you strike?", ""),
    "attacker": ("Who fights {0} next?", ""),
    "re-roll": ("Does {0} roll again?", "Keep the roll"),
    "blow": ("How does {0} strike?", ""),
    "wreck": ("What does the wrecker of {0} swing at?", "Nothing"),
    "demolish": ("Which building does {0} demolish?", "None"),
    "storm": ("Which building does {0} storm?", "None"),
}


def prompt(decision: Decision, view: State) -> Prompt:
    plain = plain_prompt(decision)
    if decision.topic not in _ASKED:
        return plain
    question, nothing = _ASKED[decision.topic]
    if (
        decision.kind is Kind.PATH
        and (order := Order(decision.facts["order"])) is not Order.COMMAND
    ):
        question += f", on {order.words} orders"
    tool = _TOOLS.get(decision.topic)

    def words(option: Any) -> str | None:
        if isinstance(option, Square):
            return f"{str(option).capitalize()}: row {option.row}, column {option.column}"
        if decision.topic == "initiative":
            return view.scenario.name_of(option)
        return "No orders" if option is Order.NONE else None

    own = tool(decision, view) if tool else plain.tool
    return Prompt(question.format(decision.subject), own, nothing or plain.nothing, words)


def _body(state: State, unit: Unit) -> shapely.Polygon:
    return state.poses[unit.id].place(unit.troop.outline).buffer(unit.troop.radius)


def _moving(decision: Decision, view: State) -> Moving:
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


def _shooting(decision: Decision, view: State) -> Shooting:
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
        if gun.fire.effect in (*AT_POINT, "flame") and "fixed" not in gun.rules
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


def _dropping(decision: Decision, view: State) -> Pointing:
    area = shapely.Point(decision.facts["from"]).buffer(decision.facts["within"])
    return replace(_discs(decision, view), area=area)


def _bombing(decision: Decision, view: State) -> Pointing:
    """A point falls to the nearest on the line of flight."""
    flight = shapely.LineString(decision.facts["line"])

    def answer(points: list[Point]) -> Any:
        return shapely.shortest_line(flight, shapely.Point(points[0])).coords[0]

    return replace(_discs(decision, view, touching=True), answer=answer, area=flight)


def _chaining(decision: Decision, view: State) -> Pointing:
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


_TOOLS: dict[str, Callable[[Decision, State], Tool]] = {
    "move": _moving,
    "fire": _shooting,
    "drop": _dropping,
    "bombs": _bombing,
    "templates": _chaining,
}
