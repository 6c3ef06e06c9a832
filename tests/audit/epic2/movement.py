"""The movement phase, and what each detachment's move must do as a whole."""

import cmath
import math

import shapely

from tests.audit.epic2.bursts import drop_bombs
from tests.audit.epic2.ground import chain_of, check_chain, going_for, no_room
from tests.audit.epic2.models import SLACK, point
from tests.audit.epic2.moves import Move, cost_of, level_changer, limits, obstacles, why_still
from tests.audit.epic2.repairs import obeys
from tests.audit.shapes import turn


def phase(log):
    """One side moves all its detachments, and then the other."""
    table = log.table
    for side in (table.first, table.other(table.first)):
        waiting = [name for name in table.orders if table.owner(name) == side]
        bound = {name for name in waiting if _must_move(table, name)}
        while event := log.maybe("decided", topic="move", side=side):
            name = event["subject"]
            if not log.require(name in waiting, "sequence", f"{name} may not move now"):
                waiting.append(name)
            waiting.remove(name)
            _march(log, name, bool(event["answer"]))
            log.compare()
        for name in bound.intersection(waiting):
            log.require(not _must_move(table, name), "least move", f"{name} never moves")


def _must_move(table, name):
    models = (model for model in table.detachments[name] if model in table.poses)
    return [model for model in models if limits(table, model)[0] and not why_still(table, model)]


def _nearest(table, model):
    """A Gargant takes no notice of fliers at high level."""
    body = table.body(model)
    foes = [it for it in table.enemies(model) if not (model.gargant and table.has(it, "high"))]
    rough = {each: abs(table.bodies[each].at - body.at) for each in foes}
    far = min(rough.values(), default=0) + 2 * max((each.reach for each in rough), default=0)
    gaps = {m: body.gap(table.bodies[m]) for m in rough if rough[m] <= far + 2 * body.reach}
    foe = min(gaps, key=gaps.get, default=None)
    return gaps.get(foe, math.inf), foe


def _march(log, name, planned):
    table, models = log.table, log.table.survivors(name)
    if planned and not obeys(log, models[0]):
        return
    fleeing, bound = table.orders[name] == "fall-back", _must_move(table, name)
    was = {model: _nearest(table, model) for model in (models if fleeing else bound)}
    able, moves = bound and _has_way(table, bound, was), {}
    if planned:
        still, link = {model: why_still(table, model) for model in models}, chain_of(table, name)
        charging = table.orders[name] in ("charge", "command")
        log.expect("sequence", "marched", detachment=name)
        table.status["dug-in"].difference_update(table.detachments[name])
        while (model := _next_mover(log)) in models:
            why = "has moved" if model in moves else still[model]
            log.require(not why, "mover", f"{model} moves, but {why}")
            moves[model] = Move(log, model)
        for model, move in moves.items():
            if event := log.maybe("bombed", model=model.id):
                drop_bombs(log, event, model, move.path)
        if any(move.hurt for move in moves.values()):
            return
        check_chain(log, name, link)
        levels = {table.has(model, "high") for model in models}
        log.require(len(levels) == 1, "flight", f"{name} flies at two levels")
        if charging:
            _check_doubling(log, moves)
    for model in moves if fleeing and not models[0].flies else ():
        closer = was[model][0] - _nearest(table, model)[0]
        log.require(not closer > SLACK, "falling back", f"{model} ends {closer:.2f} cm nearer")
    faults = [it for model in bound if (it := _shortfall(table, model, moves, *was[model]))]
    log.require(not (faults and able), "least move", "; ".join(faults))
    log.counts["short moves for want of room, on trust"] += bool(faults and not able)


def _next_mover(log):
    if log.comes("placed", "moved", "mined", "embarked"):
        return log.table.models[log.peek()["model"]]
    return level_changer(log)


def _shortfall(table, model, moves, was, foe):
    if model not in table.poses or (model.gargant and table.foes(model)):
        return ""
    gone, spent = (moves[model].length, moves[model].cost) if model in moves else (0, 0)
    if spent < (least := limits(table, model)[0]) - SLACK:
        return f"{model} goes {spent:.2f} cm of {least}"
    if foe and model.gargant:
        theirs = [each for each in table.detachments[foe.detachment] if each in table.poses]
        now = min(table.bodies[model].gap(table.bodies[each]) for each in theirs)
        return f"{model} does not close on {foe.detachment}" * (was - now < gone / 2 - SLACK)
    return ""


def _has_way(table, models, nearest):
    """Whether they could plainly make their least move together.

    A Gargant goes straight at the enemy, and others straight away from it. Fliers always can.
    """
    lead = min(models, key=lambda model: nearest[model][0])
    foe = nearest[lead][1]
    if lead.flies or not foe or len(models) < len(table.carriers(lead.detachment)):
        return lead.flies
    way = (table.bodies[foe].at - table.bodies[lead].at) * (1 if lead.gargant else -1)
    facing, way = math.degrees(cmath.phase(way)), way / abs(way)
    if lead.gargant and abs(turn(table.poses[lead][2], facing)) > 90:
        return False
    shift = way * max(limits(table, model)[0] for model in models)
    for model in models:
        pose = [*table.poses[model][:2], table.poses[model][2] if model.infantry else facing]
        end = model.sweep(pose, shift).at + shift / 2
        rough = min(abs(end - table.bodies[e].at) - e.reach for e in table.enemies(model))
        away = lead.gargant or rough - model.reach > nearest[model][0]
        if not (away and _can_run(table, model, pose, shift, limits(table, model)[1])):
            return False
    return True


def _can_run(table, model, pose, shift, most):
    found, swept = obstacles(table, model, pose, shift)
    going, start = going_for(table, model), point(pose)
    hazards = [each.body for each in (*going.wire, *going.mines)]
    hazards += [each["body"] for each in table.markers.values() if each["kind"] != "counter"]
    end = [(start + shift).real, (start + shift).imag, pose[2]]
    barred = found or no_room(table, model, end) or any(map(swept.meets, hazards))
    return not barred and cost_of(table, model, start, start + shift) <= most


def _check_doubling(log, moves):
    """A model may join a fight only if it could not plainly have run at a free enemy."""
    table, waiting = log.table, set(moves)
    for model, move in moves.items():
        foes = [] if model.giant or model.flies else table.foes(model)
        engaged = all(set(table.foes(foe)) - waiting for foe in foes)
        waiting.remove(model)
        most = limits(table, model)[1] * move.share_left - 5 * move.got_out - 0.5
        for free in table.survivors(foes[0].detachment) if foes and engaged else ():
            if free in table.poses and not table.foes(free):
                line = shapely.shortest_line(move.start.solid(), table.bodies[free].solid())
                start, end = map(point, line.coords)
                shift = (end - start) * (1 - 0.05 / max(line.length, 0.05))
                spot = move.start.at + shift
                there = model.body([spot.real, spot.imag, move.path[0][2]])
                roomy = set(table.near(there, 0.5)) <= {model, free}
                could = roomy and _can_run(table, model, move.path[0], shift, most)
                log.require(not could, "charge", f"{model} doubles up, and could reach {free}")
