"""Hits on Titans ("Damage", "Overloading Void Shields", "Firing Into Close Combat")."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import Any

from geometry import TOLERANCE
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, Decision, Kind, as_list, one_of, ready
from sim.engine.errors import IllegalAnswerError
from sim.engine.words import listed
from sim.games.epic1 import contacts, damage
from sim.games.epic1.advanced import markers
from sim.games.epic1.forces import Unit
from sim.games.epic1.state import State
from sim.games.epic1.terms import Fate, Hit, Marker, MarkerKind, Order, Status
from sim.games.epic1.titans import clinches, crews, escape, hull_down, wounds
from sim.games.epic1.titans.chassis import Condition, Part
from sim.games.epic1.titans.crews import Throw
from sim.games.epic1.titans.wounds import Wound

MELTDOWN = 8.0
PLASMA_CRITICAL, PLASMA_SAVE = 3, -2
"""A meltdown and a plasma missile strike as a plasma cannon does on maximal."""
SHIELDS_TO_OVERLOAD, BURNS_OUT = 3, 5

_FATES = {Part.LEGS: Fate.TOPPLED, Part.MIND: Fate.MINDLESS, Part.REACTOR: Fate.MELTED}


def set_condition(state: State, clerk: Clerk, titan: Unit, condition: Condition, text: str) -> None:
    state.titans = {**state.titans, titan.id: condition}
    state.place(titan.id, state.poses[titan.id])
    told = {"text": text} if text else {}
    clerk.write("condition", state.turn, model=titan.id, **condition.to_json(), **told)


def strike(
    state: State, clerk: Clerk, target: Unit, by: Unit, critical: int | None, save: int = 0
) -> Asking[None]:
    """One hit that nobody aimed, on any kind of model. A Titan's shields stop it."""
    if target.card.titan:
        # A Titan that explodes makes no attack, and so earns no kill.
        attacker = by.id if by.id in state.poses else None
        yield from _work_out(state, clerk, target, [Hit(target.id, attacker, "", critical)])
    else:
        damage.take_hits(state, clerk, target, 1, by, critical=critical, modifier=save)


def resolve(state: State, clerk: Clerk) -> Asking[None]:
    """Work out the hits that have landed on Titans, one Titan at a time."""
    landed, state.landed = state.landed, ()
    for model in dict.fromkeys(hit.target for hit in landed):
        if model in state.poses:
            hits = [hit for hit in landed if hit.target == model]
            yield from _work_out(state, clerk, state.forces.units[model], hits)


def _sharing(state: State, titan: Unit, by: Unit | None) -> list[Unit]:
    """The Titans whose shields guard one, and that a hit on it may fall on."""
    group = clinches.shield_group(state, titan)
    return [titan] if by in group else group


def is_shielded(state: State, titan: Unit) -> bool:
    return any(state.titans[each.id].shields for each in clinches.shield_group(state, titan))


def _work_out(state: State, clerk: Clerk, titan: Unit, hits: list[Hit]) -> Asking[None]:
    group = _sharing(state, titan, state.forces.units.get(hits[0].by or ""))
    shields = 0 if hits[0].point_blank else max(state.titans[each.id].shields for each in group)
    if len({hit.critical for hit in hits}) > 1 and 0 < shields < len(hits):
        order = yield _ordering(state, hits)
        waiting = {name: [hit for hit in hits if hit.weapon == name] for name in order}
        hits = [waiting[name].pop() for name in order]
    overloads, rule = 0, "Overloading Void Shields"
    if shields and state.titans[titan.id].shields and _may_overload(state, titan):
        overloads = yield from one_of(
            titan.side, "overload", titan.id, [*range(len(hits) + 1)], rule
        )
    for number, hit in enumerate(hits):
        if not (number < overloads and (yield from _overloaded(state, clerk, titan))):
            yield from _absorb(state, clerk, hit)


def _may_overload(state: State, titan: Unit) -> bool:
    return state.forces.options.overload_shields and titan.card.shields >= SHIELDS_TO_OVERLOAD


def _ordering(state: State, hits: Sequence[Hit]) -> Decision:
    """The attacker's choice of the order in which its weapons' hits took place."""
    names = [hit.weapon for hit in sorted(hits, key=lambda hit: -(hit.critical or 7))]

    def check(answer: Any) -> tuple[str, ...]:
        given = as_list(answer, "the order of the hits")
        if Counter(map(repr, given)) != Counter(map(repr, names)):
            raise IllegalAnswerError("Damage Results", f"name each hit once: {', '.join(names)}")
        return tuple(given)

    def proposals() -> list[Callable[[], Any]]:
        return ready([names, names[::-1]])

    attacker = state.forces.units[hits[0].by or hits[0].target]
    facts = {"options": names}
    return Decision(Kind.SOME_OF, attacker.side, "hit-order", attacker.id, check, proposals, facts)


def _overloaded(state: State, clerk: Clerk, titan: Unit) -> Asking[bool]:
    """Whether overloaded shields stop a hit. When they do not, they are gone for good."""
    if titan.id not in state.poses or not state.titans[titan.id].shields:
        return False
    die = yield from crews.roll(state, clerk, Throw("an overload", BURNS_OUT, low=titan))
    holds = die < BURNS_OUT
    text = f"{titan.id} overloads its shields, rolls {die}: they {'hold' if holds else 'burn out'}."
    clerk.write("overloaded", state.turn, model=titan.id, dice=[die], holds=holds, text=text)
    if not holds:
        yield from suffer(state, clerk, titan, Wound(Part.GENERATORS, "destroyed"), None)
    return holds


def _absorb(state: State, clerk: Clerk, hit: Hit) -> Asking[None]:
    """One hit takes a shield from each Titan that shares them, or else does real damage."""
    if hit.target not in state.poses:
        return
    titan, by = state.forces.units[hit.target], state.forces.units.get(hit.by or "")
    group = _sharing(state, titan, by)
    shielded = [each for each in group if state.titans[each.id].shields and not hit.point_blank]
    for each in shielded:
        left = state.titans[each.id].shields - 1
        text = f"{each.id} loses a void shield, and has {left or 'none'} left."
        set_condition(state, clerk, each, state.titans[each.id]._replace(shields=left), text)
    if shielded:
        return
    if hit.source and not (hit.burst or hit.point_blank):
        titan = stray(state, clerk, titan, complex(*hit.source), by)
    die = yield from crews.roll(state, clerk, Throw("damage", hit.critical or 3, by, titan))
    level = wounds.is_critical(die, hit.critical)
    if level is None:
        text = f"Damage {die}: deflected."
        clerk.write(
            "wounded", state.turn, model=titan.id, dice=[die], result="no effect", text=text
        )
        return
    hidden = hull_down.hidden_parts(state, titan, hit.source) if hit.source else ()
    aimed = hit.source is not None
    yield from real_damage(state, clerk, titan, level, by, hidden=hidden, aimed=aimed, dice=[die])


def stray(state: State, clerk: Clerk, titan: Unit, source: complex, by: Unit | None) -> Unit:
    """Which of the Titans that stand together with a target is hit."""
    if len(group := _sharing(state, titan, by)) == 1:
        return titan
    dice: list[int] = []
    if len(group) == 2:
        far = [abs(state.poses[titan.id].at - source) for titan in group]
        level = abs(far[0] - far[1]) <= TOLERANCE
        ranks = [by is None or titan.side != by.side for titan in group] if level else far
        first = int(ranks[1] < ranks[0])
        dice = clerk.rolls(1)
        group = [group[first if dice[0] <= (3 if level else 4) else 1 - first]]
    while len(group) > 1:
        dice += (rolled := clerk.rolls(len(group)))
        group = [titan for titan, die in zip(group, rolled, strict=True) if die == max(rolled)]
    text = f"In the press the hit falls on {group[0].id} ({listed(dice)})."
    clerk.write("strayed", state.turn, model=group[0].id, dice=dice, text=text)
    return group[0]


def real_damage(
    state: State,
    clerk: Clerk,
    titan: Unit,
    critical: bool,
    by: Unit | None,
    *,
    part: Part | None = None,
    hidden: Collection[Part] = (),
    aimed: bool = False,
    dice: Sequence[int] = (),
) -> Asking[None]:
    """Damage that has passed the shields, to a location that is rolled unless it is given."""
    if titan.id not in state.poses or any(titan.id == doom[0] for doom in state.doomed):
        return
    assert titan.card.titan is not None
    rolled, condition = list(dice), state.titans[titan.id]

    def roll(what: str, needs: int | None) -> Asking[int]:
        die = yield from crews.roll(state, clerk, Throw(what, needs, by, titan))
        if what == wounds.LOCATION and aimed:
            die = yield from crews.place_shot(by, die)
        rolled.append(die)
        return die

    if part is Part.MIND:
        taken = yield from wounds.system_wound(condition, part, critical, roll)
    else:
        place = part or (yield from wounds.locate(roll))
        taken = yield from wounds.wound(
            condition, titan.card.titan.armed, place, critical, roll, hidden
        )
    level = "critical" if critical else "superficial"
    shown = f" ({listed(rolled)})" if rolled else ""
    text = (
        f"{level.capitalize()} hit on the {taken.part.words} of {titan.id}{shown}: {taken.result}."
    )
    facts = {"level": level, "part": str(taken.part), "result": taken.result, "dice": rolled}
    clerk.write("wounded", state.turn, model=titan.id, **facts, by=by.id if by else None, text=text)
    yield from suffer(state, clerk, titan, taken, by)


def suffer(state: State, clerk: Clerk, titan: Unit, taken: Wound, by: Unit | None) -> Asking[None]:
    """The effects of a wound. In close combat a Titan's fall waits until all have struck."""
    before = state.titans[titan.id]
    if taken.result == "catastrophic":
        state.doomed += ((titan.id, taken.part, by.id if by else None),)
        if not state.simultaneous:
            yield from settle(state, clerk)
    elif (now := wounds.after(before, taken)) != before:
        set_condition(state, clerk, titan, now, "")
        state.last_loss = state.turn
        state.blame = {**state.blame, (titan.id, taken.part): by.id if by else None}
        if taken.part is Part.REACTOR and titan.detachment in state.orders:
            state.orders[titan.detachment] = Order.NONE
            state.revealed |= {titan.detachment}
            text = f"{titan.id} has no power for its orders."
            clerk.write(
                "revealed", state.turn, orders={titan.detachment: str(Order.NONE)}, text=text
            )
        if taken.result == "destroyed":
            loaded = [m.missile for m in titan.card.mounts if m.location == taken.part]
            for kind in {"stasis", "vortex"}.intersection(loaded):
                state.explosions += ((MarkerKind(kind), titan.side, state.poses[titan.id]),)


def settle(state: State, clerk: Clerk) -> Asking[None]:
    """Take the Titans that have suffered catastrophic damage out of play."""
    while state.doomed:
        (model, part, killer), *rest = state.doomed
        state.doomed = tuple(rest)
        titan, by = state.forces.units[model], state.forces.units.get(killer or "")
        if model in state.poses:
            yield from bring_down(state, clerk, titan, _FATES[part], by)


def bring_down(
    state: State, clerk: Clerk, titan: Unit, fate: Fate, by: Unit | None = None
) -> Asking[None]:
    """A Titan that is out of the battle stays where it is, in the way, unless it explodes."""
    pose = state.poses[titan.id]
    damage.remove(state, clerk, titan, fate, by)
    if by:
        state.killers = {**state.killers, titan.id: by.id}
    if not ((yield from escape.abandon(state, clerk, titan, fate)) or fate is Fate.MELTED):
        hulk = Marker(f"hulk of {titan.id}", MarkerKind.HULK, titan.side, pose, figure=titan.figure)
        markers.show(state, clerk, hulk, "Its hulk stays where it stood.")
        return
    for unit in contacts.units_within(state, pose.at, titan.card.radius + MELTDOWN):
        if unit.id in state.poses and not state.has(unit, Status.FROZEN):
            yield from strike(state, clerk, unit, titan, PLASMA_CRITICAL, PLASMA_SAVE)


def pulse(state: State, clerk: Clerk, target: Unit, by: Unit) -> Asking[None]:
    """A haywire missile destroys a vehicle, and does nothing to a Titan that has a shield up."""
    if not target.card.titan:
        damage.remove(state, clerk, target, Fate.BLASTED, by, " by the pulse")
    elif not is_shielded(state, target):
        yield from real_damage(state, clerk, target, True, by, part=Part.MIND)
