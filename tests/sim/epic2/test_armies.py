"""The figures of troop types and cards, and which cards an army may have."""

from collections import Counter

import pytest

from terrain import FileError
from tests.sim.epic2.harness import scenario
from tests.sim.epic2.positions import FAR

PD = "15/1/6/0"
# Move, save, close assault factor, morale, stands carried; range/dice or points/to hit/modifier.
TROOPS = {
    "tactical-marines": (10, None, 2, 2, 0, "50/1/5/0"),
    "devastators": (10, None, 1, 2, 0, "75/2/5/-1"),
    "assault-marines": (15, None, 3, 2, 0, "25/1/5/0"),
    "terminators": (10, 4, 6, 1, 0, "35/2/4/-1"),
    "marine-hq": (10, None, 3, None, 0, "25/2/5/0"),
    "librarian": (10, None, 4, None, 0, "25/1/5/0"),
    "grey-hunters": (10, None, 3, 2, 0, "50/1/5/0"),
    "long-fangs": (10, None, 3, 2, 0, "50/2/5/-1"),
    "rhino": (25, 4, 0, 2, 2, PD),
    "land-raider": (20, 2, 3, 2, 2, f"75/2/5/-2 {PD}"),
    "land-speeder": (30, None, 3, 2, 0, "25/1/3/-2"),
    "whirlwind": (20, 4, 0, 2, 0, "150/2/BP/0"),
    "guard-tactical": (10, None, 0, 4, 0, "50/1/5/0"),
    "guard-hq": (10, None, 0, None, 0, "50/1/5/0"),
    "guard-heavy": (10, None, 0, 4, 0, "75/2/5/-1"),
    "commissar": (10, None, 4, None, 0, "25/2/5/0"),
    "leman-russ": (20, 3, 2, 4, 0, f"75/1/5/-2 75/1/5/-1 {PD}"),
    "basilisk": (15, 5, 0, 4, 0, "150/2/BP/-2 150/2/BP/-2"),
    "boyz": (10, None, 1, 4, 0, "50/1/5/0"),
    "goff-boyz": (10, None, 3, 4, 0, "25/1/5/-1"),
    "nobz": (10, None, 4, None, 0, "50/2/5/-2"),
    "battlewagon": (25, 4, 1, 4, 3, "50/1/5/0"),
    "chaos-marines": (10, None, 3, 4, 0, "50/1/4/-1"),
    "cultists": (10, None, 0, 4, 0, "50/1/5/0"),
    "beastmen": (10, None, 3, 4, 0, "25/1/5/0"),
    "silver-tower": (20, 2, 3, 4, 0, "50/4/5/-1 75/1/3/-2"),
    "doom-wing": (75, 4, 3, 4, 0, "0/1/4/-1"),
    "fire-lord": (60, 2, 3, 4, 0, "50/4/5/-1 0/1/4/-1 0/1/4/-1 0/1/3/-3"),
    "njal": (10, 5, 7, None, 0, "15/1/4/0"),
    "ragnar": (10, 4, 8, None, 0, "15/2/4/-1"),
    "ulrik": (10, 5, 7, None, 0, "15/1/4/-2"),
    "ghazghkull": (10, 4, 8, None, 0, "25/2/4/-2"),
    "yarrick": (10, 3, 8, None, 0, "25/2/4/0"),
}
# Points, break point, victory points, and how many of each type of model.
CARDS = (
    {
        "tactical-detachment": (250, 5, 3, [6, 3]),
        "assault-detachment": (250, 5, 3, [6, 3]),
        "devastator-detachment": (350, 5, 4, [6, 3]),
        "terminator-detachment": (350, 3, 4, [4, 2]),
        "battle-company": (800, 15, 8, [1, 10, 6, 6, 6]),
        "land-raider-squadron": (250, 2, 3, [3]),
        "land-speeder-squad": (200, 3, 2, [5]),
        "whirlwind-battery": (150, 2, 2, [3]),
        "librarian": (100, None, 1, [1, 1]),
        "guard-platoon": (200, 5, 2, [10]),
        "guard-company": (600, 17, 6, [2, 1, 30]),
        "leman-russ-squadron": (200, 2, 2, [3]),
        "basilisk-battery": (200, 2, 2, [3]),
        "deathskull-clan": (500, 10, 5, [4, 15]),
        "goff-clan": (650, 12, 7, [8, 15]),
        "evil-sunz-clan": (600, 12, 6, [3, 6, 15]),
        "battlewagon-squadron": (100, 2, 1, [3]),
        "chaos-marine-detachment": (200, 3, 2, [5]),
        "cultists": (200, 5, 2, [10]),
        "beastmen": (200, 5, 2, [10]),
        "silver-towers": (350, 1, 4, [2]),
        "doom-wings": (250, 2, 3, [3]),
        "fire-lord": (300, None, 3, [1]),
        "ragnar-and-njal": (200, None, 2, [1, 2, 1]),
        "ulrik": (100, None, 1, [1, 1]),
        "yarrick": (100, None, 1, [1, 1]),
        "ghazghkull": (100, None, 1, [1]),
        "warhounds": (500, 1, 5, [2]),
        "reaver": (500, None, 5, [1]),
        "warlord": (900, None, 9, [1]),
        "great-gargant": (850, None, 9, [1]),
        "slasher-gargant": (600, None, 6, [1]),
        "gargant-big-mob": (1700, None, 24, [2, 1]),
    }
    | dict.fromkeys(("entrenchments", "bunkers", "razor-wire", "minefields"), (150, None, 0, []))
    | {"stronghold": (150, None, 0, [])}
)


def test_every_troop_types_figures():
    found = {}
    for unit in scenario([{"models": {name: 1}} for name in TROOPS], FAR).forces.roll_call:
        given, fires = unit.troop.figures, [gun.fire for gun in unit.troop.guns if not gun.mode]
        guns = " ".join(
            f"{f.range or 0:g}/{f.points or f.dice}/{f.to_hit or 'BP'}/{f.save}" for f in fires
        )
        figures = given.move, unit.troop.basic_save, given.caf, given.morale, given.carries
        found[unit.troop.id] = (*figures, guns)
    assert found == TROOPS


def test_every_cards_figures():
    cards, found = scenario([{"card": name} for name in CARDS], FAR).forces.cards.values(), {}
    for name, card in zip(CARDS, cards, strict=False):
        given, troops = card.figures, [unit.troop.id for unit in card.members]
        worth = given.victory_points + sum(given.bounties.get(troop, 0) for troop in troops)
        found[name] = given.points, given.break_point, worth, list(Counter(troops).values())
    assert found == CARDS


def army(*cards, **keys):
    sides = {"blue": cards, "red": ["chaos-company"]}
    sides = {side: {"cards": [{"card": name} for name in own]} for side, own in sides.items()}
    return scenario([], [], sides=sides, options={"free_choice": False}, **keys)


def test_each_company_allows_five_support_cards_one_special_and_any_fortifications():
    company = ["guard-company", *["guard-platoon"] * 5, "reaver", "bunkers"]
    assert army(*company, *company).bills()["blue"].total == 2 * (600 + 5 * 200 + 500 + 150)


@pytest.mark.parametrize(
    ("cards", "fault"),
    [
        (["guard-platoon"], r"cards\[1\]: Tactical Platoon needs a company card before it"),
        (["guard-company", *["guard-platoon"] * 6], r"cards\[7\]: .* limit of 5 support"),
        (["guard-company", "yarrick", "reaver"], r"cards\[3\]: .* limit of 1 special"),
        (["battle-company", "ragnar-and-njal"], "needs a company of space-wolves"),
        (["battle-company", "yarrick"], "needs a company of guard"),
        (["guard-company", "great-gargant"], "needs a company of orks"),
        (["great-company", "ulrik"] * 2, r"cards\[4\]: Ulrik the Slayer can be taken only once"),
    ],
)
def test_an_illegal_army_is_refused(cards, fault):
    with pytest.raises(FileError, match=fault):
        army(*cards)


def test_a_defender_pays_double_for_all_but_fortifications():
    bills = army("guard-company", "bunkers", defender="blue", points=1350).bills()
    assert (bills["blue"].total, bills["red"].total) == (2 * 600 + 150, 600)
    with pytest.raises(FileError, match="are 1 points over"):
        army("guard-company", "bunkers", defender="blue", points=1349)
