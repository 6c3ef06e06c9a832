"""One model's move: how far, over what, and through which minefields."""

import math
from itertools import pairwise

import shapely

from tests.audit.epic2.ground import flies_over, going_for, no_room
from tests.audit.epic2.hits import hit
from tests.audit.epic2.losses import Attack
from tests.audit.epic2.models import SLACK, point, track
from tests.audit.epic2.table import CONTACT
from tests.audit.shapes import heading, outline_of, turn

_FEET = {"left-foot", "right-foot"}


def limits(table, model):
    """The least and the most that its orders and its damage let it go in a turn."""
    order, troop = table.order(model), model.troop
    rate = troop.move / (2 if model.fitted("replaces-head") else 1)
    double = order in ("charge", "fall-back", "command") and "drifts" not in model.can
    most = rate * (3 if table.has(model, "howling") else 2 if double else 1)
    least = most / 2 if order == "fall-back" and not model.flies else troop.least_move
    if order == "charge" and troop.charge:
        least, most = troop.charge
    if condition := table.conditions.get(model):
        share = 0.5 if condition.wounds & {"limping", "low-pressure"} else 1
        share *= not condition.destroyed & _FEET
        return least * share, most * share
    return least, most


def why_still(table, model):
    condition = table.conditions.get(model)
    if table.order(model) in ("first-fire", "none", None) or "emplaced" in model.can:
        return f"has {table.order(model)} orders"
    if held := [it for it in ("wind-pinned", "immobilised", "halted") if table.has(model, it)]:
        return f"is {held[0]}"
    if condition and (
        "reactor" in condition.damaged
        or "crippled" in condition.wounds
        or condition.destroyed >= _FEET
        or condition.blaze >= 4
    ):
        return "is too badly damaged"
    if model in table.aboard and table.aboard[model].giant:
        return "is in a Corvus"
    return "is pinned" if table.is_pinned(model) else ""


def obstacles(table, model, pose, shift):
    """The enemies and barred terrain that a run strikes, and the ground that it sweeps."""
    swept, side = model.sweep(pose, shift), table.side(model)
    if flies_over(model):
        return [], swept
    going = going_for(table, model)
    barred = going.barred
    if model.giant and "limping" in table.conditions[model].wounds:
        wading = any(table.bodies[model].within(body, 0) for _, body in going.slow)
        barred = barred + going.slow * (not wading)
    found = [piece for piece, body in barred if swept.meets(body)]
    low = (m for m in table.around(swept, 0) if table.side(m) != side and not table.has(m, "high"))
    return found + [model for model in low if swept.meets(table.bodies[model])], swept


def cost_of(table, model, start, end):
    """Slow ground counts twice, as measured by the model's centre."""
    line = track(start, end)
    slow = [body.core for _, body in going_for(table, model).slow if line.meets(body)]
    wading = slow and not flies_over(model) and (line.core & shapely.union_all(slow)).length
    return abs(end - start) + (wading or 0)


class Move:
    """Reads a model's events from where it stands or gets out to where it stops or gets in."""

    def __init__(self, log, model):
        self.log, self.table, self.model = log, log.table, model
        self.path, self.mined, self.wire, self.hurt = [], set(), [], False
        self.length = self.cost = self.turned = 0.0
        self.on_road, self.legs = not (model.giant or flies_over(model)), ""
        self.got_out, self.share_left = model in log.table.aboard, 1 - log.table.travelled[model]
        table, name, most = log.table, model.id, limits(log.table, model)[1]
        if event := log.maybe("placed", model=name):
            vehicle = table.aboard.get(model)
            log.same("transport", event, out_of=vehicle and vehicle.id)
            table.place(model, event["pose"])
            self._door(vehicle)
        self.path, self.start = [table.poses[model]], table.bodies[model]
        if level_changer(log) is model:
            log.require(model.flies, "flight", f"{model} cannot fly")
            table.status["high"] = {table.models[each] for each in log.maybe("status")["models"]}
        while model in table.poses and (event := log.maybe("moved", "mined", model=name)):
            (self._go if event["event"] == "moved" else self._mine)(event)
        if model in table.poses:
            self._stop()
        self._check(most)

    def _door(self, vehicle):
        beside = self.table.within(self.model, vehicle, CONTACT + SLACK)
        self.log.require(beside, "transport", f"{self.model} is not beside {vehicle}")
        self.cost += 5

    def _go(self, event):
        log, table, model, path = self.log, self.table, self.model, event["path"]
        log.same("path", event, order=table.order(model))
        here = table.poses[model]
        joined = math.dist(here[:2], path[0][:2]) + abs(turn(here[2], path[0][2])) <= SLACK
        log.require(joined, "path", f"{model} is at {here}")
        for start, end in pairwise(path):
            shift, pivot = point(end) - point(start), abs(turn(start[2], end[2]))
            self.turned += pivot
            if abs(shift) < 1e-9:
                self.legs += "t" * (pivot > 1e-9)
                continue
            ahead = shift / heading(start[2])
            straight = pivot < 1e-6 and (model.infantry or abs(ahead.imag) <= SLACK)
            log.require(straight, "path", f"{model} slides or turns as it runs")
            self.legs += "r" if ahead.real > 0 else "b"
            self._run(start, shift, 2 if model.giant and ahead.real < 0 else 1)
        self.path += path[1:]
        table.place(model, path[-1])

    def _run(self, pose, shift, rate):
        log, table, model, start = self.log, self.table, self.model, point(pose)
        found, swept = obstacles(table, model, pose, shift)
        log.require(not found, "obstacle", f"{model} passes through {found}")
        going = going_for(table, model)
        self.length += abs(shift)
        self.cost += rate * cost_of(table, model, start, start + shift)
        self.on_road = self.on_road and going.roads.core.covers(track(start, start + shift).core)
        if not (model.giant or flies_over(model) or "clears-paths" in model.can):
            self.wire += [piece for piece in going.wire if swept.meets(piece.body)]
        for piece in [] if model.flies else going.mines:
            safe = _whole(piece.id) in self.mined or not swept.meets(piece.body)
            log.require(safe, "mines", f"{model} goes through {piece} with no roll")
        for marker in [] if model.save or model.giant else table.markers.values():
            if marker["kind"] == "wind-blast" and not self.start.within(marker["body"], SLACK):
                log.require(not swept.meets(marker["body"]), "obstacle", "it enters the wind blast")

    def _mine(self, event):
        """Mines go off inside a Titan's shields, and count as from the front."""
        log, model, piece = self.log, self.model, self.table.pieces[event["minefield"]]
        there = piece.ground.mined and self.table.within(model, piece, 0.01) and not model.flies
        once = _whole(piece.id) not in self.mined
        log.require(there and once, "mines", f"{piece} cannot attack {model}")
        self.mined.add(_whole(piece.id))
        log.same("mines", event, needs=4)
        if log.hits(event, 4):
            self.hurt = True
            hit(log, Attack(-2, cause="blasted"), model, aimed=True, past_shields=True)

    def _stop(self):
        log, table, model = self.log, self.table, self.model
        if event := log.maybe("embarked", model=model.id):
            self._door(table.models[event["vehicle"]])
            board(log, event)
            return
        if self.hurt and (event := log.maybe("placed", model=model.id, short=True)):
            table.place(model, event["pose"])
        found = no_room(table, model, table.poses[model])
        log.require(not found, "room", f"{model} ends on {found}")
        if table.order(model) not in ("charge", "command") and not self.hurt:
            foes = table.foes(model)
            log.require(not foes, "charge", f"{model} touches {foes} without charging")
        while "clears-paths" in model.can and (event := log.maybe("terrain")):
            self._clear(event["feature"])

    def _clear(self, entry):
        """What is left of wire or mines lies within what there was, and clear of the path."""
        route = shapely.LineString([pose[:2] for pose in self.path])
        left, whole = outline_of(entry), self.table.works_as_built[_whole(entry["id"])]
        fair = whole.buffer(SLACK).covers(left) and whole.dwithin(route, self.model.reach + 1)
        clear = entry["kind"] == "cleared" or not left.dwithin(route, 1)
        self.log.require(fair and clear, "wire", f"{self.model} cannot leave {entry['id']} so")
        self.table.build(entry)

    def _check(self, most):
        log, table, model = self.log, self.table, self.model
        log.counts["moves"] += 1
        bonus = 5 * bool(self.on_road and self.length)
        left = most * self.share_left + bonus
        fault = f"{model} spends {self.cost:.2f} cm of {left:.2f}"
        log.require(self.cost <= left + SLACK, "allowance", fault)
        for each in (model, *table.passengers(model)) if self.cost and most else ():
            table.travelled[each] = min(table.travelled[each] + self.cost / (most + bonus), 1)
        if model.giant:
            fair = model.hull["nimble"] or self.turned <= 90 + SLACK
            log.require(fair, "turning", f"{model} turns {self.turned:.1f}°")
            log.require(not (model.gargant and "b" in self.legs), "turning", f"{model} reverses")
        if model.flies:
            run = self.legs.strip("t") if "nimble" in model.can else self.legs.lstrip("t")
            log.require(set(run) <= {"r"}, "flight", f"{model} does not fly straight")
        gentle = table.order(model) == "command" and self.length <= model.troop.move + SLACK
        fair = not self.wire or gentle or table.order(model) == "advance"
        log.require(fair, "wire", f"{model} crosses {self.wire} without advance orders")


def _whole(name):
    """A minefield that has been cut is still one."""
    return name.partition("/")[0]


def level_changer(log):
    if log.comes("status", status="high"):
        changed = {log.table.models[each] for each in log.peek()["models"]}
        return next(iter(changed ^ log.table.status["high"]))
    return None


def board(log, event):
    table = log.table
    stand, vehicle = table.models[event["model"]], table.models[event["vehicle"]]
    seats = vehicle.troop.carries + 4 * len(vehicle.fitted("corvus")) * (not table.turn)
    room = len(table.passengers(vehicle)) < seats and vehicle in table.poses
    fair = room and stand.infantry and table.side(vehicle) == stand.side
    log.require(fair, "transport", f"{vehicle} has no seat for {stand}")
    table.lift(stand)
    table.aboard[stand] = vehicle
