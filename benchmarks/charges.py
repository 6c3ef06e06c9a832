"""How often the search for a charge in Warhammer 40,000 finds one that brute force can.

Run it as `python -m benchmarks.charges [POSITIONS]`. Brute force floods a fine lattice from each
model, and anneals a choice of one reachable cell for each. It shares only the referee.
"""

import heapq
import math
import random
import statistics
import sys
import time
from collections import Counter
from typing import Any

import numba
import numpy as np

from geometry import Pose
from sim.engine.clerk import Clerk
from sim.engine.dice import SeededDice
from sim.engine.errors import IllegalAnswerError
from sim.games import built_in_scenarios, game_named
from sim.games.wh40k.kernels.bases import gap, shape_of, shifted
from sim.games.wh40k.kernels.bodies import Site
from sim.games.wh40k.kernels.company import shortfall
from sim.games.wh40k.kernels.walking import Walker, footing, look_round, run_cost
from sim.games.wh40k.moving import moves, placing, search, sites
from sim.games.wh40k.moving.referee import Referee
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import COHERENCY, INCH, Arrival, Entrance, Errand, Gait, Move
from terrain.files import read_toml
from terrain.zones import Edge

CELL, STEPS, RESTARTS = 0.25, 60_000, 4
_CONTROL_EVERY = 25


@numba.njit  # type: ignore[untyped-decorator]
def _flood(site: Site, i: int, groups: int) -> Any:
    """Each cell's place and parent, and a row of its shortfalls if the model may end there."""
    most, start = site.movers[i].most, site.starts[i]
    near = site.near[: look_round(site, i, most)]
    w, base = Walker(site.points, site.corner, near, site.movers[i], start), shape_of(start)
    side = 2 * int(most / CELL) + 5
    cells, home = np.arange(side * side), side * side // 2
    at = start.at + CELL * ((cells % side - side // 2) + 1j * (cells // side - side // 2))
    cost, parent = np.full(len(at), np.inf), np.full(len(at), home)
    short, heap = np.full((len(at), groups), np.inf), [(0.0, home)]
    cost[home] = 0.0
    while heap:
        spent, here = heapq.heappop(heap)
        if spent > cost[here]:
            continue
        there, nearer = shifted(base, at[here]), here == home
        for q in range(len(site.quarry)):
            nearer |= gap(site.points, there, shape_of(site.quarry[q])) < site.bounds[i, q] - 0.01
        height, _, snag = footing(w, there, 0)
        for group in range(groups if nearer and not snag.fault else 0):
            short[here, group] = shortfall(site, there, height, group)
        for step in (1, -1, side, -side, side + 1, side - 1, 1 - side, -1 - side):
            to = here + step
            for via in (parent[here], here):
                if cost[via] + abs(at[to] - at[via]) < min(cost[to] - 1e-6, most):
                    more, snag = run_cost(w, shifted(base, at[via]), at[to], 0.0)
                    if not snag.fault and cost[via] + more < min(cost[to] - 1e-6, most):
                        cost[to], parent[to] = cost[via] + more, via
                        heapq.heappush(heap, (cost[to], to))
    return at, parent, short


@numba.njit  # type: ignore[untyped-decorator]
def _energy(at: Any, short: Any, pick: Any, radii: Any, need: int) -> float:
    count, total = len(pick), 0.0
    slack, links = np.zeros((count, count)), np.full(count, np.inf)
    for i in range(count):
        for j in range(count):
            apart = abs(at[i, pick[i]] - at[j, pick[j]]) - radii[i] - radii[j]
            slack[i, j] = max(apart - COHERENCY, 0.0)
            total += max(-apart, 0.0) * (i != j)
        total += 0.2 * max(min(need + 1, count) - (slack[i] == 0).sum(), 0)
    joined = 0
    for _ in range(count - 1):
        links[joined] = np.nan
        links = np.minimum(links, slack[joined])
        joined = int(np.where(np.isnan(links), np.inf, links).argmin())
        total += links[joined]
    for group in range(short.shape[2]):
        total += 3 * min([short[i, pick[i], group] for i in range(count)])
    return total


@numba.njit  # type: ignore[untyped-decorator]
def _anneal(at: Any, short: Any, radii: Any, need: int, seed: int) -> Any:
    np.random.seed(seed)
    pick = np.array([short[i, :, 0].argmin() for i in range(len(short))])
    energy, side = _energy(at, short, pick, radii, need), int(math.sqrt(at.shape[1]))
    for step in range(STEPS):
        i, spread = np.random.randint(len(pick)), 1 << np.random.randint(6)
        was, hop = pick[i], np.random.randint(-spread, spread + 1, 2)
        pick[i] = (was + hop[0] + side * hop[1]) % at.shape[1]
        heat = 0.5 * (1 - step / STEPS) ** 3
        new = _energy(at, short, pick, radii, need) if short[i, pick[i], 0] < np.inf else np.inf
        if new <= energy - heat * math.log(np.random.random()):
            energy = new
        else:
            pick[i] = was
        if energy == 0:
            break
    return pick


def brute_force(state: State, errand: Errand) -> bool:
    referee = Referee(state, errand)
    site, count = sites.afresh(referee.site), len(referee.models)
    site.starts["role"] = 0
    floods = [_flood(site, i, len(errand.targets)) for i in range(count)]
    at, parents, short = map(np.array, zip(*floods, strict=True))
    if short.min((0, 1)).max() > 0:
        return False
    for seed in range(RESTARTS):
        pick, plan = _anneal(at, short, site.starts["radius"].copy(), referee.need, seed), []
        for i, model in enumerate(referee.models):
            cell, path, start = pick[i], [], state.poses[model.id]
            while cell != parents[i, cell]:
                path.append(Pose(at[i, cell].real, at[i, cell].imag, start.facing))
                cell = parents[i, cell]
            plan += [Move(model.id, (start, *path[::-1]))] * bool(path)
        for _ in range(20):
            random.Random(seed).shuffle(plan)
            try:
                referee.try_out(tuple(plan))
            except IllegalAnswerError:
                continue
            return True
    return False


def position(scenario: Any, seed: int) -> tuple[State, Errand]:
    """Both armies in a crowd among ruins, and a roll within 3" of enough for a straight charge."""
    rng = random.Random(seed)
    while True:
        state = scenario.start(0)
        state.edges = dict(zip(scenario.sides, (Edge.SOUTH, Edge.NORTH), strict=True))
        centre = complex(rng.uniform(15, 45), rng.uniform(12, 32))
        for unit, squad in state.forces.squads.items():
            aim = (centre + complex(rng.uniform(-14, 14), rng.uniform(-11, 11))) * INCH
            state.edges[squad.side] = Edge.SOUTH if aim.imag < 22 * INCH else Edge.NORTH
            arrival = Arrival(unit, Entrance.DEPLOY)
            if places := placing.poses_near(state, arrival, aim):
                placing.set_up(state, Clerk(SeededDice(0)), arrival, places)
        unit = rng.choice(list(state.forces.squads))
        models = state.models_of(unit)
        foes = [
            e for e in state.enemies_of(unit) if 2 * INCH < state.distance(unit, e) <= 12 * INCH
        ]
        if foes and state.on_table(unit) and models[0].profile.radius:
            targets = tuple(rng.sample(foes, min(rng.choice((1, 1, 2)), len(foes))))
            need = math.ceil(max(state.distance(unit, e) for e in targets) / INCH - 1)
            roll = min(need + rng.randrange(4), 12) * INCH
            return state, Errand(unit, Gait.CHARGE, {m.id: roll for m in models}, targets)


def main(count: int) -> None:
    path = built_in_scenarios()["40k/crusade"]
    # The zones meet in the middle, and `position` gives each unit the one that it needs.
    scenario = game_named("wh40k").load(read_toml(path) | {"zone": 22}, "crowd", path)
    tally: Counter[str] = Counter()
    seconds = []
    for seed in range(count):
        state, errand = position(scenario, seed)
        kind = f"{len(errand.targets)} target"
        began = time.process_time()
        found = moves.can_move(state, errand) and search.charge_plans(state, errand)
        seconds.append(time.process_time() - began)
        if not found:
            missed = brute_force(state, errand)
            tally[f"{kind}: {'found only by brute force' if missed else 'found by neither'}"] += 1
            print(f"missed: seed {seed}\n" * missed, end="", flush=True)
            continue
        tally[f"{kind}: found by the search"] += 1
        if seed % _CONTROL_EVERY == 0:
            tally[
                f"control: brute force {'agrees' if brute_force(state, errand) else 'fails'}"
            ] += 1
    print(*(f"{name}: {number}" for name, number in sorted(tally.items())), sep="\n")
    cuts = statistics.quantiles(seconds, n=20)
    print(f"search: median {cuts[9] * 1e3:.1f} ms, 95% within {cuts[18] * 1e3:.1f} ms")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 300)
