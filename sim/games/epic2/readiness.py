"""Whether a weapon can fire at all, in which segment, and through what arc."""

from functools import cached_property

from geometry.kernels.arcs import Arc
from geometry.poses import bearing
from sim.games.epic2 import modifiers, sight
from sim.games.epic2.field import Field
from sim.games.epic2.forces import Unit
from sim.games.epic2.ground import front_of
from sim.games.epic2.terms import Order, Status
from sim.games.epic2.titans.condition import SIDE_ARM
from sim.games.epic2.troops import Gun

_SILENCED = {
    Status.WIND_PINNED: "is pinned by the wind blast",
    Status.IMMOBILISED: "is immobilised",
}


class Readiness:
    """The half of `rulings.Gunnery` that needs no target."""

    def __init__(self, field: Field) -> None:
        self.field = field

    @cached_property
    def contacts(self) -> dict[Unit, list[Unit]]:
        return sight.contacts(self.field)

    def is_pinned(self, unit: Unit) -> bool:
        return any(sight.pins(foe, unit) for foe in self.contacts.get(unit, ()))

    def segment_of(self, firer: Unit, gun: Gun) -> Order | None:
        usual = (self.field.order_of(firer) or Order.NONE).fires_in
        always = "first-fire" in gun.rules or firer.can("drifts")
        return Order.FIRST_FIRE if usual and always else usual

    def dice_of(self, firer: Unit, gun: Gun) -> int:
        return gun.fire.dice - self.field.drained.get((firer.id, gun.mount), 0)

    def why_silent(self, firer: Unit, gun: Gun) -> str:
        """Why a weapon cannot fire at anything this turn, if it cannot."""
        field, key, order = self.field, (firer.id, gun.mount), self.field.order_of(firer)
        if order is Order.CHARGE:
            return "has charge orders"
        for status, why in _SILENCED.items():
            if field.has(firer, status):
                return why
        if gun.fire.effect == "bombs":
            return "drops its bombs as it moves"
        if "needs-first-fire" in gun.rules and order is not Order.FIRST_FIRE:
            return f"needs first fire orders for its {gun}"
        if key in field.spent or key in field.fired:
            return f"has used its {gun}"
        if firer in self.contacts:
            if order is Order.COMMAND:
                return "is a command unit in close combat"
            if self.is_pinned(firer) and self.segment_of(firer, gun) is not Order.FIRST_FIRE:
                return "is pinned in close combat"
        if "fires-or-fights" in gun.rules and any(firer.id in pair for pair in field.fought):
            return f"has fought with its {gun}"
        loads = {"reloads", "loads-each-turn"} & gun.rules and "side-arm" not in gun.rules
        if loads and field.rounds.get(key) != gun.mode:
            return f"has not loaded its {gun}"
        return self._why_broken(firer, gun) if firer.troop.giant else ""

    def _why_broken(self, titan: Unit, gun: Gun) -> str:
        field, condition = self.field, self.field.conditions[titan.id]
        lost = "side-arm" in gun.rules and SIDE_ARM in condition.destroyed
        if condition.shut_down:
            return "has no power from its reactor"
        if lost or not modifiers.working(field, titan, gun.mount):
            return f"has its {gun} out of action"
        if gun.mount == "belly" and condition.smoking:
            return "cannot fire its belly gun for the flames"
        if self.dice_of(titan, gun) <= 0:
            return f"has no charge in its {gun}"
        used = [each for each in titan.troop.guns if (titan.id, each.mount) in field.fired]
        if used and any("fires-alone" in each.rules for each in (gun, *used)):
            return "has only the power to fire a plasma weapon by itself"
        return ""

    def arc(self, firer: Unit, gun: Gun) -> tuple[float, float, float, float]:
        """A stand in a bunker fires only through its front."""
        pose, ground = self.field.poses[firer.id], self.field.ground
        for piece in () if "needs-no-sight" in gun.rules else self.field.lies[firer.id].pieces:
            if ground.kinds[piece.kind].holds:
                start, end = front_of(piece)
                return pose.x, pose.y, (bearing(end - start) - 90) % 360, 180.0
        return pose.x, pose.y, (pose.facing + gun.bearing) % 360, gun.width

    def wedge(self, firer: Unit, gun: Gun) -> Arc:
        *_, facing, width = self.arc(firer, gun)
        return sight.arc_of(self.field.poses[firer.id]._replace(facing=facing), 0, width)
