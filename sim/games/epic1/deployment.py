"""Setting up, and bringing on reinforcements ("Preparing for Battle", "Vehicle Scenarios")."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from geometry import Pose
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, Decision, one_of
from sim.games.epic1 import ambush, placing
from sim.games.epic1.advanced import markers
from sim.games.epic1.forces import Detachment
from sim.games.epic1.infantry.transports import take_aboard
from sim.games.epic1.line_ups import deploying, placing_counter
from sim.games.epic1.missions.objectives import Role
from sim.games.epic1.schema import SetUpSchema
from sim.games.epic1.sites import RULE, Site
from sim.games.epic1.state import State
from sim.games.epic1.terms import MarkerKind
from terrain.zones import Band, Circle, Edge, zone_to_json

_DEPTHS = {Role.ATTACKER: 6, Role.DEFENDER: 24}


def due_to_set_up(state: State, slot: int) -> list[str]:
    """The first or second side to set up."""
    first = state.scenario.data.sets_up_first or state.players[bool(state.missions)]
    return [first if slot == 0 else state.forces.enemy(first)]


def rides(state: State, detachment: Detachment) -> bool:
    """Whether a detachment comes with its transports. If one is struck off, it comes on foot."""
    return bool(detachment.seats) and not any(seat in state.fates for seat in detachment.seats)


def waiting(state: State, side: str) -> list[Detachment]:
    own = (state.forces.detachments[name] for name in state.reserves_of(side))
    return [each for each in own if not rides(state, each)]


def set_up(state: State, clerk: Clerk) -> Asking[None]:
    """One side's whole set-up."""
    side = state.pending.pop()
    rules = state.scenario.rules_for(side)
    for detachment in waiting(state, side):
        if detachment.poses:
            _put_down(state, clerk, detachment.id, detachment.poses)
    mission = state.missions.get(side)
    late = mission.held_back if mission else ()
    due = [each for each in waiting(state, side) if not (each.reserve or each.id in late)]
    if due and rules.reinforcements == "one-a-turn":
        name = yield from one_of(side, "reinforcement", None, [each.id for each in due], RULE)
        due = [state.forces.detachments[name]]

    sites: dict[SetUpSchema, Site] = {}
    # Detachments that are alike find the same sites full. One with passengers is like no other.
    full: dict[tuple[object, ...], set[Site]] = defaultdict(set)
    seats = {seat for each in state.forces.detachments.values() for seat in each.seats}
    for detachment in due:
        given = detachment.set_up or rules.set_up
        if mission:  # the attacker's zone is only as deep as the usual Titan's base
            base = 2 * state.forces.members(detachment.id)[0].card.radius
            given = SetUpSchema(within=max(_DEPTHS[mission.role], base))
        if given not in sites:
            sites[given] = Site((yield from _zone(state, side, given)), given)
            clerk.write("zone", state.turn, side=side, **zone_to_json(sites[given].zone))
        if not detachment.hidden:
            units = state.forces.members(detachment.id)
            likeness = tuple(unit if unit.id in seats else unit.card for unit in units)
            yield from _deploy(state, clerk, detachment.id, sites[given], full[likeness])
    if concealed := [each.id for each in due if each.hidden]:
        yield from _conceal(state, clerk, concealed, sites[rules.set_up])


def _deploy(
    state: State, clerk: Clerk, detachment: str, site: Site, full: set[Site]
) -> Asking[None]:
    asking = partial(deploying, state, state.forces.members(detachment))
    _put_down(state, clerk, detachment, (yield _with_room(state, clerk, asking, site, full)))


def _with_room(
    state: State, clerk: Clerk, asking: Callable[[Site], Decision], site: Site, full: set[Site]
) -> Decision:
    """A decision about a site, which is eased if earlier choices have left no room in it.

    `full` gathers the sites that are found to have none, so that each is searched only once.
    """

    def if_room(site: Site) -> Decision | None:
        if site not in full and (decision := asking(site)).can_be_answered():
            return decision
        full.add(site)
        return None

    if strict := if_room(site):
        return strict
    for wider, easier in site.eased():
        if decision := if_room(easier):
            how = f"its limits are eased by {wider:g} cm" if wider else "it may be out of doors"
            name = state.scenario.name_of(decision.side)
            text = f"{name} has no room to set up {decision.subject or 'a counter'}, so {how}."
            facts = {"side": decision.side, "detachment": decision.subject, "wider": wider}
            clerk.write("eased", state.turn, **facts, **zone_to_json(easier.zone), text=text)
            return decision
    return asking(site)


def _zone(state: State, side: str, given: SetUpSchema) -> Asking[Band | Circle]:
    table, edge = state.table, state.edges[side]
    if given.near == "nominated-point":
        point = yield ambush.nominating(state, state.forces.enemy(side), given.within)
        return Circle(complex(*point), given.within)
    half = edge.distance(table, complex(table.width, table.depth) / 2)
    return Band(table, edge, {"edge": given.within, "own-half": half}.get(given.near, math.inf))


def _conceal(state: State, clerk: Clerk, detachments: list[str], site: Site) -> Asking[None]:
    """A counter for each detachment and a die's worth of dummies ("Hidden Set-Up")."""
    stand, dummies = state.forces.members(detachments[0])[0], clerk.roll()
    side, counters = stand.side, []
    name = state.scenario.name_of(side)
    text = f"Hidden by {name}: {', '.join(detachments)}, among {dummies} dummies."
    clerk.write(
        "concealed", state.turn, side=side, detachments=detachments, dice=[dummies], text=text
    )
    asking, full = partial(placing_counter, state, stand), set[Site]()
    for _ in range(len(detachments) + dummies):
        chosen = yield _with_room(state, clerk, asking, site, full)
        pose, building = placing.room_at(state, stand, chosen)
        counters.append(markers.lay(state, clerk, MarkerKind.COUNTER, side, pose, building).id)
    for name in detachments:
        counter = yield from one_of(side, "conceal", name, counters[:], RULE, secret=True)
        counters.remove(counter)
        state.put_marker(state.markers[counter]._replace(holds=name))
        state.reserves.remove(name)
        state.concealed += (name,)


def reinforce(state: State, clerk: Clerk) -> Asking[None]:
    """One side's reinforcements, in the end phase."""
    side = state.pending.pop(0)
    rules, name = state.scenario.rules_for(side), state.scenario.name_of(side)
    arriving = [each.id for each in waiting(state, side)]
    if rules.reinforcements == "roll":
        die = clerk.roll()
        arrive = die <= state.turn
        news = "they arrive" if arrive else "not yet"
        text = f"{name} needs {state.turn} or less for reinforcements, and rolls {die}: {news}."
        clerk.write("reinforcements", state.turn, side=side, dice=[die], arrive=arrive, text=text)
        arriving = arriving if arrive else []
    else:
        choices: list[str | None] = [*arriving, *([None] if state.units_of(side) else [])]
        chosen = yield from one_of(side, "reinforcement", None, choices, RULE)
        arriving = [chosen] if chosen else []
    for detachment in arriving:
        if rules.reinforcements == "roll":
            yield from enter(state, clerk, detachment, state.edges[side])
        else:
            band = Band(state.table, state.edges[side], rules.set_up.within)
            yield from _deploy(state, clerk, detachment, Site(band, SetUpSchema()), set())


def enter(
    state: State, clerk: Clerk, detachment: str, edge: Edge, near: tuple[Edge, float] | None = None
) -> Asking[None]:
    """A detachment comes on at the very edge, and perhaps within a distance of another."""
    depth = 2 * max(unit.card.reach for unit in state.forces.members(detachment))
    band = Band(state.table, edge, depth, Band(state.table, *near) if near else None)
    return _deploy(state, clerk, detachment, Site(band, SetUpSchema()), set())


def _put_down(state: State, clerk: Clerk, detachment: str, poses: Sequence[Pose]) -> None:
    """A detachment, and any passengers that it brings."""
    state.reserves.remove(detachment)
    for unit, given in zip(state.forces.members(detachment), poses, strict=True):
        pose, building = placing.room_at(state, unit, given)
        state.place(unit.id, pose, building)
        where = f"in {building}" if building else f"at ({pose.x:.1f}, {pose.y:.1f})"
        text = f"{unit} {'enters' if state.turn else 'sets up'} {where}."
        indoors = {"building": building} if building else {}
        clerk.write("placed", state.turn, model=unit.id, pose=pose, **indoors, text=text)
    for load in [state.forces.detachments[name] for name in state.reserves]:
        if rides(state, load) and all(seat in state.poses for seat in load.seats):
            state.reserves.remove(load.id)
            for stand, seat in zip(state.forces.members(load.id), load.seats, strict=True):
                take_aboard(state, clerk, stand, seat)
