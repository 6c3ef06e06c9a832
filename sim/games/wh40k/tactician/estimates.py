"""What attacks are expected to cost their target, in points."""

import math
from collections import Counter
from functools import lru_cache

from sim.games.wh40k import attacks, hazards, wounds
from sim.games.wh40k.aims import Aim, Attack, Guard
from sim.games.wh40k.chances import mean_wounds
from sim.games.wh40k.forces import Forces, Model
from sim.games.wh40k.state import State

_SNIPING = 1.5
"""A Leader is worth more than its points, for what it gives its unit."""


def price(model: Model) -> float:
    """Of one of its wounds. A model that was given no points is judged by its Toughness."""
    figures = model.profile.figures
    return model.points / figures.wounds or 2.0 * figures.toughness


@lru_cache(maxsize=8)
def army_size(forces: Forces) -> float:
    return sum(price(model) * model.profile.figures.wounds for model in forces.roll_call) / 2


def capped(harm: float, worth: float) -> float:
    """What is left of some expected harm, once the luck that would overkill is taken off."""
    return harm / math.cbrt(1 + (harm / worth) ** 3) if worth and harm > 0 else 0.0


def bite(attack: Attack, guard: Guard, victim: Model) -> float:
    """The wounds that one unsaved attack takes, without those that it wastes."""
    throw, most = attack.damage, victim.profile.figures.wounds
    if most == 1:
        return (guard.pain - 1) / 6
    faces = [throw.score([die] * throw.dice) for die in (range(1, 7) if throw.dice else (1,))]
    rolls = [guard.damage(face, attack) for face in faces]
    taken = (min(n, most) if most > 6 else most / math.ceil(most / n) for n in rolls)
    return sum(taken) / len(rolls) * (guard.pain - 1) / 6


def mean_harm(attack: Attack, guard: Guard, victim: Model) -> float:
    plain, devastating = mean_wounds(attack)
    unsaved = plain * (guard.save - 1) / 6 + devastating
    return attack.attacks.mean * unsaved * bite(attack, guard, victim) * price(victim)


def victim_of(state: State, unit: str) -> Model:
    """The model that is likeliest to take the next attack."""
    return wounds.open_to(state, unit)[0]


def appraise(state: State, aim: Aim) -> tuple[float, float]:
    """What an attack would cost the enemy as things stand, and what it risks if it is Hazardous."""
    attack, victim = attacks.attack_of(state, aim), victim_of(state, aim.target)
    harm = mean_harm(attack, attacks.guard_of(state, victim, aim, attack), victim)
    if attack.precision and aim.target in state.led:
        hero = state.models_of(aim.target)[-1]
        guard = attacks.guard_of(state, hero, aim, attack)
        harm = max(harm, _SNIPING * mean_harm(attack, guard, hero))
    return harm, attack.hazardous * overheating(state, aim.model) / 6


def overheating(state: State, model: Model) -> float:
    """What a failed Hazardous test costs. It costs nothing to one that is already dying."""
    return (
        min(hazards.MORTAL_WOUNDS, state.wounds_of(model))
        * price(model)
        * (model.id not in state.fates)
    )


def harm(state: State, unit: str, target: str, melee: bool) -> float:
    """What a whole unit would do to another from where it stands, if it saw or reached it."""
    models, mark = state.models_of(unit), victim_of(state, target)
    distance = 0.0 if melee else state.distance(unit, target)
    kinds, total = {(m.squad, m.profile): m for m in models}, 0.0
    for kind, count in Counter((m.squad, m.profile) for m in models).items():
        model = kinds[kind]
        hands: dict[str, float] = {}
        for weapon in model.profile.weapons:
            if weapon.melee == melee and distance <= weapon.range:
                aim = Aim(model, weapon, target, mark, distance, closest=True, focused=True)
                alone = "extra attacks" not in weapon.traits if melee else "pistol" in weapon.traits
                hand = "" if alone else weapon.id
                hands[hand] = max(hands.get(hand, 0.0), appraise(state, aim)[0])
        spare = hands.pop("", 0.0)
        rest = sum(hands.values())
        total += count * (rest + spare if melee or model.profile.large else max(rest, spare))
    return total
