"""A ruling in a wargamer's words. Every figure in them comes from the rules."""

from dataclasses import dataclass

from sim.engine.profiles import Profile
from sim.engine.reasons import line_told, range_told
from sim.engine.rulings import Ruling, Verdict
from sim.engine.words import counted
from sim.games.epic2 import auras, saves
from sim.games.epic2.barrages import Sighted
from sim.games.epic2.forces import Unit
from sim.games.epic2.ground import SEEN_INTO
from sim.games.epic2.rulings import Gunnery
from sim.games.epic2.saves import Attack
from sim.games.epic2.terms import Status
from sim.games.epic2.titans.grids import aspect_of
from sim.games.epic2.troops import Gun
from sim.games.epic2.weapons import AT_POINT, PSYCHIC

_NO_ROLL = {
    "purge-psyker": "no roll: its two dice must beat the target's one",
    "destroy-daemon": "no roll: its two dice must beat a daemon's one, or a greater daemon's three",
    "wind-blast": "no roll: it pins all under it that have no saving throw",
    "vortex": "no roll: it engulfs all that is under it where it lands",
    "ball": "no roll: it hits all that it lands on and rolls over",
}
_UNSAVED = (*PSYCHIC, "warp", "vortex", "trident")
_PAST_SHIELDS = {
    "traktor": "shields do not stop it; it saves with its best location",
    "chainshot": "any shield stops it; with none, the legs take it with no save",
    "ball": "it knocks down every shield, and the legs take it",
}


@dataclass(frozen=True)
class Words:
    gunnery: Gunnery
    firer: Unit
    gun: Gun
    target: Unit
    ruling: Ruling
    how: Sighted | None

    def range(self) -> str:
        """For a weapon that has no range of its own."""
        length, effect = range_told(self.ruling.range), self.gun.fire.effect
        if effect == "flame":
            return f"{length}; the flame is {self.gun.reach:g} cm long"
        return length if effect == "bombs" else f"{length}; it has no limit"

    def sight(self) -> str:
        ruling = self.ruling
        if ruling.line is None:
            pieces = ", ".join(ruling.in_the_way)
            return "every line is blocked" + f", by {pieces}" * bool(pieces)
        return line_told(ruling.line)

    def rule(self, profile: Profile) -> str:
        """The heading of the rule that decided, and how it did."""
        field, verdict, target = self.gunnery.field, self.ruling.verdict, self.target
        effect, high = self.gun.fire.effect, field.has(target, Status.HIGH)
        if effect == "bombs":
            return "Fire Lord: its bombs fall in a row beneath its move, and are not aimed"
        if effect == "flame" and verdict in (Verdict.OUT_OF_ARC, Verdict.OUT_OF_RANGE):
            return self._unburnt()
        part = "the centre" if effect in AT_POINT else "every part"
        if verdict is Verdict.OUT_OF_ARC:
            return f"Fire Arcs: {part} of {target.id} is outside the arc"
        if verdict is Verdict.OUT_OF_RANGE and effect in AT_POINT:
            return f"Barrages: the range is to the template's centre, which is on {target.id}'s"
        if verdict is Verdict.OUT_OF_RANGE:
            more = self.gunnery.further(target, self.firer)
            return "Range: it is from base to base" + f"; high level adds {more:g} cm" * bool(more)
        if effect == "flame" and verdict is Verdict.EXPOSED:
            return f"Templates: {target.id} is under the flame"
        if self.how and self.how.observer:
            way = "fires indirectly" if self.how.indirect else "fires as if it saw"
            return f"Barrages: {self.how.observer} sees for it, so it {way}"
        if verdict is Verdict.BLOCKED:
            return self._blocked(profile)
        if verdict is Verdict.IN_COVER:
            piece = field.ground.pieces[self.ruling.in_the_way[0]]
            front = field.ground.kinds[piece.kind].from_front
            told = f"Cover: {target.id} is in {piece.id} ({piece.kind.replace('-', ' ')})"
            told += ", and the shot crosses its front" * front
            ignored = "ignores-cover" in self.gun.rules or effect in PSYCHIC
            return told + ", which this weapon ignores" * ignored
        if high or field.has(self.firer, Status.HIGH):
            return "Fliers: nothing blocks a line to or from high level"
        kinds = field.ground.kinds
        if trench := next(
            (p for p in field.lies[target.id].pieces if kinds[p.kind].from_front), None
        ):
            return f"Cover: {trench.id} gives none, except to ground troops across its front"
        partly = ", and being partly hidden does not count" * bool(profile.over)
        return f"Cover: {target.id} stands in none{partly}"

    def _unburnt(self) -> str:
        field, name = self.gunnery.field, self.target.id
        if field.has(self.firer, Status.HIGH) != field.has(self.target, Status.HIGH):
            return "Fliers: a flame burns only at its own level"
        if self.ruling.verdict is Verdict.OUT_OF_ARC and "fixed" not in self.gun.rules:
            return f"Fire Arcs: the flame cannot be turned to the centre of {name}"
        reach = "touch" if self.target.troop.giant else "cover the centre of"
        return f"Templates: the flame does not {reach} {name}"

    def _blocked(self, profile: Profile) -> str:
        reasons = {}
        for each in (each for each in profile.others if each.blocks and each.id in profile.over):
            deep = any(other.id == each.id and not other.blocks for other in profile.others)
            reasons[each.id] = f"{each.id} ({each.top:g} cm high) " + (
                f"is seen into for only {SEEN_INTO:g} cm" if deep else "is in the way"
            )
        told = "; ".join(reasons.values()) or "no line is free"
        if self.gun.fire.effect == "chainshot":
            told += ", as chainshot flies at ankle height"
        if "indirect" in self.gun.rules:
            told += "; to fire indirectly it needs first fire orders and a friend who sees"
        return f"Line of Sight: {told}"

    def to_hit(self) -> str:
        ruling, fire = self.ruling, self.gun.fire
        if not ruling.needs:
            told = _NO_ROLL.get(fire.effect, "it hits with no roll")
        else:
            base = f"{self.gunnery.score(self.gun, self.target)}+ " * bool(ruling.modifiers)
            base += f"for its own {fire.points} barrage points" if fire.points else "unmodified"
            causes = [f"{cause} {amount:+d}" for cause, amount in ruling.modifiers.items()]
            count = self.gunnery.dice_of(self.firer, self.gun)
            told = f"{ruling.needs}+" + f" on each of {count} dice" * (count > 1)
            told += f" ({'; '.join([base, *causes])})" if causes or fire.points else ""
        if (self.how and self.how.indirect) or "scatters" in self.gun.rules:
            told += "; the template may scatter first"
        return told if ruling.kill is None else f"{told}; chance of a kill {ruling.kill:.2%}"

    def save_needed(self, attack: Attack) -> int | None:
        """None when a die cannot save it, and for a Titan, whose save goes by the location."""
        if self.target.troop.giant or self.gun.fire.effect in _UNSAVED:
            return None
        needs = saves.save_needed(self.gunnery.field, self.target, attack)
        return needs if needs is not None and needs <= 6 else None

    def save(self, attack: Attack) -> str:
        field, target, effect = self.gunnery.field, self.target, self.gun.fire.effect
        if auras.is_immune(field, target):
            return "the Waaagh! keeps it from all harm"
        if effect in _UNSAVED:
            told = "" if effect == "wind-blast" else "none against this weapon"
        else:
            told = self._of_giant(attack) if target.troop.giant else self._of_troops(attack)
        tended = told and auras.near_ulrik(field, target)
        return told + f"; then {auras.MEDIC}+ for the Wolf Priest" * bool(tended)

    def _of_troops(self, attack: Attack) -> str:
        field, target, figures = self.gunnery.field, self.target, self.target.troop.figures
        if (needs := saves.save_needed(field, target, attack)) is None:
            return "none"
        if needs == figures.fixed_save:
            return f"{needs}+, a fixed save that nothing modifies"
        shelter, causes = saves.shelter_of(field, target), []
        if shelter and shelter - attack.save == needs:
            pieces = field.lies[target.id].pieces
            names = ", ".join(p.id for p in pieces if field.ground.kinds[p.kind].shelter)
            causes.append(f"shelter of {names} {shelter}+")
        else:
            causes.append(f"armour {figures.save}+")
            if flank := (figures.save or 0) - attack.save - needs:
                aspect = aspect_of(field.poses[target.id], attack.origin)
                causes.append(f"{'rear' if aspect == 'rear' else 'side'} armour {flank:+d}")
        causes += [f"weapon {attack.save:+d}"] * bool(attack.save)
        result = "none" if needs > 6 else "cannot fail" if needs <= 1 else f"{needs}+"
        return f"{result} ({'; '.join(causes)})"

    def _of_giant(self, attack: Attack) -> str:
        field, troop = self.gunnery.field, self.target.troop
        if self.gun.fire.effect in _PAST_SHIELDS:
            return _PAST_SHIELDS[self.gun.fire.effect]
        aspect = aspect_of(field.poses[self.target.id], attack.origin)
        scores = [save - attack.save for save in troop.grids[aspect].saves.values()]
        best, worst = ("none" if n > 6 else f"{max(n, 1)}+" for n in (min(scores), max(scores)))
        span = best if best == worst else f"{best} to {worst}"
        side = aspect if aspect in ("front", "rear") else f"{aspect} side"
        told = f"{span} by location on its {side}" + f" (weapon {attack.save:+d})" * bool(
            attack.save
        )
        if not (up := field.conditions[self.target.id].shields):
            return told
        shields = counted(up, "power field" if troop.gargant else "void shield")
        return f"{shields} first{', which a 6 slips through' * troop.gargant}; then {told}"
