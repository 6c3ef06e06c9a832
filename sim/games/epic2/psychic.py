"""A Librarian's attacks, and the wind blast ("Njal Storm Caller")."""

from geometry import Pose
from sim.engine.clerk import Clerk
from sim.games.epic2 import casualties, templates
from sim.games.epic2.forces import Unit
from sim.games.epic2.rulings import will_of
from sim.games.epic2.state import State
from sim.games.epic2.terms import Fate, Marker, MarkerKind, Status
from sim.games.epic2.troops import Gun


def mind_blast(state: State, clerk: Clerk, psyker: Unit, gun: Gun, target: Unit) -> None:
    casualties.destroy(state, clerk, target, Fate.SHOT, psyker)


def duel(state: State, clerk: Clerk, psyker: Unit, gun: Gun, target: Unit) -> None:
    """Two dice against one, or three for a greater daemon. Being doubled is fatal."""
    rolled = clerk.rolls(2), clerk.rolls(will_of(gun, target))
    own, other = map(sum, rolled)
    text = f"The battle of wills goes {own} to {other}."
    state.tell(
        clerk,
        "willed",
        model=psyker.id,
        target=target.id,
        dice=rolled,
        scores=[own, other],
        text=text,
    )
    if own > other:
        casualties.destroy(state, clerk, target, Fate.SHOT, psyker)
    elif other >= 2 * own:
        casualties.destroy(state, clerk, psyker, Fate.SHOT, target)


def raise_wind(state: State, clerk: Clerk, psyker: Unit, gun: Gun, at: complex) -> None:
    """It pins all under it that have no saving throw."""
    template = templates.laid(state, gun.fire.template, at)
    pinned = [
        u
        for u in templates.models_under(state, template)
        if not (u.troop.giant or u.troop.basic_save)
    ]
    name, pose = f"wind-blast-{psyker.id}", Pose(at.real, at.imag)
    wind = Marker(
        name,
        MarkerKind.WIND_BLAST,
        psyker.side,
        pose,
        template.radius,
        model=psyker.id,
        mount=gun.mount,
    )
    state.tell_marker(clerk, wind)
    text = f"The wind blast pins {', '.join(unit.id for unit in pinned)}."
    state.add_status(clerk, Status.WIND_PINNED, pinned, text)


def calm_winds(state: State, clerk: Clerk) -> None:
    for wind in state.markers_of(MarkerKind.WIND_BLAST):
        state.remove_marker(clerk, wind, text="The wind blast dies down.")
    state.tell_status(clerk, Status.WIND_PINNED, ())
