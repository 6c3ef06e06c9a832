"""A Titan: its model on its base, its mounts, and a ring of void shields."""

from collections.abc import Mapping, Sequence

import shapely
from shapely.geometry.base import BaseGeometry

from geometry import Pose
from sim.engine.words import counted
from sim.render import schema
from sim.render.canvas import Canvas
from sim.render.inks import ALARM, DARK, FIRE, GREY, WHITE, Ink, Layer, Livery, faded, mixed
from sim.render.outlines import core, wedge
from sim.render.tableau import Standing

_UP = Ink("shields", Layer.VEILS, edge="#00a3cc", width=2.0, legend="void shield", key="line")
_DOWN = _UP._replace(name="shields-down", edge=faded(GREY, 0.5), width=0.7, legend="shield down")
_SOUND = Ink("mounts", Layer.INITIALS, WHITE, DARK, 0.4, legend="weapon")
_DAMAGED = _SOUND._replace(name="mounts-damaged", fill=FIRE, legend="damaged")
_LOST = _SOUND._replace(name="mounts-lost", fill=DARK, edge=WHITE, legend="destroyed")
_CRIPPLED = Ink(
    "crippled", Layer.INITIALS, edge=ALARM, width=1.5, legend="legs, mind or reactor damaged"
)
_BEVEL = Ink("titan-bevels", Layer.MODELS, edge=GREY, width=0.6)
_HURT = _CRIPPLED._replace(legend="damaged Titan", key="disc")
_FIRES = Ink("fires", Layer.MARKS, FIRE, "#8f2500", 0.5, legend="a fire", key="flame")
_SHIELD_GAP, _MOST_FIRES = 12.0, 8


def condition_of(model: schema.Model, told: Mapping[str, schema.Condition]) -> schema.Condition:
    return told.get(model.id) or schema.Condition(model=model.id, shields=model.shields)


def draw_titans(
    canvas: Canvas, look: Livery, titans: Sequence[Standing], told: Mapping[str, schema.Condition]
) -> None:
    base = look.hull._replace(name=f"bases-{look.number}", fill=mixed(look.colour, WHITE, 0.86))
    canvas.draw(base._replace(layer=Layer.PATHS), [each.footprint for each in titans])
    canvas.draw(look.hull, [pose.place(core(model.model)) for model, pose in titans])
    shapes: dict[Ink, list[BaseGeometry]] = {
        ink: [] for ink in (_UP, _DOWN, _SOUND, _DAMAGED, _LOST, _CRIPPLED)
    }
    for titan in titans:
        (model, pose), now = titan, condition_of(titan.model, told)
        for place, outline in model.places.items():
            if place not in now.spent:
                ink = (
                    _LOST
                    if place in now.destroyed
                    else _DAMAGED
                    if place in now.damaged
                    else _SOUND
                )
                shapes[ink].append(pose.place(core(outline)))
        if set(now.damaged) - model.places.keys():
            shapes[_CRIPPLED].append(pose.place(core(model.model)))
        for number in range(0 if "generators" in now.destroyed else model.shields):
            shapes[_UP if number < now.shields else _DOWN].append(_arc(canvas, titan, number))
    for ink, own in shapes.items():
        canvas.draw(ink, own)


def draw_plain_titans(
    canvas: Canvas, look: Livery, titans: Sequence[Standing], told: Mapping[str, schema.Condition]
) -> None:
    """What is added to a Titan that is no more than its base. The roster lists its damage."""
    for titan in titans:
        now, inner = condition_of(titan.model, told), titan.footprint.buffer(-0.16 * titan.reach)
        if now.damaged or now.destroyed or now.wounds:
            canvas.draw(_HURT._replace(edge="#ff5c8a" if look.dark else ALARM), [inner], key=_HURT)
        else:
            canvas.draw(_BEVEL._replace(edge=look.nose.fill), [inner.boundary])
        for number in range(titan.model.shields):
            canvas.draw(_UP if number < now.shields else _DOWN, [_arc(canvas, titan, number, 2.6)])
        count = min(now.fires, _MOST_FIRES)
        astern = (titan.pose.turned(180 + 42 * (n - (count - 1) / 2)) for n in range(count))
        spots = [Pose(*pose.ahead(0.72 * titan.reach)[:2]) for pose in astern]
        canvas.mark(_FIRES, spots, max(3.4, 0.22 * titan.reach * canvas.scale))


def _arc(canvas: Canvas, titan: Standing, number: int, clear: float = 1.2) -> BaseGeometry:
    """One shield's share of the base's rim, counted clockwise from the top."""
    share = 360 / titan.model.shields
    arc = (*titan.pose[:2], 90 - (number + 0.5) * share, share - min(_SHIELD_GAP, share / 3))
    rim = shapely.get_coordinates(wedge(arc, titan.reach + canvas.cm(clear)))[1:-1]
    return shapely.LineString(rim)


def notes_on(model: schema.Model, told: Mapping[str, schema.Condition]) -> list[str]:
    """Its shields, and the damage that the map cannot show."""
    now = condition_of(model, told)
    shields = f"{now.shields} of {model.shields} shields"
    notes = ["generators destroyed" if "generators" in now.destroyed else shields]
    hurt = [part.replace("-", " ") for part in now.damaged if part not in model.places]
    notes += [f"{', '.join(hurt)} damaged"] * bool(hurt)
    if now.destroyed and not model.model:
        notes.append(f"{', '.join(now.destroyed)} destroyed".replace("-", " "))
    notes += [wound.replace("-", " ") for wound in now.wounds]
    return notes + [counted(now.fires, "fire")] * bool(now.fires)
