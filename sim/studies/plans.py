"""What a study plays: all that decides its battles, and nothing that does not."""

from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, Final

from pydantic import BaseModel

from sim import files, library
from sim.engine.errors import UnknownNameError
from sim.engine.protocols import Scenario
from sim.standalone import standing_alone
from sim.studies.changes import changes
from sim.studies.own_commanders import sources_of

FORMAT: Final = "hulldown-study"
VERSION: Final = 1


class Plan(BaseModel, frozen=True):
    """It has no number of battles, so that a study can be extended."""

    format: str = FORMAT
    version: int = VERSION
    release: str
    rules_revision: int
    name: str
    seed: int
    swap: bool
    commanders: list[str]
    commander_files: dict[str, str]
    """The source of a user's own commanders, by path."""
    scenario: dict[str, Any]

    def load(self) -> Scenario:
        source = Path(self.name)
        return files.game_of(self.scenario, source).load(self.scenario, self.name, source)

    def seat(self, battle: int) -> tuple[int, bool]:
        """The seed of a battle, counted from 0, and whether the commanders have changed seats."""
        step, swapped = divmod(battle, 1 + self.swap)
        return self.seed + step, bool(swapped)

    def seated(self, swapped: bool) -> list[str]:
        return self.commanders[::-1] if swapped else self.commanders

    def upgrades(self, old: "Plan") -> Iterator[str]:
        """How Hulldown itself has changed since a stored plan, in words."""
        return _unlike(
            ("the release of Hulldown", old.release, self.release),
            ("the rules revision", old.rules_revision, self.rules_revision),
        )

    def differences(self, old: "Plan") -> Iterator[str]:
        """How this differs from a stored plan, in words. A new name for the file is no change."""
        yield from _unlike(
            ("the first seed", old.seed, self.seed),
            ("--swap", "on" if old.swap else "off", "on" if self.swap else "off"),
            ("--commanders", ",".join(old.commanders), ",".join(self.commanders)),
        )
        if old.commanders == self.commanders:
            for file in sorted(old.commander_files.keys() | self.commander_files.keys()):
                if old.commander_files.get(file) != self.commander_files.get(file):
                    yield f"the commander's source {file} has changed"
        if old.scenario.get("table") != self.scenario.get("table"):
            yield "the table, or the map that it is read from, has changed"
        yield from changes(old.scenario, self.scenario)


def _unlike(*facts: tuple[str, object, object]) -> Iterator[str]:
    return (f"{what} was {was}, and is now {now}" for what, was, now in facts if was != now)


def make_plan(
    scenario: files.Source,
    table: files.Source | None,
    seed: int,
    commanders: Sequence[str],
    swap: bool,
    armies: Sequence[files.Source] = (),
    name: str | None = None,
) -> tuple[Plan, list[str]]:
    """A plan that is known to be sound, and the scenario's warnings."""
    loaded = library.load(scenario, table=table, armies=armies)
    named = not isinstance(commanders, str) and all(isinstance(n, str) for n in commanders)
    if not named or len(commanders) not in (1, len(loaded.sides)):
        raise UnknownNameError(f"name a commander for each side: {', '.join(loaded.sides)}")
    names = [each.strip() if ":" in each else each.strip().lower() for each in commanders]
    names *= len(loaded.sides) // len(names)
    check_commanders(names, loaded)
    path = files.find_scenario(scenario)[1]
    plan = Plan(
        release=version("hulldown"),
        rules_revision=loaded.game.revision,
        name=name or loaded.name,
        seed=seed,
        swap=swap,
        commanders=names,
        commander_files=dict(pair for each in names for pair in sources_of(each).items()),
        scenario=standing_alone(files.scenario_data(path, table, armies), path),
    )
    return plan, loaded.warnings()


def check_commanders(names: Sequence[str], scenario: Scenario) -> None:
    """Raise if one cannot be found. A user's own is not made, as that might hang or crash."""
    for name, side in zip(names, scenario.sides, strict=True):
        if ":" in name:
            library.own_commander(name)
        else:
            library.commander(name, scenario, side)
