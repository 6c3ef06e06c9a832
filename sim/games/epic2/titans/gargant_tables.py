"""A Gargant's damage and fires ("Great Gargant Damage Tables", "Fires")."""

from sim.engine.clerk import Clerk
from sim.games.epic2 import auras, dice, morale, sight
from sim.games.epic2.forces import Unit
from sim.games.epic2.state import State
from sim.games.epic2.terms import Fate
from sim.games.epic2.titans import wreckage
from sim.games.epic2.titans.condition import HEAD, SIDE_ARM, Wound
from sim.games.epic2.titans.fitting import kind_of
from sim.games.epic2.titans.tables import Blow

_MAGAZINES = ("left-magazine", "right-magazine")


def wound(
    state: State, clerk: Clerk, gargant: Unit, by: Unit | None, part: str, modifier: int | None = 0
) -> None:
    """Earlier wear on the part adds to the roll ("Battle Damage")."""
    if gargant.id not in state.poses:
        return
    table = "weapon" if kind_of(part) in ("arm", "turret") else kind_of(part)
    worn = None if modifier is None else modifier + state.conditions[gargant.id].wear.count(part)
    _TABLES[table](Blow.roll(state, clerk, gargant, by, part, table, worn))


def _wear(blow: Blow, result: str) -> None:
    blow.does(result, blow.condition.wearing(blow.part))


def _beside(blow: Blow, kind: str) -> str:
    return f"{blow.part.partition('-')[0]}-{kind}"


def _magazine(blow: Blow) -> None:
    if blow.score <= 3:
        blow.does("ammunition explodes, and starts a fire", blow.condition.burning())
    else:
        now = blow.condition.destroying(blow.part).burning(dice.d3(blow.clerk))
        blow.does("the magazine detonates", now)
        wound(*blow[:4], _beside(blow, "mount"))
    burn(*blow[:4])


def _foot(blow: Blow) -> None:
    lost = blow.condition.destroying(blow.part)
    if blow.score <= 3:
        _wear(blow, "the foot is damaged")
    elif blow.score <= 5:
        blow.does("the foot is destroyed", lost)
    else:
        blow.does(
            "the foot is blown apart, and starts a fire", lost.wounding(Wound.CRIPPLED).burning()
        )


def _boiler(blow: Blow) -> None:
    if blow.score <= 2:
        _wear(blow, "the boiler is damaged")
    elif blow.score <= 4:
        blow.does("the boiler loses pressure", blow.condition.wounding(Wound.LOW_PRESSURE))
    else:
        now = blow.condition.destroying(blow.part).wounding(Wound.CRIPPLED).burning()
        blow.does("the boiler is destroyed, and starts a fire", now)


def _mount(blow: Blow) -> None:
    weapons = _beside(blow, "turret"), _beside(blow, "arm")
    if blow.score <= 2:
        _wear(blow, "the mount is damaged")
    elif blow.score <= 5:
        blow.does("the mount is badly damaged")
        for weapon in weapons:
            wound(*blow[:4], weapon)
    else:
        now = blow.condition.destroying(blow.part, *weapons).burning()
        blow.does("the mount is blown off, and starts a fire", now)
        wreckage.blow_off(*blow[:4])


def _head(blow: Blow) -> None:
    state, clerk, gargant = blow[:3]
    leaderless = blow.condition.wounding(Wound.LEADERLESS)
    if blow.score <= 2:
        _wear(blow, "some of the bridge crew are injured")
    elif blow.score <= 4:
        blow.does("the Kaptin is killed", leaderless)
    else:
        had_head = HEAD not in blow.condition.destroyed
        blow.does("the head is blown off, and starts a fire", leaderless.destroying(HEAD).burning())
        body, own = sight.stance(state, gargant), state.kinds_of(gargant.side)
        near = sight.detachments_in(state, sight.near(state, body, auras.GORK_REACH, own))
        for name in near if had_head else ():
            if state.forces.detachments[name].army == "orks":
                morale.test(state, clerk, name, "head")


def _belly(blow: Blow) -> None:
    lost = blow.condition.destroying(blow.part, SIDE_ARM)
    if blow.score <= 2:
        blow.does(
            "the battle cannon is destroyed", blow.condition.wearing(blow.part).destroying(SIDE_ARM)
        )
    elif blow.score <= 5:
        blow.does("the belly gun is destroyed, and starts a fire", lost.burning())
    else:
        blow.does("the belly gun's magazine explodes", lost.burning(dice.d3(blow.clerk)))
        wound(*blow[:4], "boiler")
        burn(*blow[:4])


def _hull(blow: Blow) -> None:
    if blow.score <= 5:
        _wear(blow, "the hull is weakened")
    else:
        blow.does("the hull is holed, and a fire starts", blow.condition.burning())


def _weapon(blow: Blow) -> None:
    lost = blow.condition.destroying(blow.part)
    if blow.score <= 2:
        _wear(blow, "the weapon is damaged")
    elif blow.score <= 4:
        blow.does("the weapon is destroyed", lost)
    else:
        blow.does("the weapon is blown off, and starts a fire", lost.burning())
        wreckage.blow_off(*blow[:4], may_save=True)


_TABLES = {
    "magazine": _magazine,
    "foot": _foot,
    "boiler": _boiler,
    "mount": _mount,
    "head": _head,
    "belly": _belly,
    "hull": _hull,
    "weapon": _weapon,
}
_FIRES = {
    3: "a fire is put out",
    5: "the fire spreads, and it cannot move",
    6: "the fire is out of control",
    7: "the fire reaches the magazines",
    8: "explosions wreck it",
    9: "it blows up",
}


def burn(state: State, clerk: Clerk, gargant: Unit, by: Unit | None) -> None:
    """One roll on the Fire Table, with +1 for each fire after the first."""
    if gargant.id not in state.poses:
        return
    was, die = state.conditions[gargant.id], clerk.roll()
    score = min(die + was.fires - 1, 9)
    result = next(words for most, words in _FIRES.items() if score <= most)
    text = f"{gargant} burns ({die}, with {was.fires} alight): {result}."
    told = {"fires": was.fires, "dice": [die], "score": score, "result": result}
    state.tell(clerk, "burned", model=gargant.id, **told, text=text)
    if score >= 8:
        count, leaves = (2, "rubble") if score == 8 else (4, "crater")
        wreckage.explode(state, clerk, gargant, by, count, Fate.BURNT_OUT, leaves)
        return
    now = was.burning(-1 if score <= 3 else score == 6)
    state.tell_condition(clerk, gargant, now._replace(blaze=score if score > 3 else 0))
    for magazine in _MAGAZINES if score == 7 else ():
        if magazine not in state.conditions[gargant.id].destroyed:
            wound(state, clerk, gargant, by, magazine)
