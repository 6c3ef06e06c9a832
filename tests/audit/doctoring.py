"""Ways to tamper with a record. Each returns a function that changes one in place."""

import copy
from functools import cache

from tests.audit.auditor import audit


class Event:
    """The first event of a kind that has some fields. A string is the name of its model."""

    def __init__(self, event, model=None, **fields):
        self.wanted = {"event": event, **fields} | ({"model": model} if model else {})

    def index(self, record):
        matches = (self.wanted.items() <= each.items() for each in record.events)
        return next(n for n, matched in enumerate(matches) if matched)

    def within(self, record):
        return record.events[self.index(record)]

    def says(self, **fields):
        return lambda record: self.within(record).update(fields)

    def is_missing(self):
        return lambda record: record.events.pop(self.index(record))

    def comes_after(self, event, **fields):
        def doctor(record):
            added = {"event": event, "turn": self.within(record)["turn"], **fields}
            record.events.insert(self.index(record), added)

        return doctor

    def finds_frozen(self, *models):
        return self.comes_after("status", status="frozen", models=models)

    def is_repeated(self, **fields):
        def doctor(record):
            record.events.insert(self.index(record) + 1, self.within(record) | fields)

        return doctor


def ordering(detachment, order, turn=1):
    def doctor(record):
        Event("ordered", detachment=detachment, turn=turn).says(order=order)(record)
        for event in record.events:
            if event["turn"] == turn and detachment in event.get("orders", ()):
                event["orders"][detachment] = order

    return doctor


def starting(model, x, y, **fields):
    return Event("placed", model).says(pose=[x, y, 0], **fields)


def walking(model, *points, turn=1):
    """Another way from the same start."""

    def doctor(record):
        event = Event("moved", model, turn=turn).within(record)
        start = event["path"][0]
        event["path"] = [start, *([x, y, start[2]] for x, y in points)]

    return doctor


def setting(*keys, **fields):
    """Changes the scenario in the header: `setting("cards", "rhino", carries=1)`."""

    def doctor(record):
        entry = record.header["setup"]
        for key in keys:
            entry = entry[key]
        entry.update(fields)

    return doctor


def demoting(model):
    def doctor(record):
        next(each for each in record.header["models"] if each["id"] == model)["commander"] = False

    return doctor


def adding(west, south, east, north, height=6, kind="building"):
    outline = [[west, south], [east, south], [east, north], [west, north]]
    piece = {"id": "new", "kind": kind, "outline": outline, "height": height}
    return lambda record: record.header["table"]["terrain"].append(piece)


@cache
def record_of(scene):
    """The honest record of a scripted game."""
    return scene().battle.record


def faults_of(record, *doctors):
    record = copy.deepcopy(record)
    for doctor in doctors:
        doctor(record)
    return [str(fault) for fault in audit(str(record)).faults]


def assert_caught(scene, fault, *doctors):
    faults = faults_of(record_of(scene), *doctors)
    assert any(fault in each for each in faults), faults
