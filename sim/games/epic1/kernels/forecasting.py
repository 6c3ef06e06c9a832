"""How a combat phase should go on average, with every model firing in its turn."""

from geometry.kernels.compiler import kernel
from geometry.kernels.layout import Floats, Indices, Layout, Records, Scratch, record_type
from sim.games.epic1.kernels.kinds import standing
from sim.games.epic1.kernels.shots import Arms
from sim.games.epic1.kernels.volleys import EXACTLY
from sim.games.epic1.kernels.weighing import chances_of, gripped, past_shields

# `alive` is the share of a model that is left. A Titan is `clinched` once it has fought a turn.
FIGHTER = record_type(
    figure="i8",
    side="i8",
    stance="i8",
    posture="i8",
    worth="f8",
    shields="f8",
    clinched="i8",
    alive="f8",
)

# A share of a volley that is too small to follow.
_SPENT = 0.01


@kernel
def fill_chances(
    scratch: Scratch, layout: Layout, arms: Arms, fighters: Records, chances: Floats
) -> None:
    """`chances[0, f, t]` is for one model's volley at another now, and `[1]` on first fire."""
    for f in range(len(fighters)):
        firer = standing(layout, fighters[f].figure)
        for t in range(len(fighters)):
            target, now, later = standing(layout, fighters[t].figure), 0.0, 0.0
            close = gripped(layout, firer, target)
            if fighters[f].side != fighters[t].side and not (close and fighters[f].clinched):
                stance, posture = fighters[f].stance, fighters[t].posture
                now, later = chances_of(
                    scratch, layout, arms, firer, stance, target, posture, (True, EXACTLY)
                )
            chances[0, f, t], chances[1, f, t] = now, 0.0 if close else later


@kernel
def fight(layout: Layout, fighters: Records, chances: Floats, turns: Indices) -> None:
    """Let each model fire at its best target, or at the next best in case that one is gone."""
    for f in turns:
        firer, fires = standing(layout, fighters[f].figure), fighters[f].alive
        while fires > _SPENT:
            best, most = -1, 0.0
            for t in range(len(fighters)):
                if chances[f, t] * fighters[t].worth > most:
                    best, most = t, chances[f, t] * fighters[t].worth
            if best < 0:
                break
            target, harm = fighters[best], fires * chances[f, best]
            if not gripped(layout, firer, standing(layout, target.figure)):
                wear, harm = harm, past_shields(target.shields, harm)
                target.shields = max(target.shields - wear, 0.0)
            chances[f, best], fires = 0.0, fires * (1.0 - target.alive)
            target.alive *= 1.0 - harm
