"""Roster files in every form, sound and unsound."""

import copy
import json
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import sim
from sim.games.wh40k.rosters import reading
from sim.games.wh40k.rosters.desk import review
from sim.sources import identify
from terrain import FileError
from tests.effort import EFFORT
from tests.sim.wh40k.rostering import as_xml, gun, hero, pick, roster, saved, squad, watch

SAMPLES = Path(__file__).parents[4] / "shared" / "samples" / "rosters"
FUZZ = settings(
    max_examples=50 * EFFORT,
    derandomize=True,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


def is_the_watch(path):
    found = review(path)
    facts = (found.points, len(found.bill.items), found.models, found.unsupported)
    return identify(path, rosters=True).kind == "roster" and facts == (335, 4, 12, ["Grim Stare"])


@pytest.mark.parametrize("name", ["a.ros", "a.ROSZ", "a.Json", "a.txt"])
def test_any_form_gives_the_same_army(tmp_path, name):
    assert is_the_watch(saved(watch(), tmp_path / name))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_any_encoding_will_do(tmp_path, encoding):
    xml = f'<?xml version="1.0" encoding="utf-16"?>\r\n{as_xml(watch())}'
    for name, text in (("a.xml", xml), ("a.json", json.dumps({"roster": watch()}))):
        (tmp_path / name).write_bytes(text.encode(encoding))
        assert is_the_watch(tmp_path / name)


def test_a_zip_may_have_odd_names(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.rosz", "w") as archive:
        archive.writestr("__MACOSX/._list.ros", "junk")
        archive.writestr("../Listé 1/2", as_xml(watch()))
    assert is_the_watch(tmp_path / "a.rosz")


def test_forces_may_nest(tmp_path):
    tree = watch()
    entries = tree["forces"][0]["selections"]
    entries[1:] = [pick("upgrade", "Order of Battle", *entries[1:])]
    tree["forces"] = [{"name": "Crusade Force", "forces": tree["forces"]}]
    assert is_the_watch(saved(tree, tmp_path / "a.ros"))


def nested(depth):
    entry = hero()
    for _ in range(depth):
        entry = pick("upgrade", "Box", entry)
    return entry


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (as_xml(roster(hero(), system="Warhammer 40,000 9th Edition")), "40,000 9th Edition"),
        (as_xml(roster(hero(), system="Age of Sigmar 4.0")), "is a roster for Age of Sigmar"),
        ('<!DOCTYPE r [<!ENTITY a "b">]><roster>&a;</roster>', "DTD or XML entities"),
        ("<!DOCTYPE roster><roster/>", "DTD or XML entities"),
        ("<roster>", "is not valid XML"),
        ('{"roster": ', "is not valid JSON"),
        ("<catalogue/>", "is not a roster"),
        ("", "is not a roster"),
        ("PK\x03\x04", "damaged zip"),
        ("<a>" * 5000 + "</a>" * 5000, "nested too deeply"),
        (as_xml(roster(nested(25))), "nested too deeply"),
        ("<roster>" + "<a/>" * 300_000, "too many"),
        (as_xml(roster()), "has no units"),
        (as_xml(roster(hero(number=10**9))), "the number of Hero"),
        (as_xml(roster(hero(points="nan"))), "the cost of Hero"),
        (as_xml(roster(hero(gun("Gun", 41)))), "over 40 weapons"),
        (as_xml(roster(*[squad(size=301)] * 2)), "600 models"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_gets_one_clear_error(tmp_path, text, fault):
    (tmp_path / "a.ros").write_text(text, encoding="utf-8")
    with pytest.raises(FileError, match=rf"a\.ros: .*{fault}"):
        review(tmp_path / "a.ros")


def test_unpacked_size_is_capped(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.rosz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.ros", as_xml(watch()) + " " * reading.LARGEST)
    with pytest.raises(FileError, match="over 16 MB"):
        review(tmp_path / "a.rosz")


def places(node):
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(value, dict | list):
            yield from places(value)


ODD = st.sampled_from(
    [None, [], {}, [[]], 0, -1, 1e400, True, "", "-", "N/A", "²", "➤", "➤ - ", "D6", "\ud800"]
) | st.sampled_from(["model", "unit", "upgrade", "Leader", "Transport", "x" * 5000, "\x1b[2J", 3])


@FUZZ
@given(st.lists(st.tuples(st.integers(0, 10**4), ODD | st.text(max_size=6)), max_size=12))
def test_a_mangled_tree_loads_or_is_refused(tmp_path, edits):
    tree = watch()
    for place, value in edits:
        every = list(places(tree))
        node, key = every[place * 7919 % len(every)]
        node[key] = copy.deepcopy(value)
    path = saved(tree, tmp_path / "a.json")
    try:
        found = review(path)
    except FileError as error:
        assert str(path) in str(error)  # noqa: PT017
    else:
        bill = next(iter(sim.load("40k/crusade", armies=[path]).bills().values()))
        assert bill.total == found.bill.total


@FUZZ
@given(st.sampled_from(["a.rosz", "a.ros"]), st.integers(-150, 10**4), st.binary(max_size=4))
def test_mangled_bytes_load_or_are_refused(tmp_path, name, place, junk):
    path = saved(roster(hero()), tmp_path / name)
    data = path.read_bytes()
    place %= len(data)
    path.write_bytes(data[:place] + junk + data[place + (len(junk) or 9) :])
    with suppress(FileError):
        assert review(path).models == 1


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="there are no sample rosters")
@pytest.mark.parametrize(
    ("name", "points", "units", "models"),
    [
        ("necrons.rosz", 1205, 4, 6),
        ("ultramarines.rosz", 810, 10, 22),
        ("death-guard-newrecruit.json", 1160, 8, 16),
    ],
)
def test_real_rosters_come_to_their_stated_points(name, points, units, models):
    scenario = sim.load("40k/crusade", armies=[SAMPLES / name])
    bill = scenario.bills()[scenario.sides[0]]
    ours = [model for model in scenario.forces.roll_call if model.side == scenario.sides[0]]
    assert (bill.total, len(bill.items), len(ours)) == (points, units, models)
    assert all(model.profile.weapons for model in ours)


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="there are no sample rosters")
def test_two_real_rosters_fight_a_whole_battle():
    armies = [SAMPLES / "ultramarines.rosz", SAMPLES / "death-guard-newrecruit.json"]
    battle = sim.play(sim.load("40k/crusade", armies=armies), 1, ["random", "random"])
    assert battle.result.ended in ("victory", "draw")
    shooters = {event["model"] for event in battle.events if event["event"] == "fired"}
    assert len({battle.scenario.forces.models[name].side for name in shooters}) == 2
    assert sim.replay(battle.record) is None
