"""A study of a game with squads counts by unit, and maps in inches."""

import csv

from sim.studies.running import study
from tests.sim.wh40k.harness import unit
from tests.sim.wh40k.written import written


def test_counts_add_up_unit_by_unit(tmp_path):
    red = [unit("termagants", 20, 10, 2), unit("termagants", 20, 20, 3)]
    text = written([unit("intercessors", 10.2, 10.2, 5)], red, turn_limit=1)
    (path := tmp_path / "range.toml").write_text(text)
    summary = study(str(path), 3, tmp_path / "out", commanders=["stand-and-fire"] * 2, workers=1)
    assert sum(summary.wins.values()) + summary.draws == 3

    def rows(name):
        with (tmp_path / "out" / name).open() as file:
            return list(csv.DictReader(file))

    units = {row["name"]: row for row in rows("units.csv")}
    fielded = {name: int(row["fielded"]) for name, row in units.items()}
    assert fielded == {"B1 Intercessors": 15, "R1 Termagants": 6, "R2 Termagants": 9}
    lost = sum(int(row["losses"]) for row in units.values() if row["side"] == "red")
    assert int(units["B1 Intercessors"]["kills"]) == lost > 0
    assert sum(int(row["deaths"]) for row in rows("places.csv") if row["side"] == "red") == lost
    blue = {(row["x"], row["square"]) for row in rows("places.csv") if row["side"] == "blue"}
    assert blue == {("10.25", "0.5")}
