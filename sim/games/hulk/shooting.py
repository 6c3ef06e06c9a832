"""Ranged Combat."""

import shapely

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking
from sim.engine.rulings import Ruling
from sim.engine.words import listed
from sim.games.hulk import blips, movement, sight
from sim.games.hulk.casualties import kill, mark
from sim.games.hulk.rulings import FULL_AUTO, ON_THE_MOVE, OVERWATCH, blaze, rule_on
from sim.games.hulk.schema import MARINES, Weapon
from sim.games.hulk.squares import Square, around, centre, outline_of, pose_on
from sim.games.hulk.state import Field, Piece, State

_BLAST_KILLS_MARINES, _BLAST_KILLS_OTHERS = 5, 4
_HOW = {
    None: "",
    ON_THE_MOVE: " on the move",
    OVERWATCH: " on overwatch",
    FULL_AUTO: " on full auto",
}


def _weapon(piece: Piece) -> Weapon:
    assert piece.weapon is not None
    return piece.weapon


def square_of(field: Field, target: str) -> Square:
    return field.board.doors.get(target) or field.pieces[target].square


def shoot(state: State, clerk: Clerk, firer: Piece, target: str) -> None:
    """An aimed shot, or the free one that follows a move."""
    square, mode = square_of(state, target), ON_THE_MOVE if firer.just_moved else None
    spend(state, clerk, firer.id, 1)
    dice, hit = _roll(state, clerk, firer, rule_on(state, firer, target, square, mode), square)
    if not (hit or mode):
        times = firer.missed[1] if firer.missed[0] == target else 0
        state.change(firer.id, missed=(target, times + 1))
    _check_explosion(state, clerk, firer.id, [dice])


def on_watch_over(field: Field, square: Square) -> list[Piece]:
    """The Marines whose overwatch would fire at an enemy there."""
    return [
        marine
        for marine in field.marines
        if marine.stance == "overwatch" and not marine.jammed and marine.ammunition != 0
        if sight.can_hit(field, marine, square, _weapon(marine).overwatch_range)
    ]


def overwatch(state: State, clerk: Clerk, target: Piece) -> None:
    """All who can fire do so at once, even if the first of them kills."""
    firers = [
        (marine, rule_on(state, marine, target.id, target.square, OVERWATCH))
        for marine in on_watch_over(state, target.square)
    ]
    thrown = []
    for firer, ruling in firers:
        spend(state, clerk, firer.id, 1)
        thrown.append(_roll(state, clerk, firer, ruling, target.square)[0])
    for (firer, _), dice in zip(firers, thrown, strict=True):
        if firer.id in state.pieces and _weapon(firer).jams and len({*dice}) < len(dice):
            mark(state, clerk, firer.id, f"{firer.id}'s {_weapon(firer).name} jams.", jammed=True)
        _check_explosion(state, clerk, firer.id, [dice])


def in_the_sweep(field: Field, firer: Piece) -> list[tuple[str, Square]]:
    """Every piece and closed door in arc and sight."""
    doors = {field.board.door_at[square]: square for square in sorted(field.closed)}
    things = {piece.id: piece.square for piece in field.pieces.values() if not piece.entry} | doors
    return [each for each in things.items() if sight.can_hit(field, firer, each[1], firer.reach)]


def full_auto(state: State, clerk: Clerk, firer: Piece) -> Asking[None]:
    """It sweeps again for as long as anything is destroyed."""
    burst, thrown, again = _weapon(firer).full_auto, [], True
    assert burst is not None
    spend(state, clerk, firer.id, burst.ammunition)
    while again:
        aims = [
            (rule_on(state, firer, *each, FULL_AUTO), each[1])
            for each in in_the_sweep(state, firer)
        ]
        rolls = [_roll(state, clerk, firer, ruling, square) for ruling, square in aims]
        thrown += [dice for dice, _ in rolls]
        again = any(hit for _, hit in rolls)
        while blip := blips.first_seen(state):
            yield from blips.convert(state, clerk, blip, seen=True)
    _check_explosion(state, clerk, firer.id, thrown)


def _roll(
    state: State, clerk: Clerk, firer: Piece, ruling: Ruling, square: Square
) -> tuple[list[int], bool]:
    """The highest die decides. Returns the dice, and whether they kill."""
    assert ruling.needs is not None
    dice, door = clerk.rolls(_weapon(firer).dice), square in state.closed
    hits = sum(die >= ruling.needs for die in dice)
    what = f"the door at {square}" if door else ruling.target
    text = (
        f"{firer.id} fires at {what}{_HOW[ruling.mode]}, needs {ruling.needs}+,"
        f" rolls {listed(dice)}: {'a hit' if hits else 'a miss'}."
    )
    told = {"snap": ruling.mode == OVERWATCH, "dice": dice, "hits": hits, "text": text}
    clerk.write("bombarded" if door else "fired", state.turn, **ruling.to_json(), **told)
    if hits and door:
        movement.break_door(state, clerk, firer.id, square)
    elif hits and ruling.target in state.pieces:
        kill(state, clerk, ruling.target, firer.id, "shot")
    return dice, bool(hits)


def spend(state: State, clerk: Clerk, name: str, rounds: int) -> None:
    firer = state.change(name, shots=state.pieces[name].shots + rounds)
    if firer.ammunition is not None:
        show_ammunition(state, clerk, state.change(name, ammunition=firer.ammunition - rounds))


def reload(state: State, clerk: Clerk, firer: Piece) -> None:
    firer = state.change(firer.id, ammunition=_weapon(firer).ammunition, reloads=firer.reloads - 1)
    show_ammunition(state, clerk, firer, text=f"{firer.id} reloads.")


def show_ammunition(state: State, clerk: Clerk, piece: Piece, **told: str) -> None:
    unhurt = {"shields": 0, "damaged": [], "destroyed": [], "spent": []}
    left = {"ammunition": piece.ammunition, "reloads": piece.reloads}
    clerk.write("condition", state.turn, model=piece.id, **unhurt, **left, **told)


def _check_explosion(state: State, clerk: Clerk, name: str, thrown: list[list[int]]) -> None:
    firer = state.pieces.get(name)
    if not firer or (safe := _weapon(firer).explodes_after) is None or firer.shots <= safe:
        return
    if not any(dice[1:] and len({*dice}) == 1 for dice in thrown):
        return
    text = f"{name}'s {_weapon(firer).name} explodes."
    clerk.write("exploded", state.turn, model=name, text=text)
    kill(state, clerk, name, name, "blasted")
    for square in around(firer.square):
        if (piece := state.piece_on(square)) and movement.adjoins(state, firer.square, square):
            needs = _BLAST_KILLS_MARINES if piece.is_marine else _BLAST_KILLS_OTHERS
            _strike(state, clerk, firer, piece.id, clerk.rolls(1), needs, "blasted")


def _strike(
    state: State, clerk: Clerk, firer: Piece, target: str, dice: list[int], needs: int, cause: str
) -> None:
    hits, where = int(max(dice) >= needs), "flames" if cause == "burnt" else "blast"
    text = f"{target} is in the {where}, and dies on {needs}+: {listed(dice)}."
    who = {"model": firer.id, "weapon": firer.card.weapon, "target": target}
    clerk.write("struck", state.turn, **who, needs=needs, dice=dice, hits=hits, text=text)
    if hits:
        kill(state, clerk, target, firer.id, cause)


def flame(state: State, clerk: Clerk, firer: Piece, aim: Square) -> None:
    weapon = _weapon(firer)
    for name in _ignite(state, clerk, firer, aim, f"{firer.id} fires its flamer at {aim}."):
        _strike(state, clerk, firer, name, clerk.rolls(weapon.dice), weapon.kills_on, "burnt")


def self_destruct(state: State, clerk: Clerk, firer: Piece) -> None:
    for name in _ignite(state, clerk, firer, firer.square, f"{firer.id} blows up its flamer."):
        kill(state, clerk, name, firer.id, "burnt")


def _ignite(state: State, clerk: Clerk, firer: Piece, aim: Square, text: str) -> list[str]:
    """Set a section alight, and return the pieces in it."""
    spend(state, clerk, firer.id, 1)
    squares, name = blaze(state, aim), f"flames-{state.turn}-{len(state.fires) + 1}"
    state.burning, state.fires = state.burning.union(squares), (*state.fires, name)
    under = [state.at[square] for square in squares if square in state.at]
    who = {"model": firer.id, "weapon": firer.card.weapon, "template": "flames"}
    shape = shown(squares)
    clerk.write("template", state.turn, **who, **shape, under=under, text=text)
    clerk.write("marker", state.turn, marker=name, kind="flames", side=MARINES, **shape)
    return under


def shown(squares: list[Square]) -> dict[str, object]:
    """Flames as a record holds them, about the first of their squares."""
    rim = shapely.get_coordinates(outline_of(squares).exterior)[:-1] - centre(squares[0])
    return {
        "pose": pose_on(squares[0], 0),
        "outline": rim.tolist(),
        "radius": 0,
        "squares": squares,
    }
