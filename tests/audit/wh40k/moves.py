"""Each kind of move that a unit makes, and setting it up."""

import shapely

from tests.audit.shapes import TOLERANCE, xy
from tests.audit.wh40k import ground, sight
from tests.audit.wh40k.ground import SLACK
from tests.audit.wh40k.table import CONTACT, INCH, MARKER


def move(log, unit, gait, inches, allowed=()):
    """Follow a unit's move, and return the models that go anywhere.

    `inches` gives each model's allowance. It may come close to the `allowed` enemy units.
    """
    table, movers = log.table, []
    waiting = {model.id: model for model in table.standing(unit)}
    while log.comes("moved", order=gait) and log.peek()["model"] in waiting:
        event = log.expect("sequence", "moved")
        model, path = waiting.pop(event["model"]), event["path"]
        astray = abs(complex(*path[0][:2]) - model.at) + abs(sum(path[0][3:]) - model.feet)
        log.require(astray < SLACK, "distance", f"{model.id} does not start where it stood")
        if "fly" not in model.keywords:
            _check_way(log, model, path, gait, allowed)
        cost, most = ground.walk(log, model, path) / INCH, inches(model)
        log.require(cost <= most + SLACK, "distance", f'{model.id} moves {cost:.3f}", not {most}"')
        ground.check_standing(log, model)
        movers.append(model)
    log.counts["moves"] += len(movers)
    if movers or gait == "fall-back":
        near = table.engaged(unit).difference(allowed)
        log.require(not near, "engagement", f"{unit} ends in Engagement Range of {near}")
    return movers


def _check_way(log, model, path, gait, allowed):
    for other in ground.crossed(log.table, model, path):
        fine = not model.large if other.side == model.side else gait == "fall-back"
        log.require(fine, "overlap", f"{model.id} passes through {other.id}")
    if gait != "fall-back":
        near = ground.brushed(log.table, model, path).difference(allowed)
        log.require(not near, "engagement", f"{model.id} passes in Engagement Range of {near}")


def check_coherency(log, unit):
    log.require(log.table.coherent(unit), "coherency", f"{unit} is out of coherency")


def _least(model, others):
    return min(model.distance(other) for other in others)


def charge(log, unit, targets, inches):
    table = log.table
    marks = [table.standing(target) for target in targets]
    before = {model: [_least(model, each) for each in marks] for model in table.standing(unit)}
    for model in move(log, unit, "charge", lambda _: inches, targets):
        closer = any(_least(model, a) < b for a, b in zip(marks, before[model], strict=True))
        log.require(closer, "charge", f"{model.id} ends no closer to a target")
    reached = {foe.unit for model in before for foe in table.reached_by(model)}
    log.require(reached >= {*targets}, "charge", f"{unit} does not reach all of {targets}")
    check_coherency(log, unit)


def close_in(log, unit, gait):
    """A pile-in or a consolidation."""
    table = log.table
    models, foes = table.standing(unit), table.foes(table.side(unit))
    if not (log.comes("moved", order=gait) and table.models[log.peek()["model"]] in models):
        return
    before = {model: {foe: model.distance(foe) for foe in foes} for model in models}
    gaps = {(m, name): _to_marker(table, m, name) for m in models for name in table.objectives}
    movers = move(log, unit, gait, lambda _: 3, table.rolls)
    check_coherency(log, unit)
    for model in movers:
        free = min(before[model].values(), default=INCH) > CONTACT
        log.require(free, gait, f"{model.id} is in base contact, and may not move")
    if any(map(table.reached_by, models)):
        for model in movers:
            least = min(before[model].values())
            closest = [foe for foe, was in before[model].items() if was <= least + TOLERANCE]
            fault = f"{model.id} ends no closer to the closest enemy"
            log.require(_least(model, closest) < least, gait, fault)
    elif log.require(gait == "consolidate" and gaps, gait, f"{unit} does not end engaged"):
        name = min(gaps, key=gaps.get)[1]
        closer = all(_to_marker(table, model, name) < gaps[model, name] for model in movers)
        fault = f"{unit} neither ends engaged nor closes on {name}"
        log.require(closer and name in table.objectives_by(unit), gait, fault)


def _to_marker(table, model, name):
    point = table.objectives[name]
    return abs(complex(max(model.gap_to(point) - MARKER, 0), model.feet - table.level_of(point)))


def set_up(log, unit, check, partial=False):
    """Put a unit down, and return the models that are placed."""
    table, placed = log.table, []
    for model in table.living(unit):
        if not partial or log.comes("placed", model=model.id):
            model.put(log.expect(check, "placed", model=model.id)["pose"])
            ground.check_standing(log, model)
            placed.append(model)
    check_coherency(log, unit)
    log.require(not table.engaged(unit), "engagement", f"{unit} is set up in Engagement Range")
    return placed


def far_from_foes(table, models):
    foes = table.foes(models[0].side)
    return all(model.gap(foe) > 9 * INCH - SLACK for model in models for foe in foes)


def wholly_within(models, hull, inches):
    gaps = (shapely.distance(hull.core, shapely.points(xy(sight.rim(m, 90)))) for m in models)
    return all(each.max() - hull.radius <= inches * INCH + SLACK for each in gaps)


def strips(table, inches):
    """The ground within so many inches of each edge."""
    *_, width, depth = table.area.bounds
    deep = inches * INCH
    return {
        "south": shapely.box(0, 0, width, deep),
        "north": shapely.box(0, depth - deep, width, depth),
        "west": shapely.box(0, 0, deep, depth),
        "east": shapely.box(width - deep, 0, width, depth),
    }
