"""The attack sequence: hit, wound, allocate, save and damage. Like attacks are rolled together."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking
from sim.games.wh40k import attacks, hazards, reports, rolls, sight, wounds
from sim.games.wh40k.aims import NEVER, Aim, Attack, Blow, Guard
from sim.games.wh40k.effects import offers
from sim.games.wh40k.effects.occasions import Occasion
from sim.games.wh40k.forces import Model
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import Fate


@dataclass
class Batch:
    """One squad's attacks with like weapons against one unit, and how they have fared."""

    attack: Attack
    aims: list[Aim] = field(default_factory=list)
    tally: Counter[str] = field(default_factory=Counter)
    devastating: list[Aim] = field(default_factory=list)
    kills: list[Aim] = field(default_factory=list)


def resolve(
    state: State, clerk: Clerk, unit: str, aims: Sequence[Aim], waits: bool = False
) -> Asking[None]:
    """Make a unit's attacks, a target at a time. If it `waits`, failed Hazardous tests are owed."""
    targets = list(dict.fromkeys(aim.target for aim in aims))
    dying = {aim.model for aim in aims if aim.model.id in state.fates}
    yield from offers.announce(state, clerk, Occasion("aimed", unit, targets=targets))
    sorted_out: dict[tuple[object, ...], Batch] = {}
    for aim in sorted(aims, key=lambda aim: targets.index(aim.target)):
        attack = attacks.attack_of(state, aim._replace(focused=len(targets) == 1))
        key = (aim.target, aim.model.squad, aim.weapon.type, aim.weapon.mode, attack, aim.unseen)
        sorted_out.setdefault(key, Batch(attack)).aims.append(aim)
    batches = list(sorted_out.values())
    # Measured now, before any of the targets is removed.
    proofs = {aim: reports.ruling(state, aim, b.attack) for b in batches for aim in b.aims}
    names = {target: state.name_of(target) for target in targets}
    for batch in batches:
        if state.models_of(batch.aims[0].target):
            hits, lethal = yield from _hit(state, clerk, batch, proofs)
            scored = yield from _wound(state, clerk, batch, hits, lethal)
            for n, aim in enumerate(scored, 1):
                blow = Blow(aim, batch.attack, False, len(scored) - n)
                yield from _inflict(state, clerk, batch, blow)
        if not batch.devastating:
            reports.batch(state, clerk, batch.aims, batch.tally, names[batch.aims[0].target])
    for batch in (each for each in batches if each.devastating):
        for n, aim in enumerate(batch.devastating, 1):
            blow = Blow(aim, batch.attack, True, len(batch.devastating) - n)
            yield from _inflict(state, clerk, batch, blow)
        reports.batch(state, clerk, batch.aims, batch.tally, names[batch.aims[0].target])
    risks = [a for b in batches if b.attack.hazardous for a in b.aims if a.model not in dying]
    yield from hazards.take_test(state, clerk, unit, risks, waits)
    yield from wounds.settle(state, clerk)
    hit, bereft = ([b.aims[0].target for b in batches if b.tally[n]] for n in ("hits", "slain"))
    kills = [aim for batch in batches for aim in batch.kills]
    occasion = Occasion("attacked", unit, None, targets, hit, bereft, kills)
    yield from offers.announce(state, clerk, occasion)


def _hit(
    state: State, clerk: Clerk, batch: Batch, proofs: dict[Aim, dict[str, object]]
) -> Asking[tuple[list[Aim], list[Aim]]]:
    """The hits that must roll to wound, and the Lethal Hits that need not."""
    attack, test, lead = batch.attack, batch.attack.hit, batch.aims[0].model
    counts, blow = [], Blow(batch.aims[0], attack)
    for aim in batch.aims:
        rolled = yield from rolls.total(state, clerk, aim.model, "attacks", attack.attacks, blow)
        counts.append(attack.attacks.score(rolled))
    dice: list[int] = []
    if test:
        dice = yield from rolls.each(
            state, clerk, lead, "hit", sum(counts), test.needs, test.reroll, blow
        )
    hits: list[Aim] = []
    lethal: list[Aim] = []
    for aim, count in zip(batch.aims, counts, strict=True):
        own, dice = dice[:count], dice[count:]
        scored = sum(die >= test.needs for die in own) if test else count
        criticals = sum(die >= test.critical for die in own) if test else 0
        # Extra hits are not themselves critical.
        scored += sum(rolls.plain(clerk, attack.sustained) for _ in range(criticals))
        lethal += [aim] * (criticals * attack.lethal)
        hits += [aim] * (scored - criticals * attack.lethal)
        event = "fought" if aim.weapon.melee else "fired"
        clerk.write(event, state.turn, **proofs[aim], attacks=count, dice=own, hits=scored)
    batch.tally.update(attacks=sum(counts), hits=len(hits) + len(lethal))
    return hits, lethal


def _wound(
    state: State, clerk: Clerk, batch: Batch, hits: list[Aim], lethal: list[Aim]
) -> Asking[list[Aim]]:
    """The wounds that may be saved. Devastating Wounds are put by until the last."""
    attack, test, lead = batch.attack, batch.attack.wound, batch.aims[0]
    dice = yield from rolls.each(
        state, clerk, lead.model, "wound", len(hits), test.needs, test.reroll, Blow(lead, attack)
    )
    scored = list(lethal)
    for aim, die in zip(hits, dice, strict=True):
        if attack.devastating and die >= test.critical:
            batch.devastating.append(aim)
        elif die >= test.needs:
            scored.append(aim)
    batch.tally["wounds"] = len(scored) + len(batch.devastating)
    if hits or lethal:
        reports.wound_roll(state, clerk, lead, attack, dice, len(lethal), len(batch.devastating))
    return scored


def _inflict(state: State, clerk: Clerk, batch: Batch, blow: Blow) -> Asking[None]:
    aim, attack, mortal, _ = blow
    if not (victim := (yield from _allocate(state, blow))):
        return
    if mortal:
        yield from offers.announce(state, clerk, Occasion("mortal-wound", aim.target, model=victim))
    guard = attacks.guard_of(state, victim, aim, attack)
    if not mortal and (yield from _save(state, clerk, victim, blow, guard)):
        batch.tally["saved"] += 1
        return
    rolled = yield from rolls.total(state, clerk, aim.model, "damage", attack.damage, blow)
    damage = guard.damage(attack.damage.score(rolled), attack)
    pain = guard.mortal_pain if mortal else guard.pain
    fate = Fate.SLAIN if aim.weapon.melee else Fate.SHOT
    lost = yield from wounds.hurt(state, clerk, victim, damage, pain, fate, aim.model)
    batch.tally.update(damage=lost, slain=int(victim.id in state.fates))
    batch.kills += [aim] * (victim.id in state.fates)


def _allocate(state: State, blow: Blow) -> Asking[Model | None]:
    """The defender chooses, unless Precision lets the attacker pick out a Character."""
    aim, attack, unit = blow.aim, blow.attack, blow.aim.target
    if attack.precision and unit in state.led:
        seen = [m for m in state.models_of(unit) if sight.sees(state, aim.model, m)]
        heroes = [model for model in seen if "character" in model.profile.keywords]
        if heroes and wounds.open_to(state, unit) != heroes:
            options = [*(hero.id for hero in heroes), None]
            asking = wounds.victim(aim.model.side, "precision", unit, options, "Precision", blow)
            if name := (yield from asking):
                state.struck.add(name)
                return state.forces.models[name]
    return (yield from wounds.allocate(state, unit, blow))


def _save(state: State, clerk: Clerk, model: Model, blow: Blow, guard: Guard) -> Asking[bool]:
    """No die is rolled for a save that cannot be made."""
    aim, attack, count = blow.aim, blow.attack, int(guard.save < NEVER)
    dice = yield from rolls.each(state, clerk, model, "save", count, guard.save, blow=blow)
    saved = any(die >= guard.save for die in dice)
    fields = {"model": model.id, "by": aim.model.id, "weapon": aim.weapon.type}
    why = {"ap": attack.ap, "cover": guard.cover, "invulnerable": guard.invulnerable}
    clerk.write("save", state.turn, **fields, **why, needs=guard.save, dice=dice, saved=saved)
    return saved
