"""What a game says of a shot as a whole: its remarks, and a bar for the chance of each loss."""

from functools import partial

import shapely

from sim.engine.measuring import ShotMeasurement, Toll
from sim.render.inks import DARK, GREY, Ink, Layer
from sim.render.lettering import Face
from sim.render.page import NOTE, STRONG, Page

_BAR = Ink("bars", Layer.MARKS, "#00798c")
_AXIS = Ink("bars-axis", Layer.MARKS, edge=GREY, width=0.6)
_WORDS, _FIGURE = Face(8.5), Face(7, DARK)
_RARE = 5e-4
# Points.
_TALLEST, _WIDEST, _ROOM_FOR_A_FIGURE = 54.0, 40.0, 24.0


def draw_tolls(page: Page, shot: ShotMeasurement) -> None:
    if shot.remarks or shot.tolls:
        page.divide()
    for label, words in shot.remarks.items():
        page.sheet.write(label, 0, page.y - _WORDS.leading / 2 - 0.3, NOTE)
        page.paragraph(words, _WORDS, 52, page.room - 52)
        page.y -= 2.5
    if shot.tolls:
        page.y -= 6
        page.columns([partial(_draw_bars, page, toll) for toll in shot.tolls], 2)


def _draw_bars(page: Page, toll: Toll, x: float, room: float) -> None:
    page.paragraph(f"{toll.title}: {toll.mean:.2f} on average", STRONG, x, room)
    likely = [n for n, chance in enumerate(toll.chances) if chance >= _RARE]
    numbers, sheet = range(likely[0], likely[-1] + 1), page.sheet
    step, floor = min(room / len(numbers), _WIDEST), page.y - _TALLEST - 14
    every = int(_ROOM_FOR_A_FIGURE // step) + 1
    for place, number in enumerate(numbers):
        chance, middle = toll.chances[number], x + (place + 0.5) * step
        top = floor + _TALLEST * chance / max(toll.chances)
        sheet.draw(_BAR, [shapely.box(middle - 0.4 * step, floor, middle + 0.4 * step, top)])
        if place % every == 0:
            sheet.write(f"{chance:.1%}", middle, top + 5, _FIGURE, "center", "chance")
            sheet.write(str(number), middle, floor - 7, NOTE, "center", "tick")
    sheet.draw(_AXIS, [shapely.LineString([(x, floor), (x + step * len(numbers), floor)])])
    page.y = floor - 14
