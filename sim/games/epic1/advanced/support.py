"""Off-table fire ("Firing Support Counters", "Deviation", "Barrages")."""

from collections.abc import Callable
from typing import Any

from geometry import Pose
from geometry.poses import bearing
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, Decision, Kind, as_point, one_of, ready
from sim.engine.errors import IllegalAnswerError
from sim.engine.rulings import Point, xy
from sim.engine.words import listed
from sim.games.epic1 import odds, placing, templates, victory
from sim.games.epic1.advanced import calls, fields, hidden, warheads
from sim.games.epic1.damage import strike_under_burst
from sim.games.epic1.figures import SupportSchema
from sim.games.epic1.forces import Unit
from sim.games.epic1.rulings import cover_of, posture_of, sees
from sim.games.epic1.state import State
from sim.games.epic1.terms import MarkerKind
from sim.games.epic1.titans import harm

RULE = "Firing Support Counters"
ON_TARGET = 4

_DISPENSER = "mine-dispenser"


def due(slot: int, state: State, clerk: Clerk) -> list[str]:
    calls.review(state, clerk)
    return [stand for stand in state.calls if state.forces.units[stand].side == state.players[slot]]


def fire_next(state: State, clerk: Clerk) -> Asking[None]:
    """One support counter, which may also be kept for a later turn."""
    stand = state.forces.units[state.pending.pop(0)]
    if stand.id not in state.poses:
        return
    name = state.calls[stand.id]
    aim: Point | None = yield _aiming(state, stand, name)
    if aim is None:
        return
    counter = state.scenario.data.support[name]
    # The counter of a dispenser does not say what it was loaded with.
    name = _DISPENSER if counter.effect in warheads.LIVE_MINES else name
    impact, deviates = _land(state, clerk, stand, name, complex(*aim))
    affected = True
    if counter.effect == "barrage":
        affected = yield from _barrage(state, clerk, stand, name, counter, impact)
    else:
        yield from warheads.deliver(state, clerk, stand, name, counter.effect, impact)
    victory.check(state, clerk)
    may_keep = counter.effect == "barrage" and state.forces.options.maintain_barrages
    choices = [False]
    if may_keep and (affected or not deviates) and stand.id in state.poses and not state.result:
        choices.append(True)
    if (yield from one_of(stand.side, "maintain", stand.id, choices, "Maintaining Barrages")):
        text = f"{stand.id} keeps its {name.replace('-', ' ')} going."
        clerk.write("support-kept", state.turn, model=stand.id, support=name, text=text)
    else:
        calls.take_back(state, stand, name)


def _aiming(state: State, stand: Unit, name: str) -> Decision:
    def check(answer: Any) -> Point | None:
        if answer is None:
            return None
        aim = as_point(answer)
        if not (state.table.holds(complex(*aim)) and sees(state, stand, aim)):
            raise IllegalAnswerError(RULE, f"{stand.id} cannot see ({aim[0]:.2f}, {aim[1]:.2f})")
        return aim

    def proposals() -> list[Callable[[], Any]]:
        """Each enemy and counter, or the foot of the walls that it is behind."""
        enemy, at = state.forces.enemy(stand.side), state.poses[stand.id].at
        marks = [
            (state.poses[unit.id], state.inside.get(unit.id)) for unit in state.units_of(enemy)
        ]
        marks += [
            (each.pose, each.building) for each in state.markers_of(MarkerKind.COUNTER, enemy)
        ]
        points = [pose.at for pose, building in marks if not building]
        for building in dict.fromkeys(building for _, building in marks if building):
            doors = [door.ahead(-0.9).at for door in placing.doors_of(state, building, stand.card)]
            points += sorted(doors, key=lambda door: round(abs(door - at), 6))[:4]
        return ready([*map(xy, points), None])

    facts = {"support": name}
    return Decision(
        Kind.POINT, stand.side, "strike", stand.id, check, proposals, facts, secret=True
    )


def _land(state: State, clerk: Clerk, stand: Unit, name: str, aim: complex) -> tuple[Pose, bool]:
    """Where the fire comes down, facing back towards the stand; and whether it deviated."""
    template = Pose(aim.real, aim.imag, bearing(state.poses[stand.id].at - aim) % 360)
    dice, impact, news = [clerk.roll()], template, "on target"
    if deviates := dice[0] < ON_TARGET:
        impact, rolled = fields.deviated(state, clerk, template)
        dice += rolled
        news = f"it deviates {sum(rolled[1:])} cm along arrow {rolled[0]}"
    words = (
        f"{stand.id} calls down its {name.replace('-', ' ')} on ({aim.real:.1f}, {aim.imag:.1f})"
    )
    facts = {"support": name, "aim": xy(aim), "impact": xy(impact.at), "dice": dice}
    text = f"{words}, needs {ON_TARGET}+, rolls {listed(dice)}: {news}."
    clerk.write("supported", state.turn, model=stand.id, **facts, text=text)
    return impact, deviates


def _barrage(
    state: State, clerk: Clerk, stand: Unit, name: str, barrage: SupportSchema, impact: Pose
) -> Asking[bool]:
    """Three circles, each of which attacks all that is under it. Returns whether any did."""
    middle, burst = (state.forces.armoury.templates[each] for each in ("deviation", "burst"))
    apart = middle.radius + burst.radius
    circles = [(middle, impact)] + [
        (burst, fields.along_arrow(state.forces.options, impact, arrow, apart))
        for arrow in clerk.rolls(2)
    ]
    affected = False
    for template, pose in circles:
        scores = {False: barrage.vehicles, True: barrage.infantry}
        under = [u for u in templates.under(state, template, pose) if scores[u.card.infantry]]
        warheads.show_template(state, clerk, stand, name, template, pose, under)
        for unit in (unit for unit in under if unit.id in state.poses):
            posture, cover = posture_of(state.order_of(unit)), cover_of(state, unit, False)
            added = odds.target_modifiers(unit.card, cover, posture)
            needs = (scores[unit.card.infantry] or 0) - sum(added.values())
            if (yield from strike_under_burst(state, clerk, stand, name, unit.id, needs, added)):
                yield from harm.strike(state, clerk, unit, stand, barrage.critical, barrage.save)
        affected |= bool(under)
        if barrage.infantry:
            affected |= yield from hidden.catch_under_burst(
                state, clerk, stand, name, pose.at, template.radius, barrage.save
            )
    return affected
