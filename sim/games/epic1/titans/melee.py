"""Titans' close combat ("Close Combat Attacks", "Ranged Weapons", "Leaving Close Combat")."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, Decision, Kind, as_list, option_among, ready
from sim.engine.errors import IllegalAnswerError
from sim.engine.rulings import Ruling
from sim.games.epic1 import shooting
from sim.games.epic1.armoury import Gun
from sim.games.epic1.damage import roll_to_hit
from sim.games.epic1.forces import Unit
from sim.games.epic1.rulings import rule, rule_under_template
from sim.games.epic1.state import State
from sim.games.epic1.targeting import Shot, guns_of
from sim.games.epic1.terms import Order, Status
from sim.games.epic1.titans import clinches, crews, harm
from sim.games.epic1.titans.chassis import IMPROVISED, Fist, Part
from sim.games.epic1.titans.crews import Throw
from sim.games.epic1.titans.experience import Skill

RULE = "Close Combat Attacks"
FIST = "fist"
"""The mode of a `Shot` that is a blow. Its mount is an arm, or "improvised"."""

# In this segment a gun has nothing from its firer's orders, from cover or from camouflage.
_IGNORED = ("first fire", "charge", "cover", "accuracy")


def fighters(state: State) -> list[Unit]:
    return [titan for titan in state.active_titans() if clinches.opponents(state, titan)]


def _blows(state: State, titan: Unit, foes: Sequence[Unit], improvised: bool) -> dict[Shot, Fist]:
    assert titan.card.titan is not None
    condition, blows = state.titans[titan.id], {}
    if Part.REACTOR in condition.damaged or state.has(titan, Status.STALLED):
        return {}
    fired = {mount.location for mount in titan.card.mounts if (titan.id, mount.id) in state.used}
    for foe in foes:
        for part, fist in titan.card.titan.fists.items():
            if (
                condition.works(part)
                and part not in fired
                and clinches.in_reach(state, titan, part, foe)
            ):
                blows[Shot(str(part), FIST, foe.id)] = fist
        if improvised and clinches.in_reach(state, titan, Part.LEFT_CARAPACE, foe):
            blows[Shot(IMPROVISED.weapon, FIST, foe.id)] = IMPROVISED
    return blows


def _point_blank(gun: Gun, ruling: Ruling) -> Ruling:
    added = {cause: n for cause, n in ruling.modifiers.items() if cause not in _IGNORED}
    return replace(ruling, modifiers=added, band=0, needs=gun.fire.to_hit[0] - sum(added.values()))


def _shots(state: State, titan: Unit) -> dict[Shot, tuple[Gun, list[Ruling]]]:
    """Guns that were held back for this segment, each with its rulings on all that it would hit."""
    shots = {}
    foes = [] if titan.id in state.snapped else clinches.fair_game(state, titan)[0]
    for gun in (gun for gun in guns_of(state, titan) if not gun.at_infantry):
        for foe in foes:
            if not (ruling := rule(state, titan, gun, foe)).can_fire:
                continue
            rulings = [ruling]
            if gun.template and not gun.template.flame:
                others = [each for each in clinches.melee_of(state, titan) if each is not foe]
                rulings += [
                    rule_under_template(state, titan, gun, u, 0.0, snap=False) for u in others
                ]
            shots[Shot(gun.mount.id, gun.fire.mode, foe.id)] = (
                gun,
                [_point_blank(gun, r) for r in rulings],
            )
    return shots


def _attacking(titan: Unit, topic: str, options: Sequence[Shot]) -> Decision:
    """An arm strikes or shoots, at one target, and all plasma weapons share a setting."""
    locations = {mount.id: mount.location for mount in titan.card.mounts}

    def clash(one: Shot, other: Shot) -> str:
        if (one.mount, one.mode == FIST) == (other.mount, other.mode == FIST):
            return f"{one.mount} has two attacks, limit one"
        place = locations.get(one.mount, one.mount)
        if place == locations.get(other.mount, other.mount) and (
            FIST in (one.mode, other.mode) or one.target != other.target
        ):
            return f"the {place} either strikes or shoots, at one target"
        settings = {one.mode, other.mode} - {None, FIST}
        return "plasma weapons share one setting" if len(settings) > 1 else ""

    def check(answer: Any) -> tuple[Shot, ...]:
        chosen = [option_among(each, options, RULE) for each in as_list(answer, "the attacks")]
        for n, one in enumerate(chosen):
            if fault := next(filter(None, (clash(one, other) for other in chosen[:n])), ""):
                raise IllegalAnswerError(RULE, fault)
        return tuple(chosen)

    def as_many(preferred: Sequence[Shot]) -> list[Shot]:
        chosen: list[Shot] = []
        for shot in preferred:
            chosen += [shot] * (not any(clash(shot, other) for other in chosen))
        return chosen

    def proposals() -> list[Callable[[], Any]]:
        return ready([as_many(options), as_many(options[::-1]), *([shot] for shot in options), []])

    return Decision(
        Kind.SOME_OF, titan.side, topic, titan.id, check, proposals, {"options": options}
    )


def fight_all(state: State, clerk: Clerk) -> Asking[None]:
    """All declare before any rolls, and nobody falls until all have struck."""
    declared = []
    for titan in fighters(state):
        blows = _blows(state, titan, clinches.opponents(state, titan), improvised=True)
        shots = _shots(state, titan)
        if blows or shots:
            chosen: tuple[Shot, ...] = yield _attacking(titan, "melee", [*blows, *shots])
            declared += [(titan, shot, blows.get(shot) or shots[shot]) for shot in chosen]
    idle = {t.id for t in clinches.titans_of(state) if state.order_of(t) is Order.DAMAGE_CONTROL}
    state.simultaneous = state.point_blank = True
    for titan, shot, attack in declared:
        if isinstance(attack, Fist):
            foe = state.forces.units[str(shot.target)]
            yield from _strike(state, clerk, titan, attack, foe, foe.id in idle)
            continue
        for ruling in attack[1]:
            yield from shooting.attack(state, clerk, titan, attack[0], ruling, snap=False)
            yield from harm.resolve(state, clerk)
    state.simultaneous = state.point_blank = False
    yield from harm.settle(state, clerk)


def free_attacks(state: State, clerk: Clerk, leaver: Unit, foes: list[Unit]) -> Asking[None]:
    """Each opponent strikes, with its close combat weapons, at a Titan that turns to go."""
    for foe in foes:
        if (
            leaver.id in state.poses
            and foe.id in state.poses
            and (blows := _blows(state, foe, [leaver], improvised=False))
        ):
            for shot in (yield _attacking(foe, "free-attack", list(blows))):
                if leaver.id in state.poses and foe.id in state.poses:
                    yield from _strike(state, clerk, foe, blows[shot], leaver, idle=False)


def _strike(
    state: State, clerk: Clerk, titan: Unit, fist: Fist, foe: Unit, idle: bool
) -> Asking[None]:
    needs = fist.to_hit - idle
    if fist is not IMPROVISED:
        needs += foe.skilled(Skill.DEFENCE) - titan.skilled(Skill.ATTACK)
    rolls, face = (yield from roll_to_hit(state, clerk, titan, foe.id, needs)), 1
    if rolls.hits and len(fist.criticals) > 1:
        face = yield from crews.roll(state, clerk, Throw("critical hits", None, titan, foe))
    count = rolls.hits and fist.criticals[face - 1]
    news = f", for {count} critical hits" if count > 1 else ""
    text = f"{titan.id} strikes {foe.id} with its {fist.name}: needs {needs}+, {rolls}{news}."
    facts = {"weapon": fist.weapon, "target": foe.id, "needs": needs, "criticals": count}
    clerk.write("blow", state.turn, model=titan.id, **facts, **rolls._asdict(), text=text)
    for _ in range(count):
        yield from harm.real_damage(state, clerk, foe, True, titan)
