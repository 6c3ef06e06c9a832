"""Skirmishes between plain models with no abilities, so that every die is accounted for.

Bases are 1" across, and a wagon's is 2". All are M6, T4, Sv 4+, W1, Ld 7+ and OC 1, but that a hero
is T6 and W3, and a wagon W3. Each has a `gun` (24") and a `sword`: A1, 4+, S4, AP 0 and D1.
"""

from tests.sim.wh40k.harness import Skirmish, unit

_MAN = {"move": 6, "toughness": 4, "save": 4, "wounds": 1, "leadership": 7, "oc": 1, "base": 25.4}
_SWORD = {"attacks": 1, "skill": 4, "strength": 4}
_WAGON = {"keywords": ["vehicle"], "transport": {"capacity": 3}}
_KINDS = {
    "men": ({}, {"keywords": ["infantry"]}),
    "foes": ({}, {"keywords": ["infantry"]}),
    "hero": (
        {"toughness": 6, "wounds": 3},
        {"keywords": ["infantry", "character"], "leads": ["men", "foes"]},
    ),
    "wagon": ({"wounds": 3, "base": 50.8}, _WAGON),
}
_SHEET_KEYS = {"keywords", "abilities", "transport", "points"}


def figures(gun=(), sword=(), weapons=(), options=(), **keys):
    """A file's keys. Those named for a kind of model change its profile or its datasheet."""
    profiles, sheets = {}, {}
    for name, (profile, sheet) in _KINDS.items():
        given = keys.pop(name, {})
        own = {key: value for key, value in given.items() if key not in _SHEET_KEYS}
        profiles[name] = _MAN | {"weapons": ["gun", "sword"]} | profile | own
        sheets[name] = {"models": {name: 1}} | sheet | {k: given[k] for k in given.keys() - own}
    arms = {"gun": _SWORD | {"range": 24} | dict(gun), "sword": _SWORD | dict(sword)}
    return keys | {
        "weapons": arms | dict(weapons),
        "profiles": profiles,
        "datasheets": sheets,
        "options": {"stratagems": []} | dict(options),
    }


def drill(blue, red, **keys):
    """Two sentries face each other in a far corner, so that the rules pause in every phase."""
    sentries = [unit("necron-warriors", x, 43, 1, id=id) for x, id in ((1, "BS"), (9, "RS"))]
    return Skirmish([*blue, sentries[0]], [*red, sentries[1]], **figures(**keys))


def volley(dice, count=1, gap=10, terrain=(), moved=False, **keys):
    """One man shoots at a row of foes, and must use just the dice that are given."""
    game = drill(
        [unit("men", 10, 10)], [unit("foes", 11 + gap, 10, count)], terrain=terrain, **keys
    )
    if moved:
        game.move("B1", 0)
    game.shoot("B1", "R1", dice=dice)
    assert not game.dice, "some dice were not rolled"
    return game


def having(*abilities, **more):
    return {"abilities": list(abilities)} | more


def always(**effect):
    """The key `abilities` of a file, with one called "knack" that has a lasting effect."""
    return {"knack": {"effects": [effect]}}


def fire_at(game, unit, target):
    """The refusal when a unit's first model tries its gun on a target."""
    game.select("shooter", unit)
    game.upto("fire", unit)
    return game.refusal([[game.state.models_of(unit)[0].id, "gun", None, target]])


def may(game, topic):
    """The units that are offered when a player is next to select one."""
    return [each for each in game.upto(topic).facts["options"] if each not in ("BS", "RS", None)]


def spots(*places):
    """An answer to "set-up", from inches."""
    return [[x * 2.54, y * 2.54, 0] for x, y in places]
