"""How hard the tests try. `make test` sets no effort, and `make test-slow` sets 2."""

import os

from sim.games import built_in_scenarios

EFFORT = int(os.environ.get("HULLDOWN_EFFORT", "1"))
"""It multiplies the seeds of each property and the damage of each fuzzer."""
THOROUGH = EFFORT > 1

# These play by rules that a smaller scenario shows too.
_LARGER = {
    "space-marine/all-out-war-infantry",
    "space-marine/spoiling-attack-infantry",
    "space-marine/the-trap-infantry",
    "space-marine/engage-and-destroy-infantry",
    "titanicus/apocalypse",
    "titanicus/engage-and-destroy-titans",
    "titanicus/the-trap-titans",
    "epic2/armageddon",
    "epic2/the-line",
    "40k/swarm",
}
TRIED = [name for name in built_in_scenarios() if THOROUGH or name not in _LARGER]
"""The scenarios for a test that plays each of them."""
