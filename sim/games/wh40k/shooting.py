"""The Shooting phase, and shooting out of turn."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NoReturn

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, Decision, Kind, as_list, one_of, option_among, ready
from sim.engine.errors import IllegalAnswerError
from sim.games.wh40k import targets, volleys
from sim.games.wh40k.aims import Aim
from sim.games.wh40k.effects import offers
from sim.games.wh40k.effects.occasions import Occasion
from sim.games.wh40k.forces import Model
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import Deed, Shot

_RULE = "Select Targets"


def next_unit(state: State, clerk: Clerk) -> Asking[bool]:
    """Let one more unit shoot. Returns whether any did."""
    side = state.active
    ready_units = [u for u in state.fielded(side) if u not in state.done and _has_cause(state, u)]
    if not ready_units:
        return False
    unit = yield from one_of(side, "shooter", None, [*ready_units, None], "Shooting Phase")
    if unit is None:
        return False
    state.done.add(unit)
    yield from offers.announce(state, clerk, Occasion("selected", unit))
    if state.on_table(unit):
        yield from shoot(state, clerk, unit)
    return True


def _has_cause(state: State, unit: str) -> bool:
    """Whether it has a shot, or a stratagem that would give it one or do harm by itself."""
    if any(targets.shots(state, unit)):
        return True
    hasty = state.did(unit, Deed.ADVANCED)
    return any(
        effect.harm or (hasty and effect.grant == "assault")
        for offer in offers.open_to(state, state.active, Occasion("selected", unit)).values()
        for effect in offer.effects
    )


def shoot(
    state: State,
    clerk: Clerk,
    unit: str,
    among: Sequence[str] | None = None,
    *,
    dying: Sequence[Model] | None = None,
    waits: bool = False,
) -> Asking[None]:
    battery = targets.Battery(state, unit, dying)
    if not (aims := dict(battery.shots(among))):
        return
    chosen = [aims[shot] for shot in (yield _firing(battery, aims))]
    if not chosen:
        return
    chosen = [aim._replace(closest=battery.is_closest(aim)) for aim in chosen]
    state.spent |= {(a.model.id, a.weapon.id) for a in chosen if "one shot" in a.weapon.traits}
    if not dying:
        state.deeds.add((unit, Deed.SHOT))
    yield from volleys.resolve(state, clerk, unit, chosen, waits)


def _firing(battery: "targets.Battery", aims: Mapping[Shot, Aim]) -> Decision:
    def check(answer: Any) -> tuple[Shot, ...]:
        shots = tuple(as_shot(each) for each in as_list(answer, "the shots"))
        for shot in shots:
            if shot not in aims:
                _refuse(battery, shot)
        if fault := _clash(battery, [(shot, aims[shot]) for shot in shots]):
            raise IllegalAnswerError(_RULE, fault)
        return shots

    def proposals() -> list[Callable[[], Any]]:
        return ready([*_volleys(battery, aims), ()])

    unit, facts = battery.unit, {"options": list(aims), "aims": aims}
    return Decision(
        Kind.SOME_OF, battery.state.side_of(unit), "fire", unit, check, proposals, facts
    )


def as_shot(given: Any) -> Shot:
    parts = as_list(given, "an attack")
    kinds = (str, str, str | None, str, int | None)
    if not (4 <= len(parts) <= 5 and all(map(isinstance, parts, kinds))):
        fault = f"{given!r:.60} is not [model, weapon, mode, target]"
        raise IllegalAnswerError("Form of answer", fault)
    return Shot(*parts)


def _refuse(battery: "targets.Battery", shot: Shot) -> NoReturn:
    option_among(shot.target, battery.state.enemies_of(battery.unit), _RULE)
    for model, weapon, rider in battery.guns():
        if ((rider or model).id, weapon.id, weapon.mode) == shot[:3]:
            traits = battery.abilities(model, weapon)
            silent = battery.why_silent(model, weapon, traits)
            why = silent or battery.aim(model, weapon, traits, shot.target)
            if isinstance(why, str):
                raise IllegalAnswerError(_RULE, why)
            if shot.dice is not None:
                raise IllegalAnswerError(_RULE, "a gun cannot split its attacks")
            raise IllegalAnswerError(_RULE, f"{battery.unit} may not fire at {shot.target} now")
    mode = f" in the mode {shot.mode!r}" if shot.mode else ""
    raise IllegalAnswerError(_RULE, f"{shot.model!r} has no gun {shot.weapon!r}{mode} to fire")


def _clash(battery: "targets.Battery", chosen: Sequence[tuple[Shot, Aim]]) -> str | None:
    """Why some shots, each legal by itself, may not all be taken."""
    hands: dict[str, bool] = {}
    for (model, weapon), times in Counter(shot[:2] for shot, _ in chosen).items():
        if times > 1:
            return f"{model} fires its {weapon} {times} times"
    for shot, aim in chosen:
        pistol = "pistol" in aim.weapon.traits
        if not aim.model.profile.large and hands.setdefault(shot.model, pistol) != pistol:
            return f"{shot.model} fires either its Pistols or its other weapons"
    for transport in battery.models:
        lent = [shot.model for shot, aim in chosen if aim.passenger and aim.model is transport]
        if len(set(lent)) < len(lent):
            return "each passenger lends one weapon to a Firing Deck"
        if lent and len(lent) > (most := transport.profile.core["firing deck"].plus):
            return f"{len(lent)} passengers fire from {transport.id}, limit {most}"
    return None


def first_of(
    battery: "targets.Battery", aims: Mapping[Shot, Aim], wanted: Sequence[Shot]
) -> tuple[Shot, ...]:
    """As many shots as may be taken together, from the most wanted on."""
    chosen: list[tuple[Shot, Aim]] = []
    for shot in wanted:
        rivals = [each for each in chosen if each[1].model is aims[shot].model]
        if not _clash(battery, [*rivals, (shot, aims[shot])]):
            chosen.append((shot, aims[shot]))
    return tuple(shot for shot, _ in chosen)


def _volleys(battery: "targets.Battery", aims: Mapping[Shot, Aim]) -> Iterator[tuple[Shot, ...]]:
    """All that can bear on each target in turn, in first modes and in last; and pistols first."""
    pistols = {shot for shot, aim in aims.items() if "pistol" in aim.weapon.traits}
    for target in dict.fromkeys(shot.target for shot in aims):
        for order, drawn in ((1, False), (-1, False), (1, True)):
            ranks = {shot: (shot.target != target, (shot in pistols) != drawn) for shot in aims}
            wanted = sorted(list(aims)[::order], key=ranks.__getitem__)
            yield first_of(battery, aims, wanted)[::order]
