"""Charges, the order of fights, and which models are lost."""

from collections import Counter
from collections.abc import Iterator

from sim.engine.decisions import Decision
from sim.games.wh40k import charges
from sim.games.wh40k.moving import search
from sim.games.wh40k.tactician.forecasts import MOVED, OPEN, WATCHING
from sim.games.wh40k.tactician.groups import RING, Group
from sim.games.wh40k.tactician.outlook import Outlook
from sim.games.wh40k.tactician.scoring import charge_chance
from sim.games.wh40k.terms import Deed, Errand, Gait, Plan

_SILENCING = 0.4
"""The share of a unit's fire that is saved by locking it in melee, or lost by being locked."""


def worth_of_charge(outlook: Outlook, group: Group, foe: Group) -> float:
    """If it succeeds."""
    worth = outlook.brawl(group, foe)
    if outlook.state.engaged(foe.name):
        worth = (worth + outlook.loss(outlook.power(group, foe).melee, foe)) / 2
    elif not foe.large:
        worth += _SILENCING * outlook.loss(outlook.power(foe, group).fire[MOVED, OPEN, 9], group)
    # An enemy that would charge in its own turn had better be struck first.
    worth += 0.5 * max(outlook.brawl(foe, group), 0) * (not outlook.state.engaged(foe.name))
    left = max(1 - outlook.power(group, foe).melee / foe.points, 0)
    worth -= _SILENCING * left * outlook.loss(outlook.power(group, foe).fire[MOVED, OPEN, 9], foe)
    if outlook.watched and not outlook.state.engaged(foe.name):
        worth -= 0.5 * outlook.loss(outlook.power(foe, group).fire[WATCHING, OPEN, 6], group)
    gained = lost = 0.0
    for prize, (now, _) in zip(outlook.prizes, outlook.stakes(group), strict=True):
        reached = foe.gap(prize.at) <= group.base
        gained = max(gained, now * 0.7 * (reached and group.gap(prize.at) > 0))
        lost = max(lost, now * (not reached and not group.gap(prize.at)))
    return float(worth + gained - lost)


def best_charge(outlook: Outlook, unit: str) -> tuple[float, str]:
    """Its expected worth, and its target."""
    state, group = outlook.state, outlook[unit]
    return max(
        (
            (
                float(charge_chance(state.distance(unit, foe)))
                * worth_of_charge(outlook, group, outlook[foe]),
                foe,
            )
            for foe in charges.targets_of(state, unit)
        ),
        default=(0.0, ""),
    )


def next_charger(outlook: Outlook, decision: Decision) -> str | None:
    worths = {unit: best_charge(outlook, unit)[0] for unit in decision.facts["options"] if unit}
    best: str = max(worths, key=worths.__getitem__)
    return best if worths[best] > 0.01 * outlook[best].points else None


def closings(outlook: Outlook, decision: Decision) -> Iterator[Plan]:
    """Charges, pile-ins and consolidations, the best first."""
    errand: Errand = decision.facts["errand"]
    state, group = outlook.state, outlook[errand.unit]
    near = [at for at in state.objectives.values() if group.gap(at) < RING]
    if errand.gait is Gait.CONSOLIDATE and not state.engaged(group.name):
        for plan in search.charge_plans(state, errand)[:1]:
            after = state.copy()
            for move in plan:
                after.place(state.forces.models[move.model], move.path[-1])
            # A unit that it draws into the fight may strike it at once.
            foes = [outlook[foe] for foe in after.engaged(group.name)]
            if all(outlook.brawl(foe, group) < 0.1 * group.points for foe in foes):
                yield plan
        yield ()
    elif errand.gait is Gait.CONSOLIDATE and near:
        yield search.plan_towards(state, errand, min(near, key=group.gap)) or ()
    else:
        yield from search.charge_plans(state, errand)
        yield ()


def next_fighter(outlook: Outlook, decision: Decision) -> str:
    """The one that has most to lose by waiting, or most to forestall."""
    state = outlook.state

    def urgency(unit: str) -> float:
        group = outlook[unit]
        foes = [outlook[foe] for foe in state.engaged(unit) if not state.did(foe, Deed.FOUGHT)]
        return sum(first_blow(outlook, group, foe) for foe in foes)

    options: list[str] = decision.facts["options"]
    return max(options, key=urgency)


def first_blow(outlook: Outlook, group: Group, foe: Group) -> float:
    """What a unit gains by striking before an enemy rather than after it."""
    dealt = outlook.loss(outlook.power(group, foe).melee, foe)
    taken = outlook.loss(outlook.power(foe, group).melee, group)
    return dealt * taken * (1 / outlook.worth(foe) + 1 / outlook.worth(group))


def best_casualty(outlook: Outlook, decision: Decision) -> str:
    """A plain trooper that neither fights nor holds an objective nor links the unit together."""
    state, group = outlook.state, outlook[decision.subject]
    kinds = Counter(model.profile for model in group.models)
    prizes, engaged = state.objectives.values(), state.survey.foes

    def use(name: str) -> tuple[object, ...]:
        model = state.forces.models[name]
        at = state.poses[name].at if name in state.poses else group.at
        holds = any(abs(at - prize) <= RING + group.base for prize in prizes)
        rank = "character" in model.profile.keywords, -kinds[model.profile]
        return rank, state.wounds_of(model), model.figure in engaged, holds, -abs(at - group.at)

    ranked: list[str] = sorted(decision.facts["options"], key=use)
    for name in ranked:
        if not state.survey.strays([model for model in group.models if model.id != name]):
            return name
    return ranked[0]
