"""The Charge phase."""

from collections.abc import Callable
from typing import Any

from geometry import TOLERANCE
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, Decision, Kind, as_list, option_among, ready
from sim.engine.errors import IllegalAnswerError
from sim.games.wh40k import hazards, movement, rolls, wounds
from sim.games.wh40k.effects import lasting, offers
from sim.games.wh40k.effects.occasions import Occasion
from sim.games.wh40k.effects.schema import Permit
from sim.games.wh40k.moving import moves
from sim.games.wh40k.moving.faults import over
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import CHARGE_RANGE, Deed, Errand, Gait
from sim.games.wh40k.throws import Throw

_RULE = "Charging with a Unit"
_AFTER_ADVANCING: Permit = "charge after advancing"
_AFTER_FALLING_BACK: Permit = "charge after falling back"
_BEYOND_ANY_CHARGE = 48


def targets_of(state: State, unit: str) -> list[str]:
    """The units that one may declare a charge against, seen or not."""
    foes = state.enemies_of(unit)
    near = [foe for foe in foes if state.distance(unit, foe) <= CHARGE_RANGE + TOLERANCE]
    return near if near and not _why_ineligible(state, unit) else []


def _why_ineligible(state: State, unit: str) -> str | None:
    if state.engaged(unit):
        return f"{unit} is in Engagement Range"
    if state.did(unit, Deed.WINDED):
        return f"{unit} has left a transport that moved or was destroyed"
    if state.did(unit, Deed.ADVANCED) and not lasting.permits(state, unit, _AFTER_ADVANCING):
        return f"{unit} Advanced"
    if state.did(unit, Deed.FELL_BACK) and not lasting.permits(state, unit, _AFTER_FALLING_BACK):
        return f"{unit} Fell Back"
    mobile = any(model.profile.mobile for model in state.models_of(unit))
    return None if mobile and "aircraft" not in state.keywords(unit) else f"{unit} never charges"


def _too_far(state: State, unit: str, foe: str) -> str:
    return f"from {unit} to {foe} is {over(state.distance(unit, foe), CHARGE_RANGE)}"


def next_unit(state: State, clerk: Clerk) -> Asking[bool]:
    """Let one more unit declare a charge. Returns whether any was selected."""
    side = state.active
    units = [u for u in state.fielded(side) if u not in state.done and targets_of(state, u)]
    if not (units and (unit := (yield _selecting(state, [*units, None])))):
        return False
    state.done.add(unit)
    targets = tuple(targets_of(state, unit))
    if len(targets) > 1:
        targets = yield _declaring(state, unit, targets)
    if targets:
        yield from charge(state, clerk, unit, targets, bonus=True)
    return True


def _selecting(state: State, options: list[str | None]) -> Decision:
    def check(unit: Any) -> str | None:
        if unit not in options and unit in state.fielded(state.active):
            if unit in state.done:
                raise IllegalAnswerError(_RULE, f"{unit} has been selected already")
            foe = min(state.enemies_of(unit), key=lambda foe: state.distance(unit, foe))
            fault = _why_ineligible(state, unit) or _too_far(state, unit, foe)
            raise IllegalAnswerError(_RULE, fault)
        return option_among(unit, options, _RULE)

    side, facts = state.active, {"options": options}
    return Decision(Kind.ONE_OF, side, "charger", None, check, lambda: ready(options), facts)


def _declaring(state: State, unit: str, options: tuple[str, ...]) -> Decision:
    def check(answer: Any) -> tuple[str, ...]:
        for foe in (named := as_list(answer, "the targets")):
            if foe not in options and foe in state.enemies_of(unit):
                raise IllegalAnswerError(_RULE, _too_far(state, unit, foe))
            option_among(foe, options, _RULE)
        return tuple(foe for foe in options if foe in named)

    def proposals() -> list[Callable[[], Any]]:
        return ready([(), *((foe,) for foe in options), options])

    facts = {"options": options}
    return Decision(Kind.SOME_OF, state.active, "charge", unit, check, proposals, facts)


def charge(
    state: State, clerk: Clerk, unit: str, targets: tuple[str, ...], bonus: bool
) -> Asking[None]:
    name, foes = state.name_of(unit), " and ".join(map(state.name_of, targets))
    clerk.write("declared", state.turn, detachment=unit, targets=targets)
    yield from offers.announce(state, clerk, Occasion("charge-declared", unit, targets=targets))
    if not state.on_table(unit):
        return
    lead = state.models_of(unit)[0]
    dice = yield from rolls.total(state, clerk, lead, "charge", Throw(2), targets=targets)
    reach = max(sum(dice) + lasting.modifier(state, unit, "charge"), 0)
    fields = {"detachment": unit, "targets": targets, "dice": dice, "inches": reach}
    clerk.write("charge", state.turn, **fields, text=f'{name} rolls {reach}" to charge {foes}.')

    def errand() -> Errand | None:
        """None if the charge cannot be made."""
        left = tuple(filter(state.on_table, targets))
        reaches = movement.up_to(state, unit, reach)
        found = Errand(unit, Gait.CHARGE, reaches, left)
        return found if left and reaches and moves.can_move(state, found) else None

    if errand():
        yield from offers.announce(state, clerk, Occasion("moving", unit, cause=Gait.CHARGE))
    plan = (yield moves.moving(state, going)) if (going := errand()) else ()
    if going and plan:
        clerk.write("ordered", state.turn, detachment=unit, order="charge")
        moves.carry_out(state, clerk, going, plan)
        state.deeds.add((unit, Deed.CHARGED))
        if bonus:
            state.deeds.add((unit, Deed.CHARGE_BONUS))
        yield from _overheat(state, clerk)
        yield from offers.announce(state, clerk, Occasion("charged", unit, targets=targets))
    else:
        text = _failure(reach, least_move(state, unit, targets))
        clerk.write("charge-failed", state.turn, detachment=unit, text=text)
    yield from _overheat(state, clerk)


def least_move(state: State, unit: str, targets: tuple[str, ...]) -> int | None:
    """The whole inches that a charge needs by the straight line, or None if none would do."""
    left = tuple(filter(state.on_table, targets))
    if not (left and any(movement.up_to(state, unit, 1).values())):
        return None
    for least in range(_BEYOND_ANY_CHARGE):
        reaches = movement.up_to(state, unit, least)
        if moves.can_move(state, Errand(unit, Gait.CHARGE, reaches, left)):
            return least
    return None


def _failure(reach: float, least: int | None) -> str:
    if least is None:
        return "The charge fails."
    if reach < least:
        return f'The charge fails by {least - reach:g}": it needed {least}".'
    return f'The charge fails: a straight line needs {least}", but {reach:g}" gives no legal move.'


def _overheat(state: State, clerk: Clerk) -> Asking[None]:
    """Hazardous tests that were failed on overwatch take their toll once the charge is over."""
    yield from hazards.pay(state, clerk)
    yield from wounds.settle(state, clerk)
