"""Battles: who is shown what, real dice, and keeping them."""

import json

import pytest

import sim
from tests.web.players import TANKS, Player, client_for, controls_in, good


def replays(player):
    header, *events = player.record()
    return sim.replay(sim.Record(header, events)) is None


def to_first_shot(player):
    """Both sides stand on first fire orders, and the first firer's volley is ready."""
    player.answer("first-fire", "first-fire")
    if player.asked == "Who fires next?":
        player.answer("B1a")
    assert player.asked == "Choose targets for B1a"


def test_a_finished_battle_saves_a_record_that_replays(client):
    player = Player(client, TANKS, seats=[None, "tactician"])
    assert "result" in player.do("hand-over", span="battle")
    assert player.record()[0]["seed"] == 1
    assert replays(player)
    [listed] = good(client.get("/api/battles"))
    assert (listed["finished"], listed["status"]) == (True, player.state["result"])


def test_the_tactician_gives_the_battle_back_after_a_turn(client):
    player = Player(client, name="space-marine/engage-and-destroy", seats=[None, "random"])
    assert player.state["turn"] == "Set-up"
    assert player.do("hand-over", span="turn")["turn"] == "Turn 1"
    assert player.asked == "Give I1 its orders"
    player.do("hand-over", span="decision")
    assert player.asked == "Give I2 its orders"


def test_an_illegal_answer_names_its_rule_and_amount_and_changes_nothing(client):
    player = Player(client, TANKS)
    player.answer("advance", "advance")
    refused = player.trying("answer", answer=[["B1a", [[20, 10, 90], [20, 27, 90]]]]).json()
    assert refused["rule"] == "Movement Segments"
    assert refused["fault"] == "B1a moves 17.00 cm, limit 16 cm"
    player.answer([])
    assert player.asked.startswith("Move R1")


def test_a_second_click_does_not_answer_the_next_question(client):
    player = Player(client, TANKS)
    assert player.trying("answer", answer="charge").status_code == 200
    assert player.trying("answer", answer="charge").status_code == 409
    assert player.reload()["question"]["words"] == "Give R1 its orders"


def test_a_battle_survives_a_restart_with_the_same_dice_to_come(client, tmp_path):
    players = [Player(client, TANKS), Player(client, TANKS)]
    for player in players:
        to_first_shot(player)
    players[0].client = client_for(tmp_path / "battles")
    players[0].reload()
    for player in players:
        player.submit()
    assert players[0].record() == players[1].record()
    assert any(event.get("event") == "fired" for event in players[0].record())


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ('"version":1,"name"', '"version":2,"name"', "version 1, not 2"),
        ('"log"', '"log":7,"was"', "is damaged"),
        ('"answer":"charge"', '"answer":"dig-in"', "cannot be resumed"),
    ],
)
def test_a_file_that_cannot_be_resumed_says_why_and_is_kept(client, tmp_path, old, new, error):
    player = Player(client, TANKS)
    player.answer("charge")
    kept = tmp_path / "battles" / f"{player.id}.json"
    kept.write_text(spoilt := kept.read_text().replace(old, new))
    again = client_for(kept.parent)
    assert error in again.get(player.address).json()["error"]
    assert len(good(again.get("/api/battles"))) == 1
    assert kept.read_text() == spoilt
    good(again.delete(player.address))
    assert list(kept.parent.iterdir()) == []


def all_that_is_sent(player):
    """Without the names that are drawn at random."""
    state = {key: value for key, value in player.reload().items() if key not in ("ticket", "has")}
    listed = [each for each in good(player.client.get("/api/battles")) if each["id"] == player.id]
    film = good(player.client.get(f"{player.address}/film"))
    return [state, film, player.record(), listed[0] | {"id": ""}]


def test_two_people_see_nothing_of_each_others_orders_or_of_the_seed(client):
    seen = []
    for seed, order in ((11, "charge"), (12, "fall-back")):
        player = Player(client, TANKS, open_play=False, seed=seed)
        assert player.state["hand_over"]
        assert "sketch" not in player.state
        assert player.trying("answer", answer=order).status_code == 400
        player.do("take-screen")
        player.answer(order)
        assert player.state["side"]["id"] == "red"
        passed = player.state["film"]
        assert player.trying("undo").status_code == 400
        between = all_that_is_sent(player)
        taken = player.do("take-screen") | {"ticket": "", "has": ""}
        assert player.asked == "Give R1 its orders"
        seen.append([passed, between, taken, player.record()])
    assert seen[0] == seen[1]
    assert "charge" not in json.dumps(seen[0][1][2][1:])


def test_a_side_is_shown_its_own_secrets_until_the_page_is_opened_afresh(client):
    player = Player(
        client,
        TANKS.replace(
            "at = [[20, 10, 90], [25, 10, 90]]",
            "at = [[20, 10, 90], [25, 10, 90]] }, { models = { rhino = 1 }, at = [[70, 10, 90]]",
        ),
        open_play=False,
    )
    player.do("take-screen")
    player.answer("charge")
    assert [tag["text"] for tag in player.sketch["tags"]] == ["charge"]
    assert len(player.state["secrets"]) == 1
    assert player.reload()["secrets"] == []
    assert "question" not in player.state


def test_a_commanders_secrets_are_not_sent(client, tmp_path):
    text = TANKS.replace('first_player = "blue"', 'first_player = "red"')
    seen = []
    for order in ("charge", "first-fire"):
        player = Player(client, text, open_play=False, seats=[None, None])
        player.do("take-screen")
        assert player.asked == "Give R1 its orders"
        player.answer(order)
        # From here on the computer has the side that has just given its orders.
        folder = tmp_path / "battles"
        kept = folder / f"{player.id}.json"
        kept.write_text(kept.read_text().replace('"red":null', '"red":"tactician"'))
        player.client = client_for(folder)
        seen.append(all_that_is_sent(player))
        assert player.asked == "Give B1 its orders"
    assert seen[0] == seen[1]
    assert "seed" not in seen[0][2][0]


def test_real_dice_are_asked_for_by_purpose_and_can_be_taken_back(client, tmp_path):
    player = Player(client, TANKS, typed_dice=True)
    to_first_shot(player)
    player.submit()
    wanted = player.state["dice"]
    assert (wanted["words"], wanted["more"], wanted["typed"]) == ("B1a: las cannon at R1a", 2, [])
    assert player.trying("answer", answer=[]).status_code == 400
    assert player.trying("dice", dice=[7]).status_code == 422
    assert player.do("dice", dice=[6])["dice"] | {"typed": [], "more": 2} == wanted
    player.client = client_for(tmp_path / "battles")
    assert player.reload()["dice"]["typed"] == [6]
    assert "rolls 6, 1: 1 hit" in player.do("dice", dice=[1])["dice"]["so_far"][-1]
    player.do("undo")
    assert player.do("undo")["dice"] == wanted
    assert "more than" in player.trying("dice", dice=[1] * 30).json()["error"]
    while "dice" in player.state:
        player.do("dice", dice=[1])
    rolls = [die for event in player.record() for die in event.get("rolls", ())]
    assert set(rolls) == {1}
    assert replays(player)


def test_a_whole_battle_can_be_entered_with_real_dice(client):
    """The first dice are wanted before any decision, for the roll-off."""
    player = Player(
        client,
        TANKS.replace('first_player = "blue"', ""),
        typed_dice=True,
        seats=[None, "tactician"],
    )
    assert player.state["dice"]["words"] == "Roll-off"
    assert player.state["dice"]["needs"] == "First 1 die for blue, then 1 die for red"
    typed, dice = [], sim.SeededDice(4)
    while "result" not in player.state:
        if "dice" in player.state:
            typed.append(dice.roll())
            player.do("dice", dice=typed[-1:])
        else:
            player.do("hand-over", span="battle")
    assert [die for event in player.record() for die in event.get("rolls", ())] == typed
    assert replays(player)
    header, *events = player.record()
    assert sim.story(sim.Record(header, events)).splitlines()[1] == "mine.toml, with real dice"


@pytest.mark.parametrize(
    ("seats", "told"), [([None, "tactician"], True), (["tactician", None], False)]
)
def test_what_a_secret_roll_is_for_is_told_only_to_its_side(client, seats, told):
    player = Player(client, name="space-hulk/scorched-vault", seats=seats, typed_dice=True)
    while "dice" not in player.state:
        player.do("hand-over")
    assert player.state["dice"]["words"].lower().endswith("command points") == told
    assert told or player.state["dice"]["words"] == "The next roll"


def test_open_play_can_take_back_an_answer_or_a_concession(client):
    player = Player(client, TANKS)
    player.answer("charge")
    assert player.do("concede")["result"].startswith("Victory for Blue")
    player.do("undo")
    assert player.asked == "Give R1 its orders"
    assert player.do("undo")["undo"] is None
    assert [c["words"] for c in controls_in(player.sketch)][1:3] == ["First fire", "Advance"]


def test_a_page_is_sent_only_the_film_that_it_lacks(client):
    player = Player(client, TANKS)
    steps = list(player.state["film"]["steps"])
    for answer in ("advance", "advance", [["B1a", [[20, 10, 90], [20, 12, 90]]]]):
        steps += [
            step for reel in player.do("answer", answer=answer)["reels"] for step in reel["steps"]
        ]
    assert steps[-1]["title"] == "B1 moves"
    assert steps == player.reload()["film"]["steps"]
