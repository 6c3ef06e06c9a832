"""`measure`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli import terminal
from sim.cli.terminal import Armies, AsJson, OnTable, SetUpSeed, UsageError

if TYPE_CHECKING:
    from sim.engine.measuring import Measurement
    from sim.engine.scenes import Scene


def measure(
    source: Annotated[
        str,
        typer.Argument(
            metavar="SCENE_OR_RECORD",
            help="A scene, record or scenario; examples are `scene`, `epic2/scene`, `wh40k/scene`.",
        ),
    ],
    model: Annotated[
        str | None, typer.Option("--from", metavar="ID", help="The model that looks or fires.")
    ] = None,
    target: Annotated[str | None, typer.Option("--to", metavar="ID", help="Its target.")] = None,
    template: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Lay one of the game's templates, or a burst's diameter."
        ),
    ] = None,
    at: Annotated[
        str | None,
        typer.Option(metavar="X,Y[,FACING]", help="Where to lay it, if not on the target."),
    ] = None,
    nudge: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ID,X,Y[,TURN]", help="Shift a model, or a 40k unit, first, such as B,0,1mm."
        ),
    ] = None,
    turn: Annotated[
        int | None, typer.Option(metavar="N", help="Measure after this turn's moves.")
    ] = None,
    line: Annotated[
        int | None, typer.Option(metavar="N", help="Measure after this line of the record.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Draw the ruling: .png, .svg or .pdf."),
    ] = None,
    table: OnTable = None,
    armies: Armies = None,
    seed: SetUpSeed = 0,
    as_json: AsJson = False,
) -> None:
    """Rule on a shot (--from, --to), a model's view (--from) or a template (--template)."""
    from sim import render, sources

    terminal.announce_compiling()
    terminal.check_outputs([output], [source, table, *(armies or ())])
    if output:
        render.check_format(output)
    showing = tuple(filter(None, (model, target)))
    scene = sources.scene(
        source, turn=turn, line=line, table=table, armies=armies or (), seed=seed, showing=showing
    )
    terminal.warn(scene.table.notes)
    for given in nudge or ():
        name = max((m for m in scene.poses if given.startswith(f"{m},")), key=len, default=None)
        name = name or given.partition(",")[0]
        x, y, degrees = _place("--nudge", shift := given.removeprefix(f"{name},"))
        _warn_of_bare(scene, "--nudge", shift.split(",")[:2])
        scene = scene.nudged(scene.named(name), x, y, degrees or 0)

    model, target = (name and scene.named(name) for name in (model, target))
    answer = _ask(scene, model, target, template, at)
    if template is not None and template not in scene.template_names:
        _warn_of_bare(scene, "--template", [template])
    if output:
        render.save(render.measurement_picture(answer), output)
    if as_json:
        terminal.say_json(answer.to_json())
    else:
        terminal.say(answer)
    if output:
        terminal.aside(f"Wrote {output}")


def _ask(
    scene: "Scene", model: str | None, target: str | None, template: str | None, at: str | None
) -> "Measurement":
    if template is not None:
        if target is not None and at is None:
            return scene.template(template, target, model=model)
        if at is None or target is not None:
            raise UsageError("a --template is laid either --at a point or --to a model")
        x, y, facing = _place("--at", at)
        _warn_of_bare(scene, "--at", at.split(",")[:2])
        return scene.template(template, (x, y), facing=facing, model=model)
    if at is not None:
        raise UsageError("--at says where to lay a --template: name one, such as flame")
    if model is None:
        models = ", ".join(scene.poses) or "none"
        raise UsageError(f"name a model with --from, or a --template. The models are: {models}")
    return scene.view(model) if target is None else scene.shot(model, target)


def _warn_of_bare(scene: "Scene", option: str, lengths: list[str]) -> None:
    from terrain.lengths import is_bare

    if scene.record.header.get("unit") == "in" and (bare := next(filter(is_bare, lengths), None)):
        advice = f"for inches, write {bare.strip()}in"
        terminal.warn([f"A bare number in {option} is centimetres: {advice}."])


def _degrees(text: str) -> float:
    try:
        return float(text.strip(" °"))
    except ValueError:
        hint = "a decimal takes a point here, as in 1.5mm"
        raise ValueError(f"{text!r} comes after X and Y, but is not degrees: {hint}") from None


def _place(option: str, text: str) -> tuple[float, float, float | None]:
    """Two lengths, and perhaps an angle.

    >>> _place("--at", "2in, 5mm"), _place("--at", "1,2,-90")
    ((5.08, 0.5, None), (1.0, 2.0, -90.0))
    """
    from terrain.lengths import centimetres
    from terrain.limits import LONGEST

    parts = text.split(",")
    try:
        if len(parts) not in (2, 3):
            raise ValueError(f"{text!r} is not X,Y or X,Y,DEGREES")
        x, y = map(centimetres, parts[:2])
        degrees = _degrees(parts[2]) if parts[2:] else None
        if not all(abs(number) <= LONGEST for number in (x, y, degrees or 0)):
            raise ValueError(f"{text!r} is far beyond any table")
    except ValueError as error:
        raise UsageError(f"{option}: {error}") from None
    return x, y, degrees
