"""Why a model is not on the table at a moment of a record."""

from sim.engine.moments import Moment
from sim.engine.records import Record

_RESERVE = "it is in reserve"


def absences(record: Record, moment: Moment) -> dict[str, str]:
    """By model, and by detachment. A detachment has the reason of the last of it to go."""
    cast = {model["id"]: model for model in record.header["models"]}
    why = {name: "it has not appeared" if m.get("spare") else _RESERVE for name, m in cast.items()}
    for event in moment.events:
        match event:
            case {"event": "removed", "model": model, "cause": cause, "turn": turn}:
                when = f"in turn {turn}" if turn else "in the set-up"
                gone = f"it was removed {when} ({cause.replace('-', ' ')})"
                why.pop(model, None)
                why[model] = _RESERVE if cause == "withdrawn" else gone
            case {"event": "concealed", "detachments": hidden}:
                why |= {m: "it is hidden" for m in cast if cast[m]["detachment"] in hidden}
    why |= {model: f"it is aboard {vehicle}" for model, vehicle in moment.aboard.items()}
    later = (e for e in reversed(record.events[moment.line - 1 :]) if e["event"] == "placed")
    for model, turn in {event["model"]: event["turn"] for event in later}.items():
        why[model] = (
            f"{why[model]}, and is put down in turn {turn}" if turn else "it is not set up yet"
        )
    return {cast[model]["detachment"]: told for model, told in why.items()} | why
