"""What each model is worth, in victory points, and the harm that each type can do to another."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from geometry.kernels.layout import Floats
from sim.engine.odds import at_least, contest
from sim.games.epic2 import dice
from sim.games.epic2.forces import Forces, Unit
from sim.games.epic2.state import State
from sim.games.epic2.tactician import odds
from sim.games.epic2.troops import Gun, Troop
from sim.games.epic2.weapons import Rule

BAND, BANDS = 5.0, 42
"""Harm is tabled for ranges in steps of so many centimetres."""
SHIELD = 0.04
"""The share of a Titan's worth that each of its shields is."""

# How many models a template is expected to catch for each centimetre of its width.
_CATCH = 0.35
_POINTS_EACH, _LEADER = 100, 1.6
# The share of a Titan that a won combat costs it, for the weapons that do better than a plain blow.
_BLOWS: dict[Rule, float] = {"grab": 0.75, "ram": 0.7, "burner": 0.9}


class Tables(NamedTuple):
    """By one troop type, on another, and perhaps at a range. Harm is a share of one model."""

    rows: dict[Troop, int]
    fire: Floats
    wins: Floats
    """The harm that it does in one close combat."""


def death_chance(troop: Troop, modifier: int, shelter: int | None = None) -> float:
    """That a hit from the front destroys a stand or vehicle."""
    needs = troop.best_save(modifier, shelter)
    return 1.0 if needs is None else 1 - at_least(needs)


def _harm(forces: Forces, gun: Gun, target: Troop) -> float:
    fire = gun.fire
    if fire.effect in ("purge-psyker", "destroy-daemon", "wind-blast", "chainshot"):
        return 0.0
    hits = fire.dice * dice.hit_chance(
        dice.barrage_score(2 * fire.points) if fire.points else fire.to_hit or 2
    )
    hits *= 0.4 if {"one-shot", "scatters"} & gun.rules else 1.0
    if target.giant:
        return hits * (SHIELD + odds.best_aim(target, "front", fire.save, fire.damage)) / 2
    if fire.effect in ("barrage", "salvo", "flame", "bombs", "lifta-droppa", "vortex"):
        hits *= _CATCH * forces.data.templates[fire.template].width
    return hits * death_chance(target, fire.save)


@lru_cache(maxsize=4096)
def combat_harm(troop: Troop, foe: Troop, extra: int = 0, against: int = 0) -> float:
    """In one close combat, with `extra` dice for it or `against` it."""
    (own, pool), (other, theirs) = _prowess(troop), _prowess(foe)
    wins = contest(own - other, pool + extra, theirs + against)[0]
    if not foe.giant:
        return wins
    cuts = any(weapon.combat_damage for weapon in troop.mounts.values())
    share = max([0.75 if cuts else 0.55, *(s for rule, s in _BLOWS.items() if troop.fitted(rule))])
    return (share * wins + 0.25 * bool(troop.fitted("wrecker"))) / (2 if foe.gargant else 1)


def _prowess(troop: Troop) -> tuple[int, int]:
    """Its factor and its dice. A whip or a second roll is worth about 2."""
    gear = troop.mounts.values()
    edge = 2 * len(troop.fitted("whip") + troop.fitted("re-roll"))
    return troop.figures.caf + edge + sum(w.caf for w in gear), 2 + sum(w.combat_dice for w in gear)


@lru_cache(maxsize=16)
def tables_of(forces: Forces) -> Tables:
    troops = list(dict.fromkeys(unit.troop for unit in forces.roll_call))
    fire, ranges = np.zeros((len(troops), len(troops), BANDS)), BAND * (np.arange(BANDS) + 0.5)
    for row, troop in enumerate(troops):
        for mount in troop.mounts:
            modes = [
                np.outer([_harm(forces, gun, each) for each in troops], ranges <= gun.reach)
                for gun in troop.guns
                if gun.mount == mount
            ]
            fire[row] += np.max(modes, axis=0) if modes else 0.0
    wins = np.array([[combat_harm(troop, foe) for foe in troops] for troop in troops])
    return Tables({troop: row for row, troop in enumerate(troops)}, fire, wins)


def bareness(state: State, unit: Unit) -> float:
    """A factor on the tabled harm to a Titan or Gargant, for the shields that it now has."""
    return 5 / (2 + state.conditions[unit.id].shields) if unit.troop.giant else 1.0


def _rating(troop: Troop) -> float:
    """Only to share out the price of a card among its models."""
    guns = sum(
        gun.fire.dice * dice.hit_chance(gun.fire.to_hit or 4) * (1 - gun.fire.save / 3)
        for gun in troop.guns
        if gun.reach > 15
    )
    return max(0.5 + guns + troop.figures.caf / 6 + (7 - (troop.basic_save or 7)) / 10, 0.1)


@lru_cache(maxsize=16)
def _prices(forces: Forces) -> list[float]:
    """What each model's fighting is worth, by figure."""
    prices = [0.5] * len(forces.units)  # for those that come free
    for card in forces.cards.values():
        ratings = [
            unit.troop.height if unit.troop.giant else _rating(unit.troop) for unit in card.members
        ]
        for unit, rating in zip(card.members, ratings, strict=True):
            prices[unit.figure] = max(
                card.figures.points / _POINTS_EACH * rating / sum(ratings), 0.1
            )
    for unit in forces.roll_call:
        prices[unit.figure] *= _LEADER if unit.can("command") else 3 if unit.can("emplaced") else 1
    return prices


def worths(state: State) -> list[float]:
    """By figure: a model's fighting, and the points that its loss would bring nearer."""
    return _worths(state.forces, frozenset(state.fates), state.scenario.data.defender)


@lru_cache(maxsize=8)
def _worths(forces: Forces, lost: frozenset[str], defender: str | None) -> list[float]:
    found = list(_prices(forces))
    for card in forces.cards.values():
        to_go = (card.figures.break_point or 0) - sum(unit.id in lost for unit in card.members)
        share = card.figures.victory_points / to_go if to_go > 0 else 0.0
        double = 2 if defender not in (None, card.side) else 1
        for unit in card.members:
            found[unit.figure] += double * (share + forces.bounty_for(card, unit))
    return found
