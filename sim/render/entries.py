"""Which of a record's events a report can draw. It can still tell the rest."""

from sim.engine.clerk import Event
from sim.engine.records import Record
from sim.render import schema, telling
from terrain.errors import FileError
from terrain.validation import validated


def entry_of(event: Event, line: int) -> schema.Entry | None:
    """What pictures read from an event, if anything."""
    kind = schema.EVENTS.get(event["event"])
    try:
        return validated(kind, event, f"line {line} of the record") if kind else None
    except FileError:
        # Another game may use the same name for an event of its own.
        if "text" in event:
            return None
        raise


def drawable(record: Record) -> Record:
    """A record with a blank in place of each event that a snapshot must not, or cannot, draw."""

    def kept(line: int, event: Event) -> Event:
        readable = event["event"] not in schema.EVENTS or entry_of(event, line)
        shown = readable and telling.known(record.header, event)
        return event if shown else {"event": "", "turn": event["turn"]}

    return Record(record.header, [kept(*each) for each in enumerate(record.events, 2)])
