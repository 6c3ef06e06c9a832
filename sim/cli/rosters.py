"""What `check` and `new` do with rosters."""

import os
import re
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from sim.cli.terminal import say, say_json, warn

if TYPE_CHECKING:
    from sim.engine.rosters import Review


def tell(review: "Review", file: str, *, as_json: bool) -> None:
    bill = review.bill
    if as_json:
        facts = {"kind": "roster", "name": bill.name, "units": len(bill.items)}
        say_json(facts | review._asdict() | {"bill": bill.items})
        return
    counts = f"points {review.points}, units {len(bill.items)}, models {review.models}"
    say(f"{file}: a sound roster: {counts}.")
    say(bill)
    if review.detachment:
        say(f"Detachment: {review.detachment}")
    say("Assumed bases:")
    for name, size in review.bases.items():
        say(f"  {name}: {size}")
    if review.unsupported:
        say("Unsupported, so they do nothing here:")
    for name in review.unsupported:
        say(f"  {name}")
    for note in review.warnings:
        say(f"Warning: {note}")


def copy_with(scenario: Path, rosters: list[Path], output: Path, *, whole: bool) -> str:
    """A scenario's text with rosters for its sides. Its comments stay where they can."""
    from sim import files, library
    from sim.standalone import as_toml, standing_alone
    from terrain.files import read_text

    library.load(scenario, armies=rosters)
    if whole:
        return as_toml(standing_alone(files.scenario_data(scenario, None, rosters), scenario))
    text = read_text(scenario)
    paths = [_seen_from(output.parent, roster) for roster in rosters]
    data = files.with_armies(tomllib.loads(text), paths, scenario)
    blocks = re.split(r"(?m)^(?=\[)", re.sub(r"(?m)^about = .*\n", "", text, count=1))
    kept = "".join(block for block in blocks if not re.match(r"\[+sides\b", block))
    edited = (
        f"{kept.rstrip()}\n{as_toml({'sides': data['sides']})}"
        '# Beside a roster: bases = { "A model" = "32mm" }, leads = { "A Leader" = "A unit" }\n'
    )
    with suppress(tomllib.TOMLDecodeError):
        if tomllib.loads(edited) == data:
            return edited
    return as_toml(data)


def scene_with(scene: Path, rosters: list[Path]) -> str:
    """A scene's text with the rosters' models and figures spelt out, and any map too."""
    from sim import files, sources
    from sim.standalone import as_toml, standing_alone

    warn(sources.scene(scene, armies=rosters).table.notes)
    return as_toml(standing_alone(files.with_armies(files.read_data(scene), rosters, scene), scene))


def _seen_from(folder: Path, roster: Path) -> Path:
    try:
        return Path(os.path.relpath(roster.parent.resolve(), folder.resolve()), roster.name)
    except ValueError:  # on another drive
        return roster.absolute()
