"""Filming a record, event by event."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import count, takewhile

from sim.engine.clerk import Event
from sim.engine.records import Record, slays
from sim.render import schema, telling
from sim.render.entries import entry_of
from sim.render.films import pacing
from sim.render.films.cast import Cast
from sim.render.films.cutting import one_turn
from sim.render.films.format import Line, Reel, Side, Step, Whole, short
from sim.render.films.pacing import Act, Pace, Take
from sim.render.films.scenery import Scenery
from sim.render.films.shots import shot_in
from sim.render.films.stage import Stage
from sim.render.films.tallies import Tallies
from sim.render.films.traces import Traces, fade
from sim.render.films.volleys import Volleys
from sim.render.ground import Ground
from sim.render.tableau import Tableau

_TITLES = {Act.FIGHT: "Close combat", Act.NEWS: "Meanwhile", Act.END: "The result"}
_CONSEQUENCES = ("removed", "template", "status", "terrain")
_SEQUELS = ("wiped-out", "tried")
"""News with nothing to show. An explosion is told as it is seen."""
_VERBS = {Act.MOVE: "moves", Act.FIRE: "fires"}


class Film:
    """A record, made ready to draw. It can be extended as its battle goes on."""

    def __init__(self, record: Record) -> None:
        self._header, self._teller = record.header, telling.Teller(record.header)
        self._stage = stage = Stage(record.header)
        self._cast, self._scenery = Cast(stage), Scenery(stage)
        self._traces, self._tallies = Traces(stage), Tallies(stage)
        self._pace = Pace.of(len(stage.reader.cast), len(stage.tableau.header.squads))
        self._sides = list(map(self._side, stage.painter.sides))
        self._steps: list[Step] = []
        self._line_numbers, self._shot_numbers = count(2), count()
        self._volleys = Volleys(stage, self._shot_numbers) if stage.tableau.header.squads else None
        self._take: Take | None = Take(Act.SET_UP, 0, 0)
        self._terrain_changed: int | None = 1
        self._sequels: list[str] | None = None
        """Lines that wait for the volley that caused them, once it has slain a model."""
        self.extend(record.events)

    @classmethod
    def of(cls, record: Record, turn: int | None = None) -> Whole:
        """The film of a whole record, or of one turn, as plain data."""
        if turn is None:
            return cls(record).to_json()
        telling.check_turn(record, turn)
        events = list(takewhile(lambda event: event["turn"] <= turn, record.events))
        # A turn in which nothing was written down still has its table.
        film = cls(Record(record.header, [*events, {"event": "turn", "turn": turn}]))
        return one_turn(film.to_json(), turn)

    def to_json(self) -> Whole:
        stage, gallery = self._stage, self._stage.gallery
        return {
            "title": telling.title_of(self._header),
            "credits": telling.credits_of(self._header),
            "table": {
                "width": stage.tableau.width,
                "depth": stage.tableau.depth,
                "grid": self._scenery.grid,
                "size": Ground.under(stage.tableau).size,
                "squares": Ground.under(stage.tableau).yardstick.told(self._scenery.grid),
                "scale": short(stage.scale),
                "crowded": stage.crowded,
                "squads": bool(self._volleys),
            },
            "sides": self._sides,
            "inks": dict(gallery.inks),
            "figures": dict(gallery.figures),
            "legend": list(gallery.legend.values()),
            "steps": list(self._steps),
        }

    def extend(self, events: Iterable[Event]) -> Reel:
        """Film some further events. Returns only what they add; nothing earlier changes."""
        numbered = [(event, next(self._line_numbers)) for event in events]
        waiting = deque(each for each in numbered if telling.known(self._header, each[0]))
        first = len(self._steps)
        while waiting:
            event, line = waiting.popleft()
            self._film(event, entry_of(event, line), (later for later, _ in waiting))
        self._cut()
        reel = self._stage.gallery.news()
        reel["steps"] = self._steps[first:]
        return reel

    def _side(self, side: str) -> Side:
        painter = self._stage.painter
        key = self._stage.gallery.key(painter.key(side))
        return {"id": side, "colour": painter.liveries[side].colour, **key}

    def _film(self, event: Event, entry: schema.Entry | None, later: Iterator[Event]) -> None:
        stage = self._stage
        if event["turn"] > stage.tableau.turn:
            self._begin_turn(event["turn"])
        if event["event"] == "phase" and self._volleys:
            self._begin_phase(event)
        (text, *sequels), subjects = self._lines_of(event), pacing.subjects_of(event, stage.moment)
        take = self._take_for(event, subjects, bool(text), later)
        stage.reader.take(event, entry)
        self._tallies.note(event)
        news = self._traces.gather(event)
        shot = shot_in(stage, event, news, self._shot_numbers) if text else None

        number = shot["id"] if shot else None
        if self._volleys:
            number, shot = self._volleys.take(event, news)
        at, lasts = take.schedule(event, news, subjects, self._pace, told=bool(text))
        done = self._traces.show(news, take, at, lasts, number)
        if news.moves:
            done = self._drive(news, take, at)
        else:
            renamed = self._cast.renamed_by(event)
            for name in sorted((subjects | renamed) & stage.reader.cast.keys()):
                self._cast.show(name, at)
        match event["event"]:
            case "marker" | "marker-removed":
                self._scenery.show_marker(event["marker"], at, lasts)
            case "terrain":
                self._terrain_changed = at
            case "removed" | "points" | "used":
                self._tallies.count(at)
        if text:
            line: Line = {"text": text, "at": at, "done": done}
            if shot:
                line["shot"] = shot
            if telling.is_loss(event):
                line["loss"] = True
            take.lines.append(line)
        take.lines.extend({"text": each, "at": at, "done": done} for each in sequels)

    def _lines_of(self, event: Event) -> list[str]:
        """An event's own line, which may be empty, and any that have waited for it."""
        text = self._teller.tell(event)
        if self._sequels is None:
            self._sequels = [] if slays(event) else None
        elif event["event"] == "volley":
            lines, self._sequels = [text, *self._sequels], None
            return lines
        elif text and event["event"] in _SEQUELS:
            self._sequels.append(text)
            return [""]
        return [text]

    def _drive(self, news: Tableau, take: Take, at: int) -> int:
        [move] = news.moves
        frames = self._pace.drive(move.path, at)
        self._cast.show(move.model.id, at, frames)
        take.hold([move.model.id], frames[-1].time)
        return frames[-1].time

    def _take_for(
        self, event: Event, subjects: set[str], told: bool, later: Iterator[Event]
    ) -> Take:
        """The step that an event belongs to, which may be a new one."""
        take = self._take
        if event["event"] == "marker-removed":  # a bomb lies there until the step of its burst
            after: Event = next(later, {})
            event = after if after.get("event") == "template" else event
        act = pacing.act_of(event, take.act if take else None, later)
        cast = self._stage.reader.cast
        model = cast.get(str(event.get("model")))
        if event["event"] == "marched":
            marching = event.get("detachment")
            model = next((m for m in cast.values() if m.detachment == marching), None)
        tableau = self._stage.tableau
        model = model if act in _VERBS or (act is Act.FIGHT and self._volleys) else None
        side = model.side if model else None
        actor = tableau.header.name_of(tableau.unit_of(model)) if model else None
        if act is Act.MOVE and side and self._pace.by_side:
            actor = self._teller.side(side)
        if take and act is Act.NEWS and (not told or self._follows(event, subjects, take)):
            return take
        if take and (take.act, take.actor, take.side) == (act, actor, side):
            return take
        return self._begin(act, actor, side)

    def _follows(self, event: Event, subjects: set[str], take: Take) -> bool:
        """Whether some news comes of a step, and so needs none of its own."""
        model = self._stage.reader.cast.get(str(event.get("model")))
        return (
            event["event"] in _CONSEQUENCES
            or "hits" in event
            or (event["event"] == "marker" and event["marker"] not in self._stage.moment.markers)
            or (take.act is Act.MOVE and model is not None and model.side == take.side)
            or take.act is Act.NEW_TURN
            or take.concerns(subjects)
        )

    def _begin(self, act: Act, actor: str | None = None, side: str | None = None) -> Take:
        self._cut()
        self._take = Take(act, self._stage.tableau.turn, self._steps[-1]["end"], actor, side)
        if act not in (Act.NEW_TURN, Act.END):
            self._take.phase = self._teller.phase(self._stage.moment.phase)
        return self._take

    def _begin_phase(self, event: Event) -> None:
        """The table is swept when the turn passes to the other side."""
        before, side = self._stage.moment.phase, str(event.get("side"))
        take = self._begin(Act.NEWS)
        take.phase = self._teller.phase((side, str(event.get("phase"))))
        if before and before[0] != side:
            self._traces.clear(take.start + 1)
            self._scenery.show_wrecks(take.start + 1)

    def _begin_turn(self, turn: int) -> None:
        self._cut()
        tableau = self._stage.tableau
        tableau.turn, tableau.morale, tableau.stormed = turn, {}, set()
        at = self._begin(Act.NEW_TURN).start + 1
        self._traces.clear(at)
        self._scenery.show_wrecks(at)

    def _cut(self) -> None:
        """Finish the step that is being filmed, and keep it if it shows anything."""
        take, self._take = self._take, None
        if take is None:
            return
        if self._terrain_changed is not None:
            self._scenery.show_ground(self._terrain_changed)
            self._terrain_changed = None
        self._scenery.show_buildings(take.latest)
        self._tallies.count(take.latest)
        end = take.end(self._pace)
        for sprite in take.passing:
            fade(sprite, end)
        step: Step = {
            "turn": take.turn,
            "start": take.start,
            "end": end,
            "title": _title(take, self._pace.by_side),
            "side": take.side,
            "lines": take.lines,
            "cues": self._stage.cues(),
            "tallies": self._tallies.taken(),
        }
        if take.act is Act.END and take.lines:
            step["result"] = take.lines[0]["text"]
        if step["lines"] or step["cues"] or step["tallies"] or take.act is Act.NEW_TURN:
            self._steps.append(step)


def _title(take: Take, by_side: bool) -> str:
    if take.phase:
        deed = f": {take.actor} {_VERBS.get(take.act, 'fights')}" if take.actor else ""
        return take.phase + deed
    if take.act is Act.MOVE and by_side:
        return f"Moves of {take.actor}"
    if take.act in _VERBS:
        return f"{take.actor} {_VERBS[take.act]}" if take.actor else "Fire"
    return _TITLES.get(take.act) or telling.turn_name(take.turn)
