"""A table and two armies in the form that the sight kernels take."""

from functools import lru_cache

import numpy as np
import shapely

from geometry import TOLERANCE, Pose, Shapes
from geometry.kernels.layout import Indices, Records
from sim.games.wh40k.forces import Forces, Profile
from sim.games.wh40k.ground import Ground
from sim.games.wh40k.kernels import walls
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import INCH

BARRICADE_REACH = 3 * INCH
_ROLES = {
    "open": 0,
    "crater": walls.CRATER,
    "barricade": walls.BARRICADE,
    "debris": walls.SOLID,
    "hill": walls.SOLID,
    "woods": walls.WOODS,
    "ruins": walls.RUIN,
}
_AREAS = walls.CRATER | walls.WOODS | walls.RUIN
_SPOT = Shapes(shapely.Point(0, 0))
# So many chords to a quarter circle of 3" keep within the tolerance of it.
_CHORDS = 160


class Scenery:
    """What sight needs to know of a ground."""

    def __init__(self, ground: Ground) -> None:
        self.pieces, obstacles = ground.pieces, ground.table.obstacles
        roles = np.array([_ROLES[category] for category in ground.categories], np.int64)
        # Only an area can be stood in, so only its edges matter.
        edges = [
            piece.outline.boundary if role & _AREAS else shapely.Point(0, 0)
            for piece, role in zip(self.pieces, roles, strict=True)
        ]
        self.fixed = obstacles.packed, obstacles.grid, Shapes(edges).packed, roles, _SPOT.packed
        self._barricades = np.flatnonzero(roles == walls.BARRICADE)
        circles = obstacles.packed.shapes[self._barricades]
        self._centres, self._reaches = circles["centre"], circles["reach"] + BARRICADE_REACH
        self._lees: dict[int, tuple[shapely.Geometry, shapely.Geometry]] = {}
        # A model is asked about at every save, and shapely is slow beside the kernels.
        self.barricades_by = lru_cache(maxsize=1024)(self._barricades_by)

    def _barricades_by(self, profile: Profile, pose: Pose) -> Indices:
        """Those that a base is wholly within 3" of."""
        if not len(self._barricades):
            return self._barricades
        near = self._barricades[abs(self._centres - pose.at) <= self._reaches].tolist()
        return np.array([n for n in near if self._in_lee(n, profile, pose)], np.int64)

    def _in_lee(self, barricade: int, profile: Profile, pose: Pose) -> bool:
        if barricade not in self._lees:
            grown = self.pieces[barricade].outline.buffer(BARRICADE_REACH + 2 * TOLERANCE, _CHORDS)
            self._lees[barricade] = grown, grown.boundary
            shapely.prepare(self._lees[barricade])
        lee, edge = self._lees[barricade]
        return bool(shapely.contains_xy(lee, pose.x, pose.y)) and not shapely.dwithin(
            edge, pose.place(profile.outline), profile.radius
        )


scenery_of = lru_cache(maxsize=32)(Scenery)


@lru_cache(maxsize=64)
def _bodies(forces: Forces, leaders: tuple[tuple[str, str], ...]) -> Records:
    units = {squad: n for n, squad in enumerate(forces.squads)}
    units |= {leader: units[bodyguard] for bodyguard, leader in leaders}
    everyone = forces.data.options.screens == "all"

    def traits(profile: Profile) -> int:
        return (
            walls.SCREEN * (everyone or profile.large)
            | walls.TOWERING * ("towering" in profile.keywords)
            | walls.AIRCRAFT * ("aircraft" in profile.keywords)
        )

    rows = [(m.profile.height, units[m.squad], traits(m.profile)) for m in forces.roll_call]
    return np.array(rows, walls.BODY)


def view_of(state: State) -> walls.View:
    layout, bodies = state.survey.layout, _bodies(state.forces, tuple(state.leaders.items()))
    return walls.View(*scenery_of(state.ground).fixed, layout.outlines, layout.figures, bodies)
