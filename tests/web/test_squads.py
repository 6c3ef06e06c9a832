"""Playing Warhammer 40,000: marches, volleys, stratagems and rosters, all in inches."""

import base64
import json
import math
import random

import pytest

from sim.engine.battle import Battle
from sim.games.wh40k.catalogue import checked
from sim.games.wh40k.prompts.spending import gist, gist_of_marks
from sim.library import load
from tests.sim.wh40k import rostering
from tests.sim.wh40k.harness import piece, unit
from tests.sim.wh40k.written import written
from tests.web.players import Player, controls_in, good, try_the_tool, upload, words_in

INCH = 2.54
FIVE = unit("intercessors", 10, 10, 5)  # in a row to (10, 18)
GAUNTS = [unit("termagants", 28, 10, 5), unit("termagants", 28, 22, 2)]


def seated(client, blue, red, **keys):
    return Player(client, written(blue, red, **keys))


def until(player, asked):
    """Pass, or else leave it to the tactician."""
    for _ in range(60):
        if asked in player.asked:
            return
        passes = any(each.get("answer", 0) is None for each in controls_in(player.sketch))
        player.answer(None) if passes else player.do("hand-over")
    pytest.fail(f"never asked {asked!r}")


def moving(client, **keys):
    until(player := seated(client, [FIVE], GAUNTS, **keys), "Which unit moves")
    player.answer("B1", "normal")
    until(player, "Move ")
    return player


def ends(player):
    return {m: (path[-1][0] / INCH, path[-1][1] / INCH) for m, path in player.paths.items()}


def test_one_tap_moves_the_unit_and_the_cross_keeps_its_formation(client):
    player = moving(client)
    player.gesture("tap", at=(40 * INCH, 14 * INCH))
    assert len(ends(player)) == 5
    assert max(x for x, _ in ends(player).values()) == pytest.approx(16, abs=0.05)
    assert 'of 6\\"' in words_in(player.sketch)
    assert " cm" not in words_in(player.gesture("press", "menu"))
    player.gesture("press", "clear")
    player.drag("all", by=(20 * INCH, 0))
    row = [pytest.approx((16, y), abs=0.02) for y in range(10, 20, 2)]
    assert [ends(player)[f"B1{letter}"] for letter in "abcde"] == row
    player.submit()


def test_a_model_goes_round_a_wall_and_may_not_stray(client):
    player = moving(client, terrain=[piece("building", 11, 17.5, 11.5, 18.5, 5)])
    player.drag("model", "B1e", by=(3 * INCH, 0))
    assert ends(player) == {"B1e": pytest.approx((13, 18), abs=0.02)}
    assert len(player.paths["B1e"]) > 2
    assert not player.sketch["submit"]["legal"]
    assert "Coherency" in player.sketch["notice"]["rule"]
    player.drag("model", "B1e", by=(-4 * INCH, 0))
    player.submit()


def test_a_unit_is_set_up_on_a_floor_and_is_found_room_in_its_zone(client):
    ruin = piece("ruins", 1, 10, 9, 20, 6)
    until(
        player := seated(client, [{"datasheet": "intercessors"}], GAUNTS, terrain=[ruin]), "Set up"
    )
    assert player.gesture("tap", at=(50 * INCH, 15 * INCH))["submit"]["legal"]
    player.gesture("tap", at=(5 * INCH, 15 * INCH))
    player.gesture("press", "floor", "1")
    player.submit()
    placed = [e for e in player.record()[1:] if e["event"] == "placed" and e["model"] < "R"]
    assert [each["pose"][3] for each in placed] == [pytest.approx(3 * INCH)] * 5


def test_like_weapons_are_aimed_together_with_their_odds(client):
    far = unit("termagants", 55, 40, 1)
    player = seated(client, [FIVE], [*GAUNTS, far])
    oath = next(each for each in controls_in(player.sketch) if each["words"].endswith("R3"))
    player.answer(oath["answer"])
    until(player, "Which unit shoots")
    player.answer("B1")
    until(player, "Choose targets")
    player.gesture("tap", "target", "R2")
    shots = player.sketch["submit"]["answer"]
    assert [shot[1:4:2] for shot in shots] == [["bolt-rifle", "R2"]] * 5
    # A Heavy weapon that stood still hits on 2+. Strength 4 against 3; a 5+ save at AP -1.
    assert "hit 2+, wound 3+, save 6+" in words_in(player.sketch)
    player.gesture("press", "by-model")
    player.gesture("press", "aim", "0", "R1")
    assert sorted(shot[3] for shot in player.sketch["submit"]["answer"]) == ["R1", *["R2"] * 4]
    # A bolt rifle has two attacks when its unit splits its fire.
    kill = 5 / 6 * 4 / 6 * 5 / 6
    assert f"{1 - (1 - kill) ** 2:.0%} of one or more" in words_in(player.sketch)
    assert 'limit 24"' in player.gesture("tap", "why-not", "R3")["notice"]["fault"]
    player.submit()


def test_a_charge_shows_its_chance_and_starts_from_a_legal_move(client):
    blue, red = [unit("boyz", 10, 10, 3)], [unit("boyz", 14, 10, 3)]
    until(player := seated(client, blue, red), "declares a charge")
    gap = 4 - 32 / 25.4
    assert f'{gap:.2f}\\" away: {math.ceil(gap - 1)}+ on 2D6, 100%' in words_in(player.sketch)
    player.answer("B1")
    until(player, "Charge with")
    player.submit()


def labelled(player):
    return {each["words"]: each for each in controls_in(player.sketch) if "answer" in each}


def charging(client, dice, **keys):
    """The bases are 10" - 32 mm = 8.74" apart, so 7.74" brings them within an inch."""
    blue, red = [unit("boyz", 10, 10, 1)], [unit("boyz", 20, 10, 1)]
    player = Player(client, written(blue, red, **keys), typed_dice=True)
    player.do("dice", dice=[6, 1])
    until(player, "declares a charge")
    player.answer("B1")
    while "dice" not in player.state:
        player.answer(None)
    assert player.state["dice"]["words"] == "B1: charge roll"
    player.do("dice", dice=dice)
    return player


@pytest.mark.parametrize(
    ("dice", "fell", "verdict"),
    [([2, 3], "2 + 3 = 5", 'It is 3" short of'), ([5, 3], "5 + 3 = 8", "It is enough for")],
)
def test_a_charge_re_roll_tells_what_was_rolled_and_what_is_needed(client, dice, fell, verdict):
    player = charging(client, dice, points=3)
    assert player.asked == f"Boyz B1, charge roll: {fell}, needing 8+"
    # 15 of 36 throws make 8 or more.
    told = f"{verdict} a straight line to Boyz R1: 8+ on 2D6, 42%"
    assert player.state["question"]["about"].splitlines()[0] == told
    assert "Keep them all" not in labelled(player)


def test_a_failed_charge_says_by_how_much(client):
    player = charging(client, [2, 3], options={"stratagems": []})
    (failed,) = (event for event in player.record()[1:] if event["event"] == "charge-failed")
    assert failed["text"] == 'The charge fails by 3": it needed 8".'


def under_fire(client):
    """Two bolt rifles wound five Intercessors four times. Red is then asked who is hit."""
    blue, red = [unit("intercessors", 10, 10, 2)], [unit("intercessors", 28, 10, 5)]
    player = Player(client, written(blue, red, points=3), typed_dice=True)
    player.do("dice", dice=[6, 1])
    until(player, "Which unit shoots")
    player.answer("B1")
    until(player, "Choose targets")
    player.submit()
    while "dice" not in player.state:
        player.answer(None)
    assert player.state["dice"]["words"] == "B1a: bolt rifle at R1a"
    while " at R1" in player.state["dice"]["words"]:
        player.do("dice", dice=[6])
    assert player.state["dice"]["words"].endswith(": Bolt rifle, wound roll")
    player.do("dice", dice=[6] * 4 + [1] * (player.state["dice"]["more"] - 4))
    until(player, "takes the attack")
    return player


def test_an_allocation_names_the_weapon_and_each_models_save(client):
    player = under_fire(client)
    told = "Bolt rifle of B1 at R1: AP -1, Damage 1 · 3 more wounds to come"
    assert player.state["question"]["about"].splitlines()[0] == told
    assert labelled(player)["Intercessor R1c"]["detail"] == "2 of 2 wounds · save 4+"


def test_each_failed_save_may_be_re_rolled_or_all_kept_at_once(client):
    (player := under_fire(client)).answer("R1a")
    assert player.state["dice"]["words"] == "R1a: Bolt rifle, save roll"
    assert player.state["dice"]["needs"] == "Needs 4+"
    player.do("dice", dice=[2])
    assert player.asked == "Intercessors R1, save roll: 2, needing 4+"
    player.answer(None)
    player.do("dice", dice=[3])
    assert "2 more wounds to come" in player.state["question"]["about"]
    player.answer(labelled(player)["Keep them all"]["answer"])
    assert "takes the attack" in player.asked
    player.answer("R1b")
    player.do("dice", dice=[1])
    player.do("dice", dice=[1])
    assert "roll" not in player.asked
    saves = [event["saved"] for event in player.record()[1:] if event["event"] == "save"]
    assert saves == [False] * 4
    assert player.state["spared"] == []


def test_a_routine_question_is_waved_away_and_asked_for_again(client):
    until(player := seated(client, [FIVE], GAUNTS, points=3), "Which unit shoots")
    assert player.trying("spare").status_code == 400
    player.answer("B1")
    until(player, "Choose targets")
    player.submit()
    until(player, " roll: ")
    assert "Command Re-roll · 1 CP" in words_in(player.sketch)
    (matter,) = player.state["question"]["routine"]
    player.do("spare", span="battle")
    while player.state["side"]["id"] == "red":
        player.do("hand-over")
    assert "roll" not in player.asked
    assert player.reload()["spared"] == [matter]
    assert not [e for e in player.record()[1:] if e.get("cost") and e["side"] == "blue"]
    assert player.do("ask-again", answer=matter)["spared"] == []


@pytest.mark.parametrize("side", [0, 1])
def test_a_roster_takes_a_sides_place(client, tmp_path, side):
    path = rostering.saved(rostering.watch(), tmp_path / "mine.rosz")
    roster = {"name": "../My list.rosz", "data": base64.b64encode(path.read_bytes()).decode()}
    asked = {"name": "40k/tomb", "side": side, "roster": roster}
    source = good(client.post("/api/armies", json=asked))
    sides = good(client.post("/api/seats", json={"name": "40k/tomb"}))["sides"]
    sides[side] = "Night Watch"
    assert good(client.post("/api/seats", json=source))["sides"] == sides
    assert Player(client, **source).asked


@pytest.mark.parametrize(
    ("name", "fault"), [("40k/tomb", "notes.ros: "), ("titanicus/duel", "no such side")]
)
def test_a_roster_that_will_not_do_is_refused_by_name(client, name, fault):
    roster = {"name": "notes.ros", "data": base64.b64encode(b"Buy glue").decode()}
    refused = client.post("/api/armies", json={"name": name, "side": 0, "roster": roster})
    assert fault in refused.json()["error"]


def test_lay_out_warns_of_bare_numbers_in_a_file_that_is_opened(client):
    text = 'version = 1\ngame = "wh40k"\nmodels = [{ id = "A", card = "boy", at = [9, 9] }]'
    opened = good(client.post("/api/bench/open", json={"file": upload("mine.toml", text)}))
    assert [note.partition(" are ")[0] for note in opened["notes"]] == [
        "Bare numbers in models[1].at"
    ]


def test_every_stratagem_is_put_in_words():
    state = load("40k/tomb").start(0)
    told = {
        name: gist(state, [e for part in (rule, *rule.choose.values()) for e in part.effects])
        for name, rule in checked().stratagems.items()
        if not rule.inert
    }
    assert told["armour-of-contempt"] == "AP worse by 1 in attacks on it"
    assert told["core/grenade"] == "6 dice: each 4+ costs a mortal wound"
    assert told["gladius/squad-tactics"] == (
        'may move D6" now (without Tactical); may move 6" now (with Tactical)'
    )
    assert all(told.values())
    assert "None" not in json.dumps(told)


def test_a_rule_that_leaves_a_mark_says_what_comes_of_it():
    state, data = load("40k/tomb").start(0), checked()
    duty = data.stratagems["gladius/only-in-death-does-duty-end"]
    assert gist_of_marks(state, duty) == "when a model is slain, fights before it is removed"
    assert (
        gist_of_marks(state, data.abilities["oath-of-moment"])
        == "re-roll hit rolls against the marked enemy"
    )


def test_each_kind_of_question_has_a_tool():
    battle, rng, asked = Battle(load("40k/tomb"), 1), random.Random(1), {}
    while decision := battle.decision:
        if decision.topic not in asked:
            asked[decision.topic] = try_the_tool(battle)
        battle.answer(decision.sample(rng))
    assert {"set-up", "move", "fire", "stratagem", "re-roll", "allocate"} <= asked.keys()
    assert asked["fire"].startswith("Choose targets for ")
