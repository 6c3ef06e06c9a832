"""The kinds of event that a census of Space Hulk counts."""

_DETAILS = {
    "acted": "move turn door shoot flame self-destruct full-auto assault"
    " overwatch guard unjam reload",
    "fired": "aimed sustained on-the-move overwatch full-auto",
    "removed": "shot burnt assaulted blasted converted",
    "terrain": "open-door door broken-door",
}
_PLAIN = "assault blow bombarded clashed exploded jam no-room reaction struck turned-over"
KINDS = [*_PLAIN.split(), *(f"{kind} {it}" for kind, its in _DETAILS.items() for it in its.split())]


def kinds_in(events):
    jammed = set()
    for event in events:
        match event:
            case {"event": "fired", "mode": mode, "modifiers": modifiers}:
                yield f"fired {mode or ('sustained' if modifiers else 'aimed')}"
            case {"event": "acted", "action": what} | {"event": "removed", "cause": what}:
                yield f"{event['event']} {what}"
            case {"event": "terrain", "feature": {"kind": what}}:
                yield f"terrain {what}"
            case {"event": "status", "status": "jammed", "models": models}:
                yield from ["jam"] * len(set(models) - jammed)
                jammed = set(models)
            case {"event": "decided", "topic": "react", "answer": [*_]}:
                yield "reaction"
            case {"event": kind} if kind in KINDS:
                yield kind
