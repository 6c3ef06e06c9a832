"""The fire segments. All of a detachment's shots are declared and measured, and then rolled."""

from collections import Counter
from functools import partial
from itertools import groupby

from tests.audit.epic2 import aiming, bursts
from tests.audit.epic2.damage import wound
from tests.audit.epic2.hits import grid_of, hit, is_shielded, locate, settle
from tests.audit.epic2.losses import collapse, destroy, save_against, saves
from tests.audit.epic2.melee import own_caf
from tests.audit.epic2.models import SLACK, point
from tests.audit.epic2.repairs import obeys
from tests.audit.epic2.sight import View, arc_of, in_arc
from tests.audit.epic2.templates import covered, shape_of

_AT_POINT = ("barrage", "salvo", "ball", "vortex", "lifta-droppa", "wind-blast")


def segment(log, first):
    table = log.table
    while log.comes("decided", topic="fire"):
        event = log.peek()
        shots = [_Shot(table, *each) for each in event["answer"]]
        early = {aiming.fires_first(table, shot.model, shot.gun) for shot in shots}
        if first and early == {False}:
            return
        log.maybe("decided")
        fault = f"{event['subject']} fires out of its segment"
        log.require(early <= {first}, "segment", fault)
        # Where nothing comes between the segments, a pass may belong to either.
        segment = first if shots or not first else None
        table.volleys.append(((event["subject"], event["side"]), segment))
        own = all(shot.model.detachment == event["subject"] for shot in shots)
        log.require(own and event["side"] == table.owner(event["subject"]), "firer", "not its own")
        if shots and obeys(log, shots[0].model):
            _volley(log, shots)
        log.compare()


def check_alternation(log):
    """The side that moved first begins. A side that misses its go has nothing left to fire."""
    table = log.table
    goes, kinds = [go for go, _ in table.volleys], [kind for _, kind in table.volleys]

    def alternates(goes):
        sides = [table.other(table.first), *(side for _, side in goes)]
        runs = [len(list(run)) for _, run in groupby(sides)]
        return len(set(goes)) == len(goes) and set(runs[:-1]) <= {1}

    fair = any(
        alternates(goes[:n]) and alternates(goes[n:])
        for n in range(len(goes) + 1)
        if False not in kinds[:n] and True not in kinds[n:]
    )
    names = " ".join(name for name, _ in goes)
    log.require(fair, "alternation", f"the sides do not take turns: {names}")


class _Shot:
    def __init__(self, table, model, mount, mode, target, dice=None):
        self.model = table.models[model]
        self.gun, self.key = self.model.guns[mount, mode], (self.model, mount)
        self.most = self.gun.dice - table.drained[self.key]
        self.dice, self.target, self.aim, self.done = dice or self.most, None, None, False
        if isinstance(target, str):
            self.target = table.models.get(target) or table.pieces[target]
            self.aim = point(table.body(self.target).core.point_on_surface().coords[0])
            self.aim = table.bodies[self.target].at if target in table.models else self.aim
        elif target:
            self.aim = point(target)


def _volley(log, shots):
    table, used, steps = log.table, Counter(), []
    observed = next((shot.target for shot in shots if shot.target in table.poses), None)
    declared = bursts.Declared(table.copy(), observed)
    for shot in shots:
        model, gun = shot.model, shot.gun
        aiming.check_firer(log, model, gun)
        used[shot.key] += shot.dice
        others = [each for each in shots if each.model is model and each.gun is not gun]
        fair = 0 < used[shot.key] <= shot.most and shot.key not in [each.key for each in others]
        log.require(fair, "shots", f"{model} has {shot.most} dice for its {gun.weapon}")
        alone = not (others or any(m is model for m, _ in table.fired))
        log.require(alone or "fires-alone" not in gun.rules, "shots", f"{model} lacks the power")
        steps.append(_declare(log, shot, shots, declared))
    for shot, step in zip(shots, steps, strict=True):
        if shot.model in table.poses:
            _use(table, shot)
            step()
            settle(log)


def _declare(log, shot, shots, declared):
    """Measure a shot, and return what rolls it."""
    table, model, gun, target = log.table, shot.model, shot.gun, shot.target
    arc, laid = arc_of(table, model, gun), gun.effect in (*_AT_POINT, "flame")
    marks = [target] * (target in table.poses)
    if laid and gun.effect != "flame":
        marks = covered(table, shape_of(table, gun.template, shot.aim), -SLACK)
        marks = [
            each for each in marks if table.side(each) != table.side(model) and table.foes(each)
        ]
    for mark in marks * (gun.effect != "wind-blast"):
        why = aiming.why_spared(table, model, gun, mark)
        log.require(not why, "target", f"{model} may not fire at {mark}: {why}")
    if laid and shot.aim is not None:
        log.require(in_arc(arc, shot.aim), "arc", f"{model} aims outside its arc")
    if gun.effect == "flame":
        return partial(bursts.flame, log, declared, model, gun, shot.aim)
    far = aiming.range_to(table, model, shot.aim if laid else target)
    log.require(far <= gun.range + SLACK, "range", f"{model} fires {far:.2f} cm, of {gun.range}")
    if laid:
        alike = [s for s in shots if (s.gun.mount, s.gun.mode) == (gun.mount, gun.mode)]
        return partial(_at_point, log, shot, alike if gun.points else [shot], declared)
    if target in table.poses:
        aiming.check_bodyguard(log, model, gun, target)
    view = View(table, model, target, ankles=gun.effect == "chainshot")
    if aiming.at_close_quarters(table, model, target):
        view.walls.clear()
    causes = aiming.modifiers(table, model, gun, target, declared.observed)
    return partial(_at_target, log, shot, view, arc, causes)


def _use(table, shot):
    key, rules = shot.key, shot.gun.rules
    table.fired.add(key)
    table.spent.update([key] * ("one-shot" in rules))
    table.drained[key] += shot.dice * ("recharges" in rules)
    table.status["drained"].update([shot.model] * ("drains" in rules))
    if "reloads" in rules and "side-arm" not in rules:
        table.rounds[key], table.reloading[key] = None, table.turn


def _at_point(log, shot, alike, declared):
    """A battery fires once, under one template, and its fire comes from the nearest gun."""
    log.require(abs(shot.aim - alike[0].aim) <= SLACK, "shots", "a battery has one template")
    battery = [each.model for each in alike if each.model in log.table.poses]
    if not shot.done:
        for each in alike:
            each.done = True
        battery.sort(key=lambda model: (abs(log.table.bodies[model].at - shot.aim), model.id))
        event = log.expect("shots", "aimed", model=battery[0], weapon=shot.gun.weapon, aim=shot.aim)
        aiming.check_laying(log, declared.table, battery, shot.gun, shot.aim, event)
        bursts.land(log, declared, battery, shot.gun, shot.aim, event)


def _at_target(log, shot, view, arc, causes):
    table, model, gun, target = log.table, shot.model, shot.gun, shot.target
    building = target.id in table.pieces
    if table.pieces[target.id] is not target if building else target in table.lost:
        return
    kind, far = "bombarded" if building else "fired", max(view.ends[0].gap(view.ends[1]), 0.0)
    event = log.expect("shots", kind, model=model, target=target, weapon=gun.weapon)
    log.same("range", event, range=float(far))
    log.counts["shots"] += 1
    if "needs-no-sight" not in gun.rules:
        aiming.check_line(log, event["line"], view, arc)
    if gun.to_hit and not (gun.effect == "warp" and (building or target.giant)):
        hits = log.hits(event, aiming.needs(log, event, gun.to_hit, causes), shot.dice)
    else:
        log.same("hits", event, dice=[], hits=1)
        hits = 1
    if building:
        collapse(log, target)
        return
    attack = bursts.attack_of(table, model, gun)
    for _ in range(hits):
        if gun.effect == "hits":
            hit(log, attack, target, aimed=True)
        elif target in table.poses and model in table.poses:
            _EFFECTS[gun.effect](log, model, gun, target, attack)


def _harpoon(log, model, gun, target, attack):
    if not target.giant:
        hit(log, attack, target)
    elif not is_shielded(log, target, attack):
        square = locate(log, target, attack.origin, True)
        if square and not saves(log, target, square[1] - gun.save):
            log.table.conditions[target].harpooned = log.table.side(model) != target.side


def _warp(log, model, gun, target, attack):
    if not target.giant:
        destroy(log, target, "shot")
    elif square := locate(log, target, attack.origin, True, rolls=2):
        wound(log, target, square[0])
        wound(log, target, square[0])


def _contest(log, kind, model, target, counts, bonuses=(0, 0)):
    event = log.expect("contest", kind, model=model, target=target)
    rolls = zip(event["dice"], counts, bonuses, strict=True)
    scores = [log.dice({"event": kind, "dice": dice}, n) + bonus for dice, n, bonus in rolls]
    log.same("contest", event, scores=scores)
    return scores


def _trident(log, model, gun, target, attack):
    table, square = log.table, target.giant and locate(log, target, attack.origin, True)
    if square is None:
        return
    counts = 2 + (table.order(model) == "first-fire"), 2
    cafs = own_caf(table, model), own_caf(table, target)
    own, other = _contest(log, "hauled", model, target, counts, cafs)
    if own < other:
        table.spent.add((model, gun.mount))
    elif own > other and square:
        wound(log, target, square[0], None)
    elif own > other:
        destroy(log, target, "shot")


def _traktor(log, model, gun, target, attack):
    """It passes through shields, and a Titan saves with its best square."""
    if target.giant:
        grids = (grid_of(target, side) for side in ("front", "left", "right", "rear"))
        needs = min(save for grid in grids for _, save in grid.values()) - gun.save
    else:
        needs = save_against(log.table, target, attack)
    if not saves(log, target, needs):
        event = log.expect("contest", "gazed", model=model, target=target)
        score = log.dice(event, 1) + (not (target.giant or target.save))
        log.same("contest", event, squashed=score >= 5)
        if event["squashed"]:
            destroy(log, target, "crushed")
        else:
            log.table.status["held"].add(target)


def _chainshot(log, model, gun, target, attack):
    if log.table.conditions[target].shields:
        log.expect("shields", "unharmed", model=target)
    else:
        wound(log, target, "legs", 3)


def _duel(log, model, gun, target, attack):
    greater = gun.effect == "destroy-daemon" and "greater-daemon" in target.can
    own, other = _contest(log, "willed", model, target, (2, 3 if greater else 1))
    if own > other or other >= 2 * own:
        destroy(log, target if own > other else model, "shot")


_EFFECTS = {
    "harpoon": _harpoon,
    "warp": _warp,
    "trident": _trident,
    "traktor": _traktor,
    "chainshot": _chainshot,
    "mind-blast": lambda log, model, gun, target, attack: destroy(log, target, "shot"),
    "purge-psyker": _duel,
    "destroy-daemon": _duel,
}
