"""The board and its pieces, read from a record. A line of sight is clipped to each square."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import product

import shapely

WAYS = {0: 1, 90: 1j, 180: -1, 270: -1j}
ROUND = [complex(x, y) for x, y in product((-1, 0, 1), repeat=2) if x or y]


@dataclass(eq=False)
class Piece:
    id: str
    card: dict
    gun: dict
    at: complex
    way: complex
    waits: str | None = None
    ap: int = 0
    last: str | None = None
    """Its last action this turn."""
    stance: str | None = None
    jammed: bool = False
    ammunition: float = 0
    reloads: int = 0
    shots: int = 0
    misses: tuple = ()
    hides: int = 1

    @property
    def marine(self):
        return self.card["kind"] == "marine"

    @property
    def blip(self):
        return self.card["kind"] == "blip"

    def to(self, square):
        """Its real part is ahead, and its imaginary part to the left."""
        return (square - self.at) / self.way


def apart(one, other):
    return max(abs((one - other).real), abs((one - other).imag))


@cache
def between(span):
    """The squares that a line from 0 goes through, and the pairs whose corner it only touches."""
    dx, dy, half = int(span.real), int(span.imag), Fraction(1, 2)
    through, touched = [], {}
    for x, y in product(range(min(dx, 0), max(dx, 0) + 1), range(min(dy, 0), max(dy, 0) + 1)):
        spans = [sorted(((n - half) / d, (n + half) / d)) for n, d in ((x, dx), (y, dy)) if d]
        enters, leaves = max(s[0] for s in spans), min(s[1] for s in spans)
        if enters < leaves and complex(x, y) not in (0, span):
            through.append(complex(x, y))
        elif enters == leaves:
            touched.setdefault(enters, []).append(complex(x, y))
    return through, list(touched.values())


class Deck:
    def __init__(self, header):
        self.side, self.setup = header["square"], header["setup"]
        self.types = {model["id"]: model["type"] for model in header["models"]}
        self.pieces, self.flames, self.broken = {}, set(), set()
        kinds = {}
        for piece in header["table"]["terrain"]:
            kinds.setdefault(piece["kind"], {})[piece["id"]] = self._squares(piece)

        def squares(kind):
            return {square: name for name, own in kinds.get(kind, {}).items() for square in own}

        self.sections, self.glass = squares("section"), squares("transparent-wall")
        self.doors, self.entries = (
            {n: s for s, n in squares(k).items()} for k in ("door", "entry")
        )
        self.shut = set(self.doors.values())
        self.objective = squares("objective").keys() - self.shut

    def _squares(self, piece):
        shape = shapely.Polygon(piece["outline"], piece.get("holes"))
        x0, y0, x1, y1 = (round(edge / self.side) for edge in shape.bounds)
        cells = list(product(range(x0, x1), range(y0, y1)))
        inside = shapely.contains_xy(shape, [[(n + 0.5) * self.side for n in c] for c in cells])
        return [complex(*cell) for cell, held in zip(cells, inside, strict=True) if held]

    def square(self, point):
        return complex(point[0] // self.side, point[1] // self.side)

    def add(self, name, pose, waits=None):
        card = self.setup["cards"][self.types[name]]
        gun = self.setup["weapons"].get(card["weapon"], {})
        piece = self.pieces[name] = Piece(name, card, gun, self.square(pose), WAYS[pose[2]], waits)
        piece.ammunition, piece.reloads = gun.get("ammunition", float("inf")), gun.get("reloads", 0)
        return piece

    @property
    def marines(self):
        return [piece for piece in self.pieces.values() if piece.marine]

    def on(self, square):
        return next((p for p in self.pieces.values() if p.at == square and not p.waits), None)

    def solid(self, square):
        return square in self.shut or square not in self.sections

    def free(self, square):
        return not (self.solid(square) or square in self.flames or self.on(square))

    def touching(self, one, other):
        gap = other - one
        sides = (one + gap.real, one + 1j * gap.imag)
        return gap in ROUND and not (gap.real and gap.imag and all(map(self.solid, sides)))

    def clear(self, start, end, shot):
        through, pinches = between(end - start)
        for square in (start + each for each in (*through, *(s for pair in pinches for s in pair))):
            if self.solid(square) and (shot or square not in self.glass):
                return False
        filled = {p.at - start for p in self.pieces.values() if not p.waits}
        filled |= {square - start for square in self.flames}
        return filled.isdisjoint(through) and not any(map(filled.issuperset, pinches))

    def sees(self, piece, square):
        return square != piece.at and piece.to(square).real >= 0 and self.clear(piece.at, square, 0)

    def seen(self, square):
        return any(self.sees(marine, square) for marine in self.marines)

    def bears(self, piece, square, reach=None):
        to = piece.to(square)
        in_arc = to.real > 0 and to.real >= abs(to.imag) and to.real <= (reach or to.real)
        return in_arc and self.clear(piece.at, square, True)

    def covered(self, entry):
        """Whether a Marine is within six steps of an entry."""
        near = {self.entries[entry]}
        for _ in range(6):
            near |= {
                at + step
                for at, step in product(near, ROUND)
                if {at + step, at + step.real, at + 1j * step.imag} <= self.sections.keys()
            }
        return any(marine.at in near for marine in self.marines)

    def blaze(self, aim):
        room = {s for s in self.sections if self.sections[s] == self.sections[aim]} - self.shut
        alight = {aim}
        while more := {s + way for s in alight for way in WAYS.values()} & room - alight:
            alight |= more
        return alight
