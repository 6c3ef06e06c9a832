"""Time whole battles, and play the commanders against each other."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import geometry
from benchmarks.battles import costs, matches
from benchmarks.races import DisagreementError, Effort
from benchmarks.report import machine, refresh

FULL, QUICK = Effort(share=1, rounds=3), Effort(share=0.001, rounds=1)
TIMED = {"speed": costs.speed, "workers": costs.workers, "growth": costs.growth}
PLAYED = {
    "matches": matches.headlines,
    "edges": matches.edges,
    "scenarios": matches.scenarios,
    "epic2": matches.epic2,
    "wh40k": matches.wh40k,
    "hulk": matches.hulk,
}
PARTS = TIMED | PLAYED

_PAGE = Path(__file__).parents[2] / "docs" / "performance.md"


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.battles", description=__doc__)
    add = parser.add_argument
    add("--only", nargs="+", choices=PARTS, default=[], metavar="PART", help=", ".join(PARTS))
    add("--quick", action="store_true", help="a battle or two of each kind, which proves nothing")
    add("--docs", action="store_true", help="also refresh those parts of the manual")
    options = parser.parse_args(arguments)
    if options.docs and options.quick:
        parser.error("--docs needs whole runs: leave out --quick")
    threads = geometry.set_threads(1)
    try:
        for part in options.only or PARTS:
            figures = PARTS[part](QUICK if options.quick else FULL)
            if part == "speed":
                figures = f"{machine()}.\n\n{figures}"
            print(figures, end="\n\n", flush=True)
            if options.docs:
                refresh(_PAGE, part, figures)
    except DisagreementError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    finally:
        geometry.set_threads(threads)
    return 0


if __name__ == "__main__":
    sys.exit(main())
