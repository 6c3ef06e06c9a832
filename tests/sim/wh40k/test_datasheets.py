"""The built-in units' figures, typed a second time in the order that datasheets print them."""

import pytest

from sim.games.wh40k.catalogue import checked
from sim.games.wh40k.muster import profile_of

PISTOL, KNIFE = "12/1/3+/4/0/1 Pistol", "m/3/3+/4/0/1"
HEAVY_PISTOL, STORM = "18/1/3+/4/-1/1 Pistol", "24/2/3+/4/0/1 Rapid Fire 2"
SLUGGA, HULL, POWER = "12/1/5+/4/0/1 Pistol", "m/3/4+/6/0/1", "m/6/2+/5/-2/2"
COMBI = "Anti-Infantry 4+, Devastating Wounds, Rapid Fire 1"

# Models, points; M, T, Sv, invulnerable save, W, Ld, OC, base, height; weapons.
UNITS = {
    "marshal": (
        "1 75 6 4 3 4 5 6 1 40 1.5",
        ["12/1/2+/7/-2/1 Pistol", "12/1/2+/8/-3/2 Hazardous, Pistol", POWER],
    ),
    "intercessors": ("5 80 6 4 3 - 2 6 2 32 1.5", ["24/2/3+/4/-1/1 Assault, Heavy", PISTOL, KNIFE]),
    "assault-intercessors": ("5 75 6 4 3 - 2 6 2 32 1.5", [HEAVY_PISTOL, "m/4/3+/4/-1/1"]),
    "infernus-squad": (
        "5 90 6 4 3 - 2 6 1 32 1.5",
        ["12/D6/auto/5/-1/1 Ignores Cover, Torrent", PISTOL, KNIFE],
    ),
    "hellblasters": (
        "5 110 6 4 3 - 2 6 1 32 1.5",
        [
            "24/2/3+/7/-2/1 Assault, Heavy",
            "24/2/3+/8/-3/2 Assault, Hazardous, Heavy",
            PISTOL,
            KNIFE,
        ],
    ),
    "sword-brethren": ("5 140 6 4 3 - 3 6 1 40 1.5", [HEAVY_PISTOL, "m/5/3+/4/-1/1"]),
    "terminators": ("5 170 5 5 2 4 3 6 1 40 2", [STORM, "m/3/3+/8/-2/2"]),
    "ballistus-dreadnought": (
        "1 140 8 10 2 - 12 6 4 90 4",
        [
            *("48/2/3+/12/-3/D6+1", "48/2/3+/10/-2/D6", "48/2D6/3+/5/0/1 Blast"),
            *(f"{STORM}, Twin-linked", "m/5/3+/7/0/1"),
        ],
    ),
    "impulsor": ("1 80 12 9 3 - 11 6 2 100 2.5", [STORM, STORM, HULL]),
    "boyz": ("10 80 6 5 5 - 1 7 2 32 1.5", [SLUGGA, "m/3/3+/4/-1/1"]),
    "warboss": (
        "1 75 6 5 4 5 6 6 1 40 1.5",
        [f"24/1/5+/4/0/1 {COMBI}", "12/2/5+/4/0/1 Pistol, Twin-linked", "m/5/2+/8/-1/2"],
    ),
    "trukk": ("1 70 12 8 4 6 10 7 2 140x75 2.5", ["36/3/5+/5/0/1 Rapid Fire 2", HULL]),
    "termagants": ("10 60 6 3 5 - 1 8 2 28 1.5", ["18/1/4+/5/0/1 Assault", "m/1/4+/3/0/1"]),
    "genestealers": ("5 75 8 4 5 5 2 7 1 32 1.5", ["m/4/2+/4/-2/1"]),
    "necron-warriors": (
        "10 90 5 4 4 - 1 7 2 32 1.5",
        ["24/1/4+/4/0/1 Lethal Hits, Rapid Fire 1", "m/1/4+/4/0/1"],
    ),
}
VARIANTS = {
    ("marshal", "combi-marshal"): ("1 75 6 4 3 4 5 6 1 40 1.5", [f"24/1/3+/4/0/1 {COMBI}", POWER]),
    ("boyz", "boss-nob"): ("10 80 6 5 5 - 2 7 2 32 1.5", [SLUGGA, "m/3/3+/7/-1/2"]),
}


def shown(value):
    if isinstance(value, tuple):
        return "x".join(map(shown, value))
    return "-" if value is None else f"{value:g}"


def printed(datasheet, kind=None):
    sheet = checked().datasheets[datasheet]
    profile = profile_of(kind or next(iter(sheet.models)), datasheet, checked())
    keys = ("move", "toughness", "save", "invulnerable", "wounds", "leadership", "oc", "base")
    line = [sum(sheet.models.values()), sheet.points]
    line += [getattr(profile.figures, key) for key in (*keys, "height")]
    arms = [
        f"{shown(w.range) if w.range else 'm'}/{w.attacks}/{f'{w.skill}+' if w.skill else 'auto'}"
        f"/{w.strength}/{w.ap}/{w.damage} {', '.join(sorted(w.abilities))}".strip()
        for w in (weapon.figures for weapon in profile.weapons)
    ]
    return " ".join(map(shown, line)), arms


def test_every_units_figures():
    assert {name: printed(name) for name in checked().datasheets} == UNITS
    assert {names: printed(*names) for names in VARIANTS} == VARIANTS


MARINES = ["marshal", "intercessors", "assault-intercessors", "infernus-squad", "hellblasters"]
MARINES += ["sword-brethren"]
VEHICLES = ["ballistus-dreadnought", "impulsor", "trukk"]


@pytest.mark.parametrize(
    ("word", "units"),
    [
        ("tacticus", MARINES),
        ("grenades", [*MARINES, "boyz", "warboss"]),
        ("oath-of-moment", [*MARINES, "terminators", *VEHICLES[:2]]),
        ("vehicle", VEHICLES),
        ("Deadly Demise D3", VEHICLES),
        ("infantry", UNITS.keys() - VEHICLES),
        ("walker", VEHICLES[:1]),
        ("character", ["marshal", "warboss"]),
        ("Deep Strike", ["terminators"]),
        ("Scouts 8", ["genestealers"]),
        ("Firing Deck 6", ["impulsor"]),
        ("Firing Deck 12", ["trukk"]),
    ],
)
def test_who_has_each_keyword_and_ability(word, units):
    sheets = checked().datasheets.items()
    assert {n for n, s in sheets if word in (*s.keywords, *s.core, *s.abilities)} == set(units)


def test_what_transports_carry():
    holds = {n: s.transport for n, s in checked().datasheets.items() if s.transport}
    assert {name: (hold.capacity, hold.carries) for name, hold in holds.items()} == {
        "impulsor": (7, ["tacticus", "phobos"]),
        "trukk": (12, ["infantry"]),
    }
