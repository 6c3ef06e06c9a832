"""Orders and the chain of command, loading, the initiative, the howl and the Waaagh!"""

from tests.audit.epic2.morale import rally
from tests.audit.epic2.sight import may_see, surely_sees

_USUAL = ("first-fire", "advance", "charge")


def roll_for_harpoons(log):
    table = log.table
    for titan in table.giants:
        if titan in table.poses and (condition := table.conditions[titan]).harpooned:
            condition.harpooned = log.dice(log.expect("control", "harpooned", model=titan), 1) > 1
    table.status["captured"] = {
        it for it in table.giants if it in table.poses and table.conditions[it].harpooned
    }


def appoint_bosses(log):
    """The biggest leads a Big Mob. Once it is lost, the mob has a whole turn without one."""
    table = log.table
    log.peek()
    for name, card in table.cards.items():
        left = [m for m in map(table.models.get, card["models"]) if m not in table.lost]
        old = table.bosses.get(name)
        if card["mob"] and left and (not old or table.lost.get(old, table.turn) < table.turn):
            most = max(model.troop.height for model in left)
            biggest = [model for model in left if model.troop.height == most]
            named = [
                model for model in biggest if model.id in log.shown.get(("status", "boss"), ())
            ]
            log.require(named, "orders", f"one of {biggest} should be Boss")
            table.bosses[name] = (named or biggest)[0]
            table.status["boss"].add(table.bosses[name])


def _bound_to(log, gargant):
    """The order of one that has no Kaptin, no head, or no signal from its Boss."""
    table, condition = log.table, log.table.conditions[gargant]
    last = table.last_orders.get(gargant.detachment, "first-fire")
    if "leaderless" in condition.wounds:
        condition.wounds.remove("leaderless")
        return log.expect("orders", "bound", model=gargant, order=last)["order"]
    if "head" in condition.destroyed:
        event = log.expect("orders", "bound", model=gargant)
        log.same("orders", event, order=last if log.dice(event, 1) <= 3 else None)
        if event["order"]:
            return event["order"]
    boss = table.bosses.get(gargant.card)
    if boss in (None, gargant) or table.has(gargant, "captured"):
        return None
    signals = boss in table.poses and not table.has(boss, "captured")
    signals = signals and not table.has(boss, "immobilised") and table.within(gargant, boss, 20)
    if event := log.maybe("bound", model=gargant.id):
        seen = signals and surely_sees(table, gargant, boss)
        log.require(not seen, "command", f"{gargant} can see the signals of {boss}")
        log.same("orders", event, order=_USUAL[(log.dice(event, 1) - 1) // 2])
        return event["order"]
    seen = signals and may_see(table, gargant, boss)
    log.require(seen, "command", f"{gargant} has no signal, and must roll for its orders")
    return None


def give_orders(log):
    table = log.table
    gargants = [model for model in table.giants if model.gargant and model in table.poses]
    bound = {model.detachment: _bound_to(log, model) for model in gargants}
    for name in log.in_turn(filter(table.survivors, table.detachments), "detachment"):
        event = log.expect("orders", "ordered", detachment=name, seen_by=[table.owner(name)])
        order = table.orders[name] = event["order"]
        choices = [bound[name]] if bound.get(name) else _open_to(table, name)
        if choices:
            log.require(order in choices, "orders", f"{name} has {order}, not one of {choices}")
        else:
            idle = "first-fire" if table.has(table.survivors(name)[0], "dug-in") else "none"
            log.require(order == idle, "command", f"{name} is out of command, but has {order}")
    _load(log)
    event = log.expect("initiative", "rolled-off")
    log.dice(event, 2)
    scores = [
        d + table.alive("initiative", s) for d, s in zip(event["dice"], table.sides, strict=True)
    ]
    won = scores[0] != scores[1] and event["side"] == table.sides[scores[1] > scores[0]]
    log.require(won, "initiative", f"the scores are {scores}")
    table.first = log.expect("initiative", "initiative")["first_player"]
    log.expect("orders", "revealed", orders=table.orders)
    for name, order in table.orders.items():
        if order in ("advance", "charge"):
            table.status["dug-in"].difference_update(table.detachments[name])


def _open_to(table, name):
    """No orders are open to Orks or Guard who are out of command."""
    lead = table.survivors(name)[0]
    if name in table.shaken:
        return ["fall-back"]
    if table.commands(name) or "drifts" in lead.can:
        return ["command" if table.commands(name) else "drift"]
    if "emplaced" in lead.can or lead.flies:
        return _USUAL[1:] if lead.flies else _USUAL[:1]
    if not lead.giant and all(carrier.giant for carrier in table.carriers(name)):
        return ["none"]
    army = table.detachments[name][0].army
    if lead.giant or army not in ("orks", "guard"):
        return _USUAL
    gargants = [m for m in table.giants if m in table.poses and not table.has(m, "immobilised")]
    company = table.cards[lead.card]["company"]
    for leader in (*table.able("command", lead.side), *gargants):
        reach = 10 if army == "orks" else 6 if "commissar" in leader.can else 25
        own = reach < 25 or company in (None, table.cards[leader.card]["company"])
        kin = leader.army == army and table.side(leader) == lead.side
        if own and kin and table.reaches(leader, name, reach):
            return _USUAL
    return ()


def _load(log):
    """A Magnum is loaded each turn. A Gutbuster takes a whole turn over it."""
    table = log.table
    for model in [each for each in table.giants if each in table.poses]:
        empty = [
            mount
            for mount in table.working(model, "reloads")
            if not table.rounds.get((model, mount))
            and table.reloading.get((model, mount), -1) < table.turn - 1
        ]
        for mount in log.in_turn([*table.working(model, "loads-each-turn"), *empty], "mount"):
            event = log.expect("loading", "loaded", model=model, mount=mount)
            table.rounds[model, mount] = event["mode"]


def _once(log, model, ability):
    able = model in log.table.able(ability, model.side) and (model, ability) not in log.table.spent
    log.require(able, "characters", f"{model} has no {ability} to use")
    log.table.spent.add((model, ability))


def howl(log):
    """Space Wolf infantry within 35 cm of Ragnar charge. Long Fangs and commanders need not."""
    table = log.table
    while event := log.maybe("howled"):
        ragnar = table.models[event["model"]]
        _once(log, ragnar, "howl")
        own = [model for model in (*table.poses, *table.aboard) if model.side == ragnar.side]
        wolves = [model for model in own if model.infantry and model.army == "space-wolves"]
        near = [model for model in wolves if table.within(ragnar, model, 35)]
        must = {model.detachment for model in near if not model.can & {"restraint", "command"}}
        fair = must <= set(event["detachments"]) <= {model.detachment for model in near}
        log.require(fair, "characters", f"the howl moves {sorted(must)}")
        for name in event["detachments"]:
            table.orders[name] = "charge"
            log.expect("characters", "ordered", detachment=name, order="charge")
            table.status["dug-in"].difference_update(table.detachments[name])
            table.status["howling"].update(model for model in wolves if model.detachment == name)


def waaagh(log):
    """All Orks rally at once."""
    table = log.table
    while event := log.maybe("status", status="waaagh"):
        [warlord] = set(map(table.models.get, event["models"])) - table.status["waaagh"]
        _once(log, warlord, "waaagh")
        table.status["waaagh"].add(warlord)
        for name in [each for each in table.shaken if table.in_waaagh(table.detachments[each][0])]:
            rally(table, name)
            if table.orders.get(name) == "fall-back":
                table.orders[name] = log.expect("characters", "ordered", detachment=name)["order"]


def pop_up(log):
    table = log.table
    while event := log.maybe("status", status="popped-up"):
        table.status["popped-up"] = risen = set(map(table.models.get, event["models"]))
        for model in risen:
            able = "skimmer" in model.can and "drifts" not in model.can and not table.foes(model)
            log.require(able and table.order(model) == "first-fire", "pop-up", f"{model} may not")
