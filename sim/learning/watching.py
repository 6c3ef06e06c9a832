"""What a spectator is shown. It has no secrets in it, so an agent may be shown it too."""

import io
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from sim import render
from sim.engine.clerk import Event
from sim.engine.records import Record

_FRAME = (1280, 960)


def story(events: Iterable[Event]) -> str:
    return "\n".join(event["text"] for event in Record({}, list(events)).story())


def frame(record: Record) -> NDArray[np.uint8]:
    """The latest turn. A picture grows with its legend, but a film's frames must be one size."""
    from PIL import Image, ImageOps

    public = Record(record.header, [event for event in record.events if "seen_by" not in event])
    picture = Image.open(io.BytesIO(render.png(render.snapshot(public, public.turns))))
    return np.array(ImageOps.pad(picture.convert("RGB"), _FRAME, color="white", centering=(0.5, 0)))
