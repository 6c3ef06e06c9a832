"""A hit on a Titan or Gargant: shields, location and save ("Hit Location", "Power Fields")."""

from collections.abc import Sequence

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, one_of
from sim.games.epic2 import casualties
from sim.games.epic2.field import Field
from sim.games.epic2.forces import Unit
from sim.games.epic2.saves import Attack
from sim.games.epic2.state import State
from sim.games.epic2.titans import gargant_tables, tables
from sim.games.epic2.titans.grids import Grid, Square, aspect_of

# What each face of the two aim dice adds: to the row, and to the column.
_DOWN, _RIGHT = {1: 1, 6: -1}, {1: -1, 6: 1}


def grid_facing(field: Field, titan: Unit, origin: complex | None) -> Grid:
    return titan.troop.grids[aspect_of(field.poses[titan.id], origin)]


def is_shielded(state: State, clerk: Clerk, titan: Unit, attack: Attack) -> bool:
    """Whether a shield takes the hit. A Gargant's fields flicker, and let it through on a 6."""
    if not state.conditions[titan.id].shields:
        return False
    if titan.troop.gargant:
        through = (die := clerk.roll()) == 6
        how = "slips through" if through else "is stopped by"
        text = f"A hit {how} the power fields of {titan} ({die})."
        state.tell(clerk, "flickered", model=titan.id, dice=[die], through=through, text=text)
        if through:
            return False
    elif state.forces.data.options.shields_need_modifier and attack.save >= 0:
        state.tell(clerk, "unharmed", model=titan.id, text=f"The shields of {titan} shrug it off.")
        return True
    drop_shields(state, clerk, titan, 1)
    return True


def drop_shields(state: State, clerk: Clerk, titan: Unit, count: int | None = None) -> None:
    was = state.conditions[titan.id]
    left = 0 if count is None else max(was.shields - count, 0)
    if left != was.shields:
        what = "power field" if titan.troop.gargant else "void shield"
        text = f"{titan} has {left or 'no'} {what}{'s' * (left != 1)} left."
        state.tell_condition(clerk, titan, was._replace(shields=left), text=text)


def pick(side: str, topic: str, titan: Unit, squares: Sequence[Square]) -> Asking[Square]:
    return one_of(side, topic, titan.id, squares, "Hit Location")


def locate(
    state: State, clerk: Clerk, titan: Unit, grid: Grid, aim: Square, rolls: int = 1
) -> Square | None:
    """Roll the aim dice. On the first, 1 is down and 6 up; on the second, 1 left and 6 right.

    Two `rolls` are added together, so the second can bring a shot back onto the Titan.
    """
    dice = clerk.rolls(2 * rolls)
    row = aim.row + sum(_DOWN.get(die, 0) for die in dice[::2])
    square = grid.at(row, aim.column + sum(_RIGHT.get(die, 0) for die in dice[1::2]))
    if square and square.part == aim.part:
        text = f"It strikes the {square} of {titan}."
    else:
        where = f"strikes the {square}" if square else "goes wide"
        text = f"Aimed at the {aim} of {titan}, it {where}."
    state.tell(clerk, "located", model=titan.id, aim=aim, dice=dice, square=square, text=text)
    return square


def pierces(state: State, clerk: Clerk, titan: Unit, save: int, attack: Attack) -> bool:
    return not casualties.roll_save(state, clerk, titan, save - attack.save)


def strike(
    state: State,
    clerk: Clerk,
    titan: Unit,
    attack: Attack,
    aim: Square | None = None,
    rolls: int = 1,
) -> None:
    """A hit that is past the shields. A template has no `aim`, and goes for the centre."""
    grid = grid_facing(state, titan, attack.origin)
    square = locate(state, clerk, titan, grid, aim or grid.centre, rolls)
    if square and pierces(state, clerk, titan, grid.saves[square], attack):
        wound(state, clerk, titan, attack.by, square.part, attack.damage)


def wound(
    state: State, clerk: Clerk, titan: Unit, by: Unit | None, part: str, modifier: int | None = 0
) -> None:
    """One roll on a part's damage table; or, with no modifier, the worst that it has."""
    if titan.id in state.poses:
        table = gargant_tables if titan.troop.gargant else tables
        table.wound(state, clerk, titan, by, part, modifier)
