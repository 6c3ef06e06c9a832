"""Saves, losses and falling buildings. Nothing else takes a model off the table."""

from typing import NamedTuple

from tests.audit.epic2.ground import put_down
from tests.audit.epic2.models import SLACK
from tests.audit.shapes import heading


class Attack(NamedTuple):
    save: int = 0
    origin: complex | None = None
    """With none, it counts as from the front."""
    damage: int = 0
    cause: str = "shot"
    flanks: bool = True


def aspect(table, model, origin):
    """The quarter that an attack comes from. On a diagonal the target gets the better."""
    if origin is None:
        return "front"
    spoke = (origin - table.bodies[model].at) / heading(table.poses[model][2])
    if spoke.real >= abs(spoke.imag) - 1e-4:
        return "front"
    if -spoke.real > abs(spoke.imag) + 1e-4:
        return "rear"
    return "left" if spoke.imag > 0 else "right"


def save_against(table, model, attack):
    """The best of its armour, a bunker's or stronghold's walls, and a fixed save."""
    armour = model.troop.save
    if armour and attack.flanks and not (model.infantry or "all-round-armour" in model.can):
        armour += {"front": 0, "rear": 2}.get(aspect(table, model, attack.origin), 1)
    walls = [
        piece.ground.shelter
        for piece in table.stands_in(model)
        if piece.ground.shelter
        if piece.ground.holds or piece.body.core.buffer(1e-4).covers(table.body(model).solid())
    ]
    saves = [save - attack.save for save in (armour, *walls) if save]
    return min([*saves, *filter(None, [model.troop.fixed_save])], default=None)


def saves(log, model, needs):
    if needs is None or needs > 6:
        return False
    event = log.expect("save", "save", model=model, needs=needs)
    log.same("save", event, saved=max(log.dice(event, int(needs > 1)), 1) >= needs)
    log.counts["saves"] += 1
    return event["saved"]


def is_spared(log, model):
    """The Waaagh! keeps Ghazghkull from harm, and Ulrik may save a stand within 15 cm."""
    if log.table.has(model, "waaagh"):
        return log.expect("aura", "unharmed", model=model)
    if not log.table.near_ulrik(model):
        return False
    event = log.expect("aura", "tended", model=model, needs=5)
    log.same("aura", event, saved=log.dice(event, 1) >= 5)
    return event["saved"]


def destroy(log, model, cause):
    """Whether it is gone."""
    if model not in log.table.lost and not is_spared(log, model):
        remove(log, model, cause)
    return model in log.table.lost


def remove(log, model, cause):
    table = log.table
    log.expect("loss", "removed", model=model, cause=cause, destroyed=True)
    riders, wreck = table.passengers(model), table.bodies.get(model)
    lucky = [
        rider
        for rider in ([] if model.giant else riders)
        if cause == "routed" or saves(log, rider, rider.save) or is_spared(log, rider)
    ]
    log.counts["losses"] += 1
    table.lift(model)
    table.lost[model] = table.turn
    for models in table.status.values():
        models.discard(model)
    for rider in log.in_turn(riders, "model"):
        if rider in lucky and (event := log.maybe("placed", model=rider.id)):
            put_down(log, rider, event["pose"])
            close = abs(table.bodies[rider].at - wreck.at) <= 6 + SLACK
            log.require(close, "transport", f"{rider} gets out far from {model}")
        else:
            log.counts["passengers lost for want of room, on trust"] += rider in lucky
            remove(log, rider, "with-transport")


def leave_out(log, event):
    """Models for which there is no room count as lost."""
    for name in event.get("models", ()):
        log.table.lost[log.table.models[name]] = log.table.turn
        log.counts["models left out for want of room, on trust"] += 1


def batter(log, piece, modifier):
    if save := log.table.pieces[piece.id].ground.save:
        event = log.expect("building", "battered", building=piece, needs=save - modifier)
        log.same("building", event, saved=log.dice(event, 2) >= save - modifier)
        if not event["saved"]:
            collapse(log, piece)


def collapse(log, piece):
    table = log.table
    if not table.pieces[piece.id].ground.save:
        return
    inside = [m for m in table.poses if not table.has(m, "high") and piece.holds(table.body(m).at)]
    rubble = log.expect("building", "terrain")["feature"]
    log.same("building", rubble | {"event": "terrain"}, id=piece.id, kind="rubble")
    table.build(rubble)
    for model in sorted(inside, key=list(table.models.values()).index):
        if "emplaced" in model.can or not saves(log, model, model.save):
            destroy(log, model, "buried")
