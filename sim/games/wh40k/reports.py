"""How attacks are written in a record and told in its story."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from sim.engine.clerk import Clerk
from sim.engine.rulings import Ruling, Verdict
from sim.engine.words import counted
from sim.games.wh40k import attacks, sight
from sim.games.wh40k.aims import Aim, Attack
from sim.games.wh40k.state import State


def ruling_on(state: State, aim: Aim, attack: Attack) -> Ruling:
    """The ruling on an attack at the nearest model that it may have as its mark."""
    model, mark, weapon = aim.model, aim.mark, aim.weapon
    pose, proof = state.poses[model.id], sight.evidence(state, model, mark)
    covered = not weapon.melee and bool(aim.unseen or sight.has_cover(state, [model], mark))
    return Ruling(
        model=model.id,
        target=mark.id,
        weapon=weapon.type,
        mount=weapon.id,
        mode=weapon.mode,
        verdict=Verdict.IN_COVER if covered else Verdict.EXPOSED,
        muzzle=(proof.nearest[0],),
        arc=(pose.x, pose.y, pose.facing, 360),
        range=float(state.survey.distances[model.figure, mark.figure]),
        nearest=proof.nearest,
        bands=(weapon.range,),
        band=0,
        line=proof.line,
        hidden=(proof.hidden or proof.nearest[1]) if covered else None,
        in_the_way=tuple(proof.in_the_way),
        modifiers=dict(attack.hit.modifiers) if attack.hit else {},
        needs=attack.hit.score if attack.hit else 1,
        kill=None,
    )


def ruling(state: State, aim: Aim, attack: Attack) -> dict[str, Any]:
    """The fields of a `fired` or `fought` event that are known before any die is rolled."""
    unit, test = state.unit_of(aim.model), attack.hit
    fields = {"model": aim.model.id, "target": aim.mark.id, "weapon": aim.weapon.type}
    if aim.weapon.melee and test:
        more = {"mode": aim.weapon.mode, "modifiers": dict(test.modifiers), "needs": test.score}
    else:
        more = ruling_on(state, aim, attack).to_json() | {"snap": aim.model.side != state.active}
        more |= {"passenger": aim.passenger.id} if aim.passenger else {}
        more |= {"indirect": True} if aim.unseen else {}
    rolling = {"critical": test.critical, "reroll": test.reroll} if test else {}
    return fields | more | rolling | {"detachment": unit, "against": aim.target}


def wound_roll(
    state: State, clerk: Clerk, aim: Aim, attack: Attack, dice: list[int], lethal: int, mortal: int
) -> None:
    test = attack.wound
    clerk.write(
        "wound-roll",
        state.turn,
        detachment=state.unit_of(aim.model),
        weapon=aim.weapon.type,
        against=aim.target,
        strength=attack.strength,
        toughness=attacks.toughness_of(state, aim.target),
        modifiers=dict(test.modifiers),
        needs=test.needs,
        critical=test.critical,
        reroll=test.reroll,
        dice=dice,
        lethal=lethal,
        devastating=mortal,
        wounds=lethal + sum(die >= test.needs for die in dice),
    )


def batch(
    state: State, clerk: Clerk, aims: Sequence[Aim], tally: Counter[str], target: str
) -> None:
    """One line of the story for like attacks. The `target` is named as it was before them."""
    if not tally["attacks"]:
        return
    aim, squads = aims[0], state.forces.squads
    squad, weapon = squads[aim.model.squad], aim.weapon
    arms = f"{weapon.name} ({weapon.mode})" if weapon.mode else weapon.name
    arms = f"{len(aims)} x {arms}" if len(aims) > 1 else arms
    counts = [counted(tally["attacks"], "attack"), counted(tally["hits"], "hit")]
    counts += [counted(tally["wounds"], "wound")] * bool(tally["hits"])
    counts += [f"{tally[key]} {key}" for key in ("saved", "damage", "slain") if tally[key]]
    text = f"{squad.name} {squad.id}, {arms}, at {target}: {', '.join(counts)}."
    fields = {"detachment": squad.id, "weapon": weapon.type, "against": aim.target}
    results = {key: tally[key] for key in ("attacks", "hits", "wounds", "saved", "damage", "slain")}
    clerk.write("volley", state.turn, **fields, melee=weapon.melee, **results, text=text)
