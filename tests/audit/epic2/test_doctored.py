"""Each check can fail: a clean record is altered, and the auditor must name the fault."""

import ast
import json
import re
from functools import cache
from itertools import islice
from operator import not_
from pathlib import Path

import pytest

from tests.audit.epic2.brawls import brawl
from tests.audit.epic2.doctoring import (
    Event,
    faults_of,
    figures,
    plus,
    reworded,
    scenario,
    shifted,
    terrain,
)

SEEDS, TRIES = 30, 8
TRENCHES, GUNS, MOB = "trenches", "guns", "mob"
TITANS, GARGANTS, WOLVES = "titans", "gargants", "wolves"


def a_loss(event):
    return {"event": "removed", "model": event["model"], "cause": "shot"}


def a_verdict(event):
    return {"event": "ended", "winner": None}


def a_warding(event):
    return {"event": "marker", "marker": "warding-of-nobody", "pose": [9, 9, 0]}


def an_early_pass(event):
    """By the side that is about to fire, which then fires twice running."""
    return event | {"answer": []}


def with_a_bend(path):
    x, y, facing = path[-1][:3]
    return [*path, [x, y, facing + 100], [x, y, facing]]


def stretched(path):
    (x, y, *_), (to_x, to_y, facing, *_) = path[-2:]
    return [*path[:-1], [x + 9 * (to_x - x), y + 9 * (to_y - y), facing]]


def reflected(path):
    (x, y, _), (to_x, to_y, facing) = path[0], path[-1]
    return [path[0], [2 * x - to_x, 2 * y - to_y, facing]]


def and_back(path):
    *_, start, end = path
    return [*path, [*end[:2], end[2] + 180], [*start[:2], end[2] + 180]]


def without(ability):
    return lambda abilities: [each for each in abilities if each != ability]


DOCTORED = [
    # The sequence of play
    ("sequence: this is turn", WOLVES, Event("moved").says(turn=9)),
    (
        "sequence: .* may not move now",
        WOLVES,
        Event("decided", topic="move", answer=[]).is_repeated(),
    ),
    ("dice: .* were not rolled", WOLVES, Event("fired", dice=bool).says(rolls=[])),
    ("cause: ", WOLVES, Event("points").comes_after(lambda _: a_loss({"model": "B1a"}))),
    ("status: falling-back", GARGANTS, Event("status", status="falling-back").is_missing()),
    ("status: .* wardings", WOLVES, Event("points").comes_after(a_warding)),
    ("initiative: the scores", WOLVES, Event("rolled-off", turn=1).says(dice=[3, 4], rolls=[3, 4])),
    ("alternation", WOLVES, Event("decided", topic="fire").comes_after(an_early_pass)),
    ("segment", GARGANTS, figures("weapons", rules=lambda rules: [*rules, "first-fire"])),
    # Setting up
    ("set-up: .* outside its zone", WOLVES, scenario(from_centre=12)),
    (
        "set-up: objective.* may not",
        TRENCHES,
        Event("marker", kind="objective").says(pose=[5, 5, 0]),
    ),
    ("set-up: .* should be hidden", TRENCHES, Event("hid").is_missing()),
    ("set-up: .* within 5 cm", TRENCHES, figures("grounds", "bunker", mined=True)),
    ("hidden: .* spot", TRENCHES, Event("marker-removed", detachment=bool).is_missing()),
    (
        "hidden: .* from its counter",
        TRENCHES,
        Event("marker", kind="counter").says(pose=shifted(-11)),
    ),
    ("hidden: marker-removed", TRENCHES, Event("hid").says(marker="counter-9")),
    # Orders
    ("orders: .* not one of", WOLVES, Event("ordered", order="drift").says(order="charge")),
    ("orders: bound has order", MOB, Event("bound").says(order="none")),
    ("orders: .* should be Boss", MOB, Event("status", status="boss").says(models=["R3a"])),
    ("command: .* out of command", GARGANTS, Event("ordered", order="none").says(order="charge")),
    ("command: .* must roll", MOB, Event("bound").is_missing()),
    ("loading", GARGANTS, Event("loaded").is_missing()),
    ("characters: the howl", WOLVES, Event("howled").says(detachments=plus(["R1"]))),
    ("characters: .* no waaagh", GARGANTS, figures("troops", abilities=without("waaagh"))),
    ("pop-up", WOLVES, Event("status", status="popped-up", models=bool).says(models=["B4a"])),
    ("control", TITANS, Event("control").says(obeys=not_)),
    # Movement
    ("allowance", WOLVES, Event("moved").says(path=stretched)),
    ("allowance", GARGANTS, terrain("marsh", 0, 0, 50, 40)),
    ("path: .* is at", WOLVES, Event("moved").says(path=lambda path: path[-1:])),
    ("path: .* slides", TITANS, Event("moved").says(path=lambda p: [*p, shifted(1)(p[-1])])),
    ("obstacle: .*new", GARGANTS, terrain("wall", 0, 19.9, 50, 20.1)),
    ("obstacle: .*[BR]\\d", WOLVES, figures("troops", abilities=without("skimmer"))),
    ("room: .* ends on", WOLVES, terrain("river", 0, 19, 50, 21)),
    ("room: .* overlaps", WOLVES, Event("placed").says(pose=[0, 0, 0])),
    ("turning: .* turns", TITANS, Event("moved").says(path=with_a_bend)),
    ("flight: .* straight", GUNS, Event("moved", model="R1a").says(path=and_back)),
    ("flight: .* cannot fly", GUNS, figures("troops", abilities=without("flier"))),
    ("least move", GUNS, figures("troops", "doom-wing", least_move=140)),
    ("least move", GARGANTS, figures("troops", charge=lambda it: it and [15.5, 16])),
    ("falling back", GUNS, Event("moved", order="fall-back").says(path=reflected)),
    ("mover: .* first-fire orders", WOLVES, reworded("advance", "first-fire")),
    ("mover: .* is pinned", WOLVES, figures("troops", abilities=without("skimmer"))),
    ("charge: .* without charging", WOLVES, reworded("charge", "advance")),
    ("chain", WOLVES, Event("moved").says(path=stretched)),
    ("wire: .* crosses", WOLVES, terrain("razor-wire", 0, 19, 50, 21)),
    ("mines: .* no roll", WOLVES, terrain("minefield", 0, 19, 50, 21)),
    ("mines: .* cannot attack", TRENCHES, Event("mined", hits=0).is_repeated()),
    ("transport: .* no seat", GUNS, figures("troops", "rhino", carries=1)),
    ("transport: .* not beside", GUNS, Event("placed", out_of=bool).says(pose=shifted(6))),
    ("bombs", GUNS, Event("bombed").says(aim=lambda at: [at[0] + 3, at[1] + 1])),
    # Fire
    ("firer: .* has used it", TITANS, figures("weapons", rules=plus(["one-shot"]))),
    ("firer: .* not loaded", GARGANTS, Event("loaded").says(mode="confetti")),
    ("firer: .* charge orders", TITANS, reworded("advance", "charge")),
    ("shots: .* lacks the power", TITANS, figures("weapons", rules=plus(["fires-alone"]))),
    ("shots: 'fired' .* is due", WOLVES, Event("fired").is_missing()),
    ("dice: fired takes", WOLVES, figures("weapons", dice=plus(1))),
    ("range: .* fires", WOLVES, figures("weapons", range=lambda it: it and 3)),
    ("range: fired has range", WOLVES, Event("fired").says(range=plus(0.01))),
    ("arc: the line", TITANS, figures("weapons", arc=20)),
    ("arc: .* aims", GARGANTS, figures("weapons", arc=2)),
    ("sight: .* does not join", WOLVES, Event("fired").says(line=lambda it: [it[0], it[0]])),
    ("sight: .* passes through", TITANS, terrain("wall", 0, 19.9, 50, 20.1, height=8.1)),
    ("target: .* no effect", WOLVES, figures("troops", abilities=plus(["robotic"]))),
    (
        "target: .* is nearer",
        WOLVES,
        figures("troops", "horrors", "beastmen", abilities=["command"]),
    ),
    ("modifiers", GUNS, figures("grounds", cover=plus(-1))),
    ("needs", WOLVES, Event("fired").says(needs=plus(1))),
    ("hits", WOLVES, Event("fired", hits=0).says(hits=1)),
    ("laying: .* cannot see", GARGANTS, terrain("wall", 0, 19, 50, 21, height=20)),
    ("laying: .* indirectly", GUNS, figures("weapons", rules=without("indirect"))),
    ("scatter", GUNS, Event("aimed", indirect=True).says(impact=shifted(1))),
    ("template: .* where it belongs", GARGANTS, Event("template").says(pose=shifted(0.1))),
    ("template: .* chain", TITANS, Event("salvo").says(dice=[1], rolls=[1])),
    ("under: it also covers", GARGANTS, Event("template", under=bool).says(under=[])),
    ("under: it does not cover", GARGANTS, Event("template").says(under=plus(["R3a"]))),
    ("marker", WOLVES, Event("marker", kind="wind-blast").says(pose=shifted(1))),
    ("lifta-droppa", GARGANTS, Event("dropped").says(aim=shifted(13))),
    ("contest", GARGANTS, Event("gazed").says(squashed=not_)),
    # Saves, losses and Titans
    ("save: save has needs", GUNS, figures("troops", abilities=plus(["all-round-armour"]))),
    ("save: save has saved", GARGANTS, Event("save").says(saved=not_)),
    ("save: .* is due", GARGANTS, Event("save").is_missing()),
    ("loss: .* is due", WOLVES, Event("removed").is_missing()),
    ("loss: removed has cause", WOLVES, Event("removed").says(cause="buried")),
    ("building", GARGANTS, Event("battered").says(needs=plus(1))),
    ("aura: 'tended'", WOLVES, Event("tended").is_missing()),
    ("shields: flickered", GARGANTS, Event("flickered").says(through=not_)),
    ("shields: condition", GARGANTS, Event("condition", turn=0).says(shields=plus(1))),
    ("condition: .* shields", TITANS, Event("condition", turn=1).says(shields=plus(1))),
    ("condition: .* fires", GARGANTS, Event("condition", fires=1).says(fires=2)),
    ("location: located has square", TITANS, Event("located", square=bool).says(square=None)),
    ("location: it may not aim", TITANS, Event("located").says(aim=[1, 1, "legs"])),
    ("damage", TITANS, Event("wounded").says(score=lambda score: score % 6 + 1)),
    ("fires", GARGANTS, Event("burned").says(score=plus(1))),
    ("repairs", TITANS, Event("repair").says(mended=plus(1))),
    # Close combat
    (
        "contact: .* never fights",
        WOLVES,
        Event("assault", scores=lambda it: it[0] == it[1]).is_missing(),
    ),
    (
        "contact: .* have fought",
        WOLVES,
        Event("assault", scores=lambda it: it[0] == it[1]).is_repeated(),
    ),
    ("close combat: assault has scores", WOLVES, figures("troops", caf=plus(1))),
    ("close combat: its factors", WOLVES, Event("assault").says(factors=[{}, {}])),
    ("blows", TITANS, Event("blow").is_missing()),
    # The end phase
    ("morale: morale has needs", GARGANTS, Event("morale").says(needs=plus(1))),
    (
        "morale: morale has result",
        GARGANTS,
        Event("morale", result="fall-back").says(result="pass"),
    ),
    ("aura: .* does not inspire", GARGANTS, Event("morale").says(inspired_by="B1a")),
    ("aura: .* need not roll", GARGANTS, Event("morale", inspired_by=bool).says(inspired_by=None)),
    ("break point: .* is due", GARGANTS, Event("broken").is_missing()),
    ("objectives", GUNS, Event("marker", kind="objective", turn=1).says(side="nobody")),
    ("points", WOLVES, Event("points").says(points=lambda it: it | {"red": it["red"] + 1})),
    ("winner: ended has winner", WOLVES, Event("ended").says(winner="nobody")),
    ("winner: the battle goes on", WOLVES, Event("turn", turn=2).comes_after(a_verdict)),
]


@cache
def record(name, seed):
    header, *events = map(json.loads, brawl(name, seed).splitlines())
    return header, events


@cache
def faults_in_clean(name, seed):
    return faults_of(*record(name, seed))


@pytest.mark.parametrize(("fault", "name", "doctor"), DOCTORED, ids=[row[0] for row in DOCTORED])
def test_a_doctored_record_is_caught(fault, name, doctor):
    """The first battles in which there is something to doctor are used, whatever their seeds."""
    tries = ((seed, it) for seed in range(SEEDS) for it in doctor(*record(name, seed)))
    for seed, doctored in islice(tries, TRIES):
        if any(re.match(fault, each) for each in faults_of(*doctored)):
            assert not any(re.match(fault, each) for each in faults_in_clean(name, seed))
            return
    pytest.fail(f"no doctored record of {name} has the fault")


def test_every_check_has_a_doctored_record():
    checks = set()
    for path in Path(__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match node:
                case ast.Call(ast.Attribute(attr="require"), [_, ast.Constant(check), _]):
                    checks.add(check)
                case ast.Call(ast.Attribute(attr=verb), [ast.Constant(check), *_]):
                    checks.update([check] * (verb in ("expect", "same", "stray", "stop")))
    assert checks == {fault.partition(":")[0] for fault, *_ in DOCTORED}
