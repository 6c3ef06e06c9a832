"""The routes of Play."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from sim.engine.errors import IllegalAnswerError
from sim.engine.protocols import Scenario
from sim.render.films import Film
from sim.render.telling import Teller
from sim.web import sittings
from sim.web.errors import RequestError
from sim.web.replies import reply
from sim.web.screens import Screen
from sim.web.shelf import Die, Shelf
from sim.web.sketches import Gesture
from sim.web.uploads import Upload, built_in_text, parsed, scenario_in, set_up, with_roster
from terrain import FileError
from terrain.validation import Name

_MOST_IN_MEMORY = 4


class Source(BaseModel):
    """A built-in scenario's name, or a file's name and its text."""

    name: Name
    text: str | None = None

    def data(self) -> dict[str, Any]:
        return parsed(built_in_text(self.name) if self.text is None else self.text, self.name)

    def load(self) -> Scenario:
        return scenario_in(self.data(), self.name)


class Enlisting(Source):
    side: int
    roster: Upload


class Start(Source):
    seats: list[str | None]
    seed: Annotated[int, Field(ge=0, lt=2**53)] | None = None
    typed_dice: bool = False
    open_play: bool = False


class Step(BaseModel):
    ticket: str
    has: str = Field(default="", max_length=40)
    do: Literal[
        "answer", "hand-over", "concede", "dice", "undo", "take-screen", "spare", "ask-again"
    ]
    answer: Any = None
    span: Literal["decision", "turn", "battle"] = "decision"
    dice: list[Die] = Field(default=[], max_length=1000)


class Stroke(BaseModel):
    ticket: str
    draft: Any = None
    gesture: Gesture


class Room:
    """The battles on a shelf, of which the latest few are kept ready."""

    def __init__(self, shelf: Shelf) -> None:
        self.shelf, self._ready = shelf, dict[str, Screen]()

    def screen(self, battle: str) -> Screen:
        screen = self._ready.pop(battle, None) or Screen(sittings.Sitting(self.shelf.read(battle)))
        self._ready = dict(list(self._ready.items())[1 - _MOST_IN_MEMORY :]) | {battle: screen}
        return screen

    def add(self, sitting: sittings.Sitting) -> str:
        self.shelf.write(battle := self.shelf.new_id(), sitting.saved)
        self._ready[battle] = Screen(sitting)
        return battle

    def remove(self, battle: str) -> None:
        self.shelf.remove(battle)
        self._ready.pop(battle, None)

    @contextmanager
    def changing(self, battle: str) -> Iterator[Screen]:
        """A step is kept whole or not at all. After a fault, the battle is as its file has it."""
        screen = self.screen(battle)
        try:
            yield screen
            self.shelf.write(battle, screen.sitting.saved)
        except (RequestError, IllegalAnswerError):
            raise
        except BaseException:
            del self._ready[battle]
            raise

    def summary(self, battle: str) -> dict[str, Any]:
        try:
            saved = self.shelf.read(battle)
        except FileError as error:
            return {"id": battle, "title": "Unreadable", "status": str(error), "players": ""}
        players = " against ".join(name or "a person" for name in saved.seats.values())
        told = saved.model_dump(include={"title", "status", "finished"})
        return {"id": battle, "players": players.capitalize(), **told}


def routes(room: Room) -> APIRouter:
    router = APIRouter()

    @router.post("/seats")
    async def seats(source: Source) -> Response:
        scenario = source.load()
        record = set_up(scenario)
        sides = list(map(Teller(record.header).side, scenario.sides))
        told: dict[str, Any] = {"title": scenario.title, "sides": sides, "film": Film.of(record)}
        told |= {"rosters": bool(scenario.game.rosters), "warnings": scenario.warnings()}
        return reply(told | {"commanders": sittings.commanders_of(scenario.game)})

    @router.post("/armies")
    async def enlist(given: Enlisting) -> Response:
        text = with_roster(given.data(), given.name, given.side, given.roster)
        return reply({"name": given.name, "text": text})

    @router.get("/battles")
    async def battles() -> Response:
        return reply(list(map(room.summary, room.shelf.ids())))

    @router.post("/battles")
    async def start(given: Start) -> Response:
        ways = given.model_dump(include={"typed_dice", "open_play"})
        return reply(
            {"id": room.add(sittings.begun(given.load(), given.seats, given.seed, **ways))}
        )

    @router.get("/battles/{battle}")
    async def show(battle: str) -> Response:
        # Whoever opens the page afresh may be the other player.
        (screen := room.screen(battle)).cover()
        return reply(screen.to_json(""))

    @router.delete("/battles/{battle}")
    async def remove(battle: str) -> Response:
        room.remove(battle)
        return reply({})

    @router.post("/battles/{battle}/sketch")
    async def sketch(battle: str, stroke: Stroke) -> Response:
        (screen := room.screen(battle)).check(stroke.ticket)
        return reply(vars(screen.sketch(stroke.draft, stroke.gesture)))

    @router.post("/battles/{battle}")
    async def play(battle: str, step: Step) -> Response:
        with room.changing(battle) as screen:
            screen.check(step.ticket, asked=step.do not in ("dice", "undo", "take-screen"))
            _take(screen, step)
            screen.moved_on(undone=step.do == "undo")
        return reply(screen.to_json(step.has))

    @router.get("/battles/{battle}/record")
    async def record(battle: str) -> Response:
        screen = room.screen(battle)
        name = re.sub(r"[^a-z0-9]+", "-", screen.sitting.saved.title.lower()).strip("-")
        saving = {"content-disposition": f'attachment; filename="{name or "battle"}.jsonl"'}
        return Response(str(screen.record()), media_type="application/jsonl", headers=saving)

    return router


def _take(screen: Screen, step: Step) -> None:
    match step.do:
        case "answer":
            screen.sitting.answer(step.answer)
        case "hand-over":
            screen.sitting.hand_over(step.span)
        case "spare":
            screen.sitting.spare(step.span)
        case "ask-again":
            screen.sitting.ask_again(step.answer)
        case "concede":
            screen.sitting.concede()
        case "dice":
            screen.sitting.throw(step.dice)
        case "undo":
            screen.sitting.undo()
        case "take-screen":
            screen.take()
