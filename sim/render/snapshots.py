"""One turn of a battle, or its end."""

from collections import Counter
from os import PathLike

from matplotlib.figure import Figure

from sim.engine.records import Record, as_record
from sim.engine.words import counted, outcome
from sim.render.action import draw_fire, draw_moves, draw_tracks, draw_zones
from sim.render.aids import draw_arcs, draw_chains
from sim.render.buildings import draw_buildings
from sim.render.files import house_style
from sim.render.ground import Ground
from sim.render.incidents import draw_calls, draw_incidents
from sim.render.labels import place_labels
from sim.render.losses import draw_losses
from sim.render.markers import draw_markers
from sim.render.models import Painter
from sim.render.naming import name_models
from sim.render.reading import tableau_of
from sim.render.roster import write_roster
from sim.render.scales import close_map
from sim.render.squads import unit_by_unit
from sim.render.statuses import draw_statuses
from sim.render.tableau import Tableau


@house_style()
def snapshot(
    record: Record | str | PathLike[str],
    turn: int | None = None,
    *,
    chain: bool = False,
    arcs: bool = False,
    ids: bool = False,
) -> Figure:
    """The table when a turn ends, with that turn's moves and shots. Turn 0 is the set-up.

    With no turn it is the last one, over the faint tracks of the whole battle. A large battle is
    labelled by detachment, unless `ids` asks for every model's own.
    """
    record = as_record(record)
    tableau = tableau_of(record, turn)
    ground = Ground.under(tableau)
    painter = Painter(tableau)
    page, scale = ground.fit(painter.usual_size)
    header, named = tableau.header, ids or not tableau.crowded
    page.heading(header.title or header.scenario, _story(tableau), _when(tableau, record))

    canvas, _ = ground.lay(page, ground.whole(scale), scale)
    ground.cast_shadows(canvas)
    # The legend follows the order of drawing: who is there, what they did, and the ground.
    painter.draw(canvas, tableau.models.values())
    lines = draw_statuses(canvas, tableau)
    names, tags = name_models(canvas, painter, tableau, named=named)
    # A hulk is drawn as its Titan's wreck.
    markers = {name: each for name, each in tableau.markers.items() if each.kind != "hulk"}
    solid = draw_markers(canvas, markers, painter.liveries)
    gaps = draw_chains(canvas, tableau) if chain else []
    if arcs:
        draw_arcs(canvas, painter, tableau)
    action = unit_by_unit(tableau) if header.squads else tableau
    if turn is None:
        draw_tracks(canvas, painter, action)
    lines += draw_moves(canvas, painter, action, as_units=bool(header.squads))
    lines += draw_fire(canvas, painter, action)
    solid += draw_incidents(canvas, tableau)
    calls, deviations = draw_calls(canvas, painter, tableau)
    lost, keys = draw_losses(canvas, painter, tableau, named=named)
    damaged = draw_buildings(canvas, painter, tableau)
    draw_zones(canvas, painter, tableau)

    solid += [label.subject for label in names + lost]
    solid += ground.name_pieces(canvas, solid, damaged)[0]
    labels = [*damaged.values(), *names, *tags, *calls, *(lost if named else ()), *gaps]
    missing = place_labels(canvas, labels, solid, lines + 3 * deviations)
    close_map(page, canvas, keys, missing, ground.yardstick)
    write_roster(page, painter, tableau)
    return page.finish()


def _when(tableau: Tableau, record: Record) -> str:
    if not tableau.turn:
        return "Set-up"
    over = any(event["event"] == "ended" for event in record.events)
    return f"Turn {tableau.turn}" + (f" of {record.turns}" if over else "")


def _story(tableau: Tableau) -> str:
    """The result, or else the turn in figures."""
    if ended := tableau.ended:
        winner = ended.winner and tableau.sides.get(ended.winner, ended.winner)
        return ended.text or f"{outcome(winner)}."
    if not tableau.turn:
        size = Ground.under(tableau).size
        return f"{counted(len(tableau.models), 'model')} on a table of {size}."
    hits = sum(shot.hit for shot in tableau.shots)
    news = [
        f"{counted(len(tableau.shots), 'shot')}, of which {hits or 'none'} hit"
        if tableau.shots
        else "No shots"
    ]
    fights = Counter(kind for kind, _ in tableau.incidents)
    counts = {"close assault": fights["assault"], "overrun": fights["overrun"]}
    if tableau.header.squads:
        units = unit_by_unit(tableau)
        news = [counted(len(units.shots), "volley")] if units.shots else news
        counts["charge"] = sum(m.order == "charge" and m.turn == units.turn for m in units.moves)
        counts["fight"] = fights["fight"]
    counts["lobbed shot"] = sum(call.way == "lobbed" for call in tableau.calls)
    counts["missile"] = sum(call.launched and not call.way for call in tableau.calls)
    counts["off-table strike"] = sum(not call.launched for call in tableau.calls)
    news += [counted(number, noun) for noun, number in counts.items() if number]
    lost = counted(tableau.destroyed, "model") if tableau.destroyed else "nothing"
    return f"{'; '.join(news)}; {lost} destroyed."
