"""The sprites that outlast a turn and are not models: ground, buildings, markers and wrecks."""

from dataclasses import replace

import shapely
from matplotlib.ticker import MaxNLocator

from sim.engine.yardsticks import CENTIMETRES
from sim.render.buildings import draw_buildings
from sim.render.films.format import Frame, Sprite, still, track_of
from sim.render.films.stage import Stage, label_sprite
from sim.render.ground import Ground, Piece
from sim.render.inks import GREY, Ink, Layer, faded, mixed
from sim.render.landscape import needs_name
from sim.render.losses import draw_losses
from sim.render.markers import draw_markers
from sim.render.outlines import roomiest
from sim.render.scales import round_step
from sim.render.telling import words

_GRID = Ink("grid", Layer.GRID, edge=faded("#8a7f60", 0.2), width=0.5)
_TICKS, _NAMES = "#8d8674", mixed(GREY, "#000000", 0.35)
_MOST_NAMED = 60
# Points that a name needs each way inside its piece.
_NAMING_ROOM = 4.0
# How far a coordinate is from the edge, as a share of the table's size.
_TICK_GAP = 0.013


class Scenery:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        longest = max(stage.tableau.width, stage.tableau.depth)
        ticks = MaxNLocator(16, steps=[1, 2, 5, 10]).tick_values(0, longest)
        header, step = stage.tableau.header, float(ticks[1] - ticks[0])
        step = (
            step if header.yardstick == CENTIMETRES else round_step(longest / 8, header.yardstick)
        )
        self.grid = header.square or step
        self._pieces: dict[tuple[str, str, float], Piece] = {}
        self._terrain: object = None
        self._buildings: object = None

    def show_ground(self, at: int) -> None:
        stage, terrain = self._stage, list(self._stage.moment.terrain.values())
        if terrain == self._terrain:
            return
        self._terrain, self._buildings = terrain, None
        ground = Ground.under(stage.only(terrain=terrain))
        across, up = self._lines(ground.width), self._lines(ground.depth)[1:]
        tracing, gap = stage.tracing(), _TICK_GAP * max(ground.width, 1.5 * ground.depth)
        self._steadied(ground).paint(tracing)
        ground.cast_shadows(tracing)
        lines = [[(x, 0), (x, ground.depth)] for x in across]
        lines += [[(0, y), (ground.width, y)] for y in up]
        columns, rows = ({n: ground.yardstick.figure(n) for n in marks} for marks in (across, up))
        if ground.square:
            columns, rows = (ground.numbers(0, each, each) for each in (ground.width, ground.depth))
        else:
            tracing.draw(_GRID, map(shapely.LineString, lines))
        names = [_writing(number, x, -gap, _TICKS) for x, number in columns.items()]
        names += [_writing(number, -1.2 * gap, y, _TICKS) for y, number in rows.items()]
        for piece in ground.pieces if len(ground.pieces) <= _MOST_NAMED else []:
            heart = needs_name(piece.id, piece.kind) and roomiest(piece.outline, [])
            if heart and piece.outline.covers(heart.buffer(_NAMING_ROOM / stage.scale)):
                names.append(_writing(piece.name, heart.x, heart.y, _NAMES))
        stage.replace(at, "ground", stage.sprites(tracing))
        stage.replace(at, "names", names)

    def _steadied(self, ground: Ground) -> Ground:
        """Looks go by the order and heights of all pieces, so one that has gone keeps its place."""
        self._pieces = {
            key: p._replace(outline=shapely.Polygon()) for key, p in self._pieces.items()
        }
        self._pieces |= {(piece.id, piece.kind, piece.height): piece for piece in ground.pieces}
        return ground._replace(pieces=list(self._pieces.values()))

    def _lines(self, length: float) -> list[float]:
        return [n * self.grid for n in range(int(length / self.grid + 1e-9) + 1)]

    def show_buildings(self, at: int) -> None:
        """Which are held, stormed and damaged."""
        stage, tableau = self._stage, self._stage.tableau
        storming = stage.moment.statuses.get("assaulting", set())
        state = repr(
            (stage.moment.inside, tableau.damage, tableau.unstable, tableau.stormed, storming)
        )
        if state != self._buildings:
            self._buildings, tracing = state, stage.tracing()
            # A copy, since a tableau keeps the outlines of the terrain that it first had.
            damaged = draw_buildings(tracing, stage.painter, replace(stage.reader.finished()))
            labels = map(label_sprite, damaged.values())
            stage.replace(at, "buildings", [*stage.sprites(tracing), *labels])

    def show_marker(self, name: str, at: int, lasts: int) -> None:
        """Put a marker down, let it drift, or take it off."""
        stage, key = self._stage, f"marker/{name}"
        marker, before = stage.tableau.markers.get(name), stage.showing.get(key)
        if marker is None or marker.gone:
            stage.tableau.markers.pop(name, None)
            stage.put(at, key, None)
            return
        if marker.kind == "hulk":  # it is drawn as its Titan's wreck
            return
        tracing, (x, y) = stage.tracing(), marker.track[-1]
        draw_markers(tracing, {name: marker._replace(track=[(x, y)])}, stage.painter.liveries)
        was = before["track"][-1][1:3] if before else (x, y)
        owner = stage.painter.sides.get(marker.side)
        sprite: Sprite = {
            "figure": stage.figure(tracing, complex(x, y)),
            "layer": int(min((coat.ink.layer for coat in tracing.coats), default=Layer.MARKS)),
            "track": track_of(Frame(at, was[0], was[1]), Frame(at + lasts, x, y)),
            "about": " · ".join(filter(None, (name, words(marker.kind), owner))),
        }
        if marker.reach:  # labels keep off an objective that is drawn true to size
            sprite["reach"] = round(float(shapely.minimum_bounding_radius(marker.shape)), 2)
        stage.put(at, key, sprite)

    def show_wrecks(self, at: int) -> None:
        """All the losses so far."""
        stage, tracing = self._stage, self._stage.tracing()
        past = stage.only(losses=stage.tableau.losses, markers=stage.tableau.markers)
        past.turn += 1  # the other side's turn may have had the same number
        labels, _ = draw_losses(tracing, stage.painter, past, named=not stage.crowded)
        labels = [] if stage.crowded else labels
        stage.replace(at, "wrecks", [*stage.sprites(tracing), *map(label_sprite, labels)])


def _writing(text: str, x: float, y: float, colour: str) -> Sprite:
    return {
        "layer": int(Layer.LABELS),
        "track": still(x, y),
        "label": {"text": text, "colour": colour, "backing": None},
    }
