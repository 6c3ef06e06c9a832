"""What an event leaves on the table until its turn ends: a trail, a shot, a burst or a blaze."""

from collections.abc import Iterable
from itertools import count

import shapely

from sim.engine.clerk import Event
from sim.render.action import draw_fire, draw_moves, draw_zones
from sim.render.films.format import Frame, Sprite, track_of
from sim.render.films.pacing import Take
from sim.render.films.stage import Stage, label_sprite
from sim.render.incidents import draw_calls, draw_incidents
from sim.render.inks import Layer
from sim.render.losses import draw_losses
from sim.render.outlines import ends
from sim.render.tableau import Shot, Tableau

_OF_ONE_EVENT = ("moves", "zones", "shots", "templates", "scars", "calls", "incidents")
# Milliseconds.
_FLIGHT, _FLARE, _LINGERS = 200, 350, 400
# Opacities, and then sizes.
_FADED_TRAIL, _FADED_FIRE = 0.6, 0.4
_LEAVES_THE_MUZZLE, _FLARED = 0.2, 1.9


class Traces:
    def __init__(self, stage: Stage) -> None:
        self._stage, self._numbers = stage, count()
        self._losses_seen = 0
        self._template: tuple[object, shapely.Point] | None = None
        self._support: str | None = None

    def gather(self, event: Event) -> Tableau:
        """All that the reader found in the event that it has just taken."""
        stage, tableau = self._stage, self._stage.tableau
        news = stage.only(**{name: getattr(tableau, name) for name in _OF_ONE_EVENT})
        for name in _OF_ONE_EVENT:
            setattr(tableau, name, [])
        news.losses, self._losses_seen = tableau.losses[self._losses_seen :], len(tableau.losses)
        if news.calls and not news.calls[0].launched:
            self._support = news.calls[0].support
        if news.templates:
            self._template = (event.get("model"), event.get("weapon")), news.templates[-1].centroid
        elif event["event"] == "struck" and (shot := self._shot_behind(event)):
            news.shots, news.incidents = [shot], []
        return news

    def _shot_behind(self, struck: Event) -> Shot | None:
        """A roll under a template has no line of its own, so it is given the template's."""
        firer, target = map(self._stage.standing, (struck.get("model"), struck.get("target")))
        from_off_the_table = self._support and struck.get("weapon") == self._support
        if from_off_the_table or not (firer and target):
            return None
        laid_by, aim = self._template or (None, None)
        thrown = aim and laid_by == (struck["model"], struck.get("weapon"))
        mark = aim if aim and thrown and not firer.footprint.intersects(aim) else target.footprint
        line = ends(firer.footprint, mark)
        strikes = ends(target.footprint, shapely.Point(line[1]))[0]
        return Shot(firer.model, line, strikes, bool(struck.get("hits")), False, target, False)

    def show(self, news: Tableau, take: Take, at: int, lasts: int, shot: int | None) -> int:
        """Returns the time by which a shot has landed."""
        stage, painter = self._stage, self._stage.painter
        lands = at + min(_FLIGHT, lasts // 2)
        if news.moves or news.zones:
            tracing = stage.tracing()
            draw_moves(tracing, painter, news)
            draw_zones(tracing, painter, news)
            sprites = self._add(at, stage.sprites(tracing))
            take.passing += sprites if news.moves else []
        if news.shots or news.templates or news.calls:
            tracing, origin = stage.tracing(), _source(news)
            draw_fire(tracing, painter, news)
            labels, _ = draw_calls(tracing, painter, news)
            for sprite in stage.sprites(tracing, origin):
                flies = sprite["layer"] in (Layer.SHOTS, Layer.TEMPLATES)
                if shot is not None:
                    sprite["shot"] = shot
                if flies:
                    _resize(sprite, at, _LEAVES_THE_MUZZLE, lands)
                    take.passing.append(sprite)
                self._add(at if flies else lands, [sprite])
            self._add(lands, map(label_sprite, labels))
        if news.incidents:
            tracing = stage.tracing()
            draw_incidents(tracing, news)
            for sprite in self._add(at, stage.sprites(tracing)):
                if shot is not None:
                    sprite["shot"] = shot
        if news.losses:
            self._show_loss(news, at)
        return lands

    def _show_loss(self, news: Tableau, at: int) -> None:
        stage, tracing = self._stage, self._stage.tracing()
        labels, _ = draw_losses(tracing, stage.painter, news, named=not stage.crowded)
        for sprite in self._add(at, stage.sprites(tracing, news.losses[0].standing.pose.at)):
            if sprite["layer"] == Layer.TEMPLATES:  # the blaze
                _resize(sprite, at, _FLARED, at + _FLARE)
        self._add(at, [] if stage.crowded else map(label_sprite, labels))

    def _add(self, at: int, sprites: Iterable[Sprite]) -> list[Sprite]:
        added = list(sprites)
        for sprite in added:
            self._stage.put(at, f"turn/{next(self._numbers)}", sprite)
        return added

    def clear(self, at: int) -> None:
        self._template = None
        self._stage.replace(at, "turn", [])


def fade(sprite: Sprite, end: int) -> None:
    """Dim a sprite soon after its step has ended, so that the next step stands out."""
    _, x, y, *_ = sprite["track"][-1]
    dims = end + _LINGERS
    opacity = _FADED_TRAIL if sprite["layer"] == Layer.PATHS else _FADED_FIRE
    sprite["track"] += track_of(Frame(dims, x, y), Frame(dims + 1, x, y, opacity=opacity))


def _resize(sprite: Sprite, at: int, size: float, until: int) -> None:
    _, x, y, *_ = sprite["track"][0]
    sprite["track"] = track_of(Frame(at, x, y, size=size), Frame(until, x, y))


def _source(news: Tableau) -> complex:
    """The point that fire spreads from."""
    if news.shots:
        return complex(*news.shots[0].line[0])
    if news.calls:
        return news.calls[0].caller.pose.at
    return complex(*news.templates[0].centroid.coords[0])
