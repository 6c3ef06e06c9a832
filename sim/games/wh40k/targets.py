"""What a unit may shoot with, and at what."""

from collections.abc import Iterator, Sequence

from geometry import TOLERANCE
from sim.games.wh40k import attacks, sight
from sim.games.wh40k.aims import Aim
from sim.games.wh40k.effects import lasting
from sim.games.wh40k.effects.schema import Permit
from sim.games.wh40k.forces import Model, Weapon
from sim.games.wh40k.moving.faults import over
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import INCH, Deed, Shot, inches
from sim.games.wh40k.traits import Traits

LONE_RANGE = 12 * INCH


class Battery:
    """A unit's guns as things stand. Only some `models` of it shoot, if they are given."""

    def __init__(self, state: State, unit: str, models: Sequence[Model] | None = None) -> None:
        self.state, self.unit = state, unit
        self.models = state.models_of(unit) if models is None else models
        self.engaged = state.engaging([*state.models_of(unit), *(models or ())])
        self._held = lasting.held(state, unit)
        self._advanced = self._hindered(Deed.ADVANCED, "shoot after advancing")
        self._fell_back = self._hindered(Deed.FELL_BACK, "shoot after falling back")
        self._foes: dict[str, tuple[list[Model], bool, bool]] = {}

    def _hindered(self, deed: Deed, permit: Permit) -> bool:
        state, unit = self.state, self.unit
        return state.did(unit, deed) and not lasting.permits(state, unit, permit)

    def guns(self) -> Iterator[tuple[Model, Weapon, Model | None]]:
        """Each with the model that fires it, and the passenger that it is borrowed from."""
        for model in self.models:
            yield from ((model, gun, None) for gun in model.profile.weapons if not gun.melee)
        # A transport of several models has one deck between them.
        if deck := next((m for m in self.models if "firing deck" in m.profile.core), None):
            state = self.state
            units = [unit for unit, ride in state.aboard.items() if ride == deck.squad]
            for rider in (model for unit in units for model in state.models_of(unit)):
                guns = (gun for gun in rider.profile.weapons if not gun.melee)
                yield from ((deck, gun, rider) for gun in guns if "one shot" not in gun.traits)

    def abilities(self, model: Model, weapon: Weapon) -> Traits:
        return attacks.abilities_of(self.state, model, weapon, self._held)

    def why_silent(self, model: Model, weapon: Weapon, traits: Traits) -> str | None:
        """Why a weapon may not be fired at all."""
        if self._fell_back:
            return f"{self.unit} Fell Back"
        if self._advanced and "assault" not in traits:
            return f"{self.unit} Advanced, and the {weapon.name} is not an Assault weapon"
        if self.engaged and not (model.profile.large or "pistol" in traits):
            return f"{self.unit} is in Engagement Range, and the {weapon.name} is not a Pistol"
        if (model.id, weapon.id) in self.state.spent:
            return f"the {weapon.name} of {model.id} has had its one shot"
        return None

    def aim(self, model: Model, weapon: Weapon, traits: Traits, target: str) -> Aim | str:
        """An attack on a unit, or why there can be none."""
        state = self.state
        foes, locked, lone = self._foe(target)
        row = state.survey.distances[model.figure]
        nearest = min(foes, key=lambda foe: row[foe.figure])
        distance = float(row[nearest.figure])
        if distance > weapon.range + TOLERANCE:
            return f"from {model.id} to {target} is {over(distance, weapon.range)}"
        if self.engaged and not model.profile.large and target not in self.engaged:
            return f"{self.unit} may fire only at a unit that it is in Engagement Range of"
        if locked and "blast" in traits:
            return f"{target} is in Engagement Range, and the {weapon.name} is a Blast weapon"
        if locked and target not in self.engaged and not any(foe.profile.large for foe in foes):
            return f"{target} is in Engagement Range of another unit"
        if lone and distance > LONE_RANGE + TOLERANCE:
            return f"{target} is a Lone Operative, and the range is {over(distance, LONE_RANGE)}"
        if seen := sight.nearest_seen(state, model, foes, weapon.range):
            return Aim(model, weapon, target, seen[0], distance)
        if "indirect fire" in traits and "torrent" not in traits:
            unseen = not sight.nearest_seen(state, model, foes)
            return Aim(model, weapon, target, nearest, distance, unseen)
        return f"{model.id} sees no model of {target} within {inches(weapon.range)}"

    def _foe(self, target: str) -> tuple[list[Model], bool, bool]:
        """Its models, whether it is engaged, and whether it is a Lone Operative."""
        if target not in self._foes:
            state = self.state
            lone = target not in state.led and lasting.all_have(state, target, "lone operative")
            self._foes[target] = state.models_of(target), bool(state.engaged(target)), bool(lone)
        return self._foes[target]

    def shots(self, among: Sequence[str] | None = None) -> Iterator[tuple[Shot, Aim]]:
        foes = [foe for foe in self.state.enemies_of(self.unit) if among is None or foe in among]
        for model, weapon, rider in self.guns():
            traits = self.abilities(model, weapon)
            if not self.why_silent(model, weapon, traits):
                for foe in foes:
                    if not isinstance(aim := self.aim(model, weapon, traits, foe), str):
                        shot = Shot((rider or model).id, weapon.id, weapon.mode, foe)
                        yield shot, aim._replace(passenger=rider)

    def is_closest(self, aim: Aim) -> bool:
        """Whether no eligible target is nearer to the model."""
        state, traits = self.state, self.abilities(aim.model, aim.weapon)
        return not any(
            state.survey.between([aim.model], self._foe(foe)[0]) < aim.distance - TOLERANCE
            and not isinstance(self.aim(aim.model, aim.weapon, traits, foe), str)
            for foe in state.enemies_of(self.unit)
        )


def shots(
    state: State, unit: str, among: Sequence[str] | None = None
) -> Iterator[tuple[Shot, Aim]]:
    """Every shot that a unit may take, or only those at some targets."""
    return Battery(state, unit).shots(among)
