"""Allocating attacks, losing wounds, and what follows when a model is destroyed."""

from collections.abc import Sequence

from geometry import TOLERANCE
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, Option, choice_of
from sim.engine.words import counted
from sim.games.wh40k import attacks, fights, rolls, shooting, transports
from sim.games.wh40k.aims import NEVER, Blow
from sim.games.wh40k.effects import offers
from sim.games.wh40k.effects.occasions import Occasion
from sim.games.wh40k.forces import Model
from sim.games.wh40k.state import Mark, State
from sim.games.wh40k.terms import INCH, Fate

DEMISE_RANGE = 6 * INCH
_UNNOTICED = (Fate.STRAGGLED, Fate.NO_ROOM, Fate.NEVER_CAME)
"""Losses that trigger no rule."""


def open_to(state: State, unit: str) -> list[Model]:
    """The models that the next attack may be allocated to."""
    models = state.models_of(unit)
    if unit in state.led and state.living(state.forces.squads[unit]):
        models = [model for model in models if "character" not in model.profile.keywords] or models
    return [m for m in models if m.id in state.lost or m.id in state.struck] or models


def victim(
    side: str, topic: str, unit: str, options: Sequence[Option], rule: str, harm: Blow | str
) -> Asking[Option]:
    """Ask who suffers an attack, or some other `harm` in words, unless there is no choice."""
    if len(options) == 1:
        return options[0]
    decision = choice_of(side, topic, unit, options, rule)
    decision.facts = {**decision.facts, "harm": harm}
    chosen: Option = yield decision
    return chosen


def allocate(state: State, unit: str, harm: Blow | str) -> Asking[Model | None]:
    if not (options := [model.id for model in open_to(state, unit)]):
        return None
    name = yield from victim(
        state.side_of(unit), "allocate", unit, options, "Allocate Attack", harm
    )
    state.struck.add(name)
    return state.forces.models[name]


def hurt(
    state: State, clerk: Clerk, model: Model, damage: int, pain: int, fate: Fate, by: Model | None
) -> Asking[int]:
    """Returns the wounds that are lost. Damage beyond those that the model has is wasted."""
    before, lost, dice = state.wounds_of(model), 0, list[int]()
    if pain == NEVER:
        lost = min(damage, before)
    while pain < NEVER and len(dice) < damage and lost < before:
        dice.append(clerk.roll())
        lost += dice[-1] < pain
    if lost:
        state.lost[model.id] = state.lost.get(model.id, 0) + lost
    fields = {"model": model.id, "by": by and by.id, "cause": str(fate), "damage": damage}
    shrugs = {"feel_no_pain": pain, "dice": dice} if dice else {}
    clerk.write("hurt", state.turn, **fields, **shrugs, lost=lost, wounds=before - lost)
    if lost == before:
        yield from destroy(state, clerk, model, fate, by)
    elif lost:
        occasion = Occasion("hurt", state.unit_of(model), model=model, wounds_before=before)
        yield from offers.announce(state, clerk, occasion)
    return lost


def mortal_wounds(
    state: State, clerk: Clerk, unit: str, count: int, by: Model | None = None
) -> Asking[None]:
    """One at a time, so that none is wasted."""
    for number in range(count):
        harm = f"Mortal wound {number + 1} of {count}"
        if not (model := (yield from allocate(state, unit, harm))):
            return
        if not number:
            yield from offers.announce(state, clerk, Occasion("mortal-wound", unit, model=model))
        pain = attacks.mortal_pain(state, model)
        yield from hurt(state, clerk, model, 1, pain, Fate.MORTAL, by)


def lose_models(state: State, clerk: Clerk, unit: str, count: int, fate: Fate) -> Asking[None]:
    """Their own player chooses which."""
    for number in range(count):
        if options := [model.id for model in state.models_of(unit)]:
            side, why = state.side_of(unit), fate.replace("-", " ").capitalize()
            harm = f"{why}: it is destroyed, {number + 1} of {count}"
            name = yield from victim(side, "casualty", unit, options, "Destroyed", harm)
            yield from destroy(state, clerk, state.forces.models[name], fate)


def destroy(
    state: State, clerk: Clerk, model: Model, fate: Fate, by: Model | None = None
) -> Asking[None]:
    unit, squad = state.unit_of(model), state.forces.squads[model.squad]
    foe = state.unit_of(by) if by and by.side != model.side else None
    state.fates[model.id] = fate
    state.lost.pop(model.id, None)
    slain = Occasion("slain", unit, foe, model=model, killer=by, cause=fate)
    noticed = fate not in _UNNOTICED and model.id in state.poses
    if noticed:
        yield from offers.announce(state, clerk, slain)
    killer = by.id if by else None
    if slain.last:
        state.lingering += [(model.id, act, killer) for act in sorted(slain.last)]
    else:
        yield from _remove(state, clerk, model, killer)
    if not state.living(squad):
        text = f"{squad.name} {squad.id} is destroyed."
        clerk.write("wiped-out", state.turn, detachment=squad.id, by=foe, text=text)
        if by and foe:
            state.marks[Mark(by.side, "victor", foe)] = "phase"
        if noticed:
            yield from offers.announce(state, clerk, Occasion("destroyed", unit, foe, model=model))


def _remove(state: State, clerk: Clerk, model: Model, by: str | None) -> Asking[None]:
    fate = state.fates[model.id]
    if model.id in state.poses and fate not in _UNNOTICED:
        yield from _explode(state, clerk, model)
    if not state.living(state.forces.squads[model.squad]):
        yield from transports.spill(state, clerk, model)
    state.lift(model)
    clerk.write("removed", state.turn, model=model.id, cause=str(fate), destroyed=True, by=by)


def _explode(state: State, clerk: Clerk, model: Model) -> Asking[None]:
    if (blast := model.profile.core.get("deadly demise")) is None:
        return
    near, text = [], {}
    if (die := clerk.roll()) == 6:
        units = [unit for side in state.forces.sides for unit in state.fielded(side)]
        gaps = {unit: state.survey.between([model], state.models_of(unit)) for unit in units}
        near = [unit for unit in units if gaps[unit] <= DEMISE_RANGE + TOLERANCE]
        text = {"text": f"{model.profile.name} {model.id} explodes."}
    clerk.write("demise", state.turn, model=model.id, dice=[die], detachments=near, **text)
    for unit in filter(state.on_table, near):
        amount = rolls.plain(clerk, blast)
        told = f"The blast costs {state.name_of(unit)} {counted(amount, 'mortal wound')}."
        fields = {"rule": "deadly demise", "detachment": unit, "dice": [], "amount": amount}
        clerk.write("harmed", state.turn, **fields, text=told)
        yield from mortal_wounds(state, clerk, unit, amount, model)


def settle(state: State, clerk: Clerk) -> Asking[None]:
    """When attacks are over, the dying strike and are removed, and Attached units come apart."""
    while state.lingering:
        dying, state.lingering = state.lingering, []
        groups: dict[tuple[str, str], list[Model]] = {}
        for name, act, _ in dying:
            model = state.forces.models[name]
            groups.setdefault((state.unit_of(model), act), []).append(model)
        for (unit, act), models in groups.items():
            if act == "last-blow":
                yield from fights.strike(state, clerk, unit, models)
            else:
                yield from shooting.shoot(state, clerk, unit, dying=models)
        for name, by in {name: by for name, _, by in dying}.items():
            yield from _remove(state, clerk, state.forces.models[name], by)
    state.led = {unit for unit in state.led if all(map(state.living, state.squads_of(unit)))}
