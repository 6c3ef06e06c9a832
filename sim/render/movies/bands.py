"""Above and below the table in an animation: the title and score, and the caption and clock."""

import operator
from bisect import bisect_left, bisect_right
from functools import lru_cache
from itertools import accumulate

from PIL import Image

from sim.render.films.format import Step, Tally, Whole
from sim.render.inks import DARK, GREY, GROUND, PAPER, mixed
from sim.render.lettering import Face
from sim.render.movies.easel import Cel, Easel, Placing
from sim.render.telling import counted, turn_name

# Pixels.
MARGIN, HEAD, FOOT = 32, 44, 62
_TITLE, _STRONG, _BODY, _NOTE = Face(19, bold=True), Face(13, bold=True), Face(13), Face(11, GREY)
_SCORE_ROOM, _BADGE, _CLOCK_TOP, _CLOCK_HEIGHT = 160, 26, 47, 4
_PLAYED, _TO_COME = mixed(GREY, GROUND, 0.25), mixed(GREY, GROUND, 0.85)


class Bands:
    def __init__(self, film: Whole, easel: Easel, width: int) -> None:
        self._film, self._steps, self._easel, self._width = film, film["steps"], easel, width
        tallies = [tally for step in self._steps for tally in step["tallies"]]
        self._counted = [tally["at"] for tally in tallies]
        changes: list[dict[str, str]] = [{}, *map(_scores_in, tallies)]
        self._scores: list[dict[str, str]] = list(accumulate(changes, operator.or_))
        self._head, self._foot = lru_cache(1)(self._paint_head), lru_cache(1)(self._paint_foot)

    def head(self, time: float) -> Image.Image:
        return self._head(tuple(self._scores[bisect_right(self._counted, time)].items()))

    def foot(self, time: float) -> Image.Image:
        number = bisect_left(self._steps, time, key=lambda step: step["end"])
        brief = self._film["table"]["crowded"] and not self._film["table"]["squads"]
        return self._foot(number, caption(self._steps[number], time, brief=brief))

    def _paint_head(self, scores: tuple[tuple[str, str], ...]) -> Image.Image:
        cel, figures = Cel(self._width, HEAD, colour=PAPER), dict(scores)
        sides = [side for side in self._film["sides"] if figures.get(side["id"])]
        each = min(_SCORE_ROOM, 0.6 * self._width / max(len(sides), 1))
        left, room = self._width - MARGIN - each * len(sides), max(each - _BADGE - 6, 12)
        cel.write(_TITLE.fitted(self._film["title"], left - MARGIN - 12), MARGIN, 26, _TITLE)
        for number, side in enumerate(sides):
            x, face = left + number * each, _STRONG._replace(colour=side["colour"])
            self._easel.paint(cel, Placing(side["figure"], x + 10, 25, 1.4))
            cel.write(face.fitted(side["words"], room), x + _BADGE, 18, face)
            cel.write(_NOTE.fitted(figures[side["id"]], room), x + _BADGE, 33, _NOTE)
        return cel.image()

    def _paint_foot(self, number: int, words: str) -> Image.Image:
        cel, step = Cel(self._width, FOOT, colour=PAPER), self._steps[number]
        turn, room = turn_name(step["turn"]), self._width - 2 * MARGIN
        heading = turn if step["title"] == turn else f"{turn} · {step['title']}"
        colours = {side["id"]: side["colour"] for side in self._film["sides"]}
        face = _STRONG._replace(colour=colours.get(step["side"] or "", DARK))
        grid = f"squares of {self._film['table']['squares']}"
        cel.write(face.fitted(heading, room - _NOTE.width(grid) - 12), MARGIN, 10, face)
        cel.write(grid, MARGIN + room - _NOTE.width(grid), 10, _NOTE)
        cel.write(_BODY.fitted(words, room), MARGIN, 29, _BODY)
        band = cel.image()
        self._mark_time(band, step)
        return band

    def _mark_time(self, band: Image.Image, now: Step) -> None:
        """A bar for each turn, filled as far as the present step."""
        start, end = self._steps[0]["start"], self._steps[-1]["end"]

        def across(time: int) -> int:
            return MARGIN + round((self._width - 2 * MARGIN) * (time - start) / (end - start))

        turns = {step["turn"]: across(step["start"]) for step in reversed(self._steps)}
        bars = [(_TO_COME, MARGIN, across(end)), (_PLAYED, MARGIN, across(now["end"]))]
        for colour, left, right in bars + [(PAPER, x - 2, x) for x in turns.values()]:
            band.paste(colour, (left, _CLOCK_TOP, right, _CLOCK_TOP + _CLOCK_HEIGHT))


def caption(step: Step, time: float, *, brief: bool) -> str:
    """The latest lines; or if those go by too fast to read, the step's shots and losses so far."""
    begun = [line for line in step["lines"] if line["at"] <= time]
    hits = [line["shot"]["hits"] for line in begun if "shot" in line]
    if brief and hits:
        losses = (line["text"] for line in reversed(begun) if line.get("loss"))
        return f"{counted(len(hits), 'shot')}, {counted(sum(hits), 'hit')}. {' '.join(losses)}"
    latest = max((line["at"] for line in begun), default=None)
    return " ".join(line["text"] for line in begun if brief or line["at"] == latest)


def _scores_in(tally: Tally) -> dict[str, str]:
    """In words, which are none for a side with no models."""
    return {
        score["side"]: (f"{score['left']} of {score['of']}" if score["of"] else "")
        + ("" if score["points"] is None else f" · {score['points']:g} VP")
        + (f" · {score['command_points']} CP" if "command_points" in score else "")
        for score in tally["scores"]
    }
