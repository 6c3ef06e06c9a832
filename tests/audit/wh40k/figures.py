"""What an attack needs and does, and what stops it, with the effects that are in force.

The rules hold their effects as data. Here each is written out afresh from its text.
"""

from typing import NamedTuple

from tests.audit.shapes import TOLERANCE
from tests.audit.wh40k.table import INCH, LARGE, Model, abilities_in

NEVER, LEAST_UNSEEN = 7, 4
DOCTRINES = ("devastator", "tactical", "assault")
STANDING = {
    *("target-elimination", "shock-assault", "fury-of-the-first", "ballistus-strike"),
    *("assault-vehicle", "might-is-right", "da-biggest-and-da-best", "vanguard-predator"),
    *("rites-of-battle", "firestorm", "righteous-crusaders/sigismunds-seal"),
    *("gladius/fire-discipline", "gladius/the-honour-vehement", "anvil", "anvil/stoic-defender"),
}
"""The rules that the auditor knows and that nobody uses at any one moment."""


class Aim(NamedTuple):
    model: Model
    weapon: str
    mode: str | None
    target: str
    distance: float
    closest: bool
    share: int | None = None
    unseen: bool = False


class Attack(NamedTuple):
    melee: bool
    abilities: tuple
    attacks: str
    more_attacks: int
    hit: int | None
    critical_hit: int
    hit_reroll: str | None
    strength: int
    wound: int
    critical_wound: int
    wound_reroll: str | None
    ap: int
    damage: str
    more_damage: int


def profile_of(table, weapon, mode):
    entry = table.setup["weapons"][weapon]
    return entry if mode == entry.get("mode") else entry["modes"][mode]


def mode_on(table, unit, mode):
    """Whether a vow, a doctrine or the Waaagh! is active for a unit."""
    if not table.has(unit, "orks" if mode == "waaagh" else "adeptus astartes"):
        return False
    if mode in DOCTRINES and any(table.under(unit, each) for each in DOCTRINES):
        return table.under(unit, mode)
    acclaimed = table.under(unit, mode) and unit in table.led
    return acclaimed or table.under(table.side(unit), mode)


def is_free_to(table, unit, deed, assault=False):
    """Whether a unit may "shoot" or "charge", after the way that it has moved."""
    if table.did(unit, "fell back") and not mode_on(table, unit, "tactical"):
        return False
    modes = ["devastator"] if deed == "shoot" else ["assault", "waaagh"]
    return assault or not table.did(unit, "advanced") or any(mode_on(table, unit, m) for m in modes)


def _in_detachment(table, unit, name):
    chosen = table.setup["sides"][table.side(unit)]["detachment"] == name
    return chosen and table.has(unit, "adeptus astartes")


def _leads(table, unit, rule):
    return unit in table.led and rule in table.rules(unit)


def abilities_of(table, model, profile):
    unit, own = model.unit, abilities_in(profile.get("abilities", ()))
    if profile.get("range") is None:
        gains = {
            "devastating wounds": table.under(model.squad, "finest-hour")
            and "finest-hour" in model.rules,
            "precision": table.under(unit, "epic-challenge") and "character" in model.keywords,
            "lethal hits": mode_on(table, unit, "suffer-not"),
            "sustained hits 1": mode_on(table, unit, "accept"),
            "anti-psyker 4+": mode_on(table, unit, "abhor"),
            "lance": table.under(unit, "honour-the-chapter"),
        }
    else:
        gains = {
            "assault": _in_detachment(table, unit, "firestorm"),
            "ignores cover": table.under(unit, "storm-of-fire"),
            "devastating wounds": table.under(unit, "immolation-protocols") and "torrent" in own,
            "heavy": _in_detachment(table, unit, "anvil"),
            "sustained hits 1": _leads(table, unit, "gladius/fire-discipline")
            or table.under(unit, "battle-drill-recall"),
        }
    return abilities_in(name for name, gained in gains.items() if gained) | own


def _needs(score, modifier):
    """A roll is modified by 1 at most; a 1 always fails, and a 6 always succeeds."""
    return min(max(score - min(max(modifier, -1), 1), 2), 6)


def _within(aim, inches):
    return aim.distance <= inches * INCH + TOLERANCE


def _to_hit(table, aim, profile, abilities):
    unit, target, rules = aim.model.unit, aim.target, table.rules(aim.model.unit)
    side, melee = aim.model.side, profile.get("range") is None
    sworn = table.under(target, "oath")
    modifier = sworn and "fury-of-the-first" in rules
    if melee:
        modifier += _leads(table, unit, "might-is-right")
        seal = _leads(table, unit, "righteous-crusaders/sigismunds-seal")
        keen = seal and table.under(side, "accept")
    else:
        modifier += "heavy" in abilities and table.did(unit, "stayed")
        modifier += table.under(unit, "onslaught-of-fire") and aim.closest and _within(aim, 12)
        modifier -= table.all_have(target, "stealth") or table.under(target, "smokescreen")
        modifier -= aim.unseen
        modifier -= "pistol" not in abilities and bool(table.engaged(unit) or table.engaged(target))
        keen = "gladius/fire-discipline" in rules and mode_on(table, unit, "devastator")
        keen |= table.under(unit, "battle-drill-recall") and table.did(unit, "stayed")
    needs = max(_needs(profile["skill"], modifier), LEAST_UNSEEN * aim.unseen)
    needs = 6 if table.under(unit, "fire-overwatch") and not melee else needs
    again = sworn and "oath-of-moment" in aim.model.rules
    again |= "ballistus-strike" in rules and not melee and table.strength(target) >= 0.5
    reroll = "any" if again else "ones" if "vanguard-predator" in rules else None
    return needs, max(needs, 5 if keen else 6), reroll


def toughness_of(table, unit):
    """An Attached unit has its bodyguard's, until the attacks that destroy that are over."""
    guards = [model for model in table.rolls[unit] if model.squad == unit]
    living = [model for model in guards if not model.dead]
    models = living or (guards if unit in table.led else table.living(unit)) or guards
    return max(model.card["toughness"] for model in models)


def _to_wound(table, aim, profile, abilities, strength):
    unit, target, rules = aim.model.unit, aim.target, table.rules(aim.model.unit)
    melee, ratio = profile.get("range") is None, strength / toughness_of(table, target)
    score = 6 - sum([ratio > 0.5, ratio >= 1, ratio > 1, ratio >= 2])
    modifier = "lance" in abilities and table.did(unit, "charged")
    modifier += table.under(unit, "crucible-of-battle") and aim.closest and _within(aim, 6)
    braced = "heavy" in abilities_in(profile.get("abilities", ())) and table.did(unit, "stayed")
    modifier += braced and _in_detachment(table, unit, "anvil")
    antis = [name for name in abilities if name.startswith("anti-") and table.has(target, name[5:])]
    critical = min((int(abilities[name]) for name in antis), default=6)
    shock, predator = melee and "shock-assault" in rules, "vanguard-predator" in rules
    holding = (shock or predator) and table.objectives_by(target)
    again = "twin-linked" in abilities or (shock and holding)
    again = again or (table.under(unit, "no-threat-too-great") and table.has(target, *LARGE))
    reroll = "any" if again else "ones" if shock or (predator and holding) else None
    return min(_needs(score, modifier), critical), critical, reroll


def attack_of(table, aim, focused):
    model, unit, side = aim.model, aim.model.unit, aim.model.side
    profile = profile_of(table, aim.weapon, aim.mode)
    abilities, melee = abilities_of(table, model, profile), profile.get("range") is None
    strength, ap, attacks, damage = profile["strength"], -profile.get("ap", 0), 0, 0
    if melee:
        waaagh, wrath = mode_on(table, unit, "waaagh"), table.under(unit, "crusaders-wrath")
        strength += waaagh + (wrath and table.under(side, "suffer-not"))
        assaults = mode_on(table, unit, "assault")
        ap += wrath + (table.under(unit, "honour-the-chapter") and assaults)
        attacks += waaagh + 4 * (waaagh and "da-biggest-and-da-best" in model.rules)
        attacks += 3 * (table.under(model.squad, "finest-hour") and "finest-hour" in model.rules)
        attacks += "righteous-crusaders/sigismunds-seal" in model.rules
        honour = ("gladius/the-honour-vehement" in model.rules) * (1 + assaults)
        strength += honour
        attacks += honour + table.under(unit, "attacks")
        attacks *= "extra attacks" not in abilities
        damage += table.under(unit, "damage")
    else:
        strength += _in_detachment(table, unit, "firestorm") and _within(aim, 12)
        ap += table.under(unit, "storm-of-fire") and mode_on(table, unit, "devastator")
        eliminates = "target-elimination" in table.rules(unit) and aim.weapon == "bolt-rifle"
        attacks += 2 * (eliminates and focused)
        attacks += ("blast" in abilities) * (len(table.living(aim.target)) // 5)
        if _within(aim, profile["range"] / 2):
            profile = profile | {
                key: f"{profile.get(key, 1)}+{abilities[ability]}"
                for key, ability in (("attacks", "rapid fire"), ("damage", "melta"))
                if ability in abilities
            }
    ap += not melee and _plunges(table, model, aim.target)
    ap = max(ap - table.under(aim.target, "armour-of-contempt"), 0)
    hit = (None, 7, None) if "torrent" in abilities else _to_hit(table, aim, profile, abilities)
    return Attack(
        melee,
        tuple(sorted(abilities.items())),
        *((str(aim.share), 0) if aim.share else (profile["attacks"], attacks)),
        *hit,
        strength,
        *_to_wound(table, aim, profile, abilities, strength),
        -ap,
        profile.get("damage", "1"),
        damage,
    )


def _plunges(table, model, target):
    if model.feet < 6 * INCH - TOLERANCE or any(foe.feet for foe in table.standing(target)):
        return False
    return any(p.category == "ruins" and model.wholly_in(p.area) for p in table.pieces)


def save_of(table, model, attack, cover):
    armour, unit = model.card["save"], model.unit
    wards = [model.card.get("invulnerable") or NEVER]
    wards += [5] * mode_on(table, unit, "waaagh") + [6] * table.under(unit, "go-to-ground")
    cover = cover and not attack.melee and "ignores cover" not in dict(attack.abilities)
    cover = cover and (armour > 3 or attack.ap < 0)
    return max(min(armour - attack.ap - cover, *wards), 2)


def pain_of(table, model):
    own = int(model.abilities.get("feel no pain", NEVER))
    stoic = _leads(table, model.unit, "anvil/stoic-defender") and any(
        holder == model.side and table.in_range(model, name)
        for name, holder in table.holders.items()
    )
    return min(own, 6 if stoic or mode_on(table, model.unit, "uphold") else NEVER)


def control_of(table, model):
    control = model.card["oc"] * (1 + table.under(model.unit, "not-one-backwards-step"))
    if model.unit not in table.shocked:
        return control
    return -(-control // 2) * _leads(table, model.unit, "anvil/stoic-defender")


def leadership_of(table, unit):
    best = min(model.card["leadership"] for model in table.living(unit))
    return 5 if mode_on(table, unit, "uphold") else best
