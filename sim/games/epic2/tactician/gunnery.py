"""Declaring fire: each weapon, the lightest first, goes where it adds most to those before it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sim.engine.decisions import Decision
from sim.engine.odds import at_least
from sim.engine.rulings import xy
from sim.games.epic2 import dice, volleys
from sim.games.epic2.forces import Unit
from sim.games.epic2.rulings import Gunnery
from sim.games.epic2.tactician import laying, odds
from sim.games.epic2.tactician.laying import Stakes
from sim.games.epic2.tactician.outlook import Outlook
from sim.games.epic2.tactician.valuation import SHIELD, death_chance
from sim.games.epic2.terms import Shot
from sim.games.epic2.titans import missiles
from sim.games.epic2.titans.grids import aspect_of
from sim.games.epic2.troops import Gun
from sim.games.epic2.weapons import AT_POINT

_SAVED_FOR = 1.2
"""What a one-shot weapon must gain on the first turn. It halves with each turn after."""
_UNFIRED = 1.2
"""How much more an enemy is worth while it has yet to fire."""
_FLICKER = 1 / 6

Weapon = tuple[str, str]
"""A model and a mount."""


class Offer(NamedTuple):
    worth: float
    shots: tuple[Shot, ...]
    plain: tuple[Shot, ...] = ()
    """The same at a model's centre, in case the best point is out of range or arc."""
    alive: Mapping[str, float] = {}
    """What it leaves of the chance that each target lives."""
    shields: Mapping[str, list[float]] = {}
    """And of the chance that a Titan has each number of shields."""


class Volley:
    """A detachment's fire, as it is worked out."""

    def __init__(self, outlook: Outlook, legal: Mapping[Shot, float | None]) -> None:
        self.outlook, self.state, self.legal = outlook, outlook.state, legal
        self._rulings = Gunnery(outlook.state)
        self._alive: dict[str, float] = {}
        self._shields: dict[str, list[float]] = {}
        self._prizes: dict[object, float] = {}
        self.options: dict[Weapon, dict[Gun, list[Shot]]] = {}
        modes: dict[tuple[str, str, str | None], list[Shot]] = {}
        for shot in legal:
            modes.setdefault(shot[:3], []).append(shot)
        for (model, mount, mode), shots in modes.items():
            gun = self.state.forces.units[model].troop.gun(mount, mode)
            self.options.setdefault((model, mount), {})[gun] = shots

    def best(self) -> list[Offer]:
        """Of all its other weapons together, or of one that must be fired alone."""
        alone = [
            w for w, guns in self.options.items() if any("fires-alone" in g.rules for g in guns)
        ]
        ways = [[w for w in self.options if w not in alone], *([each] for each in alone)]
        return max(map(self._offers, ways), key=lambda offers: sum(each.worth for each in offers))

    def _offers(self, weapons: Sequence[Weapon]) -> list[Offer]:
        self._alive, self._shields, taken, used = {}, {}, [], set[Weapon]()
        for weapon in sorted(weapons, key=self._weight):
            if weapon in used:
                continue
            firer = self.state.forces.units[weapon[0]]
            best = max(
                (self._offer(firer, gun, shots) for gun, shots in self.options[weapon].items()),
                key=lambda offer: offer.worth,
            )
            if best.worth > 0:
                taken.append(best)
                self._alive |= best.alive
                self._shields |= best.shields
                if firer.troop.gun(*best.shots[0][1:3]).fire.points:
                    used.update(each for each in self.options if each[1] == weapon[1])
        return taken

    def _weight(self, weapon: Weapon) -> tuple[bool, int, int]:
        """Shields fall to any hit, so the heavy guns and the harpoon wait."""
        fire = min((gun.fire for gun in self.options[weapon]), key=lambda fire: fire.save)
        return fire.effect == "harpoon", -fire.save, sum(map(len, self.options[weapon].values()))

    def _offer(self, firer: Unit, gun: Gun, shots: list[Shot]) -> Offer:
        if gun.fire.effect in AT_POINT:
            offer = self._burst(firer, gun, shots)
        else:
            offer = (self._flame if gun.lays_template else self._aimed)(firer, gun, shots)
        if "one-shot" in gun.rules:
            return offer._replace(worth=offer.worth - _SAVED_FOR / 2 ** (self.state.turn - 1))
        return offer._replace(worth=0.7 * offer.worth) if "drains" in gun.rules else offer

    def _prize(self, name: object) -> float:
        if name not in self._prizes:
            unit = self.state.forces.units.get(str(name))
            waiting = unit and unit.detachment in self.state.pending
            self._prizes[name] = (
                self.outlook.worth(unit) * (_UNFIRED if waiting else 1) if unit else 0.0
            )
        return self._prizes[name]

    def _aimed(self, firer: Unit, gun: Gun, shots: list[Shot]) -> Offer:
        best, simple, units = Offer(0.0, ()), [], self.state.forces.units
        for shot in shots:
            target = units.get(str(shot.target))
            if (chance := self.legal[shot]) is None and target and not target.troop.giant:
                chance = self._odd_chance(firer, gun, target)
            if chance is not None:
                alive = self._alive.get(str(shot.target), 1.0)
                simple.append((chance * self._prize(shot.target) * alive, chance, shot))
            elif target and (offer := self._at_giant(firer, gun, shot, target)).worth > best.worth:
                best = offer
        if simple and (offer := self._shared(firer, gun, simple)).worth > best.worth:
            return offer
        return best

    def _shared(self, firer: Unit, gun: Gun, ranked: list[tuple[float, float, Shot]]) -> Offer:
        """A weapon with three dice or more shares them out among stands and vehicles."""
        count = self._rulings.dice_of(firer, gun)
        if count < 3 or gun.fire.effect != "hits":
            worth, chance, shot = max(ranked, key=lambda each: each[0])
            name = str(shot.target)
            return Offer(worth, (shot,), alive={name: self._alive.get(name, 1.0) * (1 - chance)})
        ranked = sorted(ranked, key=lambda each: -each[0])[:count]
        each_die = {shot: 1 - (1 - chance) ** (1 / count) for _, chance, shot in ranked}
        alive = {shot: self._alive.get(str(shot.target), 1.0) for shot in each_die}
        worth, given = 0.0, dict[Shot, int]()
        for _ in range(count):
            gains = {s: chance * alive[s] * self._prize(s.target) for s, chance in each_die.items()}
            shot = max(gains, key=gains.__getitem__)
            worth, given[shot] = worth + gains[shot], given.get(shot, 0) + 1
            alive[shot] *= 1 - each_die[shot]
        shots = tuple(shot._replace(dice=n if n < count else None) for shot, n in given.items())
        return Offer(worth, shots, alive={str(shot.target): alive[shot] for shot in given})

    def _hit(self, firer: Unit, gun: Gun, target: Unit) -> float:
        needs = self._rulings.needs(firer, gun, target)
        return dice.hit_chance(needs) if needs else 1.0

    def _odd_chance(self, firer: Unit, gun: Gun, target: Unit) -> float:
        """Of a kill by a weapon that has more rolls of its own."""
        if gun.fire.effect == "trident":
            return self._hit(firer, gun, target) * missiles.haul_chance(self.state, firer, target)
        return self._hit(firer, gun, target) * death_chance(target.troop, gun.fire.save)

    def _at_giant(self, firer: Unit, gun: Gun, shot: Shot, target: Unit) -> Offer:
        """Die by die, with the chance of each number of shields."""
        state, fire, troop = self.state, gun.fire, target.troop
        aspect = aspect_of(state.poses[target.id], state.poses[firer.id].at)
        hit, alive = self._hit(firer, gun, target), self._alive.get(target.id, 1.0)
        prize = self._prize(target.id) * alive
        past_shields = {
            "warp": 1.3 * odds.best_aim(troop, aspect, None),
            "trident": 0.5 * missiles.haul_chance(state, firer, target),
            "traktor": fire.dice * 0.5 * (1 - at_least(1 - fire.save)),
        }
        if fire.effect in past_shields:
            return Offer(hit * past_shields[fire.effect] * prize, (shot,))
        special = {"harpoon": 0.8, "chainshot": odds.wound(troop, "legs", fire.damage)}
        through = special.get(fire.effect) or odds.best_aim(troop, aspect, fire.save, fire.damage)
        now = state.conditions[target.id].shields
        shields, slips = self._shields.get(target.id, [0.0] * now + [1.0]), _FLICKER * troop.gargant
        # A shield is worth more as one of the last, and a Gargant's never comes back.
        shield = SHIELD * (fire.effect == "hits") * (0.7 + 1 / (1 + now))
        harm, falls = 0.0, hit * (1 - slips) * (fire.effect != "chainshot")
        for _ in range(self._rulings.dice_of(firer, gun)):
            bare = shields[0]
            harm += (
                hit * (bare + (1 - bare) * slips) * through * (1 - harm)
                + falls * (1 - bare) * shield
            )
            shields = [
                own * (1 - falls * bool(n)) + above * falls
                for n, (own, above) in enumerate(zip(shields, [*shields[1:], 0.0], strict=True))
            ]
        return Offer(
            harm * prize, (shot,), (), {target.id: alive * (1 - harm / 2)}, {target.id: shields}
        )

    def _flame(self, firer: Unit, gun: Gun, shots: list[Shot]) -> Offer:
        stakes, state = Stakes(self.outlook, firer, gun), self.state
        aims = [state.poses[str(shot.target)].at if shot.target else None for shot in shots]
        worths = [laying.flame_worth(self.outlook, stakes, firer, gun, aim) for aim in aims]
        return Offer(max(worths), (shots[worths.index(max(worths))],))

    def _burst(self, firer: Unit, gun: Gun, shots: list[Shot]) -> Offer:
        """A battery lays one template, and those of it that cannot reach the place stay silent."""
        units = self.state.forces.units
        mates = (
            [m for m, mount in self.options if mount == gun.mount]
            if gun.fire.points
            else [firer.id]
        )
        targets = [units[str(shot.target)] for shot in shots]
        seen = self._rulings.in_view(firer, gun) if "indirect" in gun.rules else targets
        stakes = Stakes(self.outlook, firer, gun, len(mates))
        worth, target, aim = laying.best_burst(
            stakes, targets, [each not in seen for each in targets], self.outlook, gun
        )
        plain = [Shot(model, gun.mount, gun.mode, target.id) for model in mates]
        plain = [shot for shot in plain if shot in self.legal]
        return Offer(worth, tuple(shot._replace(target=xy(aim)) for shot in plain), tuple(plain))


def best_volleys(outlook: Outlook, decision: Decision) -> Iterator[tuple[Shot, ...]]:
    offers = Volley(outlook, decision.facts["options"]).best()
    yield tuple(shot for offer in offers for shot in offer.shots)
    yield tuple(shot for offer in offers for shot in offer.plain or offer.shots)
    yield volleys.spread(outlook.state, decision.facts["options"])


def next_firer(outlook: Outlook, names: Sequence[str]) -> str:
    """Light guns first while there are shields to strip, and otherwise the dearest first."""
    state = outlook.state
    shielded = any(
        state.conditions[each.id].shields
        for each in state.forces.giants
        if each.id in state.poses and state.side_of(each) != outlook.side
    )

    def urgency(name: str) -> tuple[int, float]:
        members = state.members(name)
        lightest = min((gun.fire.save for gun in members[0].troop.guns), default=0)
        return lightest * shielded, sum(outlook.worths[unit.figure] for unit in members)

    return max(names, key=urgency)
