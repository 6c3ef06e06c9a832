"""The routes. Each is `async`, so that they run one at a time and a battle needs no lock."""

from importlib.resources import files
from pathlib import Path

from fastapi import FastAPI, Response
from starlette.types import ASGIApp

from sim.engine.records import Record
from sim.games import built_in_scenarios, example_scenes, game_named, game_names
from sim.render.films import Film
from sim.render.webpage import VIEWER
from sim.web import bench, playing
from sim.web.errors import MissingError
from sim.web.guards import Guard
from sim.web.replies import answer_mistakes, reply
from sim.web.shelf import Shelf
from sim.web.uploads import Upload
from terrain.files import read_toml

_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_PAGE = files("sim.web") / "page"


def make_app(folder: Path) -> ASGIApp:
    """`folder` is where battles are kept."""
    app = FastAPI(docs_url=None, redoc_url=None, openapi_url=None)
    answer_mistakes(app)
    room = playing.Room(Shelf(folder))
    app.include_router(playing.routes(room), prefix="/api")
    app.include_router(bench.router, prefix="/api")
    # A request picks from this list, and never makes a path.
    own = {
        (place, file.name): (file, _TYPES[suffix])
        for place, files_there in (("page", _PAGE), ("viewer", VIEWER))
        for file in files_there.iterdir()
        if (suffix := file.name.rpartition(".")[2]) in _TYPES
    }

    @app.get("/")
    async def page() -> Response:
        return Response((_PAGE / "index.html").read_bytes(), media_type="text/html")

    @app.get("/api/library")
    async def library() -> Response:
        scenarios = [
            {"name": name, **{key: data[key] for key in ("game", "title", "about")}}
            for name, path in built_in_scenarios().items()
            if (data := read_toml(path))
        ]
        kits = {name: game_named(name).kit for name in game_names()}
        games = [{"name": name, "title": kit.title} for name, kit in kits.items() if kit]
        scenes = [name for name in example_scenes() if "/" in name]
        return reply({"scenarios": scenarios, "scenes": scenes, "games": games})

    @app.post("/api/film")
    async def film(upload: Upload) -> Response:
        with upload.on_disk() as path:
            return reply(Film.of(Record.read(path)))

    @app.get("/api/battles/{battle}/film")
    async def film_of_battle(battle: str) -> Response:
        (screen := room.screen(battle)).cover()
        return reply(Film.of(screen.record()))

    @app.get("/{place}/{name}")
    async def asset(place: str, name: str) -> Response:
        if (place, name) not in own:
            raise MissingError("there is no such file")
        file, kind = own[place, name]
        return Response(file.read_bytes(), media_type=kind)

    return Guard(app)
