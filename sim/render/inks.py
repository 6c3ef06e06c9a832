"""The look of everything that is drawn, and what the legend calls it. Widths are points."""

from enum import IntEnum, auto
from typing import NamedTuple

from matplotlib.colors import to_hex, to_rgb

PAPER, GROUND, DARK, GREY, WHITE = "#fcfaf5", "#efe9d8", "#26241f", "#6b665a", "#ffffff"
FIRE, ALARM, GOLD = "#f08c00", "#c2185b", "#ffcf33"
DASHED, DOTTED = (3.5, 2.0), (1.2, 1.8)


class Layer(IntEnum):
    """From the bottom up."""

    GROUND = auto()
    GRID = auto()
    WASH = auto()
    SHADOW = auto()
    TERRAIN = auto()
    BUILDINGS = auto()
    RINGS = auto()
    FALLEN = auto()
    PATHS = auto()
    TEMPLATES = auto()
    SHOTS = auto()
    WRECKS = auto()
    MODELS = auto()
    INITIALS = auto()
    VEILS = auto()
    PARTS = auto()
    PROOFS = auto()
    MARKS = auto()
    LABELS = auto()


class Ink(NamedTuple):
    name: str
    """Its group's id in an SVG."""
    layer: Layer
    fill: str = "none"
    edge: str = "none"
    width: float = 0.6
    dashes: tuple[float, float] | None = None
    hatch: str | None = None
    legend: str = ""
    key: str = "box"
    """Its shape in the legend: "box", "square", "disc", "line", or one of `outlines.MARKS`."""
    sign: str = ""
    """What is written on that shape."""

    @property
    def lettering(self) -> str:
        """The colour of words on its fill."""
        red, green, blue = to_rgb(self.fill)
        return DARK if 0.3 * red + 0.59 * green + 0.11 * blue > 0.55 else WHITE


def faded(colour: str, opacity: float) -> str:
    return to_hex((*to_rgb(colour), opacity), keep_alpha=True)


def mixed(colour: str, other: str, share: float) -> str:
    """
    >>> mixed("#000000", "#ffffff", 0.2)
    '#333333'
    """
    red, green, blue = (
        a + (b - a) * share for a, b in zip(to_rgb(colour), to_rgb(other), strict=True)
    )
    return to_hex((red, green, blue))


class Livery(NamedTuple):
    """A side's look. Dark or pale, and the mark on the nose, tell sides apart without colour."""

    number: int
    colour: str

    @property
    def dark(self) -> bool:
        return self.number % 2 == 0

    @property
    def hull(self) -> Ink:
        fill = self.colour if self.dark else mixed(self.colour, WHITE, 0.68)
        edge = mixed(self.colour, "#000000", 0.45 if self.dark else 0.1)
        return Ink(f"models-{self.number}", Layer.MODELS, fill, edge, 0.8)

    @property
    def nose(self) -> Ink:
        return Ink(f"facing-{self.number}", Layer.MODELS, WHITE if self.dark else self.colour)

    @property
    def wreck(self) -> Ink:
        fill = mixed(self.colour, "#77746e" if self.dark else "#cfcbc2", 0.92)
        return Ink(f"wrecks-{self.number}", Layer.WRECKS, fill, mixed(self.colour, "#55524c", 0.6))

    @property
    def cross(self) -> Ink:
        edge = "#f1eee6" if self.dark else mixed(self.colour, "#55524c", 0.6)
        return Ink(f"crosses-{self.number}", Layer.WRECKS, edge=edge, width=1.1)

    def tint(self, ink: Ink) -> Ink:
        """A grey ink of the legend in this side's colour, as see-through as it was."""

        def own(colour: str) -> str:
            return self.colour + colour[7:] if colour.startswith(GREY) else colour

        return ink._replace(
            name=f"{ink.name}-{self.number}", fill=own(ink.fill), edge=own(ink.edge)
        )


_SIDE_COLOURS = ("#1c4f91", "#b3261e", "#1d6b45", "#7b3fa0", "#6d4c1f", "#00727e")


def livery(number: int) -> Livery:
    return Livery(number, _SIDE_COLOURS[number % len(_SIDE_COLOURS)])


# Fill, edge and hatch. A kind that is not listed takes one of the spare looks.
_TERRAIN = {
    "building": ("#b9b3a6", "#57534a", None),
    "ruin": ("#cdc6b6", "#6b665a", "////"),
    "rubble": ("#d9d2c0", "#847d6d", "...."),
    "wall": ("#6a5440", "#43352a", None),
    "door": ("#e0a23c", "#8a5a10", None),
    "wood": ("#b7cf9b", "#58793f", "ooo"),
    "hill": ("#dccb9c", "#9c8448", None),
    "water": ("#b4d4e6", "#5b8fb0", None),
    "marsh": ("#c5d6bf", "#6a8a78", "---"),
    "crater": ("#d2c2aa", "#87704f", "OO"),
    "road": ("#dad6cd", "#a19b8d", None),
    "cliff": ("#9a8b78", "#4d4234", "||||"),
    "stronghold": ("#8f949c", "#33363b", None),
    "bunker": ("#7d8468", "#34382a", None),
    "entrenchment": ("#c4a276", "#7a5a30", None),
    "razor-wire": ("#e9e7e2", "#3f444b", "xxxxxx"),
    "minefield": ("#f1d3c2", "#b5533a", "..."),
    "cleared": ("#e8e6cf", "#a9ad86", None),
    "barricade": ("#8a6d4b", "#43352a", None),
    "debris": ("#a39c8d", "#57534a", "xxxx"),
    "hull": ("#434a56", "#1e2229", None),
    "section": ("#e4e2da", "#6f7580", None),
    "objective": ("#f6e39a", "#9a7400", None),
    "entry": ("#d9c2e8", "#7b3fa0", None),
    "open-door": ("#f5e3bd", "#b07a22", None),
    "broken-door": ("#d9d2c0", "#8a5a10", "xxxx"),
    "transparent-wall": ("#a9dcec", "#2b7f9c", "////"),
}
_ALIKE = {"forest": "wood", "river": "water", "lake": "water", "swamp": "marsh", "street": "road"}
_SPARE = (
    ("#d5c6dc", "#77608a", "\\\\\\\\"),
    ("#c3d9d6", "#4f807a", "xxx"),
    ("#e6cdb8", "#9a6a45", "|||"),
    ("#d8dbb0", "#787d3a", "+++"),
    ("#e3c4c9", "#96596a", "***"),
)


def spare_look(number: int) -> tuple[str, str, str]:
    """Fill, edge and hatch for something that pictures have never heard of."""
    return _SPARE[number % len(_SPARE)]


def plain_kind(kind: str) -> str:
    """
    >>> plain_kind("Woods"), plain_kind("river")
    ('wood', 'water')
    """
    word = kind.lower() if kind.lower() in _TERRAIN else kind.lower().removesuffix("s")
    return _ALIKE.get(word, word)


def terrain_inks(kinds: list[str]) -> dict[str, Ink]:
    inks, strangers = {}, 0
    for number, kind in enumerate(kinds):
        look = _TERRAIN.get(plain_kind(kind))
        if look is None:
            look, strangers = spare_look(strangers), strangers + 1
        inks[kind] = Ink(f"terrain-{number}", Layer.TERRAIN, look[0], look[1], hatch=look[2])
    return inks
