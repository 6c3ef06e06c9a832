"""Reading a record, event by event, into the tableau of one turn."""

from itertools import compress

import shapely
from shapely.geometry.base import BaseGeometry

from geometry import Pose
from sim.engine.clerk import Event
from sim.engine.errors import NoSuchMomentError
from sim.engine.moments import moments
from sim.engine.records import Record
from sim.engine.rulings import Point
from sim.render import schema
from sim.render.entries import entry_of
from sim.render.outlines import core, ends, grown
from sim.render.tableau import Call, Loss, Marker, Move, Shot, Standing, Tableau, outline_of
from terrain.validation import validated

# The causes of removal that leave no wreck.
_FATES = {
    "left-table": "left the table",
    "escaped": "left the table",
    "struck-off": "struck off",
    "routed": "routed",
    "disbanded": "disbanded",
    "converted": "converted",
    "withdrawn": "withdrawn",
}
_SHAKEN = {"fall-back": "routing"}
_STEADY = ("pass", "rallied")
_SCARS = ("explosion", "fallen-titan", "rolling-ball", "flames")


def tableau_of(record: Record, turn: int | None = None) -> Tableau:
    turn = record.turns if turn is None else turn
    if turn not in range(record.turns + 1):
        raise NoSuchMomentError(f"there is no turn {turn}: the record has 0 to {record.turns}")
    reader = Reader(record, turn)
    for line, event in enumerate(record.events, 2):
        if event["turn"] > turn:
            break
        if (entry := entry_of(event, line)) or event["event"] not in schema.EVENTS:
            reader.take(event, entry)
    return reader.finished()


def _facing_side(shape: BaseGeometry, model: Standing) -> Point:
    """The point of a shape that is nearest to a model's centre."""
    return ends(shape, shapely.Point(model.pose[:2]))[0]


class Reader:
    """While an event is read, `moment` is the table just before it."""

    def __init__(self, record: Record, turn: int) -> None:
        table = record.header["table"]
        header = validated(schema.Header, record.header, "line 1 of the record")
        self.tableau = Tableau(header, table["width"], table["depth"], turn)
        self.cast, self.moment = {model.id: model for model in header.models}, next(moments(record))
        self.burst: Point | None = None
        self._marked: set[tuple[str, ...]] = set()
        self.tableau.heights, self.tableau.wounds = self.moment.heights, self.moment.wounds
        self.tableau.leaders, self.tableau.statuses = self.moment.leaders, self.moment.statuses

    def take(self, event: Event, entry: schema.Entry | None) -> None:
        now = event["turn"] == self.tableau.turn
        if event["event"] == "phase":
            self._marked.clear()
        # A squad's deployment zone still matters once the battle has begun.
        if now or (isinstance(entry, schema.Zone) and self.tableau.header.squads):
            self._action(entry)
        self._change(event, entry, now)
        self.moment.take(event)

    def finished(self) -> Tableau:
        tableau, moment = self.tableau, self.moment
        tableau.terrain = list(moment.terrain.values())
        tableau.orders = moment.orders if moment.turn == tableau.turn else {}
        tableau.models = {name: Standing(self.cast[name], at) for name, at in moment.poses.items()}
        tableau.inside, tableau.aboard = moment.inside, moment.aboard
        tableau.command_points = moment.command_points
        return tableau

    def _standing(self, name: str) -> Standing | None:
        poses = self.moment.poses
        return Standing(self.cast[name], poses[name]) if name in poses else None

    def _change(self, event: Event, entry: schema.Entry | None, now: bool) -> None:
        """What outlasts its turn."""
        tableau, turn = self.tableau, event["turn"]
        match entry:
            case schema.Placed():
                self._placed(entry, turn, now)
            case schema.Embarked():
                tableau.fates.pop(entry.model, None)
            case schema.Removed():
                usual = "left the table" if entry.destroyed is False else "destroyed"
                fate = _FATES.get(entry.cause, usual)
                if entry.destroyed and fate == "left the table":
                    fate = "destroyed"
                tableau.fates[entry.model] = fate
                tableau.destroyed += now and fate == "destroyed"
                if lost := self._standing(entry.model):
                    tableau.losses.append(Loss(lost, turn, fate))
            case schema.Concealed():
                hidden = (m.id for m in self.cast.values() if m.detachment in entry.detachments)
                tableau.fates |= dict.fromkeys(hidden, "hidden")
            case schema.Condition():
                tableau.conditions[entry.model] = entry
                if not turn and "text" in event:  # its shields are rolled for in the set-up
                    self.cast[entry.model].shields = entry.shields
            case schema.Points():
                tableau.score = entry
            case schema.Broken():
                tableau.broken.update(entry.detachments)
            case schema.Enlisted():
                kept = (
                    m.side != entry.side or m.detachment in entry.detachments
                    for m in tableau.header.models
                )
                tableau.header.models = list(compress(tableau.header.models, kept))
            case schema.Marker():
                pose, before = Pose(*entry.pose[:3]), tableau.markers.get(entry.marker)
                track = [*(before.track if before and now else ()), (pose.x, pose.y)]
                shape = grown(pose.place(core(entry.outline)), entry.radius)
                tableau.markers[entry.marker] = Marker(
                    entry.kind, entry.side, shape, track, reach=entry.reach
                )
            case schema.BuildingHit() if entry.criticals:
                tableau.damage[entry.building] = entry.criticals
            case schema.Teetered():
                tableau.unstable.add(entry.building)
            case schema.Terrain():
                tableau.damage.pop(entry.feature.id, None)
                tableau.unstable.discard(entry.feature.id)
                tableau.stormed.discard(entry.feature.id)
            case schema.Ended():
                tableau.ended = entry
            case None if event["event"] == "moved":
                path = [Pose(*pose[:3]) for pose in event["path"]]
                order = str(event.get("order", "")) if tableau.header.squads else ""
                self._moved(event["model"], turn, path, order)
            case None if event["event"] == "marker-removed":
                if (marker := tableau.markers.pop(event["marker"], None)) and now:
                    tableau.markers[event["marker"]] = marker._replace(gone=True)

    def _action(self, entry: schema.Entry | None) -> None:
        """What is shown only in its own turn."""
        tableau = self.tableau
        match entry:
            case schema.Zone():
                tableau.zones.append((entry.side, grown(core(entry.outline), entry.radius)))
            case schema.Template():
                self._template(entry)
            case schema.Aimed() if firer := self._standing(entry.model):
                way = "dropped" if isinstance(entry, schema.Dropped) else "lobbed"
                tableau.calls.append(Call(firer, "", entry.aim, entry.impact, True, way))
            case schema.Mined(hits=1) if victim := self._standing(entry.model):
                tableau.incidents.append(("mined", victim.pose))
            case schema.Fired():
                self._fired(entry)
            case schema.Blow():
                self._met("assault", entry.model, entry.target)
            case schema.Fought():
                self._met("fight", entry.model, entry.target)
            case schema.Used() if entry.cost is not None:
                tableau.stratagems.append(entry)
            case schema.Stomped():
                self._met("stomp", entry.model, entry.target)
            case schema.Launched() if firer := self._standing(entry.model):
                tableau.calls.append(Call(firer, entry.weapon, entry.aim, entry.impact, True))
            case schema.Overran():
                self._met("overrun", entry.model, entry.target)
            case schema.Rammed():
                self._met("ram", entry.model, entry.target)
            case schema.Assault() if all(entry.models):
                self._assault(*entry.models)
            case schema.Embarked():
                self._met("embarked", entry.model, entry.vehicle)
            case schema.Supported() if caller := self._standing(entry.model):
                tableau.calls.append(Call(caller, entry.support, entry.aim, entry.impact))
            case schema.Struck() if entry.hits:
                if target := self._standing(entry.target):
                    tableau.incidents.append(("struck", target.pose))
                elif marker := tableau.markers.get(entry.target):
                    tableau.incidents.append(("struck", Pose(*marker.track[-1])))
            case schema.Morale() if entry.result not in _STEADY:
                tableau.morale[entry.detachment] = _SHAKEN.get(entry.result, entry.result)
            case schema.Heroics():
                if hero := self._standing(self.moment.aboard.get(entry.model, entry.model)):
                    tableau.heroics.append((hero, entry))

    def _template(self, entry: schema.Template) -> None:
        tableau, pose = self.tableau, Pose(*entry.pose[:3])
        shape = grown(pose.place(core(entry.outline)), entry.radius)
        self.burst = pose.x, pose.y
        if not shape.area and entry.template == "debris":
            tableau.incidents.append(("debris", pose))
            return
        tableau.templates.append(shape)
        if entry.template in _SCARS:
            tableau.scars.append((entry.template, shape))

    def _placed(self, entry: schema.Placed, turn: int, now: bool) -> None:
        tableau, name = self.tableau, entry.model
        placed, was = Standing(self.cast[name], Pose(*entry.pose[:3])), self._standing(name)
        if was and turn:  # a step through a wall
            self._moved(name, turn, [was.pose, placed.pose])
        if tableau.fates.pop(name, "hidden") not in ("hidden", "withdrawn"):
            tableau.incidents += [
                ("returned" if entry.returned else "regrouped", placed.pose)
            ] * now
        if now and name in self.moment.aboard and self._is_first("disembarked", name):
            carrier = self.moment.aboard[name]
            wrecks = (loss.standing for loss in tableau.losses if loss.standing.model.id == carrier)
            vehicle = self._standing(carrier) or next(wrecks, None)
            door = _facing_side(placed.footprint, vehicle) if vehicle else placed.pose[:2]
            tableau.incidents.append(("disembarked", Pose(*door)))

    def _moved(self, name: str, turn: int, path: list[Pose], order: str = "") -> None:
        """A move that was interrupted is joined up again."""
        for move in reversed(self.tableau.moves):
            if move.turn != turn:
                break
            if move.model.id == name and move.path[-1] == path[0] and move.order == order:
                move.path.extend(path[1:])
                return
        self.tableau.moves.append(Move(self.cast[name], turn, path, order))

    def _is_first(self, kind: str, *models: str) -> bool:
        """One mark stands for all that some squads' models do together in a phase."""
        mark = kind, *sorted(self.tableau.unit_of(self.cast[name]) for name in models)
        fresh = mark not in self._marked
        self._marked.add(mark)
        return fresh or not self.tableau.header.squads

    def _met(self, kind: str, name: str, other: str) -> None:
        """An incident where one model touches another, facing as the first does."""
        if (one := self._standing(name)) and (met := self._standing(other)):
            if not self._is_first(kind, name, other):
                return
            incident = kind, Pose(*_facing_side(one.footprint, met), one.pose.facing)
            # One mark stands for all of a Titan's blows.
            self.tableau.incidents += [incident] * (incident not in self.tableau.incidents)

    def _assault(self, ours: list[str], theirs: list[str]) -> None:
        """The first of each gang leads it. One who is indoors is fought at the wall."""
        inside = self.moment.inside
        self.tableau.stormed |= {inside[name] for name in ours + theirs if name in inside}
        outer, inner = sorted((ours[0], theirs[0]), key=inside.__contains__)
        one, piece = self._standing(outer), self.moment.terrain.get(inside.get(inner, ""))
        if one and piece:
            wall = _facing_side(outline_of(piece), one)
            self.tableau.incidents.append(("assault", Pose(*wall)))
        else:
            self._met("assault", outer, inner)

    def _fired(self, fired: schema.Fired) -> None:
        """Nothing, if the record does not say where both its ends are."""
        firer, target = self._standing(fired.model), self._standing(fired.target)
        muzzle, bombards = core(fired.muzzle), isinstance(fired, schema.Bombarded)
        mark = target.footprint if target else None
        if bombards and fired.target in self.moment.terrain:
            mark = outline_of(self.moment.terrain[fired.target])
        elif bombards and fired.target in self.tableau.markers:
            mark = self.tableau.markers[fired.target].shape
        line = fired.line or (ends(muzzle, mark) if mark else None)
        if not (line and firer):
            return
        if mark and (inside := shapely.LineString(line) & mark):
            line = line[0], ends(inside, shapely.Point(line[0]))[0]
        strikes, aim = line[1], self.burst
        # A template that is not held against the firer has been thrown.
        if fired.template and aim and not firer.footprint.dwithin(shapely.Point(aim), 0.01):
            line = ends(muzzle, shapely.Point(aim))
            strikes = ends(mark, shapely.Point(aim))[0] if mark else strikes
        shot = Shot(firer.model, line, strikes, fired.hits > 0, fired.snap, target, bombards)
        self.tableau.shots.append(shot._replace(against=fired.against))
