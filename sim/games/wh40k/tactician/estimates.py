"""What attacks are expected to cost their target, in points."""

import math
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from geometry.kernels.layout import Floats
from sim.games.wh40k import attacks, wounds
from sim.games.wh40k.aims import NEVER, Aim, Attack, Guard, Test
from sim.games.wh40k.effects import lasting
from sim.games.wh40k.forces import Forces, Model, Profile
from sim.games.wh40k.ground import Ground
from sim.games.wh40k.state import Boon, Mark, State
from sim.games.wh40k.terms import INCH, Deed, Fate
from sim.games.wh40k.throws import Throw

MOVED, STAYED, ADVANCED, SILENT = range(4)
"""How a unit stands to shoot."""
OPEN, COVERED, BELOW = range(3)
"""How its target lies: `BELOW` is in the open, under Plunging Fire."""
FARTHEST = 60
_INCHES = np.arange(FARTHEST + 1)
_CLOSE = 12 * INCH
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


def chances(test: Test | None) -> tuple[float, float]:
    """Of a success, and of a critical one."""
    if test is None:
        return 1.0, 0.0
    once = (7 - test.needs) / 6
    tries = 1 + (1 - once if test.reroll == "any" else (test.reroll == "ones") / 6)
    return once * tries, (7 - test.critical) / 6 * tries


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
    (hit, critical), (wound, grievous) = chances(attack.hit), chances(attack.wound)
    lethal = critical * attack.lethal
    hits = hit - lethal + critical * attack.sustained.mean
    mortal = hits * grievous * attack.devastating
    unsaved = (hits * wound + lethal - mortal) * (guard.save - 1) / 6 + mortal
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
    return min(3, state.wounds_of(model)) * price(model) * (model.id not in state.fates)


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


@dataclass(frozen=True)
class Likeness:
    """All of a unit that a forecast reads, so that units which are alike in it share one."""

    forces: Forces
    squads: tuple[str, ...]
    dead: tuple[str, ...]
    marks: tuple[Mark, ...]
    stamps: tuple[object, ...]
    boons: list[Boon] = field(compare=False)
    ground: Ground = field(compare=False)


def likeness(state: State, unit: str) -> Likeness:
    side, squads = state.side_of(unit), state.squads_of(unit)
    boons = [b for b in state.boons if b.unit == unit or (b.unit is None and b.side == side)]
    return Likeness(
        state.forces,
        tuple(squad.id for squad in squads),
        tuple(squad.id for squad in squads if not state.living(squad)),
        tuple(m for m in state.marks if m.on == unit or (not m.on and m.side == side)),
        tuple((b.side, b.unit, b.bearer, *map(id, b.effects)) for b in boons),
        boons,
        state.ground,
    )


class Power(NamedTuple):
    fire: Floats
    """By how the unit stands, how the target lies, and inches."""
    melee: float


@lru_cache(maxsize=8192)
def forecast(ours: Likeness, theirs: Likeness) -> dict[tuple[str, Profile], Power]:
    """What each kind of model in a unit would do to another unit, on a bare table."""
    forces = ours.forces
    state = State(forces, ours.ground, forces.empty_board)
    for each in (ours, theirs):
        state.leaders |= dict(zip(each.squads, each.squads[1:], strict=False))
        state.led |= {each.squads[0]} if len(each.squads) > 1 and not each.dead else set()
        state.fates |= {m.id: Fate.SHOT for name in each.dead for m in forces.squads[name].models}
        state.marks |= dict.fromkeys(each.marks, "battle")
        state.boons += each.boons
    kinds = {(model.squad, model.profile): model for model in state.models_of(ours.squads[0])}
    return {kind: _power(state, model, theirs.squads[0]) for kind, model in kinds.items()}


def _power(state: State, model: Model, target: str) -> Power:
    unit, victim = state.unit_of(model), victim_of(state, target)
    held = lasting.held(state, unit)
    guns: dict[tuple[bool, str], Floats] = {}
    blades: dict[str, float] = {}

    def worth(aim: Aim, deed: Deed) -> list[float]:
        """For each way that the target may lie."""
        state.deeds = {(unit, deed)}
        attack = attacks.attack_of(state, aim)
        guard = attacks.guard_of(state, victim, aim, attack._replace(ignores_cover=True))
        armour = victim.profile.figures.save
        helps = not (attack.ignores_cover or (armour <= 3 and not attack.ap))
        ward = victim.profile.core.get("invulnerable", Throw(plus=NEVER)).plus
        saves = (
            guard.save,
            max(min(guard.save, armour - attack.ap - helps), 2),
            min(guard.save + (not guard.invulnerable), ward),
        )
        risk = attack.hazardous * overheating(state, model) / 6
        return [mean_harm(attack, guard._replace(save=save), victim) - risk for save in saves]

    for weapon in model.profile.weapons:
        aim = Aim(model, weapon, target, victim, 0.0, focused=True)
        if weapon.melee:
            hand = weapon.id * ("extra attacks" in weapon.traits)
            blades[hand] = max(blades.get(hand, 0.0), worth(aim, Deed.CHARGED)[0])
            continue
        traits, table = attacks.abilities_of(state, model, weapon, held), _no_fire()
        near = weapon.range / 2 if traits.keys() & {"rapid fire", "melta"} else _CLOSE
        for reach in sorted({weapon.range, min(near, weapon.range)}, reverse=True):
            within, aim = reach / INCH + 0.01 >= _INCHES, aim._replace(distance=reach)
            moved = worth(aim, Deed.MOVED)
            stayed = worth(aim, Deed.STAYED) if "heavy" in traits else moved
            rows = [moved, stayed, moved if "assault" in traits else [0.0] * 3, [0.0] * 3]
            table[:, :, within] = np.array(rows)[:, :, None]
        key = "pistol" in traits and not model.profile.large, weapon.id
        guns[key] = np.maximum(guns.get(key, 0.0), table)
    pistols, others = (
        sum((table for key, table in guns.items() if key[0] == kind), _no_fire())
        for kind in (True, False)
    )
    return Power(np.maximum(pistols, others), sum(blades.values()))


def _no_fire() -> Floats:
    return np.zeros((4, 3, FARTHEST + 1))
