"""The terrain as the rules sort it."""

import math
from collections.abc import Mapping

import shapely

from sim.games.wh40k.figures import Category, GroundSchema
from sim.games.wh40k.terms import INCH
from terrain import Feature, Table


class Ground:
    """A table, with the category of each of its pieces in order. It never changes."""

    def __init__(self, table: Table, kinds: Mapping[str, GroundSchema]) -> None:
        self.table, self._kinds = table, kinds
        self.pieces = table.features
        self.categories: list[Category] = [kinds[piece.kind].category for piece in self.pieces]

    def surface(self, point: complex) -> float:
        """The height of the highest hill at a point, its very edge included."""
        sorted_out = zip(self.pieces, self.categories, strict=True)
        hills = (piece for piece, category in sorted_out if category == "hill")
        under = (h for h in hills if shapely.intersects_xy(h.outline, point.real, point.imag))
        return max((hill.height for hill in under), default=0.0)

    def floors(self, piece: Feature) -> list[float]:
        """The heights of a ruin's floors, from the ground up. The top of its walls is not one."""
        storey = self._kinds[piece.kind].storey * INCH
        return [n * storey for n in range(max(math.ceil(piece.height / storey - 1e-6), 1))]

    def storeys(self) -> dict[str, int]:
        """How many floors each ruin has, with the ground floor."""
        sorted_out = zip(self.pieces, self.categories, strict=True)
        return {p.id: len(self.floors(p)) for p, category in sorted_out if category == "ruins"}
