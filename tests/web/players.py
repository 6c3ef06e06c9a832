"""Doing what the page does, without a browser."""

import base64
import json

from fastapi.testclient import TestClient

from sim.library import commander
from sim.web.app import make_app
from sim.web.replies import reply
from sim.web.sketches import Gesture
from sim.web.standing import Standing
from sim.web.tools import tool_for

# Two Land Raiders (16 cm on advance orders) face one, 40 cm off. A block stands east of them.
TANKS = """
version = 1
game = "epic1"
title = "Tanks"
first_player = "blue"

[table]
terrain = [{ id = "block", shape = "box", size = [10, 10], height = 5, at = [40, 10] }]

[sides.blue]
edge = "south"
detachments = [{ models = { land-raider = 2 }, at = [[20, 10, 90], [25, 10, 90]] }]

[sides.red]
edge = "north"
detachments = [{ models = { land-raider = 1 }, at = [[20, 50, 270]] }]
"""


def client_for(folder, **options):
    return TestClient(make_app(folder), base_url="http://127.0.0.1:8040", **options)


def upload(name, text):
    return {"name": name, "data": base64.b64encode(text.encode()).decode()}


def good(response):
    assert response.status_code == 200, response.text
    return response.json()


def controls_in(sketch):
    waiting = list(sketch["controls"])
    while waiting:
        yield (control := waiting.pop(0))
        waiting += control.get("controls", [])


def words_in(sketch):
    return json.dumps([sketch["controls"], sketch["tags"]], ensure_ascii=False)


class Player:
    def __init__(self, client, text=None, name="mine.toml", seats=(None, None), **ways):
        given = {"name": name, "text": text, "seats": seats, "seed": 1, "open_play": True} | ways
        self.client = client
        self.id = good(client.post("/api/battles", json=given))["id"]
        self.address = f"/api/battles/{self.id}"
        self.reload()

    def reload(self):
        return self._take(good(self.client.get(self.address)))

    def _take(self, state):
        self.state, self.sketch = state, state.get("sketch")
        return state

    @property
    def asked(self):
        return self.state.get("question", {}).get("words", "")

    def trying(self, do, **more):
        step = {"ticket": self.state["ticket"], "has": self.state["has"], "do": do, **more}
        return self.client.post(self.address, json=step)

    def do(self, do, **more):
        return self._take(good(self.trying(do, **more)))

    def answer(self, *answers):
        for answer in answers:
            self.do("answer", answer=answer)

    def gesture(self, do, *on, **more):
        gesture = {"do": do, "on": on, **more}
        stroke = {"ticket": self.state["ticket"], "draft": self.sketch["draft"], "gesture": gesture}
        self.sketch = good(self.client.post(f"{self.address}/sketch", json=stroke))
        return self.sketch

    def drag(self, *on, by):
        return self.gesture("drag", *on, start=(0, 0), at=by)

    def submit(self):
        assert self.sketch["submit"]["legal"], self.sketch["notice"]
        self.answer(self.sketch["submit"]["answer"])

    @property
    def paths(self):
        return {move[0]: move[1] for move in self.sketch["submit"]["answer"]}

    def record(self):
        return [json.loads(line) for line in self.client.get(f"{self.address}/record").iter_lines()]


class Bench:
    def __init__(self, client, mode="lay-out", **opening):
        self.client, self.mode = client, mode
        self.draft = good(client.post("/api/bench/open", json=opening))["draft"]
        self.gesture("look")

    @property
    def text(self):
        return self.draft["text"]

    def gesture(self, do, *on, **more):
        stroke = {"mode": self.mode, "draft": self.draft, "gesture": {"do": do, "on": on, **more}}
        self.sketch = good(self.client.post("/api/bench/sketch", json=stroke))
        self.draft = self.sketch["draft"]
        return self.sketch

    def drag(self, *on, by, **more):
        return self.gesture("drag", *on, start=(0, 0), at=by, **more)


def try_each_topic(player, until):
    """Play on, with the tool of each new kind of question. Returns those kinds."""
    topics = set()
    while "question" in player.state and player.state["turn"] != until:
        topic = " ".join(word for word in player.asked.split() if word.isalpha())
        if topic not in topics and player.sketch["submit"]:
            menu = controls_in(player.gesture("press", "menu"))
            ready = [each for each in menu if each.get("on", [])[:1] == ["menu"]][1:]
            assert ready
            for each in ready[:: len(ready) // 3 + 1]:
                assert not set(each["words"]) & set("[]{}'")
                assert player.gesture("press", *each["on"])["submit"]["legal"], each
            assert player.gesture("press", "advice")["submit"]["legal"]
            player.submit()
        else:
            player.do("hand-over")
        topics.add(topic)
    return topics


def try_the_tool(battle):
    """Answer a battle's decision by Suggest and from its menu. Returns the question."""
    decision, view = battle.decision, battle.view(battle.decision.side)
    prompt = battle.scenario.game.prompt(decision, view)
    tool = tool_for(decision, prompt, Standing(battle.record.seen_by(decision.side)))
    advice = commander("tactician", battle.scenario, decision.side, 1).decide(decision, view)

    def sketch(draft, **gesture):
        drawn = tool.sketch(draft, Gesture(**gesture), lambda: decision.checked(advice))
        return json.loads(reply(vars(drawn)).body)

    first = sketch(None)
    advised = sketch(first["draft"], do="press", on=["advice"])
    if first["submit"]:
        ready = [sketch(first["draft"], do="press", on=["menu", n]) for n in list(tool.menu)[:3]]
        answers = [each["submit"]["answer"] for each in (advised, *ready)]
        for x, y, _ in list(tool.standing.poses.values())[:3]:
            sketch(first["draft"], do="tap", at=(x, y))
    else:
        answers = [each["answer"] for each in controls_in(advised) if each.get("advised")]
    assert answers
    for answer in answers:
        decision.checked(answer)
    return prompt.question
