"""Setting off the rules that an occasion triggers, and offering those that a player may use."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, choice_of
from sim.games.wh40k.effects import conditions, instants
from sim.games.wh40k.effects.occasions import Context, Occasion
from sim.games.wh40k.effects.rulebook import Source, rulebook
from sim.games.wh40k.effects.schema import Choice, Effect, Stratagem
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import ENOUGH, Use

_LONGEST_CHAIN = 8
"""Of rules that are each set off by the one before."""


class Offer(NamedTuple):
    source: Source
    effects: list[Effect]
    context: Context


def announce(state: State, clerk: Clerk, occasion: Occasion) -> Asking[None]:
    """The side whose turn it is goes first, and each side's compulsory rules before its others."""
    for side in (state.active, state.forces.enemy(state.active)):
        sources = _listening(state, side, occasion)
        taken: set[tuple[str, str | None]] = set()
        for source in (each for each in sources if not each.optional):
            for unit in _units(state, side, source, occasion):
                if (source.id, unit) not in taken and not occasion.passed:
                    offers = dict(_offers(state, side, source, unit, occasion))
                    taken.update((use.rule, use.unit) for use in offers)
                    yield from _compel(state, clerk, side, offers)
        optional = [each for each in sources if each.optional]
        while optional and not occasion.passed:
            offers = _open(state, side, optional, occasion, taken)
            if not offers or not (use := (yield from _invite(state, side, offers, occasion))):
                break
            taken.add((use.rule, use.unit))
            yield from _use(state, clerk, use, offers[use])


def open_to(state: State, side: str, occasion: Occasion) -> dict[Use, Offer]:
    """What a side would be offered."""
    optional = [each for each in _listening(state, side, occasion) if each.optional]
    return _open(state, side, optional, occasion, set())


def _listening(state: State, side: str, occasion: Occasion) -> list[Source]:
    theirs = occasion.unit is not None and state.side_of(occasion.unit) != side
    trigger = f"enemy {occasion.trigger}" if theirs else occasion.trigger
    now = {state.phase, f"{'your' if side == state.active else 'enemy'} {state.phase}"}
    sources = rulebook(state.forces).listening.get((side, trigger), ())
    return [
        each for each in sources if not each.clause.phases or now.intersection(each.clause.phases)
    ]


def _open(
    state: State,
    side: str,
    sources: list[Source],
    occasion: Occasion,
    taken: set[tuple[str, str | None]],
) -> dict[Use, Offer]:
    return {
        use: offer
        for source in sources
        if (side, source.id) not in state.hushed
        for unit in _units(state, side, source, occasion)
        if (source.id, unit) not in taken
        for use, offer in _offers(state, side, source, unit, occasion)
    }


def _units(state: State, side: str, source: Source, occasion: Occasion) -> list[str | None]:
    """The units that a rule may be for; or None, for the army as a whole."""
    clause, squads = source.clause, state.forces.squads
    if source.cost is not None and (side, source.name, None) in state.used:
        return []
    if source.bearer and not (clause.anywhere or state.living(squads[source.bearer])):
        return []
    if clause.army:
        return [None]
    own, waiting = occasion.unit and state.side_of(occasion.unit) == side, state.reserves
    units = [str(occasion.unit)] if own else list(state.all_units(side))
    if source.bearer:
        units = [unit for unit in units if squads[source.bearer] in state.squads_of(unit)]
    return [
        unit
        for unit in units
        if (clause.anywhere or state.on_table(unit) or (clause.in_reserves and unit in waiting))
        and (source.keyword is None or source.keyword in state.keywords(unit))
    ]


def _offers(
    state: State, side: str, source: Source, unit: str | None, occasion: Occasion
) -> Iterator[tuple[Use, Offer]]:
    clause = source.clause
    if _limit(side, source, unit) in state.used or not _affordable(state, side, source, unit):
        return
    if (side, source.id, unit) in state.chain or sum(state.chain.values()) >= _LONGEST_CHAIN:
        return
    theirs = occasion.unit is not None and state.side_of(occasion.unit) != side
    other = occasion.unit if theirs else occasion.other
    context = Context(state, side, unit, other, source.bearer, occasion=occasion)
    if not conditions.hold(clause.only, context):
        return
    choices: list[tuple[str | None, Choice]] = [*clause.choose.items()]
    for name, choice in choices or [(None, clause)]:
        effects = [*clause.effects, *choice.effects] if name else choice.effects
        if (name and not conditions.hold(choice.only, context)) or _idle(effects, context):
            continue
        picker = choice if choice.pick else clause
        for picked in _picks(source, picker, context):
            use = Use(source.id, unit, picked.other if picker.pick else None, name)
            yield use, Offer(source, effects, picked)


def _picks(source: Source, choice: Choice, context: Context) -> list[Context]:
    if choice.pick is None:
        return [context]
    state, side = context.state, context.side
    others = state.units(side if choice.pick == "friend" else state.forces.enemy(side))
    if choice.pick == "friend":
        others = [u for u in others if u != context.unit and not _too_shaken(state, source, u)]
        others = [each for each in others if source.keyword in (None, *state.keywords(each))]
    picks = [replace(context, other=other) for other in others]
    return [p for p in picks if any(conditions.hold(choice.where, c) for c in _by_kill(p))]


def _by_kill(context: Context) -> list[Context]:
    """As each attack that slew a model of the other unit saw it, before the slain were removed."""
    return [
        replace(context, model=a.model, weapon=a.weapon, distance=a.distance, closest=a.closest)
        for a in (context.occasion.kills if context.occasion else ())
        if a.target == context.other
    ] or [context]


def _idle(effects: list[Effect], context: Context) -> bool:
    """Whether they would change a roll in which there is nothing to change."""
    if not (roll := context.occasion and context.occasion.roll):
        return False
    changes = [effect for effect in effects if effect.reroll or effect.fix]
    useful = (e for e in changes if roll.changed_by(e) and conditions.hold(e.only, context))
    return bool(changes) and not any(useful)


def _limit(side: str, source: Source, unit: str | None) -> tuple[str, str, str | None]:
    return side, source.id, (source.bearer or unit) if source.clause.each_unit else None


def _too_shaken(state: State, source: Source, unit: str | None) -> bool:
    clause = source.clause
    return unit in state.shocked and isinstance(clause, Stratagem) and not clause.shocked


def _affordable(state: State, side: str, source: Source, unit: str | None) -> bool:
    if _too_shaken(state, source, unit):
        return False
    short = (source.cost or 0) - state.command_points[side]
    return short <= 0 or any(_saving(o) >= short for o in _rebates(state, side, unit).values())


def _rebates(state: State, side: str, unit: str | None) -> dict[Use, Offer]:
    listens = unit and (side, "paying") in rulebook(state.forces).listening
    return open_to(state, side, Occasion("paying", unit)) if listens else {}


def _saving(offer: Offer) -> int:
    return -sum(effect.add for effect in offer.effects if effect.stat == "cost")


def _compel(state: State, clerk: Clerk, side: str, offers: dict[Use, Offer]) -> Asking[None]:
    if offers:
        use, offer = next(iter(offers.items()))
        if len(offers) > 1:
            decision = choice_of(side, "ability", use.unit, list(offers), "Abilities")
            decision.facts = {
                **decision.facts,
                "offers": offers,
                "occasion": offer.context.occasion,
            }
            use = yield decision
        yield from _use(state, clerk, use, offers[use])


def _invite(
    state: State, side: str, offers: dict[Use, Offer], occasion: Occasion
) -> Asking[Use | None]:
    topic = "re-roll" if occasion.roll else "stratagem"
    decision = choice_of(side, topic, occasion.unit, [None, *offers, ENOUGH], "Stratagems")
    decision.facts = {**decision.facts, "offers": offers, "occasion": occasion}
    answer = yield decision
    if answer == ENOUGH:
        state.hushed |= {(side, use.rule) for use in offers}
    return answer if isinstance(answer, Use) else None


def _use(state: State, clerk: Clerk, use: Use, offer: Offer) -> Asking[None]:
    source, side = offer.source, offer.context.side
    paid = {}
    if source.cost is not None:
        price = yield from _price(state, clerk, side, source, use.unit)
        state.command_points[side] -= price
        # A stratagem is used once in a phase, even if two groups have it.
        state.used[side, source.name, None] = "phase"
        paid = {"cost": price, "command_points": state.command_points[side]}
    if source.clause.once:
        state.used[_limit(side, source, use.unit)] = source.clause.once
    chosen = source.optional or use.choice or use.other
    text = {"text": _told(state, side, source, use, paid.get("cost"))} if chosen else {}
    fields = {"side": side, "name": source.name, "kind": source.kind, **use._asdict()}
    clerk.write("used", state.turn, **fields, **paid, **text)
    # What can set rules off is used once in a chain of them, so that every chain ends.
    link = side, source.id, use.unit
    if stirs := any(effect.stirs for effect in source.clause.all_effects):
        state.chain[link] = True
    yield from instants.apply(clerk, source, offer.effects, offer.context)
    if stirs:
        state.chain[link] = False
        state.chain = state.chain if any(state.chain.values()) else {}


def _price(state: State, clerk: Clerk, side: str, source: Source, unit: str | None) -> Asking[int]:
    cost = source.cost or 0
    rebates = _rebates(state, side, unit) if cost else {}
    short = cost - state.command_points[side]
    rebates = {use: offer for use, offer in rebates.items() if _saving(offer) >= short}
    options: list[Use | None] = [*rebates, *[None] * (short <= 0)]
    chosen = options[0]
    if len(options) > 1:
        decision = choice_of(side, "rebate", unit, options, "Stratagems")
        decision.facts = {**decision.facts, "offers": rebates, "bought": source}
        chosen = yield decision
    if chosen is None:
        return cost
    yield from _use(state, clerk, chosen, rebates[chosen]._replace(effects=[]))
    return max(cost - _saving(rebates[chosen]), 0)


def described(state: State, source: Source, use: Use) -> str:
    """Such as "Grenade: Boyz O3, Terminators T5"."""
    mode = state.forces.data.modes.get(use.choice or "")
    choice = f" ({mode.name if mode and mode.name else use.choice})" if use.choice else ""
    units = ", ".join(state.name_of(unit) for unit in (use.unit, use.other) if unit)
    return f"{source.name}{choice}{': ' * bool(units)}{units}"


def _told(state: State, side: str, source: Source, use: Use, cost: int | None) -> str:
    paid = f" for {cost} CP" * (cost is not None)
    return f"{described(state, source, use)}, by {state.side_name(side)}{paid}."
