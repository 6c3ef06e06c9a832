"""A Gargant's damage and fires ("Great Gargant Damage Tables", "Fires")."""

from sim.engine.clerk import Clerk
from sim.games.epic2 import auras, dice, morale, sight
from sim.games.epic2.forces import Unit
from sim.games.epic2.kernels import kinds
from sim.games.epic2.state import State
from sim.games.epic2.terms import Fate
from sim.games.epic2.titans import wreckage
from sim.games.epic2.titans.blows import Blow
from sim.games.epic2.titans.condition import HEAD, SIDE_ARM, Condition, Wound
from sim.games.epic2.titans.fitting import kind_of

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


def _spreads(blow: Blow, part: str) -> None:
    wound(blow.state, blow.clerk, blow.titan, blow.by, part)


def _flares(blow: Blow) -> None:
    burn(blow.state, blow.clerk, blow.titan, blow.by)


def _detonates(blow: Blow, what: str, lost: Condition) -> None:
    fires = dice.d3(blow.clerk)
    started = "a fire" if fires == 1 else f"{fires} fires"
    blow.does(f"{what} explodes, and starts {started}", lost.burning(fires))


def _beside(blow: Blow, kind: str) -> str:
    return f"{blow.part.partition('-')[0]}-{kind}"


def _magazine(blow: Blow) -> None:
    if blow.score <= 3:
        blow.does("some ammunition explodes, and starts a fire", blow.condition.burning())
    else:
        _detonates(blow, "all of it", blow.condition.destroying(blow.part))
        _spreads(blow, _beside(blow, "mount"))
    _flares(blow)


def _foot(blow: Blow) -> None:
    lost = blow.condition.destroying(blow.part)
    if blow.score <= 3:
        _wear(blow, "it is weakened")
    elif blow.score <= 5:
        blow.does("it is destroyed", lost)
    else:
        blow.does("it is blown apart, and a fire starts", lost.wounding(Wound.CRIPPLED).burning())


def _boiler(blow: Blow) -> None:
    if blow.score <= 2:
        _wear(blow, "it is weakened")
    elif blow.score <= 4:
        blow.does("it loses pressure", blow.condition.wounding(Wound.LOW_PRESSURE))
    else:
        now = blow.condition.destroying(blow.part).wounding(Wound.CRIPPLED).burning()
        blow.does("it bursts, and a fire starts", now)


def _mount(blow: Blow) -> None:
    weapons = _beside(blow, "turret"), _beside(blow, "arm")
    if blow.score <= 2:
        _wear(blow, "it is weakened")
    elif blow.score <= 5:
        blow.does("the shock reaches its weapons")
        for weapon in weapons:
            _spreads(blow, weapon)
    else:
        now = blow.condition.destroying(blow.part, *weapons).burning()
        blow.does("it is blown off with its weapons, and a fire starts", now)
        blow.scatters()


def _head(blow: Blow) -> None:
    leaderless = blow.condition.wounding(Wound.LEADERLESS)
    if blow.score <= 2:
        _wear(blow, "some of the bridge crew are injured")
    elif blow.score <= 4:
        blow.does("the Kaptin is killed", leaderless)
    elif HEAD in blow.condition.destroyed:
        blow.does("a fire starts in the stump", leaderless.burning())
    else:
        blow.does("it is blown off, and a fire starts", leaderless.destroying(HEAD).burning())
        _dismay_orks(blow.state, blow.clerk, blow.titan)


def _dismay_orks(state: State, clerk: Clerk, gargant: Unit) -> None:
    """Those of both sides test, as the book says all Orks."""
    near = sight.near(state, sight.stance(state, gargant), auras.GORK_REACH, kinds.ANY_MODEL)
    for name in sight.detachments_in(state, near):
        if state.forces.detachments[name].army == "orks":
            morale.test(state, clerk, name, "head")


def _belly(blow: Blow) -> None:
    lost = blow.condition.destroying(blow.part, SIDE_ARM)
    if blow.score <= 2:
        blow.does(
            "the battle cannon is destroyed", blow.condition.wearing(blow.part).destroying(SIDE_ARM)
        )
    elif blow.score <= 5:
        blow.does("the gun is destroyed, and a fire starts", lost.burning())
    else:
        _detonates(blow, "the gun's magazine", lost)
        _spreads(blow, "boiler")
        _flares(blow)


def _hull(blow: Blow) -> None:
    if blow.score <= 5:
        _wear(blow, "it is weakened")
    else:
        blow.does("it is holed, and a fire starts", blow.condition.burning())


def _weapon(blow: Blow) -> None:
    lost = blow.condition.destroying(blow.part)
    if blow.score <= 2:
        _wear(blow, f"{blow.weapon} is weakened")
    elif blow.score <= 4:
        blow.does(f"{blow.weapon} is destroyed", lost)
    else:
        blow.does(f"{blow.weapon} is blown off, and a fire starts", lost.burning())
        blow.scatters(may_save=True)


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
    3: "the Gretchin put out a fire",
    5: "the flames bring it to a halt",
    6: "the flames spread, and smoke blinds its gunners",
    7: "the flames reach the magazines",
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
    rolled = die if was.fires == 1 else f"{die}+{was.fires - 1}"
    fires = "A fire burns" if was.fires == 1 else f"{was.fires} fires burn"
    text = f"{fires} in {gargant} ({rolled}): {result}."
    told = {"fires": was.fires, "dice": [die], "score": score, "result": result}
    state.tell(clerk, "burned", model=gargant.id, **told, text=text)
    if score >= 8:
        count, leaves = (2, "rubble") if score == 8 else (4, "crater")
        wreckage.explode(state, clerk, gargant, by, count, Fate.BURNT_OUT, leaves)
        return
    if score <= 3:
        now = was.burning(-1)._replace(blaze=0)
    else:
        now = was.burning(int(score == 6))._replace(blaze=score)
    state.tell_condition(clerk, gargant, now)
    for magazine in _MAGAZINES if score == 7 else ():
        if magazine not in state.conditions[gargant.id].destroyed:
            wound(state, clerk, gargant, by, magazine)
