"""Titans and Gargants in the end phase, and the roll that a dazed crew needs to act."""

from sim.engine.clerk import Clerk
from sim.engine.words import counted
from sim.games.epic2 import damage, dice
from sim.games.epic2.forces import Unit
from sim.games.epic2.state import State
from sim.games.epic2.terms import Order, Status
from sim.games.epic2.titans import gargant_tables, tables, wreckage
from sim.games.epic2.titans.condition import REACTOR, Condition, Wound, words

REPAIR = 4
_STRAIN = {Order.CHARGE: 2, Order.ADVANCE: 1}


def power_up(state: State, clerk: Clerk) -> None:
    """Before the battle. A Boss Gargant has all its fields, and other Gargants roll for theirs."""
    for unit in state.forces.giants:
        hull = unit.troop.hull
        assert hull is not None
        extra: int = hull.shield_die
        if extra and not state.has(unit, Status.BOSS):
            extra = clerk.roll() if extra == 6 else dice.d3(clerk)
        told = {"text": f"{unit} has {hull.shields + extra} power fields."} if extra else {}
        state.tell_condition(clerk, unit, Condition(hull.shields + extra), **told)


def obeys(state: State, clerk: Clerk, unit: Unit, deed: str) -> bool:
    """Whether a model does as it is told ("Head Damage Table")."""
    if not (unit.troop.giant and state.conditions[unit.id].dazed):
        return True
    die = clerk.roll()
    text = f"The dazed crew of {unit} {'manage' if die >= 4 else 'fail'} to {deed} ({die})."
    state.tell(clerk, "control", model=unit.id, deed=deed, dice=[die], obeys=die >= 4, text=text)
    return die >= 4


def fight_fires(state: State, clerk: Clerk) -> None:
    for unit in state.forces.giants:
        if state.conditions[unit.id].fires:
            gargant_tables.burn(state, clerk, unit, None)
            damage.settle(state, clerk)


def repair_all(state: State, clerk: Clerk) -> None:
    for titan in state.forces.giants:
        if titan.id in state.poses and not titan.troop.gargant:
            _repair(state, clerk, titan)
            if titan.id in state.poses and Wound.WEAK_LEG in state.conditions[titan.id].wounds:
                _test_leg(state, clerk, titan)
            damage.settle(state, clerk)
    _recharge(state, clerk)
    _delay_reloading(state)


def _repair(state: State, clerk: Clerk, titan: Unit) -> None:
    """The reactor comes first, as nothing else can be repaired while it is down."""
    was, able = state.conditions[titan.id], not state.has(titan, Status.IMMOBILISED)
    if not able or (was.shut_down and not _mends(state, clerk, titan, REACTOR)):
        if Wound.MELTING in was.wounds:
            tables.melt_down(state, clerk, titan, None)
        return
    parts = sorted(was.damaged - {REACTOR})
    left = frozenset(part for part in parts if not _mends(state, clerk, titan, part))
    up = was.shields + _raise_shields(state, clerk, titan)
    now = was._replace(shields=up, damaged=left, wounds=was.wounds - {Wound.MELTING})
    if now != was:
        state.tell_condition(clerk, titan, now)


def _mends(state: State, clerk: Clerk, titan: Unit, part: str) -> bool:
    mended = (die := clerk.roll()) >= REPAIR
    weapon = titan.troop.mounts.get(part)
    what = (weapon and weapon.name) or words(part)
    text = f"{titan} {'repairs' if mended else 'fails to repair'} its {what} ({die})."
    told = {"needs": REPAIR, "dice": [die], "mended": int(mended), "text": text}
    state.tell(clerk, "repair", model=titan.id, part=part, **told)
    return mended


def _raise_shields(state: State, clerk: Clerk, titan: Unit) -> int:
    assert titan.troop.hull is not None
    up, needs = state.conditions[titan.id].shields, state.forces.data.options.shield_repair
    rolled = clerk.rolls(titan.troop.hull.shields - up)
    mended = sum(die >= needs for die in rolled)
    if rolled:
        text = f"{titan} raises {counted(mended, 'void shield')}, and has {up + mended}."
        told = {"needs": needs, "dice": rolled, "mended": mended}
        state.tell(
            clerk,
            "repair",
            model=titan.id,
            part="shields",
            **told,
            **({"text": text} if mended else {}),
        )
    return mended


def _test_leg(state: State, clerk: Clerk, titan: Unit) -> None:
    die, strain = clerk.roll(), _STRAIN.get(state.order_of(titan) or Order.NONE, 0)
    snaps = die - strain <= 0
    rolled = f"{die}-{strain}" if strain else die
    text = f"The damaged leg of {titan} {'snaps' if snaps else 'holds'} ({rolled})."
    state.tell(
        clerk, "strained", model=titan.id, dice=[die], modifier=-strain, snaps=snaps, text=text
    )
    if snaps:
        wreckage.topple(state, clerk, titan, None)


def _recharge(state: State, clerk: Clerk) -> None:
    """One die a turn, or two on first fire orders ("Plasma Blastgun")."""
    for (model, mount), short in list(state.drained.items()):
        unit = state.forces.units[model]
        if model in state.poses and not state.has(unit, Status.IMMOBILISED):
            left = max(short - 1 - (state.order_of(unit) is Order.FIRST_FIRE), 0)
            state.drained[model, mount] = left
            state.tell(clerk, "recharged", model=model, mount=mount, short=left)
            if not left:
                del state.drained[model, mount]


def _delay_reloading(state: State) -> None:
    """A turn spent immobilised is not the full turn that a Gutbuster's crew need."""
    for (model, mount), fired in state.reloading.items():
        if fired == state.turn - 1 and model in state.having(Status.IMMOBILISED):
            state.reloading[model, mount] = state.turn
