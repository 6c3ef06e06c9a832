"""The attack sequence, die by die. Like attacks are rolled together."""

import copy
from collections import defaultdict

from tests.audit.shapes import TOLERANCE
from tests.audit.wh40k import figures, losses, sight, uses
from tests.audit.wh40k.figures import NEVER
from tests.audit.wh40k.log import score, throw
from tests.audit.wh40k.table import INCH


def resolve(log, unit, aims, waits=False):
    """If it `waits`, failed Hazardous tests take their toll only once a charge is over."""
    table, targets = log.table, list(dict.fromkeys(aim.target for aim in aims))
    sound = [aim for aim in aims if not aim.model.dead]
    uses.at(log, "aimed", unit, targets=targets)
    batches, then = defaultdict(list), _as_it_stands(table)
    for aim in sorted(aims, key=lambda aim: targets.index(aim.target)):
        attack = figures.attack_of(table, aim, len(targets) == 1)
        batches[attack, aim.target, aim.model.squad, aim.weapon, aim.mode, aim.unseen].append(aim)
    hit, kills, devastating, risks = set(), [], [], []
    for (attack, target, *_), like in batches.items():
        risks += [a.model for a in like if a in sound and "hazardous" in dict(attack.abilities)]
        if not table.living(target):
            continue
        hits, lethal = _hit(log, then, attack, like)
        hit |= {target} if hits or lethal else set()
        wounds, mortal = _wound(log, attack, like[0], hits, lethal)
        kills += [aim for aim in wounds if _inflict(log, attack, aim)]
        devastating += [(attack, aim) for aim in mortal]
    kills += [aim for attack, aim in devastating if _inflict(log, attack, aim, mortal=True)]
    if risks and table.living(unit):
        losses.hazard(log, unit, risks, waits)
    losses.settle(log)
    uses.at(log, "attacked", unit, targets=targets, hit=hit, kills=kills)


def _as_it_stands(table):
    """Range and sight are judged before any of the targets is removed."""
    then = copy.copy(table)
    then.models = {model.id: copy.copy(model) for model in table.bodies()}
    return then


def _total(log, unit, kind, text):
    return score(text, uses.roll(log, unit, kind, throw(text)[0]))


def _hit(log, then, attack, aims):
    """The hits that must roll to wound, and those that are lethal."""
    unit, abilities, hits, lethal = aims[0].model.unit, dict(attack.abilities), [], []
    counts = [_total(log, unit, "attacks", attack.attacks) + attack.more_attacks for _ in aims]
    kind = "fought" if attack.melee else "fired"
    if log.comes(kind):
        # A wrong number of attacks is named here, before it puts the dice out of step.
        log.findings.line, first = log.n + 2, log.peek()["attacks"]
        log.insist(first == counts[0], "attacks", f"{counts[0]} attacks are due, not {first}")
    rolled = sum(counts) if attack.hit else 0
    dice = uses.roll(log, unit, "hit", rolled, attack.hit, attack.hit_reroll)
    for aim, count in zip(aims, counts, strict=True):
        own, dice = dice[:count], dice[count:]
        criticals = sum(die >= attack.critical_hit for die in own)
        scored = sum(die >= attack.hit for die in own) if attack.hit else count
        scored += sum(log.throw(abilities.get("sustained hits", 0)) for _ in range(criticals))
        criticals *= "lethal hits" in abilities
        hits, lethal = hits + [aim] * (scored - criticals), lethal + [aim] * criticals
        event = log.expect("attacks", kind, model=aim.model.id, weapon=aim.weapon, mode=aim.mode)
        log.says(event, "attacks", against=aim.target, attacks=count)
        log.says(event, "hits", dice=own, hits=scored, reroll=attack.hit_reroll)
        least = figures.LEAST_UNSEEN if aim.unseen else 2
        needs = min(max(event["needs"], least), 6) if attack.hit else None
        log.require(needs == attack.hit, "to-hit", f"it needs {attack.hit}, not {needs}")
        log.counts["melee weapons used" if attack.melee else "shots"] += 1
        if not attack.melee:
            _check_line(log, then, aim, event, abilities)
    return hits, lethal


def _check_line(log, then, aim, event, abilities):
    model, mark = then.models[aim.model.id], then.models[event["target"]]
    reach = figures.profile_of(then, aim.weapon, aim.mode)["range"] * INCH
    distance = model.distance(mark)
    true = mark.unit == aim.target and abs(event["range"] - distance) < 1e-3
    fault = f'{mark.id} is {distance / INCH:.3f}" from {model.id}'
    log.require(true and distance <= reach + TOLERANCE, "range", fault)
    if "indirect fire" in abilities and "torrent" not in abilities and not event.get("line"):
        marks = [body for body in then.bodies() if body.unit == aim.target and not body.dead]
        why = sight.fault_in_indirect(then, model, marks, aim.unseen)
    elif aim.unseen:
        why = "the fire cannot be indirect"
    else:
        why = sight.fault_in(then, model, mark, event.get("line"))
    log.require(not why, "sight", f"from {model.id} to {mark.id}, {why}")


def _wound(log, attack, lead, hits, lethal):
    """The wounds that may be saved, and those that are devastating."""
    if not (hits or lethal):
        return [], []
    dice = uses.roll(log, lead.model.unit, "wound", len(hits), attack.wound, attack.wound_reroll)
    devastates = "devastating wounds" in dict(attack.abilities)
    wounds, mortal = list(lethal), []
    for aim, die in zip(hits, dice, strict=True):
        if die >= attack.wound:
            (mortal if devastates and die >= attack.critical_wound else wounds).append(aim)
    event = log.expect("wounds", "wound-roll", weapon=lead.weapon, against=lead.target)
    log.says(event, "to-wound", strength=attack.strength, needs=attack.wound)
    log.says(event, "wounds", dice=dice, lethal=len(lethal), devastating=len(mortal))
    log.says(event, "wounds", wounds=len(wounds) + len(mortal), reroll=attack.wound_reroll)
    return wounds, mortal


def _inflict(log, attack, aim, mortal=False):
    """Returns whether a model is slain."""
    table = log.table
    if not table.living(aim.target):
        return False
    if name := log.answer("precision", aim.model.side):
        victim = table.models[name]
        fair = "precision" in dict(attack.abilities) and victim in table.living(aim.target)
        fair = fair and "character" in victim.keywords and sight.sees(table, aim.model, victim)
        log.require(fair, "allocation", f"{aim.model.id} cannot pick out {name}")
        table.struck.add(victim)
    else:
        victim = losses.allocate(log, aim.target)
    if not mortal and _save(log, attack, aim, victim):
        return False
    damage = _total(log, aim.model.unit, "damage", attack.damage) + attack.more_damage
    losses.hurt(log, victim, damage, "slain" if attack.melee else "shot")
    return victim.dead


def _save(log, attack, aim, model):
    table = log.table
    needs, covered = (figures.save_of(table, model, attack, cover) for cover in (False, True))
    if covered < needs and _has_cover(log, aim, model):
        needs = covered
    dice = uses.roll(log, model.unit, "save", int(needs < NEVER), needs)
    event, saved = log.expect("saves", "save", model=model.id), sum(dice) >= needs
    log.says(event, "saves", by=aim.model.id, ap=attack.ap, needs=needs, dice=dice, saved=saved)
    log.counts["saves"] += 1
    return saved


def _has_cover(log, aim, model):
    """What the record says stands, unless the table plainly shows otherwise."""
    table, claimed = log.table, bool(log.coming("save")["cover"])
    if aim.unseen or any(table.under(model.unit, rule) for rule in ("go-to-ground", "smokescreen")):
        return True
    firers = [*table.standing(aim.model.unit), *[aim.model] * aim.model.dead]
    key = claimed, model.id, model.at, model.feet, *(each.at for each in firers)
    if key not in log.judged:
        log.judged.add(key)
        log.findings.line = log.n + 2
        if claimed:
            log.require(sight.may_have_cover(table, firers, model), "cover", f"{model.id} has none")
        else:
            bare = not sight.must_have_cover(table, firers, model)
            log.require(bare, "cover", f"{model.id} is denied its cover")
    return claimed
