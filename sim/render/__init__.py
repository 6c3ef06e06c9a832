"""Pictures and reports. They are drawn from records and measurements, never from the rules."""

import importlib
from typing import TYPE_CHECKING, Any

from sim.render.files import FORMATS, check_format, png, save

if TYPE_CHECKING:
    from sim.render.films import Film
    from sim.render.measurements import measurement_picture
    from sim.render.notebook import portrait
    from sim.render.reports import check_report, report
    from sim.render.sheets import sheet
    from sim.render.snapshots import snapshot
    from sim.render.tables import sight_map_picture, table_picture
    from sim.render.telling import story

__all__ = [
    "FORMATS",
    "Film",
    "check_format",
    "check_report",
    "measurement_picture",
    "png",
    "portrait",
    "report",
    "save",
    "sheet",
    "sight_map_picture",
    "snapshot",
    "story",
    "table_picture",
]

# matplotlib is slow to load, so these wait until they are first asked for.
_HOMES = {
    "Film": "films",
    "check_report": "reports",
    "measurement_picture": "measurements",
    "portrait": "notebook",
    "report": "reports",
    "sheet": "sheets",
    "sight_map_picture": "tables",
    "snapshot": "snapshots",
    "story": "telling",
    "table_picture": "tables",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
