"""Where each side's models die, and where they fire from."""

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sim.render.files import house_style
from sim.render.ground import Ground
from sim.render.inks import DARK, GREY, WHITE, Layer, faded, livery, mixed
from sim.render.lettering import Face
from sim.render.page import NOTE, Page
from sim.render.scales import scale_bar
from sim.studies.charts.parts import AXIS, section
from sim.studies.findings import Findings
from sim.studies.places import Places
from sim.studies.summaries import Summary
from sim.studies.words import about

# Each shade, with all that are darker, is the least ground that holds this share.
_SHARES = (0.9, 0.7, 0.45, 0.2)
_BLUR = 1.6
_GUTTER, _TALLEST = 16.0, 380.0


@house_style()
def maps_picture(summary: Summary, found: Findings) -> Figure:
    page = Page()
    ground = Ground.of(*found.size, found.terrain, yardstick=found.yardstick, floors=found.floors)
    page.heading(summary.title, about(summary), "Maps")
    room = (page.room + _GUTTER) / len(summary.sides) - _GUTTER
    scale = min(room / ground.width, _TALLEST / ground.depth)
    for title, note, what, by_side in (
        ("Where models die", "", "destroyed", found.deaths),
        (
            "Where they fire from",
            "A model counts once a turn in each place.",
            "firings",
            found.firings,
        ),
    ):
        section(page, title, note)
        for number, (side, name) in enumerate(summary.sides.items()):
            x, colour = number * (room + _GUTTER), livery(number).colour
            face, count = Face(9.5, colour, bold=True), f"{by_side[side].counts.sum():,} {what}"
            page.sheet.write(face.fitted(name, room - 110), x, page.y - 4, face)
            right = x + max(ground.width * scale, min(room, 200))
            page.sheet.write(count, right, page.y - 4, Face(8, GREY), "right")
            page.y -= 13
            canvas, axes = page.map(f"{what}-{number}", ground.outline.bounds, scale, x)
            ground.paint(canvas)
            _shade(axes, by_side[side], colour)
            page.y += 13
        page.y -= 15 + ground.depth * scale
    page.y -= 6
    scale_bar(page, scale, page.room, found.yardstick)
    _key(page)
    page.legend(room=page.room - 150)
    if any(len(edges) > 1 for edges in found.edges.values()):
        page.paragraph("The sides do not start from the same edges in every battle.", NOTE)
    if found.terrain_varies:
        page.paragraph("Terrain that is put down afresh for each battle is not drawn.", NOTE)
    return page.finish()


def _shades(colour: str) -> list[str]:
    """From pale to dark. Terrain shows through them."""
    return [
        faded(mixed(colour, WHITE, 0.55), 0.42),
        faded(mixed(colour, WHITE, 0.3), 0.58),
        faded(colour, 0.7),
        faded(mixed(colour, "#000000", 0.45), 0.85),
    ]


def _shade(axes: Axes, places: Places, colour: str) -> None:
    if not places.counts.any():
        return
    density = np.pad(_blurred(_blurred(places.counts).T).T, 1, mode="edge")
    densest = np.sort(density[1:-1, 1:-1], axis=None)[::-1]
    held = np.cumsum(densest) / densest.sum()
    # Shades may tie where there is little to show, and levels must rise.
    levels = [*densest[np.searchsorted(held, _SHARES)], densest[0]]
    rising = np.array(levels) * (1 + 1e-6 * np.arange(-len(_SHARES) + 1, 2))
    y, x = ((np.arange(count) - 0.5) * places.square for count in density.shape)
    axes.contourf(x, y, density, rising, colors=_shades(colour), zorder=Layer.MODELS)
    axes.contour(x, y, density, rising[1:-1], colors=colour, linewidths=0.25, zorder=Layer.MODELS)


def _blurred(counts: np.ndarray) -> np.ndarray:
    """Down the columns, keeping at the table's edge what would spill over it."""
    reach = int(4 * _BLUR)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / _BLUR) ** 2)
    padded = np.pad(counts, ((reach, reach), (0, 0)), mode="symmetric")
    return np.asarray(sum(w * padded[n : n + len(counts)] for n, w in enumerate(weights)))


def _key(page: Page) -> None:
    sheet, y, face = page.sheet, page.y - 7.5, NOTE._replace(colour=DARK)
    x = sheet.write("The busiest ground, which holds", 0, y, face) + 8
    for shade, share in reversed(list(zip(_shades(GREY), _SHARES, strict=True))):
        sheet.draw(AXIS._replace(fill=shade, width=0.3), [shapely.box(x, y - 4, x + 14, y + 4)])
        x += sheet.write(f"{share:.0%}", x + 18, y, face) + 26
    sheet.write("of a map's count", x - 3, y, face)
    page.y -= 15
