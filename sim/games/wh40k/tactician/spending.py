"""Which stratagems and abilities to use. Each is judged by its effects, never by its name."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from geometry.kernels.layout import Floats
from sim.engine.clerk import Clerk
from sim.engine.decisions import Decision
from sim.engine.dice import ScriptedDice
from sim.games.wh40k.effects import instants, offers
from sim.games.wh40k.effects.grammar import terms_in
from sim.games.wh40k.effects.occasions import Occasion
from sim.games.wh40k.effects.offers import Offer
from sim.games.wh40k.effects.schema import Effect
from sim.games.wh40k.state import State
from sim.games.wh40k.tactician import estimates, gunnery, moving, rerolls, thumbs
from sim.games.wh40k.tactician.forecasts import FARTHEST, MOVED, OPEN
from sim.games.wh40k.tactician.groups import Group
from sim.games.wh40k.tactician.lie import here
from sim.games.wh40k.tactician.outlook import Outlook
from sim.games.wh40k.tactician.scoring import Scorer, charge_chance
from sim.games.wh40k.terms import CHARGE_RANGE, ENOUGH, INCH, Deed, Gait, Phase, Use

_RIPE = 0.3
"""What can be used only once waits until it gives this share of the most that it could."""


def with_effects(state: State, offer: Offer) -> State | None:
    """A copy of a state with those of an offer's effects that last, if it has any."""
    lasting = [e for e in offer.effects if _lasts(e)]
    if not lasting:
        return None
    after, context = state.copy(), offer.context
    context = type(context)(after, context.side, context.unit, context.other, context.bearer)
    with suppress(StopIteration):
        next(instants.apply(Clerk(ScriptedDice([])), offer.source, lasting, context))
    return after


def _lasts(effect: Effect) -> bool:
    return bool(
        effect.key or effect.mode or (effect.mark and effect.who not in ("point", "objective"))
    )


def _quarry_of(offer: Offer) -> str | None:
    """The enemy that all of an offer's lasting effects are laid on, as an Oath of Moment is."""
    context = offer.context
    theirs = context.other and context.state.side_of(context.other) != context.side
    aimed = all(effect.who == "other" for effect in offer.effects if _lasts(effect))
    return context.other if theirs and aimed else None


def _reach(outlook: Outlook, group: Group, foe: Group) -> float:
    """The harm that a unit and its passengers could do to an enemy, after a move."""
    gap = outlook.state.distance(group.name, foe.name)
    engaged, harm = outlook.state.engaged(group.name), 0.0
    if engaged:
        return outlook.power(group, foe).melee * (foe.name in engaged)
    for each in (group, *group.riders):
        power, left = outlook.power(each, foe), max(gap - each.move, 0)
        harm += power.fire[MOVED, OPEN, min(math.ceil(left / INCH), FARTHEST)]
        if left < CHARGE_RANGE and outlook.brawl(each, foe) > 0:
            harm += power.melee * float(charge_chance(left))
    return harm


class Purse:
    """Weighs the offers of one decision."""

    def __init__(self, outlook: Outlook, occasion: Occasion, targets: Sequence[str]) -> None:
        self.outlook, self.occasion, self._targets = outlook, occasion, targets
        self._before: dict[tuple[str, bool], float] = {}
        self._choices: dict[str, tuple[moving.Choices, Floats]] = {}

    def profit(self, offer: Offer) -> float:
        return self.worth(offer) - self.cost(offer)

    def cost(self, offer: Offer) -> float:
        outlook, source, unit = self.outlook, offer.source, offer.context.unit
        if source.cost is not None:
            rebate = unit and offers.open_to(outlook.state, outlook.side, Occasion("paying", unit))
            return (source.cost - 0.6 * bool(rebate and source.cost)) * outlook.point
        terms = terms_in(c for choice in source.clause.choose.values() for c in choice.only)
        once = source.clause.once == "battle" or any(
            t.name == "chosen" and t.negated for t in terms
        )
        if not once or source.clause.until == "battle" or outlook.rounds_left < 2:
            return 0.0
        after = with_effects(outlook.state, offer)
        most = _matchups(outlook.varied(after)) - self._even if after else 0.0
        return max(_RIPE * most, outlook.point / 2)

    @cached_property
    def _even(self) -> float:
        return _matchups(self.outlook)

    def worth(self, offer: Offer) -> float:
        outlook, roll = self.outlook, self.occasion.roll
        if roll and (change := next((e for e in offer.effects if e.reroll or e.fix), None)):
            return rerolls.worth_of_reroll(outlook, self.occasion, bool(change.fix), self._targets)
        worth = thumbs.worth_of_deeds(outlook, offer)
        if (state := with_effects(outlook.state, offer)) is None:
            return worth
        after = outlook.varied(state)
        # A boon that is free is taken, even if no use for it can be seen.
        worth += 0.001 * (offer.source.cost is None)
        if offer.source.clause.until == "battle":
            return worth + _matchups(after) - self._even
        if any(effect.act == "shoot" for effect in offer.effects):
            return thumbs.worth_of_deeds(after, offer)
        if state.phase is Phase.COMMAND and (quarry := _quarry_of(offer)):
            return worth + self._hunt(after, quarry) - self._hunt(outlook, quarry)
        brief = offer.source.clause.until == "phase" and state.phase is not Phase.COMMAND
        for unit in self._touched(offer):
            if (unit, brief) not in self._before:
                self._before[unit, brief] = self._prospect(outlook, unit, brief)
            worth += self._prospect(after, unit, brief) - self._before[unit, brief]
        return worth

    @cached_property
    def _chances(self) -> dict[str, dict[str, float]]:
        """For each of the side's units, how likely it is to attack each enemy in this turn."""
        outlook, found = self.outlook, {}
        for group in outlook.own:
            worths = {f.name: outlook.loss(_reach(outlook, group, f), f) for f in outlook.foes}
            seen = here(outlook, group).seen[0].clip(0.4).tolist()
            worths = {name: each * n for (name, each), n in zip(worths.items(), seen, strict=True)}
            best = max(worths.values(), default=0.0) or 1.0
            found[group.name] = {name: (each / best) ** 2 for name, each in worths.items()}
        return found

    def _hunt(self, outlook: Outlook, quarry: str) -> float:
        """What the army would do to one enemy in this turn."""
        foe, chances = outlook[quarry], self._chances
        harms = (
            chance * _reach(outlook, group, foe)
            for group in outlook.own
            if (chance := chances[group.name].get(quarry))
        )
        return outlook.loss(sum(harms), foe)

    def _touched(self, offer: Offer) -> Iterator[str]:
        """The side's units on the table that an offer may matter to."""
        context, state = offer.context, self.outlook.state
        names = {
            context.other if e.who == "other" else None if e.who == "army" else context.unit
            for e in offer.effects
            if _lasts(e)
        }
        everyone = any(name is None or state.side_of(name) != context.side for name in names)
        return (group.name for group in self.outlook.own if everyone or group.name in names)

    def _prospect(self, outlook: Outlook, unit: str, brief: bool) -> float:
        """How a unit stands to fare: in this phase if the effects are `brief`, or this turn."""
        state, group, occasion = outlook.state, outlook[unit], self.occasion
        ours = state.active == outlook.side
        if (
            occasion.unit
            and occasion.trigger == "aimed"
            and state.side_of(occasion.unit) != outlook.side
        ):
            harm = estimates.harm(state, occasion.unit, unit, state.phase is Phase.FIGHT)
            return -outlook.loss(harm / len(occasion.targets), group)
        if state.phase in (Phase.CHARGE, Phase.FIGHT):
            return _melee(outlook, group, strikes_now=occasion.trigger == "selected")
        if state.phase is Phase.SHOOTING and ours and brief:
            return gunnery.worth_of_fire(outlook, unit)
        if state.phase is Phase.COMMAND and ours:
            return self._turn_ahead(outlook, group)
        scorer = Scorer(outlook, group, here(outlook, group))
        gaits = ((Deed.ADVANCED, Gait.ADVANCE), (Deed.FELL_BACK, Gait.FALL_BACK))
        gait = next((gait for deed, gait in gaits if state.did(unit, deed)), Gait.NORMAL)
        return float(scorer.standing()[0] + ours * scorer.attack(gait)[0])

    def _turn_ahead(self, outlook: Outlook, group: Group) -> float:
        """The unit's best move, with the attacks that follow it."""
        before, was = self.outlook, self.outlook[group.name]
        if group.name not in self._choices:
            options = moving.options_of(before, was)
            self._choices[group.name] = options, Scorer(before, was, options.lie).standing()
        options, standing = self._choices[group.name]
        alike = (group.control, group.as_target) == (was.control, was.as_target)
        worths = moving.worth_of_gaits(outlook, group, options, standing if alike else None)
        return max(worths.values())


def _melee(outlook: Outlook, group: Group, strikes_now: bool) -> float:
    state, name = outlook.state, group.name
    foes = [outlook[foe] for foe in state.engaged(name)]
    waiting = [foe for foe in foes if not state.did(foe.name, Deed.FOUGHT)]
    dealt = max(
        (outlook.loss(estimates.harm(state, name, f.name, True), f) for f in foes), default=0.0
    )
    taken = outlook.loss(sum(estimates.harm(state, f.name, name, True) for f in waiting), group)
    if strikes_now or thumbs.strikes_first(state, name, [foe.name for foe in waiting]):
        return dealt - taken * (1 - dealt / max((outlook.worth(f) for f in foes), default=1.0))
    return dealt * (1 - taken / outlook.worth(group)) * (not state.did(name, Deed.FOUGHT)) - taken


def _matchups(outlook: Outlook) -> float:
    """What one army would do to the other in a round at close quarters, less its losses."""
    state = outlook.state
    own, foes = ([outlook[u] for u in state.units(side)] for side in (outlook.side, outlook.enemy))

    def harm(these: list[Group], those: list[Group]) -> float:
        powers = ((outlook.power(a, b), b) for a in these for b in those)
        total = sum(
            estimates.capped(p.fire[MOVED, OPEN, 12] + p.melee, b.points) for p, b in powers
        )
        return total / max(len(those), 1)

    return harm(own, foes) - harm(foes, own)


def best_use(outlook: Outlook, decision: Decision, targets: Sequence[str]) -> Use | str | None:
    """`targets` are the units that the side last shot at, struck or charged."""
    open_to: dict[Use, Offer] = decision.facts["offers"]
    purse = Purse(outlook, decision.facts["occasion"], targets)
    if decision.topic == "ability":
        return max(open_to, key=lambda use: purse.worth(open_to[use]))
    profits = {use: purse.profit(offer) for use, offer in open_to.items()}
    best = max(profits, key=profits.__getitem__)
    if profits[best] > 1e-6:
        return best
    return (
        ENOUGH
        if rerolls.is_trifling(purse.occasion) and all(o.source.cost for o in open_to.values())
        else None
    )
