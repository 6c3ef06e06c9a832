"""What each condition means."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from geometry import TOLERANCE
from sim.games.wh40k import charges, fights, objectives, reserves, sight, targets, transports
from sim.games.wh40k.effects import acts, lasting
from sim.games.wh40k.effects.grammar import Term, as_asked, terms_of
from sim.games.wh40k.effects.occasions import Context, Occasion
from sim.games.wh40k.forces import Model
from sim.games.wh40k.moving import placing
from sim.games.wh40k.state import Mark
from sim.games.wh40k.terms import INCH

_NOTHING = Occasion("battle-start")


def hold(conditions: Iterable[str], context: Context) -> bool:
    for condition in conditions:
        for term in terms_of(condition):
            if _holds(term, context) != term.negated:
                break
        else:
            return False
    return True


def _holds(term: Term, c: Context) -> bool:
    if term.some:
        plain = term._replace(some=False)
        return any(_holds(plain, replace(c, unit=unit)) for unit in c.state.units(c.side))
    if term.other:
        c = replace(c, unit=c.other, other=c.unit, model=None, bearer=None)
    if test := _OF_ANY.get(term.name):
        return bool(test(c, term))
    if c.unit is None:
        return False
    if of_unit := _OF_A_UNIT.get(term.name):
        return bool(of_unit(c, c.unit, term))
    if c.other is None or not (c.state.on_table(c.unit) and c.state.on_table(c.other)):
        return False
    return bool(_OF_TWO[term.name](c, c.unit, c.other, term))


def _near(distance: float, term: Term) -> bool:
    return distance <= term.inches * INCH + TOLERANCE


def _is(model: Model | None, term: Term) -> bool:
    return model is not None and not model.profile.keywords.isdisjoint(term.words)


def _names(term: Term, ids: Iterable[str]) -> bool:
    return any(as_asked(each) in term.words for each in ids)


def _event(c: Context) -> Occasion:
    return c.occasion or _NOTHING


def _bearers(c: Context) -> list[Model]:
    return c.state.living(c.state.forces.squads[c.bearer]) if c.bearer else []


def _marked(c: Context, term: Term) -> bool:
    state = c.state
    holders = ["", *([c.unit, *(model.id for model in state.models_of(c.unit))] if c.unit else ())]
    return any(
        (c.side, tag) in state.points or any((c.side, tag, on) in state.marks for on in holders)
        for tag in term.words
    )


def _fell_below_half(c: Context, _: Term) -> bool:
    if (model := _event(c).model) is None:
        return False
    half = model.profile.figures.wounds / 2
    return c.state.wounds_of(model) < half <= _event(c).wounds_before


def _is_bearer(c: Context, _: Term) -> bool:
    model = _event(c).model
    return model is not None and model.squad == c.bearer


def _leads(c: Context, unit: str, _: Term) -> bool:
    attached = unit in c.state.led and c.bearer in (None, c.state.leaders[unit])
    return attached or Mark(c.side, f"led by {c.bearer}", unit) in c.state.marks


def _on_own(c: Context, models: Sequence[Model]) -> list[str]:
    held = objectives.in_range_of(c.state, models)
    return [name for name in held if c.state.holders.get(name) == c.side]


def _on_far(c: Context, unit: str, _: Term) -> bool:
    state = c.state
    heroes = [model for model in state.models_of(unit) if "character" in model.profile.keywords]
    zone = state.zone(state.forces.enemy(c.side))
    return any(zone.excess(state.objectives[name]) <= 0 for name in _on_own(c, heroes))


def _can_throw(c: Context, unit: str, other: str, term: Term) -> bool:
    foes, reach = c.state.models_of(other), term.inches * INCH
    throwers = [model for model in c.state.models_of(unit) if "grenades" in model.profile.keywords]
    return any(sight.nearest_seen(c.state, model, foes, reach) for model in throwers)


_OF_ANY: dict[str, Callable[[Context, Term], object]] = {
    "ranged": lambda c, _: c.weapon and not c.weapon.melee,
    "melee": lambda c, _: c.weapon and c.weapon.melee,
    "mortal": lambda c, _: c.mortal,
    "focused": lambda c, _: c.focused,
    "closest": lambda c, _: c.closest,
    "phase": lambda c, t: c.state.phase in t.words,
    "attack within": lambda c, t: _near(c.distance, t),
    "weapon has": lambda c, t: c.weapon and _names(t, (c.weapon.kind, *c.weapon.traits)),
    "model is": lambda c, t: _is(c.model, t),
    "model has": lambda c, t: c.model and _names(t, c.model.profile.sheet.abilities),
    "model on own objective": lambda c, _: c.model and _on_own(c, [c.model]),
    "victim is": lambda c, t: _is(_event(c).model, t),
    "killer is": lambda c, t: (m := _event(c).killer) and m.side == c.side and _is(m, t),
    "victim is bearer": _is_bearer,
    "rolled for bearer": _is_bearer,
    "victim fell below half": _fell_below_half,
    "cause": lambda c, t: _event(c).cause in t.words,
    "move": lambda c, t: _event(c).cause in t.words,
    "roll": lambda c, t: (roll := _event(c).roll) and roll.kind in t.words,
    "army": lambda c, t: _names(
        t, (b.mode for b in c.state.boons if b.mode and b.side == c.side and not b.unit)
    ),
    "chosen": lambda c, t: any(Mark(c.side, f"chosen {w}", "") in c.state.marks for w in t.words),
    "marked": _marked,
}
_OF_A_UNIT: dict[str, Callable[[Context, str, Term], object]] = {
    "is": lambda c, u, t: not c.state.keywords(u).isdisjoint(t.words),
    "did": lambda c, u, t: any((u, deed) in c.state.deeds for deed in t.words),
    "mode": lambda c, u, t: _names(t, lasting.modes_of(c.state, u)),
    "on table": lambda c, u, _: c.state.on_table(u),
    "in reserves": lambda c, u, _: u in c.state.reserves,
    "engaged": lambda c, u, _: c.state.engaged(u),
    "engaged with attached": lambda c, u, _: c.state.led.intersection(c.state.engaged(u)),
    "clear of": lambda c, u, t: (
        not any(_near(c.state.distance(u, foe), t) for foe in c.state.enemies_of(u))
    ),
    "below strength": lambda c, u, _: c.state.strength(u) < 1,
    "below half": lambda c, u, _: c.state.strength(u) < 0.5,
    "shocked": lambda c, u, _: u in c.state.shocked,
    "attached": lambda c, u, _: u in c.state.led,
    "leading": _leads,
    "empty": lambda c, u, _: u not in c.state.aboard.values(),
    "on objective": lambda c, u, _: objectives.in_range_of(c.state, c.state.models_of(u)),
    "on own objective": lambda c, u, _: _on_own(c, c.state.models_of(u)),
    "character on far objective": _on_far,
    "near": lambda c, u, t: any(
        Mark(c.side, tag, name) in c.state.marks
        for name in _on_own(c, c.state.models_of(u))
        for tag in t.words
    ),
    "targeted": lambda c, u, _: u in _event(c).targets,
    "was hit": lambda c, u, _: u in _event(c).hit,
    "lost models": lambda c, u, _: u in _event(c).bereft,
    "can fight": lambda c, u, _: fights.may_fight(c.state, u),
    "can arrive": lambda c, u, _: reserves.may_arrive(c.state, u),
}
_OF_TWO: dict[str, Callable[[Context, str, str, Term], object]] = {
    "within": lambda c, u, o, t: _near(c.state.distance(u, o), t),
    "bearer within": lambda c, _, o, t: _near(
        c.state.survey.between(_bearers(c), c.state.models_of(o)), t
    ),
    "wholly within": lambda c, u, o, t: any(
        placing.wholly_within(c.state, c.state.models_of(u), model, t.inches * INCH)
        for model in c.state.models_of(o)
        if model.id in c.state.poses
    ),
    "engaged with other": lambda c, u, o, _: o in c.state.engaged(u),
    "bearer engaged with other": lambda c, _, o, __: o in c.state.engaging(_bearers(c)),
    "sees other": lambda c, u, o, _: any(
        sight.nearest_seen(c.state, model, c.state.models_of(o)) for model in c.state.models_of(u)
    ),
    "can throw": _can_throw,
    "can shoot": lambda c, u, o, _: any(targets.shots(c.state, u, [o])),
    "can charge": lambda c, u, o, _: o in charges.targets_of(c.state, u),
    "can embark": lambda c, u, o, _: transports.has_room(c.state, o, u),
    "can lead": lambda c, u, o, _: acts.to_lend(c.state, u, o),
}
