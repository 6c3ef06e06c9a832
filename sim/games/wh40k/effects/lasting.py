"""What lasting effects do to a unit's characteristics, abilities and rolls."""

from collections.abc import Iterable

from sim.games.wh40k.effects import conditions
from sim.games.wh40k.effects.occasions import Context
from sim.games.wh40k.effects.rulebook import Held, rulebook
from sim.games.wh40k.effects.schema import Effect, Permit, Span, Stat
from sim.games.wh40k.forces import Model
from sim.games.wh40k.state import Boon, State
from sim.games.wh40k.throws import Throw
from sim.games.wh40k.traits import Traits, is_of_weapons, trait, with_trait


def held(state: State, unit: str) -> list[Held]:
    """All that is on a unit, whether or not its conditions hold."""
    always, side = rulebook(state.forces).always, state.side_of(unit)
    squads = state.squads_of(unit)
    # A squad's rules last until the attacks that destroy it are over.
    present = squads if unit in state.led else [*filter(state.living, squads)] or squads
    found = [each for squad in present for each in always[squad.id]]
    for boon in state.boons:
        if not boon.mode and is_on(boon, unit, side):
            found += [Held(effect, boon.name, boon.side, boon.bearer) for effect in boon.effects]
    for name in modes_of(state, unit):
        mode = state.forces.data.modes[name]
        found += [Held(effect, mode.name or name, side, None) for effect in mode.effects]
    return list({(id(h.effect), h.bearer): h for h in found}.values())


def is_on(boon: Boon, unit: str, side: str) -> bool:
    return boon.unit == unit or (boon.unit is None and boon.side == side)


def modes_of(state: State, unit: str) -> list[str]:
    side, modes = state.side_of(unit), state.forces.data.modes
    boons = [b for b in state.boons if b.mode and is_on(b, unit, side)]
    if not boons:
        return []
    context, keywords = Context(state, side, unit), state.keywords(unit)
    own = [b for b in boons if b.unit and conditions.hold(b.effects[0].only, context)]
    replaced = {modes[str(b.mode)].family for b in own if b.effects[0].instead} - {None}
    names = [
        str(b.mode)
        for b in own
        if b.effects[0].instead or modes[str(b.mode)].family not in replaced
    ]
    names += [
        str(b.mode) for b in boons if not b.unit and modes[str(b.mode)].family not in replaced
    ]
    return [name for name in dict.fromkeys(names) if modes[name].keyword in (None, *keywords)]


def applying(effects: Iterable[Held], context: Context, incoming: bool = False) -> list[Held]:
    """Those that are for the context's model, and whose conditions hold. None counts twice."""
    found = {}
    for each in effects:
        effect, model = each.effect, context.model
        if effect.incoming != incoming:
            continue
        bears = model is not None and model.squad == each.bearer
        if (effect.who == "bearer" and not bears) or (effect.who == "others" and bears):
            continue
        context.side, context.bearer = each.side, each.bearer
        if conditions.hold(effect.only, context):
            found[id(effect)] = each
    return list(found.values())


def _about(state: State, model: Model) -> Context:
    return Context(state, model.side, state.unit_of(model), model=model)


def _ignores(state: State, unit: str, effects: list[Held]) -> bool:
    given = [each for each in effects if each.effect.ignore]
    return bool(applying(given, Context(state, state.side_of(unit), unit)))


def stats(state: State, unit: str, name: Stat) -> list[tuple[Model, list[Effect]]]:
    """Each of a unit's models, with what changes one of its characteristics."""
    effects = held(state, unit)
    changes = [each for each in effects if each.effect.stat == name]
    if changes and _ignores(state, unit, effects):
        changes = [c for c in changes if c.effect.add >= 0 and (c.effect.multiply or 1) >= 1]
    return [
        (
            model,
            [each.effect for each in applying(changes, _about(state, model))] if changes else [],
        )
        for model in state.models_of(unit)
    ]


def permits(state: State, unit: str, what: Permit) -> bool:
    given = [each for each in held(state, unit) if each.effect.permit == what]
    return bool(given and applying(given, Context(state, state.side_of(unit), unit)))


def modifier(state: State, unit: str, roll: str, given: int = 0) -> int:
    """What is added to a roll for a unit, beside what is `given` by the rule that calls for it."""
    rolls = [each for each in held(state, unit) if each.effect.roll in (roll, "any")]
    effects = [e.effect for e in applying(rolls, Context(state, state.side_of(unit), unit))]
    adds = [given, *(effect.add for effect in effects)]
    return sum(max(add, 0) for add in adds) if any(e.ignore for e in effects) else sum(adds)


def granted(own: Traits, effects: Iterable[Held], of_weapons: bool) -> Traits:
    """Printed abilities, with those that some effects grant."""
    traits = dict(own)
    for each in effects:
        if (
            each.effect.grant
            and is_of_weapons((given := trait(each.effect.grant))[0]) == of_weapons
        ):
            with_trait(traits, *given)
    return traits


def all_have(state: State, unit: str, name: str) -> Throw | None:
    """A core ability that every model of a unit has, with its least number."""
    grants = [h for h in held(state, unit) if h.effect.grant and trait(h.effect.grant)[0] == name]
    values = []
    for model in state.models_of(unit):
        given = applying(grants, _about(state, model)) if grants else ()
        if (value := granted(model.profile.core, given, False).get(name)) is None:
            return None
        values.append(value)
    return min(values, default=None)


def expire(state: State, span: Span, side: str | None = None) -> None:
    """End all that lasts for a span, or only one side's."""
    state.boons = [b for b in state.boons if b.until != span or side not in (None, b.side)]
    state.marks = {m: s for m, s in state.marks.items() if s != span or side not in (None, m.side)}
    state.used = {u: s for u, s in state.used.items() if s != span or side not in (None, u[0])}
