"""Wounds, deaths and what follows them; healing; and Battle-shock."""

from collections import defaultdict

from tests.audit.shapes import TOLERANCE
from tests.audit.wh40k import figures, ground, movement, targets, uses
from tests.audit.wh40k.figures import NEVER
from tests.audit.wh40k.log import score, throw
from tests.audit.wh40k.table import INCH

_UNNOTICED = ("out-of-coherency", "no-room", "never-arrived")


def pick(log, check, topic, models):
    return log.table.models[log.one_of(check, topic, models[0].side, [m.id for m in models])]


def allocate(log, unit):
    table, models = log.table, log.table.living(unit)
    if unit in table.led:
        models = [model for model in models if "character" not in model.keywords] or models
    models = [model for model in models if model.hurt or model in table.struck] or models
    table.struck.add(victim := pick(log, "allocation", "allocate", models))
    return victim


def hurt(log, model, damage, cause):
    pain, lost = figures.pain_of(log.table, model), 0
    for _ in range(damage):
        lost += lost < model.wounds and (pain == NEVER or log.draw(1)[0] < pain)
    model.wounds -= lost
    event = log.expect("damage", "hurt", model=model.id)
    log.says(event, "damage", cause=cause, damage=damage, lost=lost, wounds=model.wounds)
    if not model.wounds:
        destroy(log, model, cause)


def mortal_wounds(log, unit, count):
    for _ in range(count):
        if log.table.living(unit):
            hurt(log, allocate(log, unit), 1, "mortal-wounds")


def harm(log, unit, amount):
    log.says(log.expect("damage", "harmed", detachment=unit), "damage", amount=amount)
    mortal_wounds(log, unit, amount)


def destroy(log, model, cause):
    model.dead, model.fate, model.last = True, cause, set()
    if model.pose and cause not in _UNNOTICED:
        uses.at(log, "slain", model.unit, model=model)
    if model.last:
        log.table.lingering.append(model)
    else:
        _remove(log, model)


def _remove(log, model):
    table = log.table
    if model.pose and model.fate not in _UNNOTICED and "deadly demise" in model.abilities:
        _explode(log, model)
    for unit in () if table.living(model.unit) else movement.passengers(table, model.unit):
        if model.pose:
            _bail_out(log, unit, model)
        else:
            del table.aboard[unit]
            for rider in table.living(unit):
                destroy(log, rider, model.fate)
    log.expect("removals", "removed", model=model.id, cause=model.fate, destroyed=True)
    model.pose = None
    log.counts["losses"] += 1


def _explode(log, model):
    table, dice = log.table, log.draw(1)
    near = [m for m in table.bodies() if not m.dead and model.distance(m) <= 6 * INCH + TOLERANCE]
    near = {each.unit for each in near if dice == [6]}
    event = log.expect("demise", "demise", model=model.id, dice=dice)
    log.insist({*event["detachments"]} == near, "demise", f"the blast reaches {near}")
    for unit in filter(table.standing, event["detachments"]):
        harm(log, unit, log.throw(model.abilities["deadly demise"]))


def _bail_out(log, unit, wreck):
    table = log.table
    ahead = (e for e in log.events[log.n :] if e["event"] in ("bailed-out", "phase"))
    emergency = next(ahead, {}).get("emergency", True)
    movement.get_out(log, unit, wreck, emergency)
    for model in [each for each in table.living(unit) if not each.pose]:
        destroy(log, model, "no-room")
    if dice := log.draw(len(table.living(unit))):
        amount = sum(die <= (3 if emergency else 1) for die in dice)
        log.says(log.expect("disembarking", "bailed-out"), "disembarking", dice=dice, amount=amount)
        table.deeds[unit].add("winded")
        table.done |= {unit} if table.phase == "movement" else set()
        table.shocked.add(unit)
        mortal_wounds(log, unit, amount)


def settle(log):
    """When attacks are over, the dying strike and are removed, and Attached units come apart."""
    table = log.table
    while table.lingering:
        dying, table.lingering, groups = table.lingering, [], defaultdict(list)
        for model in dying:
            for last in sorted(model.last):
                groups[model.unit, last].append(model)
        for (unit, last), models in groups.items():
            if last == "blow":
                targets.strike(log, unit, models)
            else:
                targets.shoot(log, unit, dying=models)
        for model in dying:
            _remove(log, model)
    table.led = {unit for unit in table.led if len({m.squad for m in table.living(unit)}) > 1}


def hazard(log, unit, users, waits):
    table, dice = log.table, uses.roll(log, unit, "hazardous", len(users), 2)
    event = log.expect("hazardous", "hazard", detachment=unit)
    log.says(event, "hazardous", dice=dice, failed=dice.count(1))
    armed = [model for model in table.living(unit) if model in users or _is_at_risk(table, model)]
    table.owed += [armed] * dice.count(1)
    if not waits:
        overheat(log, unit)


def _is_at_risk(table, model):
    weapons = [table.setup["weapons"][name] for name in model.card.get("weapons", ())]
    profiles = [each for weapon in weapons for each in (weapon, *weapon.get("modes", {}).values())]
    return any("Hazardous" in profile.get("abilities", ()) for profile in profiles)


def overheat(log, only=None):
    owed = log.table.owed
    while debts := [armed for armed in owed if only in (None, armed[0].unit)]:
        owed.remove(debts[0])
        if armed := [model for model in debts[0] if not model.dead]:
            troopers = [model for model in armed if "character" not in model.keywords]
            models = [model for model in armed if model.hurt] or troopers or armed
            hurt(log, pick(log, "hazardous", "casualty", models), 3, "hazardous")


def restore(log, unit, amount):
    """Each wound heals a model, or else brings one back if there is room for it."""
    table = log.table
    if not any(model.hurt or model.dead for model in table.rolls[unit]):
        return
    for _ in range(score(amount, uses.roll(log, unit, "reanimation", throw(amount)[0]))):
        dead = [model.id for model in table.rolls[unit] if model.dead]
        if model := next((each for each in table.living(unit) if each.hurt), None):
            model.wounds += 1
        elif log.comes("placed", returned=True):
            model = _bring_back(log, unit, dead)
        else:
            log.counts["returns left out for want of room"] += bool(dead)
            continue
        log.says(log.expect("healing", "healed", model=model.id), "healing", wounds=model.wounds)


def _bring_back(log, unit, dead):
    table, event = log.table, log.expect("healing", "placed")
    log.insist(event["model"] in dead, "healing", f"{event['model']} is not among the fallen")
    model, mates, engaged = table.models[event["model"]], table.standing(unit), table.engaged(unit)
    model.dead, model.wounds = False, 1
    model.put(event["pose"])
    ground.check_standing(log, model)
    close = sum(model.near(mate, 2) for mate in mates) >= (2 if len(mates) >= 6 else 1)
    log.require(close, "coherency", f"{model.id} returns out of coherency")
    log.require(engaged or not table.engaged(unit), "engagement", f"{model.id} returns engaged")
    return model


def take_test(log, unit, modifier=0):
    """A Battle-shock test."""
    dice, needs = log.draw(2), figures.leadership_of(log.table, unit) - modifier
    event = log.expect("battle-shock", "tested", detachment=unit)
    log.says(event, "battle-shock", dice=dice, needs=needs, passed=sum(dice) >= needs)
    log.table.shocked |= {unit} if sum(dice) < needs else set()
    log.counts["Battle-shock tests"] += 1
