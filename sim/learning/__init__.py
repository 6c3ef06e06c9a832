"""Any scenario as a PettingZoo environment. It knows no game: it reads events and decisions."""

try:
    import pettingzoo  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "sim.learning needs PettingZoo: run pip install 'hulldown[rl]'", name=error.name
    ) from error

from sim.learning.columns import COLUMNS, word_code
from sim.learning.environment import Environment

env = Environment
"""PettingZoo's usual name for what makes an environment."""

__all__ = ["COLUMNS", "Environment", "env", "word_code"]
