"""Rules of thumb, in points, for the effects that act at once."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sim.engine.odds import sums
from sim.games.wh40k import battle_shock, fights, objectives
from sim.games.wh40k.effects import conditions, instants
from sim.games.wh40k.effects.occasions import Context
from sim.games.wh40k.effects.offers import Offer
from sim.games.wh40k.effects.rulebook import rulebook
from sim.games.wh40k.effects.schema import Effect
from sim.games.wh40k.state import State
from sim.games.wh40k.tactician import estimates, fighting, gunnery, moving
from sim.games.wh40k.tactician.forecasts import FARTHEST, MOVED, OPEN
from sim.games.wh40k.tactician.groups import Group
from sim.games.wh40k.tactician.lie import here
from sim.games.wh40k.tactician.outlook import Outlook
from sim.games.wh40k.tactician.scoring import Scorer, charge_chance
from sim.games.wh40k.terms import INCH, Deed, Phase
from sim.games.wh40k.throws import throw

_SEQUEL = 0.7
"""The chance that the later clause of a rule comes to pass."""


def worth_of_deeds(outlook: Outlook, offer: Offer) -> float:
    """An offer's effects that act at once, and those that its marks will set off."""
    context = replace(offer.context, state=outlook.state)
    worth = _worth(outlook, offer.effects, context)
    if any(effect.mark for effect in offer.effects):
        listening = rulebook(outlook.state.forces).listening
        sources = (s for key, each in listening.items() if key[0] == outlook.side for s in each)
        sequels = {s.id: s.clause for s in sources if s.id.startswith(f"{offer.source.id}#")}
        worth += _SEQUEL * sum(_worth(outlook, each.effects, context) for each in sequels.values())
    return worth


def _worth(outlook: Outlook, effects: Sequence[Effect], context: Context) -> float:
    total = 0.0
    for effect in effects:
        if (effect.key and effect.permit != "stay still") or not conditions.hold(
            effect.only, context
        ):
            continue
        if effect.on:
            chance = (
                7 - effect.on + bool(effect.plus and conditions.hold(effect.plus, context))
            ) / 6
            total += chance * _worth(outlook, effect.then, context)
            total += (1 - chance) * _worth(outlook, effect.otherwise, context)
        for group in () if effect.on else _subjects(outlook, effect, context):
            if effect.act:
                total += _act(outlook, effect, group, context)
            else:
                friend = outlook.state.side_of(group.name) == outlook.side
                total += _hurt(outlook, effect, group, context) * (-1 if friend else 1)
    return total


def _subjects(outlook: Outlook, effect: Effect, context: Context) -> Iterator[Group]:
    """Where the enemy is yet to be picked, the nearest stands in."""
    state = outlook.state
    name = context.other if effect.who == "other" else context.unit
    if effect.who in ("enemies", "line") or (effect.who == "other" and not name):
        at = outlook[context.unit].at if context.unit and state.on_table(context.unit) else 0j
        yield from sorted(outlook.foes, key=lambda foe: abs(foe.at - at))[:1]
    elif name and state.models_of(name):
        yield outlook[name]


def _hurt(outlook: Outlook, effect: Effect, group: Group, context: Context) -> float:
    """What an effect costs the unit that it falls on."""
    state, amount = outlook.state, throw(effect.amount).mean
    victim = estimates.victim_of(state, group.name)
    if effect.harm:
        pool = instants.pool_of(effect, context)
        amount *= 1 if pool is None else pool * (7 - (effect.needs or 1)) / 6
        amount = min(amount, effect.most or amount)
        amount *= victim.profile.figures.wounds if effect.harm == "models" else 1
        return outlook.loss(amount * estimates.price(victim), group)
    if effect.revive:
        return -amount * estimates.price(victim)
    if effect.test == "desperate-escape":
        return group.points / 3
    if effect.permit:
        return 0.3 * group.points * (state.side_of(group.name) != outlook.side)
    if effect.test:
        needs = battle_shock.leadership(state, group.name) - effect.add
        fails = sum(chance for total, chance in sums(2).items() if total < needs)
        failed = context.occasion is not None and context.occasion.trigger == "failed"
        chance = 1.0 if effect.test == "shocked" or failed else fails
        return (
            chance
            * _shock(outlook, group, effect.test == "steady")
            * (-1 if effect.test == "steady" else 1)
        )
    return 0.0


def _shock(outlook: Outlook, group: Group, scoring: bool) -> float:
    """What Battle-shock costs a unit. It holds nothing, which matters most before `scoring`."""
    state, side = outlook.state, outlook.state.side_of(group.name)
    holds = any(
        0
        < levels[side] - levels[state.forces.enemy(side)]
        <= max(group.control, levels[side] * (group.name in state.shocked))
        for name in objectives.in_range_of(state, group.models)
        for levels in [objectives.levels(state, name)]
    )
    scoring &= state.turn >= objectives.FIRST_SCORING_ROUND
    return 0.03 * group.points + holds * outlook.vp * (1.0 if scoring else 0.1)


def strikes_first(state: State, unit: str, foes: Sequence[str]) -> bool:
    ours, theirs = (
        fights.fights_first(state, unit),
        any(fights.fights_first(state, f) for f in foes),
    )
    return ours > theirs or (ours == theirs and state.side_of(unit) != state.active)


def _act(outlook: Outlook, effect: Effect, group: Group, context: Context) -> float:
    state, name, least = outlook.state, group.name, 0.7 * outlook.point
    other = outlook[context.other] if context.other and state.on_table(context.other) else None
    if effect.act == "arrive":
        # It may then move before it charges.
        return 0.3 * max((outlook.brawl(group, foe) for foe in outlook.foes), default=0.0)
    if not state.on_table(name):
        return 0.0
    foes = [outlook[foe] for foe in state.engaged(name)]
    match effect.act:
        case "shoot" if other:
            inches = min(int(state.distance(name, other.name) / INCH), FARTHEST)
            # The forecast is cheap, and rules out most shots before they are measured.
            rough = outlook.loss(outlook.power(group, other).fire[MOVED, OPEN, inches], other)
            return gunnery.worth_of_fire(outlook, name, [other.name]) if rough > least else 0.0
        case "charge" if other:
            chance = float(charge_chance(state.distance(name, other.name)))
            return chance * (outlook.brawl(group, other) - max(outlook.brawl(other, group), 0) / 2)
        case "fight-next":
            waiting = [
                foe
                for foe in foes
                if state.did(foe.name, Deed.CHARGE_BONUS) and not state.did(foe.name, Deed.FOUGHT)
            ]
            return max((fighting.first_blow(outlook, group, foe) for foe in waiting), default=0.0)
        case "last-blow" | "last-shot" if other:
            dying = outlook.loss(outlook.power(other, group).melee, group) / outlook.worth(group)
            return outlook.loss(dying * outlook.power(group, other).melee, other) / _SEQUEL
        case "move" | "fall-back":
            reach = throw(effect.amount).mean * INCH
            options = moving.choices(outlook, group, [reach])
            worths = Scorer(outlook, group, options.lie).standing()
            allowed = options.costs <= reach + 1e-6
            if effect.closer and other:
                apart = abs(options.lie.spots - other.at)
                allowed &= apart <= apart[0]
            escapes = sum(max(outlook.brawl(foe, group), 0) for foe in foes) / 2
            return float(
                worths[allowed].max() - worths[0] + escapes + _dodge(outlook, group, context, reach)
            )
        case "embark" | "withdraw":
            # It is safe, but holds nothing; and one that is withdrawn must have time to come back.
            scorer = Scorer(outlook, group, here(outlook, group))
            holds = max(
                (
                    now
                    for p, (now, _) in zip(outlook.prizes, outlook.stakes(group), strict=True)
                    if not group.gap(p.at)
                ),
                default=0.0,
            )
            safety = (
                float(scorer.danger()[0]) if outlook.foes and state.active == outlook.side else 0.0
            )
            far = min((group.gap(p.at) for p in outlook.prizes), default=0.0) > 2 * group.move
            return (safety + 0.15 * group.points * far - holds) * (outlook.rounds_left > 1)
        case "lend" if other:
            return 0.05 * other.points
    return 0.0


def _dodge(outlook: Outlook, group: Group, context: Context, reach: float) -> float:
    """What a step back saves, from an enemy that has moved and is about to charge."""
    state = outlook.state
    if state.phase not in (Phase.MOVEMENT, Phase.CHARGE) or not context.other:
        return 0.0
    gap = state.distance(group.name, context.other)
    spared = float(charge_chance(gap) - charge_chance(gap + reach))
    return (
        spared * max(outlook.brawl(outlook[context.other], group), 0)
        if state.on_table(context.other)
        else 0.0
    )
