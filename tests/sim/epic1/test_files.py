"""A user's own scenario file, and what it is told when something is wrong."""

import pytest

from sim import library
from terrain import FileError

FILE = """
version = 1
game = "epic1"

[table]
width = "4ft"
depth = 90
terrain = [{ id = "silo", shape = "round", size = 8, height = 5, at = [60, 45] }]

[weapons.rail-gun]
vehicles = [{ ranges = [40, "3ft"], to_hit = [3, 5], critical = 3 }]

[cards.hunter]
like = "rhino"
speed = [18, 26]
mounts = [{ weapon = "rail-gun", code = "FxF2", at = [0.5, 0] }]

[sides.red]
detachments = [{ models = { hunter = 2 }, copies = 2 }]

[sides.blue]
detachments = [{ models = { land-raider = 2 } }]
"""
BLUE = "{ models = { land-raider = 2 } }"
TOP = 'game = "epic1"'


@pytest.fixture
def path(tmp_path):
    return tmp_path / "mine.toml"


def test_a_file_may_have_its_own_table_cards_and_forces(path):
    path.write_text(FILE)
    scenario = library.load(path)
    hunter = scenario.forces.units["R2b"].card
    assert (hunter.advance, hunter.save, hunter.mounts[0].at_vehicles[0].ranges) == (
        18,
        4,
        [40, 91.44],
    )
    sources = scenario.data.cards["hunter"].sources
    assert (sources["speed"], sources["save"]) == ("own", "assumed")
    record = library.play(scenario, 1).record
    path.unlink()
    assert record.header["table"]["width"] == pytest.approx(121.92)
    assert library.replay(record) is None


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("speed =", "sped =", "cards.hunter: unknown key 'sped': did you mean 'speed'?"),
        ("[18, 26]", "[26, 18]", "cards.hunter: 'speed' is the advance rate and then the charge"),
        ("[18, 26]", "[18]", "cards.hunter.speed: has too few items"),
        (
            "[18, 26]",
            "[18, 26]\nsave = 1",
            "cards.hunter.save: should be greater than or equal to 2",
        ),
        ('"rhino"', '"rino"', "cards.hunter.like: unknown card 'rino': did you mean 'rhino'?"),
        ('like = "rhino"', "", "cards.hunter: the key 'save' is missing"),
        (
            '"rail-gun", code',
            '"railgun", code',
            "mounts[1]: unknown weapon 'railgun': did you mean",
        ),
        ("FxF2", "FxZ2", "cards.hunter.mounts[1]: unknown location 'FxZ'"),
        ("FxF2", "FxF0", "cards.hunter.mounts[1]: a weapon has 1 to 20 barrels, not 0"),
        ("[0.5, 0]", "[2, 0]", "cards.hunter.mounts[1]: lies outside the model: change 'at'"),
        (
            "[18, 26]",
            "[18, 26]\noutline = [[-1, -1], [1, 1], [1, -1], [-1, 1]]",
            "cards.hunter.outline: ",
        ),
        ("[3, 5]", "[3]", "weapons.rail-gun.vehicles[1]: give one 'to_hit' score for each"),
        ("critical = 3", 'template = "brust"', "unknown template 'brust': did you mean 'burst'?"),
        (
            "hunter = 2",
            "huntr = 2",
            "sides.red.detachments[1].models: unknown card 'huntr': did you",
        ),
        ("hunter = 2", "hunter = 0", "sides.red.detachments[1].models.hunter: should be greater"),
        ("copies = 2", "copies = 4000", "sides: there are 8002 models, and the limit is 5000"),
        ("copies = 2", "reserve = true", "sides.red: a 'reserve' needs 'reinforcements'"),
        ("copies = 2", 'id = "B1"', "sides.blue: the id 'B1' is taken: choose another"),
        (
            "copies = 2",
            "at = [[5, 5, 0]]",
            "detachments[1]: 'at' needs one [x, y, facing] for each",
        ),
        (
            "copies = 2",
            "at = [[5, 5, 0], [60, 45, 0]]",
            "sides.red.detachments[1].at: R1b overlaps silo by 4.75 cm: move it",
        ),
        (
            "copies = 2",
            "at = [[0, 5, 0], [5, 5, 0]]",
            "sides.red.detachments[1].at: R1a is 1.05 cm over",
        ),
        (f"[sides.blue]\ndetachments = [{BLUE}]", "", "sides: a battle has two sides, not 1"),
        (
            "[sides.red]",
            '[sides.red]\nedge = "est"',
            "sides.red.edge: unknown value 'est': did you",
        ),
        (
            TOP,
            f'{TOP}\nfirst_player = "rde"',
            "first_player: unknown side 'rde': did you mean 'red'?",
        ),
        (
            TOP,
            f'{TOP}\nvictory = "escape"',
            "victory = \"escape\" goes with an 'escape' for exactly",
        ),
        (TOP, f"{TOP}\noptions.model_block = true", "options: unknown key 'model_block': did you"),
        (TOP, f"{TOP}\nturn_limit = 0", "turn_limit: should be greater than or equal to 1, not 0"),
        (TOP, f"{TOP}\ntemplates = 3", "templates: should be a table of keys"),
        (TOP, 'game = "epic"', "game: unknown game 'epic': choose from epic1, epic2"),
        (TOP, "", "the key 'game' is missing: add game = \"epic1\""),
        ("version = 1", "version = 2", "version: this release reads version 1, not 2: upgrade"),
        ('"4ft"', '"4 feat"', "table.width: "),
        ("depth = 90", "depth = ", "line 7"),
    ],
)
def test_a_fault_names_the_file_the_key_and_the_fix(path, old, new, message):
    assert FILE.count(old) == 1
    path.write_text(FILE.replace(old, new))
    with pytest.raises(FileError) as error:
        library.load(path)
    assert str(error.value).startswith(f"{path}: ")
    assert message in str(error.value)


@pytest.mark.parametrize("layout", ['"scatter"', '"players"\nseed = 1'])
def test_placed_models_need_fixed_terrain(path, layout):
    placed = FILE.replace("copies = 2", "at = [[5, 5, 0], [5, 9, 0]]")
    path.write_text(placed.replace("depth = 90", f"depth = 90\nlayout = {layout}"))
    with pytest.raises(FileError, match="table: models placed with 'at' need fixed terrain: "):
        library.load(path)


def test_what_is_legal_but_unlikely_is_a_warning(path):
    path.write_text(FILE.replace("land-raider = 2", "rhino = 1"))
    assert library.load(path).warnings() == [
        "sides.blue.detachments[1]: has one model, and the book asks for at least two",
        "blue has no weapon that can harm a vehicle",
    ]
