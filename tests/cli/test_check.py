"""What `check` tells one who writes an army: near misses, and where figures come from."""

from pathlib import Path

import pytest

import sim
from sim.games import built_in_scenarios, example_scenes
from tests.sim.wh40k.rostering import saved, watch

RULE = '[abilities.x]\neffects = [{ roll = "hit", add = 1, only = ["%s"] }]'
GUN = '[weapons.bolt-rifle]\nabilities = ["%s"]'
SHEET = "[datasheets.boyz]\n%s"
HOLD = "[datasheets.trukk.transport]\ncapacity = 5\n%s"


def edited(name, more):
    original = (built_in_scenarios() | example_scenes())[name]
    Path("mine.toml").write_text(f"{original.read_text('utf-8')}\n{more}\n", "utf-8")
    return "mine.toml"


@pytest.mark.parametrize(
    ("more", "word", "meant"),
    [
        (SHEET % 'keywords = ["Infantery"]', "infantery", "infantry"),
        ('[profiles.marshal]\nkeywords = ["epic-hero "]', "epic-hero", "epic hero"),
        (GUN % "Anti-Vehical 4+", "vehical", "vehicle"),
        (GUN % "anti-monsters 4+", "monsters", "monster"),
        (RULE % "other is tyranid", "tyranid", "tyranids"),
        (RULE % "weapon has torent", "torent", "torrent"),
        ('[abilities.x]\neffects = [{ grant = "anti-psykker 2+" }]', "psykker", "psyker"),
        (HOLD % 'carries = ["orks infantrie"]', "infantrie", "infantry"),
        (SHEET % 'keywords = ["squat"]\n' + GUN % "anti-sqat 3+", "sqat", "squat"),
        (SHEET % 'keywords = ["squat"]\n' + GUN % "anti-squat 3+", None, None),
        (HOLD % 'bars = ["orks monsters"]', None, None),
        (GUN % "anti-daemon 3+", None, None),
    ],
)
def test_a_keyword_that_is_nearly_right_is_warned_of(hulldown, more, word, meant):
    found = hulldown.json("check", edited("wh40k/scene", more))["warnings"]
    assert [f"{word!r}: did you mean {meant!r}?" in each for each in found] == [True] * bool(word)


def test_a_scenario_warns_as_a_scene_does(hulldown):
    (note,) = sim.load(edited("40k/tomb", GUN % "anti-vehical 4+")).warnings()
    assert note.startswith("weapons.bolt-rifle: no model has the keyword 'vehical'")


@pytest.mark.parametrize("name", ["scene", "space-marine/engage-and-destroy"])
@pytest.mark.parametrize(("kind", "count"), [("rubbel", 1), ("buildings", 1), ("hedge", 0)])
def test_so_is_a_kind_of_terrain(hulldown, name, kind, count):
    path = Path(edited(name, ""))
    path.write_text(path.read_text().replace('"cross"', f'"cross", kind = "{kind}"'))
    assert kind in path.read_text()
    assert sum("did you mean" in w for w in hulldown.json("check", path)["warnings"]) == count


@pytest.mark.parametrize(
    ("name", "slip", "meant"),
    [
        ("scene", "burts", "burst"),
        ("space-marine/convoy", "burts", "burst"),
        ("epic2/scene", "barage", "barrage"),
        ("epic2/big-mob", "barage", "barrage"),
    ],
)
def test_so_is_a_template_that_nothing_uses(hulldown, name, slip, meant):
    def warnings(template):
        file = edited(name, f'[templates.{template}]\nshape = "circle"\nwidth = 7')
        return [each for each in hulldown.json("check", file)["warnings"] if "templates" in each]

    assert warnings(slip) == [f"no weapon uses templates.{slip}: did you mean {meant!r}?"]
    assert warnings(meant) == []


@pytest.mark.parametrize(
    ("name", "more", "meant"),
    [
        ("wh40k/scene", "[profiles.intercesor]\nwounds = 3", "intercessor"),
        ("space-marine/convoy", "[cards.land-rader]\nsave = 3", "land-raider"),
        ("space-marine/convoy", '[cards.rhino]\nsources = { sped = "book" }', "speed"),
    ],
)
def test_a_slip_in_the_name_of_an_entry_or_a_source_is_refused(hulldown, name, more, meant):
    assert f"did you mean {meant!r}?" in hulldown.refusal("check", edited(name, more))


def test_sources_tell_a_files_own_figures_from_the_books(hulldown):
    file = edited("space-marine/engage-and-destroy", "[cards.land-raider]\nsave = 3")
    tags = hulldown.json("check", file, "--sources")["sources"]["cards"]["land-raider"]
    assert (tags["speed"], tags["caf"], tags["save"]) == ("book", "assumed", "own")
    told = hulldown("check", file, "--sources").stdout.partition("cards.land-raider\n")[2]
    assert told.startswith("  book     speed [16, 24]; armour 0; mounts\n  derived  rating 200\n")
    assert "  own      save 3\n" in told


@pytest.mark.parametrize(
    ("name", "section"),
    [("firestorm", "support"), ("armageddon", "troops"), ("last-bulkhead", "cards")],
)
def test_every_entry_of_a_section_has_its_sources(hulldown, name, section):
    scenario = sim.load(name)
    carried = scenario.header(scenario.start(0))["setup"][section]
    assert hulldown.json("check", name, "--sources")["sources"][section].keys() == carried.keys()


def test_a_rosters_figures_are_its_own_and_its_bases_assumed(hulldown, tmp_path):
    saved(watch(), tmp_path / "night.json")
    found = hulldown.json("check", "40k/crusade", "--army", "night.json", "--sources")
    tags = found["sources"]["profiles"]["night/hero"]
    assert (tags["wounds"], tags["base"]) == ("own", "assumed")
    assert not [note for note in found["warnings"] if "did you mean" in note]
    assert "--army" in hulldown.refusal("check", "night.json", "--sources")
