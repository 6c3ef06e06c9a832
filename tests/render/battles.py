"""Small battles for reports, which belong to no game, and ways to read a film back."""

from sim.render.films.format import frame_at
from tests.render.scenes import event, fired, marker, model, moved, piece, record, removed, stand

MARKUP = '</script><img src=x onerror="window.broken=1">$x$ &amp; $\\frac$'


def skirmish():
    """With only what every record has: no text, no names and no rulings."""
    placed = [
        (model("a1", detachment="A"), [10, 10, 0]),
        (model("a2", detachment="A"), [10, 20, 0]),
        (model("z1", "red", detachment="Z"), [80, 30, 180]),
        (model("z2", "red", detachment="Z"), [80, 50, 180]),
    ]
    events = [
        event("ordered", detachment="A", order="first-fire"),
        moved(1, "a1", [10, 10, 0], [30, 10, 0], [30, 10, 90], [30, 30, 90]),
        moved(1, "a2", [10, 20, 0], [20, 20, 0]),
        fired(1, "z1", "a1", [78.5, 30], range=47.5, dice=[2]),
        fired(2, "a1", "z1", [31, 30], 1, range=47.5, needs=5, dice=[5, 3], cover=True),
        removed(2, "z1"),
        event("ended", 2, winner="blue"),
    ]
    return record(placed, events, [piece("b1", 45, 40, 55, 50)])


def stranger():
    """All that a game which pictures have never heard of might write."""
    kinds = "hill woods rubble crater marsh river road cliff bunker stronghold entrenchment"
    terrain = [
        piece(kind, 3 + 7.3 * n, 44, 9.5 + 7.3 * n, 52, kind, height=n % 3)
        for n, kind in enumerate([*kinds.split(), "razor-wire", "minefield"])
    ]
    placed = [
        (model("titan", radius=3, kind="titan", detachment="T"), [20, 12, 45]),
        (model("flier", kind="vehicle", detachment="F"), [8, 30, 0]),
        (stand("s1", "red"), [60, 25, 180]),
        (stand("s2", "red"), [62.5, 27, 180]),
        (model("tank", "red", kind="vehicle", detachment="K"), [85, 15, 135]),
    ]
    barrage = {"model": "titan", "weapon": "quake cannon"}
    roll = barrage | {"modifiers": {"cover": -1, "massed": 2}, "needs": 3}
    unharmed = {"damaged": [], "destroyed": [], "spent": []}
    events = [
        marker("objective-1", 45, 8, 1.5, turn=0, side=""),
        marker("warding-1", 72, 36, 4, turn=0, side="red"),
        event("ordered", detachment="T", order="overwatch"),
        moved(1, "flier", [8, 30, 0], [8, 30, 0, 12], [35, 33, 0, 12]),
        event("status", status="dug-in", models=["s1", "s2"]),
        event("status", status="ablaze", models=["tank"]),
        event("omen", text="The sky darkens.", dice=[[6, 1], [2]]),
        event("morale", text="They waver.", dice=[3]),
        event("warp-flux", side="red", dice=[12]),
        event("template", **barrage, outline=[[0, 0]], radius=4, pose=[61, 26, 0]),
        event("struck", **roll, target="s1", dice=[4], hits=1),
        event("struck", **roll, target="s2", dice=[2], hits=0),
        removed(1, "s1", "vaporised"),
        event("template", model="tank", weapon="lance", outline=[[0, 0]], pose=[22, 12, 0]),
        event("struck", model="tank", weapon="lance", target="titan", needs=2, dice=[6], hits=1),
        event("condition", model="titan", shields=2, fires=3, **unharmed),
        marker("objective-1", 45, 8, 1.5, side="blue"),
        marker("wind-blast-1", 40, 20, 2, side="", kind="wind-blast"),
        marker("wind-blast-1", 46, 22, 2, side="", kind="wind-blast"),
        event("terrain", feature=piece("bunker", 61.4, 44, 67.9, 52, "crater", height=0)),
        event("points", points={"blue": 5, "red": 0}),
        event("ended", winner=None),
    ]
    return record(placed, events, terrain)


def hostile():
    """Every name is markup."""
    own = model(MARKUP, MARKUP, detachment=MARKUP) | {"name": MARKUP}
    placed = [(own, [20, 30, 0]), (model("__proto__", "constructor"), [70, 30, 180])]
    events = [
        event("ordered", detachment=MARKUP, order=MARKUP),
        event("status", status=MARKUP, models=[MARKUP]),
        marker(MARKUP, 50, 10, kind=MARKUP),
        fired(1, MARKUP, "__proto__", [21, 30], 1, weapon=MARKUP, modifiers={MARKUP: 1}),
        event("ended", winner=MARKUP, text=f"<!--{MARKUP}\u2028\x1b[31m"),
    ]
    return record(placed, events, [piece(MARKUP, 40, 40, 60, 55, MARKUP)], title=MARKUP)


def lines(film):
    return [line for step in film["steps"] for line in step["lines"]]


def shots(film):
    return [line for line in lines(film) if "shot" in line]


def sprites_at(film, time):
    cues = [cue for step in film["steps"] for cue in step["cues"] if cue["at"] <= time]
    latest = {cue["key"]: cue["sprite"] for cue in cues}
    return {key: sprite for key, sprite in latest.items() if sprite}


def poses_at(film, time):
    """Of each model on the table, with its facing from 0 to 360."""
    models = (each for each in sprites_at(film, time).values() if "model" in each)
    frames = {each["model"]: frame_at(each["track"], time) for each in models}
    return {name: [x, y, facing % 360] for name, (_, x, y, facing, *_) in frames.items()}


def end_of(film, turn=None):
    return [step["end"] for step in film["steps"] if turn in (None, step["turn"])][-1]
