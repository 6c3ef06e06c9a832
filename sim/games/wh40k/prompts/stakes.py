"""What hangs on a roll or an allocation, in the words that a person needs to decide it."""

from sim.engine.words import counted
from sim.games.wh40k import attacks, charges
from sim.games.wh40k.aims import NEVER, Blow
from sim.games.wh40k.chances import totals
from sim.games.wh40k.effects import lasting
from sim.games.wh40k.effects.occasions import Occasion, Roll
from sim.games.wh40k.forces import Model
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import inches
from sim.games.wh40k.throws import Throw


def _charge_score(state: State, unit: str, targets: tuple[str, ...]) -> int | None:
    """What the dice themselves must come to, by the straight line."""
    least = charges.least_move(state, unit, targets)
    return None if least is None else max(least - lasting.modifier(state, unit, "charge"), 2)


def _chance(score: int) -> str:
    chance = sum(share for total, share in totals(Throw(2)).items() if total >= score)
    return f"{score}+ on 2D6, {chance:.0%}"


def of_charge(state: State, unit: str, target: str) -> str:
    away, score = inches(state.distance(unit, target)), _charge_score(state, unit, (target,))
    return f"{away} away" + (f": {_chance(score)}" if score else "")


def of_roll(state: State, unit: str, roll: Roll) -> tuple[str, str]:
    """How the dice fell, and what they are for."""
    dice, about = " ".join(map(str, sorted(roll.dice))), ""
    if roll.blow:
        about = of_harm(state, roll.blow)
    if roll.needs:
        return f"{dice}, needing {roll.needs}+", about
    total = sum(roll.dice)
    fell = f"{' + '.join(map(str, roll.dice))} = {total}" if roll.dice[1:] else dice
    if roll.targets and (score := _charge_score(state, unit, roll.targets)):
        foes = " and ".join(map(state.name_of, roll.targets))
        verdict = f'It is {score - total}" short of' if total < score else "It is enough for"
        return f"{fell}, needing {score}+", f"{verdict} a straight line to {foes}: {_chance(score)}"
    return fell, about


def purpose_of(occasion: Occasion) -> dict[str, object]:
    """Who rolls for what, for one who is to type the dice in."""
    if not (roll := occasion.roll):
        return {}
    told: dict[str, object] = {"event": f"{roll.kind} roll", "detachment": occasion.unit}
    if roll.blow and occasion.model:
        told |= {"model": occasion.model.id, "weapon": roll.blow.aim.weapon.name}
    return told | ({"needs": roll.needs} if roll.needs else {})


def of_harm(state: State, harm: Blow | str) -> str:
    if isinstance(harm, str):
        return harm
    (model, weapon, target, *_), attack = harm.aim, harm.attack
    name = weapon.name + f" ({weapon.mode})" * bool(weapon.mode)
    damage = attack.damage._replace(plus=attack.damage.plus + attack.bonus)
    figures = "Devastating Wounds" if harm.mortal else f"AP {attack.ap}"
    more = f" · {counted(harm.behind, 'more wound')} to come" * bool(harm.behind)
    return f"{name} of {model.squad} at {target}: {figures}, Damage {damage}{more}"


def of_victim(state: State, model: Model, harm: Blow | str | None) -> str:
    told = f"{state.wounds_of(model)} of {model.profile.figures.wounds} wounds"
    if not isinstance(harm, Blow) or harm.mortal:
        return told
    guard = attacks.guard_of(state, model, harm.aim, harm.attack)
    why = " invulnerable" if guard.invulnerable else " in cover" * bool(guard.cover)
    return f"{told} · " + (f"save {guard.save}+{why}" if guard.save < NEVER else "no save")
