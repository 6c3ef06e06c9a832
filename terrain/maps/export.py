"""A table as GeoJSON."""

import json
from os import PathLike
from pathlib import Path

import shapely

from terrain.files import write_text
from terrain.table import Feature, Table, require_table

TABLE_MEMBER = "hulldown"
"""The member that holds the table's size, and marks the coordinates as centimetres."""


def write_geojson(table: Table, path: str | PathLike[str]) -> None:
    """Write a table in plain centimetres, a feature to a line. `read_map` reads it back as is."""
    require_table(table)
    size = json.dumps({"version": 1, "width": table.width, "depth": table.depth, "units": "cm"})
    features = ",\n".join(map(_feature, table.features))
    opening = f'"type": "FeatureCollection", "{TABLE_MEMBER}": {size}'
    write_text(Path(path), f'{{{opening}, "features": [\n{features}\n]}}\n')


def _feature(feature: Feature) -> str:
    rings = [shapely.get_coordinates(ring).tolist() for ring in shapely.get_rings(feature.outline)]
    properties = {"id": feature.id, "kind": feature.kind, "height": float(feature.height)}
    geometry = {"type": "Polygon", "coordinates": rings}
    return json.dumps({"type": "Feature", "properties": properties, "geometry": geometry})
