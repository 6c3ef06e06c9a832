"""How often each kind of event happens, so that a rule which never comes into play shows up."""

import json
from collections import Counter

from tests.audit.epic2 import kinds as epic2
from tests.audit.hulk import kinds as hulk
from tests.audit.sequence import name_of
from tests.audit.table import Table
from tests.audit.wh40k import kinds as wh40k

_SUPPORT = (
    "light-barrage medium-barrage heavy-barrage blind-missile haywire-missile mine-dispenser"
    " stasis-missile vortex-missile"
)
_PLAIN = (
    "moved rammed overran assault embarked bombarded building-hit teetered terrain template struck"
    " called support-kept support-lost rout-test"
    " chain-broken concealed eased over-the-top reinforcements"
    " condition blow stomped scaled overloaded strayed control spy-aboard"
)
_MARKERS = "counter blind stasis vortex mine blast"
_MISSILES = "blind haywire plasma stasis vortex warp"
_DETAILS = {
    "ordered": "first-fire advance charge fall-back damage-control none",
    "placed": "set-up entered left occupied disembarked bailed came-out regrouped stopped-short",
    "fired": "aimed snap point-blank",
    "damaged": "critical deflected saved failed",
    "removed": "shot rammed overrun assaulted buried with-transport blasted abandoned routed"
    " disbanded left-table escaped struck-off"
    " stomped toppled mindless meltdown switched-off",
    "morale": "pass pinned fall-back",
    "heroics": "on-the-double takeout up-and-at-em fire-fire-fire charge rally-to-me",
    "status": "hiding frozen assaulting broken-in disembarked stunned revealed heroic frenzied"
    " stalled berserk",
    "support-taken": f"{_SUPPORT} stasis-mine-dispenser vortex-mine-dispenser",
    "supported": _SUPPORT,
    "wounded": "damaged destroyed catastrophic stopped no-effect",
    "repair": "shields left-arm right-arm left-carapace right-carapace mind-impulse-units reactor",
    "malfunction": "left-arm right-arm left-carapace right-carapace mind-impulse-units reactor",
    "launched": " ".join([*(f"{kind}-missile" for kind in _MISSILES.split()), "mine-dispenser"]),
    "debriefed": "major minor",
    "marker": f"{_MARKERS} hulk",
    "marker-removed": _MARKERS,
}
KINDS = [*_PLAIN.split(), *(f"{kind} {it}" for kind, its in _DETAILS.items() for it in its.split())]
NEITHER = "neither"


class Census:
    """Counts of each kind of event, by column, and of who won. It holds battles of one game.

    In the later games a column is a scenario. The first game has too many for that, and counts
    an event for the commander whose model, detachment or marker it names.
    """

    def __init__(self):
        self.counts, self.results, self.kinds = Counter(), Counter(), {}

    def take(self, text, commanders):
        header, *events = (json.loads(line) for line in text.split("\n") if line)
        scenario, sides = header["scenario"], tuple(side["id"] for side in header["sides"])
        self.results[scenario, sides, tuple(commanders), events[-1].get("winner")] += 1
        if header["game"] == "epic2":
            self.kinds |= dict.fromkeys(epic2.kinds_for(header))
            column = scenario.rpartition("/")[2]
            self.counts.update((kind, column) for kind in epic2.kinds_in(header, events))
            return
        if game := {"hulk": hulk, "wh40k": wh40k}.get(header["game"]):
            self.kinds |= dict.fromkeys(hulk.KINDS if game is hulk else wh40k.kinds_for(header))
            column = scenario.rpartition("/")[2]
            self.counts.update((kind, column) for kind in game.kinds_in(events))
            return
        self.kinds |= dict.fromkeys(KINDS)
        table, topic = Table(header), None
        players = dict(zip((side["id"] for side in header["sides"]), commanders, strict=True))
        for event in events:
            topic = event.get("topic", topic)
            kind = _kind_of(event, table, topic)
            self.counts.update((kind, players.get(side, NEITHER)) for side in _sides(event, table))
            table.apply(event)

    def add(self, other):
        self.counts.update(other.counts)
        self.results.update(other.results)
        self.kinds |= other.kinds

    def __str__(self):
        return self.report()

    def report(self, markdown=False):
        columns = sorted({column for _, column in self.counts}, reverse=True)
        seen = {kind for kind, _ in self.counts}
        rows = [[kind, *(self.counts[kind, it] for it in columns)] for kind in sorted(seen)]
        parts = [
            tabulated(self._results(), markdown),
            tabulated([["Event", *columns], *rows], markdown),
            f"Never occurred: {', '.join(k for k in self.kinds if k not in seen) or 'none'}",
        ]
        for player in [it for it in columns if it != NEITHER and NEITHER in columns]:
            used = {kind for kind, it in self.counts if it in (player, NEITHER)}
            unused = ", ".join(kind for kind in self.kinds if kind in seen - used)
            parts += [f"Never for {player}: {unused or 'none'}"] * (len(columns) > 2)
        return ("\n\n" if markdown else "\n").join(parts)

    def _results(self):
        yield ["Scenario", "First side", "Second side", "First won", "Second won", "Drawn"]
        for scenario, sides, commanders in sorted({key[:3] for key in self.results}):
            names = [f"{side} ({it})" for side, it in zip(sides, commanders, strict=True)]
            wins = [self.results[scenario, sides, commanders, side] for side in (*sides, None)]
            yield [scenario, *names, *wins]


def tabulated(rows, markdown):
    """The first row is the headings. Numbers go to the right."""
    rows = list(rows)
    ways = [">" if isinstance(cell, int) else "<" for cell in rows[-1]]
    rows = [[f"{cell:,}" if isinstance(cell, int) else cell for cell in row] for row in rows]
    if markdown:
        rows.insert(1, ["---:" if way == ">" else "---" for way in ways])
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    forms = "  ".join(f"{{:{way}{width}}}" for way, width in zip(ways, widths, strict=True))
    return "\n".join(forms.format(*row).rstrip() for row in rows) + "\n"


def _kind_of(event, table, topic):
    kind = event["event"]
    if kind == "placed":
        revealed = table.turn.number and topic == "come-out" and event["model"] not in table.poses
        way = name_of(event, table, topic).replace("_", "-")
        return f"placed {'came-out' if revealed and way == 'set-up' else way}"
    if kind == "fired":
        how = "point-blank" if "point_blank" in event else "snap" if event["snap"] else "aimed"
        return f"fired {how}"
    if kind == "marker-removed":
        return f"{kind} {table.markers[event['marker']].kind}"
    keys = (
        "action",
        "cause",
        "support",
        "order",
        "status",
        "result",
        "kind",
        "part",
        "weapon",
        "victory",
    )
    details = (event[key] for key in keys if event.get(key) and kind in _DETAILS)
    return f"{kind} {next(details, '').replace(' ', '-')}".strip()


def _sides(event, table):
    """A side for each time that an event counts."""
    match event:
        case {"event": "status"}:
            return [table.side(m) for m in event["models"] if not table.has(m, event["status"])]
        case {"event": "assault"}:
            return [table.side(gang[0]) for gang in event["models"]]
        case {"side": side}:
            return [side]
        case {"model": model}:
            return [table.side(model)]
        case {"detachment": detachment}:
            return [table.side(table.detachments[detachment][0])]
        case {"marker": marker}:
            return [table.markers[marker].side]
    return [None]
