"""A table alone, and a sight map over it."""

import numpy as np
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox, TransformedBbox
from shapely.geometry.base import BaseGeometry

from geometry import Shapes, SightMap
from geometry.shapes import ShapesLike
from sim.render.canvas import Canvas
from sim.render.files import house_style
from sim.render.ground import Ground, Piece
from sim.render.inks import DARK, GREY, WHITE, Ink, Layer, mixed
from sim.render.labels import Label, place_labels
from sim.render.lettering import Face
from sim.render.outlines import grown
from sim.render.page import Page
from sim.render.scales import close_map
from terrain import Table
from terrain.table import require_table

# From dark to light, so that they read in black and white too.
_UNSEEN, _SOME, _ALL = "#566072", "#8fb8ad", "#fbf3b9"
_SOURCES = Ink("sources", Layer.MODELS, DARK, WHITE, 0.8, legend="seen from here")
_MOST_STEPS = 6


@house_style()
def table_picture(table: Table, *, title: str = "The table") -> Figure:
    """A table and its terrain. Pieces are named when there are few enough to read."""
    require_table(table)
    count = len(table.features)
    about = f"{table.width:g} by {table.depth:g} cm, with {count:,} piece{'s' * (count != 1)}"
    ground, page, scale = _begun(table, title, f"{about} of terrain.")
    canvas, _ = ground.lay(page, ground.whole(scale), scale)
    ground.cast_shadows(canvas)
    return _finished(ground, page, canvas, [])


@house_style()
def sight_map_picture(
    table: Table,
    seen: SightMap,
    sources: ShapesLike = (),
    *,
    count: bool = False,
    title: str = "Sight map",
) -> Figure:
    """What `geometry.sight_map` found: the best sight of each cell, or the `count` that see it."""
    require_table(table)
    if not isinstance(seen, SightMap):
        raise TypeError(f"give a SightMap, not {seen!r:.60}")
    cell = 2 * float(seen.x[0])
    if count:
        grades, words = _counted(np.asarray(seen.seen_by))
    else:
        grades, words = np.asarray(seen.sight), ["hidden", "partly seen", "in full view"]
    # Cells at the far edges may hang over the table.
    across = np.clip(table.width - (seen.x - cell / 2), 0, cell)
    up = np.clip(table.depth - (seen.y - cell / 2), 0, cell)
    areas = np.bincount(grades.ravel(), np.outer(up, across).ravel(), len(words))
    shares = areas / (table.width * table.depth)
    about = f"{shares[1:].sum():.1%} of the table is seen, judged in cells of {cell:g} cm."
    ground, page, scale = _begun(table, title, about)
    canvas, axes = ground.lay(page, ground.whole(scale), scale)

    colours = [_UNSEEN, *(_shade(n / max(len(words) - 2, 1)) for n in range(len(words) - 1))]
    image = axes.imshow(
        (to_rgba_array(colours) * 255).round().astype(np.uint8)[grades],
        extent=(0, cell * len(seen.x), 0, cell * len(seen.y)),
        origin="lower",
        interpolation="none",
        aspect="auto",
        zorder=Layer.WASH,
    )
    image.set_clip_box(TransformedBbox(Bbox.from_extents(*table.outline.bounds), axes.transData))
    for name, colour, share in zip(words, colours, shares, strict=True):
        if share:
            legend = f"{name}, {share:.1%}"
            canvas.used[legend] = Ink("grade", Layer.WASH, colour, GREY, legend=legend)
    ground.trace_land(canvas)
    shapes = Shapes(sources)
    footprints = list(map(grown, shapes.geometries, shapes.radii))
    canvas.draw(_SOURCES, footprints)
    return _finished(ground, page, canvas, footprints)


def _counted(counts: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Counts in a few steps, and the words for each."""
    most = int(counts.max())
    step = max(-(-most // _MOST_STEPS), 1)
    spans = [(low, min(low + step - 1, most)) for low in range(1, most + 1, step)]
    words = [f"seen by {low}" + (f" to {high}" if high > low else "") for low, high in spans]
    return -(-counts // step), ["hidden", *words]


def _shade(share: float) -> str:
    return mixed(_SOME, _ALL, share)


def _begun(table: Table, title: str, about: str) -> tuple[Ground, Page, float]:
    pieces = [Piece(each.id, each.kind, each.height, each.outline) for each in table.features]
    ground = Ground(table.width, table.depth, pieces)
    page, scale = ground.fit()
    page.heading(title, about)
    return ground, page, scale


def _finished(ground: Ground, page: Page, canvas: Canvas, solid: list[BaseGeometry]) -> Figure:
    names, unnamed = ground.name_pieces(canvas, solid)
    labels = [Label(piece.id, piece.outline, Face(6, GREY)) for piece in unnamed]
    outlines = [piece.outline for piece in ground.pieces]
    close_map(page, canvas, missing=place_labels(canvas, labels, solid + names, outlines))
    return page.finish()
