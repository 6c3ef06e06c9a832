"""Each check can fail: a clean record is altered to break one rule, and the auditor names it."""

import ast
import json
import re
from functools import cache
from itertools import islice
from pathlib import Path

import pytest

from tests.audit.epic2.doctoring import Event, faults_of, figures, plus, scenario, shifted, terrain
from tests.audit.wh40k.brawls import brawl
from tests.audit.wh40k.test_battles import BATTLES, played
from tests.sim.wh40k.harness import Skirmish, piece, unit

SEEDS, TRIES = 6, 12
TOMB, SWARM = "firestorm", "40k/swarm"


def wreck():
    """A Trukk is shot to pieces by overheating guns, explodes, and spills its Boyz."""
    red = [
        unit("trukk", 20, 10),
        {"datasheet": "boyz", "models": {"boy": 2}, "aboard": "R1"},
        unit("boyz", 20, 15, 2, step=(2, 0)),
    ]
    game = Skirmish([unit("hellblasters", 10, 10, 3)], red, rest=4)
    game.shoot("B1", "R1", "plasma-incinerator", "supercharge", [*[6] * 12, *[1] * 5, 6])
    return game


def brush():
    """Termagants Fall Back over their enemy, who then charges them and fights."""
    game = Skirmish([unit("termagants", 10, 10, 2)], [unit("boyz", 11.5, 10, 2)], rest=3)
    game.move("B1", 5, gait="fall-back")
    game.charge("R1", "B1")
    game.until(lambda: game.events("fought"))
    return game


def potshot():
    game = Skirmish([unit("intercessors", 10, 10, 1)], [unit("boyz", 20, 10, 1)], rest=6)
    game.shoot("B1", "R1", "bolt-rifle")
    return game


def lob():
    """Two fire over a ruin at Boyz that they cannot see, and the third sees them past its end."""
    rifle = {"bolt-rifle": {"skill": 2, "abilities": ["Indirect Fire"]}}
    blue, red = (
        [unit("intercessors", 10, 10, 3, step=(0, 5))],
        [unit("boyz", 22, 13, 10, step=(1.4, 0))],
    )
    game = Skirmish(blue, red, terrain=[piece("ruins", 13, 2, 15, 16, 6)], weapons=rifle, rest=5)
    game.shoot("B1", "R1", "bolt-rifle", dice=[3] * 8)
    assert [event.get("indirect") for event in game.events("fired")] == [True, True, None]
    return game


def cleared(header, events):
    return scenario(table=header["setup"]["table"] | {"terrain": []})(header, events)


def unpenalised(header, events):
    """The one that fired directly has no line, and a wall hides the Boyz from it too."""
    for walled, same in terrain("ruins", 40, 0, 42, 110, 20)(header, events):
        yield walled, [each | {"line": None} if "line" in each else each for each in same]


def latecomer():
    blue = [unit("terminators", 10, 10), {"datasheet": "marshal", "reserve": True}]
    game = Skirmish([*blue, unit("impulsor", 5, 30)], [unit("boyz", 50, 10, 1)], rest=3)
    game.select("reinforce", "B2")
    game.finish()
    return game


def ending(east, north=0):
    """For a path, which gains a last step."""
    return lambda path: [*path, [path[-1][0] + east, path[-1][1] + north, *path[-1][2:]]]


def strays(order, east, north=0):
    return Event("moved", order=order).says(path=ending(east, north))


def answer(topic, change):
    return Event("decided", topic=topic, answer=bool).says(answer=change)


def flipped(value):
    return not value


def doubled(header, events):
    """Go to Ground is used on a second unit in the same phase."""
    for n, event in enumerate(events):
        if event.get("rule") == "core/go-to-ground":
            own = (squad["id"] for squad in header["squads"] if squad["side"] == event["side"])
            again = event | {"unit": [unit for unit in own if unit != event["unit"]][-1]}
            yield header, [*events[: n + 1], again, {"event": "conceded"}]


DOCTORED = [
    ("scope", TOMB, figures("sides", "marines", detachment="vanguard")),
    ("sequence: phase", TOMB, Event("phase", phase="shooting").is_missing()),
    ("sequence: .* may not be the mover", TOMB, answer("mover", "N1a")),
    ("dice", TOMB, Event("turn").says(rolls=[6])),
    ("leaders", SWARM, figures("datasheets", "marshal", leads=[])),
    ("deployment: .* its zone", TOMB, scenario(zone=1)),
    ("deployment: one of", TOMB, Event("placed", turn=0).says(model="N4a")),
    ("scouts", SWARM, figures("datasheets", "genestealers", core=[])),
    ("reserves: .* holds back", latecomer, scenario(points=4)),
    ("reserves: .* of an edge", latecomer, Event("placed", turn=2).says(pose=[76, 55, 0])),
    ("table", TOMB, Event("placed").says(pose=shifted(200))),
    ("distance: .* moves", TOMB, strays("normal", 40)),
    ("distance: advanced", TOMB, Event("advanced").says(inches=plus(1))),
    ("overlap: .* stands on", TOMB, Event("placed").says(pose=[33.02, 25.4, 0])),
    ("overlap: .* passes through", brush, strays("charge", 6)),
    ("terrain: .* cannot stop", brush, terrain("debris", 37, 20, 39, 30, 1)),
    ("terrain: .* on nothing", TOMB, Event("placed").says(pose=lambda pose: [*pose[:3], 7.62])),
    ("walls", TOMB, terrain("ruins", 0, 0, 97, 61, 20)),
    ("gait", brush, answer("gait", "normal")),
    ("engagement", brush, strays("fall-back", -5)),
    ("coherency", brush, strays("fall-back", 0, -9)),
    ("escape", brush, Event("escape").says(failed=1)),
    ("embarking", wreck, figures("datasheets", "trukk", transport={"capacity": 1})),
    ("disembarking: .* wholly", wreck, Event("placed", out_of="R1").says(pose=shifted(30))),
    ("charge: .* no closer", brush, strays("charge", -12)),
    ("charge: charge has inches", brush, Event("charge").says(inches=12)),
    ("pile-in", SWARM, strays("pile-in", 9)),
    ("consolidate", SWARM, strays("consolidate", 9)),
    ("fight", SWARM, Event("decided", topic="fighter").says(side="nobody")),
    ("melee", brush, figures("profiles", "boy", weapons=["choppa", "chitinous-claws"])),
    ("weapons", wreck, answer("fire", lambda shots: shots * 2)),
    ("shooting", wreck, answer("fire", lambda shots: [[*shots[0][:3], "R2", None]])),
    ("range", wreck, figures("weapons", "plasma-incinerator", range=6)),
    ("sight: .* new is in the way", wreck, terrain("ruins", 33, 0, 35, 60, 20)),
    ("sight: .* does not reach", wreck, Event("fired").says(line=[[0, 0], [1, 1]])),
    ("sight: .* cannot be indirect", lob, figures("weapons", "bolt-rifle", abilities=[])),
    ("sight: .* is in sight", lob, cleared),
    ("sight: .* is unseen", lob, unpenalised),
    ("saves: save has needs", lob, Event("save").says(needs=plus(1))),
    ("cover: .* has none", potshot, Event("save").says(cover="nothing")),
    ("cover: .* denied", potshot, terrain("debris", 46, 0, 48, 60, 2)),
    ("attacks", wreck, figures("weapons", "plasma-incinerator", attacks="3")),
    ("to-hit", wreck, Event("fired").says(needs=plus(1))),
    ("hits", wreck, Event("fired").says(hits=plus(1))),
    ("to-wound", wreck, figures("profiles", "trukk", toughness=9)),
    ("wounds", wreck, Event("wound-roll").says(wounds=plus(1))),
    ("allocation", TOMB, answer("allocate", "M4")),
    ("saves: save has saved", wreck, Event("save").says(saved=flipped)),
    ("saves: save has needs", wreck, figures("profiles", "trukk", invulnerable=5)),
    ("damage", wreck, Event("hurt").says(lost=plus(1))),
    ("removals", wreck, Event("removed").is_missing()),
    ("demise", wreck, Event("demise").says(detachments=[])),
    ("hazardous", wreck, Event("hazard").says(failed=1)),
    ("healing", TOMB, Event("healed").says(wounds=2)),
    ("battle-shock: .* marked", wreck, Event("status").says(models=[])),
    ("battle-shock: tested", SWARM, Event("tested").says(passed=flipped)),
    ("re-rolls", TOMB, Event("rerolled").says(before=[7])),
    ("abilities", wreck, Event("used", rule="oath-of-moment").is_missing()),
    ("stratagems", TOMB, Event("used", rule="core/go-to-ground").says(unit="M4", side="marines")),
    ("limits", TOMB, doubled),
    ("command-points: used", TOMB, Event("used", cost=1).says(cost=0)),
    ("command-points: command", TOMB, Event("command-points").says(points={})),
    ("objectives: the", TOMB, scenario(objectives=1)),
    ("objectives: marker", TOMB, Event("marker", levels=bool).says(side="nobody")),
    ("victory: points", TOMB, Event("points").says(gain=plus(1))),
    ("victory: ended", TOMB, Event("ended").says(winner="nobody")),
]


@cache
def record(source, seed):
    """A battle or a brawl by its name; or a scripted skirmish, which Red then gives up."""
    if callable(source):
        (battle := source().battle).concede("red")
        text = str(battle.record)
    else:
        text = played(source, seed, BATTLES[source]) if source in BATTLES else brawl(source, seed)
    header, *events = map(json.loads, text.splitlines())
    assert faults_of(header, events) == []
    return header, events


@pytest.mark.parametrize(("fault", "source", "doctor"), DOCTORED, ids=[row[0] for row in DOCTORED])
def test_a_doctored_record_is_caught(fault, source, doctor):
    """The first battles in which there is something to doctor are used, whatever their seeds."""
    seeds = range(1 if callable(source) else SEEDS)
    tries = islice((each for seed in seeds for each in doctor(*record(source, seed))), TRIES)
    assert any(re.match(fault, found) for each in tries for found in faults_of(*each))


def test_every_check_has_a_doctored_record():
    checks = {"pile-in", "consolidate"}
    for path in Path(__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match node:
                case ast.Call(ast.Attribute(attr=verb), [_, ast.Constant(check), *_]) if verb in (
                    "require",
                    "insist",
                    "says",
                ):
                    checks.add(check)
                case ast.Call(ast.Attribute(attr="expect" | "one_of"), [ast.Constant(check), *_]):
                    checks.add(check)
    assert checks == {fault.partition(":")[0] for fault, *_ in DOCTORED}
