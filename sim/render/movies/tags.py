"""Labels on a frame. None covers another or a model, and each stays put as long as it can.

This follows `viewer/labels.js`, which must lay them out afresh at every zoom.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from sim.render.films.format import Label
from sim.render.inks import GREY
from sim.render.lettering import Face
from sim.render.movies.easel import Cel

# Pixels.
_HEIGHT, _PADDING, _WIDEST, _GAPS = 13, 2, 190, (2.0, 11.0, 24.0)
# Behind a model that faces south, ahead of it, either side, and then the corners.
_WAYS = np.exp(1j * np.radians([-90, 90, 0, 180, -45, -135, 45, 135]))


class Subject(NamedTuple):
    """Something at a pixel that has a label, or that labels must keep off, or both."""

    key: str
    at: complex
    radius: float
    faces_north: bool
    label: Label | None


class Slot(NamedTuple):
    subject: str
    way: complex
    gap: float


class Tag(NamedTuple):
    image: Image.Image
    centre: complex
    leader: tuple[complex, complex] | None


class Tags:
    """With `grouped`, the subjects of one group share a label."""

    def __init__(self, size: tuple[int, int], *, grouped: bool) -> None:
        self._size, self._grouped = size, grouped
        self._subjects: Sequence[Subject] = ()
        self._slots: dict[object, Slot] = {}
        self.placed: list[Tag] = []

    def update(self, subjects: Sequence[Subject]) -> bool:
        """Earlier subjects are served first. Returns whether anything changed."""
        if subjects == self._subjects:
            return False
        self._subjects = subjects
        self._lay_out()
        return True

    def press(self, frame: Image.Image) -> None:
        pen = ImageDraw.Draw(frame)
        for image, centre, leader in self.placed:
            if leader:
                pen.line([(end.real, end.imag) for end in leader], GREY)
            corner = round(centre.real - image.width / 2), round(centre.imag - image.height / 2)
            frame.paste(image, corner, image)

    def _lay_out(self) -> None:
        room, self.placed = _Room(self._size, self._subjects), []
        for key, (text, label, members) in self._groups().items():
            image = _lettered(text, label["colour"], label["backing"])
            for slots in self._choices(key, members):
                centres = [_centre(members[slot.subject], slot, image.width) for slot in slots]
                best = room.claim(np.array(centres), image.width)
                if best is not None:
                    self._slots[key] = slot = slots[best]
                    leader = _leader(members[slot.subject], slot)
                    self.placed.append(Tag(image, centres[best], leader))
                    break

    def _groups(self) -> dict[object, tuple[str, Label, dict[str, Subject]]]:
        groups: dict[object, tuple[str, Label, dict[str, Subject]]] = {}
        for each in self._subjects:
            if label := each.label:
                group = label.get("group") if self._grouped else None
                key = (label["colour"], group) if group else each.key
                groups.setdefault(key, (group or label["text"], label, {}))[2][each.key] = each
        return groups

    def _choices(self, key: object, members: dict[str, Subject]) -> Iterator[list[Slot]]:
        """Slots to try, in batches from best to worst."""
        first = next(iter(members.values()))
        if not first.radius:
            yield [Slot(first.key, 0j, 0.0)]
            return
        before = self._slots.get(key)
        if before and before.subject in members and before.gap == _GAPS[0]:
            yield [before]
        for gap in _GAPS:
            yield [
                Slot(each.key, way.conjugate() if each.faces_north else way, gap)
                for way in _WAYS.tolist()
                for each in members.values()
            ]


class _Room:
    """The part of a frame that no model or label has taken."""

    def __init__(self, size: tuple[int, int], subjects: Sequence[Subject]) -> None:
        self._middle = complex(*size) / 2
        self._discs = np.array([each.at for each in subjects if each.radius], complex)
        self._radii = np.array([each.radius for each in subjects if each.radius])
        self._centres, self._widths = np.empty(0, complex), np.empty(0)

    def claim(self, centres: NDArray[np.complex128], width: int) -> int | None:
        """Take the first of some places that is free for a label, and say which it is."""
        out, half = centres - self._middle, complex(width, _HEIGHT) / 2
        limit = self._middle - half
        free = (abs(out.real) <= limit.real) & (abs(out.imag) <= limit.imag)
        apart = centres[:, None] - self._centres
        meets = (abs(apart.real) < (self._widths + width) / 2 + 1) & (abs(apart.imag) < _HEIGHT + 1)
        apart = centres[:, None] - self._discs
        across, up = abs(apart.real) - half.real, abs(apart.imag) - half.imag
        covers = np.hypot(np.maximum(across, 0), np.maximum(up, 0)) < self._radii
        free &= ~meets.any(axis=1) & ~covers.any(axis=1)
        if not free.any():
            return None
        best = int(free.argmax())
        self._centres = np.append(self._centres, centres[best])
        self._widths = np.append(self._widths, width)
        return best


def _centre(subject: Subject, slot: Slot, width: int) -> complex:
    clear = complex(round(slot.way.real) * width, round(slot.way.imag) * _HEIGHT) / 2
    return subject.at + slot.way * (subject.radius + slot.gap) + clear


def _leader(subject: Subject, slot: Slot) -> tuple[complex, complex] | None:
    near, far = 0.75 * subject.radius, subject.radius + slot.gap
    return (subject.at + slot.way * near, subject.at + slot.way * far) if subject.radius else None


@lru_cache(maxsize=1024)
def _lettered(text: str, colour: str, backing: str | None) -> Image.Image:
    face = Face(10, colour, bold=True) if backing else Face(9, colour)
    shown = face.abridged(text, _WIDEST)
    cel = Cel(round(face.width(shown)) + 2 * _PADDING + 1, _HEIGHT, colour=backing or "none")
    cel.write(shown, _PADDING, _HEIGHT / 2, face)
    return cel.image()
