"""How much a file or a command may ask for. Each limit is far above real use."""

MB = 2**20

# Files
LARGEST_FILE = 256 * MB
LARGEST_TOML = 32 * MB
LARGEST_ROSTER = 16 * MB
"""Packed or unpacked. A 2,000-point army takes well under a megabyte."""
DEEPEST = 64
"""Lists and tables, one within another."""
LARGEST_NUMBER = 1e100
MOST_DPI = 1200

# Tables
LONGEST = 100_000.0
"""Centimetres: no length in a file may be greater."""
SHORTEST = 0.001
"""Centimetres: nothing that has a size may be smaller."""
MOST_FEATURES = 100_000
MOST_LOOSE_PIECES = 1000
MOST_CORNERS = 20_000
"""Of one piece of terrain."""
MOST_CORNERS_IN_ALL = 2_000_000

# Battles, by game
MOST_MODELS = {"epic1": 5000, "epic2": 2000, "wh40k": 600}
MOST_TURNS = {"epic1": 1000, "epic2": 1000, "wh40k": 100, "hulk": 200}
MOST_FORTIFICATIONS = 1000
MOST_BLIPS = 250
MOST_SQUARES = 100
"""Along a side of a board."""

# Army rosters
MOST_UNITS = 200
MOST_SELECTIONS = 10_000
DEEPEST_SELECTION = 20

# Campaigns and studies
MOST_IN_AN_ORDER = 10_000
"""Of each of Titans, crews, hulks and spare parts."""
MOST_CAMPAIGN_BATTLES = 10_000
MOST_STUDY_BATTLES = 10**9
MOST_WORKERS = 1024
