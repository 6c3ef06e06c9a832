"""Sharing a unit's attacks among its targets."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from sim.engine.decisions import Decision
from sim.games.wh40k import fights, shooting, targets
from sim.games.wh40k.aims import Aim
from sim.games.wh40k.tactician import estimates
from sim.games.wh40k.tactician.outlook import Outlook
from sim.games.wh40k.terms import INCH, Shot

_FINISHING = 0.3
"""The last of a unit is worth this much more than the first, so fire is not spread thin."""


class Volley:
    """The attacks that are open to one unit."""

    def __init__(self, outlook: Outlook, aims: Mapping[Shot, Aim]) -> None:
        self._outlook, self._aims = outlook, aims
        self._known: dict[tuple[object, ...], tuple[float, float]] = {}
        self._nearest = min((aim.distance for aim in aims.values()), default=0.0)
        self._hands: dict[str, dict[str, list[Shot]]] = defaultdict(lambda: defaultdict(list))
        """Each model's weapons; but all are one in melee, save those with Extra Attacks."""
        for shot, aim in aims.items():
            shared = aim.weapon.melee and "extra attacks" not in aim.weapon.traits
            self._hands[shot.model]["" if shared else shot.weapon].append(shot)

    def _appraised(self, shot: Shot, focused: bool) -> tuple[float, float]:
        aim = self._aims[shot]
        near = aim.distance <= aim.weapon.range / 2, aim.distance <= 12 * INCH
        key = aim.model.squad, aim.weapon, aim.target, near, focused
        if key not in self._known:
            closest = aim.distance <= self._nearest + 2 * INCH
            aim = aim._replace(focused=focused, closest=closest)
            self._known[key] = estimates.appraise(self._outlook.state, aim)
        return self._known[key]

    def _worth(self, target: str, harm: float) -> float:
        outlook, group = self._outlook, self._outlook[target]
        whole = sum(squad.points for squad in outlook.state.squads_of(target)) or group.points
        gone = 1 - (group.points - estimates.capped(harm, group.points) / 2) / whole
        return outlook.loss(harm, group) * (1 + _FINISHING * (gone - 0.5))

    def _plan(self, only: str | None) -> tuple[float, list[Shot]]:
        """Each weapon in turn where it adds most: on `only` one target, if that is given."""
        dealt: Counter[str] = Counter()
        total, chosen = 0.0, list[tuple[float, Shot]]()

        def gain(shot: Shot) -> float:
            (harm, risk), had = self._appraised(shot, bool(only)), dealt[shot.target]
            return self._worth(shot.target, had + harm) - self._worth(shot.target, had) - risk

        for hands in self._hands.values():
            picks: dict[bool, list[tuple[float, Shot]]] = {False: [], True: []}
            for shots in hands.values():
                aim = self._aims[shots[0]]
                if open_to := [shot for shot in shots if only in (None, shot.target)]:
                    best = max(((gain(shot), shot) for shot in open_to), key=lambda each: each[0])
                    pistol = "pistol" in aim.weapon.traits and not aim.model.profile.large
                    picks[pistol] += [best] * (best[0] > 0 or aim.weapon.melee)
            for _, shot in max(picks.values(), key=lambda each: sum(worth for worth, _ in each)):
                chosen.append((gain(shot), shot))
                total += chosen[-1][0]
                dealt[shot.target] += self._appraised(shot, bool(only))[0]  # type: ignore[assignment]
        return total, [shot for _, shot in sorted(chosen, key=lambda each: -each[0])]

    def best(self) -> tuple[float, list[Shot]]:
        """What the best volley is worth, and its shots with the best first."""
        names: list[str | None] = [*dict.fromkeys(shot.target for shot in self._aims)]
        plans = map(self._plan, names if len(names) == 1 else [*names, None])
        return max(plans, key=lambda plan: plan[0])


def best_fire(outlook: Outlook, decision: Decision) -> tuple[Shot, ...]:
    aims = decision.facts["aims"]
    battery = targets.Battery(outlook.state, str(decision.subject))
    return shooting.first_of(battery, aims, Volley(outlook, aims).best()[1])


def best_strike(outlook: Outlook, decision: Decision) -> tuple[Shot, ...]:
    aims = decision.facts["aims"]
    return fights.first_of(aims, [*Volley(outlook, aims).best()[1], *aims])


def worth_of_fire(outlook: Outlook, unit: str, among: list[str] | None = None) -> float:
    """By the rules' own measurement of range, sight and cover."""
    return Volley(outlook, dict(targets.shots(outlook.state, unit, among))).best()[0]


def next_shooter(outlook: Outlook, decision: Decision) -> str:
    """The shortest guns first, since they have the least choice of target."""
    state = outlook.state
    units: list[str] = [unit for unit in decision.facts["options"] if unit]
    return min(
        units,
        key=lambda u: max(
            (w.range for m in state.models_of(u) for w in m.profile.weapons), default=0
        ),
    )
