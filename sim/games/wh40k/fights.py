"""The Fight phase: pile in, attack, consolidate."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from geometry import TOLERANCE
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, Decision, Kind, as_list, one_of, option_among, ready
from sim.engine.errors import IllegalAnswerError
from sim.games.wh40k import attacks, movement, shooting, volleys
from sim.games.wh40k.aims import Aim
from sim.games.wh40k.effects import lasting, offers
from sim.games.wh40k.effects.modifiers import changed
from sim.games.wh40k.effects.occasions import Occasion
from sim.games.wh40k.forces import Model
from sim.games.wh40k.moving import moves
from sim.games.wh40k.moving.faults import over
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import ENGAGEMENT, INCH, Deed, Errand, Gait, Shot

STEP = 3
"""Inches: a pile-in or a consolidation."""
_ACROSS = 2 * INCH
_RULE = "Make Melee Attacks"


def may_fight(state: State, unit: str) -> bool:
    if state.did(unit, Deed.FOUGHT) or not state.on_table(unit):
        return False
    models = state.models_of(unit)
    return state.did(unit, Deed.CHARGED) or any(_within_reach(state, model) for model in models)


def fights_first(state: State, unit: str) -> bool:
    return state.did(unit, Deed.CHARGE_BONUS) or bool(lasting.all_have(state, unit, "fights first"))


def next_unit(state: State, clerk: Clerk, first: bool) -> Asking[bool]:
    """Let one more unit fight, the players taking turns. Returns whether any did."""
    unit, state.next_up = state.next_up, None
    if unit is None or not may_fight(state, unit):
        unit = yield from _select(state, first)
    if unit is None:
        return False
    state.chooser = state.forces.enemy(state.side_of(unit))
    yield from _fight(state, clerk, unit)
    return True


def _select(state: State, first: bool) -> Asking[str | None]:
    """A player who has a unit that may fight cannot pass."""
    for side in (state.chooser, state.forces.enemy(state.chooser)):
        units = [unit for unit in state.fielded(side) if may_fight(state, unit)]
        if units := [unit for unit in units if not first or fights_first(state, unit)]:
            return (yield from one_of(side, "fighter", None, units, "Fight Phase"))
    return None


def _fight(state: State, clerk: Clerk, unit: str) -> Asking[None]:
    state.deeds.add((unit, Deed.FOUGHT))
    yield from offers.announce(state, clerk, Occasion("selected", unit))
    yield from _shuffle(state, clerk, Errand(unit, Gait.PILE_IN, movement.up_to(state, unit, STEP)))
    yield from strike(state, clerk, unit, state.models_of(unit))
    if state.on_table(unit):
        yield from offers.announce(state, clerk, Occasion("consolidating", unit))
        stats = lasting.stats(state, unit, "consolidation")
        reach = {m.id: changed(STEP, more) * INCH * m.profile.mobile for m, more in stats}
        free = STEP * INCH if max(reach.values()) > STEP * INCH else None
        yield from _shuffle(state, clerk, Errand(unit, Gait.CONSOLIDATE, reach, free_reach=free))
        yield from offers.announce(state, clerk, Occasion("consolidated", unit))
    yield from offers.announce(state, clerk, Occasion("fought", unit))


def _shuffle(state: State, clerk: Clerk, errand: Errand) -> Asking[None]:
    if state.on_table(errand.unit) and moves.can_move(state, errand):
        moves.carry_out(state, clerk, errand, (yield moves.moving(state, errand)))


def _within_reach(state: State, model: Model) -> list[Model]:
    """The enemies in its Engagement Range, or close across a barricade."""
    survey, roll = state.survey, state.forces.roll_call
    near = [roll[n] for n in (survey.gaps[model.figure] <= _ACROSS + TOLERANCE).nonzero()[0]]
    foes = [foe for foe in near if foe.side != model.side and foe.id not in state.fates]
    engaged = survey.foes.get(model.figure, ())
    return [f for f in foes if f.figure in engaged or moves.across_barricade(state, model, f)]


def blows(state: State, unit: str, models: Sequence[Model]) -> Iterator[tuple[Shot, Aim]]:
    """A model attacks what it can reach, or what a mate that it touches is touching."""
    survey = state.survey
    mates = dict.fromkeys([*state.models_of(unit), *models])
    reached = {mate: _within_reach(state, mate) for mate in mates}
    for model in models:
        foes = list(reached[model])
        for mate in (each for each in mates if survey.touching(model, each)):
            foes += [foe for foe in reached[mate] if survey.touching(mate, foe)]
        row = survey.distances[model.figure]
        marks: dict[str, Model] = {}
        for foe in sorted(foes, key=lambda foe: row[foe.figure]):
            marks.setdefault(state.unit_of(foe), foe)
        for weapon in (each for each in model.profile.weapons if each.melee):
            for target, mark in marks.items():
                distance = float(row[mark.figure])
                closest = distance <= min(row[f.figure] for f in foes) + TOLERANCE
                aim = Aim(model, weapon, target, mark, distance, closest=bool(closest))
                yield Shot(model.id, weapon.id, weapon.mode, target), aim


def strike(state: State, clerk: Clerk, unit: str, models: Sequence[Model]) -> Asking[None]:
    if not (aims := dict(blows(state, unit, models))):
        return
    shots: Sequence[Shot] = list(aims)
    if len({shot.model for shot in aims}) < len(aims):
        shots = yield _striking(state, unit, aims)
    chosen = [aims[shot._replace(dice=None)]._replace(dice=shot.dice) for shot in shots]
    yield from volleys.resolve(state, clerk, unit, chosen)


def _hand(shot: Shot, aim: Aim) -> tuple[str, str]:
    """A model uses one weapon, and as well each that has Extra Attacks."""
    return shot.model, shot.weapon if "extra attacks" in aim.weapon.traits else ""


def first_of(aims: Mapping[Shot, Aim], wanted: Sequence[Shot]) -> tuple[Shot, ...]:
    """The most wanted attack for each hand."""
    chosen: dict[tuple[str, str], Shot] = {}
    for shot in wanted:
        chosen.setdefault(_hand(shot, aims[shot]), shot)
    return tuple(chosen.values())


def _striking(state: State, unit: str, aims: Mapping[Shot, Aim]) -> Decision:
    def check(answer: Any) -> tuple[Shot, ...]:
        shots = tuple(shooting.as_shot(each) for each in as_list(answer, "the attacks"))
        hands: dict[tuple[str, str], list[Shot]] = {_hand(*each): [] for each in aims.items()}
        for shot in shots:
            if (aim := aims.get(shot._replace(dice=None))) is None:
                raise IllegalAnswerError(_RULE, _why_not(state, unit, shot))
            hands[_hand(shot, aim)].append(shot)
        for (model, _), own in hands.items():
            if len({shot[1:3] for shot in own}) != 1:
                raise IllegalAnswerError(_RULE, f"{model} must attack, with one weapon")
            if len(own) > 1 or own[0].dice is not None:
                _check_split(state, own, aims[own[0]._replace(dice=None)])
        return shots

    def plans() -> Iterator[tuple[Shot, ...]]:
        for target in dict.fromkeys(shot.target for shot in aims):
            for order in (1, -1):
                wanted = sorted(list(aims)[::order], key=lambda shot: shot.target != target)
                yield first_of(aims, wanted)[::order]

    side, facts = state.side_of(unit), {"options": list(aims), "aims": aims}
    return Decision(Kind.SOME_OF, side, "strike", unit, check, lambda: ready(plans()), facts)


def _why_not(state: State, unit: str, shot: Shot) -> str:
    model = state.forces.models.get(shot.model)
    weapon = model and model.weapon(shot.weapon, shot.mode)
    if not (model and model.id in state.poses and state.unit_of(model) == unit):
        return f"{shot.model!r} is not a model of {unit}"
    if not (weapon and weapon.melee and weapon.mode == shot.mode):
        mode = f" in the mode {shot.mode!r}" if shot.mode else ""
        return f"{model.id} has no melee weapon {shot.weapon!r}{mode}"
    option_among(shot.target, state.enemies_of(unit), _RULE)
    gap = state.survey.between([model], state.models_of(shot.target))
    if gap <= ENGAGEMENT + TOLERANCE:
        return f"{model.id} is not among those who strike now"
    return f"from {model.id} to {shot.target} is {over(gap, ENGAGEMENT)}"


def _check_split(state: State, shots: Sequence[Shot], aim: Aim) -> None:
    whole, model = attacks.attack_of(state, aim).attacks, shots[0].model
    if whole.dice or max(Counter(shot.target for shot in shots).values()) > 1:
        fault = f"{model} may split only fixed attacks, among different units"
        raise IllegalAnswerError(_RULE, fault)
    counts = [shot.dice or 0 for shot in shots]
    if min(counts) < 1 or sum(counts) != whole.plus:
        fault = f"{model} has {whole.plus} attacks to split, not {' and '.join(map(str, counts))}"
        raise IllegalAnswerError(_RULE, fault)
