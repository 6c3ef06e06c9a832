"""The close combat segment, with the blows of Titans before and after it."""

from tests.audit.epic2.damage import topple, wound
from tests.audit.epic2.ground import put_down
from tests.audit.epic2.hits import facing, hit, settle, strike
from tests.audit.epic2.losses import Attack, batter, destroy
from tests.audit.epic2.morale import take_tests
from tests.audit.epic2.table import CONTACT
from tests.audit.shapes import heading


def gear_of(table, model):
    """The weapons that it can fight with. A ripper fist that has fired is not one."""
    return [
        weapon
        for mount, weapon in model.weapons.items()
        if table.works(model, mount) and not table.has(model, "immobilised")
        if not ("fires-or-fights" in weapon["rules"] and (model, mount) in table.fired)
    ]


def _with(table, model, rule):
    return [weapon for weapon in gear_of(table, model) if rule in weapon["rules"]]


def own_caf(table, model):
    whole = model.troop.caf + sum(weapon["caf"] for weapon in gear_of(table, model))
    condition = table.conditions.get(model)
    halved = condition and (condition.dazed or "crew-killed" in condition.wounds)
    return whole // 2 if halved else whole


def storm(log):
    """A Corvus puts its Terminators into a building that the Titan touches."""
    table = log.table
    while event := log.maybe("stormed"):
        titan, piece = table.models[event["model"]], table.pieces[event["building"]]
        able = _with(table, titan, "corvus") and table.within(titan, piece, CONTACT)
        log.require(able, "blows", f"{titan} cannot storm {piece}")
        while event := log.maybe("placed", out_of=titan.id):
            stand = table.models[event["model"]]
            log.require(table.aboard.get(stand) is titan, "transport", f"{stand} is not aboard")
            put_down(log, stand, event["pose"])
            there = piece.body.within(table.bodies[stand], stand.reach)
            log.require(there, "transport", f"{stand} is not at {piece}")
            table.status["storming"].add(stand)


def opening_blows(log):
    table = log.table
    for titan in sorted(table.giants, key=lambda each: table.side(each) != table.first):
        for _ in _with(table, titan, "whip"):
            for foe in log.in_turn(table.foes(titan), "target"):
                _whip(log, titan, foe)
        for _ in _with(table, titan, "wrecker"):
            if foes := table.foes(titan):
                foe = next(log.in_turn(foes, "target"))
                log.expect("blows", "blow", model=titan, target=foe, weapon="wrecker")
                if foe.giant:
                    strike(log, Attack(-6, table.bodies[titan].at), foe, True, rolls=2)
                else:
                    destroy(log, foe, "crushed")
    heroes = [hero for side in table.sides for hero in table.able("hero", side)]
    orks = [foe.detachment for hero in heroes for foe in table.foes(hero) if foe.army == "orks"]
    take_tests(log, dict.fromkeys(orks))


def _whip(log, titan, foe):
    if not log.hits(log.expect("blows", "blow", model=titan, target=foe, needs=4), 4):
        return
    if not foe.giant:
        hit(log, Attack(-1, cause="assaulted"), foe)
        return
    event = log.expect("blows", "jolted", model=titan, target=foe)
    jolt, condition = log.dice(event, 1), log.table.conditions[foe]
    log.same("blows", event, excess=max(jolt - condition.shields, 0))
    log.table.charged_up[titan] += event["excess"]
    condition.shields = max(condition.shields - jolt, 0)


def fights(log):
    """Each pair in contact fights once."""
    table = log.table
    while log.comes("assault", "clashed"):
        rerollers = []
        while event := log.maybe("clashed"):
            rerollers.append(table.models[event["model"]])
        event = log.expect("contact", "assault")
        pair = [table.models[name] for [name] in event["models"]]
        met = pair[1] in table.foes(pair[0]) and set(pair) not in table.fought
        log.require(met, "contact", f"{pair} are not in contact, or have fought")
        fair = all(each in pair and _with(table, each, "re-roll") for each in rerollers)
        log.require(fair, "blows", f"{rerollers} cannot roll again")
        _fight(log, event, pair)
        log.compare()
    for model in [each for each in table.poses if table.side(each) == table.first]:
        for foe in table.foes(model):
            log.require({model, foe} in table.fought, "contact", f"{model} never fights {foe}")


def _fight(log, event, pair):
    table, scores = log.table, []
    for (model, foe), dice in zip((pair, pair[::-1]), event["dice"], strict=True):
        count = 2 + sum(foe in each for each in table.fought)
        count += sum(weapon["combat_dice"] for weapon in gear_of(table, model))
        count += table.in_waaagh(model) + table.has(model, "storming")
        caf = own_caf(table, model) * (1 + (model.flies and "nimble" in model.can and foe.airborne))
        caf += table.near_ulrik(model) + table.charged_up[model]
        caf -= 2 * (table.order(model) == "fall-back") + 2 * table.has(model, "wind-pinned")
        scores.append(log.dice({"event": model.id, "dice": dice}, count) + caf)
    log.same("close combat", event, scores=scores)
    shown = [sum(d) + sum(f.values()) for d, f in zip(event["dice"], event["factors"], strict=True)]
    log.require(shown == scores, "close combat", f"its factors make {shown}, not {scores}")
    log.counts["close combats"] += 1
    table.fought.append(set(pair))
    lead = event["scores"][0] - event["scores"][1]
    winner, loser = pair if lead > 0 else pair[::-1]
    if lead and not table.has(winner, "immobilised"):
        if loser.giant:
            _beat(log, winner, loser, abs(lead))
        else:
            destroy(log, loser, "assaulted")


def _beat(log, winner, titan, margin):
    """The winner picks a location, and no shield or save counts. Some weapons offer more."""
    table = log.table
    parts = [part for part, _ in facing(table, titan, table.bodies[winner].at).values()]

    def pick():
        part = log.peek().get("part")
        if part not in parts:
            log.stray("location", f"a blow on the near side of {titan} is due")
        parts.remove(part)
        return part

    if margin >= 6 and _with(table, winner, "ram") and log.maybe("blow", weapon="power-ram"):
        topple(log, titan, -heading(table.poses[titan][2]), -5)
    elif _with(table, winner, "burner") and (event := log.maybe("seared")):
        for _ in range(log.dice(event, 1)):
            if titan in table.poses and parts:
                wound(log, titan, pick())
    elif _with(table, winner, "grab") and log.comes("grabbed"):
        part, event = pick(), log.expect("blows", "grabbed", model=winner, target=titan)
        own, other = event["dice"]
        if own + 1 >= other:
            wound(log, titan, part, None if own + 1 > other else 0)
    else:
        bonus = max((weapon["combat_damage"] for weapon in gear_of(table, winner)), default=0)
        wound(log, titan, pick(), bonus)
    settle(log)


def demolish(log):
    """A Titan that touches a building, and has fought no other Titan, may strike it."""
    table = log.table
    free = [
        titan
        for titan in table.giants
        if not any(titan in pair and all(each.giant for each in pair) for pair in table.fought)
    ]
    while event := log.maybe("smashed"):
        titan, piece = table.models[event["model"]], table.pieces[event["building"]]
        modifiers = {weapon["demolishes"] for weapon in gear_of(table, titan)} - {None}
        if not (modifiers and titan in free and table.within(titan, piece, CONTACT)):
            log.stop("blows", f"{titan} cannot strike {piece}")
        free.remove(titan)
        batter(log, piece, min(modifiers))
