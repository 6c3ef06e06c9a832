"""All that comes before the first round."""

from itertools import combinations

import shapely

from tests.audit.wh40k import figures, ground, movement, moves, rules
from tests.audit.wh40k.ground import SLACK
from tests.audit.wh40k.table import INCH, MARKER

_OPPOSITE = ({"north", "south"}, {"east", "west"})


def set_up(log):
    """Returns the side that has the first turn."""
    table = log.table
    _check_scope(log)
    side = table.enemy(_roll_off(log))
    while not log.comes("edges"):
        _declare(log)
    edges = log.expect("deployment", "edges")["edges"]
    log.require({*edges.values()} in _OPPOSITE, "deployment", "the edges are not opposite")
    table.zones = {each: moves.strips(table, table.setup["zone"])[edges[each]] for each in edges}
    _check_objectives(log)
    while any(map(log.comes, ("attached", "embarked", "reserved"))):
        _declare(log)
    for each in table.sides:
        _check_reserves(log, each)
    while waiting := _waiting(table, side) or _waiting(table, table.enemy(side)):
        side = table.enemy(_deploy(log, waiting))
    first = table.setup["first_player"] or _roll_off(log)
    _scout(log)
    return first


def _check_scope(log):
    table = log.table
    names = {side["detachment"] for side in table.setup["sides"].values()} - {None}
    names = names.union(*(model.rules for model in table.models.values()))
    unknown = names - figures.STANDING - {*rules.book()}
    unknown |= {*table.setup["options"]["stratagems"]} - {"core"}
    log.insist(not unknown, "scope", f"the auditor does not know {', '.join(sorted(unknown))}")


def _roll_off(log):
    while len({*(dice := log.draw(2))}) == 1:
        pass
    winner = log.table.sides[dice.index(max(dice))]
    log.says(log.expect("sequence", "rolled-off"), "sequence", side=winner)
    return winner


def _declare(log):
    table, event = log.table, log.peek()
    if log.comes("embarked"):
        movement.embark(log, table.models[event["model"]].unit, table.models[event["vehicle"]])
    elif log.comes("attached"):
        unit = log.expect("leaders", "attached")["detachment"]
        leaders, guard = table.rolls.pop(event["leader"]), table.rolls[unit][0]
        fit = guard.datasheet in leaders[0].sheet.get("leads", ()) and guard.side == leaders[0].side
        log.require(fit and unit not in table.led, "leaders", f"{unit} cannot be led so")
        for model in leaders:
            model.unit = unit
        table.rolls[unit] += leaders
        table.led.add(unit)
    elif log.comes("reserved"):
        table.reserves[log.expect("reserves", "reserved")["detachment"]] = True
    elif log.comes("placed"):
        table.models[event["model"]].put(log.expect("deployment", "placed")["pose"])
    else:
        name = log.expect("sequence", "marker", kind="objective")["marker"]
        table.objectives[name], table.holders[name] = shapely.Point(event["pose"][:2]), ""


def _check_objectives(log):
    table, given = log.table, log.table.setup["objectives"]
    points = list(table.objectives.values())
    if isinstance(given, int):
        fair = all(table.area.boundary.distance(p) - MARKER > 6 * INCH for p in points)
        fair &= all(a.distance(b) - 2 * MARKER > 9 * INCH for a, b in combinations(points, 2))
        fair &= len(points) <= given
    else:
        fair = points == [shapely.Point(point) for point in given]
    log.require(fair, "objectives", "the objectives are not where they may be")


def _check_reserves(log, side):
    table = log.table
    units = [u for u in table.units(side) if u in table.reserves]
    units = [unit for unit in units if not table.all_have(unit, "deep strike")]
    units += [rider for unit in units for rider in movement.passengers(table, unit)]

    def price(units):
        return sum(map(table.prices.get, {m.squad for u in units for m in table.rolls[u]}))

    limit = (table.setup["points"] or price(table.units(side))) / 4
    log.require(price(units) <= limit, "reserves", f"{side} holds back over {limit:g} points")


def _waiting(table, side):
    away = {*table.aboard, *table.reserves}
    return [unit for unit in table.units(side) if not (unit in away or table.standing(unit))]


def _deploy(log, waiting):
    """Returns whose unit it was."""
    table, event = log.table, log.peek()
    unit = event.get("detachment") or table.models[event["model"]].unit
    log.findings.line, side = log.n + 2, table.side(unit)
    log.insist(unit in waiting, "deployment", f"one of {waiting} is next, not {unit}")
    if log.comes("reserved"):
        _declare(log)
        return side
    models = moves.set_up(log, unit, "deployment")
    if not all(model.wholly_in(table.zones[side], SLACK) for model in models):
        zone = table.zones[table.enemy(side)].buffer(9 * INCH)
        far = moves.far_from_foes(table, models)
        far = far and not any(ground.overlaps(model, zone) for model in models)
        fair = far and table.all_have(unit, "infiltrators")
        log.require(fair, "deployment", f"{unit} is not wholly in its zone")
    return side


def _scout(log):
    table, gone = log.table, set()
    while log.comes("moved", order="scout"):
        unit = table.models[log.peek()["model"]].unit
        log.insist(table.all_have(unit, "scouts") and unit not in gone, "scouts", f"{unit} may not")
        gone.add(unit)
        movers = moves.move(log, unit, "scout", lambda model: int(model.abilities["scouts"]))
        moves.check_coherency(log, unit)
        log.require(moves.far_from_foes(table, movers), "scouts", f'{unit} ends within 9"')
