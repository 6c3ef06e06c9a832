"""One turn, cut from a film."""

from collections.abc import Iterator

from sim.render.films.format import Cue, Sprite, Step, Whole


def one_turn(film: Whole, turn: int) -> Whole:
    """Its first step also brings on all that the earlier turns left."""
    first, *rest = (step for step in film["steps"] if step["turn"] == turn)
    past = [step for step in film["steps"] if step["end"] <= first["start"]]
    standing = {cue["key"]: cue["sprite"] for step in past for cue in step["cues"]}
    begins = first["start"] + 1
    standing |= {cue["key"]: cue["sprite"] for cue in first["cues"] if cue["at"] <= begins}
    cues: list[Cue] = [{"at": begins, "key": k, "sprite": s} for k, s in standing.items() if s]
    rows = {(r["side"], r["detachment"]): r for step in (*past, first) for r in step["rows"]}
    scores = {score["side"]: score for step in (*past, first) for score in step["scores"]}
    opening: Step = {
        **first,
        "cues": cues + [cue for cue in first["cues"] if cue["at"] > begins],
        "rows": list(rows.values()),
        "scores": list(scores.values()),
    }
    steps = [opening, *rest]
    used = {sprite.get("figure") for step in steps for sprite in _sprites(step)}
    used |= {key["figure"] for key in (*film["sides"], *film["legend"])}
    figures = {name: shapes for name, shapes in film["figures"].items() if name in used}
    return {**film, "figures": figures, "steps": steps}


def _sprites(step: Step) -> Iterator[Sprite]:
    yield from (cue["sprite"] for cue in step["cues"] if cue["sprite"])
    yield from (each for line in step["lines"] if "shot" in line for each in line["shot"]["proof"])
