"""Setting a unit up: at deployment, from reserves, or out of a transport."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from geometry import TOLERANCE, Pose
from sim.engine.clerk import Clerk
from sim.engine.decisions import Decision, Kind, once
from sim.engine.errors import IllegalAnswerError
from sim.games.wh40k.forces import Model
from sim.games.wh40k.kernels.bodies import MARKER
from sim.games.wh40k.kernels.settling import FAULTY, Wish, settle
from sim.games.wh40k.kernels.walking import margins
from sim.games.wh40k.moving import faults, sites
from sim.games.wh40k.moving.faults import need_of
from sim.games.wh40k.moving.pens import Pen
from sim.games.wh40k.moving.ushers import PLACES, TRIES, Perch, Places, Usher, spot_of
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import Arrival, Entrance, inches


def _where(place: Pose | Perch) -> str:
    pose, floor = spot_of(place)
    return f"({inches(pose.x)}, {inches(pose.y)})" + f" on floor {floor}" * (floor > 0)


def setting_up(state: State, arrival: Arrival) -> Decision:
    """Asks for `Places`. None leaves the unit in reserve, or says that there is no room for it."""
    usher = Usher(state, arrival)

    def check(answer: Any) -> Places | None:
        if answer is None or not any(places := usher.read(answer)):
            if arrival.entrance is not Entrance.RESERVES and (room := usher.anywhere):
                where = _where(next(filter(None, room)))
                raise IllegalAnswerError(usher.rule, f"there is room for {arrival.unit} at {where}")
            return None
        pen, site = usher.try_out(places)
        if more := usher.one_more(places, pen, site):
            fault = f"there is room for {usher.models[more[0]].id} at {_where(more[1])}"
            raise IllegalAnswerError(pen.rule, fault)
        return places

    def offer(pen: Pen, point: complex, floor: int = 0) -> Places:
        if not (places := usher.near(pen, point, floor)):
            raise IllegalAnswerError(pen.rule, "no room was found there")
        return places

    def proposals() -> list[Callable[[], Places | None]]:
        makers: list[Callable[[], Places | None]] = [lambda: usher.anywhere]
        if arrival.entrance is Entrance.DISEMBARK:
            return [*makers, *(partial(offer, *aim) for aim in usher.aims(PLACES // 3))]
        makers += [partial(offer, *aim) for aim in usher.aims(PLACES)]
        climbs = all(model.profile.keywords & sites.CLIMBERS for model in usher.models)
        for at, _, floors in sites.landmarks(state.ground)[:TRIES]:
            for pen in (pen for pen in usher.pens if not _outside(pen, at)):
                makers += [
                    partial(offer, pen, at, n) for n in range(min(floors, 3) if climbs else 1)
                ]
        return [*makers, lambda: None] if arrival.entrance is Entrance.RESERVES else makers

    facts: dict[str, Any] = {"models": [model.id for model in usher.models], "arrival": arrival}
    side = state.side_of(arrival.unit)
    if arrival.entrance is Entrance.DEPLOY and not arrival.anywhere:
        facts["zone"] = state.zone(side)
    return Decision(Kind.POSE, side, "set-up", arrival.unit, check, once(proposals), facts)


def _outside(pen: Pen, point: complex) -> float:
    below, above = pen.low - point, point - pen.high
    return math.hypot(max(below.real, above.real, 0), max(below.imag, above.imag, 0))


def set_up(state: State, clerk: Clerk, arrival: Arrival, answer: Places | None) -> list[Model]:
    """Put a unit down as a checked answer says, and give the models that it leaves out."""
    models = state.models_of(arrival.unit)
    if answer is None:
        return models
    site, more = (
        sites.site_of(state, models),
        {"out_of": arrival.transport} if arrival.transport else {},
    )
    for i, (model, place) in enumerate(zip(models, answer, strict=True)):
        if place is not None:
            pose, floor = spot_of(place)
            sites.put(site, i, pose, floor)
            state.place(model, pose, height := float(site.ends["height"][i]))
            told = [*pose, height] if height else [*pose]
            clerk.write("placed", state.turn, model=model.id, pose=told, **more)
    return [model for model, place in zip(models, answer, strict=True) if place is None]


def has_room(state: State, arrival: Arrival) -> bool:
    """For the whole unit; or for any of it, if the arrival is `partial`."""
    return Usher(state, arrival).anywhere is not None


def poses_near(state: State, arrival: Arrival, point: complex, floor: int = 0) -> Places | None:
    """A legal set-up that is gathered as near to a point as can be, on a `floor` where it can."""
    usher = Usher(state, arrival)
    pens = sorted(usher.pens, key=lambda pen: _outside(pen, point))
    return next(filter(None, (usher.near(pen, complex(point), floor) for pen in pens)), None)


def check_standing(state: State, model: Model, pose: Pose, floor: int = 0) -> float:
    """The height at which a model would stand, if the edge, terrain and other bases allow."""
    site = sites.site_of(state, [model])
    site.bodies["role"] &= ~MARKER
    if (snag := sites.put(site, 0, pose, floor)).fault:
        raise faults.refusal(state, model, snag, "Setting Up", floor)
    return float(site.ends["height"][0])


def nearest_spot(
    state: State, model: Model, near: Pose, mates: Sequence[Model], *, unengaged: bool
) -> tuple[Pose, float] | None:
    """The legal pose nearest to another, in coherency with any `mates`, and its height."""
    unit = [model, *(mate for mate in mates if mate is not model and mate.id in state.poses)]
    site = sites.site_of(state, unit, sites.foes_of(state, model.side) if unengaged else ())
    site.starts["heading"][0], site.movers["placed"][1:] = near.heading, True
    top_floor = int(site.starts["floor"][1:].max(initial=0))
    wish = Wish(
        near.at, 0.0, 0, top_floor, need_of(len(unit)), walks=False, high=site.corner, exact=True
    )
    # If it cannot make the whole unit coherent, it is enough that it has neighbours itself.
    for mends in (True, False):
        if settle(site, 0, 0, wish._replace(mends=mends)) < FAULTY:
            at = complex(site.ends["at"][0])
            return Pose(at.real, at.imag, near.facing), float(site.ends["height"][0])
    return None


def wholly_within(state: State, models: Sequence[Model], other: Model, reach: float) -> bool:
    """Whether every part of some models' bases is within a distance of another's."""
    if not models:
        return True
    site = sites.site_of(state, models)
    site = site._replace(quarry=sites.bodies_of(site, [other]))
    return all(margins(site, i, 0j, 0j)[1] <= reach + TOLERANCE for i in range(len(models)))
