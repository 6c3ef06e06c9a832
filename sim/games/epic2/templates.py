"""Templates as shapes on the table, and what is under them."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from geometry import Pose
from geometry.batches import with_scratch
from geometry.kernels.layout import Points, Scratch
from geometry.outlines import corners_of
from geometry.poses import bearing
from sim.engine.clerk import Clerk
from sim.engine.rulings import rounded, xy
from sim.engine.templates import TemplateSchema, template_outline
from sim.games.epic2.field import Field
from sim.games.epic2.forces import Unit
from sim.games.epic2.kernels import kinds
from sim.games.epic2.kernels import templates as kernels
from sim.games.epic2.state import State
from terrain import Feature


class Template(NamedTuple):
    """A convex outline grown by a radius, at a pose."""

    name: str
    pose: Pose
    corners: tuple[complex, ...] = (0j,)
    radius: float = 0.0

    @property
    def points(self) -> Points:
        return np.asarray(self.pose.at + np.array(self.corners) * self.pose.heading)


def laid(field: Field, name: str, at: complex, facing: float = 0.0) -> Template:
    given = field.forces.data.templates[name]
    return Template(
        name, Pose(at.real, at.imag, facing % 360), *_shape(given.shape, given.length, given.width)
    )


@cache
def _shape(shape: str, length: float | None, width: float) -> tuple[tuple[complex, ...], float]:
    given = TemplateSchema.model_validate({"shape": shape, "length": length, "width": width})
    outline, radius = template_outline(given)
    return corners_of(outline), radius


def disc(name: str, at: complex, radius: float) -> Template:
    return Template(name, Pose(at.real, at.imag), radius=radius)


def strip(name: str, start: complex, along: complex, width: float) -> Template:
    """A rectangle whose middle runs along a vector."""
    length, half = abs(along), 0.5j * width
    pose = Pose(start.real, start.imag, bearing(along) % 360)
    return Template(name, pose, (-half, length - half, length + half, half))


def models_under(
    field: Field, template: Template, *, touching: bool = False, level: int = kinds.ANY_LOW
) -> list[Unit]:
    """Those whose centres it covers, or that it is `touching`. It need only touch a Titan.

    Bases are symmetric and templates convex, so whatever is half covered has its centre covered.
    """

    def listed(scratch: Scratch) -> list[Unit]:
        by_touch = kinds.ANY_MODEL if touching else kinds.GIANT
        shape = template.points, float(template.radius)
        count = kernels.list_caught(scratch, field.board.layout, *shape, level, by_touch)
        return [field.forces.roll_call[n] for n in scratch.found[:count].tolist()]

    return with_scratch(listed)


def buildings_under(field: Field, template: Template) -> list[Feature]:
    table = field.ground.table

    def listed(scratch: Scratch) -> list[Feature]:
        shape = template.points, float(template.radius)
        count = kernels.list_touched(scratch, table.obstacles.packed, *shape)
        return [table.features[n] for n in scratch.found[:count].tolist()]

    return [piece for piece in with_scratch(listed) if field.ground.kinds[piece.kind].save]


def tell(
    state: State,
    clerk: Clerk,
    by: Unit,
    weapon: str,
    template: Template,
    under: Sequence[Unit | Feature],
    text: str = "",
) -> None:
    state.tell(
        clerk,
        "template",
        model=by.id,
        weapon=weapon,
        template=template.name,
        outline=rounded([xy(corner) for corner in template.corners]),
        radius=template.radius,
        pose=template.pose,
        under=[each.id for each in under],
        **({"text": text} if text else {}),
    )
