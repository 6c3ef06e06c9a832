"""Who may attack whom, with guns and in melee."""

import re
from collections import Counter, defaultdict
from itertools import takewhile

from tests.audit.shapes import TOLERANCE
from tests.audit.wh40k import attacks, figures, sight
from tests.audit.wh40k.figures import Aim
from tests.audit.wh40k.log import score
from tests.audit.wh40k.table import CONTACT, INCH


def _kind_of(log, bearer, mount):
    """A model's second weapon of a kind has "-2" after its name."""
    carried = bearer.card.get("weapons", ())
    kind, number = (
        (mount, 1) if mount in carried else re.fullmatch(r"(.+?)(?:-(\d+))?", mount).groups(1)
    )
    log.insist(carried.count(kind) >= int(number), "weapons", f"{bearer.id} has no {mount}")
    return kind


def _why_not(table, model, abilities, target, dying=()):
    """Why a unit cannot be shot at, range and sight apart."""
    ours, locked = table.engaging([*table.standing(model.unit), *dying]), table.engaged(target)
    lone = target not in table.led and table.all_have(target, "lone operative")
    if table.side(target) == model.side or not table.standing(target):
        return "it is no enemy on the table"
    if ours and not model.large and not ("pistol" in abilities and target in ours):
        return "the firer is engaged"
    if locked and "blast" in abilities:
        return "it is engaged, and the weapon is a Blast weapon"
    if locked and target not in ours and not table.has(target, "monster", "vehicle"):
        return "it is engaged"
    if lone and min(map(model.distance, table.standing(target))) > 12 * INCH + TOLERANCE:
        return "it is a Lone Operative"
    return None


def _is_closest(table, model, abilities, distance, reach):
    if not any(table.under(model.unit, it) for it in ("crucible-of-battle", "onslaught-of-fire")):
        return False
    foes = table.foes(model.side)
    nearer = {foe.unit for foe in foes if model.distance(foe) < distance - TOLERANCE}
    nearer = {unit for unit in nearer if not _why_not(table, model, abilities, unit)}
    marks = [foe for foe in foes if foe.unit in nearer and model.distance(foe) <= reach]
    return distance <= 13 * INCH and not any(sight.sees(table, model, m, 1e-3) for m in marks)


def _is_said_to_be_unseen(log, model, weapon, target):
    """The dice cannot be followed without it. It is tested along with the shot's line."""
    shot = {"event": "fired", "model": model.id, "weapon": weapon, "against": target}
    volley = takewhile(lambda event: event.get("topic") != "fire", log.events[log.n :])
    return any(shot.items() <= event.items() and event.get("indirect") for event in volley)


def shoot(log, unit, only=None, dying=()):
    """Out of turn it may have `only` one target, or only its `dying` may fire."""
    table, aims, hands, lent = log.table, [], defaultdict(set), []
    shots = log.answer("fire", table.side(unit), subject=unit) or ()
    firers = dying or table.standing(unit)
    for name, mount, mode, target, _ in shots:
        model = bearer = table.models[name]
        if table.aboard.get(bearer.unit) == unit:
            model = firers[0]
            lent.append(name)
        log.insist(model in firers, "weapons", f"{name} cannot fire with {unit}")
        weapon = _kind_of(log, bearer, mount)
        profile = figures.profile_of(table, weapon, mode)
        abilities = figures.abilities_of(table, model, profile)
        free = figures.is_free_to(table, unit, "shoot", "assault" in abilities)
        log.require(free, "shooting", f"{unit} may not fire a {weapon} after such a move")
        log.require((name, mount) not in table.spent, "weapons", f"the {mount} is spent")
        table.spent |= {(name, mount)} if "one shot" in abilities else set()
        why = "it is not the one" if only not in (None, target) else None
        why = why or _why_not(table, model, abilities, target, dying)
        log.insist(not why, "shooting", f"{name} cannot shoot at {target}: {why}")
        hands[name] |= set() if model.large else {"pistol" in abilities}
        distance, reach = min(map(model.distance, table.standing(target))), profile["range"] * INCH
        log.require(distance <= reach + TOLERANCE, "range", f"{target} is out of range of {name}")
        closest = _is_closest(table, model, abilities, distance, reach)
        unseen = _is_said_to_be_unseen(log, model, weapon, target)
        aims.append(Aim(model, weapon, mode, target, distance, closest, unseen=unseen))
    once = len({(name, mount) for name, mount, *_ in shots}) == len(shots)
    fault = f"a model of {unit} fires a weapon twice, or a Pistol with another gun"
    log.require(once and all(len(each) < 2 for each in hands.values()), "weapons", fault)
    deck = int(firers[0].abilities.get("firing deck", 0)) if lent else 0
    log.require(len(lent) == len({*lent}) <= deck, "weapons", f"too many fire from {unit}")
    if aims:
        table.deeds[unit] |= set() if dying else {"shot"}
        attacks.resolve(log, unit, aims, waits=bool(only) and table.phase == "charge")


def _marks(model, reached):
    """The enemies that it reaches, or that a mate in contact with it is in contact with."""
    beside = [mate for mate in reached if model.distance(mate) <= CONTACT]
    touched = [foe for mate in beside for foe in reached[mate] if mate.distance(foe) <= CONTACT]
    return {foe: model.distance(foe) for foe in (*reached[model], *touched)}


def strike(log, unit, models):
    """Every model that can attack must, with one weapon and any that have Extra Attacks."""
    table, options, aims = log.table, {}, []
    reached = {mate: table.reached_by(mate) for mate in (*table.standing(unit), *models)}
    for model in models:
        marks = _marks(model, reached)
        for weapon in model.card.get("weapons", ()):
            entry = table.setup["weapons"][weapon]
            modes = [entry.get("mode"), *entry.get("modes", ())] * (entry.get("range") is None)
            for mode, foe in ((m, foe) for m in modes for foe in sorted(marks, key=marks.get)):
                closest = marks[foe] <= min(marks.values()) + TOLERANCE
                aim = Aim(model, weapon, mode, foe.unit, marks[foe], closest)
                options.setdefault((model.id, weapon, mode, foe.unit), aim)
    blows = log.answer("strike", table.side(unit), subject=unit) or [(*o, None) for o in options]
    for name, mount, mode, target, share in blows:
        blow = name, _kind_of(log, table.models[name], mount), mode, target
        log.insist(blow in options, "melee", f"{name} cannot attack {target}")
        aims.append(options[blow]._replace(share=share))
    for model in dict.fromkeys(aim.model for aim in options.values()):
        _check_hands(log, model, [aim for aim in aims if aim.model is model])
    if aims:
        attacks.resolve(log, unit, aims)


def _check_hands(log, model, aims):
    arms, main = Counter((aim.weapon, aim.mode) for aim in aims), 0
    for arm, times in arms.items():
        own = [aim for aim in aims if (aim.weapon, aim.mode) == arm]
        attack = figures.attack_of(log.table, own[0]._replace(share=None), False)
        main += "extra attacks" not in dict(attack.abilities)
        if times > 1 or own[0].share:
            whole = score(attack.attacks, ()) + attack.more_attacks
            fair = sum(aim.share or whole for aim in own) == whole
            log.require(fair, "melee", f"{model.id} has {whole} attacks to split")
    log.require(main == 1, "melee", f"{model.id} must attack, with one weapon")
