"""What one weapon's attacks need and do, and what stands between them and one model."""

from collections.abc import Sequence

from geometry import TOLERANCE
from sim.games.wh40k import sight
from sim.games.wh40k.aims import NEVER, Aim, Attack, Guard, Test
from sim.games.wh40k.effects import lasting
from sim.games.wh40k.effects.modifiers import changed
from sim.games.wh40k.effects.occasions import Context
from sim.games.wh40k.effects.rulebook import Held
from sim.games.wh40k.effects.schema import Effect
from sim.games.wh40k.forces import Model, Weapon
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import Deed
from sim.games.wh40k.throws import Throw
from sim.games.wh40k.traits import ANTI, Traits

_NOUGHT = Throw()
_INDIRECT_NEEDS = 4


def wound_score(strength: int, toughness: int) -> int:
    """
    >>> [wound_score(strength, 4) for strength in (8, 7, 4, 3, 2)]
    [2, 3, 4, 5, 6]
    """
    if strength > toughness:
        return 2 if strength >= 2 * toughness else 3
    return 4 if strength == toughness else 6 if 2 * strength <= toughness else 5


def toughness_of(state: State, unit: str) -> int:
    """An Attached unit has its bodyguard's. Where models differ, the highest counts."""
    squad = state.forces.squads[unit]
    models = state.living(squad) or (squad.models if unit in state.led else state.models_of(unit))
    return max(model.profile.figures.toughness for model in models or squad.models)


def abilities_of(state: State, model: Model, weapon: Weapon, held: Sequence[Held]) -> Traits:
    """A weapon's abilities before it has a target. `held` is its unit's lasting effects."""
    if not (grants := [each for each in held if each.effect.grant]):
        return weapon.traits
    context = Context(state, model.side, state.unit_of(model), model=model, weapon=weapon)
    return lasting.granted(weapon.traits, lasting.applying(grants, context), True)


def attack_of(state: State, aim: Aim) -> Attack:
    model, weapon, target = aim.model, aim.weapon, aim.target
    unit, figures = state.unit_of(model), weapon.figures
    facts = (weapon, aim.distance, aim.closest, aim.focused)
    ours = Context(state, model.side, unit, target, None, model, *facts)
    own = lasting.applying(lasting.held(state, unit), ours)
    theirs = Context(state, aim.mark.side, target, unit, None, None, *facts)
    against = lasting.applying(lasting.held(state, target), theirs, incoming=True)
    unhindered = any(each.effect.ignore for each in own)
    effects = [e for e in own + against if not (unhindered and e.effect.add < 0)]
    traits = lasting.granted(weapon.traits, own, True)

    def stat(name: str) -> list[Effect]:
        return [each.effect for each in effects if each.effect.stat == name]

    near = aim.distance <= weapon.range / 2 + TOLERANCE
    strength = max(changed(figures.strength, stat("strength")), 1)
    ap = changed(-figures.ap, stat("ap"))
    ap += not weapon.melee and sight.plunges(state, model, state.models_of(target))
    hit = None
    if "torrent" not in traits:
        skill = max(changed(figures.skill or NEVER, stat("skill"), -1), 2)
        hit = _test("hit", skill, _to_hit(state, aim, unit, traits), effects, unhindered)
        hit = hit._replace(needs=max(hit.needs, _INDIRECT_NEEDS * aim.unseen))
        hit = hit._replace(critical=max(hit.critical, hit.needs))
    lance = [("Lance", 1)] * ("lance" in traits and state.did(unit, Deed.CHARGED))
    score = wound_score(strength, toughness_of(state, target))
    wound = _test("wound", score, lance, effects, unhindered)
    banes = {ANTI + keyword for keyword in state.keywords(target)}
    antis = [score.plus for name, score in traits.items() if name in banes]
    critical = min([wound.critical, *antis])
    reroll = "any" if "twin-linked" in traits else wound.reroll
    own_damage = [each.effect for each in own if each.effect.stat == "damage"]
    melta = traits.get("melta", _NOUGHT) if near else _NOUGHT
    damage = weapon.damage.with_dice_of(melta)
    return Attack(
        attacks=_attacks(state, aim, traits, stat("attacks"), near),
        hit=hit,
        sustained=traits.get("sustained hits", _NOUGHT),
        lethal="lethal hits" in traits,
        strength=strength,
        wound=wound._replace(needs=min(wound.needs, critical), critical=critical, reroll=reroll),
        devastating="devastating wounds" in traits,
        ap=-max(ap, 0),
        damage=damage,
        bonus=changed(0, own_damage) + melta.plus,
        ignores_cover="ignores cover" in traits,
        precision="precision" in traits,
        hazardous="hazardous" in traits,
        unhindered=unhindered,
    )


def _attacks(state: State, aim: Aim, traits: Traits, effects: list[Effect], near: bool) -> Throw:
    printed = aim.weapon.attacks
    if aim.dice is not None:
        return Throw(plus=aim.dice)
    rapid = traits.get("rapid fire", _NOUGHT) if near else _NOUGHT
    plus = printed.plus if "extra attacks" in traits else changed(printed.plus, effects)
    plus += rapid.plus + ("blast" in traits) * (len(state.models_of(aim.target)) // 5)
    whole = printed.with_dice_of(rapid)
    return whole._replace(plus=max(plus, 1 - whole.dice))


def _to_hit(state: State, aim: Aim, unit: str, traits: Traits) -> list[tuple[str, int]]:
    if aim.weapon.melee:
        return []
    in_melee = bool(state.engaged(unit) or state.engaged(aim.target))
    causes = (
        ("Heavy", 1, "heavy" in traits and state.did(unit, Deed.STAYED)),
        ("Stealth", -1, lasting.all_have(state, aim.target, "stealth") is not None),
        ("Indirect Fire", -1, aim.unseen),
        ("engaged", -1, in_melee and "pistol" not in traits),
    )
    return [(cause, amount) for cause, amount, applies in causes if applies]


def _test(
    kind: str, score: int, given: list[tuple[str, int]], held: Sequence[Held], unhindered: bool
) -> Test:
    rolls = [each for each in held if each.effect.roll == kind]
    modifiers = given + [(each.name, int(each.effect.add)) for each in rolls if each.effect.add]
    modifiers = [(cause, amount) for cause, amount in modifiers if amount > 0 or not unhindered]
    score -= max(-1, min(sum(amount for _, amount in modifiers), 1))
    if only := [each.effect.needs for each in rolls if each.effect.needs]:
        score, modifiers = max(only), []
    rerolls = {each.effect.reroll for each in rolls}
    reroll = "any" if "any" in rerolls else "ones" if "ones" in rerolls else None
    critical = min((each.effect.critical or 6 for each in rolls), default=6)
    return Test(max(2, min(score, 6)), critical, reroll, score, tuple(modifiers))


def guard_of(state: State, model: Model, aim: Aim, attack: Attack) -> Guard:
    """A model's defence against an attack that is allocated to it."""
    unit, attacker = state.unit_of(model), state.unit_of(aim.model)
    held = lasting.held(state, unit)
    context = Context(state, model.side, unit, attacker, None, model, aim.weapon, aim.distance)
    own = lasting.applying(held, context)
    traits = lasting.granted(model.profile.core, own, False)
    changes = [each.effect for each in own if each.effect.stat == "save"]
    armour = max(changed(model.profile.figures.save, changes, -1), 2)
    bonus = sum(int(each.effect.add) for each in own if each.effect.roll == "save")
    ward = traits["invulnerable"].plus - min(bonus, 1) if "invulnerable" in traits else NEVER
    # AP is one of the modifiers, which together never improve a saving throw by more than 1.
    save, cover = armour - min(attack.ap + bonus, 1), None
    helps = not aim.weapon.melee and cover_helps(attack, armour)
    if helps and armour <= save <= ward and (cover := _cover(state, model, aim, own)):
        save -= 1
    softening = () if attack.unhindered else lasting.applying(held, context, incoming=True)
    return Guard(
        save=max(min(save, ward, NEVER), 2),
        invulnerable=ward < min(save, NEVER),
        cover=cover,
        pain=traits.get("feel no pain", Throw(plus=NEVER)).plus,
        mortal_pain=mortal_pain(state, model, aim.weapon),
        softening=tuple(each.effect for each in softening if each.effect.stat == "damage"),
    )


def cover_helps(attack: Attack, armour: int) -> bool:
    """Whether the Benefit of Cover would count against a shot."""
    return not (attack.ignores_cover or (armour <= 3 and not attack.ap))


def _cover(state: State, model: Model, aim: Aim, own: Sequence[Held]) -> str | None:
    """The rule or the piece that gives a model the Benefit of Cover."""
    if granted := [each.name for each in own if each.effect.grant == "cover"]:
        return granted[0]
    if aim.unseen:
        return "Indirect Fire"
    attackers = [m for m in state.models_of(state.unit_of(aim.model)) if m.id in state.poses]
    # One that fires as it dies is no longer among its unit's models.
    return sight.has_cover(state, list(dict.fromkeys([*attackers, aim.model])), model)


def mortal_pain(state: State, model: Model, weapon: Weapon | None = None) -> int:
    """The least die by which a model ignores a mortal wound."""
    unit = state.unit_of(model)
    context = Context(state, model.side, unit, model=model, weapon=weapon, mortal=True)
    grants = lasting.applying((h for h in lasting.held(state, unit) if h.effect.grant), context)
    traits = lasting.granted(model.profile.core, grants, False)
    return traits.get("feel no pain", Throw(plus=NEVER)).plus
