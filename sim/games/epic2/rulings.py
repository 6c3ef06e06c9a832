"""Who may fire what at whom, and what it needs. Rules, commanders and `measure` ask here."""

from functools import cached_property

from geometry import TOLERANCE
from sim.engine.odds import contest
from sim.engine.rulings import Ruling, Verdict, xy
from sim.games.epic2 import daemon_engines, dice, modifiers, saves, sight
from sim.games.epic2.field import Field
from sim.games.epic2.forces import Unit
from sim.games.epic2.ground import SEEN_INTO
from sim.games.epic2.kernels import kinds
from sim.games.epic2.kernels.sight import Stance
from sim.games.epic2.readiness import Readiness
from sim.games.epic2.saves import Attack
from sim.games.epic2.sight import Mark, Thing
from sim.games.epic2.terms import ALTITUDE, Marker, Status
from sim.games.epic2.troops import Gun
from sim.games.epic2.weapons import PSYCHIC

BODYGUARD = 10.0
AUTOMATIC = 0
"""What a shot `needs` when it hits with no roll."""

_ANKLE = 0.01
_SAVED, _UNSAVED = ("hits", "flame", "bombs", "barrage", "harpoon"), ("warp", "mind-blast")
_DUELS = ("purge-psyker", "destroy-daemon")


def attack_of(field: Field, firer: Unit, gun: Gun) -> Attack:
    return Attack(firer, gun.weapon, gun.fire.save, field.poses[firer.id].at, gun.fire.damage)


def will_of(gun: Gun, target: Unit) -> int:
    """The dice that a psyker or a daemon rolls against a Librarian's two."""
    return 3 if gun.fire.effect == "destroy-daemon" and target.can("greater-daemon") else 1


class Gunnery(Readiness):
    """Rulings on one table, which must not change while they are asked for."""

    def __init__(self, field: Field) -> None:
        super().__init__(field)
        self._seen: dict[tuple[Unit, float, float, float], dict[Unit, float]] = {}
        self._guarded: dict[Unit, bool] = {}

    @cached_property
    def _wardings(self) -> list[Marker]:
        return daemon_engines.wardings(self.field)

    def wardings_against(self, firer: Unit) -> list[Marker]:
        return [each for each in self._wardings if each.side != self.field.side_of(firer)]

    # The target

    def further(self, target: Thing, firer: Unit | None = None) -> float:
        """What its height adds to the range, which is nothing for a firer that is as high."""
        high = self.field.having(Status.HIGH)
        below = firer is None or firer.id not in high
        return ALTITUDE * (isinstance(target, Unit) and target.id in high and below)

    def in_view(self, firer: Unit, gun: Gun) -> dict[Unit, float]:
        """The enemies in a weapon's range, arc and sight, with the range that counts."""
        field, source = self.field, sight.stance(self.field, firer)
        wanted = field.enemy_kinds(firer)
        if "needs-no-sight" in gun.rules:
            gaps = sight.near(field, source, gun.reach, wanted)
        else:
            key = (firer, *self.arc(firer, gun)[2:], gun.reach)
            if key not in self._seen:
                seen = sight.seen(field, source, self.wedge(firer, gun), gun.reach, wanted)
                self._seen[key] = seen | self._at_close_quarters(firer, gun)
            gaps = self._seen[key]
        if field.having(Status.HIGH):
            ranges = {unit: gap + self.further(unit, firer) for unit, gap in gaps.items()}
            gaps = {unit: gap for unit, gap in ranges.items() if gap <= gun.reach + TOLERANCE}
        if gun.fire.effect == "chainshot":
            return {unit: gap for unit, gap in gaps.items() if self.line(firer, gun, unit)}
        return gaps

    def _at_close_quarters(self, firer: Unit, gun: Gun) -> dict[Unit, float]:
        """The enemies in its own wood or building that are near enough to be seen, however deep."""
        field = self.field
        deep = {
            p.id for p in field.lies[firer.id].pieces if field.ground.kinds[p.kind].sight == "deep"
        }
        if not deep:
            return {}
        source, wedge = sight.stance(field, firer), self.wedge(firer, gun)
        near = sight.near(field, source, min(SEEN_INTO, gun.reach), field.enemy_kinds(firer))
        return {
            foe: gap
            for foe, gap in near.items()
            if any(piece.id in deep for piece in field.lies[foe.id].pieces)
            and sight.in_arc(field, source, sight.mark_of(field, foe), wedge)
        }

    def targets(self, firer: Unit, gun: Gun) -> list[Unit]:
        """The models that it may be fired at."""
        return [each for each in self.in_view(firer, gun) if not self.why_not_at(firer, gun, each)]

    def why_not_at(self, firer: Unit, gun: Gun, target: Unit) -> str:
        """Why there is no shot at a model that is in range, arc and sight, if there is none."""
        if why := self.why_spared(firer, gun, target):
            return why
        if gun.fire.effect in PSYCHIC or not self._is_guarded(target):
            return ""
        ranges = self.in_view(firer, gun)
        for other, gap in ranges.items():
            if gap < ranges.get(target, 0.0) - TOLERANCE and not self.why_spared(firer, gun, other):
                return f"{target} is a command unit among friends, and {other} is nearer"
        return ""

    def why_spared(self, firer: Unit, gun: Gun, target: Unit) -> str:
        touching = target in self.contacts.get(firer, ())
        if not touching and firer in self.contacts and self.is_pinned(firer):
            return f"{firer} is pinned, and can fire only at those that it fights"
        if not touching and target in self.contacts and not target.troop.giant:
            return f"{target} is in close combat"
        return "" if gun.fire.effect == "hits" else _why_immune(gun, target)

    def _is_guarded(self, unit: Unit) -> bool:
        """Whether it is a command unit with others of its own size close by."""
        field = self.field
        if not field.forces.detachments[unit.detachment].command:
            return False
        if unit not in self._guarded:
            own = field.kinds_of(field.side_of(unit)) & kinds.ANY_LOW
            self._guarded[unit] = any(
                each.detachment != unit.detachment
                and each.troop.figures.kind == unit.troop.figures.kind
                for each in sight.near(field, sight.stance(field, unit), BODYGUARD, own)
            )
        return self._guarded[unit]

    # The shot

    def ends(self, firer: Unit, gun: Gun, target: Thing) -> tuple[Stance, Mark]:
        """Where its lines of sight start and end. Chainshot flies at ankle height."""
        source, mark = sight.stance(self.field, firer), sight.mark_of(self.field, target)
        if gun.fire.effect == "chainshot" and isinstance(target, Unit):
            low = (self.field.lies[each.id].elevation + _ANKLE for each in (firer, target))
            source = (*source[:4], next(low), False)
            mark = mark._replace(stance=(*mark.stance[:4], next(low), False))
        return source, mark

    def line(self, firer: Unit, gun: Gun, target: Thing) -> tuple[complex, complex] | None:
        source, mark = self.ends(firer, gun, target)
        if "needs-no-sight" not in gun.rules:
            line = sight.line(self.field, source, mark, self.wedge(firer, gun))
            if line or target not in self._at_close_quarters(firer, gun):
                return line
        return sight.nearest(self.field, source, mark)[1:]

    def modifiers(
        self, firer: Unit, gun: Gun, target: Thing, observed: bool = True
    ) -> dict[str, int]:
        if gun.fire.effect in PSYCHIC:
            return {}
        field, causes = self.field, modifiers.of_firer(self.field, firer, observed)
        if isinstance(target, Unit):
            origin = None if gun.fire.effect == "bombs" else field.poses[firer.id].at
            causes |= modifiers.of_target(field, gun, origin, target, self.wardings_against(firer))
        return causes

    def score(self, gun: Gun, target: Thing, points: int | None = None) -> int:
        """What it needs before any modifier. A battery gives the sum of its barrage `points`."""
        if gun.fire.points:
            return dice.barrage_score(points or gun.fire.points)
        large = not isinstance(target, Unit) or target.troop.giant
        return AUTOMATIC if gun.fire.effect == "warp" and large else gun.fire.to_hit or AUTOMATIC

    def needs(self, firer: Unit, gun: Gun, target: Thing, observed: bool = True) -> int:
        score = self.score(gun, target)
        return score and dice.modified(score, self.modifiers(firer, gun, target, observed))

    def kill_chance(
        self, firer: Unit, gun: Gun, target: Unit, needs: int, count: int | None = None
    ) -> float | None:
        """The exact chance for so many dice. There is none for a Titan, or where more is rolled."""
        effect, field = gun.fire.effect, self.field
        if effect in _DUELS and not target.troop.giant:
            wins = contest(0, 2, will_of(gun, target))[0]
            return wins * saves.death_chance(field, target, None)
        if target.troop.giant or effect not in (*_SAVED, *_UNSAVED):
            return None
        attack = attack_of(field, firer, gun)
        if effect == "bombs":
            attack = attack._replace(origin=None)
        save = saves.save_needed(field, target, attack) if effect in _SAVED else None
        each = (dice.hit_chance(needs) if needs else 1.0) * saves.death_chance(field, target, save)
        return 1 - (1 - each) ** (count or self.dice_of(firer, gun))

    def rule(self, firer: Unit, gun: Gun, target: Thing, observed: bool = True) -> Ruling:
        """Arc, range, sight and cover. It does not ask if the firer or the target is free."""
        field, pose = self.field, self.field.poses[firer.id]
        source, mark = self.ends(firer, gun, target)
        gap, start, end = sight.nearest(field, source, mark)
        in_range = gap + self.further(target, firer) <= gun.reach + TOLERANCE
        line = self.line(firer, gun, target)
        model = target if isinstance(target, Unit) else None
        piece = model and modifiers.cover_of(field, pose.at, model)
        if not (line or sight.in_arc(field, source, mark, self.wedge(firer, gun))):
            verdict = Verdict.OUT_OF_ARC
        elif not in_range or not line:
            verdict = Verdict.BLOCKED if in_range else Verdict.OUT_OF_RANGE
        else:
            verdict = Verdict.IN_COVER if piece else Verdict.EXPOSED
        needs = self.needs(firer, gun, target, observed) if in_range and line else None
        kill = self.kill_chance(firer, gun, model, needs) if model and needs is not None else None
        return Ruling(
            model=firer.id,
            target="" if isinstance(target, complex) else target.id,
            weapon=gun.weapon,
            mount=gun.mount,
            mode=gun.mode,
            verdict=verdict,
            muzzle=tuple(xy(pose.at + corner * pose.heading) for corner in firer.troop.corners)
            if not firer.troop.radius
            else (xy(line[0] if line else start),),
            arc=self.arc(firer, gun),
            range=gap,
            nearest=(xy(start), xy(end)),
            bands=(gun.reach,),
            band=0 if in_range else None,
            line=line and (xy(line[0]), xy(line[1])),
            hidden=xy(field.poses[model.id].at) if model and piece and line else None,
            in_the_way=((piece.id,) if piece else ())
            if line
            else sight.in_the_way(field, source, mark),
            modifiers=self.modifiers(firer, gun, target, observed) if needs else {},
            needs=needs,
            kill=0.0 if needs is None else kill,
        )


def _why_immune(gun: Gun, target: Unit) -> str:
    troop, effect = target.troop, gun.fire.effect
    suits = {
        "trident": not troop.infantry,
        "chainshot": troop.giant and not troop.gargant,
        "mind-blast": not (troop.giant or target.can("robotic")),
        "purge-psyker": target.can("psyker") and not troop.giant,
        "destroy-daemon": bool({"lesser-daemon", "greater-daemon"} & troop.abilities)
        and not troop.giant,
    }
    return "" if suits.get(effect, True) else f"the {gun} has no effect on {target}"


def why_unreached(ruling: Ruling, further: float = 0.0) -> str:
    """A ruling's refusal, with its amount."""
    if ruling.verdict is Verdict.OUT_OF_RANGE:
        return f"is {ruling.range + further:.2f} cm away, limit {ruling.bands[-1]:g} cm"
    if ruling.verdict is Verdict.OUT_OF_ARC:
        return f"is outside its {ruling.arc[3]:g}° arc"
    return f"is hidden by {', '.join(ruling.in_the_way)}" if ruling.needs is None else ""
