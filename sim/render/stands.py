"""What tells one stand of infantry from another: its type's initial, and an elite's border."""

from collections.abc import Mapping, Sequence

from sim.render import schema
from sim.render.canvas import Canvas
from sim.render.inks import DARK, GOLD, GREY, WHITE, Ink, Layer, Livery, faded
from sim.render.lettering import Face
from sim.render.page import NOTE
from sim.render.tableau import Standing, inner_circle

_ELITE = " (elite)"
_BORDER = Ink("elites", Layer.MODELS, GOLD, DARK, 0.3)
_BEVEL = Ink("bevels", Layer.MODELS, edge=faded(WHITE, 0.7), width=0.5)
_ECHO = Ink("face-down", Layer.MODELS, "#bff0b4", "#1d6b45", 1.2)
_TYPE = Ink("types", Layer.MODELS, GREY, DARK, key="square")
_ELITE_KEY = _TYPE._replace(edge=GOLD, width=1.8, legend="elite")
_SMALLEST, _LARGEST = 3.5, 24.0


def initials(models: Sequence[schema.Model]) -> dict[str, str]:
    """A letter for each type of stand, or two where another has taken its first."""
    found: dict[str, str] = {}
    for kind in dict.fromkeys(_type_of(model) for model in models if model.is_stand):
        letters = [each for each in kind if each.isascii() and each.isalnum()] or ["X"]
        first = letters[0].upper()
        choices = [first, *(first + each for each in letters[1:]), str(len(found) + 1)]
        found[kind] = next((each for each in choices if each not in found.values()), "?")
    return found


def draw_initials(
    canvas: Canvas, look: Livery, models: Sequence[Standing], letters: Mapping[str, str]
) -> None:
    borders, bevels = [], []
    for stand in (each for each in models if each.model.is_stand and canvas.shows(each.footprint)):
        model, pose = stand
        centre, radius, _ = inner_circle(model)
        sign, at, name = letters[_type_of(model)], pose.at + centre * pose.heading, model.name
        if model.face_down:
            sign = "?"
            canvas.draw(_ECHO, [stand.footprint.buffer(-0.1 * radius)])
        elite = model.type.endswith(_ELITE)
        if elite:
            borders.append(stand.footprint - stand.footprint.buffer(-0.22 * radius))
            name = name.removeprefix("Elite ")
        else:  # or dark stands that touch run together
            bevels.append(stand.footprint.buffer(-0.17 * radius).boundary)
        size = min(radius * canvas.scale * (1.25 if len(sign) == 1 else 0.85), _LARGEST)
        face = Face(size, WHITE if look.dark else look.colour, bold=True)
        if size >= _SMALLEST and canvas.sign(sign, at.real, at.imag, face, "initial"):
            words = NOTE.fitted(name or _type_of(model), 120)
            canvas.explain(_TYPE._replace(legend=words, sign=sign))
    canvas.draw(_BEVEL, bevels)
    canvas.draw(_BORDER, borders, key=_ELITE_KEY)


def _type_of(model: schema.Model) -> str:
    """A model with keywords is from a datasheet, whose id may be nothing like its name."""
    return (model.keywords and model.name) or model.type.removesuffix(_ELITE)
