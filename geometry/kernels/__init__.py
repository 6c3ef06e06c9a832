"""Numba kernels: arrays in, arrays out. The caller allocates and checks; a kernel only fills.

Start with `layout` and `stack`. Each group below builds on those before it.

Groundwork
    compiler    the two decorators, and the cache
    linking     how they become machine code
    layout      shapes, models and working memory, as arrays
    vectors     points as complex numbers
    lanes       several numbers at once, in a vector register
    indexing    loops over corners, and short lists of indices
    heap        a binary heap

Pieces
    convex      distance between two convex pieces
    stack       laying posed pieces in a scratch
    cutting     cutting them by a line, a wedge or a wall
    arcs        the part of them in a fire arc
    areas       areas of overlap
    gaps        distance between whole shapes, and chains
    crossings   how much of a segment lies over pieces

Finding what is near
    grid        the pieces in each cell
    corridor    those between two circles, for one query
    shortlists  the same for a block of queries
    segments    whether a segment is blocked

Sight on the flat
    fans        the directions in which a point sees a piece
    sight       the exact search for a free line or a hidden point
    glance      short proofs that nearly always spare that search
    views       one pair of shapes, by glance and then by search
    duels       a batch of pairs
    surveys     a map of a table
    shadows     the ground that is hidden, as polygons

Sight with heights
    rims        where a line crosses a piece's rim
    slopes      one sloping line
    pegs        the corners against which a line can jam
    sheaves     all the lines between two stretches of rim
    heights     the search, for one pair
    elevations  a batch of pairs

Templates
    sketches    a few corners that stand for a shape
    templates   which shapes are under each template
    bursts      the best place for a burst
    flames      the best bearing for a flame

Models on a table
    sweeps      first contact between two pieces
    driving     a model's runs and pivots
    figures     the chain of several models, and those under a template
    routing     shortest routes for a round base

Names say what a kernel does. `fill_` writes answers into the caller's arrays. `list_` leaves
indices, most often in `scratch.found`, and returns their count. `lay_` puts pieces on the stack
and returns its new top. A kernel that runs out of scratch raises, and is called again from the
start with more: see `geometry.batches`.
"""
