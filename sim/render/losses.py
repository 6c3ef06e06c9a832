"""Wrecks, fallen stands, and models that have left."""

import shapely

from geometry import Pose
from sim.render.canvas import Canvas
from sim.render.inks import DASHED, FIRE, GREY, WHITE, Ink, Layer, faded
from sim.render.labels import Label
from sim.render.models import Painter
from sim.render.outlines import MARKS, polygon
from sim.render.page import Key
from sim.render.tableau import Loss, Standing, Tableau

_BLAZE = Ink(
    "blazes", Layer.TEMPLATES, faded(FIRE, 0.75), legend="destroyed this turn", key="blast"
)
_GONE = Ink("gone", Layer.WRECKS, faded(GREY, 0.2), GREY, 0.8, DASHED)
_FLAG = Ink("white-flags", Layer.WRECKS, WHITE, GREY, 0.6, key="banner")
_FALLEN = Ink("fallen", Layer.FALLEN, faded(GREY, 0.42), legend="stand lost earlier", key="cross")
_SLAIN = Ink("slain", Layer.WRECKS, GREY, WHITE, 0.3, legend="slain this turn", key="cross")
_SLAIN_BASE = Ink("slain-bases", Layer.FALLEN, faded(FIRE, 0.33), faded(FIRE, 0.8), 0.5)
_HULK = Ink("hulks", Layer.FALLEN, faded(GREY, 0.1), faded(GREY, 0.4), 0.5, legend="earlier wreck")


def draw_losses(
    canvas: Canvas, painter: Painter, tableau: Tableau, *, named: bool
) -> tuple[list[Label], list[Key]]:
    """Unless models are `named` one by one, earlier wrecks fade."""
    destroyed = [loss for loss in tableau.losses if loss.fate == "destroyed"]
    wrecks: list[Loss] = []
    slain: list[Standing] = []
    past, hulks = [], {each.track[-1] for each in tableau.markers.values() if each.kind == "hulk"}
    for loss in destroyed:
        model, place = loss.standing.model, loss.standing.pose[:2]
        # A Titan leaves a hulk, or nothing.
        lies = place in hulks if model.is_titan else named and not model.is_stand
        if loss.turn == tableau.turn and model.is_stand and tableau.header.squads:
            slain.append(loss.standing)
        elif loss.turn == tableau.turn or lies:
            wrecks.append(loss)
        else:
            past.append(loss.standing)
    for look, own in painter.by_side(past):
        shells = [each.footprint for each in own if not each.model.is_stand]
        canvas.draw(_HULK, shells)
        crosses = [Pose(*each.pose[:2]) for each in own]
        key = _FALLEN._replace(legend="slain earlier") if tableau.header.squads else _FALLEN
        key = key if len(shells) < len(own) else _FALLEN._replace(legend="")
        canvas.mark(look.tint(_FALLEN), crosses, 2.8, key=key)

    # So many fall in a squad's turn that a blaze for each would hide the living.
    for look, own in painter.by_side(slain):
        canvas.draw(_SLAIN_BASE, [each.footprint for each in own])
        canvas.mark(look.tint(_SLAIN), [Pose(*each.pose[:2]) for each in own], 4.6, key=_SLAIN)
    # A model that has since driven onto the spot must not seem to be the one that blew up.
    living = shapely.union_all([each.footprint for each in tableau.models.values()])
    blasts = [
        polygon(
            MARKS["blast"],
            lost.pose,
            (1 if lost.model.is_stand else 1.2) * lost.reach + canvas.cm(2.5),
        )
        for lost, turn, _ in wrecks
        if turn == tableau.turn and (lost.footprint & living).area <= lost.footprint.area / 3
    ]
    canvas.draw(_BLAZE, blasts)
    painter.draw_wrecks(canvas, [loss.standing for loss in wrecks])
    labels = [painter.label(lost, f"†{turn}", quiet=True) for lost, turn, _ in reversed(wrecks)]

    left = [
        loss for loss in tableau.losses if loss.turn == tableau.turn and loss.fate != "destroyed"
    ]
    for fate in dict.fromkeys(loss.fate for loss in left):
        for look, own in painter.by_side(loss.standing for loss in left if loss.fate == fate):
            key = _GONE._replace(legend=fate)
            if fate == "routed":
                key = _FLAG._replace(legend=fate)
                canvas.mark(look.tint(_FLAG), [Pose(*each.pose[:2]) for each in own], 4.4, key=key)
            canvas.draw(look.tint(_GONE), [each.footprint for each in own], key=key)
    labels += [painter.label(loss.standing, quiet=True) for loss in left]

    shown = [loss.standing.model.side for loss in wrecks if canvas.shows(loss.standing.footprint)]
    keys = [painter.key(side, "wreck, † turn lost", wreck=True) for side in shown[:1] if named]
    return labels, keys
