"""What a film holds. It is all plain JSON, and whatever draws it needs no rules or geometry.

Places are centimetres on the table, y upwards. Angles are degrees anticlockwise, times are
milliseconds, and the widths of lines are points on the screen.
"""

from bisect import bisect_right
from typing import NamedTuple, NotRequired, TypedDict


class Tile(TypedDict):
    """One square of a hatching, `size` centimetres across, in which it is 100 by 100."""

    size: float
    width: float
    lines: list[list[float]]


class Paint(TypedDict):
    fill: str
    edge: str
    width: float
    dashes: list[float] | None
    hatch: str | None
    """As matplotlib writes it. Others use the `tile`."""
    tile: Tile | None


class Shape(TypedDict):
    """One part of a figure, which is a list of these from the bottom up."""

    ink: str
    lines: list[list[float]]
    """Each is x, y, x, y..."""
    closed: bool
    upright: NotRequired[bool]
    """It does not turn with its sprite, as a letter should not."""


class Frame(NamedTuple):
    """How a sprite stands at one time. Its figure is scaled by `size` about its own origin."""

    time: int
    x: float
    y: float
    facing: float = 0.0
    size: float = 1.0
    opacity: float = 1.0


class Label(TypedDict):
    text: str
    colour: str
    backing: str | None
    group: NotRequired[str]
    """The name that stands for all who share it, where there is no room to name each."""


class Sprite(TypedDict):
    """Anything that is on the table: terrain, a model, a shot, or only a label."""

    figure: NotRequired[str]
    layer: int
    track: list[list[float]]
    """Frames in order. Between two of them, each number changes evenly."""
    reach: NotRequired[float]
    """The radius that labels keep out of. A label with none is written on the spot, or left out."""
    label: NotRequired[Label]
    model: NotRequired[str]
    about: NotRequired[str]
    shot: NotRequired[int]


class Cue(TypedDict):
    """From this time on, a key has this sprite, or none."""

    at: int
    key: str
    sprite: Sprite | None


class Die(TypedDict):
    face: int
    hit: bool


class Roll(TypedDict):
    """Dice that follow a roll to hit."""

    name: str
    dice: list[Die]
    outcome: str


class Shot(TypedDict):
    """A roll to hit, and the ruling behind it."""

    id: int
    title: str
    weapon: str
    facts: list[list[str]]
    modifiers: list[list[str]]
    needs: str
    dice: list[Die]
    further: list[Die]
    hits: int
    outcome: str
    rolls: NotRequired[list[Roll]]
    proof: list[Sprite]
    """What to draw over the table while the shot is looked at."""
    bounds: list[float] | None


class Line(TypedDict):
    """A line of the story, whose event is shown from `at` until it is `done`."""

    text: str
    at: int
    done: int
    loss: NotRequired[bool]
    shot: NotRequired[Shot]


class Row(TypedDict):
    """A detachment in the roster."""

    side: str
    detachment: str
    made_of: str
    models: list[list[str]]
    """The id of each, and "present", "waiting" or "lost"."""
    notes: str


class Score(TypedDict):
    side: str
    left: int
    of: int
    tally: str
    points: float | None
    command_points: NotRequired[int]


class Tally(TypedDict):
    """The rows and scores that change at one time."""

    at: int
    rows: list[Row]
    scores: list[Score]


class Step(TypedDict):
    """Such as one detachment's move. It runs from just after `start` to `end`."""

    turn: int
    start: int
    end: int
    title: str
    side: str | None
    lines: list[Line]
    cues: list[Cue]
    tallies: list[Tally]
    result: NotRequired[str]


class Key(TypedDict):
    """An entry of the legend. Its figure is in points, and fits in 20 by 14."""

    words: str
    figure: str


class Side(Key):
    id: str
    colour: str


class Reel(TypedDict):
    """A stretch of film, with the inks, figures and keys that it is the first to use."""

    inks: dict[str, Paint]
    figures: dict[str, list[Shape]]
    legend: list[Key]
    steps: list[Step]


class Table(TypedDict):
    width: float
    depth: float
    grid: float
    size: str
    squares: str
    """Those three in words, in the game's own unit."""
    scale: float
    """The points to a centimetre that its marks were sized for."""
    crowded: bool
    squads: bool
    """Whether it is labelled and told unit by unit."""


class Whole(Reel):
    title: str
    credits: str
    table: Table
    sides: list[Side]


def still(x: float = 0.0, y: float = 0.0, facing: float = 0.0) -> list[list[float]]:
    return track_of(Frame(0, x, y, facing))


def track_of(*frames: Frame) -> list[list[float]]:
    return [[short(number) for number in frame] for frame in frames]


def short(number: float) -> float:
    """To a hundredth of a millimetre, and with no ".0" to write."""
    rounded = round(float(number), 3)
    return int(rounded) if rounded.is_integer() else rounded


def frame_at(track: list[list[float]], time: float) -> list[float]:
    """
    >>> frame_at([[0, 10, 0], [100, 20, 90]], 25), frame_at([[0, 10, 0], [100, 20, 90]], 500)
    ([25.0, 12.5, 22.5], [100, 20, 90])
    """
    passed = bisect_right(track, time, key=lambda frame: frame[0])
    if passed in (0, len(track)):
        return track[-1 if passed else 0]
    before, after = track[passed - 1], track[passed]
    share = (time - before[0]) / (after[0] - before[0])
    return [a + (b - a) * share for a, b in zip(before, after, strict=True)]
