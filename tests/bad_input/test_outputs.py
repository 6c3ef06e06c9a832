"""An output is checked before the work starts, and takes the place of nothing that is needed."""

import errno
import os
import stat
import sys
import tempfile
from pathlib import Path

import pytest

import sim
from sim import library, sources
from sim.engine.records import Record
from terrain import FileError, files
from tests.bad_input import samples
from tests.bad_input.samples import saved
from tests.sim.wh40k import rostering

WRITERS = {
    "record": (["play", "duel", "--record"], ".jsonl"),
    "snapshot": (["play", "duel", "--snapshot"], ".png"),
    "report": (["render", "duel", "-o"], ".html"),
    "ruling": (["measure", "scene", "--from", "A", "-o"], ".svg"),
    "export": (["export", "duel", "-o"], ".geojson"),
    "new": (["new", "duel", "-o"], ".toml"),
    "orders": (["campaign", "example", "-o"], ".toml"),
    "campaign": (["campaign", "new", "-o"], ".json"),
}


@pytest.fixture
def no_work(monkeypatch):
    def work(*_, **__):
        pytest.fail("the work began")

    for module, name in ((library, "load"), (sources, "scene"), (files, "write_text")):
        monkeypatch.setattr(module, name, work)


@pytest.mark.usefixtures("no_work")
@pytest.mark.parametrize("writer", WRITERS)
def test_an_unwritable_output(refusal, monkeypatch, writer):
    command, ending = WRITERS[writer]
    Path(f"folder{ending}").mkdir()
    Path(f"astray{ending}").symlink_to("absent/a")
    Path(f"circle{ending}").symlink_to(f"circle{ending}")
    for name, cause in [
        ("folder", "is a folder"),
        ("absent/a", "there is no folder"),
        ("astray", "there is no folder"),
        ("circle", "go round in a circle"),
        ("a" * 300, "too long"),
    ]:
        assert cause in refusal(*command, name + ending)

    def read_only(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    # The old file can be written, but its draft cannot.
    monkeypatch.setattr(tempfile, "mkdtemp", read_only)
    assert "read-only file system" in refusal(*command, saved(f"old{ending}", ""))


def test_a_file_that_the_input_names_is_not_replaced(refusal):
    saved("town.geojson", samples.geojson())
    saved("a.toml", samples.scenario("epic1") | {"table": {"Map": "town.geojson"}})
    assert "already used" in refusal("export", "a.toml", "-o", "town.geojson")
    rostering.saved(rostering.watch(), Path("army.json"))
    saved("b.toml", samples.scenario("wh40k") | {"sides": {"a": {"roster": "army.json"}}})
    assert "already used" in refusal("play", "b.toml", "--record", "army.json")


def test_an_input_is_known_under_another_name(refusal):
    os.link(saved("a.toml", samples.scenario("hulk")), "twin.toml")
    assert "already used" in refusal("play", "a.toml", "--record", "twin.toml")


def test_a_private_file_stays_private(tmp_path):
    (path := saved(tmp_path / "a", "old")).chmod(0o600)
    files.write_text(path, "new")
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == ("new", 0o600)


def test_a_writer_that_writes_nothing_loses_nothing(tmp_path):
    path = saved(tmp_path / "a", "old")
    with pytest.raises(FileError, match="cannot be written"), files.replacing(path):
        pass
    assert path.read_text() == "old"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems' names are always text")
def test_a_name_that_is_not_text_does_not_lose_the_battle(tmp_path):
    path = saved(tmp_path / os.fsdecode(b"caf\xe9.toml"), samples.scenario("hulk"))
    sim.Battle(sim.load(path)).record.write(tmp_path / "a.jsonl")
    assert Record.read(tmp_path / "a.jsonl").header["scenario"] == "caf?"
