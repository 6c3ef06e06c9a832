"""Small rosters of invented armies, in New Recruit's form and in BattleScribe's."""

import json
import zipfile
from xml.etree import ElementTree

TENTH = "Warhammer 40,000 10th Edition"
_ITEMS = {"categories": "category"}


def profile(name, kind, **values):
    listed = [{"name": key, "$text": value} for key, value in values.items()]
    return {"name": name, "typeName": kind, "characteristics": listed}


def line(name, figures='6" 4 3+ 2 6+ 2'):
    keys = ("M", "T", "SV", "W", "LD", "OC")
    return profile(name, "Unit", **dict(zip(keys, figures.split(), strict=True)))


def weapon(name, figures='24" 2 3+ 4 -1 1', keywords="-"):
    melee = figures.startswith("Melee")
    keys = ("Range", "A", "WS" if melee else "BS", "S", "AP", "D")
    values = dict(zip(keys, figures.split(), strict=True))
    kind = "Melee Weapons" if melee else "Ranged Weapons"
    return profile(name, kind, **values, Keywords=keywords)


def ability(name, text="Something happens."):
    return profile(name, "Abilities", Description=text)


def pick(kind, name, *parts, number=1, points=0, keywords=(), rules=(), **more):
    return {
        "type": kind,
        "name": name,
        "number": number,
        "costs": [{"name": "pts", "value": points}],
        "categories": [{"name": word} for word in keywords],
        "rules": [{"name": rule} for rule in rules],
        "profiles": [part for part in parts if "typeName" in part],
        "selections": [part for part in parts if "typeName" not in part],
        **more,
    }


def gun(name, number=1, *figures, **more):
    return pick("upgrade", name, weapon(name, *figures, **more), number=number)


def blade(number=1):
    return gun("Blade", number, "Melee 3 3+ 4 0 1")


def hero(*parts, name="Hero", keywords=("Infantry", "Character"), **more):
    return pick("model", name, line(name, '6" 4 3+ 5 6+ 1'), *parts, keywords=keywords, **more)


def squad(name="Wardens", *parts, size=5, points=90, keywords=("Infantry",), **more):
    models = pick("model", "Warden", gun("Carbine", size), blade(size), number=size)
    return pick("unit", name, line(name), models, *parts, points=points, keywords=keywords, **more)


def detachment(name, *parts):
    return pick("upgrade", "Detachment", pick("upgrade", name, *parts), keywords=["Configuration"])


def roster(*entries, name="Night Watch", points=None, system=TENTH, **force):
    costs = [] if points is None else [{"name": "pts", "value": points}]
    forces = [{"name": "Army Roster", "selections": list(entries), **force}]
    return {"name": name, "gameSystemName": system, "costs": costs, "forces": forces}


def watch(name="Night Watch"):
    """A hero for 80 points, two squads for 90 each and a wagon for 75."""
    leader = ability("Leader", "He can be attached to the following units:\n■ WARDENS\n■ Pipers")
    hold = "It has a transport capacity of 6 ^^**Watch Infantry**^^ models."
    ours = ("Infantry", "Faction: Watch")
    return roster(
        hero(
            *(leader, ability("Invulnerable Save", "4+"), ability("Grim Stare"), blade()),
            points=80,
            keywords=(*ours, "Character"),
            rules=["Leader"],
        ),
        squad(keywords=ours),
        squad(keywords=ours, rules=["Deep Strike"]),
        pick(
            *("model", "Wagon", line("Wagon", '12" 9 3+ 10 6+ 2'), ability("Transport", hold)),
            gun("Mortar", 1, '48" D6+1 3+ 6 -1 D3', keywords="Blast"),
            points=75,
            keywords=("Vehicle", "Transport"),
            rules=["Deadly Demise D3"],
        ),
        name=name,
        points=335,
    )


def as_xml(tree):
    def element(tag, node):
        plain = {k: str(v) for k, v in node.items() if not isinstance(v, list) and k != "$text"}
        made = ElementTree.Element(tag, plain)
        made.text = node.get("$text")
        for key, items in node.items():
            if isinstance(items, list):
                item = _ITEMS.get(key, key[:-1])
                ElementTree.SubElement(made, key).extend([element(item, each) for each in items])
        return made

    root = element("roster", tree | {"xmlns": "http://www.battlescribe.net/schema/rosterSchema"})
    return ElementTree.tostring(root, encoding="unicode")


def saved(tree, path):
    if path.suffix.lower() == ".rosz":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("list.ros", as_xml(tree))
    else:
        text = as_xml(tree) if path.suffix.lower() == ".ros" else json.dumps({"roster": tree})
        path.write_text(text, encoding="utf-8")
    return path


def scenario_file(folder, tree, side="", top=""):
    saved(tree, folder / "list.rosz")
    (folder / "battle.toml").write_text(
        f'version = 1\ngame = "wh40k"\n{top}\n[sides.watch]\nroster = "list.rosz"\n{side}\n'
        '[sides.orks]\nunits = [{ datasheet = "boyz" }]\n',
        encoding="utf-8",
    )
    return folder / "battle.toml"
