"""How `measure` words this game's rulings, in inches."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from geometry import TOLERANCE
from sim.engine.rulings import Ruling, Verdict, rounded
from sim.games.wh40k import attacks, sight
from sim.games.wh40k.aims import NEVER, Aim, Attack, Guard, Test
from sim.games.wh40k.forces import Model, Weapon
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import ENGAGEMENT, INCH, VERTICAL, inches

_MOST_NAMES = 6


class Standing(NamedTuple):
    """How one model stands towards some attackers."""

    model: str
    distance_in: float
    seen_by: list[str]
    fully_seen_by: list[str]
    in_the_way: list[str]
    cover: str | None


def standing_of(
    state: State, firers: Sequence[Model], attackers: Sequence[Model], mark: Model
) -> Standing:
    """Cover is against all the `attackers` of the firers' unit."""
    proofs = {firer.id: sight.evidence(state, firer, mark) for firer in firers}
    return Standing(
        mark.id,
        rounded(state.survey.between(firers, [mark]) / INCH),
        [name for name, proof in proofs.items() if proof.line],
        [name for name, proof in proofs.items() if proof.line and not proof.hidden],
        list(dict.fromkeys(name for proof in proofs.values() for name in proof.in_the_way)),
        sight.has_cover(state, attackers, mark),
    )


def _listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + f" and {more} more" * (more > 0)


def _grouped(told: Iterable[tuple[str, str]]) -> str:
    """
    >>> _grouped([("B1", "none"), ("B2", "wall"), ("B3", "none")])
    'B1, B3: none; B2: wall'
    """
    groups: dict[str, list[str]] = {}
    for name, text in told:
        groups.setdefault(text, []).append(name)
    return "; ".join(f"{_listed(names)}: {text}" for text, names in groups.items())


def _amount(length: float) -> str:
    """A close call must not read as nothing."""
    return inches(abs(length), 4 if abs(length) < 0.01 * INCH else 2)


def _margin(distance: float, limit: float, what: str) -> str:
    within = distance <= limit + TOLERANCE
    return f"{'within' if within else 'beyond'} {what} by {_amount(limit - distance)}"


def standings(each: Sequence[Standing], firers: int) -> dict[str, str]:
    def seen(one: Standing) -> str:
        if len(one.fully_seen_by) == firers:
            return "fully visible" + " to all" * (firers > 1)
        culprits = _listed(one.in_the_way)
        if not one.seen_by:
            return f"hidden by {culprits}"
        if firers == 1:
            return f"visible, but not fully, because of {culprits}"
        return f"visible to {len(one.seen_by)}, fully to {len(one.fully_seen_by)} ({culprits})"

    return {
        "sight": _grouped((one.model, seen(one)) for one in each),
        "cover": _grouped((one.model, f"by {one.cover}" if one.cover else "none") for one in each),
    }


def engagement(state: State, pairs: Sequence[tuple[Model, Model]]) -> str:
    def rise(pair: tuple[Model, Model]) -> float:
        return abs(state.feet.get(pair[0].id, 0.0) - state.feet.get(pair[1].id, 0.0))

    gaps = {(a, b): state.survey.gaps.item(a.figure, b.figure) for a, b in pairs}
    if level := [gap for pair, gap in gaps.items() if rise(pair) <= VERTICAL + TOLERANCE]:
        return _margin(min(level), ENGAGEMENT, "Engagement Range")
    return f"beyond Engagement Range by {_amount(min(map(rise, pairs)) - VERTICAL)} in height"


def _weapon(weapon: Weapon, count: int) -> str:
    return f"{count} x " * (count > 1) + weapon.name + f" ({weapon.mode})" * bool(weapon.mode)


def name_of(weapon: Weapon, bearers: Sequence[str]) -> str:
    return f"{_weapon(weapon, len(bearers))} of {_listed(list(dict.fromkeys(bearers)))}"


def armed_with(aims: Sequence[Aim]) -> str:
    kinds = {(aim.weapon.type, aim.weapon.mode): aim.weapon for aim in aims}
    counts = Counter((aim.weapon.type, aim.weapon.mode) for aim in aims)
    return ", ".join(_weapon(kinds[kind], count) for kind, count in counts.items())


def lie(state: State, ruling: Ruling, weapon: Weapon, aim: Aim | None) -> dict[str, str]:
    """The rows on range and sight."""
    model, mark = (state.forces.models[name] for name in (ruling.model, ruling.target))
    span = f"{inches(ruling.range)} from {model.id} to {mark.id}"
    if weapon.melee:
        reach = engagement(state, [(model, mark)])
        helped = aim and not state.survey.engaged[model.figure, mark.figure]
        reach += f", but it can attack {aim.target} by {aim.mark.id}" if aim and helped else ""
        return {"range": f"{span}, {reach}", "arc": "", "sight": ""}
    span += f", {_margin(ruling.range, weapon.range, inches(weapon.range))}"
    if aim and weapon.traits.keys() & {"rapid fire", "melta"}:
        span += f"; the unit is {_margin(aim.distance, weapon.range / 2, 'half range')}"
    proof = sight.evidence(state, model, mark)
    culprits = _listed(proof.in_the_way)
    if proof.line is None:
        seen = f"every line is blocked, by {culprits}"
    else:
        seen = f"visible, but not fully, because of {culprits}" if proof.hidden else "fully visible"
    rows = {"range": span, "arc": "", "sight": seen}
    if ruling.verdict is Verdict.IN_COVER:
        [piece], inside = ruling.in_the_way, sight.shelter(state, mark)
        why = "is wholly in" if inside else "is obscured by"
        rows["rule"] = f"Benefit of Cover: {mark.id} {why} {piece}"
    return rows


def _test(test: Test, *more: str) -> str:
    notes = [f"{cause} {amount:+d}" for cause, amount in test.modifiers]
    notes += [f"critical on {test.critical}+"] * (test.critical < 6)
    notes += {"any": ["re-rolling failures"], "ones": ["re-rolling 1s"], None: []}[test.reroll]
    notes = [*filter(None, more), *notes]
    return f"{test.needs}+" + f" ({', '.join(notes)})" * bool(notes)


def _save(guard: Guard) -> str:
    told = "none" if guard.save >= NEVER else f"{guard.save}+"
    told += (
        " invulnerable"
        if guard.invulnerable
        else f" with cover ({guard.cover})" * bool(guard.cover)
    )
    told += f", Feel No Pain {guard.pain}+" * (guard.pain < NEVER)
    return told + ", and its damage is changed" * bool(guard.softening)


def _damage(attack: Attack) -> str:
    return str(attack.damage._replace(plus=attack.damage.plus + attack.bonus))


def scores(state: State, aim: Aim, attack: Attack, guards: Mapping[str, Guard]) -> dict[str, str]:
    """The rows on the dice."""
    sustained = f"Sustained Hits {attack.sustained}" * bool(attack.sustained.mean)
    hit = _test(attack.hit, sustained, "Lethal Hits" * attack.lethal) if attack.hit else "automatic"
    against = f"S{attack.strength} against T{attacks.toughness_of(state, aim.target)}"
    plunging = not aim.weapon.melee and sight.plunges(state, aim.model, state.models_of(aim.target))
    saves = _grouped((name, _save(guard)) for name, guard in guards.items())
    wound = _test(attack.wound, against, "Devastating Wounds" * attack.devastating)
    return {
        "to hit": f"{hit}; Attacks {attack.attacks}",
        "wound": f"{wound}; Damage {_damage(attack)}" + ", with Precision" * attack.precision,
        "save": f"AP {attack.ap}{' with Plunging Fire' * plunging}; {saves}",
    }


def scores_as_data(attack: Attack, guards: Mapping[str, Guard]) -> dict[str, Any]:
    """Each score is the least die that succeeds."""
    return {
        "attacks": str(attack.attacks),
        "hit": attack.hit and attack.hit.needs,
        "wound": attack.wound.needs,
        "ap": attack.ap,
        "saves": {name: guard.save for name, guard in guards.items()},
        "damage": _damage(attack),
    }
