"""Each check on Titans fails on a record that has been doctored to break its rule."""

import pytest

from tests.audit.doctoring import (
    Event,
    adding,
    assert_caught,
    faults_of,
    ordering,
    record_of,
    setting,
    starting,
    walking,
)
from tests.sim.epic1.titans.cups import deployed
from tests.sim.epic1.titans.staging import LASER, among, facing_off, strike, titan, turn
from tests.sim.harness import raider, rhino, stand

ARMS = {"left_arm": ["las-cannon 3"], "right_arm": ["power-fist"]}


def gunfight():
    """I1 takes R1's shield and damages its arm and mind. R1 stalls, and mends what it can."""
    game = facing_off(ARMS, LASER | {"shields": 1}, options={"titans_snap_fire": False})
    with turn(game, 6, 6, 6, 1, 1, 6, 4, 4, I1="advance", R1="advance"):
        game.move(I1=[45, 4, -45])
        game.fire("I1", left_arm="R1")
    with turn(game, 4, 5, 5, 1, 1, 1, R1="advance"):
        pass
    return game


def brawl():
    """I1 charges, and fells R1 with two blows to its legs."""
    game = facing_off(ARMS, x=30, rebel=[titan("theirs", 80, 50)])
    with turn(game, 4, 3, 6, 6, 4, I1="charge", R1="damage-control"):
        game.move(I1=[0, 4])
        strike(game, "I1", ("right-arm", "R1"))
        strike(game, "R1")
    return game


def underfoot():
    """R2a rams I1, which then stomps on R1a and stops beside R3a, who scales it."""
    game = among(rhino(24.2, 28), raider(30, 31.3, 180), stand(30.5, 28.5))
    with turn(game, 6, 3, 3, 6, 1, 1, I1="advance", R1="advance", R2="charge", R3="advance"):
        game.move(R2a=[0, 8])
        game.move(I1=[0, 7])
        game.choose("stomp", ["R1a"])
        game.choose("scale", "grenades")
    return game


def salvo():
    """A vortex missile deviates on to R1, and a warp missile does two critical hits."""
    loads = {"left_carapace": ["vortex-missile"], "right_carapace": ["warp-missile"]}
    game = facing_off(loads, ARMS | {"shields": 2})
    with turn(game, 1, 1, 1, 1, 6, 3, 6, 1, 2, I1="advance", R1="advance"):
        game.choose("missile", ("R1", None))
        game.choose("missile", ("R1", None))
    return game


def retreat():
    """R1 and R2 walk off their own edge, for 300 points."""
    game = deployed("spoiling-attack", turn_limit=1, base=1600)
    with turn(game, R1="advance", R2="advance"):
        game.move(R1=[0, -4])
        game.move(R2=[0, -4])
    return game


def design(name, **keys):
    return setting("titans", name, **keys)


DOCTORED = [
    (gunfight, "spends 9.0000 cm of 8", walking("I1", (29, 30))),
    (gunfight, "turns [45.0, 45.0] on charge", ordering("I1", "charge")),
    (gunfight, "I1 may not have fall-back", ordering("I1", "fall-back")),
    (gunfight, "passes through new", adding(23.5, 33.5, 24, 34, 2)),
    (gunfight, "stops on new", adding(23.5, 33.5, 24, 34, 1)),
    (gunfight, "it is blocked", adding(30, 20, 31, 34, 12)),
    (gunfight, "it needs 6", design("theirs", devices=["cameleoline"])),
    (gunfight, "has a shield up", Event("condition", "R1", shields=0).is_missing()),
    (gunfight, "R1 should be", Event("condition", "R1", damaged=["left-arm"]).says(damaged=[])),
    (gunfight, "the dice give", Event("wounded", part="left-arm").says(dice=[1, 6])),
    (gunfight, "critical: False", Event("wounded", part="left-arm").says(level="critical")),
    (gunfight, "is not hull down", Event("wounded", part="left-arm").says(result="stopped")),
    (gunfight, "was not worked out", Event("fired").says(hits=4)),
    (gunfight, "needs 5, mends 1", Event("repair", part="shields").says(needs=4)),
    (gunfight, "was not rolled for", Event("malfunction").is_missing()),
    (gunfight, "is not due that", Event("malfunction").says(dice=[6])),
    (gunfight, "R1 obeys", Event("control").says(dice=[3])),
    (brawl, "I1 needs 3", Event("blow").says(needs=4)),
    (brawl, "it does [2] critical hits", Event("blow").says(criticals=3)),
    (brawl, "cannot strike R1", starting("R1", 31, 30)),
    (brawl, "is due to be toppled", Event("removed").says(cause="meltdown")),
    (brawl, "should have fallen, and stands", Event("removed").is_missing()),
    (underfoot, "the scores are [6, 3]", Event("rammed").says(scores=[6, 4])),
    (underfoot, "I1 needs 3", Event("stomped").says(needs=4)),
    (underfoot, "cannot stomp on R3a", Event("stomped").says(target="R3a")),
    (underfoot, "spends 9.0000 cm of 8", design("mine", speed=[8, 16])),
    (underfoot, "R3a needs 6", Event("scaled").says(needs=4)),
    (salvo, "it lands at", Event("launched").says(impact=[50, 30])),
    (salvo, "needs 3", Event("launched").says(needs=2)),
    (salvo, "cannot launch", design("mine", left_carapace=["stasis-missile"])),
    (salvo, "nothing has brought vortex-1", Event("marker").says(pose=[49, 30, 0])),
    (retreat, "the points are", Event("ended").says(points={"imperial": 600, "rebel": 0})),
    (retreat, "the victories are", Event("debriefed", side="imperial").says(victory="major")),
    (retreat, "the winner is imperial", Event("ended").says(winner=None)),
    (retreat, "R1 may not leave there", Event("removed").says(cause="escaped")),
    (retreat, "has 1200 points", Event("objective").says(points=1600)),
    (retreat, "I1 is out", starting("I1", 4, 5)),
    (retreat, "moves before", ordering("I1", "advance")),
]


@pytest.mark.parametrize("scene", [gunfight, brawl, underfoot, salvo, retreat])
def test_the_record_passes_until_it_is_doctored(scene):
    assert faults_of(record_of(scene)) == []


@pytest.mark.parametrize(("scene", "fault", "doctor"), DOCTORED, ids=[each[1] for each in DOCTORED])
def test_a_doctored_record_fails(scene, fault, doctor):
    assert_caught(scene, fault, doctor)
