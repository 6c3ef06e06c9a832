"""Where a model may go and stand."""

import shapely

from tests.audit.epic2.models import SLACK, region
from tests.audit.shapes import longest_link


class Going:
    """What the terrain is to infantry, to vehicles or to Titans."""

    def __init__(self, table, column):
        def pieces(test):
            return [each for each in table.pieces.values() if test(each.ground)]

        roads = shapely.union_all([each.body.core for each in pieces(lambda it: it.road)])
        self.roads = region(roads.buffer(SLACK))
        self.wire, self.mines = pieces(lambda it: it.wire), pieces(lambda it: it.mined)
        self.slow, self.barred = [], []
        for piece in pieces(lambda it: getattr(it, column) != "normal"):
            # A road bridges a river and runs through a wood, but not through a cliff or a house.
            solid = piece.ground.sight == "blocks" or piece.ground.save
            body = piece.body if solid or roads.is_empty else region(piece.body.core - roads)
            slow = getattr(piece.ground, column) == "slow"
            (self.slow if slow else self.barred).append((piece, body))


def going_for(table, model):
    column = "infantry" if model.infantry else "titans" if model.giant else "vehicles"
    if column not in table.goings:
        table.goings[column] = Going(table, column)
    return table.goings[column]


def flies_over(model):
    return model.airborne or "jump-packs" in model.can


def no_room(table, model, pose):
    """What keeps a model from stopping somewhere. A skimmer may hover over what is flat."""
    base = model.sweep(pose)
    found = [m for m in table.around(base, 0) if m is not model and base.meets(table.bodies[m])]
    if not table.has(model, "high"):
        barred = going_for(table, model).barred
        found += [
            piece
            for piece, body in barred
            if not (model.airborne and piece.ground.sight == "clear") and base.meets(body)
        ]
    west, south, east, north = base.core.bounds
    _, _, width, depth = table.outline.bounds
    if min(west, south, width - east, depth - north) < base.radius:
        found.append("the edge of the table")
    for bunker in table.under(base.at) if model.infantry else ():
        if bunker.ground.holds:
            inside = [m for m in table.poses if m is not model and bunker.holds(table.body(m).at)]
            found += [f"a full {bunker}"] * (len(inside) >= bunker.ground.holds)
    return found


def put_down(log, model, pose):
    if found := no_room(log.table, model, pose):
        log.require(False, "room", f"{model} overlaps {found}")
    log.table.place(model, pose)


def chain_of(table, detachment):
    """The widest gap in its chain, less the limit. Wardings let Silver Towers spread to 10 cm."""
    models = [m for m in table.carriers(detachment) if not table.has(m, "immobilised")]
    limit = 10 if "drifts" in table.detachments[detachment][0].can else 6
    return longest_link([table.bodies[model].solid() for model in models]) - limit


def check_chain(log, detachment, before=0.0):
    """One that losses have broken may not get worse."""
    over = chain_of(log.table, detachment)
    fault = f"{detachment} has a gap {over:.2f} cm too wide"
    log.require(over <= max(before, 0) + SLACK, "chain", fault)
