"""The exact odds of a volley, and a quick rate of losses for weighing targets.

The defender is taken to allocate in `queue_of`'s order, and the attacker to use Precision
wherever it can. No stratagem is used once the dice are rolling, and each model's defence stays as
it was at the start.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from geometry.kernels.layout import Floats
from sim.games.wh40k import attacks, sight
from sim.games.wh40k.aims import Aim, Attack, Guard
from sim.games.wh40k.chances import Chances, losses_from, mean_wounds, totals, wounds_from
from sim.games.wh40k.forces import Model
from sim.games.wh40k.state import State

Health: TypeAlias = tuple[int, ...]
"""The wounds that each model of a queue has left."""


class Salvo(NamedTuple):
    """One weapon's attacks, with the defence of each model of a queue against them."""

    attack: Attack
    guards: tuple[Guard, ...]
    picks: tuple[int, ...] = ()
    """The places in the queue that Precision puts first."""


class Odds(NamedTuple):
    """The chance of each number, from none up to all that the unit has."""

    slain: tuple[float, ...]
    wounds: tuple[float, ...]


class Mean(NamedTuple):
    wounds: float
    slain: float


def queue_of(state: State, unit: str) -> list[Model]:
    """A unit's models as they are allocated to: any that is hurt first, and its Leader last."""

    def place(model: Model) -> tuple[bool, bool]:
        leads = unit in state.led and "character" in model.profile.keywords
        return leads, not (model.id in state.lost or model.id in state.struck)

    return sorted(state.models_of(unit), key=place)


def volley(state: State, aims: Sequence[Aim], focused: bool = True) -> Odds:
    """The odds of one unit's attacks against one other. Unless `focused`, it has other targets."""
    if len(targets := {aim.target for aim in aims}) != 1:
        raise ValueError(f"the odds are for attacks on one unit, not on {len(targets)}")
    queue, batches = queue_of(state, aims[0].target), dict[object, list[Salvo]]()
    for aim in aims:
        attack = attacks.attack_of(state, aim._replace(focused=focused))
        guards = tuple(attacks.guard_of(state, model, aim, attack) for model in queue)
        precise = attack.precision and aim.target in state.led
        heroes = (n for n, m in enumerate(queue) if precise and "character" in m.profile.keywords)
        picks = tuple(n for n in heroes if sight.sees(state, aim.model, queue[n]))
        # Like attacks are rolled together, in the place of the first of them.
        like = aim.model.squad, aim.weapon.type, aim.weapon.mode, attack, aim.unseen
        batches.setdefault(like, []).append(Salvo(attack, guards, picks))
    salvoes = [salvo for batch in batches.values() for salvo in batch]
    return odds_of(salvoes, tuple(map(state.wounds_of, queue)))


def odds_of(salvoes: Sequence[Salvo], health: Health) -> Odds:
    """Each wounding attack is a step of a Markov chain over the healths that a queue can reach.

    Devastating Wounds wait until the end, so `chances` has an axis for each lot of them, which
    counts how many are waiting, and a last axis for health.
    """
    healths = _reachable(health, {salvo.picks for salvo in salvoes})
    chances, waiting = np.eye(1, len(healths))[0], list[Floats]()
    for n, salvo in enumerate(salvoes):
        if n == 0 or salvo != salvoes[n - 1]:
            steps = _steps(salvo, healths)
            mortal = _chain(salvo, healths, devastating=True) if len(steps) > 1 else None
            if mortal is not None and not (waiting and np.array_equal(mortal, waiting[-1])):
                chances, waiting = chances[..., None, :], [*waiting, mortal]
        chances = _after(chances, steps, totals(salvo.attack.attacks))
    for mortal in waiting:
        rows, chances = chances[:-1], chances[-1]
        for row in rows[::-1]:
            chances = chances @ mortal + row
    left = np.array(list(healths))
    slain = np.bincount((left == 0).sum(axis=1), chances, len(health) + 1)
    wounds = np.bincount(sum(health) - left.sum(axis=1), chances, sum(health) + 1)
    return Odds(tuple(slain.tolist()), tuple(wounds.tolist()))


def _victim(health: Health, picks: tuple[int, ...]) -> int | None:
    return next((n for n in (*picks, *range(len(health))) if health[n]), None)


def _hurt(health: Health, victim: int, damage: int) -> Health:
    return (*health[:victim], max(health[victim] - damage, 0), *health[victim + 1 :])


def _reachable(health: Health, pickings: set[tuple[int, ...]]) -> dict[Health, int]:
    """Each with its number. The first is the one given."""
    found, waiting = {health: 0}, [health]
    for now in waiting:
        for victim in (_victim(now, picks) for picks in sorted(pickings)):
            if victim is not None and (then := _hurt(now, victim, 1)) not in found:
                found[then] = len(found)
                waiting.append(then)
    return found


def _chain(salvo: Salvo, healths: dict[Health, int], devastating: bool) -> Floats:
    """The chance that one wounding attack takes the queue from each health to each."""
    losses = [losses_from(salvo.attack, guard, devastating) for guard in salvo.guards]
    chain = np.zeros((len(healths),) * 2)
    for health, row in healths.items():
        if (victim := _victim(health, salvo.picks)) is None:
            chain[row, row] = 1.0
            continue
        for damage, chance in losses[victim].items():
            chain[row, healths[_hurt(health, victim, damage)]] += chance
    return chain


def _steps(salvo: Salvo, healths: dict[Health, int]) -> Floats:
    """The chain of one whole attack, in parts by how many Devastating Wounds it puts by."""
    wounds, chain = wounds_from(salvo.attack), _chain(salvo, healths, devastating=False)
    steps = np.zeros((max(later for _, later in wounds) + 1, *chain.shape))
    for (now, later), chance in wounds.items():
        steps[later] += chance * np.linalg.matrix_power(chain, now)
    return steps


def _after(chances: Floats, steps: Floats, counts: Chances) -> Floats:
    """After some number of like attacks."""
    if room := max(counts) * (len(steps) - 1):
        chances = np.pad(chances, [*[(0, 0)] * (chances.ndim - 2), (0, room), (0, 0)])
    found = counts.get(0, 0.0) * chances
    for count in range(1, max(counts) + 1):
        before, chances = chances, chances @ steps[0]
        for later, step in enumerate(steps[1:], 1):
            chances[..., later:, :] += before[..., :-later, :] @ step
        found += counts.get(count, 0.0) * chances
    return found


def mean(state: State, aim: Aim, attack: Attack | None = None) -> Mean:
    """`mean_of` for one weapon, against the model that would be first to suffer."""
    attack = attack or attacks.attack_of(state, aim)
    first, *rest = queue_of(state, aim.target)
    wounds = first.profile.figures.wounds if rest else state.wounds_of(first)
    return mean_of(attack, attacks.guard_of(state, first, aim, attack), wounds)


def mean_of(attack: Attack, guard: Guard, wounds: int) -> Mean:
    """What a weapon does in the long run to an endless row of like models, less wasted damage.

    So the means of several weapons add up, and a hurt model counts as a part of one slain. It is
    the volley's exact mean for models of one wound, unless they run out.
    """
    # Effects cannot be hashed.
    return (_rate.__wrapped__ if guard.softening else _rate)(attack, guard, wounds)


@lru_cache(maxsize=8192)
def _rate(attack: Attack, guard: Guard, wounds: int) -> Mean:
    harms: dict[int, float] = defaultdict(float)
    for devastating, count in zip((False, True), mean_wounds(attack), strict=True):
        for damage, chance in losses_from(attack, guard, devastating).items():
            harms[damage] += attack.attacks.mean * count * chance
    harms.pop(0)
    if not (rate := sum(harms.values())):
        return Mean(0.0, 0.0)
    # How many uses of the weapon it takes to remove so many wounds.
    uses = [0.0]
    for left in range(1, wounds + 1):
        uses.append((1 + sum(n * uses[max(left - d, 0)] for d, n in harms.items())) / rate)
    return Mean(wounds / uses[-1], 1 / uses[-1])
