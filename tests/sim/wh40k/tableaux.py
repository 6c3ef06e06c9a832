"""Plain prisms on a table, for tests of sight. Lengths are centimetres."""

from typing import NamedTuple

import shapely

from geometry import Pose
from sim.games.wh40k.catalogue import checked
from sim.games.wh40k.figures import DatasheetSchema, ProfileSchema
from sim.games.wh40k.forces import Forces, Model, Profile, Squad
from sim.games.wh40k.ground import Ground
from sim.games.wh40k.schema import Options, UnitSchema
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import INCH
from terrain import Feature, Table


class Man(NamedTuple):
    """A model whose `base` is a diameter, or the length and width of an oval or a hull."""

    x: float
    y: float
    height: float = 4.0
    feet: float = 0.0
    base: float | tuple[float, float] = 2.0
    hull: bool = False
    facing: float = 0.0
    keywords: tuple[str, ...] = ("infantry",)
    unit: str | None = None


def piece(kind, x0, y0, x1, y1, height=10.0):
    return kind, shapely.box(x0, y0, x1, y1), height


def _profile(man):
    base = tuple(10 * n for n in man.base) if isinstance(man.base, tuple) else 10 * man.base
    figures = ProfileSchema.model_construct(
        base=base, hull=man.hull, height=man.height / INCH, keywords=list(man.keywords)
    )
    return Profile("man", figures, DatasheetSchema(models={"man": 1}), ())


def tableau(men, pieces=(), screens="all"):
    """A state and its models, m0, m1, ... A piece is named by its kind and its number."""
    models = [
        Model(f"m{n}", n, "red" if n else "blue", man.unit or f"u{n}", _profile(man), 0)
        for n, man in enumerate(men)
    ]
    squads = {}
    for model in models:
        members = tuple(each for each in models if each.squad == model.squad)
        sheet, entry = model.profile.sheet, UnitSchema(datasheet="men")
        squads[model.squad] = Squad(model.squad, "Men", model.side, 0, sheet, entry, members)
    data = checked().model_copy(update={"options": Options(screens=screens)})
    forces = Forces(data, ("blue", "red"), squads, {})
    assert forces.roll_call == models, "list the models of a unit together"
    features = [Feature(f"{kind}{n}", kind, *rest) for n, (kind, *rest) in enumerate(pieces)]
    ground = Ground(Table(200, 200, features), data.grounds)
    state = State(forces, ground, forces.empty_board.among(ground.table.obstacles))
    for model, man in zip(models, men, strict=True):
        state.place(model, Pose(man.x, man.y, man.facing), man.feet)
    return state, *models
