"""The damage tables of Titans and Gargants, the Fire Table, and what falls on others."""

from tests.audit.epic2.losses import batter, destroy, remove, saves
from tests.audit.epic2.models import disc, strip
from tests.audit.epic2.morale import take_tests
from tests.audit.epic2.reading import direction, displaced
from tests.audit.epic2.templates import lay


def wound(log, model, part, modifier=0, name=None):
    """One roll on a part's table; or, with no modifier, the worst that it has."""
    table = log.table
    if model in table.lost:
        return
    condition, name = table.conditions[model], name or table_for(model, part)
    event = log.expect("damage", "wounded", model=model, part=part, table=name)
    rolled = modifier is not None and name != "corvus"
    die = log.dice(event, int(rolled))
    score = min(die + modifier + condition.wear.count(part), 6) if rolled else 6
    log.same("damage", event, score=score)
    log.counts["damage rolls"] += 1
    (_gargant if model.gargant else _titan)(log, model, condition, part, name, event["score"])


def table_for(model, part):
    kind, rules = part.rpartition("-")[2], model.weapons.get(part, {}).get("rules", ())
    if "fire-control" in rules or "corvus" in rules:
        return "corvus" if "corvus" in rules else "head"
    return "weapon" if kind in ("arm", "carapace", "turret") or "replaces-head" in rules else kind


def _titan(log, titan, condition, part, name, score):
    if "-carapace" in part and (banner := part.replace("carapace", "banner")) in titan.weapons:
        condition.destroy(banner)
    match name, score:
        case "corvus", _:
            condition.destroy(part)
            for rider in log.table.passengers(titan):
                if log.table.posts[rider.detachment] == part:
                    remove(log, rider, "with-transport")
        case "weapon", 1 | 2:
            condition.damaged |= {part} - condition.destroyed
        case "weapon", _:
            condition.destroy(part)
            if score >= 5:
                _blow_off(log, titan)
            if score == 6:
                event = log.expect("damage", "flashback", model=titan)
                part = "reactor" if log.dice(event, 1) <= 3 else "head"
                wound(log, titan, part, name=part)
        case "reactor", 1 | 2 | 3 | 4:
            condition.damaged.add("reactor")
            condition.wounds.update(["melting"] * (score >= 3))
        case "reactor", _:
            melt_down(log, titan)
        case "head", 1 | 2:
            condition.damaged.add("mind-impulse-units")
        case "head", 3 | 4:
            condition.wounds.add("crew-killed" if score == 3 else "crew-injured")
        case "legs", 1 | 2 | 3 | 4 | 5:
            condition.wounds.add(("limping", "weak-leg", "crippled")[(score - 1) // 2])
        case _:
            topple(log, titan)


def _gargant(log, gargant, condition, part, name, score):
    side = part.partition("-")[0]
    weapons = f"{side}-turret", f"{side}-arm"
    match name, score:
        case "magazine", 1 | 2 | 3:
            condition.fires += 1
            burn(log, gargant)
        case ("magazine", _) | ("belly", 6):
            condition.destroy(part, *["battle-cannon"] * (name == "belly"))
            condition.fires += (log.events[log.n - 1]["rolls"][-1] + 1) // 2
            wound(log, gargant, "boiler" if name == "belly" else f"{side}-mount")
            burn(log, gargant)
        case (_, 1 | 2) | ("foot", 3) | ("hull", 3 | 4 | 5):
            condition.wear.append(part)
            condition.destroy(*["battle-cannon"] * (name == "belly"))
        case ("foot", 4 | 5) | ("weapon", 3 | 4):
            condition.destroy(part)
        case "boiler", 3 | 4:
            condition.wounds.add("low-pressure")
        case "foot" | "boiler", _:
            condition.destroy(part)
            condition.wounds.add("crippled")
            condition.fires += 1
        case "mount", 3 | 4 | 5:
            for weapon in log.in_turn(weapons, "part"):
                wound(log, gargant, weapon)
        case "mount" | "weapon", _:
            condition.destroy(part, *weapons * (name == "mount"))
            condition.fires += 1
            _blow_off(log, gargant, may_save=name == "weapon")
        case "head", _:
            condition.wounds.add("leaderless")
            if score >= 5:
                _behead(log, gargant, condition)
        case "belly", _:
            condition.destroy(part, "battle-cannon")
            condition.fires += 1
        case "hull", _:
            condition.fires += 1


def _behead(log, gargant, condition):
    table, had_head = log.table, "head" not in condition.destroyed
    condition.destroy("head")
    condition.fires += 1
    orks = [name for name, models in table.detachments.items() if models[0].army == "orks"]
    take_tests(log, [name for name in orks if had_head and table.reaches(gargant, name, 25)])


def burn(log, gargant):
    if gargant in log.table.lost:
        return
    condition = log.table.conditions[gargant]
    event = log.expect("fires", "burned", model=gargant, fires=condition.fires)
    score = min(log.dice(event, 1) + condition.fires - 1, 9)
    log.same("fires", event, score=score)
    if score >= 8:
        _explode(log, gargant, 2 if score == 8 else 4, "burnt-out")
        return
    condition.fires += (score == 6) - (score <= 3)
    condition.blaze = score * (score > 3)
    for magazine in ("left-magazine", "right-magazine") if score == 7 else ():
        if magazine not in condition.destroyed:
            wound(log, gargant, magazine)


def _blow_off(log, model, may_save=False):
    table = log.table
    at = displaced(log, table.bodies[model].at, log.coming_rolls(), 2)
    for each in lay(log, disc(at), touching=True, buildings=False, spares=table.giants)[0]:
        if not (may_save and saves(log, each, each.save)):
            destroy(log, each, "crushed")


def topple(log, titan, way=None, buildings=None):
    """It lies as long as it was tall, and as wide as its base."""
    table, way = log.table, way or direction(log.coming_rolls())
    fallen = strip(table.bodies[titan].at, way * titan.troop.height, 2 * titan.radius)
    models, pieces = lay(log, fallen, buildings=buildings is not None, spares=table.giants)
    remove(log, titan, "toppled")
    for model in models:
        destroy(log, model, "crushed")
    for piece in pieces:
        batter(log, piece, buildings)


def melt_down(log, titan):
    _explode(log, titan, 3, "meltdown")


def _explode(log, model, count, cause):
    """Those that it reaches are hit once the damage in hand is done."""
    table, at = log.table, log.table.bodies[model].at
    reach = log.dice({"event": "an explosion", "dice": log.coming_rolls()}, count)
    blast = disc(at, model.radius + reach)
    remove(log, model, cause)
    models, _ = lay(log, blast, touching=True, buildings=False)
    table.build(log.expect("damage", "terrain")["feature"])
    table.blasted += [(each, at) for each in models]
