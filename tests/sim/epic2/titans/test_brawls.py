"""Random designs with no shields, packed close and played at random: damage runs in chains."""

import re
from random import Random

import pytest

from sim.engine.battle import Battle
from sim.engine.errors import IllegalAnswerError
from sim.games.epic2.catalogue import built_in
from sim.games.epic2.titans.fitting import kind_of
from tests.sim.epic2.harness import model, piece, scenario

OWN_TOPICS = {"aim", "strike", "blow", "wreck", "demolish", "storm", "drop", "load", "templates"}
NONSENSE = (
    True,
    1.5,
    "",
    "x",
    {},
    {"a": 1},
    [None],
    [[]],
    [1e99, 0],
    ["a", "b"],
    [[1, 2], 3],
    b"x",
)
TURRETS = ("harpoon-missile", "trident", "vortex-missile", "warp-missile", "barrage-missile")


class Counted:
    def __init__(self, rng):
        self.rng, self.count = rng, 0

    def roll(self):
        self.count += 1
        return self.rng.randint(1, 6)


def design(rng):
    hulls, weapons = built_in()["hulls"], built_in()["weapons"]
    like = rng.choice(
        ["warhound", "reaver", "warlord", "warlord", "great-gargant", "great-gargant"]
    )
    mounts = {}
    for place in hulls[like]["places"]:
        fit = [w for w in hulls[like]["permitted"] if kind_of(place) in weapons[w]["fits"]]
        mounts[place] = rng.choice(fit)
    return {"like": like, "army": "orks" if "gargant" in like else "chaos", "mounts": mounts}


def brawl(rng):
    troops = {f"giant-{n}": design(rng) for n in range(10)}
    sides = []
    for first, x, facing in ((0, 86, 0), (5, 94, 180)):
        back = x + 3 * (x - 90)
        cards = [model(f"giant-{first + n}", x, 44 + 8 * n, facing) for n in range(5)]
        cards += [model("boyz", back, 50, facing), model("land-raider", back, 56, facing)]
        cards += [
            {"models": {"terminators": 1, "rhino": 1}, "mounted": True, "at": [(back, 64, facing)]}
        ]
        fort = {"card": "stronghold", "turret": rng.choice(TURRETS), "at": [(back, 80, facing)]}
        sides.append([*cards, fort | {"size": (6, 6)}])
    hulls = {name: {"shields": 0, "shield_die": 0} for name in built_in()["hulls"]}
    terrain = [piece("building", 80, 34, 100, 40.45, 4)]
    return scenario(*sides, troops=troops, hulls=hulls, terrain=terrain, turn_limit=4)


def play(seed):
    rng = Random(seed)
    dice = Counted(rng)
    battle = Battle(brawl(rng), dice=dice)
    while decision := battle.decision:
        assert dice.count == sum(len(each.get("rolls", ())) for each in battle.events)
        for answer in NONSENSE if decision.topic in OWN_TOPICS else ():
            with pytest.raises(IllegalAnswerError) as refusal:
                decision.check(answer)
            assert re.fullmatch(r"[A-Z][\w ]+", refusal.value.rule)
        battle.answer(decision.sample(rng))
    return battle


@pytest.mark.parametrize("seed", range(4))
def test_every_decision_has_an_answer_and_every_die_is_told_before_it(seed):
    battle = play(seed)
    gone = set()
    for event in battle.events:
        if event["event"] in ("wounded", "burned", "located", "repair", "removed"):
            assert event["model"] not in gone
        if event["event"] == "removed":
            gone.add(event["model"])
    assert any(each["event"] == "wounded" for each in battle.events)
    assert not battle.state.blasted
