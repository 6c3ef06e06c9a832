"""Follows a battle of Warhammer 40,000 round by round, and says who has won."""

from contextlib import suppress

from tests.audit.wh40k import figures, losses, movement, moves, setting_up, targets, uses
from tests.audit.wh40k.log import Log, OverError


def audit(header, events, findings):
    with suppress(OverError):
        log = Log(header, events, findings)
        table, first = log.table, setting_up.set_up(log)
        for turn in range(1, table.setup["turn_limit"] + 1):
            table.turn = turn
            table.expire("round")
            log.expect("sequence", "turn", first_player=first)
            if table.turn == 1:
                uses.at(log, "battle-start")
            for side in (first, table.enemy(first)):
                table.active = side
                _turn(log)
        for model in [each for unit in table.reserves for each in table.living(unit)]:
            losses.destroy(log, model, "never-arrived")
        _check_survivors(log)
        low, high = sorted(table.sides, key=table.victory_points.get)
        _end(log, high if table.victory_points[high] > table.victory_points[low] else None)


def _end(log, winner):
    event = log.expect("victory", "ended")
    log.says(event, "victory", winner=winner, points=log.table.victory_points)
    log.require(log.comes("nothing"), "victory", "the record goes on after the end")
    raise OverError


def _check_survivors(log):
    if len(left := list(filter(log.table.units, log.table.sides))) < 2:
        _end(log, next(iter(left), None))


def _turn(log):
    table = log.table
    for table.phase, play in _PHASES.items():
        log.expect("sequence", "phase", side=table.active, phase=table.phase)
        if table.phase == "command":
            _gain_command_points(log)
        uses.at(log, "start")
        play(log)
        _control(log)
        if uses.at(log, "end"):
            _control(log)
        if table.phase == "command":
            _score(log)
        _check_survivors(log)
        _check_status(log)
        table.expire("phase")
        table.struck.clear()
    _close_ranks(log)
    _control(log, turn_ends=True)
    table.expire("turn")
    table.deeds.clear()
    # As the battle ends, those still in reserve are lost before the survivors are counted.
    if not log.comes("removed", cause="never-arrived"):
        _check_survivors(log)


def _gain_command_points(log):
    table = log.table
    table.expire(table.active)
    table.shocked = {unit for unit in table.shocked if table.side(unit) != table.active}
    table.command_points = {side: had + 1 for side, had in table.command_points.items()}
    event = log.expect("command-points", "command-points")
    log.says(event, "command-points", points=table.command_points)


def _check_status(log):
    """What a picture would show of Battle-shock is so."""
    table = log.table
    log.peek()
    shown = {name for name in log.shown_shocked if not table.models[name].dead}
    due = {model.id for unit in table.shocked for model in table.living(unit)}
    log.require(shown == due, "battle-shock", f"{sorted(shown ^ due)} are wrongly marked")


def _command(log):
    table = log.table
    for unit in table.fielded(table.active):
        if table.strength(unit) < 0.5 and not uses.at(log, "testing", unit):
            losses.take_test(log, unit)


def _selected(log, topic):
    """The units that the player whose turn it is selects in a step, each once."""
    table = log.table
    table.done = set()
    while unit := log.answer(topic, table.active):
        away = {"mover": table.aboard, "reinforce": table.reserves}.get(topic, ())
        ready = unit in table.units(table.active) and (table.standing(unit) or unit in away)
        log.insist(ready and unit not in table.done, "sequence", f"{unit} may not be the {topic}")
        table.done.add(unit)
        yield unit
        _check_survivors(log)


def _movement(log):
    table = log.table
    for unit in _selected(log, "mover"):
        movement.activate(log, unit)
    for unit in {*table.fielded(table.active)} - table.done:
        table.deeds[unit].add("stayed")
    for unit in _selected(log, "reinforce"):
        movement.arrive(log, unit)


def _shooting(log):
    for unit in _selected(log, "shooter"):
        uses.at(log, "selected", unit)
        targets.shoot(log, unit)


def _charge(log):
    for unit in _selected(log, "charger"):
        movement.charge(log, unit)


def _fighters(table, side, first):
    units = [unit for unit in table.fielded(side) if not table.did(unit, "fought")]
    if first:
        units = [
            u for u in units if table.did(u, "charge bonus") or table.all_have(u, "fights first")
        ]
    return [
        u for u in units if table.did(u, "charged") or any(map(table.reached_by, table.standing(u)))
    ]


def _fight(log):
    """In each step the players alternate, from the one whose turn it is not, and cannot pass."""
    table = log.table
    for first in (True, False):
        side = table.enemy(table.active)
        while True:
            unit, table.next_up = table.next_up, None
            units = [unit] if unit else _fighters(table, side, first)
            if not (units := units or _fighters(table, table.enemy(side), first)):
                break
            side = table.side(units[0])
            _fights(
                log, units[0] if len(units) == 1 else log.one_of("fight", "fighter", side, units)
            )
            side = table.enemy(side)


def _fights(log, unit):
    log.table.deeds[unit].add("fought")
    uses.at(log, "selected", unit)
    moves.close_in(log, unit, "pile-in")
    targets.strike(log, unit, log.table.standing(unit))
    moves.close_in(log, unit, "consolidate")
    uses.at(log, "fought", unit)
    _check_survivors(log)


def _close_ranks(log):
    table = log.table
    for unit in table.fielded(table.active) + table.fielded(table.enemy(table.active)):
        while not table.coherent(unit):
            log.findings.line = log.n + 2
            model = table.models.get(log.peek().get("model"))
            log.insist(model in table.standing(unit), "coherency", f"{unit} must lose a model")
            losses.destroy(log, model, "out-of-coherency")
    losses.settle(log)


def _control(log, turn_ends=False):
    """A secured objective stays its side's until the enemy holds it as a turn ends."""
    table = log.table
    for name in table.objectives:
        levels = dict.fromkeys(table.sides, 0)
        for model in (each for each in table.bodies() if table.in_range(each, name)):
            levels[model.side] += figures.control_of(table, model)
        claims = [side for each, side in table.claims if each == name]
        holder = max(levels, key=levels.get) if len({*levels.values()}) > 1 else ["", *claims][-1]
        for side in (each for each in claims if turn_ends and each != holder):
            del table.claims[name, side]
        if holder != table.holders[name]:
            table.holders[name] = holder
            event = log.expect("objectives", "marker", marker=name)
            log.says(event, "objectives", side=holder, levels=levels)


def _score(log):
    table = log.table
    if table.turn > 1 and table.objectives:
        gain = min([*table.holders.values()].count(table.active), 3)
        table.victory_points[table.active] += gain
        log.says(log.expect("victory", "points"), "victory", gain=gain, points=table.victory_points)


_PHASES = {
    "command": _command,
    "movement": _movement,
    "shooting": _shooting,
    "charge": _charge,
    "fight": _fight,
}
