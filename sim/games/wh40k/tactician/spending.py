"""Which stratagems and abilities to use. Each is judged by its effects, never by its name."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from sim.engine.clerk import Clerk
from sim.engine.decisions import Decision
from sim.engine.dice import ScriptedDice
from sim.games.wh40k.effects import instants, offers
from sim.games.wh40k.effects.occasions import Occasion
from sim.games.wh40k.effects.offers import Offer
from sim.games.wh40k.effects.schema import Effect
from sim.games.wh40k.state import State
from sim.games.wh40k.tactician import estimates, gunnery, moving, thumbs
from sim.games.wh40k.tactician.estimates import MOVED
from sim.games.wh40k.tactician.outlook import Group, Outlook
from sim.games.wh40k.tactician.scoring import Scorer
from sim.games.wh40k.terms import ENOUGH, Deed, Gait, Phase, Use

_POINT = 0.16
"""What a side's only command point is worth, as a share of the price of a unit."""
_RIPE = 0.3
"""What can be used only once waits until it gives this share of the most that it could."""


def point_worth(outlook: Outlook) -> float:
    """The more there are in hand, and the less time to spend them, the cheaper they are."""
    state = outlook.state
    unit = 2 * outlook.size / len(state.forces.squads)
    turns = 2 * outlook.rounds_left + (state.active == state.first)
    return _POINT * unit * min(turns / 3, 1.0) / max(state.command_points[outlook.side], 1) ** 0.7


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


class Purse:
    """Weighs the offers of one decision."""

    def __init__(self, outlook: Outlook, occasion: Occasion, targets: Sequence[str]) -> None:
        self.outlook, self.occasion, self._targets = outlook, occasion, targets
        self._before: dict[tuple[str, bool], float] = {}
        self._choices: dict[str, moving.Choices] = {}

    def profit(self, offer: Offer) -> float:
        return self.worth(offer) - self.cost(offer)

    def cost(self, offer: Offer) -> float:
        outlook, source, unit = self.outlook, offer.source, offer.context.unit
        if source.cost is not None:
            rebate = unit and offers.open_to(outlook.state, outlook.side, Occasion("paying", unit))
            return (source.cost - 0.6 * bool(rebate and source.cost)) * self._point
        choices = source.clause.choose.values()
        once = source.clause.once == "battle" or any(
            "not chosen" in c for each in choices for c in each.only
        )
        if not once or source.clause.until == "battle" or outlook.rounds_left < 2:
            return 0.0
        after = with_effects(outlook.state, offer)
        most = _matchups(Outlook(after, outlook.side)) - _matchups(outlook) if after else 0.0
        return max(_RIPE * most, self._point / 2)

    @cached_property
    def _point(self) -> float:
        return point_worth(self.outlook)

    def worth(self, offer: Offer) -> float:
        outlook, roll = self.outlook, self.occasion.roll
        if roll and (change := next((e for e in offer.effects if e.reroll or e.fix), None)):
            return thumbs.worth_of_reroll(outlook, self.occasion, bool(change.fix), self._targets)
        worth = thumbs.worth_of_deeds(outlook, offer)
        if (state := with_effects(outlook.state, offer)) is None:
            return worth
        after = Outlook(state, outlook.side)
        if offer.source.clause.until == "battle":
            return worth + _matchups(after) - _matchups(outlook)
        if any(effect.act == "shoot" for effect in offer.effects):
            return thumbs.worth_of_deeds(after, offer)
        brief = offer.source.clause.until == "phase" and state.phase is not Phase.COMMAND
        for unit in self._touched(offer):
            if (unit, brief) not in self._before:
                self._before[unit, brief] = self._prospect(outlook, unit, brief)
            worth += self._prospect(after, unit, brief) - self._before[unit, brief]
        return worth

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
        """How a unit stands to fare: in this phase if the effects are `brief`, or else this turn."""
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
            if unit not in self._choices:
                self._choices[unit] = moving.options_of(outlook, group)
            return max(moving.worth_of_gaits(outlook, group, self._choices[unit]).values())
        scorer = Scorer(outlook, group, moving.here(outlook, group))
        gaits = ((Deed.ADVANCED, Gait.ADVANCE), (Deed.FELL_BACK, Gait.FALL_BACK))
        gait = next((gait for deed, gait in gaits if state.did(unit, deed)), Gait.NORMAL)
        return float(scorer.standing()[0] + ours * scorer.attack(gait)[0])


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
    """What one army would do to the other in a round at close quarters, less what it would suffer."""
    state = outlook.state
    own, foes = ([outlook[u] for u in state.units(side)] for side in (outlook.side, outlook.enemy))

    def harm(these: list[Group], those: list[Group]) -> float:
        powers = ((outlook.power(a, b), b) for a in these for b in those)
        total = sum(estimates.capped(p.fire[MOVED, 0, 12] + p.melee, b.points) for p, b in powers)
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
        if thumbs.is_trifling(purse.occasion) and all(o.source.cost for o in open_to.values())
        else None
    )
