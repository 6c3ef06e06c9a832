"""The weapons of Gargants that have rules of their own ("Gargant Weapons")."""

from typing import Any

from geometry import TOLERANCE
from geometry.poses import bearing
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, Decision, Kind, as_point, ready
from sim.engine.errors import IllegalAnswerError
from sim.engine.rulings import Point, xy
from sim.games.epic2 import barrages, casualties, damage, dice, placing, saves, templates
from sim.games.epic2.forces import Unit
from sim.games.epic2.rulings import Gunnery, attack_of
from sim.games.epic2.saves import Attack
from sim.games.epic2.state import State
from sim.games.epic2.templates import Template
from sim.games.epic2.terms import Fate, Status
from sim.games.epic2.titans import hits
from sim.games.epic2.titans.condition import FEET, LEGS
from sim.games.epic2.troops import Gun
from terrain import Feature

SWING = 6.0
"""How far from where it lifts the Lifta-Droppa may aim its drop."""
DEBRIS = 4
_NO_SAVE = 7


def traktor(state: State, clerk: Clerk, firer: Unit, gun: Gun, target: Unit) -> None:
    """It passes through shields, and a Titan saves with its best square."""
    attack, troop = attack_of(state, firer, gun), target.troop
    if troop.giant:
        best = min(save for grid in troop.grids.values() for save in grid.saves.values())
        if not hits.pierces(state, clerk, target, best, attack):
            return
    elif not saves.fails(state, clerk, target, attack):
        return
    die, soft = clerk.roll(), int(not troop.giant and troop.basic_save is None)
    squashed = die + soft >= 5
    rolled = f"({die}{'+1' * soft})"
    text = (
        f"The beam squashes {target} {rolled}."
        if squashed
        else f"The beam grips {target} {rolled}: it can do nothing next turn."
    )
    state.tell(
        clerk,
        "gazed",
        model=firer.id,
        target=target.id,
        dice=[die],
        modifier=soft,
        squashed=squashed,
        text=text,
    )
    if squashed:
        casualties.destroy(state, clerk, target, Fate.CRUSHED, firer)
    else:
        state.add_status(clerk, Status.HELD, [target])


def chainshot(state: State, clerk: Clerk, firer: Unit, gun: Gun, titan: Unit) -> None:
    if state.conditions[titan.id].shields:
        state.tell(
            clerk, "unharmed", model=titan.id, text=f"The shields of {titan} stop the chain."
        )
    else:
        hits.wound(state, clerk, titan, firer, LEGS, gun.fire.damage)


def ball(state: State, clerk: Clerk, firer: Unit, gun: Gun, impact: complex) -> None:
    """It hits all that it lands on, and rolls 4D6 cm on, straight away from the Gargant."""
    attack, struck = attack_of(state, firer, gun), {firer.id}
    landed = templates.laid(
        state, gun.fire.template, impact, bearing(impact - state.poses[firer.id].at)
    )

    def hit_all(template: Template, text: str = "") -> None:
        """Nothing is hit twice by one ball."""
        models = [u for u in templates.models_under(state, template) if u.id not in struck]
        buildings = [p for p in templates.buildings_under(state, template) if p.id not in struck]
        under: list[Unit | Feature] = [*models, *buildings]
        struck.update(each.id for each in under)
        templates.tell(state, clerk, firer, gun.weapon, template, under, text)
        for unit in models:
            if unit.id in state.poses:
                _bowl_over(state, clerk, attack, unit)
        for piece in buildings:
            saves.batter(state, clerk, piece, gun.fire.buildings or 0, firer)

    hit_all(landed)
    far = sum(clerk.rolls(4))
    track = landed._replace(name="rolling-ball", corners=(0j, complex(far)))
    hit_all(track, f"The ball rolls on {far} cm.")


def _bowl_over(state: State, clerk: Clerk, attack: Attack, unit: Unit) -> None:
    """It knocks down all a Titan's shields, and strikes its legs at their foot."""
    if not unit.troop.giant:
        damage.hit(state, clerk, attack, unit)
        return
    hits.drop_shields(state, clerk, unit)
    grid = hits.grid_facing(state, unit, attack.origin)
    square = max((each for each in grid.saves if each.part in (LEGS, *FEET)), default=grid.centre)
    if hits.pierces(state, clerk, unit, grid.saves[square], attack):
        hits.wound(state, clerk, unit, attack.by, square.part, attack.damage)
        damage.settle(state, clerk)


def lift(
    state: State, clerk: Clerk, firer: Unit, gun: Gun, at: complex, observed: str | None
) -> Asking[None]:
    """All that the beam touches, hits and latches on to is lifted, and dropped nearby."""
    gunnery, beam = Gunnery(state), templates.laid(state, gun.fire.template, at)
    attack = attack_of(state, firer, gun)
    models = [u for u in templates.models_under(state, beam, touching=True) if not u.troop.giant]
    buildings = templates.buildings_under(state, beam)
    templates.tell(state, clerk, firer, gun.weapon, beam, [*models, *buildings])

    def is_hit(target: Unit | Feature) -> bool:
        causes = gunnery.modifiers(firer, gun, target, target.id == observed)
        return barrages.roll_under(
            state, clerk, firer, gun, target, gunnery.score(gun, target), causes
        )

    caught = [unit for unit in models if is_hit(unit) and saves.fails(state, clerk, unit, attack)]
    if caught:
        text = f"The beam hoists {', '.join(map(str, caught))} into the air."
        state.tell(clerk, "lifted", model=firer.id, lifted=[unit.id for unit in caught], text=text)
    lifted = [unit for unit in caught if _falls(state, clerk, firer, unit)]
    for piece in buildings:
        if is_hit(piece):
            saves.batter(state, clerk, piece, gun.fire.buildings or 0, firer)
    if lifted:
        aim = complex(*(yield _dropping(state, firer, at, beam.radius)))
        impact = dice.scattered(clerk, aim)
        weight = min(unit.troop.basic_save or _NO_SAVE for unit in lifted)
        wide = f", {abs(impact - aim):.0f} cm wide of the mark" * (impact != aim)
        text = f"The debris comes down at ({impact.real:.0f}, {impact.imag:.0f}){wide}."
        told = {"aim": xy(aim), "impact": xy(impact), "heaviest": weight, "text": text}
        state.tell(clerk, "dropped", model=firer.id, lifted=[unit.id for unit in lifted], **told)
        _drop(state, clerk, firer, gun, impact, weight)


def _falls(state: State, clerk: Clerk, firer: Unit, unit: Unit) -> bool:
    """Nobody scrambles clear of a transport that is in the air."""
    for rider in state.passengers(unit):
        casualties.destroy(state, clerk, rider, Fate.DROPPED, firer)
    return casualties.destroy(state, clerk, unit, Fate.DROPPED, firer)


def _dropping(state: State, firer: Unit, at: complex, radius: float) -> Decision:
    def check(answer: Any) -> Point:
        point = as_point(answer)
        if (far := abs(complex(*point) - at)) > SWING + TOLERANCE:
            raise IllegalAnswerError(
                "Super Lifta Droppa", f"that is {far:.2f} cm away, limit {SWING:g} cm"
            )
        return point

    def proposals() -> list[Any]:
        return ready(xy(complex(spot)) for spot in at + placing.spiral(SWING, 2.0))

    facts = {"from": xy(at), "within": SWING, "radius": radius}
    return Decision(Kind.POINT, state.side_of(firer), "drop", firer.id, check, proposals, facts)


def _drop(state: State, clerk: Clerk, firer: Unit, gun: Gun, at: complex, weight: int) -> None:
    """Only a save better than that of the heaviest thing that falls is any use."""
    debris = templates.laid(state, gun.fire.template, at)
    models = templates.models_under(state, debris)
    buildings = templates.buildings_under(state, debris)
    templates.tell(state, clerk, firer, "debris", debris, [*models, *buildings])
    for unit in models:
        if not (
            unit.id in state.poses
            and barrages.roll_under(state, clerk, firer, gun, unit, DEBRIS, {})
        ):
            continue
        if not unit.troop.giant:
            if (unit.troop.basic_save or _NO_SAVE) >= weight:
                casualties.destroy(state, clerk, unit, Fate.CRUSHED, firer)
        # Its weight drops a void shield even with the option `shields_need_modifier`.
        elif not hits.is_shielded(state, clerk, unit, Attack(firer, "debris", -1)):
            grid = hits.grid_facing(state, unit, None)
            square = hits.locate(state, clerk, unit, grid, grid.centre)
            if square and grid.saves[square] >= weight:
                hits.wound(state, clerk, unit, firer, square.part)
    for piece in buildings:
        if barrages.roll_under(state, clerk, firer, gun, piece, DEBRIS, {}):
            saves.batter(state, clerk, piece, 0, firer)
