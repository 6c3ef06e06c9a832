"""Films: what they show and when, checked against the records that they are made from."""

import copy
import json

import pytest

import sim
from sim.engine.records import Record
from sim.render import Film
from terrain import FileError
from tests.render.battles import end_of, lines, poses_at, shots, skirmish, sprites_at, stranger
from tests.render.scenes import armies, event, fired, marker, model, moved, record, removed


def last_tallies(film, time=float("inf")):
    tallies = [each for step in film["steps"] for each in step["tallies"] if each["at"] <= time]
    rows = {row["detachment"]: row for each in tallies for row in each["rows"]}
    return rows, {score["side"]: score for each in tallies for score in each["scores"]}


def fill_of(film, sprite, part=0):
    return film["inks"][film["figures"][sprite["figure"]][part]["ink"]]["fill"]


def test_a_model_drives_each_run_and_pivot_of_its_path_in_turn():
    film = Film.of(skirmish())
    [step] = [step for step in film["steps"] if step["title"] == "A moves"]
    seen = [poses_at(film, time)["a1"] for time in range(step["start"], step["end"], 10)]
    legs = []
    for x, y, facing in seen:
        east, pivot = (y, facing) == (10, 0) and 10 <= x < 30, (x, y) == (30, 10)
        north = (x, facing) == (30, 90) and 10 < y <= 30
        legs.append([east, pivot, north].index(True))
    assert legs == sorted(legs)
    assert any(30 < facing < 60 for _, _, facing in seen)
    assert seen[-1] == [30, 30, 90]


def test_a_pivot_goes_the_short_way_round():
    film = Film.of(record([(model("a"), [9, 9, 350])], [moved(1, "a", [9, 9, 350], [9, 9, 10])]))
    facings = {round(poses_at(film, time)["a"][2]) % 360 for time in range(1, end_of(film), 5)}
    assert facings == {*range(350, 360), *range(11)}


def test_a_detachment_sets_off_together():
    film = Film.of(skirmish())
    [step] = [step for step in film["steps"] if step["title"] == "A moves"]
    poses = poses_at(film, step["start"] + 100)
    assert 10 < poses["a1"][0] < 30
    assert 10 < poses["a2"][0] < 20


def test_two_hundred_models_move_in_seconds():
    battle = armies(200)
    starts = sorted(battle.events, key=lambda each: each["model"])
    for each in starts:
        x, y, facing = each["pose"]
        battle.events.append(moved(1, each["model"], [x, y, facing], [x + 2, y, facing]))
    film = Film.of(battle, 1)
    assert [step["title"] for step in film["steps"]] == ["Turn 1", "Moves of blue", "Moves of red"]
    assert end_of(film) - film["steps"][0]["start"] < 3000


def test_snap_fire_finds_its_target_part_way_and_the_loss_follows_the_shot():
    placed = [
        (model("a"), [10, 10, 0]),
        (model("b"), [10, 20, 0]),
        (model("z", "red"), [20, 50, 0]),
    ]
    events = [
        moved(1, "a", [10, 10, 0], [20, 10, 0]),
        fired(1, "z", "a", [20, 49], snap=True),
        moved(1, "a", [20, 10, 0], [40, 10, 0]),
        moved(1, "b", [10, 20, 0], [25, 20, 0]),
        fired(1, "z", "b", [20, 49], 1, snap=True),
        removed(1, "b"),
    ]
    film = Film.of(record(placed, events))
    miss, hit = shots(film)
    [loss] = [line for line in lines(film) if line.get("loss")]
    assert [step["title"] for step in film["steps"]] == ["Set-up", "Turn 1", "blue moves"]
    assert miss["done"] < hit["at"] < hit["done"] < loss["at"]
    assert poses_at(film, miss["at"])["a"] == poses_at(film, miss["done"])["a"] == [20, 10, 0]
    assert poses_at(film, loss["at"] - 1)["b"] == [25, 20, 0]
    assert "b" not in poses_at(film, loss["at"])
    left = [last_tallies(film, loss["at"] + lag)[1]["blue"]["left"] for lag in (-1, 0)]
    assert left == [2, 1]


@pytest.mark.parametrize(("name", "turns"), [("firestorm", 2), ("engage-and-destroy-titans", 4)])
def test_a_real_battle_stands_as_its_record_says_at_every_shot_and_turn(name, turns):
    battle = sim.play(name, 1, last_turn=turns).record
    film = json.loads(json.dumps(Film.of(battle), allow_nan=False))
    told = iter(shots(film))
    poses, at_ends, checked = {}, {}, 0
    for each in battle.events:
        if each["event"] in ("placed", "moved"):
            x, y, facing = each.get("pose") or each["path"][-1]
            poses[each["model"]] = pytest.approx([x, y, facing % 360], abs=2e-3)
        elif each["event"] in ("removed", "embarked"):
            poses.pop(each["model"], None)
        elif "hits" in each:
            line = next(told)
            shown = poses_at(film, line["done"])
            assert [die["face"] for die in line["shot"]["dice"]] == each["dice"]
            for involved in {each["model"], each["target"]} & poses.keys():
                assert shown[involved] == poses[involved], line["text"]
                checked += 1
        at_ends[each["turn"]] = dict(poses)
    assert checked > 10
    for turn, expected in at_ends.items():
        assert poses_at(film, end_of(film, turn)) == expected
    times = [cue["at"] for step in film["steps"] for cue in step["cues"]]
    assert times == sorted(times)


def test_a_shot_is_set_out_with_its_ruling():
    ruling = {"verdict": "in cover", "in_the_way": ["b1"], "bands": [30, 60], "band": 1}
    ruling |= {"modifiers": {"first fire": 1, "cover": -2}, "kill": 0.25, "further": [6]}
    battle = skirmish()
    battle.events[-3] |= ruling
    shot = shots(Film.of(battle))[1]["shot"]
    assert (shot["title"], shot["needs"], shot["outcome"]) == ("a1 at z1", "5+", "1 hit")
    assert dict(shot["facts"]) == {
        "Range": "47.5 cm, within 60",
        "Target": "in cover",
        "In the way": "b1",
        "Chance to kill": "25.0%",
    }
    assert shot["modifiers"] == [["first fire", "+1"], ["cover", "-2"]]
    assert shot["dice"] == [{"face": 5, "hit": True}, {"face": 3, "hit": False}]
    # From the back of one hull to the back of the other.
    assert shot["bounds"] == [29, 28.5, 81.5, 31.5]


def test_no_die_is_marked_as_a_hit_that_the_game_did_not_count():
    battle = skirmish()
    battle.events[-3] |= {"needs": 1, "dice": [1], "hits": 0}
    assert shots(Film.of(battle))[1]["shot"]["dice"] == [{"face": 1, "hit": False}]


def test_a_turns_shots_and_trails_go_when_the_next_begins():
    film = Film.of(skirmish())
    for turn in (1, 2):
        sprites = sprites_at(film, end_of(film, turn)).values()
        assert {each["shot"] for each in sprites if "shot" in each} == {turn - 1}


def test_an_unknown_game_is_drawn_and_told():
    film = Film.of(stranger())
    sprites, (rows, scores) = sprites_at(film, end_of(film)), last_tallies(film)
    keys = {key["words"].split(",")[0]: key for key in film["legend"]}
    assert {"razor-wire", "stronghold", "objective", "wind blast", "dug in"} <= keys.keys()
    strangers = ("objective", "warding", "wind blast", "dug in", "ablaze")
    assert len({fill_of(film, keys[name])[:7] for name in strangers}) == len(strangers)
    assert fill_of(film, sprites["model/tank"], -1) == fill_of(film, keys["ablaze"])
    assert sprites["model/flier"]["label"]["text"] == "flier ↑12"
    assert sprites["marker/objective-1"]["about"].endswith("blue")
    assert [frame[1:3] for frame in sprites["marker/wind-blast-1"]["track"]] == [[40, 20], [46, 22]]
    assert rows["T"]["notes"] == "shields: 2 · fires: 3 · overwatch"
    assert (scores["blue"]["points"], scores["red"]["points"], scores["red"]["left"]) == (5, 0, 2)
    assert [line["shot"]["title"] for line in shots(film)] == [
        "titan at s1",
        "titan at s2",
        "tank at titan",
    ]
    assert {each["shot"] for each in sprites.values() if "shot" in each} == {0, 1, 2}
    assert film["steps"][-1]["result"] == "A draw."


def test_a_piece_changes_when_its_event_comes_and_the_rest_keep_their_looks():
    film = Film.of(stranger())

    def hatchings(time):
        """By the left edge of each piece."""
        ground = [s for key, s in sprites_at(film, time).items() if key.startswith("ground/")]
        shapes = [shape for each in ground for shape in film["figures"][each["figure"]]]
        inks = {min(line[::2]): film["inks"][s["ink"]] for s in shapes for line in s["lines"]}
        return {left: ink["hatch"] for left, ink in inks.items() if ink["hatch"]}

    bunker, crater, before = 61.4, 24.9, hatchings(1)
    assert hatchings(shots(film)[-1]["done"]) == before
    assert before != hatchings(end_of(film)) == before | {bunker: before[crater]}


def test_a_sides_copy_holds_nothing_of_the_others_secrets():
    def film_with(order, x):
        secrets = [
            event("ordered", detachment="Z", order=order, seen_by=["red"], text=order),
            event("placed", model="z2", pose=[x, 5, 0], seen_by=["red"]),
            event("plotted", text="Our own secret", dice=[1], seen_by=["blue"]),
        ]
        battle = skirmish()
        battle.header["seed"], battle.events[5:5] = x, secrets
        # A copy that still has the other side's lines in it must not show them either.
        careless = Record(battle.header | {"seen_by": "blue"}, battle.events)
        assert Film.of(careless) == Film.of(battle.seen_by("blue"))
        return Film.of(battle), Film.of(careless)

    (whole, seen), (other_whole, other_seen) = film_with("charge", 11), film_with("advance", 22)
    assert seen == other_seen
    assert whole != other_whole
    assert "secret" not in json.dumps([whole, seen])


def test_extending_adds_to_a_film_and_changes_nothing_in_it():
    battle = stranger()
    film = Film(Record(battle.header, []))
    built = copy.deepcopy(film.to_json())
    for each in battle.events:
        reel = copy.deepcopy(film.extend([each]))
        assert not reel["figures"].keys() & built["figures"].keys()
        built["inks"] |= reel["inks"]
        built["figures"] |= reel["figures"]
        built["legend"] += reel["legend"]
        built["steps"] += reel["steps"]
    assert built == film.to_json()
    whole = Film.of(battle)
    assert [line["text"] for line in lines(built)] == [line["text"] for line in lines(whole)]
    assert poses_at(built, end_of(built)) == poses_at(whole, end_of(whole))
    assert film.extend([event("decided", side="red", topic="order", answer=1)])["steps"] == []


def test_one_turn_starts_from_where_the_last_left_off():
    film = Film.of(skirmish(), 2)
    start = film["steps"][0]["start"] + 1
    assert {step["turn"] for step in film["steps"]} == {2}
    assert poses_at(film, start)["a1"] == [30, 30, 90]
    assert last_tallies(film, start)[1]["red"]["left"] == 2
    assert {each.get("figure") for each in sprites_at(film, start).values()} <= {
        None,
        *film["figures"],
    }
    with pytest.raises(sim.NoSuchMomentError, match="no turn 3: the record has 0 to 2"):
        Film.of(skirmish(), 3)


def test_events_that_are_only_words_are_told_one_after_another():
    film = Film.of(record([], [event("omen", text=f"Omen {n}") for n in range(4)]))
    times = [line["at"] for line in lines(film)]
    assert times == sorted(set(times))
    assert len(times) == 4


def test_a_turn_with_no_events_still_has_its_table():
    battle = record([(model("a"), [9, 9, 0])], [moved(3, "a", [9, 9, 0], [19, 9, 0])])
    film = Film.of(battle, 2)
    assert poses_at(film, end_of(film)) == {"a": [9, 9, 0]}


def test_an_event_that_can_be_neither_drawn_nor_told_is_named():
    with pytest.raises(FileError, match="line 2 of the record: the key 'pose' is missing"):
        Film(record([], [event("template", model="a", outline=[[0, 0]])]))


def test_a_march_opens_its_own_move_and_an_aim_its_own_fire():
    cast = [(model("a", detachment="A"), [9, 9, 0]), (model("b", detachment="B"), [9, 29, 0])]
    aim = {"battery": ["a"], "weapon": "gun", "aim": [40, 9], "impact": [40, 9]}
    events = [
        event("marched", 1, detachment="A", text="A goes."),
        moved(1, "a", [9, 9, 0], [19, 9, 0]),
        event("marched", 1, detachment="B", text="B goes."),
        moved(1, "b", [9, 29, 0], [19, 29, 0]),
        event("aimed", 1, model="a", **aim, text="a aims."),
    ]
    steps = Film.of(record(cast, events))["steps"][2:]
    told = [(step["title"], [line["text"] for line in step["lines"]]) for step in steps]
    assert told == [("A moves", ["A goes."]), ("B moves", ["B goes."]), ("A fires", ["a aims."])]


def test_a_set_up_with_no_words_takes_a_line_for_each_detachment():
    cast = [(model(name, detachment="A"), [9, y, 0]) for name, y in (("a", 9), ("b", 19))]
    left = event("placed", 1, model="b", pose=[9, 12, 0], out_of="a")
    told = [line["text"] for line in lines(Film.of(record(cast, [left])))]
    assert told == ["A sets up by (9.0, 9.0).", "b gets out of a."]


def test_a_bomb_lies_on_the_table_until_the_step_of_its_burst():
    burst = {"outline": [[0, 0]], "radius": 3, "pose": [15, 9, 0], "under": [], "text": "Boom."}
    events = [
        moved(1, "a", [9, 9, 0], [19, 9, 0]),
        marker("bomb-1", 15, 9),
        event("marker-removed", marker="bomb-1"),
        event("template", model="a", weapon="bombs", **burst),
    ]
    *_, move, fire = Film.of(record([(model("a"), [9, 9, 0])], events))["steps"]
    for step, lies in ((move, [True]), (fire, [False])):
        assert [bool(c["sprite"]) for c in step["cues"] if c["key"] == "marker/bomb-1"] == lies
