"""A Titan's stranger weapons ("Harpoon Missile", "Trident", "Warp Missile"), and the vortex."""

from geometry import Pose
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking
from sim.engine.odds import contest
from sim.engine.words import counted
from sim.games.epic2 import casualties, damage, dice, factors, saves, templates
from sim.games.epic2.forces import Unit
from sim.games.epic2.rulings import attack_of
from sim.games.epic2.state import State
from sim.games.epic2.terms import Fate, Marker, MarkerKind, Order
from sim.games.epic2.titans import hits
from sim.games.epic2.titans.grids import Square
from sim.games.epic2.troops import Gun
from terrain import Feature


def _located(
    state: State, clerk: Clerk, firer: Unit, titan: Unit, rolls: int = 1
) -> Asking[tuple[Square | None, int]]:
    """The square that an aimed shot strikes, and its save."""
    grid = hits.grid_facing(state, titan, state.poses[firer.id].at)
    aim = yield from hits.pick(state.side_of(firer), "aim", titan, list(grid.saves))
    square = hits.locate(state, clerk, titan, grid, aim, rolls)
    return square, grid.saves[square] if square else 0


def harpoon(state: State, clerk: Clerk, firer: Unit, gun: Gun, target: Unit) -> Asking[None]:
    attack = attack_of(state, firer, gun)
    if not target.troop.giant:
        damage.hit(state, clerk, attack, target)
    elif not hits.is_shielded(state, clerk, target, attack):
        square, save = yield from _located(state, clerk, firer, target)
        if square and hits.pierces(state, clerk, target, save, attack):
            # A captured Titan is won back by a harpoon from its own side.
            hostile = state.side_of(firer) != target.side
            now = state.conditions[target.id]._replace(harpooned=hostile)
            state.tell_condition(clerk, target, now, text=f"The harpoon lodges in {target}.")


def warp(state: State, clerk: Clerk, firer: Unit, gun: Gun, target: Unit | Feature) -> Asking[None]:
    if isinstance(target, Feature):
        saves.collapse(state, clerk, target, firer)
    elif not target.troop.giant:
        casualties.destroy(state, clerk, target, Fate.SHOT, firer)
    else:
        square, _ = yield from _located(state, clerk, firer, target, rolls=2)
        if square:
            for _ in range(2):
                hits.wound(state, clerk, target, firer, square.part)


def _hauling_dice(state: State, firer: Unit) -> int:
    return 2 + (state.order_of(firer) is Order.FIRST_FIRE)


def haul_chance(state: State, firer: Unit, target: Unit) -> float:
    """That a trident which has hit wins its tug of war."""
    lead = factors.own_caf(state, firer) - factors.own_caf(state, target)
    return contest(lead, _hauling_dice(state, firer))[0]


def trident(state: State, clerk: Clerk, firer: Unit, gun: Gun, target: Unit) -> Asking[None]:
    """It passes through shields, and then there is a tug of war."""
    square = None
    if target.troop.giant:
        square, _ = yield from _located(state, clerk, firer, target)
        if square is None:
            return
    rolled = clerk.rolls(_hauling_dice(state, firer)), clerk.rolls(2)
    own, other = (
        sum(d) + factors.own_caf(state, u) for d, u in zip(rolled, (firer, target), strict=True)
    )
    result = (
        "rips it open" if own > other else "loses its grip" if own == other else "breaks its chain"
    )
    text = f"The trident of {firer} hauls on {target}, {own} to {other}, and {result}."
    state.tell(
        clerk,
        "hauled",
        model=firer.id,
        target=target.id,
        dice=rolled,
        scores=[own, other],
        text=text,
    )
    if own < other:
        state.spent |= {(firer.id, gun.mount)}
        if firer.troop.giant:
            state.tell_condition(clerk, firer, state.conditions[firer.id])
    elif own > other and square:
        hits.wound(state, clerk, target, firer, square.part, None)
    elif own > other:
        casualties.destroy(state, clerk, target, Fate.SHOT, firer)


def open_vortex(state: State, clerk: Clerk, firer: Unit, gun: Gun, at: complex) -> None:
    radius = state.forces.data.templates[gun.fire.template].width / 2
    name, pose = f"vortex-{firer.id}-{gun.mount}", Pose(at.real, at.imag)
    vortex = Marker(
        name, MarkerKind.VORTEX, state.side_of(firer), pose, radius, model=firer.id, mount=gun.mount
    )
    state.tell_marker(clerk, vortex, text="A vortex opens.")
    _engulf(state, clerk, vortex)


def _engulf(state: State, clerk: Clerk, vortex: Marker) -> None:
    """Nothing saves. A Titan loses all its shields and takes D6 hits."""
    by = state.forces.units[str(vortex.model)]
    template = templates.disc("vortex", vortex.pose.at, vortex.radius)
    models = templates.models_under(state, template)
    buildings = templates.buildings_under(state, template)
    templates.tell(state, clerk, by, "vortex", template, [*models, *buildings])
    for unit in models:
        if unit.troop.giant:
            _tear(state, clerk, by, unit)
        else:
            casualties.destroy(state, clerk, unit, Fate.BLASTED, by)
    for piece in buildings:
        saves.collapse(state, clerk, piece, by)
    damage.settle(state, clerk)


def _tear(state: State, clerk: Clerk, by: Unit, titan: Unit) -> None:
    count, grid = clerk.roll(), hits.grid_facing(state, titan, None)
    text = f"The vortex engulfs {titan}, for {counted(count, 'hit')}."
    state.tell(clerk, "engulfed", model=titan.id, dice=[count], text=text)
    hits.drop_shields(state, clerk, titan)
    for _ in range(count):
        if titan.id not in state.poses:
            return
        if square := hits.locate(state, clerk, titan, grid, grid.centre):
            hits.wound(state, clerk, titan, by, square.part)


def roll_for_vortices(state: State, clerk: Clerk) -> None:
    """In the end phase each one goes on 1 or 2, stays on 3 or 4, and drifts 2D6 cm on 5 or 6."""
    for vortex in state.markers_of(MarkerKind.VORTEX):
        die = clerk.roll()
        at = dice.displaced(clerk, vortex.pose.at, 2) if die >= 5 else vortex.pose.at
        if die <= 2 or not state.ground.table.holds(at):
            state.remove_marker(clerk, vortex, text="A vortex closes.")
            continue
        vortex = vortex._replace(pose=Pose(at.real, at.imag))
        how = f"drifts to ({at.real:.0f}, {at.imag:.0f})" if die >= 5 else "stays open"
        state.tell_marker(clerk, vortex, text=f"A vortex {how}.")
        _engulf(state, clerk, vortex)
