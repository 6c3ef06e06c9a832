"""Each detachment rule, enhancement and ability, with outcomes worked from its text."""

from tests.sim.wh40k.trials import (
    ADVANCES,
    BOTH,
    CHARGE,
    CHARGES,
    CRATER,
    DUEL,
    GUARDED,
    HERO,
    HERO_DUEL,
    LED,
    LED_DUEL,
    MARKER,
    NEITHER,
    RETREATS,
    SHOOTS,
    hasty,
    hero,
    them,
    trial,
    us,
)

OATH = {"blue": [us(abilities=["oath-of-moment"])]}
PSYCHIC = {"red": [them(10, gun={"abilities": ["Psychic"]})]}
FRAIL = {"blue": [hero(wounds=5), us(y=30)], "red": [them(10, gun={"damage": 5})]}
SLOW = {"blue": [hero(blade={}, wounds=1)], "red": [them(0.5, blade={}, wounds=1)]}
HORROR = HERO | {"red": [them(6, count=9, wounds=1)], "turns": 2}
HORROR["fallen"] = ["R1e", "R1f", "R1g", "R1h", "R1i"]
FALLEN = {"blue": [us(count=2, wounds=1), hero(y=14, gun=None, leads="B1")], "turns": 2}


def cannon(damage, *abilities):
    return HERO | {"red": [them(13, gun={"damage": damage, "abilities": [*abilities]})]}


def duel(**changes):
    return HERO_DUEL | {"red": [them(0.5, **changes)]}


# fmt: off
DETACHMENTS = [
    trial("righteous-crusaders suffer-not", "B1 waits", "61", "R1", 0, 1, **DUEL),
    trial("righteous-crusaders uphold", "R1 shoots", "3416", "B1", 1, 0),
    trial("righteous-crusaders uphold", "R1 waits", "23", "shocked", "B1", "", hurt={"B1": 4},
          turns=2),
    trial("righteous-crusaders abhor", "R1 shoots", "344", "B1", 1, 0, **PSYCHIC),
    trial("righteous-crusaders abhor", "B1 waits", "341", "R1", 0, 1,
          **duel(kind="psyker", toughness=8)),
    trial("righteous-crusaders accept", "B1 waits", "61", "hits", 1, 2, **DUEL),
    hasty("gladius devastator", ADVANCES, NEITHER, SHOOTS),
    hasty("gladius tactical", RETREATS, NEITHER, BOTH),
    hasty("gladius assault", ADVANCES, NEITHER, CHARGES),
    trial("liberator", "B1 charges", "3", "hits R1", (1, 0), (2, 2),
          **CHARGE | {"red": [them(3, toughness=5)]}),
    trial("anvil", "B1 shoots", "241", "R1", 0, 1),
    trial("anvil", "B1 shoots", "331", "R1", 0, 1, blue=[us(gun={"abilities": ["Heavy"]})]),
    trial("ironstorm", "B1 shoots", "2341", "R1", 0, 1),
    trial("firestorm", "B1 shoots", "331", "R1", 0, 1, red=[them(12)]),
    hasty("firestorm", ADVANCES, NEITHER, SHOOTS),
    hasty("stormlance", ADVANCES, NEITHER, CHARGES),
    hasty("stormlance", RETREATS, NEITHER, CHARGES),
    trial("vanguard", "R1 shoots", "341", "B1", 1, 0, red=[them(12.1)]),
    trial("vanguard", "R1 shoots", "444", "B1", 1, 0, red=[them(12.1)]),
    trial("first-company", "B1 shoots", "3341", "R1", 0, 1, **OATH),
    trial("champions-of-russ warrior-born", "B1 waits", "61", "hits", 1, 2, **DUEL),
    trial("champions-of-russ bear", "R1 shoots", "3416", "B1", 1, 0),
    trial("champions-of-russ beastslayer", "B1 waits", "61", "R1", 0, 1, **DUEL),
    # The sagas that are earned in one turn, and tell in the next.
    trial("champions-of-russ majesty", "B1 waits, R1 normal -3", "1", "holder", "", "blue",
          under="bear", turns=2, blue=[hero(52)], red=[them(47, 13)], objectives=[(52, 13)]),
    trial("champions-of-russ warrior-born", "B1 shoots", "341161", "hits", 2, 3, under="bear",
          turns=2, blue=[hero(), us(y=30, blade={})], red=[hero(21, wounds=1), them(0.5, 30)]),
    trial("champions-of-russ beastslayer", "B1 shoots", "341161", "R2", 0, 1, under="bear", turns=2,
          blue=[hero(), us(y=30, blade={})],
          red=[them(10, kind="monster", wounds=1), them(0.5, 30)]),
    trial("champions-of-russ bear", "B1 waits", "34346", "B1", 4 + 2, 4, under="beastslayer",
          turns=2, blue=[hero()], red=[them(0.5, blade={"damage": 4, "ap": -4})]),
    trial("unforgiven", "B1 waits", "1", "holder", "", "blue", **MARKER, red=[them(2, 13)]),
    trial("unforgiven", "R1 waits", "1", "holder", "red", "", **MARKER, shocked=["B1"],
          red=[them(2, 13, oc=1)]),
    hasty("company-of-hunters", ADVANCES, NEITHER, SHOOTS),
    hasty("company-of-hunters", RETREATS, NEITHER, SHOOTS),
]

ENHANCEMENTS = [
    trial("righteous-crusaders/witchseeker-bolts", "B1 shoots", "366", "R1 R2", (0, 0), (0, 1),
          **HERO, red=[them(10), hero(21, 12, leads="R1")]),
    trial("righteous-crusaders/witchseeker-bolts", "B1 shoots", "23346", "R1", 0, 1, **HERO,
          red=[them(10, kind="psyker", toughness=8)]),
    trial("righteous-crusaders/perditions-edge", "B1 waits", "335", "hits R1", (1, 0), (1, 1),
          **HERO_DUEL),
    trial("righteous-crusaders/perditions-edge", "B1 waits", "1", "attacks", 1, 2, **HERO_DUEL,
          under="suffer-not"),
    trial("righteous-crusaders/sigismunds-seal", "B1 waits", "1", "attacks", 1, 2, **HERO_DUEL),
    trial("righteous-crusaders/sigismunds-seal", "B1 waits", "51", "hits", 1, 2, **LED_DUEL,
          under="accept"),
    trial("righteous-crusaders/tannhausers-bones", "R1 shoots", "341", "B1", 5, 3, **cannon(5)),
    trial("righteous-crusaders/tannhausers-bones", "R1 shoots", "3415", "B1", 1, 0, **LED,
          under="uphold"),

    trial("gladius/artificer-armour", "R1 shoots", "343", "B1", 1, 0, **HERO),
    trial("gladius/artificer-armour", "R1 shoots", "34154", "B1", 2, 1, **cannon(2)),
    trial("gladius/the-honour-vehement", "B1 waits", "3", "hits R1", (1, 0), (2, 2), **HERO_DUEL),
    trial("gladius/the-honour-vehement", "B1 waits", "3", "hits R1", (1, 0), (3, 3),
          **duel(toughness=5), under="assault"),
    hasty("gladius/adept-of-the-codex", RETREATS, NEITHER, BOTH, **HERO),
    trial("gladius/fire-discipline", "B1 shoots", "61", "hits", 1, 2, **LED),
    trial("gladius/fire-discipline", "B1 shoots", "51", "hits", 1, 2, **LED, under="devastator"),

    trial("liberator/rage-fuelled-warrior", "B1 waits", "61", "hits", 1, 4, **HERO_DUEL),
    trial("liberator/gift-of-foresight", "B1 shoots", "141", "R1", 0, 1, **HERO),
    trial("liberator/icon-of-the-angel", "R1 fall-back 6", "2", "dead", "", "R1", **duel()),
    trial("liberator/icon-of-the-angel", "R1 fall-back 6", "3", "dead", "", "R1", **duel(),
          shocked=["R1"]),
    trial("liberator/speed-of-the-primarch", "B1 waits", "341", "dead", "B1", "R1", **SLOW),

    # The first marker goes on R1, and the second towards R2, so that the line crosses both.
    trial("anvil/fleet-commander", "B1 waits", "352", "R1 R2", (0, 0), (3, 0), **HERO, turns=3,
          red=[them(10), them(20)]),
    trial("anvil/stoic-defender", "R1 shoots", "3416", "B1", 1, 0, **LED, objectives=[(7, 11)]),
    trial("anvil/stoic-defender", "B1 waits", "1", "holder", "red", "", **LED, shocked=["B1"],
          objectives=[(12, 11)], red=[them(3, 11)]),
    trial("anvil/architect-of-war", "B1 shoots", "344", "R1", 0, 1, **LED, **CRATER),

    trial("ironstorm/the-flesh-is-weak", "R1 shoots", "34143", "B1", 2, 1, **cannon(2)),
    hasty("ironstorm/master-of-machine-war", ADVANCES, NEITHER, SHOOTS,
          blue=[us(kind="vehicle"), hero(y=17)]),
    hasty("ironstorm/master-of-machine-war", RETREATS, NEITHER, SHOOTS,
          blue=[us(kind="vehicle"), hero(y=17)]),

    trial("firestorm/champion-of-humanity", "B1 shoots", "341", "R1", 0, 1, **LED,
          red=[them(10, core=["Stealth"])]),
    trial("firestorm/forged-in-battle", "R1 shoots", "341", "B1", 1, 0, **LED),
    trial("firestorm/adamantine-mantle", "R1 shoots", "341", "B1", 4, 3, **cannon(4)),
    trial("firestorm/adamantine-mantle", "R1 shoots", "341", "B1", 4, 1, **cannon(4, "Melta 2")),
    trial("firestorm/war-tempered-artifice", "B1 waits", "331", "R1", 0, 1, **duel(toughness=6)),

    hasty("stormlance/feinting-withdrawal", RETREATS, CHARGES, BOTH, **LED),
    trial("stormlance/portents-of-wisdom", "B1 advance 20", "15", "B1@", 17, 21, **LED,
          red=[them(30)]),

    trial("vanguard/ghostweave-cloak", "R1 shoots", "341", "B1", 1, 0, **HERO),
    trial("vanguard/ghostweave-cloak", "R1 shoots", "1", "attacks", 1, 0, **cannon(1)),
    trial("vanguard/the-blade-driven-deep", "B1 deploys 25, B1 deploys 9", "1", "B1@", 9, 25,
          blue=[us(None), hero(None, leads="B1")], red=[them(40)]),

    trial("first-company/the-imperiums-sword", "B1 waits", "1", "attacks", 1, 2, **HERO_DUEL),
    trial("first-company/the-imperiums-sword", "B1 waits", "1", "attacks", 1, 2, **LED_DUEL),
    trial("first-company/fear-made-manifest one", "B1 waits", "11", "R1+", 4, 3, **HORROR),
    trial("first-company/fear-made-manifest d3", "B1 waits", "115", "R1+", 4, 1, **HORROR),

    trial("champions-of-russ/the-pelt-of-balewolf", "B1 waits", "1", "shocked", "", "R1", **HERO,
          red=[them(0.5), them(1.1, 11)]),
    trial("champions-of-russ/frost-weapon", "B1 waits", "335", "R1 R2", (0, 0), (0, 1),
          **HERO_DUEL | GUARDED),
    trial("champions-of-russ/wolf-tail-talisman", "R1 shoots", "341", "B1", 3, 2, **cannon(3)),
    trial("champions-of-russ/black-death", "B1 waits", "341", "R1", 0, 1,
          **duel(kind="monster", toughness=8)),
    trial("champions-of-russ/black-death", "B1 waits", "341", "R1", 0, 1,
          **duel(kind="vehicle", toughness=8)),

    trial("unforgiven/stubborn-tenacity", "R1 shoots, B1 shoots", "341241", "R1", 0, 1, **FALLEN),
    trial("unforgiven/stubborn-tenacity", "R1 waits", "231", "R1", 0, 1, shocked=["B1"],
          fallen=["B1b"], blue=[us(count=2, blade={}), hero(y=12.5, x=9, leads="B1")],
          red=[them(0.5)]),
    trial("unforgiven/weapons-of-the-first-legion", "B1 waits", "3", "hits R1", (1, 0), (2, 4),
          **HERO_DUEL),
    trial("unforgiven/weapons-of-the-first-legion", "B1 waits", "3", "hits R1", (1, 0), (3, 9),
          **duel(toughness=5, wounds=20), shocked=["B1"]),
    trial("unforgiven/shroud-of-heroes", "R1 shoots", "3412", "B1+ B1@", (0, None), (3, 10),
          **FRAIL),
    trial("unforgiven/shroud-of-heroes", "R1 shoots", "3412", "B1+", 0, 5, **FRAIL, shocked=["B1"]),
]

ABILITIES = [
    trial("oath-of-moment", "B1 shoots", "2341", "R1", 0, 1),
    trial("rites-of-battle", "B1 shoots", "2341", "spent R1", (1, 1), (0, 1),
          wants=["core/command-re-roll"]),
    trial("finest-hour", "B1 waits", "6", "attacks R1", (1, 0), (4, 4), **HERO_DUEL),
    trial("objective-secured", "B1 normal -6", "1", "holder", "", "blue", **MARKER),
    trial("target-elimination", "B1 shoots", "1", "attacks", 2, 4,
          blue=[us(weapons=["bolt-rifle"])]),
    trial("shock-assault", "B1 waits", "3141", "R1", 0, 1, **DUEL),
    trial("shock-assault", "B1 waits", "3341", "R1", 0, 1, **DUEL, **MARKER),
    trial("purge-the-foe", "B1 shoots", "3134", "shocked", "", "R1"),
    trial("for-the-chapter", "R1 shoots", "3413341", "R1", 0, 1, blue=[us(wounds=1)]),
    # It fires a last shot as well as striking a last blow.
    trial("for-the-chapter", "B1 waits", "3413341341", "attacks R1", (2, 0), (3, 2),
          detachment="gladius", wants=["gladius/only-in-death-does-duty-end"],
          blue=[us(wounds=1, blade={}, gun={"abilities": ["Pistol"]})], red=[them(0.5, blade={})]),
    trial("vow-sworn-bladesmen damage", "B1 waits", "341", "R1", 1, 2, **DUEL),
    # It is chosen before any unit fights, and so tells in a last blow.
    trial("vow-sworn-bladesmen attacks", "B1 waits", "341", "attacks", 1 + 1, 1 + 2, **SLOW,
          detachment="gladius", wants=["gladius/only-in-death-does-duty-end"]),
    trial("fury-of-the-first", "B1 shoots", "241", "R1", 0, 1, **OATH),
    trial("ballistus-strike", "B1 shoots", "2341", "R1", 0, 1),
    trial("assault-vehicle", "B1 advance 1, B2 stationary 0", "1", "fielded", "B1", "B1 B2",
          blue=[us(kind="transport", transport={"capacity": 1}), us(aboard="B1")]),
    trial("waaagh", "B1 advance 1, B1 charges", "3", "hits R1", (0, 0), (2, 2),
          **CHARGE | {"blue": [us(kind="orks", blade={})]}),
    trial("waaagh", "B1 waits, R1 shoots", "345", "B1", 1, 0, turns=2,
          blue=[us(kind="orks", save=6)]),
    trial("might-is-right", "B1 waits", "241", "R1", 0, 1, **LED_DUEL),
    trial("da-biggest-and-da-best", "B1 waits", "1", "attacks", 2, 6, wants=["waaagh"],
          **DUEL | {"blue": [us(kind="orks", blade={}, abilities=["waaagh"])]}),
    trial("grot-riggers", "R1 waits", "1", "B1+", 4, 5, hurt={"B1": 2}, turns=2),
    trial("skulking-horrors", "R1 normal -1, B1 reacts -9", "2", "B1@", 10, 8),
    trial("vanguard-predator", "B1 waits", "13141", "R1", 0, 1, **DUEL, **MARKER),
    trial("reanimation-protocols", "R1 waits", "3", "B1+", 3, 5, fallen=["B1d", "B1e", "B1f"],
          turns=2, blue=[us(count=6, wounds=1)]),
    trial("their-number-is-legion", "R1 waits", "15", "B1+", 4, 6, fallen=["B1d", "B1e", "B1f"],
          turns=2, blue=[us(count=6, wounds=1, abilities=["reanimation-protocols"])]),
]

# Each is in the army, and must fall short: its last outcome is the only one that is checked.
BOUNDS = [
    trial("righteous-crusaders abhor", "R1 shoots", "344", "B1", ..., 1),
    trial("righteous-crusaders suffer-not", "B1 shoots", "61", "R1", ..., 0),
    trial("gladius devastator", "B1 advance 1, B1 shoots", "1", "attacks", ..., 1, turns=3,
          times=2),
    trial("liberator", "B1 waits", "1", "attacks", ..., 1, **DUEL),
    trial("anvil", "B1 shoots", "331", "R1", ..., 0),
    trial("ironstorm", "B1 shoots", "23341", "hits R1", ..., (1, 0), times=2),
    trial("firestorm", "B1 shoots", "331", "R1", ..., 0, red=[them(12.1)]),
    trial("vanguard", "R1 shoots", "344", "B1", ..., 1, red=[them(12)]),
    trial("first-company", "B1 shoots", "33413341", "R1", ..., 1, **OATH, turns=3, times=2),
    trial("champions-of-russ beastslayer", "B1 shoots", "341161", "R2", ..., 0, under="bear",
          turns=2, blue=[us(), us(y=30, blade={})],
          red=[them(10, kind="monster", wounds=1), them(0.5, 30)]),
    trial("righteous-crusaders/tannhausers-bones", "R1 shoots", "341", "B1", ..., 5,
          **cannon(5) | LED),
    hasty("gladius/adept-of-the-codex", ADVANCES, ..., NEITHER, **HERO, wants=["gladius assault"]),
    hasty("gladius/adept-of-the-codex", RETREATS, ..., NEITHER, **HERO, under="assault"),
    trial("gladius/fire-discipline", "B1 shoots", "61", "hits", ..., 1, **HERO),
    trial("first-company/fear-made-manifest d3", "B1 waits", "113113", "R1+", ..., 4 - 2 - 1,
          **HORROR | {"blue": [hero(y=16)], "turns": 4}, times=2),
    trial("liberator/gift-of-foresight", "B1 shoots, R1 shoots", "11341", "hits B1", ..., (2, 1),
          **HERO, turns=2, times=2),
    trial("liberator/icon-of-the-angel", "R1 fall-back 6", "3", "dead", ..., "", **duel()),
    trial("firestorm/adamantine-mantle", "R1 shoots", "341", "B1", ..., 1, **cannon(1)),
    trial("vanguard/ghostweave-cloak", "R1 shoots", "341", "B1", ..., 1, **LED),
    trial("unforgiven/shroud-of-heroes", "R1 shoots", "3411", "B1+", ..., 0, **FRAIL),
    trial("unforgiven/shroud-of-heroes", "R1 shoots", "34123412", "B1 B1+", ..., (5 + 3, 0),
          **FRAIL, turns=3),
    trial("finest-hour", "B1 waits", "1", "attacks", ..., 4 + 1, **HERO_DUEL, turns=2, times=2),
]
# fmt: on
