"""Check that Hulldown and its peers agree, then time them in one run."""

import argparse
import json
import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

import geometry
from benchmarks import chart, embree, growth, heights, rulings, sight, templates
from benchmarks.races import DisagreementError, Effort, Race, run
from benchmarks.report import Report, refresh
from benchmarks.scenes import SCENES, Scene, SceneError, from_file
from geometry.kernels.compiler import on_first_compile
from terrain import FileError

FULL, QUICK = Effort(share=1, rounds=5), Effort(share=0.02, rounds=1)
AMONG_BUILDINGS = {
    "sight": sight.sight_race,
    "segments": sight.segment_race,
    "rulings": rulings.ruling_race,
}
IN_THE_OPEN = {
    "gaps": (templates.gap_race, templates.concave_gap_race),
    "templates": (templates.burst_race, templates.flame_race),
    "best-burst": (templates.best_burst_race,),
}
PARTS = (*AMONG_BUILDINGS, *IN_THE_OPEN, "scaling", "threads", "sampling", "heights")

_DOCS = Path(__file__).parents[1] / "docs"


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def measure(scenes: Sequence[Scene], parts: Sequence[str], effort: Effort) -> Report:
    report = Report()

    def enter(race: Race, scene: str) -> None:
        _say(f"{race.query}, {scene}")
        report.races += run(race, scene, effort.rounds)

    for part in parts:
        for scene in scenes if part in AMONG_BUILDINGS else ():
            enter(AMONG_BUILDINGS[part](scene, effort), scene.name)
        for make in IN_THE_OPEN.get(part, ()):
            enter(make(effort), "open table")
    if "scaling" in parts:
        _say("Scaling")
        report.sizes = growth.by_size(effort)
    if "threads" in parts and (os.cpu_count() or 1) > 1:
        _say("Two threads")
        report.threads = growth.by_threads(scenes[0], effort)
    if "sampling" in parts:
        report.sampling = [row for scene in scenes for row in sight.sampling_errors(scene, effort)]
    if "heights" in parts:
        _say("Sight with heights")
        race, report.guesses = heights.race_and_guesses(effort)
        report.heights = run(race, "uplands", effort.rounds)
    return report


def _options(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("--scene", nargs="+", choices=SCENES, default=[], help="only these scenes")
    add("--table", type=Path, metavar="FILE", help="a map, or a file with a [table], as the scene")
    add("--only", nargs="+", choices=PARTS, default=[], metavar="PART", help=", ".join(PARTS))
    add("--quick", action="store_true", help="small batches: checks agreement, times mean little")
    add("--rounds", type=int, metavar="N", help=f"keep the best of N (default {FULL.rounds})")
    add("-o", "--out", type=Path, default=Path("out"), metavar="DIR", help="for JSON and the chart")
    add("--docs", action="store_true", help="also refresh docs/performance.md and its chart")
    options = parser.parse_args(arguments)
    if options.rounds is not None and options.rounds < 1:
        parser.error("--rounds must be at least 1")
    partial = options.only not in ([], ["heights"])
    if options.docs and (options.quick or partial or options.scene or options.table):
        parser.error(
            "--docs needs a whole run or --only heights, and no --quick, --scene or --table"
        )
    return options


def main(arguments: Sequence[str] | None = None) -> int:
    options = _options(arguments)
    effort = QUICK if options.quick else FULL
    effort = effort._replace(rounds=options.rounds or effort.rounds)
    on_first_compile(lambda: _say("Compiling the kernels, which happens once"))
    if not embree.INSTALLED:
        _say("Embree is left out: install embreex to race it")
    threads = geometry.set_threads(1)
    try:
        options.out.mkdir(parents=True, exist_ok=True)
        scenes = [from_file(options.table)] if options.table else []
        scenes += [SCENES[name]() for name in options.scene or ([] if scenes else SCENES)]
        report = measure(scenes, list(dict.fromkeys(options.only or PARTS)), effort)
    except DisagreementError as error:
        _say(f"error: {error}")
        return 1
    except (FileError, SceneError, OSError) as error:
        _say(f"error: {error}")
        return 2
    finally:
        geometry.set_threads(threads)

    print(report.markdown())
    data, picture = options.out / "benchmarks.json", options.out / "benchmarks.png"
    data.write_text(json.dumps(report.to_json(), indent=1), "utf-8")
    _say(f"Wrote {data}")
    if report.races:
        chart.draw(report.races, report.machine, picture)
        _say(f"Wrote {picture}")
    if options.docs:
        refresh(_DOCS / "performance.md", "heights", report.markdown("heights"))
    if options.docs and not options.only:
        refresh(_DOCS / "performance.md", "figures", report.markdown("figures"))
        (_DOCS / "images").mkdir(exist_ok=True)
        shutil.copy(picture, _DOCS / "images")
    return 0


if __name__ == "__main__":
    sys.exit(main())
