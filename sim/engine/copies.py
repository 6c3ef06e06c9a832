"""Copying a state that is plain data."""

from typing import Self

from geometry import Board


class Copyable:
    """A copy has its own dicts, sets, lists and board. Their items are shared, so never change."""

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__ = {
            name: value.copy() if type(value) in (dict, set, list, Board) else value
            for name, value in self.__dict__.items()
        }
        return twin
