"""A whole battle on paper: a sheet with a map for each turn, or a page for each with its story."""

import io
import math
from collections import Counter
from collections.abc import Sequence

from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.transforms import ScaledTranslation

from sim.engine.records import Record
from sim.render import telling
from sim.render.entries import drawable
from sim.render.files import UNDATED, house_style
from sim.render.inks import GREY
from sim.render.lettering import Face
from sim.render.page import BODY, MARGIN, Page
from sim.render.snapshots import snapshot

# Points.
_STORY_COLUMN, _STORY_HANG, _BANNER_ROOM = 300.0, 10.0, 1400.0
_MOST_COLUMNS, _MOST_LINES_OF_ONE_EVENT = 4, 40
_PAPER_SHAPE = math.sqrt(2)


class _Panel(Artist):
    """A finished picture, drawn as one part of another."""

    def __init__(self, picture: Figure, name: str) -> None:
        super().__init__()
        self.picture = picture
        self.width, self.height = picture.get_size_inches() * 72
        picture.patch.set_visible(False)
        # No two parts of an SVG may have the same id.
        for artist in picture.findobj(lambda each: bool(each.get_gid())):
            artist.set_gid(f"{name}.{artist.get_gid()}")

    def hang(self, figure: Figure, left: float, top: float) -> None:
        """Put its corner so many points from the top left of a figure."""
        bottom = figure.get_figheight() * 72 - top - self.height
        shift = ScaledTranslation(left / 72, bottom / 72, self.picture.dpi_scale_trans)
        for artist in self.picture.artists:
            artist.set_transform(artist.get_transform() + shift)
        for axes in self.picture.axes:
            axes.set_position(
                axes.get_position().translated(left / self.width, bottom / self.height)
            )
        figure.add_artist(self)

    def draw(self, renderer: RendererBase) -> None:
        assert self.figure is not None
        self.picture.set_dpi(self.figure.dpi)
        self.picture.draw(renderer)


@house_style()
def sheet(record: Record, turn: int | None = None, **aids: bool) -> Figure:
    """The snapshot of each turn, in rows. The `aids` are a snapshot's `chain`, `arcs` and `ids`."""
    panels, drawn = [], drawable(record)
    for number in telling.turns_told(record, turn):
        headed = Record(record.header | {"title": _headline(drawn, number)}, drawn.events)
        panels.append(_Panel(snapshot(headed, number, **aids), f"turn-{number}"))
    across = min(math.ceil(math.sqrt(len(panels))), _MOST_COLUMNS)
    width = max(panel.width for panel in panels)
    page, corners = Page(across * width - 2 * MARGIN), []
    _write_banner(page, record, turn)
    for first in range(0, len(panels), across):
        row = panels[first : first + across]
        page.divide()
        corners += [(column * width, -page.y - 8) for column in range(len(row))]
        page.y -= max(panel.height for panel in row) - 16
    figure = page.finish()
    for panel, corner in zip(panels, corners, strict=True):
        panel.hang(figure, *corner)
    return figure


@house_style()
def booklet(record: Record, turn: int | None = None, **aids: bool) -> bytes:
    """A PDF. Each page is the shape of A4, or longer if its story needs it."""
    file, drawn = io.BytesIO(), drawable(record)
    with PdfPages(file, metadata=UNDATED["pdf"]) as pages:
        for number, lines in telling.turns_told(record, turn).items():
            panel = _Panel(snapshot(drawn, number, **aids), f"turn-{number}")
            page = Page(panel.width - 2 * MARGIN)
            page.y = 8 - panel.height
            _write_story(page, lines)
            page.y = min(page.y - MARGIN, 16 - _PAPER_SHAPE * panel.width)
            figure = page.finish()
            panel.hang(figure, 0, 0)
            pages.savefig(figure)
    return file.getvalue()


def _headline(record: Record, turn: int) -> str:
    """The sheet already has the battle's title, so each map is headed by its losses."""
    teller = telling.Teller(record.header)
    sides = {model["id"]: model["side"] for model in record.header["models"]}
    events = (event for event in record.events if event["turn"] == turn)
    lost = Counter(sides[event["model"]] for event in events if telling.is_loss(event))
    in_order = dict.fromkeys(sides.values())
    losses = ", ".join(f"{teller.side(side)} {lost[side]}" for side in in_order if lost[side])
    return f"Losses: {losses}" if losses else "No losses" if turn else "The forces deploy"


def _write_banner(page: Page, record: Record, turn: int | None) -> None:
    size = max(page.room / _BANNER_ROOM, 0.75)
    ending = (e for e in record.events if e["event"] == "ended" and turn in (None, e["turn"]))
    result = " ".join(map(telling.Teller(record.header).tell, ending))
    page.paragraph(telling.title_of(record.header), Face(32 * size, bold=True), most=2)
    page.paragraph(result, Face(15 * size), most=2)
    page.paragraph(telling.credits_of(record.header), Face(11 * size, GREY), most=1)
    page.y -= 6


def _write_story(page: Page, story: Sequence[str]) -> None:
    """In even columns. An event's later lines are indented."""
    across = max(int(page.room // _STORY_COLUMN), 1)
    room = page.room / across
    events = [
        BODY.wrapped(each, room - 2 * _STORY_HANG, _MOST_LINES_OF_ONE_EVENT) for each in story
    ]
    if not events:
        return
    page.divide()
    depth, written, top, lowest = sum(map(len, events)) / across, 0, page.y, page.y
    column = 0
    for lines in events:
        if written >= (column + 1) * depth:
            column, page.y = column + 1, top
        for number, line in enumerate(lines):
            x = column * room + _STORY_HANG * bool(number)
            page.sheet.write(line, x, page.y - BODY.leading / 2, BODY, role="story")
            page.y -= BODY.leading
        written, lowest = written + len(lines), min(lowest, page.y)
    page.y = lowest
