"""Adding up a study's battles in one pass, in memory that does not grow with their number."""

import shlex
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import accumulate, groupby
from operator import add, attrgetter
from typing import Any

from sim.engine.protocols import Scenario
from sim.engine.yardsticks import CENTIMETRES, yardstick_of
from sim.studies.errors import StudyError
from sim.studies.measures import Samples, scores
from sim.studies.outcomes import Deeds, Outcome, Unit, units_by_model
from sim.studies.places import Places
from sim.studies.plans import Plan
from sim.studies.summaries import BattleLength, OddBattle, Summary, UnitTotals
from terrain import TableError

_MOST_NAMED = {"failed": 5, "turn-limit": 2}


class Findings:
    """`replayed` is what `hulldown play` is given to find the scenario."""

    def __init__(self, plan: Plan, outcomes: Iterable[Outcome], replayed: Sequence[str]) -> None:
        self.plan, self._replayed = plan, replayed
        scenario = plan.load()
        self.title = scenario.title
        header, another = _two_headers(scenario)
        named = {side["id"]: side.get("name") for side in header.get("sides", ())}
        self.sides = {side: named.get(side) or side for side in scenario.sides}
        units = units_by_model(header)
        squads = {s["id"]: f"{s['id']} {s['name']}" for s in header.get("squads", ())}
        self._names = {
            units[m["id"]]: squads.get(m.get("detachment")) or m.get("name") or m["type"]
            for m in header["models"]
        }
        self.size: tuple[float, float] = header["table"]["width"], header["table"]["depth"]
        self.yardstick = CENTIMETRES if header.get("square") else yardstick_of(header)
        self.floors = header.get("floors", {})
        pairs = zip(header["table"]["terrain"], another["table"]["terrain"], strict=False)
        self.terrain = [piece for piece, twin in pairs if piece == twin]
        """The pieces that stand in the same place in every battle."""
        by_players = plan.scenario.get("table", {}).get("layout") == "players"
        self.terrain_varies = by_players or self.terrain != header["table"]["terrain"]

        self.lengths: defaultdict[str | None, Counter[int]] = defaultdict(Counter)
        """For each winner, how many of its battles took so many turns."""
        self.deaths = {side: Places(*self.size, self.yardstick.size) for side in self.sides}
        self.firings = {side: Places(*self.size, self.yardstick.size) for side in self.sides}
        self.edges: defaultdict[str, set[str]] = defaultdict(set)
        self._endings, self._samples = Counter[str](), Samples()
        self._deeds = dict.fromkeys(self._names, Deeds())
        self._odd: defaultdict[str, list[Outcome]] = defaultdict(list)
        for _, battles in groupby(outcomes, attrgetter("seed")):
            finished = [outcome for outcome in battles if self._take(outcome)]
            self._samples.add_seed(scores(outcome, scenario.sides) for outcome in finished)

    def summary(self) -> Summary:
        wins = {side: self.lengths[side].total() for side in self.sides}
        rates = self._samples.rates()
        commanders = [f"commander:{chr(ord('A') + seat)}" for seat in range(len(self.sides))]
        return Summary(
            scenario=self.plan.name,
            title=self.title,
            seed=self.plan.seed,
            swap=self.plan.swap,
            commanders=self.plan.commanders,
            sides=self.sides,
            battles=self._endings.total(),
            wins=wins,
            draws=self.lengths[None].total(),
            failed=self._endings["failed"],
            turn_limit=self._endings["turn-limit"],
            commander_wins=[self._samples[key].score if rates else 0 for key in commanders],
            rates=rates,
            turns=_length(sum(self.lengths.values(), Counter())),
            units=[
                UnitTotals(*unit, self._name_of(unit), *deeds)
                for unit, deeds in self._deeds.items()
            ],
            odd_battles=[
                self.odd_battle(why, outcome)
                for why in ("failed", "turn-limit", "longest", "shortest")
                for outcome in self._odd[why]
            ],
        )

    def odd_battle(self, why: str, outcome: Outcome) -> OddBattle:
        commanders = self.plan.seated(outcome.swapped)
        replay = replay_command(self._replayed, outcome.seed, commanders)
        return OddBattle(why, outcome.seed, commanders, self.told(outcome), replay)

    def told(self, outcome: Outcome) -> str:
        result = f"victory for {self.sides[outcome.winner]}" if outcome.winner else "a draw"
        return outcome.failure or f"{result} in turn {outcome.turns}"

    def _name_of(self, unit: Unit) -> str:
        """Two types may share a name, as elite and common stands do."""
        name = self._names[unit]
        namesakes = [u for u, other in self._names.items() if (u.side, other) == (unit.side, name)]
        return name if len(namesakes) == 1 else unit.type

    def _take(self, outcome: Outcome) -> bool:
        named = {outcome.winner, *outcome.edges, *outcome.points} - {None, *self.sides}
        if strangers := named | {unit for unit, _ in outcome.units if unit not in self._deeds}:
            raise StudyError(
                f"battles.jsonl: line {outcome.battle + 2} names {min(map(repr, strangers)):.100},"
                " which the scenario lacks: delete that line, and its battle will be played again"
            )
        self._endings[outcome.ended] += 1
        odd = self._odd[outcome.ended]
        # With one commander on both sides, a swapped battle is the same battle.
        again = outcome.swapped and len(set(self.plan.commanders)) == 1
        if len(odd) < _MOST_NAMED.get(outcome.ended, 0) and not (
            again and odd and odd[-1].seed == outcome.seed
        ):
            odd.append(outcome)
        if outcome.failure:
            return False
        if outcome.ended != "turn-limit":
            for why, pick in (("longest", max), ("shortest", min)):
                self._odd[why] = [pick([*self._odd[why], outcome], key=attrgetter("turns"))]
        self.lengths[outcome.winner][outcome.turns] += 1
        for unit, deeds in outcome.units:
            self._deeds[unit] = Deeds(*map(add, self._deeds[unit], deeds))
        for side, edge in outcome.edges.items():
            self.edges[side].add(edge)
        for side in self.sides:
            self.deaths[side].add(outcome.deaths.get(side, ()))
            self.firings[side].add(outcome.firings.get(side, ()))
        return True


def _two_headers(scenario: Scenario) -> tuple[dict[str, Any], dict[str, Any]]:
    """Of two seeds. Loading has tried seed 0, but a crowded layout may fail on others."""
    first = scenario.header(scenario.start(0))
    for seed in range(1, 50):
        with suppress(TableError):
            return first, scenario.header(scenario.start(seed))
    return first, first


def replay_command(scenario: Sequence[str], seed: int, commanders: Sequence[str]) -> str:
    options = ["--seed", str(seed), "--commanders", ",".join(commanders)]
    return shlex.join(["hulldown", "play", *scenario, *options])


def _length(counts: Counter[int]) -> BattleLength | None:
    """
    >>> _length(Counter([2, 2, 3, 9]))
    BattleLength(mean=4.0, median=2.5, shortest=2, longest=9)
    """
    if not (total := counts.total()):
        return None
    turns = sorted(counts)
    reached = list(accumulate(counts[each] for each in turns))
    middle = [turns[bisect_right(reached, place)] for place in ((total - 1) // 2, total // 2)]
    mean = sum(each * count for each, count in counts.items()) / total
    return BattleLength(round(mean, 6), sum(middle) / 2, turns[0], turns[-1])
