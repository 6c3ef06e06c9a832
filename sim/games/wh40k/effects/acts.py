"""Acting out of sequence."""

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, one_of
from sim.games.wh40k import armies, charges, movement, reserves, rolls, shooting, transports
from sim.games.wh40k.effects.occasions import Context
from sim.games.wh40k.effects.rulebook import Held, Source, rulebook
from sim.games.wh40k.effects.schema import Effect
from sim.games.wh40k.state import Boon, State
from sim.games.wh40k.terms import INCH, Errand, Gait, Phase
from sim.games.wh40k.throws import throw


def act(clerk: Clerk, source: Source, effect: Effect, context: Context, unit: str) -> Asking[None]:
    state, other = context.state, context.other
    if effect.act in ("last-blow", "last-shot"):
        if context.occasion:
            context.occasion.last = effect.act
    elif effect.act == "arrive":
        yield from reserves.arrive(state, clerk, unit)
    elif not state.on_table(unit):
        return
    elif effect.act in ("move", "fall-back"):
        reach = rolls.plain(clerk, throw(effect.amount))
        reaches = {model.id: reach * INCH for model in state.models_of(unit)}
        clerk.write("reacted", state.turn, rule=source.id, detachment=unit, inches=reach)
        if effect.act == "fall-back":
            errand = Errand(unit, Gait.FALL_BACK, reaches, haven=True)
            yield from movement.fall_back(state, clerk, errand)
        elif not state.engaged(unit):
            errand = Errand(unit, Gait.NORMAL, reaches, closer_to=_lures(effect, context, unit))
            yield from movement.move(state, clerk, errand)
    elif effect.act == "fight-next":
        state.next_up = unit
    elif effect.act == "withdraw":
        reserves.withdraw(state, clerk, unit)
    elif other is None:
        return
    elif effect.act == "shoot":
        yield from shooting.shoot(state, clerk, unit, [other], waits=state.phase is Phase.CHARGE)
    elif effect.act == "charge":
        yield from charges.charge(state, clerk, unit, (other,), bonus=False)
    elif effect.act == "embark":
        transports.embark(state, clerk, unit, other)
    elif loans := to_lend(state, unit, other):
        name = yield from one_of(context.side, "lend", unit, list(loans), "Battlefield Command")
        effects = tuple(
            each.effect.model_copy(update={"only": [c for c in each.effect.only if c != "leading"]})
            for each in loans[name]
        )
        state.boons.append(Boon(name, context.side, other, source.clause.until, effects))


def _lures(effect: Effect, context: Context, unit: str) -> tuple[str, ...]:
    """The enemies, one of which a move must end nearer to."""
    state = context.state
    lures = [context.other] if effect.closer and context.other else []
    psykers = [foe for foe in state.enemies_of(unit) if "psyker" in state.keywords(foe)]
    if effect.closer == "other or psyker" and psykers:
        lures.append(min(psykers, key=lambda foe: state.distance(unit, foe)))
    return tuple(lures)


def to_lend(state: State, leader: str, bodyguard: str) -> dict[str, list[Held]]:
    """By name, the abilities that a Leader on its own would give to a unit if it led it."""
    squads = state.forces.squads
    loans: dict[str, list[Held]] = {}
    if armies.can_lead(squads[leader], squads[bodyguard]):
        for each in rulebook(state.forces).always[leader]:
            if "leading" in each.effect.only and each.effect.who != "bearer":
                loans.setdefault(each.name, []).append(each)
    return loans
