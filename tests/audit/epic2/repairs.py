"""Titans and Gargants in the end phase, and the roll that a dazed crew needs to act."""

from tests.audit.epic2.damage import burn, melt_down, topple
from tests.audit.epic2.hits import settle


def obeys(log, model):
    if not (model.giant and log.table.conditions[model].dazed):
        return True
    event = log.expect("control", "control", model=model)
    log.same("control", event, obeys=log.dice(event, 1) >= 4)
    return event["obeys"]


def end_phase(log):
    table = log.table
    for gargant in table.giants:
        if table.conditions[gargant].fires:
            burn(log, gargant)
            settle(log)
    for titan in table.giants:
        if titan in table.poses and not titan.gargant:
            _repair(log, titan, table.conditions[titan])
            if titan in table.poses and "weak-leg" in table.conditions[titan].wounds:
                event = log.expect("repairs", "strained", model=titan)
                strain = {"charge": 2, "advance": 1}.get(table.order(titan), 0)
                log.same("repairs", event, snaps=log.dice(event, 1) <= strain)
                if event["snaps"]:
                    topple(log, titan)
            settle(log)
    _recharge(log)
    for key, fired in table.reloading.items():
        if fired == table.turn - 1 and table.has(key[0], "immobilised"):
            table.reloading[key] = table.turn  # its crew have not had their full turn


def _repair(log, titan, condition):
    """The reactor comes first, as nothing else can be repaired while it is down."""
    able = not log.table.has(titan, "immobilised")
    if "reactor" in condition.damaged and not (able and _mends(log, titan, "reactor", 4)):
        if "melting" in condition.wounds:
            melt_down(log, titan)
    elif able:
        condition.wounds.discard("melting")
        parts = log.in_turn(sorted(condition.damaged - {"reactor"}), "part")
        condition.damaged = {part for part in parts if not _mends(log, titan, part, 4)}
        if lost := titan.hull["shields"] - condition.shields:
            needs = log.table.setup["options"]["shield_repair"]
            condition.shields += _mends(log, titan, "shields", needs, lost)


def _mends(log, titan, part, needs, count=1):
    event = log.expect("repairs", "repair", model=titan, part=part, needs=needs)
    log.dice(event, count)
    log.same("repairs", event, mended=sum(die >= needs for die in event["dice"]))
    return event["mended"]


def _recharge(log):
    """A plasma blastgun gets back one die a turn, or two on first fire orders."""
    table = log.table
    due = [k for k in +table.drained if k[0] in table.poses and not table.has(k[0], "immobilised")]
    while due:
        named = log.peek().get("model"), log.peek().get("mount")
        model, mount = key = next((k for k in due if (k[0].id, k[1]) == named), due[0])
        due.remove(key)
        short = max(table.drained[key] - 1 - (table.order(model) == "first-fire"), 0)
        log.expect("repairs", "recharged", model=model, mount=mount, short=short)
        table.drained[key] = short
