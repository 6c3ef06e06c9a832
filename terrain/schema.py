"""The `[table]` of a scenario or scene file."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal, Self

import shapely
from pydantic import BaseModel, BeforeValidator, Field, model_validator

from geometry import Pose, cross_building, hull, round_base, t_building
from terrain.errors import TableError
from terrain.files import named_file
from terrain.layouts import scatter
from terrain.limits import MOST_FEATURES, MOST_LOOSE_PIECES
from terrain.maps import read_map
from terrain.maps.fitting import distinct
from terrain.maps.ledger import overhangs
from terrain.maps.options import MapKeys, MapOptions
from terrain.maps.reading import SUFFIXES
from terrain.table import USUAL_DEPTH, USUAL_WIDTH, Feature, Table
from terrain.validation import Degrees, Length, Name, Schema, Size, Spot

Ring = Annotated[list[Spot], Field(min_length=3)]
FileName = Annotated[str, Field(min_length=1, max_length=4096, pattern=r"^[^\x00-\x1f]*$")]
_MAP_ENDINGS = (*SUFFIXES, ".json", ".js")
_Sizes = Annotated[list[Size], Field(min_length=1, max_length=2)]


def _listed(size: object) -> object:
    return size if isinstance(size, list | None) else [size]


class PieceSchema(Schema):
    """A piece of terrain: a named `shape` with its `size`, or an `outline` of its own."""

    id: Name | None = None
    kind: Name = "building"
    shape: Literal["t", "cross", "box", "round"] | None = None
    size: Annotated[_Sizes | None, BeforeValidator(_listed, _Sizes | Size | None)] = None
    outline: Ring | None = None
    holes: list[Ring] = Field(default=[])
    height: Length
    at: Spot | None = None
    facing: Degrees = 0

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if (self.shape is None) == (self.outline is None):
            raise ValueError("give either a 'shape' or an 'outline'")
        if self.shape and self.holes:
            raise ValueError("'holes' need an 'outline'")
        sizes = len(self.size or ())
        if self.outline and sizes:
            raise ValueError("'size' needs a 'shape'")
        if self.shape == "box" and sizes != 2:
            raise ValueError("a box needs size = [length, width]")
        if self.shape == "round" and sizes != 1:
            raise ValueError("a round piece needs its diameter as 'size'")
        if self.shape in ("t", "cross") and sizes > 1:
            raise ValueError(f"the 'size' of a {self.shape} is one length, the side of a square")
        self.feature(self.id or self.kind)
        return self

    def feature(self, default_id: str) -> Feature:
        if self.shape is None:
            outline = shapely.Polygon(self.outline, self.holes)
        else:
            makers = {"t": t_building, "cross": cross_building, "box": hull, "round": round_base}
            outline = makers[self.shape](*self.size or ())  # type: ignore[operator]
        feature = Feature(self.id or default_id, self.kind, outline, self.height)
        if self.at is None and not self.facing:
            return feature
        x, y = self.at or (0, 0)
        return feature.at(Pose(x, y, self.facing))


class TableSchema(MapKeys):
    """A `map` and fixed `terrain`, and loose `pieces` that a `layout` or the players put down.

    A map may set the size, so take that from the table which `fixed` returns.
    """

    width: Size = USUAL_WIDTH
    depth: Size = USUAL_DEPTH
    map: FileName | None = None
    terrain: list[PieceSchema] = Field(default=[], max_length=MOST_FEATURES)
    layout: Literal["scatter", "symmetric", "players"] | None = None
    pieces: Annotated[list[PieceSchema], Field(max_length=MOST_LOOSE_PIECES)] | None = None
    seed: int | None = None
    spacing: Length = 4
    margin: Length = 4

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.layout is None and (self.pieces or self.seed is not None):
            raise ValueError("'pieces' and 'seed' need a 'layout': scatter, symmetric or players")
        for key in MapKeys.model_fields:
            if self.map is None and getattr(self, key) is not None:
                raise ValueError(f"{key!r} says how to read a map, but there is no 'map'")
        for number, piece in enumerate(self.terrain, 1):
            if piece.shape and piece.at is None:
                raise ValueError(f"terrain[{number}] needs 'at', the place of its centre")
        if any(piece.at for piece in self.pieces or ()):
            raise ValueError("'pieces' are put down by the layout: move one with 'at' to 'terrain'")
        for name, count in Counter(self._ids()).items():
            if count > 1:
                raise ValueError(f"{count} pieces have the id {name!r}: give each its own")
        if self.layout == "symmetric":
            forms = [piece.feature("") for piece in self.pieces or ()]
            for number, (a, b) in enumerate(zip(forms[::2], forms[1::2], strict=False), 1):
                if (a.kind, a.height) != (b.kind, b.height) or not a.outline.equals(b.outline):
                    raise ValueError(
                        f"pieces[{2 * number - 1}] and pieces[{2 * number}] differ:"
                        " list the pieces of a symmetric layout in pairs that are alike"
                    )
        return self

    @property
    def varies(self) -> bool:
        """A layout with no seed of its own is made afresh for each battle."""
        return bool(self.layout) and self.seed is None

    def _ids(self) -> list[str]:
        return [
            piece.id or f"{letter}{number}"
            for letter, pieces in (("t", self.terrain), ("p", self.pieces or []))
            for number, piece in enumerate(pieces, 1)
        ]

    def fixed(self, folder: Path) -> Table:
        """The table before any loose piece is put down. `folder` is that of the file."""
        features = [piece.feature(f"t{number}") for number, piece in enumerate(self.terrain, 1)]
        ground = self._ground(folder)
        notes = overhangs(Table(ground.width, ground.depth, features))
        return Table(
            ground.width, ground.depth, [*ground.features, *features], [*ground.notes, *notes]
        )

    def _ground(self, folder: Path) -> Table:
        """The map or the bare table. A piece of the map gives up an id that the file needs."""
        if self.map is None:
            return Table(self.width, self.depth)
        keys = self.model_dump(include=set(MapOptions.model_fields), exclude_unset=True)
        # An error quotes from the file, so one that is sent to a user must not name just any.
        if (path := named_file(self.map, folder)).suffix.lower() not in _MAP_ENDINGS:
            endings = ", ".join(_MAP_ENDINGS)
            raise TableError(f"map: {self.map!r} is not named as a map is: end it in {endings}")
        table = read_map(path, **keys).table
        ids = [feature.id for feature in table.features]
        loose = [name for name in ids if self.layout and re.fullmatch(r"p\d+", name)]
        features = [
            feature if feature.id == name else replace(feature, id=name)
            for feature, name in zip(
                table.features, distinct(ids, self._ids() + loose), strict=True
            )
        ]
        return Table(table.width, table.depth, features, table.notes)

    def loose(self, usual: list[PieceSchema]) -> list[Feature]:
        """The pieces to be put down: the file's own, or else the `usual` ones of its game."""
        if self.layout is None:
            return []
        pieces = usual if self.pieces is None else self.pieces
        return [piece.feature(f"p{number}") for number, piece in enumerate(pieces, 1)]

    def laid_out(self, fixed: Table, loose: list[Feature], seed: int) -> Table:
        """The table after its layout. The file's own seed, if it has one, outranks `seed`."""
        if self.layout in (None, "players"):
            return fixed
        return scatter(
            fixed,
            loose,
            seed if self.seed is None else self.seed,
            symmetric=self.layout == "symmetric",
            spacing=self.spacing,
            margin=self.margin,
        )


class TableFile(BaseModel):
    """Any file with a `[table]`. Its other keys are for others to check."""

    table: TableSchema
