"""Who may fire what at whom, and what it needs."""

from itertools import combinations

from tests.audit.epic2.models import SLACK, disc, strip, track
from tests.audit.epic2.sight import View, arc_of, in_arc, may_see, surely_sees
from tests.audit.epic2.templates import covered, shape_of

PSYCHIC = ("mind-blast", "purge-psyker", "destroy-daemon", "wind-blast")


def fires_first(table, model, gun):
    always = "first-fire" in gun.rules or "drifts" in model.can
    return always or table.order(model) in ("first-fire", "command")


def check_firer(log, model, gun):
    table, key, rules = log.table, (model, gun.mount), gun.rules
    order, condition = table.order(model), table.conditions.get(model)
    loaded = rules & {"reloads", "loads-each-turn"} and "side-arm" not in rules
    bars = {
        "has charge orders": order == "charge",
        "is held": table.has(model, "wind-pinned") or table.has(model, "immobilised"),
        "needs first fire orders": "needs-first-fire" in rules and order != "first-fire",
        "has used it": key in table.spent or key in table.fired,
        "commands, and is in close combat": order == "command" and table.foes(model),
        "is pinned": not fires_first(table, model, gun) and table.is_pinned(model),
        "has fought": "fires-or-fights" in rules and any(model in pair for pair in table.fought),
        "has not loaded it": loaded and table.rounds.get(key) != gun.mode,
        "has lost the use of it": not table.works(model, gun.mount)
        or ("side-arm" in rules and not table.works(model, "battle-cannon")),
        "has no power": condition and "reactor" in condition.damaged,
        "is ablaze": condition and condition.blaze >= 6 and gun.mount == "belly",
    }
    for why, barred in bars.items():
        if barred:
            log.require(False, "firer", f"{model} fires its {gun.weapon}, but {why}")


def range_to(table, model, target):
    """A Fire Lord's own shooting is unmodified, and it alone has a gun that can be as high."""
    above = table.has(target, "high") and not table.has(model, "high")
    return max(table.body(model).gap(table.body(target)), 0) + 25 * above


def why_spared(table, model, gun, target):
    """Why a model in range and sight cannot be fired at, if it cannot."""
    foes = table.foes(target)
    if model not in foes and table.is_pinned(model):
        return f"{model} is pinned by another"
    if model not in foes and foes and not target.giant:
        return "it is in close combat"
    suits = {
        "trident": not target.infantry,
        "chainshot": target.giant and not target.gargant,
        "mind-blast": not (target.giant or "robotic" in target.can),
        "purge-psyker": "psyker" in target.can,
        "destroy-daemon": target.can & {"lesser-daemon", "greater-daemon"},
    }
    if not suits.get(gun.effect, True):
        return "the weapon has no effect on it"
    return "it is a friend" if table.side(model) == table.side(target) else ""


def check_bodyguard(log, model, gun, target):
    """A command unit within 10 cm of friends of its own size must be the nearest target."""
    table = log.table
    if gun.effect in PSYCHIC or not table.commands(target.detachment):
        return
    if any(
        each.detachment != target.detachment and each.troop.kind == target.troop.kind
        for each in table.near(table.bodies[target], 10)
        if table.side(each) == table.side(target) and not table.has(each, "high")
    ):
        far, arc = range_to(table, model, target) - SLACK, arc_of(table, model, gun)
        for each in table.around(table.bodies[model], far):
            rival = table.side(each) != table.side(model) and range_to(table, model, each) < far
            if rival and not why_spared(table, model, gun, each):
                seen = surely_sees(table, model, each, arc)
                log.require(not seen, "target", f"{target} commands, and {each} is nearer")


def at_close_quarters(table, model, target):
    """Sight reaches 2 cm within a wood or a building, however deep in it they are."""
    shared = target in table.poses and set(table.stands_in(model)) & set(table.stands_in(target))
    return any(it.ground.sight == "deep" for it in shared or ()) and table.within(model, target, 2)


def check_line(log, line, view, arc):
    start, end = (complex(*each) for each in line)
    joins = all(b.gap(disc(at)) <= SLACK for b, at in zip(view.ends, (start, end), strict=True))
    log.require(joins, "sight", "the line does not join the firer and the target")
    log.require(in_arc(arc, end), "arc", "the line ends outside the arc")
    found = view.blockers(start, end)
    log.require(not found, "sight", f"the line passes through {found}")


def check_laying(log, table, battery, gun, aim, event):
    """The point, or an enemy or building under the template, is seen by the gun or its observer."""
    lead, name = battery[0], event["observer"]
    shape = shape_of(table, gun.template, aim)
    marks = [aim, *(m for m in covered(table, shape, SLACK) if table.side(m) != table.side(lead))]
    marks += [piece for piece in table.buildings() if shape.within(piece.body, SLACK)]
    if name in table.markers:
        at = table.markers[name]["body"].at
        seen = any(View(table, at, mark, base=disc(at, 1)).is_open() for mark in marks)
        friend = table.markers[name]["side"] == table.side(lead)
    elif name:
        seen = any(may_see(table, table.models[name], mark) for mark in marks)
        friend = table.side(table.models[name]) == table.side(lead)
    else:
        friend = True
        seen = "needs-no-sight" in gun.rules or all(
            any(may_see(table, model, mark) for mark in marks) for model in battery
        )
    log.require(seen and friend, "laying", f"{name or lead} cannot see the target for {lead}")
    if event["indirect"]:
        able = name and "indirect" in gun.rules and table.order(lead) == "first-fire"
        log.require(able, "laying", f"{lead} may not fire indirectly")
    elif name:
        own = table.posts.get(table.models[name]) is lead and table.working(lead, "landing-pad")
        log.require(own and gun.points, "laying", f"{name} cannot see for direct fire")


def wardings(table):
    """A strip of 10 x 2 cm between each two towers of a detachment that are within 10 cm."""
    towers = [model for model in table.poses if "drifts" in model.can]
    for one, other in combinations(towers, 2):
        if one.detachment == other.detachment and table.within(one, other, 10):
            a, b = table.bodies[one].at, table.bodies[other].at
            along = (b - a) * min(10 / abs(b - a), 1)
            yield one.side, strip((a + b - along) / 2, along, 2)


def modifiers(table, model, gun, target, observed):
    if gun.effect in PSYCHIC:
        return {}
    causes = {
        "falling back": -(table.order(model) == "fall-back"),
        "Waaagh!": -table.in_waaagh(model),
        "fire control": bool(table.working(model, "fire-control")),
        "observation turret": target is observed and bool(table.working(model, "observes")),
        "smoke": -(model.giant and table.conditions[model].blaze >= 6),
    }
    if target in table.poses:
        at = table.bodies[target].at
        origin = at if gun.effect == "bombs" else table.bodies[model].at  # they fall from above
        walls = [
            wall for side, wall in wardings(table) if side != table.side(model) and origin != at
        ]
        causes |= {} if "ignores-cover" in gun.rules else _cover(table, origin, target)
        causes |= {
            "dug in": -table.has(target, "dug-in"),
            "speed": -(target.flies and "nimble" in target.can),
            "dodging": -(
                target.giant and target.hull["nimble"] and table.order(target) == "charge"
            ),
            "warding": -("drifts" not in target.can and any(map(track(origin, at).meets, walls))),
        }
    return {cause: int(amount) for cause, amount in causes.items() if amount}


def _cover(table, origin, target):
    """Only the best counts. An entrenchment covers against fire that crosses its front."""
    pieces = [
        piece
        for piece in table.stands_in(target)
        if not table.has(target, "popped-up")
        if not piece.ground.from_front or _is_behind(table, origin, target, piece)
    ]
    best = min(pieces, key=lambda piece: piece.ground.cover, default=None)
    return {best.kind: best.ground.cover} if best else {}


def _is_behind(table, origin, target, trench):
    line = track(origin, table.bodies[target].at)
    fronts = [
        piece.front
        for piece in table.pieces.values()
        if piece.ground.from_front and piece.body.within(trench.body, 0.1)
    ]
    return not (target.giant or target.airborne) and any(
        ((origin - start) / (end - start)).imag < 0 and line.within(track(start, end), 1e-3)
        for start, end in fronts
    )


def needs(log, event, score, causes):
    """Check a roll's modifiers and the score that they leave, and return that score."""
    log.same("modifiers", event, modifiers=causes)
    log.same("needs", event, needs=max(score - sum(causes.values()), 2))
    return event["needs"]
