"""A unit's move as a decision, and carrying it out."""

import cmath
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from geometry import TOLERANCE
from sim.engine.clerk import Clerk
from sim.engine.decisions import Decision, Kind, once
from sim.engine.errors import IllegalAnswerError
from sim.games.wh40k.forces import Model
from sim.games.wh40k.kernels import company
from sim.games.wh40k.moving import sites
from sim.games.wh40k.moving.referee import CLOSING, Referee, hunts
from sim.games.wh40k.moving.search import PLAIN, WRAPPING, Search, Style
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import (
    CONTACT,
    ENGAGEMENT,
    OBJECTIVE_RADIUS,
    OBJECTIVE_RANGE,
    VERTICAL,
    Errand,
    Gait,
    Move,
    Plan,
    inches,
)

_COMPASS = [cmath.rect(1, n * cmath.pi / 4) for n in range(8)]
_MOST_PIECES = 6
# The kernels keep a bit for each target of a charge, so a charge at more than this many fails.
_MOST_TARGETS = 63


def moving(state: State, errand: Errand) -> Decision:
    """Asks for a `Plan`. An empty one is legal, unless it gives up a charge that can be made."""
    referee = Referee(state, errand)
    search = Search(referee)
    found: dict[int, Plan] = {}

    def check(answer: Any) -> Plan:
        if id(answer) in found:
            return found[id(answer)]
        if not (plan := referee.read(answer)):
            if errand.gait is Gait.CHARGE and (charge := search.any_closing):
                raise IllegalAnswerError(
                    referee.rule, f"the charge can be made, {_such_as(charge)}"
                )
            return plan
        site = referee.try_out(plan)
        if not hunts(site) and search.engages:
            fault = "the unit can end in Engagement Range, so it may not make for an objective"
            other = search.any_closing
            raise IllegalAnswerError(
                referee.rule, f"{fault}: {_such_as(other)}" if other else fault
            )
        referee.check_contact(plan, site)
        return plan

    def offer(make: Callable[[], Plan | None]) -> Plan:
        if not (plan := make()):
            raise IllegalAnswerError(referee.rule, "no such move was found")
        found[id(plan)] = plan
        return plan

    def proposals() -> list[Callable[[], Plan]]:
        ideas = _ideas(search) if referee.models else ()
        return [*(partial(offer, idea) for idea in ideas), tuple]

    limits = {m.id: {"most": errand.reach.get(m.id, 0.0), "walks": True} for m in referee.models}
    facts = {"models": list(limits), "order": str(errand.gait), "errand": errand, "limits": limits}
    return Decision(Kind.PATH, referee.side, "move", errand.unit, check, once(proposals), facts)


def _such_as(plan: Plan) -> str:
    end = plan[0].path[-1]
    return f"with {plan[0].model} going to ({inches(end.x)}, {inches(end.y)})"


def _middle(state: State, models: list[Model]) -> complex:
    return sum(state.poses[model.id].at for model in models) / len(models)


def _ideas(search: Search) -> Iterator[Callable[[], Plan | None]]:
    state, errand, models = search.referee.state, search.referee.errand, search.referee.models
    here, reach = _middle(state, models), max(errand.reach.values(), default=0.0)
    if errand.gait in CLOSING:
        yield lambda: search.any_closing
        leanings = (Style(lean=here + 4 * reach * way) for way in _COMPASS[::2])
        yield from (partial(search.closing, style) for style in (PLAIN, WRAPPING, *leanings))
        return
    for enemy in state.enemies_of(errand.unit):
        there = _middle(state, sites.standing(state, [enemy]))
        yield partial(search.towards, there)
        yield partial(search.towards, here + cmath.rect(2 * reach, cmath.phase(here - there)))
    yield from (partial(search.towards, point) for point in state.objectives.values())
    for way in _COMPASS:
        yield from (partial(search.towards, here + way * reach * share) for share in (2, 0.5))
    if errand.haven:
        edge, table = state.edges[search.referee.side], state.ground.table
        yield partial(
            search.towards, here - cmath.rect(edge.distance(table, here), np.radians(edge.inward))
        )
    climbs = all(model.profile.keywords & sites.CLIMBERS for model in models)
    places = [
        place
        for place in sites.landmarks(state.ground)
        if abs(place.at - here) < 2 * reach + place.reach
    ]
    for place in sorted(places, key=lambda place: abs(place.at - here))[:_MOST_PIECES]:
        floors = range(min(place.floors, 3) if climbs else 1)
        yield from (partial(search.towards, place.at, floor) for floor in floors)


def can_move(state: State, errand: Errand) -> bool:
    """False if no plan but the empty one could be legal. It looks only at straight lines."""
    if len(errand.targets) > _MOST_TARGETS:
        return False
    models = sites.standing(state, [errand.unit])
    reach = np.array([errand.reach.get(model.id, 0.0) for model in models])
    if errand.gait not in CLOSING or not reach.any():
        return bool(reach.any())
    survey, own = state.survey, [model.figure for model in models]
    foes = sites.foes_of(state, models[0].side)
    if errand.gait is not Gait.CHARGE and foes:
        apart = survey.distances.take(own, 0).take([foe.figure for foe in foes], 1)
        reach[apart.min(1) <= CONTACT] = 0.0
        if not reach.any():
            return False
    reach += [_swing(model) + TOLERANCE for model in models]

    def in_reach(others: list[Model]) -> bool:
        gaps = survey.gaps.take(own, 0).take([other.figure for other in others], 1)
        left = (gaps - reach[:, None]).min(0)
        return bool((left <= ENGAGEMENT).any()) or any(
            sites.by_barricade(
                state, other, company.OVER_BARRICADE + 2 * max(m.profile.reach for m in models)
            )
            for other, gap in zip(others, left.tolist(), strict=True)
            if gap <= company.OVER_BARRICADE
        )

    if errand.gait is Gait.CHARGE:
        return bool(errand.targets) and all(
            in_reach(sites.standing(state, [t])) for t in errand.targets
        )
    return in_reach(foes) or (
        errand.gait is Gait.CONSOLIDATE
        and any(
            abs(point - state.poses[model.id].at)
            <= model.profile.reach + most + OBJECTIVE_RADIUS + OBJECTIVE_RANGE
            for point in state.objectives.values()
            for model, most in zip(models, reach.tolist(), strict=True)
        )
    )


def _swing(model: Model) -> float:
    """The most that a pivot can gain."""
    profile, base = model.profile, model.profile.figures.base
    gain = profile.reach - min(base) / 20 if isinstance(base, tuple) else 0.0
    return max(gain - sites.PIVOT * profile.large, 0.0)


def carry_out(state: State, clerk: Clerk, errand: Errand, plan: Plan) -> None:
    """Models that have been destroyed since the plan was made are skipped."""
    if not (moves := [m for m in plan if m.model in state.poses and m.model not in state.fates]):
        return
    models = [state.forces.models[move.model] for move in moves]
    site = sites.site_of(state, models)
    for i, (model, (_, path, floor)) in enumerate(zip(models, moves, strict=True)):
        path = path if len(path) > 1 else path * 2
        levels = sites.follow(site, i, i, path, floor)[3].tolist()
        levels[0], levels[-1] = state.feet.get(model.id, 0.0), float(site.ends["height"][i])
        state.place(model, path[-1], levels[-1])
        poses = [
            [*pose, level] if level else [*pose] for pose, level in zip(path, levels, strict=True)
        ]
        clerk.write("moved", state.turn, model=model.id, order=str(errand.gait), path=poses)


def crossers(state: State, errand: Errand, plan: Plan) -> list[Model]:
    """The models of a Fall Back that move over enemy models, whether or not they must test."""
    return [state.forces.models[move.model] for move in plan if _crosses(state, move)]


def _crosses(state: State, move: Move) -> bool:
    """It may be over an enemy as it goes downstairs, as it walks, or as it goes upstairs."""
    model, path = state.forces.models[move.model], move.path
    site = sites.site_of(state, [model])
    levels = sites.follow(site, 0, 0, path, move.floor)[3]
    stretches = (
        (path[:1] * 2, site.starts["height"][0]),
        (path, levels.min()),
        (path[-1:] * 2, site.ends["height"][0]),
    )
    return any(sites.is_over_a_foe(state, model, *stretch) for stretch in stretches)


def across_barricade(state: State, a: Model, b: Model) -> bool:
    """Whether two models are within 2", with a barricade between them and within 1" of either."""
    survey, limit = state.survey, company.OVER_BARRICADE
    if (
        survey.gaps[a.figure, b.figure] > limit + TOLERANCE
        or "barricade" not in state.ground.categories
    ):
        return False
    level = abs(state.feet.get(a.id, 0.0) - state.feet.get(b.id, 0.0)) <= VERTICAL + TOLERANCE
    return level and company.is_parted_from(sites.site_of(state, [a]), b.figure)
