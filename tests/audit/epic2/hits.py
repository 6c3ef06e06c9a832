"""What one hit does: a save for most, and shields, aim dice and a grid for a Titan."""

from tests.audit.epic2.damage import wound
from tests.audit.epic2.losses import Attack, aspect, destroy, save_against, saves

_SWAPPED = {"left": "right", "right": "left"}


def hit(log, attack, target, *, aimed=False, past_shields=False):
    if target in log.table.lost:
        return
    if not target.giant:
        if not saves(log, target, save_against(log.table, target, attack)):
            destroy(log, target, attack.cause)
    elif past_shields or not is_shielded(log, target, attack):
        strike(log, attack, target, aimed)


def strike(log, attack, titan, aimed, rolls=1):
    square = locate(log, titan, attack.origin, aimed, rolls)
    if square and not saves(log, titan, square[1] - attack.save):
        wound(log, titan, square[0], attack.damage)
    settle(log)


def settle(log):
    """An explosion hits all in its reach, whose saves are not modified."""
    while log.table.blasted:
        model, origin = log.table.blasted.pop(0)
        hit(log, Attack(0, origin, cause="blasted", flanks=False), model)


def is_shielded(log, titan, attack):
    condition = log.table.conditions[titan]
    if not condition.shields:
        return False
    if titan.gargant:
        event = log.expect("shields", "flickered", model=titan)
        log.same("shields", event, through=log.dice(event, 1) == 6)
        if event["through"]:
            return False
    elif log.table.setup["options"]["shields_need_modifier"] and attack.save >= 0:
        return log.expect("shields", "unharmed", model=titan)
    condition.shields -= 1
    return True


def grid_of(titan, side):
    """The part and save of each square, from the top left. The left side mirrors the right."""
    rows = [row.split() for row in titan.hull["side" if side in _SWAPPED else side]]
    grid = {}
    for down, row in enumerate(rows, 1):
        for across, cell in enumerate(row[:: -1 if side == "left" else 1], 1):
            part, _, save = cell.partition(":")
            hand, _, rest = part.partition("-")
            if side == "left" and hand in _SWAPPED:
                part = f"{_SWAPPED[hand]}-{rest}"
            if save:
                grid[down, across] = part, _save_of(titan, part, int(save))
    return grid


def _save_of(titan, part, printed):
    rules = titan.weapons.get(part, {}).get("rules", ())
    if "fire-control" in rules:
        return 3
    return 2 if "replaces-head" in rules else printed + ("weakens-head" in rules)


def facing(table, titan, origin):
    return grid_of(titan, aspect(table, titan, origin))


def locate(log, titan, origin, aimed, rolls=1):
    """The part and save of the square that is struck, if any. A template aims for the middle."""
    grid, event = facing(log.table, titan, origin), log.expect("location", "located", model=titan)
    down, across, part = event["aim"]
    rows = titan.hull["front"]
    middle = (len(rows) + 1) // 2, (len(rows[0].split()) + 1) // 2
    fair = grid.get((down, across), [None])[0] == part and (aimed or (down, across) == middle)
    log.require(fair, "location", f"it may not aim at {event['aim']}")
    log.dice(event, 2 * rolls)
    first, second = event["dice"][::2], event["dice"][1::2]
    place = down + first.count(1) - first.count(6), across + second.count(6) - second.count(1)
    square = grid.get(place)
    log.same("location", event, square=square and [*place, square[0]])
    return square
