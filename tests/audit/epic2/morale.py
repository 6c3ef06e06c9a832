"""Break points, morale tests and rallying."""

from tests.audit.epic2.losses import remove
from tests.audit.epic2.sight import may_see, surely_sees

_HEROES = {"space-wolves": "wolf-priest", "guard": "hero"}


def take_tests(log, detachments):
    """Command units and Titans never test, and nor do those that are already falling back."""
    table = log.table
    due = [
        name
        for name in detachments
        if table.survivors(name) and name not in table.shaken and not table.commands(name)
        if table.detachments[name][0].troop.morale
    ]
    for name in log.in_turn(due, "detachment"):
        if not _passes(log, name, "pass", "fall-back"):
            log.expect("morale", "ordered", detachment=name, order="fall-back")
            table.shaken[name], table.orders[name] = table.turn, "fall-back"
            table.status["dug-in"].difference_update(table.survivors(name))
            table.status["falling-back"].update(table.survivors(name))


def _passes(log, name, good, bad):
    table, lead = log.table, log.table.detachments[name][0]
    warlords = table.able("waaagh", lead.side) if lead.army == "orks" else ()
    needs = lead.troop.morale - any(table.reaches(each, name, 25) for each in warlords)
    event = log.expect("morale", "morale", detachment=name, needs=needs)
    hero, dice = event["inspired_by"], event["dice"]
    if hero:
        fair = table.models[hero] in _inspirers(table, name, may_see)
        log.require(fair, "aura", f"{hero} does not inspire {name}")
    else:
        heroes = _inspirers(table, name, surely_sees)
        log.require(not heroes, "aura", f"{name} is inspired by {heroes}, and need not roll")
    helm = lead.army == "space-wolves" and table.alive("wolf-priest", lead.side)
    count = 0 if hero or needs <= 1 else 1 + bool(helm and dice and dice[0] < needs)
    log.dice(event, count)
    log.same("morale", event, result=good if not dice or dice[-1] >= needs else bad)
    log.counts["morale tests"] += 1
    return event["result"] == good


def _inspirers(table, name, sees):
    lead = table.detachments[name][0]
    if lead.army == "orks":
        idols = (g for g in table.giants if g in table.poses and table.working(g, "gork-head"))
        return [g for g in idols if table.side(g) == lead.side and table.reaches(g, name, 25)]
    heroes = [h for h in table.able(_HEROES.get(lead.army), lead.side) if h in table.poses]
    return [h for h in heroes if any(sees(table, model, h) for model in table.carriers(name))]


def rally(table, name):
    del table.shaken[name]
    table.status["falling-back"].difference_update(table.detachments[name])


def end_phase(log):
    table = log.table
    due = [name for name, since in table.shaken.items() if since < table.turn]
    for name in log.in_turn(due, "detachment"):
        if table.survivors(name) and not _passes(log, name, "rallied", "routed"):
            for model in log.in_turn(table.survivors(name), "model"):
                remove(log, model, "routed")
        rally(table, name)
    for name, card in table.cards.items():
        losses = sum(table.models[model] in table.lost for model in card["models"])
        if card["break_point"] and losses >= card["break_point"] and name not in table.broken:
            log.expect("break point", "broken", card=name, losses=losses)
            table.broken.add(name)
            take_tests(log, dict.fromkeys(table.models[m].detachment for m in card["models"]))
    if log.comes("broken"):
        log.stray("break point", "no other card has lost enough")
