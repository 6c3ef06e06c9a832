"""The gaps between all the bases on the table."""

import math

from geometry.kernels.compiler import kernel
from geometry.kernels.driving import figure_gap
from geometry.kernels.layout import Floats, Layout, Scratch
from geometry.kernels.vectors import length


@kernel
def fill_gaps(scratch: Scratch, layout: Layout, gaps: Floats) -> None:
    """The level gap between each two figures; infinite if either is off the table."""
    figures, shapes = layout.figures, layout.outlines.shapes
    for m in range(len(figures)):
        this = figures[m]
        for n in range(m + 1):
            that = figures[n]
            radii = shapes[this.shape].radius, shapes[that.shape].radius
            if this.kind == 0 or that.kind == 0:
                gap = math.inf
            elif min(radii) > 0.0:
                gap = max(length(this.at - that.at) - radii[0] - radii[1], 0.0)
            else:
                gap = 0.0 if m == n else figure_gap(scratch, layout, m, this.at, this.heading, n)
            gaps[m, n] = gaps[n, m] = gap
