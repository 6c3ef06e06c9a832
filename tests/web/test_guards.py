"""Nothing but the player's own page can use the server, and it reads nothing that it is told to."""

import json
import socket
import sys

import pytest
from typer.testing import CliRunner

from sim.cli import app
from sim.web import guards
from sim.web.server import Server
from tests.web.players import TANKS, Player, client_for, good, upload

SQUARE = {"type": "Polygon", "coordinates": [[[0, 0], [9, 0], [9, 9], [0, 9], [0, 0]]]}


def test_it_listens_on_loopback_alone(tmp_path):
    server = Server(0, tmp_path)
    with server.socket:
        host, port = server.socket.getsockname()
    assert (host, server.address) == ("127.0.0.1", f"http://127.0.0.1:{port}/")


def test_a_port_in_use_is_a_clear_error(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        options = ["--port", str(taken.getsockname()[1]), "--folder", str(tmp_path)]
        result = CliRunner().invoke(app, ["serve", "--no-browser", *options])
    assert result.exit_code == 2
    assert "choose another with --port" in result.stderr


def test_a_missing_extra_names_its_install_command(monkeypatch):
    monkeypatch.delitem(sys.modules, "sim.web.server")
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    result = CliRunner().invoke(app, ["serve", "--no-browser"])
    assert result.exit_code == 2
    assert "pip install 'hulldown[web]'" in result.stderr


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"host": "localhost:8040", "origin": "http://localhost:8040"}, 200),
        ({"host": "other.test"}, 403),
        ({"host": "localhost.other.test:8040"}, 403),
        ({"host": "other.test", "origin": "http://other.test"}, 403),
        ({"origin": "http://other.test"}, 403),
        ({"origin": "http://127.0.0.1:9999"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "cross-site"}, 403),
        ({"sec-fetch-site": "same-site"}, 403),
    ],
)
def test_host_and_origin_must_be_its_own(client, headers, status):
    """The test client calls the app directly, so these names are never looked up."""
    assert client.get("/api/battles", headers=headers).status_code == status
    opening = {"built_in": "scene"}
    assert client.post("/api/bench/open", json=opening, headers=headers).status_code == status


def test_a_form_cannot_post(client):
    sent = client.post("/api/battles", content="{}", headers={"content-type": "text/plain"})
    assert sent.status_code == 415


@pytest.mark.parametrize("chunked", [False, True])
def test_a_large_request_is_refused_whether_or_not_it_says_its_length(client, monkeypatch, chunked):
    monkeypatch.setattr(guards, "LARGEST_REQUEST", 1000)

    def status(size):
        body = json.dumps({"built_in": "scene"}).ljust(size).encode()
        content, headers = iter([body]) if chunked else body, {"content-type": "application/json"}
        return client.post("/api/bench/open", content=content, headers=headers).status_code

    assert (status(1000), status(1001)) == (200, 413)


@pytest.mark.parametrize(
    "path",
    [
        "/page/..%2Fapp.py",
        "/page/%2e%2e/app.py",
        "/page/..%5Capp.py",
        "/viewer/report.html",
        "/tools/tool.py",
        "/api/battles/..%2Fmine",
        "/api/battles/mine",
        "/docs",
        "/openapi.json",
    ],
)
def test_it_serves_no_file_but_its_own(client, tmp_path, path):
    for folder in (tmp_path, tmp_path / "battles"):
        (folder / "mine.json").write_text("{}")
    assert client.get("/page/main.js").headers["content-type"].startswith("text/javascript")
    assert client.get(path).status_code == 404


def test_every_reply_forbids_foreign_and_inline_code(client):
    for response in (client.get("/"), client.get("/api/battles"), client.get("/nothing")):
        policy = response.headers["content-security-policy"]
        assert "default-src 'none'; script-src 'self'; style-src 'self'" in policy
        assert "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy
        assert response.headers["cache-control"] == "no-store"


def test_no_commander_is_imported(client, tmp_path, monkeypatch):
    (tmp_path / "own_bot.py").write_text("class Bot:\n    def decide(self, *_): ...\n")
    monkeypatch.syspath_prepend(tmp_path)
    start = {"name": "mine", "text": TANKS, "seats": [None, "own_bot:Bot"]}
    assert "unknown commander" in client.post("/api/battles", json=start).json()["error"]
    # Nor from a battle's file.
    player = Player(client, TANKS, seats=[None, "random"])
    kept = tmp_path / "battles" / f"{player.id}.json"
    kept.write_text(kept.read_text().replace('"random"', '"own_bot:Bot"'))
    assert "unknown commander" in client_for(kept.parent).get(player.address).json()["error"]
    assert "own_bot" not in sys.modules


def test_no_file_or_name_makes_it_read_a_path(client, tmp_path):
    (town := tmp_path / "town.geojson").write_text(json.dumps(SQUARE))
    (own := tmp_path / "own.toml").write_text(TANKS)
    text = TANKS.replace("[table]", f"[table]\nmap = {json.dumps(str(town))}")
    draft, seats = {"name": "mine.toml", "text": text}, {"seats": [None, None]}
    for route, body in (
        ("seats", draft),
        ("battles", draft | seats),
        ("bench/sketch", {"mode": "lay-out", "draft": draft}),
        ("bench/picture", draft),
    ):
        assert "asks for its map" in client.post(f"/api/{route}", json=body).json()["error"]
    opened = good(client.post("/api/bench/open", json={"file": upload("mine.toml", text)}))
    assert opened["needs_map"] == str(town)
    assert client.post("/api/battles", json={"name": str(own)} | seats).status_code == 404
    assert client.post("/api/bench/open", json={"built_in": str(own)}).status_code == 404


def test_a_map_cannot_define_a_projection_which_could_name_files(client):
    pytest.importorskip("pyproj")
    draft = good(client.post("/api/bench/open", json={"built_in": "titanicus/duel"}))["draft"]
    corners = [[530_000 + x, 180_000 + y] for x, y in SQUARE["coordinates"][0]]

    def opened(system):
        crs = {"type": "name", "properties": {"name": system}}
        town = json.dumps({"type": "Polygon", "coordinates": [corners], "crs": crs})
        return client.post("/api/bench/open", json={"draft": draft, "map": upload("town", town)})

    assert good(opened("EPSG:27700"))["notes"]
    assert "+proj=utm" in opened("+proj=utm +zone=30 +ellps=WGS84").json()["error"]


def test_an_error_cites_the_users_file_and_no_path(client):
    error = client.post("/api/film", json=upload("mine.jsonl", "{")).json()["error"]
    assert error == "mine.jsonl: line 1 is not a record's header"


def test_a_fault_tells_the_page_nothing_and_loses_nothing(tmp_path, monkeypatch):
    player = Player(client_for(tmp_path, raise_server_exceptions=False), TANKS)
    with monkeypatch.context() as patch:
        patch.setattr("sim.web.sittings.turn_name", lambda _: int("a secret"))
        failed = player.trying("answer", answer="charge")
    assert failed.status_code == 500
    assert "secret" not in failed.text
    assert player.reload()["question"]["words"] == "Give B1 its orders"
