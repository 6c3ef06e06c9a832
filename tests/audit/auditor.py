"""Checks a record of any game against its book, with no code in common with the rules."""

import json
from collections import defaultdict

from tests.audit.buildings import Buildings
from tests.audit.close_combat import CloseCombat
from tests.audit.damage import Damage
from tests.audit.dues import Dues
from tests.audit.epic2 import auditor as epic2
from tests.audit.fields import Fields, Mines
from tests.audit.findings import Findings
from tests.audit.fire import Fire
from tests.audit.heroics import Heroics, Regrouping
from tests.audit.hidden import Hidden
from tests.audit.hulk import auditor as hulk
from tests.audit.movement import Movement
from tests.audit.objectives import Objectives
from tests.audit.orders import Orders
from tests.audit.placing import Placing
from tests.audit.repairs import Repairs
from tests.audit.sequence import PHASES, begins_action, name_of, phase_of
from tests.audit.support import Support
from tests.audit.table import Table
from tests.audit.titan_attacks import Grappling, Missiles
from tests.audit.titan_damage import TitanDamage
from tests.audit.transports import Transports
from tests.audit.wh40k import auditor as wh40k

CHAPTERS = (
    Movement,
    Orders,
    Placing,
    Transports,
    Buildings,
    Fire,
    CloseCombat,
    Hidden,
    Damage,
    Heroics,
    Regrouping,
    Support,
    Fields,
    Mines,
    TitanDamage,
    Repairs,
    Grappling,
    Missiles,
    Objectives,
)


def audit(text):
    """The `Findings` on a record's text: its `faults`, and `counts` of what was checked."""
    header, *events = (json.loads(line) for line in text.split("\n") if line)
    return findings_on(header, events)


def findings_on(header, events):
    findings = Findings()
    try:
        auditors = {"epic2": epic2.audit, "hulk": hulk.audit, "wh40k": wh40k.audit}
        auditors.get(header["game"], _audit_epic1)(header, events, findings)
    except (AttributeError, LookupError, StopIteration, TypeError, ValueError) as error:
        fault = f"this cannot follow what went before, so the audit stops: {error!r}"
        findings.require(False, "record", fault)
    return findings


def _audit_epic1(header, events, findings):
    auditor = Auditor(header, findings)
    for findings.line, event in enumerate(events, 2):
        auditor.read(event)


class Auditor:
    """Hands each event to the chapters that have a method for it."""

    def __init__(self, header, findings):
        self.table, self.findings, self.dues = Table(header), findings, Dues()
        self.topic, self.readers = None, defaultdict(list)
        for kind in CHAPTERS:
            chapter = kind(self.table, self.findings, self.dues)
            for name in dir(kind):
                if name.startswith(("on_", "after_", "as_", "at_")):
                    self.readers[name].append(getattr(chapter, name))

    def _tell(self, name, *event):
        for reader in self.readers[name]:
            reader(*event)

    def read(self, event):
        self.topic = event.get("topic", self.topic)
        name = name_of(event, self.table, self.topic)
        if begins_action(name, event):
            self.dues.settle(self.findings)
            self._tell("at_rest")
        if phase := phase_of(name, event, self.table):
            self._reach(PHASES.index(phase), name)
        elif name == "turn" or event.get("ended") == "turn-limit":
            self._reach(len(PHASES), name)
        self._tell(f"on_{name}", event)
        self.table.apply(event)
        self._tell(f"after_{name}", event)

    def _reach(self, phase, name):
        """A record does not name its phases, so one ends at the first event of a later one."""
        turn = self.table.turn
        if turn.number == 0:
            return
        now = PHASES.index(turn.phase)
        self.findings.require(phase >= now, "sequence", f"{name} comes in the {turn.phase} phase")
        for turn.phase in PHASES[now:phase]:
            self._tell(f"as_{turn.phase}_ends")
        if now < phase < len(PHASES):
            turn.phase = PHASES[phase]
