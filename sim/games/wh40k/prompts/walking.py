"""The tools with which a person sets a unit up and moves it."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from geometry import Pose
from sim.engine.decisions import Decision
from sim.engine.errors import IllegalAnswerError
from sim.engine.prompts import Marching, Posing, Step, Storeys
from sim.engine.rulings import xy
from sim.games.wh40k.forces import Model
from sim.games.wh40k.kernels.bodies import Site
from sim.games.wh40k.kernels.settling import Wish, settle
from sim.games.wh40k.moving import placing, sites
from sim.games.wh40k.moving.pens import pens_of
from sim.games.wh40k.moving.referee import CLOSING, Referee
from sim.games.wh40k.moving.search import Search
from sim.games.wh40k.moving.ushers import Perch, spot_of
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import ENGAGEMENT, Gait, Move, Plan


def around(state: State, models: Sequence[Model], gap: float) -> BaseGeometry:
    """The ground within some gap of any of some bases."""
    cores = [state.poses[model.id].place(model.profile.outline) for model in models]
    return shapely.union_all(shapely.buffer(cores, [m.profile.radius + gap for m in models]))


def _floors(state: State, models: Sequence[Model], ground: BaseGeometry) -> int:
    """Of the tallest ruin on some ground, if any of the models can climb."""
    storeys, climbs = (
        state.ground.storeys(),
        any(m.profile.keywords & sites.CLIMBERS for m in models),
    )
    near = (piece for piece in state.ground.pieces if climbs and piece.outline.intersects(ground))
    return max((storeys.get(piece.id, 1) for piece in near), default=1)


def posing(decision: Decision, view: State) -> Posing:
    arrival, names = decision.facts["arrival"], decision.facts["models"]
    models, foes = [view.forces.models[n] for n in names], sites.foes_of(view, decision.side)
    area = shapely.union_all(
        [
            shapely.box(*xy(pen.low), *xy(pen.high)) - around(view, foes, pen.berth)
            for pen in pens_of(view, arrival)
        ]
    )
    if arrival.transport:
        area &= around(view, [view.forces.models[arrival.transport]], arrival.reach)

    def spots(answer: Any) -> dict[str, tuple[Pose, int]]:
        return {name: spot_of(place) for name, place in zip(names, answer, strict=True) if place}

    def perched(model: Model, pose: Pose, wanted: int) -> Pose | Perch:
        for floor in range(wanted, 0, -1):
            with suppress(IllegalAnswerError):
                placing.check_standing(view, model, pose, floor)
                return Perch(model.id, pose, floor)
        return pose

    def raised(answer: Any, floors: Mapping[str, int]) -> list[Pose | Perch | None]:
        pairs = zip(models, answer, strict=True)
        return [pose and perched(model, pose, floors.get(model.id, 0)) for model, pose in pairs]

    def floors_in(answer: Any) -> dict[str, int]:
        return {name: floor for name, (_, floor) in spots(answer).items()}

    return Posing(
        names,
        lambda given: [given.get(name) for name in names],
        lambda answer: {name: pose for name, (pose, _) in spots(answer).items()},
        area=area,
        optional=arrival.partial,
        gathered=lambda point, floor: placing.poses_near(view, arrival, point, floor),
        storeys=Storeys(_floors(view, models, area), floors_in, raised),
    )


def marching(decision: Decision, view: State) -> Marching:
    referee = Referee(view, errand := decision.facts["errand"])
    search, closing = Search(referee), errand.gait in CLOSING
    reach = {model.id: errand.reach.get(model.id, 0.0) for model in referee.models}
    berth = sites.KEEP_AWAY if errand.gait is Gait.SCOUT else ENGAGEMENT
    foes = [m for m in sites.foes_of(view, referee.side) if view.unit_of(m) not in errand.targets]
    in_melee = closing and errand.gait is not Gait.CHARGE
    return Marching(
        reach,
        together=search.towards,
        alone=lambda steps, model, point, floor: _alone(referee, steps, model, point, floor),
        spent=lambda steps: _walked(referee, steps)[1],
        floors=_floors(view, referee.models, around(view, referee.models, max(reach.values()))),
        first=lambda: next(iter(search.best_first()), None) if closing else None,
        shunned=None if in_melee else around(view, foes, berth),
    )


def _walked(referee: Referee, steps: Sequence[Step]) -> tuple[Site, dict[str, float]]:
    """The unit after some steps, legal or not, and what each of them cost."""
    site = sites.afresh(referee.site)
    site.movers["placed"], site.movers["turn"] = True, len(steps)
    return site, {
        model: sites.follow(site, referee.index[model], turn, path, floor)[0]
        for turn, (model, path, floor) in enumerate(steps)
    }


def _alone(referee: Referee, steps: Sequence[Step], model: str, point: complex, floor: int) -> Plan:
    """A model may leave coherency for now, since its mates may yet follow."""
    plan, i = [Move(*step) for step in steps], referee.index[model]
    turn = next((n for n, move in enumerate(plan) if move.model == model), len(plan))
    site = _walked(referee, steps)[0]
    site = site._replace(quarry=site.quarry[:0])  # or it would make for the enemy, not the point
    top_floor = max(floor, int(site.starts["floor"][i]))
    wish = Wish(point, floor=floor, top_floor=top_floor, need=0, mends=False, exact=True)
    if site.movers["most"][i] and settle(site, i, turn, wish) < math.inf:
        plan[turn : turn + 1] = filter(None, [referee.planned(site, i)])
    mended = tuple(plan)
    # No hand can drop a base exactly into contact, so one that must touch is eased in.
    with suppress(IllegalAnswerError):
        while found := referee.witness(mended, referee.try_out(mended)):
            mended = found[1]
    return mended
