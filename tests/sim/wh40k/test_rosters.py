"""What the selections of a roster become."""

import pytest

import sim
from geometry import Pose
from sim.games.wh40k import armies, attacks
from sim.games.wh40k.aims import Aim
from sim.games.wh40k.effects import conditions
from sim.games.wh40k.effects.occasions import Context
from sim.games.wh40k.rosters.desk import review
from terrain import FileError
from tests.sim.wh40k.rostering import (
    ability,
    blade,
    detachment,
    gun,
    hero,
    line,
    pick,
    roster,
    saved,
    scenario_file,
    squad,
    watch,
    weapon,
)


@pytest.fixture
def load(tmp_path):
    return lambda tree, side="", top="": sim.load(scenario_file(tmp_path, tree, side, top))


@pytest.fixture
def unit(load):
    return lambda entry: load(roster(entry)).forces.squads["W1"]


def in_a_row(scenario):
    state = scenario.start(0)
    for place, model in enumerate(scenario.forces.roll_call):
        state.place(model, Pose(10 + 10 * place, 10, 0), 0)
    return state


def carried(squad):
    return [sorted(w.name for w in model.profile.weapons) for model in squad.models]


def cores(squad):
    return [{k: str(v) for k, v in model.profile.core.items()} for model in squad.models]


def test_an_army_has_its_units_points_and_keywords(load):
    scenario = load(watch())
    squads = scenario.forces.squads
    assert [(s.name, len(s.models), s.points) for s in squads.values()][:4] == [
        ("Hero", 1, 80),
        ("Wardens", 5, 90),
        ("Wardens", 5, 90),
        ("Wagon", 1, 75),
    ]
    assert squads["W1"].models[0].profile.keywords == {"infantry", "character", "watch", "hero"}
    assert [armies.can_lead(squads["W1"], squads[id]) for id in ("W2", "W3", "W4")] == [1, 1, 0]
    assert (cores(squads["W2"])[0], cores(squads["W3"])[0]) == ({}, {"deep strike": "0"})
    assert "Night Watch has rules that do nothing here: Grim Stare" in scenario.warnings()


def test_each_model_finds_its_own_profile(unit):
    mob = pick(
        *("unit", "Ladz", line("Chief", '6" 5 5+ 3 7+ 2'), line("Ladz", '6" 5 5+ 1 7+ 2')),
        pick("model", "Chief w/ axe", blade()),
        pick("upgrade", "Two of them", pick("model", "Lad w/ club", blade(2), number=2)),
        pick("model", "Hanger-on", blade()),
        pick("upgrade", "Pet", line("Pet", '20+" 3 7+ 4 8+ -'), blade()),
    )
    figures = [model.profile.figures for model in unit(mob).models]
    assert [each.wounds for each in figures] == [3, 1, 1, 1, 4]
    assert (figures[-1].move, figures[-1].save, figures[-1].oc) == (20, 7, 0)


@pytest.mark.parametrize(
    ("entry", "names"),
    [
        (pick("unit", "Seer", line("Seer"), blade()), ["Seer"]),
        (pick("upgrade", "Seer", line("Seer"), blade()), ["Seer"]),
        (
            pick("unit", "Imps", line("Imp"), pick("upgrade", "Imp", blade(2), number=2)),
            ["Imp"] * 2,
        ),
        (pick("model", "Imps", line("Imp"), pick("model", "Imp", blade(2), number=2)), ["Imp"] * 2),
        (hero(blade(), pick("model", "Hound", line("Hound"), blade())), ["Hero", "Hound"]),
        (hero(pick("model", "Gun", weapon("Gun"))), ["Hero"]),
        (pick("unit", "Imps", line("Imp"), pick("model", "Imp", gun("Imp claws"))), ["Imp"]),
        (pick("unit", "Imp", line("Imp"), gun("Imp claws")), ["Imp"]),
        (
            pick(
                *("unit", "Imps", line("Imp")),
                *(pick("model", "Imp", blade()), pick("upgrade", "Chief", blade())),
            ),
            ["Imp", "Chief"],
        ),
        (
            pick("unit", "Imps", pick("upgrade", "P", line("Imp")), pick("model", "Imp", blade())),
            ["Imp"],
        ),
    ],
)
def test_models_are_found_however_they_are_typed(unit, entry, names):
    found = unit(entry)
    assert [model.profile.name for model in found.models] == names
    assert all(len(weapons) == 1 for weapons in carried(found))


def test_weapons_are_dealt_over_models(unit):
    models = pick("model", "Warden", gun("Carbine", 2), gun("Lance"), blade(3), number=3)
    found = unit(pick("unit", "Wardens", line("Warden"), models))
    assert carried(found) == [["Blade", "Carbine"]] * 2 + [["Blade", "Lance"]]


def test_a_units_own_weapon_goes_to_the_model_without_one(unit):
    found = unit(squad("Wardens", gun("Lance"), pick("model", "Gunner", blade()), size=1))
    assert carried(found) == [["Blade", "Carbine"], ["Blade", "Lance"]]


def test_one_model_may_have_several_of_a_weapon(unit):
    pair = pick("upgrade", "2 Side cannons", weapon("Side cannon"))
    bundle = pick("upgrade", "2 Pods", gun("Pod", 2))
    assert carried(unit(hero(gun("Orb", 4), pair, bundle))) == [
        ["Orb"] * 4 + ["Pod"] * 2 + ["Side cannon"] * 2
    ]


@pytest.mark.parametrize("form", ["➤ Sun-gun - {}", "Sun-gun \u2013 {}", "➤ Sun-gun ({})"])
def test_modes_are_one_weapon(unit, form):
    low, high = weapon(form.format("low")), weapon(form.format("High"), '24" 1 3+ 8 -3 2')
    butt = weapon("Sun-gun", "Melee 1 3+ 4 0 1")
    weapons = unit(hero(pick("upgrade", "Sun-gun", low, high, butt))).models[0].profile.weapons
    assert [(w.name, w.mode, w.figures.strength) for w in weapons] == [
        ("Sun-gun", "low", 4),
        ("Sun-gun", "high", 8),
        ("Sun-gun", None, 4),
    ]
    assert weapons[0].id == weapons[1].id != weapons[2].id


def test_a_weapons_figures_and_abilities(unit):
    listed = "Anti\u2011FLY 4+, Twin Linked, TORRENT,Sustained Hits D3, Conversion"
    found = unit(hero(gun("Hose", 1, '12" 2D6 N/A 5 -1 D6+1', keywords=listed)))
    (hose,) = found.models[0].profile.weapons
    figures = hose.figures
    assert (figures.range, figures.attacks, figures.skill, figures.ap) == (12, "2D6", None, -1)
    assert {name: str(number) for name, number in hose.traits.items()} == {
        "anti-fly": "4",
        "twin-linked": "0",
        "torrent": "0",
        "sustained hits": "D3",
    }
    assert found.sheet.unsupported == ["Conversion"]


def test_a_weapon_that_cannot_be_modelled_is_listed(unit):
    found = unit(hero(gun("Odd gun", 1, '24" * 3+ 4 0 1'), gun("Zap", 1, '24" 1 3+ 2D6 0 1')))
    assert [w.figures.strength for w in found.models[0].profile.weapons] == [7]
    assert found.sheet.unsupported == ["Odd gun", "Zap (its Strength is fixed at the mean)"]


@pytest.mark.parametrize(
    ("name", "text", "core"),
    [
        ("Invulnerable Save", "4+", {"invulnerable": "4"}),
        ("Invulnerable Save", "Hero has a 5+ invulnerable save.", {"invulnerable": "5"}),
        ("Invulnerable Save (6+)", "", {"invulnerable": "6"}),
        ("Feel No Pain", "5+", {"feel no pain": "5"}),
        ("Feel No Pain 5+", "", {"feel no pain": "5"}),
        ('Scouts 6"', "", {"scouts": "6"}),
        ("Deadly Demise (D6+2)", "", {"deadly demise": "D6+2"}),
        ("Firing Deck 2", "", {"firing deck": "2"}),
        ("Stealth", "", {"stealth": "0"}),
        ("Invulnerable Save", "While it sings, it has a 4+ invulnerable save.", {}),
        ("Feel No Pain", "4+ against psychic attacks", {}),
        ("Hover", "", {}),
    ],
)
def test_core_abilities(unit, name, text, core):
    found = unit(hero(ability(name, text)))
    assert cores(found) == [core]
    assert found.sheet.unsupported == ([] if core else [name])


def test_some_abilities_are_one_models_alone(unit):
    shield = pick("upgrade", "Shield", ability("Shield", "The bearer has a 4+ invulnerable save."))
    chief = pick("model", "Chief", shield)
    found = unit(squad("Wardens", chief, size=1, rules=["Deadly Demise 1 (Warden model only)"]))
    assert cores(found) == [{"deadly demise": "1"}, {"invulnerable": "4"}]


@pytest.mark.parametrize(
    "text",
    ["5+ (Ranged only)", "5+*\n* It has a 5+ invulnerable save against ranged attacks only."],
)
def test_a_save_against_shooting_is_none_in_melee(load, text):
    arms = gun("Gun", 1, '24" 1 3+ 4 -4 1'), gun("Axe", 1, "Melee 1 3+ 4 -4 1")
    scenario = load(roster(hero(ability("Invulnerable Save", text)), hero(*arms)))
    state, (warded, armed, *_) = in_a_row(scenario), scenario.forces.roll_call
    aims = [Aim(armed, each, "W1", warded, 5) for each in armed.profile.weapons]
    guards = [attacks.guard_of(state, warded, aim, attacks.attack_of(state, aim)) for aim in aims]
    assert [guard.save for guard in guards] == [5, 7]


def test_a_rule_that_names_a_weapon_finds_an_imported_one(load):
    scenario = load(roster(hero(gun("Bolt Rifle", 1, '9" 1 3+ 4 0 1')), hero(gun("Bolt Rifle"))))
    state, (mark, firer, *_) = in_a_row(scenario), scenario.forces.roll_call
    context = Context(state, "watch", "W2", "W1", None, firer, firer.profile.weapons[0])
    assert conditions.hold(["weapon has bolt-rifle"], context)
    assert mark.profile.weapons[0].type != firer.profile.weapons[0].type


def test_a_built_in_ability_must_be_the_same_rule(unit):
    same = unit(hero(ability("Rites of Battle", "Reduce its cost."))).sheet
    older = unit(hero(ability("Rites of Battle", "It costs nothing."))).sheet
    assert (same.abilities, same.unsupported) == (["rites-of-battle"], [])
    assert (older.abilities, older.unsupported) == ([], ["Rites of Battle"])


def test_nothing_is_dropped_in_silence(tmp_path):
    relic = pick("upgrade", "Old Bone", points=15, group="Enhancements")
    glossed = pick("upgrade", "Gun", weapon("Gun", keywords="Blast"), rules=["Blast", "Jams"])
    tree = roster(
        detachment("Lantern Host", ability("Lights Out")),
        hero(relic, glossed, ability("Hidden") | {"hidden": True}, rules=["Leader"], points=50),
        pick("unit", "Ghosts", points=10),
        rules=[{"name": "Long Night"}],
        points=75,
    )
    found = review(saved(tree, tmp_path / "a.ros"))
    idle = ["Ghosts", "Jams", "Lantern Host", "Leader", "Lights Out", "Long Night", "Old Bone"]
    assert (found.unsupported, found.points, found.bill.total) == (idle, 75, 65)
    assert "the roster states 75 points, and its units come to 65" in found.warnings


def test_a_unit_that_cannot_be_read_is_left_out_and_listed(tmp_path):
    blob = pick("model", "Blob", line("Blob", '6" * 3+ 2 6+ 2'))
    spawn = pick("model", "Spawn", line("Spawn", '2D6" 4 3+ 2 6+ 2'))
    found = review(saved(roster(blob, spawn), tmp_path / "a.ros"))
    assert found.unsupported == ["Blob", "Spawn (its Move is fixed at the mean)"]
    assert found.warnings[0].startswith('Blob is left out, for its unreadable profile: 6", *, 3+')


def test_a_known_detachment_and_enhancement_keep_the_rosters_price(load):
    armour = pick("upgrade", "Artificer Armour", ability("Artificer Armour"), points=33)
    marine = hero(armour, points=70, keywords=("Character", "Faction: Adeptus Astartes"))
    scenario = load(roster(detachment("Gladius Task Force", ability("Combat Doctrines")), marine))
    found = scenario.forces.squads["W1"]
    assert scenario.forces.detachments["watch"] == "gladius"
    assert (found.entry.enhancement, found.points) == ("gladius/artificer-armour", 103)
    assert not any("do nothing" in note for note in scenario.warnings())


def test_a_unit_may_stand_in_for_another_with_leaders(load):
    text = "If one can be attached to a Piper Squad, it can be attached to this unit instead."
    tree = watch()
    tree["forces"][0]["selections"].append(squad("Drummers", ability("Attached Unit", text)))
    squads = load(tree).forces.squads
    assert armies.can_lead(squads["W1"], squads["W5"])


def test_a_leader_stays_attached_as_the_roster_has_it(load):
    tree = watch()
    leader, _, bodyguard, _ = tree["forces"][0]["selections"]
    bodyguard["id"], leader["associations"] = "b2", [{"name": "Leading", "to": "b2"}]
    assert load(tree).forces.squads["W1"].entry.leads == "W3"


def test_a_transport_has_its_limits(load):
    text = (
        "It has a transport capacity of 6 Watch Infantry models. Each Giant or Ogre model takes up"
        " the space of 2 models and each Titan model takes up the space of 3 models. It cannot"
        " transport Jump Pack, Winged or Hot models."
    )
    kinds = [(), ("Ogre",), ("Jump Pack",)]
    riders = [squad(f"S{n}", keywords=("Watch", "Infantry", *k)) for n, k in enumerate(kinds)]
    wagon = hero(ability("Transport", text), keywords=["Transport"])
    wagon, *others = load(roster(wagon, *riders, squad())).forces.squads.values()
    assert wagon.sheet.unsupported == []
    assert wagon.sheet.transport.bulky == {"giant": 2, "ogre": 2, "titan": 3}
    assert [armies.why_no_room(wagon, each.models) for each in others[:4]] == [
        None,
        "W1 would carry 10, limit 6",
        "W1 cannot carry W4a",
        "W1 cannot carry W5a",
    ]


def test_sizes_are_assumed_until_they_are_given(load):
    def sizes(scenario):
        firsts = (each.models[0].profile.figures for each in scenario.forces.squads.values())
        return [(each.base, each.hull, each.height) for each in firsts][1:4:2]

    assert sizes(load(watch())) == [(32, False, 1.5), ((120, 80), True, 2.5)]
    wishes = 'bases = { warden = "4cm", Wagon = ["170mm", "80mm"] }\nheights = { Wagon = "4in" }'
    scenario = load(watch(), wishes)
    assert sizes(scenario) == [(40, False, 1.5), ((170, 80), True, 4)]
    (note,) = [note for note in scenario.warnings() if "assumed" in note]
    assert note.endswith(': Hero (40 mm, 1.5" tall)')
    assert load(roster(hero(name="Impulsor"))).forces.roll_call[0].profile.figures.base == 100


def test_a_side_may_declare_and_add_units(load):
    side = (
        'leads = { Hero = "Wardens 2" }\naboard = { "Wardens 1" = "Wagon" }\n'
        'units = [{ datasheet = "intercessors" }]\n[profiles."watch/hero"]\nwounds = 9'
    )
    squads = load(watch(), side).forces.squads
    assert (squads["W1"].entry.leads, squads["W2"].entry.aboard) == ("W3", "W4")
    assert (squads["W5"].name, squads["W1"].models[0].profile.figures.wounds) == ("Intercessors", 9)


@pytest.mark.parametrize(
    ("side", "fault"),
    [
        ("bases = { Wagn = 50 }", "sides.watch.bases: unknown model 'Wagn': did you mean 'Wagon'"),
        ("bases = { Wagon = 5 }", "bases.Wagon"),
        ('leads = { Hero = "Wardns 2" }', "did you mean 'Wardens 2'"),
        ("basses = {}", "did you mean 'bases'"),
        ("units = 3", "units"),
    ],
)
def test_a_mistake_beside_a_roster_is_named(load, side, fault):
    with pytest.raises(FileError, match=fault):
        load(watch(), side)


def test_an_army_over_the_limits_plays_with_warnings(load):
    notes = load(roster(*[squad()] * 4), top="points = 100").warnings()
    assert "Night Watch costs 360 points, and the limit is 100" in notes
    assert "Night Watch has 4 units of watch/wardens, and the limit is 3" in notes
