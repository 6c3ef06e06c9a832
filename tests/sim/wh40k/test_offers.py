"""When a stratagem is offered and what it costs, and stratagems that a user writes."""

import re

import pytest

import sim
from terrain import FileError
from tests.sim.wh40k.test_effects import PAGE
from tests.sim.wh40k.trials import hero, outcome, play, them, us

REROLL, OVERWATCH, BRAVERY = "core/command-re-roll", "core/fire-overwatch", "core/insane-bravery"
THREAT, GROUND = "anvil/no-threat-too-great", "core/go-to-ground"
RITES = {"blue": [hero(abilities=["rites-of-battle"])], "points": 0, "detachment": "anvil"}
TWO = {"blue": [us(), us(y=14)]}
BOTH_GROUPS = {"options": {"stratagems": ["core", "boarding-actions"]}}
SHAKY = {"hurt": {"B1": 4}, "turns": 4}
ORKS = {"keywords": ["infantry", "orks"]}


# fmt: off
OFFERS = [
    # Each side gains 1 CP in every Command phase.
    (THREAT, "B1 shoots", {"detachment": "anvil", "points": 1}, 1),
    (THREAT, "B1 shoots", {"detachment": "anvil", "points": 0}, 0),
    (THREAT, "R1 waits, B1 shoots", {"detachment": "anvil", "points": 0, "turns": 2}, 1),
    (THREAT, "B1 shoots", RITES, 1),
    # Once in a phase, a turn or the battle.
    (REROLL, "B1 shoots, B2 shoots", TWO, 1),
    (REROLL, "B1 advance 1, B2 shoots", TWO, 2),
    (OVERWATCH, "R1 normal -1, R1 charges", {"red": [them(3)]}, 1),
    (OVERWATCH, "R1 normal -1", {"turns": 3}, 2),
    (BRAVERY, "R1 waits", SHAKY, 1),
    ("boarding-actions/insane-bravery", "R1 waits", BOTH_GROUPS | SHAKY, 2),
    # The wrong phase, turn or step.
    (GROUND, "R1 shoots", {}, 1),
    (GROUND, "R1 waits", {"red": [them(0.5, blade={})]}, 0),
    (THREAT, "B1 waits", {"detachment": "anvil", "blue": [us(blade={})], "red": [them(0.5)]}, 0),
    ("gladius/adaptive-strategy", "R1 waits", {"detachment": "gladius"}, 0),
    (BRAVERY, "R1 shoots", {"red": [them(10, abilities=["purge-the-foe"])], "dice": "61"}, 0),
    # The wrong unit, keyword, detachment or group.
    (GROUND, "R1 shoots", {"blue": [us(kind="vehicle"), us(y=14)]}, 0),
    (THREAT, "B1 shoots", {"detachment": "anvil", "blue": [us() | ORKS]}, 0),
    (THREAT, "B1 shoots", {"detachment": "gladius"}, 0),
    ("armour-of-contempt", "R1 shoots", {}, 0),
    ("boarding-actions/command-re-roll", "B1 shoots", {}, 0),
    # Battle-shock.
    (REROLL, "B1 shoots", {"shocked": ["B1"]}, 0),
    (GROUND, "R1 shoots", {"shocked": ["B1"]}, 0),
    ("firestorm/rapid-embarkation", "B1 waits", {"detachment": "firestorm", "shocked": ["B2"],
        "blue": [us(), us(y=14, kind="transport", transport={"capacity": 1})]}, 0),
]
# fmt: on


@pytest.mark.parametrize(("rule", "orders", "keys", "uses"), OFFERS)
def test_how_often_a_stratagem_can_be_used(rule, orders, keys, uses):
    game = play(orders, **{"dice": "1", "blue": [us()], "wanted": [rule] * 3} | keys)
    assert len(game.events("used", rule=rule, side="blue")) == uses


def test_a_stratagem_that_two_groups_have_is_still_used_once_in_a_phase():
    wanted = [REROLL, "boarding-actions/command-re-roll"]
    game = play("B1 shoots", "131", [us()], wanted=wanted, **BOTH_GROUPS)
    assert outcome(game, "hits spent") == (1, 1)


def test_a_die_is_not_re_rolled_twice():
    game = play("B1 shoots", "116", [us(abilities=["oath-of-moment"])], wanted=[REROLL])
    assert outcome(game, "hits spent") == (0, 0)


def test_rites_of_battle_saves_one_point_in_a_round_for_its_own_unit():
    blue, wanted = [hero(abilities=["rites-of-battle"]), us(y=14)], ["rites-of-battle"] * 3
    wanted += [f"{THREAT} B2", f"{REROLL} B1", f"{GROUND} B1", f"{REROLL} B1"]
    orders = "B2 shoots, B1 shoots, R1 shoots"
    game = play(orders, "1", blue, wanted=wanted, detachment="anvil", turns=3)
    paid = [(use["cost"], use["command_points"]) for use in game.events("used") if "cost" in use]
    assert paid == [(2, 3 + 1 - 2), (0, 2), (1, 2 + 1 - 1), (0, 2 + 1)]


@pytest.mark.parametrize(
    ("army", "rule", "orders", "dice", "lost"),
    [
        # A phase: both of the units that shoot in it, and not the fight that follows.
        ("gladius", "armour-of-contempt", "R1 shoots, R2 shoots, R1 charges", "34434466344", 1),
        # A turn: the fight that follows the charge, and not the next.
        ("unforgiven", "unforgiven/unbreakable-lines", "R1 charges", "6634341", 1),
    ],
)
def test_an_effect_lasts_as_long_as_it_says(army, rule, orders, dice, lost):
    red, turns = [them(3, blade={}), them(10, 20)], 1 + ("shoots" not in orders)
    game = play(orders, dice, [us()], red, wanted=[rule], detachment=army, turns=turns)
    assert outcome(game, "B1") == lost
    assert game.events("hurt")[0]["cause"] == "slain"


OWN = re.search(r"```toml\n([^`]*\[stratagems\.[^`]*)```", PAGE)[1]


def own_file(tmp_path, text):
    path = tmp_path / "mine.toml"
    path.write_text(text, encoding="utf-8")
    return sim.load(path)


def test_a_users_own_stratagem_is_played(tmp_path):
    """The file is the page's. A Trukk hits on 5+, or on 4+ with the stratagem."""
    battle = sim.Battle(own_file(tmp_path, OWN), seed=1)
    while not (shots := [event for event in battle.events if event["event"] == "fired"]):
        asked = battle.decision
        uses = [use for use in asked.facts.get("offers", ()) if use.rule == "core/more-dakka"]
        battle.answer(uses[0] if uses else asked.menu[0])
    assert shots[0]["needs"] == 4
    told = [event.get("text") for event in battle.events]
    assert "More Dakka: Trukk O1, by orks for 1 CP." in told


@pytest.mark.parametrize(
    ("right", "wrong", "told"),
    [
        ("phases =", "phasez =", "phasez.*phases"),
        ("add = 1", "ad = 1", "'?ad'?.*add"),
        ("add = 1", "add = 0.5", "add"),
        ('"selected"', '"selectd"', "selectd.*selected"),
        ('"your shooting"', '"your shoting"', "your shoting.*shooting"),
        ('"is orks"', '"iz orks"', "iz orks"),
        ('"is orks"', '"marked oth"', "oth.*oath"),
        ('"is orks"', '"army wagh"', "wagh.*waaagh"),
        ('roll = "hit"', 'roll = "hitt"', "roll"),
        ('roll = "hit"', 'harm = "models"', "'harm' takes no 'add'"),
        ("core/more", "cor/more", "no army could have it"),
        ('"is orks"', '"not melee"', "'melee' is asked of an attack"),
        ('roll = "hit", add = 1', 'harm = "models"', "'ranged' is asked of an attack"),
    ],
)
def test_a_slip_in_a_users_stratagem_is_refused_by_name(tmp_path, right, wrong, told):
    assert right in OWN
    with pytest.raises(FileError, match=f"more-dakka.*{told}"):
        own_file(tmp_path, OWN.replace(right, wrong))


@pytest.mark.parametrize(
    ("effect", "keys", "told"),
    [
        ({"harm": "mortal wounds", "needs": 4}, {}, "'needs' does nothing without a 'pool'"),
        ({"harm": "mortal wounds", "most": 0}, {}, "'most' is at least 1"),
        ({"act": "shoot", "amount": "D6"}, {}, "'amount' does nothing without"),
        ({"act": "charge", "haven": True}, {}, "'haven' does nothing without"),
        ({"test": "shocked", "add": -1}, {}, "'add' does nothing without"),
        ({"mark": "prey", "inches": 3}, {}, "'inches' does nothing without"),
        ({"mark": "prey", "most": 1}, {}, "'most' does nothing without"),
        ({"mark": "prey", "who": "objective", "most": 2}, {}, "'most' can only be 1"),
        ({"mode": "assault", "who": "army", "instead": True}, {}, "'instead' does nothing"),
        ({"roll": "hit", "fix": 6, "add": 1}, {"when": ["rolled"]}, "give 'add' an effect"),
        ({"revive": "wounds"}, {"when": ["turn-end"], "army": True}, "give 'revive' a 'who'"),
        ({"grant": "stealth"}, {"when": [], "until": "turn"}, "leave out 'until'"),
        ({"grant": "stealth", "who": "enemies", "where": ["melee"]}, {}, "'melee' is asked of"),
        (
            {"stat": "cost", "add": -1, "only": ["shocked"]},
            {"when": ["paying"], "optional": True},
            "'cost' takes no 'only'",
        ),
    ],
)
def test_a_key_that_would_do_nothing_is_refused(effect, keys, told):
    rule = {"when": ["selected"], "effects": [effect]} | keys
    with pytest.raises(FileError, match=f"mine.*{told}"):
        play("B1 waits", "1", [us()], abilities={"mine": rule})


PERMIT = {"permit": "shoot after advancing"}


@pytest.mark.parametrize(
    ("effect", "condition", "test"),
    [
        (PERMIT, "ranged", "ranged"),
        (PERMIT, "model is infantry", "model is"),
        ({"roll": "charge", "add": 1}, "shocked or other is monster", "other is"),
        ({"stat": "oc", "add": 1}, "within 6", "within"),
        ({"stat": "move", "add": 1}, "weapon has assault", "weapon has"),
        ({"grant": "stealth"}, "not attack within 12", "attack within"),
        ({"grant": "invulnerable 4+"}, "mortal", "mortal"),
        ({"roll": "save", "add": 1}, "closest", "closest"),
        ({"roll": "hit", "add": -1, "incoming": True}, "model is infantry", "model is"),
        ({"roll": "hit", "add": 1}, "other model is infantry", "other model is"),
        ({"roll": "hit", "add": 1}, "victim is character", "victim is"),
    ],
)
def test_a_lasting_effect_may_not_ask_what_it_is_never_told(effect, condition, test):
    own = {"effects": [effect | {"only": [condition]}]}
    for section, rule in [
        ("abilities", own),
        ("abilities", own | {"when": ["selected"]}),
        ("abilities", {"only": [condition], "effects": [effect]}),
        ("modes", own),
    ]:
        with pytest.raises(FileError, match=f"mine.*'{test}' can never hold"):
            play("B1 waits", "1", [us()], **{section: {"mine": rule}})


def test_two_abilities_with_like_effects_add_up():
    """So a Strength of 4 falls to 2."""
    hex_ = {"when": ["battle-start"], "until": "battle"}
    hex_["effects"] = [{"stat": "strength", "add": -1, "who": "enemies"}]
    blue = [us(abilities=["hex"]), us(y=14, abilities=["jinx"])]
    game = play("R1 shoots", "3", blue, abilities={"hex": hex_, "jinx": hex_})
    assert game.last("wound-roll")["strength"] == 2


def test_a_slip_in_a_modes_condition_is_refused():
    mode = {"effects": [{"roll": "hit", "add": 1, "only": ["other marked oth"]}]}
    with pytest.raises(FileError, match=r"modes\.mine.*oth.*oath"):
        play("B1 waits", "1", [us()], modes={"mine": mode})


@pytest.mark.parametrize(
    "condition",
    [
        "mode Cold Fury",
        "army cold_fury",
        "chosen COLD FURY",
        "model has War Cry",
        "weapon has B1 Gun",
    ],
)
def test_a_condition_names_things_in_any_spelling(condition):
    """A 2 hits only with the +1."""
    cry = {"when": ["battle-start"], "army": True}
    cry["effects"] = [{"mode": "Cold Fury", "who": "army", "until": "battle"}]
    modes = {"Cold Fury": {"effects": [{"grant": "stealth"}]}}
    rules = {"War Cry": cry, "aim": {"effects": [{"roll": "hit", "add": 1, "only": [condition]}]}}
    game = play("B1 shoots", "2", [us(abilities=list(rules))], abilities=rules, modes=modes)
    assert outcome(game, "hits") == 1


def test_an_ability_that_two_units_lay_on_one_enemy_counts_once():
    """So its Strength of 4 falls only to 3."""
    hex_ = {"when": ["battle-start"], "until": "battle"}
    hex_["effects"] = [{"stat": "strength", "add": -1, "who": "enemies"}]
    blue = [us(abilities=["hex"]), us(y=14, abilities=["hex"])]
    game = play("R1 shoots", "3", blue, abilities={"hex": hex_})
    assert game.last("wound-roll")["strength"] == 3


def test_a_user_may_change_a_built_in_stratagem():
    game = play("B1 shoots", "1", [us()], wanted=[REROLL], stratagems={REROLL: {"cost": 3}})
    assert outcome(game, "spent") == 3


def test_rules_that_set_each_other_off_come_to_an_end():
    echo = {"when": ["enemy attacked"], "effects": [{"act": "shoot"}]}
    blue, red = [us(abilities=["echo"])], [them(10, abilities=["echo"])]
    game = play("B1 shoots", "1", blue, red, abilities={"echo": echo})
    assert outcome(game, "attacks") == 3
