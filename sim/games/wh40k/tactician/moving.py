"""Who moves next, at what gait, and where to."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from geometry.kernels.layout import Floats, Points
from sim.engine.decisions import Decision
from sim.games.wh40k import movement
from sim.games.wh40k.moving import search, sites
from sim.games.wh40k.state import State
from sim.games.wh40k.tactician.forecasts import FARTHEST, MOVED, OPEN, STAYED
from sim.games.wh40k.tactician.groups import RING, RUN, Group
from sim.games.wh40k.tactician.lie import Lie, climbs, inside, lie_of, terrain_of
from sim.games.wh40k.tactician.outlook import Outlook
from sim.games.wh40k.tactician.scoring import Scorer
from sim.games.wh40k.terms import ENGAGEMENT, INCH, Deed, Errand, Gait, Plan

COMPASS = np.exp(2j * np.pi * np.arange(12) / 12)
_TRIES = 6
_STEP_OUT = 2.5 * INCH


class Choices(NamedTuple):
    """Where a unit might go. The first spot is where it stands."""

    lie: Lie
    costs: Floats
    floors: list[int]


def landmarks(outlook: Outlook, group: Group) -> Points:
    """Objectives, the ground about them, and cover."""
    prizes = np.array(list(outlook.state.objectives.values()), complex)
    about = (prizes[:, None] + COMPASS[::2] * RING * 0.8).ravel()
    cover = [place.at for place in sites.landmarks(outlook.state.ground)] * (not group.large)
    return np.concatenate((prizes, about, cover))


def perches(outlook: Outlook, group: Group) -> list[tuple[complex, int, float]]:
    return terrain_of(outlook.state.ground).perches if climbs(group) else []


def has_room(outlook: Outlook, group: Group, spots: Points) -> NDArray[np.bool_]:
    """Whether each spot is on the table, and clear of what the unit cannot stand in."""
    table, terrain = outlook.state.ground.table, terrain_of(outlook.state.ground)
    edges = np.minimum(
        np.minimum(spots.real, table.width - spots.real),
        np.minimum(spots.imag, table.depth - spots.imag),
    )
    barred = inside(terrain.walled if group.large else terrain.solid, spots)
    return np.asarray((edges >= group.base) & ~barred)


def choices(outlook: Outlook, group: Group, reaches: list[float]) -> Choices:
    here, down = group.at, group.height * (group.height > 2 * INCH)
    ways = np.concatenate((landmarks(outlook, group), [foe.at for foe in outlook.foes])) - here
    lengths = abs(ways).clip(1e-9)
    steps = [max(reach - down, 0.0) for reach in reaches]
    rings = [COMPASS * step for step in (steps[0] / 2, *steps)]
    toward = [ways / lengths * np.minimum(lengths, step) for step in steps]
    # As near to each enemy as a move may end.
    toward += [
        [(foe.at - here) * max(gap - 1.5 * INCH, 0) / max(abs(foe.at - here), 1e-9)]
        for foe in outlook.foes
        if (gap := min(abs(s - here) for s in foe.spots) - foe.base - group.base) < steps[-1]
    ]
    spots = here + np.unique(np.concatenate((*rings, *toward)))
    spots = spots[has_room(outlook, group, spots)]
    up = [p for p in perches(outlook, group) if abs(p[0] - here) + p[2] <= reaches[-1] and not down]
    spots = np.concatenate(([here], spots, [at for at, _, _ in up]))
    floors = [0] * (len(spots) - len(up)) + [floor for _, floor, _ in up]
    heights = np.array([down, *[0.0] * (len(spots) - len(up) - 1), *(h for _, _, h in up)])
    lie = lie_of(outlook, [group], spots, heights)
    costs = abs(spots - here) + abs(heights - down)
    costs[1:][(lie.ranges[1:] <= ENGAGEMENT).any(1)] = np.inf
    return Choices(lie, costs, floors)


def worth_of_gaits(
    outlook: Outlook, group: Group, options: Choices, standing: Floats | None = None
) -> dict[Gait, float]:
    """`standing` is that of each of the options, if it is known."""
    scorer, state = Scorer(outlook, group, options.lie), outlook.state
    found: dict[Gait, float] = {}
    standing = scorer.standing() if standing is None else standing
    engaged = [outlook[foe] for foe in state.engaged(group.name)]
    for gait in movement.gaits_of(state, group.name):
        worths = standing + scorer.attack(gait)
        if gait is Gait.STATIONARY and engaged:
            # Those that it fights strike first, and its friends cannot shoot them.
            fight = min(-outlook.brawl(foe, group) for foe in engaged) / 2
            fight += max(outlook.brawl(group, foe) for foe in engaged) / 2
            found[gait] = (
                standing[0] + fight + scorer.shooting(STAYED)[0] * (0.25, 0.7)[group.large]
            )
        elif gait is Gait.STATIONARY:
            found[gait] = worths[0]
        else:
            allowed = options.costs <= group.move + RUN * (gait is Gait.ADVANCE) + 1e-6
            allowed[0] = False
            found[gait] = worths[allowed].max(initial=-np.inf) - (gait is Gait.ADVANCE)
    if Gait.FALL_BACK in found:
        found[Gait.FALL_BACK] += _freed(outlook, engaged)
        found[Gait.FALL_BACK] -= group.points / 3 * (group.name in state.shocked)
    return found


def _freed(outlook: Outlook, foes: list[Group]) -> float:
    """What the rest of the army gains by being let to shoot at some enemies."""
    state = outlook.state
    idle = [each for each in outlook.own if not state.engaged(each.name)]

    def fire(own: Group, foe: Group) -> float:
        inches = min(int(abs(own.at - foe.at) / INCH), FARTHEST)
        return float(outlook.power(own, foe).fire[MOVED, OPEN, inches])

    return 0.25 * max(
        outlook.loss(sum(fire(own, foe) for own in idle), foe)
        * (not foe.large and len(state.engaged(foe.name)) == 1)
        for foe in foes
    )


def options_of(outlook: Outlook, group: Group) -> Choices:
    return choices(outlook, group, [group.move, group.move + RUN])


def best_gait(outlook: Outlook, decision: Decision) -> Gait:
    group = outlook[decision.subject]
    worths = worth_of_gaits(outlook, group, options_of(outlook, group))
    return max(worths, key=worths.__getitem__)


def next_mover(outlook: Outlook, decision: Decision) -> str | None:
    """Passengers who should get out, and then the foremost, who would be in the others' way."""
    state = outlook.state
    units = [unit for unit in decision.facts["options"] if unit]
    for unit in (each for each in units if each in state.aboard):
        ride = state.aboard[unit]
        # It is asked when its transport is about to move, and again when all have moved.
        if (
            (ride not in state.done) == (ride == _foremost(outlook, units))
            and (ride not in state.done or all(each in state.aboard for each in units))
            and _gets_out(outlook, outlook[unit])
        ):
            return str(unit)
    return _foremost(outlook, units)


def _foremost(outlook: Outlook, units: list[str]) -> str | None:
    state = outlook.state
    edge, table = state.edges[outlook.side], state.ground.table
    afoot = [unit for unit in units if unit not in state.aboard]
    return max(afoot, key=lambda unit: edge.distance(table, outlook[unit].at), default=None)


def _gets_out(outlook: Outlook, group: Group) -> bool:
    state = outlook.state
    ride = outlook[state.aboard[group.name]]
    late = state.did(ride.name, Deed.MOVED, Deed.ADVANCED, Deed.ARRIVED)
    reach = ride.base + _STEP_OUT + group.move * (not late)
    options = choices(outlook, group, [reach])
    scorer, near = Scorer(outlook, group, options.lie), options.costs <= reach + 1e-6
    now = np.array([now for now, _ in outlook.stakes(group)])
    apart = abs(options.lie.spots[:, None] - [prize.at for prize in outlook.prizes])
    gain = (now * (apart <= RING)).max(1, initial=0.0)
    if outlook.foes:
        decked = "firing deck" in ride.models[0].profile.core
        gain += scorer.shooting(MOVED) * (0.3 if decked else 1.0) + scorer.charge() * (not late)
        gain -= scorer.danger()
    # It is safe inside, and can get out further on in the next turn.
    return outlook.rounds_left < 2 or bool(gain[near].max() > 0.1 * group.points)


def plans(outlook: Outlook, decision: Decision) -> Iterator[Plan]:
    """The best first."""
    errand: Errand = decision.facts["errand"]
    state, group = outlook.state, outlook[errand.unit]
    reach = min(errand.reach.values())
    options = choices(outlook, group, [reach])
    worths = worth_of_spots(outlook, group, options.lie, errand.gait)
    worths[options.costs > reach + 1e-6] = -np.inf
    if errand.gait is Gait.FALL_BACK:
        worths[0] = -np.inf
    for n in np.argsort(-worths, kind="stable")[:_TRIES].tolist():
        if n == 0:
            yield ()
        elif worths[n] > -np.inf:
            way = complex(options.lie.spots[n]) - group.at
            # Those in front would stop at the spot, and so hold the unit back.
            if options.costs[n] > reach - 0.1 and way and not options.floors[n]:
                way += way / abs(way) * max(abs(spot - group.at) for spot in group.spots)
            if plan := search.plan_towards(state, errand, group.at + way, floor=options.floors[n]):
                yield plan
    yield ()


def worth_of_spots(outlook: Outlook, group: Group, lie: Lie, gait: Gait) -> Floats:
    scorer = Scorer(outlook, group, lie)
    return (
        scorer.standing() + scorer.attack(gait)
        if _attacks_next(outlook.state, outlook.side)
        else scorer.standing()
    )


def _attacks_next(state: State, side: str) -> bool:
    return state.turn > 0 and state.active == side and state.phase in ("command", "movement")
