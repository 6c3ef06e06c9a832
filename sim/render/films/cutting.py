"""One turn, cut from a film."""

from collections.abc import Iterator

from sim.render.films.format import Cue, Sprite, Step, Tally, Whole


def one_turn(film: Whole, turn: int) -> Whole:
    """Its first step also brings on all that the earlier turns left."""
    first, *rest = (step for step in film["steps"] if step["turn"] == turn)
    past = [step for step in film["steps"] if step["end"] <= first["start"]]
    standing = {cue["key"]: cue["sprite"] for step in past for cue in step["cues"]}
    begins = first["start"] + 1
    standing |= {cue["key"]: cue["sprite"] for cue in first["cues"] if cue["at"] <= begins}
    cues: list[Cue] = [{"at": begins, "key": k, "sprite": s} for k, s in standing.items() if s]
    opening: Step = {
        **first,
        "cues": cues + [cue for cue in first["cues"] if cue["at"] > begins],
        "tallies": [_summed(past, begins), *first["tallies"]],
    }
    steps = [opening, *rest]
    used = {sprite.get("figure") for step in steps for sprite in _sprites(step)}
    used |= {key["figure"] for key in (*film["sides"], *film["legend"])}
    figures = {name: shapes for name, shapes in film["figures"].items() if name in used}
    return {**film, "figures": figures, "steps": steps}


def _summed(steps: list[Step], at: int) -> Tally:
    tallies = [tally for step in steps for tally in step["tallies"]]
    rows = {(row["side"], row["detachment"]): row for each in tallies for row in each["rows"]}
    scores = {score["side"]: score for each in tallies for score in each["scores"]}
    return {"at": at, "rows": list(rows.values()), "scores": list(scores.values())}


def _sprites(step: Step) -> Iterator[Sprite]:
    yield from (cue["sprite"] for cue in step["cues"] if cue["sprite"])
    yield from (each for line in step["lines"] if "shot" in line for each in line["shot"]["proof"])
