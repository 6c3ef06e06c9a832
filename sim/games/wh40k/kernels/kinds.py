"""The bits of a figure's `kind`. One on the table has one of the first two."""

FIRST_SIDE, SECOND_SIDE = 1, 2
LARGE = 4
"""A Monster or a Vehicle."""
