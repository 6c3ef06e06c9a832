"""The tool with which a person chooses a unit's targets, and the odds that it shows."""

from collections.abc import Mapping, Sequence
from functools import cache, partial

from sim.engine import prompts
from sim.engine.decisions import Decision
from sim.engine.errors import IllegalAnswerError
from sim.games.wh40k import attacks, fights, odds, shooting, targets
from sim.games.wh40k.aims import NEVER, Aim
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import Shot


def volleying(decision: Decision, view: State) -> prompts.Volleying:
    aims: Mapping[Shot, Aim] = decision.facts["aims"]
    melee, battery = decision.topic == "strike", targets.Battery(view, str(decision.subject))

    def aimed(shot: Shot) -> Aim:
        return aims[shot._replace(dice=None)]._replace(dice=shot.dice)

    @cache
    def harm(shot: Shot, focused: bool = True) -> float:
        return odds.mean(view, aimed(shot)._replace(focused=focused)).wounds

    def aim(shot: Shot) -> prompts.Aim:
        name = aimed(shot).weapon.name
        return prompts.Aim(shot.model, name, shot.mode, shot.target, harm(shot), shot.dice)

    def gist(shots: Sequence[Shot], focused: bool) -> str:
        rolls = _rolls(view, aimed(shots[0])._replace(focused=focused))
        return f"{rolls} · {sum(harm(shot, focused) for shot in shots):.1f} damage"

    def why_not(enemy: str) -> str | None:
        try:
            decision.check([next(iter(aims))._replace(target=enemy)])
        except IllegalAnswerError as refusal:
            return refusal.fault
        return None

    return prompts.Volleying(
        list(aims),
        aim,
        partial(fights.first_of, aims) if melee else partial(shooting.first_of, battery, aims),
        gist,
        lambda shots, focused: _odds(view, [aimed(shot) for shot in shots], focused),
        lambda shot, dice: shot._replace(dice=dice),
        why_not,
        "Fight" if melee else "Fire",
    )


def _rolls(state: State, aim: Aim) -> str:
    """What the dice need, against the model that would be first to suffer."""
    attack = attacks.attack_of(state, aim)
    save = attacks.guard_of(state, odds.queue_of(state, aim.target)[0], aim, attack).save
    hit = f"hit {attack.hit.needs}+" if attack.hit else "auto-hit"
    return f"{hit}, wound {attack.wound.needs}+, {f'save {save}+' if save < NEVER else 'no save'}"


def _odds(state: State, aims: Sequence[Aim], focused: bool) -> list[tuple[str, str]]:
    slain, wounds = odds.volley(state, aims, focused)
    dead, lost = (sum(n * chance for n, chance in enumerate(each)) for each in (slain, wounds))
    if len(slain) == 2:
        return [("expect", f"{lost:.1f} of {len(wounds) - 1} wounds; {slain[1]:.0%} to destroy it")]
    return [
        ("expect", f"{dead:.1f} of {len(slain) - 1} models slain"),
        ("chance", f"{1 - slain[0]:.0%} of one or more, {slain[-1]:.0%} of all"),
    ]
