"""The two fire segments: the sides take turns, a detachment at a time, and losses count at once."""

from collections.abc import Callable
from dataclasses import replace

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, one_of, some_of
from sim.engine.rulings import Ruling
from sim.games.epic2 import barrages, damage, dice, psychic, saves, sight, volleys
from sim.games.epic2.declarations import Volley, point_of, thing_of
from sim.games.epic2.forces import Unit
from sim.games.epic2.rulings import AUTOMATIC, Gunnery, attack_of
from sim.games.epic2.state import State
from sim.games.epic2.terms import Order, Shot, Status
from sim.games.epic2.titans import gargant_weapons, missiles, repairs
from sim.games.epic2.troops import Gun
from sim.games.epic2.weapons import AT_POINT, PSYCHIC
from terrain import Feature


def may_pop_up(state: State, side: str) -> list[str]:
    """Skimmers on first fire orders may rise, to see and be seen from 30 cm up."""
    contacts = sight.contacts(state)
    return [
        name
        for name in dict.fromkeys(unit.detachment for unit in state.able("skimmer", side))
        if state.orders.get(name) is Order.FIRST_FIRE
        if not any(
            u in contacts or state.has(u, Status.WIND_PINNED) or u.can("drifts")
            for u in state.members(name)
        )
    ]


def pop_up_next(state: State, clerk: Clerk) -> Asking[None]:
    side = state.pending.pop(0)
    names = yield from some_of(side, "pop-up", None, may_pop_up(state, side), "Skimmers")
    skimmers = [unit for name in names for unit in state.members(name) if unit.can("skimmer")]
    state.add_status(
        clerk,
        Status.POPPED_UP,
        skimmers,
        f"{', '.join(names)} {'pops' if len(names) == 1 else 'pop'} up.",
    )


def due(segment: Order, state: State, clerk: Clerk) -> list[str]:
    """The detachments that have a weapon to fire, and perhaps something to fire it at."""
    state.to_act, gunnery = state.first_player, Gunnery(state)

    def may_fire(name: str) -> bool:
        reaches: dict[Unit, float] = {}
        for unit, gun in volleys.guns_due(gunnery, name, segment):
            if gun.lays_template or gun.fire.effect == "warp":
                return True  # it needs no model to aim at
            reaches[unit] = max(reaches.get(unit, 0.0), gun.reach)
        return any(
            sight.near(state, sight.stance(state, unit), reach, state.enemy_kinds(unit))
            for unit, reach in reaches.items()
        )

    return [name for side in state.players for name in state.detachments_of(side) if may_fire(name)]


def fire_next(segment: Order, state: State, clerk: Clerk) -> Asking[None]:
    """A detachment that turns out to have no target does not use up its side's go."""
    state.pending = [name for name in state.pending if state.members(name)]
    own = [name for name in state.pending if state.owner(name) == state.to_act]
    if not own:
        state.to_act = state.forces.enemy(state.to_act)
        return
    name = yield from one_of(state.to_act, "firer", None, own, "Shooting")
    state.pending.remove(name)
    gunnery = Gunnery(state)
    guns = volleys.guns_due(gunnery, name, segment)
    legal = volleys.options(gunnery, guns)
    if not (legal or any(gun.fire.effect in AT_POINT for _, gun in guns)):
        return
    volley: Volley = yield volleys.firing(gunnery, name, segment, legal)
    state.to_act = state.forces.enemy(state.to_act)
    if volley and repairs.obeys(state, clerk, state.forces.units[volley[0].model], "fire"):
        yield from fire(state, clerk, volley)


def fire(state: State, clerk: Clerk, volley: Volley) -> Asking[None]:
    """All is measured as it was declared. An observation turret watches the first target named."""
    declared = Gunnery(state.copy())
    observed = next((shot.target for shot in volley if shot.target in state.poses), None)
    assert not isinstance(observed, tuple)
    done: set[Shot] = set()
    for shot in volley:
        firer = state.forces.units[shot.model]
        gun = firer.troop.gun(shot.mount, shot.mode)
        if firer.id not in state.poses or shot in done:
            continue
        target = None if shot.target is None else thing_of(declared.field, shot.target)
        aim = None if target is None else point_of(declared.field, target)
        if gun.fire.effect == "flame":
            _use(state, clerk, firer, gun, 1)
            barrages.flame(state, clerk, declared, firer, gun, aim, observed)
        elif gun.fire.effect in AT_POINT:
            same = [s for s in volley if s[1:3] == shot[1:3]] if gun.fire.points else [shot]
            done.update(same)
            battery = [state.forces.units[s.model] for s in same if s.model in state.poses]
            yield from _at_point(state, clerk, declared, battery, gun, aim or 0j, observed)
        elif isinstance(target, Unit | Feature):
            ruling = declared.rule(firer, gun, target, target.id == observed)
            count = shot.dice or declared.dice_of(firer, gun)
            if isinstance(target, Unit) and shot.dice:
                ruling = replace(
                    ruling, kill=declared.kill_chance(firer, gun, target, ruling.needs or 0, count)
                )
            _use(state, clerk, firer, gun, count)
            if target.id in state.poses or saves.stands(state, target.id):
                yield from _at_target(state, clerk, firer, gun, target, ruling, count)
        damage.settle(state, clerk)


def _use(state: State, clerk: Clerk, firer: Unit, gun: Gun, count: int) -> None:
    key = firer.id, gun.mount
    state.fired |= {key}
    state.use_up(firer, gun, count)
    if "one-shot" in gun.rules and firer.troop.giant:
        state.tell_condition(clerk, firer, state.conditions[firer.id])
    if gun.empties:
        state.reloading[key] = state.turn
    if "drains" in gun.rules:
        state.add_status(clerk, Status.DRAINED, [firer])


def _at_point(
    state: State,
    clerk: Clerk,
    declared: Gunnery,
    battery: list[Unit],
    gun: Gun,
    aim: complex,
    observed: str | None,
) -> Asking[None]:
    """If any gun of a battery must fire indirectly, all do. Fire comes from the nearest."""
    battery = sorted(battery, key=lambda each: (abs(state.poses[each.id].at - aim), each.figure))
    ways = [
        barrages.sighting(declared, each, each.troop.gun(gun.mount, gun.mode), aim)
        for each in battery
    ]
    how, firer = max(ways, key=lambda way: way.indirect), battery[0]
    for each in battery:
        _use(state, clerk, each, gun, 1)
    if gun.fire.points:
        yield from barrages.barrage(state, clerk, declared, battery, gun, aim, how, observed)
        return
    impact = barrages.land(state, clerk, battery, gun, aim, how)
    if gun.fire.effect == "lifta-droppa":
        yield from gargant_weapons.lift(state, clerk, firer, gun, impact, observed)
    else:
        _ON_IMPACT[gun.fire.effect](state, clerk, firer, gun, impact)


def _at_target(
    state: State,
    clerk: Clerk,
    firer: Unit,
    gun: Gun,
    target: Unit | Feature,
    ruling: Ruling,
    count: int,
) -> Asking[None]:
    needs = ruling.needs or AUTOMATIC
    rolls = dice.roll_to_hit(clerk, needs, count) if needs else dice.Rolls([], [], 1)
    text = _words(firer, gun, target, ruling, rolls)
    told = ruling.to_json() | {"snap": False, "template": None, **rolls._asdict(), "text": text}
    state.tell(clerk, "fired" if isinstance(target, Unit) else "bombarded", **told)
    attack, effect = attack_of(state, firer, gun), gun.fire.effect
    if isinstance(target, Feature):
        yield from missiles.warp(state, clerk, firer, gun, target)
        return
    side = state.side_of(firer)
    for _ in range(rolls.hits):
        if target.id not in state.poses or (firer.id not in state.poses and effect != "hits"):
            break
        if effect == "hits":
            yield from damage.aimed_hit(state, clerk, attack, target, side)
        elif effect in _AIMED:
            yield from _AIMED[effect](state, clerk, firer, gun, target)
        else:
            _ON_HIT[effect](state, clerk, firer, gun, target)


def _words(firer: Unit, gun: Gun, target: Unit | Feature, ruling: Ruling, rolls: dice.Rolls) -> str:
    name = target if isinstance(target, Unit) else target.id
    deed = f"fires its {gun} at"
    if gun.fire.effect in PSYCHIC:
        deed = f"casts {gun.fire.effect.replace('-', ' ')} at"
    shot = f"{firer} {deed} {name} ({ruling.range:.1f} cm)"
    if not ruling.needs:
        return f"{shot}."
    if not rolls.dice:
        return f"{shot}, but cannot roll {ruling.needs}."
    hits = f"{rolls.hits or 'No'} hit{'s' * (rolls.hits != 1)}"
    return f"{shot}, needing {ruling.needs}: {rolls}. {hits}."


_ON_IMPACT: dict[str, Callable[[State, Clerk, Unit, Gun, complex], None]] = {
    "ball": gargant_weapons.ball,
    "vortex": missiles.open_vortex,
    "wind-blast": psychic.raise_wind,
}
_AIMED: dict[str, Callable[[State, Clerk, Unit, Gun, Unit], Asking[None]]] = {
    "harpoon": missiles.harpoon,
    "warp": missiles.warp,
    "trident": missiles.trident,
}
_ON_HIT: dict[str, Callable[[State, Clerk, Unit, Gun, Unit], None]] = {
    "traktor": gargant_weapons.traktor,
    "chainshot": gargant_weapons.chainshot,
    "mind-blast": psychic.mind_blast,
    "purge-psyker": psychic.duel,
    "destroy-daemon": psychic.duel,
}
