"""Before the battle, and hidden detachments as they come out."""

from itertools import combinations

import shapely

from tests.audit.epic2.bursts import markers_of
from tests.audit.epic2.ground import check_chain, no_room, put_down
from tests.audit.epic2.losses import leave_out
from tests.audit.epic2.models import SLACK, Condition, disc, point
from tests.audit.epic2.moves import board
from tests.audit.epic2.orders import appoint_bosses
from tests.audit.shapes import outline_of

_STEPS = "rolled-off edges zone eased terrain left-out marker hid concealed placed embarked"


def set_up(log):
    table, eased = log.table, {}
    while event := log.maybe(*_STEPS.split()):
        match event["event"]:
            case "edges":
                table.zones = {side: _zone(table, side, e) for side, e in event["edges"].items()}
            case "eased":
                eased[event["detachment"]] = event["wider"]
                log.counts["zones eased for want of room, on trust"] += 1
            case "left-out":
                leave_out(log, event)
            case "terrain":
                _fortify(log, event)
            case "marker":
                _mark(log, event)
            case "hid":
                table.hidden[event["detachment"]] = event["marker"]
            case "placed":
                model = table.models[event["model"]]
                if "emplaced" in model.can:
                    table.place(model, event["pose"])
                    continue
                put_down(log, model, event["pose"])
                if not _entry(table, model.card)["at"]:
                    _check_zone(
                        log,
                        model.side,
                        model,
                        table.bodies[model].solid(),
                        eased.get(model.detachment, 0),
                    )
            case "embarked":
                board(log, event)
    for name, models in table.detachments.items():
        lead, placed = models[0], _entry(table, models[0].card)["at"]
        in_the_open = lead.giant or placed or (table.is_free(lead) and not lead.airborne)
        hides = lead.side == table.defender and not in_the_open
        fair = table.survivors(name) == (
            [] if hides or lead in table.lost else models
        ) and hides == (name in table.hidden)
        log.require(fair, "set-up", f"{name} should be {'hidden' if hides else 'on the table'}")
        if not placed:
            check_chain(log, name)
        if lead.side == table.defender and not (hides or table.is_free(lead)):
            table.status["dug-in"].update(models)
    appoint_bosses(log)
    for titan in table.giants:
        _power_up(log, titan)
    _assign_posts(table)


def _entry(table, card):
    side = table.cards[card]["side"]
    own = [name for name, each in table.cards.items() if each["side"] == side]
    return table.setup["sides"][side]["cards"][own.index(card)]


def _zone(table, side, edge):
    """A defender has half the table, and an attacker 15 cm."""
    _, _, width, depth = table.outline.bounds
    half = (width if edge in ("west", "east") else depth) / 2
    deep = max(half - table.setup["from_centre"], min(8, half))
    if table.defender:
        deep = half if side == table.defender else 15
    boxes = {
        "west": (0, 0, deep, depth),
        "east": (width - deep, 0, width, depth),
        "south": (0, 0, width, deep),
        "north": (0, depth - deep, width, depth),
    }
    return shapely.box(*boxes[edge])


def _check_zone(log, side, name, shape, wider=0):
    zone = log.table.zones[side].buffer(wider + SLACK, join_style="mitre")
    log.require(zone.covers(shape), "set-up", f"{name} is outside its zone")


def _fortify(log, event):
    table, entry = log.table, event["feature"]
    if log.answer("fortify"):
        _check_zone(log, event["side"], entry["id"], outline_of(entry))
    table.build(entry)
    mines = [piece for piece in table.pieces.values() if piece.ground.mined]
    for one, other in combinations(mines, 2):
        apart = other.id != entry["id"] or one.body.gap(other.body) >= 5 - SLACK
        log.require(apart, "set-up", f"{one} and {other} are within 5 cm")


def _mark(log, event):
    table, name, at = log.table, event["marker"], point(event["pose"])
    if event["kind"] == "counter":
        table.markers[name] = event | {"body": disc(at, 1)}
        _check_zone(log, table.defender, name, disc(at).core)
        return
    if not isinstance(count := table.setup["objectives"], list):
        gaps = [abs(at - other) - 25 for other, _ in table.objectives.values()]
        gaps.append(table.outline.exterior.distance(disc(at).core) - 20)
        few = len(table.objectives) < ((4 if table.defender else 8) if count is None else count)
        log.require(min(gaps) >= -SLACK and few, "set-up", f"{name} may not go there")
        if table.defender:
            _check_zone(log, table.defender, name, disc(at).core)
    table.objectives[name] = at, table.defender or ""


def _power_up(log, titan):
    """A Boss Gargant has all its fields, and other Gargants roll for theirs."""
    event, extra = log.shown["condition", titan.id], titan.hull["shield_die"]
    if extra and not log.table.has(titan, "boss"):
        extra = -(-event["rolls"][-1] * extra // 6)
    log.same("shields", event, shields=titan.hull["shields"] + extra)
    log.table.conditions[titan] = Condition(event["shields"])


def _assign_posts(table):
    """Each landing pad has the next free Land Speeder, and each Corvus the next Terminators."""
    scouts = (m for m in table.models.values() if m.airborne and table.is_free(m))
    for titan in table.giants:
        table.posts |= {next(scouts): titan for _ in titan.fitted("landing-pad")}
        riders = dict.fromkeys(model.detachment for model in table.passengers(titan))
        table.posts |= zip(riders, titan.fitted("corvus"), strict=True)


def come_out(log, before_combat):
    """An enemy within 25 cm spots a counter. One model takes its place, if there is room."""
    table, shown = log.table, {}
    counters = markers_of(table, "counter")
    while log.peek().get("marker") in counters and (event := log.maybe("marker-removed")):
        name = event["detachment"]
        log.same("hidden", event, marker=table.hidden.pop(name, None))
        shown[name] = table.markers.pop(event["marker"])["body"].at
    for name, counter in markers_of(table, "counter").items() if before_combat else ():
        near = [m for m in table.near(counter["body"], 25 - SLACK) if m.side != counter["side"]]
        log.require(not near, "hidden", f"{near} spot {name}")
    for name, at in shown.items():
        if event := log.maybe("left-out", piece=name):
            leave_out(log, event)
            continue
        models = table.detachments[name]
        free = not any(
            no_room(table, m, [at.real, at.imag, f]) for m in models for f in (0, 45, 90)
        )
        crowded = table.near(disc(at), 3)
        while log.peek().get("model") in map(str, models) and log.comes("placed", "embarked"):
            if event := log.maybe("placed"):
                put_down(log, table.models[event["model"]], event["pose"])
            else:
                board(log, log.maybe("embarked"))
        log.require(table.survivors(name) == models, "hidden", f"not all of {name} come out")
        off = min(abs(table.body(model).at - at) for model in table.survivors(name))
        mined = any(
            piece.ground.mined and piece.body.within(disc(at), 2) for piece in table.pieces.values()
        )
        fair = off <= 0.1 or crowded or mined or not free
        log.require(fair, "hidden", f"{name} comes out {off:.2f} cm from its counter")
        check_chain(log, name)
        table.status["dug-in"].update(models)
        if before_combat:
            usual = "drift" if "drifts" in models[0].can else "first-fire"
            table.orders[name] = "command" if table.commands(name) else usual
            log.expect("orders", "ordered", detachment=name, order=table.orders[name])
