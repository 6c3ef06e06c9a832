"""Declaring a model's shots, and the checks on them ("Targeting", "Plasma Weapons")."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from sim.engine.decisions import Asking, Decision, Kind, as_list, ready
from sim.engine.errors import IllegalAnswerError
from sim.engine.rulings import Verdict
from sim.games.epic1 import odds, templates
from sim.games.epic1.armoury import Gun
from sim.games.epic1.forces import Unit
from sim.games.epic1.rulings import (
    Target,
    rule,
    stance_of,
    why_no_shot,
)
from sim.games.epic1.state import State
from sim.games.epic1.targeting import (
    Shot,
    fair_game,
    in_action,
    legal_shots,
    out_of_bounds,
    template_marks,
    why_not_at,
)
from sim.games.epic1.terms import Marker, MarkerKind
from sim.games.epic1.titans import spray
from sim.games.epic1.town import BUILDING
from terrain import Feature

_RULES = {
    Verdict.OUT_OF_ARC: "Fire Arc",
    Verdict.OUT_OF_RANGE: "Range",
    Verdict.BLOCKED: "Line of Sight",
}


def declare(
    state: State, firer: Unit, only: Unit | None, basic: bool
) -> Asking[list[tuple[Gun, Target]]]:
    """Each gun that is to fire, and the model, building, counter or point that it is laid on."""
    if not (shots := legal_shots(state, firer, only, basic)):
        return []
    declared: tuple[Shot, ...] = yield _declaring(state, firer, shots, only, basic)
    aimed: list[tuple[Gun, Target]] = []
    shots_at = [_resolve(state, firer, shot) for shot in declared]
    # The weapons in one location share a target, which a burst among them must catch.
    shared = {gun.mount.location: [target] for gun, target in shots_at if isinstance(target, Unit)}
    for gun, target in shots_at:
        if firer.card.titan and isinstance(target, Unit) and only is None:
            aimed += yield from spray.spread(state, firer, gun, target)
        elif target is not None:
            aimed.append((gun, target))
        elif gun.template:
            marks, location = template_marks(state, firer, gun, only), gun.mount.location
            marks = [unit for unit in marks if unit in shared.get(location, marks)]
            if (
                aim := (yield templates.aiming(state, firer, gun, gun.template, marks))
            ) is not None:
                under = templates.place(state, firer, gun, gun.template, aim).under
                shared[location] = [unit for unit in marks if unit in under]
                aimed.append((gun, aim))
    return aimed


def _declaring(
    state: State, firer: Unit, shots: dict[Shot, float], only: Unit | None, basic: bool
) -> Decision:
    def check(answer: Any) -> tuple[Shot, ...]:
        declared: dict[str, Shot] = {}
        for given in as_list(answer, "the shots"):
            parts = as_list(given, "a shot")
            if len(parts) != 3 or not all(isinstance(part, str | None) for part in parts):
                raise IllegalAnswerError("Form of answer", "a shot is [mount, mode, target]")
            shot = Shot(*parts)
            if shot not in shots:
                _check_unlisted(state, firer, shot, only, basic)
            if shot.mount in declared:
                raise IllegalAnswerError("Targeting", f"{shot.mount} has two shots, limit one")
            declared[shot.mount] = shot
        _check_locations(state, firer, list(declared.values()))
        return tuple(declared.values())

    def proposals() -> list[Callable[[], Any]]:
        """Each shot alone, all mounts on each target, every mount's best, and holding fire."""
        ranked = sorted(shots, key=shots.__getitem__)
        volleys = [[s for s in ranked if s.target in (aim.target, None)] for aim in shots]
        best = [list({shot.mount: shot for shot in each}.values()) for each in [*volleys, ranked]]
        return ready([*([shot] for shot in shots), *best, []])

    return Decision(
        Kind.SOME_OF, firer.side, "fire", firer.id, check, proposals, {"options": shots}
    )


def _check_locations(state: State, firer: Unit, shots: list[Shot]) -> None:
    """Weapons in one location share a target, and those that are plasma share a setting."""
    locations = {mount.id: mount.location for mount in firer.card.mounts}
    if len({locations[shot.mount] for shot in shots}) == len(shots) and not firer.card.titan:
        return
    targets: dict[str, str] = {}
    settings: dict[str, str] = {}
    for shot in shots:
        location, setting = locations[shot.mount], _resolve(state, firer, shot)[0].fire.plasma
        if shot.target and targets.setdefault(location, shot.target) != shot.target:
            fault = f"the weapons at {location} have two targets, limit one"
            raise IllegalAnswerError("Targeting", fault)
        shared = firer.id if firer.card.titan else location
        if shot.mode and setting and settings.setdefault(shared, setting) != setting:
            where = f"of {shared}" if firer.card.titan else f"at {shared}"
            fault = f"the weapons {where} have two settings, limit one"
            raise IllegalAnswerError("Plasma Weapons", fault)


def _resolve(state: State, firer: Unit, shot: Shot) -> tuple[Gun, Unit | Feature | Marker | None]:
    """The gun and the target that a shot names. It raises if there are none such."""
    target: Unit | Feature | Marker | None = None
    if shot.target is not None:
        enemy = state.forces.enemy(firer.side)
        counters = {each.id: each for each in state.markers_of(MarkerKind.COUNTER, enemy)}
        units = {unit.id: unit for unit in state.units_of(enemy)}
        feature = state.town.features.get(shot.target) if state.forces.has_infantry else None
        building = feature if feature and feature.kind == BUILDING else None
        target = units.get(shot.target) or counters.get(shot.target) or building
        if target is None:
            raise IllegalAnswerError("Targeting", f"{shot.target!r} is not an enemy on the table")
    on_foot = isinstance(target, Marker) or (isinstance(target, Unit) and target.card.infantry)
    guns = state.forces.armoury.guns[firer.card.id]
    fitting = [g for g in guns if (g.at_infantry == on_foot if target else g.template)]
    for gun in [*fitting, *(guns if target is None else ())]:
        if (gun.mount.id, gun.fire.mode) == shot[:2]:
            return gun, target
    known = ", ".join(" ".join(filter(None, (g.mount.id, g.fire.mode))) for g in fitting)
    kind = "infantry" if on_foot else "vehicles"
    fault = f"{firer.id} can fire at {kind} only with {known or 'nothing'}"
    raise IllegalAnswerError("Targeting", fault)


def _check_unlisted(state: State, firer: Unit, shot: Shot, only: Unit | None, basic: bool) -> None:
    """Say why a shot that `legal_shots` left out is illegal, unless it is at an empty building."""
    gun, target = _resolve(state, firer, shot)
    name = gun.mount.name
    stance = stance_of(state.order_of(firer))
    if fault := odds.why_not(gun.mount, gun.fire, stance, state.forces.options):
        heading = "Plasma Weapons" if gun.fire.plasma else "Infantry Order Phase"
        raise IllegalAnswerError(heading, f"the {name} {fault}")
    if basic and gun.mount.weight != "basic":
        raise IllegalAnswerError("Fire! Fire! Fire!", "only basic weapons attack twice")
    if target is None:
        fault = "has no enemy to catch" if gun.template else "needs a target"
        raise IllegalAnswerError("Targeting", f"the {name} {fault}")
    if firer.card.titan and not in_action(state, firer, gun):
        raise IllegalAnswerError("Weapon Location", f"the {name} is out of action, spent or no gun")
    if isinstance(target, Unit) and target.card.titan and target not in fair_game(state, firer)[0]:
        raise IllegalAnswerError(
            "Close Combat", f"{firer.id} may not shoot at {target.id} from there"
        )
    if gun.template and isinstance(target, Unit):
        raise IllegalAnswerError("Targeting", f"the {name} is aimed at a point, not a model")
    if only and target is not only:
        raise IllegalAnswerError("Snap Fire", f"{firer.id} may fire only at {only.id}")
    enemies, engaged = fair_game(state, firer)
    if engaged and target not in enemies:
        raise IllegalAnswerError("Close Combat", f"{firer.id} may fire only at those who engage it")
    fault = "" if isinstance(target, Unit) else out_of_bounds(state, firer, target)
    if fault := fault or why_no_shot(state, firer, gun, target):
        raise IllegalAnswerError("Targeting", f"the {name} has no shot: {fault}")
    ruling = rule(state, firer, gun, target)
    faults = {
        Verdict.OUT_OF_ARC: f"is outside the arc of the {name}",
        Verdict.OUT_OF_RANGE: f"is {ruling.range:.2f} cm off, limit {ruling.bands[-1]:g} cm",
        Verdict.BLOCKED: f"is hidden by {', '.join(ruling.in_the_way) or 'its shelter'}",
    }
    if ruling.verdict in faults:
        raise IllegalAnswerError(_RULES[ruling.verdict], f"{target.id} {faults[ruling.verdict]}")
    if isinstance(target, Feature):
        return
    if isinstance(target, Unit) and gun.at_infantry:
        raise IllegalAnswerError("Targeting Infantry Stands", why_not_at(state, firer, gun, target))
    fault = f"the {name} may not attack {target.id} while it has a shot at the escort"
    raise IllegalAnswerError("Special Rules", fault)
