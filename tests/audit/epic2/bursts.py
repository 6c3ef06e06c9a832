"""Weapons that lay a template: barrages, flames, bombs, the ball, the Lifta-Droppa and the rest."""

import cmath
import math
from typing import NamedTuple

from tests.audit.epic2 import aiming
from tests.audit.epic2.damage import wound
from tests.audit.epic2.hits import facing, hit, is_shielded, locate, settle
from tests.audit.epic2.losses import Attack, batter, collapse, destroy, save_against, saves
from tests.audit.epic2.models import SLACK, Model, disc, point, track
from tests.audit.epic2.reading import displaced, scattered
from tests.audit.epic2.table import Table
from tests.audit.epic2.templates import covered, lay, shape_of
from tests.audit.shapes import heading

_NO_SAVE = 7


class Declared(NamedTuple):
    """The table when a detachment's fire was declared, and what an observation turret watches."""

    table: Table
    observed: Model | None = None


def attack_of(table, model, gun):
    return Attack(gun.save, table.bodies[model].at, gun.damage)


def _is_struck(log, target, score, causes):
    event = log.expect("under", "struck", target=target)
    log.counts["rolls under templates"] += 1
    return log.hits(event, aiming.needs(log, event, score, causes))


def _rake(log, declared, model, gun, shape, attack, score, **how):
    """One roll for each model under a template, friend or foe, and then for each building.

    Cover is as it was when the fire was declared, and those who have since bailed out are spared.
    """
    table, (before, observed) = log.table, declared
    harm = gun.save if gun.points and gun.buildings is None else gun.buildings
    razes, spares = harm is not None and not how.get("high"), [] if gun.points else [model]
    spares += [each for each in table.poses if each not in before.poses]
    models, pieces = lay(log, shape, buildings=razes, spares=spares, **how)
    causes = {it: aiming.modifiers(before, model, gun, it, observed) for it in (*models, *pieces)}
    for target in models:
        if target in table.poses and _is_struck(log, target, score, causes[target]):
            hit(log, attack, target)
    for piece in pieces:
        if table.pieces[piece.id] is piece and _is_struck(log, piece, score, causes[piece]):
            batter(log, piece, harm)


def flame(log, declared, model, gun, aim):
    """A fixed one lies straight ahead of its nozzle, and reaches only its own level."""
    table = log.table
    at, way = table.bodies[model].at, table.poses[model][2]
    if "fixed" in gun.rules:
        nozzles = dict(zip(model.fitted("fixed"), map(point, model.troop.nozzles), strict=False))
        at += nozzles.get(gun.mount, model.radius or model.troop.length / 2) * heading(way)
    else:
        way = math.degrees(cmath.phase(aim - at))
        at += model.reach * heading(way)
    shape, attack = shape_of(table, gun.template, at, way), attack_of(table, model, gun)
    _rake(log, declared, model, gun, shape, attack, gun.to_hit, high=table.has(model, "high"))


def land(log, declared, battery, gun, aim, event):
    """Only indirect fire scatters, and some weapons always."""
    impact = aim
    if event["indirect"] or "scatters" in gun.rules:
        impact = scattered(log, aim, event["dice"])
    log.same("scatter", event, impact=impact)
    model, impact = battery[0], point(event["impact"])
    if gun.points:
        _barrage(log, declared, battery, gun, impact, event["indirect"])
    elif gun.effect == "ball":
        _ball(log, model, gun, impact)
    elif gun.effect == "lifta-droppa":
        _lift(log, model, gun, impact, declared.observed)
    else:
        shape = shape_of(log.table, gun.template, impact)
        put_marker(log, gun.effect, shape)
        (_engulf if gun.effect == "vortex" else _wind_blast)(log, shape)


def _barrage(log, declared, battery, gun, impact, indirect):
    table, model, spots = log.table, battery[0], [impact]
    score = max(6 - (gun.points * len(battery) - 1) // 2, 2)
    attack = Attack(gun.save, None if indirect else table.bodies[model].at)
    if gun.effect == "salvo":
        count = log.dice(log.expect("template", "salvo", model=model), 1)
        width = table.setup["templates"][gun.template]["width"]
        for spot in map(point, log.answer("templates")):
            touches = abs(min(abs(spot - each) for each in spots) - width) <= 0.05
            log.require(touches and len(spots) <= count, "template", "it is not one of the chain")
            spots.append(spot)
    for spot in spots:
        _rake(log, declared, model, gun, shape_of(table, gun.template, spot), attack, score)


def _ball(log, model, gun, impact):
    """It hits all that it lands on, and rolls 4D6 cm on, straight away from the Gargant."""
    table, attack, struck = log.table, attack_of(log.table, model, gun), [model]
    shape = shape_of(table, gun.template, impact)
    for rolling in (False, True):
        if rolling:
            far = log.dice({"event": "the ball", "dice": log.coming_rolls()}, 4)
            away = (impact - attack.origin) or 1
            shape = track(impact, impact + far * away / abs(away), shape.radius)
        models, pieces = lay(log, shape, spares=struck)
        struck += [*models, *pieces]
        for target in models:
            if not target.giant:
                hit(log, attack, target)
            elif target in table.poses:
                table.conditions[target].shields = 0
                squares = sorted(facing(table, target, attack.origin).items())
                part, save = [it for _, it in squares if it[0].endswith(("legs", "foot"))][-1]
                if not saves(log, target, save - gun.save):
                    wound(log, target, part)
                    settle(log)
        for piece in pieces:
            batter(log, piece, gun.save)


def _lift(log, model, gun, at, observed):
    table, attack = log.table, attack_of(log.table, model, gun)
    models, pieces = lay(log, shape_of(table, gun.template, at), touching=True, spares=table.giants)

    def is_hit(target):
        causes = aiming.modifiers(table, model, gun, target, observed)
        return _is_struck(log, target, gun.to_hit, causes)

    caught = [m for m in models if is_hit(m) and not saves(log, m, save_against(table, m, attack))]
    if caught:
        log.expect("lifta-droppa", "lifted", model=model, lifted=[each.id for each in caught])
    for each in caught:
        for victim in (*table.passengers(each), each):
            destroy(log, victim, "dropped")
    lifted = [each for each in caught if each in table.lost]
    for piece in filter(is_hit, pieces):
        batter(log, piece, 0)
    if lifted:
        weight = min(each.save or _NO_SAVE for each in lifted)
        event = log.expect("lifta-droppa", "dropped", model=model, heaviest=weight)
        aim = point(event["aim"])
        log.require(abs(aim - at) <= 6 + SLACK, "lifta-droppa", "it swings more than 6 cm")
        log.same("scatter", event, impact=scattered(log, aim, event["rolls"]))
        _drop(log, shape_of(table, gun.template, point(event["impact"])), weight)


def _drop(log, shape, weight):
    """Only a save better than that of the heaviest thing that falls is any use."""
    models, pieces = lay(log, shape)
    for target in models:
        if target not in log.table.poses or not _is_struck(log, target, 4, {}):
            continue
        if not target.giant:
            if (target.save or _NO_SAVE) >= weight:
                destroy(log, target, "crushed")
        elif not is_shielded(log, target, Attack(-1)):
            square = locate(log, target, None, False)
            if square and square[1] >= weight:
                wound(log, target, square[0])
    for piece in pieces:
        if _is_struck(log, piece, 4, {}):
            batter(log, piece, 0)


def put_marker(log, kind, shape):
    event = log.expect("marker", "marker")
    log.same("marker", event, kind=kind, pose=shape.at, radius=shape.radius)
    log.table.markers[event["marker"]] = event | {"body": shape}


def markers_of(table, kind):
    return {name: marker for name, marker in table.markers.items() if marker["kind"] == kind}


def clear_marker(log, name):
    log.expect("marker", "marker-removed", marker=name)
    del log.table.markers[name]


def _wind_blast(log, shape):
    under = covered(log.table, shape, 1e-4)
    log.table.status["wind-pinned"].update(m for m in under if not (m.giant or m.save))


def _engulf(log, shape):
    """Nothing saves. A Titan loses all its shields and takes D6 hits."""
    table, (models, pieces) = log.table, lay(log, shape)
    for target in models:
        if not target.giant:
            destroy(log, target, "blasted")
        elif target in table.poses:
            table.conditions[target].shields = 0
            for _ in range(log.dice(log.expect("marker", "engulfed", model=target), 1)):
                if target in table.poses and (square := locate(log, target, None, False)):
                    wound(log, target, square[0])
    for piece in pieces:
        collapse(log, piece)
    settle(log)


def roll_for_vortices(log):
    for name, vortex in markers_of(log.table, "vortex").items():
        (die, *dice), shape = log.coming_rolls(), vortex["body"]
        if die >= 5:
            shape = disc(displaced(log, shape.at, dice, 2), shape.radius)
        if die <= 2 or not log.table.outline.intersects(shape.core):
            clear_marker(log, name)
        else:
            put_marker(log, "vortex", shape)
            _engulf(log, shape)


def drop_bombs(log, event, model, path):
    """Three templates in a row beneath its flight. From high level they scatter D6 cm."""
    table, aim = log.table, point(event["aim"])
    gun = next(gun for gun in model.guns.values() if gun.effect == "bombs")
    start, end = point(path[0]), point(path[-1])
    step = table.setup["templates"][gun.template]["width"] * (end - start) / abs(end - start)
    beneath = all(track(start, end).within(disc(aim + n * step), SLACK) for n in (-1, 1))
    log.require(beneath, "bombs", f"they are not beneath the flight of {model}")
    log.require(table.order(model) != "charge", "bombs", f"{model} has charge orders")
    impact = displaced(log, aim, event.get("rolls", []), 1) if table.has(model, "high") else aim
    log.same("scatter", event, impact=impact)
    for n in (-1, 0, 1):
        put_marker(log, "bomb", shape_of(table, gun.template, impact + n * step))


def burst_bombs(log):
    """All burst together. Those of a Fire Lord that has been shot down never fell."""
    declared = Declared(log.table.copy())
    for name, bomb in markers_of(log.table, "bomb").items():
        clear_marker(log, name)
        if (model := log.table.models[bomb["by"]]) in declared.table.poses:
            gun = model.guns[bomb["mount"], None]
            attack = Attack(gun.save, cause="blasted")
            _rake(log, declared, model, gun, bomb["body"], attack, gun.to_hit, touching=True)
