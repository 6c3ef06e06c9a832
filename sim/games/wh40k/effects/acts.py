"""Acting out of sequence."""

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, one_of
from sim.games.wh40k import armies, charges, movement, reserves, rolls, shooting, transports
from sim.games.wh40k.effects.occasions import Context
from sim.games.wh40k.effects.rulebook import Held, Source, rulebook
from sim.games.wh40k.effects.schema import Effect
from sim.games.wh40k.state import Boon, Mark, State
from sim.games.wh40k.terms import INCH, Errand, Gait, Phase
from sim.games.wh40k.throws import throw


def act(clerk: Clerk, source: Source, effect: Effect, context: Context, unit: str) -> Asking[None]:
    state, other = context.state, context.other
    if effect.act in ("last-blow", "last-shot"):
        if context.occasion:
            context.occasion.last.add(effect.act)
    elif effect.act == "arrive":
        yield from reserves.arrive(state, clerk, unit)
    elif not state.on_table(unit):
        return
    elif effect.act in ("move", "fall-back"):
        yield from _move(clerk, source, effect, context, unit)
    elif effect.act == "fight-next":
        state.next_up = unit
    elif effect.act == "withdraw":
        reserves.withdraw(state, clerk, unit)
    elif other in (None, unit) or not (other and state.on_table(other)):
        return
    elif effect.act == "shoot":
        yield from shooting.shoot(state, clerk, unit, [other], waits=state.phase is Phase.CHARGE)
    elif effect.act == "charge":
        if other in charges.targets_of(state, unit):
            yield from charges.charge(state, clerk, unit, (other,), bonus=False)
    elif effect.act == "embark":
        if state.side_of(other) == state.side_of(unit) and transports.has_room(state, other, unit):
            transports.embark(state, clerk, unit, other)
    elif loans := to_lend(state, unit, other):
        name = yield from one_of(context.side, "lend", unit, list(loans), source.name)
        effects, (_, _, side, leader) = tuple(h.effect for h in loans[name]), loans[name][0]
        state.boons.append(Boon(name, side, other, source.clause.until, effects, leader))
        state.marks[Mark(side, f"led by {leader}", other)] = source.clause.until


def _move(
    clerk: Clerk, source: Source, effect: Effect, context: Context, unit: str
) -> Asking[None]:
    state, lures = context.state, _lures(effect, context, unit)
    gait = Gait.FALL_BACK if effect.act == "fall-back" else Gait.NORMAL
    if bool(state.engaged(unit)) != (gait is Gait.FALL_BACK) or (effect.closer and not lures):
        return
    reach = rolls.plain(clerk, throw(effect.amount))
    clerk.write("reacted", state.turn, rule=source.id, detachment=unit, inches=reach)
    reaches = {model.id: reach * INCH for model in state.models_of(unit)}
    errand = Errand(unit, gait, reaches, closer_to=lures, haven=effect.haven)
    going = movement.fall_back if gait is Gait.FALL_BACK else movement.move
    if (yield from going(state, clerk, errand)):
        yield from transports.offer_to_embark(state, clerk, unit)


def _lures(effect: Effect, context: Context, unit: str) -> tuple[str, ...]:
    """The enemies, one of which a move must end nearer to."""
    state = context.state
    foes = sorted(state.enemies_of(unit), key=lambda foe: state.distance(unit, foe))
    lures = [foe for foe in foes if foe == context.other and "other" in effect.closer]
    for keyword in effect.closer:
        lures += [foe for foe in foes if keyword in state.keywords(foe)][:1]
    return tuple(dict.fromkeys(lures))


def to_lend(state: State, leader: str, bodyguard: str) -> dict[str, list[Held]]:
    """By name, the abilities that a Leader on its own would give to a unit if it led it."""
    squads = state.forces.squads
    loans: dict[str, list[Held]] = {}
    # One that has outlived its bodyguard is still known by the bodyguard's id.
    alone = squads[state.models_of(leader)[0].squad]
    if state.living(squads[bodyguard]) and armies.can_lead(alone, squads[bodyguard]):
        for each in rulebook(state.forces).always[alone.id]:
            if "leading" in each.effect.only and each.effect.who != "bearer":
                loans.setdefault(each.name, []).append(each)
    return loans
