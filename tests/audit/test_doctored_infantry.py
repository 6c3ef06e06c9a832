"""Each check on infantry fails on a record that has been doctored to break its rule."""

import pytest

from tests.audit.doctoring import (
    Event,
    adding,
    assert_caught,
    demoting,
    faults_of,
    ordering,
    record_of,
    setting,
    starting,
    walking,
)
from tests.sim.harness import Skirmish, block, raider, rhino, riding, squad, stand

HOUSE = block(30, 27, 36, 33)
"""Its rooms are at x = 31.5 and 34.5, and y = 28.5 and 31.5."""
FAR = stand(95, 55)


def march():
    """I1 walks, I2a jumps over the Rhino, and I4a falls back."""
    imperial = [stand(10, 10) + stand(10, 14), stand(10, 40, "assault"), rhino(20, 40)]
    game = Skirmish([*imperial, stand(50, 20)], [FAR, stand(20, 20)])
    game.orders(I1="advance", I2="charge", I4="fall-back")
    game.walk(I4a=[(50, 10)])
    game.walk(I2a=[(40, 40)])
    game.walk(I1a=[(18, 10)], I1b=[(18, 14)])
    game.orders()
    return game


def house():
    """I1a goes in, I2a comes out, and I3a stays in. I4 is chained only by the house."""
    imperial = [stand(29, 28.5), stand(34.5, 31.5), stand(34.5, 28.5)]
    game = Skirmish([*imperial, stand(31.5, 31.5) + stand(42, 31)], [FAR], terrain=[HOUSE])
    game.orders(I1="advance", I2="advance", I4="first-fire")
    game.walk(I1a=[(31.5, 28.5)], into="t1")
    game.walk(I2a=[(34.5, 34), (34.5, 40)])
    game.orders()
    return game


def ferry():
    """I2a boards I1a. I3a drives off with I4, and lets I4a out."""
    imperial = [
        rhino(20, 30),
        stand(15, 30),
        rhino(20, 10) + rhino(20, 14),
        riding("I3", tactical=3),
    ]
    game = Skirmish(imperial, [stand(45, 10)])
    game.orders(I1="first-fire", I2="advance", I3="advance", I4="advance")
    game.walk(I2a=[(17.95, 30)], into="I1a")
    game.move(I3a=[0, 10], I3b=[0, 10])
    game.drop("I3a", I4a=(1, 32.05, 10))
    game.orders()
    return game


def convoy():
    """Two Rhinos of different detachments drive on with I3. One is shot, and a stand gets out."""
    imperial = [rhino(20, 10), rhino(20, 14), riding("I1", "I2", tactical=4)]
    game = Skirmish(imperial, [raider(50, 10, 180)])
    game.orders(I1="advance", I2="advance", R1="first-fire")
    game.move(I1a=[0, 4])
    game.move(I2a=[0, 4])
    game.fire("R1a", SwL="I1a", dice=[6, 1, 2, 1, 6, 1])
    game.orders()
    return game


def firefight():
    """Fire between the house and the open. R1b is further off, and R2b hides."""
    imperial = [stand(14, 28.5), stand(14, 12), raider(60, 30, 180)]
    rebel = [stand(20, 10) + stand(24, 10), stand(31.5, 28.5) + stand(34.5, 28.5)]
    game = Skirmish(imperial, rebel, terrain=[HOUSE])
    game.orders(I1="first-fire", I2="advance", I3="advance", R1="advance", R2="first-fire")
    game.choose("hide", ["R2b"])
    game.fire("I1a", plasma_gun="R2a", dice=[1])
    game.fire("R2a", bolters="I1a", dice=[1])
    game.fire("I2a", bolters="R1a", dice=[4, 4])
    with game.rolling(6):  # R1 has lost its commander
        game.orders()
    return game


def panic():
    """I1 has no commander and breaks, and I2 has none and is pinned."""
    leaderless = squad(stand(20, 10) + stand(20, 13), commanders=0)
    game = Skirmish([leaderless, squad(stand(20, 40), commanders=0)], [FAR], dice=[3, 5, 2, 5])
    game.orders(I1="fall-back")
    return game


def brawl():
    """I1a overruns R1a, and I2a and I2b gang up on R2a. All make their saves, and stay engaged."""
    imperial = [rhino(10, 10), stand(20, 30) + stand(20, 33)]
    game = Skirmish(imperial, [stand(20, 10), stand(30, 31.5)])
    game.orders(I1="charge", I2="charge")
    with game.rolling(6, 6, 1, 1, 6, *[4, 4, 1, 1, 6]):
        game.move(I1a=[0, 20])
        game.choose("drive-on", "drive-on")
        game.walk(I2a=[(28, 30.4)], I2b=[(28, 32.6)])
        game.end_turn()
    game.orders(I2="advance")
    return game


def garrison():
    """R1 sets up indoors, well away from the enemy."""
    rule = {"near": "anywhere", "in_buildings": True, "from_enemy": 10}
    rebel = [{"models": {"tactical": 1}, "commanders": 1, "set_up": rule}]
    game = Skirmish([stand(10, 30)], rebel, terrain=[HOUSE])
    game.answer([(31.5, 28.5, 0)])
    return game


def storm():
    """I1a takes the house from R1a, and is buried when I2a knocks it down."""
    game = Skirmish(
        [stand(20, 28.5), raider(33, 10, 90)], [stand(31.5, 28.5), FAR], terrain=[HOUSE]
    )
    game.orders(I1="charge", I2="first-fire")
    game.walk(I1a=[(29, 28.5)])
    game.fire("I2a", SwL="t1", SwR="t1", dice=[*[6] * 8, 6, 6, 1, 1, 1])
    game.choose("occupy", ["I1a"], [5])
    return game


def siege():
    """I1a breaks in, and has hard cover from R2a. I2a shoots the defender, so I1a walks in."""
    imperial = [stand(20, 28.5), stand(31.5, 15)]
    game = Skirmish(imperial, [stand(31.5, 28.5), stand(15, 34.5)], terrain=[HOUSE])
    game.orders(I1="charge")
    with game.rolling(3, 3, 3, 3, 6):
        game.walk(I1a=[(29, 28.5)])
        game.end_turn()
    game.orders(I2="first-fire", R2="first-fire")
    game.fire("R2a", bolters="I1a", dice=[1])
    game.fire("I2a", bolters="R1a", dice=[6, 1])
    game.choose("occupy", ["I1a"])
    return game


SCENES = (march, house, ferry, convoy, firefight, panic, brawl, garrison, storm, siege)
drop = Event("placed", "I4a")
entry, exit_ = Event("placed", "I1a", turn=1), Event("placed", "I2a", turn=1)
volley, save = Event("fired", "I2a"), Event("damaged")
overrun, assault, turn_2 = Event("overran"), Event("assault"), Event("turn", turn=2)
stroll = {"model": "I2a", "order": "advance", "path": [[28, 30.4, 0], [24, 30.4, 0]]}
boarding, shift = Event("embarked", "I2a"), {"model": "I1a", "pose": [18, 7, 0], "short": True}
teeter = Event("teetered")


def loss(model, cause):
    return {"event": "removed", "model": model, "cause": cause, "destroyed": cause != "left-table"}


DOCTORED = [
    (march, "distance: I1a spends 8.0100", walking("I1a", (18.01, 10))),
    (march, "distance: I1a spends 9.0000", adding(13, 8, 14, 12, 0.5, "rubble")),
    (march, "distance: I2a spends 30.0100", walking("I2a", (40.01, 40))),
    (march, "overlap: I1a passes through new", adding(14, 10.99, 14.01, 12, height=0.91)),
    (march, "overlap: I2a passes through new", adding(30, 30, 31, 50)),
    (march, "overlap: I2a passes through I3a", setting("cards", "assault", jump_packs=False)),
    (march, "overlap: I1b passes through R2a", starting("R2a", 14, 15.9)),
    (march, "overlap: I1b stops on I1a", walking("I1b", (16.5, 10.5))),
    (march, "contact: I1b meets R2a", starting("R2a", 20, 14)),
    (march, "chain: I1 opens a gap", walking("I1b", (10, 20))),
    (march, "retreat: I4a fails", walking("I4a", (50, 16.1))),
    (march, "retreat: I4a did not", Event("moved", "I4a").is_missing()),
    (march, "distance: I1a moves twice", Event("moved", "I1b").is_repeated(model="I1a")),
    (march, "overlap: I4a stops over the edge", walking("I4a", (50, 0.9))),
    (march, "set-up: R1a is put down over the edge", starting("R1a", 99.1, 55)),
    (march, "overlap: R2a is put down on I1a", starting("R2a", 11.9, 10)),
    (march, "retreat: I1a is abandoned", turn_2.comes_after(**loss("I1a", "abandoned"))),
    (
        march,
        "retreat: I4a is given up",
        Event("moved", "I4a").is_repeated(**loss("I4a", "abandoned")),
    ),
    (march, "I1a has not reached the edge", turn_2.comes_after(**loss("I1a", "left-table"))),
    (march, "I3a is a vehicle, and disbands", turn_2.comes_after(**loss("I3a", "disbanded"))),
    (march, "I1a is shifted from where it had room", turn_2.comes_after("placed", **shift)),
    (march, "I1a is shifted off its path", turn_2.comes_after("placed", **shift)),
    (house, "building: I2a is not in it", exit_.says(out_of="new"), adding(30, 35, 33, 38)),
    (
        house,
        "I1a changes buildings",
        starting("I1a", 29, 28.5, building="new"),
        adding(27, 27, 30, 30),
    ),
    (house, "which is rubble", entry.says(building="new"), adding(60, 5, 66, 11, 0.5, "rubble")),
    (house, "and is a vehicle", lambda record: record.header["models"][0].update(kind="vehicle")),
    (ferry, "only stands ride", boarding.says(model="I3a")),
    (ferry, "it is the enemy's", boarding.says(model="R1a")),
    (ferry, "I2a, I1a: the vehicle is in stasis", boarding.finds_frozen("I1a")),
    (ferry, "I4a, I3a: the vehicle is in stasis", drop.finds_frozen("I3a")),
    (ferry, "I2a gets in and out in one turn", drop.says(model="I2a", out_of="I1a")),
    (convoy, "I3a is stunned, and moves", turn_2.comes_after("moved", **stroll | {"model": "I3a"})),
    (convoy, "save: I1a: damage dice", save.says(dice=[2, 2])),
    (firefight, "I2a fires its bolters in stasis", volley.finds_frozen("I2a")),
    (firefight, "fires at R1a, which is in stasis", volley.finds_frozen("R1a")),
    (firefight, "R1a is lost in stasis", volley.finds_frozen("R1a")),
    (
        firefight,
        "as it charges",
        ordering("I2", "charge"),
        setting("options", charging_infantry_fire=False),
    ),
    (firefight, "I2a may not snap", volley.says(snap=True)),
    (panic, "rout: I1 has 2 stands", Event("rout-test").says(dice=[5])),
    (brawl, "the stand is in stasis", overrun.finds_frozen("R1a")),
    (brawl, "vehicles overrun stands", overrun.says(model="I2a")),
    (brawl, "ram: R1a is a stand", overrun.says(event="rammed", dice=[6, 1])),
    (brawl, "each side has several", assault.says(models=[["I2a", "I2b"], ["R2a", "R1a"]])),
    (storm, "have broken in", teeter.comes_after("status", status="assaulting", models=["I1a"])),
    (storm, "collapse: nothing has hit it", Event("building-hit").is_repeated()),
    (
        storm,
        "t1 is unstable, and was not rolled for",
        teeter.is_missing(),
        Event("terrain", turn=1).is_missing(),
    ),
    (
        garrison,
        "R1a is too near a building",
        setting("sides", "rebel", "detachments", 0, "set_up", from_buildings=1),
    ),
    (house, "building: I1a did not start", starting("I1a", 28.9, 28.5)),
    (house, "building: I1a is on fall-back", ordering("I1", "fall-back")),
    (house, "which the enemy holds", starting("R1a", 34.5, 28.5, building="t1")),
    (house, "capacity: I1a shares a room with I3a", entry.says(pose=[34.5, 28.5, 0])),
    (house, "capacity: I1a has no room", entry.says(pose=[31, 28.5, 0])),
    (house, "building: I2a is not beside", exit_.says(pose=[34.5, 34.1, 0])),
    (house, "building: I2a walks through a wall", exit_.is_missing()),
    (house, "building: I1a moves, and goes in", entry.is_repeated()),
    (house, "chain: I4 has a gap of 6.1", starting("I4b", 43.1, 31)),
    (ferry, "it embarks on orders", ordering("I1", "none")),
    (ferry, "it has not reached", walking("I2a", (17.8, 30))),
    (ferry, "it carries only 1", setting("cards", "rhino", carries=1)),
    (ferry, "it disembarks on orders", ordering("I4", "first-fire")),
    (ferry, "it is not beside it", drop.says(pose=[32.2, 10, 0])),
    (ferry, "it is not aboard", drop.says(out_of="I3b")),
    (ferry, "contact: I4a disembarks against R1a", starting("R1a", 34.05, 10)),
    (convoy, "chain: I3 opens a gap", walking("I1a", (32, 10))),
    (convoy, "chain: I1 has a gap", starting("I2a", 20, 18), ordering("I1", "charge")),
    (convoy, "save: I3a has not rolled", Event("damaged", "I3a").is_missing()),
    (convoy, "save: the result for I1a is critical", save.says(dice=[4])),
    (convoy, "I3a is owed an event: bailed", Event("placed", "I3a").is_missing()),
    (convoy, "it is not beside it", Event("placed", "I3a").says(pose=[10, 10, 0])),
    (firefight, "on advance orders", setting("weapons", "bolters", weight="heavy")),
    (firefight, "plasma-gun without power", ordering("I1", "advance")),
    (firefight, "weapon: I2a bolters cannot harm", volley.says(target="I3a")),
    (firefight, "closest: I2a fires at R1a, and can see R1b", starting("R1b", 17.5, 14)),
    (firefight, "sight: I1a plasma-gun at R2a", Event("status").says(models=["R2a"])),
    (firefight, "sight: R2a bolters at I1a", Event("status").says(models=["R2a"])),
    (firefight, "sight: I1a plasma-gun at R2a", adding(20, 25, 21, 32)),
    (firefight, "hiding: R1a may not hide", Event("status").says(models=["R1a"])),
    (firefight, "at R2a: it needs 7, not 6", Event("fired", "I1a").says(needs=6)),
    (firefight, "at I1a: it needs 6, not 5", Event("fired", "R2a").says(needs=5)),
    (firefight, "at R1a: it needs 5, not 4", ordering("R1", "first-fire")),
    (firefight, "at R1a: it needs 6, not 4", adding(19.9, 9.9, 21, 11, 0.5, "rubble")),
    (firefight, "cover: I2a bolters at R1a: it is in", adding(18, 7, 18.5, 10.5, 0.6, "wall")),
    (firefight, "save: R1a needs 5+", save.says(needs=4)),
    (firefight, "save: the result for R1a is saved", save.says(saves=[5])),
    (firefight, "loss: R1a should have been", Event("removed").is_missing()),
    (firefight, "loss: R1b is shot", Event("removed").is_repeated(model="R1b")),
    (panic, "morale: I1 scores 2: pinned", Event("morale").says(dice=[4])),
    (panic, "morale: I1 scores 2: pinned", adding(15, 5, 25, 20, 0.5, "rubble")),
    (panic, "morale: I2 has taken no test", Event("morale", detachment="I2").is_missing()),
    (panic, "morale: I2 is shaken", ordering("I2", "advance")),
    (panic, "morale: R1 is not due", Event("morale").says(detachment="R1")),
    (panic, "rout: I1 is owed", Event("rout-test").is_missing()),
    (panic, "loss: I1a should have been removed as routed", Event("rout-test").says(dice=[2, 2])),
    (brawl, "overrun: the scores are [15, 4]", demoting("R1a")),
    (brawl, "it has no charge orders", ordering("I1", "advance")),
    (brawl, "the stand is not in the open", adding(19.9, 9.9, 20.1, 10.1, 0.5, "rubble")),
    (brawl, "they are not in contact", starting("R1a", 20.1, 10)),
    (brawl, "overlap: I1a passes through R1a", overrun.is_missing()),
    (brawl, "overrun: I1a overruns R1a twice", overrun.is_repeated()),
    (brawl, "assault: R2a is not engaged with I2b", walking("I2b", (27.9, 32.6))),
    (brawl, "assault: I2b was engaged", assault.says(models=[["I2a"], ["R2a"]])),
    (brawl, "assault: the factors come to [6, 3]", demoting("I2a")),
    (brawl, "has already fought", assault.is_repeated()),
    (brawl, "save: nothing has harmed I2b", Event("damaged", "R2a").says(model="I2b")),
    (brawl, "orders: I2a, I2b in close combat", ordering("I2", "first-fire", turn=2)),
    (brawl, "pinning: I2a", Event("revealed", turn=2).comes_after("moved", **stroll)),
    (garrison, "set-up: R1a is not in a building", starting("R1a", 50, 30, building=None)),
    (garrison, "set-up: R1a is too near I1a", starting("I1a", 20, 30)),
    (garrison, "set-up: R1a is in the objective", setting(objective="t1")),
    (garrison, "which is off its zone", Event("zone").says(outline=[[90, 30]], radius=9)),
    (storm, "contact: I1a meets t1", ordering("I1", "advance")),
    (storm, "assault: I1a has charged no", walking("I1a", (28, 28.5))),
    (storm, "assault: the factors come to [2, 3]", assault.says(factors=[{"": 4}, {"": 3}])),
    (storm, "building: I1a has not stormed", Event("status", status="assaulting").is_missing()),
    (storm, "needs: I2a SwL at t1", Event("bombarded").says(needs=4)),
    (storm, "t1 has 2 hits and 1 criticals", Event("building-hit").says(dice=[6, 3])),
    (storm, "collapse: t1 falls: False", Event("teetered").says(dice=[4])),
    (storm, "collapse: t1 is not due", setting(objective="t1")),
    (storm, "collapse: nothing has turned t1", Event("teetered").is_missing()),
    (storm, "collapse: t1 is owed", Event("terrain", turn=1).is_missing()),
    (storm, "loss: I1a should have been removed as buried", Event("removed", "I1a").is_missing()),
]


@pytest.mark.parametrize("scene", SCENES)
def test_the_honest_record_passes(scene):
    assert faults_of(record_of(scene)) == []


@pytest.mark.parametrize("case", DOCTORED, ids=lambda case: f"{case[0].__name__}: {case[1]}")
def test_a_doctored_record_fails(case):
    assert_caught(*case)


def test_a_stand_is_seen_only_through_its_own_outer_walls():
    behind = Event("placed", "R2a").says(pose=[34.5, 31.5, 0])
    faults = "\n".join(faults_of(record_of(firefight), behind))
    assert "sight: I1a plasma-gun at R2a" in faults
    assert "sight: R2a bolters at I1a" in faults


@pytest.mark.parametrize("status", ["disembarked", "stunned"])
def test_a_stand_that_has_just_got_out_may_not_fire(status):
    scene, model, words = {
        "disembarked": (ferry, "I4a", "in the turn that it disembarks"),
        "stunned": (convoy, "I3a", "just out of a wreck"),
    }[status]
    shot = volley.within(record_of(firefight)) | {"model": model, "mount": "plasma-gun"}
    assert_caught(scene, words, turn_2.comes_after(**shot))


def test_a_stand_in_close_combat_may_not_fire():
    shot = volley.within(record_of(firefight))
    faults = faults_of(record_of(brawl), assault.comes_after(**shot))
    assert "engaged: I2a fires in close combat with R2a" in "\n".join(faults)
