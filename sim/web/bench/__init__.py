"""The routes of Lay out and Measure. The page holds the file's text; the server keeps nothing."""

import copy
import io
from typing import Any, Literal

import tomlkit
from fastapi import APIRouter, Response
from pydantic import BaseModel

from geometry import Pose
from sim.render import measurement_picture
from sim.render.files import house_style
from sim.web.bench import edits, laying, opening, rulers
from sim.web.bench.laying import Selection
from sim.web.bench.layouts import Layout, layout_of
from sim.web.bench.opening import editable
from sim.web.bench.rulers import Ruler
from sim.web.errors import RequestError
from sim.web.replies import is_mistake, reply
from sim.web.sketches import Gesture, Sketch
from sim.web.uploads import Upload, built_in_text, map_named_in, parsed
from terrain.validation import Name

router = APIRouter(prefix="/bench")


class Draft(BaseModel):
    name: Name
    text: str
    held: Selection | None = None
    ruler: Ruler = Ruler()


class Stroke(BaseModel):
    mode: Literal["lay-out", "measure"]
    draft: Draft
    gesture: Gesture = Gesture()


class Opening(BaseModel):
    """A built-in name, a game for a new scene, or a file. A map goes into a `draft`."""

    built_in: str | None = None
    game: str | None = None
    file: Upload | None = None
    draft: Draft | None = None
    map: Upload | None = None


@router.post("/open")
async def open_file(given: Opening) -> Response:
    notes: list[str] = []
    if given.draft and given.map:
        name = given.draft.name
        text, notes = opening.with_map(given.draft.text, name, given.map)
    elif given.file:
        name, text = given.file.name or "upload.toml", given.file.text()
    elif given.built_in:
        name, text = f"{given.built_in.rpartition('/')[2]}.toml", built_in_text(given.built_in)
    elif given.game:
        name, text = "table.toml", opening.new_scene(given.game)
    else:
        raise RequestError("name a built-in scenario or a game, or send a file")
    draft = Draft(name=name, text=text)
    if (needed := map_named_in(parsed(text, name))) is None:
        layout = layout_of(text, name)
        if given.file:
            notes = (
                layout.scenario.warnings() if layout.scenario else list(layout.scene.table.notes)
            )
    return reply({"draft": draft.model_dump(), "needs_map": needed, "notes": notes})


@router.post("/sketch")
async def sketch(stroke: Stroke) -> Response:
    draft, gesture, drawn = stroke.draft, stroke.gesture, Sketch()
    layout = layout_of(draft.text, draft.name)
    draft.held = laying.selected_by(gesture, layout, draft.held)
    if edit := laying.edit_for(gesture, layout, draft.held):
        try:
            layout = _edited(draft, layout, edit, gesture.done)
        except ValueError as error:
            if not is_mistake(error):
                raise
            _show_refused(drawn, layout, draft, gesture, error)
    held = draft.held = draft.held if draft.held and draft.held.is_in(layout) else None
    laying.show_handles(drawn, layout, held)
    if stroke.mode == "measure":
        rulers.change(draft.ruler, gesture)
        rulers.show(drawn, draft.ruler, layout)
        drawn.controls += [laying.nudges(layout, held)] if held else []
    else:
        drawn.hint = "Drag a thing to move it, and its ring to turn it. Lengths take in, mm and ft."
        drawn.controls = laying.controls(layout, held)
    drawn.draft = draft.model_dump()
    return reply(vars(drawn) | {"film": layout.film, "playable": layout.scenario is not None})


@router.post("/picture")
async def picture(draft: Draft) -> Response:
    figure = measurement_picture(rulers.measured(draft.ruler, layout_of(draft.text, draft.name)))
    with house_style():
        figure.savefig(image := io.BytesIO(), format="png", dpi=150)
    return Response(image.getvalue(), media_type="image/png")


def _edited(draft: Draft, layout: Layout, edit: laying.Edit, done: bool) -> Layout:
    """The draft changes only if the file would still be sound."""
    if not done:  # the text is slow to rewrite, and can wait for the drop
        edit(data := copy.deepcopy(layout.data))
        return Layout(data, draft.name)
    file: Any = editable(draft.text, draft.name)
    outcome = edit(file)
    edited = layout_of(text := tomlkit.dumps(file), draft.name)
    draft.text, draft.held = text, outcome if isinstance(outcome, Selection) else draft.held
    return edited


def _show_refused(
    drawn: Sketch, layout: Layout, draft: Draft, gesture: Gesture, error: ValueError
) -> None:
    fault = str(error).removeprefix(f"{draft.name}: ")
    drawn.notice = {"style": "refused", "rule": "That will not do", "fault": fault}
    held = draft.held
    if held and not gesture.done and (to := laying.wanted_pose(gesture, layout, held)):
        was, standing = edits.pose_of(layout, held.kind, held.name), layout.standing
        shape = standing.piece(held.name) if held.kind == "piece" else standing.body(held.name)
        centred = Pose(-was.x, -was.y).place(shape)
        drawn.mark("piece faulty", to.turned(-was.facing).place(centred))
