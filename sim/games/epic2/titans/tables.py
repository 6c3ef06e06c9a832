"""An Imperial Titan's damage ("Reaver and Warhound Titan Damage Table")."""

from sim.engine.clerk import Clerk
from sim.games.epic2 import casualties
from sim.games.epic2.forces import Unit
from sim.games.epic2.state import State
from sim.games.epic2.terms import Fate
from sim.games.epic2.titans import wreckage
from sim.games.epic2.titans.blows import Blow
from sim.games.epic2.titans.condition import HEAD, LEGS, MIND, REACTOR, Wound

MELTDOWN_DICE = 3


def wound(
    state: State, clerk: Clerk, titan: Unit, by: Unit | None, part: str, modifier: int | None = 0
) -> None:
    table = _table_for(titan, part)
    blow = Blow.roll(state, clerk, titan, by, part, table, None if table == "corvus" else modifier)
    _TABLES[table](blow)
    if titan.id in state.poses:
        _lose_multi_lasers(blow)


def _table_for(titan: Unit, part: str) -> str:
    rules = titan.troop.mounts[part].rules if part in titan.troop.mounts else ()
    if "corvus" in rules:
        return "corvus"
    if "fire-control" in rules:
        return HEAD
    return part if part in (HEAD, LEGS, REACTOR) and "replaces-head" not in rules else "weapon"


def _lose_multi_lasers(blow: Blow) -> None:
    """Any damage to the carapace beneath them destroys them ("Carapace Multi-lasers")."""
    side, _, kind = blow.part.partition("-")
    banner, titan = f"{side}-banner", blow.titan
    if kind == "carapace" and banner in titan.troop.mounts.keys() - blow.condition.destroyed:
        text = f"{titan} loses its {side} {titan.troop.mounts[banner].name or 'banner'}."
        blow.state.tell_condition(blow.clerk, titan, blow.condition.destroying(banner), text=text)


def _corvus(blow: Blow) -> None:
    """A failed save destroys the pod as it would a transport ("Corvus Assault Pod")."""
    state, titan = blow.state, blow.titan
    blow.does(f"{blow.weapon} is destroyed", blow.condition.destroying(blow.part))
    squads = (
        u.detachment for u in state.forces.roll_call if u.post == titan.id and u.troop.infantry
    )
    loads = dict(zip(titan.troop.fitted("corvus"), dict.fromkeys(squads), strict=False))
    for rider in state.passengers(titan):
        if rider.detachment == loads[blow.part]:
            casualties.remove(state, blow.clerk, rider, Fate.WITH_TRANSPORT, blow.by)


def _weapon(blow: Blow) -> None:
    lost = blow.condition.destroying(blow.part)
    if blow.score <= 2:
        blow.does(f"{blow.weapon} is damaged", blow.condition.damaging(blow.part))
    elif blow.score <= 4:
        blow.does(f"{blow.weapon} is destroyed", lost)
    else:
        blow.does(f"{blow.weapon} is blown off", lost)
        blow.scatters()
        if blow.score == 6:
            _flash_back(blow)


def _flash_back(blow: Blow) -> None:
    """It reaches the crew even where a deathstrike cannon has taken the place of the head."""
    state, clerk, titan = blow.state, blow.clerk, blow.titan
    die = clerk.roll()
    part = REACTOR if die <= 3 else HEAD
    text = f"A flashback reaches the {part} ({die})."
    state.tell(clerk, "flashback", model=titan.id, part=part, dice=[die], text=text)
    _TABLES[part](Blow.roll(state, clerk, titan, blow.by, part, part, 0))


def _reactor(blow: Blow) -> None:
    down = blow.condition.damaging(REACTOR)
    if blow.score <= 2:
        blow.does("it shuts down", down)
    elif blow.score <= 4:
        blow.does("it shuts down, and will melt unless repaired", down.wounding(Wound.MELTING))
    else:
        blow.does("the plasma breaks loose")
        melt_down(blow.state, blow.clerk, blow.titan, blow.by)


def melt_down(state: State, clerk: Clerk, titan: Unit, by: Unit | None) -> None:
    wreckage.explode(state, clerk, titan, by, MELTDOWN_DICE, Fate.MELTDOWN, "crater")


def _head(blow: Blow) -> None:
    if blow.score <= 2:
        blow.does("the mind impulse units are damaged", blow.condition.damaging(MIND))
    elif blow.score == 3:
        blow.does("some of the crew are killed", blow.condition.wounding(Wound.CREW_KILLED))
    elif blow.score == 4:
        blow.does("an explosion injures the crew", blow.condition.wounding(Wound.CREW_INJURED))
    else:
        blow.does("it is knocked out")
        blow.topples()


def _legs(blow: Blow) -> None:
    if blow.score <= 2:
        blow.does("it limps", blow.condition.wounding(Wound.LIMPING))
    elif blow.score <= 4:
        blow.does("one may give way if it moves", blow.condition.wounding(Wound.WEAK_LEG))
    elif blow.score == 5:
        blow.does("it is crippled", blow.condition.wounding(Wound.CRIPPLED))
    else:
        blow.does("one is blown apart")
        blow.topples()


_TABLES = {"weapon": _weapon, "corvus": _corvus, REACTOR: _reactor, HEAD: _head, LEGS: _legs}
