"""Each check on the advanced game fails on a record that has been doctored to break its rule."""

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
from tests.sim.epic1.advanced.staging import fire, hidden, idle_turn, ready, rhinos, set_up, stands
from tests.sim.harness import Skirmish, armed, block, model, raider, rhino, squad, stand

HEROICS = {"heroics": True, "elite": True, "regrouping": True}


def dash():
    """I1 goes on the double, and I2 is up and at R1a, with a cry of "Charge!" from R1a."""
    game = Skirmish([stand(10, 10), stand(20, 30)], [stand(28, 30)], options=HEROICS)
    game.orders(I1="advance", I2="advance")
    game.choose("heroics", ("I1a", "on-the-double"), [4, 4], "I1")
    game.walk(I1a=[(26, 10)])
    game.choose("heroics", ("I2a", "up-and-at-em"), [4, 4], "I2")
    game.walk(I2a=[(26, 30)])
    game.choose("heroics", ("R1a", "charge"), [4, 4, 1, 1, 6, 6, 6], "R1")
    return game


def frenzy():
    """An elite stand fires twice, and R1a takes out the Rhino that runs it down."""
    imperial = [squad(stand(10, 10), elite=True), rhino(10, 40)]
    game = Skirmish(imperial, [stand(20, 40), stand(20, 10)], options=HEROICS)
    game.orders(I1="first-fire", I2="charge")
    game.move(I2a=[0, 20])
    with game.rolling(4, 4, 6, 6, 1, 1, 6, 1):
        game.choose("heroics", ("R1a", "takeout"))
    game.choose("heroics", ("I1a", "fire-fire-fire"), [3, 4], "I1")
    game.fire("I1a", bolters="R2a", dice=[1])
    game.fire("I1a", bolters="R2a", dice=[2])
    return game


def rally():
    """I1 loses two stands, and gets one back in a quiet turn behind a wall."""
    file = stand(10, 30) + stand(10, 33) + stand(10, 45) + stand(10, 48)
    options = {"regrouping": True}
    game = Skirmish([file], [raider(60, 30, 180)], terrain=[block(30, 5, 31, 55)], options=options)
    game.answer(["I1c", "I1d"])
    game.orders()
    game.choose("regroup", "I1c")
    return game


def ambush():
    """I1a drives up to R1's counter, and I2a shells a dummy."""
    imperial = [raider(35, 30), model("mortar", 30, 5), stand(60, 49)]
    cards = {"mortar": armed("macro-cannon Tt")}
    game = set_up(imperial, [hidden()], [(60, 30), (60, 5), (90, 55)], cards=cards)
    game.orders(I1="advance", I2="advance")
    game.move(I1a=[0, 14])
    game.answer([(60, 30, 0), (60, 33, 0)])
    game.choose("fire", [("Tt", None, "counter-2")], [6, 6], "I2a")
    game.orders()
    return game


def barrage():
    """It deviates 3 cm back towards the caller, on to R1a. The second circle takes in R2a."""
    game = ready("heavy-barrage", [rhinos(57, 30), stands(63, 31.5)])
    fire(game, (60, 30), 1, 1, 1, 2, 4, 1, 1, 1)
    return game


def haywire():
    game = ready("haywire-missile", [rhinos(60, 30)])
    fire(game, (60, 30), 4)
    return game


def smoke():
    """A cloud falls beside I2a's line of fire, and lasts."""
    game = ready("blind-missile", [rhinos(70, 10)], imperial=[raider(40, 10) + raider(40, 5)])
    fire(game, (55, 20), 4, points=[(55, 16)])
    with game.rolling(2, 1, 1):
        game.orders(I2="advance")
        game.fire("I2a", SwL="R1a")
        game.end_turn()
    return game


def stasis():
    """It holds R1a, and drifts west until it meets R2a."""
    game = ready("stasis-missile", [rhinos(60, 30), stands(50, 30)])
    fire(game, (60, 30), 4)
    idle_turn(game, 5, 1, 6, 6)
    return game


def vortex():
    """It drifts west, over R1a and on to a house."""
    game = ready("vortex-missile", [rhinos(54, 30)], terrain=[block(44, 32, 50, 38)])
    fire(game, (60, 30), 4, 5, 1, 6, 6)
    return game


def minefield():
    """R1a sets off a live mine, which takes R2a with it."""
    game = ready(
        "mine-dispenser", [rhinos(70, 30), stands(60, 24)], options={"may_break_chain": True}
    )
    fire(game, (60, 30), 4, points=[(60, 30), (60, 35.5), (55, 30), (56, 33)])
    idle_turn(game)
    game.orders(R1="advance")
    game.move(R1a=[0, 8])
    game.end_turn()
    return game


SCENES = (dash, frenzy, rally, ambush, barrage, haywire, smoke, stasis, vortex, minefield)
double, regroup = Event("heroics", "I1a"), Event("placed", "I1c", turn=1)
flip, second = Event("marker-removed", marker="counter-1"), Event("placed", "R1b")
call, aim, strike = Event("called"), Event("supported"), Event("struck")
circle, laid, rolled = Event("template", template="burst"), Event("marker"), Event("marker", turn=3)
drift = Event("marker", rolls=[5, 1, 6, 6])
stroll = {"model": "R1a", "order": "advance", "path": [[60, 30, 180], [58, 30, 180]]}
failed_rally = {"model": "I1a", "action": "rally-to-me", "dice": [2, 2], "result": "failure"}


def without_the_ambushers(record):
    names = ("R1", "R1a", "R1b")
    record.events[:] = [
        e for e in record.events if e.get("model", e.get("detachment")) not in names
    ]


DOCTORED = [
    (dash, "distance: I1a spends 16.0000", double.says(dice=[3, 4], result="failure")),
    (dash, "contact: I2a meets R1a", Event("heroics", "I2a").says(dice=[3, 4], result="failure")),
    (dash, "and 7 is failure", double.says(dice=[3, 4])),
    (dash, "and has no commander", demoting("I1a")),
    (dash, "on charge orders", ordering("I1", "charge")),
    (dash, "has had its one action", double.is_repeated()),
    (dash, "the rule is not in use", setting("options", heroics=False)),
    (dash, "after its detachment has begun", Event("heroics", "I2a").says(model="I1a")),
    (dash, "and is not engaged", walking("I2a", (25, 30))),
    (dash, "the factors come to [3, 3]", Event("heroics", "R1a").is_missing()),
    (
        dash,
        "the factors come to [3, 1]",
        Event("heroics", "R1a").says(dice=[1, 2], result="disaster"),
    ),
    (frenzy, "I1a bolters fires again", Event("heroics", "I1a").is_missing()),
    (frenzy, "it needs 3, not 4", Event("fired").says(needs=4)),
    (frenzy, "save: nothing has harmed I2a", Event("heroics", "R1a").is_missing()),
    (frenzy, "R1a had nothing to take out", Event("overran").is_missing()),
    (rally, "on advance orders", ordering("I1", "advance")),
    (rally, "with R1a 23.90 cm from I1a", starting("R1a", 36.2, 30)),
    (rally, "and R1a can see I1a", starting("R1a", 10, 2)),
    (rally, "and I1b is not among the dead", regroup.says(discarded="I1b")),
    (rally, "and I1c is not its twin", regroup.says(discarded="I1c")),
    (rally, "the second this turn", regroup.is_repeated()),
    (rally, "I1c is not beside a commander", regroup.says(pose=[13, 30, 0])),
    (ambush, "rebel has 3 counters, not 4", Event("concealed").says(dice=[3])),
    (ambush, "nothing has turned counter-1 over", walking("I1a", (46.6, 30))),
    (ambush, "11.9000 cm from counter-1", walking("I1a", (46.8, 30))),
    (ambush, "R1b appears within 12 cm of I3a", second.says(pose=[60, 37, 0])),
    (ambush, "R1b is owed an event: placed", second.is_missing()),
    (ambush, "none is on counter-1", Event("placed", "R1a").says(pose=[61, 30, 0])),
    (ambush, "chain: R1 appears with a gap", second.says(pose=[60, 38.1, 0])),
    (ambush, "revealed stands have first fire", ordering("R1", "advance")),
    (ambush, "it needs 9, not 4", Event("bombarded").says(needs=4)),
    (ambush, "counter-2 is owed", Event("marker-removed", marker="counter-2").is_missing()),
    (barrage, "and is answered: False", call.says(dice=[3])),
    (barrage, "calls for support on advance orders", ordering("I1", "advance")),
    (barrage, "with no commander", demoting("I1a")),
    (barrage, "after another of its detachment", call.is_repeated()),
    (barrage, "none is left", Event("support-taken").says(support="light-barrage")),
    (barrage, "has no heavy-barrage to fire", ordering("I1", "advance", turn=2)),
    (barrage, "sight: I1a cannot see where it aims", adding(30, 25, 31, 35)),
    (barrage, "deviation: it lands at (58.5000, 32.5981)", aim.says(dice=[1, 2, 1, 2])),
    (barrage, "deviation: it has the wrong dice", aim.says(dice=[4, 1, 1, 2])),
    (barrage, "it falls at (63.0000, 30.0000)", circle.says(pose=[62, 30, 0])),
    (barrage, "barrage: R2a is under I1a's, and not attacked", circle.says(under=["R2b"])),
    (barrage, "barrage: R1a was not attacked", strike.is_missing()),
    (barrage, "a circle is missing", Event("template", under=[]).is_missing()),
    (barrage, "on R1a it needs 2", strike.says(needs=3)),
    (barrage, "do not give 1 hits", strike.says(hits=1)),
    (dash, "tries on-the-double, in stasis", double.finds_frozen("I1a")),
    (
        dash,
        "the banner of I2a is wrong",
        double.comes_after("status", status="commander", models=["I1a", "R1a"]),
    ),
    (rally, "and the rule is not in use", setting("options", regrouping=False)),
    (rally, "failed to rally it", regroup.comes_after("heroics", **failed_rally)),
    (rally, "set-up: I1c has been lost", lambda record: regroup.within(record).pop("discarded")),
    (ambush, "these may not hide", Event("concealed").says(detachments=["I1"])),
    (ambush, "two share a counter", Event("decided", topic="conceal").is_repeated()),
    (ambush, "I1a has come upon counter-1", flip.is_missing(), without_the_ambushers),
    (
        ambush,
        "R1b appears in new, 6.10 cm",
        second.says(pose=[60, 38.7, 0], building="new"),
        adding(58.5, 37.2, 61.5, 40.2),
        Event("marker", marker="counter-1").says(building="new"),
    ),
    (ambush, "only a burst may", setting("weapons", "macro-cannon", "infantry", 0, template=None)),
    (
        ambush,
        "no casualty is due",
        flip.comes_after("decided", topic="casualty", subject="R1", answer="R1a"),
    ),
    (barrage, "and the rule is not in use", setting("options", off_table_support=False)),
    (barrage, "with no counters left", setting("sides", "imperial", support=[])),
    (barrage, "support in close combat", starting("R2a", 12, 30)),
    (barrage, "support in stasis", call.finds_frozen("I1a")),
    (barrage, "after a heroic action", call.comes_after("heroics", **failed_rally)),
    (barrage, "I1a had no counter to lose", call.comes_after("support-lost", model="I1a")),
    (
        barrage,
        "may not be kept",
        strike.comes_after("support-kept", model="I1a", support="heavy-barrage"),
    ),
    (barrage, "no circle is due", circle.is_repeated()),
    (barrage, "there are two burst circles", Event("template").says(rolls=[4])),
    (smoke, "blind-1 has the wrong dice", rolled.says(rolls=[5, 1, 1, 1])),
    (smoke, "nothing has removed blind-1", rolled.comes_after("marker-removed", marker="blind-1")),
    (
        minefield,
        "a blast outlasts the turn",
        Event("marker-removed", marker="blast-5").is_missing(),
    ),
    (haywire, "R1a should have been removed as blasted", Event("removed").is_missing()),
    (haywire, "R1b is not under", Event("template").says(under=["R1a", "R1b"])),
    (smoke, "missile: it is 6.1000 cm off", laid.says(pose=[55, 13.9, 0])),
    (smoke, "is on a building", adding(54, 15, 56, 17)),
    (smoke, "sight: I2a SwL at R1a", rolled.says(pose=[55, 10, 0])),
    (smoke, "on a 1, blind-1 fades", rolled.says(rolls=[1])),
    (smoke, "blind-1 was not rolled for", rolled.is_missing()),
    (smoke, "blind-1 is not due a roll", rolled.is_repeated()),
    (stasis, "missile: it is 1.0000 cm off", laid.says(pose=[61, 30, 180])),
    (stasis, "whether R1a is held", Event("status", status="frozen").is_missing()),
    (stasis, "stasis: R1a moves", Event("revealed", turn=3).comes_after("moved", **stroll)),
    (stasis, "stasis-1 runs into R2a", drift.says(pose=[53, 30, 180])),
    (stasis, "stasis-1 stops short", drift.says(pose=[54.5, 30, 180]), starting("R1a", 62, 30)),
    (vortex, "from its place", drift.says(rolls=[5, 2, 6, 6])),
    (vortex, "R1a should have been removed as blasted", Event("removed").is_missing()),
    (vortex, "collapse: t1 is owed", Event("terrain", turn=2).is_missing()),
    (minefield, "nothing has set off", walking("R1a", (64.2, 30), turn=4)),
    (minefield, "and nothing happens", walking("R1a", (63.9, 30), turn=4)),
    (minefield, "is owed an event: marker", Event("marker", kind="blast").is_missing()),
    (minefield, "R2a should have been removed", Event("removed", "R2a").is_missing()),
    (minefield, "nothing has brought", laid.is_repeated(marker="mine-9")),
]


@pytest.mark.parametrize("scene", SCENES)
def test_the_honest_record_passes(scene):
    assert faults_of(record_of(scene)) == []


@pytest.mark.parametrize("case", DOCTORED, ids=lambda case: f"{case[0].__name__}: {case[1]}")
def test_a_doctored_record_fails(case):
    assert_caught(*case)
