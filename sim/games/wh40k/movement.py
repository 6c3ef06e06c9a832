"""The Movement phase, and moves that are made out of turn."""

from dataclasses import replace

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, one_of
from sim.engine.words import counted
from sim.games.wh40k import rolls, transports, wounds
from sim.games.wh40k.effects import lasting, offers
from sim.games.wh40k.effects.modifiers import changed
from sim.games.wh40k.effects.occasions import Occasion
from sim.games.wh40k.moving import moves
from sim.games.wh40k.state import Mark, State
from sim.games.wh40k.terms import INCH, Deed, Errand, Fate, Gait
from sim.games.wh40k.throws import Throw

_RULE = "Move Units"
_DEEDS = {Gait.NORMAL: Deed.MOVED, Gait.ADVANCE: Deed.ADVANCED, Gait.FALL_BACK: Deed.FELL_BACK}
_ESCAPES_ON = 3


def reach_of(state: State, unit: str, more: int = 0) -> dict[str, float]:
    """Each model's Move, with so many inches more."""
    reach = {}
    for model, changes in lasting.stats(state, unit, "move"):
        move = model.profile.figures.move
        move = max(changed(move, changes), 1) if changes else move
        reach[model.id] = (move + more) * INCH * model.profile.mobile
    return reach


def up_to(state: State, unit: str, inches: float) -> dict[str, float]:
    """The same reach for each model that can move at all."""
    return {model.id: inches * INCH * model.profile.mobile for model in state.models_of(unit)}


def gaits_of(state: State, unit: str) -> list[Gait]:
    if lasting.permits(state, unit, "stay still") or not any(reach_of(state, unit).values()):
        return [Gait.STATIONARY]
    if state.engaged(unit):
        return [Gait.STATIONARY, Gait.FALL_BACK]
    return [Gait.STATIONARY, Gait.NORMAL, Gait.ADVANCE]


def next_unit(state: State, clerk: Clerk) -> Asking[bool]:
    """Let one more unit move. Once its player stops, the rest Remain Stationary."""
    side = state.active
    waiting = [unit for unit in state.units(side) if unit not in state.done]
    waiting = [unit for unit in waiting if not state.did(unit, Deed.WINDED)]
    units = [u for u in waiting if state.on_table(u) or transports.may_disembark(state, u)]
    if not (units and (unit := (yield from one_of(side, "mover", None, [*units, None], _RULE)))):
        state.deeds |= {(each, Deed.STAYED) for each in waiting if state.on_table(each)}
        return False
    state.done.add(unit)
    if unit in state.aboard and not (yield from transports.disembark(state, clerk, unit)):
        return True
    gait = yield from one_of(side, "gait", unit, gaits_of(state, unit), _RULE)
    moved = False
    if gait is Gait.FALL_BACK:
        moved = yield from fall_back(state, clerk, Errand(unit, gait, reach_of(state, unit)))
    elif gait is not Gait.STATIONARY:
        more = (yield from _advance_roll(state, clerk, unit)) if gait is Gait.ADVANCE else 0
        moved = yield from move(state, clerk, Errand(unit, gait, reach_of(state, unit, more)))
    if moved:
        yield from transports.offer_to_embark(state, clerk, unit)
    elif not state.did(unit, Deed.DISEMBARKED):
        state.deeds.add((unit, Deed.STAYED))
    return True


def _advance_roll(state: State, clerk: Clerk, unit: str) -> Asking[int]:
    dice = yield from rolls.total(state, clerk, state.models_of(unit)[0], "advance", Throw(1))
    more = max(sum(dice) + lasting.modifier(state, unit, "advance"), 0)
    text = f'{state.name_of(unit)} Advances {more}" further.'
    clerk.write("advanced", state.turn, detachment=unit, dice=dice, inches=more, text=text)
    return more


def move(state: State, clerk: Clerk, errand: Errand, tested: bool = False) -> Asking[bool]:
    """A Normal, Advance or Fall Back move. Returns whether the unit made it, and lives.

    A unit that has been `tested` for Desperate Escape is not tested again.
    """
    unit, gait = errand.unit, errand.gait
    yield from offers.announce(state, clerk, Occasion("moving", unit, cause=gait))
    if not state.on_table(unit):
        return False
    errand = replace(errand, reach={m.id: errand.reach[m.id] for m in state.models_of(unit)})
    plan = (yield moves.moving(state, errand)) if moves.can_move(state, errand) else ()
    if gait is Gait.FALL_BACK and not plan:
        return False
    state.deeds.add((unit, _DEEDS[gait]))
    told = {"text": f"{state.name_of(unit)} Falls Back."} if gait is Gait.FALL_BACK else {}
    clerk.write("ordered", state.turn, detachment=unit, order=str(gait), **told)
    if gait is Gait.FALL_BACK and not tested:
        crossers = moves.crossers(state, errand, plan)
        exempt = sum(not m.profile.keywords.isdisjoint(("fly", "titanic")) for m in crossers)
        yield from _escape(state, clerk, unit, len(crossers) - exempt)
    moves.carry_out(state, clerk, errand, plan)
    if state.on_table(unit):
        yield from offers.announce(state, clerk, Occasion("moved", unit, cause=gait))
    return state.on_table(unit)


def fall_back(state: State, clerk: Clerk, errand: Errand) -> Asking[bool]:
    unit = errand.unit
    yield from offers.announce(state, clerk, Occasion("falling-back", unit))
    if lasting.permits(state, unit, "stay still"):
        return False
    desperate = unit in state.shocked or Mark(state.side_of(unit), "desperate", unit) in state.marks
    if desperate:
        yield from _escape(state, clerk, unit, len(state.models_of(unit)))
    return state.on_table(unit) and (yield from move(state, clerk, errand, tested=desperate))


def _escape(state: State, clerk: Clerk, unit: str, tests: int) -> Asking[None]:
    if not tests:
        return
    needs = _ESCAPES_ON - lasting.modifier(state, unit, "desperate-escape")
    lead, taken = state.models_of(unit)[0], counted(tests, "Desperate Escape test")
    dice = yield from rolls.each(state, clerk, lead, "desperate-escape", tests, needs)
    failed = sum(die < needs for die in dice)
    fields = {"detachment": unit, "dice": dice, "needs": needs, "failed": failed}
    text = f"{state.name_of(unit)} fails {failed} of {taken}."
    clerk.write("escape", state.turn, **fields, text=text)
    yield from wounds.lose_models(state, clerk, unit, failed, Fate.ESCAPE)
    yield from wounds.settle(state, clerk)


def close_ranks(state: State, clerk: Clerk) -> Asking[None]:
    """At the end of a turn, a unit that is out of coherency loses models until it is not."""
    for side in (state.active, state.forces.enemy(state.active)):
        for unit in state.fielded(side):
            while strays := state.survey.strays(models := state.models_of(unit)):
                options = [model.id for model in dict.fromkeys([*strays, *models])]
                name = yield from one_of(side, "straggler", unit, options, "Unit Coherency")
                text = f"{state.name_of(unit)} is out of coherency, and loses {name}."
                clerk.write("straggled", state.turn, detachment=unit, model=name, text=text)
                yield from wounds.destroy(state, clerk, state.forces.models[name], Fate.STRAGGLED)
    yield from wounds.settle(state, clerk)
