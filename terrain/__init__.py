"""The table and what stands on it: features, layouts and maps."""

from terrain.errors import FileError, TableError
from terrain.layouts import scatter
from terrain.lengths import centimetres
from terrain.maps import ImportedMap, read_map, write_geojson
from terrain.reading import read_table
from terrain.table import Feature, Table

__all__ = [
    "Feature",
    "FileError",
    "ImportedMap",
    "Table",
    "TableError",
    "centimetres",
    "read_map",
    "read_table",
    "scatter",
    "write_geojson",
]
