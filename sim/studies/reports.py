"""The files that a finished study leaves. They hold no times or paths, so they never vary."""

import json
from dataclasses import replace

from sim import render
from sim.studies import spreadsheets
from sim.studies.findings import Findings, replay_command
from sim.studies.folders import SCENARIO, Folder
from sim.studies.plans import VERSION
from sim.studies.spreadsheets import write_csv
from sim.studies.summaries import Summary
from terrain.files import write_text


def write_report(folder: Folder, found: Findings, summary: Summary) -> None:
    from sim.studies.charts.maps import maps_picture
    from sim.studies.charts.results import results_picture

    path, outcomes = folder.path, folder.journal.outcomes(summary.battles)
    write_text(path / "summary.json", _stored(summary))
    write_csv(path / "battles.csv", spreadsheets.battles(found, outcomes))
    write_csv(path / "rates.csv", spreadsheets.rates(summary))
    write_csv(path / "units.csv", spreadsheets.units(summary))
    write_csv(path / "places.csv", spreadsheets.places(found))
    render.save(results_picture(summary, found.lengths), path / "results.png")
    render.save(maps_picture(summary, found), path / "maps.png")


def write_comparison(folder: Folder, base: Summary, variant: Summary, changed: list[str]) -> None:
    from sim.studies.charts.comparison import comparison_picture

    write_csv(folder.path / "comparison.csv", spreadsheets.comparison(variant))
    render.save(comparison_picture(base, variant, changed), folder.path / "comparison.png")


def _stored(summary: Summary) -> str:
    """Its commands are to be run in the study's folder, wherever that is moved."""
    odd = [
        replace(each, replay=replay_command([SCENARIO], each.seed, each.commanders))
        for each in summary.odd_battles
    ]
    data = replace(summary, odd_battles=odd).to_json()
    kept = {key: data[key] for key in data if key not in ("played", "seconds", "versus")}
    stamp = {"format": "hulldown-study-summary", "version": VERSION}
    return json.dumps(stamp | kept, indent=2) + "\n"
