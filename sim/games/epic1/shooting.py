"""The combat phase ("Sequence of Combat", "Firing", "Following Fire")."""

from __future__ import annotations

from collections.abc import Sequence

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, one_of
from sim.engine.rulings import Point, Ruling, xy
from sim.games.epic1 import templates, victory
from sim.games.epic1.advanced import heroics, hidden
from sim.games.epic1.armoury import Gun
from sim.games.epic1.damage import roll_to_hit, take_hits
from sim.games.epic1.declarations import declare
from sim.games.epic1.forces import Unit
from sim.games.epic1.infantry import buildings
from sim.games.epic1.rulings import Target, rule, rule_under_template
from sim.games.epic1.state import State
from sim.games.epic1.targeting import legal_shots
from sim.games.epic1.terms import Hit, Marker, Order, Status
from sim.games.epic1.titans import harm, missiles
from terrain import Feature


def due_to_fire(state: State, side: str, orders: Sequence[Order]) -> list[str]:
    """The models that fire in a segment.

    Nothing moves, so one with no shot now will have none, unless a model that blocks or engages it
    is lost. One that has snap fired may yet be roused to fire again.
    """
    forces = state.forces
    may_open = forces.options.models_block or forces.has_infantry
    rousable = forces.options.heroics
    return [
        unit.id
        for unit in state.units_of(side)
        if state.order_of(unit) in orders
        and not unit.card.titan
        and (unit.id not in state.snapped or (rousable and unit.card.infantry))
        and (may_open or legal_shots(state, unit))
    ]


def fire_next(state: State, clerk: Clerk) -> Asking[None]:
    """One model's fire. A detachment finishes before the next begins."""
    units = state.forces.units
    state.pending = [model for model in state.pending if model in state.poses]
    mates = [model for model in state.pending if units[model].detachment == state.firing]
    able = (model for model in mates or state.pending if _has_fire(state, units[model]))
    if (first := next(able, None)) is None:
        state.pending = [model for model in state.pending if mates and model not in mates]
        return
    choices = [first, *(model for model in mates or state.pending if model != first)]
    model = yield from one_of(units[first].side, "firer", None, choices, "Firing Order")
    firer = units[model]
    state.pending.remove(model)
    state.firing = firer.detachment
    if not mates and firer.card.infantry:
        yield from heroics.rouse_to_fire(state, clerk, firer.detachment, _has_basic_shot)
    if model not in state.snapped:
        yield from volley(state, clerk, firer)
    if state.has(firer, Status.FRENZIED) and not state.result:
        yield from volley(state, clerk, firer, basic=True)


def _has_basic_shot(state: State, unit: Unit) -> bool:
    return bool(legal_shots(state, unit, basic=True))


def _has_fire(state: State, unit: Unit) -> bool:
    if unit.id in state.snapped:
        return _has_basic_shot(state, unit)
    return not state.forces.has_infantry or bool(legal_shots(state, unit))


def volley(
    state: State,
    clerk: Clerk,
    firer: Unit,
    only: Unit | None = None,
    basic: bool = False,
    snap: bool = True,
) -> Asking[bool]:
    """Declare all of a model's shots, then roll them in order. Returns whether it fired at all.

    Fire at `only` one target is snap fire, unless `snap` is false.
    """
    aimed = yield from declare(state, firer, only, basic)
    launches = (yield from missiles.declare(state, firer, only)) if firer.card.titan else []
    yield from loose(state, clerk, firer, aimed, snap and only is not None)
    yield from missiles.launch_all(state, clerk, firer, launches, only is not None)
    return bool(aimed or launches)


def loose(
    state: State, clerk: Clerk, firer: Unit, aimed: Sequence[tuple[Gun, Target]], snap: bool
) -> Asking[None]:
    """Roll for each weapon in turn. A Titan's hits on Titans are worked out when all have fired."""
    if state.titans or state.missions:
        state.used |= {(firer.id, gun.mount.id) for gun, _ in aimed}
        for setting in filter(None, (gun.fire.plasma for gun, _ in aimed)):
            state.plasma = {**state.plasma, firer.id: setting}
    for gun, mark in aimed:
        if state.result or firer.id not in state.poses:  # it may be caught by its own burst
            break
        losses = len(state.fates)
        if isinstance(mark, Feature):
            hits = yield from _roll(
                state, clerk, firer, gun, rule(state, firer, gun, mark), "bombarded"
            )
            buildings.take_hits(state, clerk, mark.id, hits, gun.fire.critical)
        elif isinstance(mark, Marker):
            if mark.id in state.markers:
                ruling = rule(state, firer, gun, mark)
                if (yield from _roll(state, clerk, firer, gun, ruling, "bombarded", barrels=1)):
                    yield from hidden.take_hit(state, clerk, mark, firer, gun.fire.save)
        elif not isinstance(mark, Unit):
            yield from _fire_template(state, clerk, firer, gun, mark, snap)
            yield from hidden.catch_under_shot(state, clerk, firer, gun, complex(*mark))
        elif mark.id in state.poses:
            yield from attack(
                state, clerk, firer, gun, rule(state, firer, gun, mark, snap=snap), snap
            )
        if not firer.card.titan:
            yield from harm.resolve(state, clerk)
        if len(state.fates) > losses and not state.landed:
            victory.check(state, clerk)
    if state.landed:
        yield from harm.resolve(state, clerk)
        victory.check(state, clerk)


def _fire_template(
    state: State, clerk: Clerk, firer: Unit, gun: Gun, aim: Point, snap: bool
) -> Asking[None]:
    """Every model under the template is rolled for separately, friend or foe."""
    assert gun.template is not None
    placing = templates.place(state, firer, gun, gun.template, aim)
    caught = [unit.id for unit in placing.under]
    clerk.write(
        "template",
        state.turn,
        model=firer.id,
        weapon=gun.mount.weapon,
        **templates.drawn(gun.template, placing.pose),
        under=caught,
        text=f"{firer} lays a {gun.template.name} over {', '.join(caught) or 'nothing'}.",
    )
    # All are ruled on first: the blast is one moment, so an early loss uncovers nobody.
    twins = [state.forces.armoury.twin(firer.card, gun, unit.card) or gun for unit in placing.under]
    rulings = [
        rule(state, firer, twin, unit, snap=snap)
        if gun.template.flame
        else rule_under_template(state, firer, twin, unit, placing.range, snap=snap)
        for twin, unit in zip(twins, placing.under, strict=True)
    ]
    for twin, ruling in zip(twins, rulings, strict=True):
        if ruling.can_fire:
            yield from attack(state, clerk, firer, twin, ruling, snap)


def attack(
    state: State, clerk: Clerk, firer: Unit, gun: Gun, ruling: Ruling, snap: bool
) -> Asking[None]:
    if hits := (yield from _roll(state, clerk, firer, gun, ruling, "fired", snap)):
        target, fire = state.forces.units[ruling.target], gun.fire
        if target.card.titan:
            source = xy(gun.mount.at(state.poses[firer.id]))
            how = (source, gun.template is not None, state.point_blank)
            state.landed += (Hit(target.id, firer.id, gun.mount.id, fire.critical, *how),) * hits
            return
        bite = {"deflect": fire.deflect, "modifier": fire.save}
        take_hits(state, clerk, target, hits, firer, critical=fire.critical, **bite)


def _roll(
    state: State,
    clerk: Clerk,
    firer: Unit,
    gun: Gun,
    ruling: Ruling,
    event: str,
    snap: bool = False,
    barrels: int | None = None,
) -> Asking[int]:
    """Roll to hit, write the event, and return the hits."""
    assert ruling.needs is not None
    following = gun.fire.following and barrels is None
    again = ruling.needs + ruling.modifiers.get("elite", 0) if following else None
    barrels = barrels or gun.mount.barrels
    rolls = yield from roll_to_hit(state, clerk, firer, ruling.target, ruling.needs, barrels, again)
    mode = f" on {ruling.mode}" if ruling.mode else ""
    cover = ", in cover" if ruling.cover else ""
    clerk.write(
        event,
        state.turn,
        **ruling.to_json(),
        template=gun.template.name if gun.template and event == "fired" else None,
        snap=snap,
        **({"point_blank": True} if state.point_blank else {}),
        **rolls._asdict(),
        text=f"{firer.id} {'snap fires' if snap else 'fires'} its {gun.mount.name}{mode} at"
        f" {ruling.target} ({ruling.range:.1f} cm{cover}): needs {ruling.needs}+, {rolls}.",
    )
    return rolls.hits
