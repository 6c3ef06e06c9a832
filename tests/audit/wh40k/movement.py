"""The Movement and Charge phases, with transports and reserves."""

from tests.audit.shapes import TOLERANCE
from tests.audit.wh40k import figures, ground, losses, moves, uses
from tests.audit.wh40k.ground import SLACK
from tests.audit.wh40k.table import INCH

_DEEDS = {"normal": "moved", "advance": "advanced", "fall-back": "fell back"}


def activate(log, unit):
    table = log.table
    if unit in table.aboard and not disembark(log, unit):
        return
    gaits = ["stationary", *(["fall-back"] if table.engaged(unit) else ["normal", "advance"])]
    gaits = gaits[:1] if table.under(unit, "not-one-backwards-step") else gaits
    gait, more = log.answer("gait", table.active, subject=unit) or "stationary", 0
    log.insist(gait in gaits, "gait", f"{unit} may choose only among {gaits}")
    if gait == "advance":
        dice = uses.roll(log, unit, "advance", 1)
        log.says(log.expect("gait", "advanced"), "distance", dice=dice, inches=(more := sum(dice)))
    going = fall_back if gait == "fall-back" else go
    if gait != "stationary" and going(log, unit, gait, lambda model: model.card["move"] + more):
        may_embark(log, unit)
    elif not table.did(unit, "disembarked"):
        table.deeds[unit].add("stayed")


def go(log, unit, gait, inches, tested=False):
    """Returns whether the unit made the move, and lives."""
    table = log.table
    uses.at(log, "moving", unit)
    models = table.standing(unit)
    if not models or (gait == "fall-back" and not log.comes("ordered", detachment=unit)):
        return False
    log.expect("sequence", "ordered", detachment=unit, order=gait)
    table.deeds[unit].add(_DEEDS[gait])
    if gait == "fall-back" and not tested:
        _escape(log, unit, _crossers(log))
    # Losses to Desperate Escape may leave gaps in a plan that had none.
    if moves.move(log, unit, gait, inches) and models == table.standing(unit):
        moves.check_coherency(log, unit)
    if table.standing(unit):
        uses.at(log, "moved", unit)
    return bool(table.standing(unit))


def _crossers(log):
    """How many plan to pass over an enemy. If that is upstairs, the record is believed."""
    table, least, most = log.table, 0, 0
    for name, path, _ in log.answers["move"]["answer"]:
        if (model := table.models[name]).keywords.isdisjoint(("fly", "titanic")):
            foes = ground.passed(model, path, table.foes(model.side))
            most += bool(foes)
            least += any(foe.feet == 0 for foe in foes)
    if least < most and not log.comes("moved"):
        return min(max(len(log.coming("escape")["dice"]), least), most)
    return least


def fall_back(log, unit, gait, inches):
    table = log.table
    uses.at(log, "falling-back", unit)
    if table.under(unit, "caught"):
        return False
    if desperate := unit in table.shocked or table.under(unit, "desperate"):
        _escape(log, unit, len(table.living(unit)))
    return go(log, unit, gait, inches, desperate)


def _escape(log, unit, tests):
    if not tests:
        return
    dice = uses.roll(log, unit, "desperate-escape", tests, 3)
    failed = sum(die < 3 for die in dice)
    log.says(log.expect("escape", "escape", detachment=unit), "escape", dice=dice, failed=failed)
    for _ in range(min(failed, len(log.table.living(unit)))):
        victim = losses.pick(log, "escape", "casualty", log.table.living(unit))
        losses.destroy(log, victim, "desperate-escape")
    losses.settle(log)


def embark(log, unit, hull):
    table = log.table
    table.aboard[unit] = hull.unit
    for model in table.living(unit):
        log.expect("embarking", "embarked", model=model.id, vehicle=hull.id)
        model.pose = None
    hold = hull.sheet.get("transport") or {"capacity": 0}
    riders = [m for each in passengers(table, hull.unit) for m in table.living(each)]
    kinds = hold.get("carries", ["infantry"])
    welcome = all(
        any(kind in m.keywords or {*kind.split()} <= m.keywords for kind in kinds) for m in riders
    )
    fits = welcome and len(riders) <= hold["capacity"] and hull.side == table.side(unit)
    log.require(fits, "embarking", f"{hull.id} cannot carry {unit}")


def passengers(table, ride):
    return [unit for unit, each in table.aboard.items() if each == ride]


def may_embark(log, unit):
    table = log.table
    if log.comes("embarked", model=table.living(unit)[0].id):
        hull = table.models[log.peek()["vehicle"]]
        close = all(m.distance(hull) <= 3 * INCH + TOLERANCE for m in table.standing(unit))
        embark(log, unit, hull)
        fault = f'{unit} is not within 3" of {hull.id}, or has just disembarked'
        log.require(close and not table.did(unit, "disembarked"), "embarking", fault)


def get_out(log, unit, hull, emergency=False):
    del log.table.aboard[unit]
    placed, inches = moves.set_up(log, unit, "disembarking", emergency), 6 if emergency else 3
    fault = f'{unit} is not wholly within {inches}" of {hull.id}'
    log.require(moves.wholly_within(placed, hull, inches), "disembarking", fault)
    log.table.deeds[unit].add("disembarked")


def disembark(log, unit):
    """Returns whether the unit gets out, and may still move."""
    table, ride = log.table, log.table.aboard[unit]
    if not log.comes("disembarked", detachment=unit):
        return False
    log.expect("disembarking", "disembarked", vehicle=ride)
    barred = ["fell back", *["advanced"] * ("assault-vehicle" not in table.rules(ride))]
    log.require(not table.did(ride, *barred), "disembarking", f"{ride} has gone too fast")
    get_out(log, unit, table.standing(ride)[0])
    far = not table.did(ride, "arrived") or moves.far_from_foes(table, table.standing(unit))
    log.require(far, "reserves", f'{unit} comes on within 9" of an enemy')
    if late := table.did(ride, "moved", "advanced", "arrived"):
        table.deeds[unit].add("winded")
    uses.at(log, "arrived", unit)
    return not late and bool(table.standing(unit))


def arrive(log, unit):
    table, side = log.table, log.table.side(unit)
    if not log.comes("arrived", detachment=unit):
        return
    log.expect("reserves", "arrived")
    log.insist(table.reserves.pop(unit, None), "reserves", f"{unit} is not in reserve")
    models, strikes = moves.set_up(log, unit, "reserves"), table.all_have(unit, "deep strike")
    early = strikes and table.setup["options"]["early_deep_strike"]
    log.require(table.turn > 1 or early, "reserves", f"{unit} arrives in the first round")
    log.require(moves.far_from_foes(table, models), "reserves", f'{unit} is within 9" of an enemy')
    if not strikes:
        edges, zone = moves.strips(table, 6).values(), table.zones[table.enemy(side)]
        by_edge = any(all(model.wholly_in(edge, SLACK) for model in models) for edge in edges)
        log.require(by_edge, "reserves", f'{unit} is not wholly within 6" of an edge')
        clear = table.turn > 2 or not any(ground.overlaps(model, zone) for model in models)
        log.require(clear, "reserves", f"{unit} is in the enemy's zone in round 2")
    table.deeds[unit].add("arrived")
    uses.at(log, "arrived", unit)
    for rider in passengers(table, unit) if side == table.active else ():
        disembark(log, rider)


def charge(log, unit, only=None):
    """A Heroic Intervention has `only` one target, and gives no Charge bonus."""
    table = log.table
    if not (only or log.comes("declared", detachment=unit)):
        return
    targets = log.expect("charge", "declared", detachment=unit)["targets"]
    free = figures.is_free_to(table, unit, "charge") and not table.did(unit, "winded")
    log.require(free and not table.engaged(unit), "charge", f"{unit} may not charge")
    for target in targets:
        fair = table.side(target) != table.side(unit) and only in (None, target)
        log.require(fair and table.within(unit, target, 12), "charge", f"{target} is no target")
    dice = uses.roll(log, unit, "charge", 2)
    log.says(log.expect("charge", "charge"), "charge", dice=dice, inches=sum(dice))
    uses.at(log, "moving", unit)
    log.counts["charges"] += 1
    if log.comes("charge-failed"):
        log.expect("charge", "charge-failed", detachment=unit)
    else:
        log.expect("charge", "ordered", detachment=unit, order="charge")
        moves.charge(log, unit, list(filter(table.standing, targets)), sum(dice))
        table.deeds[unit] |= {"charged"} if only else {"charged", "charge bonus"}
        losses.overheat(log)
        losses.settle(log)
        uses.at(log, "charged", unit, targets=targets)
    losses.overheat(log)
    losses.settle(log)
