"""Where a detachment is trying to get to, and how far that is by road."""

from collections.abc import Sequence
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np
import shapely

from geometry import TOLERANCE, Approach, Pose, Routes, ShapeError, Shapes
from geometry.batches import with_scratch
from geometry.kernels.layout import Floats, Points
from sim.games.epic1.forces import Unit
from sim.games.epic1.kernels.appraising import NO_ROAD, Roads, fill_roads
from sim.games.epic1.kernels.kinds import TITAN
from sim.games.epic1.placing import doors_of
from sim.games.epic1.state import State
from sim.games.epic1.tactician import errands
from sim.games.epic1.tactician.outlook import Outlook
from sim.games.epic1.terms import MarkerKind
from sim.games.epic1.titans.chassis import Hull
from terrain import Table
from terrain.zones import Edge

_routes: WeakKeyDictionary[Table, dict[tuple[float, float, tuple[complex, ...]], Routes]] = (
    WeakKeyDictionary()
)

# The share of its own worth that a model would give to be a centimetre nearer its objective.
_PULL, _PULL_ON_FOOT, _PULL_OF_THE_EXIT, _PULL_OF_THE_SPY = 0.0007, 0.002, 0.012, 0.06
_IMPATIENCE = 1.35
_GATES = 9
_ELBOW_ROOM, _ROOM_TO_SPARE = 0.5, 0.3
_FAR_AHEAD = 30.0


class Objective:
    """The nearest enemy; or else the building to hold or to call at, or the edge to leave by.

    One that is `hunting` makes for the nearest enemy whatever the scenario asks.
    """

    def __init__(self, outlook: Outlook, movers: Sequence[Unit], hunting: bool = False) -> None:
        state, side = outlook.state, outlook.side
        table, home = state.table, state.edges[side]
        self.exit: Edge | None = errands.exit_for(outlook, movers[0])
        self.hideout = errands.hideout_for(outlook, movers[0])
        if any(map(outlook.must_escape, movers)):
            self.exit = home.opposite
        elif (
            not movers[0].card.infantry
            and outlook.leads
            and state.scenario.rules_for(side).may_withdraw
            and not state.reserves_of(side)
        ):
            self.exit = home

        if hunting:
            self.exit = self.hideout = None
        reach = max(unit.card.reach for unit in movers)
        restless = _PULL_ON_FOOT if movers[0].card.infantry else _PULL
        restless *= (1 + outlook.idle_turns) ** _IMPATIENCE
        if self.exit:
            goals = [self.exit.point(table, (n + 0.5) / _GATES, reach) for n in range(_GATES)]
            goals = [gate for gate in goals if _is_open(state, movers[0], gate)] or goals
            self.pull = _PULL_OF_THE_EXIT
        elif self.hideout:
            ring = shapely.get_coordinates(self.hideout.buffer(reach + _ELBOW_ROOM, 2))
            goals, self.pull = [complex(x, y) for x, y in ring.tolist()], _PULL_OF_THE_SPY
        elif (prize := state.scenario.data.objective) and movers[0].card.infantry and not hunting:
            goals = [door.at for door in doors_of(state, prize, movers[0].card)]
            self.pull = restless if _covers(outlook, movers) else _PULL_OF_THE_EXIT
        else:
            goals = [state.poses[enemy.id].at for enemy in outlook.enemies]
            if state.markers:
                counters = state.markers_of(MarkerKind.COUNTER, state.forces.enemy(side))
                goals += [counter.pose.at for counter in counters]
            self.pull = restless
        above = movers[0].card.height if movers[0].card.infantry else -np.inf
        hull = state.forces.armoury.hull
        above = hull.knee - TOLERANCE if movers[0].card.titan else above
        hulks = tuple(m.pose.at for m in state.markers_of(MarkerKind.HULK) if movers[0].card.titan)
        goals = goals or [complex(table.width, table.depth) / 2]
        # A tank turns only twice in a move, and so needs a little room to spare in a gap.
        spare = 0.0 if movers[0].card.infantry or movers[0].card.titan else _ROOM_TO_SPARE
        self._poses = [state.poses[unit.id] for unit in movers]
        for radius in dict.fromkeys((reach + spare, reach)):
            self._head_for(_routes_on(table, radius, above, hulks, hull), goals)
            if not spare or self.from_here[0][0] < NO_ROAD:
                break

    def _head_for(self, routes: Routes, goals: Sequence[complex]) -> None:
        self._routes, self.roads = routes, _roads_to(routes, tuple(goals))
        lengths, steer = self.distances(np.array([pose.at for pose in self._poses]))
        self.from_here: tuple[list[float], list[complex]] = lengths.tolist(), steer.tolist()
        """As `distances`, for where the models stand."""

    def follow_the_leader(self) -> None:
        """Make for a point on the foremost model's road, from which the others' may part."""
        lengths = self.from_here[0]
        if _FAR_AHEAD < min(lengths) < NO_ROAD:
            leader = self._poses[lengths.index(min(lengths))]
            route = Approach(self.roads.ground, self.roads.stops).route(leader[:2])
            assert route is not None
            ahead = shapely.LineString(route.points).interpolate(_FAR_AHEAD)
            self._head_for(self._routes, [complex(ahead.x, ahead.y)])

    def walls(self, at: complex) -> list[complex]:
        """The nearest point of the building to call at, if there is one."""
        if not self.hideout:
            return []
        line = shapely.shortest_line(self.hideout, shapely.Point(at.real, at.imag))
        return [complex(*shapely.get_coordinates(line)[0])]

    def distances(self, places: Points) -> tuple[Floats, Points]:
        """How far each place is from the objective, and the point to steer for from it."""
        flat = np.ascontiguousarray(places).ravel()
        lengths, steer = np.empty(len(flat)), np.empty_like(flat)
        with_scratch(fill_roads, self.roads, flat, lengths, steer)
        return lengths.reshape(places.shape), steer.reshape(places.shape)


def _is_open(state: State, unit: Unit, gate: complex) -> bool:
    """A gate that a building or a hulk stands in would draw a model into a dead end."""
    pose, kinds = Pose(gate.real, gate.imag), TITAN * bool(unit.card.titan)
    knee = state.forces.armoury.hull.knee
    return not state.board.first_contact(unit.figure, pose, [1e-9], above=knee, kinds=kinds)


def _covers(outlook: Outlook, stands: Sequence[Unit]) -> bool:
    """Whether a detachment is all heavy weapons and not alone, and so should give covering fire."""
    heavy = all(any(mount.weight == "heavy" for mount in stand.card.mounts) for stand in stands)
    return heavy and len(outlook.state.infantry_of(outlook.side)) > 1


@lru_cache(maxsize=16)
def _roads_to(routes: Routes, goals: tuple[complex, ...]) -> Roads:
    """Kept, since one detachment after another asks the way to the same enemies."""
    points = np.array(goals, np.complex128)
    return Roads(*routes.towards(points.view(np.float64).reshape(-1, 2)).packed, points)


def _routes_on(
    table: Table, radius: float, above: float, hulks: tuple[complex, ...], hull: Hull
) -> Routes:
    """Worked out once for each table and size of model, with room to pivot all the way."""
    known, key = _routes.setdefault(table, {}), (radius, above, hulks)
    if key not in known:
        walls: Shapes = table.obstacles
        if hulks:
            shapes = [*walls.geometries, *(shapely.Point(at.real, at.imag) for at in hulks)]
            radii = [*walls.radii, *[hull.radius] * len(hulks)]
            walls = Shapes(shapes, radii, heights=[*walls.heights, *[hull.height] * len(hulks)])
        try:
            routes = Routes(
                walls, radius, above=above, bounds=(table.width, table.depth), coarse=True
            )
        except ShapeError:  # the table is too narrow to pivot on
            routes = Routes(walls, radius, above=above)
        # Hulks lie differently in every battle, so only the latest are kept.
        for old in [each for each in known if each[2]] if hulks else ():
            del known[old]
        known[key] = routes
    return known[key]
