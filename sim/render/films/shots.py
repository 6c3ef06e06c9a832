"""A roll to hit, set out for a reader: its ruling in words, its dice, and its proof."""

from collections.abc import Iterable, Iterator
from typing import Any

import shapely
from pydantic import ValidationError
from shapely.geometry.base import BaseGeometry

from geometry import Pose
from sim.engine.clerk import Event
from sim.engine.record_schema import Number, Point
from sim.render import schema
from sim.render.films.format import Die, Frame, Shot, Sprite, short, track_of
from sim.render.films.stage import Stage, label_sprite
from sim.render.inks import ALARM, DARK, DOTTED, GOLD, GREY, WHITE, Ink, Layer, faded
from sim.render.labels import tagged
from sim.render.outlines import wedge
from sim.render.tableau import Tableau, outline_of
from sim.render.telling import counted, dice_in, words

_ARC = Ink("arc", Layer.BUILDINGS, faded(GREY, 0.07), faded(GREY, 0.4), legend="the weapon's arc")
_GLOW = Ink("glow", Layer.SHOTS, edge=faded(GOLD, 0.9), width=5.0)
_LINE = Ink("line", Layer.PROOFS, edge=DARK, width=1.3, legend="line of fire", key="line")
_RANGE = _LINE._replace(name="range", width=1.0, dashes=DOTTED, legend="range, as measured")
_IN_THE_WAY = Ink("in-the-way", Layer.PROOFS, edge=ALARM, width=1.6, legend="in the way")
_HIDDEN = Ink("hidden", Layer.MARKS, ALARM, WHITE, 0.4, legend="point in cover", key="cross")
_LENGTH = Ink("length", Layer.LABELS, DARK, DARK)
# The arc is drawn a little past the target, and so is mostly cut short of the weapon's range.
_PAST_THE_TARGET, _WEDGE = 3.0, 100.0


class Ruling(schema.Entry):
    """What a roll to hit may say of itself."""

    model: str
    target: str | None = None
    weapon: str | None = None
    mode: str | None = None
    snap: bool = False
    verdict: str | None = None
    cover: bool | None = None
    range: Number | None = None
    bands: list[Number] = []
    band: int | None = None
    arc: tuple[Number, Number, Number, Number] | None = None
    nearest: tuple[Point, Point] | None = None
    hidden: Point | None = None
    in_the_way: list[str] = []
    modifiers: dict[str, float] = {}
    needs: int | None = None
    kill: float | None = None
    dice: Any
    further: Any = None
    hits: int


def shot_in(stage: Stage, event: Event, news: Tableau, numbers: Iterator[int]) -> Shot | None:
    """None for an event that is no roll to hit. `news` is what the event shows on the table."""
    if "hits" not in event:
        return None
    try:
        ruling = Ruling.model_validate(event)
    except ValidationError:  # some other game's use of the word, which is still told
        return None
    ways = words(ruling.weapon or event["event"]), ruling.mode, ruling.snap and "snap fire"
    proof, bounds = proof_of(stage, ruling, news)
    return {
        "id": next(numbers),
        "title": f"{ruling.model} at {ruling.target or 'the ground'}",
        "weapon": " · ".join(way for way in ways if way),
        "facts": _facts(ruling, stage.tableau.header),
        "modifiers": [[cause, f"{amount:+g}"] for cause, amount in ruling.modifiers.items()],
        "needs": "" if ruling.needs is None else f"{ruling.needs}+",
        "dice": _dice(ruling),
        "further": [{"face": face, "hit": False} for face in dice_in(ruling.further)],
        "hits": ruling.hits,
        "outcome": counted(ruling.hits, "hit"),
        "proof": proof,
        "bounds": bounds,
    }


def _facts(ruling: Ruling, header: schema.Header) -> list[list[str]]:
    facts = []
    if ruling.range is not None:
        limit = dict(enumerate(ruling.bands)).get(-1 if ruling.band is None else ruling.band)
        band = f", within {header.yardstick.figure(limit)}" if limit and not header.square else ""
        facts.append(["Range", header.yardstick.told(ruling.range, 1) + band])
    if ruling.verdict or ruling.cover is not None:
        facts.append(["Target", ruling.verdict or ("in cover" if ruling.cover else "exposed")])
    if ruling.in_the_way:
        facts.append(["In the way", ", ".join(ruling.in_the_way)])
    if ruling.kill is not None:
        facts.append(["Chance to kill", f"{ruling.kill:.1%}"])
    return facts


def _dice(ruling: Ruling) -> list[Die]:
    """Those that made the score are marked, unless the game counted fewer hits than that."""
    faces = list(dice_in(ruling.dice))
    made = [ruling.needs is not None and face >= ruling.needs for face in faces]
    agrees = sum(made) <= ruling.hits
    return [{"face": face, "hit": hit and agrees} for face, hit in zip(faces, made, strict=True)]


def proof_of(
    stage: Stage, ruling: Ruling, news: Tableau, others: Iterable[str | None] = ()
) -> tuple[list[Sprite], list[float] | None]:
    """Each part is its own figure, since many shots share an arc or a building."""
    fired = [shapely.LineString(shot.line) for shot in news.shots]
    fired += [shapely.LineString([c.caller.pose[:2], c.aim, c.impact]) for c in news.calls]
    names = dict.fromkeys((ruling.model, ruling.target, *others))
    ends = list(filter(None, (_shape_of(stage, name) for name in names)))
    blockers = filter(None, (_shape_of(stage, name) for name in ruling.in_the_way))
    parts = [(_GLOW, each) for each in ends + fired] + [(_LINE, each) for each in fired]
    parts += [(_IN_THE_WAY, each) for each in blockers]
    # Under a burst the range is to the burst's centre, and not between these ends.
    gap = shapely.LineString(ruling.nearest) if ruling.nearest else None
    measured = gap if gap and abs(gap.length - (ruling.range or 0)) < 0.01 else None
    parts += [(_RANGE, measured)] if measured else []
    sprites: list[Sprite] = []
    for ink, shape in parts:
        tracing = stage.tracing()
        tracing.draw(ink, [shape])
        sprites += stage.sprites(tracing)
    if ruling.hidden:
        tracing = stage.tracing()
        tracing.mark(_HIDDEN, [Pose(*ruling.hidden)], 3.2)
        sprites += stage.sprites(tracing, complex(*ruling.hidden))
    if ruling.range is not None and (line := measured or next(iter(fired), None)):
        header = stage.tableau.header
        length = header.yardstick.told(ruling.range, 1)
        sprites.append(label_sprite(tagged(length, line.centroid, _LENGTH)))
    if ruling.arc and 0 < ruling.arc[3] < 360 and (firer := stage.reader.cast.get(ruling.model)):
        x, y, bearing, width = ruling.arc
        tracing, size = stage.tracing(), ((ruling.range or 0) + _PAST_THE_TARGET) / _WEDGE
        ink = stage.painter.liveries[firer.side].tint(_ARC)
        tracing.draw(ink, [wedge((0, 0, 0, width), _WEDGE)], key=_ARC)
        track = track_of(Frame(0, x, y, bearing, size))
        sprites.append({"figure": stage.figure(tracing), "layer": int(ink.layer), "track": track})
    shown = ends + fired
    return sprites, [short(edge) for edge in shapely.total_bounds(shown)] if shown else None


def _shape_of(stage: Stage, name: str | None) -> BaseGeometry | None:
    if standing := stage.standing(name):
        return standing.footprint
    if name in stage.moment.terrain:
        return outline_of(stage.moment.terrain[name])
    return stage.tableau.markers[name].shape if name in stage.tableau.markers else None
