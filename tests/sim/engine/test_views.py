"""What a user's commander is shown, and the calls by which a program drives a battle."""

import copy
from random import Random

import numpy as np
import pytest

import sim

# Each has hidden models, secret orders or face-down counters; the last has transports.
SCENARIOS = ["tankhunt", "epic2/the-line", "last-bulkhead", "40k/crusade"]
TANKS = sim.load("engage-and-destroy")


class Spy:
    """It answers with its view."""

    def decide(self, decision, view):
        return view


def secrets_kept_from(side, events):
    return [event for event in events if side not in event.get("seen_by", [side])]


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_view_has_the_poses_that_the_rules_show_its_side(name):
    battle, rng = sim.Battle(sim.load(name), 3), Random(0)
    while battle.state.turn < 2:
        known = battle.view(battle.decision.side)
        poses = getattr(known, "poses", None)
        if poses is None:
            poses = {model: piece.pose for model, piece in known.pieces.items()}
        assert battle.ask(Spy()).poses == poses
        battle.answer(battle.decision.sample(rng))
    assert poses
    assert sim.scene(battle.ask(Spy()).record).poses == battle.ask(Spy()).poses


def test_a_view_has_neither_the_enemys_secrets_nor_the_seed():
    battle = sim.play("tankhunt", 3, ["random"] * 2, last_turn=0)
    while not secrets_kept_from(battle.decision.side, battle.events):
        battle.answer(battle.decision.menu[0])
    side, view = battle.decision.side, battle.ask(Spy())
    guess = view.guess(Random(1))
    assert secrets_kept_from(side, view.record.events + guess.events) == []
    assert "seed" not in view.record.header
    assert guess.seed != battle.seed


def shown(view):
    """All that is not private, by name. The guess is told by its record."""
    found = {name: getattr(view, name) for name in dir(view) if not name.startswith("_")}
    return found | {"guess": view.guess(Random(1)).record}


def test_a_view_is_the_same_whatever_the_enemy_ordered_and_the_dice_will_be():
    battle = sim.play(TANKS, 7, last_turn=0)
    side, views = battle.decision.side, []
    for seed, order in enumerate(("charge", "first-fire")):
        twin = battle.copy(dice=sim.SeededDice(seed))
        while twin.decision.side == side:
            twin.answer(order)
        assert twin.decision.topic == "order"
        views.append(shown(twin.ask(Spy())))
    assert views[0].keys() == {"turn", "scenario", "poses", "record", "guess"}
    assert views[0] == views[1]


def test_a_view_that_is_kept_learns_nothing_later():
    battle = sim.play(TANKS, 7, last_turn=0)
    view, then = battle.ask(Spy()), battle.record.seen_by(battle.decision.side)
    battle.play([sim.commander("tactician", TANKS, side) for side in TANKS.sides], last_turn=1)
    assert view.record == then
    assert view.poses == sim.scene(then).poses != battle.ask(Spy()).poses
    with pytest.raises(sim.NoSuchMomentError, match="latest view"):
        view.guess(Random(1))


@pytest.mark.parametrize("copied", [copy.copy, copy.deepcopy])
def test_pythons_own_copies_are_independent(copied):
    battle = sim.play(TANKS, 7, last_turn=0)
    before, twin = battle.record, copied(battle)
    twin.answer("charge")
    assert battle.record == before
    battle.answer("charge")
    assert battle.record == twin.record


def test_commanders_are_seated_in_order_or_by_side():
    by_side = {"rebel": "random", "imperial": "tactician"}
    one, other = (sim.play(TANKS, 1, c, last_turn=0) for c in (by_side, ["tactician", "random"]))
    assert one.record == other.record


def test_numpys_arrays_and_numbers_serve_in_an_answer():
    battle = sim.Battle(TANKS, 7)
    while battle.decision.topic != "move":
        decision = battle.decision
        assert not decision.allows(np.array([1.0, 2.0]))
        assert not decision.allows([np.array([1.0, 2.0])])
        battle.answer(np.array("advance" if decision.topic == "order" else decision.menu[0]))
    poses = battle.ask(Spy()).poses
    paths = {m: [poses[m], poses[m].ahead(1)] for m in battle.decision.facts["models"]}
    twin = battle.copy()
    battle.answer([[np.str_(model), np.array(path)] for model, path in paths.items()])
    twin.answer(list(paths.items()))
    assert battle.record == twin.record


def test_a_battle_that_ran_out_of_dice_goes_on_in_a_copy():
    whole = sim.play(TANKS, 7, last_turn=1).record
    dice = [die for event in whole.events for die in event.get("rolls", ())]
    battle, stops = sim.Battle(TANKS, 7, dice=sim.ScriptedDice(dice[:-1])), 0
    for answer in (event["answer"] for event in whole.events if event["event"] == "decided"):
        try:
            battle.answer(answer)
        except sim.OutOfDiceError:
            with pytest.raises(sim.OutOfDiceError, match="go on in its copy"):
                battle.answer(answer)
            battle, stops = battle.copy(dice=sim.ScriptedDice(dice[-1:])), stops + 1
    assert (battle.record.events, stops) == (whole.events, 1)


def test_a_loaded_scenario_serves_for_its_name():
    assert sim.scene(TANKS, seed=2).poses == sim.scene("engage-and-destroy", seed=2).poses


def test_a_records_file_serves_for_the_record(tmp_path):
    record = sim.play(TANKS, 1, last_turn=0).record
    record.write(path := tmp_path / "battle.jsonl")
    sim.report(path, tmp_path / "log.txt")
    assert (tmp_path / "log.txt").read_text("utf-8") == sim.story(str(path)) == sim.story(record)


@pytest.mark.parametrize(
    ("call", "error", "advice"),
    [
        (lambda _: sim.Battle("convoy"), TypeError, "sim.load"),
        (lambda _: sim.Battle(TANKS, dice=[6, 1]), TypeError, "ScriptedDice"),
        (lambda b: b.copy(dice=[6, 1]), TypeError, "ScriptedDice"),
        (lambda b: b.record.seen_by("rebels"), ValueError, "did you mean 'rebel'"),
        (lambda b: b.record.seen_by("rebel").seen_by("imperial"), ValueError, "rebel's copy"),
        (lambda b: sim.save(b.record, "battle.png"), TypeError, "sim.snapshot"),
        (lambda _: sim.scene(TANKS, table="map.geojson"), ValueError, "sim.load"),
        (lambda _: sim.measure("scene", 3), ValueError, "unknown model '3'"),
        (lambda b: b.guess(1), TypeError, "random.Random"),
        (lambda b: b.play(["random", "random"]), TypeError, "sim.commander"),
        (lambda b: b.play([Spy, Spy]), TypeError, "from its class"),
        (lambda b: b.play({"imperial": Spy()}), ValueError, "each side: imperial, rebel"),
        (lambda _: sim.commander(f"{__name__}:Spy", "convoy", "rebel"), ValueError, "self, rng"),
        (sim.story, TypeError, "battle.record"),
        (sim.snapshot, TypeError, "battle.record"),
        (sim.replay, TypeError, "battle.record"),
    ],
)
def test_a_likely_slip_is_told_what_to_do(call, error, advice):
    with pytest.raises(error, match=advice):
        call(sim.Battle(TANKS))
