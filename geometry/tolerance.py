"""The one tolerance, and the rounding guards that are derived from it."""

TOLERANCE = 1e-4
"""Centimetres. Limits are inclusive by this much, and a gap no wider is shut."""

HAIR = TOLERANCE / 10_000
"""Far below anything that is measured and far above rounding: breaks exact ties."""

HEIGHT_ERROR = 10 * TOLERANCE
"""Centimetres. A line that clears an obstacle's top by no more than this may be missed."""
