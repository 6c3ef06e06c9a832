"""The repair phase ("Conducting Repairs", "Turning Off the Ignition")."""

from dataclasses import replace

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, choice_of
from sim.engine.words import listed
from sim.games.epic1.forces import Unit
from sim.games.epic1.state import State
from sim.games.epic1.terms import Fate, Order
from sim.games.epic1.titans import crews, harm
from sim.games.epic1.titans.chassis import MOUNTS, Part
from sim.games.epic1.titans.crews import Throw
from sim.games.epic1.titans.experience import Skill
from sim.games.epic1.titans.wounds import Wound

REPAIRS, MALFUNCTIONS = 5, 6

_SYSTEMS = (Part.REACTOR, *MOUNTS, Part.MIND)


def hurt(state: State) -> list[Unit]:
    return [t for t in state.active_titans() if _shields_down(state, t) or _faulty(state, t)]


def _shields_down(state: State, titan: Unit) -> int:
    condition = state.titans[titan.id]
    return 0 if Part.GENERATORS in condition.destroyed else titan.card.shields - condition.shields


def _faulty(state: State, titan: Unit) -> list[Part]:
    return [part for part in _SYSTEMS if part in state.titans[titan.id].damaged]


def repair_all(state: State, clerk: Clerk) -> Asking[None]:
    """Every Titan's shields, then every Titan's systems, and then the malfunctions."""
    titans = hurt(state)
    for titan in titans:
        if Part.REACTOR not in _faulty(state, titan) and (down := _shields_down(state, titan)):
            raised, now = (yield from _roll(state, clerk, titan, "shields", down)), state.titans
            if raised:
                up = now[titan.id]._replace(shields=now[titan.id].shields + raised)
                harm.set_condition(state, clerk, titan, up, "")
    for titan in titans:
        for part in _faulty(state, titan):
            if (yield from _roll(state, clerk, titan, part, 1)):
                condition = state.titans[titan.id]
                mended = condition._replace(damaged=condition.damaged - {part})
                harm.set_condition(state, clerk, titan, mended, "")
            elif part is Part.REACTOR:
                break
    unrepaired = [(each, part) for each in titans for part in _faulty(state, each)]
    for titan, part in unrepaired:
        if titan.id in state.poses and part in _faulty(state, titan):
            yield from _malfunction(state, clerk, titan, part)


def _malfunction(state: State, clerk: Clerk, titan: Unit, part: Part) -> Asking[None]:
    die = yield from crews.roll(state, clerk, Throw("a malfunction", MALFUNCTIONS, low=titan))
    fails = die >= MALFUNCTIONS
    text = f"The {part.words} of {titan.id} rolls {die}: {'a' if fails else 'no'} malfunction."
    facts = {"model": titan.id, "part": str(part), "dice": [die], "fails": fails}
    clerk.write("malfunction", state.turn, **facts, text=text)
    if fails:
        taken = Wound(part, "destroyed" if part in MOUNTS else "catastrophic")
        by = state.forces.units.get(state.blame.get((titan.id, part)) or "")
        yield from harm.suffer(state, clerk, titan, taken, by)


def may_switch_off(state: State) -> list[str]:
    return [titan.id for titan in state.active_titans()]


def switch_off_next(state: State, clerk: Clerk) -> Asking[None]:
    titan, rule = state.forces.units[state.pending.pop(0)], "Turning Off the Ignition"
    if titan.id not in state.poses:
        return
    decision = choice_of(titan.side, "switch-off", titan.id, [False, True], rule)
    if (yield replace(decision, rash=Part.REACTOR not in _faulty(state, titan))):
        yield from harm.bring_down(state, clerk, titan, Fate.SWITCHED_OFF)


def _roll(state: State, clerk: Clerk, titan: Unit, what: str, count: int) -> Asking[int]:
    needs = REPAIRS - (state.order_of(titan) is Order.DAMAGE_CONTROL)
    needs -= titan.skilled(Skill.DAMAGE_CONTROL)
    dice = clerk.rolls(count)
    for n, die in enumerate(dice):
        dice[n] = yield from crews.reconsider(state, clerk, Throw("a repair", needs, titan), die)
    mended = sum(die >= needs for die in dice)
    news = (
        f"{mended or 'none'} raised" if what == "shields" else "repaired" if mended else "no repair"
    )
    text = (
        f"{titan.id} needs {needs}+ for its {what.replace('-', ' ')}, rolls {listed(dice)}: {news}."
    )
    facts = {"part": str(what), "needs": needs, "dice": dice, "mended": mended}
    clerk.write("repair", state.turn, model=titan.id, **facts, text=text)
    return mended
