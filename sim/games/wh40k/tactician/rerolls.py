"""What it is worth, in points, to roll a die again."""

from collections.abc import Sequence

from sim.games.wh40k import attacks
from sim.games.wh40k.aims import Aim
from sim.games.wh40k.chances import success
from sim.games.wh40k.effects.occasions import Occasion
from sim.games.wh40k.tactician import estimates, fighting
from sim.games.wh40k.tactician.outlook import Outlook
from sim.games.wh40k.tactician.scoring import charge_chance
from sim.games.wh40k.terms import ENGAGEMENT, INCH, Phase


def is_trifling(occasion: Occasion) -> bool:
    """Whether no later roll of this activation is likely to matter more than this one."""
    model, roll = occasion.model, occasion.roll
    if not (model and roll and roll.kind in ("hit", "wound", "save")) or model.profile.large:
        return False
    return not any(w.damage.dice or "hazardous" in w.traits for w in model.profile.weapons)


def worth_of_reroll(
    outlook: Outlook, occasion: Occasion, fixed: bool, targets: Sequence[str]
) -> float:
    """Of rolling again, or of a die that is `fixed` at 6."""
    state, roll, model = outlook.state, occasion.roll, occasion.model
    assert roll
    assert model
    chance = 1.0 if fixed else (7 - (roll.needs or 7)) / 6
    better = 6 - min(roll.dice) if fixed else 3.5 * len(roll.dice) - sum(roll.dice)
    targets = [target for target in targets if state.on_table(target)]
    match roll.kind:
        case "save":
            return (
                chance
                * min(state.wounds_of(model), 3 if model.profile.large else 1.5)
                * estimates.price(model)
            )
        case "hazardous":
            return chance * estimates.overheating(state, model)
        case "desperate-escape":
            return chance * state.wounds_of(model) * estimates.price(model)
        case "advance":
            return better * 0.01 * outlook[occasion.unit].points
        case "reanimation":
            return better * estimates.price(model) / 2
        case "charge" if targets:
            group, foe = outlook[occasion.unit], outlook[targets[0]]
            gap = state.distance(group.name, foe.name)
            short = sum(roll.dice) * INCH < gap - ENGAGEMENT
            return (
                short * float(charge_chance(gap)) * fighting.worth_of_charge(outlook, group, foe)
                or -1.0
            )
    weapons = [w for w in model.profile.weapons if w.melee == (state.phase is Phase.FIGHT)]
    if roll.kind in ("damage", "attacks"):
        weapons = [weapon for weapon in weapons if getattr(weapon, roll.kind).dice]
    if not (targets and weapons):
        return 0.0
    victim = estimates.victim_of(state, targets[0])
    weapon = max(weapons, key=lambda weapon: weapon.damage.mean)
    aim = Aim(model, weapon, targets[0], victim, state.distance(state.unit_of(model), targets[0]))
    attack = attacks.attack_of(state, aim)
    guard = attacks.guard_of(state, victim, aim, attack._replace(ignores_cover=True))
    if roll.kind == "damage":
        room = state.wounds_of(victim) - weapon.damage.score(roll.dice)
        return min(better, room * 0.7) * estimates.price(victim)
    each = estimates.mean_harm(attack, guard, victim) / attack.attacks.mean
    if roll.kind == "attacks":
        return better * each
    each /= success(attack.hit)[0]
    return chance * each / (success(attack.wound)[0] if roll.kind == "wound" else 1)
