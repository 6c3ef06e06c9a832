"""The kinds of event of Space Marine Battles, down to each weapon, table result and loss."""

from collections import defaultdict

_PLAIN = (
    "moved embarked fired bombarded struck bombed salvo mined assault clashed broken howled loaded"
    " bound flashback strained recharged harpooned engulfed hauled willed dropped jolted seared"
    " grabbed stormed smashed lifted unharmed hid ended"
)
_DETAILS = {
    "ordered": "first-fire advance charge fall-back none command drift",
    "placed": "set-up came-out got-out stopped-short",
    "aimed": "direct indirect",
    "template": "barrage large-barrage flame inferno ball rolling-ball vortex debris explosion"
    " fallen-titan",
    "save": "passed failed",
    "tended": "passed failed",
    "battered": "passed failed",
    "control": "passed failed",
    "flickered": "held through",
    "located": "struck wide",
    "gazed": "held squashed",
    "blow": "energy-whip wrecker power-ram",
    "repair": "shields reactor mind-impulse-units weapon",
    "morale": "pass fall-back rallied routed inspired",
    "morale for": "broken rally head Yarrick",
    "removed": "shot assaulted routed with-transport buried blasted crushed dropped toppled"
    " meltdown burnt-out",
    "status": "high dug-in falling-back wind-pinned boss captured popped-up howling waaagh storming"
    " immobilised halted held drained",
    "marker": "objective counter warding bomb wind-blast vortex",
    "terrain": "rubble crater stronghold bunker entrenchment razor-wire minefield gap",
    "modifier": "woods rubble crater building stronghold bunker entrenchment dug-in speed dodging"
    " warding falling-back Waaagh! fire-control observation-turret smoke",
    "factor": "air-to-air Ulrik falling-back wind-blast energy-whip outnumbering weapons Waaagh!"
    " Corvus",
    "wounded titan weapon": "1-2 3-4 5 6",
    "wounded titan reactor": "1-2 3-4 5-6",
    "wounded titan head": "1-2 3 4 5-6",
    "wounded titan legs": "1-2 3-4 5 6",
    "wounded titan corvus": "6",
    "wounded gargant magazine": "1-3 4-6",
    "wounded gargant foot": "1-3 4-5 6",
    "wounded gargant boiler": "1-2 3-4 5-6",
    "wounded gargant mount": "1-2 3-5 6",
    "wounded gargant head": "1-2 3-4 5-6",
    "wounded gargant belly": "1-2 3-5 6",
    "wounded gargant hull": "1-5 6",
    "wounded gargant weapon": "1-2 3-4 5-6",
    "burned": "1-3 4-5 6 7 8 9",
}
_BOOKKEEPING = (
    "decided condition marker-removed marched turn rolled-off initiative revealed points edges zone"
    " concealed left-out eased"
)


def kinds_for(header):
    """All that the game has, with the weapons that this scenario fields."""
    yield from _PLAIN.split()
    yield from (f"{kind} {it}" for kind, its in _DETAILS.items() for it in its.split())
    for name, weapon in header["setup"]["weapons"].items():
        for mode, fire in (weapon["modes"] or {"": weapon}).items():
            if fire["range"] or fire["effect"] != "hits":
                yield f"weapon {name} {mode}".strip()


def kinds_in(header, events):
    troops, having = header["setup"]["troops"], defaultdict(set)
    hulls = {model["id"]: troops[model["type"]]["kind"] for model in header["models"]}
    flames = {name for name, it in header["setup"]["weapons"].items() if it["effect"] == "flame"}
    for event in events:
        kind = event["event"]
        if kind == "status":
            now = set(event["models"])
            yield from [f"status {event['status']}"] * len(now - having[event["status"]])
            having[event["status"]] = now
        elif kind == "wounded":
            yield _row(f"wounded {hulls[event['model']]} {event['table']}", event["score"])
        elif kind == "burned":
            yield _row(kind, event["score"])
        elif kind not in _BOOKKEEPING.split():
            yield f"{kind} {_detail(event)}".strip()
        if kind in ("fired", "bombarded", "aimed", "bombed") or (
            kind == "template" and event["weapon"] in flames
        ):
            yield f"weapon {event['weapon']} {event.get('mode') or ''}".strip()
        yield from _causes(event)


def _row(table, score):
    return next(f"{table} {row}" for row in _DETAILS[table].split() if score <= int(row[-1]))


def _detail(event):
    match event:
        case {"event": "placed"} if "out_of" in event or "short" in event:
            return "got-out" if "out_of" in event else "stopped-short"
        case {"event": "placed", "turn": turn}:
            return "came-out" if turn else "set-up"
        case {"event": "aimed", "indirect": indirect}:
            return "indirect" if indirect else "direct"
        case {"saved": passed} | {"obeys": passed}:
            return "passed" if passed else "failed"
        case {"through": through}:
            return "through" if through else "held"
        case {"square": square}:
            return "struck" if square else "wide"
        case {"squashed": squashed}:
            return "squashed" if squashed else "held"
        case {"event": "repair", "part": part}:
            return part if part in _DETAILS["repair"].split() else "weapon"
        case {"event": "morale", "inspired_by": str()}:
            return "inspired"
        case {"event": "terrain", "feature": {"kind": kind}, "turn": turn}:
            return "gap" if turn and kind not in ("rubble", "crater") else kind
    keys = ("result", "cause", "order", "template", "kind", "weapon")
    return next(event[key] for key in keys if key in event) if event["event"] in _DETAILS else ""


def _causes(event):
    if event["event"] == "morale":
        yield f"morale for {event['cause']}"
    elif event["event"] in ("fired", "struck"):
        yield from (f"modifier {cause.replace(' ', '-')}" for cause in event["modifiers"])
    elif event["event"] == "assault":
        causes = [cause for each in (*event["factors"], *event["pools"]) for cause in each]
        yield from (f"factor {it.replace(' ', '-')}" for it in causes if it not in ("caf", "basic"))
