"""What one unit would do to another at every range, worked out once and kept."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from geometry.kernels.layout import Floats
from sim.games.wh40k import attacks
from sim.games.wh40k.aims import NEVER, Aim
from sim.games.wh40k.effects import lasting
from sim.games.wh40k.effects.grammar import as_asked, terms_in
from sim.games.wh40k.effects.schema import Effect
from sim.games.wh40k.forces import Forces, Model, Profile
from sim.games.wh40k.ground import Ground
from sim.games.wh40k.state import Boon, Mark, State
from sim.games.wh40k.tactician.estimates import mean_harm, overheating, victim_of
from sim.games.wh40k.terms import INCH, Deed, Fate
from sim.games.wh40k.throws import Throw
from sim.games.wh40k.traits import is_of_weapons, trait

MOVED, STAYED, ADVANCED, SILENT, WATCHING = range(5)
"""How a unit stands to shoot. On overwatch it hits only on a 6."""
OPEN, COVERED, BELOW = range(3)
"""How its target lies: `BELOW` is in the open, under Plunging Fire."""
FARTHEST = 60
_INCHES = np.arange(FARTHEST + 1)
_OF_WEAPONS = ("attacks", "skill", "strength", "ap", "damage")
_CLOSE = 12 * INCH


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


def _counts(effect: Effect, attacking: bool) -> bool:
    """Whether a lasting effect bears on a unit's attacks; or else on attacks against it."""
    if effect.grant:
        return attacking == is_of_weapons(trait(effect.grant)[0])
    if effect.incoming or "save" in (effect.stat, effect.roll):
        return not attacking
    return attacking and (effect.stat in _OF_WEAPONS or effect.roll in ("hit", "wound", "any"))


def likeness(state: State, unit: str, attacking: bool) -> Likeness:
    side, squads, modes = state.side_of(unit), state.squads_of(unit), state.forces.data.modes
    effects = [h.effect for h in lasting.held(state, unit) if _counts(h.effect, attacking)]
    terms = terms_in(condition for effect in effects for condition in effect.only)
    asked = {text for t in terms for word in t.words for text in (word, f"{t.name} {word}")}
    boons = [
        boon
        for boon in state.boons
        if lasting.is_on(boon, unit, side)
        if (boon.mode and as_asked(boon.mode) in asked)
        or any(_counts(e, attacking) for e in (modes[boon.mode] if boon.mode else boon).effects)
    ]
    army = [m for m in state.marks if not m.on and m.side == side and m.tag in asked]
    own = [m for m in state.marks if m.on == unit and (not attacking or m.tag in asked)]
    return Likeness(
        state.forces,
        tuple(squad.id for squad in squads),
        tuple(squad.id for squad in squads if not state.living(squad)),
        (*army, *own),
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
        helps = attacks.cover_helps(attack, armour)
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
            snap = 1.0 if "torrent" in traits else 1 / max(7 - (weapon.figures.skill or 6), 1)
            rows = np.array([moved, stayed, moved, moved, moved])
            rows[ADVANCED:] *= np.array([["assault" in traits], [0], [snap]])
            table[:, :, within] = rows[:, :, None]
        key = "pistol" in traits and not model.profile.large, weapon.id
        guns[key] = np.maximum(guns.get(key, 0.0), table)
    pistols, others = (
        sum((table for key, table in guns.items() if key[0] == kind), _no_fire())
        for kind in (True, False)
    )
    return Power(np.maximum(pistols, others), sum(blades.values()))


def _no_fire() -> Floats:
    return np.zeros((5, 3, FARTHEST + 1))
