"""Scenario files as users write them: their mistakes, their own figures, and their records."""

import json
import re
from pathlib import Path
from typing import get_args

import pytest

import sim
from sim.games.epic2 import figures, schema, weapons
from terrain import FileError

BLUE = "{ models = { rhino = 1 } }"


def written(folder, top="", blue=BLUE):
    path = folder / "mine.toml"
    path.write_text(
        'version = 1\ngame = "epic2"\noptions.free_choice = true\n'
        f"sides.blue.cards = [{blue}]\nsides.red.cards = [{{ models = {{ cultists = 2 }} }}]\n{top}"
    )
    return path


def refusal(path):
    with pytest.raises(FileError) as error:
        sim.load(path)
    return str(error.value).removeprefix(f"{path}: ")


BOX = 'shape = "box", size = [4, 4], height = 3'


@pytest.mark.parametrize(
    ("top", "fault"),
    [
        ("turn_limt = 3", "unknown key 'turn_limt': did you mean 'turn_limit'?"),
        ("turn_limit = 0", "turn_limit: should be greater than or equal to 1"),
        ('defender = "bleu"', "defender: unknown side 'bleu': did you mean 'blue'?"),
        ('defender = "red"\nfrom_centre = 25', "from_centre: an assault has its own zones"),
        ("objectives = [[181, 5]]", "objectives: (181, 5) is off the table"),
        ("objectives = [[nan, 5]]", "objectives[1][1]: "),
        ("table = 5", "table: should be a table"),
        ("troops = 5", "troops: should be a table"),
        ("troops.rhino = 5", "troops.rhino: should be a table"),
        ('table.map = "none.geojson"', ""),
        ('table.layout = "players"', "table.layout: "),
        (
            f'table.terrain = [{{ kind = "wood", {BOX}, at = [9, 9] }}]',
            "table: t1: unknown kind 'wood'",
        ),
        (
            f'table.terrain = [{{ id = "B1a", {BOX}, at = [9, 9] }}]',
            "table: the id 'B1a' is that of",
        ),
        (f"sides.green.cards = [{BLUE}]", "sides: a battle has two sides, not 3"),
        ('sides.blue.edge = "west"\nsides.red.edge = "north"', "sides: the edges must be opposite"),
        ('troops.mine.like = "rino"', "troops.mine.like: unknown troop 'rino'"),
        ("troops.mine = { move = 5, height = 1 }", "troops.mine: the key 'kind' is missing"),
        ("troops.rhino.save = 7", "troops.rhino.save: should be less than or equal to 6"),
        ('troops.rhino.weapons = ["boltr"]', "troops.rhino: unknown weapon 'boltr'"),
        ('troops.rhino.abilities = ["skimer"]', "troops.rhino.abilities[1]: unknown value"),
        ("troops.rhino.least_move = 5", "troops.rhino: only a flier has a 'least_move'"),
        ("troops.reaver.charge = [5, 9]", "troops.reaver: only a Gargant has a 'charge'"),
        ("troops.silver-tower.width = 3", "troops.silver-tower: a round base has a 'diameter'"),
        ('troops.boyz.abilities = ["flier"]', 'troops.boyz: a "flier" is a vehicle'),
        ('troops.reaver.mounts.arm = "wrecker"', "troops.reaver.mounts.arm: unknown value 'arm'"),
        ("troops.boyz.carries = 1", "troops.boyz: only a vehicle 'carries'"),
        ('troops.reaver.hull = "reever"', "troops.reaver.hull: unknown hull"),
        (
            'troops.warhound.mounts.left-arm = "wrecker"',
            "troops.warhound.mounts.left-arm: a warhound may not",
        ),
        ("weapons.mine.dice = 3", "weapons.mine: its 'dice' would do nothing: give a 'range'"),
        (
            "weapons.magnum.save = -5",
            "weapons.magnum: its 'save' would do nothing: give it in each",
        ),
        ("weapons.mine.range = 30", "weapons.mine: give a 'to_hit'"),
        ('weapons.bolter.range = "far"', "weapons.bolter.range: "),
        (
            'weapons.earthshaker.template = "flame"',
            "weapons.earthshaker: its template must be a circle",
        ),
        ('hulls.reaver.front = ["nose:2"]', "hulls.reaver.front: unknown part 'nose'"),
        ('grounds.woods.vehicles = "half"', "grounds.woods.vehicles: unknown value 'half'"),
        ("cards.cultists.break_point = 11", "cards.cultists: the 'break_point' is more than"),
        (
            "cards.librarian.victory_points = 3",
            "cards.librarian: 'victory_points' need a 'break_point'",
        ),
        ("cards.cultists.mob = true", "cards.cultists.mob: a Big Mob has only Gargants"),
        (
            "cards.cultists.detachments = [{ cultist = 9 }]",
            "cards.cultists.detachments: unknown troop",
        ),
    ],
)
def test_a_mistake_gets_one_error_with_its_key_and_cause(tmp_path, top, fault):
    message = refusal(written(tmp_path, top))
    assert message.startswith(fault)
    assert "\n" not in message


@pytest.mark.parametrize(
    ("entry", "fault"),
    [
        ("", "give either a 'card' or some 'models'"),
        ('card = "reever"', "unknown card 'reever': did you mean 'reaver'?"),
        ("models = { rino = 1 }", "unknown troop 'rino'"),
        ("models = { boyz = 2000, nobz = 2000, rhino = 2000 }", "there are 6000 'models'"),
        ("models = { reaver = 2 }", "a Titan or Gargant is a detachment by itself"),
        ("models = { doom-wing = 1, rhino = 1 }", "cannot share a detachment"),
        ("models = { defence-turret = 1, rhino = 1 }", "cannot share a detachment"),
        ('card = "reaver", points = 5', "a card has its own 'points'"),
        ('card = "reaver", troops = []', "troops: "),
        ('card = "reaver", troops = ["warlord"]', "'warlord' is not a reaver"),
        ('card = "warhounds", troops = ["warhound"]', "'troops' needs 2"),
        ('card = "cultists", troops = ["boyz"]', "'troops' is only for a card of Titans"),
        ('card = "cultists", mounted = true', "'mounted' needs a detachment with both"),
        ('card = "bunkers", mounted = true', "'mounted' is not for a fortification"),
        ('card = "bunkers", turret = "turbo-laser"', "only for a stronghold"),
        ('card = "stronghold", size = [15.1, 15]', "from 3 to 15 cm square"),
        ('card = "stronghold", turret = "plasma-cannon"', "weapon for a turret"),
        ('card = "stronghold", at = [[2, 2, 0]]', ".at: stronghold-1 is not wholly on the table"),
        ('card = "warhounds", at = [[9, 9, 0]]', "for each of 2 models, not 1"),
        (
            'card = "warhounds", at = [[9, 9, 0], [9, 12, 0]]',
            ".at: Warhound B3a at (9.00, 12.00) overlaps",
        ),
    ],
)
def test_a_mistake_in_a_card_names_the_card(tmp_path, entry, fault):
    message = refusal(written(tmp_path, blue=f"{BLUE}, {{ {entry} }}"))
    assert message.startswith("sides.blue.cards[2]")
    assert fault in message
    assert "\n" not in message


OWN = """
turn_limit = 2
from_centre = 10
grounds.lava = { infantry = "barred", vehicles = "slow", cover = -1 }
templates.small = { shape = "circle", width = "40mm" }
weapons.mortar = { effect = "barrage", range = "4ft", points = 3, template = "small" }
weapons.small-arms.to_hit = 3
troops.mortar-rhino = { like = "rhino", move = 12, weapons = ["mortar"] }
cards.mortars = { like = "whirlwind-battery", detachments = [{ mortar-rhino = 2 }] }
# The Reaver is not in the battle, and its built-in design would not fit this hull.
hulls.reaver.places = ["left-arm"]
troops.reaver.mounts = {}
troops.stump = { like = "reaver", mounts = { left-arm = "turbo-laser" } }
"""
LAYOUT = f'table = {{ layout = "scatter", pieces = [{{ kind = "lava", {BOX} }}, {{ {BOX} }}] }}'


@pytest.mark.parametrize("table", [LAYOUT, 'table.map = "town.geojson"'])
def test_a_users_own_figures_play_and_the_record_stands_alone(tmp_path, table):
    ring = [[60, 50], [70, 50], [70, 60], [60, 60], [60, 50]]
    shape = {"type": "Polygon", "coordinates": [ring]}
    house = {"type": "Feature", "properties": {"height": 5}, "geometry": shape}
    town = tmp_path / "town.geojson"
    town.write_text(json.dumps({"type": "FeatureCollection", "features": [house]}))
    size = "" if table == LAYOUT else "\ntable.width = 150\ntable.depth = 100"
    path = written(tmp_path, OWN + table + size, '{ card = "mortars" }, { models = { stump = 1 } }')
    battle = sim.play(path, 3, ("random", "random"))
    mortar = battle.state.forces.units["B1a"].troop
    assert (mortar.move, mortar.figures.save, mortar.guns[0].reach) == (
        12,
        4,
        pytest.approx(121.92),
    )
    assert mortar.figures.sources["move"] == "own"
    assert battle.record.header["table"]["terrain"]
    battle.record.write(tmp_path / "battle.jsonl")
    path.unlink()
    town.unlink()
    assert sim.replay(tmp_path / "battle.jsonl") is None


def test_one_files_figures_do_not_reach_the_next(tmp_path):
    saves = [
        sim.load(written(tmp_path, top)).forces.units["B1a"].troop.figures.save
        for top in ("troops.rhino.save = 2", "")
    ]
    assert saves == [2, 4]


def test_a_warning_when_orks_have_nobody_to_give_them_orders(tmp_path):
    warnings = sim.load(written(tmp_path, blue="{ models = { boyz = 2 } }")).warnings()
    assert warnings == ["blue has no command unit to give its Orks orders"]


MANUAL = Path(__file__).parents[3] / "docs" / "games" / "space-marine-battles.md"


def test_the_manual_has_every_key_and_word():
    text = MANUAL.read_text("utf-8")
    words = {w for each in (weapons.Effect, weapons.Rule, figures.Ability) for w in get_args(each)}
    for each in (*vars(figures).values(), *vars(weapons).values(), *vars(schema).values()):
        if isinstance(each, type) and each.__module__.startswith("sim.games.epic2"):
            words |= each.model_fields.keys()
    assert words - set(re.findall(r"`\[?([\w-]+)", text)) == set()


def test_the_manuals_example_loads(tmp_path):
    example = re.search(r"```toml\n(\[troops.*?)```", MANUAL.read_text("utf-8"), re.S)
    forces = sim.load(written(tmp_path, example[1], '{ card = "mortar-battery" }')).forces
    assert [gun.mount for gun in forces.units["B1c"].troop.guns] == ["mortar", "bolter"]


@pytest.mark.parametrize(("typed", "kind"), [("Razor Wire", "razor-wire"), ("TAR_PIT", "Tar Pit")])
def test_a_map_names_a_kind_of_ground_in_any_spelling(tmp_path, typed, kind):
    outline = {"type": "Polygon", "coordinates": [[[40, 28], [50, 28], [50, 32], [40, 28]]]}
    piece = {"type": "Feature", "properties": {"kind": typed}, "geometry": outline}
    (tmp_path / "pit.geojson").write_text(json.dumps(piece))
    top = 'from_centre = 10\ntable.map = "pit.geojson"\ngrounds."Tar Pit".infantry = "slow"'
    battle = sim.Battle(sim.load(written(tmp_path, top)), seed=1)
    assert [each.kind for each in battle.state.ground.table.features] == [kind]
