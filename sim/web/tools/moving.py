"""Moving a detachment: all together or model by model, by way points, within what is left."""

from collections.abc import Mapping, Sequence
from typing import Any

import shapely

from geometry import Pose
from geometry.poses import bearing
from sim.engine import prompts
from sim.engine.paths import length_of, steps_of
from sim.engine.rulings import xy
from sim.render.telling import counted
from sim.web.sketches import Control, Gesture, Sketch, button, group, meter, middle_of
from sim.web.standing import Standing
from sim.web.tools.posing import towards
from sim.web.tools.routes import Leg, Rehearsal, Route, route_of, turning_of
from sim.web.tools.tool import Draft, Tool

# Centimetres: from a model to a knob that works it, and how far its arcs are shown.
_ARCS = 7.0
_COMPASS = (
    "east",
    "north-east",
    "north",
    "north-west",
    "west",
    "south-west",
    "south",
    "south-east",
)


def journey(standing: Standing, start: complex, end: complex) -> str:
    way = _COMPASS[round(bearing(end - start) / 45) % 8]
    return f"{standing.yardstick.told(abs(end - start), 0)} {way} to {standing.told(end)}"


class Plan(Draft):
    routes: dict[str, Route] = {}
    """In the order that they move."""
    selected: str | None = None
    fitting: bool = True
    """Whether a move stops where the rules stop it, instead of being refused."""
    backward: bool = False


class Moving(Tool[Plan, prompts.Moving]):
    blank, verb = Plan, "Move"
    hint = "Drag a model, or all of them by the cross. Tap the table to add a way point."

    def drafted(self, answer: Any) -> Plan:
        gaits = self.given.gaits
        return Plan(routes={m: route_of(path, rest, gaits[m]) for m, path, *rest in answer})

    def tell(self, answer: Any) -> str:
        start = middle_of(self.standing.pose_of(move[0]).at for move in answer)
        end = middle_of(move[1][-1].at for move in answer)
        who = answer[0][0] if len(answer) == 1 else counted(len(answer), "model")
        into = ", ".join(dict.fromkeys(str(each) for m in answer for each in m[2:] if each))
        how = f"into {into}" if into else f"facing {answer[0][1][-1].facing:.0f}°"
        if abs(end - start) < 0.05:
            return f"{who} on the spot, {how}"
        return f"{who} {journey(self.standing, start, end)}, {how}"

    def _end(self, draft: Plan, model: str) -> complex:
        route = draft.routes.get(model)
        return complex(*route.stops[-1]) if route and route.stops else self._start(model).at

    def _start(self, model: str) -> Pose:
        return self.standing.pose_of(model)

    def _held(self, draft: Plan) -> list[str]:
        """The one that is selected, or else all but the passengers, unless there are no others."""
        models, aboard = list(self.given.gaits), self.standing.moment.aboard
        afoot = [m for m in models if m not in aboard or m in draft.routes]
        return [m for m in models if m == draft.selected] or afoot or models

    def change(self, draft: Plan, gesture: Gesture) -> None:
        gaits = self.given.gaits
        draft.routes = {model: route for model, route in draft.routes.items() if model in gaits}
        held = self._held(draft)
        middle = middle_of(self._end(draft, model) for model in held)
        match gesture.do, gesture.on:
            case "tap", []:
                self._send(draft, held, gesture.point - middle, further=True)
            case (("tap" | "press"), ["model" | "start", model]):
                draft.selected = None if model == draft.selected else model
            case "drag", ["model" | "start" as which, model] if model in gaits:
                if which == "start":
                    draft.routes.pop(model, None)
                draft.selected = model if draft.selected else None
                self._send(draft, [model], gesture.shift)
            case "drag", ["all"]:
                self._send(draft, held, gesture.shift)
            case "drag", ["stop", model, n] if model in gaits and n.isdecimal():
                stops = self._changed(draft, model).stops
                stops[int(n) : int(n) + 1] = [gesture.at]
            case "drag", ["turn"]:
                for model in held:
                    self._changed(draft, model).facing = towards(middle, gesture.point)
            case "press", ["back"]:
                for route in (self._changed(draft, model) for model in held):
                    route.stops = route.stops[: -1 if route.facing is None else None]
                    route.facing = None
            case "press", ["clear"]:
                draft.routes = {m: route for m, route in draft.routes.items() if m not in held}
            case "press", ["fitting"]:
                draft.fitting = not draft.fitting
            case "press", ["backward"]:
                draft.backward = not draft.backward
            case "press", ["ending", name]:
                for route in (self._changed(draft, model) for model in held):
                    route.ending = None if route.ending == name else name

    def _changed(self, draft: Plan, model: str) -> Route:
        """A model's route, unsettled. It moves last, so that it gives way to those that stand."""
        route = draft.routes[model] = draft.routes.pop(model, Route())
        route.exact = None
        return route

    def _send(
        self, draft: Plan, models: Sequence[str], shift: complex, further: bool = False
    ) -> None:
        """Shift the last stop of each, or add a `further` one. Those in front go first."""
        ends = {model: self._end(draft, model) for model in models}
        for model in sorted(models, key=lambda m: -(ends[m] * shift.conjugate()).real):
            route = self._changed(draft, model)
            route.stops = [*route.stops[: None if further else -1], xy(ends[model] + shift)]
            route.facing = None if further else route.facing
            last = len(route.stops) - 1
            route.backward = [n for n in route.backward if n < last] + [last] * draft.backward

    def draw(self, draft: Plan, sketch: Sketch) -> list[Any]:
        gaits, standing = self.given.gaits, self.standing
        starts = {model: self._start(model) for model in gaits}
        legs = Rehearsal(self.given, starts, draft.fitting).legs(draft.routes)
        if cut := next((leg.cut for leg in legs if leg.cut), None):
            sketch.tell("cut", cut)
        for leg in legs:
            if leg.cut and (stops := draft.routes[leg.model].stops):
                sketch.line("path denied", [leg.path[-1].at, complex(*stops[-1])])
        legs = [leg for leg in legs if leg.path != (starts[leg.model],) or any(leg.rest)]
        draft.routes = {leg.model: route_of(leg.path, leg.rest, gaits[leg.model]) for leg in legs}
        moved, held = {leg.model: leg for leg in legs}, self._held(draft)
        ends = {
            model: moved[model].path[-1] if model in moved else starts[model] for model in gaits
        }
        reach = [shapely.Point(ends[m][:2]).buffer(self._left(m, moved.get(m))) for m in held]
        sketch.mark("reach", shapely.union_all(reach))
        for model in gaits:
            self._show_model(sketch, draft, model, moved.get(model))
        places: dict[str, Pose | str] = {
            m: [*leg.rest, None][0] or ends[m] for m, leg in moved.items()
        }
        standing.show_chain(sketch, standing.models[next(iter(gaits))]["detachment"], places)
        turn = "Turn at the end" * any(not self.given.gaits[model].walks for model in held)
        sketch.lever({model: ends[model] for model in held}, self.standing.reach, turn)
        sketch.look_at([pose[:2] for pose in starts.values()], max(g.most for g in gaits.values()))
        sketch.controls += self._controls(draft, moved)
        if len(gaits) == 1:
            sketch.hint = "Drag it, or tap the table to add a way point. The ring turns it."
        return [leg.move for leg in legs]

    def _left(self, model: str, leg: Leg | None) -> float:
        return max(self.given.gaits[model].most - (length_of(steps_of(leg.path)) if leg else 0), 0)

    def _show_model(self, sketch: Sketch, draft: Plan, model: str, leg: Leg | None) -> None:
        standing, alone = self.standing, model == draft.selected or len(self.given.gaits) == 1
        if leg is None and model not in standing.poses and not alone:
            return
        end = leg.path[-1] if leg else self._start(model)
        body, style = standing.body(model, end), "faulty" if leg and leg.refusal else "fine"
        if alone and not self.given.gaits[model].walks:
            standing.show_arcs(sketch, model, end, standing.reach(model) + _ARCS)
        if leg:
            if model in standing.poses:
                sketch.mark("vacated", standing.body(model))
                sketch.grip(["start", model], standing.body(model), f"{model}, from its start")
                # Under all others, since a mate may have moved up into its place.
                sketch.handles.insert(0, sketch.handles.pop())
            sketch.line(f"path {style}", (pose.at for pose in leg.path))
            sketch.ghost(model, end, standing.reach(model))
            for n, stop in enumerate(draft.routes[model].stops[:-1]):
                sketch.knob(["stop", model, str(n)], "stop", complex(*stop), "Way point")
            if alone or len(draft.routes) <= 3:
                gone = length_of(steps_of(leg.path))
                sketch.tag(style, end.at, standing.yardstick.told(gone, 1), standing.reach(model))
        sketch.mark(f"{'chosen' if model == draft.selected else 'halo'} {style}", body)
        sketch.grip(["model", model], body, model)

    def _controls(self, draft: Plan, moved: Mapping[str, Leg]) -> list[Control]:
        gaits, held, meters = self.given.gaits, self._held(draft), []
        tape = self.standing.yardstick
        for model, gait in gaits.items():
            leg = moved.get(model)
            path = leg.path if leg else ()
            gone, turned = length_of(steps_of(path)), turning_of(path, gait)
            over = round(gone - gait.most, 1)
            notes = [f"{tape.told(abs(over), 1)} {'over' if over > 0 else 'left'}"]
            if gait.turns:
                notes.append(f"{counted(max(gait.turns - int(turned), 0), 'turn')} left")
            elif gait.turn is not None:
                notes.append(f"{max(gait.turn - turned, 0):.0f}° left")
            notes += [f"must go {tape.figure(gait.least)}"] * (gone < gait.least)
            notes += [f"into {leg.rest[0]}"] if leg and leg.rest and leg.rest[0] else []
            notes += ["aboard"] * (leg is None and model not in self.standing.poses)
            share, lit = gone / (gait.most or 1), model == draft.selected
            meters.append(meter(model, share, " · ".join(notes), "model", model, lit=lit))
        tools = [button("Step back", "back"), button("Start again", "clear")]
        if any(gaits[m].reverses and not gaits[m].walks for m in held):
            tools.append(button("Reverse", "backward", lit=draft.backward))
        chosen = {draft.routes[m].ending for m in held if m in draft.routes}
        endings = dict.fromkeys(name for m in held for name in gaits[m].endings)
        tools += [button(name, "ending", name, lit=name in chosen) for name in endings]
        tools.append(button("Stop at the limit", "fitting", lit=draft.fitting))
        return [group("", tools), group("", meters, "list two" if len(meters) > 5 else "list")]
