"""One position, one set of orders and one run of dice, played with a rule and without it.

Every model is the same soldier unless a trial says otherwise: M6 T4 Sv4+ W6 Ld7+ OC2 on a 1" base,
with a 24" gun of A1 3+ S4 AP-1 D1, and a blade like it if it is given one. So one soldier hits
another on 3+ and wounds on 4+, and the save is 5+: the dice "344" cost the target a wound.

The last die is thrown for ever. The side that is given the first order has the first turn.
Orders are "B1 shoots", "B1 charges", "B1 waits", and "B1 GAIT INCHES" for a move to the east that
goes no further than it may. A move out of turn has the gait "reacts".
"""

from typing import NamedTuple

from sim.games.wh40k.catalogue import checked
from sim.games.wh40k.terms import INCH, Fate
from tests.sim.wh40k.harness import Skirmish, piece, unit

POINTS = 3
_BLADE = {"attacks": 1, "skill": 3, "strength": 4, "ap": -1}
_SOLDIER = {"move": 6, "toughness": 4, "save": 4, "wounds": 6, "leadership": 7, "oc": 2}
_SHEET_KEYS = ("abilities", "core", "transport")
_ENTRY_KEYS = ("leads", "aboard", "reserve")
_GAITS = ("stationary", "normal", "advance", "fall-back")
_VERBS = {"shooter": "shoots", "charger": "charges"}
# The vow and the saga that touch fewest trials.
_UNDER = {"righteous-crusaders": "abhor", "champions-of-russ": "bear"}


def us(x=10, y=10, count=1, *, kind="infantry", **changes):
    """`gun` and `blade` are changes to those weapons, or None to go without."""
    keywords = ["adeptus astartes", *kind.split(", ")]
    return {"x": x, "y": y, "count": count, "keywords": keywords, "gun": {}} | changes


def them(gap, y=10, count=1, **changes):
    """So many inches east of where `us` stands."""
    return us(11 + gap, y, count, **changes)


def hero(x=10, y=10, **changes):
    """The first in an army bears the enhancement or ability that is on trial."""
    return us(x, y, kind="infantry, character", **changes)


def armies(blue, red):
    """The units of both sides, and the figures that a file needs for them."""
    lists, figures = {"b": [], "r": []}, {"weapons": {}, "profiles": {}, "datasheets": {}}
    for side, squads in (("b", blue), ("r", red)):
        for number, given in enumerate(squads, 1):
            name, keys = f"{side}{number}", dict(given)
            x, y, count, keywords = map(keys.pop, ("x", "y", "count", "keywords"))
            arms = {
                f"{name}-{arm}": _BLADE | reach | changes
                for arm, reach in (("gun", {"range": 24}), ("blade", {}))
                if (changes := keys.pop(arm, None)) is not None
            }
            sheet = {key: keys.pop(key) for key in _SHEET_KEYS if key in keys}
            sheet |= {"leads": [f"{side}1"]} if "character" in keywords else {}
            entry = {key: keys.pop(key) for key in (*_ENTRY_KEYS, "enhancement") if key in keys}
            entry = unit(name, x or 0, y, count, **entry)
            if x is None or entry.get("aboard") or entry.get("reserve"):
                del entry["at"]
            lists[side].append(entry)
            figures["weapons"] |= arms
            figures["profiles"][name] = _SOLDIER | {"base": 25.4, "weapons": [*arms]} | keys
            figures["datasheets"][name] = sheet | {"models": {name: count}, "keywords": keywords}
    return lists["b"], lists["r"], figures


class Trial(NamedTuple):
    rule: str
    """A stratagem, detachment, enhancement or ability, and after a space what is chosen."""
    orders: str
    dice: str
    signs: str
    """What `outcome` is to read."""
    without: object
    with_it: object
    keys: dict

    @property
    def id(self):
        return self.rule.partition(" ")[0]


def trial(rule, orders, dice, signs, without, with_it, **keys):
    return Trial(rule, orders, dice, signs, without, with_it, keys)


def played(trial, with_it=True):
    """A stratagem is wanted or not. Any other rule is in the army or not."""
    name, _, choice = trial.rule.partition(" ")
    data, keys, group = checked(), dict(trial.keys), name.partition("/")[0]
    blue = [dict(squad) for squad in keys.pop("blue", [us()])]
    bearer = next((squad for squad in blue if "character" in squad["keywords"]), blue[0])
    if group in data.detachments and (with_it or name != group):
        keys.setdefault("detachment", group)
    if group == "boarding-actions":
        keys["options"] = {"stratagems": [group]}
    if with_it and name in data.enhancements:
        bearer["enhancement"] = name
    if with_it and name in data.abilities:
        bearer["abilities"] = [*bearer.get("abilities", ()), name]
    wanted = [f"{name} {choice}".strip()] * with_it * keys.pop("times", 1) + keys.pop("wants", [])
    army = keys.get("detachment")
    under = keys.pop("under", "" if name == army else _UNDER.get(army, ""))
    wanted = [f"{army} {mode}" for mode in under.split()] + wanted
    return play(trial.orders, trial.dice, blue, wanted=wanted, **keys)


def play(orders, dice, blue, red=None, wanted=(), turns=1, **keys):
    """Each `wanted` is used once. Models are `hurt`, `shocked` or `fallen` from the first move."""
    hurt, shocked, fallen = (keys.pop(key, ()) for key in ("hurt", "shocked", "fallen"))
    blue, red, figures = armies(blue, red or [them(10)])
    first = "red" if orders.startswith("R") else "blue"
    keys = {"points": POINTS, "first_player": first} | figures | keys
    game = Skirmish(blue, red, rest=int(dice[-1]), **keys)
    game.dice += map(int, dice)
    game.turns, wanted, fresh = turns, list(wanted), True
    orders = [order.split() for order in orders.split(", ")]
    while game.decision and len(game.events("phase", phase="command")) <= turns:
        if fresh and game.decision.topic == "mover":
            game.state.lost.update(hurt)
            game.state.shocked.update(shocked)
            for name in fallen:
                game.state.fates[name] = Fate.SHOT
                game.state.lift(game.state.forces.models[name])
            fresh = False
        answers = [*_wanted(game.decision, wanted), *_ordered(game, orders)]
        if legal := [answer for answer in answers if game.decision.allows(answer)]:
            game.answer(legal[0])
        else:
            game.idle()
    return game


def _wanted(decision, wanted):
    for want in wanted:
        name, _, choice = want.partition(" ")
        for use in decision.facts.get("offers", ()):
            if use.rule.partition("#")[0] == name and choice in ("", *use[1:]):
                wanted.remove(want)
                return [use]
    return []


def _ordered(game, orders):
    decision = game.decision
    own = [order[1:] for order in orders if order[0] == decision.subject]
    if decision.topic == "mover":
        return [order[0] for order in orders if len(order) == 3 and order[1] in _GAITS]
    if verb := _VERBS.get(decision.topic):
        return [order[0] for order in orders if order[1] == verb]
    if decision.topic == "gait":
        return [order[0] for order in own if len(order) == 2]
    if decision.topic == "set-up":
        row = [10 + 2 * n for n in range(len(game.state.models_of(decision.subject)))]
        ways = [float(order[1]) for order in own if order[0] == "deploys"]
        return [[[x * INCH, y * INCH, 0] for y in row] for x in ways]
    if decision.topic == "charge":
        return [decision.facts["options"][:1]]
    if decision.topic == "fire":
        return decision.menu[:1]
    if decision.topic == "move" and (gait := decision.facts["order"]) != "charge":
        most = max(decision.facts["errand"].reach.values()) / INCH
        gaits = [gait, *["reacts"] * (gait in ("normal", "fall-back"))]
        ways = [float(order[1]) for order in own if order[0] in gaits]
        return [game.shifted(decision.subject, max(-most, min(way, most))) for way in ways]
    return []


def outcome(game, signs):
    """For a squad, "R1" is the wounds it lost, "R1+" those it has, "R1@" how far east it is."""
    begun = [n for n, event in enumerate(game.battle.events) if event.get("phase") == "command"]
    events = game.battle.events[: begun[game.turns] if len(begun) > game.turns else None]
    state = game.state
    found = dict.fromkeys(("attacks", "hits", "spent", *state.forces.squads), 0)
    found |= dict.fromkeys(("shocked", "holder", "charged"), "")
    for event in events:
        match event["event"]:
            case "fired" | "fought":
                found |= {key: found[key] + event[key] for key in ("attacks", "hits")}
            case "hurt":
                found[event["model"][:2]] += event["lost"]
            case "used":
                found["spent"] += event.get("cost", 0)
            case "status":
                found["shocked"] = " ".join(sorted({model[:2] for model in event["models"]}))
            case "marker":
                found["holder"] = event["side"]
            case "ordered" if event["order"] == "charge":
                found["charged"] = f"{found['charged']} {event['detachment']}".strip()
    found["fielded"] = " ".join(state.fielded("blue"))
    found["dead"] = " ".join(sorted(state.fates))
    for name, squad in state.forces.squads.items():
        places = [state.poses[model.id].x for model in squad.models if model.id in state.poses]
        found[f"{name}@"] = round(places[0] / INCH, 2) if places else None
        found[f"{name}+"] = sum(map(state.wounds_of, state.living(squad)))
    values = tuple(found[sign] for sign in signs.split())
    return values if len(values) > 1 else values[0]


# Positions that many trials share.
DUEL = {"blue": [us(blade={})], "red": [them(0.5)]}
HERO = {"blue": [hero()]}
HERO_DUEL = DUEL | {"blue": [hero(blade={})]}
LED = {"blue": [us(), hero(y=12, gun=None, leads="B1")]}
LED_DUEL = DUEL | {"blue": [us(blade={}), hero(y=12, leads="B1")]}
CHARGE = {"blue": [us(blade={})], "red": [them(3)]}
GUARDED = {"red": [them(0.5), hero(12, 11.5, leads="R1")]}
CRATER = {"terrain": [piece("crater", 19, 8, 23, 12)]}
MARKER = {"objectives": [(10, 13)]}

ADVANCES, RETREATS = "B1 advance 1, B1 shoots, B1 charges", "B1 fall-back -2, B1 shoots, B1 charges"
NEITHER, SHOOTS, CHARGES, BOTH = (0, ""), (1, ""), (0, "B1"), (1, "B1")


def hasty(rule, orders, without, with_it, **keys):
    """Whether B1 may shoot and charge after it has Advanced or Fallen Back."""
    keys.setdefault("red", [them(0.5 if "fall-back" in orders else 5)])
    return trial(rule, orders, "6", "attacks charged", without, with_it, **keys)
