"""What is added to a model: its banner, its passengers and its statuses."""

from collections import Counter

from shapely.geometry.base import BaseGeometry

from geometry import Pose
from sim.render.canvas import Canvas
from sim.render.inks import ALARM, DARK, FIRE, GOLD, WHITE, Ink, Layer, faded, spare_look
from sim.render.outlines import MARKS, polygon
from sim.render.page import NOTE
from sim.render.squads import draw_marks
from sim.render.tableau import Standing, Tableau, inner_circle

_BANNER = Ink("banners", Layer.MARKS, GOLD, DARK, 0.5, legend="commander", key="banner")
_SEAT = Ink("passengers", Layer.MARKS, WHITE, DARK, 0.7, legend="a stand aboard", key="pip")
_VEIL = Ink("", Layer.VEILS, key="square")
_VEILS = {
    "hiding": _VEIL._replace(fill=faded("#b9b3a6", 0.5), edge=DARK, width=0.9, dashes=(1.5, 1.2)),
    "frozen": _VEIL._replace(fill=faded("#c9f3ff", 0.4), edge="#00a3cc", width=1.4),
    "wind-pinned": _VEIL._replace(fill=faded("#c9f3ff", 0.3), edge="#1f6f8f", hatch="-----"),
    "captured": _VEIL._replace(edge=GOLD, width=1.2, hatch="xxxx"),
}
_HALO = Ink("", Layer.RINGS, width=0.7, key="square")
# With the points by which each stands out round the model.
_HALOS = {
    "high": (_HALO._replace(fill="#bfe6ff", edge="#2b8fd6", legend="at high level"), 3.5),
    "popped-up": (_HALO._replace(fill="#e3f4ff", edge="#2b8fd6", dashes=(1.5, 1.2)), 2.5),
    "battle-shocked": (
        _HALO._replace(fill="#ff9ec4", edge=ALARM, legend="Battle-shocked", key="disc"),
        2.6,
    ),
    "dug-in": (_HALO._replace(fill="#b08a55", edge="#4a3013", dashes=(1.6, 1.0)), 1.8),
}
_PIPS = {"stunned": "#7b3fa0", "revealed": "#00a08a", "frenzied": FIRE, "falling-back": ALARM}
_PIPS |= {"boss": GOLD, "waaagh": "#2f9e2f", "howling": "#5aa9c9", "storming": FIRE}
_PIPS |= {"immobilised": DARK, "held": "#7b3fa0", "halted": "#8a3b12", "drained": "#00a08a"}
_SHAPES = {"falling-back": ("down", 3.0), "boss": ("crown", 4.8), "waaagh": ("blast", 4.0)}
_PIPS |= {"overwatch": GOLD, "jammed": ALARM, "guard": "#00a08a"}
_SHAPES |= {"overwatch": ("plus", 4.4), "jammed": ("cross", 5.0), "guard": ("diamond", 4.0)}
# An event or the building already shows each of these.
_SHOWN_ELSEWHERE = ("commander", "disembarked", "heroic", "assaulting", "broken-in")
_SEATS_IN_A_ROW, _MOST_SEATS = 4, 12


def draw_statuses(canvas: Canvas, tableau: Tableau) -> list[BaseGeometry]:
    """A status with no look of its own is a dot on the model's edge. Returns the banners."""
    worn: Counter[str] = Counter()
    strangers = 0
    for status, names in sorted(tableau.statuses.items()):
        models = [each for name, each in tableau.models.items() if name in names]
        words = NOTE.fitted(status.replace("-", " "), 120)
        if status in _VEILS:
            veil = _VEILS[status]._replace(name=status, legend=words)
            canvas.draw(veil, [each.footprint for each in models])
        elif status in _HALOS:
            halo, margin = _HALOS[status]
            rims = [each.footprint.buffer(canvas.cm(margin), quad_segs=4) for each in models]
            canvas.draw(halo._replace(name=status, legend=halo.legend or words), rims)
        elif models and status not in _SHOWN_ELSEWHERE:
            colour = _PIPS.get(status) or spare_look(strangers)[1]
            strangers += status not in _PIPS
            shape, size = _SHAPES.get(status, ("dot", 2.2))
            rim = DARK if colour == GOLD else WHITE
            pip = Ink("statuses", Layer.MARKS, colour, rim, 0.5, legend=words, key=shape)
            spots = [_on_edge(each, 225 + 60 * worn[each.model.id]) for each in models]
            canvas.mark(pip, spots, _size(canvas, models[0], size))
            worn.update(each.model.id for each in models)
    _draw_passengers(canvas, tableau)
    if tableau.header.squads:
        draw_marks(canvas, tableau)
    leaders = map(tableau.body_of, sorted(tableau.statuses.get("commander", ())))
    banners: list[BaseGeometry] = []
    for body in filter(None, leaders):
        size, foot = canvas.cm(_size(canvas, body, 4.6)), _on_edge(body, 45)
        banners.append(polygon(MARKS["banner"], Pose(foot.x + size / 2, foot.y + size / 2), size))
    canvas.draw(_BANNER, banners)
    return banners


def _draw_passengers(canvas: Canvas, tableau: Tableau) -> None:
    """A pip for each, in rows across the vehicle's tail."""
    seats, side = [], 2.3
    for name, count in Counter(tableau.aboard.values()).items():
        if vehicle := tableau.models.get(name):
            tail = min(x for x, _ in vehicle.model.outline) - vehicle.model.radius
            pitch, across = canvas.cm(1.8 * side), min(count, _SEATS_IN_A_ROW)
            for row, seat in (divmod(n, across) for n in range(min(count, _MOST_SEATS))):
                offset = complex(tail + (row + 0.2) * pitch, (seat - (across - 1) / 2) * pitch)
                at = vehicle.pose.at + offset * vehicle.pose.heading
                seats.append(Pose(at.real, at.imag, vehicle.pose.facing))
    key = _SEAT._replace(legend="a model aboard") if tableau.header.squads else _SEAT
    canvas.mark(_SEAT, seats, side, key=key)


def _on_edge(model: Standing, bearing: float) -> Pose:
    return (
        model.pose._replace(facing=bearing).ahead(inner_circle(model.model)[1])._replace(facing=0)
    )


def _size(canvas: Canvas, model: Standing, usual: float) -> float:
    """Marks grow a little in a close-up."""
    return usual * min(max(inner_circle(model.model)[1] * canvas.scale / 10, 1), 2)
