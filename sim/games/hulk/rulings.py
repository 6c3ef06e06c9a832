"""The ruling on a shot, which the rules, the commanders and `measure` all read."""

from sim.engine.errors import IllegalAnswerError
from sim.engine.rulings import Ruling, Verdict
from sim.engine.words import counted
from sim.games.hulk import sight
from sim.games.hulk.board import spread
from sim.games.hulk.schema import Weapon
from sim.games.hulk.squares import AHEAD, SIDE, Square, beside, centre, distance
from sim.games.hulk.state import Field, Piece

OVERWATCH, FULL_AUTO, ON_THE_MOVE = "overwatch", "full-auto", "on-the-move"
_MOST_SUSTAINED = 4


def reach_of(weapon: Weapon, mode: str | None) -> int | None:
    return weapon.overwatch_range if mode == OVERWATCH else weapon.range


def kill_chance(dice: int, needs: int) -> float:
    """That the highest of some dice makes a score.

    >>> round(36 * kill_chance(2, 6))
    11
    """
    return 1 - (max(needs - 1, 0) / 6) ** dice


def rule_on(
    field: Field, firer: Piece, target: str, square: Square, mode: str | None = None
) -> Ruling:
    """Only an aimed shot, whose mode is None, has the benefit of sustained fire."""
    weapon, table = firer.weapon, field.board.table
    assert weapon is not None
    reach = reach_of(weapon, mode)
    verdict = sight.verdict(field, firer, square, reach)
    blockers = sight.obstacle(field, firer.square, square, shot=True)
    missed, times = firer.missed
    bonus = min(times, _MOST_SUSTAINED) if mode is None and missed == target else 0
    score = weapon.full_auto.kills_on if weapon.full_auto and mode == FULL_AUTO else weapon.kills_on
    needs = max(score - bonus, 1) if verdict is Verdict.EXPOSED else None
    ends, squares = (centre(firer.square), centre(square)), distance(firer.square, square)
    # The arc opens from the back of the square, and so takes in the squares along its edges.
    (x, y), (dx, dy) = ends[0], AHEAD[firer.facing]
    return Ruling(
        model=firer.id,
        target=target,
        weapon=firer.card.weapon,
        mount=firer.card.weapon,
        mode=mode,
        verdict=verdict,
        muzzle=ends[:1],
        arc=(x - dx * SIDE / 2, y - dy * SIDE / 2, firer.facing, 90),
        range=squares * SIDE,
        nearest=ends,
        bands=(max(table.width, table.depth) if reach is None else reach * SIDE,),
        band=0 if reach is None or squares <= reach else None,
        line=None if blockers else ends,
        hidden=None,
        in_the_way=tuple(sight.name_of(field, each) for each in blockers),
        modifiers={"sustained fire": bonus} if bonus else {},
        needs=needs,
        kill=0.0 if needs is None else kill_chance(weapon.dice, needs),
    )


def check_aim(field: Field, firer: Piece, square: Square) -> None:
    """Raise unless a square is in a weapon's arc, range and sight, and a flamer may aim at it."""
    weapon, floor = firer.weapon, field.board.floor
    assert weapon is not None
    match sight.verdict(field, firer, square, weapon.range):
        case Verdict.OUT_OF_ARC:
            raise IllegalAnswerError("Firing Arc", f"{square} is outside {firer.id}'s 90° arc")
        case Verdict.OUT_OF_RANGE:
            away = counted(distance(firer.square, square), "square")
            raise IllegalAnswerError("Firing Arc", f"{square} is {away} off, limit {weapon.range}")
        case Verdict.BLOCKED:
            blockers = sight.obstacle(field, firer.square, square, shot=True)
            names = " and ".join(sight.name_of(field, each) for each in blockers)
            raise IllegalAnswerError("Line of Sight", f"the shot is blocked by {names}")
    if weapon.flames and field.solid(square):
        raise IllegalAnswerError("Flamers", f"{square} holds {field.filling(square)}")
    if weapon.flames and floor[square] == floor[firer.square]:
        raise IllegalAnswerError("Flamers", f"{square} is in {firer.id}'s own section")


def blaze(field: Field, aim: Square) -> list[Square]:
    """The squares that flames fill: those of one section, up to any closed door."""
    floor = field.board.floor

    def onward(square: Square) -> list[Square]:
        return [s for s in beside(square) if floor.get(s) == floor[aim] and s not in field.closed]

    return list(spread([aim], onward))


def aims(field: Field, piece: Piece) -> list[Square]:
    """For each blaze that a flamer could start, the nearest square to aim at."""
    floor, reach = field.board.floor, piece.reach
    squares = [s for s in floor if floor[s] != floor[piece.square] and s not in field.closed]
    found: list[Square] = []
    covered: set[Square] = set()
    in_sight = (square for square in squares if sight.can_hit(field, piece, square, reach))
    for square in sorted(in_sight, key=lambda each: distance(piece.square, each)):
        if square not in covered:
            found.append(square)
            covered.update(blaze(field, square))
    return found
