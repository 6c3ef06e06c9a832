"""Titans that go out of control, and their random fire ("Mind Impulse Units")."""

from collections.abc import Iterator

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, one_of
from sim.engine.errors import IllegalAnswerError
from sim.games.epic1 import shooting, templates
from sim.games.epic1.armoury import Gun
from sim.games.epic1.forces import Unit
from sim.games.epic1.rulings import Target, rule
from sim.games.epic1.state import State
from sim.games.epic1.targeting import guns_of
from sim.games.epic1.terms import Status
from sim.games.epic1.titans import clinches, crews, missiles
from sim.games.epic1.titans.chassis import Part
from sim.games.epic1.titans.crews import Throw
from sim.games.epic1.titans.missiles import Launch

RULE = "Mind Impulse Units"
_EQUALLY_CLOSE = 0.05
_LAPSES = {4: Status.STALLED, 5: Status.STALLED, 6: Status.BERSERK}
_NEWS = {Status.STALLED: "it does nothing", Status.BERSERK: "it runs wild", None: "it obeys"}


def roll_for_control(state: State, clerk: Clerk) -> Asking[None]:
    """At the start of the movement and the combat phase, for damaged mind impulse units."""
    state.rooted = state.having(Status.STALLED)
    state.tell_status(clerk, Status.STALLED, ())
    state.tell_status(clerk, Status.BERSERK, ())
    for titan in state.active_titans():
        if Part.MIND in state.titans[titan.id].damaged:
            die = yield from crews.roll(state, clerk, Throw("control", min(_LAPSES), low=titan))
            status = _LAPSES.get(die)
            text = f"{titan.id} rolls {die} for its mind impulse units: {_NEWS[status]}."
            clerk.write("control", state.turn, model=titan.id, dice=[die], text=text)
            if status:
                state.add_status(clerk, status, titan.id)


def random_fire(state: State, clerk: Clerk, titan: Unit) -> Asking[None]:
    """Every weapon that bears fires at the closest model that any bears on, friend or foe.

    Among models that are equally close, the enemy picks for the weapons of each location.
    """
    closest, enemy = _closest(state, titan), state.forces.enemy(titan.side)
    settings = (gun.fire.plasma for shots in closest.values() for gun, _ in shots)
    setting = next(filter(None, settings), None)
    by_location: dict[str, dict[str, list[tuple[Gun, Target]]]] = {}
    for model, shots in closest.items():
        for gun, aim in shots:
            if gun.fire.plasma in (None, setting):
                choices = by_location.setdefault(gun.mount.location, {})
                choices.setdefault(model, []).append((gun, aim))
    aimed: dict[str, tuple[Gun, Target]] = {}
    launches = []
    for choices in by_location.values():
        target = yield from one_of(enemy, "wild-fire", titan.id, list(choices), RULE)
        for gun, aim in choices[target]:
            if gun.mount.missile:
                launches.append((gun, Launch(target)))
            else:
                aimed.setdefault(gun.mount.id, (gun, aim))
    yield from shooting.loose(state, clerk, titan, list(aimed.values()), snap=False)
    yield from missiles.launch_all(state, clerk, titan, launches, snap=False)


def _closest(state: State, titan: Unit) -> dict[str, list[tuple[Gun, Target]]]:
    """The nearest models on which anything bears, each with the shots at it."""
    foes, engaged = clinches.fair_game(state, titan)
    others = foes if engaged else [state.forces.units[m] for m in state.poses if m != titan.id]
    shots = {unit.id: list(_shots_at(state, titan, unit)) for unit in others}
    pose = state.poses[titan.id]
    gaps = {u.id: state.board.gap(titan.figure, pose, u.figure) for u in others if shots[u.id]}
    limit = min(gaps.values(), default=0.0) + _EQUALLY_CLOSE
    return {model: shots[model] for model, gap in gaps.items() if gap <= limit}


def _shots_at(state: State, titan: Unit, target: Unit) -> Iterator[tuple[Gun, Target]]:
    """Each gun that bears, in each of its modes, and each missile."""
    for gun in guns_of(state, titan):
        ruling = rule(state, titan, gun, target)
        if not (ruling.can_fire and ruling.line):
            continue
        if gun.template:
            try:
                templates.place(state, titan, gun, gun.template, ruling.line[1])
            except IllegalAnswerError:
                continue
        yield gun, ruling.line[1] if gun.template else target
    for gun in missiles.loaded(state, titan):
        if missiles.can_launch(state, titan, gun, Launch(target.id)):
            yield gun, target
