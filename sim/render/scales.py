"""The scale bar under a map, and the round lengths that it and the grid are marked in."""

import math
from collections.abc import Sequence

import shapely
import shapely.affinity

from sim.engine.yardsticks import CENTIMETRES, INCHES, Yardstick
from sim.render.canvas import Canvas
from sim.render.inks import DARK, GREY, PAPER, Ink, Layer
from sim.render.lettering import Face
from sim.render.page import NOTE, Key, Page

_LONGEST_BAR = 120.0


def close_map(
    page: Page,
    canvas: Canvas,
    keys: Sequence[Key] = (),
    missing: int = 0,
    yardstick: Yardstick = CENTIMETRES,
) -> None:
    """The scale bar and the legend, and a word on any labels that found no room."""
    lowest = page.y - 25
    page.legend(keys, page.room - scale_bar(page, canvas.scale, page.room, yardstick) - 30)
    page.y = min(page.y, lowest)
    if missing:
        page.paragraph(f"Labels left out for want of room: {missing}.", NOTE)


def scale_bar(page: Page, scale: float, right: float, yardstick: Yardstick = CENTIMETRES) -> float:
    """A bar with the game's unit above and the other below, hung from the cursor.

    Returns its width.
    """
    centimetres = round_step(_LONGEST_BAR / scale, yardstick)
    other = Yardstick("inches", " in", INCHES.size) if yardstick == CENTIMETRES else CENTIMETRES
    lesser = round_length(centimetres / other.size) * other.size
    parts = 6 if yardstick == INCHES and round(centimetres / INCHES.size, 6) % 3 == 0 else 5
    length, y, face = centimetres * scale, page.y - 12, Face(6.5, GREY)
    left = right - length
    blocks = [
        shapely.box(left + n * length / parts, y, left + (n + 1) * length / parts, y + 2.6)
        for n in range(parts)
    ]
    sheet, bar = page.sheet, Ink("scale", Layer.MARKS, DARK, DARK, 0.5)
    sheet.draw(bar, blocks[::2])
    sheet.draw(bar._replace(name="scale-gaps", fill=PAPER), blocks[1::2])
    mark = left + lesser * scale
    ticks = [shapely.LineString([(x, y), (x, y - 3)]) for x in (left, mark)]
    sheet.draw(bar._replace(name="scale-inches"), ticks)
    sheet.write(yardstick.told(centimetres), right, y + 7.5, face, "right", "scale")
    sheet.write(other.told(lesser), mark, y - 7.5, face, "center", "scale")
    return length


def round_length(most: float) -> float:
    """
    >>> round_length(19.9), round_length(20), round_length(0.7)
    (10.0, 20.0, 0.5)
    """
    power = 10.0 ** math.floor(math.log10(most))
    return next((n * power for n in (5, 2) if n * power <= most), power)


def round_step(most: float, yardstick: Yardstick) -> float:
    """Players who measure in inches think in feet and their parts.

    >>> [round_step(inches * 2.54, INCHES) / 2.54 for inches in (2.5, 7, 30)]
    [2.0, 6.0, 24.0]
    """
    count = most / yardstick.size
    feet = [n for n in (3, 6, 12, 24) if n <= count < 48 and yardstick == INCHES]
    return yardstick.size * max(feet, default=round_length(count))
