"""Models by themselves, to draw where they are not yet."""

from typing import Any

from sim.render.films.cast import Cast
from sim.render.films.stage import Stage


def portraits(header: dict[str, Any]) -> dict[str, Any]:
    """`inks` and `figures` as a film has them, and `models`: the name of each one's figure."""
    stage = Stage(header)
    cast = Cast(stage)
    models = {name: cast.portrait(name) for name in stage.reader.cast}
    return {"inks": stage.gallery.inks, "figures": stage.gallery.figures, "models": models}
