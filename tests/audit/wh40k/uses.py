"""Using stratagems and abilities: their moments, costs and limits; and dice that they change."""

from types import SimpleNamespace

from tests.audit.wh40k import acts, rules


def at(log, name, unit=None, **facts):
    """Follow all that is used at a moment, which concerns a `unit` or neither side."""
    table, moment = log.table, SimpleNamespace(name=name, unit=unit, **facts)
    due, used = _compulsory(log, moment), set()
    while log.comes_now("used") and (rule := _rule_for(log, moment, log.peek(), used)):
        event = log.expect("sequence", "used")
        used.add((_name_in(event), event["unit"]))
        use = _use(log, moment, _name_in(event), event["side"], event["unit"])
        use.other, use.choice = event["other"] or use.other, event["choice"]
        _check(log, rule, use, event)
        if rule.does:
            rule.does(use)
        else:
            table.grant(use.unit, use.choice or use.rule.rpartition("/")[2])
    if due - used:
        log.findings.line = log.n + 2
        log.require(False, "abilities", f"{sorted(due - used)} must be used now")
    return {rule for rule, _ in used}


def _name_in(event):
    """A rule's later clauses have numbers after its id."""
    return event["rule"].partition("#")[0]


def _use(log, moment, rule, side, unit):
    table = log.table
    other = moment.unit if moment.unit and table.side(moment.unit) != side else None
    return acts.Use(log, table, moment, rule, side, unit, other)


def _clause(table, moment, name, side):
    theirs = moment.unit and table.side(moment.unit) != side
    now = {table.phase, f"{'your' if side == table.active else 'enemy'} {table.phase}"}
    for rule in rules.book().get(name, ()):
        timely = not rule.phases or now.intersection(rule.phases.split(", "))
        if timely and "enemy " * bool(theirs) + moment.name in rule.when.split(", "):
            return rule
    return None


def _rule_for(log, moment, event, used):
    """The rule of a use, if that is a use for this moment and not for the next."""
    rule = _clause(log.table, moment, _name_in(event), event["side"])
    if not rule or (_name_in(event), event["unit"]) in used:
        return None
    if rule.compulsory:
        return rule if moment.unit in (None, event["unit"]) else None
    return rule if log.answers["offer"]["subject"] == moment.unit else None


def _compulsory(log, moment):
    table, due = log.table, set()
    for name in rules.compulsory_at(moment.name):
        for side in table.sides:
            rule = _clause(table, moment, name, side)
            if not (rule and rule.compulsory and name in _known_to(log, side)):
                continue
            units = [moment.unit] if moment.unit else table.fielded(side)
            for unit in [None] if rule.army else units:
                use = _use(log, moment, name, side, unit)
                if (rule.army or "/" in name or name in table.rules(unit)) and rule.only(use):
                    due.add((name, unit))
    return due


def _known_to(log, side):
    table = log.table
    if side not in log.known:
        army = table.setup["sides"][side]["detachment"]
        groups = {army, *table.setup["options"]["stratagems"]}
        log.known[side] = {army}.union(*(m.rules for m in table.models.values() if m.side == side))
        log.known[side] |= {name for name in rules.book() if name.partition("/")[0] in groups}
        log.known[side] |= {"armour-of-contempt"} if army else set()
    return log.known[side]


def _check(log, rule, use, event):
    table, side, unit, name = log.table, use.side, use.unit, use.rule
    check = "abilities" if rule.cost is None else "stratagems"
    ours = name in _known_to(log, side) and (rule.army or table.side(unit) == side)
    if rule.cost is None and not (rule.army or rule.compulsory):
        ours = ours and name in table.rules(unit)
    present = rule.army or rule.anywhere or table.standing(unit)
    log.insist(ours and present, check, f"{unit or side} does not have {name} to use")
    fair = rule.only(use) and (not rule.against or rule.against(use))
    log.require(fair, check, f"the conditions of {name} are not met")
    limits = [(side, "phase")] * (rule.cost is not None)
    limits += [(unit if rule.each_unit else side, rule.once)] * bool(rule.once)
    for holder, span in limits:
        _use_up(log, holder, name, span)
    if rule.cost is not None:
        log.require(unit not in table.shocked, "stratagems", f"{unit} is Battle-shocked")
        _pay(log, rule.cost, use, event)


def _use_up(log, holder, name, span):
    spent = f"{name} in this {span}"
    log.require(not log.table.under(holder, spent), "limits", f"{holder} has used {spent}")
    log.table.grant(holder, spent, span)


def _pay(log, cost, use, event):
    table, rebate, log.rebate = log.table, log.rebate, None
    if rebate:
        fair = rebate["unit"] == use.unit and "rites-of-battle" in table.rules(use.unit)
        log.require(fair, "command-points", f"{use.unit} has no Rites of Battle")
        _use_up(log, use.side, "rites-of-battle", "round")
    table.command_points[use.side] -= (cost := cost - bool(rebate))
    left = table.command_points[use.side]
    log.says(event, "command-points", cost=cost, command_points=left)
    log.require(left >= 0, "command-points", f"{use.side} cannot afford {use.rule}")
    log.counts["stratagems"] += 1


def roll(log, unit, kind, count, needs=None, reroll=None):
    """Dice after any re-rolls. Each `needs` a score, or else they are one total."""
    dice, again = log.draw(count), set()
    for n, die in enumerate(dice):
        if (reroll == "any" and die < needs) or (reroll == "ones" and die == 1):
            dice[n] = log.draw(1)[0]
            again.add(n)
    if dice and log.comes_now("used"):
        at(log, "rolled", unit, kind=kind, dice=dice, again=again, whole=needs is None)
    return dice
