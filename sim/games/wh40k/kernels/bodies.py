"""How a unit and all that is round it lie in memory while it moves or is set up."""

from typing import NamedTuple

from geometry.kernels.layout import Floats, Points, Records, record_type

# A body is a run of points about `at`, plus a radius; `reach` is the circle that holds it.
# `height` is that of a model's base or of a piece's top. `deck` is a model's height if it is
# upstairs in a ruin, and 0 on the ground or a hill: only models on one deck can collide.
# `owner` is a figure, a piece or an objective, by index. `enter` and `leave` are working memory.
BODY = record_type(
    **dict.fromkeys(("at", "heading"), "c16"),
    **dict.fromkeys(("radius", "reach", "height", "deck", "range", "enter", "leave"), "f8"),
    **dict.fromkeys(("first", "stop", "role", "owner", "group", "floor"), "i8"),
)

# The bits of a body's `role`. These are convex.
FRIEND, FOE, MARKER = 1, 2, 4
BULKY = 8
"""A friendly Monster or Vehicle."""
SHUNNED = 16
"""An enemy that the unit must keep away from."""
WALLS, TALL = 32, 64
"""Part of a ruin, or of other terrain, that is too high to step over."""
# These are whole outlines, with two points for each edge.
HILL, RUIN, FLOOR, BARRICADE, DEBRIS = 128, 256, 512, 1024, 2048

# One of the unit's models. It may go `most`, pays `pivot` to turn, cannot cross the roles in
# `solid` or pass within Engagement Range of those in `shy`, and ends over `berth` from the shunned.
# It `breaches` if it walks through walls. The rest is what has been planned for it so far.
MOVER = record_type(
    **dict.fromkeys(("most", "pivot", "berth", "nearest", "second"), "f8"),
    **dict.fromkeys(("solid", "shy", "turn", "steps", "engages", "group"), "i8"),
    **dict.fromkeys(("flies", "breaches", "placed"), "?"),
)

# A corner that a path may bend at, between two sides with the normals `before` and `after`.
NODE = record_type(at="c16", before="c16", after="c16", cost="f8", parent="i8", done="?")

# The best spot so far, and how many nodes have been charted.
BEST = record_type(at="c16", score="f8", height="f8", deck="f8", floor="i8", nodes="i8")

MOST_BENDS = 40


class Site(NamedTuple):
    """A unit's models where they start and where they end, among the other `bodies`.

    It closes on its `quarry`: enemies or an objective, each with a `range` and a `group`. Model i
    ends nearer if its distance from some q is under `bounds[i, q]`.
    """

    points: Points
    corner: complex
    """Of the table, opposite the origin."""
    bodies: Records
    starts: Records
    ends: Records
    movers: Records
    quarry: Records
    bounds: Floats
    paths: Points
    """A row of `steps` points for each model."""
    # The rest is working memory.
    near: Records
    nodes: Records
    best: Records
    trail: Points
    levels: Floats
    between: Floats


CLEAR, OFF_TABLE, NO_FLOOR, ASTRIDE, ON_TOP, TOO_NEAR, THROUGH, PAST = range(8)


class Snag(NamedTuple):
    """What is wrong with a spot or a path: the body's `role` and `owner`, and the gap to it."""

    fault: int
    role: int
    owner: int
    gap: float
