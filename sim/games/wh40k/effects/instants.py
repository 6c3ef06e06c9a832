"""Carrying out a rule's effects: some act at once, and the rest are laid on units to last."""

from collections.abc import Sequence
from dataclasses import replace

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking
from sim.engine.words import counted
from sim.games.wh40k import battle_shock, objectives, revival, rolls, wounds
from sim.games.wh40k.effects import acts, conditions, strikes
from sim.games.wh40k.effects.grammar import as_asked
from sim.games.wh40k.effects.occasions import Context
from sim.games.wh40k.effects.rulebook import Source
from sim.games.wh40k.effects.schema import Effect
from sim.games.wh40k.forces import Model
from sim.games.wh40k.state import Boon, Mark
from sim.games.wh40k.terms import Fate
from sim.games.wh40k.throws import throw


def apply(
    clerk: Clerk, source: Source, effects: Sequence[Effect], context: Context
) -> Asking[None]:
    state, occasion = context.state, context.occasion
    for effect in effects:
        until = effect.until or source.clause.until
        if occasion and occasion.roll and (effect.reroll or effect.fix):
            if conditions.hold(effect.only, context):
                rolls.change(state, clerk, occasion, effect)
        elif effect.key:
            # Its conditions are asked each time that it might apply.
            state.boons += [
                Boon(source.name, context.side, unit, until, (effect,), source.bearer)
                for unit in _units(effect, context)
            ]
        elif not conditions.hold(effect.only, context):
            continue
        elif effect.on:
            die, plus = clerk.roll(), bool(effect.plus) and conditions.hold(effect.plus, context)
            passed = die + plus >= effect.on
            text = f"{source.name} rolls {die}{'+1' * plus}, and needs {effect.on}."
            fields = {"rule": source.id, "dice": [die], "needs": effect.on - plus, "passed": passed}
            clerk.write("tried", state.turn, **fields, text=text)
            yield from apply(clerk, source, effect.then if passed else effect.otherwise, context)
        elif effect.mode:
            for unit in _units(effect, context):
                boon = Boon(source.name, context.side, unit, until, (effect,), None, effect.mode)
                state.boons.append(boon)
                if unit is None:
                    state.marks[Mark(context.side, f"chosen {as_asked(effect.mode)}", "")] = (
                        "battle"
                    )
        elif effect.mark and effect.who == "point":
            yield from strikes.put_marker(state, clerk, context.side, effect.mark, effect.inches)
        elif effect.mark:
            for holder in (yield from _holders(effect, context)):
                state.marks[Mark(context.side, effect.mark, holder)] = until
        elif effect.who == "line":
            for struck in strikes.under_line(state, clerk, context.side):
                yield from _act(clerk, source, effect, context, struck)
        else:
            for each in filter(None, _units(effect, context)):
                yield from _act(clerk, source, effect, context, each)


def _units(effect: Effect, context: Context) -> list[str | None]:
    """Those that an effect is for. None stands for the whole army."""
    match effect.who:
        case "army":
            return [None]
        case "other":
            return [context.other] if context.other else []
        case "enemies":
            enemies = context.state.fielded(context.state.forces.enemy(context.side))
            return [e for e in enemies if conditions.hold(effect.where, replace(context, other=e))]
    return [context.unit]


def _holders(effect: Effect, context: Context) -> Asking[list[str]]:
    if effect.who == "objective" and context.unit:
        return (yield from objectives.claimed(context.state, context.unit, effect.most))
    if effect.who == "victim":
        return [context.occasion.model.id] if context.occasion and context.occasion.model else []
    return [unit or "" for unit in _units(effect, context)]


def _act(clerk: Clerk, source: Source, effect: Effect, context: Context, unit: str) -> Asking[None]:
    state = context.state
    if effect.act:
        yield from acts.act(clerk, source, effect, context, unit)
    elif effect.revive == "bearer" and source.bearer:
        squad = state.forces.squads[source.bearer]
        revival.resurrect(state, clerk, squad, max(rolls.plain(clerk, throw(effect.amount)), 1))
    elif effect.revive:
        yield from revival.restore(state, clerk, unit, throw(effect.amount))
    elif effect.test == "steady" and context.occasion:
        context.occasion.passed = True
    elif not state.on_table(unit):
        return
    elif effect.harm:
        yield from _harm(clerk, source, effect, context, unit)
    elif effect.test == "battle-shock":
        yield from battle_shock.take_test(state, clerk, unit, source.name, effect.add)
    elif effect.test == "shocked":
        battle_shock.shock(state, clerk, unit)
    else:
        state.marks[Mark(state.side_of(unit), "desperate", unit)] = "phase"


def _doer(context: Context) -> Model | None:
    return next(iter(context.state.models_of(context.unit)), None) if context.unit else None


def pool_of(effect: Effect, context: Context) -> int | None:
    """How many dice some harm rolls, unless it is certain."""
    if effect.pool != "toughness":
        return effect.pool
    return doer.profile.figures.toughness if (doer := _doer(context)) else 0


def _harm(
    clerk: Clerk, source: Source, effect: Effect, context: Context, unit: str
) -> Asking[None]:
    state, doer, pool = context.state, _doer(context), pool_of(effect, context)
    dice = clerk.rolls(pool or 0)
    times = 1 if pool is None else sum(die >= (effect.needs or 1) for die in dice)
    amount = sum(rolls.plain(clerk, throw(effect.amount)) for _ in range(times))
    amount = min(amount, effect.most or amount)
    what = counted(amount, "mortal wound" if effect.harm == "mortal wounds" else "model")
    text = f"{source.name} costs {state.name_of(unit)} {what}."
    clerk.write(
        "harmed", state.turn, rule=source.id, detachment=unit, dice=dice, amount=amount, text=text
    )
    if effect.harm == "models":
        yield from wounds.lose_models(state, clerk, unit, amount, Fate.FLED)
    else:
        yield from wounds.mortal_wounds(state, clerk, unit, amount, doer)
    yield from wounds.settle(state, clerk)
