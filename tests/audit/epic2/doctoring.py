"""Ways to tamper with a record. Each returns a function that yields doctored copies of one.

Most change one event, and are tried on each event of its kind in turn.
"""

import copy
import json

from tests.audit.auditor import findings_on

_STOP = {"event": "conceded"}


def _each(kind, wanted, change):
    def doctor(header, events):
        for n, event in enumerate(events):
            if event["event"] == kind and all(_has(event, *each) for each in wanted.items()):
                later = [each for each in events[n + 1 :] if each["turn"] <= (event["turn"] or 1)]
                yield header, [*events[:n], *change(event), *later, _STOP]

    return doctor


def _has(event, key, value):
    return key in event and (value(event[key]) if callable(value) else event[key] == value)


class Event:
    """Any event of a kind that has some fields. A field may be a test of its value."""

    def __init__(self, kind, /, **wanted):
        self.kind, self.wanted = kind, wanted

    def says(self, **fields):
        """A field may be a function of the old value."""

        def change(event):
            return [event | {k: v(event[k]) if callable(v) else v for k, v in fields.items()}]

        return _each(self.kind, self.wanted, change)

    def is_missing(self):
        return _each(self.kind, self.wanted, lambda event: [])

    def is_repeated(self):
        return _each(self.kind, self.wanted, lambda event: [event, event])

    def comes_after(self, make):
        """`make` gives a new event's fields from this one."""
        return _each(self.kind, self.wanted, lambda it: [{"turn": it["turn"], **make(it)}, it])


def figures(section, *names, **fields):
    """Changes the setup, so that what was played becomes wrong. With no names, every entry."""

    def doctor(header, events):
        header = copy.deepcopy(header)
        entries = header["setup"][section]
        for name in entries.keys() & (names or entries):
            for entry in (entries[name], *entries[name].get("modes", {}).values()):
                entry |= {k: v(entry[k]) if callable(v) else v for k, v in fields.items()}
        yield header, events

    return doctor


def reworded(old, new):
    """Changes a word wherever an event has it as a value."""

    def doctor(header, events):
        yield header, json.loads(json.dumps(events).replace(f'"{old}"', f'"{new}"'))

    return doctor


def scenario(**fields):
    return lambda header, events: [(header | {"setup": header["setup"] | fields}, events)]


def terrain(kind, west, south, east, north, height=0):
    def doctor(header, events):
        outline = [[west, south], [east, south], [east, north], [west, north]]
        table = header["setup"]["table"]
        pieces = [
            *table["terrain"],
            {"id": "new", "kind": kind, "outline": outline, "height": height},
        ]
        return scenario(table=table | {"terrain": pieces})(header, events)

    return doctor


def plus(amount):
    return lambda value: value + amount


def shifted(by):
    """For a point or a pose."""
    return lambda place: [place[0] + by, *place[1:]]


def faults_of(header, events):
    return [f"{fault.check}: {fault.what}" for fault in findings_on(header, events).faults]
