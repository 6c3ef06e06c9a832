"""Putting a part on a Titan, and taking one off ("Spare Parts", "Points Costs").

A part is named as in a design, such as "las-cannon 3" or "cobra"; or it is one of `SYSTEMS`.
"""

from typing import get_args

from sim.engine.errors import IllegalAnswerError
from sim.games.epic1.campaign.forge import Forge
from sim.games.epic1.campaign.roster import Titan
from sim.games.epic1.figures import MOST_SHIELDS, Device, TitanSchema, most_of
from sim.games.epic1.titans import design
from sim.games.epic1.titans.chassis import MOUNTS, Part
from terrain.spelling import spelt_as
from terrain.validation import unknown

SHIELD, MIND = "void-shield", str(Part.MIND)
DEVICES: tuple[str, ...] = get_args(Device)
SYSTEMS = (SHIELD, MIND, *DEVICES)
"""The parts that take no mount."""
RULE = "Spare Parts"


def name_of(fitting: design.Fitting) -> str:
    return f"{fitting.name} {fitting.barrels}".removesuffix(" 1")


def spelt(forge: Forge, given: str) -> str:
    """A part's standard name."""
    if (part := spelt_as(given, SYSTEMS)) in SYSTEMS:
        return part
    try:
        return name_of(design.fitting(MOUNTS[0], given.strip(), forge.rules.weapons))
    except ValueError:
        weapons = [name for name, weapon in forge.rules.weapons.items() if weapon.cost is not None]
        fault = unknown("part", given, [*SYSTEMS, *weapons])
        raise IllegalAnswerError(RULE, fault) from None


def held(forge: Forge, titan: TitanSchema, mount: Part) -> list[str]:
    return [name_of(each) for each in forge.fittings(titan) if each.part is mount]


def _guns(forge: Forge, titan: TitanSchema) -> set[tuple[Part, str]]:
    return {(each.part, name_of(each)) for each in forge.fittings(titan) if not each.weapon.missile}


def rearmed(forge: Forge, titan: Titan, mount: Part, weapons: list[str]) -> TitanSchema:
    """With other weapons on one mount. A printed speed holds only for the printed guns."""
    changed = titan.design.model_copy(update={mount.replace("-", "_"): weapons})
    as_printed = _guns(forge, changed) == _guns(forge, titan.pattern)
    return changed.model_copy(update={"speed": titan.pattern.speed if as_printed else None})


def fitted(forge: Forge, titan: Titan, part: str, mount: Part | None = None) -> Titan:
    """A Titan with one more part. With no mount named, a weapon goes on the first that takes it."""
    now, fault = titan.design, ""
    if mount and part in SYSTEMS:
        fault = f"does not carry {part} on a mount"
    elif part == MIND:
        fault = "has its mind impulse units" * titan.has_mind
    elif part == SHIELD:
        fault = f"has {MOST_SHIELDS} void shields, the limit" * (now.shields >= MOST_SHIELDS)
        now = now.model_copy(update={"shields": now.shields + 1})
    elif part in DEVICES:
        full = sum(each == part for each in now.devices) >= most_of(part)
        fault = f"has no room for another {part}" * full
        now = now.model_copy(update={"devices": [*now.devices, part]})
    else:
        for place in [mount] if mount else sorted(MOUNTS, key=lambda m: bool(held(forge, now, m))):
            try:
                now, fault = rearmed(forge, titan, place, [*held(forge, now, place), part]), ""
                break
            except ValueError as error:
                why = str(error).partition(": ")[2]
                fault = f"cannot take it on its {place.words}: that {why}" if mount else ""
                fault = fault or f"has no mount free for {part}"
    if fault:
        raise IllegalAnswerError(RULE, f"{titan.id} {fault}")
    return titan.model_copy(update={"design": now, "has_mind": titan.has_mind or part == MIND})


def stripped(forge: Forge, titan: Titan, part: str, mount: Part | None = None) -> TitanSchema:
    """A Titan without one of its weapons or missiles."""
    if part in SYSTEMS:
        raise IllegalAnswerError(RULE, "only weapons and missiles come off a Titan in service")
    for place in [mount] if mount else MOUNTS:
        if part in (weapons := held(forge, titan.design, place)):
            return rearmed(forge, titan, place, [each for each in weapons if each != part])
    where = f" on its {mount.words}" if mount else ""
    raise IllegalAnswerError(RULE, f"{titan.id} has no {part}{where}")


def price(forge: Forge, titan: Titan, part: str, mount: Part | None = None) -> int:
    """What a part adds to the battle rating; but a fifth of that rating for a mind.

    A device is priced on the Titan at its best, or stripping it first would make one free.
    """
    before = forge.rating(titan.design)
    added = forge.rating(fitted(forge, titan, part, mount).design) - before
    if part in DEVICES:
        best = forge.rating(titan.pattern) // (design.MULTIPLIER + len(titan.pattern.devices))
        return max(added, best)
    return round(before / 5) if part == MIND else added
