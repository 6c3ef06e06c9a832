"""Regaining wounds, and returning destroyed models."""

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking
from sim.games.wh40k import battle_shock, rolls
from sim.games.wh40k.forces import Model, Squad
from sim.games.wh40k.moving import placing
from sim.games.wh40k.state import State
from sim.games.wh40k.throws import Throw


def restore(state: State, clerk: Clerk, unit: str, amount: Throw) -> Asking[None]:
    """Each wound heals a hurt model, or else returns one of the unit's own squad with one wound."""
    squad, models = state.forces.squads[unit], state.models_of(unit)
    dead = [model for model in squad.models if model.id in state.fates] * bool(state.living(squad))
    if not (models and (dead or any(model.id in state.lost for model in models))):
        return
    dice = yield from rolls.total(state, clerk, models[0], "reanimation", amount)
    for _ in range(amount.score(dice)):
        if hurt := [model for model in state.models_of(unit) if model.id in state.lost]:
            _set_wounds(state, clerk, hurt[0], state.wounds_of(hurt[0]) + 1, "regains a wound")
        elif dead:
            mates = state.models_of(unit)
            _bring_back(state, clerk, dead.pop(), 1, mates[0], unengaged=not state.engaged(unit))


def resurrect(state: State, clerk: Clerk, squad: Squad, wounds: int) -> None:
    """A Character rises as near as it can to where it fell, and rejoins any unit that it led."""
    model = squad.models[0]
    if model.id in state.fates and model.id in state.graves:
        _bring_back(state, clerk, model, wounds, model, unengaged=True)


def _bring_back(
    state: State, clerk: Clerk, model: Model, wounds: int, near: Model, unengaged: bool
) -> None:
    unit = state.unit_of(model)
    if not (mates := state.models_of(unit)) or state.on_table(unit):
        pose = state.poses.get(near.id) or state.graves[near.id][0]
        if spot := placing.nearest_spot(state, model, pose, mates, unengaged=unengaged):
            del state.fates[model.id]
            state.place(model, *spot)
            state.led |= {unit} if unit in state.leaders and _whole(state, unit) else set()
            height = [spot[1]] if spot[1] else []
            clerk.write(
                "placed", state.turn, model=model.id, pose=[*spot[0], *height], returned=True
            )
            _set_wounds(state, clerk, model, wounds, "rises again")
            if unit in state.shocked:
                battle_shock.shock(state, clerk, unit)


def _whole(state: State, unit: str) -> bool:
    return all(map(state.living, state.squads_of(unit)))


def _set_wounds(state: State, clerk: Clerk, model: Model, wounds: int, told: str) -> None:
    state.lost.pop(model.id, None)
    if (lost := model.profile.figures.wounds - wounds) > 0:
        state.lost[model.id] = lost
    text = f"{model.profile.name} {model.id} {told}."
    clerk.write("healed", state.turn, model=model.id, wounds=state.wounds_of(model), text=text)
