"""The bits by which kernels pick out figures, and the heights that stand for kinds of going."""

# Each side's models at ground or low level, and then at high level.
LOW, HIGH = (1, 2), (4, 8)
ANY_LOW, ANY_HIGH, ANY_MODEL = 3, 12, 15
SCREEN = 16
"""It blocks sight."""
GIANT = 32
WIND_BLAST, VORTEX = 64, 128

# Among the obstacles to movement, a piece's height says what it is. Skimmers stop above BARRED.
ROAD, SLOW, BARRED, TALL = 0.0, 1.0, 2.0, 3.0
