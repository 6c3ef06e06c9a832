"""Checks a record of Space Marine Battles by following its sequence of play.

At each step it works out what the book calls for next, so an event that is missing, and one that
has no cause, are both faults.
"""

from tests.audit.epic2 import bursts, fire, melee, morale, movement, orders, repairs, victory
from tests.audit.epic2.aiming import wardings
from tests.audit.epic2.reading import Log, LostError
from tests.audit.epic2.setting_up import come_out, set_up

_CHOSEN = ("high", "popped-up", "waaagh")


def audit(header, events, findings):
    conceded = [n for n, event in enumerate(events) if event["event"] == "conceded"]
    log = Log(header, events[: min(conceded, default=None)], findings)
    try:
        set_up(log)
        _turn(log)
        while not victory.is_over(log):
            _turn(log)
        if log.n < len(log.events):
            log.stray("sequence", "nothing follows the end")
    except LostError:
        if conceded and log.n == len(log.events):
            findings.faults.pop()


def _turn(log):
    table, status = log.table, log.table.status
    log.expect("sequence", "turn")
    table.turn += 1
    table.new_turn()
    status["immobilised"], status["halted"] = (
        status.pop("held", set()),
        status.pop("drained", set()),
    )
    for brief in ("howling", "waaagh", "storming"):
        status[brief].clear()

    orders.roll_for_harpoons(log)
    orders.waaagh(log)
    come_out(log, before_combat=False)
    orders.give_orders(log)

    orders.howl(log)
    movement.phase(log)

    for name in bursts.markers_of(table, "wind-blast"):
        bursts.clear_marker(log, name)
    status["wind-pinned"].clear()
    come_out(log, before_combat=True)
    orders.waaagh(log)
    orders.pop_up(log)
    fire.segment(log, first=True)
    status["popped-up"].clear()
    bursts.burst_bombs(log)
    melee.storm(log)
    orders.waaagh(log)
    melee.opening_blows(log)
    melee.fights(log)
    melee.demolish(log)
    fire.segment(log, first=False)
    fire.check_alternation(log)

    repairs.end_phase(log)
    bursts.roll_for_vortices(log)
    orders.waaagh(log)
    morale.end_phase(log)
    orders.appoint_bosses(log)
    victory.claim_objectives(log)
    if not log.comes("points"):
        log.stray("cause", "nothing calls for this: the turn's end is due")
    _check_what_is_shown(log)


def _check_what_is_shown(log):
    """The statuses and wardings that a picture would draw are those that the battle has led to."""
    table = log.table
    log.compare()
    for name in {*table.status, *(name for kind, name in log.shown if kind == "status")}:
        shown = {table.models[each] for each in log.shown.get(("status", name), ())}
        wrong = (shown ^ table.status[name]) - table.lost.keys()
        log.require(name in _CHOSEN or not wrong, "status", f"{name} is wrong for {wrong}")
    shown = sum(bool(pose) for (kind, _), pose in log.shown.items() if kind == "warding")
    due = len(list(wardings(table)))
    log.require(shown == due, "status", f"there are {due} wardings, not {shown}")
