"""Scores to hit and exact chances ("Firing Modifiers", "Maximum To Hit", "Damage Procedure")."""

from enum import IntEnum

from sim.engine.odds import at_least
from sim.games.epic1.cards import Card, Mount
from sim.games.epic1.figures import FireSchema
from sim.games.epic1.schema import Options


class Stance(IntEnum):
    """How a firer's orders bear on its shots. With no orders it fires as if advancing."""

    FIRST_FIRE = 0
    SNAP_FIRE = 1
    ADVANCE = 2
    CHARGE = 3


class Posture(IntEnum):
    """How a target's orders bear on shots at it."""

    UPRIGHT = 0
    FLEEING = 1
    PRONE = 2
    IDLE = 3


class Cover(IntEnum):
    """A vehicle's cover counts as soft."""

    NONE = 0
    SOFT = 1
    HARD = 2


def needs_first_fire(mount: Mount, fire: FireSchema, options: Options) -> bool:
    always = mount.weight is not None or options.first_fire_plasma == "all"
    return not mount.titanic and (fire.plasma == "maximal" or (fire.plasma is not None and always))


def why_not(mount: Mount, fire: FireSchema, stance: Stance, options: Options) -> str:
    """What a firer's orders have against a weapon ("Infantry Orders Table"), if anything."""
    if stance <= Stance.SNAP_FIRE:
        return ""
    if needs_first_fire(mount, fire, options) or mount.weight in ("heavy", "very-heavy"):
        return "needs first fire orders"
    if stance == Stance.CHARGE and mount.weight is not None:
        allowed = mount.weight == "basic" and options.charging_infantry_fire
        return "" if allowed else "may not be fired on a charge"
    return ""


def modifiers(
    mount: Mount,
    fire: FireSchema,
    stance: Stance,
    options: Options,
    target: Card | None,
    cover: Cover,
    posture: Posture,
) -> dict[str, int]:
    """What is added to each die, by cause. A target with no card is a building."""
    # A weapon that needs first fire orders spends their bonus on its power.
    steady = stance == Stance.FIRST_FIRE and not needs_first_fire(mount, fire, options)
    causes = {
        "first fire": int(steady and not (target and target.infantry)),
        "charge": -int(stance == Stance.CHARGE),
        "elite": int(mount.elite and fire.template is None),
    }
    causes |= target_modifiers(target, cover, posture)
    return {cause: amount for cause, amount in causes.items() if amount}


def defences(target: Card) -> tuple[bool, bool, int, int]:
    """All that the odds of a shot take from its target's card."""
    return bool(target.titan), target.infantry, target.armour, target.save


def target_modifiers(target: Card | None, cover: Cover, posture: Posture) -> dict[str, int]:
    causes = {"target falls back": -int(posture == Posture.FLEEING)}
    if target is None:
        causes |= {"cover": -min(cover, 1), "building": 1}
    elif target.titan:
        causes |= {"cover": -min(cover, 1), "target stands idle": int(posture == Posture.IDLE)}
    elif not target.infantry:
        causes |= {"cover": -min(cover, 1), "armour rating": target.armour}
    elif cover == Cover.HARD:
        causes["hard cover"] = -2
    else:
        causes["soft cover"] = -int(cover == Cover.SOFT or posture == Posture.PRONE)
    return {cause: amount for cause, amount in causes.items() if amount}


def second_roll(needs: int, options: Options) -> int | None:
    """What must follow a 6 when the score needed is above 6.

    >>> [second_roll(needs, Options()) for needs in (6, 7, 8, 9, 10)]
    [None, 4, 5, 6, 6]
    """
    return min(needs - 3, 6) if needs > 6 and options.seven_plus == "second-roll" else None


def first_roll(needs: int) -> int:
    """The least first die that can hit. A 1 always misses."""
    return min(max(needs, 2), 6)


def hit_chance(needs: int, options: Options) -> float:
    return at_least(first_roll(needs)) * at_least(second_roll(needs, options) or 1)


def kill_chance(
    fire: FireSchema,
    barrels: int,
    needs: int,
    target: Card | None,
    options: Options,
    elite: int = 0,
) -> float:
    """The chance that one weapon destroys a model, or scores a critical hit on a building.

    `elite` is the part of the modifiers that following fire does without.
    """
    critical = at_least(fire.critical or 7)
    if target is None:
        lethal = critical
    elif target.infantry:
        lethal = failure_chance(target.save, fire.save)
    else:
        lethal = critical + (at_least(fire.deflect + 1) - critical) * failure_chance(target.save)
    hit, again = hit_chance(needs, options), hit_chance(needs + elite, options)
    # With following fire a hit is survived by any run of harmless hits after it, and then a miss.
    rest = (1 - again) / (1 - again * (1 - lethal)) if fire.following else 1.0
    return 1 - (1 - hit + hit * (1 - lethal) * rest) ** barrels


def pressure(fire: FireSchema, barrels: int, needs: int, options: Options) -> float:
    """A rough share of a Titan that one weapon wears away. It is only a guide for commanders."""
    hit = hit_chance(needs, options)
    hits = barrels * (hit / (1 - hit) if fire.following else hit)
    return min(hits * (0.04 + 0.12 * at_least(fire.critical or 7)), 0.9)


def failure_chance(save: int, modifier: int = 0) -> float:
    return 1 - at_least(save - modifier)
