"""`measure`: what some models make of some others, weapon by weapon and as a volley."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any, NamedTuple

import shapely

from geometry import TOLERANCE
from sim.engine.measuring import Glimpse, ShotMeasurement, Toll
from sim.engine.reasons import Sighting
from sim.engine.records import Record
from sim.engine.rulings import Ruling, Verdict, rounded
from sim.games.wh40k import attacks, fights, odds, outlooks, sight, targets
from sim.games.wh40k import sightings_words as words
from sim.games.wh40k.aims import Aim, Attack
from sim.games.wh40k.forces import Model, Weapon
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import ENGAGEMENT, INCH

_RANKS = list(Verdict)


@dataclass(frozen=True)
class Arms(Sighting):
    """Like weapons that fare alike, ruled on for the nearest of their bearers."""

    facts: dict[str, Any] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        lengths = {"range_in": self.ruling.range, "range_margin_in": self.range_margin}
        return super().to_json() | {k: rounded(n / INCH) for k, n in lengths.items()} | self.facts


@dataclass(frozen=True, repr=False)
class Volley(ShotMeasurement):
    """Its `model` and `target` are the nearest two of those that were named."""

    facts: dict[str, Any] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"gap_in": rounded(self.gap / INCH)} | self.facts


class _Try(NamedTuple):
    """One model's weapon against some of a unit. It has an `aim` if it may attack."""

    ruling: Ruling
    model: Model
    weapon: Weapon
    aim: Aim | None = None
    attack: Attack | None = None
    why_not: str = ""


def described(state: State, name: str) -> str:
    model = state.forces.models.get(name)
    return f"{model.profile.name} {name}" if model else state.name_of(name)


def longest_range(model: Model) -> float:
    return max((weapon.range for weapon in model.profile.weapons), default=0.0)


def _standing(state: State, model: Model) -> list[Model]:
    """All of its unit that is on the table."""
    return [mate for mate in state.models_of(state.unit_of(model)) if mate.id in state.poses]


def _judged(
    state: State, model: Model, marks: Sequence[Model], reach: float
) -> tuple[Model, Verdict, tuple[str, ...]]:
    """The nearest of some models that is seen within reach, or else the nearest; and how it is."""
    row = state.survey.distances[model.figure]
    seen = sight.nearest_seen(state, model, marks, reach)
    mark = seen[0] if seen else min(marks, key=lambda each: row[each.figure])
    culprits = sight.evidence(state, model, mark).in_the_way
    if not seen:
        far = row[mark.figure] > reach + TOLERANCE
        return mark, Verdict.OUT_OF_RANGE if far else Verdict.BLOCKED, culprits
    cover = sight.has_cover(state, _standing(state, model), mark)
    return (mark, Verdict.IN_COVER, (cover,)) if cover else (mark, Verdict.EXPOSED, ())


def glimpses(state: State, viewers: Sequence[Model]) -> tuple[Glimpse, ...]:
    """The best that any of some models makes of each other, with its longest gun."""
    found, distances = [], state.survey.distances
    for other in (m for m in state.forces.roll_call if m.id in state.poses and m not in viewers):
        own = []
        for viewer in viewers:
            _, verdict, culprits = _judged(state, viewer, [other], longest_range(viewer))
            verdict = verdict if sight.sees(state, viewer, other) else Verdict.BLOCKED
            own.append(
                Glimpse(other.id, verdict, distances.item(viewer.figure, other.figure), culprits)
            )
        found.append(max(own, key=lambda each: (_RANKS.index(each.verdict), -each.range)))
    return tuple(sorted(found, key=lambda glimpse: glimpse.range))


def _ruling(state: State, model: Model, weapon: Weapon, marks: Sequence[Model]) -> Ruling:
    """As far as the table decides it."""
    reach, pose = ENGAGEMENT if weapon.melee else weapon.range, state.poses[model.id]
    mark, verdict, culprits = _judged(state, model, marks, reach)
    if weapon.melee:
        verdict, culprits = Verdict.OUT_OF_RANGE, ()
    proof, hidden = sight.evidence(state, model, mark), None
    if verdict is Verdict.IN_COVER:
        hidden = proof.hidden or state.poses[mark.id][:2]
    corners = shapely.get_coordinates(pose.place(model.profile.outline)).tolist()
    distance = state.survey.distances.item(model.figure, mark.figure)
    return Ruling(
        *(model.id, mark.id, weapon.type, weapon.id, weapon.mode, verdict),
        muzzle=tuple((x, y) for x, y in corners[:-1] or corners),
        arc=(*pose, 360),
        range=distance,
        nearest=proof.nearest,
        bands=(reach,),
        band=0 if distance <= reach + TOLERANCE else None,
        line=proof.line,
        hidden=hidden,
        in_the_way=culprits,
        modifiers={},
        needs=None,
        kill=None,
    )


def _tries(state: State, firers: Sequence[Model], marks: Sequence[Model]) -> Iterator[_Try]:
    """Every gun; and melee weapons too, if any can strike or there is no gun."""
    unit, target = state.unit_of(firers[0]), state.unit_of(marks[0])
    battery = targets.Battery(state, unit)
    blows = {
        (a.model, a.weapon): a for _, a in fights.blows(state, unit, firers) if a.target == target
    }
    close = bool(blows) or not any(map(longest_range, firers))
    for model, weapon in (
        (m, w) for m in firers for w in m.profile.weapons if close or not w.melee
    ):
        ruling, aim = _ruling(state, model, weapon, marks), blows.get((model, weapon), "")
        if model.side == marks[0].side:
            aim = f"{target} is on its own side"
        elif not weapon.melee:
            traits = battery.abilities(model, weapon)
            aim = battery.why_silent(model, weapon, traits) or battery.aim(
                model, weapon, traits, target
            )
        elif aim:
            ruling = replace(ruling, verdict=Verdict.EXPOSED, band=0)
        clear = ruling.verdict in (Verdict.IN_COVER, Verdict.EXPOSED)
        if isinstance(aim, str):
            yield _Try(ruling, model, weapon, why_not=aim * clear)
        elif not clear and (ruling.band is None or sight.sees(state, model, aim.mark)):
            yield _Try(
                ruling, model, weapon, why_not=f"it can fire at {target} only by {aim.mark.id}"
            )
        else:
            closest = aim.closest if weapon.melee else battery.is_closest(aim)
            aim = aim._replace(closest=closest, focused=True)
            yield _Try(ruling, model, weapon, aim, attacks.attack_of(state, aim))


def _best(state: State, tries: Sequence[_Try]) -> list[Aim]:
    """What each model does most with: one hand in melee, and Pistols or else its other guns."""
    worth = {t.aim: odds.mean(state, t.aim, t.attack).slain for t in tries if t.aim}
    hands: dict[tuple[Model, str], Aim] = {}
    for aim in sorted(worth, key=lambda each: -worth[each]):
        alone = aim.weapon.melee and "extra attacks" not in aim.weapon.traits
        hands.setdefault((aim.model, "" if alone else aim.weapon.id), aim)

    def total(model: Model, pistols: bool) -> tuple[float, bool]:
        own = (a for a in hands.values() if a.model is model)
        return sum(worth[a] for a in own if ("pistol" in a.weapon.traits) == pistols), not pistols

    def wanted(aim: Aim) -> bool:
        pistol = "pistol" in aim.weapon.traits
        return aim.model.profile.large or total(aim.model, pistol) > total(aim.model, not pistol)

    return [aim for aim in worth if aim in hands.values() and wanted(aim)]


def _arms(
    state: State, tries: Sequence[_Try], look: Callable[[Model, Model], outlooks.Outlook]
) -> Arms:
    lead = min(tries, key=lambda each: each.ruling.range)
    ruling, aim, attack = lead.ruling, lead.aim, lead.attack
    mark, bearers = state.forces.models[ruling.target], [each.model.id for each in tries]
    outlook = look(lead.model, mark)
    rows, facts, save = words.lie(state, ruling, lead.weapon, aim), dict[str, Any](), None
    if aim and attack:
        chances = odds.volley(state, [each.aim for each in tries if each.aim])
        hit, alone = attack.hit, len(chances.slain) == 2
        needs, modifiers = (hit.score, dict(hit.modifiers)) if hit else (1, {})
        kill = chances.slain[-1] if alone else None
        ruling = replace(ruling, needs=needs, modifiers=modifiers, kill=kill)
        guards = {
            m.id: attacks.guard_of(state, m, aim, attack) for m in odds.queue_of(state, aim.target)
        }
        rows |= words.scores(state, aim, attack, guards)
        rows["slain"] = str(Toll("", chances.slain))
        save, facts = guards[mark.id].save, words.scores_as_data(attack, guards) | chances._asdict()
    return Arms(
        name=words.name_of(lead.weapon, bearers),
        ruling=ruling,
        rule="",
        arc_margin=180.0,
        seen=outlook.seen,
        hidden=outlook.hidden,
        covered=outlook.seen if sight.shelter(state, mark) else outlook.covered,
        forbidden=lead.why_not,
        profile=outlook.profile,
        save=save,
        remarks=rows | {"height": "" if lead.weapon.melee else str(outlook.profile)},
        facts={"models": bearers} | facts,
    )


def measure(
    state: State, record: Record, names: tuple[str, str], firers: list[Model], marks: list[Model]
) -> Volley:
    tries, alike = list(_tries(state, firers, marks)), dict[object, list[_Try]]()
    for each in tries:
        fares = each.attack or (each.ruling.verdict, bool(each.why_not))
        alike.setdefault((each.weapon.type, each.weapon.mode, fares), []).append(each)
    look = cache(partial(outlooks.outlook, state))
    weapons = tuple(_arms(state, group, look) for group in alike.values())

    distances, attackers = state.survey.distances, _standing(state, firers[0])
    pairs = [(firer, mark) for firer in firers for mark in marks]
    model, target = min(pairs, key=lambda pair: distances[pair[0].figure, pair[1].figure])
    standings = [words.standing_of(state, firers, attackers, mark) for mark in marks]
    engaged = any(state.survey.engaged[firer.figure, mark.figure] for firer, mark in pairs)
    rows = words.standings(standings, len(firers)) | {"melee": words.engagement(state, pairs)}
    facts = {"from": names[0], "to": names[1], "engaged": engaged}
    facts["targets"] = [each._asdict() for each in standings]
    tolls: list[Toll] = []
    for key, melee, how in (("volley", False, "shooting"), ("fight", True, "melee")):
        facts[key] = None
        if aims := _best(state, [each for each in tries if each.weapon.melee == melee]):
            chances = odds.volley(state, aims)
            rows[key] = words.armed_with(aims)
            slain = Toll(f"Models slain by {how}", chances.slain)
            lost = Toll(f"Wounds lost to {how}", chances.wounds)
            tolls += [slain] if str(lost) == str(slain) else [slain, lost]
            used = [[aim.model.id, aim.weapon.id, aim.weapon.mode] for aim in aims]
            facts[key] = {"weapons": used} | chances._asdict()
    title = " at ".join(described(state, name) for name in names)
    gap = distances.item(model.figure, target.figure)
    return Volley(record, title, model.id, target.id, gap, weapons, True, rows, tuple(tolls), facts)
