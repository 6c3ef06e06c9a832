"""The auditor finds nothing wrong in whole battles, and agrees with rulings of every kind."""

import ast
from collections import Counter
from functools import cache
from pathlib import Path
from random import Random

import pytest

from geometry import Pose
from sim.engine.views import state_in
from tests.audit.auditor import audit
from tests.audit.battles import SCENARIOS, record_of
from tests.audit.table import Table
from tests.audit.weapons import Weapon
from tests.effort import THOROUGH, TRIED
from tests.sim.harness import Skirmish, block, built_in, raider, rhino, whirlwind

NAMES = [name for name in SCENARIOS if name in TRIED]
SCENES = 20
HEIGHTS = [0.6, 1, 1.25, 6]
OTHER_OPTIONS = {
    "reveal_orders": "by-segment",
    "range_to": "nearest-part",
    "seven_plus": "six-hits",
    "models_block": True,
    "fall_back_from": "nearest-enemy",
    "first_fire_plasma": "all",
    "leavers_score": True,
    "may_break_chain": True,
    "edges": "any",
}
BATTLES = [(1, ("random", "tactician")), (2, ("tactician", "random"))]


class Rammer:
    """Charges at the nearest enemy and never fires, so that no seed is short of rams."""

    def decide(self, decision, view):
        if decision.topic == "move":
            state = state_in(view)
            enemies = state.units_of(state.forces.enemy(decision.side))

            def distance(plan):
                ends = view.poses | {model: path[-1] for model, path, _ in plan}
                gaps = (
                    abs(ends[model].at - ends[enemy.id].at)
                    for model in decision.facts["models"]
                    for enemy in enemies
                )
                return min(gaps, default=0)

            return min(decision.samples(Random(0)), key=distance)
        wanted = {"order": "charge", "fire": []}
        return wanted[decision.topic] if decision.topic in wanted else decision.sample(Random(0))


@cache
def findings_of(scenario):
    """Crowds are slow: in a quick run they fight one battle, and the largest a shorter one."""
    short = built_in(scenario, turn_limit=8)
    models = 0 if THOROUGH else len(short.forces.units)
    short = built_in(scenario, turn_limit=3) if models >= 100 else short
    battles = BATTLES[1:] if models >= 30 else BATTLES
    return [audit(record_of(short, *battle)) for battle in battles]


@cache
def findings_of_a_brawl():
    scenario = built_in("engage-and-destroy", turn_limit=8, table={"layout": "scatter"})
    return audit(record_of(scenario, 1, (Rammer(), Rammer())))


@cache
def findings_of_a_storm():
    scenario = built_in("cityfight", turn_limit=6)
    return audit(record_of(scenario, 1, ("tactician", "tactician")))


@pytest.mark.parametrize("scenario", NAMES)
def test_nothing_is_wrong(scenario):
    assert [fault for findings in findings_of(scenario) for fault in findings.faults] == []


def test_nothing_is_wrong_in_a_brawl():
    assert findings_of_a_brawl().faults == findings_of_a_storm().faults == []


def test_nothing_is_wrong_with_every_option_changed():
    scenario = built_in("proving-ground", options=OTHER_OPTIONS, turn_limit=10)
    assert audit(record_of(scenario, 1, ("tactician", "random"))).faults == []


def test_the_battles_hold_everything_that_is_checked():
    counts = sum((each.counts for name in NAMES for each in findings_of(name)), Counter())
    counts += findings_of_a_brawl().counts + findings_of_a_storm().counts
    wanted = {"pivots", "rams", "snap shots", "shots at cover", "broken chains", "templates"}
    wanted |= {"jumps", "entries", "disembarkations", "morale tests", "collapses", "calls"}
    wanted |= {"heroic actions", "counters turned over", "support fired", "assaults", "saves"}
    assert wanted <= counts.keys()


def test_the_auditor_shares_no_code_with_the_rules():
    for path in Path(__file__).parent.rglob("*.py"):
        if path.stem.startswith("test_") or path.stem in ("battles", "brawls", "__main__"):
            continue
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        names = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
        names += [each.name for n in nodes if isinstance(n, ast.Import) for each in n.names]
        barred = (
            "geometry",
            "terrain",
            "sim",
            "tests.sim",
            "tests.geometry",
            "tests.audit.battles",
            "tests.audit.epic2.brawls",
        )
        assert not [name for name in names if name.startswith(barred)], path.name


def crowded_scene(rng, on_lattice):
    """Five tanks, each in a cell of its own, with a wall at its nose, among four buildings."""

    def number(low, high):
        return rng.randrange(10 * low, 10 * high, 3) / 10 if on_lattice else rng.uniform(low, high)

    tanks, terrain = [], []
    cells = rng.sample([(x, y) for x in (10, 20, 30) for y in (10, 20, 30)], 9)
    for card, (west, south) in zip(
        (raider, whirlwind, raider, rhino, whirlwind), cells, strict=False
    ):
        pose = Pose(west + number(4, 6), south + number(4, 6), 90 * rng.randrange(4))
        pose = pose if on_lattice else pose.turned(rng.uniform(0, 90))
        tanks.append(card(*pose))
        nose = 1.3 if card is raider else 1.05
        wall = block(nose, -number(0, 2), nose + 0.5, number(1, 2), rng.choice(HEIGHTS))
        terrain.append(wall | {"at": pose[:2], "facing": pose.facing})
    for x, y in cells[5:]:
        bounds = x + number(0, 5), y + number(0, 5), x + number(6, 10), y + number(6, 10)
        terrain.append(block(*bounds, rng.choice(HEIGHTS)))
    options = {"models_block": rng.random() < 0.2}
    return Skirmish(tanks[:3], tanks[3:], terrain=terrain, options=options)


@pytest.mark.parametrize("on_lattice", [False, True])
def test_rulings_of_every_verdict_agree_with_the_auditor(on_lattice):
    rng, verdicts = Random(7), Counter()
    for _ in range(SCENES):
        game = crowded_scene(rng, on_lattice)
        table = Table(game.battle.record.header)
        for name, pose in game.state.poses.items():
            table.place(name, pose)
        for firer, mount in (("I1a", "SwL"), ("I2a", "Tt"), ("I3a", "SwR"), ("R2a", "Tt")):
            weapon = Weapon(table, firer, mount)
            for target in table.enemies(firer):
                ruling = game.ruling(firer, mount, target)
                verdicts[str(ruling.verdict)] += 1
                if ruling.verdict == "out of arc":
                    assert weapon.in_arc(table.bodies[target], -1e-6).is_empty
                    continue
                least, most = weapon.ranges_to(table.bodies[target])
                assert least - 1e-6 <= ruling.range <= most + 1e-6
                assert weapon.sees(target, ruling.can_fire) == ruling.can_fire
                if ruling.can_fire:
                    assert weapon.finds_cover(target, ruling.cover) == ruling.cover
    assert verdicts.keys() == {"out of arc", "blocked", "in cover", "exposed"}
