"""Bad scenario files are refused, with the place and the cause."""

from pathlib import Path

import pytest

from sim.games import game_named
from terrain import FileError
from tests.sim.wh40k.harness import piece, unit

BOYZ, SQUAD, MARSHAL = ({"datasheet": name} for name in ("boyz", "intercessors", "marshal"))
RIDE = {"datasheet": "impulsor", "id": "ride"}
GIFTS = ("artificer-armour", "the-honour-vehement", "adept-of-the-codex", "fire-discipline")
ARMOUR = {"enhancement": "gladius/artificer-armour"}


def load(units=(SQUAD,), blue=(), **keys):
    sides = {"blue": {"units": list(units)} | dict(blue), "red": {"units": [BOYZ]}}
    data = {"version": 1, "game": "wh40k", "sides": sides} | keys
    return game_named("wh40k").load(data, "mine", Path("mine.toml"))


def gladius(*units):
    return {"units": units, "blue": {"detachment": "gladius"}}


def gun(**figures):
    return {"weapons": {"slugga": figures}}


BAD = {
    "intercessors": {"units": [{"datasheet": "intercesors"}]},
    "unknown detachment": {"blue": {"detachment": "gladios"}},
    "unknown side": {"first_player": "green"},
    "two sides, not 1": {"sides": {"blue": {"units": [BOYZ]}}},
    "must be opposite": {
        "sides": {s: {"edge": e, "units": [BOYZ]} for s, e in (("a", "west"), ("b", "north"))}
    },
    "turn_limit": {"turn_limit": 0},
    "costs 160 points, and the limit is 100": {"units": [SQUAD] * 2, "points": 100},
    "4 units of marshal, and the limit is 3": {"units": [MARSHAL] * 4},
    "7 units of intercessors, and the limit is 6": {"units": [SQUAD] * 7},
    "4 enhancements, and the limit is 3": gladius(
        *(MARSHAL | {"enhancement": f"gladius/{name}"} for name in GIFTS)
    ),
    "the same enhancement twice": gladius(MARSHAL | ARMOUR, MARSHAL | ARMOUR),
    "needs the keyword character": gladius(SQUAD | ARMOUR),
    "needs the detachment 'gladius'": {"units": [MARSHAL | ARMOUR]},
    "is an Epic Hero": gladius(MARSHAL | ARMOUR)
    | {"profiles": {"marshal": {"keywords": ["Epic Hero"]}}},
    "takes no Chapter but blood angels": {"units": [MARSHAL], "blue": {"detachment": "liberator"}},
    "B1 cannot lead B2": {"units": [MARSHAL | {"leads": "B2"}, {"datasheet": "hellblasters"}]},
    "B1 is already part of an Attached unit": {"units": [SQUAD, *[MARSHAL | {"leads": "B1"}] * 2]},
    "ride would carry 10, limit 7": {"units": [RIDE, *[SQUAD | {"aboard": "ride"}] * 2]},
    "ride cannot carry": {"units": [RIDE, {"datasheet": "terminators", "aboard": "ride"}]},
    "starts in one place": {"units": [RIDE, SQUAD | {"aboard": "ride", "reserve": True}]},
    "holds back 160 points, limit 100": {
        "units": [RIDE | {"reserve": True}, SQUAD | {"aboard": "ride"}],
        "points": 400,
    },
    "have the id 'ride'": {"units": [RIDE, RIDE]},
    "has 5 models, and 'at' has 1 poses": {"units": [SQUAD | {"at": [[9, 9, 0]]}]},
    "out of Unit Coherency": {"units": [unit("intercessors", 5, 5, step=(0, 4))]},
    'overlaps B1a by 0.26"': {"units": [unit("intercessors", 5, 5, step=(0, 1))]},
    "there is no floor 1": {"units": [unit("marshal", 5, 5, floor=1)]},
    '(70", 5") is off the table': {"objectives": [["70in", "5in"]]},
    'zone: 23" is more than half of the 44"': {"zone": 23},
    "there is no room for Impulsor ride": {"units": [RIDE], "zone": 3},
    "unknown kind": {"table": {"terrain": [piece("lava", 1, 1, 2, 2)]}},
    "weapons.slugga.ap": gun(ap=1),
    "not a number or a roll": gun(attacks="D7"),
    "'Melta' needs a number": gun(abilities=["Melta"]),
    "is an ability of models": gun(abilities=["Stealth"]),
    "profiles.boy.weapons": {"profiles": {"boy": {"weapons": ["shoota"]}}},
}


@pytest.mark.parametrize("told", BAD)
def test_a_bad_file_is_refused(told):
    with pytest.raises(FileError, match=r"^mine\.toml: ") as error:
        load(**BAD[told])
    assert told in str(error.value)


def test_the_defaults_and_the_bill():
    scenario = load(
        **gladius(MARSHAL | ARMOUR, *[SQUAD] * 5, SQUAD | {"models": {"intercessor": 10}})
    )
    assert (scenario.fixed.width, scenario.fixed.depth) == pytest.approx((60 * 2.54, 44 * 2.54))
    assert scenario.bills()["blue"].total == 75 + 10 + 5 * 80 + 160


@pytest.mark.parametrize(
    ("keys", "told"),
    [
        ({"objectives": 41}, "objectives: should be less than or equal to 40, not 41"),
        ({"objectives": "four"}, "objectives: should be a valid list, not 'four'"),
        ({"objectives": [[1]]}, "objectives[1]: has too few items"),
        (
            {"profiles": {"boy": {"base": 5}}},
            "profiles.boy.base: should be greater than or equal to 10, not 5",
        ),
        (
            {"profiles": {"boy": {"base": [30, 5]}}},
            "profiles.boy.base[2]: should be greater than or equal to 10, not 5",
        ),
        (
            {"units": [MARSHAL | {"leads": True}]},
            "sides.blue.units[1].leads: should be a valid string, not True",
        ),
        ({"units": [MARSHAL | {"at": [[1, 2]]}]}, "sides.blue.units[1].at[1]: has too few items"),
        (
            {"units": [MARSHAL | {"at": [[1, 2, 0, -1]]}]},
            "sides.blue.units[1].at[1][4]: should be greater than or equal to 0, not -1",
        ),
    ],
)
def test_a_key_with_two_forms_is_faulted_once_as_the_form_that_was_meant(keys, told):
    with pytest.raises(FileError) as refusal:
        load(**keys)
    assert str(refusal.value) == f"mine.toml: {told}"
