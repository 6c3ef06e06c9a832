"""The kinds of event that a census of Warhammer 40,000 counts."""

_DETAILS = {
    "ordered": "normal advance fall-back charge",
    "moved": "normal advance fall-back scout charge pile-in consolidate",
    "removed": "shot slain mortal-wounds hazardous desperate-escape out-of-coherency no-room"
    " never-arrived",
    "save": "in-cover invulnerable impossible armour",
    "tested": "passed failed",
    "bailed-out": "orderly emergency",
    "demise": "quiet exploded",
}
_PLAIN = (
    "attached reserved arrived embarked disembarked charge charge-failed fired fought hazard escape"
    " healed rerolled reacted climbed returned shot-out-of-turn firing-deck feel-no-pain"
    " lethal-hits devastating-wounds precision"
)
KINDS = [*_PLAIN.split(), *(f"{kind} {it}" for kind, its in _DETAILS.items() for it in its.split())]


def kinds_for(header):
    """With each rule that its armies may use."""
    setup = header["setup"]
    sections = ("stratagems", "abilities", "enhancements", "detachments")
    return KINDS + [f"used {n}" for s in sections for n, r in setup[s].items() if r.get("when")]


def kinds_in(events):
    for event in events:
        kind = event["event"]
        yield from [kind] * (kind in KINDS)
        match event:
            case {"event": "used", "rule": rule} if "#" not in rule:
                yield f"used {rule}"
            case {"event": "moved", "order": order, "path": path}:
                yield f"moved {order}"
                yield from ["climbed"] * (sum(path[-1][3:]) > sum(path[0][3:]))
            case {"event": "ordered", "order": what} | {"event": "removed", "cause": what}:
                yield f"{kind} {what}"
            case {"event": "save", "cover": cover, "invulnerable": warded, "dice": dice}:
                how = "invulnerable" if warded else "in-cover" if cover else "armour"
                yield f"save {how if dice else 'impossible'}"
            case {"event": "tested", "passed": passed}:
                yield f"tested {'passed' if passed else 'failed'}"
            case {"event": "bailed-out", "emergency": emergency}:
                yield f"bailed-out {'emergency' if emergency else 'orderly'}"
            case {"event": "demise", "dice": dice}:
                yield f"demise {'exploded' if dice == [6] else 'quiet'}"
            case {"event": "fired", "snap": snap}:
                yield from ["shot-out-of-turn"] * snap + ["firing-deck"] * ("passenger" in event)
            case {"event": "wound-roll", "lethal": lethal, "devastating": devastating}:
                yield from ["lethal-hits"] * lethal + ["devastating-wounds"] * devastating
            case {"event": "hurt", "feel_no_pain": _}:
                yield "feel-no-pain"
            case {"event": "placed", "returned": True}:
                yield "returned"
            case {"event": "decided", "topic": "precision", "answer": str()}:
                yield "precision"
