"""What tells the tactician from the two simpler commanders."""

from typing import NamedTuple


class Temper(NamedTuple):
    careful: bool = True
    """Marines weigh the risk of a rush, and Genestealers keep out of sight."""
    advances: bool = True
    """Marines leave their squares."""

    @property
    def cunning(self) -> bool:
        """Whether a lurking Genestealer rushes out at good odds."""
        return self.careful and self.advances
